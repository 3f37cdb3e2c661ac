// Listing the keys of an object, and the items of whatever a loop or a spread can go through.
#include "eval/trace/trail.h"

// As in JavaScript, keys that are indices come first, in order.
static void add_key(Eval *e, Keys *keys, const Atom *key) {
    uint32_t index, other, place = keys->count;
    vec_push(e->arena, keys, key);
    if (!key_as_index(key, &index)) return;
    for (; place && (!key_as_index(keys->items[place - 1], &other) || other > index); place--)
        keys->items[place] = keys->items[place - 1];
    keys->items[place] = key;
}

static bool list_object_keys(Eval *e, Object *object, Keys *keys) {
    Host *unknown = object->unknown_rest ? object->unknown_rest : new_keys(e, object);
    if (unknown) {
        fail_expecting(e, host_value(unknown), "this object's keys", "");
        return false;
    }
    if (object->kind == OBJECT_INPUTS) list_input_keys(e, object, keys);
    for (uint32_t i = 0; object->kind == OBJECT_MODULE && i < object->module->exports.count; i++)
        if (object->module->exports.items[i].name) add_key(e, keys, object->module->exports.items[i].name);
    for (uint32_t i = 0; object->kind == OBJECT_ARRAY && i < object->items.count; i++)
        if (!is_hole(object_value(object), i)) add_key(e, keys, index_key(e, i));
    for (uint32_t i = 0; object->kind == OBJECT_PLAIN && !object->is_prototype && i < object->properties.count; i++) {
        const Atom *key = object->properties.items[i].key;
        if (!object->history || (!is_private(key) && find_field(e, object, key))) add_key(e, keys, key);
    }
    return true;
}

// What a program lists must be static.
static Value as_listed(Eval *e, Value value) {
    if (e->now.gpu) value = settle_unless_data(e, value);
    return e->now.gpu || e->now.is_settling ? as_filled(e, value) : value;
}

bool list_keys(Eval *e, Value object, Keys *keys) {
    object = as_listed(e, object);
    if (object.kind == VALUE_OBJECT) e->steps += object.object->properties.count + object.object->items.count;
    if (object.kind == VALUE_OBJECT && !object.object->constant) return list_object_keys(e, object.object, keys);
    if (object.kind == VALUE_ENTITY && list_entity_keys(e, object.entity, keys)) return true;
    const Type *type = e->now.gpu ? type_of(e, object) : NULL;
    if (!type || (type->kind != TYPE_STRUCT && (type->kind != TYPE_ARRAY || !type->count))) {
        fail_expecting(e, object, "the object whose keys are listed here", "an object");
        return false;
    }
    for (uint32_t i = 0; i < type->count; i++)
        vec_push(e->arena, keys, type->kind == TYPE_ARRAY ? index_key(e, i) : type->members[i].name);
    return true;
}

Value has_own_key(Eval *e, Value object, const Atom *key) {
    Keys keys = {0};
    if (!list_keys(e, object, &keys)) return failure(e);
    for (uint32_t i = 0; i < keys.count; i++)
        if (keys.items[i] == key) return boolean_value(true);
    return boolean_value(false);
}

static bool list_parts(Eval *e, Value iterable, Values *items) {
    const Type *type = e->now.gpu || iterable.kind != VALUE_HOST ? type_of(e, iterable) : NULL;
    bool has_parts = type && (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY || iterable.flags & IS_COLUMNS);
    if (!type || !(has_parts || literal_kind(e, type) == LITERAL_TUPLE) || !type->count) {
        fail_expecting(e, iterable, "this list", "an array of known length");
        return false;
    }
    if (iterable.kind == VALUE_HOST && type->kind == TYPE_ARRAY) fix_length(e, iterable.host, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        Value item = get_index(e, iterable, number_value(i));
        vec_push(e->arena, items, item);
    }
    return true;
}

bool list_items(Eval *e, Value iterable, Values *items) {
    iterable = as_listed(e, iterable);
    if (is_object(iterable, OBJECT_MAP) || is_object(iterable, OBJECT_SET))
        return list_collection(e, iterable.object, items);
    if (iterable.kind == VALUE_STRING) return list_characters(e, iterable.string, items);
    if (!is_object(iterable, OBJECT_ARRAY)) return list_parts(e, iterable, items);
    Value length = get_member(e, iterable, atom(e, "length"));
    if (length.kind == VALUE_HOST) {
        fail_expecting(e, length, "this array's length", "");
        return false;
    }
    e->steps += iterable.object->items.count;
    if (items->count + iterable.object->items.count > MOST_ITEMS) {
        fail(e, "make it shorter", "this array is too long");
        return false;
    }
    for (uint32_t i = 0; i < iterable.object->items.count; i++) {
        Value item = get_item(e, iterable, i);
        vec_push(e->arena, items, item);
    }
    return true;
}
