// The activations of a function that the app may bring about.
//
// flow/ says which calls may run it. Each is evaluated, in each of its own contexts, while a probe records the
// activations. So constructors, array callbacks and aliases need no rules of their own. A function that no known call
// runs is run once with unknown arguments.
#include "eval/context.h"

enum { MOST_ACTIVATIONS = 128, MOST_PROBING_STEPS = MOST_STEPS / 4 };

struct Probe {
    const Node *function;
    Envs found;
    uint32_t variants_tried;
};

void note_activation(Eval *e) {
    if (e->probe && e->probe->function == e->now.env->activation->function)
        add_context(e, &e->probe->found, e->now.env);
}

typedef struct {
    Envs found, blind;
    bool is_pending;
} Activations;

static Value make_call(Eval *e, const Node *call) {
    if (call->kind != NODE_JSX) return eval_expression(e, call);
    if (!call->callee) return fail(e, NULL, "an element hands its props to the platform");
    Value props = eval_expression(e, call->arguments);
    return call_value(e, eval_expression(e, call->callee), UNDEFINED, &props, 1);
}

static Values unknown_arguments(Eval *e, const Node *function) {
    Values arguments = {0};
    for (const Node *parameter = function ? function->parameters : NULL; parameter; parameter = parameter->next) {
        e->now.at = parameter;
        const char *reason = "`%s` is a parameter, and no call that gives it is known at build time";
        Host *host = new_host(e, words(e, reason, source_text(e, parameter->target)), UNDEFINED);
        vec_push(e->arena, &arguments, host_value(host));
    }
    return arguments;
}

static const Node *class_of(const Node *function) {
    if (function->kind == NODE_CLASS) return function;
    const Node *property = function->parent;
    return property->kind == NODE_PROPERTY && property->flags & FLAG_METHOD && property->parent->kind == NODE_CLASS
               ? property->parent
               : NULL;
}

static void call_method_blindly(Eval *e, const Node *method, Env *instance, Values arguments) {
    Closure closure = {
        .node = method, .env = instance->activation->closure->env, .class = instance->activation->closure->class};
    run_function(e, arena_copy(e->arena, &closure, sizeof closure), instance->activation->self, arguments.items,
                 arguments.count);
}

// Runs the function without going through a call of it: on every instance, if it is a method.
static void call_blindly(Eval *e, Probe *probe, const Values *known) {
    const Node *function = probe->function, *class = class_of(function);
    bool is_new = class && (function == class || is_constructor(function));
    bool is_method =
        class && !is_new && !(function->parent->flags & FLAG_STATIC) && !flow_runs_on_heirs(e->flow, function);
    e->probe = NULL;
    Envs homes = is_method ? activations_of(e, class, FOR_HOME) : find_contexts(e, is_new ? class : function, FOR_HOME);
    e->probe = probe;
    for (uint32_t i = 0; i < homes.count; i++) {
        e->now = (Focus){.env = homes.items[i], .at = function};
        Values arguments = known ? *known : unknown_arguments(e, is_new ? constructor_of(class) : function);
        e->now.at = is_new ? class : function;
        if (is_new)
            construct(e, eval_class(e, class), arguments.items, arguments.count);
        else if (is_method)
            call_method_blindly(e, function, homes.items[i], arguments);
        else
            run_function(e, new_closure(e, function).closure, fail(e, NULL, "`this` is not known here"),
                         arguments.items, arguments.count);
    }
}

static bool calls_by_name(const Node *call, const Node *function) {
    const Node *key = function->parent->kind == NODE_PROPERTY ? function->parent->key : NULL;
    return key && method_name(call) && method_name(call) == key->name;
}

// A call that depends on a choice, as of the list that it maps, is made once for each way to decide.
static bool try_variants(Eval *e, const Node *call, Env *env) {
    Program *outer = e->program;
    Decisions decisions = {0};
    Program program;
    bool is_known = true;
    e->program = &program;
    do {
        program = (Program){.decisions = &decisions};
        e->now = (Focus){.env = env, .at = call, .is_settling = true};
        uint32_t before = e->probe->found.count;
        is_known &= make_call(e, call).kind != VALUE_HOST || e->probe->found.count > before;
    } while (next_decisions(&decisions) && (is_known &= ++e->probe->variants_tried < MOST_VARIANTS));
    e->program = outer;
    e->now = (Focus){.env = env, .at = call};
    return is_known;
}

// False if the call was beyond the compiler, and so may run the function in some unknown way.
static bool try_caller(Eval *e, Probe *probe, const Node *call, Env *env) {
    uint32_t before = probe->found.count;
    e->probe = probe;
    e->now = (Focus){.env = env, .at = call};
    if (make_call(e, call).kind != VALUE_HOST || probe->found.count > before) return true;
    if (probe->variants_tried++ < MOST_VARIANTS && try_variants(e, call, env)) return true;
    Values arguments = {0};
    if (!calls_by_name(call, probe->function) || !list_arguments(e, call->arguments, &arguments)) return false;
    call_blindly(e, probe, &arguments);
    return true;
}

static bool is_overwhelmed(const Eval *e, const Probe *probe) {
    return probe->found.count > MOST_ACTIVATIONS || e->steps > MOST_PROBING_STEPS;
}

