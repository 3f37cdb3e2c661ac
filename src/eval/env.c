// Names. Host code is evaluated by need: a binding's declaration runs when something first reads it.
#include "eval/trace/trail.h"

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

// One is made for a scope that has not been entered.
static Env *missing_env(Eval *e, const Scope *scope);

static inline Env *find_env(Eval *e, const Scope *scope) {
    Env *env = e->now.env;
    while (env && env->scope != scope) env = env->parent;
    return env ? env : missing_env(e, scope);
}

static Env *missing_env(Eval *e, const Scope *scope) {
    return scope->parent ? new_env(e, find_env(e, scope->parent), scope) : module_env(e, scope->module);
}

Value *find_slot(Eval *e, const Binding *binding, Env **owner) {
    *owner = find_env(e, binding->scope);
    return &(*owner)->slots[binding->slot];
}

static Focus host_focus(Env *env, const Node *at) {
    return (Focus){.env = env, .at = at, .is_settling = env->activation->is_settling};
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

static Value fail_for_cycle(Eval *e, const char *name) {
    return as_mistake(fail(e, "define it without itself", "`%s` is used before it has a value", name));
}

Value run_thunk(Eval *e, Thunk *thunk) {
    if (thunk->value.kind == VALUE_PENDING) return fail_for_cycle(e, source_text(e, thunk->node));
    if (thunk->value.kind == VALUE_UNSET) {
        Focus outer = e->now;
        e->now = (Focus){.env = thunk->env, .at = thunk->node, .is_settling = thunk->is_settling};
        thunk->value = value_of_kind(VALUE_PENDING);
        thunk->value = eval_expression(e, thunk->node);
        e->now = outer;
    }
    return thunk->value;
}

static Value module_object(Eval *e, Module *module) {
    Object *object = map_get(&e->module_envs, module->scope);
    if (object) return object_value(object);
    map_put(e->arena, &e->module_envs, module->scope, object = new_own_object(e, OBJECT_MODULE));
    object->module = module;
    return object_value(object);
}

static Value read_origin(Eval *e, Origin origin, const Atom *name) {
    if (origin.binding) return read_binding(e, origin.binding);
    if (origin.module) return module_object(e, origin.module);
    if (!origin.opaque) return UNSET;
    Value module = native_module(origin.opaque->specifier);
    if (module.kind != VALUE_UNSET) return origin.opaque_name ? get_member(e, module, origin.opaque_name) : module;
    Host *host = map_get(&e->hosts, origin.opaque);
    if (!host) {
        const Module *found = origin.opaque->module;
        const char *trouble = !found ? "does not resolve" : found->error ? "has a syntax error" : "is no ES module";
        const char *specifier = origin.opaque->specifier->text;
        host = new_host(e, text_format(e->arena, "`%s` comes from '%s', which %s", name->text, specifier, trouble),
                        UNDEFINED);
        host->is_mistake = !origin.opaque->module || origin.opaque->module->error;
        map_put(e->arena, &e->hosts, origin.opaque, host);
    }
    return origin.opaque_name ? host_member(e, host, origin.opaque_name) : host_value(host);
}

Value read_export(Eval *e, Module *module, const Atom *name) {
    return read_origin(e, loader_find_export(e->loader, module, name), name);
}

Value read_dynamic_import(Eval *e, const Node *specifier) {
    Value native = native_module(specifier->name);
    if (native.kind != VALUE_UNSET) return native;
    Module *module = e->now.env->scope->module;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        ImportSource *source = module->imports.items[i];
        Module *found = source->span.start == specifier->span.start ? loader_import(e->loader, module, source) : NULL;
        if (found && found->body) return module_object(e, found);
    }
    return fail(e, NULL, "'%s' is loaded only while the app runs", specifier->name->text);
}

