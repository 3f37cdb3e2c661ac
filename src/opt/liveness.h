// Estimates whether a value will be needed again.
#ifndef OPT_LIVENESS_H
#define OPT_LIVENESS_H

#include "opt/pass.h"

typedef struct {
    uint32_t start, end; // in the order of the text, from 1; a region ends at its last instruction
    Vec(uint32_t) uses;  // in order
} Lifetime;

// By id, in the pass's scratch memory.
Lifetime *find_lifetimes(Pass *pass);

bool is_used_within(const Lifetime *lifetimes, const IrInst *value, const IrInst *region);

// Follows only the way on that takes no jump out of a later region, so it can say no wrongly. The instructions and
// the terminators around `point` must be those that find_lifetimes saw.
bool is_needed_after(const Lifetime *lifetimes, const IrInst *value, const IrInst *point);

#endif
