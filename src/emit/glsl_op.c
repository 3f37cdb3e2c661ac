// How each op is written where GLSL lacks it, or leaves undefined what WGSL defines. glsl.h explains the patterns.
#include "emit/glsl.h"

#include "ir/builder.h"

#define COUNT_ONES                                      \
    "x -= x >> 1 & 0x55555555u;\n"                      \
    "x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);\n" \
    "x = (x + (x >> 4) & 0x0f0f0f0fu) * 0x01010101u >> 24;\n"
#define FILL_DOWN "for (int i = 1; i < 32; i *= 2) x |= x >> i;\n"
#define BYTE_SHIFTS "uvec4(0, 8, 16, 24)"
#define PACK_BYTES(vector) "uvec4 x = (uvec4(" vector ") & 255u) << " BYTE_SHIFTS ";\nreturn x.x | x.y | x.z | x.w;"
#define SIGNED_BYTES(word) "(ivec4(" word ") << ivec4(24, 16, 8, 0) >> 24)"
#define UNSIGNED_BYTES(word) "(uvec4(" word ") >> " BYTE_SHIFTS " & 255u)"
#define SUM_OF_FOUR(vector) vector ";\nreturn x.x + x.y + x.z + x.w;"

// For both targets.
static const char *const PATTERNS[OP_COUNT] = {
    [OP_BIND] = "(#0)",
    [OP_SATURATE] = "clamp(#0, 0., 1.)",
    [OP_MODF] = "$0 w = trunc(a);\nreturn $T(a - w, w);",
    [OP_FREXP] = "$I e;\n$0 f = frexp(a, e);\nreturn $T(f, e);",
    [OP_COUNT_ONE_BITS] = "$T(bitCount(#0))",
    [OP_COUNT_LEADING_ZEROS] = "$T(31 - findMSB($U(#0)))",
    [OP_COUNT_TRAILING_ZEROS] = "$T(min($U(findLSB(#0)), 32u))",
    [OP_FIRST_LEADING_BIT] = "$T(findMSB(#0))",
    [OP_FIRST_TRAILING_BIT] = "$T(findLSB(#0))",
    [OP_EXTRACT_BITS] = "b = min(b, 32u);\nc = min(c, 32u - b);\nreturn c == 0u ? $T(0) : a << 32u - b - c >> 32u - c;",
    [OP_INSERT_BITS] = "c = min(c, 32u);\nd = min(d, 32u - c);\nif (d == 0u) return a;\n"
                       "$T m = $T(0xffffffffu >> 32u - d << c);\nreturn a & ~m | b << c & m;",
    [OP_DOT4_I8_PACKED] = SUM_OF_FOUR("ivec4 x = " SIGNED_BYTES("a") " * " SIGNED_BYTES("b")),
    [OP_DOT4_U8_PACKED] = SUM_OF_FOUR("uvec4 x = " UNSIGNED_BYTES("a") " * " UNSIGNED_BYTES("b")),
    [OP_PACK4X_I8] = PACK_BYTES("a"),
    [OP_PACK4X_U8] = PACK_BYTES("a"),
    [OP_PACK4X_I8_CLAMP] = PACK_BYTES("clamp(a, -128, 127)"),
    [OP_PACK4X_U8_CLAMP] = PACK_BYTES("min(a, 255u)"),
    [OP_UNPACK4X_I8] = SIGNED_BYTES("#0"),
    [OP_UNPACK4X_U8] = UNSIGNED_BYTES("#0"),
    [OP_ARRAY_LENGTH] = "uint(#0.length())",
    [OP_ATOMIC_LOAD] = "atomicOr(#0, $T(0))",
    [OP_ATOMIC_STORE] = "atomicExchange(#0, #1)",
    [OP_ATOMIC_SUB] = "atomicAdd(#0, -%1)",
    [OP_ATOMIC_COMPARE_EXCHANGE_WEAK] = "atomicCompSwap(#0, #1, #2)", // once it is taken apart
    [OP_STORAGE_BARRIER] = "memoryBarrierBuffer(), barrier()",
    [OP_TEXTURE_BARRIER] = "memoryBarrierImage(), barrier()",
    [OP_WORKGROUP_BARRIER] = "barrier()",
    // WebGPU's y grows downwards.
    [OP_DPDY] = "(dFdy(#0) * (" GL_FLIP_NAME " ? 1. : -1.))",
    [OP_DPDY_COARSE] = "(dFdyCoarse(#0) * (" GL_FLIP_NAME " ? 1. : -1.))",
    [OP_DPDY_FINE] = "(dFdyFine(#0) * (" GL_FLIP_NAME " ? 1. : -1.))",
};

