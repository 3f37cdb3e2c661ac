// The CPU section's operators and builtins, scalar by scalar. Each result is rounded once, when it is stored.
#include "emit/cpu_writer.h"

// `$0` is the first operand. An integer has the float's formula unless it has its own.
typedef struct {
    const char *real, *integer, *unsigned_integer;
    bool wraps; // so is computed on u32, where C defines that
} Formula;

static const Formula FORMULAS[OP_COUNT] = {
    [OP_NEGATE] = {"-$0", .wraps = true},
    [OP_NOT] = {"!$0"},
    [OP_COMPLEMENT] = {"~$0", .wraps = true},
    [OP_ADD] = {"$0 + $1", .wraps = true},
    [OP_SUBTRACT] = {"$0 - $1", .wraps = true},
    [OP_MULTIPLY] = {"$0 * $1", "imul($0, $1)", .wraps = true},
    [OP_DIVIDE] = {"$0 / $1", "idiv($0, $1)"},
    [OP_REMAINDER] = {"frem($0, $1)", "irem($0, $1)"},
    [OP_SHIFT_LEFT] = {"$0 << ($1 & 31)", .wraps = true},
    [OP_SHIFT_RIGHT] = {"$0 >> ($1 & 31)", .unsigned_integer = "ushr($0, $1)"},
    [OP_AND] = {"$0 & $1", .wraps = true},
    [OP_OR] = {"$0 | $1", .wraps = true},
    [OP_XOR] = {"$0 ^ $1", .wraps = true},
    [OP_EQUAL] = {"$0 == $1"},
    [OP_NOT_EQUAL] = {"$0 != $1"},
    [OP_LESS] = {"$0 < $1"},
    [OP_LESS_EQUAL] = {"$0 <= $1"},
    [OP_GREATER] = {"$0 > $1"},
    [OP_GREATER_EQUAL] = {"$0 >= $1"},
    [OP_ABS] = {"abs($0)", "imul($0, sign($0))"},
    [OP_CLAMP] = {"min(max($0, $1), $2)"},
    [OP_DEGREES] = {"$0 * 57.29577951308232"},
    [OP_EXP2] = {"pow(2, $0)"},
    [OP_FMA] = {"$0 * $1 + $2"},
    [OP_FRACT] = {"$0 - floor($0)"},
    [OP_INVERSE_SQRT] = {"1 / sqrt($0)"},
    [OP_LDEXP] = {"$0 * pow(2, $1)"},
    [OP_MIX] = {"$0 * (1 - $2) + $1 * $2"},
    [OP_QUANTIZE_TO_F16] = {"half($0)"},
    [OP_RADIANS] = {"$0 * 0.017453292519943295"},
    [OP_ROUND] = {"nearest($0)"},
    [OP_SATURATE] = {"saturated($0, 0, 1)"},
    [OP_SELECT] = {"$2 ? $1 : $0"},
    [OP_SMOOTHSTEP] =
        {"pow(saturated(($2 - $0) / ($1 - $0), 0, 1), 2) * (3 - 2 * saturated(($2 - $0) / ($1 - $0), 0, 1))"},
    [OP_STEP] = {"$0 <= $1"},
    [OP_COUNT_LEADING_ZEROS] = {"clz32($0)", .wraps = true},
    [OP_COUNT_ONE_BITS] = {"popcount($0)", .wraps = true},
    [OP_COUNT_TRAILING_ZEROS] = {"ctz($0)", .wraps = true},
    [OP_FIRST_LEADING_BIT] = {"31 - clz32($0 < 0 ? ~$0 : $0)", .unsigned_integer = "31 - clz32($0)"},
    [OP_FIRST_TRAILING_BIT] = {"$0 ? ctz($0) : -1", .wraps = true},
    [OP_REVERSE_BITS] = {"reverseBits($0)", .wraps = true},
    [OP_EXTRACT_BITS] = {"signedField($0, $1, $2)", .unsigned_integer = "field($0, $1, $2)"},
    [OP_INSERT_BITS] = {"withField($0, $1, $2, $3)", .wraps = true},

    // One lane of the word
    [OP_PACK2X16FLOAT] = {"toHalf($0)"},
    [OP_PACK2X16SNORM] = {"floor(0.5 + 32767 * saturated($0, -1, 1))"},
    [OP_PACK2X16UNORM] = {"floor(0.5 + 65535 * saturated($0, 0, 1))"},
    [OP_PACK4X8SNORM] = {"floor(0.5 + 127 * saturated($0, -1, 1))"},
    [OP_PACK4X8UNORM] = {"floor(0.5 + 255 * saturated($0, 0, 1))"},
    [OP_PACK4X_I8] = {"$0"},
    [OP_PACK4X_U8] = {"$0"},
    [OP_PACK4X_I8_CLAMP] = {"saturated($0, -128, 127)"},
    [OP_PACK4X_U8_CLAMP] = {"saturated($0, 0, 255)"},
    [OP_UNPACK2X16FLOAT] = {"fromHalf(field($0))"},
    [OP_UNPACK2X16SNORM] = {"max(signedField($0) / 32767.0, -1)"},
    [OP_UNPACK2X16UNORM] = {"field($0) / 65535.0"},
    [OP_UNPACK4X8SNORM] = {"max(signedField($0) / 127.0, -1)"},
    [OP_UNPACK4X8UNORM] = {"field($0) / 255.0"},
    [OP_UNPACK4X_I8] = {"signedField($0)"},
    [OP_UNPACK4X_U8] = {"field($0)"},
    [OP_DOT4_I8_PACKED] = {"signedField($0) * signedField($1)"},
    [OP_DOT4_U8_PACKED] = {"field($0) * field($1)"},
};

