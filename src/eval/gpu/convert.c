// Any value as IR of a wanted type, and the results of ops as values.
#include "base/number.h"
#include "eval/trace/trail.h"

#include <math.h>

Value read_pointer(Eval *e, IrInst *pointer) {
    return type_is_scalar(pointee(pointer)) ? gpu_value(e, ir_load(builder(e), pointer))
                                            : pointer_value(VALUE_PLACE, pointer);
}

Value read_slot(Eval *e, IrInst *slot) {
    if (!type_is_scalar(pointee(slot))) slot = ir_emit(builder(e), OP_OBJECT, slot->type, &slot, 1);
    return read_pointer(e, slot);
}

static Value fail_for_type(Eval *e, Value value) {
    if (value.kind == VALUE_ERROR) return value;
    if (value.kind == VALUE_REF) return fail(e, "read its value through `.$`", "a ref is not its value");
    if (value.kind == VALUE_HOST && value.host->is_mistake)
        return gpu_value(e, read_host(e, value.host, scalar(e, TYPE_F32)));
    if (value.kind == VALUE_HOST) {
        const char *name = value.host->path ? path_text(e, value.host->path) : source_text(e, e->now.at);
        const char *help = words(e, "cast it, as in `d.f32(%s)`, or annotate it", name);
        return fail_for_host(e, value.host, help, words(e, "nothing shows the type of `%s`", name));
    }
    Host *length = is_object(value, OBJECT_ARRAY) ? changing_property(e, value.object, atom(e, "length")) : NULL;
    if (length) return fail_expecting(e, host_value(length), "this array's length", "");
    const char *help = value.kind == VALUE_ENTITY
                           ? "read its value through `.$`"
                           : "use numbers, booleans, vectors, matrices, and structs and arrays of them";
    return fail(e, help, "%s is not a value that the GPU can hold", describe(e, value));
}

const Type *need_type(Eval *e, Value *value) {
    if (e->now.gpu) *value = settle_unless_data(e, *value);
    const Type *type = value->kind == VALUE_REF ? NULL : type_of(e, *value);
    if (!type) fail_for_type(e, *value);
    return type;
}

IrInst *to_gpu(Eval *e, Value value) {
    if (value.kind == VALUE_GPU) return value.inst;
    const Type *type = need_type(e, &value);
    if (type && value.kind == VALUE_HOST) return read_host(e, value.host, NULL);
    return type ? coerce(e, value, concrete(e, type), COERCE_QUIETLY) : NULL;
}

static IrInst *mismatch(Eval *e, Value value, const Type *type) {
    if (!type_of(e, value)) {
        fail_for_type(e, value);
        return NULL;
    }
    bool wants_splat = type->kind == TYPE_VECTOR && type_is_scalar(type_of(e, value));
    const char *help = words(e, wants_splat ? "make one with `d.%s(…)`" : "give it a `%s`", type_name(e, type));
    fail(e, help, "a `%s` is needed here, but this is %s", type_name(e, type), describe(e, value));
    return NULL;
}

static void warn_of_fraction(Eval *e, const Type *type) {
    const char *name = type_name(e, type);
    warn(e, words(e, "write `d.%s(…)` if that is meant", name), "this becomes a `%s`, and loses its fraction", name);
}

// Whole numbers wrap, as they do in TypeGPU's casts. Fractions saturate, except in its `d.i32` on the CPU.
static IrInst *number_constant(Eval *e, double number, const Type *type, Coercion coercion) {
    bool is_integer = type_is_integer(type) && isfinite(number);
    bool wraps = is_integer && (number == trunc(number) || (!e->now.gpu && type->kind == TYPE_I32));
    const Constant *constant =
        wraps ? constant_integer(e->types, type, number_to_uint32(number)) : constant_number(e->types, type, number);
    if (!constant) {
        const char *text = to_string(e, number_value(number))->text;
        fail(e, "keep it finite, or use a large number in its place", "this is always %s, which `%s` cannot hold", text,
             type_name(e, type));
        return NULL;
    }
    if (is_integer && !wraps && coercion == COERCE_IMPLICITLY) warn_of_fraction(e, type);
    // The constant of a hash is meant to wrap, but is never round.
    bool is_size = number == UINT32_MAX || (wraps && number > INT32_MAX && fmod(number, 1000) == 0);
    if (is_size && type->kind == TYPE_I32 && coercion != COERCE_EXPLICITLY && !has_bit_use(e->now.at))
        warn(e, "make what it meets a `d.u32` or a `d.f32`, or use at most 0x7fffffff",
             "%s meets an `i32` here, and becomes %d",
             number == UINT32_MAX ? "0xffffffff" : to_string(e, number_value(number))->text, (int)constant->integer);
    return constant_value(constant);
}

