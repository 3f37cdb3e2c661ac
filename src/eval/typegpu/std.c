// `std.*`. Most are WGSL's builtin of the same name, straight from the op table; the rest are here.
#include "base/number.h"
#include "eval/trace/trail.h"

#include <math.h>

// A method's receiver is its first operand.
static Value operand(Call *call, uint32_t index) {
    bool is_method = call->receiver.kind != VALUE_NAMESPACE && call->receiver.kind != VALUE_UNDEFINED &&
                     type_of(call->e, call->receiver);
    return !is_method ? argument(call, index) : index ? argument(call, index - 1) : call->receiver;
}

static Value builtin(Call *call) {
    uint32_t count = call->count;
    for (uint32_t i = 0; i < count; i++) argument(call, i);
    while (count && call->arguments[count - 1].kind == VALUE_UNDEFINED) count--;
    if (call->variant == OP_SELECT && count > 2) compare_choices(call->e, call->arguments, 2);
    return apply_op(call->e, (Op)call->variant, call->arguments, count);
}

// On the CPU, TypeGPU cuts each byte off where WGSL rounds and clamps it.
static Value pack_bytes(Call *call) {
    Eval *e = call->e;
    if (e->now.gpu) return builtin(call);
    Value bits = number_value(0);
    for (int i = 0; i < 4; i++) {
        Value byte = apply_binary(e, JS_MULTIPLY, get_index(e, argument(call, 0), number_value(i)), number_value(255));
        if (byte.kind != VALUE_NUMBER) return typed_host(e, scalar(e, TYPE_U32), byte);
        bits.number += (number_to_uint32(byte.number) & 255) << i * 8;
    }
    return bits;
}

static Value extreme(Call *call) {
    Value result = argument(call, 0);
    if (call->count > 2) compare_choices(call->e, call->arguments, call->count);
    for (uint32_t i = 1; i < call->count; i++)
        result = apply_op(call->e, (Op)call->variant, (Value[]){result, argument(call, i)}, 2);
    return result;
}

static Value arithmetic(Call *call) {
    Value left = operand(call, 0);
    return apply_binary(call->e, (JsOperator)call->variant, left, operand(call, 1));
}

static Value negate(Call *call) {
    return apply_unary(call->e, JS_NEGATE, argument(call, 0));
}

static Value rounding(Call *call) {
    return round_as_float(call->e, (Op)call->variant, argument(call, 0));
}

static Value copy_data(Eval *e, Value source) {
    if (is_callable(source) || source.kind == VALUE_ENTITY) return source;
    Value result = gpu_value(e, to_gpu(e, source));
    if (result.kind == VALUE_GPU && type_is_composite(result.inst->type) && !is_loose(e, source))
        result.flags = IS_CAST;
    return publish(e, result);
}

// Host code keeps its numbers as doubles, and a literal that has no type is copied member by member.
static Value copy(Call *call) {
    Eval *e = call->e;
    Value source = through_ref(e, call->count ? operand(call, 0) : call->receiver);
    if (is_primitive(source)) return source;
    if (source.kind == VALUE_OBJECT && source.object->schema) return call_schema(e, source.object->schema, &source, 1);
    bool is_whole = source.kind == VALUE_HOST || (e->now.gpu && (!is_literal(source) || type_of(e, source)));
    return is_whole ? copy_data(e, source) : clone_value(e, source, copy_data);
}

static Value all_equal(Call *call) {
    Value each = apply_op(call->e, OP_EQUAL, (Value[]){argument(call, 0), argument(call, 1)}, 2);
    return apply_op(call->e, OP_ALL, &each, 1);
}

static Value is_close_to(Call *call) {
    Eval *e = call->e;
    Value difference = as_signed(e, apply_binary(e, JS_SUBTRACT, argument(call, 0), argument(call, 1)));
    Value limit = is_nullish(argument(call, 2)) ? number_value(0.01) : argument(call, 2);
    Value each = apply_op(e, OP_LESS, (Value[]){apply_op(e, OP_ABS, &difference, 1), limit}, 2);
    return apply_op(e, OP_ALL, &each, 1);
}

static Value truncated_quotient(Call *call) {
    Eval *e = call->e;
    Value operands[2] = {argument(call, 0), argument(call, 1)};
    if (is_primitive(operands[0]) && is_primitive(operands[1]))
        return number_value(trunc(trunc(to_number(operands[0])) / trunc(to_number(operands[1]))));
    if (operands[0].kind == VALUE_GPU && type_is_float(operands[0].inst->type))
        warn_of_typegpu(e, "converts these floats to unsigned integers");
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = is_primitive(operands[i]) ? number_value(trunc(to_number(operands[i])))
                                                : gpu_value(e, to_integer(e, operands[i]));
    if (operands[1].kind == VALUE_NUMBER && operands[1].number == 0)
        return fail(e, "use another divisor", "this always divides by zero");
    return apply_op(e, OP_DIVIDE, operands, 2);
}

