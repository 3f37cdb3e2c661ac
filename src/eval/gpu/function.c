// Building one function, again and again until its types settle, and building a body in its caller's place.
#include "eval/typegpu/typegpu.h"

enum { MOST_ATTEMPTS = 256 };

void begin_function(Eval *e, Gpu *gpu, IrFunction *function) {
    *gpu = (Gpu){.caller = e->now.gpu, .call = e->now.at, .outer = e->now, .reads.bindings = e->now.slots};
    gpu->builder = ir_builder_at_end(e->program->module, function, function->body);
}

void begin_attempt(Eval *e, Gpu *gpu) {
    IrFunction *function = gpu->builder.function;
    if (gpu->attempts++) ir_function_clear(e->program->module, function);
    ir_enter(&gpu->builder, function->body);
    gpu->own_body = (Body){0};
    gpu->body = &gpu->own_body;
    gpu->diagnostics.count = 0;
    gpu->occurrences = gpu->loose = gpu->quotients = gpu->optionals = gpu->incidental = (Map){0};
    gpu->has_learnt = gpu->has_failed = false;
    e->now = (Focus){
        .env = gpu->outer.env, .at = gpu->outer.at, .gpu = gpu, .slots = gpu->outer.slots, .reads = &gpu->reads};
}

bool end_attempt(Eval *e, Gpu *gpu) {
    bool goes_again = gpu->has_learnt && gpu->attempts < MOST_ATTEMPTS && e->steps < MOST_STEPS;
    if (gpu->has_learnt && !goes_again && !gpu->has_failed)
        fail(e, "start its variables from casts, such as `d.f32(0)`", "the types in this function do not settle");
    e->now = gpu->outer;
    return goes_again;
}

void pass_on_diagnostics(Eval *e, const Diagnostics *diagnostics) {
    for (uint32_t i = 0; i < diagnostics->count; i++) keep_diagnostic(e, diagnostics->items[i]);
}

static bool can_build(Eval *e, const Node *function) {
    if (function->flags & (FLAG_ASYNC | FLAG_GENERATOR))
        fail_at(e, function, "a shader cannot wait: compute the value first, and pass it in",
                function->flags & FLAG_ASYNC ? "a GPU function cannot be `async`"
                                             : "a GPU function cannot be a generator");
    else if (e->gpu_calls >= MOST_GPU_CALLS)
        fail(e, "look for endless recursion", "calls nest more than %d deep", MOST_GPU_CALLS);
    else
        return true;
    return false;
}

void build_body(Eval *e, Value function, Value self, Value *arguments, uint32_t count) {
    function = settle(e, function);
    if (function.kind != VALUE_CLOSURE || function.closure->node->kind != NODE_FUNCTION) {
        build_return(e, call_value(e, function, self, arguments, count));
        return;
    }
    const Node *node = function.closure->node;
    if (!can_build(e, node)) {
        build_return(e, POISON);
        return;
    }
    e->gpu_calls++;
    activate(e, function.closure, self);
    e->now.at = node;
    bind_parameters(e, node, arguments, count);
    bool is_block = node->body->kind == NODE_BLOCK;
    if (is_block) build_statements(e, node->body->items);
    e->now.at = is_block ? node : node->body;
    if (!e->now.gpu->body->has_result) build_return(e, is_block ? UNDEFINED : eval_expression(e, node->body));
    number_uses(e, NULL);
    e->gpu_calls--;
}

bool is_running(const Eval *e, const Closure *closure) {
    for (const Activation *activation = e->now.env->activation; activation && activation->gpu;
         activation = activation->caller)
        if (activation->function == closure->node) return true;
    return false;
}

bool is_value_used(Eval *e, const Node *expression) {
    const Node *user = expression->parent;
    bool is_passed_on = (user->kind == NODE_CONDITIONAL && user->test != expression) ||
                        (user->kind == NODE_BINARY && user->op >= JS_AND && user->right == expression);
    if (is_passed_on) return is_value_used(e, user);
    bool is_returned = user->kind == NODE_RETURN || (user->kind == NODE_FUNCTION && user->body == expression);
    return is_returned ? !e->now.gpu->body->is_result_ignored : is_result_used(expression);
}

// Other methods use what their callbacks give, even in a statement.
bool ignores_result(Eval *e, const Node *call) {
    if (call->kind != NODE_CALL) return false;
    if (call->callee->kind == NODE_MEMBER) return atom_is(call->callee->name, "forEach");
    return !is_value_used(e, call);
}

// With one way out, at its end, the body needs no scope, and its result can be anything.
Value inline_call(Eval *e, Closure *closure, Value self, Value *arguments, uint32_t count) {
    Gpu *gpu = e->now.gpu;
    if (gpu->has_failed && is_running(e, closure)) return POISON;
    Focus outer = e->now;
    Body *outer_body = gpu->body, body = {.is_in_line = !returns_early(e, closure->node), .result = POISON};
    body.is_result_ignored = ignores_result(e, e->now.at);
    body.may_give_nothing = expects_missing(e, e->now.at);
    body.is_asked_about = is_asked_about(e, e->now.at, false);
    if (!body.is_in_line) body.scope = open_region(e, OP_SCOPE, NULL);
    gpu->body = &body;
    build_body(e, pointer_value(VALUE_CLOSURE, closure), self, arguments, count);
    gpu->body = outer_body;
    e->now = outer;
    if (body.is_in_line) return body.result;
    const Arm *only = body.returns.count == 1 ? &body.returns.items[0] : NULL;
    if (!only || only->jump->block != ir_block(body.scope, 0)) return join_arms(e, body.scope, &body.returns);
    ir_remove(only->jump);
    close_scope(e, body.scope, false);
    return only->value;
}
