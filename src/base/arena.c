#include "base/arena.h"

void arena_refill(Arena *arena, size_t size) {
    Chunk *chunk = heap_take(arena->heap, size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->data;
    arena->end = chunk->data + chunk->size;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->chunks, arena->next};
}

void arena_rewind(Arena *arena, ArenaMark mark) {
    if (arena->chunks == mark.chunk) mark_unused(mark.next, (size_t)(arena->next - mark.next));
    while (arena->chunks != mark.chunk) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        heap_give_back(arena->heap, chunk);
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? mark.chunk->data + mark.chunk->size : NULL;
}

void arena_free(Arena *arena) {
    arena_rewind(arena, (ArenaMark){0});
}

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    uint32_t doubled = *capacity ? *capacity * 2 : 4;
    void *larger = arena_take(arena, size_of_array(doubled, item_size));
    if (*capacity) memcpy(larger, items, *capacity * item_size);
    *capacity = doubled;
    return larger;
}
