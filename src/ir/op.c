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
    OPERATOR = OP_IS_OPERATOR | CONST | BY_COMPONENT,
    PURE = BUILTIN | CONST,
    MAPS = PURE | BY_COMPONENT,
    DERIVES = BUILTIN | OP_IS_COLLECTIVE | FRAGMENT,
    ATOMIC = BUILTIN | READS | WRITES | OP_NOT_IN_VERTEX | OP_IS_ATOMIC,
    BARRIER = BUILTIN | READS | WRITES | OP_IS_COLLECTIVE | OP_COMPUTE_ONLY,
    SUBGROUP = BUILTIN | OP_IS_COLLECTIVE | OP_NOT_IN_VERTEX | OP_NEEDS_SUBGROUPS,
};

const OpInfo OPS[OP_COUNT] = {
#define OP(name, wgsl, glsl, signature, flags, linearity, cost, folding) \
    {#name, wgsl, glsl, signature, flags, LINEAR_IN_##linearity, cost},
#include "ir/ops.def"
#undef OP
};
