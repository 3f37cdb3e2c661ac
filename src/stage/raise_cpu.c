// Raises what depends only on host values and constants to the CPU.
//
// Such a value is the same in every invocation and in whichever function it stands, so all functions share one minimum
// cut, in which equal values are one candidate. Host values and `cpu(…)` must cross. Anything else crosses if the work
// that it saves is worth its room in the uniform block: `viewProj * model` is, and `-level` beside `level` is not,
// unless it fits in the padding.
#include "stage/locals.h"
#include "stage/slice.h"
#include "stage/uniforms.h"

enum {
    COMPONENT_PRICE = ONE_ADDITION * 3 / 2,
    PADDING_PRICE = ONE_ADDITION / 2,
    LEAST_COST = 2, // so that an op that the table calls free, as `transpose`, rises where it takes no more room
};

typedef struct {
    Placement *p;
    Boundary boundary;
    Map equal_values; // a hash to the first candidate that has it
    bool *is_reader;  // by IrFunction.id
    IrFunctions readers;
} Raiser;

// ---- Host values

static bool is_host_load(const IrInst *inst) {
    return inst->op == OP_LOAD && is_host_global(inst->operands[0]);
}

static bool is_part_of_host_value(const IrInst *inst) {
    while (inst->op == OP_EXTRACT && ir_is_constant(inst->operands[1])) inst = inst->operands[0];
    return is_host_load(inst);
}

// ---- Candidates

static bool may_rise(const Placement *p, const Node *node) {
    if (node->inst->op == OP_PIN_CPU) return true;
    if (!p->reads_uniforms) return false;
    return p->raises ? fits_cpu(node->origins) && node->inst->op != OP_RETURN : is_part_of_host_value(node->inst);
}

static bool must_rise(const Placement *p, const Node *node) {
    const IrInst *inst = node->inst;
    if (inst->op == OP_CALL) return stage_reads_host(p, inst->callee) && node_can_cross(node);
    return inst->op == OP_PIN_CPU || is_host_load(inst) || map_get(&p->tables, inst);
}

// A constant, a global or a candidate; NULL where equal operands cannot be told.
static const void *identity_of(const Graph *graph, const IrInst *value) {
    return value->id ? (const void *)node_of(graph, value)->candidate : value;
}

typedef struct {
    Candidate *candidate;
    const void **operands;
} Known;

static bool is_same_value(const Known *known, const IrInst *inst, const void *const *operands) {
    return ir_is_same_op(known->candidate->node->inst, inst) &&
           !memcmp(known->operands, operands, inst->count * sizeof *operands);
}

static Candidate *candidate_for(Raiser *r, const Graph *graph, Node *node) {
    const IrInst *inst = node->inst;
    if (!inst->count || !node_can_cross(node) || node->origins & IS_GUARDED) return boundary_add(&r->boundary, node);
    const void **operands = arena_array(&r->p->arena, const void *, inst->count);
    uint64_t hash = hash_mix(inst->op, inst->op == OP_CALL ? inst->callee->id : inst->index);
    for (uint32_t i = 0; i < inst->count; i++) {
        operands[i] = identity_of(graph, inst->operands[i]);
        if (!operands[i]) return boundary_add(&r->boundary, node);
        hash = hash_mix(hash, key_of(operands[i]));
    }
    MapValue *slot = map_slot(&r->p->arena, &r->equal_values, hash_mix(hash, inst->type->id) | 1);
    Known *known = slot->pointer;
    if (known && is_same_value(known, inst, operands)) return known->candidate;
    slot->pointer = known = arena_new(&r->p->arena, Known);
    *known = (Known){boundary_add(&r->boundary, node), operands};
    return known->candidate;
}

static void add_reader(Raiser *r, IrFunction *function) {
    bool has_work = stage_has_pins(r->p, function) || (r->p->reads_uniforms && stage_reads_host(r->p, function));
    if (r->is_reader[function->id] || !has_work) return;
    r->is_reader[function->id] = true;
    vec_push(&r->p->arena, &r->readers, function);
}

// Also finds the callees that shaders may go on calling.
static const Graph *add_candidates(Raiser *r, IrFunction *function) {
    const Graph *graph = graph_of(r->p, function, NULL);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        if (!may_rise(r->p, node)) continue;
        node->candidate = candidate_for(r, graph, node);
        node->candidate->is_given = must_rise(r->p, node);
        if (!regroups(node->inst) && !node->candidate->cost) node->candidate->cost = LEAST_COST;
    }
    link_candidates(graph);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        if (node->inst->op == OP_CALL && node->is_live && !(node->candidate && node->candidate->is_given))
            add_reader(r, node->inst->callee);
    }
    return graph;
}

// ---- The choice

static uint64_t block_size_at(Boundary *boundary, uint64_t price) {
    boundary_cut(boundary, price);
    return block_size(boundary);
}

static void bar_new_vectors(const Boundary *boundary) {
    for (uint32_t i = 0; i < boundary->candidates.count; i++) {
        Candidate *candidate = boundary->candidates.items[i];
        if (candidate->stays && candidate->size > 1) candidate->size = 0;
    }
}

// The padding goes to all the cheap ops, or else to the scalar ones, if they fit. False if nothing crosses.
static bool choose_cut(Boundary *boundary) {
    uint64_t size = block_size_at(boundary, COMPONENT_PRICE);
    if (block_size_at(boundary, PADDING_PRICE) <= size) return size;
    boundary_cut(boundary, COMPONENT_PRICE);
    bar_new_vectors(boundary);
    if (block_size_at(boundary, PADDING_PRICE) > size) boundary_cut(boundary, COMPONENT_PRICE);
    return size;
}

static void copy_crossings(const Graph *graph, CpuValues *all, IrBuilder *section) {
    Arena *arena = &graph->placement->arena;
    IrInsts values = {0};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        node->crosses = node->candidate && node->candidate->crosses;
        if (node->crosses && node->candidate->node == node) vec_push(arena, &values, node->inst);
    }
    IrInst **copies = copy_slice(graph, values, arena_array(arena, IrInst *, graph->function->next_id), section);
    for (uint32_t i = 0; i < values.count; i++)
        vec_push(arena, &all->members, (CpuValue){node_of(graph, values.items[i])->candidate, copies[i]});
    explain_cpu(graph);
    forget_moved_locals(graph);
}

CpuValues *stage_raise_to_cpu(Placement *p) {
    Raiser r = {p, {.placement = p}, .is_reader = arena_array(&p->arena, bool, p->module->functions.count)};
    CpuValues *values = arena_new(&p->arena, CpuValues);
    if (p->reads_uniforms) read_whole_inputs(p);
    for (uint32_t i = 0; i < p->functions.count; i++)
        if (p->functions.items[i]->entry || p->functions.items[i]->is_exported) add_reader(&r, p->functions.items[i]);
    for (uint32_t i = 0; i < r.readers.count; i++) {
        const Graph *graph = add_candidates(&r, r.readers.items[i]);
        vec_push(&p->arena, &values->readers, graph);
    }
    if (!choose_cut(&r.boundary)) return NULL;

    IrFunction *section = ir_function_new(p->module, intern_text(p->context, "cpu_section"), p->module->span);
    IrBuilder b = ir_builder_at_end(p->module, section, section->body);
    for (uint32_t i = 0; i < values->readers.count; i++) copy_crossings(values->readers.items[i], values, &b);
    return_members(p, values, &b);
    p->module->cpu_section = section;
    return values;
}