static const char *const ES_PATTERNS[OP_COUNT] = {
    [OP_FMA] = "(%0 * %1 + %2)",
    [OP_LDEXP] = "return a * exp2($T(b >> 1)) * exp2($T(b - (b >> 1)));",
    [OP_FREXP] = "$U x = floatBitsToUint(a), n = min(x >> 23 & 255u, 1u);\n"
                 "return $T(uintBitsToFloat((x & 0x807fffffu | 0x3f000000u) * n), ($I(x >> 23 & 255u) - 126) * $I(n));",
    [OP_COUNT_ONE_BITS] = "$U x = $U(a);\n" COUNT_ONES "return $T(x);",
    [OP_COUNT_LEADING_ZEROS] = "$U x = $U(a);\n" FILL_DOWN COUNT_ONES "return $T(32u - x);",
    [OP_COUNT_TRAILING_ZEROS] = "$U x = ~$U(a) & $U(a) - 1u;\n" COUNT_ONES "return $T(x);",
    // Only a signed shift by 31 and by 1 more leaves anything: the sign, whose run does not count.
    [OP_FIRST_LEADING_BIT] = "$U x = $U(a ^ a >> 31 >> 1);\n" FILL_DOWN COUNT_ONES "return $T(x - 1u);",
    [OP_FIRST_TRAILING_BIT] = "$U x = ~$U(a) & $U(a) - 1u;\n" COUNT_ONES "return $T(x | -(x >> 5));",
    [OP_REVERSE_BITS] = "$U x = $U(0);\nfor (int i = 0; i < 32; i++) x |= ($U(a) >> i & 1u) << 31 - i;\nreturn $T(x);",
    [OP_PACK4X8SNORM] = PACK_BYTES("ivec4(floor(clamp(a, -1., 1.) * 127. + .5))"),
    [OP_PACK4X8UNORM] = PACK_BYTES("clamp(a, 0., 1.) * 255. + .5"),
    [OP_UNPACK4X8SNORM] = "max(vec4" SIGNED_BYTES("#0") " / 127., -1.)",
    [OP_UNPACK4X8UNORM] = "(vec4" UNSIGNED_BYTES("#0") " / 255.)",
};

// OpenGL ES has one kind of derivative.
static Op plain_derivative(Op op) {
    if (op < OP_DPDX || op > OP_FWIDTH_FINE) return op;
    return op < OP_DPDY ? OP_DPDX : op < OP_FWIDTH ? OP_DPDY : OP_FWIDTH;
}

static Binds binds_of(Op op) {
    switch (op) {
    case OP_NEGATE:
    case OP_NOT:
    case OP_COMPLEMENT: return BINDS_UNARY;
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_REMAINDER: return BINDS_PRODUCT;
    case OP_ADD:
    case OP_SUBTRACT: return BINDS_SUM;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return BINDS_SHIFT;
    case OP_EQUAL:
    case OP_NOT_EQUAL: return BINDS_EQUALITY;
    case OP_AND: return BINDS_AND;
    case OP_XOR: return BINDS_XOR;
    case OP_OR: return BINDS_OR;
    default: return op_has(op, OP_IS_OPERATOR) ? BINDS_ORDER : BINDS_PRIMARY;
    }
}

static double component(Glsl *e, const IrInst *constant, uint32_t index) {
    return constant_to_double(constant_component(e->types, constant->constant, index));
}

static bool is_constant_within(Glsl *e, const IrInst *value, double lowest, double highest) {
    for (uint32_t i = 0; ir_is_constant(value) && i < type_width(value->type); i++)
        if (component(e, value, i) < lowest || component(e, value, i) > highest) return false;
    return ir_is_constant(value);
}

static bool are_rising_constants(Glsl *e, const IrInst *low, const IrInst *high) {
    for (uint32_t i = 0; i < type_width(low->type); i++)
        if (!ir_is_constant(low) || !ir_is_constant(high) || component(e, low, i) >= component(e, high, i))
            return false;
    return true;
}

// Whether it may be left unevaluated.
static bool can_skip(const Glsl *e, const IrInst *value) {
    return !plan_inlined(&e->plan, value) || !plan_of(&e->plan, value)->is_pinned;
}

