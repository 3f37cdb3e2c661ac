// What the passes share: their scratch memory, and the jumps that lead to each region.
#ifndef OPT_PASS_H
#define OPT_PASS_H

#include "ir/builder.h"

enum { DEEPEST_NESTING = 60 }; // WGSL compilers allow 127 levels, and count a region and its block as two

typedef struct {
    IrInsts exits, continues, repeats;
} Jumps;

typedef struct {
    IrModule *module;
    IrFunction *function;
    Arena *scratch;
    ArenaMark mark;
    Vec(Jumps *) jumps; // by a region's id
    bool may_nest;      // note_all_jumps has seen something that calls_for_nesting
    bool has_changed;
} Pass;

Pass pass_begin(IrModule *module, IrFunction *function);
bool pass_end(Pass *pass); // gives has_changed

#define pass_table(pass, T) arena_array((pass)->scratch, T, (pass)->function->next_id)

static inline IrBuilder pass_before(const Pass *pass, IrInst *inst) {
    return ir_builder_before(pass->module, pass->function, inst);
}

static inline IrBuilder pass_at_end(const Pass *pass, IrBlock *block, Span span) {
    return (IrBuilder){.module = pass->module, .function = pass->function, .block = block, .span = span};
}

// Only jumps that the pass has noted are known.
void note_jump(Pass *pass, IrInst *jump);
void note_all_jumps(Pass *pass);
Jumps *jumps_to(Pass *pass, const IrInst *region);

// The jumps that give a result or a loop's parameter its values. A loop itself gives its body the first ones.
const IrInsts *jumps_feeding(Pass *pass, const IrInst *receiver);

// Takes the results and parameters that have a replacement out of a region, and their operands out of its jumps.
void prune_receivers(Pass *pass, IrInst *region);

// Replaces the results and parameters that can have only one value, and prunes them.
void drop_trivial_receivers(Pass *pass, IrInst *region);

// Puts a scope's instructions in its place, unless something leaves it early. What they cannot reach goes.
bool dissolve_scope(Pass *pass, IrInst *scope);

// Removes all that follows an instruction in its block.
void truncate_after(IrInst *inst);

// The instruction of `block` that is `inst` or holds it, or NULL.
IrInst *statement_in(const IrBlock *block, IrInst *inst);

// Whether a block holds nothing but its terminator.
static inline bool is_bare(const IrBlock *block) {
    return block->first == block->last;
}

static inline bool is_exit_to(const IrInst *inst, const IrInst *region) {
    return inst->op == OP_EXIT && inst->target == region;
}

// An exit from anywhere but the end of one of its region's own blocks.
static inline bool is_early_exit(const IrInst *exit) {
    return exit->block->owner != exit->target;
}

// A scope, or an early exit from an `if`: WGSL and GLSL have neither.
static inline bool calls_for_nesting(const IrInst *inst) {
    return inst->op == OP_SCOPE || (inst->op == OP_EXIT && inst->target->op == OP_IF && is_early_exit(inst));
}

// Whether each arm of an `if` ends by leaving it.
static inline bool arms_meet(const IrInst *branch) {
    return is_exit_to(ir_block(branch, BLOCK_THEN)->last, branch) &&
           is_exit_to(ir_block(branch, BLOCK_OTHERWISE)->last, branch);
}

// An `if` that is left at the end of each arm, and nowhere else.
bool is_diamond(Pass *pass, const IrInst *inst);

#endif
