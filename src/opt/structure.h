// Steps of opt_demote and opt_lower_exits that reshape regions.
#ifndef OPT_STRUCTURE_H
#define OPT_STRUCTURE_H

#include "opt/pass.h"

// Replaces early exits from scopes and ifs by nesting, where no code has to be repeated. The pass knows all jumps,
// before and after.
void nest_early_exits(Pass *pass);

// Turns each `if` that only chooses between two cheap values into a `select`. The pass knows all jumps.
void form_selects(Pass *pass);

// Whether a diamond with one result has the shape of `&&` or `||`.
bool is_short_circuit(const IrInst *branch);

// Where to prepare for a region, so that a loop's counter stays next to it and can be written in a `for`.
static inline IrInst *point_before(IrInst *region) {
    return region->op == OP_LOOP && region->previous && region->previous->op == OP_VAR ? region->previous : region;
}

// Whether the rest of a block is so cheap and harmless that it may run whatever the condition around it.
bool can_always_run_from(const IrInst *inst, uint32_t most_cost, uint32_t most_length);

#endif
