#include "opt/pass.h"

Pass pass_begin(IrModule *module, IrFunction *function) {
    Arena *scratch = &module->context->scratch;
    return (Pass){.module = module, .function = function, .scratch = scratch, .mark = arena_mark(scratch)};
}

bool pass_end(Pass *pass) {
    arena_rewind(pass->scratch, pass->mark);
    return pass->has_changed;
}

Jumps *jumps_to(Pass *pass, const IrInst *region) {
    if (!pass->jumps.count) {
        pass->jumps.items = pass_table(pass, Jumps *);
        pass->jumps.count = pass->jumps.capacity = pass->function->next_id;
    }
    while (pass->jumps.count <= region->id) vec_push(pass->scratch, &pass->jumps, NULL);
    Jumps **jumps = &pass->jumps.items[region->id];
    if (!*jumps) *jumps = arena_new(pass->scratch, Jumps);
    return *jumps;
}

void note_jump(Pass *pass, IrInst *jump) {
    Jumps *jumps = jumps_to(pass, jump->target);
    IrInsts *list = jump->op == OP_EXIT ? &jumps->exits : jump->op == OP_REPEAT ? &jumps->repeats : &jumps->continues;
    vec_push(pass->scratch, list, jump);
}

void note_all_jumps(Pass *pass) {
    pass->jumps.count = 0;
    pass->may_nest = false;
    FOR_EACH_INST (inst, pass->function) {
        if (!op_has(inst->op, OP_IS_TERMINATOR | OP_IS_REGION)) continue;
        if (ir_is_jump(inst)) note_jump(pass, inst);
        pass->may_nest |= calls_for_nesting(inst);
    }
}

const IrInsts *jumps_feeding(Pass *pass, const IrInst *receiver) {
    const IrInst *region = receiver->block->owner;
    const Jumps *jumps = jumps_to(pass, region);
    if (receiver->op == OP_RESULT) return &jumps->exits;
    return receiver->block == ir_block(region, BLOCK_BODY) ? &jumps->repeats : &jumps->continues;
}

static void prune_operands(IrInst *inst, const IrInsts *receivers) {
    inst->count = 0;
    for (uint32_t i = 0; i < receivers->count; i++)
        if (!receivers->items[i]->replacement) inst->operands[inst->count++] = inst->operands[i];
}

static void prune_list(Pass *pass, IrInsts *receivers, const IrInsts *jumps) {
    for (uint32_t i = 0; i < jumps->count; i++) prune_operands(jumps->items[i], receivers);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < receivers->count; i++) {
        IrInst *receiver = receivers->items[i];
        if (receiver->replacement) continue;
        receiver->index = kept;
        receivers->items[kept++] = receiver;
    }
    pass->has_changed |= kept != receivers->count;
    receivers->count = kept;
}

void prune_receivers(Pass *pass, IrInst *region) {
    if (!region->region->results.count && region->op != OP_LOOP) return;
    const Jumps *jumps = jumps_to(pass, region);
    prune_list(pass, &region->region->results, &jumps->exits);
    if (region->op != OP_LOOP) return;
    prune_operands(region, &ir_block(region, BLOCK_BODY)->parameters);
    prune_list(pass, &ir_block(region, BLOCK_BODY)->parameters, &jumps->repeats);
    prune_list(pass, &ir_block(region, BLOCK_CONTINUING)->parameters, &jumps->continues);
}

// The one value, other than itself, that a receiver is given; or NULL.
static IrInst *only_value(Pass *pass, IrInst *receiver, IrInst *first) {
    const IrInsts *jumps = jumps_feeding(pass, receiver);
    for (uint32_t i = 0; i < jumps->count; i++) {
        IrInst *value = ir_current(jumps->items[i]->operands[receiver->index]);
        if (value == receiver) continue;
        if (first && value != first) return NULL;
        first = value;
    }
    return first;
}

// A value that every continue passes is made before the first, so the continuing block sees it if the body makes it.
static void replace_trivial_parameters(Pass *pass, IrInst *loop) {
    const IrBlock *body = ir_block(loop, BLOCK_BODY), *continuing = ir_block(loop, BLOCK_CONTINUING);
    for (uint32_t i = 0; i < continuing->parameters.count; i++) {
        IrInst *value = only_value(pass, continuing->parameters.items[i], NULL);
        if (value && (maker_of(value)->block == body || !ir_is_inside(value, loop)))
            ir_replace(continuing->parameters.items[i], value);
    }
    for (uint32_t i = 0; i < body->parameters.count; i++) {
        IrInst *parameter = body->parameters.items[i];
        ir_replace(parameter, only_value(pass, parameter, ir_current(loop->operands[i])));
    }
}

void drop_trivial_receivers(Pass *pass, IrInst *region) {
    if (region->op == OP_LOOP) replace_trivial_parameters(pass, region);
    for (uint32_t i = 0; i < region->region->results.count; i++) {
        IrInst *result = region->region->results.items[i], *value = only_value(pass, result, NULL);
        if (value && !ir_is_inside(value, region)) ir_replace(result, value);
    }
    prune_receivers(pass, region);
}

void truncate_after(IrInst *inst) {
    inst->next = NULL;
    inst->block->last = inst;
}

bool dissolve_scope(Pass *pass, IrInst *scope) {
    IrBlock *block = ir_block(scope, 0);
    IrInst *last = block->last;
    bool falls_through = is_exit_to(last, scope);
    if (jumps_to(pass, scope)->exits.count > falls_through) return false;
    for (uint32_t i = 0; falls_through && i < last->count; i++) {
        IrInst *result = scope->region->results.items[i], *value = ir_current(last->operands[i]);
        if (result->name && ir_is_inside(value, scope)) value->name = result->name;
        ir_replace(result, value);
    }
    ir_move_range(block->first, falls_through ? last : NULL, scope->block, scope);
    ir_remove(scope);
    if (!falls_through) truncate_after(last);
    pass->has_changed = true;
    return true;
}

IrInst *statement_in(const IrBlock *block, IrInst *inst) {
    while (inst && inst->block != block) inst = inst->block->owner;
    return inst;
}

bool is_diamond(Pass *pass, const IrInst *inst) {
    return inst->op == OP_IF && arms_meet(inst) && jumps_to(pass, inst)->exits.count == 2;
}
