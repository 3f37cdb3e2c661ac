// A hash of everything in a module that the passes and emitters read, but its name.
#ifndef IR_FINGERPRINT_H
#define IR_FINGERPRINT_H

#include "ir/ir.h"

// For a module as a front end leaves it. Two with one fingerprint give the same code, whichever contexts they are in.
// With positions they also give the same map.
uint64_t ir_fingerprint(const IrModule *module, bool has_positions);

#endif
