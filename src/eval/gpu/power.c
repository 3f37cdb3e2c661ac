// `**` and `Math.pow`. WGSL's `pow` is undefined for a negative base and for 0 ** 0, and is not exact on integers.
#include "eval/typegpu/typegpu.h"

#include <math.h>

enum { MOST_FACTORS = 16 };

static IrInst *multiply_out(IrBuilder *b, IrInst *base, uint32_t exponent) {
    if (exponent < 2) return exponent ? base : ir_number(b, base->type, 1);
    IrInst *half = multiply_out(b, base, exponent / 2), *square = ir_binary(b, OP_MULTIPLY, half, half);
    return exponent % 2 ? ir_binary(b, OP_MULTIPLY, square, base) : square;
}

static IrInst *with_sign(IrBuilder *b, IrInst *base, IrInst *exponent) {
    const Type *type = base->type;
    IrInst *zero = ir_zero(b, type), *one = ir_number(b, type, 1);
    IrInst *size = ir_binary(b, OP_POW, ir_unary(b, OP_ABS, base), exponent);
    IrInst *is_odd =
        ir_binary(b, OP_EQUAL, ir_unary(b, OP_ABS, ir_binary(b, OP_REMAINDER, exponent, ir_number(b, type, 2))), one);
    IrInst *is_negative = ir_binary(b, OP_AND, ir_binary(b, OP_LESS, base, zero), is_odd);
    IrInst *result = ir_select(b, size, ir_unary(b, OP_NEGATE, size), is_negative);
    return ir_select(b, result, one, ir_binary(b, OP_EQUAL, exponent, zero));
}

static IrInst *real_power(IrBuilder *b, IrInst *base, IrInst *exponent) {
    bool is_known = ir_is_constant(exponent);
    double power = is_known ? exponent->constant->real : 0;
    if (is_known && power == trunc(power) && fabs(power) <= MOST_FACTORS) {
        IrInst *product = multiply_out(b, base, (uint32_t)fabs(power));
        return power < 0 ? ir_binary(b, OP_DIVIDE, ir_number(b, base->type, 1), product) : product;
    }
    if (ir_is_constant(base) && base->constant->real == 2) return ir_unary(b, OP_EXP2, exponent);
    bool has_no_sign = (is_known && power != trunc(power)) || (ir_is_constant(base) && base->constant->real > 0);
    return has_no_sign ? ir_binary(b, OP_POW, base, exponent) : with_sign(b, base, exponent);
}

Value gpu_power(Eval *e, Value base, Value exponent) {
    const Type *base_type = need_type(e, &base), *exponent_type = base_type ? need_type(e, &exponent) : NULL;
    if (!exponent_type) return failure(e);
    if (!type_is_scalar(base_type) || !type_is_scalar(exponent_type))
        return apply_op(e, OP_POW, (Value[]){base, exponent}, 2);
    const Type *common = join_types(e, base_type, exponent_type);
    const Type *real = common->kind == TYPE_F16 ? common : scalar(e, TYPE_F32);
    IrInst *x = coerce(e, base, real, COERCE_QUIETLY), *y = x ? coerce(e, exponent, real, COERCE_QUIETLY) : NULL;
    if (!y) return failure(e);
    IrBuilder *b = builder(e);
    bool is_base_positive = ir_is_constant(x) && x->constant->real > 0;
    if (!is_base_positive && base_type->kind != TYPE_U32 && x->op != OP_ABS &&
        !(ir_is_constant(y) && y->constant->real != trunc(y->constant->real)))
        warn_of_typegpu(e, "uses WGSL's `pow`, which is undefined for a negative base");
    IrInst *result = real_power(b, x, y);
    if (!type_is_integer(common) || ir_is_constant(y)) return gpu_value(e, result);
    return gpu_value(e,
                     ir_select(b, ir_unary(b, OP_ROUND, result), result, ir_binary(b, OP_LESS, y, ir_zero(b, real))));
}
