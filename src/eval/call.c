// Calls: their callees, their arguments, and the choice of who runs them.
#include "eval/typegpu/typegpu.h"

bool list_arguments(Eval *e, const Node *first, Values *values) {
    bool is_whole = true;
    values->capacity = list_length(first);
    values->items = arena_take(e->arena, values->capacity * sizeof(Value));
    for (const Node *node = first; node; node = node->next) {
        if (node->kind == NODE_SPREAD) {
            is_whole &= list_items(e, eval_expression(e, node->operand), values);
        } else {
            Value value = defer(e, node);
            vec_push(e->arena, values, value);
            is_whole &= value.kind != VALUE_ERROR;
        }
    }
    return is_whole;
}

Value closure_value(Eval *e, Closure closure) {
    return pointer_value(VALUE_CLOSURE, arena_copy(e->arena, &closure, sizeof closure));
}

Value new_closure(Eval *e, const Node *node) {
    return closure_value(e, (Closure){.node = node, .env = e->now.env, .name.text = node->id ? node->id->name : NULL});
}

bool is_callable(Value value) {
    if (value.kind != VALUE_ENTITY)
        return value.kind == VALUE_CLOSURE || value.kind == VALUE_NATIVE || value.kind == VALUE_SCHEMA;
    return value.entity->kind == ENTITY_FUNCTION || value.entity->kind == ENTITY_COMPTIME ||
           value.entity->kind == ENTITY_SHELL;
}

Activation *new_activation(Eval *e, const Node *function, Value self) {
    Activation *caller = e->now.env->activation, *activation = arena_new(e->arena, Activation);
    *activation =
        (Activation){.function = function, .caller = caller, .self = self, .gpu = e->now.gpu, .call = e->now.at};
    activation->is_settling = e->now.is_settling && !e->probe; // a context outlives the decisions that found it
    activation->guesses = caller->guesses + e->now.is_guessing;
    activation->project_call = is_in_package(e->now.env) ? caller->project_call : e->now.at;
    return activation;
}

void activate(Eval *e, Closure *closure, Value self) {
    const Node *node = closure->node;
    Activation *activation = new_activation(e, node, node->flags & FLAG_ARROW ? closure->env->activation->self : self);
    activation->closure = closure;
    e->now.is_guessing = false;
    Env *env = e->now.env = new_env(e, closure->env, node->scope);
    env->activation = activation;
    const Binding *own_name = node->id ? node->id->binding : NULL;
    if (own_name && own_name->scope == node->scope) env->slots[own_name->slot] = pointer_value(VALUE_CLOSURE, closure);
}

static Value parameter_value(Eval *e, const Node *parameter, Value given) {
    if (!parameter->value && parameter->target->kind == NODE_IDENTIFIER) return given;
    given = annotate(e, force(e, given), parameter->annotation);
    if (!parameter->value) return given;
    if (given.kind == VALUE_HOST && given.host->sample.kind == VALUE_UNSET && !e->now.gpu)
        given.host->sample = defer(e, parameter->value);
    return or_default(e, given, parameter->value);
}

void bind_parameters(Eval *e, const Node *function, const Value *arguments, uint32_t count) {
    uint32_t i = 0;
    for (const Node *parameter = function->parameters; parameter; parameter = parameter->next, i++) {
        if (parameter->target->kind == NODE_SPREAD)
            bind_pattern(e, parameter->target->operand,
                         new_array(e, i < count ? arguments + i : NULL, i < count ? count - i : 0));
        else
            bind_pattern(e, parameter->target, parameter_value(e, parameter, i < count ? arguments[i] : UNDEFINED));
    }
}

// A package that gives back the vector or matrix that it was given has filled it, in ways that the flow analysis
// does not see: `mat4.aim(eye, target, up, d.mat4x4f())`.
static Value call_host_function(Eval *e, Closure *closure, Value self, Value *arguments, uint32_t count) {
    Value result = run_function(e, closure, self, arguments, count);
    if (!is_object(result, OBJECT_VECTOR) || result.object->package || is_in_package(e->now.env) ||
        !is_in_package(closure->env) || closure->node->flags & FLAG_USE_GPU || !writes_while_running(e, closure->node))
        return result;
    return typed_host(e, result.object->constant->type, fail(e, NULL, "a package fills this while the app runs"));
}

static Value call_closure(Eval *e, Closure *closure, Value self, Value *arguments, uint32_t count) {
    bool is_class = closure->node->kind == NODE_CLASS;
    if (!is_class && !e->now.gpu) return call_host_function(e, closure, self, arguments, count);
    if (!is_class && (closure->node->flags & FLAG_USE_GPU || closure->env->activation->gpu))
        return call_gpu_function(e, closure, self, arguments, count);
    const char *name = closure->name.text ? words(e, "`%s`", closure->name.text->text) : "this function";
    if (is_class) return fail(e, "use `new`", "%s is a class", name);
    return fail(e, "start its body with 'use gpu', or wrap it in `tgpu.comptime` to run it at build time",
                "%s is not a GPU function", name);
}

