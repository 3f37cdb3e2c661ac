// JavaScript's global objects, as far as shaders are set up with them. All others are left to the app.
#include "eval/trace/trail.h"

#include <float.h>
#include <math.h>

static Value list_object(Call *call) {
    Eval *e = call->e;
    Keys keys = {0};
    if (!list_keys(e, argument(call, 0), &keys)) return failure(e);
    Object *array = new_object(e, OBJECT_ARRAY);
    for (uint32_t i = 0; i < keys.count; i++) {
        Value pair[] = {string_value(keys.items[i]),
                        call->variant == KEYS ? UNDEFINED : get_member(e, argument(call, 0), keys.items[i])};
        Value item = call->variant == ENTRIES ? new_array(e, pair, 2) : pair[call->variant];
        vec_push(e->arena, &array->items, item);
    }
    return object_value(array);
}

static Value from_entries(Call *call) {
    Eval *e = call->e;
    Values entries = {0};
    if (!list_items(e, argument(call, 0), &entries)) return failure(e);
    Object *object = new_object(e, OBJECT_PLAIN);
    for (uint32_t i = 0; i < entries.count; i++) {
        Value key = get_index(e, entries.items[i], number_value(0));
        if (!to_string(e, key)) return fail_expecting(e, key, "a key", "a string");
        set_property(e, object, to_string(e, key), get_index(e, entries.items[i], number_value(1)));
    }
    return object_value(object);
}

static Value assign(Call *call) {
    Eval *e = call->e;
    Value target = argument(call, 0);
    if (e->now.gpu || target.kind != VALUE_OBJECT)
        return fail(e, "use a spread, or assign each member", "this `Object.assign` is run only by the app");
    for (uint32_t i = 1; i < call->count; i++) {
        Keys keys = {0};
        if (!is_nullish(argument(call, i)) && !list_keys(e, argument(call, i), &keys)) return failure(e);
        for (uint32_t j = 0; j < keys.count; j++)
            if (!set_static_member(e, target, string_value(keys.items[j]),
                                   get_member(e, argument(call, i), keys.items[j])))
                return failure(e);
    }
    return target;
}

static Value create(Call *call) {
    Eval *e = call->e;
    if (call->count != 1) return fail(e, "give it only a prototype", "this `Object.create` is run only by the app");
    Object *prototype = argument(call, 0).kind == VALUE_NULL ? NULL : prototype_of(e, argument(call, 0));
    if (!prototype && argument(call, 0).kind != VALUE_NULL) return failure(e);
    Object *object = new_object(e, OBJECT_PLAIN);
    object->prototype = prototype;
    return object_value(object);
}

static Value has_own(Call *call) {
    const Atom *key = to_string(call->e, static_argument(call, 1));
    return key ? has_own_key(call->e, argument(call, 0), key)
               : fail_expecting(call->e, argument(call, 1), "a key", "a string");
}

// The flow analysis takes all the objects of a clone for one, as it does here: they share the call as their site.
Value clone_value(Eval *e, Value value, Value (*clone_other)(Eval *, Value)) {
    if (is_primitive(value) || value.kind == VALUE_HOST) return value;
    bool is_array = is_object(value, OBJECT_ARRAY) && !value.object->element;
    Keys keys = {0};
    if (!is_array && !is_object(value, OBJECT_PLAIN)) return clone_other(e, value);
    if (!list_keys(e, value, &keys) || !descend(e)) return failure(e);
    Value copy = object_value(new_object(e, value.object->kind));
    for (uint32_t i = 0; i < keys.count; i++)
        set_static_member(e, copy, string_value(keys.items[i]),
                          clone_value(e, get_member(e, value, keys.items[i]), clone_other));
    e->depth--;
    return copy;
}

static Value refuse_clone(Eval *e, Value value) {
    return fail(e, NULL, "%s is cloned only by the app", describe(e, value));
}

