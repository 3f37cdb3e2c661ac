// From a root, in one calling context, to its programs.
#ifndef EVAL_PROGRAM_H
#define EVAL_PROGRAM_H

#include "eval/gpu/gpu.h"

typedef struct {
    Value value;
    const Node *at;
    Env *env;
} Root;

typedef struct {
    IrModule *module; // in reference form; NULL if it failed
    IrFunctions reachable;
    Diagnostics diagnostics;
    Map fixed_signatures;
    Traces traces;
    uint64_t fingerprint; // 0 until it is first compared
} Variant;

typedef Vec(Variant) Variants;

void build_variants(Eval *e, const Root *root, Variants *variants);
Diagnostic *add_refusal(Eval *e, Variants *variants, const Node *at, const char *help, const char *message);

// Lowers its objects, and hands its diagnostics to the context.
EvalProgram finish_variant(Eval *e, const Variant *variant, const Atom *name, Span span);

#endif