static bool is_whole(const IrInst *value, int depth) {
    switch (value->op) {
    case OP_FLOOR:
    case OP_CEIL:
    case OP_ROUND:
    case OP_TRUNC:
    case OP_SIGN:
    case OP_STEP: return true;
    case OP_CONVERT: return !type_is_float(value->operands[0]->type);
    case OP_CONSTANT: return type_is_scalar(value->type) && value->constant->real == trunc(value->constant->real);
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_REMAINDER:
    case OP_MIN:
    case OP_MAX: return depth && is_whole(value->operands[0], depth - 1) && is_whole(value->operands[1], depth - 1);
    default: return false;
    }
}

static IrInst *convert_numbers(Eval *e, IrInst *value, const Type *type, Coercion coercion) {
    if (type_is_float(value->type) && type_is_integer(type)) {
        if (coercion == COERCE_IMPLICITLY && !is_whole(value, 4)) warn_of_fraction(e, type);
        IrInst *quotient = round_quotient(e, OP_TRUNC, value);
        if (quotient) value = quotient;
    }
    IrInst *converted = ir_convert(builder(e), value, type);
    if (converted != value && converted->op == OP_CONVERT) converted->index = coercion == COERCE_EXPLICITLY;
    return converted;
}

static bool have_same_shape(const Type *a, const Type *b) {
    if (type_is_scalar(a)) return type_is_scalar(b);
    if (a->kind != b->kind || a->count != b->count) return false;
    return a->kind == TYPE_VECTOR || (a->kind == TYPE_MATRIX && a->element->count == b->element->count);
}

static IrInst *coerce_fields(Eval *e, Value value, const Type *type, Coercion coercion) {
    if (!literal_kind(e, type)) compare_field_order(e, value, type);
    IrInst **parts = arena_array(e->arena, IrInst *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[i];
        Value field = optional_member(e, value, member->name);
        if (field.kind == VALUE_UNDEFINED)
            field = fail(e, "add it", "`%s` needs the member `%s`", type_name(e, type), member->name->text);
        note_stored(e, field, member->type, !literal_kind(e, type));
        if (!(parts[i] = coerce(e, field, member->type, coercion))) return NULL;
    }
    return ir_construct(builder(e), type, parts, type->count);
}

// Host code may give a vector or a matrix as a flat list of numbers.
static IrInst *coerce_items(Eval *e, Value value, const Type *type, Coercion coercion) {
    Values items = {0};
    if (!list_items(e, value, &items)) return NULL;
    bool is_flat = type->kind == TYPE_MATRIX;
    uint32_t count = is_flat ? type->count * type->element->count : type->count;
    if (items.count != count) {
        fail(e, "give it that many", "`%s` has %u elements, but this has %u", type_name(e, type), count, items.count);
        return NULL;
    }
    IrInst **parts = arena_array(e->arena, IrInst *, count);
    const Type *part = is_flat ? type_scalar_of(type) : type->element;
    for (uint32_t i = 0; i < count; i++) {
        note_stored(e, items.items[i], part, coercion != COERCE_QUIETLY || !is_literal(value));
        if (!(parts[i] = coerce(e, items.items[i], part, coercion))) return NULL;
    }
    return ir_construct(builder(e), type, parts, count);
}

