// Host code that reads a changing variable or property gets its value of that moment.
//
// GPU code reads it when the pipeline is first used. A read in host code gives the same value, unless a write may come
// between the two: later in the function that reads it, or in a caller; or at any time, if the read is part of setting
// up the variable's own scope. Then it gives a *snapshot*, which has the same possible values but chooses for itself.
#include "eval/evaluator.h"

#include <stdlib.h>

enum { MOST_CALLERS = 256, MOST_CALLS_FOLLOWED = 8, DEEPEST_CALLER = 2 };

// A write, or a call that may lead to one.
typedef struct {
    const Node *node, *function;
} Barrier;

typedef struct {
    Barrier *items; // in the order of their ends
    uint32_t count, capacity;
    bool has_top_level;
} Barriers;

static Nodes callers_of(Eval *e, const Node *function) {
    return flow_callers(e->flow, is_constructor(function) ? function->parent->parent : function);
}

// As opposed to handing it to the browser or a package, which calls it some time later.
static bool runs_at_once(const Node *call, const Node *function) {
    const Node *id = function->parent->kind == NODE_DECLARATOR ? function->parent->target : function->id;
    if (call->kind == NODE_JSX) return false;
    if (is_array_call(call) || atom_is(method_name(call), "then") || node_is_global(call->callee, "Promise"))
        return true;
    for (const Node *argument = call->arguments; argument; argument = argument->next)
        if (is_inside(function, argument) || (id && last_name(argument) && last_name(argument) == last_name(id)))
            return false;
    return true;
}

static bool tests_for_missing(const Node *test, const Node *target) {
    bool is_comparison = test->kind == NODE_BINARY && (test->op == JS_EQUAL || test->op == JS_STRICT_EQUAL);
    if (is_comparison && test->right->kind != NODE_NULL && !node_is_global(test->right, "undefined")) return false;
    const Node *tested = is_comparison                                    ? test->left
                         : test->kind == NODE_UNARY && test->op == JS_NOT ? test->operand
                                                                          : NULL;
    return tested && last_name(tested) && last_name(tested) == last_name(target);
}

// Filling what is empty, as `??=` does, leaves every value that was there to be read.
static bool only_fills(const Node *write) {
    const Node *assignment = write->parent, *around = assignment;
    if (assignment->kind != NODE_ASSIGN) return false;
    if (assignment->op == JS_NULLISH || assignment->op == JS_OR) return true;
    while (around->parent && around->parent->kind != NODE_IF && around->kind != NODE_FUNCTION) around = around->parent;
    const Node *branch = around->parent;
    return branch && branch->kind == NODE_IF && branch->then == around && tests_for_missing(branch->test, write);
}

// The inner one first, of two that end together.
static int compare_ends(const void *first, const void *second) {
    Span a = ((const Barrier *)first)->node->span, b = ((const Barrier *)second)->node->span;
    return a.end != b.end ? (a.end > b.end) - (a.end < b.end) : (a.start < b.start) - (a.start > b.start);
}

static const Barriers *barriers_of(Eval *e, const Host *changing) {
    Barriers *barriers = map_get(&e->barriers, changing->writes.items);
    if (barriers) return barriers;
    map_put(e->arena, &e->barriers, changing->writes.items, barriers = arena_new(e->arena, Barriers));
    for (uint32_t i = 0; i < changing->writes.count; i++) {
        const Node *write = changing->writes.items[i], *whole = write;
        while (whole->kind != NODE_ASSIGN && whole->kind != NODE_CALL && whole->parent && whole->parent->parent &&
               whole->parent->kind != NODE_BLOCK && whole->parent->kind != NODE_FUNCTION)
            whole = whole->parent;
        if (!only_fills(write)) vec_push(e->arena, barriers, (Barrier){whole, enclosing_function(write)});
    }
    Map seen = {0};
    for (uint32_t i = 0; i < barriers->count && barriers->count < changing->writes.count + MOST_CALLERS; i++) {
        const Node *function = barriers->items[i].function;
        if (!function || map_slot(e->arena, &seen, key_of(function))->number++) continue;
        Nodes callers = callers_of(e, function);
        for (uint32_t j = 0; j < callers.count && j < MOST_CALLERS; j++)
            if (runs_at_once(callers.items[j], function))
                vec_push(e->arena, barriers, (Barrier){callers.items[j], enclosing_function(callers.items[j])});
    }
    for (uint32_t i = 0; i < barriers->count; i++) barriers->has_top_level |= !barriers->items[i].function;
    if (barriers->count) qsort(barriers->items, barriers->count, sizeof(Barrier), compare_ends);
    return barriers;
}

