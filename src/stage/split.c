// Splits a renderFn into a vertex and a fragment function, as demand.c has marked it. This gives it its meaning, and so
// runs with `--place off` too.
//
// The vertex function is new: a slice that computes the vertex outputs and the values that cross. The renderFn itself
// becomes the fragment function. It loses the vertex outputs, and reads each crossing value from a varying, which
// leaves the code that computed them there dead.
#include "stage/demand.h"
#include "stage/locals.h"
#include "stage/returns.h"
#include "stage/slice.h"
#include "stage/varyings.h"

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
