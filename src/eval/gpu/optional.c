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

// As arithmetic takes `null`, and as bit operators take `undefined`.
Value zero_if_missing(Eval *e, Value value, Optional optional) {
    if (value.kind == VALUE_GPU && type_is_scalar(value.inst->type))
        value.inst = ir_select(builder(e), ir_zero(builder(e), value.inst->type), value.inst, optional.is_present);
    return as_optional(e, value, optional);
}

static bool is_nullish_literal(const Node *node) {
    return node->kind == NODE_NULL || node_is_global(node, "undefined");
}

// Any test of an object can only mean that.
static bool asks_if_missing(const Node *use, bool is_object) {
    const Node *user = use->parent;
    if (user->kind == NODE_CAST || user->kind == NODE_CHAIN) return asks_if_missing(user, is_object);
    if (user->kind != NODE_BINARY || user->op == JS_AND || user->op == JS_OR) return is_object && is_tested(use);
    if (user->op == JS_NULLISH) return user->left == use;
    return user->op >= JS_EQUAL && user->op <= JS_STRICT_NOT_EQUAL &&
           (is_nullish_literal(user->left) || is_nullish_literal(user->right));
}

static bool is_variable_asked_about(Eval *e, const Node *name, bool is_object) {
    const Binding *binding = name->kind == NODE_IDENTIFIER ? name->binding : NULL;
    if (!is_ever_tested(e, binding)) return false;
    MapValue *known = map_slot(e->arena, &e->asked_about, key_of(binding) + is_object);
    if (known->number) return known->number - 1;
    const Node *use = binding->references;
    while (use && !asks_if_missing(use, is_object)) use = use->next_reference;
    known->number = 1 + (use != NULL);
    return use;
}

// Of a function that the call names, and that this file declares; or NULL.
static const Node *parameter_for(const Node *argument) {
    const Node *callee = argument->parent->callee;
    const Node *function = callee->kind == NODE_IDENTIFIER && callee->binding ? callee->binding->declaration : NULL;
    if (function && function->kind == NODE_DECLARATOR) function = function->value;
    const Node *parameter = function && function->kind == NODE_FUNCTION ? function->parameters : NULL;
    for (const Node *given = argument->parent->arguments; parameter && given != argument; given = given->next)
        parameter = parameter->next;
    return parameter;
}

bool is_asked_about(Eval *e, const Node *element, bool is_object) {
    const Node *user = element->parent;
    if (!user || !e->now.gpu->body) return false;
    if (asks_if_missing(element, is_object)) return true;
    if (user->kind == NODE_RETURN || user->kind == NODE_FUNCTION) return e->now.gpu->body->is_asked_about;
    if (user->kind == NODE_CAST || user->kind == NODE_CHAIN ||
        (user->kind == NODE_CONDITIONAL && user->test != element))
        return is_asked_about(e, user, is_object);
    if (user->kind == NODE_ASSIGN && user->op == JS_NONE && user->right == element)
        return asks_if_missing(user, is_object) || is_variable_asked_about(e, user->left, is_object);
    const Node *holder = user->kind == NODE_CALL && user->callee != element ? parameter_for(element) : NULL;
    if (user->kind == NODE_DECLARATOR) holder = user;
    return holder && is_variable_asked_about(e, holder->target, is_object);
}

static IrInst *is_in_range(Eval *e, Value list, Value index) {
    IrInst *is_inside = condition_inst(e, gpu_binary(e, JS_LESS, index, get_member(e, list, atom(e, "length"))));
    IrInst *is_natural = condition_inst(e, gpu_binary(e, JS_GREATER_EQUAL, index, number_value(0)));
    if (index.inst->type->kind != TYPE_U32) is_inside = ir_binary(builder(e), OP_AND, is_natural, is_inside);
    if (!type_is_float(index.inst->type)) return is_inside;
    Value is_whole = gpu_binary(e, JS_EQUAL, index, apply_op(e, OP_TRUNC, &index, 1));
    return ir_binary(builder(e), OP_AND, is_inside, condition_inst(e, is_whole));
}

Value get_tested_index(Eval *e, Value list, Value index) {
    Value item = get_index(e, list, index);
    if (index.kind != VALUE_GPU || !index.inst->id || !is_gpu(item)) return item;
    if (!is_asked_about(e, e->now.at, !type_is_scalar(type_of(e, item)))) return item;
    if (!can_test_presence(e, item)) return POISON;
    Value is_there = if_present(e, list, gpu_value(e, is_in_range(e, list, index)));
    return zero_if_missing(e, item, (Optional){is_there.inst, UNDEFINED});
}

void store_presence(Eval *e, IrInst *variable, Value value) {
    Value truth = may_be_missing(e, value) ? is_present(e, value) : boolean_value(!is_nullish(value));
    ir_store(builder(e), variable, condition_inst(e, truth));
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

static Value host_or_default(Eval *e, Host *given, const Node *fallback) {
    Host *host = copy_host(e, given);
    Value deferred = defer(e, fallback);
    host->parent = given;
    host->at = fallback;
    host->path = given->path;
    host->fallback = arena_copy(e->arena, &deferred, sizeof deferred);
    return host_value(host);
}

Value or_default(Eval *e, Value value, const Node *fallback) {
    if (value.kind == VALUE_HOST && !e->now.gpu) return host_or_default(e, value.host, fallback);
    if (e->now.gpu) value = settle_unless_data(e, value);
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
    case NODE_ASSIGN:
    case NODE_DECLARATOR: return user->target->kind == NODE_IDENTIFIER && is_ever_tested(e, user->target->binding);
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
    if (missing->kind == VALUE_UNSET || !(expects_missing(e, at) || may_arms_be_missing(e, arms))) return NULL;
    IrBuilder before = ir_builder_before(builder(e)->module, builder(e)->function, region);
    IrInst *presence = ir_var(&before, scalar(e, TYPE_BOOL), NULL);
    for (uint32_t i = 0; i < arms->count; i++) {
        Arm *arm = &arms->items[i];
        resume_arm(e, arm);
        arm->is_missing = is_nullish(arm->value);
        store_presence(e, presence, arm->value);
    }
    e->now.at = at;
    return presence;
}
