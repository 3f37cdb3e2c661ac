// Calls of host code that finish later: an `async` function, or the callback of `then`.
//
// The evaluator runs them at once, and takes a promise for its value. That is right where the caller waits for it.
// Where it does not, the callee may find what it reads changed, and a test sees the promise and not the value.
#include "eval/evaluator.h"

// Also inside `await Promise.all(list.map(…))`.
static bool is_awaited(const Node *call) {
    while (call->parent && call->kind != NODE_AWAIT && (call->kind != NODE_FUNCTION || is_array_call(call->parent)))
        call = call->parent;
    return call->kind == NODE_AWAIT;
}

static bool tests_result(const Node *call) {
    const Node *user = call->parent;
    if (user && is_tested(call) && (user->kind != NODE_BINARY || user->left == call)) return true;
    const Atom *method = method_name(call);
    return atom_is(method, "filter") || atom_is(method, "some") || atom_is(method, "every") ||
           (method && str_starts_with(atom_str(method), "find"));
}

Value as_promised(Eval *e, const Activation *callee, Value result, bool may_find_changes) {
    if (callee->function->flags & FLAG_ASYNC && tests_result(callee->call))
        return fail(e, NULL, "this tests a promise, which it does not wait for");
    if (!may_find_changes || is_awaited(callee->call)) return result;
    return doubt_value(e, result, callee->call, "this finishes after its caller has gone on");
}
