// Raises fragment values into the vertex stage.
//
// A value may move if it is affine in varyings of one qualifier, with factors that are equal at all of a primitive's
// vertices, or if nothing interpolated goes into it (graph.c). Legal is not always cheap, as a varying costs more than
// a multiply, so a minimum cut chooses among those values:
//
//     normalize((model * vec4f(normal, 0)).xyz)     three components cross either way, so the product rises
//     length(uv * 2) + length(uv)                   two more would cross to save two multiplies, so nothing does
#include "ir/effects.h"
#include "stage/boundary.h"
#include "stage/locals.h"
#include "stage/returns.h"
#include "stage/slice.h"
#include "stage/slots.h"
#include "stage/varyings.h"

enum {
    COMPONENT_PRICE = ONE_ADDITION * 3,
    SLOT_PRICE = ONE_ADDITION * 3,      // on top of its components
    SPARE_PRICE = ONE_ADDITION * 3 / 2, // of a component that fits in a slot that is needed anyway
    PRICES_TRIED = 3,
    MOST_DOUBLINGS = 24, // of the price, while even the unraised program has too many varyings
    MOST_RETREATS = 32,
};

// ---- Candidates

static bool may_be_varying(const Placement *p, const Node *node) {
    const Type *type = node->inst->type;
    if (type_is_aggregate(type) || fits_cpu(node->origins)) return false;
    return !p->is_for_webgl || qualifier_for(p, node->origins, type) != FROM_INSTANCE;
}

// What comes from the host alone is no work for either shader: it is the CPU's, or a constant of the pipeline.
static Boundary boundary_of(const Graph *graph) {
    Boundary boundary = {.placement = graph->placement};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        if (!fits_vertex(node->origins) || node->inst->op == OP_RETURN) continue;
        Candidate *candidate = boundary_add(&boundary, node);
        candidate->is_given = node_is_input(node) && node->origins & FROM_ATTRIBUTES;
        if (!candidate->is_given && !may_be_varying(graph->placement, node)) candidate->size = 0;
    }
    link_candidates(graph);
    for (uint32_t i = 0; i < boundary.candidates.count; i++)
        if (fits_cpu(boundary.candidates.items[i]->node->origins)) boundary.candidates.items[i]->cost = 0;
    return boundary;
}

static bool keep_uniform(void *user, Node *node) {
    bool *is_seen = user;
    if (is_seen[node->inst->id]) return false;
    if (node->candidate && !(node->origins & FROM_ATTRIBUTES)) node->candidate->size = 0;
    return is_seen[node->inst->id] = true;
}

static bool is_collective(const Node *node) {
    return !ir_is_region(node->inst) && ir_effects(node->inst) & EFFECT_COLLECTIVE;
}

// WGSL takes no varying for uniform, so a condition that guards a derivative or a sample must not become one. An early
// return guards all that follows it, and a callee may branch on any argument.
static void protect_guards(const Graph *graph) {
    bool *is_seen = arena_array(&graph->placement->arena, bool, graph->function->next_id), has_collective = false;
    for (uint32_t i = 0; i < graph->order.count; i++) has_collective |= is_collective(graph->order.items[i]);
    if (!has_collective) return;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        if (node->inst->op != OP_RETURN && !is_collective(node)) continue;
        for (Edge *need = node->needs; need; need = need->next)
            if (node->inst->op == OP_CALL || ir_is_region(need->node->inst))
                graph_walk(graph, need->node, keep_uniform, is_seen);
    }
}

static bool is_part_of_input(const IrInst *value) {
    while (value->op == OP_EXTRACT || value->op == OP_SWIZZLE) value = value->operands[0];
    return is_input(value);
}

static bool keep_exact(void *user, Node *node) {
    bool *is_seen = user;
    const IrInst *inst = node->inst;
    if (is_seen[inst->id] || inst->op == OP_FLOOR || type_is_integer(inst->type)) return false;
    if (node->candidate && !is_part_of_input(inst) && node->origins & FROM_INTERPOLATED) node->candidate->size = 0;
    return is_seen[inst->id] = true;
}

// A hash of a float's bits turns a difference in rounding into other noise, so what it is made from does not cross.
static void protect_hashes(const Graph *graph) {
    bool *is_seen = arena_array(&graph->placement->arena, bool, graph->function->next_id);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const IrInst *inst = graph->order.items[i]->inst;
        const FunctionSummary *callee = inst->op == OP_CALL ? &graph->placement->summaries[inst->callee->id] : NULL;
        if (!(callee ? callee->reads_float_bits : reads_float_bits(inst))) continue;
        for (uint32_t j = 0; j < inst->count; j++)
            graph_walk(graph, node_of(graph, inst->operands[j]), keep_exact, is_seen);
    }
}

static void count_only_what_is_read(const Graph *graph) {
    const IrInsts *parameters = &graph->function->body->parameters;
    const uint8_t *read = components_read(graph->placement);
    for (uint32_t i = 0; i < parameters->count; i++) {
        Candidate *candidate = node_of(graph, parameters->items[i])->candidate;
        if (candidate && read[i]) candidate->size = component_count(read[i]);
    }
}

// ---- The choice

typedef struct {
    uint32_t slots, components;
    int64_t worth; // the work saved less the price of the varyings
} Outcome;

