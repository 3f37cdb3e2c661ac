// Evaluates an op on constants by the function that ops.def names for it. Floats are computed in double and rounded
// once, which is within the error that WGSL allows each op.
#include "base/number.h"
#include "ir/folder.h"

const Constant *assemble(Types *types, const Type *type, Operands parts) {
    if (type_is_scalar(type)) return parts[0];
    for (uint32_t i = 0; i < type->count; i++)
        if (!parts[i]) return NULL;
    return constant_composite(types, type, parts);
}

const Constant *fold_each(const Fold *f, Folder *folder, const Type *type, Operands x) {
    if (type_is_scalar(type)) return folder(f, x);
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        const Constant *components[4] = {0};
        for (uint32_t k = 0; k < f->count; k++) components[k] = part(f, x[k], i);
        parts[i] = fold_each(f, folder, type->element, components);
    }
    return assemble(f->types, type, parts);
}

// ---- Functions of one double that C lacks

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

static double saturate(double x) {
    return clamped(x, 0, 1);
}

// ---- The table

static const Constant *fold_math(const Fold *f, double (*function)(double), const Constant *x) {
    const Constant *parts[4] = {0};
    for (uint32_t i = 0; i < type_width(x->type); i++) parts[i] = real(f, function(part(f, x, i)->real));
    return assemble(f->types, f->result, parts);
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
#define PACK(as) .packing = fold_pack, .encoding = AS_##as
#define UNPACK(as) .packing = fold_unpack, .encoding = AS_##as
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
