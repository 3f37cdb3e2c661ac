// Turns statements and expressions into constraints. Walking an expression gives the cell of its value.
#include "eval/flow/graph.h"

static const Atom *walk_key(const Walk *w, const Node *place) {
    if (place->kind == NODE_MEMBER) return place->name;
    flow_walk(w, place->index);
    return flow_key(w->flow, place->index, true);
}

// `super.x = y` writes to `this`. Gives what the place holds.
static Cell *assign_place(const Walk *w, const Node *place, Cell *value, bool reads) {
    Cell *object = place->object->kind == NODE_SUPER ? w->self : flow_walk(w, place->object);
    const Atom *key = walk_key(w, place);
    flow_store(w->flow, object, key, value, place);
    return reads ? flow_load(w->flow, object, key) : NULL;
}

static void assign_elements(const Walk *w, const Node *pattern, Cell *value) {
    Flow *flow = w->flow;
    uint32_t index = 0;
    for (const Node *item = pattern->items; item; item = item->next, index++) {
        if (item->kind == NODE_SPREAD)
            flow_assign(w, item->operand, flow_list(flow, item, flow_elements(flow, value)));
        else if (item->kind != NODE_HOLE)
            flow_assign(w, item, flow_load(flow, value, flow_number_key(flow, index)));
    }
}

static void assign_properties(const Walk *w, const Node *pattern, Cell *value) {
    for (const Node *item = pattern->items; item; item = item->next) {
        if (item->kind == NODE_SPREAD) {
            flow_assign(w, item->operand, flow_heir(w->flow, item, THING_OBJECT, value)->alone);
        } else {
            flow_walk(w, item->key);
            flow_assign(w, item->value,
                        flow_load(w->flow, value, flow_key(w->flow, item->key, item->flags & FLAG_COMPUTED)));
        }
    }
}

void flow_assign(const Walk *w, const Node *target, Cell *value) {
    switch (target->kind) {
    case NODE_IDENTIFIER:
        if (value && target->binding && target->binding->kind != BINDING_IMPORT)
            flow_copy(w->flow, value, flow_variable(w->flow, target->binding));
        break;
    case NODE_ASSIGN: flow_assign(w, target->left, flow_either(w->flow, value, flow_walk(w, target->right))); break;
    case NODE_ARRAY: assign_elements(w, target, value); break;
    case NODE_OBJECT: assign_properties(w, target, value); break;
    case NODE_VARIABLES: flow_assign(w, target->items->target, value); break;
    default: assign_place(w, target, value, false);
    }
}

static void on_operand(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (thing->kind == THING_NATIVE)
        flow_copy(flow, flow_thing(flow, watcher->node, THING_NATIVE)->alone, watcher->other);
}

// Arithmetic makes an object only from vectors and matrices.
static void operate(Flow *flow, const Node *node, Cell *operand, Cell *result) {
    if (js_is_logical(node->op))
        flow_copy(flow, operand, result);
    else if ((node->op >= JS_ADD && node->op <= JS_BIT_XOR) || node->op == JS_NEGATE)
        flow_watch(flow, operand, (Watcher){.react = on_operand, .other = result, .node = node});
}

static Cell *walk_operator(const Walk *w, const Node *node) {
    Cell *left = flow_walk(w, node->left), *right = flow_walk(w, node->right);
    if (node->op == JS_COMMA || (!left && !right)) return right;
    Cell *result = flow_cell(w->flow);
    operate(w->flow, node, left, result);
    operate(w->flow, node, right, result);
    return result;
}

static Cell *walk_assignment(const Walk *w, const Node *node) {
    Cell *value = flow_walk(w, node->right);
    if (node->op == JS_NONE) {
        flow_assign(w, node->left, value);
        return value;
    }
    Cell *result = flow_cell(w->flow);
    bool is_variable = node->left->kind == NODE_IDENTIFIER;
    if (is_variable) flow_assign(w, node->left, result);
    operate(w->flow, node, is_variable ? flow_walk(w, node->left) : assign_place(w, node->left, result, true), result);
    operate(w->flow, node, value, result);
    return result;
}

static Cell *walk_identifier(const Walk *w, const Node *node) {
    Flow *flow = w->flow;
    if (node->binding) return flow_variable(flow, node->binding);
    if (atom_is(node->name, "undefined") || atom_is(node->name, "Math")) return NULL;
    if (!atom_is(node->name, "arguments") || !w->plain_function) return flow_thing(flow, NULL, THING_PLATFORM)->alone;
    if (!w->plain_function->arguments) w->plain_function->arguments = flow_cell(flow);
    return flow_list(flow, node, w->plain_function->arguments);
}

static Cell *walk_place(const Walk *w, const Node *node) {
    if (node->flags & FLAG_ASSIGNED) return assign_place(w, node, NULL, false);
    Cell *object = flow_walk(w, node->object);
    return flow_load(w->flow, object, walk_key(w, node));
}

