// Which variables and properties the app can change behind the compiler's back.
//
// One is static unless the project can write it after construction, which is what the compiler has run itself (see
// construction.c). Any other write that may reach it makes it a host value, whose sample is what construction left.
#include "eval/typegpu/typegpu.h"

enum { CHANGING_STEPS = 32 }; // a host value takes as much memory as that many steps, and a long array has many

// Construction that is still to come changes what is already a host value, like any other write.
static bool is_yet_to_run(const Eval *e, const Node *write) {
    const Node *at = e->now.at, *home = home_function(write);
    for (const Activation *activation = e->now.env->activation; activation && home; activation = activation->caller) {
        if (activation->function == home)
            return activation->runs_in_order && (write->parent->span.end > at->span.end || is_repeated_in(write, home));
        at = activation->call;
    }
    return false;
}

// ---- Variables

static Host *new_changing_variable(Eval *e, const Binding *binding, Env *env, Value initial) {
    Host *host = new_host(e, words(e, "`%s` is an exported `let`", binding->name->text), UNDEFINED);
    host->path = new_path(e, NULL, binding->name);
    host->at = binding->id;
    host->home = binding->scope->function;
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
        host->reason = words(e, "`%s` is assigned here", binding->name->text);
    }
    if (enclosing_function(write) != binding->scope->function) host->assigned_elsewhere = write->span;
    vec_push(e->arena, &host->writes, write);
    return host;
}

// A root makes changes of the writes that follow it in its function (context.c), so an older answer may lack some.
static Host *fuller(Eval *e, Host *known, Host *found) {
    Host *host = known && (!found || found->writes.count <= known->writes.count) ? known : found;
    if (host) host->cut_count = e->cut_count;
    return host;
}

static Host *written_variable(Eval *e, const Binding *binding, Env *env, Value *slot) {
    Host *host = NULL;
    bool is_exported = binding->is_exported && !binding->scope->module->is_package;
    if (is_exported) host = new_changing_variable(e, binding, env, *slot);
    for (const Node *use = binding->references; use; use = use->next_reference) {
        if (!(use->flags & FLAG_ASSIGNED) || has_run(env->activation, use, binding->id) || is_gpu_code(use)) continue;
        host = add_assignment(e, host ? host : new_changing_variable(e, binding, env, *slot), binding, use);
    }
    const Node *eval = eval_that_sees(e, binding);
    if (eval) host = add_assignment(e, host ? host : new_changing_variable(e, binding, env, *slot), binding, eval);
    if (!host) return NULL;
    for (const Node *use = binding->references; use; use = use->next_reference)
        if (use->flags & FLAG_ASSIGNED && has_run(env->activation, use, binding->id) && is_yet_to_run(e, use))
            add_assignment(e, host, binding, use);
    host->place = place_of(slot, NULL);
    host->is_closed = !eval && (!is_exported || !host_type(e, host));
    return host;
}

Host *changing_variable(Eval *e, const Binding *binding, Env *env, Value *slot) {
    Host *host = map_get(&e->hosts, slot);
    if (host && (host->cut_count == e->cut_count || !env->activation->runs_in_order)) return host;
    host = fuller(e, host, written_variable(e, binding, env, slot));
    if (host) map_put(e->arena, &e->hosts, slot, host);
    return host;
}

// ---- Properties

Value stored_value(Object *object, const Atom *key) {
    uint32_t index;
    if (!key) return UNSET;
    if (object->kind == OBJECT_ARRAY && key_as_index(key, &index))
        return index < object->items.count ? object->items.items[index] : UNSET;
    const Property *property = find_property(object, key);
    return property && !property->is_getter ? property->value : UNSET;
}

// The values of a property are listed from its own first one, and the app cannot tell a method from its replacement.
static bool can_list_values(const Object *object, const Atom *key) {
    const Property *first = key ? find_inherited(object, key) : NULL;
    if (!first) return true;
    const Node *holder = first->value.kind == VALUE_CLOSURE ? first->value.closure->node->parent : NULL;
    return first == find_property(object, key) &&
           !(holder && holder->kind == NODE_PROPERTY && holder->flags & FLAG_METHOD);
}

static Host *new_changing(Eval *e, Object *object, const Atom *key, Nodes writes) {
    e->steps += CHANGING_STEPS;
    const Node *write = writes.items[0];
    Host *host = new_host(e, NULL, UNDEFINED);
    host->writes.items = writes.items;
    host->writes.count = host->writes.capacity = writes.count;
    host->path = key ? new_path(e, object->path, key) : object->path;
    const char *name = host->path ? path_text(e, host->path) : source_text(e, write);
    host->reason = words(e, "`%s` is written here", name);
    host->at = write;
    host->is_closed = can_list_values(object, key);
    host->holder = object;
    host->place = place_of(object, key);
    host->home = object->maker->function;
    host->key = key;
    if (object->maker->function != enclosing_function(write)) host->assigned_elsewhere = write->span;
    host->sample = stored_value(object, key);
    if (!key && object->constant) host->type = object->constant->type;
    host->annotation = key ? map_get(&object->annotations, key) : NULL;
    host->annotation_env = e->now.env;
    if (object->element && key) host->type = object->element;
    if (object->kind == OBJECT_ARRAY && atom_is(key, "length")) host->type = scalar(e, TYPE_U32);
    for (uint32_t i = 0; object->schema && i < object->schema->fields.count; i++)
        if (object->schema->fields.items[i].key == key) host->type = object->schema->fields.items[i].schema->type;
    return host;
}

