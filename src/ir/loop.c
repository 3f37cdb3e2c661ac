#include "ir/loop.h"

#include "ir/constant.h"
#include "ir/effects.h"

#include <math.h>

enum { DEEPEST_BOUND = 4 };

// The loop goes on while `counter < bound`, or `>` if it falls.
typedef struct {
    const IrInst *counter, *bound;
    bool rises, is_strict;
} Test;

static bool is_invariant(const IrInst *value, const IrInst *loop, uint32_t depth) {
    if (!ir_is_inside(value, loop)) return true;
    if (!depth || value->op == OP_PARAMETER || value->op == OP_RESULT || value->op == OP_CALL) return false;
    for (uint32_t i = 0; i < value->count; i++)
        if (!is_invariant(value->operands[i], loop, depth - 1)) return false;
    return ir_is_pure(value);
}

// What the parameter gains on each pass, or 0.
static double step_of(const IrInst *parameter, const IrInst *next) {
    if (next->op != OP_ADD && next->op != OP_SUBTRACT) return 0;
    bool is_swapped = next->op == OP_ADD && next->operands[1] == parameter;
    const IrInst *step = next->operands[!is_swapped];
    if (next->operands[is_swapped] != parameter || !ir_is_constant(step)) return 0;
    return next->op == OP_ADD ? constant_to_double(step->constant) : -constant_to_double(step->constant);
}

// An integer must not wrap past its bound, and a float's step must not round away.
static bool reaches_bound(const Test *test, const IrInst *start, double step) {
    TypeKind kind = start->type->kind;
    bool is_integer = kind == TYPE_I32 || kind == TYPE_U32;
    if (!step || (step > 0) != test->rises) return false;
    if (is_integer && test->is_strict && fabs(step) == 1) return true;
    if (!ir_is_constant(test->bound)) return false;
    double bound = constant_to_double(test->bound->constant);
    if (kind == TYPE_I32) return bound + step >= INT32_MIN && bound + step <= INT32_MAX;
    if (kind == TYPE_U32) return bound + step >= 0 && bound + step <= UINT32_MAX;
    if (!ir_is_constant(start)) return false;
    double largest = fmax(fabs(bound), fabs(constant_to_double(start->constant)));
    return fabs(step) * (kind == TYPE_F16 ? 0x1p9 : 0x1p22) >= largest;
}

static bool test_ends_loop(const Test *test, const IrInst *loop) {
    const IrInst *repeat = ir_block(loop, BLOCK_CONTINUING)->last;
    if (repeat->op != OP_REPEAT || !is_invariant(test->bound, loop, DEEPEST_BOUND)) return false;
    for (uint32_t i = 0; i < repeat->count; i++) {
        const IrInst *parameter = ir_block(loop, BLOCK_BODY)->parameters.items[i], *next = repeat->operands[i];
        if (test->counter == parameter || test->counter == next)
            return reaches_bound(test, loop->operands[i], step_of(parameter, next));
    }
    return false;
}

static bool leaves(const IrBlock *block, const IrInst *loop) {
    return block->first->op == OP_EXIT && block->first->target == loop;
}

static bool branch_ends_loop(const IrInst *branch, const IrInst *loop) {
    bool goes_on_if_true = leaves(ir_block(branch, BLOCK_OTHERWISE), loop);
    if (!goes_on_if_true && !leaves(ir_block(branch, BLOCK_THEN), loop)) return false;
    const IrInst *condition = branch->operands[0];
    for (; condition->op == OP_NOT; condition = condition->operands[0]) goes_on_if_true = !goes_on_if_true;
    bool is_less = condition->op == OP_LESS || condition->op == OP_LESS_EQUAL;
    if (!is_less && condition->op != OP_GREATER && condition->op != OP_GREATER_EQUAL) return false;

    bool is_strict = (condition->op == OP_LESS || condition->op == OP_GREATER) == goes_on_if_true;
    bool left_rises = is_less == goes_on_if_true;
    return test_ends_loop(&(Test){condition->operands[0], condition->operands[1], left_rises, is_strict}, loop) ||
           test_ends_loop(&(Test){condition->operands[1], condition->operands[0], !left_rises, is_strict}, loop);
}

// Only the first region of each block is sure to run on every pass.
bool ir_loop_ends(const IrInst *loop) {
    if (!loop->count) return false;
    for (uint32_t i = BLOCK_BODY; i <= BLOCK_CONTINUING; i++) {
        const IrInst *inst = ir_block(loop, i)->first;
        while (inst && !ir_is_region(inst)) inst = inst->next;
        if (inst && inst->op == OP_IF && branch_ends_loop(inst, loop)) return true;
    }
    return false;
}
