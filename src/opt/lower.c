// Leaves only the jumps that WGSL and GLSL have.
//
// An early exit that nesting cannot remove becomes the `break` of a switch with one clause. A jump across a loop or a
// switch sets a flag, breaks, and is made again outside:
//
//   loop#1 { loop#2 { exit#1 } }   becomes   loop#1 { var f; loop#2 { f = true; exit#2 } if f { exit#1 } }
//
// The flag is as uniform as the jump was, and WGSL's control flow joins again after a switch, as after a call.
#include "ir/effects.h"
#include "opt/opt.h"
#include "opt/structure.h"

// ---- Continuing blocks

static bool is_bare_exit(const IrBlock *block, const IrInst *target) {
    return is_bare(block) && is_exit_to(block->last, target);
}

static bool is_break_if(const IrInst *inst, const IrInst *loop) {
    if (inst->op != OP_IF || inst->next->op != OP_REPEAT) return false;
    const IrBlock *then = ir_block(inst, BLOCK_THEN), *otherwise = ir_block(inst, BLOCK_OTHERWISE);
    return (is_bare_exit(then, loop) && is_bare_exit(otherwise, inst)) ||
           (is_bare_exit(then, inst) && is_bare_exit(otherwise, loop));
}

static bool has_plain_continuing(const IrInst *loop) {
    const IrBlock *continuing = ir_block(loop, BLOCK_CONTINUING);
    for (const IrInst *inst = continuing->first; inst != continuing->last; inst = inst->next)
        if (ir_is_region(inst) && !is_break_if(inst, loop) && ir_effects(inst) & EFFECT_JUMPS) return false;
    return continuing->last->op == OP_REPEAT;
}

// Wraps the instructions from `first` up to `end` in a new scope.
static IrInst *wrap(Pass *pass, IrInst *first, const IrInst *end) {
    IrBuilder b = pass_before(pass, first);
    IrInst *scope = ir_region(&b, OP_SCOPE, NULL, 0);
    ir_move_range(first, end, ir_block(scope, 0), NULL);
    ir_enter(&b, ir_block(scope, 0));
    ir_close(&b);
    return scope;
}

// The scope starts at the first continue, since the continuing block may use what comes before.
static void merge_continuing(Pass *pass, IrInst *loop) {
    IrBlock *body = ir_block(loop, BLOCK_BODY), *continuing = ir_block(loop, BLOCK_CONTINUING);
    const IrInsts *continues = &jumps_to(pass, loop)->continues;
    if (continues->count) {
        IrInst *scope = wrap(pass, statement_in(body, continues->items[0]), NULL);
        for (uint32_t i = 0; i < continues->count; i++) {
            continues->items[i]->op = OP_EXIT;
            continues->items[i]->target = scope;
        }
        if (continuing->last->op == OP_REPEAT) continuing->last->op = OP_CONTINUE;
        ir_move_range(continuing->first, NULL, body, NULL);
    }
    continuing->first = continuing->last = NULL;
    IrBuilder b = pass_at_end(pass, continuing, loop->span);
    ir_close(&b);
    pass->has_changed = true;
}

static void straighten_continuing_blocks(Pass *pass) {
    FOR_EACH_INST (inst, pass->function) {
        if (inst->op != OP_LOOP) continue;
        if (!has_plain_continuing(inst) || !jumps_to(pass, inst)->continues.count) merge_continuing(pass, inst);
    }
    if (pass->has_changed) note_all_jumps(pass);
}

// ---- Early exits

static void become_switch(Pass *pass, IrInst *scope) {
    IrBuilder b = pass_before(pass, scope);
    scope->op = OP_SWITCH;
    ir_add_operand(&b, scope, ir_index(&b, 0));
    ir_block(scope, 0)->is_default = true;
}

