#include "ir/op.h"

// The short names that ops.def uses.
enum {
    BUILTIN = OP_IS_BUILTIN,
    COMMUTES = OP_IS_COMMUTATIVE,
    TERMINATOR = OP_IS_TERMINATOR,
    REGION = OP_IS_REGION,
    READS = OP_READS,
    WRITES = OP_WRITES,
    FRAGMENT = OP_FRAGMENT_ONLY,
    CONST = OP_IS_CONST,
    BY_COMPONENT = OP_IS_BY_COMPONENT,
    PIN = OP_IS_PIN,
    OPERATOR = OP_IS_OPERATOR | CONST | BY_COMPONENT,
    PURE = BUILTIN | CONST,
    MAPS = PURE | BY_COMPONENT,
    DERIVES = BUILTIN | OP_IS_COLLECTIVE | FRAGMENT,
    ATOMIC = BUILTIN | READS | WRITES | OP_NOT_IN_VERTEX | OP_IS_ATOMIC,
    BARRIER = BUILTIN | READS | WRITES | OP_IS_COLLECTIVE | OP_COMPUTE_ONLY,
    SUBGROUP = BUILTIN | OP_IS_COLLECTIVE | OP_NOT_IN_VERTEX | OP_NEEDS_SUBGROUPS,
};

#define LENGTH_OF(name) _Generic(name, char * : sizeof(name) - 1, default : 0) // a literal or NULL

const OpInfo OPS[OP_COUNT] = {
#define OP(name, wgsl, glsl, signature, flags, linearity, cost, folding) \
    {#name, wgsl, glsl, signature, LINEAR_IN_##linearity, cost, LENGTH_OF(wgsl)},
#include "ir/ops.def"
#undef OP
};

const uint32_t OP_FLAGS[OP_COUNT] = {
#define OP(name, wgsl, glsl, signature, flags, ...) flags,
#include "ir/ops.def"
#undef OP
};
