// What the methods of JavaScript's own objects do with what they are given. Any that is not listed only reads.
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
    KEYED = 1 << 7,   // plain arrays do not have it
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
    {"set", WRITES | COMMON | KEYED, GIVES_SELF},
    {"add", RESIZES | STORES | COMMON | KEYED, GIVES_SELF},
    {"delete", RESIZES | COMMON | KEYED, GIVES_NOTHING},
    {"clear", RESIZES | COMMON | KEYED, GIVES_NOTHING},
    {"setFloat64", WRITES | KEYED, GIVES_NOTHING},
    {"setFloat32", WRITES | KEYED, GIVES_NOTHING},
    {"setFloat16", WRITES | KEYED, GIVES_NOTHING},
    {"setInt16", WRITES | KEYED, GIVES_NOTHING},
    {"setInt8", WRITES | KEYED, GIVES_NOTHING},
    {"setInt32", WRITES | KEYED, GIVES_NOTHING},
    {"setUint32", WRITES | KEYED, GIVES_NOTHING},
    {"setUint16", WRITES | KEYED, GIVES_NOTHING},
    {"setUint8", WRITES | KEYED, GIVES_NOTHING},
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

// One call of such a method, on all the collections that it may have as its receiver.
struct Use {
    Flow *flow;
    Call *call;
    const Method *method;
    Cell *collections, *elements, *keys; // NULL until there is one
    Cell *stored;
};

void flow_list_methods(Flow *flow) {
    for (unsigned i = 0; i < COUNT_OF(METHODS); i++)
        map_put(flow->arena, &flow->methods, intern_text(flow->context, METHODS[i].name), &METHODS[i]);
}

static void change(const Use *use, Thing *collection, Cell *elements) {
    Flow *flow = use->flow;
    const Call *call = use->call;
    unsigned effects = use->method->effects;
    if (!(effects & (WRITES | RESIZES))) return;
    bool is_map = collection->kind == THING_MAP;
    flow_record_write(flow, collection, effects & RESIZES || is_map ? flow->keys.every : flow->keys.any, call->node);
    if (!collection->site || collection->holds_numbers) return;
    const Atom *any = flow->keys.any;
    flow_keep(flow, collection, any, use->stored);
    if (effects & MOVES) flow_keep(flow, collection, any, elements);
    if (is_map && effects & WRITES)
        flow_keep(flow, collection, any, flow_pair(flow, call->node, argument_of(call, 0), argument_of(call, 1)));
}

// Gives what the callback returns.
static Cell *call_back(const Use *use) {
    const Call *call = use->call;
    if (use->method->effects & VISITS) {
        Cell *arguments[] = {use->elements, use->keys, use->collections};
        return flow_invoke(use->flow, call->node, argument_of(call, 0), argument_of(call, 1), arguments, 3);
    }
    if (!(use->method->effects & PAIRS)) return NULL;
    Cell *total = flow_cell(use->flow), *arguments[] = {total, use->elements, NULL, use->collections};
    flow_copy(use->flow, call->arguments.count > 1 ? argument_of(call, 1) : use->elements, total);
    flow_copy(use->flow, flow_invoke(use->flow, call->node, argument_of(call, 0), NULL, arguments, 4), total);
    return total;
}

static Cell *result_of(const Use *use, Cell *returned) {
    Flow *flow = use->flow;
    const Node *site = use->call->node;
    switch (use->method->gives) {
    case GIVES_SELF: return use->collections;
    case GIVES_ELEMENT: return use->elements;
    case GIVES_MAPPED: return flow_list(flow, site, returned);
    case GIVES_FLAT:
        return flow_list(flow, site,
                         flow_with_elements(flow, returned ? returned : flow_with_elements(flow, use->elements)));
    case GIVES_TOTAL: return returned;
    case GIVES_KEYS: return flow_list(flow, site, use->keys);
    case GIVES_ENTRIES: return flow_list(flow, site, flow_pair(flow, site, use->keys, use->elements));
    case GIVES_STEP:
        flow_copy(flow, argument_of(use->call, 0), flow->escaped);
        flow_copy(flow, use->elements, flow_field(flow, flow_thing(flow, site, THING_OBJECT), flow->keys.any));
        return flow_thing(flow, site, THING_OBJECT)->alone;
    case GIVES_COPY:
        if (!returned) flow_list(flow, site, flow_with_elements(flow, flow_all_arguments(flow, use->call, 0)));
        return flow_list(flow, site, use->elements);
    default: return NULL;
    }
}

