// What the files of the constant folder share. The last column of ops.def names each op's function:
//
//   MATH(f)   a function of one double, applied to each component
//   EACH(f)   a function of one component of each operand
//   WHOLE(f)  a function of the operands as they are
//   PACK(e), UNPACK(e)  to or from fields with that encoding
//
// Each gives NULL where there is no result, and what builds on it passes that on.
#ifndef IR_FOLDER_H
#define IR_FOLDER_H

#include "ir/fold.h"

#include <math.h>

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

#define NEVER
#define MATH(function)
#define EACH(function) Folder function;
#define WHOLE(function) Folder function;
#define PACK(as)
#define UNPACK(as)
#define OP(name, wgsl, glsl, signature, flags, linearity, cost, folding) folding
#include "ir/ops.def"
#undef NEVER
#undef MATH
#undef EACH
#undef WHOLE
#undef PACK
#undef UNPACK
#undef OP

Folder fold_multiply;

typedef enum { AS_INTEGER, AS_CLAMPED, AS_HALF, AS_SNORM, AS_UNORM } Encoding;

const Constant *fold_pack(const Fold *f, const Constant *vector, Encoding encoding);
const Constant *fold_unpack(const Fold *f, const Constant *packed, Encoding encoding);

const Constant *fold_each(const Fold *f, Folder *folder, const Type *type, Operands x);
const Constant *assemble(Types *types, const Type *type, Operands parts); // a scalar is its own one part

static inline const Constant *real(const Fold *f, double value) {
    return constant_real(f->types, f->scalar, value);
}

static inline const Constant *integer(const Fold *f, int64_t value) {
    return constant_integer(f->types, f->scalar, value);
}

static inline bool is_real(const Constant *x) {
    return type_is_float(x->type);
}

static inline const Constant *part(const Fold *f, const Constant *x, uint32_t index) {
    return constant_component(f->types, x, index);
}

static inline double clamped(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

static inline uint32_t bits_of(const Constant *x) {
    return (uint32_t)x->integer;
}

#endif
