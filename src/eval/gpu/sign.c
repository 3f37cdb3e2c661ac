// Where a u32 is read with JavaScript's sign.
//
// A u32 that the author asked for wraps at zero. One that is only our way to hold a number, such as the result of
// `>>>` or an array's length, is *incidental*: it must not wrap, so it is an i32 again as soon as it is known to fit or
// may go below zero. A difference of u32s is also signed where the code makes sense in no other way, as in `a - b < 0`.
// A hash would be negative half of the time as an i32, so it does not become one for a remainder or a comparison.
#include "eval/typegpu/typegpu.h"

enum { LOOK_BACK = 8, FARTHEST_STORE = 32 };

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

static bool is_large_constant(const IrInst *value) {
    return ir_is_constant(value) && value->constant->integer >> 24;
}

// Whether the code that made a u32 mixes all of its bits, in this function or in the one that it came from.
static bool is_hash(const IrInst *value, int depth) {
    const IrInst *last = value->op == OP_CALL ? value->callee->body->last : value->previous;
    if (!depth--) return false;
    switch (value->op) {
    case OP_XOR: return true;
    case OP_ADD:
    case OP_MULTIPLY: return is_large_constant(value->operands[0]) || is_large_constant(value->operands[1]);
    case OP_CONVERT: return type_is_integer(value->operands[0]->type) && is_hash(value->operands[0], depth);
    case OP_CALL: return last && last->op == OP_RETURN && last->count && is_hash(last->operands[0], depth);
    case OP_LOAD:
        for (int i = 0; last && i < FARTHEST_STORE; i++, last = last->previous)
            if (last->op == OP_STORE && last->operands[0] == value->operands[0])
                return is_hash(last->operands[1], depth);
        return false;
    default: return false;
    }
}

static bool may_be_large(Eval *e, Value value) {
    if (is_incidental(e, value)) return value.inst->op != OP_ARRAY_LENGTH;
    return is_unsigned(value) && is_hash(value.inst, LOOK_BACK);
}

static bool is_authors(Eval *e, Value value) {
    return is_unsigned(value) && !is_incidental(e, value);
}

Value with_own_sign(Eval *e, JsOperator op, Value left, Value right) {
    const Type *left_type = type_of(e, left), *right_type = type_of(e, right);
    bool tests_sign = (op == JS_LESS || op == JS_GREATER_EQUAL) && is_zero(right);
    if (tests_sign && is_unsigned(left) && left.inst->op == OP_SUBTRACT)
        return gpu_binary(e, op, as_signed_difference(e, left), right);
    if (!is_unsigned(left) && !is_unsigned(right)) return UNSET;
    bool keeps_type = is_authors(e, left) || is_authors(e, right);
    if (op == JS_SUBTRACT && !keeps_type) return gpu_binary(e, op, as_signed(e, left), as_signed(e, right));
    bool is_divisor_signed = keeps_type ? right_type->kind == TYPE_I32 : right_type->kind != TYPE_U32;
    bool is_remainder = op == JS_REMAINDER && is_divisor_signed && !is_zero(known_scalar(right));
    bool is_order = op >= JS_LESS && (left_type->kind == TYPE_I32 || right_type->kind == TYPE_I32);
    if ((!is_remainder && !is_order) || !may_be_large(e, is_unsigned(left) ? left : right)) return UNSET;
    if (keeps_type) warn_of_typegpu(e, "makes this an `i32` first");
    if (is_order) return compare_with_signed(e, op, left, right);
    return is_unsigned(left) ? unsigned_remainder(e, left, right) : UNSET;
}

Value inherit_incidental(Eval *e, Value result, Value left, Value right) {
    return is_authors(e, left) || is_authors(e, right) ? result : as_incidental(e, result);
}
