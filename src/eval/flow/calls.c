// Calls, and what they do when the callee is a function or a class of the project.
#include "eval/flow/graph.h"

static Call *new_call(Flow *flow, const Node *node) {
    Call *call = arena_new(&flow->solving, Call);
    *call = (Call){node, .result = flow_cell(flow)};
    return call;
}

Cell *flow_all_arguments(Flow *flow, const Call *call, uint32_t from) {
    Cell *all = flow_cell(flow);
    for (uint32_t i = from; i < call->arguments.count; i++) flow_copy(flow, call->arguments.items[i], all);
    flow_copy(flow, call->later_arguments, all);
    return all;
}

void flow_add_caller(Flow *flow, Callable *callable, const Node *call) {
    if (call) vec_push(flow->arena, &callable->callers, call);
}

void flow_call_function(Flow *flow, const Call *call, Callable *function, Cell *receiver) {
    flow_walk_body(function);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        flow_copy(flow, argument_of(call, i), function->parameters.items[i]);
    if (function->rest) flow_copy(flow, flow_all_arguments(flow, call, function->parameters.count), function->rest);
    if (function->arguments) flow_copy(flow, flow_all_arguments(flow, call, 0), function->arguments);
    flow_copy(flow, receiver, function->self);
    flow_copy(flow, function->result, call->result);
}

// `call` has the instances as its receiver. A class with no constructor passes it on to its base, once,
// since a cell of bases may hold the class itself.
static void initialise(Flow *flow, Call *call, Callable *class) {
    flow_copy(flow, call->receiver, class->self);
    if (class->constructor) {
        flow_call_function(flow, call, class->constructor, call->receiver);
    } else if (!map_slot(&flow->solving, &flow->members, (uint64_t)call->result->id << 32 | class->self->id)
                    ->number++) {
        flow_run(flow, call, class->base);
    }
}

static void construct(Flow *flow, const Call *call, Thing *callee) {
    if (callee->kind == THING_FUNCTION)
        flow_copy(flow, flow_thing(flow, callee->site, THING_PROTOTYPE)->alone,
                  flow_field(flow, callee, flow->keys.prototype));
    Thing *instance = flow_heir(flow, call->node, THING_INSTANCE, flow_field(flow, callee, flow->keys.prototype));
    flow_copy(flow, instance->alone, call->result);
    Call *inner = arena_copy(&flow->solving, call, sizeof *call);
    inner->receiver = instance->alone;
    inner->constructs = false;
    inner->is_implied = true;
    flow_run(flow, inner, callee->alone);
}

// A root often comes out of a package, as from `useContext`, and mixed up with much else. But a `create…` method that
// the project does not define, on anything but an import, is that of a root or a device.
static bool is_root_method(const Flow *flow, const Call *call) {
    const Node *method = call->is_implied ? NULL : call->node->callee;
    if (!method || method->kind != NODE_MEMBER || !str_starts_with(atom_str(method->name), "create")) return false;
    const Binding *receiver = method->object->kind == NODE_IDENTIFIER ? method->object->binding : NULL;
    return !map_get(&flow->own_keys, method->name) && !(receiver && receiver->kind == BINDING_IMPORT);
}

static void on_callee(Flow *flow, const Watcher *watcher, Thing *callee) {
    Call *call = watcher->call;
    if (is_root_method(flow, call)) callee = flow_thing(flow, NULL, THING_NATIVE);
    if (callee == flow->outside) {
        flow_call_returned(flow, call);
        return;
    }
    if (is_foreign(callee)) {
        flow_call_outside(flow, call, callee);
    } else if (callee->kind == THING_RESOLVER) {
        flow_copy(flow, argument_of(call, 0), callee->settled);
    } else if (callee->kind != THING_FUNCTION && callee->kind != THING_CLASS) {
        return;
    } else if (call->constructs || (callee->kind == THING_CLASS && !call->is_implied && call->node->kind == NODE_JSX)) {
        construct(flow, call, callee);
    } else if (callee->kind == THING_FUNCTION) {
        flow_add_caller(flow, callee->callable, call->node);
        flow_call_function(flow, call, callee->callable, call->receiver);
    } else if (call->is_implied) {
        initialise(flow, call, callee->callable);
    }
    call->is_resolved = true;
}

void flow_run(Flow *flow, Call *call, Cell *callee) {
    flow_watch(flow, callee, (Watcher){.react = on_callee, .call = call});
}

// A call that the source does not spell out, such as that of a callback or a setter.
Cell *flow_invoke(Flow *flow, const Node *node, Cell *callee, Cell *receiver, Cell *const *arguments, uint32_t count) {
    if (!callee) return NULL;
    Call *call = new_call(flow, node);
    call->receiver = receiver;
    call->is_implied = true;
    for (uint32_t i = 0; i < count; i++) vec_push(&flow->solving, &call->arguments, arguments[i]);
    flow_run(flow, call, callee);
    return call->result;
}

// A template's strings stand for the array that is its tag's first argument.
static void walk_arguments(const Walk *w, Call *call) {
    const Node *first = call->node->kind == NODE_TAGGED ? call->node->arguments->items : call->node->arguments;
    for (const Node *argument = first; argument; argument = argument->next) {
        if (call->node->kind == NODE_TAGGED && argument != first && argument->kind == NODE_STRING) continue;
        Cell *value = flow_walk(w, argument);
        if (argument->kind == NODE_SPREAD && !call->later_arguments) call->later_arguments = flow_cell(w->flow);
        if (call->later_arguments)
            flow_copy(w->flow, value, call->later_arguments);
        else
            vec_push(&w->flow->solving, &call->arguments, value);
    }
}

static Cell *walk_callee(const Walk *w, Call *call, const Node *callee) {
    if (callee->kind == NODE_SUPER) {
        call->receiver = w->class ? w->class->self : NULL;
        call->is_implied = true;
        return w->class ? w->class->base : NULL;
    }
    if (callee->kind != NODE_MEMBER && callee->kind != NODE_INDEX) return flow_walk(w, callee);
    Cell *object = flow_walk(w, callee->object);
    call->receiver = callee->object->kind == NODE_SUPER ? w->self : object;
    if (callee->kind == NODE_MEMBER) return flow_load(w->flow, object, callee->name);
    flow_walk(w, callee->index);
    const Atom *key = flow_key(w->flow, callee->index, true);
    return flow_load(w->flow, object, key == w->flow->keys.any ? w->flow->keys.callee : key);
}

Cell *flow_call(const Walk *w, const Node *node) {
    Flow *flow = w->flow;
    if (dynamic_import_specifier(node)) {
        ImportSource *source = import_at(w->module, dynamic_import_specifier(node));
        return source ? flow_import(flow, w->module, source) : NULL;
    }
    Call *call = new_call(flow, node);
    call->constructs = node->kind == NODE_NEW;
    Cell *callee = node->callee ? walk_callee(w, call, node->callee) : NULL;
    walk_arguments(w, call);
    if (node->callee && flow_call_global(flow, call, node->callee)) return call->result;
    if (node->callee) flow_call_unseen(w, call);
    if (node->callee && node->callee->kind == NODE_MEMBER && node->kind == NODE_CALL)
        flow_call_method(flow, call, node->callee->name);
    flow_run(flow, call, callee);
    vec_push(&flow->solving, &flow->calls, call);
    return call->result;
}
