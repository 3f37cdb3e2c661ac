// The walk over expressions. What an operator does depends on its operands, not on where it is written: static ones
// give a static result in GPU code too, and an arm that a static condition rules out is never looked at.
#include "base/number.h"
#include "eval/trace/trail.h"

enum { LONGEST_NAME = 12 };

static Value refuse(Eval *e, const char *what, const char *help) {
    return fail(e, help, e->now.gpu ? "%s cannot be used on the GPU" : "%s is known only while the app runs", what);
}

// WGSL's errors can point into a string that the file spells out.
static Value string_literal(Eval *e, const Node *node) {
    if (node->name->length > LONGEST_NAME) map_put(e->arena, &e->string_literals, node->name, node);
    return string_value(node->name);
}

static Value eval_template(Eval *e, const Node *node) {
    if (!node->items->next) return string_literal(e, node->items);
    Buffer text = {.arena = e->arena};
    for (const Node *item = node->items; item; item = item->next)
        if (!append_text(e, &text, item->kind == NODE_STRING ? string_value(item->name) : eval_expression(e, item)))
            return failure(e);
    const Atom *string = intern(e->context, buffer_finish(&text));
    map_put(e->arena, &e->string_literals, string, node);
    return string_value(string);
}

static Value eval_array(Eval *e, const Node *node) {
    Object *array = new_object(e, OBJECT_ARRAY);
    return list_arguments(e, node->items, &array->items) ? object_value(array) : failure(e);
}

const Atom *eval_key(Eval *e, const Node *property) {
    if (!(property->flags & FLAG_COMPUTED)) return property->key->name;
    Value key = eval_expression(e, property->key);
    if (e->now.gpu) key = settle(e, key);
    const Atom *text = to_string(e, key);
    if (!text) fail_expecting(e, key, "a key", "a string or a number");
    return text;
}

static bool spread_into(Eval *e, Object *object, Value source) {
    Keys keys = {0};
    if (is_primitive(source) && (source.kind != VALUE_STRING || !source.string->length)) return true;
    if (!list_keys(e, source, &keys)) return false;
    for (uint32_t i = 0; i < keys.count; i++)
        set_property(e, object, keys.items[i], get_member(e, source, keys.items[i]));
    return true;
}

static bool add_property(Eval *e, Object *object, const Node *property) {
    if (property->kind == NODE_SPREAD) return spread_into(e, object, eval_expression(e, property->operand));
    if (sets_prototype(property)) return (object->prototype = prototype_of(e, eval_expression(e, property->value)));
    const Atom *key = eval_key(e, property);
    if (!key) return false;
    if (property->flags & FLAG_SETTER) {
        map_put(e->arena, &object->setters, key, key);
        return true;
    }
    Value value = defer(e, property->value);
    set_property(e, object, key, value);
    find_property(object, key)->is_getter = property->flags & FLAG_GETTER;
    return value.kind != VALUE_ERROR;
}

// What an unknown spread brings is unknown, but what comes after it overrides it and stays known.
static Value eval_object(Eval *e, const Node *node) {
    Object *object = new_object(e, OBJECT_PLAIN);
    bool is_whole = true;
    for (const Node *property = node->items; property; property = property->next) {
        if (add_property(e, object, property)) continue;
        is_whole = false;
        if (e->now.gpu) continue;
        object->unknown_rest = failure(e).host;
        object->overridden_count = object->properties.count;
    }
    return is_whole || !e->now.gpu ? object_value(object) : POISON;
}

static Value eval_access(Eval *e, const Node *node) {
    if (node->object->kind == NODE_SUPER && node->kind == NODE_MEMBER) return super_member(e, node->name);
    uint32_t waiting = e->now.gpu ? e->program->waiting.count : 0;
    Value base = eval_expression(e, node->object);
    if (skips_chain(node, base)) return SKIPPED;
    if (node->flags & FLAG_OPTIONAL && !can_test_presence(e, base)) return POISON;
    Value part = node->kind == NODE_MEMBER ? get_member(e, base, node->name)
                                           : get_tested_index(e, base, eval_expression(e, node->index));
    if (base.kind == VALUE_PLACE && part.kind == VALUE_NUMBER) put_off_uses(e, waiting);
    return through_chain(e, node, base, part);
}

static Value eval_chain(Eval *e, const Node *node) {
    Value value = eval_expression(e, node->operand);
    value.flags &= (uint16_t)~IS_SKIPPED;
    return value;
}

Value decide_flag(Eval *e, Value value) {
    Trace *trace = value.kind == VALUE_HOST && e->now.gpu ? current_trace(e) : NULL;
    if (!trace || host_type(e, value.host) != scalar(e, TYPE_BOOL) || value.host->is_mistake) return value;
    trace->tests_flag = trace->depends_on_app = true;
    return e->program->decides_flags ? decide_truth(e, value.host) : value;
}