// WGSL divides by one in place of zero, and its remainder has the sign of the dividend. GLSL lets the least integer
// divided by -1 be the greatest, where WGSL wraps round, so that quotient is a negation.
static const char *division_pattern(Glsl *e, const IrInst *inst) {
    bool is_quotient = inst->op == OP_DIVIDE, is_safe = is_constant_within(e, inst->operands[1], 1, UINT32_MAX);
    switch (type_scalar_of(inst->type)->kind) {
    case TYPE_U32: return is_safe ? NULL : is_quotient ? "%0 / max(#1, 1u)" : "%0 % max(#1, 1u)";
    case TYPE_I32:
        if (is_quotient)
            return is_safe ? NULL
                           : "$1 m = 2 * abs(sign(b + 1)) - 2;\nreturn a / (b + 1 - abs(sign(b)) - m) * (m + 1);";
        return is_safe ? "return a - a / b * b;"
                       : "b += 3 - abs(sign(b)) - 2 * abs(sign(b + 1));\nreturn a - a / b * b;";
    default: return is_quotient ? NULL : "return a - b * trunc(a / b);";
    }
}

// WGSL saturates.
static const char *conversion_pattern(const IrInst *inst) {
    if (!type_is_float(inst->operands[0]->type) || !type_is_integer(inst->type)) return "$T(#0)";
    return type_scalar_of(inst->type)->kind == TYPE_I32 ? "$T(clamp(#0, -2147483648., 2147483520.))"
                                                        : "$T(clamp(#0, 0., 4294967040.))";
}

static const char *bitcast_pattern(const IrInst *inst) {
    TypeKind from = type_scalar_of(inst->operands[0]->type)->kind, to = type_scalar_of(inst->type)->kind;
    if ((from == TYPE_F32) == (to == TYPE_F32)) return "$T(#0)";
    if (from == TYPE_F32) return to == TYPE_I32 ? "floatBitsToInt(#0)" : "floatBitsToUint(#0)";
    return from == TYPE_I32 ? "intBitsToFloat(#0)" : "uintBitsToFloat(#0)";
}

static Spelling select_spelling(const Glsl *e, const IrInst *inst) {
    bool has_one_condition = type_is_scalar(inst->operands[2]->type);
    if (has_one_condition && can_skip(e, inst->operands[0]) && can_skip(e, inst->operands[1]))
        return (Spelling){"%2 ? #1 : %0", BINDS_CHOICE};
    if (has_one_condition) return (Spelling){"return c ? b : a;", BINDS_PRIMARY};
    if (!e->is_es || type_is_float(inst->type)) return (Spelling){"mix(#0, #1, #2)", BINDS_PRIMARY};
    return (Spelling){"for (int i = 0; i < $N; i++) if (c[i]) a[i] = b[i];\nreturn a;", BINDS_PRIMARY};
}

static Spelling boolean_spelling(const Glsl *e, const IrInst *inst) {
    bool is_and = inst->op == OP_AND;
    if (type_is_scalar(inst->type) && can_skip(e, inst->operands[1]))
        return is_and ? (Spelling){"%0 && %1", BINDS_AND_ALSO} : (Spelling){"%0 || %1", BINDS_OR_ELSE};
    return (Spelling){is_and ? "$T($U(#0) & $U(#1))" : "$T($U(#0) | $U(#1))", BINDS_PRIMARY};
}

static const char *vector_pattern(Op op) {
    switch (op) {
    case OP_NOT: return "not(#0)";
    case OP_EQUAL: return "equal(#0, #1)";
    case OP_NOT_EQUAL: return "notEqual(#0, #1)";
    case OP_LESS: return "lessThan(#0, #1)";
    case OP_LESS_EQUAL: return "lessThanEqual(#0, #1)";
    case OP_GREATER: return "greaterThan(#0, #1)";
    case OP_GREATER_EQUAL: return "greaterThanEqual(#0, #1)";
    default: return NULL;
    }
}

static const char *operator_pattern(Glsl *e, const IrInst *inst) {
    if (inst->op == OP_DIVIDE || inst->op == OP_REMAINDER) return division_pattern(e, inst);
    if (binds_of(inst->op) != BINDS_SHIFT || is_constant_within(e, inst->operands[1], 0, 31)) return NULL;
    return inst->op == OP_SHIFT_LEFT ? "%0 << (%1 & 31u)" : "%0 >> (%1 & 31u)";
}

