// What the parts of the size optimiser share.
#ifndef OPT_SHRINKER_H
#define OPT_SHRINKER_H

#include "ir/calls.h"
#include "ir/size.h"
#include "opt/pass.h"

enum { MOST_ROUNDS = 3, SIZE_OF_PARAMETER = sizeof "a:f32" };

typedef struct {
    Pass pass;
    uint32_t *uses;      // by id
    uint32_t uses_known; // a value made since then has one use
    Map packed_tests;    // from an `any` or `all` made by this pass to the tests that it joins
} Shrinker;

Shrinker shrinker_begin(IrModule *module, IrFunction *function);

static inline bool is_used_once(const Shrinker *s, const IrInst *value) {
    return value->id && (value->id >= s->uses_known || s->uses[value->id] == 1);
}

static inline bool can_call(const IrModule *module, Op builtin) {
    return !ir_hides(module, OPS[builtin].wgsl);
}

// Every pass on one function, until little is left to gain.
void shrink_function(IrModule *module, IrFunction *function);

bool shrink_values(IrModule *module, IrFunction *function); // true if anything changed
void shrink_calls(IrModule *module, IrCallGraph *graph);    // also runs shrink_function on each
void shrink_structs(IrModule *module, IrFunctions functions);

// A function that only the shader calls, and all those calls.
typedef struct {
    IrFunction *function;
    const IrInsts *calls;
} Helper;

bool shrink_twins(IrModule *module, const Helper *helpers, uint32_t count, Arena *arena); // true if any were merged
int64_t shrink_declaration_size(IrModule *module, IrFunction *function);

// shrink_branch.c
bool is_logical_if(const IrInst *inst);             // `&&` or `||`
bool is_cheap_from(const IrInst *inst);             // up to its block's terminator, it may as well always run
IrInst *shrink_choice(Shrinker *s, IrInst *region); // for its only result
IrInst *shrink_extremum(IrBuilder *b, IrInst *if_false, IrInst *if_true, const IrInst *condition);
void shrink_returns(Shrinker *s, IrBlock *block);

// shrink_vector.c. Each gives a shorter value that equals the instruction's, built before it; or NULL.
IrInst *shrink_construct(Shrinker *s, IrInst *construct);
IrInst *shrink_logical(Shrinker *s, IrInst *branch); // for its result

#endif
