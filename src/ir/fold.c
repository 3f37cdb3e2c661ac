// Evaluates ops on constants. The last column of ops.def names each op's function:
//
//   MATH(f)   a function of one double, applied to each component
//   EACH(f)   a function of one component of each operand
//   WHOLE(f)  a function of the operands as they are
//   PACK(e), UNPACK(e)  to or from fields with that encoding
//
// Each gives NULL where there is no result, and what builds on it passes that on.
#include "ir/fold.h"

#include "base/number.h"

#include <math.h>

// The longest array that WGSL promises to construct.
enum { MOST_ELEMENTS = 2047 };

typedef const Constant *const *Operands;

typedef struct {
    Types *types;
    Op op;
    const Type *result;
    const Type *scalar; // of the result, if it has one
    uint32_t count, index;
    bool is_strict; // FOLD_AS_CONSTANT
} Fold;

typedef const Constant *Folder(const Fold *f, Operands x);

// ---- Results

static const Constant *real(const Fold *f, double value) {
    return constant_real(f->types, f->scalar, value);
}

static const Constant *integer(const Fold *f, int64_t value) {
    return constant_integer(f->types, f->scalar, value);
}

// Concrete integers wrap, but an abstract one that leaves 64 bits has no result.
static const Constant *wrapped(const Fold *f, uint64_t bits, bool overflows) {
    return overflows && type_is_abstract(f->scalar) ? NULL : integer(f, (int64_t)bits);
}

static const Constant *assemble(Types *types, const Type *type, Operands parts) {
    if (type_is_scalar(type)) return parts[0];
    for (uint32_t i = 0; i < type->count; i++)
        if (!parts[i]) return NULL;
    return constant_composite(types, type, parts);
}

static bool is_real(const Constant *x) {
    return type_is_float(x->type);
}

static const Constant *part(const Fold *f, const Constant *x, uint32_t index) {
    return constant_component(f->types, x, index);
}

static const Constant *fold_each(const Fold *f, Folder *folder, const Type *type, Operands x) {
    if (type_is_scalar(type)) return folder(f, x);
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        const Constant *components[4] = {0};
        for (uint32_t k = 0; k < f->count; k++) components[k] = part(f, x[k], i);
        parts[i] = fold_each(f, folder, type->element, components);
    }
    return assemble(f->types, type, parts);
}

// ---- Operators

static const Constant *fold_negate(const Fold *f, Operands x) {
    return is_real(x[0]) ? real(f, -x[0]->real) : wrapped(f, -(uint64_t)x[0]->integer, x[0]->integer == INT64_MIN);
}

static const Constant *fold_not(const Fold *f, Operands x) {
    return integer(f, !x[0]->integer);
}

static const Constant *fold_complement(const Fold *f, Operands x) {
    return integer(f, ~x[0]->integer);
}

static const Constant *fold_add(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, x[0]->real + x[1]->real);
    uint64_t a = (uint64_t)x[0]->integer, b = (uint64_t)x[1]->integer, sum = a + b;
    return wrapped(f, sum, ((a ^ sum) & (b ^ sum)) >> 63);
}

static const Constant *fold_subtract(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, x[0]->real - x[1]->real);
    uint64_t a = (uint64_t)x[0]->integer, b = (uint64_t)x[1]->integer, difference = a - b;
    return wrapped(f, difference, ((a ^ b) & (a ^ difference)) >> 63);
}

static const Constant *fold_multiply(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, x[0]->real * x[1]->real);
    int64_t a = x[0]->integer, b = x[1]->integer;
    uint64_t product = (uint64_t)a * (uint64_t)b;
    return wrapped(f, product, a == -1 ? b == INT64_MIN : a && (int64_t)product / a != b);
}

static bool has_quotient(Operands x) {
    int64_t least = x[0]->type->kind == TYPE_I32 ? INT32_MIN : INT64_MIN;
    return x[1]->integer && !(x[0]->integer == least && x[1]->integer == -1);
}

static const Constant *fold_divide(const Fold *f, Operands x) {
    if (is_real(x[0])) return x[1]->real != 0 ? real(f, x[0]->real / x[1]->real) : NULL;
    if (has_quotient(x)) return integer(f, x[0]->integer / x[1]->integer);
    return f->is_strict ? NULL : x[0];
}

