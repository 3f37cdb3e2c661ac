// Decides which stage each value of a renderFn belongs to, before anything is moved for speed.
//
// Demand flows back from the outputs and the pins:
//   1. What the vertex outputs and `vertex(…)` and `flat(…)` depend on is computed per vertex.
//   2. What only the fragment outputs and the writes depend on is computed per fragment.
//   3. A value that both need crosses as a varying. This is about one value, not one spelling, so nothing may have
//      merged equal values yet. One that is the same for the whole draw, or changes in a loop, is computed in both.
//   4. An integer cannot be interpolated, so indexing with a per-vertex one and converting it explicitly are demanded
//      per vertex. Any other use sees it flat.
#include "stage/demand.h"

#include "stage/returns.h"

const char *name_of_output(const IrIo *output) {
    if (atom_is(output->builtin, "position")) return "`$position`";
    return atom_is(output->builtin, "clip_distances") ? "`$clipDistances`" : "`$pointSize`";
}

// ---- From the vertex outputs

static bool mark_per_vertex(void *user, Node *node) {
    (void)user;
    if (node->is_per_vertex) return false;
    return node->is_per_vertex = true;
}

static void mark_vertex_roots(const Graph *graph) {
    const IrIos *outputs = &graph->function->entry->outputs;
    IrInsts returns = returns_of(graph->placement, graph->function);
    for (uint32_t i = 0; i < returns.count; i++)
        for (uint32_t j = 0; j < outputs->count; j++)
            if (is_vertex_output(&outputs->items[j]))
                graph_walk(graph, node_of(graph, returns.items[i]->operands[j]), mark_per_vertex, NULL);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        if (is_vertex_pin(node->inst->op) || (node_is_input(node) && node->own & FROM_ATTRIBUTES))
            graph_walk(graph, node, mark_per_vertex, NULL);
    }
}

// ---- Integers

static bool differs_between_stages(const Node *node) {
    return node->origins & (FROM_ATTRIBUTES | IS_HIDDEN);
}

// As the fragment stage would see a value. The later kind wins where they meet.
typedef enum { SEEN_CONVERGENT, SEEN_AS_INSTANCE_INTEGER, SEEN_AS_VERTEX_INTEGER, SEEN_PER_FRAGMENT } Seen;

static Seen seen_by_origins(Origins origins) {
    if (origins & (FROM_INTERPOLATED | IS_LATE)) return SEEN_PER_FRAGMENT;
    return origins & FROM_FLAT ? SEEN_AS_VERTEX_INTEGER : SEEN_CONVERGENT;
}

static Seen latest(Seen a, Seen b) {
    return a > b ? a : b;
}

// Constants and globals have id 0, which is seen as convergent.
static Seen seen_indices(const Seen *seen, const IrInst *pointer) {
    Seen all = SEEN_CONVERGENT;
    for (; pointer->op == OP_ACCESS; pointer = pointer->operands[0]) all = latest(all, seen[pointer->operands[1]->id]);
    return all;
}

static bool is_vertex_aggregate(const Graph *graph, const IrInst *value) {
    const Node *node = node_of(graph, value);
    return node && type_is_aggregate(value->type) && differs_between_stages(node) && !node->loops &&
           (node->is_per_vertex || node->wants_vertex);
}

// An instance's integer gives the same picture either way, so it is only demanded where nothing else is affected.
static bool is_demanding(Seen integer, const Node *user) {
    if (integer == SEEN_AS_INSTANCE_INTEGER) return !(user->origins & (FROM_VERTICES | IS_LATE)) && !user->loops;
    return integer == SEEN_AS_VERTEX_INTEGER;
}

// Memory that the vertex stage may not read is an error later. An array of fragment values sees its index flat.
static bool must_be_per_vertex(const Graph *graph, const Seen *seen, const Node *node) {
    const IrInst *inst = node->inst, *first = inst->count ? inst->operands[0] : inst;
    bool is_possible = !(node->origins & IS_LATE);
    switch (inst->op) {
    case OP_CONVERT:
        return is_cast(inst) && !type_is_float(first->type) && type_is_float(inst->type) &&
               is_demanding(seen[first->id], node);
    case OP_LOAD:
        return is_demanding(seen_indices(seen, first), node) &&
               (is_possible || ir_root(inst->operands[0])->op == OP_GLOBAL);
    case OP_EXTRACT: {
        Seen index = seen[inst->operands[1]->id];
        if (index == SEEN_CONVERGENT) return is_possible && is_vertex_aggregate(graph, first);
        return is_possible && is_demanding(index, node);
    }
    default: return false;
    }
}

static Seen seen_across(const Node *node) {
    const IrInst *inst = node->inst;
    bool is_integer = (type_is_integer(inst->type) || type_is_bool(inst->type)) && inst->op != OP_PIN_FLAT;
    if (node->origins & FROM_VERTICES) return is_integer ? SEEN_AS_VERTEX_INTEGER : SEEN_PER_FRAGMENT;
    return is_integer && node->origins & FROM_INSTANCE ? SEEN_AS_INSTANCE_INTEGER : SEEN_CONVERGENT;
}

// What loops and variables carry backwards is judged by its origins alone.
static void find_integer_uses(const Graph *graph) {
    Seen *seen = arena_array(&graph->placement->arena, Seen, graph->function->next_id);
    for (uint32_t i = 0; i < graph->order.count; i++)
        seen[graph->order.items[i]->inst->id] = seen_by_origins(graph->order.items[i]->origins);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        Seen kind = seen_by_origins(node->own);
        for (Edge *need = node->needs; need; need = need->next) kind = latest(kind, seen[need->node->inst->id]);
        node->wants_vertex = !node->is_per_vertex && must_be_per_vertex(graph, seen, node);
        bool is_across = node->wants_vertex || (node->is_per_vertex && node_can_cross(node));
        seen[node->inst->id] = is_across ? seen_across(node) : kind;
    }
}

// ---- From the fragment outputs

static bool mark_per_fragment(void *user, Node *node) {
    const Graph *graph = user;
    if (node->is_per_fragment) return false;
    node->is_per_fragment = true;
    if (node->wants_vertex) graph_walk(graph, node, mark_per_vertex, NULL);
    node->crosses = node->is_per_vertex && node_can_cross(node) && differs_between_stages(node);
    return !node->crosses;
}

// A return's edges include those to the vertex outputs.
static void mark_return(const Graph *graph, const IrInst *end) {
    for (const IrInst *region = end->block->owner; region; region = region->block->owner)
        graph_walk(graph, node_of(graph, region), mark_per_fragment, (void *)graph);
    for (uint32_t i = 0; i < end->count; i++)
        if (!is_vertex_output(&graph->function->entry->outputs.items[i]))
            graph_walk(graph, node_of(graph, end->operands[i]), mark_per_fragment, (void *)graph);
}

static void mark_fragment_roots(const Graph *graph) {
    for (uint32_t i = 0; i < graph->order.count; i++)
        graph->order.items[i]->is_per_fragment = graph->order.items[i]->crosses = false;
    for (uint32_t i = 0; i < graph->effects.count; i++) {
        Node *effect = graph->effects.items[i];
        if (effect->inst->op == OP_RETURN)
            mark_return(graph, effect->inst);
        else
            graph_walk(graph, effect, mark_per_fragment, (void *)graph);
    }
}

// The first walk from the fragment outputs finds the integers' uses, whose operands the second sees per vertex.
void mark_demand(const Graph *graph) {
    mark_vertex_roots(graph);
    find_integer_uses(graph);
    mark_fragment_roots(graph);
    mark_fragment_roots(graph);
}
