// Passes leave a function scattered among dead instructions and later ones. While it fits the processor's cache that
// costs nothing. Beyond that, a walk waits for memory at each instruction unless it reads one unbroken run of it.
#include "ir/compact.h"

enum { FEWEST_VALUES = 4096 };

static IrInst *move_value(Arena *arena, IrInst *old, IrBlock *block) {
    IrInst *inst = arena_take(arena, sizeof *inst + old->count * sizeof(IrInst *));
    *inst = *old;
    inst->block = block;
    inst->operands = (IrInst **)(inst + 1);
    for (uint32_t i = 0; i < old->count; i++) inst->operands[i] = ir_current(old->operands[i]);
    ir_replace(old, inst);
    return inst;
}

static void move_receivers(Arena *arena, IrInsts *receivers, IrBlock *block) {
    IrInst **old = receivers->items;
    receivers->items = arena_take(arena, receivers->count * sizeof *old);
    receivers->capacity = receivers->count;
    for (uint32_t i = 0; i < receivers->count; i++) receivers->items[i] = move_value(arena, old[i], block);
}

static IrBlock *move_block(Arena *arena, const IrBlock *old, IrInst *owner);

static void move_region(Arena *arena, IrInst *inst) {
    IrRegion *region = inst->region = arena_copy(arena, inst->region, sizeof *region);
    region->blocks.items = arena_copy(arena, region->blocks.items, region->blocks.count * sizeof(IrBlock *));
    region->blocks.capacity = region->blocks.count;
    for (uint32_t i = 0; i < region->blocks.count; i++)
        region->blocks.items[i] = move_block(arena, region->blocks.items[i], inst);
    move_receivers(arena, &region->results, region->blocks.items[0]);
}

static IrBlock *move_block(Arena *arena, const IrBlock *old, IrInst *owner) {
    IrBlock *block = arena_copy(arena, old, sizeof *old);
    block->owner = owner;
    block->first = block->last = NULL;
    move_receivers(arena, &block->parameters, block);
    for (IrInst *original = old->first; original; original = original->next) {
        IrInst *inst = move_value(arena, original, block);
        ir_insert(block, NULL, inst);
        if (ir_is_jump(inst)) inst->target = ir_current(inst->target);
        if (ir_is_region(inst)) move_region(arena, inst);
    }
    return block;
}

void ir_compact(IrModule *module, IrFunction *function) {
    if (function->next_id >= FEWEST_VALUES) function->body = move_block(&module->context->arena, function->body, NULL);
}
