// Static objects and arrays, and the rule for which of their properties are static.
//
// A property is static unless the project can write it after construction. Construction is what the compiler has run
// itself: the functions that were under way when the object was made. Any other write that may reach the property
// makes it a host value, whose sample is the value that construction left.
#include "eval/typegpu/typegpu.h"

enum { MOST_UNINDEXED = 8 };
enum { CHANGING_STEPS = 32 }; // a host value takes as much memory as that many steps, and a long array has many

Object *new_own_object(Eval *e, ObjectKind kind) {
    Object *object = arena_new(e->arena, Object);
    object->kind = kind;
    return object;
}

Object *new_object(Eval *e, ObjectKind kind) {
    Object *object = new_own_object(e, kind);
    object->owner = e->now.gpu;
    if (object->owner) return object;
    object->maker = e->now.env->activation;
    object->package = is_in_package(e->now.env) ? e->now.env->scope->module : NULL;
    object->site = object->package ? object->maker->project_call : e->now.at;
    return object;
}

Value new_array(Eval *e, const Value *items, uint32_t count) {
    Object *array = new_object(e, OBJECT_ARRAY);
    array->items.items = arena_copy(e->arena, items, count * sizeof *items);
    array->items.count = array->items.capacity = count;
    return object_value(array);
}

Property *find_property(const Object *object, const Atom *key) {
    if (object->index.count) {
        const MapValue *place = map_find(&object->index, key_of(key));
        return place ? &object->properties.items[place->number] : NULL;
    }
    for (uint32_t i = 0; i < object->properties.count; i++)
        if (object->properties.items[i].key == key) return &object->properties.items[i];
    return NULL;
}

void set_property(Eval *e, Object *object, const Atom *key, Value value) {
    Property *property = find_property(object, key);
    if (property) {
        *property = (Property){key, value, false};
        return;
    }
    vec_push(e->arena, &object->properties, (Property){key, value, false});
    if (object->properties.count <= MOST_UNINDEXED) return;
    for (uint32_t i = object->index.count; i < object->properties.count; i++)
        map_slot(e->arena, &object->index, key_of(object->properties.items[i].key))->number = i;
}

static Value stored_value(Object *object, const Atom *key) {
    uint32_t index;
    if (!key) return UNSET;
    if (object->kind == OBJECT_ARRAY && key_as_index(key, &index))
        return index < object->items.count ? object->items.items[index] : UNSET;
    const Property *property = find_property(object, key);
    return property && !property->is_getter ? property->value : UNSET;
}

static const Property *find_inherited(const Object *object, const Atom *key) {
    const Property *property = NULL;
    for (; object && !property; object = object->prototype) property = find_property(object, key);
    return property;
}

// The values of a property are listed from its own first one, and the app cannot tell a method from its replacement.
static bool can_list_values(const Object *object, const Atom *key) {
    const Property *first = key ? find_inherited(object, key) : NULL;
    if (!first) return true;
    const Node *holder = first->value.kind == VALUE_CLOSURE ? first->value.closure->node->parent : NULL;
    return first == find_property(object, key) &&
           !(holder && holder->kind == NODE_PROPERTY && holder->flags & FLAG_METHOD);
}

static Host *new_changing(Eval *e, Object *object, const Atom *key, const Node *write) {
    e->steps += CHANGING_STEPS;
    Host *host = new_host(e, NULL, UNDEFINED);
    host->path = key ? new_path(e, object->path, key) : object->path;
    const char *name = host->path ? path_text(e, host->path) : source_text(e, write);
    host->reason = text_format(e->arena, "`%s` is written here", name);
    host->at = write;
    host->is_closed = can_list_values(object, key);
    host->holder = object;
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
    if (!host && late.count) host = new_changing(e, object, key, late.items[0]);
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
    Nodes late = alike ? (Nodes){alike->writes.items, alike->writes.count} : late_writes(e, object, writes);
    if (!late.count || are_spared(e, object, key, late)) return NULL;
    Host *host = new_changing(e, object, key, late.items[0]);
    host->writes.items = late.items;
    host->writes.count = host->writes.capacity = late.count;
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
    if (host) return host;
    host = object->package ? written_in_package(e, object, key) : written_in_project(e, object, key);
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

static Value read_stored(Eval *e, Object *object, const Atom *key, Value stored) {
    if (stored.kind == VALUE_CELL) return read_cell(e, stored.cell);
    return object->owner ? stored : give_name(e, force(e, stored), object->path, key);
}

// Assigning to an accessor runs its setter, whose own writes count instead. Only on a prototype is it replaced.
static Host *replacement_of(Eval *e, Object *holder, const Atom *key) {
    Host *changing = changing_property(e, holder, key);
    const Property *property = changing && !holder->is_prototype ? find_inherited(holder, key) : NULL;
    return property && property->is_getter ? NULL : changing;
}

Value read_inherited(Eval *e, Object *object, Value self, const Atom *key) {
    for (Object *holder = object; holder; holder = holder->prototype) {
        Host *changing = replacement_of(e, holder, key);
        if (changing) return host_value(changing);
        const Property *property = find_field(e, holder, key);
        if (!property) continue;
        Value value = property->value;
        if (!property->is_getter) return read_stored(e, object, key, value);
        if (value.closure->node->flags & FLAG_USE_GPU || value.closure->env->activation->gpu)
            return call_value(e, value, self, NULL, 0);
        value = call_as_host(e, value, self, NULL, 0);
        return value.kind == VALUE_HOST && object->path ? give_name(e, value, object->path, key) : value;
    }
    return UNSET;
}

// A host value takes its name from the property that holds it, so that property keeps the named one.
Value read_property(Eval *e, Object *object, const Atom *key) {
    Value value = read_inherited(e, object, object_value(object), key);
    if (value.kind != VALUE_HOST || object->owner || value.host->holder == object) return value;
    Property *own = (Property *)find_field(e, object, key);
    if (own && !own->is_getter) own->value = value;
    return value;
}

Value read_item(Eval *e, Object *array, uint32_t index) {
    const Atom *key = NULL;
    if (array->maker && flow_writes(e->flow, array->site, NULL).count) {
        Host *changing = changing_property(e, array, key = index_key(e, index));
        if (changing) return host_value(changing);
    }
    if (index >= array->items.count || is_hole(object_value(array), index)) return UNDEFINED;
    Value stored = array->items.items[index];
    if (is_primitive(stored)) return stored;
    Value value = read_stored(e, array, key ? key : index_key(e, index), stored);
    if (!array->owner && index < array->items.count) array->items.items[index] = value;
    return value;
}
