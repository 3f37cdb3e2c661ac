// Splits a renderFn into a vertex and a fragment function. This gives it its meaning, and runs with `--place off` too.
//
// Demand flows back from the outputs and the pins:
//   1. What the vertex outputs and `vertex(…)` and `flat(…)` depend on is computed per vertex.
//   2. What only the fragment outputs and the writes depend on is computed per fragment.
//   3. A value that both need crosses as a varying. This is about one value, not one spelling, so nothing may have
//      merged equal values yet. One that is the same for the whole draw, or changes in a loop, is computed in both.
//   4. An integer cannot be interpolated, so indexing with a per-vertex one and converting it explicitly are demanded
//      per vertex. Any other use sees it flat.
#include "stage/demand.h"

#include "ir/effects.h"
#include "stage/locals.h"
#include "stage/slice.h"
#include "stage/varyings.h"

enum { MOST_COMPARED = 256 };

const char *name_of_output(const IrIo *output) {
    if (atom_is(output->builtin, "position")) return "`$position`";
    return atom_is(output->builtin, "clip_distances") ? "`$clipDistances`" : "`$pointSize`";
}

// ---- Several returns

// Whether two values are the same pure expression of the same values.
static bool are_alike(const IrInst *a, const IrInst *b, uint32_t *budget) {
    if (a == b) return true;
    if (!*budget || !a->count || a->op != b->op || a->type != b->type || a->count != b->count) return false;
    --*budget;
    if (a->op == OP_CALL ? a->callee != b->callee : a->index != b->index) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!are_alike(a->operands[i], b->operands[i], budget)) return false;
    return ir_is_pure(a);
}

static bool returns_agree(IrInsts returns, const IrIos *outputs) {
    for (uint32_t i = 0; i < outputs->count; i++) {
        for (uint32_t j = 1; j < returns.count && is_vertex_output(&outputs->items[i]); j++) {
            uint32_t budget = MOST_COMPARED;
            if (!are_alike(returns.items[0]->operands[i], returns.items[j]->operands[i], &budget)) return false;
        }
    }
    return returns.count;
}

// A return inside a loop may give a value of one pass, which only the loop's result can carry out.
static bool is_in_loop(const IrInst *inst) {
    for (const IrInst *region = inst->block->owner; region; region = region->block->owner)
        if (region->op == OP_LOOP) return true;
    return false;
}

static IrInst *deciding_return(IrInsts returns) {
    for (uint32_t i = 0; i < returns.count; i++)
        if (!is_in_loop(returns.items[i])) return returns.items[i];
    return NULL;
}

bool stage_settle_returns(Placement *p) {
    IrInsts returns = returns_of(p, p->render);
    if (deciding_return(returns) && returns_agree(returns, &p->render->entry->outputs)) return false;
    gather_returns(p->module, p->render);
    return true;
}

// ---- Marking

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
    return node && is_aggregate(value->type) && differs_between_stages(node) && !node->loops &&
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
        return inst->index && !type_is_float(first->type) && type_is_float(inst->type) &&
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

// ---- The split

static const Atom *name_of_stage(Placement *p, const char *stage) {
    return intern_text(p->context, text_format(&p->arena, "%s_%s", p->module->name->text, stage));
}

// Takes the renderFn's place in the module, so that it comes first in the text.
static IrFunction *new_vertex_function(Placement *p) {
    IrFunction *render = p->render, *vertex = ir_function_new(p->module, name_of_stage(p, "vertex"), render->span);
    uint32_t first = render->id, last = vertex->id;
    p->module->functions.items[vertex->id = first] = vertex;
    p->module->functions.items[render->id = last] = render;
    vertex->entry = arena_new(&p->context->arena, IrEntry);
    vertex->entry->stage = STAGE_VERTEX;
    for (uint32_t i = 0; i < render->diagnostic_filters.count; i++)
        vec_push(&p->context->arena, &vertex->diagnostic_filters, render->diagnostic_filters.items[i]);
    return vertex;
}

// Gives the copies that a slice starts from.
static IrInst **copy_attributes(const Graph *graph, IrBuilder *b) {
    Placement *p = graph->placement;
    IrInst **copies = arena_array(&p->arena, IrInst *, p->render->next_id);
    for (uint32_t i = 0; i < p->render->body->parameters.count; i++) {
        const IrInst *parameter = p->render->body->parameters.items[i];
        const IrIo *input = &p->render->entry->inputs.items[i];
        if (!node_of(graph, parameter)->is_per_vertex) continue;
        copies[parameter->id] = ir_add_parameter(b, b->block, parameter->type);
        copies[parameter->id]->name = parameter->name ? parameter->name : input->name;
        vec_push(&p->context->arena, &p->vertex->entry->inputs, *input);
    }
    return copies;
}

