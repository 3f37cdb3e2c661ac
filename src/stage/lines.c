// Gives each source line its stages, for `explain`. Instructions keep their position when they are copied to another
// stage, so once placement is done, a line runs wherever work with its position is left. A line that declares a local
// of the root takes that local's stage and reason, which are better informed, unless the local needs no stage.
#include "stage/reasons.h"

#include <stdlib.h>

typedef struct {
    Placement *p;
    Map rows;         // from a line's first position to its place in the explanation, plus one
    uint32_t *stages; // by IrFunction.id: a bit for each that runs it
} Lines;

static ExplainedLine *line_at(Lines *lines, uint32_t position) {
    Placement *p = lines->p;
    uint32_t start = position - sources_locate(&p->context->sources, position).line_offset;
    MapValue *row = map_slot(&p->arena, &lines->rows, start);
    if (!row->number) {
        vec_push(&p->context->arena, &p->explanation->lines, (ExplainedLine){.start = start});
        row->number = p->explanation->lines.count;
    }
    return &p->explanation->lines.items[row->number - 1];
}

// Reading, regrouping and handing on what an earlier stage computed does not make a line run again.
static bool is_work(const Graph *graph, const Node *node) {
    const IrInst *inst = node->inst;
    if (!node->is_live || !inst->span.start || is_pin(inst->op) || ir_is_jump(inst)) return false;
    switch (inst->op) {
    case OP_PARAMETER:
    case OP_RESULT:
    case OP_VAR:
    case OP_LOAD:
    case OP_ACCESS: return false;
    case OP_RETURN: return inst->count && graph->function->entry && graph->function != graph->placement->vertex;
    default: return !(regroups(inst) || inst->op == OP_CONVERT) || node->origins & ~(Origins)(FROM_HOST | FROM_UNIFORM);
    }
}

static const char *reason_for(const Graph *graph, Node *node, Placed stage, const char **per_vertex) {
    if (!graph->function->entry && stage != PLACED_CPU) return "runs wherever its function is called";
    if (stage == PLACED_FRAGMENT && node->inst->op != OP_RETURN) return why_per_fragment(graph, node);
    if (stage != PLACED_VERTEX) return usual_reason(stage);
    return per_vertex[node->inst->id] ? per_vertex[node->inst->id] : "the vertex stage hands it to the fragment stage";
}

static Placed latest_of(uint32_t stages) {
    Placed stage = PLACED_COMPUTE;
    while (!(stages >> stage)) stage--;
    return stage;
}

static void see_function(Lines *lines, IrFunction *function) {
    Placement *p = lines->p;
    uint32_t stages = lines->stages[function->id];
    if (!stages) stages = 1u << stage_of_function(p, function);
    Placed stage = latest_of(stages);
    const Graph *graph = graph_of(p, function, NULL);
    graph_mark_live(graph);
    const char **per_vertex = function->entry && stage == PLACED_VERTEX ? vertex_reasons(graph) : NULL;

    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        if (node->inst->op == OP_CALL) lines->stages[node->inst->callee->id] |= stages;
        if (!is_work(graph, node)) continue;
        ExplainedLine *line = line_at(lines, node->inst->span.start);
        line->stages |= stages;
        if (stage <= line->stage) continue;
        line->stage = stage;
        line->reason = reason_for(graph, node, stage, per_vertex);
    }
}

static void see_locals(Lines *lines) {
    const Explanation *explanation = lines->p->explanation;
    const ExplainedLine *previous = NULL;
    for (uint32_t i = 0; i < explanation->locals.count; i++) {
        const ExplainedLocal *local = &explanation->locals.items[i];
        ExplainedLine *line = line_at(lines, local->span.start);
        bool is_idle = local->stage <= PLACED_CONSTANT;
        if ((line == previous || (is_idle && line->stages)) && local->stage <= line->stage) continue;
        line->stage = local->stage;
        line->reason = local->reason;
        line->stages |= 1u << local->stage;
        previous = line;
    }
}

static int compare_starts(const void *a, const void *b) {
    return ((const ExplainedLine *)a)->start < ((const ExplainedLine *)b)->start ? -1 : 1;
}

void stage_explain_lines(Placement *p) {
    Explanation *explanation = p->explanation;
    if (!explanation) return;
    Lines lines = {p, .stages = arena_array(&p->arena, uint32_t, p->module->functions.count)};
    for (uint32_t i = p->functions.count; i--;) see_function(&lines, p->functions.items[i]);
    see_locals(&lines);
    if (explanation->lines.count)
        qsort(explanation->lines.items, explanation->lines.count, sizeof(ExplainedLine), compare_starts);
}
