// A hash map from non-zero 64-bit keys (pointers, indices, hashes) to a pointer or a number.
// Its order depends on addresses, so nothing that reaches the output may iterate over one.
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

typedef union {
    void *pointer;
    uint64_t number;
} MapValue;

typedef struct {
    uint64_t key;
    MapValue value;
} MapEntry;

// A zeroed Map is empty.
typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

static inline uint64_t key_of(const void *pointer) {
    return (uintptr_t)pointer;
}

// Either may be a small number or an address: pairs that differ by little do not collide.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash * 0xd6e8feb86659fd93u + value) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

uint64_t hash_bytes(const void *data, size_t size);

// NULL when the key is absent.
MapValue *map_find(const Map *map, uint64_t key);

// The key's value, zeroed if the key is new. It moves when another key is added.
MapValue *map_slot(Arena *arena, Map *map, uint64_t key);

static inline size_t map_size(const Map *map) {
    return map->capacity * sizeof *map->entries;
}

// Gives it entries of its own.
static inline void map_detach(Arena *arena, Map *map) {
    map->entries = arena_copy(arena, map->entries, map_size(map));
}

static inline void *map_get(const Map *map, const void *key) {
    const MapValue *value = map_find(map, key_of(key));
    return value ? value->pointer : NULL;
}

static inline void map_put(Arena *arena, Map *map, const void *key, const void *value) {
    map_slot(arena, map, key_of(key))->pointer = (void *)value;
}

#endif