static Value structured_clone(Call *call) {
    if (call->e->now.gpu) return fail(call->e, "use `.copy()`", "`structuredClone` cannot be used on the GPU");
    return clone_value(call->e, argument(call, 0), refuse_clone);
}

static Value left_to_app(Call *call) {
    return fail(call->e, "move it out of the GPU function", "this is run only by the app");
}

static Value first_argument(Call *call) {
    return argument(call, 0);
}

static Value is_array(Call *call) {
    Value value = static_argument(call, 0);
    const Type *type = is_gpu(value) ? type_of(call->e, value) : NULL;
    if (value.kind == VALUE_HOST) return fail_expecting(call->e, value, "whether this is an array", "");
    if (is_object(value, OBJECT_VECTOR)) type = value.object->constant->type; // TypeGPU's vectors extend Array
    if (type) return boolean_value(type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR);
    return boolean_value(is_object(value, OBJECT_ARRAY) && !value.object->element);
}

static Value to_number_of(Call *call) {
    return call->count ? apply_unary(call->e, JS_PLUS, argument(call, 0)) : number_value(0);
}

static Value to_boolean_of(Call *call) {
    return as_condition(call->e, argument(call, 0));
}

static Value to_string_of(Call *call) {
    Buffer text = {.arena = call->e->arena};
    return append_text(call->e, &text, argument(call, 0)) ? slice_value(call->e, buffer_finish(&text))
                                                          : failure(call->e);
}

typedef enum { IS_INTEGER, IS_FINITE, IS_NAN } Test;

static Value test_number(Call *call) {
    Value value = static_argument(call, 0);
    if (value.kind == VALUE_GPU && call->variant == IS_INTEGER)
        return apply_binary(call->e, JS_STRICT_EQUAL, value, round_number(call->e, OP_TRUNC, value));
    if (!is_static(value)) return fail_expecting(call->e, value, "the number that this tests", "a constant");
    if (value.kind != VALUE_NUMBER) return boolean_value(false);
    if (call->variant == IS_NAN) return boolean_value(isnan(value.number));
    return boolean_value(isfinite(value.number) && (call->variant == IS_FINITE || value.number == trunc(value.number)));
}

static Value test_as_number(Call *call) {
    Value number = apply_unary(call->e, JS_PLUS, argument(call, 0));
    return test_number(&(Call){call->e, UNDEFINED, &number, 1, call->variant});
}

static Value number_member(Eval *e, const Atom *key) {
    static const struct {
        const char *name;
        double value;
    } CONSTANTS[] = {{"EPSILON", DBL_EPSILON},         {"MAX_VALUE", DBL_MAX},
                     {"MIN_VALUE", 0x1p-1074},         {"MAX_SAFE_INTEGER", 0x1p53 - 1},
                     {"MIN_SAFE_INTEGER", 1 - 0x1p53}, {"POSITIVE_INFINITY", INFINITY},
                     {"NEGATIVE_INFINITY", -INFINITY}, {"NaN", NAN}};
    (void)e;
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        if (atom_is(key, CONSTANTS[i].name)) return number_value(CONSTANTS[i].value);
    return UNSET;
}

static Value drop_log(Call *call) {
    if (call->e->now.gpu) trace_objection(call->e, "the shader logs, which needs TypeGPU's log buffers");
    warn(call->e, "remove it, or leave this pipeline to TypeGPU",
         "logging needs TypeGPU's log buffers, so this call is dropped");
    return UNDEFINED;
}

static Value console_member(Eval *e, const Atom *key) {
    static const Native LOG = {"log", drop_log, 0, NULL};
    (void)e;
    (void)key;
    return pointer_value(VALUE_NATIVE, &LOG);
}

static Value call_bound(Call *call) {
    Values all = {0};
    list_items(call->e, call->receiver, &all);
    for (uint32_t i = 0; i < call->count; i++) vec_push(call->e->arena, &all, call->arguments[i]);
    return call_value(call->e, all.items[0], all.items[1], all.items + 2, all.count - 2);
}

