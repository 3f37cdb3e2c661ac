// Constraints for functions, classes and object literals.
#include "eval/flow/graph.h"

static const Atom *callee_name(const Node *call) {
    const Node *callee = call->callee;
    if (callee->kind == NODE_IDENTIFIER && callee->binding && callee->binding->imported)
        return callee->binding->imported;
    return last_name(callee);
}

// `tgpu.fn(…)(function)` and its kin, also with the shell in a constant.
static bool is_given_to_shell(const Node *function) {
    static const char *const SHELLS[] = {"fn", "vertexFn", "fragmentFn", "computeFn", "renderFn", NULL};
    const Node *call = function->parent;
    if (call->kind != NODE_CALL || call->arguments != function) return false;
    const Node *shell = call->callee->kind == NODE_CALL ? call->callee : constant_initialiser(call->callee);
    return shell && shell->kind == NODE_CALL && atom_is_one_of(callee_name(shell), SHELLS);
}

static void walk_parameter(const Walk *w, const Node *parameter) {
    Flow *flow = w->flow;
    Callable *function = w->function;
    const Node *target = parameter->target;
    Cell *given = flow_cell(flow);
    if (target->kind == NODE_SPREAD) {
        function->rest = given;
        flow_assign(w, target->operand, flow_list(flow, target, given));
        return;
    }
    vec_push(flow->arena, &function->parameters, given);
    flow_copy(flow, flow_walk(w, parameter->value), given);
    flow_assign(w, target, given);
    if (parameter->flags & FLAG_FIELD_PARAMETER && target->kind == NODE_IDENTIFIER)
        flow_store(flow, w->self, target->name, given, NULL);
}

void flow_walk_body(Callable *function) {
    if (function->is_walked) return;
    function->is_walked = true;
    const Walk *w = &function->inside;
    for (const Node *parameter = function->node->parameters; parameter; parameter = parameter->next)
        walk_parameter(w, parameter);
    flow_copy(w->flow, flow_walk(w, function->node->body), function->result);
    if (function->yielded) flow_copy(w->flow, flow_list(w->flow, function->node, function->yielded), function->result);
}

static Thing *define(const Walk *w, Thing *thing) {
    Flow *flow = w->flow;
    Callable *callable = thing->callable = arena_new(flow->arena, Callable);
    *callable = (Callable){thing->site, *w, .self = flow_cell(flow), .result = flow_cell(flow)};
    vec_push(flow->arena, &flow->callables, callable);
    if (thing->site->id) flow_assign(w, thing->site->id, thing->alone);
    return thing;
}

// What the GPU runs writes nothing on the host, so such a function is walked only if host code turns out to call it.
static Thing *define_function(const Walk *w, const Node *node, Cell *home) {
    Thing *thing = define(w, flow_thing(w->flow, node, THING_FUNCTION));
    Callable *function = thing->callable;
    function->home = home;
    function->inside.function = function;
    if (node->flags & FLAG_GENERATOR) function->yielded = flow_cell(w->flow);
    if (!(node->flags & FLAG_ARROW)) {
        function->inside.plain_function = function;
        function->inside.self = function->self;
    }
    if (!(node->flags & FLAG_USE_GPU) && !is_given_to_shell(node)) flow_walk_body(function);
    return thing;
}

Cell *flow_function(const Walk *w, const Node *node) {
    return define_function(w, node, NULL)->alone;
}

static const Atom *setter_key(Flow *flow, const Atom *name) {
    const Atom *key = intern_text(flow->context, text_format(flow->arena, "[[set %s]]", name->text));
    map_put(flow->arena, &flow->setter_keys, name, key);
    return key;
}

static const Atom *walk_property_key(const Walk *w, const Node *property) {
    flow_walk(w, property->key);
    const Atom *key = flow_key(w->flow, property->key, property->flags & FLAG_COMPUTED);
    map_put(w->flow->arena, &w->flow->own_keys, key, key);
    return key;
}

