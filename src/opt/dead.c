// Drops what nothing needs.
//
// Need starts at returns and at effects that show outside the function, and spreads to operands. A needed instruction
// needs the regions around it, a needed region the jumps to it, a needed result or parameter what those jumps pass for
// it, and a needed variable its stores. The rest goes, loops included: WGSL lets one that never ends stop at any time.
#include "ir/effects.h"
#include "opt/opt.h"
#include "opt/pass.h"

typedef struct {
    IrInst *next_store; // a variable's first store, or a store's next
    bool is_needed;
} Entry;

typedef struct {
    Pass pass;
    Entry *entries; // by id
    IrInst **pending;
    uint32_t pending_count;
} Sweeper;

static bool is_needed(const Sweeper *s, const IrInst *value) {
    return !value->id || s->entries[value->id].is_needed;
}

static void need(Sweeper *s, IrInst *value) {
    if (is_needed(s, value)) return;
    s->entries[value->id].is_needed = true;
    s->pending[s->pending_count++] = value;
}

static void need_all(Sweeper *s, IrInst *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) need(s, values[i]);
}

static void find_roots(Sweeper *s) {
    FOR_EACH_INST (inst, s->pass.function) {
        const IrInst *root = inst->op == OP_STORE ? ir_root(inst->operands[0]) : NULL;
        if (root && root->op == OP_VAR) {
            s->entries[inst->id].next_store = s->entries[root->id].next_store;
            s->entries[root->id].next_store = inst;
        } else if (ir_is_jump(inst)) {
            note_jump(&s->pass, inst);
        } else if (inst->op == OP_RETURN || (op_has(inst->op, OP_WRITES) && ir_has_effects(inst))) {
            need(s, inst);
        }
    }
}

static void need_sources(Sweeper *s, const IrInst *receiver) {
    IrInst *region = receiver->block->owner;
    const IrInsts *jumps = jumps_feeding(&s->pass, receiver);
    for (uint32_t i = 0; i < jumps->count; i++) need(s, jumps->items[i]->operands[receiver->index]);
    if (receiver->op == OP_PARAMETER && receiver->block == ir_block(region, BLOCK_BODY))
        need(s, region->operands[receiver->index]);
}

static void spread(Sweeper *s, IrInst *inst) {
    if (inst->block->owner) need(s, inst->block->owner);
    if (inst->op == OP_RESULT || (inst->op == OP_PARAMETER && inst->block->owner)) need_sources(s, inst);
    if (inst->op != OP_LOOP && !ir_is_jump(inst)) need_all(s, inst->operands, inst->count);
    if (inst->op == OP_VAR)
        for (IrInst *store = s->entries[inst->id].next_store; store; store = s->entries[store->id].next_store)
            need(s, store);
    if (!ir_is_region(inst)) return;
    const Jumps *jumps = jumps_to(&s->pass, inst);
    need_all(s, jumps->exits.items, jumps->exits.count);
    need_all(s, jumps->continues.items, jumps->continues.count);
}

static void forget_dead_value(const Sweeper *s, IrInst *marker) {
    if (!marker->count || is_needed(s, marker->operands[0])) return;
    marker->count = 0;
    marker->index = 1;
}

static void rescue_markers(const Sweeper *s, IrInst *region) {
    for (IrInst *inst = ir_next(region), *end = ir_skip(region), *next; inst != end; inst = next) {
        next = ir_next(inst);
        if (inst->op != OP_LOCAL) continue;
        forget_dead_value(s, inst);
        ir_remove(inst);
        ir_insert(region->block, region, inst);
    }
}

// Any replacement marks a receiver for pruning; nothing will look at it.
static void condemn(const Sweeper *s, const IrInsts *receivers, IrInst *region) {
    for (uint32_t i = 0; i < receivers->count; i++)
        if (!is_needed(s, receivers->items[i])) ir_replace(receivers->items[i], region);
}

static void sweep_block(Sweeper *s, IrBlock *block) {
    for (IrInst *inst = block->first; inst != block->last; inst = inst->next) {
        if (inst->op == OP_LOCAL) {
            forget_dead_value(s, inst);
        } else if (!is_needed(s, inst)) {
            if (ir_is_region(inst)) rescue_markers(s, inst);
            ir_remove(inst);
            s->pass.has_changed = true;
        } else if (ir_is_region(inst)) {
            for (uint32_t i = 0; i < inst->region->blocks.count; i++) {
                sweep_block(s, ir_block(inst, i));
                condemn(s, &ir_block(inst, i)->parameters, inst);
            }
            condemn(s, &inst->region->results, inst);
            prune_receivers(&s->pass, inst);
        }
    }
}

bool opt_drop_dead_code(IrModule *module, IrFunction *function) {
    Sweeper s = {.pass = pass_begin(module, function)};
    s.entries = pass_table(&s.pass, Entry);
    s.pending = arena_take(s.pass.scratch, function->next_id * sizeof(IrInst *));
    find_roots(&s);
    while (s.pending_count) spread(&s, s.pending[--s.pending_count]);
    sweep_block(&s, function->body);
    return pass_end(&s.pass);
}