// Gives the copy of each vertex output and each crossing, by id.
static IrInst **copy_vertex_values(const Graph *graph, const IrInst *end, IrBuilder *b) {
    Placement *p = graph->placement;
    bool *is_output = arena_array(&p->arena, bool, p->render->next_id);
    for (uint32_t i = 0; i < end->count; i++)
        is_output[end->operands[i]->id] |= is_vertex_output(&p->render->entry->outputs.items[i]);
    IrInsts values = {0};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        if (node->crosses || is_output[node->inst->id]) vec_push(&p->arena, &values, node->inst);
    }
    IrInst **results = copy_slice(graph, values, copy_attributes(graph, b), b);
    IrInst **by_id = arena_array(&p->arena, IrInst *, p->render->next_id);
    for (uint32_t i = 0; i < values.count; i++) by_id[values.items[i]->id] = results[i];
    return by_id;
}

static void move_vertex_outputs(Placement *p, const IrInst *end, IrInst *const *copies, IrBuilder *b) {
    const IrIos *outputs = &p->render->entry->outputs;
    bool *is_moved = arena_array(&p->arena, bool, outputs->count);
    IrInst *vertex_end = ir_emit(b, OP_RETURN, NULL, NULL, 0);
    for (uint32_t i = 0; i < outputs->count; i++) {
        IrIo output = outputs->items[i];
        is_moved[i] = is_vertex_output(&output);
        if (!is_moved[i]) continue;
        output.is_invariant = atom_is(output.builtin, "position");
        vec_push(&p->context->arena, &p->vertex->entry->outputs, output);
        ir_add_operand(b, vertex_end, end->operands[i]->id ? copies[end->operands[i]->id] : end->operands[i]);
    }
    remove_outputs(p, p->render, is_moved);
}

static Origins qualifier_of(const Placement *p, const Node *node) {
    bool is_flat = node->inst->op == OP_PIN_FLAT;
    if (!(node->origins & FROM_VERTICES) && !(is_flat && p->is_for_webgl)) return FROM_INSTANCE;
    return is_flat ? FROM_FLAT : FROM_PERSPECTIVE;
}

// An attribute that does not cross has only dead uses left.
static void read_varyings(const Graph *graph, IrInst *const *copies) {
    Placement *p = graph->placement;
    IrBuilder b = ir_builder_before(p->module, p->fragment, p->fragment->body->first);
    Nodes attributes = {0};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        if (node->crosses) replace_by_varying(p, node, copies[node->inst->id], qualifier_of(p, node), &b);
        if (node_is_input(node) && node->is_per_vertex) vec_push(&p->arena, &attributes, node);
    }
    bool *is_attribute = arena_array(&p->arena, bool, p->fragment->entry->inputs.count);
    for (uint32_t i = 0; i < attributes.count; i++) {
        IrInst *attribute = attributes.items[i]->inst;
        is_attribute[attribute->index] = true;
        if (!attribute->replacement) ir_replace(attribute, ir_zero(&b, attribute->type));
    }
    remove_inputs(p->fragment, is_attribute);
    ir_update_block(p->fragment->body);
}

static bool needs_fragment_stage(const Graph *graph) {
    for (uint32_t i = 0; i < graph->effects.count; i++)
        if (graph->effects.items[i]->inst->op != OP_RETURN) return true;
    return graph->function->entry->outputs.count;
}

bool stage_split_render_function(Placement *p) {
    const Graph *graph = graph_of(p, p->render, NULL);
    mark_demand(graph);
    if (!check_demand(graph)) return false;
    explain_demand(graph);

    const IrInst *end = deciding_return(returns_of(p, p->render));
    p->vertex = new_vertex_function(p);
    IrBuilder b = ir_builder_at_end(p->module, p->vertex, p->vertex->body);
    b.span = end->span;
    IrInst **copies = copy_vertex_values(graph, end, &b);
    move_vertex_outputs(p, end, copies, &b);
    if (needs_fragment_stage(graph)) {
        p->fragment = p->render;
        p->fragment->name = name_of_stage(p, "fragment");
        p->fragment->entry->stage = STAGE_FRAGMENT;
        forget_moved_locals(graph);
        read_varyings(graph, copies);
    } else {
        p->render->entry = NULL;
    }
    p->render = NULL;
    return true;
}