// The key under which this mention stores a function: `element.onclick = f` or `{ onChange: f }`.
static const Atom *stored_under(const Node *use) {
    const Node *user = use->parent;
    if (user->kind == NODE_PROPERTY && user->value == use && user->key->kind == NODE_STRING) return user->key->name;
    return user->kind == NODE_ASSIGN && user->left->kind == NODE_MEMBER ? user->left->name : NULL;
}

static bool is_called_as(Nodes callers, const Atom *key) {
    for (uint32_t i = 0; i < callers.count; i++) {
        const Node *callee = callers.items[i]->callee;
        if (callee && last_name(callee) == key) return true;
    }
    return false;
}

// As in `window.api = { f }`.
static bool is_stored_globally(const Node *use) {
    while (use->parent->kind == NODE_PROPERTY) use = use->parent->parent;
    const Node *holder = use->parent->kind == NODE_ASSIGN && use->parent->right == use ? use->parent->left : NULL;
    while (holder && (holder->kind == NODE_MEMBER || holder->kind == NODE_CAST)) holder = holder->object;
    return holder && (node_is_global(holder, "window") || node_is_global(holder, "globalThis"));
}

// A handler that the project stores but never calls as one is there for other code to call, and so is a global.
static bool is_outside_handler(const Eval *e, const Node *function, Nodes callers) {
    const Node *id = function->parent->kind == NODE_DECLARATOR ? function->parent->target : function->id;
    if (!id || id->kind != NODE_IDENTIFIER || !id->binding) return false;
    for (const Node *use = id->binding->references; use; use = use->next_reference) {
        const Atom *key = stored_under(use);
        if (key && str_starts_with(atom_str(key), "on") && !is_called_as(callers, key)) return true;
        if (e->options.sites && is_stored_globally(use)) return true;
    }
    return false;
}

// An export or a method, of a module that code outside the project can import.
static bool is_public(const Eval *e, const Node *function) {
    if (!e->options.public_modules || !map_get(e->options.public_modules, function->scope->module)) return false;
    while (function->parent->kind == NODE_PROPERTY) function = function->parent->parent;
    const Node *id = function->parent->kind == NODE_DECLARATOR ? function->parent->target : NULL;
    if (!id && function->kind != NODE_OBJECT) id = function->id;
    return id && id->kind == NODE_IDENTIFIER && id->binding && id->binding->is_exported;
}

static bool is_pending(const Eval *e, const Node *function) {
    const Activations *known = map_get(&e->contexts, function);
    return known && known->is_pending;
}

// Such a call has no context yet, so what it passes is not seen.
static bool is_recursive(const Eval *e, const Node *call) {
    for (; call->parent; call = call->parent) {
        const Node *owner = owner_of(call);
        if (!owner) continue;
        if (is_pending(e, owner) || (is_constructor(owner) && is_pending(e, class_of(owner)))) return true;
    }
    return false;
}

// False if some calls were beyond the compiler.
static bool try_callers(Eval *e, Probe *probe) {
    Nodes callers =
        flow_callers(e->flow, is_constructor(probe->function) ? class_of(probe->function) : probe->function);
    // So many are those of a crowd. Following them would use up the steps of each search that led here.
    if (callers.count > MOST_ACTIVATIONS) return false;
    bool is_complete = !is_outside_handler(e, probe->function, callers) && !is_public(e, probe->function);
    for (uint32_t i = 0; i < callers.count && !is_overwhelmed(e, probe); i++) {
        is_complete &= !(e->options.sites && is_recursive(e, callers.items[i]));
        e->probe = NULL;
        Envs contexts = find_contexts(e, callers.items[i], FOR_CALLER);
        for (uint32_t j = 0; j < contexts.count && !is_overwhelmed(e, probe); j++)
            is_complete &= try_caller(e, probe, callers.items[i], contexts.items[j]);
    }
    return is_complete;
}

// A blind call stands for any number of real ones, at the price of knowing less. The plugin's tables must serve
// every call, so there an unknown `this` is reason enough for one.
static void probe_callers(Eval *e, Probe *probe) {
    const Node *function = probe->function;
    bool has_parameters = function->kind == NODE_FUNCTION && function->parameters;
    bool depends_on_caller =
        has_parameters || function->kind == NODE_CLASS || uses_this(e, function) || is_constructor(function);
    bool is_complete = !depends_on_caller || try_callers(e, probe);
    if (is_overwhelmed(e, probe)) probe->found.count = 0;
    if (!probe->found.count || (!is_complete && (has_parameters || e->options.sites))) call_blindly(e, probe, NULL);
}

static Envs run_probe(Eval *e, const Node *function, bool is_blind) {
    if (!descend(e)) return (Envs){0};
    Focus outer = e->now;
    Probe *outer_probe = e->probe, probe = {.function = function};
    e->depth += CALL_DEPTH_COST;
    if (is_blind)
        call_blindly(e, &probe, NULL);
    else
        probe_callers(e, &probe);
    e->probe = outer_probe;
    e->now = outer;
    e->depth -= 1 + CALL_DEPTH_COST;
    return probe.found;
}

Envs activations_of(Eval *e, const Node *function, Purpose purpose) {
    Activations *known = map_get(&e->contexts, function);
    if (!known) {
        map_put(e->arena, &e->contexts, function, known = arena_new(e->arena, Activations));
        known->is_pending = true;
        known->found = run_probe(e, function, false);
        known->is_pending = false;
    }
    if (known->found.count || purpose == FOR_CALLER) return known->found;
    if (!known->blind.count) known->blind = run_probe(e, function, true);
    return known->blind;
}