// Some methods show the type of their result by their names, as `Date.now` does.
static void type_by_method(Eval *e, Host *result, const Node *call) {
    const Atom *method = method_name(call);
    if (atom_is(method, "has") || atom_is(method, "includes")) result->type = scalar(e, TYPE_BOOL);
    result->is_number = atom_is(method, "now") || atom_is(method, "getTime") || atom_is(method, "indexOf");
}

static Value call_unknown(Eval *e, Value callee) {
    const Node *at = e->now.at;
    const char *name = source_text(e, at->kind == NODE_CALL || at->kind == NODE_NEW ? at->callee : at);
    if (!e->now.gpu) {
        Host *result = new_host(e, words(e, "`%s` is called only while the app runs", name), callee);
        type_by_method(e, result, at);
        return host_value(result);
    }
    const char *message = words(e, "`%s` is not a function that is known at build time", name);
    const char *help = callee.host->is_mistake ? "mend what the notes point to, or install the package that is missing"
                                               : "call it outside the GPU function, and use its result here";
    return fail_for_host(e, callee.host, help, message);
}

// A built-in may go through all of a string that it is given.
static void count_reading(Eval *e, Value value) {
    if (value.kind == VALUE_STRING) e->steps += value.string->length / 8;
}

// One built-in function can call another, with no code between them to count the depth.
static Value call_native(Call *call, const Native *native) {
    Eval *e = call->e;
    if (!descend(e)) return failure(e);
    call->variant = native->variant;
    if (native->receiver) call->receiver = *native->receiver;
    count_reading(e, call->receiver);
    for (uint32_t i = 0; i < call->count; i++) count_reading(e, call->arguments[i]);
    e->depth++; // its frames are larger than an expression's
    Value result = native->run(call);
    e->depth -= 2;
    // An error that nothing has reported would drop the code that uses the result.
    if (result.kind == VALUE_ERROR && e->now.gpu && !e->now.gpu->has_failed)
        fail(e, "move it out of the GPU function", "this is run only by the app");
    return publish(e, result);
}

Value call_value(Eval *e, Value callee, Value self, Value *arguments, uint32_t count) {
    if (e->now.gpu || e->now.is_settling) callee = settle(e, callee);
    Call call = {e, self, arguments, count, 0};
    switch (callee.kind) {
    case VALUE_ERROR: return callee;
    case VALUE_HOST: return call_unknown(e, callee);
    case VALUE_CLOSURE: return call_closure(e, callee.closure, self, arguments, count);
    case VALUE_ENTITY: return call_entity(&call, callee.entity);
    case VALUE_SCHEMA:
        for (uint32_t i = 0; i < count; i++) arguments[i] = argument(&call, i);
        return call_schema(e, callee.schema, arguments, count);
    case VALUE_NATIVE: return call_native(&call, callee.native);
    case VALUE_NAMESPACE:
        if (callee.namespace->run) return callee.namespace->run(&call);
        break;
    default: break;
    }
    return fail(e, "check what it is given", "%s cannot be called", describe(e, callee));
}

Value call_as_host(Eval *e, Value callee, Value self, Value *arguments, uint32_t count) {
    if (e->now.gpu) callee = settle(e, callee);
    Gpu *gpu = e->now.gpu;
    e->now.gpu = NULL;
    Value result = call_value(e, callee, self, arguments, count);
    e->now.gpu = gpu;
    return realize(e, result);
}

static Value give_to_callback(Call *call) {
    Eval *e = call->e;
    Value result = call_value(e, argument(call, 0), UNDEFINED, &call->receiver, 1);
    return call->count > 1 ? doubt_value(e, result, e->now.at, "only the app knows whether this is rejected") : result;
}

// A package's own kind of root, as for another backend, takes the same code.
static bool is_foreign_root(Eval *e, Value value) {
    const Object *prototype = value.kind == VALUE_OBJECT ? value.object->prototype : NULL;
    const Property *method = prototype ? find_property(prototype, atom(e, "createRenderPipeline")) : NULL;
    return method && is_in_package(method->value.closure->env);
}

static bool is_definition(Value value) {
    return is_entity(value, ENTITY_FUNCTION) || is_entity(value, ENTITY_LAZY);
}