static bool may_have_method(const Thing *thing, const Method *method) {
    if (thing->kind < THING_ARRAY || (!thing->site && thing->kind != THING_PACKAGE)) return false;
    if (!(method->effects & COMMON)) return true;
    return thing->site && (thing->kind != THING_NATIVE || (method->effects & WRITES));
}

static void start_use(Flow *flow, Use *use) {
    use->collections = flow_cell(flow);
    use->elements = flow_cell(flow);
    use->keys = flow_cell(flow);
    if (use->method->effects & STORES) use->stored = flow_all_arguments(flow, use->call, 0);
    use->call->is_resolved = true;
    flow_copy(flow, result_of(use, call_back(use)), use->call->result);
}

// What the platform makes is text or numbers, so a copy of it shares nothing. A set's keys are its elements.
static void on_collection(Flow *flow, const Watcher *watcher, Thing *thing) {
    Use *use = watcher->use;
    unsigned effects = use->method->effects;
    if (is_outside(thing) && effects & (WRITES | RESIZES))
        flow_record_outside_change(flow, effects & KEYED, flow->keys.every, use->call->node);
    if (!may_have_method(thing, use->method)) return;
    if (thing->kind == THING_PLATFORM && use->method->gives == GIVES_COPY && !use->method->effects) return;
    if (!use->collections) start_use(flow, use);
    Cell *elements = flow_field(flow, thing, flow->keys.every);
    flow_add(flow, use->collections, thing);
    change(use, thing, elements);
    if (thing->kind == THING_MAP) {
        flow_copy(flow, flow_load(flow, elements, flow->keys.first), use->keys);
        elements = flow_load(flow, elements, flow->keys.second);
    } else if (use->method->gives == GIVES_KEYS) {
        flow_copy(flow, elements, use->keys);
    }
    if (use->method->gives != GIVES_NOTHING || use->method->effects & VISITS) flow_copy(flow, elements, use->elements);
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
    Call *inner = arena_new(&flow->solving, Call);
    *inner = (Call){call->node, argument_of(call, 0), call->result, .later_arguments = call->later_arguments,
                    .is_implied = true};
    if (atom_is(name, "apply"))
        inner->later_arguments = flow_elements(flow, argument_of(call, 1));
    else
        for (uint32_t i = 1; i < call->arguments.count; i++)
            vec_push(&flow->solving, &inner->arguments, call->arguments.items[i]);
    if (atom_is(name, "bind")) {
        inner->result = flow_cell(flow);
        flow_watch(flow, call->receiver, (Watcher){.react = on_bound, .call = call});
    }
    const Node *borrowed = call->node->callee->object;
    if (!call->is_implied && borrowed->kind == NODE_MEMBER && map_get(&flow->methods, borrowed->name))
        flow_call_method(flow, inner, borrowed->name);
    flow_run(flow, inner, call->receiver);
}

static void continue_promise(Flow *flow, const Call *call, bool takes_value) {
    if (!takes_value) flow_copy(flow, call->receiver, call->result);
    Cell *given = takes_value ? call->receiver : flow->thrown, *thrown = flow->thrown;
    flow_copy(flow, flow_invoke(flow, call->node, argument_of(call, 0), NULL, &given, 1), call->result);
    flow_copy(flow, flow_invoke(flow, call->node, argument_of(call, 1), NULL, &thrown, 1), call->result);
}

void flow_call_method(Flow *flow, Call *call, const Atom *name) {
    const Method *method = map_get(&flow->methods, name);
    flow->has_views |= atom_is(name, "subarray");
    if (method) {
        if (method->effects & (WRITES | RESIZES)) flow_record_write(flow, NULL, flow->keys.every, call->node);
        Use *use = arena_copy(&flow->solving, &(Use){flow, call, .method = method}, sizeof *use);
        flow_watch(flow, call->receiver, (Watcher){.react = on_collection, .use = use});
    } else if (atom_is(name, "call") || atom_is(name, "apply") || atom_is(name, "bind")) {
        call_indirectly(flow, call, name);
        call->is_resolved = true;
    } else if (atom_is(name, "then") || atom_is(name, "catch") || atom_is(name, "finally")) {
        continue_promise(flow, call, atom_is(name, "then"));
    }
}
