#include "emit/literal.h"

#include <float.h>
#include <math.h>

Decimal literal_digits(const Constant *scalar) {
    if (scalar->type->kind == TYPE_ABSTRACT_FLOAT) return number_shortest(scalar->real, PRECISION_DOUBLE);
    if (fabs(scalar->real) == FLT_MAX) return (Decimal){34028234, 31}; // the nearest digits are out of range
    return number_shortest(scalar->real, scalar->type->kind == TYPE_F16 ? PRECISION_HALF : PRECISION_SINGLE);
}

// With a point before the last few, if any, and with zeros where there are fewer than that.
static void put_digits(Buffer *out, uint64_t digits, int after_point) {
    int count = digit_count(digits), length = (count > after_point ? count : after_point) + (after_point > 0);
    char *start = buffer_extend(out, (uint32_t)length), *at = start + length;
    for (int i = 0; i < after_point; i++, digits /= 10) *--at = (char)('0' + digits % 10);
    if (after_point > 0) *--at = '.';
    for (; at > start; digits /= 10) *--at = (char)('0' + digits % 10);
}

static void put_positional(Buffer *out, Decimal decimal) {
    put_digits(out, decimal.digits, -decimal.exponent);
    buffer_zeros(out, decimal.exponent);
}

static void put_scientific(Buffer *out, Decimal decimal, int digits_after_point) {
    put_digits(out, decimal.digits, digits_after_point);
    buffer_char(out, 'e');
    buffer_integer(out, decimal.exponent + digits_after_point);
}

static void put_natural_decimal(Buffer *out, Decimal decimal) {
    int count = digit_count(decimal.digits), point = count + decimal.exponent;
    if (point > 9 || point < -3) {
        put_scientific(out, decimal, count - 1);
        return;
    }
    if (point <= 0) buffer_char(out, '0');
    put_positional(out, decimal);
    if (decimal.exponent >= 0) buffer_text(out, ".0");
}

static int positional_length(int count, int exponent, bool needs_mark) {
    return exponent >= 0 ? count + exponent + needs_mark : 1 + (count > -exponent ? count : -exponent);
}

static int scientific_length(int count, int exponent) {
    return count + 1 + (exponent < 0) + digit_count((uint64_t)(exponent < 0 ? -exponent : exponent));
}

uint32_t shortest_decimal_length(Decimal decimal, bool needs_mark) {
    int count = digit_count(decimal.digits), scientific = scientific_length(count, decimal.exponent);
    int positional = positional_length(count, decimal.exponent, needs_mark);
    return (uint32_t)(scientific < positional ? scientific : positional);
}

void put_shortest_decimal(Buffer *out, Decimal decimal, bool needs_mark) {
    int count = digit_count(decimal.digits);
    if (scientific_length(count, decimal.exponent) < positional_length(count, decimal.exponent, needs_mark)) {
        put_scientific(out, decimal, 0);
        return;
    }
    put_positional(out, decimal);
    if (decimal.exponent >= 0 && needs_mark) buffer_char(out, '.');
}

void put_float_literal(Buffer *out, const Constant *scalar, bool is_shortest) {
    if (signbit(scalar->real)) buffer_char(out, '-');
    if (is_shortest)
        put_shortest_decimal(out, literal_digits(scalar), true);
    else
        put_natural_decimal(out, literal_digits(scalar));
}

uint32_t list_scalars(Types *types, const Constant *constant, const Constant **scalars) {
    bool is_vector = constant->type->kind == TYPE_VECTOR;
    uint32_t count = is_vector ? (constant_splat(types, constant) ? 1 : constant->type->count) : 0;
    for (uint32_t i = 0; i < count; i++) scalars[i] = constant_part(types, constant, i);
    for (uint32_t column = 0; !is_vector && column < constant->type->count; column++)
        for (uint32_t row = 0; row < constant->type->element->count; row++)
            scalars[count++] = constant_part(types, constant_part(types, constant, column), row);
    return count;
}
