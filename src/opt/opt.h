// The optimiser's passes. None changes what a shader computes.
#ifndef OPT_OPT_H
#define OPT_OPT_H

#include "ir/ir.h"

// Inlines every call that `should_inline` picks, in what is inlined too. False, with an error, past the size limit.
bool opt_inline(IrModule *module, IrFunction *function, bool (*should_inline)(void *user, const IrInst *call),
                void *user);

// Whether inlining a call keeps its function within the limits on size and nesting.
bool opt_inline_fits(const IrFunction *caller, const IrInst *call);

typedef enum {
    PROMOTE_UNCHANGING,    // only what gets one value, and flags and temporaries: the author's variables stay
    PROMOTE_WITHOUT_JOINS, // only where no region needs a new result or parameter
    PROMOTE_ALL,           // also the private variables of an entry point that calls nothing that uses them
} Promotion;

// Turns variables into values. Struct members and array elements at constant indices become values of their own.
// True if anything changed.
bool opt_promote(IrModule *module, IrFunction *function, Promotion promotion);

// Folds constants, parts of constructed values and regions with constant conditions. True if anything changed.
bool opt_fold(IrModule *module, IrFunction *function);

// The same, but never looks through a value that the author named.
bool opt_fold_lightly(IrModule *module, IrFunction *function);

// Lets equal pure values, and equal loads with no write between, be one value.
bool opt_number_values(IrModule *module, IrFunction *function);

// Drops what no effect or result needs, region results and parameters included. An OP_LOCAL whose value goes is
// left with no operand and an index of 1.
bool opt_drop_dead_code(IrModule *module, IrFunction *function);

// Turns block parameters, region results and inserts into variables, sharing one where lifetimes allow, and makes
// `select` of an `if` that cheap, safe arms allow. Only the results of `&&` and `||` stay: an `if` with one boolean
// result, of which one arm is a bare constant or the condition.
void opt_demote(IrModule *module, IrFunction *function);

// After opt_demote, leaves only jumps that WGSL and GLSL have, through flags and nested ifs. Afterwards there is no
// scope; an exit leaves the `if` that it ends, or the nearest loop or switch; a continue goes to the nearest loop; and
// a continuing block is left only by an `if` that holds nothing but the exit, just before its repeat.
void opt_lower_exits(IrModule *module, IrFunction *function);

#endif
