// Calling contexts: the environments in which a node can be evaluated.
//
// They start as the activations of the function around the node (callers.c), and go down through its statements. A
// loop whose passes are known gives one for each pass, and an arm that a static condition rules out gives none.
#include "eval/context.h"

void add_context(Eval *e, Envs *contexts, Env *env) {
    if (contexts->count < MOST_CONTEXTS)
        vec_push(e->arena, contexts, env);
    else
        e->has_lost_contexts = true;
}

const Node *owner_of(const Node *node) {
    const Node *parent = node->parent;
    if (parent->kind == NODE_FUNCTION) return parent;
    bool is_field =
        parent->kind == NODE_PROPERTY && !(parent->flags & (FLAG_METHOD | FLAG_STATIC)) && node == parent->value;
    return is_field && parent->parent->kind == NODE_CLASS ? parent->parent : NULL;
}

// A scope that is entered here has not been run, whatever its function's activation has done.
static void enter_unrun_scope(Eval *e, const Scope *scope) {
    if (!scope) return;
    enter_scope(e, scope);
    Activation *activation = e->now.env->activation;
    if (!activation->runs_in_order) return;
    e->now.env->activation = arena_copy(e->arena, activation, sizeof *activation);
    e->now.env->activation->runs_in_order = e->now.env->activation->is_eager = false;
    e->now.env->activation->caller = NULL;
}

static void enter_passes(Eval *e, const Node *loop, Envs *contexts) {
    Env *outer = e->now.env;
    Values items = {0};
    if (!list_passes(e, loop, as_filled(e, eval_expression(e, loop->iterable)), &items)) {
        Value unknown = failure(e);
        items.count = 0;
        vec_push(e->arena, &items, unknown);
    }
    for (uint32_t i = 0; i < items.count; i++, e->now.env = outer) {
        enter_unrun_scope(e, loop->scope);
        if (loop->init->kind == NODE_VARIABLES) bind_pattern(e, loop->init->items->target, items.items[i]);
        add_context(e, contexts, e->now.env);
    }
}

static bool only_steps_itself(const Node *loop) {
    for (uint32_t i = 0; i < loop->scope->bindings.count; i++)
        for (const Node *use = loop->scope->bindings.items[i]->references; use; use = use->next_reference)
            if (use->flags & FLAG_ASSIGNED && use->span.start >= loop->loop_body->span.start) return false;
    return true;
}

// In one pass of a counted loop its counters are static. False if the passes cannot be listed.
static bool enter_counted(Eval *e, const Node *loop, Envs *contexts) {
    if (!loop->scope || !loop->condition || !loop->step || !only_steps_itself(loop)) return false;
    uint32_t first = contexts->count;
    enter_unrun_scope(e, loop->scope);
    for (e->now.env->is_one_pass = true; contexts->count < MOST_CONTEXTS;) {
        Value condition = eval_condition(e, loop->condition);
        if (condition.kind != VALUE_BOOLEAN) break;
        if (!condition.boolean) return true;
        add_context(e, contexts, e->now.env);
        renew_scope(e, loop->scope);
        eval_expression(e, loop->step);
    }
    contexts->count = first;
    return false;
}

static bool is_ruled_out(Eval *e, const Node *node, const Node *child) {
    bool is_choice = node->kind == NODE_IF || node->kind == NODE_CONDITIONAL;
    bool is_logical = node->kind == NODE_BINARY && (node->op == JS_AND || node->op == JS_OR);
    if ((!is_choice && !is_logical) || child == node->test) return false;
    Value condition = eval_condition(e, node->test);
    return condition.kind == VALUE_BOOLEAN &&
           condition.boolean != (is_choice ? child == node->then : node->op == JS_AND);
}

// From a context of `node` to those of its child.
static void enter_child(Eval *e, const Node *node, const Node *child, Envs *contexts) {
    Env *outer = e->now.env;
    bool is_body = is_loop(node) && child == node->loop_body;
    if (is_body && (node->kind == NODE_FOR_OF || node->kind == NODE_FOR_IN)) {
        enter_passes(e, node, contexts);
    } else if (!(is_body && node->kind == NODE_FOR && enter_counted(e, node, contexts)) &&
               !is_ruled_out(e, node, child)) {
        bool has_scope = node->kind == NODE_BLOCK || node->kind == NODE_FOR || node->kind == NODE_SWITCH ||
                         node->kind == NODE_NAMESPACE;
        e->now.env = outer;
        Env *run = has_scope && node->scope ? map_get(&outer->activation->blocks, node->scope) : NULL;
        if (run)
            e->now.env = run;
        else if (has_scope)
            enter_unrun_scope(e, node->scope);
        add_context(e, contexts, e->now.env);
    }
}

static Envs starting_contexts(Eval *e, const Node *top, uint32_t from, Purpose purpose) {
    Envs contexts = {0};
    if (!top->parent) {
        add_context(e, &contexts, module_env(e, top->scope->module));
        return contexts;
    }
    // The shader may be used before or after what follows the node has run.
    contexts = activations_of(e, owner_of(top), purpose);
    for (uint32_t i = 0; i < contexts.count; i++) {
        Activation *activation = contexts.items[i]->activation;
        uint32_t count = activation->skipped.count;
        if (activation->runs_in_order) skip_in(e, activation, (Span){from, top->span.end});
        e->cut_count += activation->skipped.count > count;
    }
    return contexts;
}

Envs find_contexts(Eval *e, const Node *node, Purpose purpose) {
    Nodes chain = {0};
    uint32_t from = node->span.end;
    for (; node->parent && !owner_of(node); node = node->parent) {
        vec_push(e->arena, &chain, node);
        if (is_loop(node)) from = node->span.start;
    }
    Envs contexts = starting_contexts(e, node, from, purpose);
    Focus outer = e->now;
    for (uint32_t level = chain.count; level--;) {
        const Node *child = chain.items[level];
        if (!child->parent->parent) continue;
        Envs inner = {0};
        for (uint32_t i = 0; i < contexts.count; i++) {
            e->now = (Focus){.env = contexts.items[i], .at = child->parent};
            enter_child(e, child->parent, child, &inner);
        }
        contexts = inner;
    }
    e->now = outer;
    return contexts;
}

Envs contexts_of(Eval *e, const Node *node) {
    return find_contexts(e, node, FOR_HOME);
}
