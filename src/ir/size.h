// Rough lengths of minified text, in bytes, for deciding what is shorter. A name counts as one.
#ifndef IR_SIZE_H
#define IR_SIZE_H

#include "ir/ir.h"

enum {
    SIZE_OF_CONSTRUCTOR = 5, // between `A()` and `vec2()`
    SIZE_OF_NAMING = 5,      // between `a=;` and `let a=;`
};

// An instruction without its operands and its blocks.
uint32_t ir_own_size(const IrInst *inst);

// A literal, or a name.
uint32_t ir_mention_size(const IrInst *value);

#endif
