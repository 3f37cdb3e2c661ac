// The partial evaluator: syntax trees to IR, one program for each root.
#ifndef EVAL_EVAL_H
#define EVAL_EVAL_H

#include "ir/ir.h"
#include "ts/loader.h"

typedef struct {
    const char *entry;  // only the root or top-level GPU function of this name; NULL for all roots
    bool marks_locals;  // with OP_LOCAL, for `explain`
    bool warns_typegpu; // where TypeGPU 0.12 computes something else
} EvalOptions;

typedef struct {
    const Atom *name;     // no two have the same
    const Atom *wish;     // its name before it was made unique
    bool is_unused_entry; // an exported entry function that no pipeline has
    Span span;
    IrModule *module;                            // NULL when the root failed
    uint32_t first_diagnostic, diagnostic_count; // its own, among the context's
} EvalProgram;

typedef Vec(EvalProgram) EvalPrograms;

// Compiles the roots in the inputs and in the project files that they import. Reports an `entry` that names nothing.
EvalPrograms eval_programs(Types *types, Loader *loader, Module *const *inputs, uint32_t count, EvalOptions options);

#endif
