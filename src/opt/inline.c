// Inlines calls, from the top down, so that a body is copied once for each place where it ends up.
#include "base/diagnostic.h"
#include "ir/clone.h"
#include "opt/opt.h"
#include "opt/pass.h"

enum { MOST_VALUES = 1 << 20 }; // calls that double at each level would otherwise fill the memory

static uint32_t height_of(const IrBlock *block) {
    uint32_t height = 0;
    for (const IrInst *inst = block->first; inst; inst = inst->next) {
        for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++) {
            uint32_t inner = 1 + height_of(ir_block(inst, i));
            if (inner > height) height = inner;
        }
    }
    return height;
}

bool opt_inline_fits(const IrFunction *caller, const IrInst *call) {
    uint32_t added = height_of(call->callee->body) + ir_returns_early(call->callee), depth = 0;
    for (const IrInst *region = call->block->owner; region; region = region->block->owner) depth++;
    return caller->next_id + call->callee->next_id <= MOST_VALUES && (!added || depth + added <= DEEPEST_NESTING);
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
