// TypeScript's enums and namespaces. Declarations of one name make one object.
#include "eval/evaluator.h"

static void add_constants(Eval *e, Object *object, const Node *node) {
    Value next = number_value(0);
    uint32_t slot = 0;
    for (const Node *member = node->members; member; member = member->next) {
        Value value = member->value ? eval_expression(e, member->value) : next;
        set_property(e, object, member->key->name, value);
        if (value.kind == VALUE_NUMBER) set_property(e, object, to_string(e, value), string_value(member->key->name));
        if (node->scope && slot < node->scope->bindings.count &&
            node->scope->bindings.items[slot]->declaration == member)
            e->now.env->slots[slot++] = value;
        next = value.kind == VALUE_NUMBER ? number_value(value.number + 1) : value;
    }
}

static void add_declarations(Eval *e, Object *object, const Binding *binding);

// `namespace A.B` adds to the `B` of an earlier `A`.
static void add_exports(Eval *e, Object *object, const Scope *scope) {
    for (uint32_t i = 0; i < scope->bindings.count; i++) {
        const Binding *binding = scope->bindings.items[i];
        if (!binding->is_exported || binding->kind == BINDING_TYPE) continue;
        bool can_merge = binding->kind == BINDING_ENUM || binding->kind == BINDING_NAMESPACE;
        const Property *earlier = can_merge ? find_property(object, binding->name) : NULL;
        Value merged = earlier ? force(e, earlier->value) : UNSET;
        if (merged.kind == VALUE_OBJECT)
            add_declarations(e, merged.object, binding);
        else
            set_property(e, object, binding->name, defer(e, binding->id));
    }
}

static void add_declaration(Eval *e, Object *object, const Node *node) {
    Env *outer = enter_scope(e, node->scope);
    if (node->kind == NODE_ENUM)
        add_constants(e, object, node);
    else
        add_exports(e, object, node->scope);
    e->now.env = outer;
}

// The name has its value from the start, since a member may be read through it by a later one.
static void add_declarations(Eval *e, Object *object, const Binding *binding) {
    Env *owner;
    *find_slot(e, binding, &owner) = object_value(object);
    add_declaration(e, object, binding->declaration);
    for (const Node *use = binding->references; use; use = use->next_reference) {
        const Node *other = use->parent;
        if ((other->kind == NODE_ENUM || other->kind == NODE_NAMESPACE) && other->id == use)
            add_declaration(e, object, other);
    }
}

Value eval_enum_or_namespace(Eval *e, const Node *node) {
    Object *object = (node->kind == NODE_ENUM ? new_object : new_own_object)(e, OBJECT_PLAIN);
    if (object->maker && !object->package) object->site = node;
    add_declarations(e, object, node->id->binding);
    return object_value(object);
}