static void make_breakable(Pass *pass, IrInst *region) {
    if (region->op == OP_SCOPE) become_switch(pass, region);
    if (region->op != OP_IF) return;
    const IrInsts *exits = &jumps_to(pass, region)->exits;
    IrInst *around = NULL;
    for (uint32_t i = 0; i < exits->count; i++) {
        if (!is_early_exit(exits->items[i])) continue;
        if (!around) become_switch(pass, around = wrap(pass, region, region->next));
        exits->items[i]->target = around;
    }
}

// ---- Flags

// The outermost region between a jump and its target that would catch it, or NULL.
static IrInst *catcher_of(const IrInst *jump) {
    IrInst *catcher = NULL;
    for (IrInst *region = jump->block->owner; region != jump->target; region = region->block->owner)
        if (region->op == OP_LOOP || (region->op == OP_SWITCH && jump->op == OP_EXIT)) catcher = region;
    return catcher;
}

static void jump_if(IrBuilder b, IrInst *condition, Op op, IrInst *target) {
    IrInst *branch = ir_region(&b, OP_IF, &condition, 1);
    ir_enter(&b, ir_block(branch, BLOCK_THEN));
    ir_jump(&b, op, target, NULL, 0);
    ir_enter(&b, ir_block(branch, BLOCK_OTHERWISE));
    ir_close(&b);
}

static IrInst *flag_for(Pass *pass, Map *flags, const IrInst *jump, IrInst *catcher) {
    uint64_t key = (uint64_t)catcher->id << 33 | (uint64_t)jump->target->id << 1 | (jump->op == OP_EXIT);
    MapValue *entry = map_slot(pass->scratch, flags, key);
    if (entry->pointer) return entry->pointer;
    IrBuilder b = pass_before(pass, point_before(catcher));
    IrInst *no = ir_bool(&b, false), *flag = ir_var(&b, no->type, no);
    flag->name = intern_text(pass->module->context, jump->op == OP_EXIT ? "breaks" : "continues");
    b.before = catcher->next;
    jump_if(b, ir_load(&b, flag), jump->op, jump->target);
    return entry->pointer = flag;
}

static void cross_by_flags(Pass *pass, Map *flags, IrInst *jump) {
    for (IrInst *catcher; (catcher = catcher_of(jump));) {
        IrBuilder b = pass_before(pass, jump);
        ir_store(&b, flag_for(pass, flags, jump, catcher), ir_bool(&b, true));
        jump->op = OP_EXIT;
        jump->target = catcher;
    }
}

static bool is_ever_continued(const IrInst *loop) {
    const IrInst *last = ir_block(loop, BLOCK_BODY)->last;
    if (last->op == OP_CONTINUE && last->target == loop) return true;
    FOR_EACH_WITHIN (inst, loop)
        if (inst->op == OP_CONTINUE && inst->target == loop) return true;
    return false;
}

static bool needs_lowering(const IrInst *inst) {
    if (inst->op == OP_LOOP) return !has_plain_continuing(inst) || !is_ever_continued(inst);
    return calls_for_nesting(inst) || (ir_is_jump(inst) && catcher_of(inst));
}

static void lower_exits(Pass *pass) {
    Map flags = {0};
    note_all_jumps(pass);
    if (!pass->jumps.count) return;
    straighten_continuing_blocks(pass);
    nest_early_exits(pass);
    FOR_EACH_INST (inst, pass->function) make_breakable(pass, inst);
    FOR_EACH_INST (inst, pass->function)
        if (ir_is_jump(inst)) cross_by_flags(pass, &flags, inst);
}

// Most functions have nothing to lower, which one walk shows.
void opt_lower_exits(IrModule *module, IrFunction *function) {
    const IrInst *inst = function->body->first;
    while (inst && !(op_has(inst->op, OP_IS_TERMINATOR | OP_IS_REGION) && needs_lowering(inst))) inst = ir_next(inst);
    if (!inst) return;
    Pass pass = pass_begin(module, function);
    lower_exits(&pass);
    pass_end(&pass);
}
