// Values that may be missing at run time: a variable that starts as `undefined` or `null`, a choice or a call that may
// give one, or what `find` gives.
//
// Such a value is an ordinary one, with a boolean on the side that says whether it is there. Only the operators that
// test for a missing value read the boolean, so it is dead code everywhere else.
#include "eval/gpu/gpu.h"

Value as_optional(Eval *e, Value value, Optional optional) {
    if (is_static_number(value)) value = gpu_value(e, to_gpu(e, value));
    if (!is_gpu(value) || optional_of(e, value)) return value;
    if (ir_is_constant(value.inst)) // is shared by all its uses, so it cannot be the key
        value.inst = ir_load(builder(e), ir_var(builder(e), value.inst->type, value.inst));
    map_put(e->arena, &e->now.gpu->optionals, value.inst, arena_copy(e->arena, &optional, sizeof optional));
    return value;
}

Value is_present(Eval *e, Value value) {
    const Optional *optional = optional_of(e, value);
    return optional ? gpu_value(e, optional->is_present) : boolean_value(!is_nullish(value));
}

Value if_present(Eval *e, Value value, Value condition) {
    const Optional *optional = optional_of(e, value);
    if (!optional || condition.kind == VALUE_ERROR) return condition;
    return gpu_value(e, ir_binary(builder(e), OP_AND, optional->is_present, condition_inst(e, condition)));
}

Value equals_nullish(Eval *e, Value value, Value nullish, bool is_strict) {
    const Optional *optional = optional_of(e, value);
    if (is_strict && optional->missing.kind != nullish.kind) return boolean_value(false);
    return gpu_value(e, ir_unary(builder(e), OP_NOT, optional->is_present));
}

Value missing_of(Eval *e, Value value) {
    const Optional *optional = optional_of(e, value);
    if (optional) return optional->missing;
    return is_nullish(value) ? value : UNSET;
}

Value or_default(Eval *e, Value value, const Node *fallback) {
    if (!can_test_presence(e, value)) return POISON;
    if (missing_of(e, value).kind != VALUE_UNDEFINED) return value;
    if (!is_gpu(value)) return eval_expression(e, fallback);
    const Node *outer = e->now.at;
    e->now.at = fallback;
    value = branch(e, is_present(e, value).inst, (Branch){give_value, &value}, (Branch){give_expression, fallback});
    e->now.at = outer;
    return value;
}

// Elsewhere a missing value is more likely a mistake, and is refused.
bool expects_missing(Eval *e, const Node *expression) {
    const Node *user = expression->parent;
    if (!user) return false;
    if (is_tested(expression)) return true;
    switch (user->kind) {
    case NODE_CAST:
    case NODE_CONDITIONAL: return expects_missing(e, user);
    case NODE_RETURN:
    case NODE_FUNCTION: return e->now.gpu->body->may_give_nothing;
    case NODE_DECLARATOR: return user->target->kind == NODE_IDENTIFIER && is_ever_tested(user->target->binding);
    default: return false;
    }
}

// What the arms bring in place of a value. VALUE_UNSET if none does, if they disagree, or if one forgets its `return`.
static Value missing_of_arms(Eval *e, const Arms *arms) {
    Value missing = UNSET;
    for (uint32_t i = 0; i < arms->count; i++) {
        Value value = missing_of(e, arms->items[i].value);
        if (!is_nullish(value)) continue;
        if (arms->items[i].at->kind == NODE_FUNCTION || (is_nullish(missing) && missing.kind != value.kind))
            return UNSET;
        missing = value;
    }
    return missing;
}

IrInst *join_presence(Eval *e, IrInst *region, Arms *arms, Value *missing) {
    const Node *at = e->now.at;
    *missing = missing_of_arms(e, arms);
    if (missing->kind == VALUE_UNSET || !expects_missing(e, at)) return NULL;
    IrBuilder before = ir_builder_before(builder(e)->module, builder(e)->function, region);
    IrInst *presence = ir_var(&before, scalar(e, TYPE_BOOL), NULL);
    for (uint32_t i = 0; i < arms->count; i++) {
        Arm *arm = &arms->items[i];
        resume_arm(e, arm);
        arm->is_missing = is_nullish(arm->value);
        ir_store(builder(e), presence, condition_inst(e, is_present(e, arm->value)));
    }
    e->now.at = at;
    return presence;
}
