// A local has an OP_LOCAL marker for each of its values. Markers are copied along with their values, so in the end a
// local's stage is the latest of the functions that still compute one. If folding has dissolved all but
// constants, the stage that first needed it stands.
#include "stage/locals.h"

#include "stage/boundary.h"
#include "stage/demand.h"
#include "stage/reasons.h"
#include "stage/varyings.h"

#include <stdlib.h>

typedef struct {
    Placed first_needed, last_seen;
    bool has_lost_value;
    const char *reasons[PLACED_COMPUTE + 1];
} Local;

static Local *local_at(Placement *p, const Atom *name, Span span) {
    MapValue *slot = map_slot(&p->arena, &p->locals, (uint64_t)name->id << 32 | span.start);
    if (slot->pointer) return slot->pointer;
    vec_push(&p->context->arena, &p->explanation->locals, (ExplainedLocal){.name = name, .span = span});
    return slot->pointer = arena_new(&p->arena, Local);
}

static Local *local_of(Placement *p, const IrInst *marker) {
    return local_at(p, marker->name, marker->span);
}

static Node *marked_node(const Graph *graph, const IrInst *marker) {
    return marker->count ? node_of(graph, marker->operands[0]) : NULL;
}

static void reach(Placed *stage, Placed other) {
    if (other > *stage) *stage = other;
}

static Placed stage_of_marker(const Graph *graph, const IrInst *marker) {
    const Node *node = marked_node(graph, marker);
    Placed stage = stage_of_function(graph->placement, graph->function);
    if (!marker->count) return marker->index ? PLACED_UNUSED : PLACED_CONSTANT;
    if (!node) return origins_of(graph, marker->operands[0]) ? stage : PLACED_CONSTANT;
    if (!node->is_live) return PLACED_UNUSED;
    return stage == PLACED_FRAGMENT && node_is_input(node) && !(node->origins & IS_LATE) ? PLACED_VERTEX : stage;
}

static bool has_markers(const IrFunction *function) {
    FOR_EACH_INST (inst, function)
        if (inst->op == OP_LOCAL) return true;
    return false;
}

// NULL if it has no marker.
static const Graph *live_graph(Placement *p, IrFunction *function) {
    if (!has_markers(function)) return NULL;
    const Graph *graph = graph_of(p, function, NULL);
    graph_mark_live(graph);
    return graph;
}

// ---- Before placement

// A host value goes by its name, and so do the objects that hold it.
static void note_use(Placement *p, Map *in_use, IrInst *global) {
    map_put(&p->arena, in_use, global, global);
    if (!is_host_global(global)) return;
    const char *name = global->global->name->text;
    for (int length = 1; name[length - 1]; length++)
        if (!name[length] || name[length] == '.')
            map_put(&p->arena, in_use, intern_text(p->context, text_format(&p->arena, "%.*s", length, name)), global);
}

static Map globals_in_use(const Graph *graph) {
    Map globals = {0};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        for (uint32_t j = 0; node->is_live && j < node->inst->count; j++)
            if (node->inst->operands[j]->op == OP_GLOBAL) note_use(graph->placement, &globals, node->inst->operands[j]);
    }
    return globals;
}

static bool names_host_value(const IrInst *value, const Map *in_use) {
    while (value->op == OP_EXTRACT) value = value->operands[0];
    if (value->op == OP_LOAD) {
        const IrInst *root = ir_root(value->operands[0]);
        return is_host_global(root) && map_get(in_use, root->global->name);
    }
    for (uint32_t i = 0; value->op == OP_CONSTRUCT && type_is_aggregate(value->type) && i < value->count; i++)
        if (names_host_value(value->operands[i], in_use)) return true;
    return false;
}

// In `const view = camera.view` or `const boid = boids.$[i]`, each use reads for itself and none needs the marked read.
static void follow_alias(const Graph *graph, IrInst *marker, const Map *in_use) {
    const IrInst *read = marker->operands[0];
    if (graph->placement->render && fits_cpu(origins_of(graph, read)) && names_host_value(read, in_use)) {
        local_of(graph->placement, marker)->first_needed = PLACED_CPU;
    } else if (read->op == OP_LOAD && ir_root(read->operands[0])->op == OP_GLOBAL) {
        if (read->operands[0]->id || map_get(in_use, read->operands[0])) marker->operands[0] = read->operands[0];
    }
}

