// Makes `select` of `c ? a : b`. Both arms then always run, so they must be cheap and unable to fail.
#include "ir/effects.h"
#include "opt/structure.h"

enum { MOST_ARM_COST = 6, LONGEST_ARM = 12 };

// An index that the condition guards may be out of range, which GLSL leaves undefined.
static bool can_always_run(const IrInst *inst) {
    if (inst->op == OP_ACCESS || inst->op == OP_EXTRACT) return ir_is_constant(inst->operands[1]);
    if (inst->op == OP_LOAD) return inst->operands[0]->type->pointer.space != SPACE_STORAGE;
    return inst->op != OP_INSERT && !op_has(inst->op, OP_READS | OP_IS_REGION) && ir_is_pure(inst);
}

bool can_always_run_from(const IrInst *inst, uint32_t most_cost, uint32_t most_length) {
    uint32_t cost = 0;
    for (uint32_t length = 0; inst != inst->block->last; inst = inst->next) {
        cost += OPS[inst->op].cost;
        if (cost > most_cost || ++length > most_length || !can_always_run(inst)) return false;
    }
    return true;
}

static bool is_cheap_arm(const IrBlock *arm, const IrInst *result) {
    if (!can_always_run_from(arm->first, MOST_ARM_COST, LONGEST_ARM)) return false;
    return !result->origin || arm->last->operands[0]->origin != result->origin; // else it updates a variable
}

// Booleans are better off as `&&` and `||`.
static bool is_choice(Pass *pass, const IrInst *branch) {
    if (branch->op != OP_IF || branch->region->results.count != 1 || !is_diamond(pass, branch)) return false;
    const IrInst *result = branch->region->results.items[0];
    if (result->type->kind > TYPE_VECTOR || is_short_circuit(branch)) return false;
    return is_cheap_arm(ir_block(branch, BLOCK_THEN), result) &&
           is_cheap_arm(ir_block(branch, BLOCK_OTHERWISE), result);
}

static void form_select(Pass *pass, IrInst *branch) {
    IrInst *values[2], *result = branch->region->results.items[0];
    for (uint32_t i = BLOCK_THEN; i <= BLOCK_OTHERWISE; i++) {
        IrBlock *arm = ir_block(branch, i);
        values[i] = arm->last->operands[0];
        ir_move_range(arm->first, arm->last, branch->block, branch);
    }
    IrBuilder b = pass_before(pass, branch);
    IrInst *select = ir_select(&b, values[BLOCK_OTHERWISE], values[BLOCK_THEN], branch->operands[0]);
    if (select->id) {
        select->name = result->name;
        select->origin = result->origin;
    }
    ir_replace(result, select);
    ir_remove(branch);
}

static void form_selects_in(Pass *pass, const IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        ir_update_operands(inst);
        if (!ir_is_region(inst)) continue;
        for (uint32_t i = 0; i < inst->region->blocks.count; i++) form_selects_in(pass, ir_block(inst, i));
        if (is_choice(pass, inst)) form_select(pass, inst);
    }
}

void form_selects(Pass *pass) {
    if (!ir_hides(pass->module, "select")) form_selects_in(pass, pass->function->body);
}

static bool is_outcome(const IrBlock *arm, const IrInst *condition) {
    return is_bare(arm) && (ir_is_constant(arm->last->operands[0]) || arm->last->operands[0] == condition);
}

bool is_short_circuit(const IrInst *branch) {
    if (branch->region->results.items[0]->type->kind != TYPE_BOOL) return false;
    return is_outcome(ir_block(branch, BLOCK_THEN), branch->operands[0]) ||
           is_outcome(ir_block(branch, BLOCK_OTHERWISE), branch->operands[0]);
}
