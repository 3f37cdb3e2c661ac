// Which writes are construction: those that the compiler has run itself, and that the app cannot run again on the same
// object or variable.
#include "eval/evaluator.h"

static bool is_initialiser(const Node *write) {
    return write->kind == NODE_MEMBER && write->object->kind == NODE_THIS && is_constructor(enclosing_function(write));
}

// An attempt may stop at any point. That leaves only what was made outside it in doubt.
static bool may_be_cut_short(const Node *write, const Node *made) {
    for (const Node *node = write; node->parent && node != home_function(write); node = node->parent) {
        const Node *parent = node->parent;
        if (parent->kind != NODE_TRY || node != parent->attempt || !goes_on_after_throw(parent)) continue;
        return !made || made->span.start < node->span.start || made->span.start >= node->span.end;
    }
    return false;
}

static bool is_run_by(const Activation *activation, const Node *write) {
    const Node *function = enclosing_function(write);
    while (function && function != activation->function && is_array_callback(function))
        function = enclosing_function(function);
    return function == home_of(activation);
}

bool has_run(const Activation *activation, const Node *write, const Node *made) {
    if (!activation->function || !is_run_by(activation, write) || is_decoration(write)) return false;
    if (!activation->runs_in_order && !is_initialiser(write)) return false;
    for (uint32_t i = 0; i < activation->skipped.count; i++) {
        Span span = activation->skipped.items[i];
        if (write->span.start >= span.start && write->span.start < span.end) return false;
    }
    return !may_be_cut_short(write, made);
}

// `[…].sort()` and `Object.assign({}, …)` write an object that nothing else has seen yet.
static bool writes_temporary(const Node *write, const Node *site) {
    if (!method_name(write)) return false;
    if (write->arguments == site) return atom_is(write->callee->name, "assign");
    const Node *receiver = without_casts(write->callee->object);
    return receiver == site || writes_temporary(receiver, site);
}

static const Node *written_object(const Node *write) {
    if (write->kind == NODE_MEMBER || write->kind == NODE_INDEX) return write->object;
    return method_name(write) && !atom_is(method_name(write), "assign") ? write->callee->object : write;
}

// What a function is given was made before the call, so the object can only get there in a later one.
static bool is_argument(const Node *node, const Node *function) {
    const Binding *binding = node->kind == NODE_IDENTIFIER ? node->binding : NULL;
    if (!binding || binding->kind != BINDING_PARAMETER || binding->is_reassigned) return false;
    return !binding->declaration->value && binding->scope->function == function;
}

static bool is_new_in(const Node *node, const Node *function) {
    const Node *value = constant_initialiser(node);
    if (!value || home_function(value) != function) return false;
    return value->kind == NODE_OBJECT || value->kind == NODE_ARRAY || value->kind == NODE_NEW;
}

// The search for the variables that an expression's value may come from.
typedef struct {
    Eval *e;
    const Node *function;
    Map seen;
    Nodes pending;
    Vec(const Binding *) given; // the function's parameters among them, and the variables from around it
} Origins;

// The expression from which a variable takes its value here.
static const Node *source_of(const Node *use) {
    for (const Node *node = use->parent; node; node = node->parent) {
        if (node->kind == NODE_ASSIGN && node->parent->kind != NODE_PROPERTY) return node->right;
        if (node->kind == NODE_DECLARATOR && node->value) return node->value;
        if (node->kind == NODE_FOR_OF) return node->iterable;
        if (node->kind == NODE_FUNCTION) return is_array_callback(node) ? node->parent->callee : NULL;
    }
    return NULL;
}

static void add_origin(Origins *o, const Binding *binding) {
    Arena *arena = o->e->arena;
    if (!binding || !binding->id || map_slot(arena, &o->seen, key_of(binding))->number++) return;
    bool is_local = home_function(binding->id) == o->function;
    if (!is_local || (binding->kind == BINDING_PARAMETER && binding->scope->function == o->function))
        vec_push(arena, &o->given, binding);
    if (!is_local) return;
    vec_push(arena, &o->pending, source_of(binding->id));
    for (const Node *use = binding->references; use; use = use->next_reference)
        if (use->flags & FLAG_ASSIGNED) vec_push(arena, &o->pending, source_of(use));
}

