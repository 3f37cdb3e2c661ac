// What running an instruction, a region or a function can do, and which memory it touches.
//
// Every answer errs on the safe side. Two variables or bindings never overlap; a pointer parameter may overlap another,
// or a global of its address space. Within one root, paths that differ in a constant index are apart.
#ifndef IR_EFFECTS_H
#define IR_EFFECTS_H

#include "ir/loop.h"

typedef uint32_t Effects;

enum {
    EFFECT_READS = 1 << 0,        // memory that can change: not a uniform, a host value or read-only storage
    EFFECT_WRITES = 1 << 1,       // memory or a texture. Every atomic op counts, so that none is dropped
    EFFECT_SYNCHRONIZES = 1 << 2, // a barrier: other invocations' writes may show afterwards
    EFFECT_DISCARDS = 1 << 3,
    EFFECT_JUMPS = 1 << 4,       // a terminator, or a region with a jump to somewhere outside it
    EFFECT_COLLECTIVE = 1 << 5,  // depends on which invocations run it: it may go if unused, but stays in its block
    EFFECT_MAY_NOT_END = 1 << 6, // must not run on more paths. WGSL lets such a loop go when nothing needs it

    EFFECTS_SEEN =
        EFFECT_WRITES | EFFECT_SYNCHRONIZES | EFFECT_DISCARDS | EFFECT_JUMPS, // neither dropped nor reordered
};

// Globals and pointer parameters. Ids beyond the set's size share bits, which only makes it say yes more often.
typedef struct {
    uint64_t globals[4];
    uint64_t parameters;
} RootSet;

// What a caller can tell of a function and all that it calls. The function's own variables do not count.
struct IrEffects {
    Effects effects;
    uint32_t spaces; // `1 << space` for each global that it mentions
    RootSet reads, writes;
};

// Fills in IrFunction.effects for every reachable function. A summary stays true while code is only simplified: ask
// again after changing parameters or giving a function more to do. A callee without a summary may do anything.
void ir_summarize_module(IrModule *module);
void ir_summarize_function(IrModule *module, IrFunction *function); // from its callees' summaries

// Adds the globals of what a call runs.
void ir_add_callee_effects(IrEffects *summary, const IrInst *call);

// `root` is a global's value, or a parameter of the function that the set describes.
bool root_set_has(const RootSet *set, const IrInst *root);

// An op with none of these flags has no effects, and most have none.
enum { OP_MAY_HAVE_EFFECTS = OP_IS_TERMINATOR | OP_IS_REGION | OP_READS | OP_WRITES | OP_IS_COLLECTIVE };

Effects ir_find_effects(const IrInst *inst);

// A region's are those of all that it holds, found by walking it. A call's leave out the callee's own variables.
static inline Effects ir_effects(const IrInst *inst) {
    return op_has(inst->op, OP_MAY_HAVE_EFFECTS) ? ir_find_effects(inst) : 0;
}

static inline bool ir_has_effects(const IrInst *inst) {
    return ir_effects(inst) & EFFECTS_SEEN;
}

// Whether it gives the same value wherever it runs, and may run where it did not before.
static inline bool ir_is_pure(const IrInst *inst) {
    return inst->op != OP_VAR && !ir_effects(inst);
}

// Of a pointer or a texture.
bool ir_can_change(const IrInst *place);

// Whether an instruction or a call reads or writes through an operand, if that is a place that can change.
Effects ir_operand_use(const IrInst *inst, uint32_t index);

bool ir_may_overlap(const IrInst *place, const IrInst *other);

// Whether an instruction, a call or a region may change some of what a pointer or a texture stands for.
bool ir_may_write(const IrInst *inst, const IrInst *place);

// Whether `writer` may change what `reader` reads. Either may be a call or a region.
bool ir_may_clobber(const IrInst *writer, const IrInst *reader);

#endif
