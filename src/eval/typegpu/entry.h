// An entry point, from its description to its IR.
#ifndef EVAL_TYPEGPU_ENTRY_H
#define EVAL_TYPEGPU_ENTRY_H

#include "eval/trace/trail.h"

typedef struct {
    Stage stage;
    Value body;
    const Entity *shell; // NULL for a plain function, whose outputs are what it returns
    IrIos inputs, outputs;
    bool is_lone;         // it returns its one output bare
    const IrIos *partner; // the inputs of the next stage, where they are declared
    Entity *guard;        // the size of a guarded dispatch
    IrInst *workgroup_size[3];
} Entry;

// Both give false after a failure.
bool describe_entry(Eval *e, Entry *entry, Value function, Stage stage);
bool build_entry(Eval *e, Entry *entry);

#endif