Value as_condition(Eval *e, Value value) {
    if (e->now.gpu) value = settle_unless_data(e, value);
    note_test(e, value);
    value = known_scalar(decide_flag(e, value));
    if (is_static(value)) return boolean_value(is_truthy(value));
    if (value.kind == VALUE_HOST && e->now.is_settling) return decide_truth(e, value.host);
    if (value.kind == VALUE_ERROR || !e->now.gpu) return value;
    const Type *type = need_type(e, &value);
    if (!type) return POISON;
    if (type->kind == TYPE_VECTOR && type_is_bool(type) && !optional_of(e, value))
        warn(e, "use `std.all` or `std.any`", "a vector is an object, so this is always true");
    if (!type_is_scalar(type)) return can_test_presence(e, value) ? is_present(e, value) : POISON;
    if (type->kind == TYPE_BOOL) return if_present(e, value, gpu_value(e, to_gpu(e, value)));
    return if_present(e, value, gpu_binary(e, JS_NOT_EQUAL, value, number_value(0)));
}

static Value give_condition(Eval *e, const void *node) {
    return eval_condition(e, node);
}

// A host value that is one of two: its sample is the one that shows more.
static Value either(Eval *e, Value cause, Value first, Value second) {
    Host *host = new_host(e, NULL, cause);
    bool prefers_second = is_nullish(first) || (first.kind == VALUE_HOST && !is_nullish(second));
    if (first.kind == VALUE_NUMBER && second.kind == VALUE_NUMBER)
        prefers_second = first.number == (int32_t)number_to_uint32(first.number);
    host->sample = prefers_second ? second : first;
    host->other_arm = prefers_second ? first : second;
    return host_value(host);
}

// An arm that the app may never take. It is evaluated for the sake of its type, and of the roots in it.
static Value guess(Eval *e, ArmFunction evaluate, const Node *arm) {
    bool outer = e->now.is_guessing;
    e->now.is_guessing = true;
    Value value = evaluate(e, arm);
    e->now.is_guessing = outer;
    return value;
}

// The value of `&&`, `||` or `??` in host code, when only the app knows the left side.
static Value left_or_right(Eval *e, Value left, ArmFunction evaluate, const Node *right) {
    skip(e, right->span);
    return either(e, left, left, e->now.env->activation->runs_in_order ? left : guess(e, evaluate, right));
}

static Value eval_and_or(Eval *e, const Node *node, ArmFunction evaluate) {
    Value left = evaluate(e, node->left), condition = as_condition(e, left);
    if (condition.kind == VALUE_BOOLEAN)
        return condition.boolean == (node->op == JS_AND) ? evaluate(e, node->right) : left;
    if (condition.kind == VALUE_ERROR) return condition;
    if (!e->now.gpu) return left_or_right(e, left, evaluate, node->right);
    if (condition.inst->type == type_of(e, left)) left = boolean_value(node->op == JS_OR);
    Branch right = {evaluate, node->right}, kept = {give_value, &left};
    return node->op == JS_AND ? branch(e, condition.inst, right, kept) : branch(e, condition.inst, kept, right);
}

Value eval_condition(Eval *e, const Node *node) {
    if (node->kind != NODE_BINARY || (node->op != JS_AND && node->op != JS_OR))
        return as_condition(e, eval_expression(e, node));
    if (!descend(e)) return failure(e);
    const Node *outer = e->now.at;
    e->now.at = node;
    Value value = eval_and_or(e, node, give_condition);
    e->now.at = outer;
    e->depth--;
    return value;
}

static Value eval_nullish(Eval *e, const Node *node) {
    Value left = eval_expression(e, node->left);
    if (e->now.gpu && left.kind == VALUE_HOST)
        return fail_for_host(e, left.host, "apply the `??` outside the GPU function",
                             "the GPU cannot tell whether this is missing");
    if (is_nullish(left)) return eval_expression(e, node->right);
    if (!can_test_presence(e, left)) return POISON;
    if (optional_of(e, left))
        return branch(e, is_present(e, left).inst, (Branch){give_value, &left}, (Branch){give_expression, node->right});
    return left.kind == VALUE_HOST ? left_or_right(e, left, give_expression, node->right) : left;
}

static Value eval_binary(Eval *e, const Node *node) {
    if (node->op == JS_AND || node->op == JS_OR) return eval_and_or(e, node, give_expression);
    if (node->op == JS_NULLISH) return eval_nullish(e, node);
    Value left = eval_expression(e, node->left), right = eval_expression(e, node->right);
    return node->op == JS_COMMA ? right : apply_binary(e, node->op, left, right);
}

