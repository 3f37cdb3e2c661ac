// JavaScript's arithmetic, and WGSL's builtins, on GPU operands.
#include "eval/typegpu/typegpu.h"
#include "ir/fold.h"

#include <math.h>

// What a bare host number learns from the operands beside it. Literals teach it nothing.
static const Type *evidence_beside(Eval *e, const Value *operands, uint32_t count) {
    const Type *evidence = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = is_primitive(operands[i]) ? NULL : type_of(e, operands[i]);
        type = type && !type_is_abstract(type) && !type_is_bool(type) ? type_scalar_of(type) : NULL;
        if (type) evidence = evidence ? join_types(e, evidence, type) : type;
    }
    return evidence;
}

static bool read_host_numbers(Eval *e, Value *operands, const Type **types, uint32_t count, bool has_evidence,
                              const Type *otherwise) {
    const Type *evidence = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i].kind != VALUE_HOST || !type_is_abstract(types[i])) continue;
        if (!evidence && has_evidence) evidence = evidence_beside(e, operands, count);
        operands[i] = gpu_value(e, read_host(e, operands[i].host, evidence ? evidence : otherwise));
        if (!(types[i] = type_of(e, operands[i]))) return false;
    }
    return true;
}

static inline bool read_operands(Eval *e, Value *operands, const Type **types, uint32_t count, bool has_evidence,
                                 const Type *otherwise) {
    bool has_host = false;
    for (uint32_t i = 0; i < count; i++) {
        types[i] = operands[i].kind == VALUE_GPU ? operands[i].inst->type : need_type(e, &operands[i]);
        if (!types[i]) return false;
        has_host |= operands[i].kind == VALUE_HOST;
    }
    return !has_host || read_host_numbers(e, operands, types, count, has_evidence, otherwise);
}

// On static numbers alone an op gives a static number, at JavaScript's precision.
static Value fold_numbers(Eval *e, Op op, const Value *operands, uint32_t count) {
    const Type *types[MOST_OP_OPERANDS];
    const Constant *constants[MOST_OP_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        constants[i] = operands[i].kind == VALUE_BOOLEAN
                           ? constant_bool(e->types, operands[i].boolean)
                           : constant_real(e->types, scalar(e, TYPE_ABSTRACT_FLOAT), operands[i].number);
        if (!constants[i]) return UNSET;
        types[i] = constants[i]->type;
    }
    Signature signature;
    if (!op_has(op, OP_IS_CONST) || !op_resolve(e->types, op, types, count, CONVERT_CONSTANTS, &signature))
        return UNSET;
    if (signature.result->kind != TYPE_ABSTRACT_FLOAT) return UNSET;
    const Constant *result = fold_op(e->types, op, signature.result, constants, count, 0, FOLD_AS_RUN_TIME);
    return result ? number_value(result->real) : UNSET;
}

// TypeGPU lets a number stand for a vector of it.
static bool resolve_with_splats(Eval *e, Op op, const Type **types, uint32_t count, Signature *signature) {
    uint32_t width = 1;
    for (uint32_t i = 0; i < count; i++)
        if (type_width(types[i]) > width) width = type_width(types[i]);
    if (width == 1 || !(op_has(op, OP_IS_BY_COMPONENT | OP_IS_OPERATOR) || op == OP_DISTANCE)) return false;
    const Type *widened[MOST_OP_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        bool is_number = type_is_scalar(types[i]) && !(op == OP_SELECT && i == 2);
        widened[i] = is_number ? type_vector(e->types, types[i], width) : types[i];
    }
    return op_resolve(e->types, op, widened, count, CONVERT_NUMBERS, signature);
}

