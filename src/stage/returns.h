// An entry point's returns, for the passes that add outputs to it or take them away.
#ifndef STAGE_RETURNS_H
#define STAGE_RETURNS_H

#include "stage/graph.h"

IrInsts returns_of(Placement *p, const IrFunction *function);

// Gives the one return that then ends the function, with all early ones turned into exits from a scope.
IrInst *gather_returns(IrModule *module, IrFunction *function);

// After stage_settle_returns, the one whose vertex outputs stand for those of all.
IrInst *deciding_return(IrInsts returns);

#endif