// A method of an unknown receiver may still be TypeGPU's, and a value that was awaited stands for its promise.
static Value find_callee(Eval *e, Value self, const Atom *key) {
    static const Native THEN = {"then", give_to_callback, 0, NULL};
    if (e->now.gpu) return get_member(e, self, key);
    if (atom_is(key, "then") && self.kind != VALUE_HOST &&
        !(self.kind == VALUE_OBJECT && find_inherited(self.object, key)))
        return bind_native(e, &THEN, self);
    bool may_be_root = self.kind == VALUE_HOST ? !is_definition(force(e, self.host->sample)) : is_foreign_root(e, self);
    Value method = may_be_root ? find_method(e, ROOT_METHODS, self, key) : UNSET;
    return method.kind != VALUE_UNSET ? method : get_member(e, self, key);
}

static Value eval_callee(Eval *e, const Node *node, Value *self) {
    *self = UNDEFINED;
    if (node->kind != NODE_MEMBER && node->kind != NODE_INDEX) return eval_expression(e, node);
    if (node->object->kind == NODE_SUPER) {
        *self = e->now.env->activation->self;
        return eval_expression(e, node);
    }
    *self = eval_expression(e, node->object);
    if (node->flags & FLAG_OPTIONAL) note_test(e, *self);
    if (skips_chain(node, *self)) return SKIPPED;
    if (e->now.gpu) *self = settle_unless_data(e, *self);
    if (e->now.is_settling && node->kind == NODE_MEMBER &&
        find_native(e, ARRAY_METHODS, node->name).kind != VALUE_UNSET)
        *self = as_filled(e, *self);
    const Node *call = e->now.at;
    e->now.at = node;
    Value callee = node->kind == NODE_MEMBER ? find_callee(e, *self, node->name)
                                             : get_index(e, *self, eval_expression(e, node->index));
    e->now.at = call;
    return callee;
}

static Value dispatch(Eval *e, const Node *node, Value callee, Value self, Values *arguments) {
    if (node->kind == NODE_NEW) return construct(e, callee, arguments->items, arguments->count);
    if (node->callee->kind == NODE_SUPER) return call_super(e, arguments->items, arguments->count);
    Value result = callee.kind == VALUE_HOST && !e->now.gpu
                       ? call_hook(e, node, arguments->count ? arguments->items[0] : UNDEFINED)
                       : UNSET;
    return result.kind != VALUE_UNSET ? result : call_value(e, callee, self, arguments->items, arguments->count);
}

// A tag is given the template's strings, and then the values between them.
static bool list_template(Eval *e, const Node *template, Values *arguments) {
    Object *strings = new_own_object(e, OBJECT_ARRAY);
    vec_push(e->arena, arguments, object_value(strings));
    bool is_string = true;
    for (const Node *item = template->items; item; item = item->next, is_string = !is_string) {
        Value value = is_string ? string_value(item->name) : defer(e, item);
        vec_push(e->arena, is_string ? &strings->items : arguments, value);
    }
    set_property(e, strings, atom(e, "raw"), object_value(strings));
    return !memchr(sources_text(&e->context->sources, template->span).data, '\\',
                   template->span.end - template->span.start);
}

// A shell takes the whole text, with its escapes resolved. Other tags may read them raw, which the tree does not keep.
static bool list_call_arguments(Eval *e, const Node *node, Value callee, Values *arguments) {
    if (node->kind != NODE_TAGGED || is_entity(callee, ENTITY_SHELL))
        return list_arguments(e, node->arguments, arguments);
    if (list_template(e, node->arguments, arguments)) return true;
    fail(e, "call it with a plain string", "a tagged template with escapes is run only by the app");
    return false;
}

Value eval_call(Eval *e, const Node *node) {
    if (dynamic_import_specifier(node)) return read_dynamic_import(e, dynamic_import_specifier(node));
    Value self = UNDEFINED, callee = node->callee->kind == NODE_SUPER ? UNDEFINED : eval_callee(e, node->callee, &self);
    if (node->flags & FLAG_OPTIONAL)
        note_test(e, callee = e->now.gpu || e->now.is_settling ? settle(e, callee) : callee);
    if (skips_chain(node, callee)) return SKIPPED;
    Values arguments = {0};
    bool is_pinned = e->now.gpu && is_cpu_pin(callee);
    if (is_pinned) e->program->has_cpu_pins = ++e->program->cpu_depth;
    Value result =
        list_call_arguments(e, node, callee, &arguments) ? dispatch(e, node, callee, self, &arguments) : failure(e);
    if (is_pinned) e->program->cpu_depth--;
    if (result.kind == VALUE_HOST || (callee.kind == VALUE_CLOSURE && is_array_call(node))) skip(e, node->span);
    return through_chain(e, node, self, result);
}
