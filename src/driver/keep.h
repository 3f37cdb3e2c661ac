// `--keep NAME`.
#ifndef DRIVER_KEEP_H
#define DRIVER_KEEP_H

#include "ir/ir.h"

// Makes each function, global, struct and alias of that name stay in the output, under it. False if there is none.
bool keep_definitions(IrModule *module, const Atom *name);

#endif
