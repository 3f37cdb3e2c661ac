// From input files to IR: the two front ends, behind one call.
#ifndef DRIVER_ROOTS_H
#define DRIVER_ROOTS_H

#include "driver/result.h"
#include "ir/ir.h"

typedef Vec(IrModule *) Roots;

typedef struct {
    const char *const *paths;
    size_t count;
    bool is_all_wgsl;  // whatever the extensions are
    bool marks_locals; // for `explain`
} Inputs;

// The roots that have no errors. Reports the others, and that there are none.
Roots read_roots(Request *request, Types *types, Inputs inputs);

#endif
