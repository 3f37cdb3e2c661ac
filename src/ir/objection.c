// The constant operands that WGSL rejects even when the op as a whole is no const-expression.
#include "ir/fold.h"

#include <math.h>

// Whether both are known, and `a - b` is within the range in some component.
static bool differ_by(Types *types, const Constant *a, const Constant *b, double least, double most) {
    for (uint32_t i = 0; a && b && i < type_width(a->type); i++) {
        double difference =
            constant_to_double(constant_component(types, a, i)) - constant_to_double(constant_component(types, b, i));
        if (difference >= least && difference <= most) return true;
    }
    return false;
}

static bool has_within(Types *types, const Constant *x, double least, double most) {
    return x && differ_by(types, x, constant_zero(types, x->type), least, most);
}

static const char *field_objection(const Constant *const *field) {
    bool is_too_wide = field[0] && field[1] && field[0]->integer + field[1]->integer > 32;
    return is_too_wide ? "the offset and the count add up to more than 32" : NULL;
}

static double largest_exponent(const Type *type) {
    return type->contents & HOLDS_F16 ? 16 : type_is_abstract(type) ? 1024 : 128;
}

const char *fold_objection(Types *types, Op op, const Type *first, const Constant *const *operands) {
    const Constant *const *x = operands;
    switch (op) {
    case OP_DIVIDE:
    case OP_REMAINDER: return type_is_integer(first) && has_within(types, x[1], 0, 0) ? "the divisor is zero" : NULL;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return !type_is_abstract(first) && has_within(types, x[1], 32, INFINITY) ? "the shift is by 32 or more" : NULL;
    case OP_CLAMP:
        return differ_by(types, x[1], x[2], 0x1p-1074, INFINITY) ? "the low limit is above the high one" : NULL;
    case OP_SMOOTHSTEP: return differ_by(types, x[0], x[1], 0, 0) ? "the two edges are equal" : NULL;
    case OP_LDEXP:
        return has_within(types, x[1], largest_exponent(first) + 1, INFINITY) ? "the exponent is too large" : NULL;
    case OP_EXTRACT_BITS: return field_objection(x + 1);
    case OP_INSERT_BITS: return field_objection(x + 2);
    case OP_ACCESS:
    case OP_EXTRACT:
        return x[1] && !constant_is_in_bounds(op == OP_ACCESS ? first->element : first, x[1])
                   ? "the index is out of bounds"
                   : NULL;
    case OP_SUBGROUP_BROADCAST:
    case OP_SUBGROUP_SHUFFLE:
    case OP_SUBGROUP_SHUFFLE_DOWN:
    case OP_SUBGROUP_SHUFFLE_UP:
    case OP_SUBGROUP_SHUFFLE_XOR: return x[1] && !has_within(types, x[1], 0, 127) ? "it takes 0 to 127" : NULL;
    case OP_QUAD_BROADCAST: return x[1] && !has_within(types, x[1], 0, 3) ? "it takes 0 to 3" : NULL;
    default: return NULL;
    }
}
