// Classes and their instances.
#include "eval/typegpu/typegpu.h"

static bool is_class(Value value) {
    return value.kind == VALUE_CLOSURE && value.closure->node->kind == NODE_CLASS;
}

// Two classes' private members of one name are different members, but an object has one table.
static Value unless_shadowing(Eval *e, const Closure *class, const Atom *key, Value value) {
    for (Value base = class->base; is_private(key) && is_class(base) && ++e->steps < MOST_STEPS;
         base = base.closure->base)
        if (declares_member(base.closure->node, key))
            return fail(e, NULL, "a base class has a `%s` of its own, so this is left to the app", key->text);
    return value;
}

static Value method_closure(Eval *e, Closure *class, const Node *function, const Atom *name) {
    return closure_value(e, (Closure){.node = function, .env = class->env, .name.text = name, .class = class});
}

static void add_method(Eval *e, Closure *class, const Node *member) {
    const Atom *key = eval_key(e, member);
    Object *holder = member->flags & FLAG_STATIC ? class->statics : class->prototype;
    if (!key) return;
    if (member->flags & FLAG_SETTER) {
        map_put(e->arena, &holder->setters, key, key);
        return;
    }
    Value method = unless_shadowing(e, class, key, method_closure(e, class, member->value, key));
    set_property(e, holder, key, method);
    find_property(holder, key)->is_getter = member->flags & FLAG_GETTER && method.kind == VALUE_CLOSURE;
}

Object *prototype_of(Eval *e, Value value) {
    uint32_t length = 0;
    bool is_plain = is_object(value, OBJECT_PLAIN) && !value.object->unknown_rest && !value.object->owner;
    for (const Object *above = is_plain ? value.object : NULL; above; above = above->prototype) length++;
    if (length && length < MOST_TYPE_DEPTH) return value.object;
    fail_expecting(e, value, "a prototype", "a plain object");
    return NULL;
}

bool has_setter(const Object *object, const Atom *key) {
    return object && (map_get(&object->setters, key) || has_setter(object->prototype, key));
}

// Whether a field without a value clears an inherited one depends on TypeScript's options.
static void add_field(Eval *e, const Closure *class, Object *holder, const Node *member) {
    const Atom *key = eval_key(e, member);
    if (!key) return;
    const Property *old = find_property(holder, key);
    Value value = member->value ? defer(e, member->value) : UNDEFINED;
    if (old && !member->value) {
        if (!class->node->base || old->value.kind == VALUE_UNDEFINED) return;
        value = doubt_value(e, force(e, old->value), member, "this may clear the base class's field");
    }
    e->now.at = member;
    set_field(e, holder, key, unless_shadowing(e, class, key, value));
    if (member->annotation) map_put(e->arena, &holder->annotations, key, member->annotation);
}

// Field initialisers run as if in a method with no variables of its own.
static void add_fields(Eval *e, Closure *class, Value self, Object *holder, int wanted) {
    Focus outer = e->now;
    Activation *activation = new_activation(e, class->node, self);
    activation->closure = method_closure(e, class, class->node, NULL).closure;
    enter_activation(e, class->env, activation);
    activation->rank = ++e->latest_rank;
    activation->is_eager = must_be_eager(e, activation, NULL, 0);
    if (wanted != FLAG_STATIC) note_activation(e);
    for (const Node *member = class->node->members; member; member = member->next)
        if (member->kind == NODE_PROPERTY && (member->flags & (FLAG_STATIC | FLAG_METHOD)) == wanted)
            add_field(e, class, holder, member);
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
    class->prototype = (is_in_package(e->now.env) ? new_own_object : new_object)(e, OBJECT_PLAIN);
    class->prototype->is_prototype = true;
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

// Gives what the constructor returns.
static Value initialise(Eval *e, Value class, Value self, Value *arguments, uint32_t count) {
    if (class.kind == VALUE_HOST) self.object->unknown_rest = class.host;
    if (!is_class(class) || !descend(e)) return UNDEFINED;
    const Node *constructor = constructor_of(class.closure->node);
    Value result;
    if (constructor) {
        result = run_function(e, method_closure(e, class.closure, constructor, NULL).closure, self, arguments, count);
    } else {
        e->depth += CALL_DEPTH_COST;
        result = initialise(e, class.closure->base, self, arguments, count);
        add_fields(e, class.closure, self, self.object, 0);
        e->depth -= CALL_DEPTH_COST;
    }
    e->depth--;
    return !constructor || returns_value(constructor->body) ? result : UNDEFINED;
}

// Its parameters come before the fields, and the rest of its body after them.
static void add_own_fields(Eval *e, Activation *constructor) {
    constructor->rank = ++e->latest_rank;
    for (const Node *parameter = constructor->function->parameters; parameter; parameter = parameter->next)
        if (parameter->flags & FLAG_FIELD_PARAMETER && parameter->target->kind == NODE_IDENTIFIER)
            set_field(e, constructor->self.object, parameter->target->name, defer(e, parameter->target));
    add_fields(e, constructor->closure->class, constructor->self, constructor->self.object, 0);
    constructor->rank = ++e->latest_rank;
}

// The instance counts as made in its innermost constructor, whose callers are the others.
void begin_constructor(Eval *e) {
    Activation *activation = e->now.env->activation;
    if (activation->self.kind != VALUE_OBJECT) return;
    activation->self.object->maker = activation;
    if (!activation->closure->class->node->base) add_own_fields(e, activation);
}

static Activation *method_activation(const Eval *e) {
    Activation *activation = e->now.env->activation;
    while (activation->closure && !activation->closure->class) activation = activation->closure->env->activation;
    return activation->closure ? activation : NULL;
}

Value call_super(Eval *e, Value *arguments, uint32_t count) {
    Activation *constructor = method_activation(e);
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
    Value result = initialise(e, class, object_value(instance), arguments, count);
    if (result.kind == VALUE_HOST)
        return doubt_value(e, object_value(instance), e->now.at, "this may give another object");
    return is_primitive(result) ? object_value(instance) : result;
}
