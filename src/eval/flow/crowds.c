// Keeps cells small, and with them the whole analysis close to linear.
//
// A helper that is called from everywhere collects hundreds of things, and each would flow through every line of it and
// out to every caller. So once a cell is crowded, further things join the *crowd* of their kind, which takes their
// place there. Reading a crowd's property gives that property of all its members, and what is stored in or writes the
// crowd counts for each of them. Members stay themselves in all other cells.
#include "eval/flow/graph.h"

void flow_share_field(Flow *flow, const Thing *member, Cell *field) {
    flow_copy(flow, flow_field(flow, member->crowd->incoming, field->key), field);
    bool is_derived = field->key == flow->keys.every || field->key == flow->keys.callee;
    if (!is_derived) flow_copy(flow, field, flow_field(flow, member->crowd, field->key));
}

// It borrows its first member's site, since a foreign thing with none means something else.
static Thing *crowd_for(Flow *flow, const Thing *thing) {
    Thing **crowd = &flow->crowds[thing->kind];
    if (*crowd) return *crowd;
    *crowd = flow_new_thing(flow, thing->site, thing->kind);
    (*crowd)->incoming = flow_new_thing(flow, NULL, is_foreign(thing) ? THING_OBJECT : thing->kind);
    (*crowd)->inherits = flow_cell(flow);
    return *crowd;
}

static bool can_join(const Thing *thing) {
    return thing->site && !thing->incoming && (thing->kind <= THING_FUNCTION || thing->kind >= THING_ARRAY);
}

// A crowd of functions is one that calls them all.
static void join_functions(Flow *flow, Thing *crowd, Thing *member) {
    enum { PARAMETERS = 3 };
    if (!crowd->callable) {
        Callable *all = crowd->callable = arena_new(flow->arena, Callable);
        *all = (Callable){crowd->site, .is_walked = true, .rest = flow_cell(flow), .self = flow_cell(flow),
                          .result = flow_cell(flow)};
        for (int i = 0; i < PARAMETERS; i++) vec_push(flow->arena, &all->parameters, flow_cell(flow));
    }
    const Callable *all = crowd->callable;
    Call *call = arena_new(&flow->solving, Call);
    *call = (Call){NULL,      all->self,         all->result, {all->parameters.items, PARAMETERS, PARAMETERS},
                   all->rest, .is_implied = true};
    flow_run(flow, call, member->alone);
}

Thing *flow_join_crowd(Flow *flow, Thing *thing) {
    if (!can_join(thing)) return thing;
    if (thing->crowd) return thing->crowd;
    if (thing->kind == THING_FUNCTION && !thing->callable->is_walked) return NULL; // for the GPU, so of no concern
    thing->crowd = crowd_for(flow, thing);
    if (thing->kind == THING_FUNCTION) join_functions(flow, thing->crowd, thing);
    flow_copy(flow, thing->inherits, thing->crowd->inherits);
    for (uint32_t i = 0; i < thing->fields.count; i++) flow_share_field(flow, thing, thing->fields.items[i]);
    Cell *every = flow_find_field(flow, thing, flow->keys.every);
    if (every) flow_share_field(flow, thing, every);
    return thing->crowd;
}