static const Constant *fold_remainder(const Fold *f, Operands x) {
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

static const Constant *fold_shift_left(const Fold *f, Operands x) {
    int64_t count = shift_count(f, x);
    const Constant *result = integer(f, count > 63 ? 0 : (int64_t)((uint64_t)x[0]->integer << count));
    return f->is_strict && shifted_right(result->integer, count) != x[0]->integer ? NULL : result;
}

static const Constant *fold_shift_right(const Fold *f, Operands x) {
    return integer(f, shifted_right(x[0]->integer, shift_count(f, x)));
}

static const Constant *fold_and(const Fold *f, Operands x) {
    return integer(f, x[0]->integer & x[1]->integer);
}

static const Constant *fold_or(const Fold *f, Operands x) {
    return integer(f, x[0]->integer | x[1]->integer);
}

static const Constant *fold_xor(const Fold *f, Operands x) {
    return integer(f, x[0]->integer ^ x[1]->integer);
}

static bool is_less(const Constant *a, const Constant *b) {
    return is_real(a) ? a->real < b->real : a->integer < b->integer;
}

static const Constant *fold_comparison(const Fold *f, Operands x) {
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

// ---- Functions of each component

static double to_degrees(double x) {
    return x * 57.295779513082320877;
}

static double to_radians(double x) {
    return x * 0.017453292519943295769;
}

static double to_half(double x) {
    return number_round(x, PRECISION_HALF);
}

static double fraction(double x) {
    return x - floor(x);
}

static double inverse_sqrt(double x) {
    return x > 0 ? 1 / sqrt(x) : NAN;
}

static double clamped(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

static double saturate(double x) {
    return clamped(x, 0, 1);
}

static const Constant *fold_abs(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, fabs(x[0]->real));
    return x[0]->integer < 0 && x[0]->integer != INT64_MIN ? integer(f, -x[0]->integer) : x[0];
}

static const Constant *fold_atan2(const Fold *f, Operands x) {
    bool has_angle = x[0]->real != 0 || x[1]->real != 0;
    return has_angle || f->is_strict ? real(f, atan2(x[0]->real, x[1]->real)) : NULL;
}

static const Constant *fold_max(const Fold *f, Operands x) {
    (void)f;
    return x[is_less(x[0], x[1])];
}

static const Constant *fold_min(const Fold *f, Operands x) {
    (void)f;
    return x[is_less(x[1], x[0])];
}

// With the limits the wrong way round, only integers have a defined result.
static const Constant *fold_clamp(const Fold *f, Operands x) {
    if (is_real(x[0]) && is_less(x[2], x[1])) return NULL;
    return fold_min(f, (const Constant *[]){fold_max(f, x), x[2]});
}

static const Constant *fold_fma(const Fold *f, Operands x) {
    return real(f, x[0]->real * x[1]->real + x[2]->real);
}

static const Constant *fold_ldexp(const Fold *f, Operands x) {
    return real(f, ldexp(x[0]->real, (int)clamped((double)x[1]->integer, -4096, 4096)));
}

static const Constant *fold_mix(const Fold *f, Operands x) {
    return real(f, x[0]->real * (1 - x[2]->real) + x[1]->real * x[2]->real);
}

static const Constant *fold_pow(const Fold *f, Operands x) {
    return x[0]->real > 0 || (x[0]->real == 0 && x[1]->real > 0) ? real(f, pow(x[0]->real, x[1]->real)) : NULL;
}

static const Constant *fold_select(const Fold *f, Operands x) {
    (void)f;
    return x[x[2]->integer];
}

static const Constant *fold_sign(const Fold *f, Operands x) {
    double value = constant_to_double(x[0]);
    return constant_number(f->types, f->scalar, (value > 0) - (value < 0));
}

static const Constant *fold_smoothstep(const Fold *f, Operands x) {
    if (x[0]->real == x[1]->real) return NULL;
    double t = saturate((x[2]->real - x[0]->real) / (x[1]->real - x[0]->real));
    return real(f, t * t * (3 - 2 * t));
}

static const Constant *fold_step(const Fold *f, Operands x) {
    return real(f, x[0]->real <= x[1]->real);
}

// ---- Bits

static uint32_t bits_of(const Constant *x) {
    return (uint32_t)x->integer;
}

static int bit_length(uint32_t bits) {
    int length = 0;
    for (; bits; bits >>= 1) length++;
    return length;
}

static int lowest_bit(uint32_t bits) {
    return bit_length(bits & (0 - bits)) - 1;
}

static const Constant *fold_count_leading_zeros(const Fold *f, Operands x) {
    return integer(f, 32 - bit_length(bits_of(x[0])));
}

static const Constant *fold_count_one_bits(const Fold *f, Operands x) {
    int count = 0;
    for (uint32_t bits = bits_of(x[0]); bits; bits &= bits - 1) count++;
    return integer(f, count);
}

static const Constant *fold_count_trailing_zeros(const Fold *f, Operands x) {
    return integer(f, x[0]->is_zero ? 32 : lowest_bit(bits_of(x[0])));
}

static const Constant *fold_first_leading_bit(const Fold *f, Operands x) {
    return integer(f, bit_length(x[0]->integer < 0 ? ~bits_of(x[0]) : bits_of(x[0])) - 1);
}

static const Constant *fold_first_trailing_bit(const Fold *f, Operands x) {
    return integer(f, lowest_bit(bits_of(x[0])));
}

static const Constant *fold_reverse_bits(const Fold *f, Operands x) {
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++) reversed |= (bits_of(x[0]) >> i & 1) << (31 - i);
    return integer(f, reversed);
}

// The part of a field that lies within 32 bits.
static uint32_t field_width(uint32_t offset, uint32_t count) {
    return offset >= 32 ? 0 : count < 32 - offset ? count : 32 - offset;
}

static int64_t field_of(uint32_t bits, uint32_t offset, uint32_t width, bool is_signed) {
    if (!width) return 0;
    int64_t range = (int64_t)1 << width, field = bits >> offset & (range - 1);
    return is_signed && field >= range / 2 ? field - range : field;
}

static const Constant *fold_extract_bits(const Fold *f, Operands x) {
    uint32_t offset = bits_of(x[1]), width = field_width(offset, bits_of(x[2]));
    return integer(f, field_of(bits_of(x[0]), offset, width, f->scalar->kind == TYPE_I32));
}

static const Constant *fold_insert_bits(const Fold *f, Operands x) {
    uint32_t offset = bits_of(x[2]), width = field_width(offset, bits_of(x[3]));
    if (!width) return x[0];
    uint32_t mask = UINT32_MAX >> (32 - width) << offset;
    return integer(f, (bits_of(x[0]) & ~mask) | (bits_of(x[1]) << offset & mask));
}

// ---- Whole vectors and matrices

typedef struct {
    double at[4]; // zero past the width
} Vector;

static Vector vector_of(const Fold *f, const Constant *x) {
    Vector vector = {0};
    for (uint32_t i = 0; i < type_width(x->type); i++) vector.at[i] = constant_to_double(part(f, x, i));
    return vector;
}

static const Constant *from_vector(const Fold *f, const Type *type, Vector vector) {
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type_width(type); i++)
        parts[i] = constant_number(f->types, type_scalar_of(type), vector.at[i]);
    return assemble(f->types, type, parts);
}

