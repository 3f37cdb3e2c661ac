// Numbers to and from text, and rounding to the GPU's formats. Nothing here depends on the locale.
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/text.h"

typedef enum { PRECISION_HALF, PRECISION_SINGLE, PRECISION_DOUBLE } Precision;

// The nearest value of that format, ties to even; infinite when out of range.
double number_round(double value, Precision precision);

uint16_t half_bits(double value);
double half_from_bits(uint16_t bits);

// The value is digits * 10^exponent, and digits has no trailing zero.
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

double number_from_decimal(Decimal decimal); // correctly rounded; the digits may end in zeros

// The fewest digits that read back as the magnitude of a finite value, when read as a double and then
// rounded to `precision`.
Decimal number_shortest(double value, Precision precision);

// The text that JavaScript's String(value) gives.
void buffer_js_number(Buffer *out, double value);

// Reads digits with an optional point and exponent, correctly rounded. Underscores are skipped.
double number_parse_decimal(Str text);

// JavaScript's ToInt32, as bits.
uint32_t number_to_uint32(double value);

#endif
