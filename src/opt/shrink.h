// Rewrites that make the text shorter, for `--minify`. None changes what a shader computes or what the host sees.
#ifndef OPT_SHRINK_H
#define OPT_SHRINK_H

#include "ir/calls.h"

// Values, calls and structs. Runs once the module is placed and simplified, before opt_lower_exits.
void shrink_module(IrModule *module, IrCallGraph *graph);

// Control flow and assignments. Runs after opt_demote, and leaves the function as an emitter wants it.
void shrink_statements(IrModule *module, IrFunction *function);

#endif
