// Making and changing arrays and typed arrays, which only host code can do.
#include "base/number.h"
#include "eval/gpu/gpu.h"

#include <math.h>

enum { WORD_SIZE = 4, SIZE_SHIFT = 8, KIND_MASK = 0xff };
#define ELEMENT(kind, size) (TYPE_##kind | (size) << SIZE_SHIFT)

static uint32_t element_size(const Object *array) {
    return array->narrow_size ? array->narrow_size : WORD_SIZE;
}

Value to_element(Eval *e, const Object *array, Value value) {
    if (!array->element || !is_primitive(value = force(e, value))) return value;
    double number = to_number(value);
    if (array->element->kind == TYPE_F32) return number_value(number_round(number, PRECISION_SINGLE));
    double range = ldexp(1, 8 * (int)element_size(array)), wrapped = fmod(number_to_uint32(number), range);
    return number_value(array->element->kind == TYPE_I32 && wrapped >= range / 2 ? wrapped - range : wrapped);
}

static Values repeated(Eval *e, Value item, uint32_t count) {
    Values items = {arena_take(e->arena, count * sizeof item), count, count};
    for (uint32_t i = 0; i < count; i++) items.items[i] = item;
    return items;
}

// Most long arrays of zeros are only ever filled by the app. Items that are shared have no capacity.
static Values shared_zeros(Eval *e, uint32_t count) {
    if (count > e->zeros.count) e->zeros = repeated(e, number_value(0), larger(count, e->zeros.count * 2));
    return (Values){e->zeros.items, count, 0};
}

void own_items(Eval *e, Object *array) {
    if (array->element && !array->items.capacity) array->items = repeated(e, number_value(0), array->items.count);
}

static Value filled_array(Eval *e, Value length, Value item) {
    uint32_t count;
    if (!as_count(length, &count)) return fail_expecting(e, length, "an array's length", "a whole number");
    if (count > MOST_ITEMS) return fail(e, "make it shorter", "this array is too long");
    Object *array = new_object(e, OBJECT_ARRAY);
    array->items = item.kind == VALUE_NUMBER ? shared_zeros(e, count) : repeated(e, item, count);
    e->steps += count / 4;
    return object_value(array);
}

static Value source_items(Call *call, Value filler) {
    Eval *e = call->e;
    Value source = static_argument(call, 0);
    Values items = {0};
    if (is_object(source, OBJECT_PLAIN))
        return filled_array(e, known_scalar(get_member(e, source, atom(e, "length"))), filler);
    return list_items(e, source, &items) ? new_array(e, items.items, items.count) : failure(e);
}

Value array_from(Call *call) {
    Eval *e = call->e;
    Value array = source_items(call, UNDEFINED);
    for (uint32_t i = 0, start = e->steps;
         array.kind == VALUE_OBJECT && call->count > 1 && i < array.object->items.count; i++) {
        Value item = call_value(e, argument(call, 1), argument(call, 2),
                                (Value[]){array.object->items.items[i], number_value(i)}, 2);
        if (item.kind == VALUE_ERROR) return item;
        if (e->steps - start > MOST_HOST_STEPS)
            return fail(e, "make it shorter", "this array takes more than %d steps to make", MOST_HOST_STEPS);
        array.object->items.items[i] = item;
    }
    return array;
}

Value array_of(Call *call) {
    return new_array(call->e, call->arguments, call->count);
}

Value array_of_length(Call *call) {
    Value length = call->count == 1 ? static_argument(call, 0) : UNDEFINED;
    return is_static(length) && length.kind != VALUE_NUMBER ? array_of(call) : filled_array(call->e, length, HOLE);
}

static Value make_typed(Call *call, Value array) {
    if (array.kind != VALUE_OBJECT) return array;
    Values *items = &array.object->items;
    int size = call->variant >> SIZE_SHIFT;
    array.object->element = scalar(call->e, (TypeKind)(call->variant & KIND_MASK));
    array.object->narrow_size = size < WORD_SIZE ? (uint8_t)size : 0;
    for (uint32_t i = 0; items->capacity && i < items->count; i++)
        items->items[i] = to_element(call->e, array.object, items->items[i]);
    return array;
}

