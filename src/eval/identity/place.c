// Places are interned, so that a path is compared in one step wherever its indices are known.
#include "eval/identity/place.h"

void place_init(Places *places, Place *whole, Root *root, const Type *type) {
    *whole = (Place){.root = root, .type = type, .id = ++places->count};
}

static uint32_t constant_of(const IrInst *index) {
    return index && ir_is_constant(index) ? (uint32_t)index->constant->integer : 0;
}

static uint32_t key_of_index(const IrInst *index) {
    if (!index) return 0;
    return ir_is_constant(index) ? constant_of(index) * 2 + 1 : index->id * 2;
}

Place *place_part(Places *places, Place *whole, Index index) {
    MapValue *known = map_slot(places->arena, &places->parts, (uint64_t)whole->id << 32 | key_of_index(index.value));
    if (known->pointer) return known->pointer;
    Place *part = known->pointer = arena_take(places->arena, sizeof *part);
    *part = (Place){
        .root = whole->root,
        .parent = whole,
        .index = index,
        .type = type_part(whole->type, constant_of(index.value)),
        .id = ++places->count,
        .depth = whole->depth + 1,
        .is_vague = whole->is_vague || !index.value,
    };
    return part;
}

Place *place_rebased(Places *places, const Place *place, uint32_t depth, Place *onto) {
    if (place->depth == depth) return onto;
    return place_part(places, place_rebased(places, place->parent, depth, onto), place->index);
}

Place *place_widened(Places *places, Place *place, uint32_t position) {
    if (!place->parent) return place;
    Place *parent = place_widened(places, place->parent, position);
    if (place_is_element(place) && place->index.since >= position) return place_part(places, parent, (Index){0});
    return parent == place->parent ? place : place_part(places, parent, place->index);
}

Place *place_ancestor(Place *place, uint32_t depth) {
    while (place->depth > depth) place = place->parent;
    return place;
}

static bool indices_differ(const IrInst *a, const IrInst *b) {
    return a && b && ir_is_constant(a) && ir_is_constant(b) && constant_of(a) != constant_of(b);
}

bool place_may_contain(const Place *outer, Place *inner) {
    if (outer->root != inner->root || outer->depth > inner->depth) return false;
    for (inner = place_ancestor(inner, outer->depth); inner != outer; inner = inner->parent, outer = outer->parent)
        if (indices_differ(outer->index.value, inner->index.value)) return false;
    return true;
}

bool place_must_contain(const Place *outer, Place *inner) {
    return outer->root == inner->root && !outer->is_vague && place_ancestor(inner, outer->depth) == outer;
}

bool places_may_overlap(Place *a, Place *b) {
    return a->depth <= b->depth ? place_may_contain(a, b) : place_may_contain(b, a);
}

void path_indices(Arena *arena, const IrInst *pointer, const Place *place, uint32_t depth, IrInsts *indices) {
    if (place->depth == depth) return;
    while (pointer->op == OP_OBJECT) pointer = pointer->operands[0];
    path_indices(arena, pointer->operands[0], place->parent, depth, indices);
    if (place_is_element(place)) vec_push(arena, indices, pointer->operands[1]);
}

IrInst *path_build(IrBuilder *b, IrInst *pointer, const Place *place, uint32_t depth, IrInst *const **indices) {
    if (place->depth == depth) return pointer;
    pointer = path_build(b, pointer, place->parent, depth, indices);
    return ir_access(b, pointer, place_is_element(place) ? *(*indices)++ : place->index.value);
}
