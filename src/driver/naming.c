// Puts the roots of all groups in the order that they would have in one, and names them and their files.
#include "driver/build.h"

#include <stdlib.h>

enum { LONGEST_STEM = 128 };

typedef struct {
    BuildRoot *root;
    uint64_t order;
    uint32_t place;
} Ranked;

static int compare_ranked(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : (a->place > b->place) - (a->place < b->place);
}

// By their kind, and then by their file. A group's own order always stands.
static Ranked *rank_roots(Build *build, uint32_t *count) {
    Vec(Ranked) all = {0};
    for (const Group *group = build->groups; group < build->groups + build->group_count; group++) {
        uint64_t latest = 0;
        for (uint32_t i = 0; i < group->roots.count; i++) {
            BuildRoot *root = &group->roots.items[i];
            const MapValue *rank = map_find(&build->file_ranks, hash_text(0, root->file) | 1);
            uint64_t order = (uint64_t)root->source << 32 | (rank ? rank->number : 0);
            if (order > latest) latest = order;
            vec_push(&build->request.context.arena, &all, (Ranked){root, latest, all.count});
        }
    }
    if (build->group_count > 1 && all.count) qsort(all.items, all.count, sizeof *all.items, compare_ranked);
    *count = all.count;
    return all.items;
}

typedef struct {
    Arena *arena;
    bool ignores_case; // names that differ only in case are one file on some systems
    Map uses;
} Names;

static uint64_t count_use(Names *names, const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) hash = hash_mix(hash, (unsigned char)*name | (names->ignores_case ? 0x20 : 0));
    return ++map_slot(names->arena, &names->uses, hash | 1)->number;
}

static const char *unique(Names *names, const char *wish) {
    for (;;) {
        unsigned number = (unsigned)count_use(names, wish);
        const char *name = number == 1 ? wish : text_format(names->arena, "%s_%u", wish, number);
        if (number == 1 || count_use(names, name) == 1) return name;
    }
}

static const char *safe_file_name(Arena *arena, const char *name) {
    Buffer safe = {.arena = arena};
    for (const char *end = name + strlen(name); name < end && safe.length < LONGEST_STEM;) {
        uint32_t c = utf8_next(&name, end);
        bool is_word = c < 0x80 ? is_word_byte((char)c) || c == '$' : c >= 0xa0;
        buffer_utf8(&safe, is_word || (safe.length && (c == '-' || c == '.')) ? c : '_');
    }
    return safe.length ? buffer_finish(&safe).data : "_";
}

// A root with errors keeps its name, so that mending it renames no other.
void order_and_name_roots(Build *build) {
    Arena *arena = &build->request.context.arena;
    Names names = {arena, false}, stems = {arena, true};
    uint32_t count;
    const Ranked *ranked = rank_roots(build, &count);
    build->roots = (BuildRoots){0};
    for (uint32_t i = 0; i < count; i++) {
        BuildRoot *root = ranked[i].root;
        root->task.name = root->source == FROM_WGSL ? root->wish : unique(&names, root->wish);
        root->task.stem = unique(&stems, safe_file_name(arena, root->task.name));
        root->place = i;
        if (!root->has_errors) vec_push(arena, &build->roots, root);
    }
}
