// Number text, against the C library's.
#include "base/number.h"
#include "check.h"

#include <math.h>
#include <stdlib.h>

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 29;
}

static int fewest_digits(double value, Precision precision) {
    char text[40];
    for (int digits = 1;; digits++) {
        snprintf(text, sizeof text, "%.*e", digits - 1, value);
        if (number_round(strtod(text, NULL), precision) == value) return digits;
    }
}

static bool is_shortest(double value, Precision precision) {
    value = fabs(number_round(value, precision));
    if (!isfinite(value) || value == 0) return true;
    Decimal decimal = number_shortest(value, precision);
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%llu", (unsigned long long)decimal.digits);
    return number_round(number_from_decimal(decimal), precision) == value && count <= fewest_digits(value, precision);
}

static bool reads_back(double value) {
    char text[40];
    snprintf(text, sizeof text, "%.17g", fabs(value));
    return !isfinite(value) || number_parse_decimal(str_of(text)) == fabs(value);
}

static void check_random_numbers(void) {
    uint64_t state = 1;
    bool doubles = true, singles = true, short_ones = true, parsed = true;
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = next_random(&state);
        double wide;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        double decimal = (double)(bits % 100000) * pow(10, (int)(bits >> 40 & 15) - 9);
        doubles &= is_shortest(wide, PRECISION_DOUBLE);
        singles &= is_shortest(narrow, PRECISION_SINGLE);
        short_ones &= is_shortest(decimal, PRECISION_SINGLE) && is_shortest(decimal, PRECISION_DOUBLE);
        parsed &= reads_back(wide) && reads_back(decimal);
    }
    CHECK(doubles);
    CHECK(singles);
    CHECK(short_ones);
    CHECK(parsed);
}

static void check_halves(void) {
    bool all = true;
    for (uint16_t bits = 0; bits < 0x7c00; bits += 7)
        all &= half_bits(half_from_bits(bits)) == bits && is_shortest(half_from_bits(bits), PRECISION_HALF);
    CHECK(all);
    CHECK(number_round(65519, PRECISION_HALF) == 65504 && isinf(number_round(65520, PRECISION_HALF)));
    CHECK(number_round(2049, PRECISION_HALF) == 2048 && number_round(2051, PRECISION_HALF) == 2052);
}

static void check_javascript_text(void) {
    static const struct {
        double value;
        const char *text;
    } CASES[] = {
        {-0.0, "0"},    {0.1 + 0.2, "0.30000000000000004"}, {1e21, "1e+21"},      {1e20, "100000000000000000000"},
        {1e-7, "1e-7"}, {-0.000001, "-0.000001"},           {123.456, "123.456"}, {-INFINITY, "-Infinity"}};
    Heap heap = {0};
    Arena arena = {.heap = &heap};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Buffer text = {.arena = &arena};
        buffer_js_number(&text, CASES[i].value);
        CHECK_TEXT(buffer_finish(&text).data, CASES[i].text);
    }
    heap_free_except(&heap, NULL);
    CHECK(number_to_uint32(-1.5) == 0xffffffff && number_to_uint32(0x1p32 + 5) == 5 && number_to_uint32(NAN) == 0);
}

int main(void) {
    check_random_numbers();
    check_halves();
    check_javascript_text();
    return check_totals();
}
