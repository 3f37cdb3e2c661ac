// Checks the rules of ir.h and the op table. A fault here is the compiler's own, never the program's.
#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "ir/ir.h"

// NULL when all is well; otherwise the first fault in a reachable function, followed by that function's text.
const char *ir_verify_module(const IrModule *module);

const char *ir_verify_function(const IrModule *module, const IrFunction *function);

#endif