static Value read_import(Eval *e, const Binding *import) {
    Value value = read_origin(e, loader_follow_import(e->loader, import), import->name);
    name_after_import(value, import);
    if (value.kind != VALUE_UNSET) return value;
    const char *specifier = import->source->specifier->text;
    const char *name = import->imported ? import->imported->text : "*";
    return as_mistake(fail(e, "check the name, and that the file exports it", "'%s' exports no `%s`", specifier, name));
}

// `layout.$idx(0);` as a statement of its own is as much a part of a definition as when it is chained.
static void apply_later_settings(Eval *e, const Binding *binding) {
    for (const Node *use = binding->references; use; use = use->next_reference) {
        const Node *member = use->parent, *call = member->parent;
        if (member->kind != NODE_MEMBER || call->kind != NODE_CALL || call->callee != member) continue;
        bool is_setting = member->name->text[0] == '$' && member->name->length > 1;
        if (is_setting && call->parent->kind == NODE_EXPRESSION &&
            call->parent->parent == binding->declaration->parent->parent)
            eval_expression(e, call);
    }
}

static Value namespace_object(Eval *e, const Node *node) {
    Object *object = new_own_object(e, OBJECT_PLAIN);
    Env *outer = enter_scope(e, node->scope);
    for (uint32_t i = 0; i < node->scope->bindings.count; i++) {
        const Binding *binding = node->scope->bindings.items[i];
        if (binding->kind != BINDING_TYPE) set_property(e, object, binding->name, defer(e, binding->id));
    }
    e->now.env = outer;
    return object_value(object);
}

// A function is known however deep the call that needs it, so that the error is about the depth.
static Value initial_value(Eval *e, const Node *node) {
    return node->kind == NODE_FUNCTION ? new_closure(e, node) : eval_expression(e, node);
}

static void run_declaration(Eval *e, const Binding *binding, Value *slot) {
    const Node *declaration = binding->declaration;
    switch (declaration ? declaration->kind : NODE_EMPTY) {
    case NODE_FUNCTION: *slot = new_closure(e, declaration); return;
    case NODE_CLASS: *slot = eval_class(e, declaration); return;
    case NODE_ENUM: *slot = eval_enum(e, declaration); return;
    case NODE_NAMESPACE: *slot = namespace_object(e, declaration); return;
    case NODE_DECLARATOR: break;
    default: *slot = fail(e, NULL, "`%s` is known only while the app runs", binding->name->text); return;
    }
    Value value = declaration->value ? initial_value(e, declaration->value) : UNDEFINED;
    bind_pattern(e, declaration->target, annotate(e, value, declaration->annotation));
    if (slot->kind == VALUE_ENTITY || slot->kind == VALUE_SCHEMA) apply_later_settings(e, binding);
}

static Value evaluate_binding(Eval *e, const Binding *binding, Env *env, Value *slot);

// By need, each link in a chain of constants nests deeper. So near the limit they run in the order of the text.
static void catch_up(Eval *e, const Binding *binding, Env *env) {
    e->is_catching_up = true;
    for (uint32_t i = 0; i < binding->slot && ++e->steps < MOST_STEPS; i++) {
        const Binding *earlier = env->scope->bindings.items[i];
        if (earlier->kind == BINDING_CONST && env->slots[i].kind == VALUE_UNSET)
            evaluate_binding(e, earlier, env, &env->slots[i]);
    }
    e->is_catching_up = false;
}

static Value evaluate_binding(Eval *e, const Binding *binding, Env *env, Value *slot) {
    if (slot->kind == VALUE_UNSET && e->depth > MOST_DEPTH * 3 / 4 && !e->is_catching_up) catch_up(e, binding, env);
    if (slot->kind == VALUE_PENDING) return fail_for_cycle(e, binding->name->text);
    if (slot->kind == VALUE_UNSET) {
        Focus outer = e->now;
        e->now = host_focus(env, binding->id ? binding->id : outer.at);
        *slot = value_of_kind(VALUE_PENDING);
        e->depth += CALL_DEPTH_COST;
        run_declaration(e, binding, slot);
        e->depth -= CALL_DEPTH_COST;
        e->now = outer;
    }
    Value value = name_after_variable(e, force(e, *slot), binding);
    const Node *declarator = binding->declaration;
    bool is_annotated = declarator && declarator->kind == NODE_DECLARATOR && declarator->target == binding->id;
    return *slot = is_annotated ? annotate(e, value, declarator->annotation) : value;
}

