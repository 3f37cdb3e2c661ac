// Replaces early exits by nesting, which is what inlined functions mostly need:
//
//   scope { if a { exit scope }  B }   becomes   if a { } else { B }
//
// Once nothing but an exit from the outer region follows an inner one, leaving either is the same. Early exits can then
// leave the inner region instead: a loop or a switch by `break`, and an `if` by the same treatment in turn.
#include "opt/structure.h"

enum { MOST_NESTED_EXITS = 16 }; // each costs a level

static bool has_early_exit(Pass *pass, const IrInst *region) {
    const IrInsts *exits = &jumps_to(pass, region)->exits;
    for (uint32_t i = 0; i < exits->count; i++)
        if (is_early_exit(exits->items[i])) return true;
    return false;
}

// The first statement of a block from which its owner is left early, or NULL.
static IrInst *first_leaver(Pass *pass, const IrBlock *block) {
    const IrInsts *exits = &jumps_to(pass, block->owner)->exits;
    IrInst *leavers[MOST_NESTED_EXITS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < exits->count; i++) {
        IrInst *statement = statement_in(block, exits->items[i]);
        if (statement && statement != block->last) leavers[count++] = statement;
    }
    for (IrInst *inst = block->first; count && inst; inst = inst->next)
        for (uint32_t i = 0; i < count; i++)
            if (inst == leavers[i]) return inst;
    return NULL;
}

// Moves all that follows an `if` to the one place where it is left. The block is then without a terminator.
static bool absorb_rest(Pass *pass, IrInst *branch) {
    IrInsts *exits = &jumps_to(pass, branch)->exits;
    if (branch->op != OP_IF || exits->count != 1 || is_early_exit(exits->items[0])) return false;
    IrInst *exit = exits->items[0];
    for (uint32_t i = 0; i < exit->count; i++) ir_replace(branch->region->results.items[i], exit->operands[i]);
    ir_remove(exit);
    ir_move_range(branch->next, NULL, exit->block, NULL);
    exits->count = 0;
    return true;
}

// Makes the exits of a region pass what the exit that follows it passes.
static void forward_exits(Pass *pass, IrInst *region, const IrInst *onward) {
    const IrInsts *exits = &jumps_to(pass, region)->exits;
    for (uint32_t i = 0; i < exits->count; i++) {
        IrInst *exit = exits->items[i], **old = exit->operands;
        IrBuilder b = pass_before(pass, exit);
        exit->count = 0;
        ir_add_operands(&b, exit, onward->operands, onward->count);
        for (uint32_t j = 0; j < exit->count; j++) {
            IrInst *value = ir_current(exit->operands[j]);
            if (value->op == OP_RESULT && maker_of(value) == region) exit->operands[j] = old[value->index];
        }
    }
}

// Gives `inner`, which ends its block, the results of `outer` and the exits from it that it holds.
static void take_over_exits(Pass *pass, IrInst *inner, IrInst *outer) {
    IrBuilder b = pass_at_end(pass, inner->block, inner->span);
    IrInsts *exits = &jumps_to(pass, outer)->exits, *results = &inner->region->results;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < exits->count; i++) {
        IrInst *exit = exits->items[i];
        if (ir_is_inside(exit, inner)) {
            exit->target = inner;
            note_jump(pass, exit);
        } else if (exit->block != inner->block) {
            exits->items[kept++] = exit;
        }
    }
    exits->count = kept;
    results->count = 0;
    for (uint32_t i = 0; i < outer->region->results.count; i++) {
        const IrInst *model = outer->region->results.items[i];
        IrInst *result = ir_add_result(&b, inner, model->type);
        result->name = model->name;
        result->origin = model->origin;
    }
    note_jump(pass, ir_jump(&b, OP_EXIT, outer, results->items, results->count));
}

static void nest_region(Pass *pass, IrInst *region);

static void nest_block(Pass *pass, const IrBlock *block) {
    IrInst *outer = block->owner, *inner = first_leaver(pass, block);
    if (!inner) return;
    if (is_exit_to(inner->next, outer))
        forward_exits(pass, inner, inner->next);
    else if (jumps_to(pass, inner)->exits.count && !absorb_rest(pass, inner))
        return;
    else if (inner->next && inner->next->op != OP_UNREACHABLE)
        return;
    truncate_after(inner);
    take_over_exits(pass, inner, outer);
    pass->has_changed = true;
    nest_region(pass, inner);
}

static void nest_region(Pass *pass, IrInst *region) {
    if (region->op != OP_SCOPE && region->op != OP_IF) return;
    if (jumps_to(pass, region)->exits.count <= MOST_NESTED_EXITS && has_early_exit(pass, region))
        for (uint32_t i = 0; i < region->region->blocks.count; i++) nest_block(pass, ir_block(region, i));
    if (region->op == OP_SCOPE) dissolve_scope(pass, region);
}

// Anywhere but at the top level, a return could make control flow non-uniform where an exit did not.
static void return_directly(Pass *pass) {
    IrInst *last = pass->function->body->last, *scope = last->previous;
    if (!scope || scope->op != OP_SCOPE || last->op != OP_RETURN) return;
    forward_exits(pass, scope, last);
    IrInsts *exits = &jumps_to(pass, scope)->exits;
    for (uint32_t i = 0; i < exits->count; i++) {
        exits->items[i]->op = OP_RETURN;
        exits->items[i]->target = NULL;
    }
    exits->count = 0;
    dissolve_scope(pass, scope);
}

// Inner regions come first. Going backwards, what a region absorbs has been seen already. Gives the block's height.
static uint32_t nest_within(Pass *pass, const IrBlock *block, uint32_t depth) {
    uint32_t tallest = 0;
    for (IrInst *inst = block->last, *previous; inst; inst = previous) {
        previous = inst->previous;
        if (!ir_is_region(inst)) continue;
        uint32_t height = 0, added = has_early_exit(pass, inst) ? jumps_to(pass, inst)->exits.count : 0;
        for (uint32_t i = 0; i < inst->region->blocks.count; i++)
            height = larger(height, 1 + nest_within(pass, ir_block(inst, i), depth + 1));
        if (!added || depth + height + added <= DEEPEST_NESTING) {
            nest_region(pass, inst);
            height += added;
        }
        tallest = larger(tallest, height);
    }
    return tallest;
}

void nest_early_exits(Pass *pass) {
    if (!pass->may_nest) return;
    return_directly(pass);
    nest_within(pass, pass->function->body, 0);
    if (!pass->has_changed) return;
    ir_update_block(pass->function->body);
    note_all_jumps(pass);
}
