// Variants: where a root needs a static value and the app chooses among a few, each choice is compiled.
//
// Host evaluation is shared between roots, so it never chooses: it leaves a host value that knows how it was made.
// *Settling* one, on behalf of one program, makes it again with every choice decided. The program is then compiled
// once more for each other way to decide (see program.c).
#include "eval/trace/trail.h"

uint32_t decide(Eval *e, const void *question, uint32_t count) {
    Program *program = e->program;
    const MapValue *answer = map_find(&program->answers, key_of(question));
    if (answer && answer->number < count) return (uint32_t)answer->number;
    if (count < 2) return 0;
    if (program->decision_count == program->decisions->count)
        vec_push(e->arena, program->decisions, (Decision){0, count, e->now.at});
    uint32_t choice = program->decisions->items[program->decision_count++].choice % count;
    map_slot(e->arena, &program->answers, key_of(question))->number = choice;
    return choice;
}

void rule_out_variant(Eval *e) {
    if (e->now.is_settling && e->program->decision_count) e->program->is_impossible = true;
}

bool next_decisions(Decisions *decisions) {
    while (decisions->count && ++vec_last(decisions).choice == vec_last(decisions).count) decisions->count--;
    return decisions->count;
}

// A resource's identity is the app's business: two of one shape give the same shader.
static bool are_interchangeable(Value a, Value b) {
    if (a.kind != VALUE_ENTITY || b.kind != VALUE_ENTITY) return same_value(a, b);
    const Entity *x = a.entity, *y = b.entity;
    if (x->kind != y->kind) return false;
    if (x->kind == ENTITY_TEXTURE || x->kind == ENTITY_PIPELINE) return x->site == y->site;
    if (x->kind != ENTITY_BUFFER && (x->kind != ENTITY_BINDING || x->index >= 0 || y->index >= 0)) return x == y;
    return x->schema->type == y->schema->type && x->space == y->space && x->access == y->access;
}

// What is now one resource and now another has a binding of its own, which neither of them shares.
static Value stand_in_for(Eval *e, const Entity *resource) {
    Entity *stand_in = arena_copy(e->arena, resource, sizeof *resource);
    stand_in->entries.count = stand_in->entries.capacity = 0;
    stand_in->entries.items = NULL;
    return entity_value(stand_in);
}

static void add_option(Eval *e, Host *host, Value option) {
    if (is_nullish(option) || option.kind == VALUE_UNSET || (option.kind == VALUE_HOST && option.host == host)) return;
    for (uint32_t i = 0; i < host->options.count; i++) {
        Value *known = &host->options.items[i];
        if (!are_interchangeable(*known, option)) continue;
        if (!same_value(*known, option)) *known = stand_in_for(e, known->entity);
        return;
    }
    vec_push(e->arena, &host->options, option);
}

static bool is_push(const Node *write) {
    return atom_is(method_name(write), "push");
}

// The expression whose value a write stores, or NULL. A call by name is that of a hook's setter.
static const Node *stored_by(const Host *host, const Node *write) {
    if (write->kind == NODE_CALL) {
        bool stores = is_push(write) || (!host->holder && write->callee->kind == NODE_IDENTIFIER);
        return stores && list_length(write->arguments) == 1 && write->arguments->kind != NODE_SPREAD ? write->arguments
                                                                                                     : NULL;
    }
    const Node *assignment = write->parent;
    if (assignment->kind != NODE_ASSIGN || assignment->left != write) return NULL;
    bool replaces = assignment->op == JS_NONE || assignment->op == JS_NULLISH || assignment->op == JS_OR;
    return replaces ? assignment->right : NULL;
}

static bool add_assigned(Eval *e, Host *host, const Node *write) {
    const Node *stored = stored_by(host, write);
    if (!stored) return false;
    Envs contexts = contexts_of(e, stored);
    for (uint32_t i = 0; i < contexts.count; i++) {
        Value option = eval_as_host(e, stored, contexts.items[i]);
        if (is_push(write) && (!host->key || atom_is(host->key, "length") || is_primitive(option))) return false;
        add_option(e, host, option);
    }
    return true;
}

static void find_options(Eval *e, Host *host);

static void add_members(Eval *e, Host *host) {
    find_options(e, host->parent);
    Focus outer = e->now;
    e->now = (Focus){.env = outer.env, .at = host->at};
    for (uint32_t i = 0; i < host->parent->options.count; i++) {
        Value option = host->parent->options.items[i];
        add_option(e, host, host->key ? get_member(e, option, host->key) : option);
    }
    e->now = outer;
}

// Data that is sometimes unknown is no choice: it is a hole.
static bool are_choices(Eval *e, Host *host) {
    for (uint32_t i = 0; i < host->options.count; i++)
        if (host->options.items[i].kind == VALUE_HOST && host_type(e, host)) return false;
    return true;
}

// A variable that starts empty has the type of the numbers or vectors that the app computes for it.
static void learn_type(Eval *e, Host *host) {
    for (uint32_t i = 0; i < host->options.count && !host_type(e, host); i++) {
        Value option = host->options.items[i];
        const Type *type = option.kind == VALUE_HOST ? host_type(e, option.host) : NULL;
        if (type && type_scalar_of(type)) host->sample = option;
    }
}

// All the values that assignments give it, or none if they cannot be listed.
static void find_options(Eval *e, Host *host) {
    if (host->has_options || !descend(e)) return;
    host->has_options = true;
    bool is_complete = host->parent || host->is_closed;
    if (host->parent) add_members(e, host);
    if (host->is_closed) add_option(e, host, force(e, host->sample));
    for (uint32_t i = 0; is_complete && i < host->writes.count; i++)
        is_complete = add_assigned(e, host, host->writes.items[i]);
    if (!is_complete || !are_choices(e, host)) host->options.count = 0;
    learn_type(e, host);
    e->depth--;
}

static Value make_again(Eval *e, Host *host) {
    Object *filled = host->holder ? filled_copy(e, host->holder) : NULL;
    if (filled != host->holder)
        return host->key ? get_member(e, object_value(filled), host->key) : object_value(filled);
    find_options(e, host);
    uint32_t count = host->options.count;
    if (count == 1 || (count && !host->parent)) return host->options.items[decide(e, &host->options, count)];
    if (host->env && !(host->env->activation->runs_in_order && mentions_reassigned(host->at))) {
        e->now.env = host->env;
        return eval_expression(e, host->at);
    }
    if (!host->parent) return host_value(host);
    Value parent = settle(e, host_value(host->parent));
    if (parent.kind == VALUE_HOST) return host_value(host);
    return host->key ? get_member(e, parent, host->key) : parent;
}

Value settle_host(Eval *e, Host *host) {
    Value value = host_value(host), *settled = e->program ? map_get(&e->program->settled, host) : &value;
    if (settled) return *settled;
    settled = arena_copy(e->arena, &value, sizeof value);
    map_put(e->arena, &e->program->settled, host, settled);
    if (!descend(e)) return value;
    Focus outer = e->now;
    e->now = (Focus){.env = outer.env, .at = host->at, .is_settling = true};
    Value result = settle(e, make_again(e, host));
    e->now = outer;
    e->depth--;
    if (result.kind == VALUE_HOST) return value;
    if (current_trace(e) && !is_entity(result, ENTITY_ROOT)) current_trace(e)->depends_on_app = true;
    if (!e->now.is_settling && is_nullish(result) && e->program->decision_count) e->program->is_impossible = true;
    return *settled = result;
}
