// Writes a matrix of small numbers as a multiple: `mat2x2(.031, .12, -.045, .207)` as `mat2x2(31, 120, -45, 207) *
// .001`.
//
// That saves a point and the leading zeros of each, which adds up in tables of weights. WGSL multiplies abstract
// numbers in double precision and rounds once, and each product is checked here to round to the same f32.
#include "emit/wgsl.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_SHIFT = 12, SIZE_OF_SCALING = sizeof "mat4x4*1e-8" - sizeof "A" };

static const double FACTORS[LARGEST_SHIFT + 1] = {1,    1e-1, 1e-2, 1e-3,  1e-4,  1e-5, 1e-6,
                                                  1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12};

static Decimal shifted(Decimal decimal, int shift) {
    return (Decimal){decimal.digits, decimal.digits ? decimal.exponent + shift : 0};
}

static uint32_t length_when_shifted(const ScaledMatrix *m, int shift) {
    uint32_t length = shift ? SIZE_OF_SCALING : 0;
    for (uint32_t i = 0; i < m->count; i++) length += shortest_decimal_length(shifted(m->digits[i], shift), false);
    return length;
}

// As a compiler reads it: both factors are exact. NaN where they would not be.
static double value_of(Decimal decimal) {
    double power = 1;
    for (int i = 0; i < abs(decimal.exponent); i++) power *= 10;
    if (power > 1e22) return NAN;
    return decimal.exponent < 0 ? (double)decimal.digits / power : (double)decimal.digits * power;
}

static bool reads_back(const ScaledMatrix *m) {
    for (uint32_t i = 0; i < m->count; i++) {
        double product = value_of(shifted(m->digits[i], m->shift)) * FACTORS[m->shift];
        if (number_round(product, PRECISION_SINGLE) != fabs(m->scalars[i]->real)) return false;
        if (product == 0 && !m->scalars[i]->is_zero) return false; // an integer has no negative zero
    }
    return true;
}

// The best shift makes the usual number just an integer.
static void choose_shift(ScaledMatrix *m) {
    int exponents = 0, nonzero = 0;
    for (uint32_t i = 0; i < m->count; i++) {
        exponents -= m->digits[i].exponent;
        nonzero += m->digits[i].digits > 0;
    }
    uint32_t best = length_when_shifted(m, 0);
    int usual = nonzero ? exponents / nonzero : 0;
    for (int shift = usual; shift > 0 && shift <= usual + 1 && shift <= LARGEST_SHIFT; shift++) {
        uint32_t length = length_when_shifted(m, shift);
        if (length >= best) continue;
        best = length;
        m->shift = shift;
    }
    if (m->shift && !reads_back(m)) m->shift = 0;
}

const ScaledMatrix *wgsl_scaled_matrix(Wgsl *e, const Constant *constant) {
    const Type *type = constant->type;
    if (!e->minifies || type->kind != TYPE_MATRIX || type_scalar_of(type)->kind != TYPE_F32) return NULL;
    if (map_get(&e->shared_constants, constant) && constant != e->declared_constant) return NULL;
    ScaledMatrix *m = &e->last_matrix;
    if (m->constant != constant) {
        *m = (ScaledMatrix){.constant = constant};
        m->count = list_scalars(e->types, constant, m->scalars);
        for (uint32_t i = 0; i < m->count; i++) m->digits[i] = literal_digits(m->scalars[i]);
        choose_shift(m);
    }
    return m->shift ? m : NULL;
}

// No alias may stand for this constructor, which must be abstract.
void wgsl_scaled(Wgsl *e, const ScaledMatrix *m) {
    wgsl_word(e, wgsl_type_symbols(e, m->constant->type)->inferred->wish->text);
    Buffer *out = &e->writer.text;
    for (uint32_t i = 0; i < m->count; i++) {
        buffer_char(out, i ? ',' : '(');
        if (m->scalars[i]->real < 0) buffer_char(out, '-');
        put_shortest_decimal(out, shifted(m->digits[i], m->shift), false);
    }
    buffer_text(out, ")*");
    put_shortest_decimal(out, (Decimal){1, -m->shift}, true);
}