static Value eval_conditional(Eval *e, const Node *node) {
    Value condition = eval_condition(e, node->test);
    if (condition.kind == VALUE_BOOLEAN) return eval_expression(e, condition.boolean ? node->then : node->otherwise);
    if (condition.kind == VALUE_ERROR) return condition;
    if (e->now.gpu)
        return branch(e, condition.inst, (Branch){give_expression, node->then},
                      (Branch){give_expression, node->otherwise});
    skip(e, node->span);
    Value then = guess(e, give_expression, node->then);
    return either(e, condition, then, guess(e, give_expression, node->otherwise));
}

static Value eval_unary(Eval *e, const Node *node) {
    if (node->op == JS_DELETE) {
        skip(e, node->span);
        return refuse(e, "`delete`", "give the property another value instead");
    }
    return apply_unary(e, node->op, (node->op == JS_NOT ? eval_condition : eval_expression)(e, node->operand));
}

static Value eval_this(Eval *e, const Node *node) {
    (void)node;
    Value self = give_name(e, e->now.env->activation->self, NULL, atom(e, "this"));
    trace_variable(e, NULL, NULL, self);
    return self;
}

static Value eval_number(Eval *e, const Node *node) {
    (void)e;
    return (Value){
        .kind = VALUE_NUMBER, .flags = node->flags & FLAG_HAS_POINT ? IS_FRACTION : 0, .number = node->number};
}

static Value eval_cast(Eval *e, const Node *node) {
    return annotate(e, eval_expression(e, node->operand), node->annotation);
}

static Value eval_other(Eval *e, const Node *node) {
    switch (node->kind) {
    case NODE_BOOLEAN: return boolean_value(node->number != 0);
    case NODE_NULL: return value_of_kind(VALUE_NULL);
    case NODE_HOLE: return HOLE;
    case NODE_CLASS:
        return e->now.gpu ? refuse(e, "a class", "define it outside the GPU function") : eval_class(e, node);
    case NODE_AWAIT:
        return e->now.gpu ? refuse(e, "`await`", "wait for the value before the shader runs")
                          : eval_expression(e, node->operand);
    default: return refuse(e, words(e, "`%s`", source_text(e, node)), "move it out of the GPU function");
    }
}

// With a table in place of a switch, each level of an expression takes only the stack that its own kind needs.
static Value (*const EVALUATORS[NODE_TYPE_OTHER + 1])(Eval *, const Node *) = {
    [NODE_NUMBER] = eval_number,
    [NODE_STRING] = string_literal,
    [NODE_TEMPLATE] = eval_template,
    [NODE_IDENTIFIER] = read_identifier,
    [NODE_THIS] = eval_this,
    [NODE_ARRAY] = eval_array,
    [NODE_OBJECT] = eval_object,
    [NODE_FUNCTION] = new_closure,
    [NODE_MEMBER] = eval_access,
    [NODE_INDEX] = eval_access,
    [NODE_CALL] = eval_call,
    [NODE_NEW] = eval_call,
    [NODE_TAGGED] = eval_call,
    [NODE_CHAIN] = eval_chain,
    [NODE_UNARY] = eval_unary,
    [NODE_BINARY] = eval_binary,
    [NODE_UPDATE] = eval_assignment,
    [NODE_ASSIGN] = eval_assignment,
    [NODE_CONDITIONAL] = eval_conditional,
    [NODE_CAST] = eval_cast,
};

// Lets variant.c evaluate the expression again. A call may give a host value that exists already, and gets a copy.
static Value remember_origin(Eval *e, const Node *node, Host *host) {
    if (host->at != node || host->parent || host->path) host = copy_host(e, host);
    host->env = e->now.env;
    return host_value(host);
}

static Value finish_host(Eval *e, const Node *node, Value value) {
    bool is_read = node->kind == NODE_IDENTIFIER || node->kind == NODE_THIS || node->kind == NODE_MEMBER;
    if (e->now.is_settling) return is_read || node->kind == NODE_INDEX ? settle(e, value) : value;
    if (is_read || node->kind == NODE_CAST || node->kind == NODE_AWAIT || node->kind == NODE_CHAIN) return value;
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || (node->kind == NODE_INDEX && value.host->path))
        return value;
    return e->now.reads ? value : remember_origin(e, node, value.host);
}

Value eval_expression(Eval *e, const Node *node) {
    const Node *outer = e->now.at;
    e->now.at = node;
    Value value;
    if (descend(e)) {
        value = (EVALUATORS[node->kind] ? EVALUATORS[node->kind] : eval_other)(e, node);
        e->depth--;
    } else {
        value = failure(e);
    }
    if (e->now.gpu) {
        value = realize(e, value);
        if (e->program->waiting.count) number_uses(e, node);
    } else if (value.kind == VALUE_HOST) {
        value = finish_host(e, node, value);
    }
    e->now.at = outer;
    return value;
}
