// Decides which calls placement must see into. The others stay calls, and are one value in one stage.
//
// Inlining never changes a result, but it copies code. So a call is opened only if the stages of its inside bear on
// what a renderFn means, or if enough of its work could then rise.
#include "ir/effects.h"
#include "stage/boundary.h"

enum {
    DEEPEST_CALL = 8,
    LARGEST_CALLER = 50000,
    GROWTH_PER_SAVING = 64, // a callee is not copied to save a sliver of its cost
    PIPELINE_THRESHOLD = 8, // and an author's own stages are left alone for less than this
};

static bool is_one_value(const Type *type) {
    return !type_is_aggregate(type) && type->kind != TYPE_POINTER;
}

// Demand treats fields, integer indices, writes and arguments that are never read each in their own way.
bool stage_call_spans_stages(void *placement, const IrInst *call) {
    const FunctionSummary *callee = &((Placement *)placement)->summaries[call->callee->id];
    if (callee->has_pins || callee->uses_private || callee->ignores_parameter || !is_one_value(call->type)) return true;
    for (uint32_t i = 0; i < call->count; i++) {
        const IrInst *argument = call->operands[i];
        bool is_integer = type_is_integer(argument->type) || type_is_bool(argument->type);
        if (!is_one_value(argument->type) || (is_integer && argument->id && callee->indexes)) return true;
    }
    return call->type->kind != TYPE_VOID && ir_effects(call) & (EFFECT_WRITES | EFFECT_DISCARDS);
}

bool stage_call_has_pins(void *placement, const IrInst *call) {
    return stage_has_pins(placement, call->callee);
}

static uint64_t saving_inside(const Graph *caller, const Node *call, bool is_fragment, uint32_t depth);

// Work on host values alone rises from a callee as it is, so only work on its arguments counts.
static uint64_t saving_of(const Graph *graph, bool is_fragment, uint32_t depth) {
    const Placement *p = graph->placement;
    uint64_t saving = is_fragment ? vertex_saving(graph) : 0;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        if (!(node->origins & FROM_ARGUMENT)) continue;
        if (p->reads_uniforms && fits_cpu(node->origins) && node_can_cross(node))
            saving += cost_of(p, node->inst);
        else if (node->inst->op == OP_CALL)
            saving += saving_inside(graph, node, is_fragment, depth + 1);
    }
    return saving;
}

static Origins origins_of_argument(const Graph *caller, const IrInst *argument, bool is_fragment) {
    const Node *node = node_of(caller, argument);
    Origins origins = origins_of(caller, argument);
    if (!argument->type->is_constructible || (node && node->loops)) return IS_LATE;
    if (fits_cpu(origins))
        return origins & FROM_HOST && caller->placement->reads_uniforms ? FROM_HOST | FROM_ARGUMENT : 0;
    return is_fragment && fits_vertex(origins) ? (origins & FROM_GPU) | FROM_ARGUMENT : IS_LATE;
}

// A call that can move to the vertex stage as it is gains nothing there by being opened.
static uint64_t saving_inside(const Graph *caller, const Node *call, bool is_fragment, uint32_t depth) {
    Placement *p = caller->placement;
    const IrInst *inst = call->inst;
    if (depth == DEEPEST_CALL || (fits_cpu(call->origins) && node_can_cross(call))) return 0;
    is_fragment &= !fits_vertex(call->origins);
    Origins *arguments = arena_array(&p->arena, Origins, inst->count), all = 0;
    uint64_t key = hash_mix(inst->callee->id, is_fragment + 1);
    for (uint32_t i = 0; i < inst->count; i++) {
        all |= arguments[i] = origins_of_argument(caller, inst->operands[i], is_fragment);
        key = hash_mix(key, arguments[i]);
    }
    if (!(all & FROM_ARGUMENT)) return 0;
    const MapValue *known = map_find(&p->call_savings, key | 1);
    if (known) return known->number;
    uint64_t saving = saving_of(graph_of(p, inst->callee, arguments), is_fragment, depth);
    return map_slot(&p->arena, &p->call_savings, key | 1)->number = saving;
}

static bool is_worth_inlining(const Graph *graph, const Node *call) {
    const Placement *p = graph->placement;
    uint64_t saving = saving_inside(graph, call, graph->function == p->fragment, 0);
    return saving >= (p->reads_uniforms ? 1 : PIPELINE_THRESHOLD) &&
           cost_of(p, call->inst) <= saving * GROWTH_PER_SAVING;
}

static bool makes_calls(const IrFunction *function) {
    FOR_EACH_INST (inst, function)
        if (inst->op == OP_CALL) return true;
    return false;
}

static bool is_stuck(const Graph *graph, const Node *call) {
    Origins origins = graph->placement->summaries[call->inst->callee->id].origins;
    for (uint32_t i = 0; i < call->inst->count; i++) origins |= origins_of(graph, call->inst->operands[i]);
    return fits_cpu(origins) && ir_effects(call->inst) == EFFECT_MAY_NOT_END &&
           (!fits_cpu(call->origins) || call->loops);
}

static bool is_blocking(const Graph *graph, const Node *call) {
    bool is_constant = graph->function == graph->placement->render && !call->origins && node_can_cross(call);
    return is_constant || is_stuck(graph, call);
}

static bool find_calls(Placement *p, IrFunction *function, Map *calls, bool (*is_wanted)(const Graph *, const Node *)) {
    if (!makes_calls(function)) return false;
    const Graph *graph = graph_of(p, function, NULL);
    uint64_t size = function->next_id;
    for (uint32_t i = 0; i < graph->order.count && size < LARGEST_CALLER; i++) {
        const Node *node = graph->order.items[i];
        if (node->inst->op != OP_CALL || !is_wanted(graph, node)) continue;
        map_put(&p->arena, calls, node->inst, node);
        size += node->inst->callee->next_id;
    }
    return calls->count;
}

bool stage_find_rising_calls(Placement *p, IrFunction *function, Map *calls) {
    return find_calls(p, function, calls, is_worth_inlining);
}

bool stage_find_blocking_calls(Placement *p, IrFunction *function, Map *calls) {
    return find_calls(p, function, calls, is_blocking);
}