static IrInst *coerce_parts(Eval *e, Value value, const Type *given, const Type *type, Coercion coercion) {
    bool is_list = is_object(value, OBJECT_ARRAY) ||
                   (given && (given->kind == TYPE_ARRAY || literal_kind(e, given) == LITERAL_TUPLE));
    bool is_record = given ? given->kind == TYPE_STRUCT : value.kind == VALUE_OBJECT && !is_list;
    if (coercion == COERCE_EXPLICITLY) coercion = COERCE_IMPLICITLY;
    if (type->kind == TYPE_STRUCT && (is_record || (is_list && literal_kind(e, type) == LITERAL_TUPLE)))
        return coerce_fields(e, value, type, coercion);
    bool takes_list = type_is_composite(type) && type->kind != TYPE_STRUCT && type->count;
    return is_list && takes_list ? coerce_items(e, value, type, coercion) : mismatch(e, value, type);
}

static IrInst *snapshot(Eval *e, Value value, const Type *type) {
    if (value.kind == VALUE_GPU) return value.inst;
    if (value.kind == VALUE_HOST) return read_host(e, value.host, type);
    if (value.kind == VALUE_OBJECT) {
        Host *changing = changing_property(e, value.object, NULL);
        return changing ? read_host(e, changing, type) : constant_value(value.object->constant);
    }
    if (pointee(value.inst)->is_constructible) return ir_load(builder(e), value.inst);
    bool is_atomic = pointee(value.inst)->contents & HOLDS_ATOMIC;
    fail(e, is_atomic ? "read atomics with `std.atomicLoad`" : "use its elements one by one", "a `%s` cannot be copied",
         type_name(e, pointee(value.inst)));
    return NULL;
}

// A host value with no type of its own takes the one that is asked of it.
IrInst *convert(Eval *e, Value value, const Type *type, Coercion coercion) {
    if (e->now.gpu && !type->is_constructible) value = settle(e, value);
    if (e->now.gpu) value = realize(e, settle_unless_data(e, value));
    bool is_cast = coercion == COERCE_EXPLICITLY && type_is_scalar(type) && type_is_integer(type);
    if (is_cast && e->now.gpu && value.kind == VALUE_HOST) trace_cast(e, value.host);
    bool is_number = is_static_number(value);
    if (is_number && type_is_scalar(type)) return number_constant(e, to_number(value), type, coercion);
    value = through_ref(e, value);
    bool is_whole_value = is_gpu(value) || value.kind == VALUE_HOST || is_object(value, OBJECT_VECTOR);
    const Type *given = is_whole_value || is_number ? type_of(e, value) : NULL;
    if (value.kind == VALUE_HOST && !given && type->is_constructible) given = type;
    if (given && given->kind == TYPE_ATOMIC) return snapshot(e, value, type);
    if (!is_whole_value || !given || (given != type && !have_same_shape(given, type)))
        return coerce_parts(e, value, given, type, coercion);
    IrInst *inst = snapshot(e, value, type);
    return inst && inst->type != type ? convert_numbers(e, inst, type, coercion) : inst;
}

static Value static_constant(Eval *e, const Constant *constant) {
    const Type *type = constant->type;
    if (type_is_scalar(type)) return static_scalar(constant);
    Object *object = new_object(e, type->kind == TYPE_STRUCT  ? OBJECT_PLAIN
                                   : type->kind == TYPE_ARRAY ? OBJECT_ARRAY
                                                              : OBJECT_VECTOR);
    if (object->kind == OBJECT_VECTOR) object->constant = constant;
    for (uint32_t i = 0; !object->constant && i < type->count; i++) {
        Value part = static_constant(e, constant_part(e->types, constant, i));
        if (type->kind == TYPE_STRUCT)
            set_property(e, object, type->members[i].name, part);
        else
            vec_push(e->arena, &object->items, part);
    }
    return object_value(object);
}

Value publish_inst(Eval *e, const IrInst *inst) {
    if (ir_is_constant(inst)) return static_constant(e, inst->constant);
    Value result = failure(e);
    result.host->type = inst->type;
    return result;
}
