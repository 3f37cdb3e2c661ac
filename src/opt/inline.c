// Inlines calls, from the top down, so that a body is copied once for each place where it ends up.
#include "base/diagnostic.h"
#include "ir/clone.h"
#include "opt/opt.h"
#include "opt/pass.h"

enum { MOST_VALUES = 1 << 20 }; // calls that double at each level would otherwise fill the memory

static uint32_t height_of(const IrBlock *block) {
    uint32_t height = 0;
    for (const IrInst *inst = block->first; inst; inst = inst->next) {
        for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++)
            height = larger(height, 1 + height_of(ir_block(inst, i)));
    }
    return height;
}

// Each level takes a region and a terminator, so a small function fits without a look at it.
bool opt_inline_fits(const IrFunction *caller, const IrInst *call) {
    const IrFunction *callee = call->callee;
    if (caller->next_id + callee->next_id > MOST_VALUES) return false;
    uint32_t depth = 0;
    for (const IrInst *region = call->block->owner; region; region = region->block->owner) depth++;
    if (depth + callee->next_id / 2 < DEEPEST_NESTING) return true;
    uint32_t added = height_of(callee->body) + ir_returns_early(callee);
    return !added || depth + added <= DEEPEST_NESTING;
}

static void report_too_large(Context *context, const IrInst *call) {
    add_help(context, report_error(context, call->span, "inlining this call makes the shader too large or too deep"),
             "make fewer nested calls here, or use a loop in place of repeated calls");
}

// Gives the first instruction that takes the call's place.
static IrInst *inline_call(IrModule *module, IrFunction *function, IrInst *call) {
    IrInst *previous = call->previous;
    ir_inline(module, function, call);
    return previous ? previous->next : call->block->first;
}

bool opt_inline(IrModule *module, IrFunction *function, bool (*should_inline)(void *user, const IrInst *call),
                void *user) {
    for (IrInst *inst = function->body->first; inst;) {
        ir_update_operands(inst);
        if (inst->op != OP_CALL || !should_inline(user, inst)) {
            inst = ir_next(inst);
        } else if (opt_inline_fits(function, inst)) {
            inst = inline_call(module, function, inst);
        } else {
            report_too_large(module->context, inst);
            ir_update_block(function->body);
            return false;
        }
    }
    return true;
}
