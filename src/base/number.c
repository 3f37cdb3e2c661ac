#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Every power of ten that a double holds exactly.
static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { LARGEST_POWER = COUNT_OF(POWERS) - 1, MOST_DIGITS = 770 };

static double round_to_half(double value) {
    if (fabs(value) >= 65520) return copysign(INFINITY, value);
    int exponent;
    frexp(value, &exponent);
    int last_place = exponent < -13 ? -24 : exponent - 11;
    return ldexp(nearbyint(ldexp(value, -last_place)), last_place);
}

double number_round(double value, Precision precision) {
    if (precision == PRECISION_DOUBLE || !isfinite(value)) return value;
    if (precision == PRECISION_HALF) return round_to_half(value);
    return fabs(value) >= 0x1.ffffffp127 ? copysign(INFINITY, value) : (float)value;
}

uint16_t half_bits(double value) {
    unsigned sign = signbit(value) ? 0x8000 : 0;
    value = fabs(number_round(value, PRECISION_HALF));
    if (!isfinite(value)) return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    if (value < 0x1p-14) return (uint16_t)(sign | (unsigned)ldexp(value, 24));
    int exponent;
    double fraction = frexp(value, &exponent);
    return (uint16_t)(sign | (unsigned)(exponent + 14) << 10 | ((unsigned)ldexp(fraction, 11) & 0x3ff));
}

double half_from_bits(uint16_t bits) {
    int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double value = exponent ? ldexp(fraction | 0x400, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 0x1f) value = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -value : value;
}

// With both factors exact, one multiplication or division rounds correctly.
double number_from_decimal(Decimal decimal) {
    if (decimal.digits < (uint64_t)1 << 53 && abs(decimal.exponent) <= LARGEST_POWER) {
        double digits = (double)decimal.digits;
        return decimal.exponent < 0 ? digits / POWERS[-decimal.exponent] : digits * POWERS[decimal.exponent];
    }
    char text[40];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)decimal.digits, decimal.exponent);
    return strtod(text, NULL);
}

static Decimal nearest_decimal(double value, int leading_exponent, int length) {
    int exponent = leading_exponent - length + 1;
    if (length <= 14 && abs(exponent) <= LARGEST_POWER) {
        double scaled = exponent < 0 ? value * POWERS[-exponent] : value / POWERS[exponent];
        return (Decimal){(uint64_t)(scaled + 0.5), exponent};
    }
    char text[40];
    snprintf(text, sizeof text, "%.*e", length - 1, value);
    Decimal decimal = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (*at >= '0' && *at <= '9') decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
    decimal.exponent = (int)strtol(at + 1, NULL, 10) - length + 1;
    return decimal;
}

// The power of ten of a positive number's first digit. Its power of two leaves two choices.
static int leading_exponent_of(double value) {
    if (value < 1 / POWERS[LARGEST_POWER - 1] || value >= POWERS[LARGEST_POWER - 1]) return (int)floor(log10(value));
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int binary = (int)(bits >> 52) - 1023,
        higher = (int)(binary * 0.3010299956639812 + LARGEST_POWER) - LARGEST_POWER + 1;
    return higher - (value < number_from_decimal((Decimal){1, higher}));
}

// Any 6 digits survive a normal f32, and any 14 a double, so a shorter spelling shows as trailing zeros.
static Decimal search_digits(double value, Precision precision, int leading_exponent) {
    Decimal decimal = {0};
    bool is_normal =
        precision == PRECISION_SINGLE ? value >= FLT_MIN : precision == PRECISION_DOUBLE && value >= DBL_MIN;
    int fewest = !is_normal ? 1 : precision == PRECISION_SINGLE ? FLT_DIG : DBL_DIG - 1;
    for (int length = fewest; length <= DBL_DECIMAL_DIG; length++) {
        decimal = nearest_decimal(value, leading_exponent, length);
        if (number_round(number_from_decimal(decimal), precision) == value) break;
    }
    return decimal;
}

// The same search where every power that it needs is in the table. Nine digits always do.
static Decimal search_usual_single(double value, int leading_exponent) {
    for (int decimals = FLT_DIG - 1 - leading_exponent;; decimals++) {
        int64_t digits = (int64_t)(value * POWERS[decimals] + 0.5);
        if ((float)((double)digits / POWERS[decimals]) == value) return (Decimal){(uint64_t)digits, -decimals};
    }
}

Decimal number_shortest(double value, Precision precision) {
    value = number_round(fabs(value), precision);
    if (value == 0) return (Decimal){0};
    int leading = leading_exponent_of(value);
    bool is_usual = precision == PRECISION_SINGLE && leading < FLT_DIG && FLT_DECIMAL_DIG - leading < LARGEST_POWER;
    Decimal decimal = is_usual ? search_usual_single(value, leading) : search_digits(value, precision, leading);
    for (; decimal.digits % 10 == 0; decimal.digits /= 10) decimal.exponent++;
    return decimal;
}

static void put_positive(Buffer *out, double value) {
    Decimal decimal = number_shortest(value, PRECISION_DOUBLE);
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%llu", (unsigned long long)decimal.digits);
    int point = count + decimal.exponent;
    if (point > 21 || point <= -6) {
        buffer_format(out, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    } else if (point <= 0) {
        buffer_text(out, "0.");
        buffer_zeros(out, -point);
        buffer_text(out, digits);
    } else if (point < count) {
        buffer_format(out, "%.*s.%s", point, digits, digits + point);
    } else {
        buffer_text(out, digits);
        buffer_zeros(out, decimal.exponent);
    }
}

void buffer_js_number(Buffer *out, double value) {
    if (fabs(value) < 1e15 && value == trunc(value)) {
        buffer_integer(out, (int64_t)value);
        return;
    }
    if (value < 0) buffer_char(out, '-');
    if (isfinite(value))
        put_positive(out, fabs(value));
    else
        buffer_text(out, isnan(value) ? "NaN" : "Infinity");
}

static int parse_exponent(const char *at, const char *end) {
    int exponent = 0;
    bool is_negative = at < end && *at == '-';
    for (; at < end; at++)
        if (*at >= '0' && *at <= '9' && exponent < 100000000) exponent = exponent * 10 + (*at - '0');
    return is_negative ? -exponent : exponent;
}

double number_parse_decimal(Str text) {
    char digits[MOST_DIGITS + 16];
    Decimal decimal = {0};
    int count = 0;
    bool after_point = false;
    const char *at = text.data, *end = at + text.length;
    for (; at < end && (*at | 0x20) != 'e'; at++) {
        after_point |= *at == '.';
        if (*at < '0' || *at > '9') continue;
        decimal.exponent += (count == MOST_DIGITS) - after_point;
        if (count == MOST_DIGITS && *at != '0') digits[count - 1] = '1'; // only breaks a tie
        if (count == MOST_DIGITS || (!count && *at == '0')) continue;
        digits[count++] = *at;
        decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
    }
    if (at < end) decimal.exponent += parse_exponent(at + 1, end);
    if (count <= 19) return number_from_decimal(decimal);
    snprintf(digits + count, sizeof digits - (size_t)count, "e%d", decimal.exponent);
    return strtod(digits, NULL);
}

uint32_t number_to_uint32(double value) {
    if (fabs(value) < 0x1p62) return (uint32_t)(int64_t)value;
    return isfinite(value) ? (uint32_t)(int64_t)fmod(value, 0x1p32) : 0;
}
