// Rough lengths of minified text, in bytes, for deciding what is shorter. A name counts as one.
#ifndef IR_SIZE_H
#define IR_SIZE_H

#include "ir/ir.h"

enum {
    SIZE_OF_CONSTRUCTOR = sizeof "vec2()" - 1,
    SIZE_OF_NAMING = sizeof "let a=;" - 1,
};

// An instruction without its operands and its blocks.
uint32_t ir_own_size(const IrInst *inst);

// A literal, or a name.
uint32_t ir_mention_size(const IrInst *value);

#endif
