// Calls of code outside the project, whose insides are not known.
#include "eval/flow/graph.h"

bool is_named_like(const Node *callee, const char *names) {
    if (!last_name(callee)) return false;
    for (const char *end; *names; names = end + strspn(end, "* ")) {
        end = names + strcspn(names, "* ");
        size_t length = (size_t)(end - names);
        if (!strncmp(callee->name->text, names, length) && (*end == '*' || callee->name->length == length)) return true;
    }
    return false;
}

static bool is_timer(const Node *call) {
    return call->callee && is_named_like(call->callee, "setTimeout setInterval requestAnimationFrame addEventListener");
}

// The function may be called with `call`'s one argument in every position. One for the GPU is seldom run on the host.
static void on_handed(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (thing->kind != THING_FUNCTION && thing->kind != THING_CLASS) return;
    Callable *callable = thing->callable;
    if (thing->kind == THING_FUNCTION && is_timer(watcher->call->node)) flow_walk_body(callable);
    flow_add_caller(flow, callable, watcher->call->node);
    if (callable->is_walked) flow_call_function(flow, watcher->call, callable, callable->home);
}

// Also the functions in an argument such as `{ onChange() {} }`.
static void hand_over(Flow *flow, const Call *call, Cell *given, Cell *returned) {
    Call *back = NULL;
    const Node *written = call->is_implied || call->node->kind == NODE_TAGGED ? NULL : call->node->arguments;
    for (uint32_t i = 0; i <= call->arguments.count; i++, written = written ? written->next : NULL) {
        Cell *argument = argument_of(call, i);
        if (!argument) continue;
        if (!back)
            back = arena_copy(&flow->solving, &(Call){call->node, .result = returned, .later_arguments = given},
                              sizeof *back);
        if (written && written->kind == NODE_OBJECT) argument = flow_load(flow, argument, flow->keys.every);
        flow_watch(flow, argument, (Watcher){.react = on_handed, .call = back});
    }
}

static void on_data(Flow *flow, const Watcher *watcher, Thing *thing) {
    bool is_data =
        thing->site && thing->kind != THING_PACKAGE && thing->kind != THING_FUNCTION && thing->kind != THING_CLASS;
    if (is_data) flow_add(flow, watcher->other, thing);
}

static void copy_data(Flow *flow, Cell *from, Cell *to) {
    flow_watch(flow, from, (Watcher){.react = on_data, .other = to});
}

// A package may give back, or hold in its result, the data that it is given and that callbacks return: `useRef`,
// `useMemo`. It may wrap a function that is written as its first argument: `debounce`. Callbacks may get the data too,
// or the elements of the first argument: `each`.
static void call_package(Flow *flow, const Call *call, Thing *made) {
    Cell *kept = flow_field(flow, made, flow->keys.any), *given = flow_cell(flow), *returned = flow_cell(flow);
    Cell *arguments = flow_all_arguments(flow, call, 0);
    copy_data(flow, arguments, kept);
    copy_data(flow, returned, kept);
    flow_copy(flow, kept, call->result);
    if (!call->is_implied && call->node->arguments && call->node->arguments->kind == NODE_FUNCTION)
        flow_copy(flow, argument_of(call, 0), call->result);
    flow_add(flow, given, made);
    flow_copy(flow, flow_outside(flow), given);
    copy_data(flow, arguments, given);
    if (call->arguments.count > 1) copy_data(flow, flow_elements(flow, argument_of(call, 0)), given);
    hand_over(flow, call, given, returned);
}

// The platform's functions that read what they are given, keep none of it, and give nothing of the project's back.
static bool only_reads(const Call *call) {
    const Node *callee = call->is_implied ? NULL : call->node->callee;
    if (!callee) return false;
    if (callee->kind != NODE_MEMBER)
        return is_named_like(callee,
                             "structuredClone fetch String Number Boolean parse* is* Date RegExp URL* Blob ImageData");
    return (callee->object->kind == NODE_IDENTIFIER && atom_is(callee->object->name, "console")) ||
           is_named_like(callee,
                         "stringify parse json split match* replace* join includes indexOf lastIndexOf has* is* "
                         "toString toFixed keys postMessage create* write* begin* copy* draw* submit configure "
                         "request* getMappedRange getImageData uniform* buffer* tex* with*");
}

// As in `new Float32Array(n).fill(1)`. A receiver that may be the project's is the outside as well.
static bool is_own_method(const Flow *flow, const Call *call, const Thing *callee) {
    const Node *method = call->is_implied ? NULL : call->node->callee;
    return callee->site && method && method->kind == NODE_MEMBER && map_get(&flow->methods, method->name);
}

static void on_receiver(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (!is_foreign(thing)) flow_add(flow, watcher->other, thing);
}

static void exchange(Flow *flow, const Call *call) {
    flow_copy(flow, flow_all_arguments(flow, call, 0), flow->escaped);
    flow_watch(flow, call->receiver, (Watcher){.react = on_receiver, .other = flow->escaped});
    flow_copy(flow, flow_outside(flow), call->result);
}

void flow_call_returned(Flow *flow, Call *call) {
    if (call->node && !call->calls_outside && !only_reads(call)) exchange(flow, call);
    call->calls_outside = true;
}

// TypeGPU and the platform give new objects. What a package's object holds, its methods may give out: `store.get`.
void flow_call_outside(Flow *flow, Call *call, Thing *callee) {
    if (!call->node) return;
    Thing *made = flow_thing(flow, call->node, callee->kind);
    if (callee->kind == THING_PACKAGE && callee->site)
        flow_copy(flow, flow_field(flow, callee, flow->keys.any), flow_field(flow, made, flow->keys.any));
    if (call->outside_kinds >> callee->kind & 1) return;
    call->outside_kinds |= 1u << callee->kind;
    flow_add(flow, call->result, made);
    if (callee->kind == THING_PACKAGE)
        call_package(flow, call, made);
    else
        hand_over(flow, call, made->alone, NULL);
    bool is_closed = callee->kind == THING_PLATFORM && (only_reads(call) || is_own_method(flow, call, callee));
    if (callee->kind != THING_NATIVE && !is_closed) exchange(flow, call);
    flow_mark_outside_writes(flow, call, callee->kind);
}