static Vector combined(double p, Vector a, double q, Vector b) {
    for (int i = 0; i < 4; i++) a.at[i] = p * a.at[i] + q * b.at[i];
    return a;
}

static double dot(Vector a, Vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

static Vector column_of(const Fold *f, const Constant *matrix, uint32_t index) {
    return vector_of(f, part(f, matrix, index));
}

static Vector transformed(const Fold *f, const Constant *matrix, Vector vector) {
    Vector sum = {0};
    for (uint32_t i = 0; i < matrix->type->count; i++) sum = combined(1, sum, vector.at[i], column_of(f, matrix, i));
    return sum;
}

static const Constant *fold_product(const Fold *f, Operands x) {
    if (!op_is_matrix_product(f->op, x[0]->type, x[1]->type)) return fold_each(f, fold_multiply, f->result, x);
    if (x[1]->type->kind == TYPE_VECTOR) return from_vector(f, f->result, transformed(f, x[0], vector_of(f, x[1])));
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < f->result->count; i++) {
        Vector column = column_of(f, x[1], i);
        parts[i] = x[0]->type->kind == TYPE_VECTOR ? real(f, dot(vector_of(f, x[0]), column))
                                                   : from_vector(f, f->result->element, transformed(f, x[0], column));
    }
    return assemble(f->types, f->result, parts);
}

static const Constant *fold_all(const Fold *f, Operands x) {
    return integer(f, x[0] == constant_number(f->types, x[0]->type, 1));
}

static const Constant *fold_any(const Fold *f, Operands x) {
    return integer(f, !x[0]->is_zero);
}

static const Constant *fold_cross(const Fold *f, Operands x) {
    Vector a = vector_of(f, x[0]), b = vector_of(f, x[1]), cross = {0};
    for (int i = 0; i < 3; i++)
        cross.at[i] = a.at[(i + 1) % 3] * b.at[(i + 2) % 3] - a.at[(i + 2) % 3] * b.at[(i + 1) % 3];
    return from_vector(f, f->result, cross);
}