static const char *fill_in(CpuWriter *w, const char *formula, const char *const *operands) {
    Buffer out = {.arena = w->arena};
    for (const char *c = formula; *c; c++) {
        if (*c == '$')
            buffer_text(&out, operands[*++c - '0']);
        else
            buffer_char(&out, *c);
    }
    return buffer_finish(&out).data;
}

// Without a formula, a builtin has WGSL's name.
static const char *formula_of(CpuWriter *w, Op op, uint32_t count, char view) {
    const Formula *formula = &FORMULAS[op];
    if (view == 'u' && formula->unsigned_integer) return formula->unsigned_integer;
    if (view != 'f' && formula->integer) return formula->integer;
    if (formula->real) return formula->real;
    return text_format(w->arena, count == 1 ? "%s($0)" : "%s($0, $1)", OPS[op].wgsl);
}

static char view_for(const Type *type, bool wraps) {
    return wraps && !type_is_float(type) ? 'u' : cpu_view(type);
}

static const char *operand(CpuWriter *w, const IrInst *inst, uint32_t which, uint32_t index) {
    const IrInst *value = inst->operands[which];
    return cpu_scalar(w, value, index, view_for(value->type, FORMULAS[inst->op].wraps || inst->op == OP_DOT));
}

static void set_word(CpuWriter *w, const char *word, const Type *type, char view, const char *value) {
    cpu_line(w, type->contents & HOLDS_F16 && view == 'f' ? "%c[%s] = half(%s);" : "%c[%s] = %s;", view, word, value);
}

static void set_as(CpuWriter *w, const IrInst *inst, uint32_t index, char view, const char *value) {
    set_word(w, text_format(w->arena, "%u", cpu_home(w, inst) + index), inst->type, view, value);
}

static void set(CpuWriter *w, const IrInst *inst, uint32_t index, const char *value) {
    set_as(w, inst, index, view_for(inst->type, FORMULAS[inst->op].wraps || inst->op == OP_DOT), value);
}

static const char *temporary(CpuWriter *w, const char *value) {
    const char *word = text_format(w->arena, "f[%u]", cpu_allocate(w, 1));
    cpu_line(w, "%s = %s;", word, value);
    return word;
}

// `$0` to `$3` are the operands' components, and `$4` and `$5` are given.
static void set_each(CpuWriter *w, const IrInst *inst, const char *formula, const char *fifth, const char *sixth) {
    for (uint32_t i = 0; i < inst->type->scalar_count; i++) {
        const char *operands[] = {"", "", "", "", fifth, sixth};
        for (uint32_t j = 0; j < inst->count; j++) operands[j] = operand(w, inst, j, i);
        set(w, inst, i, fill_in(w, formula, operands));
    }
}

// Joins a formula of the components of two operands.
static const char *over_components(CpuWriter *w, const IrInst *inst, uint32_t first, uint32_t second,
                                   const char *formula, const char *sign) {
    Buffer out = {.arena = w->arena};
    for (uint32_t i = 0; i < type_width(inst->operands[first]->type); i++) {
        const char *operands[] = {operand(w, inst, first, i), operand(w, inst, second, i)};
        buffer_format(&out, "%s%s", i ? sign : "", fill_in(w, formula, operands));
    }
    return buffer_finish(&out).data;
}

static const char *dot(CpuWriter *w, const IrInst *inst, uint32_t first, uint32_t second) {
    const char *product = formula_of(w, OP_MULTIPLY, 2, cpu_view(inst->operands[first]->type));
    return over_components(w, inst, first, second, product, " + ");
}

static const char *root_of(CpuWriter *w, const char *square) {
    return text_format(w->arena, "sqrt(%s)", square);
}

// ---- Conversions

static const char *conversion(const Type *from, const Type *to) {
    if (type_is_bool(to)) return "$0 != 0";
    if (!type_is_float(from) || type_is_float(to)) return "$0";
    return cpu_view(to) == 'n' ? "saturated($0, -2147483648.0, 2147483520)" : "saturated($0, 0, 4294967040.0)";
}

