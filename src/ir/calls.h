// Which function calls which. A function is walked for its calls once, and again only after it has changed.
#ifndef IR_CALLS_H
#define IR_CALLS_H

#include "ir/ir.h"

typedef struct {
    IrInsts calls;
    bool is_known;
} IrCallList;

// For the functions that the module has when the graph is made.
typedef struct {
    const IrModule *module;
    Arena *arena;
    IrCallList *lists; // by id
} IrCallGraph;

IrCallGraph ir_call_graph(const IrModule *module, Arena *arena);

// The calls that a function makes, in the order of the text.
const IrInsts *ir_calls_in(IrCallGraph *graph, const IrFunction *function);

// After a change that may have added or removed some.
static inline void ir_forget_calls(IrCallGraph *graph, const IrFunction *function) {
    graph->lists[function->id].is_known = false;
}

// The functions that entry points, exports and `also`, which may be NULL, reach: callees before their callers.
IrFunctions ir_callees_first(IrCallGraph *graph, const IrFunction *also);

#endif
