// Constants, as the most natural or the shortest literals that give the same bits.
#include "emit/wgsl.h"

#include "base/number.h"

#include <float.h>
#include <math.h>

enum { MOST_LITERAL_LENGTH = 64, MOST_ELEMENTS_IN_LINE = 4 };

static Decimal shortest_decimal(const Constant *scalar) {
    if (fabs(scalar->real) == FLT_MAX) return (Decimal){34028234, 31}; // the nearest digits are out of range
    return number_shortest(scalar->real, scalar->type->kind == TYPE_F16 ? PRECISION_HALF : PRECISION_SINGLE);
}

static void put_zeros(Buffer *out, int count) {
    for (; count > 0; count--) buffer_char(out, '0');
}

static int digit_count(uint64_t number) {
    int count = 1;
    for (; number >= 10; number /= 10) count++;
    return count;
}

static void put_point(Buffer *out, int digits_after) {
    char *point = out->data + out->length - digits_after;
    memmove(point + 1, point, (size_t)digits_after);
    *point = '.';
    out->length++;
}

static void put_positional(Buffer *out, Decimal decimal) {
    put_zeros(out, -decimal.exponent - digit_count(decimal.digits));
    buffer_integer(out, (int64_t)decimal.digits);
    put_zeros(out, decimal.exponent);
    if (decimal.exponent < 0) put_point(out, -decimal.exponent);
}

static void put_scientific(Buffer *out, Decimal decimal, int digits_after_point) {
    buffer_integer(out, (int64_t)decimal.digits);
    if (digits_after_point) put_point(out, digits_after_point);
    buffer_char(out, 'e');
    buffer_integer(out, decimal.exponent + digits_after_point);
}

static void put_natural_float(Buffer *out, Decimal decimal) {
    int count = digit_count(decimal.digits), point = count + decimal.exponent;
    if (point > 9 || point < -3) {
        put_scientific(out, decimal, count - 1);
        return;
    }
    if (point <= 0) buffer_char(out, '0');
    put_positional(out, decimal);
    if (decimal.exponent >= 0) buffer_text(out, ".0");
}

// True if it reads as an integer.
static bool put_shortest_float(Buffer *out, Decimal decimal, bool needs_mark) {
    int count = digit_count(decimal.digits), exponent = decimal.exponent;
    int scientific = count + 1 + (exponent < 0) + digit_count((uint64_t)(exponent < 0 ? -exponent : exponent));
    int positional = exponent >= 0 ? count + exponent + needs_mark : 1 + (count > -exponent ? count : -exponent);
    if (scientific < positional) {
        put_scientific(out, decimal, 0);
        return false;
    }
    put_positional(out, decimal);
    return exponent >= 0;
}

static void put_float(const Wgsl *e, Buffer *out, const Constant *scalar, Typing typing) {
    bool is_half = scalar->type->kind == TYPE_F16;
    bool has_suffix = typing == TYPING_CONCRETE || (typing == TYPING_DEFAULT && is_half);
    if (signbit(scalar->real)) buffer_char(out, '-');
    if (e->minifies) {
        bool is_exact_integer =
            fabs(scalar->real) <= (is_half ? 0x1p11 : 0x1p24) && (scalar->real != 0 || scalar->is_zero);
        bool needs_mark = !has_suffix && (typing == TYPING_DEFAULT || !is_exact_integer);
        if (put_shortest_float(out, shortest_decimal(scalar), needs_mark) && needs_mark) buffer_char(out, '.');
    } else {
        put_natural_float(out, shortest_decimal(scalar));
    }
    if (has_suffix) buffer_char(out, is_half ? 'h' : 'f');
}

// Masks and hash constants read better in hexadecimal; round numbers do not.
static bool looks_like_bits(const Constant *scalar) {
    int64_t value = scalar->integer;
    bool is_mask = value >= 0xffff && !(value & (value + 1));
    return scalar->type->kind == TYPE_U32 && (is_mask || (value > INT32_MAX && value % 1000));
}

static void put_integer(const Wgsl *e, Buffer *out, const Constant *scalar, Typing typing) {
    if (!e->minifies && looks_like_bits(scalar))
        buffer_format(out, "0x%x", (unsigned)scalar->integer);
    else
        buffer_integer(out, scalar->integer);
    if (scalar->type->kind == TYPE_U32 && typing != TYPING_GIVEN) buffer_char(out, 'u');
    if (scalar->type->kind == TYPE_I32 && typing == TYPING_CONCRETE) buffer_char(out, 'i');
}

