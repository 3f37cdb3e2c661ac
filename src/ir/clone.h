// Copies of code: inlining, and whole functions.
#ifndef IR_CLONE_H
#define IR_CLONE_H

#include "ir/builder.h"

// Copies an instruction, with its blocks, to the cursor. `copies` maps the source function's ids to new values: it
// is read for operands and targets (NULL keeps the original) and filled in for all that is copied.
IrInst *ir_clone(IrBuilder *b, const IrInst *inst, IrInst **copies);

// Puts the callee's body in place of a call, in a scope if it returns early, and notes the call's replacement.
// Accesses take the address space of the pointers that they now start from.
// In reference form, an object that is returned early goes through a slot.
void ir_inline(IrModule *module, IrFunction *caller, IrInst *call);

// Whether inlining it takes a scope.
bool ir_returns_early(const IrFunction *function);

// The copy is neither exported nor keeps its name.
IrFunction *ir_clone_function(IrModule *module, const IrFunction *function);

#endif
