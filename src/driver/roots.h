// From input files to IR: the two front ends, behind one call.
#ifndef DRIVER_ROOTS_H
#define DRIVER_ROOTS_H

#include "driver/result.h"
#include "eval/eval.h"

typedef enum { FROM_WGSL, FROM_CALL, FROM_EXPORT } RootSource; // in the order in which they are listed

typedef struct {
    IrModule *module; // NULL when it has errors
    const Atom *wish; // its name before it was made unique
    Span span;
    RootSource source;
} ReadRoot;

typedef Vec(ReadRoot) Roots;

typedef struct {
    const char *const *paths;
    size_t count;
    bool is_all_wgsl;      // whatever the extensions are
    bool marks_locals;     // for `explain`
    bool *needs_whole_app; // see EvalOptions
    EvalSharing *sharing;  // likewise
} Inputs;

bool is_wgsl_input(Inputs inputs, size_t index);

Roots read_roots(Request *request, Types *types, Inputs inputs);

// For when no root was found. Says nothing if the result already has an error.
void report_no_roots(Request *request);

#endif
