// Classes, their instances, and enums.
#include "eval/typegpu/typegpu.h"

static bool is_constructor_member(const Node *member) {
    return member->kind == NODE_PROPERTY && member->flags & FLAG_METHOD && is_constructor(member->value);
}

static Value method_closure(Eval *e, Closure *class, const Node *function, const Atom *name) {
    Closure method = {.node = function, .env = class->env, .name.text = name, .class = class};
    return pointer_value(VALUE_CLOSURE, arena_copy(e->arena, &method, sizeof method));
}

static void add_method(Eval *e, Closure *class, const Node *member) {
    const Atom *key = eval_key(e, member);
    Object *holder = member->flags & FLAG_STATIC ? class->statics : class->prototype;
    if (!key) return;
    if (member->flags & FLAG_SETTER) {
        map_put(e->arena, &holder->setters, key, key);
        return;
    }
    set_property(e, holder, key, method_closure(e, class, member->value, key));
    find_property(holder, key)->is_getter = member->flags & FLAG_GETTER;
}

bool has_setter(const Object *object, const Atom *key) {
    return object && (map_get(&object->setters, key) || has_setter(object->prototype, key));
}

// Field initialisers run as if in a method with no variables of its own.
static void add_fields(Eval *e, Closure *class, Value self, Object *holder, int wanted) {
    Focus outer = e->now;
    Activation *activation = new_activation(e, class->node, self);
    activation->closure = method_closure(e, class, class->node, NULL).closure;
    enter_activation(e, class->env, activation);
    if (wanted != FLAG_STATIC) note_activation(e);
    for (const Node *member = class->node->members; member; member = member->next) {
        if (member->kind != NODE_PROPERTY || (member->flags & (FLAG_STATIC | FLAG_METHOD)) != wanted) continue;
        const Atom *key = eval_key(e, member);
        if (!key || (!member->value && find_property(holder, key))) continue;
        Value value = member->value ? defer(e, member->value) : UNDEFINED;
        if (!set_static_member(e, object_value(holder), string_value(key), value)) set_property(e, holder, key, value);
        if (member->annotation) map_put(e->arena, &holder->annotations, key, member->annotation);
    }
    e->now = outer;
}

Value eval_class(Eval *e, const Node *node) {
    Focus outer = e->now;
    e->now.at = node;
    enter_scope(e, node->scope);
    Value value = new_closure(e, node);
    Closure *class = value.closure;
    const Binding *own_name = node->id ? node->id->binding : NULL;
    if (own_name && own_name->scope == node->scope) e->now.env->slots[own_name->slot] = value;
    class->base = node->base ? eval_expression(e, node->base) : UNDEFINED;
    class->prototype = new_own_object(e, OBJECT_PLAIN);
    set_property(e, class->prototype, atom(e, "constructor"), value);
    class->statics = new_object(e, OBJECT_PLAIN);
    if (class->base.kind == VALUE_CLOSURE) {
        class->prototype->prototype = class->base.closure->prototype;
        class->statics->prototype = class->base.closure->statics;
    }
    for (const Node *member = node->members; member; member = member->next)
        if (member->kind == NODE_PROPERTY && member->flags & FLAG_METHOD && !is_constructor_member(member))
            add_method(e, class, member);
    add_fields(e, class, value, class->statics, FLAG_STATIC);
    e->now = outer;
    return value;
}

static void initialise(Eval *e, Value class, Value self, Value *arguments, uint32_t count) {
    if (class.kind == VALUE_HOST) self.object->unknown_rest = class.host;
    if (class.kind != VALUE_CLOSURE || class.closure->node->kind != NODE_CLASS || !descend(e)) return;
    const Node *member = class.closure->node->members;
    while (member && !is_constructor_member(member)) member = member->next;
    if (member) {
        run_function(e, method_closure(e, class.closure, member->value, NULL).closure, self, arguments, count);
    } else {
        e->depth += CALL_DEPTH_COST;
        initialise(e, class.closure->base, self, arguments, count);
        add_fields(e, class.closure, self, self.object, 0);
        e->depth -= CALL_DEPTH_COST;
    }
    e->depth--;
}

static void add_own_fields(Eval *e, const Activation *constructor) {
    for (const Node *parameter = constructor->function->parameters; parameter; parameter = parameter->next)
        if (parameter->flags & FLAG_FIELD_PARAMETER && parameter->target->kind == NODE_IDENTIFIER)
            set_property(e, constructor->self.object, parameter->target->name, defer(e, parameter->target));
    add_fields(e, constructor->closure->class, constructor->self, constructor->self.object, 0);
}

// The instance counts as made in its innermost constructor, whose callers are the others.
void begin_constructor(Eval *e) {
    Activation *activation = e->now.env->activation;
    if (activation->self.kind != VALUE_OBJECT) return;
    activation->self.object->maker = activation;
    if (!activation->closure->class->node->base) add_own_fields(e, activation);
}

static const Activation *method_activation(const Eval *e) {
    const Activation *activation = e->now.env->activation;
    while (activation->closure && !activation->closure->class) activation = activation->closure->env->activation;
    return activation->closure ? activation : NULL;
}

Value call_super(Eval *e, Value *arguments, uint32_t count) {
    const Activation *constructor = method_activation(e);
    if (!constructor || constructor->self.kind != VALUE_OBJECT || !is_constructor(constructor->function))
        return fail(e, "call it in a constructor", "`super` cannot be called here");
    initialise(e, constructor->closure->class->base, constructor->self, arguments, count);
    add_own_fields(e, constructor);
    return constructor->self;
}

Value super_member(Eval *e, const Atom *key) {
    const Activation *method = method_activation(e);
    if (!method) return fail(e, "use it in a class's method", "`super` means nothing here");
    Value base = method->closure->class->base;
    if (base.kind != VALUE_CLOSURE || !base.closure->prototype || method->self.kind == VALUE_CLOSURE)
        return get_member(e, base, key);
    Value member = read_inherited(e, base.closure->prototype, method->self, key);
    return member.kind == VALUE_UNSET ? UNDEFINED : member;
}

enum { INSTANCE_STEPS = 32 }; // so that making them endlessly runs out of steps before memory

Value construct(Eval *e, Value class, Value *arguments, uint32_t count) {
    bool is_array = class.kind == VALUE_NAMESPACE && class.namespace->run == array_of_length;
    if (e->now.gpu && class.kind != VALUE_ERROR && !is_array)
        return fail(e, "use an object literal or a schema, or make the instance outside the GPU function",
                    "`new` cannot be used on the GPU");
    if (class.kind != VALUE_CLOSURE) return call_value(e, class, UNDEFINED, arguments, count);
    if (class.closure->node->kind != NODE_CLASS)
        return fail(e, NULL, "`new` on a plain function is run only by the app");
    Object *instance = new_object(e, OBJECT_PLAIN);
    e->steps += INSTANCE_STEPS;
    instance->prototype = class.closure->prototype;
    initialise(e, class, object_value(instance), arguments, count);
    return object_value(instance);
}

Value eval_enum(Eval *e, const Node *node) {
    Object *object = new_object(e, OBJECT_PLAIN);
    object->site = object->package ? object->site : node;
    Env *outer = enter_scope(e, node->scope);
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
    e->now.env = outer;
    return object_value(object);
}
