// Recognises the statements that people write, for any language: `else if`, `for`, `while`, `+=`, and the jumps that
// go without saying.
#ifndef EMIT_SHAPE_H
#define EMIT_SHAPE_H

#include "emit/plan.h"

// Whether the instruction makes a statement of its own. An `if` or a loop always does, unless it is inline.
bool shape_is_statement(const Plan *plan, const IrInst *inst);

// The first statement at or after `inst` in its block, or NULL.
const IrInst *shape_next_statement(const Plan *plan, const IrInst *inst);

// A language's printer has one case for each.
typedef enum {
    STATEMENT_DECLARATION, // of a variable or a named value
    STATEMENT_STORE,
    STATEMENT_OPERATION, // run for its effect
    STATEMENT_OUTCOME,   // the exit from a long logical's right side, which assigns its variable
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_DISCARD,
    // These end in a block, and so without a semicolon.
    STATEMENT_IF,
    STATEMENT_LONG_LOGICAL, // an `&&` or `||` whose right side takes statements: a variable, then an `if`
    STATEMENT_SWITCH,
    STATEMENT_LOOP,
} StatementKind;

StatementKind shape_statement_kind(const Plan *plan, const IrInst *statement);

// Whether it is a statement that is written where it stands, and not in the head of a `for`.
bool shape_stands_alone(const Plan *plan, const IrInst *inst);

// Of a declaration or a long logical.
const Type *shape_declared_type(const IrInst *statement);

// Whether a compiler that does not follow values can see that every path through the block returns.
bool shape_always_returns(const IrBlock *block);

typedef struct {
    const IrInst *value; // NULL for none
    bool is_negated;
} Condition;

// Strips inline `!`s.
Condition shape_condition(const Plan *plan, const IrInst *value, bool is_negated);

// When the right side of an `&&` or `||` runs.
Condition shape_undecided(const Plan *plan, Logical logical);

// Whether a value's negation is best written by negating its inline parts: `a >= b || !c` for `!(a < b && c)`.
bool shape_spreads_negation(const Plan *plan, const IrInst *value);

typedef struct {
    Condition condition;
    const IrBlock *then;
    const IrBlock *otherwise; // NULL when it has no statements
    const IrInst *else_if;    // all that `otherwise` holds, if that is an `if`
} IfShape;

IfShape shape_if(const Plan *plan, const IrInst *inst);

// In `if a { if b { … } }` with no `else`, the inner `if`; otherwise NULL.
const IrInst *shape_inner_if(const Plan *plan, IfShape outer);

typedef struct {
    const IrInst *counter;   // the variable just before the loop, if only the loop uses it and `step` is there
    Condition condition;     // tested before each pass
    const IrInst *body;      // the first instruction after that test
    const IrInst *step;      // the continuing block's only statement, if it fits the head of a `for`
    bool has_continuing;     // it does not fit: there is no counter, condition or step
    const IrInst *last_test; // the `if` that ends the continuing block and holds only an exit, or NULL
    Condition break_if;      // when it leaves
} LoopShape;

LoopShape shape_loop(const Plan *plan, const IrInst *loop);

typedef struct {
    Op op; // OP_NONE for a plain assignment
    const IrInst *operand;
} Update;

// `x = x * y` as `x *= y`, and, if `may_commute`, `x = y * x` too.
Update shape_update(const Plan *plan, const IrInst *store, bool may_commute);

// Whether an operator has a compound assignment.
bool shape_can_update(const IrInst *value);

#endif
