// IR to text. The module has been through the pipeline.
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "ir/ir.h"

// A name in the output, and what it stands for.
typedef struct {
    const char *name;
    const char *scope; // the output's name for the function or struct that it belongs to, or NULL
    const Atom *original;
    Span span;
    uint32_t offset; // in the code, where it starts to stand for that: a minified variable serves several in turn
} EmittedName;

// Where the code for a declaration or a statement starts.
typedef struct {
    uint32_t offset;
    Span span;
} EmittedPosition;

typedef struct {
    bool wants_map; // set by the caller: fill in `names` and `positions`

    Str code;
    const char **function_names;    // by IrFunction.id; NULL for those left out
    const char **global_names;      // by IrGlobal.id, likewise
    Vec(EmittedName) names;         // by offset
    Vec(EmittedPosition) positions; // by offset
    Vec(const char *) features;     // of WebGPU, that the code needs
} Emitted;

// Reports what the target cannot express, and then gives false.
bool emit_wgsl(IrModule *module, bool minifies, Emitted *out);

#endif
