// Objects that their module fills: `const taps = []; for (…) taps.push(…);`.
//
// Such an object is written after construction, so it is a host value. But if nothing sees it before the last of those
// statements, and nothing else writes it, every reader finds the same contents. Where a static value is required, the
// statements are therefore run, on a second copy.
#include "eval/evaluator.h"

static const Node *top_statement(const Node *node) {
    while (node->parent->parent) node = node->parent;
    return node;
}

static const Binding *top_level_constant(const Object *object) {
    const Node *user = object->site && !object->package ? object->site->parent : NULL;
    while (user && user->kind == NODE_CAST) user = user->parent;
    if (!user || user->kind != NODE_DECLARATOR || user->target->kind != NODE_IDENTIFIER) return NULL;
    const Binding *binding = user->target->binding;
    return binding->kind == BINDING_CONST && !binding->scope->parent ? binding : NULL;
}

// The top-level statements that make all the writes, in order; none if a function or another module makes one.
static Nodes filling_statements(Eval *e, const Binding *binding, Nodes writes) {
    Nodes statements = {0};
    for (uint32_t i = 0; i < writes.count; i++) {
        const Node *statement = top_statement(writes.items[i]);
        if (home_function(writes.items[i]) || statement->parent != binding->scope->module->body ||
            (statement->kind != NODE_EXPRESSION && statement->kind != NODE_IF && !is_loop(statement)))
            return (Nodes){0};
        if (!statements.count || vec_last(&statements) != statement) vec_push(e->arena, &statements, statement);
    }
    return statements;
}

static bool is_seen_unfinished(const Binding *binding, Nodes statements) {
    for (const Node *use = binding->references; use; use = use->next_reference) {
        bool is_harmless = use == binding->id || is_gpu_code(use) || use->span.start >= vec_last(&statements)->span.end;
        for (uint32_t i = 0; i < statements.count; i++) is_harmless |= top_statement(use) == statements.items[i];
        if (!is_harmless) return true;
    }
    return false;
}

static Value fill_again(Eval *e, const Binding *binding, Nodes statements) {
    Focus outer = e->now;
    Env *home = module_env(e, binding->scope->module);
    e->now = (Focus){.env = home, .at = binding->id};
    enter_activation(e, home, new_activation(e, binding->scope->module->body, UNDEFINED));
    e->now.env->activation->runs_in_order = e->now.env->activation->is_eager = true;
    Value *slot = &home->slots[binding->slot], original = *slot;
    Value copy = *slot = eval_expression(e, binding->declaration->value);
    for (uint32_t i = 0; i < statements.count; i++) run_alone(e, statements.items[i]);
    *slot = original;
    e->now = outer;
    return copy;
}

Object *filled_copy(Eval *e, Object *object) {
    if (object->filled) return object->filled;
    object->filled = object;
    const Binding *binding = top_level_constant(object);
    if (!binding) return object;
    Nodes statements = filling_statements(e, binding, flow_writes(e->flow, object->site, NULL));
    if (!statements.count || is_seen_unfinished(binding, statements)) return object;
    Value copy = fill_again(e, binding, statements);
    if (copy.kind != VALUE_OBJECT || changing_property(e, copy.object, NULL)) return object;
    return object->filled = copy.object->filled = copy.object;
}

Value as_filled(Eval *e, Value value) {
    if (value.kind == VALUE_OBJECT && new_keys(e, value.object)) value.object = filled_copy(e, value.object);
    return value;
}
