// Writes a matrix of small numbers as a multiple: `mat2x2(.062,.24,-.09,.414)` as `mat2x2(31,120,-45,207)*.002`.
//
// That saves a point and the leading zeros of each, and a good factor also saves digits, which adds up in tables of
// weights. WGSL multiplies abstract numbers in double precision and rounds once, and each product is checked here to
// round to the same f32.
#include "emit/wgsl.h"

#include <math.h>

enum {
    MOST_DECIMALS = 4,
    LARGEST_SHIFT = 15,
    FACTORS_TRIED = 12,
    SIZE_OF_SCALING = sizeof "*1e-8" - 1,
    TOO_LONG = 1000
};

static const float LARGEST_MULTIPLE = 1e10f;
static const double POWERS[LARGEST_SHIFT + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

// A quotient of two exact numbers is what a compiler reads for that decimal.
static bool find_multiple(double magnitude, double factor, Decimal *multiple) {
    double quotient = magnitude / factor;
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        int64_t digits = (int64_t)(quotient * POWERS[decimals] + 0.5);
        if ((float)((double)digits / POWERS[decimals] * factor) != magnitude) continue;
        *multiple = (Decimal){(uint64_t)digits, -decimals};
        return true;
    }
    return false;
}

static double value_of(Decimal factor) {
    return (double)factor.digits / POWERS[-factor.exponent];
}

// A multiple takes the digits of its whole part, and a point and another digit unless those will do. This is much
// quicker than finding the multiples: it has no branch and a fixed count, so compilers do several numbers at a time.
// The places past a matrix's own hold zeros, which add nothing.
static uint32_t least_length(const ScaledMatrix *m, Decimal factor) {
    double value = value_of(factor);
    int length = SIZE_OF_SCALING + (int)m->count;
    for (uint32_t i = 0; i < MOST_SCALARS; i++) {
        double exact = m->magnitudes[i] / value, whole = (double)(exact + 0x1p52) - 0x1p52;
        float q = (float)exact;
        int misses = (float)(whole * value) != (float)m->magnitudes[i];
        length += (q >= 1e1f) + (q >= 1e2f) + (q >= 1e3f) + (q >= 1e4f) + (q >= 1e5f) + (q >= 1e6f) + (q >= 1e7f) +
                  (q >= 1e8f) + (q >= 1e9f) + (q >= LARGEST_MULTIPLE ? TOO_LONG : 0) + misses + (misses & (q >= 1));
    }
    return (uint32_t)length;
}

// Fills in the multiples, and gives their length.
static uint32_t scale_by(const ScaledMatrix *m, Decimal factor, Decimal *multiples) {
    uint32_t length = SIZE_OF_SCALING;
    for (uint32_t i = 0; i < m->count; i++) {
        if (!find_multiple(m->magnitudes[i], value_of(factor), &multiples[i])) return TOO_LONG;
        length += (uint32_t)digit_count(multiples[i].digits) + (multiples[i].exponent < 0);
    }
    return length;
}

typedef struct {
    Decimal factor;
    uint32_t length; // at least
} Trial;

// Upwards from a tenth of the usual number's last digit.
static uint32_t list_trials(const ScaledMatrix *m, int usual_exponent, Trial *trials) {
    uint32_t count = 0;
    Decimal factor = {1, usual_exponent - 1};
    while (count < FACTORS_TRIED && factor.exponent < 0 && factor.exponent >= -LARGEST_SHIFT) {
        trials[count++] = (Trial){factor, least_length(m, factor)};
        factor = factor.digits == 9 ? (Decimal){1, factor.exponent + 1} : (Decimal){factor.digits + 1, factor.exponent};
    }
    return count;
}

// The first of the trials that promise the least is tried, until one is as short as it promised.
static void choose_among(ScaledMatrix *m, Trial *trials, uint32_t count, uint32_t unscaled_length) {
    while (count) {
        Trial *best = trials;
        for (uint32_t i = 1; i < count; i++)
            if (trials[i].length < best->length) best = &trials[i];
        uint32_t promised = best->length;
        if (promised >= unscaled_length) return;
        best->length = scale_by(m, best->factor, m->multiples);
        if (best->length > promised) continue;
        m->factor = best->factor;
        return;
    }
}

static void choose_factor(ScaledMatrix *m) {
    uint32_t length = 0;
    int exponents = 0;
    for (uint32_t i = 0; i < m->count; i++) {
        Decimal digits = literal_digits(m->scalars[i]);
        if (!digits.digits && !m->scalars[i]->is_zero) return; // an integer has no negative zero
        length += shortest_decimal_length(digits, false);
        exponents += digits.exponent;
        m->magnitudes[i] = fabs(m->scalars[i]->real);
    }
    const Type *type = m->constant->type;
    Trial trials[FACTORS_TRIED];
    choose_among(m, trials, list_trials(m, exponents / (int)(type->count * type->element->count), trials), length);
}

const ScaledMatrix *wgsl_scaled_matrix(Wgsl *e, const Constant *constant) {
    const Type *type = constant->type;
    if (!e->minifies || type->kind != TYPE_MATRIX || type_scalar_of(type)->kind != TYPE_F32) return NULL;
    if (map_get(&e->shared_constants, constant) && constant != e->declared_constant) return NULL;
    ScaledMatrix *m = &e->last_matrix;
    if (m->constant != constant) {
        *m = (ScaledMatrix){.constant = constant};
        m->count = list_scalars(e->types, constant, m->scalars);
        choose_factor(m);
    }
    return m->factor.digits ? m : NULL;
}

// The factor takes the minus sign where most of the numbers have one, and none is zero.
static bool is_mostly_negative(const ScaledMatrix *m) {
    uint32_t negatives = 0;
    for (uint32_t i = 0; i < m->count; i++) {
        if (m->scalars[i]->is_zero) return false;
        negatives += m->scalars[i]->real < 0;
    }
    return 2 * negatives > m->count + 1;
}

void wgsl_scaled(Wgsl *e, const ScaledMatrix *m) {
    bool is_negative = is_mostly_negative(m);
    wgsl_word(e, wgsl_type_symbols(e, m->constant->type)->inferred->wish->text); // no alias: it must be abstract
    Buffer *out = &e->writer.text;
    for (uint32_t i = 0; i < m->count; i++) {
        buffer_char(out, i ? ',' : '(');
        if ((m->scalars[i]->real < 0) != is_negative) buffer_char(out, '-');
        put_shortest_decimal(out, m->multiples[i], false);
    }
    buffer_text(out, is_negative ? ")*-" : ")*");
    put_shortest_decimal(out, m->factor, true);
}
