#include "opt/liveness.h"

static uint32_t number_block(Pass *pass, Lifetime *lifetimes, const IrBlock *block, uint32_t position) {
    for (const IrInst *inst = block->first; inst; inst = inst->next) {
        lifetimes[inst->id].start = ++position;
        for (uint32_t i = 0; inst->op != OP_LOCAL && i < inst->count; i++)
            if (inst->operands[i]->id) vec_push(pass->scratch, &lifetimes[inst->operands[i]->id].uses, position);
        for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++)
            position = number_block(pass, lifetimes, ir_block(inst, i), position);
        lifetimes[inst->id].end = position;
    }
    return position;
}

Lifetime *find_lifetimes(Pass *pass) {
    Lifetime *lifetimes = pass_table(pass, Lifetime);
    number_block(pass, lifetimes, pass->function->body, 0);
    return lifetimes;
}

// After one position and up to another.
static bool is_used_between(const Lifetime *lifetime, uint32_t after, uint32_t last) {
    uint32_t low = 0, high = lifetime->uses.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lifetime->uses.items[middle] <= after)
            low = middle + 1;
        else
            high = middle;
    }
    return low < lifetime->uses.count && lifetime->uses.items[low] <= last;
}

bool is_used_within(const Lifetime *lifetimes, const IrInst *value, const IrInst *region) {
    return is_used_between(&lifetimes[value->id], lifetimes[region->id].start, lifetimes[region->id].end);
}

bool is_needed_after(const Lifetime *lifetimes, const IrInst *value, const IrInst *point) {
    const Lifetime *lifetime = &lifetimes[value->id];
    const IrBlock *block = point->block;
    uint32_t after = lifetimes[point->id].end;
    while (!is_used_between(lifetime, after, lifetimes[block->last->id].start)) {
        if (!ir_is_jump(block->last)) return false;
        const IrInst *target = block->last->target;
        if (block->last->op == OP_CONTINUE) {
            block = ir_block(target, BLOCK_CONTINUING);
            after = lifetimes[ir_block(target, BLOCK_BODY)->last->id].start;
            continue;
        }
        if (ir_is_inside(value, target)) return false;
        after = block->last->op == OP_REPEAT ? lifetimes[target->id].start : lifetimes[target->id].end;
        block = target->block;
    }
    return true;
}