static const Origins *origins_of(Eval *e, const Node *expression) {
    Origins *o = map_get(&e->origins, expression);
    if (o) return o;
    o = arena_copy(e->arena, &(Origins){e, home_function(expression)}, sizeof *o);
    map_put(e->arena, &e->origins, expression, o);
    vec_push(e->arena, &o->pending, expression);
    while (o->pending.count) {
        const Node *node = o->pending.items[--o->pending.count];
        if (!node || node->kind >= NODE_TYPE_NAME || node->kind == NODE_FUNCTION) continue;
        if (node->kind == NODE_IDENTIFIER) add_origin(o, node->binding);
        for (size_t i = 0; node->kind != NODE_IDENTIFIER && i < COUNT_OF(node->children); i++)
            for (const Node *child = node->children[i]; child; child = child->next)
                vec_push(e->arena, &o->pending, child);
    }
    return o;
}

// Whether another call of the function can make this write to the object: `(given ?? { power: 1 }).power = 2`.
static bool may_be_repeated(Eval *e, const Object *object, const Node *write) {
    const Node *target = written_object(write), *function = home_function(write);
    if (is_argument(target, function)) return true;
    if (!function || !object->site || is_new_in(target, function)) return false;
    const Origins *origins = origins_of(e, target);
    for (uint32_t i = 0; i < origins->given.count; i++)
        if (flow_may_hold(e->flow, origins->given.items[i], object->site)) return true;
    return false;
}

// Whether the function does nothing with this value but return it, perhaps inside a literal.
static bool is_only_returned(const Node *node, int depth) {
    const Node *user = node->parent;
    if (!user || !depth) return false;
    if (user->kind == NODE_RETURN || user->kind == NODE_FUNCTION) return true;
    if (user->kind != NODE_DECLARATOR) {
        bool passes_on = user->kind == NODE_CAST || user->kind == NODE_AWAIT || user->kind == NODE_CONDITIONAL ||
                         user->kind == NODE_ARRAY || user->kind == NODE_OBJECT || user->kind == NODE_PROPERTY;
        return passes_on && is_only_returned(user, depth - 1);
    }
    if (user->target->kind != NODE_IDENTIFIER) return false;
    for (const Node *use = user->target->binding->references; use; use = use->next_reference)
        if (!is_only_returned(use, depth / 2)) return false;
    return true;
}

// A declaration of the function that is still waiting would find the object as a caller has left it.
static bool may_be_read_late(const Activation *activation, const Object *object, const Node *made) {
    enum { DEEPEST_SEARCH = 16 };
    bool is_own = activation->self.kind == VALUE_OBJECT && activation->self.object == object; // see field.c
    return !activation->is_eager && !object->package && made && !is_own && !is_only_returned(made, DEEPEST_SEARCH);
}

// Another turn of an array's callback may be skipped where this one was run. Only a constant of its own is sure to
// name this turn's object.
static bool is_own_in_callback(const Activation *callback, const Object *object, const Node *write) {
    return object->maker == callback && constant_initialiser(written_object(write)) == object->site;
}

bool is_construction(Eval *e, const Object *object, const Node *write) {
    if (!object->package && writes_temporary(write, object->site)) return true;
    const Node *made = object->site;
    for (const Activation *activation = object->maker; activation; activation = activation->caller) {
        if (has_run(activation, write, made)) {
            if (home_of(activation) == home_function(write)) return !may_be_repeated(e, object, write);
            if (is_own_in_callback(activation, object, write)) return true;
        }
        if (may_be_read_late(activation, object, made)) return false;
        made = activation->project_call;
    }
    return false;
}
