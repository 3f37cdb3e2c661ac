// Code of the project that the analysis cannot read where it runs: text that is evaluated, modules that are loaded by a
// computed name, and decorators. Each is taken to do the worst that it can with what it is able to reach.
#include "eval/flow/graph.h"

// Text can write every property of what it reaches, and call it to reach more.
static void on_exposed(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (!thing->site) return;
    flow_record_write(flow, thing, flow->keys.every, watcher->node);
    flow_copy(flow, flow_field(flow, thing, flow->keys.every), watcher->watched);
    if (thing->kind == THING_FUNCTION) flow_copy(flow, thing->callable->result, watcher->watched);
}

static void expose_names(const Walk *w, const Node *call, Cell *exposed) {
    for (const Scope *scope = scope_around(call); scope; scope = scope->parent)
        for (uint32_t i = 0; i < scope->bindings.count; i++)
            if (may_evaluate_name(call, scope->bindings.items[i]->name))
                flow_copy(w->flow, flow_variable(w->flow, scope->bindings.items[i]), exposed);
    flow_copy(w->flow, w->self, exposed);
}

// Only a direct `eval` sees the names around it. Other text has the globals, and so all that has escaped.
static void evaluate_text(const Walk *w, const Node *call) {
    flow_record_write(w->flow, w->flow->outside, w->flow->keys.every, call);
    if (!is_direct_eval(call)) return;
    Cell *exposed = flow_cell(w->flow);
    exposed->is_exact = true;
    flow_watch(w->flow, exposed, (Watcher){.react = on_exposed, .node = call});
    expose_names(w, call, exposed);
}

static void require_module(const Walk *w, const Call *call, const Node *specifier) {
    ImportSource source = {specifier->name, specifier->span, import_kind(specifier->name, NULL)};
    Cell *module = flow_import(w->flow, w->module, arena_copy(w->flow->arena, &source, sizeof source));
    flow_copy(w->flow, module, call->result);
}

static bool loads_modules(const Node *callee) {
    if (callee->kind == NODE_MEMBER && callee->object->kind == NODE_META) return is_named_like(callee, "glob*");
    return callee->kind == NODE_META || node_is_global(callee, "require");
}

// As in `window.eval(text)` and `(0, eval)(text)`.
static bool evaluates_text(const Node *callee) {
    if (callee->kind == NODE_BINARY && callee->op == JS_COMMA) callee = callee->right;
    if (callee->kind == NODE_MEMBER &&
        (node_is_global(callee->object, "window") || node_is_global(callee->object, "globalThis")))
        return atom_is(callee->name, "eval");
    return node_is_global(callee, "eval") || node_is_global(callee, "Function");
}

void flow_call_unseen(const Walk *w, const Call *call) {
    const Node *callee = call->node->callee, *first = call->node->arguments;
    if (evaluates_text(callee)) evaluate_text(w, call->node);
    if (!loads_modules(callee)) return;
    if (callee->kind == NODE_IDENTIFIER && first && first->kind == NODE_STRING)
        require_module(w, call, first);
    else
        w->flow->loads_any_module = true;
}

static void on_replacement(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (thing->kind == THING_CLASS)
        flow_record_write(flow, flow_thing(flow, watcher->node, THING_PROTOTYPE), flow->keys.every, watcher->node);
}

static void on_decorated(Flow *flow, const Watcher *watcher, Thing *thing) {
    flow_record_write(flow, thing, watcher->key, watcher->node);
}

static void mark_decorated(Flow *flow, Cell *holders, const Atom *key, const Node *node) {
    flow_watch(flow, holders, (Watcher){.react = on_decorated, .key = key, .node = node});
}

// A decorator gets hold of the class and its instances as outside code does. It writes what it stands on: a member, or
// any field. One that gives another class replaces the methods too.
void flow_decorate(const Walk *w, const Node *node, Thing *class) {
    Flow *flow = w->flow;
    Cell *instances = class->callable->self, *outside = flow_outside(flow);
    flow_copy(flow, flow_either(flow, class->alone, instances), flow->escaped);
    for (const Node *decorator = node->decorators; decorator; decorator = decorator->next) {
        Cell *function = flow_walk(w, decorator);
        flow_copy(flow, function, flow->escaped);
        flow_watch(flow, flow_invoke(flow, NULL, function, NULL, &outside, 1),
                   (Watcher){.react = on_replacement, .node = node});
    }
    if (node->flags & FLAG_DECORATED)
        mark_decorated(flow, flow_either(flow, class->alone, instances), flow->keys.any, node);
    for (const Node *member = node->members; member; member = member->next) {
        if (!(member->flags & FLAG_DECORATED)) continue;
        Cell *holders = member->flags & FLAG_STATIC   ? class->alone
                        : member->flags & FLAG_METHOD ? flow_thing(flow, node, THING_PROTOTYPE)->alone
                                                      : instances;
        mark_decorated(flow, holders, flow_key(flow, member->key, member->flags & FLAG_COMPUTED), member);
    }
}