static Host *new_changing_variable(Eval *e, const Binding *binding, Env *env, Value initial) {
    Host *host = new_host(e, text_format(e->arena, "`%s` is an exported `let`", binding->name->text), UNDEFINED);
    host->path = new_path(e, NULL, binding->name);
    host->at = binding->id;
    host->sample = initial;
    host->is_closed = true;
    host->annotation =
        binding->declaration && binding->declaration->target == binding->id ? binding->declaration->annotation : NULL;
    host->annotation_env = env;
    return host;
}

static const Node *eval_that_sees(const Eval *e, const Binding *binding) {
    for (uint32_t i = 0; i < e->direct_evals.count; i++) {
        const Scope *scope = scope_around(e->direct_evals.items[i]);
        while (scope && scope != binding->scope) scope = scope->parent;
        if (scope && may_evaluate_name(e->direct_evals.items[i], binding->name)) return e->direct_evals.items[i];
    }
    return NULL;
}

static Host *add_assignment(Eval *e, Host *host, const Binding *binding, const Node *write) {
    if (!host->writes.count) {
        host->at = write;
        host->reason = text_format(e->arena, "`%s` is assigned here", binding->name->text);
    }
    if (enclosing_function(write) != binding->scope->function) host->assigned_elsewhere = write->span;
    vec_push(e->arena, &host->writes, write);
    return host;
}

// The host value that stands for a variable that can change behind the compiler's back, or NULL.
static Host *changing_variable(Eval *e, const Binding *binding, Env *env, Value *slot) {
    Host *host = map_get(&e->hosts, slot);
    if (host) return host;
    bool is_exported = binding->is_exported && !binding->scope->module->is_package;
    if (is_exported) host = new_changing_variable(e, binding, env, *slot);
    for (const Node *use = binding->references; use; use = use->next_reference) {
        if (!(use->flags & FLAG_ASSIGNED) || has_run(env->activation, use, binding->id) || is_gpu_code(use)) continue;
        host = add_assignment(e, host ? host : new_changing_variable(e, binding, env, *slot), binding, use);
    }
    const Node *eval = eval_that_sees(e, binding);
    if (eval) host = add_assignment(e, host ? host : new_changing_variable(e, binding, env, *slot), binding, eval);
    if (!host) return NULL;
    host->is_closed = !eval && (!is_exported || !host_type(e, host));
    map_put(e->arena, &e->hosts, slot, host);
    return host;
}

static Value read_local(Eval *e, const Binding *binding, Env *env, Value *slot) {
    if (binding->kind == BINDING_VAR && env->activation->gpu == e->now.gpu) hoisted_variable(e, binding, slot);
    if (slot->kind == VALUE_UNSET) {
        if (binding->kind != BINDING_FUNCTION) return fail_for_cycle(e, binding->name->text);
        Closure closure = {.node = binding->declaration, .env = env, .name.text = binding->name};
        *slot = pointer_value(VALUE_CLOSURE, arena_copy(e->arena, &closure, sizeof closure));
    }
    if (env->activation->gpu != e->now.gpu && (slot->kind == VALUE_CELL || is_gpu(known_scalar(*slot))))
        return fail(e, "pass it as an argument", "`%s` is a run-time value of another function", binding->name->text);
    return slot->kind == VALUE_CELL ? read_cell(e, slot->cell) : *slot;
}

// An object is read again each time, since it may take its name from the import.
static Value read_imported(Eval *e, const Binding *binding, Env *env, Value *slot) {
    (void)env;
    if (slot->kind != VALUE_UNSET && slot->kind != VALUE_OBJECT) return *slot;
    Value value = read_import(e, binding);
    return is_static(value) ? *slot = value : value;
}

