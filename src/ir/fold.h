// Evaluates ops on constants: in double, rounded once to the result's type.
#ifndef IR_FOLD_H
#define IR_FOLD_H

#include "ir/constant.h"

typedef enum {
    FOLD_AS_RUN_TIME, // integers wrap, `x / 0` is `x`, shift counts are masked
    FOLD_AS_CONSTANT, // WGSL's const-expressions: what the specification calls an error there gives no result
} FoldMode;

// Covers operators, pure builtins and the composite ops; `index` is IrInst.index. NULL when the op does not fold or
// has no finite, defined result.
const Constant *fold_op(Types *types, Op op, const Type *result, const Constant *const *operands, uint32_t count,
                        uint32_t index, FoldMode mode);

// Whether WGSL rejects the op for those of its operands that are constant, whatever the others are: `x / 0` of
// integers, `x << 32`, `clamp(x, 1, 0)`, an index past the end. Gives the reason, or NULL. `operands` holds NULL for
// each that is no constant, and `first` is the type of the first.
const char *fold_objection(Types *types, Op op, const Type *first, const Constant *const *operands);

#endif