// Reading a getter's property gives what the getter returns. What has an iterator holds what that yields.
static void define_property(const Walk *w, const Node *property, Thing *holder, Cell *home) {
    Flow *flow = w->flow;
    const Atom *key = walk_property_key(w, property);
    if (!(property->flags & FLAG_METHOD)) {
        Cell *value = flow_walk(w, property->value);
        if (value) flow_copy(flow, value, flow_field(flow, holder, key));
        return;
    }
    Thing *method = define_function(w, property->value, home);
    if (property->flags & FLAG_SETTER) key = setter_key(flow, key);
    if (property->flags & FLAG_GETTER) flow_walk_body(method->callable);
    flow_copy(flow, property->flags & FLAG_GETTER ? method->callable->result : method->alone,
              flow_field(flow, holder, key));
    if (key != flow->keys.any) return;
    flow_copy(flow, flow_load(flow, method->callable->result, key), flow_field(flow, holder, key));
    if (property->value->flags & FLAG_GENERATOR || property->key->kind != NODE_MEMBER) return;
    flow_copy(flow, method->callable->result, flow->escaped); // an iterator written by hand, whose `next` a loop calls
    flow_copy(flow, flow_outside(flow), flow_field(flow, holder, key));
}

static bool has_spread(const Node *object) {
    for (const Node *item = object->items; item; item = item->next)
        if (item->kind == NODE_SPREAD || sets_prototype(item)) return true;
    return false;
}

// A spread is taken for a prototype: reads see through it, and writes stay on the copy.
Cell *flow_object(const Walk *w, const Node *node) {
    Thing *object =
        has_spread(node) ? flow_heir(w->flow, node, THING_OBJECT, NULL) : flow_thing(w->flow, node, THING_OBJECT);
    for (const Node *item = node->items; item; item = item->next) {
        if (item->kind == NODE_SPREAD || sets_prototype(item))
            flow_copy(w->flow, flow_walk(w, item->kind == NODE_SPREAD ? item->operand : item->value), object->inherits);
        else
            define_property(w, item, object, object->alone);
    }
    return object->alone;
}

static void define_instance_member(const Walk *w, const Node *member, Thing *prototype) {
    if (is_constructor_member(member)) {
        w->class->constructor = define_function(w, member->value, w->self)->callable;
    } else if (member->flags & FLAG_METHOD) {
        define_property(w, member, prototype, w->self);
    } else {
        const Atom *key = walk_property_key(w, member);
        flow_store(w->flow, w->self, key, flow_walk(w, member->value), NULL);
    }
}

Cell *flow_class(const Walk *w, const Node *node) {
    Flow *flow = w->flow;
    Cell *base = flow_walk(w, node->base), *inherited = flow_load(flow, base, flow->keys.prototype);
    Thing *class = define(w, flow_heir(flow, node, THING_CLASS, base));
    Thing *prototype = flow_heir(flow, node, THING_PROTOTYPE, inherited);
    class->callable->base = base;
    class->callable->self->is_exact = true; // their sites are its callers
    flow_copy(flow, prototype->alone, flow_field(flow, class, flow->keys.prototype));
    flow_copy(flow, class->alone, flow_field(flow, prototype, intern_text(flow->context, "constructor")));
    Walk statics = {flow, w->module, .class = class->callable, .self = class->alone, .super = base};
    Walk instances = {flow, w->module, .class = class->callable, .self = class->callable->self, .super = inherited};
    for (const Node *member = node->members; member; member = member->next) {
        if (member->kind == NODE_BLOCK)
            flow_walk(&statics, member);
        else if (member->flags & FLAG_STATIC)
            define_property(&statics, member, class, class->alone);
        else
            define_instance_member(&instances, member, prototype);
    }
    if (node->decorators) flow_decorate(w, node, class);
    return class->alone;
}