static Value fail_for_overload(Eval *e, Op op, const Type **types, uint32_t count) {
    Buffer list = {.arena = e->arena};
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = types[i]->kind == TYPE_POINTER ? types[i]->element : types[i];
        buffer_format(&list, "%s%s", i ? ", " : "", type_name(e, type));
    }
    bool is_atomic = count && types[0]->kind == TYPE_ATOMIC;
    return fail(e, is_atomic ? "read atomics with `std.atomicLoad`" : op_usage(e->context, op), "`%s` cannot take (%s)",
                OPS[op].wgsl, buffer_finish(&list).data);
}

static IrInst *op_operand(Eval *e, Value value, const Type *given, const Type *wanted, bool must_be_constant) {
    if (wanted->kind == TYPE_POINTER) return value.inst;
    if (value.kind == VALUE_GPU && value.inst->op == OP_GLOBAL && value.inst->global->initial && must_be_constant)
        value.inst = constant_value(value.inst->global->initial);
    const Type *target = type_is_scalar(given) ? type_scalar_of(wanted) : wanted;
    IrInst *operand = coerce(e, value, target, COERCE_IMPLICITLY);
    if (operand && target != wanted) operand = ir_construct(builder(e), wanted, &operand, 1);
    if (!operand || !must_be_constant || ir_is_constant(operand)) return operand;
    fail(e, "write the number or the vector in place", "WGSL needs a constant for one of these arguments");
    return NULL;
}

// The constants that WGSL asks for have small ranges: a gathered component, a lane, or a texel's offset.
static bool is_in_range(Eval *e, Op op, uint32_t index, const Constant *constant) {
    bool is_lane = op_has(op, OP_NEEDS_SUBGROUPS), is_offset = index && !is_lane;
    int least = is_offset ? -8 : 0, most = is_offset ? 7 : op == OP_SUBGROUP_BROADCAST ? 127 : 3;
    for (uint32_t i = 0; i < type_width(constant->type); i++) {
        int64_t value = constant_component(e->types, constant, i)->integer;
        if (value >= least && value <= most) continue;
        fail(e, words(e, "keep it from %d to %d", least, most), "argument %u of `%s` is out of range", index + 1,
             OPS[op].wgsl);
        return false;
    }
    return true;
}

static Value emit_op(Eval *e, Op op, const Value *operands, const Type **types, uint32_t count) {
    Signature signature;
    if (!op_resolve(e->types, op, types, count, CONVERT_NUMBERS, &signature) &&
        !resolve_with_splats(e, op, types, count, &signature))
        return fail_for_overload(e, op, types, count);
    IrInst *insts[MOST_OP_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        bool must_be_constant = signature.must_be_constant >> i & 1;
        insts[i] = op_operand(e, operands[i], types[i], signature.parameters[i], must_be_constant);
        if (!insts[i] || (must_be_constant && !is_in_range(e, op, i, insts[i]->constant))) return failure(e);
    }
    if (!e->now.gpu && !op_has(op, OP_IS_CONST)) return fail(e, NULL, "`%s` runs only on the GPU", OPS[op].wgsl);
    return gpu_value(e, ir_op(builder(e), op, signature.result, insts, count));
}

static bool takes_pointer(Op op) {
    return op_has(op, OP_IS_ATOMIC) || op == OP_ARRAY_LENGTH;
}

// In reference form a parameter's address space says nothing, so the op is resolved as if it were storage.
Value apply_op(Eval *e, Op op, const Value *given, uint32_t count) {
    Value operands[MOST_OP_OPERANDS];
    const Type *types[MOST_OP_OPERANDS] = {0};
    if (count > MOST_OP_OPERANDS)
        return fail(e, op_usage(e->context, op), "`%s` is given too many arguments", OPS[op].wgsl);
    bool are_static = count;
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = through_ref(e, given[i]);
        are_static &= is_static_number(operands[i]);
    }
    Value folded = are_static ? fold_numbers(e, op, operands, count) : UNSET;
    if (folded.kind != VALUE_UNSET) return folded;
    if (!read_operands(e, operands, types, count, true, op_has(op, OP_IS_BUILTIN) ? scalar(e, TYPE_F32) : NULL))
        return failure(e);
    if (takes_pointer(op) && count && operands[0].kind == VALUE_PLACE)
        types[0] = type_pointer(e->types, SPACE_STORAGE, ACCESS_READ_WRITE, types[0]);
    // A weight or a ratio takes the precision of the vectors.
    if ((op == OP_MIX || op == OP_REFRACT) && count == 3 && types[0]->kind == TYPE_VECTOR && type_is_float(types[0]) &&
        type_is_scalar(types[2]))
        types[2] = types[0]->element;
    return emit_op(e, op, operands, types, count);
}

