// What the output must declare: all that entry points and exports reach, each thing after what it needs.
#ifndef EMIT_REACH_H
#define EMIT_REACH_H

#include "ir/ir.h"

typedef struct {
    Vec(const Type *) structs;
    Vec(const Type *) builtin_results; // the predeclared structs that the code has to spell
    IrGlobals globals; // in the module's order, but after those that an initializer or an array's length mentions
    IrFunctions functions;
    uint32_t largest_size; // of a type that the code mentions
    bool has_switch;
} Declarations;

// With an entry point, only what that one reaches, and not its static uses. The CPU section is never included.
Declarations reach_declarations(const IrModule *module, IrFunction *entry_point, Arena *arena);

#endif
