// Lowers JavaScript's objects to WGSL's values and places.
//
// The evaluator writes functions in *reference form*, in which a pointer to a vector, matrix, array or struct is
// that object, wherever it may move:
//
//   var value?           a new object, or a new slot: a `let`, or the result of a `?:` or an inlined call
//   object slot          the object that such a slot, or a module-scope variable, holds now
//   access object, i     the object that this part holds now, or the place of a number
//   load, store          read and write in place; a load is a deep snapshot
//   replace slot, value  the slot gets a new object. The old one lives on for whoever still sees it
//   share slot, object   the slot gets that very object
//
// A slot operand is a variable, a global, or an access that has no other use. A slot that is a variable is read
// only through `object`, and has no initial value. A parameter or result of pointer type passes an object: its address
// space says nothing, two parameters may overlap, and a `return` may give a plain value for a new object. No region
// has a pointer for a result. Functions read from WGSL are in this form too, without its three ops.
//
// Numbers are never shared or returned by pointer.
//
// A `var` whose index is VAR_OF_THE_APP stands for an object outside GPU code, which must never be written. A
// module-scope variable that is given such an object gets a copy.
//
// A `share` or `replace` whose index is ALREADY_COPIED changes only identity: the slot is part of a literal that was
// just made with the same contents.
#ifndef EVAL_IDENTITY_H
#define EVAL_IDENTITY_H

#include "ir/ir.h"

enum { VAR_OF_THE_APP = 1, VAR_SNAPSHOT }; // only the lowering makes snapshots: see identity/barrier.c
enum { ALREADY_COPIED = 1 };

// Afterwards every pointer is WGSL's. `reachable` is as ir_reachable_functions gives it. `fixed_signatures` holds the
// functions whose pointer parameters were declared as such; other parameters become values where they can. Reports
// writes to read-only memory and the sharing that cannot be kept, and then gives false. `warns_typegpu` adds a warning
// where an alias outlives its slot.
bool lower_identity(IrModule *module, IrFunctions reachable, const Map *fixed_signatures, bool warns_typegpu);

#endif
