// JavaScript's bit operators. They work on 32-bit integers and give a signed one, except that a u32 stays a u32:
// hashes are written that way. Where that can show, there is a warning.
#include "base/number.h"
#include "eval/typegpu/typegpu.h"

enum { LOOK_BACK = 4 };

// Whether the code that made a u32 shows that its top bit can be set.
static bool may_be_large(const IrInst *value, int depth) {
    if (ir_is_constant(value)) return value->constant->integer >> 31;
    if (value->op == OP_COMPLEMENT) return true;
    if (!depth || !op_has(value->op, OP_IS_OPERATOR) || value->count != 2) return false;
    const IrInst *left = value->operands[0], *right = value->operands[1];
    switch (value->op) {
    case OP_SHIFT_LEFT: return ir_is_constant(right) && right->constant->integer >= 24;
    case OP_MULTIPLY:
        return (ir_is_constant(left) && left->constant->integer >> 24) ||
               (ir_is_constant(right) && right->constant->integer >> 24);
    case OP_AND: return may_be_large(left, depth - 1) && may_be_large(right, depth - 1);
    case OP_ADD:
    case OP_OR:
    case OP_XOR: return may_be_large(left, depth - 1) || may_be_large(right, depth - 1);
    default: return false;
    }
}

// Further bit operators and a cast to u32 see only the bits.
static bool hides_sign(const Node *node) {
    const Node *user = node->parent;
    if (user->kind == NODE_BINARY || user->kind == NODE_ASSIGN || user->kind == NODE_UNARY)
        return (user->op >= JS_SHIFT_LEFT && user->op <= JS_BIT_XOR) || user->op == JS_BIT_NOT;
    const Atom *callee = user->kind == NODE_CALL ? last_name(user->callee) : NULL;
    return atom_is(callee, "u32") || atom_is(callee, "imul");
}

static Value checked(Eval *e, IrInst *result, bool shifts_in_sign) {
    bool shows =
        shifts_in_sign || (result->type->kind == TYPE_U32 && may_be_large(result, LOOK_BACK) && !hides_sign(e->now.at));
    if (shows)
        warn(e, shifts_in_sign ? "use `>>>`" : "wrap it in `d.u32(…)`, or follow it with `>>> 0`",
             "this stays a `u32` on the GPU, where JavaScript can give a negative number");
    return gpu_value(e, result);
}

static IrInst *shift_count(Eval *e, Value count) {
    count = known_scalar(count);
    if (is_primitive(count)) return ir_number(builder(e), scalar(e, TYPE_U32), number_to_uint32(to_number(count)) & 31);
    IrInst *integer = to_integer(e, count);
    return integer ? ir_convert(builder(e), integer, scalar(e, TYPE_U32)) : NULL;
}

// `x >>> 0` is meant for floats up to 2^32, which an i32 would not hold.
static IrInst *to_unsigned(Eval *e, Value value, IrInst *integer) {
    IrBuilder *b = builder(e);
    IrInst *bits = ir_convert(b, integer, scalar(e, TYPE_U32));
    if (integer->op != OP_CONVERT || value.kind != VALUE_GPU || !type_is_float(value.inst->type)) return bits;
    IrInst *is_negative = ir_binary(b, OP_LESS, value.inst, ir_zero(b, value.inst->type));
    return ir_select(b, ir_convert(b, value.inst, bits->type), bits, is_negative);
}

// Only a u32 that the author asked for stays one.
static IrInst *to_bits(Eval *e, Value value) {
    return to_integer(e, is_incidental(e, value) ? as_signed(e, value) : value);
}

static Value shift(Eval *e, JsOperator op, Value left, Value right) {
    if (left.kind == VALUE_NUMBER) left = apply_binary(e, JS_BIT_OR, left, number_value(0));
    IrInst *value = to_bits(e, left), *count = value ? shift_count(e, right) : NULL;
    if (!count) return failure(e);
    IrBuilder *b = builder(e);
    if (op == JS_SHIFT_LEFT) return checked(e, ir_binary(b, OP_SHIFT_LEFT, value, count), false);
    if (op == JS_SHIFT_RIGHT)
        return checked(e, ir_binary(b, OP_SHIFT_RIGHT, value, count),
                       value->type->kind == TYPE_U32 && may_be_large(value, LOOK_BACK));
    bool is_by_zero = ir_is_constant(count) && count->constant->is_zero;
    IrInst *bits = to_unsigned(e, left, value), *result = is_by_zero ? bits : ir_binary(b, OP_SHIFT_RIGHT, bits, count);
    // With its top bit gone the result fits the type that it came from, whose arithmetic does not wrap at zero.
    if (ir_is_constant(count) && !is_by_zero) return gpu_value(e, ir_convert(b, result, value->type));
    return value->type->kind == TYPE_U32 ? gpu_value(e, result) : as_incidental(e, gpu_value(e, result));
}

static Op bit_op(JsOperator op) {
    if (op <= JS_SHIFT_RIGHT_UNSIGNED) return op == JS_SHIFT_LEFT ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT;
    return op == JS_BIT_AND ? OP_AND : op == JS_BIT_OR ? OP_OR : OP_XOR;
}

static bool is_vector(Eval *e, Value value) {
    const Type *type = type_of(e, value);
    return type && type->kind == TYPE_VECTOR;
}

static Value combine(Eval *e, JsOperator op, Value left, Value right) {
    IrInst *first = to_bits(e, left), *second = first ? to_bits(e, right) : NULL;
    if (!second) return failure(e);
    bool is_truncation = op == JS_BIT_OR && is_zero(right);
    bool is_unsigned = (is_primitive(left) || first->type->kind == TYPE_U32) &&
                       (is_primitive(right) || second->type->kind == TYPE_U32);
    IrBuilder *b = builder(e);
    const Type *type = scalar(e, is_unsigned && !is_truncation ? TYPE_U32 : TYPE_I32);
    first = ir_convert(b, first, type);
    if (is_truncation) return gpu_value(e, first);
    return checked(e, ir_binary(b, bit_op(op), first, ir_convert(b, second, type)), false);
}

Value gpu_bitwise(Eval *e, JsOperator op, Value left, Value right) {
    if (is_vector(e, left) || is_vector(e, right)) return apply_op(e, bit_op(op), (Value[]){left, right}, 2);
    return op <= JS_SHIFT_RIGHT_UNSIGNED ? shift(e, op, left, right) : combine(e, op, left, right);
}

Value gpu_complement(Eval *e, Value operand) {
    if (is_vector(e, operand)) return apply_op(e, OP_COMPLEMENT, &operand, 1);
    IrInst *value = to_bits(e, operand);
    return value ? checked(e, ir_unary(builder(e), OP_COMPLEMENT, value), false) : failure(e);
}
