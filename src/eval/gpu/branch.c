// Regions, and the values that their ways out bring. A type is chosen once all the arms are known, and each arm is
// then converted where it stands.
#include "eval/typegpu/typegpu.h"

enum { MOST_NESTING = 120 }; // WGSL promises 127

IrInst *open_region(Eval *e, Op op, IrInst *operand) {
    Gpu *gpu = e->now.gpu;
    if (op != OP_SCOPE && gpu->nesting >= MOST_NESTING) {
        fail(e, "move some of it into functions, or look for endless recursion",
             "branches and loops nest more than %d deep", MOST_NESTING);
        return NULL;
    }
    gpu->nesting += op != OP_SCOPE;
    IrInst *region = ir_region(builder(e), op, &operand, operand != NULL);
    if (op != OP_SWITCH) ir_enter(builder(e), ir_block(region, 0));
    return region;
}

static void move_past(Eval *e, const IrInst *region) {
    IrBuilder *b = builder(e);
    b->block = region->block;
    b->before = region->next;
}

void close_region(Eval *e, IrInst *region, bool is_left) {
    e->now.gpu->nesting -= region->op != OP_SCOPE;
    move_past(e, region);
    if (!is_left && !region->next) ir_emit(builder(e), OP_UNREACHABLE, NULL, NULL, 0);
}

void close_scope(Eval *e, IrInst *scope, bool is_jumped_to) {
    if (is_jumped_to) ir_close(builder(e));
    move_past(e, scope);
    if (is_jumped_to) return;
    if (ir_block(scope, 0)->first) ir_move_range(ir_block(scope, 0)->first, NULL, scope->block, scope);
    ir_remove(scope);
}

void add_arm(Eval *e, Arms *arms, IrInst *region, Value value) {
    if (!is_reachable(e)) return;
    IrInst *jump =
        region ? ir_jump(builder(e), OP_EXIT, region, NULL, 0) : ir_emit(builder(e), OP_RETURN, NULL, NULL, 0);
    vec_push(e->arena, arms, (Arm){.jump = jump, .value = value, .at = e->now.at});
}

void resume_arm(Eval *e, const Arm *arm) {
    e->now.at = arm->at;
    e->now.gpu->builder.block = arm->jump->block;
    e->now.gpu->builder.before = arm->jump;
}

bool follows_discard(const Arm *arm) {
    return arm->value.kind == VALUE_UNDEFINED && arm->jump->previous && arm->jump->previous->op == OP_DISCARD;
}

static bool needs_no_value(const Arm *arm) {
    return arm->is_missing || follows_discard(arm);
}

bool may_arms_be_missing(Eval *e, const Arms *arms) {
    const Node *at = e->now.at;
    bool is_doubtful = false;
    for (uint32_t i = 0; i < arms->count && !is_doubtful; i++) {
        resume_arm(e, &arms->items[i]);
        is_doubtful = may_be_missing(e, arms->items[i].value);
    }
    e->now.at = at;
    return is_doubtful;
}

bool belongs_to_gpu(Value value) {
    return is_gpu(value) || is_literal(value) || (value.kind == VALUE_CLOSURE && value.closure->env->activation->gpu);
}

Value common_static(const Arms *arms) {
    Value first = arms->count ? arms->items[0].value : UNDEFINED;
    for (uint32_t i = 0; i < arms->count; i++)
        if (arms->items[i].value.kind == VALUE_ERROR) return POISON;
    for (uint32_t i = 0; i < arms->count; i++)
        if (belongs_to_gpu(arms->items[i].value) || !same_value(arms->items[i].value, first)) return UNSET;
    return first;
}

static const Type *type_of_arm(Eval *e, Arm *arm) {
    resume_arm(e, arm);
    if (arm->value.kind == VALUE_UNDEFINED) {
        fail(e, "give it a value on every path", "this gives no value here, but does on another path");
        return NULL;
    }
    if (arm->value.kind == VALUE_REF && type_is_scalar(pointee(arm->value.inst))) {
        fail(e, "branch around its uses instead", "a ref of a number cannot be chosen at run time");
        return NULL;
    }
    arm->value = through_ref(e, arm->value);
    const Type *type = need_type(e, &arm->value);
    if (!type || !(type->contents & HOLDS_HANDLE)) return type;
    fail(e, "branch around its uses instead", "a texture or a sampler cannot be chosen at run time");
    return NULL;
}

