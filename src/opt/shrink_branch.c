// Turns branches that only choose a value into expressions.
//
//     if a > b { a = b; }                               becomes   min(a, b)       for integers
//     if c { return a; } return b;                      becomes   return select(b, a, c);
//     switch i { case 0 { a } case 1 { b } default { c } }   becomes   array(a, b, c)[min(i, 2)]   for constants
//
// What was in an arm then always runs, so it must be pure and cheap: the shader is not to get slower.
#include "ir/effects.h"
#include "opt/shrinker.h"
#include "opt/structure.h"

enum { MOST_COST = 8, MOST_INSTRUCTIONS = 24, MOST_IN_CONDITION = 32, SMALLEST_TABLE = 3, LARGEST_TABLE = 64 };

bool is_cheap_from(const IrInst *inst) {
    return can_always_run_from(inst, MOST_COST, MOST_INSTRUCTIONS);
}

bool is_logical_if(const IrInst *inst) {
    return inst->op == OP_IF && inst->region->results.count == 1 && arms_meet(inst) && is_short_circuit(inst);
}

static bool is_expression_from(const IrInst *inst) {
    const IrInst *last = inst->block->last;
    for (uint32_t length = 0; inst != last; inst = ir_next(inst)) {
        if (inst->op == OP_EXIT) continue;
        bool is_value = inst->type->kind != TYPE_VOID || is_logical_if(inst);
        if (++length > MOST_IN_CONDITION || !is_value || inst->op == OP_VAR || ir_has_effects(inst)) return false;
    }
    return true;
}

static IrInst *arm_value(const IrInst *branch, uint32_t side) {
    return ir_current(ir_block(branch, side)->last->operands[0]);
}

IrInst *shrink_extremum(IrBuilder *b, IrInst *if_false, IrInst *if_true, const IrInst *condition) {
    bool is_less = condition->op == OP_LESS || condition->op == OP_LESS_EQUAL;
    if (!is_less && condition->op != OP_GREATER && condition->op != OP_GREATER_EQUAL) return NULL;
    const IrInst *left = ir_current(condition->operands[0]), *right = ir_current(condition->operands[1]);
    bool takes_left = if_true == left && if_false == right, takes_right = if_true == right && if_false == left;
    Op op = is_less == takes_left ? OP_MIN : OP_MAX;
    if (!type_is_integer(left->type) || !(takes_left || takes_right) || !can_call(b->module, op)) return NULL;
    return ir_binary(b, op, takes_left ? if_true : if_false, takes_left ? if_false : if_true);
}

// `if c { a = x; }` is shorter than `a = select(a, x, c);` where there is a variable anyway.
static bool is_in_variable(const IrInst *value) {
    return value->op == OP_RESULT || value->op == OP_INSERT || (value->op == OP_PARAMETER && value->block->owner);
}

static IrInst *shrink_diamond(Shrinker *s, IrInst *branch) {
    IrBlock *then = ir_block(branch, BLOCK_THEN), *otherwise = ir_block(branch, BLOCK_OTHERWISE);
    if (!arms_meet(branch) || branch->region->results.items[0]->type->kind > TYPE_VECTOR) return NULL;
    if (is_short_circuit(branch)) return shrink_logical(s, branch);
    if (!is_cheap_from(then->first) || !is_cheap_from(otherwise->first)) return NULL;
    IrBuilder b = pass_before(&s->pass, branch);
    IrInst *if_true = arm_value(branch, BLOCK_THEN), *if_false = arm_value(branch, BLOCK_OTHERWISE);
    IrInst *extremum = shrink_extremum(&b, if_false, if_true, branch->operands[0]);
    if (extremum || !can_call(b.module, OP_SELECT)) return extremum;
    if ((is_bare(then) && is_in_variable(if_true)) || (is_bare(otherwise) && is_in_variable(if_false))) return NULL;
    ir_move_range(then->first, then->last, branch->block, branch);
    ir_move_range(otherwise->first, otherwise->last, branch->block, branch);
    return ir_select(&b, if_false, if_true, branch->operands[0]);
}

