// Recognises loops that count.
#ifndef IR_LOOP_H
#define IR_LOOP_H

#include "ir/ir.h"

// Whether a loop provably ends, given that those inside it do: on every pass it moves a parameter by a constant step
// towards a bound that does not change. A counter in a variable is not seen.
bool ir_loop_ends(const IrInst *loop);

#endif
