// What placement needs to know about globals, ops and whole callees.
#include "ir/effects.h"
#include "stage/graph.h"

enum { DEAREST = 1 << 20 };

static Origins origins_of_binding(const IrGlobal *global) {
    Stage visibility = global->visibility ? global->visibility : STAGE_RENDER;
    Origins origins = global->space == SPACE_UNIFORM ? FROM_UNIFORM : FROM_RESOURCE;
    if (!(visibility & STAGE_VERTEX) || ir_can_change(&global->value)) origins |= IS_LATE;
    return visibility & STAGE_FRAGMENT ? origins : origins | IS_HIDDEN;
}

Origins origins_of_global(const IrGlobal *global) {
    switch (global->space) {
    case SPACE_HOST: return FROM_HOST;
    case SPACE_CONST: return 0;
    case SPACE_OVERRIDE: return FROM_UNIFORM;
    case SPACE_UNIFORM:
    case SPACE_STORAGE:
    case SPACE_HANDLE: return origins_of_binding(global);
    default: return IS_LATE;
    }
}

static uint32_t capped(uint64_t count) {
    return count < DEAREST ? (uint32_t)count : DEAREST;
}

// Reading a uniform is as good as free, and an array that is built by each invocation is not.
uint32_t cost_of(const Placement *p, const IrInst *inst) {
    if (inst->op == OP_CALL) return p->summaries[inst->callee->id].cost;
    if (inst->op == OP_LOAD || inst->op == OP_STORE) return 0;
    uint32_t components = inst->type->kind == TYPE_VOID ? 1 : inst->type->scalar_count;
    if (inst->op == OP_DIVIDE && ir_is_constant(inst->operands[1])) return components * OPS[OP_MULTIPLY].cost;
    if (inst->op == OP_CONSTRUCT && inst->type->kind == TYPE_ARRAY) return components;
    if (inst->count == 2 && op_is_matrix_product(inst->op, inst->operands[0]->type, inst->operands[1]->type))
        return components * inst->operands[0]->type->count;
    return components * OPS[inst->op].cost;
}

// What demand.c does per vertex when the integer is a per-vertex one.
static bool indexes_or_converts(const IrInst *inst) {
    if (inst->op == OP_CONVERT) return is_cast(inst);
    return (inst->op == OP_EXTRACT || inst->op == OP_ACCESS) && !ir_is_constant(inst->operands[1]);
}

static void add_callee(FunctionSummary *summary, const FunctionSummary *callee) {
    summary->origins |= callee->origins;
    summary->has_pins |= callee->has_pins;
    summary->uses_private |= callee->uses_private;
    summary->indexes |= callee->indexes;
    summary->reads_float_bits |= callee->reads_float_bits;
    summary->ignores_parameter |= callee->ignores_parameter;
}

static void add_operand(FunctionSummary *summary, const IrInst *operand) {
    if (operand->op != OP_GLOBAL) return;
    summary->origins |= origins_of_global(operand->global);
    summary->uses_private |= operand->global->space == SPACE_PRIVATE;
}

static bool has_needless_parameter(Placement *p, IrFunction *function) {
    const Graph *graph = graph_of(p, function, NULL);
    graph_mark_live(graph);
    for (uint32_t i = 0; i < function->body->parameters.count; i++)
        if (!node_of(graph, function->body->parameters.items[i])->is_live) return true;
    return false;
}

static FunctionSummary summary_of(Placement *p, IrFunction *function) {
    FunctionSummary summary = {0};
    FOR_EACH_INST (inst, function) {
        summary.cost = capped((uint64_t)summary.cost + cost_of(p, inst));
        summary.has_pins |= is_pin(inst->op);
        summary.indexes |= indexes_or_converts(inst);
        summary.reads_float_bits |= reads_float_bits(inst);
        if (inst->op == OP_CALL) add_callee(&summary, &p->summaries[inst->callee->id]);
        for (uint32_t i = 0; i < inst->count; i++) add_operand(&summary, inst->operands[i]);
    }
    if (p->render && !function->entry) summary.ignores_parameter |= has_needless_parameter(p, function);
    return summary;
}

void stage_summarize(Placement *p) {
    p->functions = ir_reachable_functions(p->module, &p->arena);
    p->summaries = arena_array(&p->arena, FunctionSummary, p->module->functions.count);
    for (uint32_t i = 0; i < p->functions.count; i++) {
        IrFunction *function = p->functions.items[i];
        ir_summarize_function(p->module, function);
        p->summaries[function->id] = summary_of(p, function);
    }
}

bool stage_has_pins(const Placement *p, const IrFunction *function) {
    return p->summaries[function->id].has_pins;
}

bool stage_reads_host(const Placement *p, const IrFunction *function) {
    return p->summaries[function->id].origins & FROM_HOST;
}
