// What JavaScript's global functions do with the objects that they are given. Each model gives the call's result.
#include "eval/flow/graph.h"

static Cell *first_argument(Flow *flow, const Call *call) {
    (void)flow;
    return argument_of(call, 0);
}

static Cell *one_element(Flow *flow, const Call *call) {
    return flow_elements(flow, argument_of(call, 0));
}

static Cell *list_of_arguments(Flow *flow, const Call *call) {
    return flow_list(flow, call->node, flow_all_arguments(flow, call, 0));
}

static Cell *list_of_elements(Flow *flow, const Call *call) {
    Cell *elements = one_element(flow, call);
    if (call->arguments.count > 1) elements = flow_invoke(flow, call->node, argument_of(call, 1), NULL, &elements, 1);
    return flow_list(flow, call->node, elements);
}

static Cell *list_of_entries(Flow *flow, const Call *call) {
    return flow_list(flow, call->node, flow_pair(flow, call->node, NULL, one_element(flow, call)));
}

static Cell *holder_of(Flow *flow, const Call *call, ThingKind kind, Cell *contents) {
    Thing *thing = flow_thing(flow, call->node, kind);
    flow_copy(flow, contents, flow_field(flow, thing, flow->keys.any));
    return thing->alone;
}

static Cell *map_of_entries(Flow *flow, const Call *call) {
    return holder_of(flow, call, THING_MAP, one_element(flow, call));
}

static Cell *object_of_entries(Flow *flow, const Call *call) {
    return holder_of(flow, call, THING_OBJECT, flow_load(flow, one_element(flow, call), flow->keys.second));
}

static Cell *heir(Flow *flow, const Call *call) {
    return flow_heir(flow, call->node, THING_OBJECT, argument_of(call, 0))->alone;
}

static Cell *promise(Flow *flow, const Call *call) {
    Thing *resolver = flow_thing(flow, call->node, THING_RESOLVER);
    resolver->settled = flow_cell(flow);
    Thing *rejecter = flow_thing(flow, NULL, THING_RESOLVER);
    rejecter->settled = flow->thrown;
    flow_invoke(flow, call->node, argument_of(call, 0), NULL, (Cell *[]){resolver->alone, rejecter->alone}, 2);
    return resolver->settled;
}

static Cell *rejection(Flow *flow, const Call *call) {
    flow_copy(flow, argument_of(call, 0), flow->thrown);
    return NULL;
}

// The traps get the target, and whatever is stored in the proxy.
static Cell *proxy(Flow *flow, const Call *call) {
    flow_copy(flow, flow_all_arguments(flow, call, 0), flow->escaped);
    return flow_either(flow, argument_of(call, 0), flow_outside(flow));
}

// A typed array over another's `buffer` is a view of it, and a foreign thing is its own `buffer`.
static Cell *typed_array(Flow *flow, const Call *call) {
    const Node *source = call->node->arguments;
    const Node *made = source ? constant_initialiser(source) : NULL;
    bool is_view = source && (is_named_like(source, "buf*") || is_named_like(call->node->callee, "DataView") ||
                              (made && made->kind == NODE_NEW && made->callee->kind == NODE_IDENTIFIER &&
                               str_ends_with(atom_str(made->callee->name), "Buffer")));
    Thing *array = flow_thing(flow, call->node, THING_PLATFORM);
    array->holds_numbers = true;
    if (!is_view) return array->alone;
    flow->has_views = true;
    Cell *views = flow_load(flow, argument_of(call, 0), flow->keys.every);
    flow_store(flow, argument_of(call, 0), flow->keys.any, array->alone, NULL);
    return flow_either(flow, array->alone, views);
}

static Cell *described_value(Flow *flow, Cell *descriptor) {
    return flow_load(flow, descriptor, intern_text(flow->context, "value"));
}

static void assign_from(Flow *flow, const Call *call, const Node *source, Cell *value, bool describes) {
    Cell *target = argument_of(call, 0);
    for (const Node *item = source->kind == NODE_OBJECT ? source->items : source; item; item = item->next) {
        bool is_named = item->kind == NODE_PROPERTY;
        const Atom *key = is_named ? flow_key(flow, item->key, item->flags & FLAG_COMPUTED) : flow->keys.every;
        Cell *stored = flow_load(flow, value, key);
        flow_store(flow, target, key, describes ? described_value(flow, stored) : stored, call->node);
        if (item == source) return;
    }
}

