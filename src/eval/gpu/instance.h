// What the calls of plain functions and of typed ones share.
#ifndef EVAL_GPU_INSTANCE_H
#define EVAL_GPU_INSTANCE_H

#include "eval/gpu/gpu.h"

typedef struct {
    const Type *type; // NULL for a static argument
    Value value;      // of a static argument
    bool is_ref, is_loose, is_blurred;
    Fact widened; // by the body
} Parameter;

typedef struct Instance {
    struct Instance *next;
    const void *key;
    Value self;
    Parameter *parameters;
    uint32_t count;
    SlotReads reads;
    IrFunction *function;
    Value result; // if it is static
    Diagnostics diagnostics;
    bool is_building, has_failed, must_be_inlined;
    bool returns_literal;  // by reference
    bool returns_quotient; // of two integers
    bool returns_optional, returns_blurred;
} Instance;

Instance *find_instance(Eval *e, const void *function, const Instance *wanted); // a new one has no function yet
void begin_instance(Eval *e, Gpu *gpu, Instance *instance, Name name, Span span);
void end_instance(Eval *e, const Gpu *gpu, Instance *instance);
bool is_usable(Eval *e, const Instance *instance); // reports why not, and passes its warnings on

const Type *pointer_to(Eval *e, const Type *type);
IrInst *add_parameter(Eval *e, const Type *type, const Node *declarator);
void return_values(Eval *e, const Type *type, bool by_reference, Coercion coercion);

#endif