static void list_locals(const Graph *graph) {
    Placement *p = graph->placement;
    Map in_use = globals_in_use(graph);
    for (uint32_t i = 0; i < graph->markers.count; i++) {
        IrInst *marker = graph->markers.items[i];
        Local *local = local_of(p, marker);
        if (marked_node(graph, marker) && !marked_node(graph, marker)->is_live) follow_alias(graph, marker, &in_use);
        Placed stage = stage_of_marker(graph, marker);
        if (!p->render || stage == PLACED_CONSTANT) reach(&local->first_needed, stage);
    }
}

void stage_list_locals(Placement *p) {
    for (uint32_t i = 0; i < p->functions.count && p->explanation; i++) {
        const Graph *graph = live_graph(p, p->functions.items[i]);
        if (graph) list_locals(graph);
    }
}

static void mark_contents(Placement *p, IrFunction *function, const IrInst *marker, IrInst *before) {
    IrBuilder b = ir_builder_before(p->module, function, before);
    IrInst *contents = ir_load(&b, marker->operands[0]);
    b.span = marker->span;
    ir_emit(&b, OP_LOCAL, NULL, &contents, 1)->name = marker->name;
}

// A read may find a value that no store gave: the one that a branch or a loop chose.
void stage_follow_variables(Placement *p, IrFunction *function) {
    if (!p->explanation) return;
    const IrInst **markers = arena_array(&p->arena, const IrInst *, function->next_id);
    FOR_EACH_INST (inst, function) {
        bool is_store = inst->op == OP_STORE;
        const IrInst *marker = is_store || inst->op == OP_LOAD ? markers[ir_root(inst->operands[0])->id] : NULL;
        if (marker) mark_contents(p, function, marker, is_store ? inst->next : inst);
        if (inst->op != OP_LOCAL || !inst->count || inst->operands[0]->type->kind != TYPE_POINTER) continue;
        const IrInst *variable = ir_root(inst->operands[0]);
        if (variable->op != OP_VAR) continue;
        if (variable == inst->operands[0] && !markers[variable->id]) markers[variable->id] = inst;
        mark_contents(p, function, inst, inst);
        inst->index = 1; // when it loses its variable, it is no constant
    }
}

// ---- During placement

static bool is_bent_unasked(const Node *node) {
    return node->crosses && node->origins & IS_BENT && type_is_float(node->inst->type) &&
           !is_vertex_pin(node->inst->op);
}

static Placed stage_demanded(const Placement *p, const Node *node) {
    if (!node->loops && !node->origins) return PLACED_CONSTANT;
    if (!node->loops && fits_cpu(node->origins) && p->raises) return PLACED_CPU;
    return node->is_per_vertex ? PLACED_VERTEX : PLACED_FRAGMENT;
}

void explain_demand(const Graph *graph) {
    Placement *p = graph->placement;
    if (!p->explanation) return;
    const char **reasons = vertex_reasons(graph);
    for (uint32_t i = 0; i < graph->markers.count; i++) {
        const Node *node = marked_node(graph, graph->markers.items[i]);
        Local *local = local_of(p, graph->markers.items[i]);
        if (!node || !(node->is_per_vertex || node->is_per_fragment)) continue;
        reach(&local->first_needed, stage_demanded(p, node));
        const char *reason = reasons[node->inst->id];
        if (is_bent_unasked(node))
            local->reasons[PLACED_VERTEX] = text_format(
                &p->context->arena, "%s; it is not affine, and the fragment stage reads it interpolated", reason);
        else if (!local->reasons[PLACED_VERTEX])
            local->reasons[PLACED_VERTEX] = reason;
    }
}

static bool has_risen(const Node *node) {
    return node && node->candidate && !node->candidate->stays && !node_is_input(node);
}

void explain_raised(const Graph *graph) {
    for (uint32_t i = 0; i < graph->markers.count; i++) {
        const Node *node = marked_node(graph, graph->markers.items[i]);
        if (!has_risen(node)) continue;
        Local *local = local_of(graph->placement, graph->markers.items[i]);
        if (!fits_cpu(node->origins)) local->first_needed = PLACED_VERTEX;
        local->reasons[PLACED_VERTEX] =
            node->origins & FROM_INTERPOLATED ? "commutes with interpolation" : "the same across a primitive";
    }
}

