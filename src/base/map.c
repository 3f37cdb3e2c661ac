#include "base/map.h"

enum { FIRST_CAPACITY = 8, LARGE_CAPACITY = 1 << 13 };

// The last word overlaps the one before it, which spares a loop over single bytes.
uint64_t hash_bytes(const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t hash = size, word = 0;
    if (size < sizeof word) {
        for (size_t i = 0; i < size; i++) word = word << 8 | bytes[i];
        return hash_mix(hash, word);
    }
    for (size_t i = 0; i < size - sizeof word; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        hash = hash_mix(hash, word);
    }
    memcpy(&word, bytes + size - sizeof word, sizeof word);
    return hash_mix(hash, word);
}

static MapEntry *probe(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t i = (uint32_t)hash_mix(0, key) & mask;
    while (map->entries[i].key && map->entries[i].key != key) i = (i + 1) & mask;
    return &map->entries[i];
}

static MapValue *claim(Map *map, uint64_t key) {
    MapEntry *entry = probe(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

// Moving the entries costs more than finding them, so a map grows in long steps while its memory does not matter.
static OUT_OF_LINE MapValue *grow_and_claim(Arena *arena, Map *map, uint64_t key) {
    Map old = *map;
    map->capacity = !old.capacity ? FIRST_CAPACITY : old.capacity * (old.capacity < LARGE_CAPACITY ? 4 : 2);
    map->entries = arena_array(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key) *probe(map, old.entries[i].key) = old.entries[i];
    return claim(map, key);
}

MapValue *map_find(const Map *map, uint64_t key) {
    if (!map->count) return NULL;
    MapEntry *entry = probe(map, key);
    return entry->key ? &entry->value : NULL;
}

MapValue *map_slot(Arena *arena, Map *map, uint64_t key) {
    return map->count * 2 < map->capacity ? claim(map, key) : grow_and_claim(arena, map, key);
}
