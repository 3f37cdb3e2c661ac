// Where a u32 is read with JavaScript's sign.
//
// A u32 that the author asked for wraps at zero. One that is only our way to hold a number, such as the result of
// `>>>` or an array's length, is *incidental*: it must not wrap, so it is an i32 again as soon as it is known to fit or
// may go below zero. A difference of u32s is also signed where the code makes sense in no other way, as in `a - b < 0`.
#include "eval/typegpu/typegpu.h"

static bool is_unsigned(Value value) {
    return value.kind == VALUE_GPU && value.inst->type->kind == TYPE_U32;
}

bool is_incidental(Eval *e, Value value) {
    return is_unsigned(value) && e->now.gpu && map_get(&e->now.gpu->incidental, value.inst);
}

Value as_incidental(Eval *e, Value value) {
    if (is_unsigned(value) && value.inst->id && e->now.gpu)
        map_put(e->arena, &e->now.gpu->incidental, value.inst, value.inst);
    return value;
}

Value as_signed(Eval *e, Value value) {
    return is_unsigned(value) ? gpu_value(e, ir_convert(builder(e), value.inst, scalar(e, TYPE_I32))) : value;
}

Value as_signed_difference(Eval *e, Value value) {
    if (!is_unsigned(value) || value.inst->op != OP_SUBTRACT) return value;
    warn_of_typegpu(e, "wraps this difference at zero");
    return as_signed(e, value);
}

bool is_zero(Value value) {
    return value.kind == VALUE_NUMBER && value.number == 0;
}

// The remainder has the dividend's sign, and is smaller than a divisor that an i32 holds.
static Value unsigned_remainder(Eval *e, Value dividend, Value divisor) {
    Value size = apply_op(e, OP_ABS, &divisor, 1);
    IrInst *bits = coerce(e, size, dividend.inst->type, COERCE_QUIETLY);
    return as_signed(e, gpu_value(e, bits ? ir_binary(builder(e), OP_REMAINDER, dividend.inst, bits) : NULL));
}

// A negative number is below every u32, and any other compares as one.
static Value compare_with_signed(Eval *e, JsOperator op, Value left, Value right) {
    IrBuilder *b = builder(e);
    Value *other = is_unsigned(left) ? &right : &left;
    Value if_negative = apply_binary(e, op, number_value(other == &right), number_value(other == &left));
    IrInst *number = to_gpu(e, *other), *is_negative = ir_binary(b, OP_LESS, number, ir_zero(b, number->type));
    *other = gpu_value(e, ir_convert(b, number, scalar(e, TYPE_U32)));
    IrInst *otherwise = gpu_binary(e, op, left, right).inst;
    return gpu_value(e, ir_select(b, otherwise, ir_bool(b, if_negative.boolean), is_negative));
}

static bool may_be_large(Eval *e, Value value) {
    return is_incidental(e, value) && value.inst->op != OP_ARRAY_LENGTH;
}

static bool is_authors(Eval *e, Value value) {
    return is_unsigned(value) && !is_incidental(e, value);
}

Value with_own_sign(Eval *e, JsOperator op, Value left, Value right) {
    const Type *left_type = type_of(e, left), *right_type = type_of(e, right);
    bool tests_sign = (op == JS_LESS || op == JS_GREATER_EQUAL) && is_zero(right);
    if (tests_sign && is_unsigned(left) && left.inst->op == OP_SUBTRACT)
        return gpu_binary(e, op, as_signed_difference(e, left), right);
    if (is_authors(e, left) || is_authors(e, right)) return UNSET;
    if (op == JS_SUBTRACT && (is_unsigned(left) || is_unsigned(right)))
        return gpu_binary(e, op, as_signed(e, left), as_signed(e, right));
    if (op == JS_REMAINDER && may_be_large(e, left) && right_type->kind != TYPE_U32 && !is_zero(known_scalar(right)))
        return unsigned_remainder(e, left, right);
    bool mixes_signs = (may_be_large(e, left) && right_type->kind == TYPE_I32) ||
                       (may_be_large(e, right) && left_type->kind == TYPE_I32);
    return op >= JS_LESS && mixes_signs ? compare_with_signed(e, op, left, right) : UNSET;
}

Value inherit_incidental(Eval *e, Value result, Value left, Value right) {
    return is_authors(e, left) || is_authors(e, right) ? result : as_incidental(e, result);
}
