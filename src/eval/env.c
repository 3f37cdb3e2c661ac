// Scopes, and the expressions that wait in them until they are needed.
#include "eval/evaluator.h"

Env *new_env(Eval *e, Env *parent, const Scope *scope) {
    Env *env = arena_zeroed(e->arena, sizeof(Env) + scope->bindings.count * sizeof(Value));
    env->parent = parent;
    env->scope = scope;
    env->activation = parent ? parent->activation : NULL;
    return env;
}

Env *enter_scope(Eval *e, const Scope *scope) {
    Env *outer = e->now.env;
    if (scope) e->now.env = new_env(e, outer, scope);
    return outer;
}

void enter_activation(Eval *e, Env *parent, Activation *activation) {
    Scope scope = {.parent = (Scope *)parent->scope, .module = parent->scope->module};
    e->now.env = new_env(e, parent, arena_copy(e->arena, &scope, sizeof scope));
    e->now.env->activation = activation;
}

Env *module_env(Eval *e, Module *module) {
    Env *env = map_get(&e->module_envs, module);
    if (env) return env;
    env = new_env(e, NULL, module->scope);
    env->activation = arena_new(e->arena, Activation);
    env->activation->self = UNDEFINED;
    map_put(e->arena, &e->module_envs, module, env);
    return env;
}

Env *missing_env(Eval *e, const Scope *scope) {
    return scope->parent ? new_env(e, find_env(e, scope->parent), scope) : module_env(e, scope->module);
}

Value *find_slot(Eval *e, const Binding *binding, Env **owner) {
    *owner = find_env(e, binding->scope);
    return &(*owner)->slots[binding->slot];
}

Value eval_as_host(Eval *e, const Node *node, Env *env) {
    Focus outer = e->now;
    e->now = host_focus(env, node);
    Value value = eval_expression(e, node);
    e->now = outer;
    return value;
}

Value defer(Eval *e, const Node *node) {
    bool is_trivial = node->kind <= NODE_NULL || node->kind == NODE_HOLE || node->kind == NODE_FUNCTION;
    if (is_trivial || e->now.reads || (e->probe && e->now.is_settling) || e->now.env->activation->is_eager)
        return eval_expression(e, node);
    Thunk thunk = {node, e->now.env, e->now.is_settling, UNSET};
    return pointer_value(VALUE_THUNK, arena_copy(e->arena, &thunk, sizeof thunk));
}

Value fail_for_cycle(Eval *e, const char *name) {
    return as_mistake(fail(e, "define it without itself", "`%s` is used before it has a value", name));
}

Value run_thunk(Eval *e, Thunk *thunk) {
    if (thunk->value.kind == VALUE_PENDING) return fail_for_cycle(e, source_text(e, thunk->node));
    if (thunk->value.kind == VALUE_UNSET) {
        Focus outer = e->now;
        e->now = (Focus){.env = thunk->env, .at = thunk->node, .is_settling = thunk->is_settling};
        thunk->value = value_of_kind(VALUE_PENDING);
        e->depth++; // for the frames that lead here from the expression that reads it
        thunk->value = eval_expression(e, thunk->node);
        e->depth--;
        e->now = outer;
    }
    return thunk->value;
}