// The first to end after `at` in its function or module, or else one that a loop brings round again; or NULL.
static const Node *next_barrier(Eval *e, const Barriers *barriers, const Node *at) {
    const Node *function = enclosing_function(at), *around = at, *loop = NULL;
    for (; around != function && around->parent; around = around->parent)
        if (is_loop(around)) loop = around;
    uint32_t low = 0, high = barriers->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (barriers->items[middle].node->span.end <= at->span.end)
            low = middle + 1;
        else
            high = middle;
    }
    for (; high < barriers->count && barriers->items[high].node->span.end <= around->span.end; high++) {
        if (barriers->items[high].function == function) return barriers->items[high].node;
        e->steps += high % 64 == 0;
    }
    while (loop && low-- && barriers->items[low].node->span.end > loop->span.start)
        if (barriers->items[low].function == function) return barriers->items[low].node;
    return NULL;
}

// One for each run of the code that reads it, an activation or a pass of a loop, up to each barrier.
static Host *snapshot_of(Eval *e, Host *changing, const void *run, const Node *barrier) {
    uint64_t key = hash_mix(hash_mix(key_of(changing), key_of(run)), key_of(barrier)) | 1;
    MapValue *known = map_slot(e->arena, &e->snapshots, key);
    if (known->pointer) return known->pointer;
    Host *snapshot = known->pointer = arena_copy(e->arena, changing, sizeof *changing);
    e->host_count++;
    snapshot->original = changing;
    snapshot->is_overwritten = barrier;
    snapshot->has_options = snapshot->is_busy = false;
    snapshot->options = (Values){0};
    snapshot->members = (Map){0};
    Path *path = changing->path ? arena_copy(e->arena, changing->path, sizeof *path) : NULL;
    if (path) path->is_snapshot = true;
    snapshot->path = path;
    return snapshot;
}

static bool has_known_call(const Activation *activation) {
    return activation->call && activation->call->kind != NODE_FUNCTION && activation->call->kind != NODE_CLASS;
}

// After any call of the function, for one that the evaluator has run without going through a call.
static const Node *barrier_after_calls(Eval *e, const Barriers *barriers, const Node *function, int depth) {
    Nodes callers = function && depth ? callers_of(e, function) : (Nodes){0};
    const Node *barrier = NULL;
    for (uint32_t i = 0; !barrier && i < callers.count && i < MOST_CALLS_FOLLOWED; i++) {
        if (!runs_at_once(callers.items[i], function)) continue;
        barrier = next_barrier(e, barriers, callers.items[i]);
        if (!barrier) barrier = barrier_after_calls(e, barriers, enclosing_function(callers.items[i]), depth - 1);
    }
    return barrier;
}

Value read_changing(Eval *e, Host *changing) {
    if (e->now.gpu || e->now.reads || !changing->writes.count) return host_value(changing);
    const Barriers *barriers = barriers_of(e, changing);
    if (!barriers->count) return host_value(changing);
    const Activation *reader = e->now.env->activation, *activation = reader;
    for (const Node *at = e->now.at; !activation->gpu; at = activation->call, activation = activation->caller) {
        const Node *barrier = next_barrier(e, barriers, at);
        if (barrier && is_repeated_in(at, activation->function) && activation == reader)
            return host_value(snapshot_of(e, changing, e->now.env, barrier));
        if (!barrier && !has_known_call(activation))
            barrier = barrier_after_calls(e, barriers, activation->function, DEEPEST_CALLER);
        if (barrier) return host_value(snapshot_of(e, changing, activation, barrier));
        if (!has_known_call(activation)) break;
    }
    if (!changing->assigned_elsewhere.start || (reader->function && reader->function != changing->home))
        return host_value(changing);
    // Modules that are loaded with no write between them see one value.
    return host_value(snapshot_of(e, changing, reader->function || barriers->has_top_level ? reader : NULL, NULL));
}
