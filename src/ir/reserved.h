// The words that WGSL does not allow as names, for its reader and its emitter.
#ifndef IR_RESERVED_H
#define IR_RESERVED_H

#include "base/atom.h"

bool is_wgsl_reserved(const Atom *name);

#endif
