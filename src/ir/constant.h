// Constants, interned: equal values of one type are the same pointer. They are always finite.
#ifndef IR_CONSTANT_H
#define IR_CONSTANT_H

#include "ir/ir.h"

struct Constant {
    IrInst value; // the operand that stands for it
    const Type *type;
    bool is_zero; // all bits are
    union {
        double real;            // already rounded to its type
        int64_t integer;        // booleans too; within its type's range
        const Constant **parts; // read them with constant_part: a zero composite has none
    };
};

static inline IrInst *constant_value(const Constant *constant) {
    return (IrInst *)&constant->value;
}

const Constant *constant_bool(Types *types, bool value);
const Constant *constant_integer(Types *types, const Type *scalar, int64_t value); // wraps
const Constant *constant_real(Types *types, const Type *scalar, double value);     // NULL unless finite once rounded
const Constant *constant_zero(Types *types, const Type *type);

// One part for each component, column, element or member. The list is copied.
const Constant *constant_composite(Types *types, const Type *type, const Constant *const *parts);
const Constant *constant_part(Types *types, const Constant *composite, uint32_t index);

// A scalar, or a vector with that number everywhere. Converts as WGSL does at run time; NULL unless finite.
const Constant *constant_number(Types *types, const Type *type, double value);
double constant_to_double(const Constant *scalar);

// Whether an integer is an index of the composite type, or may be one where its size is not known.
static inline bool constant_is_in_bounds(const Type *type, const Constant *index) {
    return index->integer >= 0 && (index->integer < type->count || !type->count);
}

// Whether an index is a constant, and that of one of the composite type's parts.
static inline bool is_known_part(const Type *type, const IrInst *index) {
    return ir_is_constant(index) && (uint64_t)index->constant->integer < type->count;
}

// The scalar that a vector has in every component, or NULL.
const Constant *constant_splat(Types *types, const Constant *vector);

// A vector's component; a scalar stands for every component.
static inline const Constant *constant_component(Types *types, const Constant *constant, uint32_t index) {
    return type_is_scalar(constant->type) ? constant : constant_part(types, constant, index);
}

#endif