static Cell *walk_array(const Walk *w, const Node *node) {
    Flow *flow = w->flow;
    Thing *array = flow_thing(flow, node, THING_ARRAY);
    bool is_placed = true;
    uint32_t index = 0;
    for (const Node *item = node->items; item; item = item->next, index++) {
        is_placed &= item->kind != NODE_SPREAD;
        Cell *value = flow_walk(w, item);
        if (value)
            flow_copy(flow, value, flow_field(flow, array, is_placed ? flow_number_key(flow, index) : flow->keys.any));
    }
    return array->alone;
}

static void walk_children(const Walk *w, const Node *node, int from) {
    for (int i = from; i < 4; i++)
        for (const Node *child = node->children[i]; child; child = child->next) flow_walk(w, child);
}

static void walk_declarator(const Walk *w, const Node *node) {
    flow_assign(w, node->target, flow_walk(w, node->value));
}

static void walk_iteration(const Walk *w, const Node *loop) {
    Cell *iterable = flow_walk(w, loop->iterable);
    flow_assign(w, loop->init, loop->kind == NODE_FOR_OF ? flow_elements(w->flow, iterable) : NULL);
    flow_walk(w, loop->loop_body);
}

static void walk_try(const Walk *w, const Node *node) {
    flow_walk(w, node->attempt);
    if (node->caught) flow_assign(w, node->caught, w->flow->thrown);
    walk_children(w, node, 2);
}

static void walk_namespace(const Walk *w, const Node *node) {
    Thing *object = flow_thing(w->flow, node, THING_OBJECT);
    flow_assign(w, node->id, object->alone);
    walk_children(w, node, 1);
    for (uint32_t i = 0; i < node->scope->bindings.count; i++) {
        const Binding *binding = node->scope->bindings.items[i];
        if (binding->is_exported)
            flow_copy(w->flow, flow_variable(w->flow, binding), flow_field(w->flow, object, binding->name));
    }
}

static void walk_statement(const Walk *w, const Node *node) {
    switch (node->kind) {
    case NODE_DECLARATOR: walk_declarator(w, node); break;
    case NODE_FOR_OF:
    case NODE_FOR_IN: walk_iteration(w, node); break;
    case NODE_RETURN: flow_copy(w->flow, flow_walk(w, node->operand), w->function ? w->function->result : NULL); break;
    case NODE_THROW: flow_copy(w->flow, flow_walk(w, node->operand), w->flow->thrown); break;
    case NODE_TRY: walk_try(w, node); break;
    case NODE_NAMESPACE: walk_namespace(w, node); break;
    case NODE_ENUM: flow_assign(w, node->id, flow_thing(w->flow, node, THING_OBJECT)->alone); break;
    case NODE_EMPTY: break;
    default: walk_children(w, node, 0);
    }
}

// Gives what `next` was given.
static Cell *walk_yield(const Walk *w, const Node *node) {
    Cell *value = flow_walk(w, node->operand);
    if (node->flags & FLAG_GENERATOR) value = flow_elements(w->flow, value);
    if (w->function) flow_copy(w->flow, value, w->function->yielded);
    return flow_outside(w->flow);
}

static Cell *walk_conditional(const Walk *w, const Node *node) {
    flow_walk(w, node->test);
    Cell *then = flow_walk(w, node->then);
    return flow_either(w->flow, then, flow_walk(w, node->otherwise));
}

Cell *flow_walk(const Walk *w, const Node *node) {
    if (!node) return NULL;
    switch (node->kind) {
    case NODE_IDENTIFIER: return walk_identifier(w, node);
    case NODE_THIS: return w->self;
    case NODE_SUPER: return w->super;
    case NODE_ARRAY: return walk_array(w, node);
    case NODE_OBJECT: return flow_object(w, node);
    case NODE_FUNCTION: return flow_function(w, node);
    case NODE_CLASS: return flow_class(w, node);
    case NODE_SPREAD: return flow_elements(w->flow, flow_walk(w, node->operand));
    case NODE_MEMBER:
    case NODE_INDEX: return walk_place(w, node);
    case NODE_CALL:
    case NODE_NEW:
    case NODE_TAGGED:
    case NODE_JSX: return flow_call(w, node);
    case NODE_CHAIN:
    case NODE_AWAIT:
    case NODE_CAST: return flow_walk(w, node->operand);
    case NODE_UNARY:
    case NODE_BINARY: return walk_operator(w, node);
    case NODE_ASSIGN: return walk_assignment(w, node);
    case NODE_CONDITIONAL: return walk_conditional(w, node);
    case NODE_YIELD: return walk_yield(w, node);
    default: walk_statement(w, node); return NULL;
    }
}
