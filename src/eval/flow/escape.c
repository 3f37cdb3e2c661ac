// Objects that leave the project and come back.
//
// Other code may keep what it is given, and hand it out again: as an event's detail, a timer's argument, a context or
// the value in a store. Following each object through would mix them all up, so one thing, the *outside*, stands for
// whatever comes back. An object *escapes* when other code can reach it, and a write to the outside counts for all that
// have escaped. It keeps nothing that is stored in it, and its methods make nothing, or it would mix them after all.
// A function that has escaped may be called on the outside, with the outside for every argument.
#include "eval/flow/graph.h"

Cell *flow_outside(Flow *flow) {
    return flow->outside->alone;
}

bool is_outside(const Thing *thing) {
    return !thing->site && (thing->kind == THING_PLATFORM || thing->kind == THING_PACKAGE);
}

// This adds no caller: it says what the function may write, not in which contexts it is worth compiling.
static void on_escaped_function(Flow *flow, const Watcher *watcher, Thing *thing) {
    (void)watcher;
    if (thing->kind != THING_FUNCTION && thing->kind != THING_CLASS) return;
    Callable *function = thing->kind == THING_CLASS ? thing->callable->constructor : thing->callable;
    if (!function || !function->is_walked) return;
    Call call = {.result = flow->escaped, .later_arguments = flow_outside(flow)};
    flow_call_function(flow, &call, function, thing->kind == THING_CLASS ? NULL : flow_outside(flow));
}

static void on_escaped(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (!thing->site) return;
    thing->has_escaped = true;
    on_escaped_function(flow, watcher, thing);
    if (thing->kind == THING_INSTANCE || thing->incoming) flow_add(flow, flow->escaped_instances, thing);
    if (thing->kind != THING_NATIVE) flow_copy(flow, flow_field(flow, thing, flow->keys.every), flow->escaped);
}

// An instance's methods are not among its properties, so they escape only when the outside is asked for their names.
void flow_call_escaped(Flow *flow, const Atom *name) {
    if (!map_get(&flow->own_keys, name) || map_get(&flow->escaped_methods, name)) return;
    map_put(flow->arena, &flow->escaped_methods, name, name);
    flow_watch(flow, flow_load(flow, flow->escaped_instances, name), (Watcher){.react = on_escaped_function});
}

void flow_follow_escapes(Flow *flow) {
    flow_watch(flow, flow->escaped, (Watcher){.react = on_escaped});
    flow_call_escaped(flow, intern_text(flow->context, "handleEvent"));
}