// Expands along each column in turn, over the rows that earlier columns have left.
static double minor_of(const Fold *f, const Constant *matrix, uint32_t column, uint32_t rows) {
    if (!rows) return 1;
    Vector entries = column_of(f, matrix, column);
    double sum = 0, sign = 1;
    for (uint32_t row = 0; row < 4; row++) {
        if (!(rows >> row & 1)) continue;
        sum += sign * entries.at[row] * minor_of(f, matrix, column + 1, rows & ~(1u << row));
        sign = -sign;
    }
    return sum;
}

static const Constant *fold_determinant(const Fold *f, Operands x) {
    return real(f, minor_of(f, x[0], 0, (1u << x[0]->type->count) - 1));
}

static double length_of(Vector vector, const Type *type) {
    return type_is_scalar(type) ? fabs(vector.at[0]) : sqrt(dot(vector, vector));
}

static const Constant *fold_length(const Fold *f, Operands x) {
    return real(f, length_of(vector_of(f, x[0]), x[0]->type));
}

static const Constant *fold_distance(const Fold *f, Operands x) {
    return real(f, length_of(combined(1, vector_of(f, x[0]), -1, vector_of(f, x[1])), x[0]->type));
}

static const Constant *fold_dot(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, dot(vector_of(f, x[0]), vector_of(f, x[1])));
    const Constant *sum = integer(f, 0);
    for (uint32_t i = 0; sum && i < x[0]->type->count; i++) {
        const Constant *term = fold_multiply(f, (const Constant *[]){part(f, x[0], i), part(f, x[1], i)});
        sum = term ? fold_add(f, (const Constant *[]){sum, term}) : NULL;
    }
    return sum;
}

static const Constant *fold_face_forward(const Fold *f, Operands x) {
    if (dot(vector_of(f, x[1]), vector_of(f, x[2])) < 0) return x[0];
    return fold_each(f, fold_negate, f->result, x);
}

static const Constant *fold_normalize(const Fold *f, Operands x) {
    Vector vector = vector_of(f, x[0]);
    double length = length_of(vector, f->result);
    if (length == 0 || !isfinite(length)) return NULL;
    for (int i = 0; i < 4; i++) vector.at[i] /= length;
    return from_vector(f, f->result, vector);
}

static const Constant *fold_reflect(const Fold *f, Operands x) {
    Vector ray = vector_of(f, x[0]), normal = vector_of(f, x[1]);
    return from_vector(f, f->result, combined(1, ray, -2 * dot(normal, ray), normal));
}

static const Constant *fold_refract(const Fold *f, Operands x) {
    Vector ray = vector_of(f, x[0]), normal = vector_of(f, x[1]);
    double ratio = x[2]->real, cosine = dot(normal, ray), k = 1 - ratio * ratio * (1 - cosine * cosine);
    if (k < 0) return constant_zero(f->types, f->result);
    return from_vector(f, f->result, combined(ratio, ray, -(ratio * cosine + sqrt(k)), normal));
}

static const Constant *fold_transpose(const Fold *f, Operands x) {
    const Constant *columns[4] = {0};
    for (uint32_t i = 0; i < f->result->count; i++) {
        Vector row = {0};
        for (uint32_t k = 0; k < x[0]->type->count; k++) row.at[k] = column_of(f, x[0], k).at[i];
        columns[i] = from_vector(f, f->result->element, row);
    }
    return assemble(f->types, f->result, columns);
}

static const Constant *pair_of(const Fold *f, Vector first, Vector second) {
    const Constant *members[] = {from_vector(f, type_part(f->result, 0), first),
                                 from_vector(f, type_part(f->result, 1), second)};
    return members[0] && members[1] ? constant_composite(f->types, f->result, members) : NULL;
}

static const Constant *fold_frexp(const Fold *f, Operands x) {
    Vector fractions = vector_of(f, x[0]), exponents;
    for (int i = 0; i < 4; i++) {
        int exponent;
        fractions.at[i] = frexp(fractions.at[i], &exponent);
        exponents.at[i] = exponent;
    }
    return pair_of(f, fractions, exponents);
}

static const Constant *fold_modf(const Fold *f, Operands x) {
    Vector vector = vector_of(f, x[0]), wholes;
    for (int i = 0; i < 4; i++) wholes.at[i] = trunc(vector.at[i]);
    return pair_of(f, combined(1, vector, -1, wholes), wholes);
}