static const char *function_pattern(Glsl *e, const IrInst *inst) {
    const Type *first = inst->count ? inst->operands[0]->type : inst->type;
    switch (inst->op) {
    case OP_CONVERT: return conversion_pattern(inst);
    case OP_BITCAST: return bitcast_pattern(inst);
    case OP_ABS: return type_scalar_of(first)->kind == TYPE_U32 ? "(#0)" : NULL;
    case OP_ALL:
    case OP_ANY: return type_is_scalar(first) ? "(#0)" : NULL;
    case OP_DOT:
        return type_is_float(first) ? NULL : "$T r = $T(0);\nfor (int i = 0; i < $N; i++) r += a[i] * b[i];\nreturn r;";
    case OP_CLAMP: // With crossed bounds a driver may give the median, which WGSL allows only of floats.
        if (type_is_float(first) || are_rising_constants(e, inst->operands[1], inst->operands[2])) return NULL;
        return "min(max(#0, #1), #2)";
    case OP_SMOOTHSTEP:
        if (are_rising_constants(e, inst->operands[0], inst->operands[1])) return NULL;
        return "c = clamp((c - a) / (b - a), 0., 1.);\nreturn c * c * (3. - 2. * c);";
    case OP_QUANTIZE_TO_F16:
        if (type_is_scalar(first)) return "unpackHalf2x16(packHalf2x16(vec2(#0))).x";
        return "for (int i = 0; i < $N; i++) a[i] = unpackHalf2x16(packHalf2x16(vec2(a[i]))).x;\nreturn a;";
    default: break;
    }
    if (glsl_texture_operand(inst) >= 0) return glsl_texture_pattern(e, inst);
    Op op = e->is_es ? plain_derivative(inst->op) : inst->op;
    if (op != inst->op && !PATTERNS[op]) return op == OP_DPDX ? "dFdx(#0)" : "fwidth(#0)";
    return e->is_es && ES_PATTERNS[op] ? ES_PATTERNS[op] : PATTERNS[op];
}

static IrInst *load_between_barriers(IrBuilder *b, IrInst *inst) {
    bool is_atomic = inst->operands[0]->type->element->kind == TYPE_ATOMIC;
    ir_emit(b, OP_WORKGROUP_BARRIER, NULL, NULL, 0);
    IrInst *value = ir_emit(b, is_atomic ? OP_ATOMIC_LOAD : OP_LOAD, inst->type, inst->operands, 1);
    ir_emit(b, OP_WORKGROUP_BARRIER, NULL, NULL, 0);
    return value;
}

// GLSL's exchange gives only the old value, and never fails by chance.
static IrInst *exchange_and_compare(IrBuilder *b, IrInst *inst) {
    IrInst *old = ir_emit(b, inst->op, inst->operands[1]->type, inst->operands, inst->count);
    return ir_construct(b, inst->type, (IrInst *[]){old, ir_binary(b, OP_EQUAL, old, inst->operands[1])}, 2);
}

void glsl_take_apart(Glsl *e, IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        ir_update_operands(inst);
        bool is_exchange = inst->op == OP_ATOMIC_COMPARE_EXCHANGE_WEAK && inst->type->kind == TYPE_STRUCT;
        if (!is_exchange && inst->op != OP_WORKGROUP_UNIFORM_LOAD) continue;
        IrBuilder b = ir_builder_before(e->module, function, inst);
        ir_replace(inst, (is_exchange ? exchange_and_compare : load_between_barriers)(&b, inst));
        ir_remove(inst);
    }
}

Spelling glsl_spelling(Glsl *e, const IrInst *inst) {
    if (inst->op == OP_SELECT) return select_spelling(e, inst);
    if (!op_has(inst->op, OP_IS_OPERATOR)) return (Spelling){function_pattern(e, inst), BINDS_PRIMARY};
    if ((inst->op == OP_AND || inst->op == OP_OR) && type_is_bool(inst->type)) return boolean_spelling(e, inst);
    if (inst->type->kind == TYPE_VECTOR && vector_pattern(inst->op))
        return (Spelling){vector_pattern(inst->op), BINDS_PRIMARY};
    const char *pattern = operator_pattern(e, inst);
    return (Spelling){pattern, pattern && strstr(pattern, "return") ? BINDS_PRIMARY : binds_of(inst->op)};
}
