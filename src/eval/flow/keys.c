// What is known of the key in `object[key]`: its text, or at least that it is a number.
#include "base/number.h"
#include "eval/flow/graph.h"

enum { MOST_VARIABLES_FOLLOWED = 8 };

const Atom *flow_number_key(Flow *flow, double number) {
    Arena *scratch = &flow->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Buffer text = {.arena = scratch};
    buffer_js_number(&text, number);
    const Atom *key = intern(flow->context, buffer_finish(&text));
    arena_rewind(scratch, mark);
    return key;
}

// A computed key is known when it is a literal, or a constant that is one.
const Atom *flow_key(Flow *flow, const Node *key, bool is_computed) {
    if (!is_computed) return key->name;
    const Node *value = constant_initialiser(key);
    if (value) key = value;
    if (key->kind == NODE_NUMBER) return flow_number_key(flow, key->number);
    return key->kind == NODE_STRING ? key->name : flow->keys.any;
}

static bool gives_number(Flow *flow, const Node *node, const Binding *assigned, int depth);

static bool keeps_number(Flow *flow, const Node *write, int depth) {
    const Node *user = write->parent;
    if (user->kind == NODE_UPDATE) return true;
    if (user->kind != NODE_ASSIGN || user->parent->kind == NODE_ARRAY || user->parent->kind == NODE_PROPERTY)
        return false;
    return (user->op != JS_NONE && user->op < JS_AND) || gives_number(flow, user->right, write->binding, depth);
}

static bool is_given_only_numbers(Flow *flow, const Binding *variable, int depth) {
    const Node *declarator = variable->declaration;
    if (!declarator || declarator->kind != NODE_DECLARATOR || declarator->target != variable->id) return false;
    const Node *type = declarator->annotation;
    if (type && type->kind == NODE_TYPE_NAME && atom_is(type->callee->name, "number")) return true;
    if (variable->kind == BINDING_PARAMETER || !declarator->value) return false;
    for (const Node *use = variable->references; use; use = use->next_reference)
        if (use->flags & FLAG_ASSIGNED && !keeps_number(flow, use, depth)) return false;
    return gives_number(flow, declarator->value, NULL, depth);
}

// The answer is no while it is being found, which ends cycles.
static bool holds_number(Flow *flow, const Binding *variable, int depth) {
    const MapValue *known = map_find(&flow->counters, key_of(variable));
    if (known || !depth) return known && known->number;
    map_slot(&flow->solving, &flow->counters, key_of(variable));
    bool is_number = is_given_only_numbers(flow, variable, depth - 1);
    map_slot(&flow->solving, &flow->counters, key_of(variable))->number = is_number;
    return is_number;
}

// A sum that starts with a number may be text, but no name starts that way. `assigned` is taken to hold a number.
static bool gives_number(Flow *flow, const Node *node, const Binding *assigned, int depth) {
    while ((node = without_casts(node))->kind == NODE_BINARY && node->op == JS_ADD) node = node->left;
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_UPDATE: return true;
    case NODE_BINARY: return node->op <= JS_BIT_XOR;
    case NODE_UNARY: return node->op == JS_NEGATE || node->op == JS_PLUS || node->op == JS_BIT_NOT;
    case NODE_MEMBER: return node->name == flow->keys.length;
    case NODE_CALL: return node->callee->kind == NODE_MEMBER && node_is_global(node->callee->object, "Math");
    case NODE_IDENTIFIER:
        return node->binding && (node->binding == assigned || holds_number(flow, node->binding, depth));
    default: return false;
    }
}

const Atom *flow_written_key(Flow *flow, const Atom *key, const Node *write) {
    bool is_computed = key == flow->keys.any && write->kind == NODE_INDEX;
    return is_computed && gives_number(flow, write->index, NULL, MOST_VARIABLES_FOLLOWED) ? flow->keys.number : key;
}
