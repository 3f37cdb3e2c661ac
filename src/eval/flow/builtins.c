// What JavaScript's own library does with the objects that it is given. Anything not listed only reads them.
#include "eval/flow/graph.h"

// Methods of arrays, maps, sets and iterators

enum {
    WRITES = 1 << 0,  // elements
    RESIZES = 1 << 1, // and the length
    STORES = 1 << 2,  // its arguments
    MOVES = 1 << 3,   // elements to other indices
    VISITS = 1 << 4,  // calls back with each element
    PAIRS = 1 << 5,   // calls back with two elements, or a total and an element
    COMMON = 1 << 6,  // a name that vectors, and the modules of packages, use for what writes nothing
};

typedef enum {
    GIVES_NOTHING,
    GIVES_SELF,
    GIVES_ELEMENT,
    GIVES_COPY, // with its arguments and their elements
    GIVES_MAPPED,
    GIVES_FLAT,
    GIVES_TOTAL,
    GIVES_KEYS,
    GIVES_ENTRIES,
    GIVES_STEP,
} Gives;

typedef struct {
    const char *name;
    uint8_t effects;
    uint8_t gives; // Gives
} Method;

static const Method METHODS[] = {
    {"push", RESIZES | STORES, GIVES_NOTHING},
    {"unshift", RESIZES | STORES | MOVES, GIVES_NOTHING},
    {"pop", RESIZES, GIVES_ELEMENT},
    {"shift", RESIZES | MOVES, GIVES_ELEMENT},
    {"splice", RESIZES | STORES | MOVES, GIVES_COPY},
    {"sort", WRITES | MOVES | PAIRS | COMMON, GIVES_SELF},
    {"reverse", WRITES | MOVES | COMMON, GIVES_SELF},
    {"copyWithin", WRITES | MOVES, GIVES_SELF},
    {"fill", WRITES | STORES | COMMON, GIVES_SELF},
    {"set", WRITES | COMMON, GIVES_SELF},
    {"add", RESIZES | STORES | COMMON, GIVES_SELF},
    {"delete", RESIZES | COMMON, GIVES_NOTHING},
    {"clear", RESIZES | COMMON, GIVES_NOTHING},
    {"subarray", 0, GIVES_SELF},
    {"forEach", VISITS, GIVES_NOTHING},
    {"some", VISITS, GIVES_NOTHING},
    {"every", VISITS, GIVES_NOTHING},
    {"findIndex", VISITS, GIVES_NOTHING},
    {"findLastIndex", VISITS, GIVES_NOTHING},
    {"find", VISITS, GIVES_ELEMENT},
    {"findLast", VISITS, GIVES_ELEMENT},
    {"filter", VISITS, GIVES_COPY},
    {"map", VISITS, GIVES_MAPPED},
    {"flatMap", VISITS, GIVES_FLAT},
    {"flat", 0, GIVES_FLAT},
    {"reduce", PAIRS, GIVES_TOTAL},
    {"reduceRight", PAIRS, GIVES_TOTAL},
    {"toSorted", PAIRS, GIVES_COPY},
    {"toReversed", 0, GIVES_COPY},
    {"toSpliced", 0, GIVES_COPY},
    {"toArray", 0, GIVES_COPY},
    {"with", COMMON, GIVES_COPY},
    {"slice", 0, GIVES_COPY},
    {"concat", 0, GIVES_COPY},
    {"values", 0, GIVES_COPY},
    {"keys", 0, GIVES_KEYS},
    {"entries", 0, GIVES_ENTRIES},
    {"at", 0, GIVES_ELEMENT},
    {"get", 0, GIVES_ELEMENT},
    {"next", 0, GIVES_STEP},
};

// One method call on one collection.
typedef struct {
    Flow *flow;
    const Call *call;
    const Method *method;
    Thing *receiver;
    Cell *elements, *keys;
} Use;

void flow_list_methods(Flow *flow) {
    for (unsigned i = 0; i < COUNT_OF(METHODS); i++)
        map_put(flow->arena, &flow->methods, intern_text(flow->context, METHODS[i].name), &METHODS[i]);
}

static Cell *elements_of(Flow *flow, Cell *lists) {
    return flow_load(flow, lists, flow->keys.every);
}

static Cell *with_elements(Flow *flow, Cell *values) {
    return flow_either(flow, values, elements_of(flow, values));
}

static Cell *pair_of(Flow *flow, const Node *site, Cell *key, Cell *value) {
    Thing *pair = flow_thing(flow, site, THING_PAIR);
    flow_copy(flow, key, flow_field(flow, pair, flow->keys.first));
    flow_copy(flow, value, flow_field(flow, pair, flow->keys.second));
    return pair->alone;
}

