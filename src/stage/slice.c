// A slice holds what its values depend on and nothing else. A region is repeated, with only the results that are
// needed, if the way through it matters. If not, what is needed from inside it is computed unconditionally:
//
//     if (uv.x > 0.5) color = cos(angle);     the CPU's slice for the cosine is just `cos(angle)`
//
// A value must not be computed under a condition that its reader does not share: each vertex of a triangle takes its
// own branch. So one that stands inside a repeated region waits for a round of its own, which leaves that region out.
#include "stage/slice.h"

#include "ir/clone.h"

typedef struct {
    const Graph *graph;
    IrInst **copies;
    bool *is_kept; // by id, in this round
    IrBuilder b;
} Slice;

static bool is_new(const Slice *s, const IrInst *value) {
    return s->is_kept[value->id] && !s->copies[value->id];
}

static IrInst *copy_of(const Slice *s, IrInst *value) {
    return value->id ? s->copies[value->id] : value;
}

static void note_copy(Slice *s, const IrInst *original, IrInst *copy) {
    copy->name = original->name;
    copy->span = original->span;
    copy->origin = original->origin;
    s->copies[original->id] = copy;
}

// ---- One round

// Whether this round gave the value a place among its region's results or its block's parameters.
static bool is_received(const Slice *s, const IrInst *receiver) {
    const IrInst *copy = s->copies[receiver->id];
    return copy && copy->op == receiver->op && copy->block->owner == s->copies[receiver->block->owner->id];
}

// Past a jump to a region that is left out, no result in between is used, so zeros will do.
static void copy_jump(Slice *s, const IrInst *jump) {
    const IrInst *target = ir_is_jump(jump) ? jump->target : NULL, *left = jump->block->owner;
    while (left != target && left->block->owner && s->is_kept[left->block->owner->id]) left = left->block->owner;
    IrInst *copy = ir_jump(&s->b, left == target ? jump->op : OP_EXIT, s->copies[left->id], NULL, 0);
    const IrInsts *receivers = ir_jump_receivers(left == target ? jump : copy);
    for (uint32_t i = 0; i < receivers->count; i++) {
        if (left != target)
            ir_add_operand(&s->b, copy, ir_zero(&s->b, receivers->items[i]->type));
        else if (is_received(s, receivers->items[i]))
            ir_add_operand(&s->b, copy, copy_of(s, jump->operands[i]));
    }
}

static void copy_block(Slice *s, const IrBlock *block);

static void copy_head(Slice *s, const IrInst *region, IrInst *copy, uint32_t index) {
    const IrBlock *original = ir_block(region, index);
    IrBlock *block = region->op == OP_SWITCH ? ir_add_block(&s->b, copy) : ir_block(copy, index);
    block->is_default = original->is_default;
    for (uint32_t i = 0; i < original->cases.count; i++)
        vec_push(&s->b.module->context->arena, &block->cases, original->cases.items[i]);
    for (uint32_t i = 0; i < original->parameters.count; i++) {
        const IrInst *parameter = original->parameters.items[i];
        if (!is_new(s, parameter)) continue;
        note_copy(s, parameter, ir_add_parameter(&s->b, block, parameter->type));
        if (index == BLOCK_BODY) ir_add_operand(&s->b, copy, copy_of(s, region->operands[i]));
    }
}

static void copy_region(Slice *s, const IrInst *region) {
    const IrRegion *inside = region->region;
    IrInst *copy = ir_region(&s->b, region->op, NULL, 0);
    note_copy(s, region, copy);
    if (region->op != OP_LOOP && region->count) ir_add_operand(&s->b, copy, copy_of(s, region->operands[0]));
    for (uint32_t i = 0; i < inside->blocks.count; i++) copy_head(s, region, copy, i);
    for (uint32_t i = 0; i < inside->results.count; i++) {
        const IrInst *result = inside->results.items[i];
        if (is_new(s, result)) note_copy(s, result, ir_add_result(&s->b, copy, result->type));
    }
    IrBuilder after = s->b;
    for (uint32_t i = 0; i < inside->blocks.count; i++) {
        ir_enter(&s->b, ir_block(copy, i));
        copy_block(s, ir_block(region, i));
    }
    s->b = after;
}

