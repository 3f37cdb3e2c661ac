// The rules that only a whole program can break, reported at the source line: an op or a variable in a stage that
// does not have it, and a derivative, barrier or subgroup op under non-uniform control flow.
#ifndef IR_CHECK_H
#define IR_CHECK_H

#include "ir/calls.h"

// The most calls that an error lists on the way to what is wrong.
enum { MOST_CALLS_SHOWN = 8 };

bool ir_check_program(IrModule *module, IrCallGraph *graph);

#endif
