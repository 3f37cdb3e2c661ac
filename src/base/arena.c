#include "base/arena.h"

#include <stdlib.h>

enum { FIRST_CHUNK = 64 << 10, LARGEST_CHUNK = 4 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    char data[];
};

static ArenaChunk *take_spare(Arena *arena, size_t size) {
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->previous) {
        ArenaChunk *chunk = *link;
        if (chunk->size < size) continue;
        *link = chunk->previous;
        return chunk;
    }
    return NULL;
}

// Chunks grow with the arena, so a small compilation stays small and a large one seldom calls malloc.
static ArenaChunk *new_chunk(Arena *arena, size_t size) {
    size_t usual = arena->reserved < FIRST_CHUNK ? FIRST_CHUNK : arena->reserved;
    if (usual > LARGEST_CHUNK) usual = LARGEST_CHUNK;
    if (size < usual) size = usual;
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk) abort();
    chunk->size = size;
    arena->reserved += size;
    return chunk;
}

void *arena_refill(Arena *arena, size_t size) {
    ArenaChunk *chunk = take_spare(arena, size);
    if (!chunk) chunk = new_chunk(arena, size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->data + size;
    arena->end = chunk->data + chunk->size;
    return chunk->data;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->chunks, arena->next};
}

void arena_rewind(Arena *arena, ArenaMark mark) {
    while (arena->chunks != mark.chunk) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        chunk->previous = arena->spare;
        arena->spare = chunk;
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? mark.chunk->data + mark.chunk->size : NULL;
}

void arena_free(Arena *arena) {
    arena_rewind(arena, (ArenaMark){0});
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->previous;
        free(chunk);
    }
    *arena = (Arena){0};
}

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    size_t used = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 4;
    void *larger = arena_take(arena, *capacity * item_size);
    return used ? memcpy(larger, items, used) : larger;
}
