// Keeps run-time operations from becoming compile-time errors.
#ifndef EMIT_GUARD_H
#define EMIT_GUARD_H

#include "ir/ir.h"

// Call it before planning the function.
void guard_constants(IrModule *module, IrFunction *function, Arena *arena);

#endif
