// Puts into words why a value is computed where it is.
#include "stage/reasons.h"

#include "stage/chain.h"
#include "stage/demand.h"
#include "stage/returns.h"

Placed stage_of_function(const Placement *p, const IrFunction *function) {
    if (function == p->module->cpu_section) return PLACED_CPU;
    Stage stage = function->entry ? function->entry->stage : STAGE_COMPUTE;
    return stage == STAGE_VERTEX ? PLACED_VERTEX : stage == STAGE_COMPUTE ? PLACED_COMPUTE : PLACED_FRAGMENT;
}

const char *usual_reason(Placed stage) {
    static const char *const REASONS[] = {
        [PLACED_UNUSED] = "nothing needs it",
        [PLACED_CONSTANT] = "known while compiling",
        [PLACED_CPU] = "depends only on host values",
        [PLACED_VERTEX] = "comes from the vertex function",
        [PLACED_FRAGMENT] = "only the fragment stage needs it",
        [PLACED_COMPUTE] = "computed by each invocation",
    };
    return REASONS[stage];
}

typedef struct {
    const char **reasons; // by id
    const char *reason;
} Blame;

static bool blame(void *user, Node *node) {
    const Blame *b = user;
    if (b->reasons[node->inst->id]) return false;
    b->reasons[node->inst->id] = b->reason;
    return true;
}

const char **vertex_reasons(const Graph *graph) {
    Placement *p = graph->placement;
    const IrIos *outputs = &graph->function->entry->outputs;
    Blame b = {.reasons = arena_array(&p->arena, const char *, graph->function->next_id)};
    IrInsts returns = returns_of(p, graph->function);
    for (uint32_t i = 0; i < outputs->count; i++) {
        if (!is_vertex_output(&outputs->items[i])) continue;
        b.reason = text_format(&p->context->arena, "%s needs it", name_of_output(&outputs->items[i]));
        for (uint32_t j = 0; j < returns.count; j++)
            graph_walk(graph, node_of(graph, returns.items[j]->operands[i]), blame, &b);
    }
    for (uint32_t i = graph->order.count; i--;) {
        Node *node = graph->order.items[i];
        b.reason = node->inst->op == OP_PIN_VERTEX ? "pinned by `vertex(…)`"
                   : node->inst->op == OP_PIN_FLAT ? "pinned by `flat(…)`"
                   : node_is_input(node)           ? "an attribute"
                                                   : "a per-vertex integer cannot be interpolated";
        if (node->is_per_vertex) graph_walk(graph, node, blame, &b);
    }
    return b.reasons;
}

static const char *why_bent(const Graph *graph, Node *node) {
    Arena *arena = &graph->placement->context->arena;
    const Node *source = find_source(graph, node, IS_BENT);
    const char *op = describe_source(graph, source, IS_BENT);
    if (source->inst->op == OP_MULTIPLY) op = "a product of interpolated values";
    if (source->inst->op == OP_DIVIDE) op = "division by an interpolated value";
    if (source == node) return text_format(arena, "%s does not commute with interpolation", op);
    return text_format(arena, "depends on %s, which does not commute with interpolation", op);
}

const char *why_per_fragment(const Graph *graph, Node *node) {
    Arena *arena = &graph->placement->context->arena;
    Origins fixed = node->origins & IS_LATE ? IS_LATE : node->origins & FROM_RESOURCE;
    if (node->pin) return "pinned by `fragment(…)`";
    if (node->own & IS_BENT && !(node->own & fixed)) return why_bent(graph, node);
    if (fixed)
        return text_format(arena, "depends on %s", describe_source(graph, find_source(graph, node, fixed), fixed));
    if (node->origins & IS_BENT) return why_bent(graph, node);
    if (node->origins & IS_STUCK) return "depends on a loop that might not end";
    if (!fits_vertex(node->origins)) return "combines values that are interpolated in different ways";
    if (node->loops) return "differs on each pass of a loop";
    if (!graph->placement->raises) return "only the fragment stage needs it";
    return node->origins & FROM_ATTRIBUTES ? "cheaper than a varying" : "cheaper than handing it over";
}
