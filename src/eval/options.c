// The *options* of a host value: all the values that it can have, where the writes to it show them.
//
// Each write's expression is evaluated in each of its contexts. Resources that give the same shader are one option.
#include "eval/typegpu/typegpu.h"

static void add_option(Eval *e, Host *host, Value option) {
    if (is_nullish(option)) host->missing |= 1 << option.kind;
    if (is_nullish(option) || option.kind == VALUE_UNSET || (option.kind == VALUE_HOST && option.host == host)) return;
    for (uint32_t i = 0; i < host->options.count; i++) {
        Value *known = &host->options.items[i];
        if (!are_interchangeable(e, *known, option)) continue;
        if (!same_value(*known, option)) *known = stand_in_for(e, known->entity, option.entity, SELDOM_ALIKE);
        return;
    }
    vec_push(e->arena, &host->options, option);
}

static bool is_push(const Node *write) {
    return atom_is(method_name(write), "push");
}

// As in `[a, b] = [b, a]`.
static const Node *swapped_into(const Node *write) {
    const Node *pattern = write->parent, *assignment = pattern->parent;
    if (assignment->kind != NODE_ASSIGN || assignment->left != pattern || assignment->right->kind != NODE_ARRAY ||
        assignment->parent->kind != NODE_EXPRESSION)
        return NULL;
    const Node *item = assignment->right->items;
    for (const Node *target = pattern->items; item && item->kind != NODE_SPREAD;
         target = target->next, item = item->next)
        if (target == write) return item;
    return NULL;
}

// The expression whose value a write stores, or NULL. A call by name is that of a hook's setter.
static const Node *stored_by(const Host *host, const Node *write) {
    if (write->kind == NODE_CALL) {
        bool stores = is_push(write) || (!host->holder && write->callee->kind == NODE_IDENTIFIER);
        return stores && list_length(write->arguments) == 1 && write->arguments->kind != NODE_SPREAD ? write->arguments
                                                                                                     : NULL;
    }
    if (write->parent->kind == NODE_ARRAY) return swapped_into(write);
    const Node *assignment = write->parent;
    if (assignment->kind != NODE_ASSIGN || assignment->left != write) return NULL;
    bool replaces = assignment->op == JS_NONE || assignment->op == JS_NULLISH || assignment->op == JS_OR;
    return replaces ? assignment->right : NULL;
}

static bool is_only_written_beside(Eval *e, const Host *host, const Node *write) {
    for (uint32_t i = 0; i < host->writes.count; i++, e->steps++)
        if (enclosing_function(host->writes.items[i]) != enclosing_function(write)) return false;
    return true;
}

// The changing variable or property of which a write stores some earlier or later value, or NULL. What one function
// alone stores in one place, and then copies to another, stays the same in both.
static Host *source_of(Eval *e, Value option, const Node *write) {
    Host *source = option.kind == VALUE_HOST ? option.host : NULL;
    while (source && source->parent && !source->key) source = source->parent;
    if (!source || !source->is_closed || !source->writes.count || host_type(e, source)) return NULL;
    return source->original ? source->original : is_only_written_beside(e, source, write) ? NULL : source;
}

static bool gather(Eval *e, Host *host, const Host *from, Map *seen);

// Evaluated once, so that a variable and its snapshots have the same objects.
static Values values_stored(Eval *e, const Host *in, const Node *stored) {
    uint64_t key = hash_mix(key_of(in), key_of(stored)) | 1;
    const MapValue *known = map_find(&e->stored_values, key);
    if (known) return *(const Values *)known->pointer;
    Values values = {0};
    Envs contexts = contexts_of(e, stored);
    for (uint32_t i = 0; i < contexts.count; i++) {
        Value value = eval_as_host(e, stored, contexts.items[i]);
        vec_push(e->arena, &values, value);
    }
    map_slot(e->arena, &e->stored_values, key)->pointer = arena_copy(e->arena, &values, sizeof values);
    return values;
}

static bool add_assigned(Eval *e, Host *host, const Host *from, const Node *write, Map *seen) {
    const Node *stored = stored_by(from, write);
    if (!stored) return false;
    Values values = values_stored(e, from, stored);
    for (uint32_t i = 0; i < values.count; i++) {
        Value option = values.items[i];
        if (is_push(write) && (!from->key || atom_is(from->key, "length") || is_primitive(option))) return false;
        const Host *source = source_of(e, option, write);
        if (!source || !gather(e, host, source, seen)) add_option(e, host, option);
    }
    return true;
}

// Adds the values of a changing variable or property. False if they cannot be listed. It has moved on from a resource
// that another one has from it, so that gets a stand-in.
static bool gather(Eval *e, Host *host, const Host *from, Map *seen) {
    if (map_slot(e->arena, seen, key_of(from))->number++) return true;
    if (!descend(e)) return false;
    uint32_t first = host->options.count;
    Values earlier = {0};
    bool is_complete = list_overwritten(e, from, &earlier);
    add_option(e, host, force(e, from->sample));
    for (uint32_t i = 0; i < earlier.count; i++) add_option(e, host, force(e, earlier.items[i]));
    for (uint32_t i = 0; is_complete && i < from->writes.count; i++)
        is_complete = add_assigned(e, host, from, from->writes.items[i], seen);
    Likeness likeness = from != host->original ? SELDOM_ALIKE : host->is_overwritten ? MAYBE_ALIKE : MOSTLY_ALIKE;
    for (Value *option = host->options.items; from != host && first < host->options.count; first++)
        if (is_resource(option[first])) option[first] = stand_in_for(e, option[first].entity, NULL, likeness);
    e->depth--;
    return is_complete;
}

static void add_members(Eval *e, Host *host) {
    find_options(e, host->parent);
    if (!host->key) host->missing = host->parent->missing;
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

void find_options(Eval *e, Host *host) {
    if (host->has_options || !descend(e)) return;
    host->has_options = true;
    if (host->parent) add_members(e, host);
    if (host->fallback && host->missing & 1 << VALUE_UNDEFINED) add_option(e, host, force(e, *host->fallback));
    bool is_complete =
        host->is_closed ? gather(e, host, host->original ? host->original : host, &(Map){0}) : !!host->parent;
    if (!is_complete || !are_choices(e, host)) host->options.count = 0;
    learn_type(e, host);
    e->depth--;
}