// A `var` can be read where its declaration has not run: before it, or outside the block that it stands in.
static bool may_be_undeclared(const Binding *binding, const Node *read) {
    const Node *declarator = binding->declaration, *around = declarator->parent->parent;
    if (!declarator->value) return false;
    bool is_in_body = !around->parent || around->parent->kind == NODE_FUNCTION;
    if (!is_inside(read, around)) return !is_in_body;
    bool is_early = read->kind == NODE_IDENTIFIER && read->span.end <= declarator->span.start;
    return around->kind == NODE_IF || (is_early && enclosing_function(read) == binding->scope->function);
}

static Value read_declared(Eval *e, const Binding *binding, Env *env, Value *slot) {
    if (binding->kind == BINDING_VAR && may_be_undeclared(binding, e->now.at) &&
        (slot->kind == VALUE_UNSET || !env->activation->runs_in_order))
        return doubt_value(e, evaluate_binding(e, binding, env, slot), binding->id, "this may not have run yet");
    Value value = evaluate_binding(e, binding, env, slot);
    bool is_mutable = binding->kind == BINDING_LET || binding->kind == BINDING_VAR;
    bool is_open =
        binding->is_exported ? is_mutable : e->direct_evals.count && (is_mutable || binding->kind == BINDING_PARAMETER);
    if (!binding->is_reassigned && !is_open) return value;
    if (env->is_one_pass || slot->kind == VALUE_PENDING) return value;
    Host *host = changing_variable(e, binding, env, slot);
    return host ? host_value(host) : value;
}

Value read_binding(Eval *e, const Binding *binding) {
    Env *env = find_env(e, binding->scope);
    Value (*read)(Eval *, const Binding *, Env *, Value *) = env->activation->gpu              ? read_local
                                                             : binding->kind == BINDING_IMPORT ? read_imported
                                                                                               : read_declared;
    return read(e, binding, env, &env->slots[binding->slot]);
}

static bool is_browser_global(const Atom *name) {
    static const char *const NAMES[] = {"window",           "globalThis",  "self",        "document",
                                        "navigator",        "innerWidth",  "innerHeight", "screen",
                                        "devicePixelRatio", "performance", "Date",        "process"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (atom_is(name, NAMES[i])) return true;
    return false;
}

static Value fail_for_unknown(Eval *e, const Atom *name) {
    Suggestion suggestion = {.wrong = name->text};
    for (const Scope *scope = e->now.env->scope; scope; scope = scope->parent)
        for (uint32_t i = 0; i < scope->bindings.count; i++)
            suggestion_offer(&suggestion, scope->bindings.items[i]->name->text);
    const char *help =
        op_named(name) ? text_format(e->arena, "did you mean `std.%s`?", name->text) : "declare it or import it";
    return fail_for_name(e, &suggestion, help, text_format(e->arena, "`%s` is not defined", name->text));
}

static Value read_global(Eval *e, const Atom *name) {
    Value known = js_global(e, name);
    if (known.kind != VALUE_UNSET) return known;
    if (e->now.gpu && !is_browser_global(name)) return fail_for_unknown(e, name);
    Host *host = map_get(&e->hosts, name);
    if (!host) {
        host = new_host(e, text_format(e->arena, "`%s` exists only while the app runs", name->text), UNDEFINED);
        host->path = new_path(e, NULL, name);
        host->is_number = is_number_key(name);
        map_put(e->arena, &e->hosts, name, host);
    }
    return host_value(host);
}

Value read_identifier(Eval *e, const Node *identifier) {
    const Binding *binding = identifier->binding;
    Value value = binding ? read_binding(e, binding) : read_global(e, identifier->name);
    if (trail_of(e) && (binding || value.kind == VALUE_HOST))
        trace_variable(e, binding, binding ? NULL : identifier->name, value);
    return value;
}