static Value array_length(Call *call) {
    Value array = argument(call, 0);
    return get_member(call->e, array, atom(call->e, "length"));
}

static Value reinterpret(Eval *e, Value value, const Type *from, const Type *to) {
    IrInst *bits = coerce(e, value, from, COERCE_IMPLICITLY);
    return gpu_value(e, bits && from != to ? ir_op(builder(e), OP_BITCAST, to, &bits, 1) : bits);
}

#define CAST(from, to) (TYPE_##from << 8 | TYPE_##to)

static Value named_bitcast(Call *call) {
    Eval *e = call->e;
    const Type *given = type_of(e, argument(call, 0));
    uint32_t width = given ? type_width(given) : 1;
    const Type *from = type_vector(e->types, scalar(e, (TypeKind)(call->variant >> 8)), width);
    return reinterpret(e, argument(call, 0), from,
                       type_vector(e->types, scalar(e, (TypeKind)(call->variant & 0xff)), width));
}

static Value chosen_bitcast(Call *call) {
    const Value *schemas = call->receiver.object->items.items;
    return reinterpret(call->e, argument(call, 0), schemas[0].schema->type, schemas[1].schema->type);
}

static Value choose_bitcast(Call *call) {
    static const Native CHOSEN = {"bitcast", chosen_bitcast, 0, NULL};
    Eval *e = call->e;
    Object *pair = new_own_object(e, OBJECT_ARRAY);
    uint32_t bytes[2];
    for (uint32_t i = 0; i < COUNT_OF(bytes); i++) {
        Schema *schema = need_schema(e, argument(call, i));
        if (!schema) return failure(e);
        bool is_numeric =
            type_scalar_of(schema->type) && schema->type->kind != TYPE_MATRIX && !type_is_bool(schema->type);
        bytes[i] = is_numeric ? schema->type->size : i;
        vec_push(e->arena, &pair->items, schema_value(schema));
    }
    if (bytes[0] != bytes[1])
        return fail(e, "use numbers or vectors of one size", "these types cannot be cast bit for bit");
    return bind_native(e, &CHOSEN, object_value(pair));
}

static Value discard(Call *call) {
    if (!call->e->now.gpu) return fail(call->e, NULL, "`discard` runs only on the GPU");
    ir_emit(builder(call->e), OP_DISCARD, NULL, NULL, 0);
    return UNDEFINED;
}

static Value identity(Call *call) {
    return transform_matrix(call->e, IDENTITY, (uint32_t)call->variant, UNDEFINED);
}

static Value transform(Call *call) {
    return transform_matrix(call->e, (Transform)call->variant, 4, argument(call, 0));
}

static Value apply_transform(Call *call) {
    Value matrix = transform_matrix(call->e, (Transform)call->variant, 4, argument(call, 1));
    return gpu_binary(call->e, JS_MULTIPLY, matrix, argument(call, 0));
}

static Value range(Call *call) {
    Eval *e = call->e;
    Value bounds[] = {number_value(0), number_value(0), number_value(1)};
    for (uint32_t i = 0; i < call->count && i < COUNT_OF(bounds); i++) {
        Value bound = static_argument(call, i);
        if (is_gpu(bound))
            return fail(e, "use a `for` loop with a counter", "the bounds of `std.range` must be known at build time");
        if (bound.kind == VALUE_UNDEFINED) continue;
        if (bound.kind != VALUE_NUMBER || bound.number != trunc(bound.number))
            return fail_expecting(e, bound, "a bound of `std.range`", "a whole number");
        bounds[argument(call, 1).kind == VALUE_UNDEFINED && !i ? 1 : i] = bound;
    }
    Range steps = {bounds[0].number, bounds[1].number, bounds[2].number};
    double count = ceil((steps.end - steps.start) / steps.step);
    if (!(count <= MOST_ITEMS) || steps.step == 0)
        return fail(e, "use a `for` loop with a counter", "this range is too long");
    Object *array = new_own_object(e, OBJECT_ARRAY);
    array->range = arena_copy(e->arena, &steps, sizeof steps);
    for (uint32_t i = 0; i < count; i++) vec_push(e->arena, &array->items, number_value(steps.start + i * steps.step));
    static const char *const NAMES[] = {"start", "end", "step"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) set_property(e, array, atom(e, NAMES[i]), bounds[i]);
    e->steps += array->items.count / 8;
    return object_value(array);
}

static Value is_being_transpiled(Call *call) {
    return boolean_value(call->e->now.gpu);
}

static Value target_language(Call *call) {
    return call->e->now.reads ? text_value(call->e, "wgsl") : UNDEFINED;
}