// A constant has no words to see another way, so each word goes through the result's.
static void write_bitcast(CpuWriter *w, const IrInst *inst) {
    const IrInst *value = inst->operands[0];
    bool from_halves = value->type->contents & HOLDS_F16, to_halves = inst->type->contents & HOLDS_F16;
    if (from_halves && to_halves) set_each(w, inst, "$0", NULL, NULL);
    for (uint32_t i = 0; i < inst->type->size / 4 && !(from_halves && to_halves); i++) {
        uint32_t first = to_halves ? 2 * i : i;
        if (from_halves)
            set_as(w, inst, i, 'u',
                   text_format(w->arena, "withField(toHalf(%s), toHalf(%s), 16, 16)", operand(w, inst, 0, 2 * i),
                               operand(w, inst, 0, 2 * i + 1)));
        else
            cpu_line(w, "%c[%u] = %s;", cpu_view(value->type), cpu_home(w, inst) + first, operand(w, inst, 0, i));
        for (uint32_t half = 2; to_halves && half--;)
            set(w, inst, first + half,
                text_format(w->arena, "fromHalf(field(u[%u], %u, 16))", cpu_home(w, inst) + first, 16 * half));
    }
}

static const char *lane(CpuWriter *w, const IrInst *inst, uint32_t which, uint32_t index, uint32_t lanes) {
    return text_format(w->arena, "%s, %u, %u", operand(w, inst, which, 0), index * 32 / lanes, 32 / lanes);
}

static void write_pack(CpuWriter *w, const IrInst *inst) {
    uint32_t lanes = inst->operands[0]->type->count;
    const char *word = "0";
    for (uint32_t i = 0; i < lanes; i++) {
        const char *part = fill_in(w, FORMULAS[inst->op].real, (const char *[]){operand(w, inst, 0, i)});
        word = text_format(w->arena, "withField(%s, %s, %u, %u)", word, part, i * 32 / lanes, 32 / lanes);
    }
    set(w, inst, 0, word);
}

static void write_unpack(CpuWriter *w, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->type->count; i++)
        set(w, inst, i, fill_in(w, FORMULAS[inst->op].real, (const char *[]){lane(w, inst, 0, i, inst->type->count)}));
}

static void write_packed_dot(CpuWriter *w, const IrInst *inst) {
    Buffer sum = {.arena = w->arena};
    for (uint32_t i = 0; i < 4; i++) {
        const char *lanes[] = {lane(w, inst, 0, i, 4), lane(w, inst, 1, i, 4)};
        buffer_format(&sum, "%s%s", i ? " + " : "", fill_in(w, FORMULAS[inst->op].real, lanes));
    }
    set(w, inst, 0, buffer_finish(&sum).data);
}

// The result is a struct of two values of the operand's shape.
static void write_split(CpuWriter *w, const IrInst *inst) {
    uint32_t width = type_width(inst->operands[0]->type);
    bool is_frexp = inst->op == OP_FREXP;
    for (uint32_t i = 0; i < width; i++) {
        const char *value[] = {operand(w, inst, 0, i)};
        set_as(w, inst, i, 'f', fill_in(w, is_frexp ? "$0 * pow(2, -exponent($0))" : "$0 - trunc($0)", value));
        set_as(w, inst, width + i, is_frexp ? 'n' : 'f', fill_in(w, is_frexp ? "exponent($0)" : "trunc($0)", value));
    }
}

// ---- Vectors and matrices

static void write_product_loop(CpuWriter *w, const IrInst *inst, uint32_t rows, uint32_t terms) {
    uint32_t left = cpu_word_of(w, inst->operands[0]), right = cpu_word_of(w, inst->operands[1]);
    const char *counter = w->language->counter;
    Buffer sum = {.arena = w->arena};
    for (uint32_t k = 0; k < terms; k++)
        buffer_format(&sum, "%sf[%u + r] * f[%u + c * %u]", k ? " + " : "", left + k * rows, right + k, terms);
    cpu_line(w, "for (%s c = 0; c < %u; c++) for (%s r = 0; r < %u; r++)", counter, inst->type->count, counter, rows);
    w->indent++;
    set_word(w, text_format(w->arena, "%u + c * %u + r", cpu_home(w, inst), rows), inst->type, 'f',
             buffer_finish(&sum).data);
    w->indent--;
}