const Type *type_of_arms(Eval *e, Arms *arms) {
    const Type *common = NULL;
    for (uint32_t i = 0; i < arms->count; i++) {
        if (needs_no_value(&arms->items[i]) && arms->count > 1) continue;
        const Type *type = type_of_arm(e, &arms->items[i]);
        const Type *joined = type && common ? join_types(e, common, type) : type;
        if (type && !joined)
            fail(e, "convert one of them", "this is a `%s` here, but a `%s` on another path", type_name(e, type),
                 type_name(e, common));
        if (!(common = joined)) return NULL;
    }
    return common;
}

bool arms_hold_identity(Eval *e, const Arms *arms) {
    for (uint32_t i = 0; i < arms->count; i++)
        if (holds_identity(e, arms->items[i].value)) return true;
    return false;
}

bool are_loose(Eval *e, const Arms *arms) {
    for (uint32_t i = 0; i < arms->count; i++)
        if (!is_loose(e, arms->items[i].value)) return false;
    return true;
}

// Gives a ref to the slot that holds the result, to be read once the region is closed.
static Value join_objects(Eval *e, IrInst *region, const Arms *arms, const Type *type) {
    builder(e)->block = region->block;
    builder(e)->before = region;
    Fact *fact = are_loose(e, arms) ? fact_at(e, e->now.at) : NULL;
    IrInst *slot = new_var(e, fact, with_fact(e, fact, type), NULL);
    for (uint32_t i = 0; i < arms->count; i++) {
        resume_arm(e, &arms->items[i]);
        if (!needs_no_value(&arms->items[i])) write_slot(e, slot, arms->items[i].value);
    }
    return pointer_value(VALUE_REF, slot);
}

static Value join_values(Eval *e, IrInst *region, const Arms *arms, const Type *type) {
    for (uint32_t i = 0; i < arms->count; i++) {
        resume_arm(e, &arms->items[i]);
        IrInst *value = needs_no_value(&arms->items[i]) ? ir_zero(builder(e), type)
                                                        : coerce(e, arms->items[i].value, type, COERCE_QUIETLY);
        if (!value) return POISON;
        ir_add_operand(builder(e), arms->items[i].jump, value);
    }
    Value result = gpu_value(e, ir_add_result(builder(e), region, type));
    if (are_arms_blurred(e, arms, type)) result.flags = IS_BLURRED;
    return result;
}

static Value join_run_time_arms(Eval *e, IrInst *region, Arms *arms) {
    const Node *at = e->now.at;
    const Type *type = type_of_arms(e, arms);
    e->now.at = at;
    if (!type) return POISON;
    Value value = (arms_hold_identity(e, arms) ? join_objects : join_values)(e, region, arms, concrete(e, type));
    e->now.at = at;
    return value;
}

Value join_arms(Eval *e, IrInst *region, Arms *arms) {
    Value value = common_static(arms), missing = UNSET;
    IrInst *presence = value.kind == VALUE_UNSET ? join_presence(e, region, arms, &missing) : NULL;
    if (value.kind == VALUE_UNSET) value = join_run_time_arms(e, region, arms);
    close_region(e, region, true);
    if (value.kind == VALUE_REF) value = read_slot(e, value.inst);
    return presence ? as_optional(e, value, (Optional){ir_load(builder(e), presence), missing}) : value;
}

Value give_value(Eval *e, const void *value) {
    (void)e;
    return *(const Value *)value;
}

Value give_expression(Eval *e, const void *node) {
    return eval_expression(e, node);
}

Value branch(Eval *e, IrInst *condition, Branch then, Branch otherwise) {
    IrInst *region = open_region(e, OP_IF, condition);
    if (!region) return POISON;
    bool is_used = e->now.at->kind == NODE_CALL || is_value_used(e, e->now.at); // an array's search needs its own
    Arms arms = {0};
    for (uint32_t i = BLOCK_THEN; i <= BLOCK_OTHERWISE; i++) {
        ir_enter(builder(e), ir_block(region, i));
        Value value = i == BLOCK_THEN ? then.run(e, then.data) : otherwise.run(e, otherwise.data);
        add_arm(e, &arms, region, is_used || value.kind == VALUE_ERROR ? value : UNDEFINED);
    }
    if (arms.count == 2) compare_choices(e, (Value[]){arms.items[0].value, arms.items[1].value}, 2);
    return join_arms(e, region, &arms);
}