static void copy_inst(Slice *s, const IrInst *inst) {
    if (op_has(inst->op, OP_IS_TERMINATOR)) {
        if (!inst->block->owner || !s->is_kept[inst->block->owner->id]) return;
        if (inst->op == OP_UNREACHABLE)
            ir_emit(&s->b, OP_UNREACHABLE, NULL, NULL, 0);
        else
            copy_jump(s, inst);
    } else if (ir_is_region(inst)) {
        if (s->is_kept[inst->id])
            copy_region(s, inst);
        else
            for (uint32_t i = 0; i < inst->region->blocks.count; i++) copy_block(s, ir_block(inst, i));
    } else if (inst->op == OP_LOCAL ? inst->count && s->is_kept[inst->operands[0]->id] : is_new(s, inst)) {
        ir_clone(&s->b, inst, s->copies);
    }
}

static void copy_block(Slice *s, const IrBlock *block) {
    for (const IrInst *inst = block->first; inst; inst = inst->next) copy_inst(s, inst);
}

// A guarded value stays under its guards, and comes out through a variable.
static IrInst *bring_out(Slice *s, IrInst *copy) {
    IrInst *maker = maker_of(copy), *outermost = maker;
    if (maker->op == OP_PARAMETER || maker->block == s->b.block) return copy;
    while (outermost->block != s->b.block) outermost = outermost->block->owner;
    IrBuilder before = ir_builder_before(s->b.module, s->b.function, outermost);
    IrBuilder after = ir_builder_before(s->b.module, s->b.function, maker->next);
    IrInst *variable = ir_var(&before, copy->type, NULL);
    variable->name = copy->name;
    ir_store(&after, variable, copy);
    return ir_load(&s->b, variable);
}

// ---- Rounds

static bool keep(void *slice, Node *node) {
    Slice *s = slice;
    if (s->is_kept[node->inst->id]) return false;
    s->is_kept[node->inst->id] = true;
    return !s->copies[node->inst->id];
}

static bool is_nested(IrInst *value) {
    return maker_of(value)->block->owner;
}

static bool is_in_kept_region(const Slice *s, IrInst *value) {
    for (const IrInst *region = maker_of(value)->block->owner; region; region = region->block->owner)
        if (s->is_kept[region->id]) return true;
    return false;
}

static const IrInst *statement_of(IrInst *value) {
    const IrInst *statement = maker_of(value);
    while (statement->block->owner) statement = statement->block->owner;
    return statement;
}

// Goes backwards, since a value needs only regions that end before it. The exceptions are its guards, which lie in its
// own statement, and the stores to a variable, which can be anywhere. False if none is left.
static bool choose_nested(Slice *s, IrInsts values, IrInst *const *results, bool *is_chosen) {
    const IrInst *chosen_in = NULL;
    for (uint32_t i = values.count; i--;) {
        Node *node = node_of(s->graph, values.items[i]);
        if (results[i] || is_in_kept_region(s, node->inst)) continue;
        if (chosen_in && node->origins & FROM_VARIABLE) continue;
        if (chosen_in == statement_of(node->inst) && node->origins & IS_GUARDED) continue;
        graph_walk(s->graph, node, keep, s);
        chosen_in = statement_of(node->inst);
        is_chosen[i] = true;
    }
    return chosen_in;
}

static void forget_round(Slice *s) {
    for (uint32_t i = 0; i < s->graph->order.count; i++) {
        const IrInst *inst = s->graph->order.items[i]->inst;
        IrInst *copy = s->copies[inst->id];
        s->is_kept[inst->id] = false;
        if (!copy || node_is_input(s->graph->order.items[i])) continue;
        if (!node_can_cross(s->graph->order.items[i]) || maker_of(copy)->block != s->b.block)
            s->copies[inst->id] = NULL;
    }
}

static void copy_round(Slice *s, IrInsts values, IrInst **results, const bool *is_chosen) {
    copy_block(s, s->graph->function->body);
    for (uint32_t i = 0; i < values.count; i++)
        if (is_chosen[i] && !results[i]) results[i] = bring_out(s, s->copies[values.items[i]->id]);
    forget_round(s);
}

IrInst **copy_slice(const Graph *graph, IrInsts values, IrInst **copies, IrBuilder *b) {
    Arena *arena = &graph->placement->arena;
    Slice s = {graph, copies, arena_array(arena, bool, graph->function->next_id), *b};
    IrInst **results = arena_array(arena, IrInst *, values.count);
    bool *is_chosen = arena_array(arena, bool, values.count);
    for (uint32_t i = 0; i < values.count; i++) {
        is_chosen[i] = !is_nested(values.items[i]);
        if (is_chosen[i]) graph_walk(graph, node_of(graph, values.items[i]), keep, &s);
    }
    do copy_round(&s, values, results, is_chosen);
    while (choose_nested(&s, values, results, is_chosen));
    return results;
}