// A vector on the left is one row, and on the right one column.
static void write_product(CpuWriter *w, const IrInst *inst) {
    const Type *left = inst->operands[0]->type;
    uint32_t terms = left->count, rows = left->kind == TYPE_MATRIX ? left->element->count : 1;
    if (inst->type->kind == TYPE_MATRIX) {
        write_product_loop(w, inst, rows, terms);
        return;
    }
    for (uint32_t i = 0; i < inst->type->count; i++) {
        Buffer sum = {.arena = w->arena};
        for (uint32_t k = 0; k < terms; k++)
            buffer_format(&sum, "%s%s * %s", k ? " + " : "", operand(w, inst, 0, k * rows + i % rows),
                          operand(w, inst, 1, i / rows * terms + k));
        set(w, inst, i, buffer_finish(&sum).data);
    }
}

static void write_cross(CpuWriter *w, const IrInst *inst) {
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t next = (i + 1) % 3, last = (i + 2) % 3;
        set(w, inst, i,
            text_format(w->arena, "%s * %s - %s * %s", operand(w, inst, 0, next), operand(w, inst, 1, last),
                        operand(w, inst, 0, last), operand(w, inst, 1, next)));
    }
}

static void write_transpose(CpuWriter *w, const IrInst *inst) {
    uint32_t columns = inst->type->count, rows = inst->type->element->count;
    for (uint32_t i = 0; i < columns * rows; i++) set(w, inst, i, operand(w, inst, 0, i % rows * columns + i / rows));
}

// Of the columns from `column` on, and the rows that have a bit in `rows`.
static const char *minor_of(CpuWriter *w, const IrInst *inst, uint32_t column, uint32_t rows) {
    uint32_t size = inst->operands[0]->type->count, terms = 0;
    Buffer sum = {.arena = w->arena};
    for (uint32_t row = 0; row < size; row++) {
        if (!(rows & 1u << row)) continue;
        buffer_format(&sum, "%s%s", !terms ? "" : terms % 2 ? " - " : " + ", operand(w, inst, 0, column * size + row));
        if (column + 1 < size) buffer_format(&sum, " * (%s)", minor_of(w, inst, column + 1, rows & ~(1u << row)));
        terms++;
    }
    return buffer_finish(&sum).data;
}

static void write_refract(CpuWriter *w, const IrInst *inst) {
    const char *values[] = {temporary(w, dot(w, inst, 0, 1)), operand(w, inst, 2, 0)};
    const char *square = temporary(w, fill_in(w, "1 - $1 * $1 * (1 - $0 * $0)", values));
    set_each(w, inst, "$5 < 0 ? 0 : $2 * $0 - ($2 * $4 + sqrt($5)) * $1", values[0], square);
}

static void write_whole_op(CpuWriter *w, const IrInst *inst) {
    switch (inst->op) {
    case OP_ALL: set(w, inst, 0, over_components(w, inst, 0, 0, "$0", " & ")); break;
    case OP_ANY: set(w, inst, 0, over_components(w, inst, 0, 0, "$0", " | ")); break;
    case OP_DOT: set(w, inst, 0, dot(w, inst, 0, 1)); break;
    case OP_LENGTH: set(w, inst, 0, root_of(w, dot(w, inst, 0, 0))); break;
    case OP_DISTANCE: set(w, inst, 0, root_of(w, over_components(w, inst, 0, 1, "pow($0 - $1, 2)", " + "))); break;
    case OP_NORMALIZE: set_each(w, inst, "$0 / $4", temporary(w, root_of(w, dot(w, inst, 0, 0))), NULL); break;
    case OP_REFLECT: set_each(w, inst, "$0 - 2 * $4 * $1", temporary(w, dot(w, inst, 0, 1)), NULL); break;
    case OP_FACE_FORWARD: set_each(w, inst, "$4 < 0 ? $0 : -$0", temporary(w, dot(w, inst, 1, 2)), NULL); break;
    case OP_REFRACT: write_refract(w, inst); break;
    case OP_CROSS: write_cross(w, inst); break;
    case OP_TRANSPOSE: write_transpose(w, inst); break;
    case OP_DETERMINANT: set(w, inst, 0, minor_of(w, inst, 0, 15)); break;
    case OP_BITCAST: write_bitcast(w, inst); break;
    case OP_FREXP:
    case OP_MODF: write_split(w, inst); break;
    case OP_DOT4_I8_PACKED:
    case OP_DOT4_U8_PACKED: write_packed_dot(w, inst); break;
    default: (inst->type->kind == TYPE_VECTOR ? write_unpack : write_pack)(w, inst);
    }
}

void cpu_write_op(CpuWriter *w, const IrInst *inst) {
    const Type *first = inst->operands[0]->type;
    if (inst->op == OP_CONVERT)
        set_each(w, inst, conversion(first, inst->type), NULL, NULL);
    else if (op_is_matrix_product(inst->op, first, inst->operands[inst->count - 1]->type))
        write_product(w, inst);
    else if (op_has(inst->op, OP_IS_BY_COMPONENT))
        set_each(w, inst, formula_of(w, inst->op, inst->count, cpu_view(first)), NULL, NULL);
    else
        write_whole_op(w, inst);
}
