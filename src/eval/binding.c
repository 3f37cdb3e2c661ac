// Reading names. Host code is evaluated by need: a binding's declaration runs when something first reads it.
#include "eval/trace/trail.h"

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

// A function is known however deep the call that needs it, so that the error is about the depth.
static Value initial_value(Eval *e, const Node *node) {
    return node->kind == NODE_FUNCTION ? new_closure(e, node) : eval_expression(e, node);
}

static void run_declaration(Eval *e, const Binding *binding, Value *slot) {
    const Node *declaration = binding->declaration;
    switch (declaration ? declaration->kind : NODE_EMPTY) {
    case NODE_FUNCTION: *slot = new_closure(e, declaration); return;
    case NODE_CLASS: *slot = eval_class(e, declaration); return;
    case NODE_ENUM:
    case NODE_NAMESPACE: *slot = eval_enum_or_namespace(e, declaration); return;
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
    while (env->caught_up < binding->slot && e->steps < MOST_STEPS) {
        uint32_t i = env->caught_up++;
        const Binding *earlier = env->scope->bindings.items[i];
        if (earlier->kind == BINDING_CONST && env->slots[i].kind == VALUE_UNSET)
            evaluate_binding(e, earlier, env, &env->slots[i]);
    }
}

static Value evaluate_binding(Eval *e, const Binding *binding, Env *env, Value *slot) {
    if (slot->kind == VALUE_UNSET && e->depth > MOST_DEPTH * 3 / 4) catch_up(e, binding, env);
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

static Value read_local(Eval *e, const Binding *binding, Env *env, Value *slot) {
    if (binding->kind == BINDING_VAR && env->activation->gpu == e->now.gpu) hoisted_variable(e, binding, slot);
    if (slot->kind == VALUE_UNSET) {
        if (binding->kind != BINDING_FUNCTION) return fail_for_cycle(e, binding->name->text);
        *slot = closure_value(e, (Closure){.node = binding->declaration, .env = env, .name.text = binding->name});
    }
    if (env->activation->gpu != e->now.gpu && (slot->kind == VALUE_CELL || is_gpu(known_scalar(*slot))))
        return fail(e, "pass it as an argument", "`%s` is a run-time value of another function", binding->name->text);
    return slot->kind == VALUE_CELL ? read_cell(e, slot->cell) : *slot;
}

// An object is read again each time, since it may take its name from the import.
static Value read_imported(Eval *e, const Binding *binding, Value *slot) {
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

static OUT_OF_LINE Value read_declared(Eval *e, const Binding *binding, Env *env, Value *slot) {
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
    return host ? read_changing(e, host) : value;
}

Value read_binding(Eval *e, const Binding *binding) {
    Env *env = find_env(e, binding->scope);
    Value *slot = &env->slots[binding->slot];
    if (env->activation->gpu) return read_local(e, binding, env, slot);
    return binding->kind == BINDING_IMPORT ? read_imported(e, binding, slot) : read_declared(e, binding, env, slot);
}

static bool is_browser_global(const Atom *name) {
    static const char *const NAMES[] = {"window",     "globalThis",  "self",   "document",         "navigator",
                                        "innerWidth", "innerHeight", "screen", "devicePixelRatio", "performance",
                                        "Date",       "process",     NULL};
    return atom_is_one_of(name, NAMES);
}

// WGSL's names need their namespace here.
static Value fail_for_unknown(Eval *e, const Atom *name) {
    const char *space = DATA.member(e, name).kind == VALUE_SCHEMA ? "d" : op_named(name) ? "std" : NULL;
    Suggestion suggestion = {.wrong = name->text};
    for (const Scope *scope = e->now.env->scope; scope && !space; scope = scope->parent)
        for (uint32_t i = 0; i < scope->bindings.count; i++)
            suggestion_offer(&suggestion, scope->bindings.items[i]->name->text);
    const char *help = space ? words(e, "did you mean `%s.%s`?", space, name->text) : "declare it or import it";
    return fail_for_name(e, &suggestion, help, words(e, "`%s` is not defined", name->text));
}

static Value read_global(Eval *e, const Atom *name) {
    Value known = js_global(e, name);
    if (known.kind != VALUE_UNSET) return known;
    if (e->now.gpu && !is_browser_global(name)) return fail_for_unknown(e, name);
    Host *host = map_get(&e->hosts, name);
    if (!host) {
        const char *reason = atom_is(name, "require") ? "is CommonJS, which is not read: use `import`"
                                                      : "exists only while the app runs";
        host = new_host(e, words(e, "`%s` %s", name->text, reason), UNDEFINED);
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
