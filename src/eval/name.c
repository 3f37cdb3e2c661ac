// The names of definitions, and the paths by which the app supplies host values.
//
// A definition takes the first name that it is given, as under TypeGPU's plugin. An object can have many paths, and in
// each program it has the one that GPU code spells first.
#include "eval/typegpu/typegpu.h"

enum { MOST_KEYS = 64 };

const Path *new_path(Eval *e, const Path *parent, const Atom *key) {
    return arena_copy(e->arena, &(Path){.parent = parent, .key = key}, sizeof(Path));
}

const char *path_text(Eval *e, const Path *path) {
    const char *text = path->key->text;
    for (path = path->parent; path; path = path->parent) text = text_format(e->arena, "%s.%s", path->key->text, text);
    return text;
}

static bool can_hang_from(const Path *path, const Path *parent) {
    for (int keys = 0; parent; parent = parent->parent)
        if (parent == path || ++keys > MOST_KEYS) return false;
    return true;
}

// The path changes in place, since those of the object's members hang from it.
static void name_object(Eval *e, Object *object, const Path *parent, const Atom *key) {
    if (!object->path) object->path = new_path(e, can_hang_from(NULL, parent) ? parent : NULL, key);
    Path *path = (Path *)object->path;
    if (!e->now.gpu || path->program == e->program->module || !can_hang_from(path, parent)) return;
    path->parent = parent;
    path->key = key;
    path->program = e->program->module;
}

// A copy of a host value is a snapshot, which the app can only supply under the new name.
static Value name_host(Eval *e, Host *host, const Path *parent, const Atom *key) {
    if (host->path && host->path->parent == parent && host->path->key == key) return host_value(host);
    Host *named = copy_host(e, host);
    named->path = new_path(e, parent, key);
    named->parent = host;
    return host_value(named);
}

static void name_definition(Eval *e, Value value, const Atom *key) {
    Name *name = name_of(value);
    if (name && !name->text) name->text = key;
    if (value.kind == VALUE_SCHEMA) name_schema(e, value.schema, key, false);
}

Value give_name(Eval *e, Value value, const Path *parent, const Atom *key) {
    uint32_t index;
    if (value.kind == VALUE_HOST) return name_host(e, value.host, parent, key);
    if (value.kind == VALUE_OBJECT && !value.object->owner) name_object(e, value.object, parent, key);
    if (value.kind >= VALUE_CLOSURE && (parent || !key_as_index(key, &index)))
        name_definition(e, value, key_as_index(key, &index) ? parent->key : key);
    return value;
}

static Path *path_of(Value value) {
    if (value.kind == VALUE_HOST) return (Path *)value.host->path;
    return value.kind == VALUE_OBJECT ? (Path *)value.object->path : NULL;
}

void name_after_import(Value value, const Binding *import) {
    Path *path = path_of(value);
    if (path && !path->parent && atom_is(path->key, "default")) path->key = import->name;
}

Value name_after_variable(Eval *e, Value value, const Binding *binding) {
    value = give_name(e, value, NULL, binding->name);
    Path *path = path_of(value);
    if (!path) return value;
    path->is_variable = true;
    path->is_exported |= binding->is_exported;
    return value;
}
