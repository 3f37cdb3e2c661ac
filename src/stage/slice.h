// Copies the code that computes some values of one function into another.
#ifndef STAGE_SLICE_H
#define STAGE_SLICE_H

#include "stage/graph.h"

// Gives each value's copy, visible at the cursor. The values can cross, and come in the graph's order. `copies`, by id,
// holds what the other function already has, the inputs at least, and gains what is copied to the cursor's block.
IrInst **copy_slice(const Graph *graph, IrInsts values, IrInst **copies, IrBuilder *b);

#endif