static void change(const Use *use) {
    Flow *flow = use->flow;
    const Call *call = use->call;
    unsigned effects = use->method->effects;
    if (!(effects & (WRITES | RESIZES))) return;
    bool is_map = use->receiver->kind == THING_MAP;
    flow_record_write(flow, use->receiver, effects & RESIZES || is_map ? flow->keys.every : flow->keys.any, call->node);
    if (!use->receiver->site) return;
    Cell *stored = flow_field(flow, use->receiver, flow->keys.any);
    if (effects & STORES) flow_copy(flow, flow_all_arguments(flow, call, 0), stored);
    if (effects & MOVES) flow_copy(flow, use->elements, stored);
    if (is_map && effects & WRITES)
        flow_copy(flow, pair_of(flow, call->node, argument_of(call, 0), argument_of(call, 1)), stored);
}

// Gives what the callback returns.
static Cell *call_back(const Use *use) {
    const Call *call = use->call;
    if (use->method->effects & VISITS) {
        Cell *arguments[] = {use->elements, use->keys, use->receiver->alone};
        return flow_invoke(use->flow, call->node, argument_of(call, 0), argument_of(call, 1), arguments, 3);
    }
    if (!(use->method->effects & PAIRS)) return NULL;
    Cell *total = flow_cell(use->flow), *arguments[] = {total, use->elements, NULL, use->receiver->alone};
    flow_copy(use->flow, call->arguments.count > 1 ? argument_of(call, 1) : use->elements, total);
    flow_copy(use->flow, flow_invoke(use->flow, call->node, argument_of(call, 0), NULL, arguments, 4), total);
    return total;
}

static Cell *result_of(const Use *use, Cell *returned) {
    Flow *flow = use->flow;
    const Node *site = use->call->node;
    switch (use->method->gives) {
    case GIVES_SELF: return use->receiver->alone;
    case GIVES_ELEMENT: return use->elements;
    case GIVES_MAPPED: return flow_list(flow, site, returned);
    case GIVES_FLAT:
        return flow_list(flow, site, with_elements(flow, returned ? returned : with_elements(flow, use->elements)));
    case GIVES_TOTAL: return returned;
    case GIVES_KEYS: return flow_list(flow, site, use->keys ? use->keys : use->elements);
    case GIVES_ENTRIES: return flow_list(flow, site, pair_of(flow, site, use->keys, use->elements));
    case GIVES_STEP:
        flow_copy(flow, use->elements, flow_field(flow, flow_thing(flow, site, THING_OBJECT), flow->keys.any));
        return flow_thing(flow, site, THING_OBJECT)->alone;
    case GIVES_COPY:
        if (!returned) flow_list(flow, site, with_elements(flow, flow_all_arguments(flow, use->call, 0)));
        return flow_list(flow, site, use->elements);
    default: return NULL;
    }
}

static bool may_have_method(const Thing *thing, const Method *method) {
    if (thing->kind < THING_ARRAY || (!thing->site && thing->kind != THING_PACKAGE)) return false;
    if (!(method->effects & COMMON)) return true;
    return thing->site && (thing->kind != THING_NATIVE || (method->effects & WRITES));
}

static void on_collection(Flow *flow, const Watcher *watcher, Thing *thing) {
    Use use = {flow, watcher->call, map_get(&flow->methods, watcher->key), thing, NULL, NULL};
    if (!may_have_method(thing, use.method)) return;
    use.elements = flow_field(flow, thing, flow->keys.every);
    if (thing->kind == THING_MAP) {
        use.keys = flow_load(flow, use.elements, flow->keys.first);
        use.elements = flow_load(flow, use.elements, flow->keys.second);
    }
    watcher->call->is_resolved = true;
    change(&use);
    flow_copy(flow, result_of(&use, call_back(&use)), use.call->result);
}

// Methods of functions and promises

// A bound function is taken for the function itself. If some arguments are bound, later ones land further right.
static void on_bound(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (thing->kind != THING_FUNCTION) return;
    flow_copy(flow, thing->alone, watcher->call->result);
    const Callable *function = thing->callable;
    for (uint32_t i = 0; watcher->call->arguments.count > 1 && i < function->parameters.count; i++)
        flow_copy(flow, function->parameters.items[i],
                  i + 1 < function->parameters.count ? function->parameters.items[i + 1] : function->rest);
}

// `f.call(self, …)`, `f.apply(self, list)` and `f.bind(self, …)`
static void call_indirectly(Flow *flow, Call *call, const Atom *name) {
    Call *inner = arena_new(flow->arena, Call);
    *inner = (Call){call->node, argument_of(call, 0), call->result, .later_arguments = call->later_arguments,
                    .is_implied = true};
    if (atom_is(name, "apply"))
        inner->later_arguments = elements_of(flow, argument_of(call, 1));
    else
        for (uint32_t i = 1; i < call->arguments.count; i++)
            vec_push(flow->arena, &inner->arguments, call->arguments.items[i]);
    if (atom_is(name, "bind")) {
        inner->result = flow_cell(flow);
        flow_watch(flow, call->receiver, (Watcher){.react = on_bound, .call = call});
    }
    flow_run(flow, inner, call->receiver);
}