static bool is_exported(const Path *path) {
    return path && (path->is_exported || is_exported(path->parent));
}

// Thousands of objects may have the same thousands of writes, so the list is shared unless some must go.
static Nodes late_writes(Eval *e, const Object *object, Nodes writes) {
    uint32_t kept = 0;
    while (kept < writes.count && !is_construction(e, object, writes.items[kept])) kept++;
    Nodes late = {writes.items, kept, kept};
    for (uint32_t i = kept + 1; i < writes.count; i++)
        if (!is_construction(e, object, writes.items[i])) vec_push(e->arena, &late, writes.items[i]);
    return late;
}

static Host *add_late_writes(Eval *e, Object *object, const Atom *key, Nodes writes, Host *host) {
    Nodes late = late_writes(e, object, writes);
    if (!host) return late.count ? new_changing(e, object, key, late) : NULL;
    for (uint32_t i = 0; i < late.count; i++) vec_push(e->arena, &host->writes, late.items[i]);
    return host;
}

// A decorator is taken to leave a field's resource, schema or function as it is, or to give one like it.
static bool are_spared(Eval *e, Object *object, const Atom *key, Nodes writes) {
    for (uint32_t i = 0; i < writes.count; i++) {
        const Node *write = writes.items[i];
        if (!is_decoration(write) || (write->kind == NODE_PROPERTY && write->flags & FLAG_METHOD)) return false;
    }
    if (!key || object->is_prototype) return false;
    Value stored = force(e, stored_value(object, key));
    return stored.kind == VALUE_UNSET ? find_inherited(object, key) != NULL
                                      : !is_primitive(stored) && !holds_data(e, stored);
}

// The elements of a long array have one list of writes, which is sifted once.
static Host *written_in_project(Eval *e, Object *object, const Atom *key) {
    Nodes writes = (object->is_prototype ? flow_prototype_writes : flow_writes)(e->flow, object->site, key);
    const Host *alike = writes.count ? map_get(&object->changing, writes.items) : NULL;
    if (alike && alike->cut_count != e->cut_count) alike = NULL;
    Nodes late = alike ? (Nodes){alike->writes.items, alike->writes.count} : late_writes(e, object, writes);
    if (!late.count || are_spared(e, object, key, late)) return NULL;
    for (uint32_t i = 0; !alike && late.count < writes.count && i < writes.count; i++)
        if (is_yet_to_run(e, writes.items[i]) && is_construction(e, object, writes.items[i]))
            vec_push(e->arena, &late, writes.items[i]);
    Host *host = new_changing(e, object, key, late);
    host->cut_count = e->cut_count;
    map_put(e->arena, &object->changing, writes.items, host);
    return host;
}

// The flow analysis does not look into packages, and takes all their objects for one. Of those, the project can write
// only what is exported or returned. The package itself, as when a signal is set, is known only by the names that its
// module assigns. Neither replaces a function or a schema.
static Host *written_in_package(Eval *e, Object *object, const Atom *key) {
    bool is_reachable = object->site || is_exported(object->path);
    Nodes outside = is_reachable ? flow_writes(e->flow, object->site, key) : (Nodes){0};
    Nodes inside = key ? member_writes(e, object->package, key) : (Nodes){0};
    Value stored = outside.count || inside.count ? force(e, stored_value(object, key)) : UNSET;
    if (stored.kind >= VALUE_CLOSURE && stored.kind <= VALUE_ENTITY) return NULL;
    return add_late_writes(e, object, key, inside, add_late_writes(e, object, key, outside, NULL));
}

Host *changing_property(Eval *e, Object *object, const Atom *key) {
    if (!object->maker) return NULL;
    const void *memo = key ? (const void *)key : object;
    Host *host = map_get(&object->changing, memo);
    if (host && (host->cut_count == e->cut_count || !object->maker->function)) return host;
    host = fuller(e, host, object->package ? written_in_package(e, object, key) : written_in_project(e, object, key));
    if (host) map_put(e->arena, &object->changing, memo, host);
    return host;
}

// A computed key is taken to be one of the object's own, as when a function changes a table of settings.
static bool changes_keys(const Object *object, const Node *write) {
    if (write->parent->kind == NODE_UNARY && write->parent->op == JS_DELETE) return true;
    if (write->kind == NODE_MEMBER) return !find_property(object, write->name);
    if (write->kind == NODE_INDEX && write->index->kind == NODE_STRING)
        return !find_property(object, write->index->name);
    return write->kind != NODE_INDEX || !object->properties.count || !home_function(write);
}

Host *new_keys(Eval *e, Object *object) {
    if (object->kind == OBJECT_ARRAY) return changing_property(e, object, atom(e, "length"));
    Host *changing = changing_property(e, object, NULL);
    for (uint32_t i = 0; changing && i < changing->writes.count; i++)
        if (changes_keys(object, changing->writes.items[i])) return changing;
    return NULL;
}