// ---- Packing: two or four fields share 32 bits, the first lowest

typedef enum { AS_INTEGER, AS_CLAMPED, AS_HALF, AS_SNORM, AS_UNORM } Encoding;

static bool is_signed_field(Encoding encoding, const Type *vector) {
    return encoding == AS_SNORM || vector->element->kind == TYPE_I32;
}

static double largest_field(uint32_t width, bool is_signed) {
    return (double)((1u << (width - is_signed)) - 1);
}

static const Constant *pack(const Fold *f, const Constant *vector, Encoding encoding) {
    uint32_t width = 32 / vector->type->count, packed = 0;
    bool is_signed = is_signed_field(encoding, vector->type);
    double most = largest_field(width, is_signed);
    for (uint32_t i = 0; i < vector->type->count; i++) {
        double field = constant_to_double(part(f, vector, i));
        if (encoding == AS_HALF && !isfinite(to_half(field))) return NULL;
        if (encoding == AS_HALF) field = half_bits(field);
        if (encoding == AS_CLAMPED) field = clamped(field, is_signed ? -most - 1 : 0, most);
        if (encoding >= AS_SNORM) field = floor(0.5 + most * clamped(field, -is_signed, 1));
        packed |= (number_to_uint32(field) & ((1u << width) - 1)) << i * width;
    }
    return integer(f, packed);
}

static const Constant *unpack(const Fold *f, const Constant *packed, Encoding encoding) {
    uint32_t width = 32 / f->result->count;
    bool is_signed = is_signed_field(encoding, f->result);
    Vector vector = {0};
    for (uint32_t i = 0; i < f->result->count; i++) {
        double field = (double)field_of(bits_of(packed), i * width, width, is_signed);
        if (encoding == AS_HALF) field = half_from_bits((uint16_t)field);
        vector.at[i] = encoding >= AS_SNORM ? clamped(field / largest_field(width, is_signed), -1, 1) : field;
    }
    return from_vector(f, f->result, vector);
}

static const Constant *fold_packed_dot(const Fold *f, Operands x) {
    bool is_signed = f->scalar->kind == TYPE_I32;
    int64_t sum = 0;
    for (uint32_t offset = 0; offset < 32; offset += 8)
        sum += field_of(bits_of(x[0]), offset, 8, is_signed) * field_of(bits_of(x[1]), offset, 8, is_signed);
    return integer(f, sum);
}

// ---- Composites and conversions

static const Constant *fold_construct(const Fold *f, Operands x) {
    const Type *type = f->result;
    if (!f->count) return constant_zero(f->types, type);
    if (type_is_scalar(type) || f->count == type->count) return assemble(f->types, type, x);
    const Constant *parts[4] = {x[0], x[0], x[0], x[0]}, **next = parts;
    if (type->kind == TYPE_MATRIX) {
        for (uint32_t i = 0; f->count > 1 && i < f->count; i += type->element->count)
            *next++ = assemble(f->types, type->element, x + i);
    } else {
        for (uint32_t i = 0; i < f->count; i++)
            for (uint32_t k = 0; k < type_width(x[i]->type); k++) *next++ = part(f, x[i], k);
    }
    return x[0]->type == type ? x[0] : assemble(f->types, type, parts);
}

static const Constant *fold_extract(const Fold *f, Operands x) {
    return constant_is_in_bounds(x[0]->type, x[1]) ? part(f, x[0], bits_of(x[1])) : NULL;
}

static const Constant *fold_insert(const Fold *f, Operands x) {
    if (!constant_is_in_bounds(f->result, x[1]) || f->result->count > MOST_ELEMENTS) return NULL;
    Arena *scratch = &f->types->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Constant **parts = arena_array(scratch, const Constant *, f->result->count);
    for (uint32_t i = 0; i < f->result->count; i++) parts[i] = i == bits_of(x[1]) ? x[2] : part(f, x[0], i);
    const Constant *result = assemble(f->types, f->result, parts);
    arena_rewind(scratch, mark);
    return result;
}

static const Constant *fold_swizzle(const Fold *f, Operands x) {
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type_width(f->result); i++) parts[i] = part(f, x[0], f->index >> 2 * i & 3);
    return assemble(f->types, f->result, parts);
}

// A float that is too large becomes the largest integer that its own type can also hold.
static double largest_convertible(const Type *from, const Type *to) {
    if (from->kind != TYPE_F32) return INFINITY;
    return to->kind == TYPE_I32 ? 0x1p31 - 128 : 0x1p32 - 256;
}

