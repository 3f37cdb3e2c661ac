// Folding: one walk from the top, in which each instruction sees its operands already simplified.
//
// This file walks, and simplifies control flow. A region that has only one way through becomes a scope, and a scope
// that nothing leaves early dissolves. arithmetic.c and parts.c have the rules for values.
#include "opt/folder.h"
#include "opt/opt.h"

enum { MOST_WALKS = 4 };

Uses *uses_of(Folder *f, const IrInst *value) {
    while (f->uses.count <= value->id) vec_push(f->pass.scratch, &f->uses, (Uses){0});
    return &f->uses.items[value->id];
}

static void count_uses(Folder *f) {
    f->uses.items = pass_table(&f->pass, Uses);
    f->uses.count = f->uses.capacity = f->pass.function->next_id;
    FOR_EACH_INST (inst, f->pass.function) {
        for (uint32_t i = 0; inst->op != OP_LOCAL && i < inst->count; i++) {
            Uses *uses = &f->uses.items[inst->operands[i]->id];
            uses->all++;
            uses->whole += i || inst->op != OP_EXTRACT;
        }
    }
}

static void replace(Folder *f, IrInst *old, IrInst *value) {
    Uses inherited = *uses_of(f, old), *uses = uses_of(f, value);
    uses->all += inherited.all;
    uses->whole += inherited.whole;
    if (value->id && !value->name) {
        value->name = old->name;
        value->origin = old->origin;
    }
    ir_replace(old, value);
    f->pass.has_changed = true;
}

static IrInst *simpler_value(Folder *f, IrInst *inst) {
    IrInst *value = NULL;
    if (ir_are_constants(inst->operands, inst->count))
        value = ir_fold(f->pass.module, inst->op, inst->type, inst->operands, inst->count, inst->index);
    if (value) return value;
    return inst->op >= OP_CONSTRUCT && inst->op <= OP_SWIZZLE ? simplify_parts(f, inst) : simplify_arithmetic(f, inst);
}

// A rule may give a new instruction, which another rule may simplify in turn.
static void fold_value(Folder *f, IrInst *inst) {
    while (inst->op != OP_CALL) {
        uint32_t first_new_id = f->pass.function->next_id;
        IrInst *value = simpler_value(f, inst);
        if (!value) return;
        replace(f, inst, value);
        ir_remove(inst);
        if (value->id < first_new_id || !value->count) return;
        inst = value;
    }
}

static void become_scope(Folder *f, IrInst *region, IrBlock *block) {
    region->op = OP_SCOPE;
    region->count = 0;
    region->region->blocks.items[0] = block;
    region->region->blocks.count = 1;
    block->parameters.count = block->cases.count = 0;
    block->is_default = false;
    for (uint32_t i = 0; i < region->region->results.count; i++) region->region->results.items[i]->block = block;
    f->pass.has_changed = true;
}

static void fold_block(Folder *f, IrBlock *block);

static void fold_loop(Folder *f, IrInst *loop) {
    IrBlock *body = ir_block(loop, BLOCK_BODY);
    fold_block(f, body);
    if (jumps_to(&f->pass, loop)->continues.count) {
        fold_block(f, ir_block(loop, BLOCK_CONTINUING));
        return;
    }
    for (uint32_t i = 0; i < loop->count; i++) replace(f, body->parameters.items[i], loop->operands[i]);
    become_scope(f, loop, body);
}

// `c ? true : false` is `c`.
static void replace_copied_conditions(Folder *f, IrInst *branch) {
    IrInst *condition = branch->operands[0];
    for (uint32_t i = 0; i < branch->region->results.count; i++) {
        IrInst *result = branch->region->results.items[i];
        const IrInst *if_true = ir_block(branch, BLOCK_THEN)->last->operands[i];
        const IrInst *if_false = ir_block(branch, BLOCK_OTHERWISE)->last->operands[i];
        if (result->type != condition->type) continue;
        IrBuilder b = pass_before(&f->pass, branch);
        IrInst *yes = ir_bool(&b, true), *no = ir_bool(&b, false);
        if ((if_true == yes || if_true == condition) && (if_false == no || if_false == condition))
            replace(f, result, condition);
        else if (if_true == no && if_false == yes)
            replace(f, result, ir_unary(&b, OP_NOT, condition));
    }
    prune_receivers(&f->pass, branch);
}

static uint32_t parameter_count(const IrInst *region) {
    if (region->op != OP_LOOP) return 0;
    return ir_block(region, BLOCK_BODY)->parameters.count + ir_block(region, BLOCK_CONTINUING)->parameters.count;
}

// False if nothing after the region can be reached, and so it has gone.
static bool fold_region(Folder *f, IrInst *region) {
    uint32_t parameters = parameter_count(region);
    if ((region->op == OP_IF || region->op == OP_SWITCH) && ir_is_constant(region->operands[0]))
        become_scope(f, region, ir_chosen_block(region, region->operands[0]->constant));
    if (region->op == OP_LOOP)
        fold_loop(f, region);
    else
        for (uint32_t i = 0; i < region->region->blocks.count; i++) fold_block(f, ir_block(region, i));

    bool is_left = jumps_to(&f->pass, region)->exits.count;
    bool has_dissolved = region->op == OP_SCOPE && dissolve_scope(&f->pass, region);
    if (!has_dissolved) drop_trivial_receivers(&f->pass, region);
    f->has_missed_uses |= parameter_count(region) != parameters;
    if (has_dissolved) return is_left;
    if (region->region->results.count && is_diamond(&f->pass, region)) replace_copied_conditions(f, region);
    if (is_left || region->next->op == OP_UNREACHABLE) return true;

    truncate_after(region);
    IrBuilder b = pass_at_end(&f->pass, region->block, region->span);
    ir_emit(&b, OP_UNREACHABLE, NULL, NULL, 0);
    f->pass.has_changed = true;
    return false;
}

static void fold_block(Folder *f, IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        ir_update_operands(inst);
        if (inst->type->kind != TYPE_VOID)
            fold_value(f, inst);
        else if (ir_is_jump(inst))
            note_jump(&f->pass, inst);
        else if (ir_is_region(inst) && !fold_region(f, inst))
            return;
    }
}

static bool fold_function(IrModule *module, IrFunction *function, bool keeps_names) {
    bool has_changed = false;
    for (int walk = 0; walk < MOST_WALKS; walk++) {
        Folder f = {.pass = pass_begin(module, function), .keeps_names = keeps_names};
        count_uses(&f);
        fold_block(&f, function->body);
        if (f.has_missed_uses) ir_update_block(function->body);
        has_changed |= pass_end(&f.pass);
        if (!f.has_missed_uses) break;
    }
    return has_changed;
}

bool opt_fold(IrModule *module, IrFunction *function) {
    return fold_function(module, function, false);
}

bool opt_fold_lightly(IrModule *module, IrFunction *function) {
    return fold_function(module, function, true);
}