// By id. Putting the CPU's values side by side, or picking from one, is no work for the shader that spells it out.
static bool *computed_by_cpu(const Graph *graph) {
    bool *is_cpu = arena_array(&graph->placement->arena, bool, graph->function->next_id);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        bool only_regroups = node->candidate && regroups(node->inst);
        for (Edge *need = node->needs; need; need = need->next) only_regroups &= is_cpu[need->node->inst->id];
        is_cpu[node->inst->id] = only_regroups || has_risen(node);
    }
    return is_cpu;
}

// Of equal values only one is copied, so not every marker gets to the CPU section.
void explain_cpu(const Graph *graph) {
    if (!graph->markers.count) return;
    const bool *is_cpu = computed_by_cpu(graph);
    for (uint32_t i = 0; i < graph->markers.count; i++) {
        IrInst *marker = graph->markers.items[i];
        const Node *node = marked_node(graph, marker);
        if (!node || !is_cpu[node->inst->id]) continue;
        Local *local = local_of(graph->placement, marker);
        reach(&local->last_seen, PLACED_CPU);
        if (node->inst->op == OP_PIN_CPU) local->reasons[PLACED_CPU] = "pinned by `cpu(…)`";
        if (!has_risen(node)) ir_remove(marker);
    }
}

void forget_moved_locals(const Graph *graph) {
    for (uint32_t i = 0; i < graph->markers.count; i++) {
        const Node *node = marked_node(graph, graph->markers.items[i]);
        if (node && (node->crosses || (node_is_input(node) && node->is_per_vertex))) ir_remove(graph->markers.items[i]);
    }
}

// ---- After placement

// Only the components that are read cross, so the vertex stage does the picking.
static bool picks_what_crosses(const Node *node, const uint8_t *read) {
    if (!read || !node || !(node->inst->op == OP_SWIZZLE || node->inst->op == OP_EXTRACT)) return false;
    const IrInst *whole = node->inst->operands[0];
    return is_input(whole) && !(node->origins & IS_LATE) &&
           component_count(read[whole->index]) < type_width(whole->type);
}

static void see_locals(const Graph *graph) {
    Placement *p = graph->placement;
    const uint8_t *read = graph->function == p->fragment && p->owns_varyings ? components_read(p) : NULL;
    for (uint32_t i = 0; i < graph->markers.count; i++) {
        const IrInst *marker = graph->markers.items[i];
        Local *local = local_of(p, marker);
        Placed stage = stage_of_marker(graph, marker);
        if (stage == PLACED_FRAGMENT && picks_what_crosses(marked_node(graph, marker), read)) {
            stage = PLACED_VERTEX;
            local->reasons[stage] = "only the components that are read cross";
        }
        reach(&local->last_seen, stage);
        local->has_lost_value |= stage == PLACED_UNUSED;
        if (stage == PLACED_FRAGMENT && marked_node(graph, marker))
            local->reasons[stage] = why_per_fragment(graph, marked_node(graph, marker));
    }
}

static int compare_places(const void *a, const void *b) {
    const ExplainedLocal *first = a, *second = b;
    if (first->span.start != second->span.start) return first->span.start < second->span.start ? -1 : 1;
    return first->name->id < second->name->id ? -1 : 1;
}

void stage_settle_locals(Placement *p) {
    Explanation *explanation = p->explanation;
    if (!explanation || !explanation->locals.count) return;
    for (uint32_t i = 0; i < p->functions.count; i++) {
        const Graph *graph = live_graph(p, p->functions.items[i]);
        if (graph) see_locals(graph);
    }
    for (uint32_t i = 0; i < explanation->locals.count; i++) {
        ExplainedLocal *row = &explanation->locals.items[i];
        const Local *local = local_at(p, row->name, row->span);
        bool is_seen = local->last_seen > (local->has_lost_value ? PLACED_CONSTANT : PLACED_UNUSED);
        row->stage = is_seen || !local->first_needed ? local->last_seen : local->first_needed;
        row->reason = local->reasons[row->stage] ? local->reasons[row->stage] : usual_reason(row->stage);
    }
    qsort(explanation->locals.items, explanation->locals.count, sizeof(ExplainedLocal), compare_places);
}