static const Constant *converted_scalar(const Fold *f, const Constant *x, const Type *to) {
    if (type_is_float(to)) return constant_real(f->types, to, constant_to_double(x));
    if (to->kind == TYPE_BOOL) return constant_bool(f->types, constant_to_double(x) != 0);
    if (is_real(x)) return constant_number(f->types, to, fmin(x->real, largest_convertible(x->type, to)));
    const Constant *result = constant_integer(f->types, to, x->integer);
    return f->is_strict && type_is_abstract(x->type) && result->integer != x->integer ? NULL : result;
}

// Arrays and structs come here too, when abstract ones are made concrete.
static const Constant *converted(const Fold *f, const Constant *x, const Type *to) {
    if (x->is_zero) return constant_zero(f->types, to);
    if (type_is_scalar(to)) return converted_scalar(f, x, to);
    Arena *scratch = &f->types->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    const Constant **parts = arena_array(scratch, const Constant *, to->count);
    for (uint32_t i = 0; i < to->count; i++) parts[i] = converted(f, part(f, x, i), type_part(to, i));
    const Constant *result = assemble(f->types, to, parts);
    arena_rewind(scratch, mark);
    return result;
}

static const Constant *fold_convert(const Fold *f, Operands x) {
    return converted(f, x[0], f->result);
}

// A zero's sign may be ignored, and Dawn's const-expressions have none.
static uint32_t memory_bits(const Fold *f, const Constant *x) {
    if (f->is_strict && is_real(x) && x->real == 0) return 0;
    if (x->type->kind != TYPE_F32) return x->type->kind == TYPE_F16 ? half_bits(x->real) : bits_of(x);
    float single = (float)x->real;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static const Constant *from_memory_bits(const Fold *f, uint32_t bits) {
    if (f->scalar->kind == TYPE_F16) return real(f, half_from_bits((uint16_t)bits));
    float single;
    memcpy(&single, &bits, sizeof single);
    return f->scalar->kind == TYPE_F32 ? real(f, single) : integer(f, bits);
}

static const Constant *fold_bitcast(const Fold *f, Operands x) {
    uint32_t words[4] = {0}, from_size = type_scalar_of(x[0]->type)->size, size = f->scalar->size;
    for (uint32_t i = 0; i < type_width(x[0]->type); i++)
        words[i * from_size / 4] |= memory_bits(f, part(f, x[0], i)) << i * from_size % 4 * 8;
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type_width(f->result); i++)
        parts[i] = from_memory_bits(f, words[i * size / 4] >> i * size % 4 * 8);
    return assemble(f->types, f->result, parts);
}

// ---- The table

static const Constant *fold_math(const Fold *f, double (*function)(double), const Constant *x) {
    Vector vector = vector_of(f, x);
    for (uint32_t i = 0; i < type_width(x->type); i++) vector.at[i] = function(vector.at[i]);
    return from_vector(f, f->result, vector);
}

static const struct {
    double (*math)(double);
    Folder *each, *whole;
    const Constant *(*packing)(const Fold *f, const Constant *x, Encoding encoding);
    Encoding encoding;
} FOLDINGS[OP_COUNT] = {
#define NEVER 0
#define MATH(function) .math = function
#define EACH(function) .each = function
#define WHOLE(function) .whole = function
#define PACK(as) .packing = pack, .encoding = AS_##as
#define UNPACK(as) .packing = unpack, .encoding = AS_##as
#define OP(name, wgsl, glsl, signature, flags, linearity, cost, folding) {folding},
#include "ir/ops.def"
#undef OP
};

const Constant *fold_op(Types *types, Op op, const Type *result, const Constant *const *operands, uint32_t count,
                        uint32_t index, FoldMode mode) {
    Fold f = {types, op, result, type_scalar_of(result), count, index, mode == FOLD_AS_CONSTANT};
    if (f.is_strict && count > 1 && fold_objection(types, op, operands[0]->type, operands)) return NULL;
    if (FOLDINGS[op].each) return fold_each(&f, FOLDINGS[op].each, result, operands);
    if (FOLDINGS[op].whole) return FOLDINGS[op].whole(&f, operands);
    if (FOLDINGS[op].math) return fold_math(&f, FOLDINGS[op].math, operands[0]);
    return FOLDINGS[op].packing ? FOLDINGS[op].packing(&f, operands[0], FOLDINGS[op].encoding) : NULL;
}
