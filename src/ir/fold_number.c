// Folds the operators and the builtins that take one component of each operand at a time.
#include "ir/folder.h"

// ---- Operators

// Concrete integers wrap, but an abstract one that leaves 64 bits has no result.
static const Constant *wrapped(const Fold *f, uint64_t bits, bool overflows) {
    return overflows && type_is_abstract(f->scalar) ? NULL : integer(f, (int64_t)bits);
}

const Constant *fold_negate(const Fold *f, Operands x) {
    return is_real(x[0]) ? real(f, -x[0]->real) : wrapped(f, -(uint64_t)x[0]->integer, x[0]->integer == INT64_MIN);
}

const Constant *fold_not(const Fold *f, Operands x) {
    return integer(f, !x[0]->integer);
}

const Constant *fold_complement(const Fold *f, Operands x) {
    return integer(f, ~x[0]->integer);
}

const Constant *fold_add(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, x[0]->real + x[1]->real);
    uint64_t a = (uint64_t)x[0]->integer, b = (uint64_t)x[1]->integer, sum = a + b;
    return wrapped(f, sum, ((a ^ sum) & (b ^ sum)) >> 63);
}

const Constant *fold_subtract(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, x[0]->real - x[1]->real);
    uint64_t a = (uint64_t)x[0]->integer, b = (uint64_t)x[1]->integer, difference = a - b;
    return wrapped(f, difference, ((a ^ b) & (a ^ difference)) >> 63);
}

const Constant *fold_multiply(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, x[0]->real * x[1]->real);
    int64_t a = x[0]->integer, b = x[1]->integer;
    uint64_t product = (uint64_t)a * (uint64_t)b;
    return wrapped(f, product, a == -1 ? b == INT64_MIN : a && (int64_t)product / a != b);
}

static bool has_quotient(Operands x) {
    int64_t least = x[0]->type->kind == TYPE_I32 ? INT32_MIN : INT64_MIN;
    return x[1]->integer && !(x[0]->integer == least && x[1]->integer == -1);
}

const Constant *fold_divide(const Fold *f, Operands x) {
    if (is_real(x[0])) return x[1]->real != 0 ? real(f, x[0]->real / x[1]->real) : NULL;
    if (has_quotient(x)) return integer(f, x[0]->integer / x[1]->integer);
    return f->is_strict ? NULL : x[0];
}

const Constant *fold_remainder(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, fmod(x[0]->real, x[1]->real));
    if (has_quotient(x)) return integer(f, x[0]->integer % x[1]->integer);
    return f->is_strict ? NULL : integer(f, 0);
}

static int64_t shift_count(const Fold *f, Operands x) {
    return type_is_abstract(f->scalar) ? x[1]->integer : x[1]->integer & 31;
}

static int64_t shifted_right(int64_t value, int64_t count) {
    if (count > 63) count = 63;
    return value < 0 ? ~(~value >> count) : value >> count;
}

const Constant *fold_shift_left(const Fold *f, Operands x) {
    int64_t count = shift_count(f, x);
    const Constant *result = integer(f, count > 63 ? 0 : (int64_t)((uint64_t)x[0]->integer << count));
    return f->is_strict && shifted_right(result->integer, count) != x[0]->integer ? NULL : result;
}

const Constant *fold_shift_right(const Fold *f, Operands x) {
    return integer(f, shifted_right(x[0]->integer, shift_count(f, x)));
}

const Constant *fold_and(const Fold *f, Operands x) {
    return integer(f, x[0]->integer & x[1]->integer);
}

const Constant *fold_or(const Fold *f, Operands x) {
    return integer(f, x[0]->integer | x[1]->integer);
}

const Constant *fold_xor(const Fold *f, Operands x) {
    return integer(f, x[0]->integer ^ x[1]->integer);
}

static bool is_less(const Constant *a, const Constant *b) {
    return is_real(a) ? a->real < b->real : a->integer < b->integer;
}

const Constant *fold_comparison(const Fold *f, Operands x) {
    bool less = is_less(x[0], x[1]), greater = is_less(x[1], x[0]);
    switch (f->op) {
    case OP_EQUAL: return integer(f, !less && !greater);
    case OP_NOT_EQUAL: return integer(f, less || greater);
    case OP_LESS: return integer(f, less);
    case OP_LESS_EQUAL: return integer(f, !greater);
    case OP_GREATER: return integer(f, greater);
    default: return integer(f, !less);
    }
}

// ---- Builtins

const Constant *fold_abs(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, fabs(x[0]->real));
    return x[0]->integer < 0 && x[0]->integer != INT64_MIN ? integer(f, -x[0]->integer) : x[0];
}

const Constant *fold_atan2(const Fold *f, Operands x) {
    bool has_angle = x[0]->real != 0 || x[1]->real != 0;
    return has_angle || f->is_strict ? real(f, atan2(x[0]->real, x[1]->real)) : NULL;
}

const Constant *fold_max(const Fold *f, Operands x) {
    (void)f;
    return x[is_less(x[0], x[1])];
}

const Constant *fold_min(const Fold *f, Operands x) {
    (void)f;
    return x[is_less(x[1], x[0])];
}

// With the limits the wrong way round, only integers have a defined result.
const Constant *fold_clamp(const Fold *f, Operands x) {
    if (is_real(x[0]) && is_less(x[2], x[1])) return NULL;
    return fold_min(f, (const Constant *[]){fold_max(f, x), x[2]});
}

const Constant *fold_fma(const Fold *f, Operands x) {
    return real(f, x[0]->real * x[1]->real + x[2]->real);
}

const Constant *fold_ldexp(const Fold *f, Operands x) {
    return real(f, ldexp(x[0]->real, (int)clamped((double)x[1]->integer, -4096, 4096)));
}

const Constant *fold_mix(const Fold *f, Operands x) {
    return real(f, x[0]->real * (1 - x[2]->real) + x[1]->real * x[2]->real);
}

const Constant *fold_pow(const Fold *f, Operands x) {
    return x[0]->real > 0 || (x[0]->real == 0 && x[1]->real > 0) ? real(f, pow(x[0]->real, x[1]->real)) : NULL;
}

const Constant *fold_select(const Fold *f, Operands x) {
    (void)f;
    return x[x[2]->integer];
}

const Constant *fold_sign(const Fold *f, Operands x) {
    double value = constant_to_double(x[0]);
    return constant_number(f->types, f->scalar, (value > 0) - (value < 0));
}

const Constant *fold_smoothstep(const Fold *f, Operands x) {
    if (x[0]->real == x[1]->real) return NULL;
    double t = clamped((x[2]->real - x[0]->real) / (x[1]->real - x[0]->real), 0, 1);
    return real(f, t * t * (3 - 2 * t));
}

const Constant *fold_step(const Fold *f, Operands x) {
    return real(f, x[0]->real <= x[1]->real);
}
