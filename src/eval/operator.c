// JavaScript's operators on static and host values. GPU operands go on to gpu/arithmetic.c.
#include "base/number.h"
#include "eval/typegpu/typegpu.h"

#include <math.h>

static bool is_comparison(JsOperator op) {
    return op >= JS_LESS && op <= JS_INSTANCEOF;
}

static double to_int32(uint32_t bits) {
    return bits < 0x80000000u ? (double)bits : (double)bits - 0x1p32;
}

static double js_power(double base, double exponent) {
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

static double bitwise(JsOperator op, uint32_t a, uint32_t b) {
    switch (op) {
    case JS_SHIFT_LEFT: return to_int32(a << (b & 31));
    case JS_SHIFT_RIGHT: return floor(ldexp(to_int32(a), -(int)(b & 31)));
    case JS_SHIFT_RIGHT_UNSIGNED: return a >> (b & 31);
    case JS_BIT_AND: return to_int32(a & b);
    case JS_BIT_OR: return to_int32(a | b);
    default: return to_int32(a ^ b);
    }
}

static Value on_numbers(JsOperator op, double a, double b) {
    switch (op) {
    case JS_ADD: return number_value(a + b);
    case JS_SUBTRACT: return number_value(a - b);
    case JS_MULTIPLY: return number_value(a * b);
    case JS_DIVIDE: return number_value(a / b);
    case JS_REMAINDER: return number_value(fmod(a, b));
    case JS_POWER: return number_value(js_power(a, b));
    case JS_LESS: return boolean_value(a < b);
    case JS_LESS_EQUAL: return boolean_value(a <= b);
    case JS_GREATER: return boolean_value(a > b);
    case JS_GREATER_EQUAL: return boolean_value(a >= b);
    default: return number_value(bitwise(op, number_to_uint32(a), number_to_uint32(b)));
    }
}

static Value concatenate(Eval *e, Value left, Value right) {
    const Atom *a = to_string(e, left), *b = to_string(e, right);
    if (a->length + b->length > MOST_ITEMS) return fail(e, "make it shorter", "this string is too long");
    e->steps += (a->length + b->length) / 8;
    Buffer text = {.arena = e->arena};
    buffer_str(&text, atom_str(a));
    buffer_str(&text, atom_str(b));
    return slice_value(e, buffer_finish(&text));
}

static Value on_primitives(Eval *e, JsOperator op, Value left, Value right) {
    if (op == JS_ADD && (left.kind == VALUE_STRING || right.kind == VALUE_STRING)) return concatenate(e, left, right);
    if (is_comparison(op) && left.kind == VALUE_STRING && right.kind == VALUE_STRING)
        return on_numbers(op, strcmp(left.string->text, right.string->text), 0);
    Value result = on_numbers(op, to_number(left), to_number(right));
    if (op <= JS_POWER) result.flags = (left.flags | right.flags) & IS_FRACTION;
    return result;
}

static bool are_loosely_equal(Value left, Value right) {
    if (is_nullish(left) || is_nullish(right)) return is_nullish(left) && is_nullish(right);
    if (left.kind == right.kind || !is_primitive(left) || !is_primitive(right)) return same_value(left, right);
    return to_number(left) == to_number(right);
}

static bool converts_object(Value object, Value other) {
    return object.kind == VALUE_OBJECT && is_primitive(other) && !is_nullish(other);
}

static bool is_number_like(Eval *e, Value value) {
    const Type *type = type_of(e, value);
    return type && type_is_scalar(type);
}

static bool can_compare_kind(Eval *e, Value value, Value other) {
    return (other.kind == VALUE_NUMBER && other.number != 0 && other.number != 1) || can_test_kind(e, value);
}

// A run-time value is never a string or a function.
static Value compare_present(Eval *e, JsOperator op, Value left, Value right) {
    bool is_strict = op >= JS_STRICT_EQUAL, wants_equal = op == JS_EQUAL || op == JS_STRICT_EQUAL;
    if (!is_strict && is_gpu(left) && right.kind == VALUE_STRING) right = number_value(to_number(right));
    if (!is_strict && is_gpu(right) && left.kind == VALUE_STRING) left = number_value(to_number(left));
    bool are_data = type_of(e, left) && type_of(e, right);
    if (e->now.gpu && are_data && !(is_number_like(e, left) && is_number_like(e, right)))
        return fail(e, "compare their contents with `std.allEq`",
                    "`%s` on objects asks whether they are the same object", js_operator_text(op));
    if (!is_strict && converts_object(left, right) != converts_object(right, left))
        return fail(e, "use `===`", "`%s` would turn this object into a number or a string", js_operator_text(op));
    if (is_static(left) && is_static(right))
        return boolean_value((is_strict ? same_value(left, right) : are_loosely_equal(left, right)) == wants_equal);
    bool mixes_kinds = are_data && is_strict && type_is_bool(type_of(e, left)) != type_is_bool(type_of(e, right));
    if (are_data && is_strict && !(can_compare_kind(e, left, right) && can_compare_kind(e, right, left))) return POISON;
    if (!mixes_kinds && are_data) return gpu_binary(e, op, left, right);
    if (left.kind == VALUE_HOST || right.kind == VALUE_HOST)
        return fail_expecting(e, left.kind == VALUE_HOST ? left : right, "this comparison", "");
    return boolean_value(!wants_equal);
}

static Value or_both_missing(Eval *e, Value is_equal, Value left, Value right, bool is_strict) {
    if (!optional_of(e, left) || !optional_of(e, right) || is_equal.kind == VALUE_ERROR) return is_equal;
    IrInst *lacks_left = condition_inst(e, equals_nullish(e, left, missing_of(e, right), is_strict));
    IrInst *lacks_right = condition_inst(e, equals_nullish(e, right, missing_of(e, left), is_strict));
    IrInst *lacks_both = ir_binary(builder(e), OP_AND, lacks_left, lacks_right);
    return gpu_value(e, ir_binary(builder(e), OP_OR, condition_inst(e, is_equal), lacks_both));
}

static Value compare(Eval *e, JsOperator op, Value left, Value right) {
    note_test(e, left);
    note_test(e, right);
    if ((is_nullish(left) || is_nullish(right)) && !can_test_presence(e, is_nullish(left) ? right : left))
        return POISON;
    if (!optional_of(e, left) && !optional_of(e, right)) return compare_present(e, op, left, right);
    bool is_strict = op >= JS_STRICT_EQUAL;
    Value is_equal;
    if (is_nullish(left) || is_nullish(right)) {
        is_equal =
            is_nullish(left) ? equals_nullish(e, right, left, is_strict) : equals_nullish(e, left, right, is_strict);
    } else {
        is_equal = compare_present(e, is_strict ? JS_STRICT_EQUAL : JS_EQUAL, left, right);
        is_equal = or_both_missing(e, if_present(e, left, if_present(e, right, is_equal)), left, right, is_strict);
    }
    return op == JS_EQUAL || op == JS_STRICT_EQUAL ? is_equal : apply_unary(e, JS_NOT, is_equal);
}

static Value vector_has_key(Eval *e, const Type *type, const Atom *key) {
    const char *letter = key->length == 1 ? strchr("xyzwrgba0123", key->text[0]) : NULL;
    if (letter && *letter) return boolean_value(strcspn("xyzwrgba0123", key->text) % 4 < type->count);
    return fail(e, "ask about one component", "whether a vector has `%s` is known only to the app", key->text);
}

static bool is_array_member(Eval *e, const Atom *key) {
    return atom_is(key, "length") || find_native(e, ARRAY_METHODS, key).kind != VALUE_UNSET ||
           find_native(e, ARRAY_CHANGES, key).kind != VALUE_UNSET;
}

static Value has_key(Eval *e, Value key, Value object) {
    const Atom *name = to_string(e, key);
    if (!name) return fail_expecting(e, key, "the key of `in`", "a string");
    const Type *type = is_gpu(object) || is_object(object, OBJECT_VECTOR) ? type_of(e, object) : NULL;
    if (type && type->kind == TYPE_VECTOR) return vector_has_key(e, type, name);
    if (is_object(object, OBJECT_MAP) || is_object(object, OBJECT_SET))
        return fail(e, "use `has`", "`in` does not look at what a collection holds");
    bool is_array = type ? type->kind == TYPE_ARRAY : is_object(object, OBJECT_ARRAY);
    if (is_array && is_array_member(e, name)) return boolean_value(true);
    if (is_object(object, OBJECT_PLAIN) && !object.object->unknown_rest && !new_keys(e, object.object))
        return boolean_value(read_property(e, object.object, name).kind != VALUE_UNSET ||
                             has_setter(object.object, name) || is_member_of_all(name));
    return has_own_key(e, object, name);
}

static Value is_instance(Eval *e, Value value, Value class) {
    value = e->now.gpu ? settle(e, value) : value;
    note_test(e, value);
    if (value.kind == VALUE_HOST) return fail_expecting(e, value, "the class of this", "");
    if (class.kind != VALUE_CLOSURE)
        return fail(e, "compare with a class of the project", "this `instanceof` is not known at build time");
    for (const Object *object = value.kind == VALUE_OBJECT ? value.object : NULL; object; object = object->prototype)
        if (object == class.closure->prototype) return boolean_value(true);
    return boolean_value(false);
}

static bool is_vector_like(Eval *e, Value value) {
    const Type *type = value.kind == VALUE_HOST || is_object(value, OBJECT_VECTOR) ? type_of(e, value) : NULL;
    return type && !type_is_scalar(type);
}

static bool is_fraction(Eval *e, Value value) {
    const Type *type = type_of(e, value);
    return type && type_is_float(type) && (value.kind != VALUE_HOST || type->kind != TYPE_ABSTRACT_FLOAT);
}

static Value on_host(Eval *e, JsOperator op, Value left, Value right) {
    if (!is_comparison(op) && (is_vector_like(e, left) || is_vector_like(e, right)))
        return publish(e, gpu_binary(e, op, left, right));
    bool has_fraction = op == JS_DIVIDE || (op <= JS_POWER && (is_fraction(e, left) || is_fraction(e, right)));
    Host *host = new_host(e, NULL, left.kind == VALUE_HOST ? left : right);
    if (is_comparison(op) || has_fraction) host->type = scalar(e, is_comparison(op) ? TYPE_BOOL : TYPE_F32);
    host->is_number = left.kind != VALUE_STRING && right.kind != VALUE_STRING;
    return host_value(host);
}

// No order holds with `undefined`, whereas `null` counts as zero.
static Value if_defined(Eval *e, Value operand, Value comparison) {
    return missing_of(e, operand).kind == VALUE_UNDEFINED ? if_present(e, operand, comparison) : comparison;
}

Value apply_binary(Eval *e, JsOperator op, Value left, Value right) {
    if (left.kind == VALUE_ERROR || right.kind == VALUE_ERROR) return POISON;
    if (e->now.gpu) {
        left = settle_unless_data(e, left);
        right = settle_unless_data(e, right);
    } else if (left.kind == VALUE_HOST || right.kind == VALUE_HOST) {
        return on_host(e, op, left, right);
    }
    if (op >= JS_EQUAL && op <= JS_STRICT_NOT_EQUAL) return compare(e, op, left, right);
    if (op == JS_IN) return has_key(e, left, right);
    if (op == JS_INSTANCEOF) return is_instance(e, left, right);
    if (is_primitive(left) && is_primitive(right)) return on_primitives(e, op, left, right);
    Value result = gpu_binary(e, op, left, right);
    if (is_comparison(op)) result = if_defined(e, right, if_defined(e, left, result));
    return publish(e, result);
}

// Only the schemas that make values are functions.
static bool is_function(Value value) {
    if (value.kind == VALUE_NAMESPACE) return value.namespace->run;
    if (value.kind != VALUE_SCHEMA) return is_callable(value);
    const Type *type = value.schema->type;
    return !value.schema->is_decorated && !value.schema->format && (type_is_scalar(type) || type_is_composite(type));
}

// A sample shows what the GPU will be given, but the app may have a string or nothing in its place. TypeScript keeps a
// variable without an annotation to the type that it starts with.
static bool has_sure_kind(const Host *host) {
    return host->type || host->is_number || (host->writes.count && !host->annotation);
}

static Value type_of_operator(Eval *e, Value value) {
    static const char *const NAMES[] = {[VALUE_UNDEFINED] = "undefined",
                                        [VALUE_NULL] = "object",
                                        [VALUE_BOOLEAN] = "boolean",
                                        [VALUE_NUMBER] = "number",
                                        [VALUE_STRING] = "string"};
    if (is_primitive(value)) return text_value(e, NAMES[value.kind]);
    if (may_be_missing(e, value) && (missing_of(e, value).kind == VALUE_UNDEFINED || is_number_like(e, value)))
        return fail(e, "compare it with `undefined` or `null`", "the type of this is known only at run time");
    if (!can_test_presence(e, value) || !can_test_kind(e, value)) return POISON;
    if (is_number_like(e, value) && (value.kind != VALUE_HOST || e->now.gpu || has_sure_kind(value.host)))
        return text_value(e, type_is_bool(type_of(e, value)) ? "boolean" : "number");
    if (value.kind == VALUE_HOST) return fail_expecting(e, value, "the operand of `typeof`", "");
    return text_value(e, is_function(value) ? "function" : "object");
}

Value apply_unary(Eval *e, JsOperator op, Value operand) {
    if (operand.kind == VALUE_ERROR) return operand;
    if (op == JS_VOID) return UNDEFINED;
    if (op == JS_TYPEOF) return type_of_operator(e, operand);
    if (op == JS_NOT) operand = decide_flag(e, operand);
    if (op == JS_NOT && is_static(operand)) return boolean_value(!is_truthy(operand));
    if (operand.kind == VALUE_HOST && !e->now.gpu)
        return on_host(e, op == JS_NOT ? JS_EQUAL : JS_MULTIPLY, operand, number_value(1));
    if (!is_primitive(operand)) return publish(e, gpu_unary(e, op, operand));
    double number = to_number(operand);
    if (op == JS_BIT_NOT) return number_value(to_int32(~number_to_uint32(number)));
    return (Value){
        .kind = VALUE_NUMBER, .flags = operand.flags & IS_FRACTION, .number = op == JS_NEGATE ? -number : number};
}
