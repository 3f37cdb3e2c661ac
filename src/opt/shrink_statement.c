// Control flow with fewer words.
//
//     if c { …; return a; } else { rest }   becomes   if c { …; return a; } rest
//     if c { return; } rest                 becomes   if !c { rest }
//
// The second also serves for `continue`, where the block's own end leads to the same place. The same invocations run
// the same code as before, so uniformity does not change.
#include "opt/shrink.h"
#include "opt/shrinker.h"

enum { DEEPEST_SINKING = 24 };

static bool is_plain_if(const IrInst *inst) {
    return inst->op == OP_IF && !inst->region->results.count;
}

static bool is_empty_arm(const IrInst *branch, uint32_t side) {
    return is_exit_to(ir_block(branch, side)->first, branch);
}

// Where control goes from the end of a block, past the ends of the `if`s that it ends.
static const IrInst *final_jump(const IrBlock *block) {
    const IrInst *jump = block->last;
    while (jump->op == OP_EXIT && is_plain_if(jump->target) && op_has(jump->target->next->op, OP_IS_TERMINATOR))
        jump = jump->target->next;
    return jump;
}

// Whether the jump is to where the block's end leads, with no word needed for that.
static bool leads_to_end_of(const IrInst *jump, const IrBlock *block) {
    const IrInst *end = final_jump(block);
    if (jump->op != end->op || jump->count) return false;
    if (jump->op == OP_RETURN) return !end->block->owner;
    return jump->op == OP_CONTINUE && end->block->owner == jump->target;
}

static void close_arm(Pass *pass, IrInst *branch, IrBlock *arm) {
    IrBuilder b = pass_at_end(pass, arm, branch->span);
    ir_jump(&b, OP_EXIT, branch, NULL, 0);
}

static void hoist_arm(Pass *pass, IrInst *branch, IrBlock *arm) {
    bool falls_through = is_exit_to(arm->last, branch);
    if (!falls_through) truncate_after(branch);
    ir_move_range(arm->first, falls_through ? arm->last : NULL, branch->block, branch->next);
    if (!falls_through) close_arm(pass, branch, arm);
}

static void sink_rest(IrInst *branch, IrBlock *arm) {
    ir_move_range(branch->next, branch->block->last, arm, arm->last);
}

static bool leaves(const IrInst *branch, uint32_t side) {
    const IrInst *last = ir_block(branch, side)->last;
    return !is_exit_to(last, branch) && last->op != OP_UNREACHABLE;
}

static void shrink_if(Pass *pass, IrInst *branch, uint32_t depth) {
    if (!leaves(branch, BLOCK_THEN) && !leaves(branch, BLOCK_OTHERWISE)) return;
    uint32_t side = leaves(branch, BLOCK_THEN) ? BLOCK_THEN : BLOCK_OTHERWISE;
    IrBlock *leaving = ir_block(branch, side), *other = ir_block(branch, !side);
    if (!leads_to_end_of(leaving->last, branch->block)) {
        if (!is_empty_arm(branch, !side)) hoist_arm(pass, branch, other);
    } else if (is_bare(leaving) && is_exit_to(other->last, branch) && depth < DEEPEST_SINKING) {
        sink_rest(branch, other);
    }
}

static void shrink_block(Pass *pass, const IrBlock *block, uint32_t depth) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        if (is_plain_if(inst)) shrink_if(pass, inst, depth);
        for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++)
            shrink_block(pass, ir_block(inst, i), depth + 1);
    }
}

void shrink_statements(IrModule *module, IrFunction *function) {
    Pass pass = pass_begin(module, function);
    shrink_block(&pass, function->body, 0);
    pass_end(&pass);
}