static Value shader_stage(Call *call) {
    return call->e->now.reads ? slot_value(call->e, stage_slot(call->e)) : UNDEFINED;
}

// A pipeline has whichever extensions its device has, so both answers are compiled.
static Value is_extension_enabled(Call *call) {
    Eval *e = call->e;
    Value name = static_argument(call, 0);
    Values enabled = {0};
    if (!e->now.reads || name.kind != VALUE_STRING)
        return fail_expecting(e, name, "an extension's name", "a string, in GPU code");
    if (e->program->extensions.kind == VALUE_UNSET) {
        bool is_enabled = decide(e, NULL, name.string, 2) == 1;
        trace_extension(e, name.string, is_enabled);
        return boolean_value(is_enabled);
    }
    if (!is_nullish(e->program->extensions) && !list_items(e, e->program->extensions, &enabled)) return failure(e);
    for (uint32_t i = 0; i < enabled.count; i++)
        if (same_value(enabled.items[i], name)) return boolean_value(true);
    return boolean_value(false);
}

// A vector has these as methods.
#define OPERATORS                                                                                                      \
    {"add", arithmetic, JS_ADD, NULL}, {"sub", arithmetic, JS_SUBTRACT, NULL}, {"mul", arithmetic, JS_MULTIPLY, NULL}, \
        {"div", arithmetic, JS_DIVIDE, NULL}, {"mod", arithmetic, JS_REMAINDER, NULL},                                 \
        {"bitShiftLeft", arithmetic, JS_SHIFT_LEFT, NULL}, {"bitShiftRight", arithmetic, JS_SHIFT_RIGHT, NULL}, {      \
        "copy", copy, 0, NULL                                                                                          \
    }

const Native VECTOR_METHODS[] = {OPERATORS, {0}};

static const Native FUNCTIONS[] = {
    OPERATORS,
    {"neg", negate, 0, NULL},
    {"min", extreme, OP_MIN, NULL},
    {"max", extreme, OP_MAX, NULL},
    {"floor", rounding, OP_FLOOR, NULL},
    {"ceil", rounding, OP_CEIL, NULL},
    {"trunc", rounding, OP_TRUNC, NULL},
    {"eq", builtin, OP_EQUAL, NULL},
    {"ne", builtin, OP_NOT_EQUAL, NULL},
    {"lt", builtin, OP_LESS, NULL},
    {"le", builtin, OP_LESS_EQUAL, NULL},
    {"gt", builtin, OP_GREATER, NULL},
    {"ge", builtin, OP_GREATER_EQUAL, NULL},
    {"not", builtin, OP_NOT, NULL},
    {"and", builtin, OP_AND, NULL},
    {"or", builtin, OP_OR, NULL},
    {"pack4x8unorm", pack_bytes, OP_PACK4X8UNORM, NULL},
    {"allEq", all_equal, 0, NULL},
    {"isCloseTo", is_close_to, 0, NULL},
    {"intdiv", truncated_quotient, 0, NULL},
    {"arrayLength", array_length, 0, NULL},
    {"bitcast", choose_bitcast, 0, NULL},
    {"bitcastU32toF32", named_bitcast, CAST(U32, F32), NULL},
    {"bitcastU32toI32", named_bitcast, CAST(U32, I32), NULL},
    {"bitcastF32toU32", named_bitcast, CAST(F32, U32), NULL},
    {"discard", discard, 0, NULL},
    {"identity2", identity, 2, NULL},
    {"identity3", identity, 3, NULL},
    {"identity4", identity, 4, NULL},
    {"translation4", transform, TRANSLATION, NULL},
    {"scaling4", transform, SCALING, NULL},
    {"rotationX4", transform, ROTATION_X, NULL},
    {"rotationY4", transform, ROTATION_Y, NULL},
    {"rotationZ4", transform, ROTATION_Z, NULL},
    {"translate4", apply_transform, TRANSLATION, NULL},
    {"scale4", apply_transform, SCALING, NULL},
    {"rotateX4", apply_transform, ROTATION_X, NULL},
    {"rotateY4", apply_transform, ROTATION_Y, NULL},
    {"rotateZ4", apply_transform, ROTATION_Z, NULL},
    {"range", range, 0, NULL},
    {"isBeingTranspiled", is_being_transpiled, 0, NULL},
    {"getTargetShaderLanguage", target_language, 0, NULL},
    {"getShaderStage", shader_stage, 0, NULL},
    {"extensionEnabled", is_extension_enabled, 0, NULL},
    {0},
};

static Value builtin_named(Eval *e, const Atom *key) {
    if (!op_named(key)) return UNSET;
    return pointer_value(VALUE_NATIVE,
                         arena_copy(e->arena, &(Native){key->text, builtin, op_named(key), NULL}, sizeof(Native)));
}

const Namespace STD = {"std", FUNCTIONS, builtin_named, NULL};
