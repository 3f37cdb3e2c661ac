// Identities of operators and conversions. Each holds for every value, signed zeros and NaN included, which is why
// `x + 0`, `x * 0` and `!(x < y)` are simplified only for integers.
#include "opt/folder.h"

enum { DEEPEST_CHOICE = 6 };

static IrInst *operand_of(const IrInst *inst, uint32_t index) {
    return ir_current(inst->operands[index]);
}

// The scalar in every component of a constant, or NULL.
static const Constant *uniform_scalar(const Folder *f, const IrInst *value) {
    if (!ir_is_constant(value) || value->type->kind > TYPE_VECTOR) return NULL;
    return value->type->kind == TYPE_VECTOR ? constant_splat(f->pass.module->types, value->constant) : value->constant;
}

static bool has_all_bits(const Constant *scalar) {
    return scalar->type->kind == TYPE_BOOL ? scalar->integer != 0 : (uint32_t)scalar->integer == UINT32_MAX;
}

static bool is_neutral(Op op, const Constant *scalar) {
    bool is_bool = scalar->type->kind == TYPE_BOOL;
    switch (op) {
    case OP_ADD: return scalar->is_zero && !type_is_float(scalar->type);
    case OP_SUBTRACT:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_OR:
    case OP_XOR: return scalar->is_zero;
    case OP_MULTIPLY:
    case OP_DIVIDE: return constant_to_double(scalar) == 1;
    case OP_AND: return has_all_bits(scalar);
    case OP_EQUAL: return is_bool && !scalar->is_zero;
    case OP_NOT_EQUAL: return is_bool && scalar->is_zero;
    default: return false;
    }
}

static bool is_absorbing(Op op, const Constant *scalar) {
    if (op == OP_OR) return has_all_bits(scalar);
    return (op == OP_AND || op == OP_MULTIPLY) && scalar->is_zero && !type_is_float(scalar->type);
}

static IrInst *simplify_with_constant(const Folder *f, const IrInst *inst, IrInst *value, IrInst *constant) {
    const Constant *scalar = uniform_scalar(f, constant);
    if (!scalar || value->type->kind == TYPE_MATRIX) return NULL;
    if (value->type == inst->type && is_neutral(inst->op, scalar)) return value;
    if (constant->type == inst->type && is_absorbing(inst->op, scalar)) return constant;
    bool tests_number = inst->op == OP_NOT_EQUAL && scalar->is_zero && value->op == OP_CONVERT;
    return tests_number && operand_of(value, 0)->type == inst->type ? operand_of(value, 0) : NULL;
}

static IrInst *simplify_binary(const Folder *f, const IrInst *inst) {
    IrInst *left = inst->operands[0], *right = inst->operands[1];
    if (left == right && (inst->op == OP_AND || inst->op == OP_OR)) return left;
    if (ir_is_constant(right)) return simplify_with_constant(f, inst, left, right);
    bool can_swap = ir_is_constant(left) && op_has(inst->op, OP_IS_COMMUTATIVE);
    return can_swap ? simplify_with_constant(f, inst, right, left) : NULL;
}

static IrInst *simplify_unary(Folder *f, IrInst *inst) {
    const IrInst *inner = inst->operands[0];
    if (!can_look_through(f, inner)) return NULL;
    if (inner->op == inst->op) return operand_of(inner, 0);
    Op opposite = inst->op == OP_NOT ? ir_opposite(inner) : OP_NONE;
    if (!opposite || uses_of(f, inner)->all > 1) return NULL;
    IrBuilder b = pass_before(&f->pass, inst);
    return ir_op(&b, opposite, inst->type, (IrInst *[]){operand_of(inner, 0), operand_of(inner, 1)}, 2);
}

static IrInst *simplify_select(const Folder *f, const IrInst *inst) {
    IrInst *condition = inst->operands[2];
    const Constant *known = uniform_scalar(f, condition);
    if (known) return inst->operands[!known->is_zero];
    if (inst->operands[0] == inst->operands[1]) return inst->operands[0];
    const Constant *if_false = uniform_scalar(f, inst->operands[0]), *if_true = uniform_scalar(f, inst->operands[1]);
    return inst->type == condition->type && if_false && if_true && if_false->is_zero ? condition : NULL;
}

// Whether a value is a choice among constants that all convert.
static bool is_choice(Folder *f, IrInst *value, const Type *type, uint32_t depth) {
    if (ir_is_constant(value)) return ir_fold(f->pass.module, OP_CONVERT, type, &value, 1, 0) != NULL;
    if (!depth || !can_look_through(f, value) || uses_of(f, value)->all > 1) return false;
    if (value->op == OP_SELECT)
        return is_choice(f, operand_of(value, 0), type, depth - 1) &&
               is_choice(f, operand_of(value, 1), type, depth - 1);
    if (value->op != OP_RESULT) return false;
    const IrInsts *exits = jumps_feeding(&f->pass, value);
    for (uint32_t i = 0; i < exits->count; i++)
        if (!is_choice(f, operand_of(exits->items[i], value->index), type, depth - 1)) return false;
    return true;
}

static IrInst *convert_choice(Folder *f, IrInst *value, const Type *type) {
    if (ir_is_constant(value)) return ir_fold(f->pass.module, OP_CONVERT, type, &value, 1, 0);
    IrBuilder b = pass_before(&f->pass, maker_of(value));
    if (value->op == OP_SELECT) {
        IrInst *if_false = convert_choice(f, operand_of(value, 0), type);
        return ir_select(&b, if_false, convert_choice(f, operand_of(value, 1), type), operand_of(value, 2));
    }
    const IrInsts *exits = jumps_feeding(&f->pass, value);
    for (uint32_t i = 0; i < exits->count; i++)
        ir_add_operand(&b, exits->items[i], convert_choice(f, operand_of(exits->items[i], value->index), type));
    return ir_add_result(&b, maker_of(value), type);
}

// Whether converting by way of `middle` gives what converting directly does.
static bool is_detour(const Type *from, const Type *middle, const Type *to) {
    return type_is_bool(from) || (type_is_integer(from) && type_is_integer(middle) && type_is_integer(to));
}

static IrInst *simplify_conversion(Folder *f, IrInst *inst) {
    IrInst *inner = inst->operands[0];
    if (inner->type == inst->type) return inner;
    if (inst->op == OP_CONVERT && is_choice(f, inner, inst->type, DEEPEST_CHOICE))
        return convert_choice(f, inner, inst->type);
    if (inner->op != inst->op || !can_look_through(f, inner)) return NULL;
    IrInst *source = operand_of(inner, 0);
    if (inst->op == OP_BITCAST) return source->type == inst->type ? source : NULL;
    IrBuilder b = pass_before(&f->pass, inst);
    return is_detour(source->type, inner->type, inst->type) ? ir_convert(&b, source, inst->type) : NULL;
}

IrInst *simplify_arithmetic(Folder *f, IrInst *inst) {
    if (op_has(inst->op, OP_IS_OPERATOR)) return inst->count == 1 ? simplify_unary(f, inst) : simplify_binary(f, inst);
    if (inst->op == OP_CONVERT || inst->op == OP_BITCAST) return simplify_conversion(f, inst);
    return inst->op == OP_SELECT ? simplify_select(f, inst) : NULL;
}