static Cell *assign(Flow *flow, const Call *call) {
    bool describes = atom_is(call->node->callee->name, "defineProperties");
    uint32_t index = 0;
    for (const Node *source = call->node->arguments; source; source = source->next, index++)
        if (index || source->kind == NODE_SPREAD) assign_from(flow, call, source, argument_of(call, index), describes);
    return argument_of(call, 0);
}

static const Atom *key_argument(Flow *flow, const Call *call) {
    const Node *target = call->node->arguments;
    return target && target->next ? flow_key(flow, target->next, true) : flow->keys.any;
}

// With a key, and then a value, a descriptor or nothing.
static Cell *define_property(Flow *flow, const Call *call) {
    Cell *value = argument_of(call, 2);
    if (!atom_is(call->node->callee->name, "set")) value = described_value(flow, value);
    flow_store(flow, argument_of(call, 0), key_argument(flow, call), value, call->node);
    return argument_of(call, 0);
}

static Cell *get_property(Flow *flow, const Call *call) {
    return flow_load(flow, argument_of(call, 0), key_argument(flow, call));
}

static Cell *get_prototype(Flow *flow, const Call *call) {
    return flow_load(flow, argument_of(call, 0), flow->keys.proto);
}

static Cell *set_prototype(Flow *flow, const Call *call) {
    flow_store(flow, argument_of(call, 0), flow->keys.proto, argument_of(call, 1), call->node);
    return argument_of(call, 0);
}

static const struct {
    const char *owner, *name; // a constructor or a plain function has no name
    Cell *(*model)(Flow *, const Call *);
} GLOBALS[] = {
    {"Object", "assign", assign},
    {"Object", "defineProperty", define_property},
    {"Object", "defineProperties", assign},
    {"Object", "freeze", first_argument},
    {"Object", "seal", first_argument},
    {"Object", "preventExtensions", first_argument},
    {"Object", "create", heir},
    {"Object", "getPrototypeOf", get_prototype},
    {"Object", "setPrototypeOf", set_prototype},
    {"Reflect", "getPrototypeOf", get_prototype},
    {"Reflect", "setPrototypeOf", set_prototype},
    {"Object", "values", list_of_elements},
    {"Object", "entries", list_of_entries},
    {"Object", "fromEntries", object_of_entries},
    {"Reflect", "set", define_property},
    {"Reflect", "defineProperty", define_property},
    {"Reflect", "deleteProperty", define_property},
    {"Reflect", "get", get_property},
    {"Array", NULL, list_of_arguments},
    {"Array", "of", list_of_arguments},
    {"Array", "from", list_of_elements},
    {"Set", NULL, list_of_elements},
    {"WeakSet", NULL, list_of_elements},
    {"Map", NULL, map_of_entries},
    {"WeakMap", NULL, map_of_entries},
    {"Proxy", NULL, proxy},
    {"Promise", "reject", rejection},
    {"Promise", NULL, promise},
    {"Promise", "resolve", first_argument},
    {"Promise", "all", list_of_elements},
    {"Promise", "race", one_element},
    {"Promise", "any", one_element},
};

bool flow_call_global(Flow *flow, Call *call, const Node *callee) {
    const Node *owner = callee->kind == NODE_MEMBER ? callee->object : callee;
    if (owner->kind != NODE_IDENTIFIER || owner->binding || call->node->kind > NODE_NEW) return false;
    if (atom_is(owner->name, "Math")) return true;
    for (unsigned i = 0; i < COUNT_OF(GLOBALS); i++) {
        bool is_named = GLOBALS[i].name ? owner != callee && atom_is(callee->name, GLOBALS[i].name) : owner == callee;
        if (!is_named || !atom_is(owner->name, GLOBALS[i].owner)) continue;
        call->result = GLOBALS[i].model(flow, call);
        return true;
    }
    bool is_view = str_ends_with(atom_str(owner->name), "Array") || atom_is(owner->name, "DataView");
    if (!call->constructs || !is_view) return false;
    call->result = typed_array(flow, call);
    return true;
}
