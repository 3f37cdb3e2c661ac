// The varyings between Placement's vertex and fragment functions: outputs of one and inputs of the other, by location.
#ifndef STAGE_VARYINGS_H
#define STAGE_VARYINGS_H

#include "stage/graph.h"

// What a varying gives the values that read it.
Origins origins_of_varying(const Placement *p, const IrIo *varying);

// How a value with these origins travels: one of FROM_VERTICES' bits, or FROM_INSTANCE for `flat, either`.
Origins qualifier_for(const Placement *p, Origins origins, const Type *type);
void set_qualifier(IrIo *varying, Origins qualifier);

// Convergent values fit in a flat slot of either kind, so they join the others that are in use.
static inline Origins shared_flat_qualifier(Origins in_use) {
    return in_use & FROM_FLAT ? FROM_FLAT : FROM_FLAT_EITHER;
}

// Sends a value that is visible at the vertex function's only return, part by part unless it is a scalar or a vector.
// `fragment` stands at the start of that function, and gets the code that puts the parts together.
IrInst *send_to_fragment(Placement *p, IrInst *value, const Atom *name, Origins origins, IrBuilder *fragment);

// The same for the vertex function's copy of a fragment value, whose replacement it notes.
void replace_by_varying(Placement *p, const Node *node, IrInst *copy, Origins origins, IrBuilder *fragment);

// For each parameter of the fragment function, a bit for each component that is read.
uint8_t *components_read(Placement *p);

// Which component a swizzle, or an extract with a constant index, gives at that place.
uint8_t picked_component(const IrInst *pick, uint32_t index);

static inline uint32_t component_count(uint8_t components) {
    return (components & 1) + (components >> 1 & 1) + (components >> 2 & 1) + (components >> 3 & 1);
}

// `is_removed` goes by index.
void remove_inputs(IrFunction *function, const bool *is_removed);
void remove_outputs(Placement *p, IrFunction *function, const bool *is_removed);

#endif
