// Places: what a pointer stands for, as a root and a path of indices. Equal places are the same pointer.
#ifndef EVAL_IDENTITY_PLACE_H
#define EVAL_IDENTITY_PLACE_H

#include "ir/builder.h"

typedef struct Root Root;
typedef struct Place Place;

typedef struct {
    IrInst *value;  // NULL for "any"; otherwise one value stands for all that are known to equal it
    uint32_t since; // the position at which it is computed; 0 for a constant
} Index;

struct Place {
    Root *root;
    Place *parent; // NULL for the whole of the root
    Index index;
    const Type *type;
    uint32_t id, depth;
    bool is_vague;   // some index is "any"
    uint8_t effects; // a bit for each kind of effect that the summary already lists here
};

typedef Vec(Place *) PlaceList;

// The places of one function.
typedef struct {
    Arena *arena;
    Map parts;
    uint32_t count;
} Places;

void place_init(Places *places, Place *whole, Root *root, const Type *type);
Place *place_part(Places *places, Place *whole, Index index);

// Follows, from `onto`, the steps that `place` takes below `depth`.
Place *place_rebased(Places *places, const Place *place, uint32_t depth, Place *onto);

enum { EVERY_INDEX, COMPUTED_INDICES };

// Makes "any" of the indices that are computed at `position` or later. Struct members stay.
Place *place_widened(Places *places, Place *place, uint32_t position);

Place *place_ancestor(Place *place, uint32_t depth);

// A place contains itself.
bool place_may_contain(const Place *outer, Place *inner);
bool place_must_contain(const Place *outer, Place *inner);
bool places_may_overlap(Place *a, Place *b);

// Whether the last step takes an index of the program's choice, and not a member.
static inline bool place_is_element(const Place *place) {
    return place->parent && place->parent->type->kind != TYPE_STRUCT;
}

// Appends the index of each element on the way to `pointer`, from `depth` down. `place` is the pointer's.
void path_indices(Arena *arena, const IrInst *pointer, const Place *place, uint32_t depth, IrInsts *indices);

// The reverse: from a pointer at `depth` to `place`, taking indices from `*indices`, which moves on.
IrInst *path_build(IrBuilder *b, IrInst *pointer, const Place *place, uint32_t depth, IrInst *const **indices);

#endif