static Value converted(Eval *e, Value value, const Type *type) {
    return gpu_value(e, coerce(e, value, type, COERCE_QUIETLY));
}

static Op op_of(JsOperator op) {
    static const Op TABLE[] = {[JS_ADD] = OP_ADD,
                               [JS_SUBTRACT] = OP_SUBTRACT,
                               [JS_MULTIPLY] = OP_MULTIPLY,
                               [JS_DIVIDE] = OP_DIVIDE,
                               [JS_REMAINDER] = OP_REMAINDER,
                               [JS_LESS] = OP_LESS,
                               [JS_LESS_EQUAL] = OP_LESS_EQUAL,
                               [JS_GREATER] = OP_GREATER,
                               [JS_GREATER_EQUAL] = OP_GREATER_EQUAL,
                               [JS_EQUAL] = OP_EQUAL,
                               [JS_NOT_EQUAL] = OP_NOT_EQUAL,
                               [JS_STRICT_EQUAL] = OP_EQUAL,
                               [JS_STRICT_NOT_EQUAL] = OP_NOT_EQUAL};
    return TABLE[op];
}

// Sums and products wrap, but an order or a remainder must see a literal beyond i32 as it is.
// An i32 can equal 0xffffffff, which marks the end of a list, only by its bits.
static bool outgrows_i32(JsOperator op, Value value, const Type *other) {
    if (op >= JS_EQUAL && value.kind == VALUE_NUMBER && value.number == UINT32_MAX) return false;
    return value.kind == VALUE_NUMBER && value.number >= 0x1p31 && other->kind == TYPE_I32;
}

// Gives VALUE_UNSET unless the divisor is always zero.
static Value by_zero(Eval *e, JsOperator op, Value left, Value right, const Type *common) {
    Value dividend = known_scalar(left), divisor = known_scalar(right);
    if (!is_primitive(divisor) || to_number(divisor) != 0) return UNSET;
    if (op == JS_DIVIDE) return is_primitive(dividend) ? number_value(to_number(dividend) / to_number(divisor)) : UNSET;
    if (!type_is_integer(common)) return UNSET;
    return fail(e, "guard it with a condition, or use another divisor", "this is always a remainder by zero");
}

// As in `(seed * 16807) % 2147483647`, which counts on JavaScript's 53 bits.
static void check_wide_remainder(Eval *e, Value dividend, Value divisor) {
    if (divisor.kind != VALUE_NUMBER || divisor.number < 0x1p30 || dividend.kind != VALUE_GPU) return;
    const IrInst *product = dividend.inst->op == OP_ADD ? dividend.inst->operands[0] : dividend.inst;
    if (product->op == OP_MULTIPLY && (product->type->kind != TYPE_U32 || divisor.number >= 0x1p32))
        warn(e, "compute it with `Math.imul` and `>>> 0`, or start from a `d.u32`",
             "the product has only 32 bits on the GPU, so this is not JavaScript's remainder");
}