static Value bind_function(Call *call) {
    static const Native BOUND = {"bound", call_bound, 0, NULL};
    Object *parts = new_own_object(call->e, OBJECT_ARRAY);
    vec_push(call->e->arena, &parts->items, call->receiver);
    for (uint32_t i = 0; i < call->count || !i; i++)
        vec_push(call->e->arena, &parts->items, i < call->count ? call->arguments[i] : UNDEFINED);
    return bind_native(call->e, &BOUND, object_value(parts));
}

static Value call_function(Call *call) {
    return call_value(call->e, call->receiver, argument(call, 0), call->count ? call->arguments + 1 : NULL,
                      call->count ? call->count - 1 : 0);
}

static Value apply_function(Call *call) {
    Values arguments = {0};
    if (!is_nullish(argument(call, 1)) && !list_items(call->e, argument(call, 1), &arguments)) return failure(call->e);
    return call_value(call->e, call->receiver, argument(call, 0), arguments.items, arguments.count);
}

const Native FUNCTION_METHODS[] = {
    {"bind", bind_function, 0, NULL}, {"call", call_function, 0, NULL}, {"apply", apply_function, 0, NULL}, {0}};

static const Native OBJECT[] = {
    {"keys", list_object, KEYS, NULL},
    {"values", list_object, VALUES, NULL},
    {"entries", list_object, ENTRIES, NULL},
    {"fromEntries", from_entries, 0, NULL},
    {"assign", assign, 0, NULL},
    {"create", create, 0, NULL},
    {"freeze", first_argument, 0, NULL},
    {"seal", first_argument, 0, NULL},
    {"hasOwn", has_own, 0, NULL},
    {0},
};

static const Native ARRAY[] = {
    {"from", array_from, 0, NULL},
    {"of", array_of, 0, NULL},
    {"isArray", is_array, 0, NULL},
    {0},
};

static const Native NUMBER[] = {
    {"isInteger", test_number, IS_INTEGER, NULL},
    {"isFinite", test_number, IS_FINITE, NULL},
    {"isNaN", test_number, IS_NAN, NULL},
    {"parseFloat", parse_float, 0, NULL},
    {"parseInt", parse_int, 0, NULL},
    {0},
};

static const Native PROMISE[] = {
    {"all", first_argument, 0, NULL},
    {"resolve", first_argument, 0, NULL},
    {0},
};

static const Namespace NAMESPACES[] = {
    {"Object", OBJECT, NULL, left_to_app},           {"Array", ARRAY, NULL, array_of_length},
    {"Number", NUMBER, number_member, to_number_of}, {"Promise", PROMISE, NULL, left_to_app},
    {"console", NULL, console_member, NULL},
};

static const Native FUNCTIONS[] = {
    {"Boolean", to_boolean_of, 0, NULL},
    {"String", to_string_of, 0, NULL},
    {"Map", new_collection, OBJECT_MAP, NULL},
    {"Set", new_collection, OBJECT_SET, NULL},
    {"parseFloat", parse_float, 0, NULL},
    {"parseInt", parse_int, 0, NULL},
    {"isFinite", test_as_number, IS_FINITE, NULL},
    {"isNaN", test_as_number, IS_NAN, NULL},
    {"structuredClone", structured_clone, 0, NULL},
    {0},
};

Value js_global(Eval *e, const Atom *name) {
    if (atom_is(name, "Math")) return pointer_value(VALUE_NAMESPACE, &MATH);
    if (atom_is(name, "undefined")) return UNDEFINED;
    if (atom_is(name, "NaN") || atom_is(name, "Infinity")) return number_value(atom_is(name, "NaN") ? NAN : INFINITY);
    for (size_t i = 0; i < COUNT_OF(NAMESPACES); i++)
        if (atom_is(name, NAMESPACES[i].name)) return pointer_value(VALUE_NAMESPACE, &NAMESPACES[i]);
    return find_native(e, str_ends_with(atom_str(name), "Array") ? TYPED_ARRAYS : FUNCTIONS, name);
}