static void write_scalar(Wgsl *e, const Constant *scalar, Typing typing) {
    char text[MOST_LITERAL_LENGTH];
    Buffer out = {.data = text, .capacity = sizeof text};
    if (scalar->type->kind == TYPE_F16) e->extensions |= 1u << EXTENSION_F16;
    if (scalar->type->kind == TYPE_BOOL) {
        buffer_text(&out, scalar->is_zero ? "false" : "true");
    } else if (type_is_float(scalar->type)) {
        put_float(e, &out, scalar, typing);
    } else if (scalar->integer == INT32_MIN && typing == TYPING_CONCRETE) {
        wgsl_type(e, scalar->type);
        buffer_text(&out, "(-2147483648)");
    } else {
        put_integer(e, &out, scalar, typing);
    }
    write_token(&e->writer, (Str){text, out.length});
}

static bool is_splat(Types *types, const Constant *vector) {
    for (uint32_t i = 1; i < vector->type->count; i++)
        if (constant_part(types, vector, i) != constant_part(types, vector, 0)) return false;
    return true;
}

// A vector's or a matrix's scalars, column by column. A splat has one.
static uint32_t list_scalars(Types *types, const Constant *constant, const Constant **scalars) {
    bool is_vector = constant->type->kind == TYPE_VECTOR;
    uint32_t count = is_vector ? (is_splat(types, constant) ? 1 : constant->type->count) : 0;
    for (uint32_t i = 0; i < count; i++) scalars[i] = constant_part(types, constant, i);
    for (uint32_t column = 0; !is_vector && column < constant->type->count; column++)
        for (uint32_t row = 0; row < constant->type->element->count; row++)
            scalars[count++] = constant_part(types, constant_part(types, constant, column), row);
    return count;
}

// Whether the shortest literals, with no suffix, become this type on their own.
static bool implies_type(const Constant *constant, const Constant *const *scalars, uint32_t count) {
    TypeKind kind = scalars[0]->type->kind;
    if (kind != TYPE_F32) return kind == TYPE_I32 || kind == TYPE_BOOL;
    for (uint32_t i = 0; i < count; i++)
        if (scalars[i]->real != trunc(scalars[i]->real)) return true;
    return constant->type->kind == TYPE_MATRIX;
}

static void write_numbers(Wgsl *e, const Constant *constant, Typing typing) {
    const Constant *scalars[16];
    uint32_t count = list_scalars(e->types, constant, scalars);
    bool is_implied = typing == TYPING_GIVEN || (typing == TYPING_DEFAULT && implies_type(constant, scalars, count));
    wgsl_constructor(e, constant->type, type_is_bool(constant->type) || (e->minifies && is_implied));
    for (uint32_t i = 0; i < count; i++) {
        write_text(&e->writer, i ? ", " : "(");
        wgsl_constant(e, scalars[i], TYPING_GIVEN);
    }
    write_text(&e->writer, ")");
}

// In `array(…)`, the first element gives the type of all.
static void write_parts(Wgsl *e, const Constant *constant, Typing typing) {
    const Type *type = constant->type;
    bool is_inferred = e->minifies && type->kind == TYPE_ARRAY;
    bool is_tall = type->kind == TYPE_ARRAY && type->count > MOST_ELEMENTS_IN_LINE && !type_is_scalar(type->element);
    wgsl_constructor(e, type, is_inferred);
    e->writer.indentation += is_tall;
    for (uint32_t i = 0; i < type->count; i++) {
        write_text(&e->writer, is_tall ? (i ? ",\n" : "(\n") : i ? ", " : "(");
        Typing first = typing == TYPING_GIVEN ? TYPING_DEFAULT : typing;
        wgsl_constant(e, constant_part(e->types, constant, i), is_inferred && !i ? first : TYPING_GIVEN);
    }
    e->writer.indentation -= is_tall;
    write_text(&e->writer, is_tall ? "\n)" : ")");
}

void wgsl_constant(Wgsl *e, const Constant *constant, Typing typing) {
    const Type *type = constant->type;
    Symbol *shared = typing == TYPING_CONCRETE ? NULL : map_get(&e->shared_constants, constant);
    if (shared) {
        write_symbol(&e->writer, shared);
    } else if (type_is_scalar(type)) {
        write_scalar(e, constant, typing);
    } else if (constant->is_zero && (e->minifies || type->kind != TYPE_VECTOR)) {
        wgsl_type(e, type);
        write_text(&e->writer, "()");
    } else if (type_scalar_of(type)) {
        write_numbers(e, constant, typing);
    } else {
        write_parts(e, constant, typing);
    }
}