// What each selector from 0 gives, and last the default. False unless there is a constant for all.
static bool fill_table(const IrInst *branch, const Constant **table, uint32_t *count) {
    const Constant *fallback = NULL;
    for (uint32_t i = 0; i < branch->region->blocks.count; i++) {
        const IrBlock *clause = ir_block(branch, i);
        if (!is_exit_to(clause->first, branch) || !ir_is_constant(arm_value(branch, i))) return false;
        if (clause->is_default) fallback = arm_value(branch, i)->constant;
        for (uint32_t j = 0; j < clause->cases.count; j++, ++*count) {
            if ((uint64_t)clause->cases.items[j]->integer >= LARGEST_TABLE - 1) return false;
            table[clause->cases.items[j]->integer] = arm_value(branch, i)->constant;
        }
    }
    table[(*count)++] = fallback;
    for (uint32_t i = 0; i < *count; i++)
        if (!table[i]) return false;
    return *count >= SMALLEST_TABLE;
}

static IrInst *shrink_switch(Shrinker *s, IrInst *branch) {
    const Constant *table[LARGEST_TABLE] = {0};
    uint32_t count = 0;
    if (!fill_table(branch, table, &count) || !can_call(s->pass.module, OP_MIN) || ir_hides(s->pass.module, "array"))
        return NULL;
    Types *types = s->pass.module->types;
    IrBuilder b = pass_before(&s->pass, branch);
    IrInst *index = ir_convert(&b, branch->operands[0], type_scalar(types, TYPE_U32));
    index = ir_binary(&b, OP_MIN, index, ir_number(&b, index->type, count - 1));
    return ir_extract(&b, constant_value(constant_composite(types, type_array(types, table[0]->type, count), table)),
                      index);
}

IrInst *shrink_choice(Shrinker *s, IrInst *region) {
    if (region->region->results.count != 1) return NULL;
    return region->op == OP_IF ? shrink_diamond(s, region) : region->op == OP_SWITCH ? shrink_switch(s, region) : NULL;
}

static bool returns_one_value(const IrBlock *block) {
    const IrInst *last = block->last;
    return last->op == OP_RETURN && last->count == 1 && last->operands[0]->type->kind <= TYPE_VECTOR;
}

static bool makes_expression(const IrBlock *first, const IrInst *second) {
    const IrInst *a = first->last->operands[0], *b = second->block->last->operands[0];
    if (is_cheap_from(first->first) && is_cheap_from(second)) return true;
    if (a->type->kind != TYPE_BOOL) return false;
    return (is_bare(first) && ir_is_constant(a) && is_expression_from(second)) ||
           (second == second->block->last && ir_is_constant(b) && is_expression_from(first->first));
}

static void return_to_exit(IrInst *inst, IrInst *branch) {
    inst->op = OP_EXIT;
    inst->target = branch;
}

// Gives the `if` a result and returns that, which the next round makes an expression of.
static bool join_returns(Shrinker *s, IrInst *branch) {
    IrBlock *then = ir_block(branch, BLOCK_THEN), *otherwise = ir_block(branch, BLOCK_OTHERWISE),
            *block = branch->block;
    bool goes_on = is_exit_to(otherwise->first, branch);
    if (!returns_one_value(then) || !returns_one_value(goes_on ? block : otherwise)) return false;
    if (!makes_expression(then, goes_on ? branch->next : otherwise->first)) return false;
    if (goes_on) {
        ir_remove(otherwise->first);
        ir_move_range(branch->next, NULL, otherwise, NULL);
    }
    truncate_after(branch);
    return_to_exit(then->last, branch);
    return_to_exit(otherwise->last, branch);
    IrBuilder b = pass_at_end(&s->pass, block, branch->span);
    IrInst *result = ir_add_result(&b, branch, then->last->operands[0]->type), *value = shrink_diamond(s, branch);
    if (value) ir_remove(branch);
    ir_emit(&b, OP_RETURN, NULL, value ? &value : &result, 1);
    return s->pass.has_changed = true;
}

void shrink_returns(Shrinker *s, IrBlock *block) {
    for (IrInst *inst = block->last; inst; inst = inst->previous) {
        if (!ir_is_region(inst) || inst->region->results.count) continue;
        if (inst->op != OP_IF || !join_returns(s, inst)) return;
        inst = block->last;
    }
}