static void continue_promise(Flow *flow, const Call *call, bool takes_value) {
    if (!takes_value) flow_copy(flow, call->receiver, call->result);
    flow_copy(flow,
              flow_invoke(flow, call->node, flow_all_arguments(flow, call, 0), NULL, &call->receiver, takes_value),
              call->result);
}

void flow_call_method(Flow *flow, Call *call, const Atom *name) {
    const Method *method = map_get(&flow->methods, name);
    if (method) {
        if (method->effects & (WRITES | RESIZES)) flow_record_write(flow, NULL, flow->keys.every, call->node);
        flow_watch(flow, call->receiver, (Watcher){.react = on_collection, .key = name, .call = call});
    } else if (atom_is(name, "call") || atom_is(name, "apply") || atom_is(name, "bind")) {
        call_indirectly(flow, call, name);
        call->is_resolved = true;
    } else if (atom_is(name, "then") || atom_is(name, "catch") || atom_is(name, "finally")) {
        continue_promise(flow, call, atom_is(name, "then"));
    }
}

// Global functions. Each gives its result.

static Cell *first_argument(Flow *flow, const Call *call) {
    (void)flow;
    return argument_of(call, 0);
}

static Cell *one_element(Flow *flow, const Call *call) {
    return elements_of(flow, argument_of(call, 0));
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
    return flow_list(flow, call->node, pair_of(flow, call->node, NULL, one_element(flow, call)));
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
    return flow_heir(flow, call->node, THING_INSTANCE, argument_of(call, 0))->alone;
}

static Cell *promise(Flow *flow, const Call *call) {
    Thing *resolver = flow_thing(flow, call->node, THING_RESOLVER);
    resolver->settled = flow_cell(flow);
    flow_invoke(flow, call->node, argument_of(call, 0), NULL, &resolver->alone, 1);
    return resolver->settled;
}

// A typed array over another's `buffer` is a view of it, and a foreign thing is its own `buffer`.
static Cell *typed_array(Flow *flow, const Call *call) {
    const Node *source = call->node->arguments;
    const Node *made = source ? constant_initialiser(source) : NULL;
    bool is_view = source && ((source->kind == NODE_MEMBER && atom_is(source->name, "buffer")) ||
                              (made && made->kind == NODE_NEW && made->callee->kind == NODE_IDENTIFIER &&
                               str_ends_with(atom_str(made->callee->name), "Buffer")));
    Thing *array = flow_thing(flow, call->node, THING_PLATFORM);
    if (!is_view) return array->alone;
    Cell *views = flow_load(flow, argument_of(call, 0), flow->keys.every);
    flow_store(flow, argument_of(call, 0), flow->keys.any, array->alone, NULL);
    return flow_either(flow, array->alone, views);
}

static void assign_from(Flow *flow, const Call *call, const Node *source, Cell *value) {
    Cell *target = argument_of(call, 0);
    for (const Node *item = source->kind == NODE_OBJECT ? source->items : source; item; item = item->next) {
        bool is_named = item->kind == NODE_PROPERTY;
        const Atom *key = is_named ? flow_key(flow, item->key, item->flags & FLAG_COMPUTED) : flow->keys.every;
        flow_store(flow, target, key, flow_load(flow, value, key), call->node);
        if (item == source) return;
    }
}

static Cell *assign(Flow *flow, const Call *call) {
    uint32_t index = 0;
    for (const Node *source = call->node->arguments; source; source = source->next, index++)
        if (index || source->kind == NODE_SPREAD) assign_from(flow, call, source, argument_of(call, index));
    return argument_of(call, 0);
}

static const Atom *key_argument(Flow *flow, const Call *call) {
    const Node *target = call->node->arguments;
    return target && target->next ? flow_key(flow, target->next, true) : flow->keys.any;
}

// With a key and then a value or a descriptor, or with an object of descriptors.
static Cell *define_property(Flow *flow, const Call *call) {
    Cell *value = with_elements(flow, flow_all_arguments(flow, call, 1));
    flow_store(flow, argument_of(call, 0), key_argument(flow, call), value, call->node);
    return argument_of(call, 0);
}

static Cell *get_property(Flow *flow, const Call *call) {
    return flow_load(flow, argument_of(call, 0), key_argument(flow, call));
}

static const struct {
    const char *owner, *name; // a constructor or a plain function has no name
    Cell *(*model)(Flow *, const Call *);
} GLOBALS[] = {
    {"Object", "assign", assign},
    {"Object", "defineProperty", define_property},
    {"Object", "defineProperties", define_property},
    {"Object", "freeze", first_argument},
    {"Object", "seal", first_argument},
    {"Object", "preventExtensions", first_argument},
    {"Object", "create", heir},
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
    {"Proxy", NULL, first_argument},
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
    if (!call->constructs || !str_ends_with(atom_str(owner->name), "Array")) return false;
    call->result = typed_array(flow, call);
    return true;
}
