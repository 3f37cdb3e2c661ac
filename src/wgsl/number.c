// The spellings of numbers. A literal keeps its bare value, since most are converted before anything needs a constant.
#include "wgsl/token.h"

#include "base/number.h"
#include "base/scan.h"

#include <math.h>
#include <stdlib.h>

// Below this, another digit still fits.
static const uint64_t DIGITS_LIMIT = (uint64_t)1 << 60;

// The number is `digits * base^shift * (2 or 10)^exponent`.
typedef struct {
    const char *start, *at;
    unsigned base;
    uint64_t digits;
    int64_t shift, exponent;
    bool has_point, has_exponent;
} Number;

static bool take(Number *number, char c) {
    if (*number->at != c) return false;
    number->at++;
    return true;
}

static void read_digits(Number *number) {
    for (unsigned digit; (digit = digit_value(*number->at)) < number->base; number->at++) {
        bool fits = number->digits < DIGITS_LIMIT; // one that does not can only break a tie
        number->digits = fits ? number->digits * number->base + digit : number->digits | (digit != 0);
        number->shift += !fits - number->has_point;
    }
}

static void read_exponent(Number *number) {
    if ((*number->at | 0x20) != (number->base == 16 ? 'p' : 'e')) return;
    const char *at = number->at + 1;
    bool is_negative = *at == '-';
    at += is_negative || *at == '+';
    if (!is_digit(*at)) return;
    for (; is_digit(*at); at++)
        if (number->exponent < INT32_MAX) number->exponent = number->exponent * 10 + (*at - '0');
    if (is_negative) number->exponent = -number->exponent;
    number->has_exponent = true;
    number->at = at;
}

// Each of these two takes the suffix, and says whether the number fits the type that it names.
static bool finish_integer(Number *number, Token *literal) {
    TypeKind kind = take(number, 'i') ? TYPE_I32 : take(number, 'u') ? TYPE_U32 : TYPE_ABSTRACT_INT;
    uint64_t most = kind == TYPE_I32 ? INT32_MAX : kind == TYPE_U32 ? UINT32_MAX : INT64_MAX;
    literal->scalar = kind;
    literal->integer = (int64_t)number->digits;
    return !number->shift && number->digits <= most;
}

static double real_value(const Number *number) {
    enum { BEYOND_ANY_DOUBLE = 4096 };
    int64_t exponent = number->shift * (number->base == 16 ? 4 : 1) + number->exponent;
    if (llabs(exponent) > BEYOND_ANY_DOUBLE) exponent = exponent < 0 ? -BEYOND_ANY_DOUBLE : BEYOND_ANY_DOUBLE;
    if (number->base == 16) return ldexp((double)number->digits, (int)exponent);
    if (number->digits < DIGITS_LIMIT) return number_from_decimal((Decimal){number->digits, (int)exponent});
    return number_parse_decimal((Str){number->start, (uint32_t)(number->at - number->start)});
}

static bool finish_real(Number *number, Token *literal) {
    literal->real = real_value(number);
    TypeKind kind = TYPE_ABSTRACT_FLOAT;
    if (number->base == 10 || number->has_exponent)
        kind = take(number, 'f') ? TYPE_F32 : take(number, 'h') ? TYPE_F16 : kind;
    Precision precision = kind == TYPE_F32 ? PRECISION_SINGLE : kind == TYPE_F16 ? PRECISION_HALF : PRECISION_DOUBLE;
    double rounded = number_round(literal->real, precision);
    literal->scalar = kind;
    return isfinite(rounded) && (number->base == 10 || rounded == literal->real);
}

static OUT_OF_LINE const char *scan_any_number(const char **cursor, Token *literal) {
    const char *start = *cursor;
    bool is_hexadecimal =
        start[0] == '0' && (start[1] | 0x20) == 'x' && digit_value(start[2 + (start[2] == '.')]) != NO_DIGIT;
    Number number = {start, is_hexadecimal ? start + 2 : start, .base = is_hexadecimal ? 16 : 10};
    read_digits(&number);
    number.has_point = take(&number, '.');
    if (number.has_point) read_digits(&number);
    read_exponent(&number);
    bool is_whole = !number.has_point && !number.has_exponent;
    bool is_real = !is_whole || (!is_hexadecimal && (*number.at == 'f' || *number.at == 'h'));
    bool fits = is_real ? finish_real(&number, literal) : finish_integer(&number, literal);
    *cursor = number.at;
    if (is_whole && start[0] == '0' && is_digit(start[1])) return "a whole number cannot start with 0";
    return fits ? NULL : "this number does not fit its type";
}

const char *wgsl_scan_number(const char **cursor, Token *literal) {
    PlainNumber plain = scan_plain_number(*cursor);
    if (!plain.end) return scan_any_number(cursor, literal);
    *cursor = plain.end;
    literal->scalar = plain.has_point ? TYPE_ABSTRACT_FLOAT : TYPE_ABSTRACT_INT;
    if (plain.has_point)
        literal->real = plain_number_value(plain);
    else
        literal->integer = plain.digits;
    return NULL;
}
