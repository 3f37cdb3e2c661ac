// WGSL's uniformity analysis: a derivative, a barrier or a subgroup op must be reached by all invocations together.
#ifndef IR_UNIFORMITY_H
#define IR_UNIFORMITY_H

#include "ir/ir.h"

// The functions come callees first. Reports what breaks the rule, and then gives false.
bool ir_check_uniformity(IrModule *module, const IrFunctions *functions);

#endif