static Value on_scalars(Eval *e, JsOperator op, Value left, Value right, const Type *const *types) {
    bool are_integers = type_is_integer(types[0]) && type_is_integer(types[1]);
    Value result = are_integers ? with_own_sign(e, op, left, right) : UNSET;
    if (result.kind != VALUE_UNSET) return result;
    const Type *common = join_types(e, types[0], types[1]);
    if (common->kind == TYPE_BOOL && op < JS_EQUAL) common = scalar(e, TYPE_I32);
    if (op >= JS_DIVIDE && (outgrows_i32(op, left, types[1]) || outgrows_i32(op, right, types[0])))
        common = scalar(e, TYPE_F32);
    if (op == JS_DIVIDE && type_is_integer(common)) return divide_integers(e, left, right);
    if (op == JS_REMAINDER) check_wide_remainder(e, left, right);
    if (op == JS_DIVIDE || op == JS_REMAINDER) result = by_zero(e, op, left, right, common);
    if (result.kind != VALUE_UNSET) return result;
    common = concrete(e, common);
    IrInst *insts[] = {coerce(e, left, common, COERCE_QUIETLY), NULL};
    insts[1] = coerce(e, right, common, COERCE_QUIETLY);
    if (!insts[0] || !insts[1]) return failure(e);
    result = gpu_value(e, ir_op(builder(e), op_of(op), op >= JS_LESS ? scalar(e, TYPE_BOOL) : common, insts, 2));
    return common->kind == TYPE_U32 ? inherit_incidental(e, result, left, right) : result;
}

// The result has the vector's type. As in TypeGPU on the CPU, an integer vector drops a number's fraction after a
// product, and before any other operation.
static Value with_scalar(Eval *e, Op op, Value *operands, const Type *const *types) {
    uint32_t number = type_is_scalar(types[0]) ? 0 : 1;
    const Type *composite = types[1 - number];
    if (op == OP_MULTIPLY && type_is_integer(composite) && type_is_float(types[number])) {
        warn_of_typegpu(e, "drops the number's fraction first");
        operands[1 - number] =
            converted(e, operands[1 - number], type_with_scalar(e->types, composite, scalar(e, TYPE_F32)));
        return gpu_value(e, coerce(e, apply_op(e, op, operands, 2), composite, COERCE_IMPLICITLY));
    }
    if (type_scalar_of(composite))
        operands[number] = gpu_value(e, coerce(e, operands[number], type_scalar_of(composite), COERCE_IMPLICITLY));
    return apply_op(e, op, operands, 2);
}

Value gpu_binary(Eval *e, JsOperator op, Value left, Value right) {
    if (op >= JS_SHIFT_LEFT && op <= JS_BIT_XOR) return gpu_bitwise(e, op, left, right);
    Value operands[] = {left, right};
    const Type *types[2];
    if (!read_operands(e, operands, types, 2, op != JS_DIVIDE && op != JS_POWER, NULL)) return failure(e);
    if (op == JS_POWER) return gpu_power(e, operands[0], operands[1]);
    if (type_is_scalar(types[0]) && type_is_scalar(types[1])) return on_scalars(e, op, operands[0], operands[1], types);
    if (op >= JS_LESS)
        return fail(e, "use `std.lt`, `std.eq` and their kin", "`%s` compares numbers, not vectors",
                    js_operator_text(op));
    if (type_is_scalar(types[0]) || type_is_scalar(types[1])) return with_scalar(e, op_of(op), operands, types);
    return apply_op(e, op_of(op), operands, 2);
}

Value gpu_unary(Eval *e, JsOperator op, Value operand) {
    if (op == JS_NOT) return apply_op(e, OP_NOT, &operand, 1);
    if (op == JS_BIT_NOT) return gpu_complement(e, operand);
    const Type *type = need_type(e, &operand);
    if (!type) return failure(e);
    if (type->kind == TYPE_MATRIX) return gpu_binary(e, JS_MULTIPLY, operand, number_value(op == JS_PLUS ? 1 : -1));
    if (type->kind == TYPE_BOOL || (type->kind == TYPE_U32 && op == JS_NEGATE))
        operand = converted(e, operand, scalar(e, TYPE_I32));
    return op == JS_PLUS ? gpu_value(e, to_gpu(e, operand)) : apply_op(e, OP_NEGATE, &operand, 1);
}
