// Folds the ops whose result mixes the components of vectors and matrices, or is a struct of two vectors.
#include "ir/folder.h"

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

const Constant *fold_product(const Fold *f, Operands x) {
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

const Constant *fold_all(const Fold *f, Operands x) {
    return integer(f, x[0] == constant_number(f->types, x[0]->type, 1));
}

const Constant *fold_any(const Fold *f, Operands x) {
    return integer(f, !x[0]->is_zero);
}

const Constant *fold_cross(const Fold *f, Operands x) {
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

const Constant *fold_determinant(const Fold *f, Operands x) {
    return real(f, minor_of(f, x[0], 0, (1u << x[0]->type->count) - 1));
}

static double length_of(Vector vector, const Type *type) {
    return type_is_scalar(type) ? fabs(vector.at[0]) : sqrt(dot(vector, vector));
}

const Constant *fold_length(const Fold *f, Operands x) {
    return real(f, length_of(vector_of(f, x[0]), x[0]->type));
}

const Constant *fold_distance(const Fold *f, Operands x) {
    return real(f, length_of(combined(1, vector_of(f, x[0]), -1, vector_of(f, x[1])), x[0]->type));
}

const Constant *fold_dot(const Fold *f, Operands x) {
    if (is_real(x[0])) return real(f, dot(vector_of(f, x[0]), vector_of(f, x[1])));
    const Constant *sum = integer(f, 0);
    for (uint32_t i = 0; sum && i < x[0]->type->count; i++) {
        const Constant *term = fold_multiply(f, (const Constant *[]){part(f, x[0], i), part(f, x[1], i)});
        sum = term ? fold_add(f, (const Constant *[]){sum, term}) : NULL;
    }
    return sum;
}

const Constant *fold_face_forward(const Fold *f, Operands x) {
    if (dot(vector_of(f, x[1]), vector_of(f, x[2])) < 0) return x[0];
    return fold_each(f, fold_negate, f->result, x);
}

const Constant *fold_normalize(const Fold *f, Operands x) {
    Vector vector = vector_of(f, x[0]);
    double length = length_of(vector, f->result);
    if (length == 0 || !isfinite(length)) return NULL;
    for (int i = 0; i < 4; i++) vector.at[i] /= length;
    return from_vector(f, f->result, vector);
}

const Constant *fold_reflect(const Fold *f, Operands x) {
    Vector ray = vector_of(f, x[0]), normal = vector_of(f, x[1]);
    return from_vector(f, f->result, combined(1, ray, -2 * dot(normal, ray), normal));
}

const Constant *fold_refract(const Fold *f, Operands x) {
    Vector ray = vector_of(f, x[0]), normal = vector_of(f, x[1]);
    double ratio = x[2]->real, cosine = dot(normal, ray), k = 1 - ratio * ratio * (1 - cosine * cosine);
    if (k < 0) return constant_zero(f->types, f->result);
    return from_vector(f, f->result, combined(ratio, ray, -(ratio * cosine + sqrt(k)), normal));
}

const Constant *fold_transpose(const Fold *f, Operands x) {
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

const Constant *fold_frexp(const Fold *f, Operands x) {
    Vector fractions = vector_of(f, x[0]), exponents;
    for (int i = 0; i < 4; i++) {
        int exponent;
        fractions.at[i] = frexp(fractions.at[i], &exponent);
        exponents.at[i] = exponent;
    }
    return pair_of(f, fractions, exponents);
}

const Constant *fold_modf(const Fold *f, Operands x) {
    Vector vector = vector_of(f, x[0]), wholes;
    for (int i = 0; i < 4; i++) wholes.at[i] = trunc(vector.at[i]);
    return pair_of(f, combined(1, vector, -1, wholes), wholes);
}
