// Sorted by position, outer ones first, the edits are a tree in preorder, and one walk over it writes the new text.
#include "bundle/edit.h"

#include "bundle/source_map.h"

#include <stdlib.h>

typedef enum { EDIT_WRAP, EDIT_REPLACE, EDIT_DEPARTURE, EDIT_ARRIVAL } EditKind;

struct Edit {
    EditKind kind;
    Span span;
    const char *before, *after; // only a wrap has text after the span
    const Edit *departure;      // of an arrival
    uint32_t index;             // in the list
    bool is_dropped;
};

static Edit *add_edit(Edits *edits, Edit edit) {
    Arena *arena = &edits->context->arena;
    edit.index = edits->list.count;
    Edit *added = arena_copy(arena, &edit, sizeof edit);
    vec_push(arena, &edits->list, added);
    return added;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_mix(hash, text ? hash_bytes(text, strlen(text)) : 0);
}

uint64_t edits_hash(const Edits *edits) {
    const Source *source = edits->source;
    uint64_t hash = hash_bytes(source->text.data, source->text.length);
    for (uint32_t i = 0; i < edits->list.count; i++) {
        const Edit *edit = edits->list.items[i];
        hash = hash_mix(hash, (uint64_t)(edit->span.start - source->base) << 32 | (edit->span.end - source->base));
        hash = hash_text(hash_text(hash_mix(hash, edit->kind), edit->before), edit->after);
    }
    return hash;
}

void edit_insert(Edits *edits, uint32_t position, const char *text) {
    edit_replace(edits, (Span){position, position}, text);
}

void edit_wrap(Edits *edits, Span span, const char *before, const char *after) {
    add_edit(edits, (Edit){.kind = EDIT_WRAP, .span = span, .before = before, .after = after});
}

void edit_replace(Edits *edits, Span span, const char *text) {
    add_edit(edits, (Edit){.kind = EDIT_REPLACE, .span = span, .before = text});
}

void edit_move(Edits *edits, Span span, uint32_t position, const char *remainder) {
    const Edit *departure = add_edit(edits, (Edit){.kind = EDIT_DEPARTURE, .span = span, .before = remainder});
    add_edit(edits, (Edit){.kind = EDIT_ARRIVAL, .span = {position, position}, .before = "", .departure = departure});
}

// Wrapping round makes an empty span the longest.
static uint32_t rank(const Edit *edit) {
    return edit->span.end - edit->span.start - 1;
}

static int in_preorder(const void *first, const void *second) {
    const Edit *a = *(Edit *const *)first, *b = *(Edit *const *)second;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    if (rank(a) != rank(b)) return rank(a) > rank(b) ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static void sort_edits(Edits *edits) {
    if (edits->list.count) qsort((void *)edits->list.items, edits->list.count, sizeof(Edit *), in_preorder);
    uint32_t replaced_end = 0;
    for (uint32_t i = 0; i < edits->list.count; i++) {
        Edit *edit = edits->list.items[i];
        edit->index = i;
        edit->is_dropped = edit->span.start < replaced_end;
        if (edit->kind == EDIT_REPLACE && !edit->is_dropped) replaced_end = edit->span.end;
    }
}

static bool starts_before(const Edits *edits, uint32_t index, uint32_t position) {
    return index < edits->list.count && edits->list.items[index]->span.start < position;
}

static uint32_t write_inside(const Edits *edits, MappedText *out, Span span, uint32_t next);

// Gives the index of the first edit that lies after this one.
static uint32_t write_edit(const Edits *edits, MappedText *out, const Edit *edit) {
    uint32_t next = edit->index + 1;
    mapped_write(out, edit->before, edit->span.start);
    if (edit->kind == EDIT_WRAP) {
        next = write_inside(edits, out, edit->span, next);
        mapped_write(out, edit->after, edit->span.end);
    } else if (edit->kind == EDIT_ARRIVAL && !edit->departure->is_dropped) {
        write_inside(edits, out, edit->departure->span, edit->departure->index + 1);
    }
    while (starts_before(edits, next, edit->span.end)) next++;
    return next;
}

static uint32_t write_inside(const Edits *edits, MappedText *out, Span span, uint32_t next) {
    while (starts_before(edits, next, span.end)) {
        const Edit *edit = edits->list.items[next];
        mapped_copy(out, (Span){span.start, edit->span.start});
        next = write_edit(edits, out, edit);
        span.start = edit->span.end;
    }
    mapped_copy(out, span);
    return next;
}

Edited edits_apply(Edits *edits) {
    const Source *source = edits->source;
    MappedText out = mapped_text(&edits->context->arena, source);
    sort_edits(edits);
    uint32_t next = write_inside(edits, &out, (Span){source->base, source->base + source->text.length}, 0);
    while (next < edits->list.count) next = write_edit(edits, &out, edits->list.items[next]);
    return (Edited){buffer_finish(&out.code), buffer_finish(&out.mappings)};
}
