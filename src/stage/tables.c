// Lets a table that is filled from host values rise to the CPU, though the shader picks from it.
//
//     for (let i = 0; i < 32; i++) weights[i] = Math.exp(-i * i / spread);
//     … weights[tap] …
//
// An array that is stored to at a run-time index stays a variable, and a variable cannot cross. But after its last
// write it has one value, so later reads may as well pick from a copy of that value, which can. Filling costs more
// than the room that the table takes, so the copy always crosses if the shader reads it.
#include "stage/graph.h"

// With the host values. At 16 bytes each, that leaves half of the smallest uniform block for whatever else rises.
enum { MOST_SCALARS = 512 };

// The instruction of the variable's block that is this one or holds it. NULL in a loop's continuing block.
static IrInst *statement_beside(const IrInst *variable, IrInst *inst) {
    while (inst && inst->block != variable->block) inst = inst->block->owner;
    return inst;
}

static bool is_aggregate_variable(const IrInst *inst) {
    return inst->op == OP_VAR && type_is_aggregate(inst->type->element);
}

static bool has_aggregate_variable(const IrFunction *function) {
    FOR_EACH_INST (inst, function)
        if (is_aggregate_variable(inst)) return true;
    return false;
}

// NULL unless the node is such a table. A variable needs its writes, the latest first.
static IrInst *last_to_fill(const Node *node) {
    bool is_table = is_aggregate_variable(node->inst) && fits_cpu(node->origins) && node->origins & FROM_HOST;
    if (!is_table || node->loops) return NULL;
    IrInst *write = node->needs->node->inst;
    bool is_initial_value = node->inst->count && write == node->inst->operands[0];
    return is_initial_value ? NULL : statement_beside(node->inst, write);
}

// `scalars` counts those that are in the block so far.
static bool add_copies(Placement *p, IrFunction *function, uint64_t *scalars) {
    const Graph *graph = graph_of(p, function, NULL);
    uint32_t earlier = p->tables.count;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        IrInst *variable = graph->order.items[i]->inst, *last = last_to_fill(graph->order.items[i]);
        if (!last || *scalars + variable->type->element->scalar_count > MOST_SCALARS) continue;
        *scalars += variable->type->element->scalar_count;
        IrBuilder b = ir_builder_before(p->module, function, last->next);
        IrInst *contents = ir_load(&b, variable);
        map_put(&p->arena, &p->tables, contents, ir_var(&b, contents->type, contents));
    }
    return p->tables.count > earlier;
}

static void read_from_copies(Placement *p, IrFunction *function) {
    IrInst **copies = arena_array(&p->arena, IrInst *, function->next_id);
    FOR_EACH_INST (inst, function) {
        if (inst->op != OP_LOAD && inst->op != OP_ACCESS) continue;
        IrInst *variable = inst->operands[0], **copy = &copies[variable->id];
        if (!*copy)
            *copy = map_get(&p->tables, inst);
        else if (statement_beside(variable, inst))
            inst->operands[0] = *copy;
    }
}

IrFunctions stage_copy_tables(Placement *p) {
    uint64_t scalars = 0;
    for (uint32_t i = 0; i < p->module->globals.count; i++) {
        const IrGlobal *global = p->module->globals.items[i];
        if (global->space == SPACE_HOST) scalars += global->type->scalar_count;
    }
    IrFunctions changed = {0};
    for (uint32_t i = 0; i < p->functions.count; i++) {
        IrFunction *function = p->functions.items[i];
        bool may_have_table = stage_reads_host(p, function) && has_aggregate_variable(function);
        if (!may_have_table || !add_copies(p, function, &scalars)) continue;
        read_from_copies(p, function);
        vec_push(&p->arena, &changed, function);
    }
    return changed;
}