Value new_typed_array(Call *call) {
    Value given = call->count ? static_argument(call, 0) : number_value(0), zero = number_value(0);
    return make_typed(call, given.kind == VALUE_NUMBER ? filled_array(call->e, given, zero) : source_items(call, zero));
}

const Native TYPED_ARRAYS[] = {
    {"Float32Array", new_typed_array, ELEMENT(F32, 4), NULL}, {"Int32Array", new_typed_array, ELEMENT(I32, 4), NULL},
    {"Uint32Array", new_typed_array, ELEMENT(U32, 4), NULL},  {"Int16Array", new_typed_array, ELEMENT(I32, 2), NULL},
    {"Uint16Array", new_typed_array, ELEMENT(U32, 2), NULL},  {"Int8Array", new_typed_array, ELEMENT(I32, 1), NULL},
    {"Uint8Array", new_typed_array, ELEMENT(U32, 1), NULL},   {0},
};

const Type *typed_array_element(Eval *e, const Native *constructor) {
    return scalar(e, (TypeKind)(constructor->variant & KIND_MASK));
}

static Value typed_from(Call *call) {
    return make_typed(call, array_from(call));
}

static Value typed_of(Call *call) {
    return make_typed(call, array_of(call));
}

Value typed_array_static(Eval *e, const Native *constructor, const Atom *key) {
    if (atom_is(key, "BYTES_PER_ELEMENT")) return number_value(constructor->variant >> SIZE_SHIFT);
    if (!atom_is(key, "from") && !atom_is(key, "of")) return UNSET;
    Native method = {key->text, atom_is(key, "from") ? typed_from : typed_of, constructor->variant, NULL};
    return bind_native(e, &method, UNDEFINED);
}

Value typed_array_size(const Object *array, const Atom *key) {
    if (atom_is(key, "byteLength")) return number_value(element_size(array) * array->items.count);
    return atom_is(key, "BYTES_PER_ELEMENT") ? number_value(element_size(array)) : UNSET;
}

// Puts the arguments from `first` on in place of `removed` items, and gives those.
static Value replace_items(Call *call, uint32_t start, uint32_t removed, uint32_t first) {
    Eval *e = call->e;
    Values *items = &call->receiver.object->items;
    uint32_t added = call->count > first ? call->count - first : 0, rest = items->count - start - removed;
    if (items->count + added > MOST_ITEMS) return fail(e, NULL, "this array is too long");
    Value taken = removed ? new_array(e, items->items + start, removed) : new_array(e, NULL, 0);
    for (uint32_t i = removed; i < added; i++) vec_push(e->arena, items, UNDEFINED);
    if (rest) memmove(items->items + start + added, items->items + start + removed, rest * sizeof(Value));
    for (uint32_t i = 0; i < added; i++) items->items[start + i] = call->arguments[first + i];
    items->count = start + added + rest;
    e->steps += rest / 16;
    return taken;
}

static Value add_at_end(Call *call) {
    Value taken = replace_items(call, call->variant ? call->receiver.object->items.count : 0, 0, 0);
    return taken.kind == VALUE_HOST ? taken : get_member(call->e, call->receiver, atom(call->e, "length"));
}

static Value take_from_end(Call *call) {
    Eval *e = call->e;
    Host *changing = changing_property(e, call->receiver.object, NULL);
    uint32_t count = call->receiver.object->items.count;
    if (changing || !count) return changing ? derived_host(e, host_value(changing)) : UNDEFINED;
    return read_item(e, replace_items(call, call->variant ? count - 1 : 0, 1, call->count).object, 0);
}

