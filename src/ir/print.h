// The IR as text, for `--dump-ir` and the tests of passes.
#ifndef IR_PRINT_H
#define IR_PRINT_H

#include "ir/ir.h"

// The globals, then the functions that are reachable.
void ir_print_module(const IrModule *module, Buffer *out);

// `marked` is an instruction to point out, or NULL.
void ir_print_function(const IrModule *module, const IrFunction *function, const IrInst *marked, Buffer *out);

#endif
