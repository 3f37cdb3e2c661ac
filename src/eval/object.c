// Static objects and arrays: making them, and reading and writing their properties.
#include "eval/typegpu/typegpu.h"

enum { MOST_UNINDEXED = 8 };

Object *new_own_object(Eval *e, ObjectKind kind) {
    Object *object = arena_new(e->arena, Object);
    object->kind = kind;
    return object;
}

// All that a package makes has the site of the project's call, so that a write to the result counts for it. A literal
// that it hands straight to TypeGPU is no part of that result.
Object *new_object(Eval *e, ObjectKind kind) {
    Object *object = new_own_object(e, kind);
    object->owner = e->now.gpu;
    if (object->owner || (is_in_package(e->now.env) && is_literal_for_typegpu(e->now.at))) return object;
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

const Property *find_inherited(const Object *object, const Atom *key) {
    const Property *property = NULL;
    for (; object && !property; object = object->prototype) property = find_property(object, key);
    return property;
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
        if (changing) return read_changing(e, changing);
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
        if (changing) return read_changing(e, changing);
    }
    if (index >= array->items.count || is_hole(object_value(array), index)) return UNDEFINED;
    Value stored = array->items.items[index];
    if (is_primitive(stored)) return stored;
    Value value = read_stored(e, array, key ? key : index_key(e, index), stored);
    if (!array->owner && index < array->items.count) array->items.items[index] = value;
    return value;
}
