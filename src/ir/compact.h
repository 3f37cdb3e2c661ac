#ifndef IR_COMPACT_H
#define IR_COMPACT_H

#include "ir/ir.h"

// Moves a large function's instructions next to each other in memory, in the order of the text. Nothing else about
// them changes, but pointers to them from outside the function go stale. A small function is left alone.
void ir_compact(IrModule *module, IrFunction *function);

#endif
