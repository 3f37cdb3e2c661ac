// Rebuilds expressions from SSA, for any language: which values are written where they are used, and which get a name.
//
// The function has been through opt_lower_exits and opt_demote, and its callees have their summaries. The text
// computes the same whatever order a language evaluates operands in, except that `&&` and `||` go left to right.
#ifndef EMIT_PLAN_H
#define EMIT_PLAN_H

#include "ir/ir.h"

typedef enum {
    FORM_STATEMENT, // run for its effect; a variable; a region
    FORM_INLINE,    // written at each use. An access always is
    FORM_NAMED,     // computed where it stands, and given a name
} Form;

typedef enum {
    PLAN_READABLE,   // what the author named keeps its name
    PLAN_SHORTEST,   // whichever is shorter
    PLAN_EXPRESSION, // all is inline: an initializer
} PlanStyle;

typedef struct {
    Form form;
    uint32_t position, end; // in the order of the text, from 1; a region ends at its last instruction
    uint32_t uses;          // how often it is needed in the text
    uint32_t last_use;      // the position after which nothing needs it, not even a later pass of a loop
    bool is_constant;       // an expression of literals and named constants
    bool is_left;           // a loop: an exit or a return leaves it

    // For planning
    bool is_written;    // at all, inline or not
    bool is_pinned;     // it has an effect or is collective: it runs once, and in its own block
    bool is_costly;     // not to be run more often than it was
    bool is_used_apart; // in another block
    bool is_used_in_loop;
    bool is_path; // only selects a part of something named
    uint8_t depth;
    uint32_t selections;  // uses that take a part of it, which an operator needs parentheses for
    uint32_t spared_uses; // those that compound assignments save
    uint32_t size;        // roughly, of its minified text
    uint32_t deadline;    // the last position at which it still has the same value and effect
} ValuePlan;

typedef struct {
    ValuePlan *values;     // by id
    bool lacks_any_or_all; // a kept name hides one, so neither turns into the other
} Plan;

Plan plan_function(const IrFunction *function, PlanStyle style, Arena *arena);

// `&&` and `||` are an `if` with a result. The `if` stands for that result: it is inline or named if its right side
// is one expression, and otherwise a statement.
static inline bool is_logical(const IrInst *inst) {
    return inst->op == OP_IF && inst->region->results.count;
}

typedef struct {
    bool is_and;
    bool negates_left; // `!a && b` or `!a || b`
    const IrInst *left, *right;
    const IrBlock *right_block; // computes `right`
} Logical;

Logical logical_parts(const IrInst *inst);

// Not for constants and globals.
static inline ValuePlan *plan_of(const Plan *plan, const IrInst *value) {
    return &plan->values[maker_of(value)->id];
}

// The instruction that is written in place of the value, or NULL if a name or a literal is.
static inline const IrInst *plan_inlined(const Plan *plan, const IrInst *value) {
    return !ir_is_shared(value) && plan_of(plan, value)->form == FORM_INLINE ? maker_of(value) : NULL;
}

bool plan_is_constant(const Plan *plan, const IrInst *value);

// Or NULL.
static inline const Atom *author_name(const IrInst *value) {
    return is_logical(value) ? value->region->results.items[0]->name : value->name;
}

// For a value that the author did not name: what it was read from, or what made it.
const Atom *invent_name(Context *context, const IrInst *value);

#endif
