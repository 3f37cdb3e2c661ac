// Division is real, but a quotient of two integers that is then rounded is exact, which one in f32 is not. So a
// division remembers its integer operands for the rounding that may follow.
#include "eval/typegpu/typegpu.h"

typedef struct {
    Value dividend, divisor;
    Fact *call; // instead, when a callee divides: rounding has the call inlined in the next attempt
} Quotient;

static Value remember(Eval *e, IrInst *real, Quotient quotient) {
    if (real && real->id && e->now.gpu)
        map_put(e->arena, &e->now.gpu->quotients, real, arena_copy(e->arena, &quotient, sizeof quotient));
    return gpu_value(e, real);
}

Value divide_integers(Eval *e, Value dividend, Value divisor) {
    if (is_primitive(known_scalar(dividend)) && is_primitive(known_scalar(divisor)))
        return number_value(to_number(known_scalar(dividend)) / to_number(known_scalar(divisor)));
    const Type *real = scalar(e, TYPE_F32);
    IrInst *top = coerce(e, dividend, real, COERCE_QUIETLY), *bottom = coerce(e, divisor, real, COERCE_QUIETLY);
    return remember(e, top && bottom ? ir_binary(builder(e), OP_DIVIDE, top, bottom) : NULL,
                    (Quotient){.dividend = dividend, .divisor = divisor});
}

bool is_quotient(Eval *e, Value value) {
    return value.kind == VALUE_GPU && map_get(&e->now.gpu->quotients, value.inst);
}

void note_called_quotient(Eval *e, IrInst *call, Fact *fact) {
    remember(e, call, (Quotient){.call = fact});
}

static IrInst *round_away(IrBuilder *b, Op rounding, IrInst *quotient, IrInst *dividend, IrInst *divisor) {
    const Type *type = quotient->type;
    IrInst *rest = ir_binary(b, OP_REMAINDER, dividend, divisor);
    bool is_divisor_positive = type->kind == TYPE_U32 || (ir_is_constant(divisor) && divisor->constant->integer > 0);
    if (!is_divisor_positive) rest = ir_binary(b, OP_MULTIPLY, rest, ir_unary(b, OP_SIGN, divisor));
    IrInst *is_off = ir_binary(b, rounding == OP_FLOOR ? OP_LESS : OP_GREATER, rest, ir_zero(b, type));
    return ir_binary(b, rounding == OP_FLOOR ? OP_SUBTRACT : OP_ADD, quotient, ir_convert(b, is_off, type));
}

// Halves go up, as in `Math.round`.
static IrInst *round_to_nearest(IrBuilder *b, IrInst *quotient, IrInst *dividend, IrInst *divisor) {
    IrInst *below = round_away(b, OP_FLOOR, quotient, dividend, divisor);
    IrInst *rest = ir_unary(b, OP_ABS, ir_binary(b, OP_SUBTRACT, dividend, ir_binary(b, OP_MULTIPLY, below, divisor)));
    IrInst *is_nearer_above =
        ir_binary(b, OP_GREATER_EQUAL, rest, ir_binary(b, OP_SUBTRACT, ir_unary(b, OP_ABS, divisor), rest));
    return ir_binary(b, OP_ADD, below, ir_convert(b, is_nearer_above, below->type));
}

IrInst *round_quotient(Eval *e, Op rounding, IrInst *value) {
    const Quotient *parts = e->now.gpu ? map_get(&e->now.gpu->quotients, value) : NULL;
    if (parts && parts->call) learn(e, parts->call, value->type);
    if (!parts || parts->call) return NULL;
    const Type *type = concrete(e, join_types(e, type_of(e, parts->dividend), type_of(e, parts->divisor)));
    if (type->kind == TYPE_BOOL) return NULL;
    IrInst *dividend = coerce(e, parts->dividend, type, COERCE_QUIETLY),
           *divisor = coerce(e, parts->divisor, type, COERCE_QUIETLY);
    if (ir_is_constant(divisor) && divisor->constant->integer == 1) return dividend;
    IrInst *quotient = ir_binary(builder(e), OP_DIVIDE, dividend, divisor);
    if (rounding == OP_TRUNC || (rounding == OP_FLOOR && type->kind == TYPE_U32)) return quotient;
    if (rounding == OP_ROUND) return round_to_nearest(builder(e), quotient, dividend, divisor);
    return round_away(builder(e), rounding, quotient, dividend, divisor);
}

// The quotient of two u32s becomes an i32, so that `Math.floor(a / b) - 1` can be negative.
Value round_number(Eval *e, Op rounding, Value value) {
    const Type *type = value.kind == VALUE_GPU ? value.inst->type : NULL;
    if (type && type_is_scalar(type) && type_is_integer(type)) return gpu_value(e, value.inst);
    IrInst *exact = type ? round_quotient(e, rounding, value.inst) : NULL;
    return exact ? gpu_value(e, ir_convert(builder(e), exact, scalar(e, TYPE_I32))) : apply_op(e, rounding, &value, 1);
}

Value round_as_float(Eval *e, Op rounding, Value value) {
    IrInst *exact = value.kind == VALUE_GPU ? round_quotient(e, rounding, value.inst) : NULL;
    if (!exact) return apply_op(e, rounding, &value, 1);
    return remember(e, ir_convert(builder(e), exact, scalar(e, TYPE_F32)),
                    (Quotient){.dividend = gpu_value(e, exact), .divisor = number_value(1)});
}

IrInst *to_integer(Eval *e, Value value) {
    if (value.kind == VALUE_HOST && (!host_type(e, value.host) || type_is_abstract(host_type(e, value.host))))
        value = gpu_value(e, read_host(e, value.host, scalar(e, TYPE_I32)));
    IrInst *exact = value.kind == VALUE_GPU ? round_quotient(e, OP_TRUNC, value.inst) : NULL;
    const Type *type = exact ? NULL : need_type(e, &value);
    return type ? coerce(e, value, scalar(e, type->kind == TYPE_U32 ? TYPE_U32 : TYPE_I32), COERCE_QUIETLY) : exact;
}
