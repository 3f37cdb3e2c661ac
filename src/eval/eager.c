// Which calls of host code cannot be evaluated by need.
//
// Waiting is right while nothing changes what a declaration reads. But a function that is run in order may call another
// and then write to what it gave it. Such a callee is *eager*: it evaluates all its declarations and members at once.
#include "eval/evaluator.h"

enum { DEEPEST_SEARCH = 4, MOST_ITEMS_SEARCHED = 8 }; // the elements of a long list tend to come from one site

// Whether one of the callers is yet to run it.
static bool is_ahead(const Activation *callee, const Node *write) {
    const Node *home = home_function(write);
    for (; callee->caller; callee = callee->caller) {
        if (!callee->caller->runs_in_order || home_of(callee->caller) != home) continue;
        if (write->parent->span.end > callee->call->span.start || is_repeated_in(write, home)) return true;
    }
    return false;
}

static bool sees_caller(const Activation *callee, const Closure *closure) {
    for (const Env *env = closure->env; env; env = env->parent)
        for (const Activation *caller = callee->caller; caller && env->activation->runs_in_order;
             caller = caller->caller)
            if (caller == env->activation) return true;
    return false;
}

static bool may_change(Eval *e, const Activation *callee, Value value, int depth) {
    if (value.kind == VALUE_THUNK) value = value.thunk->value;
    if (value.kind == VALUE_CLOSURE) return sees_caller(callee, value.closure);
    if (value.kind != VALUE_OBJECT || !value.object->maker || !depth) return false;
    const Object *object = value.object;
    Nodes writes = flow_writes(e->flow, object->site, NULL);
    e->steps += 1 + writes.count / 8;
    for (uint32_t i = 0; i < writes.count; i++)
        if (is_ahead(callee, writes.items[i])) return true;
    for (uint32_t i = 0; i < object->properties.count; i++)
        if (may_change(e, callee, object->properties.items[i].value, depth - 1)) return true;
    for (uint32_t i = 0; i < object->items.count && i < MOST_ITEMS_SEARCHED; i++)
        if (may_change(e, callee, object->items.items[i], depth - 1)) return true;
    return false;
}

bool must_be_eager(Eval *e, const Activation *callee, const Value *arguments, uint32_t count) {
    if (!callee->caller->is_eager) return false;
    for (uint32_t i = 0; i < count; i++)
        if (may_change(e, callee, arguments[i], DEEPEST_SEARCH)) return true;
    return sees_caller(callee, callee->closure) || may_change(e, callee, callee->self, DEEPEST_SEARCH);
}