static Outcome outcome_of(const Boundary *boundary, bool is_raised) {
    SlotCount count = {0};
    Outcome outcome = {0};
    for (uint32_t i = 0; i < boundary->candidates.count; i++) {
        const Candidate *candidate = boundary->candidates.items[i];
        if (is_raised ? !candidate->crosses : !(candidate->is_given && candidate->is_live)) continue;
        const Node *node = candidate->node;
        slot_count_add(&count, qualifier_for(boundary->placement, node->origins, node->inst->type), candidate->size);
        outcome.components += candidate->size;
    }
    outcome.slots = slot_count_total(&count);
    outcome.worth = (int64_t)(is_raised ? boundary_saving(boundary) : 0) -
                    (int64_t)outcome.components * COMPONENT_PRICE - (int64_t)outcome.slots * SLOT_PRICE;
    return outcome;
}

uint64_t vertex_saving(const Graph *graph) {
    Boundary boundary = boundary_of(graph);
    protect_hashes(graph);
    boundary_cut(&boundary, COMPONENT_PRICE);
    int64_t gain = outcome_of(&boundary, true).worth - outcome_of(&boundary, false).worth;
    return gain > 0 && boundary_saving(&boundary) ? (uint64_t)gain / ONE_ADDITION : 0;
}

// Bars the last new crossings, about as many as fill the slots that are missing.
static bool retreat(const Boundary *boundary, uint32_t excess) {
    uint32_t freed = 0;
    for (uint32_t i = boundary->candidates.count; i-- && freed + 4 <= 4 * excess;) {
        Candidate *candidate = boundary->candidates.items[i];
        if (!candidate->crosses || candidate->is_given) continue;
        freed += candidate->size;
        candidate->size = 0;
    }
    return freed;
}

static void retreat_to_limit(Boundary *boundary, uint32_t limit) {
    for (uint32_t i = 0; i < MOST_RETREATS; i++) {
        uint32_t slots = outcome_of(boundary, true).slots;
        if (slots <= limit || !retreat(boundary, slots - limit)) return;
        boundary_cut(boundary, COMPONENT_PRICE);
    }
}

// An author's own stages are left alone for so little.
static bool fills_spare_room(Boundary *boundary, uint32_t slots) {
    if (!boundary->placement->reads_uniforms) return false;
    boundary_cut(boundary, SPARE_PRICE);
    return boundary_saving(boundary) && outcome_of(boundary, true).slots <= slots;
}

// The cut knows components but not slots, so a few prices are tried. False if no cut beats leaving things as they are.
static bool choose_cut(Boundary *boundary) {
    const Placement *p = boundary->placement;
    Outcome unraised = outcome_of(boundary, false), best = unraised;
    uint32_t limit = varying_limit(p, unraised.slots <= varying_limit(p, true));
    uint64_t best_price = 0;
    boundary_cut(boundary, COMPONENT_PRICE);
    if (unraised.slots <= limit) retreat_to_limit(boundary, limit);
    for (uint64_t price = COMPONENT_PRICE, i = 0; i < PRICES_TRIED || best.slots > limit; i++, price *= 2) {
        if (i) boundary_cut(boundary, price);
        Outcome outcome = outcome_of(boundary, true);
        bool is_useful = boundary_saving(boundary) || outcome.slots < unraised.slots;
        if (is_useful && outcome.slots <= limit && (outcome.worth > best.worth || best.slots > limit)) {
            best = outcome;
            best_price = price;
        }
        if (!boundary_saving(boundary) || i == MOST_DOUBLINGS) break;
    }
    if (fills_spare_room(boundary, best.slots)) return true;
    if (best_price) boundary_cut(boundary, best_price);
    return best_price;
}

// ---- The move

static IrInst **sources_of_varyings(Placement *p, const IrInst *end) {
    const IrIos *inputs = &p->fragment->entry->inputs;
    IrInst **copies = arena_array(&p->arena, IrInst *, p->fragment->next_id);
    for (uint32_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].builtin) continue;
        int output = index_of_location(&p->vertex->entry->outputs, inputs->items[i].location);
        copies[p->fragment->body->parameters.items[i]->id] = end->operands[output];
    }
    return copies;
}

static void move_crossings(const Graph *graph, IrInsts values) {
    Placement *p = graph->placement;
    IrInst *end = gather_returns(p->module, p->vertex);
    IrBuilder vertex = ir_builder_before(p->module, p->vertex, end);
    IrInst **copies = copy_slice(graph, values, sources_of_varyings(p, end), &vertex);
    explain_raised(graph);
    forget_moved_locals(graph);
    IrBuilder fragment = ir_builder_before(p->module, p->fragment, p->fragment->body->first);
    for (uint32_t i = 0; i < values.count; i++) {
        const Node *node = node_of(graph, values.items[i]);
        replace_by_varying(p, node, copies[i], node->origins, &fragment);
    }
    ir_update_block(p->fragment->body);
}

bool stage_raise_to_vertex(Placement *p) {
    const Graph *graph = graph_of(p, p->fragment, NULL);
    Boundary boundary = boundary_of(graph);
    protect_guards(graph);
    protect_hashes(graph);
    count_only_what_is_read(graph);
    if (!choose_cut(&boundary)) return false;

    IrInsts values = {0};
    for (uint32_t i = 0; i < boundary.candidates.count; i++) {
        const Candidate *candidate = boundary.candidates.items[i];
        candidate->node->crosses = candidate->crosses && !candidate->is_given;
        if (candidate->node->crosses) vec_push(&p->arena, &values, candidate->node->inst);
    }
    move_crossings(graph, values);
    return true;
}
