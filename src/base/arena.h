// Bump allocation. Nothing is freed singly: an arena and all that it gave out end together.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/heap.h"

#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// For the rare path of a hot function, which then has fewer registers to save.
#ifdef __GNUC__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

// Start with `{.heap = heap}`.
typedef struct Arena {
    char *next, *end;
    Chunk *chunks; // newest first
    Heap *heap;
} Arena;

typedef struct {
    Chunk *chunk;
    char *next;
} ArenaMark;

void arena_refill(Arena *arena, size_t size);

// Uninitialised memory, aligned for pointers and doubles.
static inline void *arena_take(Arena *arena, size_t size) {
    size_t padded = (size + RED_ZONE + 7) & ~(size_t)7;
    if (padded >= (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next)) arena_refill(arena, padded);
    void *memory = arena->next;
    arena->next += padded;
    mark_used(memory, size);
    return memory;
}

// Where size_t has 32 bits the product could wrap round to a size that a heap has room for.
static inline size_t size_of_array(size_t count, size_t item_size) {
    uint64_t size = (uint64_t)count * item_size;
    return size > SIZE_MAX / 2 ? SIZE_MAX / 2 : (size_t)size;
}

static inline void *arena_zeroed(Arena *arena, size_t size) {
    return memset(arena_take(arena, size), 0, size);
}

#define arena_new(arena, T) ((T *)arena_zeroed(arena, sizeof(T)))
#define arena_array(arena, T, count) ((T *)arena_zeroed(arena, size_of_array(count, sizeof(T))))

void *arena_copy(Arena *arena, const void *data, size_t size);

// Rewinding gives up all that was allocated since the mark.
ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_free(Arena *arena);

// A growable array in an arena. A zeroed one is empty.
#define Vec(T)                    \
    struct {                      \
        T *items;                 \
        uint32_t count, capacity; \
    }

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

// The item is evaluated after the array has grown, and must not itself push to it.
#define vec_push(arena, vec, ...)                                                                 \
    do {                                                                                          \
        if ((vec)->count == (vec)->capacity)                                                      \
            (vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof *(vec)->items); \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                               \
        (vec)->count++;                                                                           \
    } while (0)

#define vec_last(vec) ((vec)->items[(vec)->count - 1])

static inline uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

#endif
