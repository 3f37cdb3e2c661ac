// The op table: all that any pass needs to know about an operation is one row of ops.def.
#ifndef IR_OP_H
#define IR_OP_H

#include "ir/type.h"

typedef enum {
#define OP(name, ...) OP_##name,
#include "ir/ops.def"
#undef OP
    OP_COUNT
} Op;

enum {
    OP_IS_BUILTIN = 1 << 0, // WGSL calls it by name
    OP_IS_OPERATOR = 1 << 1,
    OP_IS_COMMUTATIVE = 1 << 2, // neither this nor OP_IS_BY_COMPONENT holds where op_is_matrix_product
    OP_IS_TERMINATOR = 1 << 3,
    OP_IS_REGION = 1 << 4,
    OP_READS = 1 << 5,         // memory or a texture; whether that can change depends on its first operand
    OP_WRITES = 1 << 6,        // memory, a texture, or other state that can be seen: never dropped or moved
    OP_IS_COLLECTIVE = 1 << 7, // needs uniform control flow: derivatives, barriers, subgroup ops
    OP_FRAGMENT_ONLY = 1 << 8,
    OP_COMPUTE_ONLY = 1 << 9,
    OP_NOT_IN_VERTEX = 1 << 10,
    OP_IS_CONST = 1 << 11, // WGSL evaluates it while compiling when all its operands are constant
    OP_NEEDS_SUBGROUPS = 1 << 12,
    OP_IS_BY_COMPONENT = 1 << 13, // each component comes from the same one of each operand; a scalar serves them all
    OP_IS_ATOMIC = 1 << 14,       // the only builtins whose result WGSL lets a statement ignore
    OP_IS_PIN = 1 << 15,
};

// Which operands may vary across a triangle while the op still commutes with interpolation.
typedef enum {
    LINEAR_IN_NONE,
    LINEAR_IN_ALL,                 // add, construct
    LINEAR_IN_ANY_ONE,             // multiply, dot, cross
    LINEAR_IN_FIRST,               // divide, extract
    LINEAR_IN_FIRST_TWO,           // select
    LINEAR_IN_ENDS_OR_WEIGHT,      // mix
    LINEAR_IN_ONE_FACTOR_AND_LAST, // fma
} Linearity;

typedef struct {
    const char *name; // the enumerator without `OP_`
    const char *wgsl; // a builtin's name or an operator's sign
    const char *glsl; // likewise, or NULL where GLSL needs more than another name
    const char *signature;
    Linearity linearity;
    uint8_t cost; // for each component, where an add is 1
    uint8_t wgsl_length;
} OpInfo;

extern const OpInfo OPS[OP_COUNT];
extern const uint32_t OP_FLAGS[OP_COUNT]; // apart, since every walk reads them

static inline bool op_has(Op op, uint32_t flags) {
    return OP_FLAGS[op] & flags;
}

// Linear algebra's product, of a matrix and a vector or another matrix.
static inline bool op_is_matrix_product(Op op, const Type *left, const Type *right) {
    return op == OP_MULTIPLY && (left->kind == TYPE_MATRIX || right->kind == TYPE_MATRIX) && !type_is_scalar(left) &&
           !type_is_scalar(right);
}

// The builtin function of that WGSL name, or OP_NONE.
static inline Op op_named(const Atom *name) {
    return (Op)name->tags[TAG_OP];
}

enum { MOST_OP_OPERANDS = 8 };

typedef struct {
    const Type *parameters[MOST_OP_OPERANDS];
    const Type *result;
    uint8_t must_be_constant; // a bit for each operand that WGSL wants as a constant, such as a texel offset
} Signature;

typedef enum {
    CONVERT_NOTHING,
    CONVERT_ABSTRACT,  // WGSL's rule: the result may be abstract when all arguments are
    CONVERT_CONSTANTS, // the same for a const-expression, where `1 << 2u` is abstract too
    // JavaScript has one kind of number, so any numeric scalar or vector may change its scalar type. Operands
    // that must agree meet in a float if one is a float (f32 over f16; an abstract float makes integers f32),
    // or else in i32 if one is an i32, and in f32 where the op takes no integers. Never gives an abstract type.
    CONVERT_NUMBERS,
} Conversion;

// Picks the overload of an operator or a builtin that these arguments call. False when there is none.
bool op_resolve(Types *types, Op op, const Type *const *arguments, uint32_t count, Conversion conversion,
                Signature *signature);

// What the op accepts, for the help line of a failed call.
const char *op_usage(Context *context, Op op);

#endif