static Value splice(Call *call) {
    uint32_t count = call->receiver.object->items.count, start = 0;
    Host *changing = changing_property(call->e, call->receiver.object, NULL);
    if (changing) return derived_host(call->e, host_value(changing));
    if (!read_position(call, 0, count, &start)) return failure(call->e);
    Value wanted = argument(call, 1);
    bool takes_none =
        wanted.kind == VALUE_NUMBER ? wanted.number < 0 : wanted.kind == VALUE_UNDEFINED && call->count != 1;
    uint32_t removed = takes_none ? 0 : count - start;
    return read_position(call, 1, removed, &removed) ? replace_items(call, start, removed, 2) : failure(call->e);
}

static Value fill(Call *call) {
    Object *array = call->receiver.object;
    uint32_t start = 0, end = array->items.count;
    if (!read_position(call, 1, end, &start) || !read_position(call, 2, end, &end)) return failure(call->e);
    Value item = to_element(call->e, array, argument(call, 0));
    for (; start < end; start++) array->items.items[start] = item;
    call->e->steps += end / 16;
    return call->receiver;
}

static Value set_items(Call *call) {
    Object *array = call->receiver.object;
    Values items = {0};
    uint32_t start = 0;
    if (!list_items(call->e, argument(call, 0), &items) || !read_position(call, 1, array->items.count, &start))
        return failure(call->e);
    for (uint32_t i = 0; i < items.count && start + i < array->items.count; i++)
        array->items.items[start + i] = to_element(call->e, array, items.items[i]);
    return UNDEFINED;
}

void reverse_values(Values *values) {
    for (uint32_t i = 0; i < values->count / 2; i++) {
        Value spare = values->items[i];
        values->items[i] = values->items[values->count - 1 - i];
        values->items[values->count - 1 - i] = spare;
    }
}

static Value reverse(Call *call) {
    reverse_values(&call->receiver.object->items);
    return call->receiver;
}

static Value comes_after(Call *call, Value a, Value b) {
    Eval *e = call->e;
    if (a.kind == VALUE_UNDEFINED || b.kind == VALUE_UNDEFINED) return boolean_value(b.kind != VALUE_UNDEFINED);
    if (argument(call, 0).kind != VALUE_UNDEFINED)
        return apply_binary(e, JS_GREATER, call_value(e, argument(call, 0), UNDEFINED, (Value[]){a, b}, 2),
                            number_value(0));
    if (call->receiver.object->element) return apply_binary(e, JS_GREATER, a, b);
    return apply_binary(e, JS_GREATER, apply_binary(e, JS_ADD, a, text_value(e, "")),
                        apply_binary(e, JS_ADD, b, text_value(e, "")));
}

// By insertion, which is stable. The step limit keeps it short.
static Value sort(Call *call) {
    Eval *e = call->e;
    Values items = {0};
    if (!list_items(e, call->receiver, &items)) return failure(e);
    for (uint32_t i = 1, start = e->steps; i < items.count; i++) {
        Value item = items.items[i];
        for (uint32_t place = i; place; place--) {
            Value is_after = comes_after(call, items.items[place - 1], item);
            if (is_after.kind != VALUE_BOOLEAN || ++e->steps - start > MOST_HOST_STEPS)
                return fail(e, NULL, "this order is left to the app");
            if (!is_after.boolean) break;
            items.items[place] = items.items[place - 1];
            items.items[place - 1] = item;
        }
    }
    if (call->variant) return like_receiver(call, items);
    call->receiver.object->items = items;
    return call->receiver;
}

const Native ARRAY_CHANGES[] = {
    {"push", add_at_end, true, NULL},
    {"unshift", add_at_end, false, NULL},
    {"pop", take_from_end, true, NULL},
    {"shift", take_from_end, false, NULL},
    {"splice", splice, 0, NULL},
    {"fill", fill, 0, NULL},
    {"set", set_items, 0, NULL},
    {"reverse", reverse, 0, NULL},
    {"sort", sort, false, NULL},
    {"toSorted", sort, true, NULL},
    {0},
};
