// Says why a value cannot be had in the stage that demands it, with the chain of values that leads to the conflict.
#include "stage/chain.h"
#include "stage/demand.h"
#include "stage/returns.h"

enum {
    MOST_CONFLICTS = 256, // that are looked into, since each takes a search of the whole function
    MOST_CROSSING_COMPONENTS = 2048,
};

// ---- The CPU

static void refuse_in_loop(const Graph *graph, Node *node, const char *stage, const char *help) {
    Context *context = graph->placement->context;
    Diagnostic *error = report_error(context, node->inst->span,
                                     "this value cannot come from %s, as it differs on each pass of a loop", stage);
    add_chain(graph, error, find_chain(graph, node, 0), 0);
    add_help(context, error, "%s, or give the loop a small constant count", help);
}

static bool passes_another_pin(Chain chain, const Node *pin) {
    for (const Node *node = chain.source; node && node != pin; node = chain.user[node->inst->id])
        if (node->inst->op == OP_PIN_CPU) return true;
    return false;
}

static void refuse_cpu_pin(const Graph *graph, Node *pin) {
    Placement *p = graph->placement;
    Origins origins = pin->origins & FROM_GPU ? FROM_GPU : IS_STUCK;
    Chain chain = find_chain(graph, pin, origins);
    if (passes_another_pin(chain, pin)) return;
    Diagnostic *error = report_error(p->context, pin->inst->span, "this value cannot be computed on the CPU");
    add_chain(graph, error, chain, origins);
    bool fits_a_vertex = p->render && !(pin->origins & IS_LATE);
    add_help(p->context, error, "%sremove the pin and let the compiler choose",
             fits_a_vertex ? "use `vertex(…)`, or " : "");
}

bool stage_check_cpu_pins(Placement *p, IrFunction *function) {
    uint32_t mark = p->context->diagnostics.count;
    const Graph *graph = graph_of(p, function, NULL);
    for (uint32_t i = 0, conflicts = 0; i < graph->order.count; i++) {
        Node *pin = graph->order.items[i];
        if (pin->inst->op != OP_PIN_CPU || (fits_cpu(pin->origins) && !pin->loops)) continue;
        if (conflicts++ >= MOST_CONFLICTS && has_errors_since(p->context, mark)) break;
        if (fits_cpu(pin->origins))
            refuse_in_loop(graph, pin, "the CPU", "pin the loop's result");
        else
            refuse_cpu_pin(graph, pin);
    }
    return !has_errors_since(p->context, mark);
}

// ---- The vertex stage

typedef struct {
    const Graph *graph;
    bool *is_blamed; // by id: each conflict is reported once
    uint32_t conflicts;
} Check;

static void refuse_fragment_pin(const Check *check, const IrInst *pin, const char *demander, Span span) {
    Context *context = check->graph->placement->context;
    Diagnostic *error = report_error(context, pin->span, "this value cannot wait for the fragment stage");
    add_note(context, error, span, "%s needs it per vertex", demander);
    add_help(context, error, "remove the pin, or write the expression twice and pin only the one for the colour");
}

static void check_root(Check *check, Node *root, const char *demander, Span span, const char *help) {
    const Graph *graph = check->graph;
    if (!root || !(root->origins & IS_LATE) || check->conflicts++ >= MOST_CONFLICTS) return;
    Chain chain = find_chain(graph, root, IS_LATE);
    const IrInst *blamed = chain.source->pin ? chain.source->pin : chain.source->inst;
    if (check->is_blamed[blamed->id]) return;
    check->is_blamed[blamed->id] = true;
    if (chain.source->pin) {
        refuse_fragment_pin(check, blamed, demander, span);
        return;
    }
    Diagnostic *error = report_error(graph->placement->context, span,
                                     "this value cannot be computed per vertex, as %s demands", demander);
    add_chain(graph, error, chain, IS_LATE);
    add_help(graph->placement->context, error, "%s", help);
}

static void check_outputs(Check *check) {
    const Graph *graph = check->graph;
    const IrIos *outputs = &graph->function->entry->outputs;
    IrInsts returns = returns_of(graph->placement, graph->function);
    for (uint32_t i = 0; i < returns.count; i++) {
        for (uint32_t j = 0; j < outputs->count; j++) {
            const IrInst *value = returns.items[i]->operands[j];
            if (!is_vertex_output(&outputs->items[j])) continue;
            check_root(check, node_of(graph, value), name_of_output(&outputs->items[j]),
                       value->span.start ? value->span : returns.items[i]->span,
                       "compute it from attributes, host values and what the vertex stage can read");
        }
    }
}

static void check_passes(Check *check, Node *node, const char *help) {
    if (node->loops && !(node->origins & IS_LATE) && check->conflicts++ < MOST_CONFLICTS)
        refuse_in_loop(check->graph, node, "the vertex stage", help);
}

static void check_pin(Check *check, Node *pin) {
    const char *name = pin->inst->op == OP_PIN_FLAT ? "`flat(…)`" : "`vertex(…)`";
    check_root(check, pin, name, pin->inst->span, "remove the pin and let the compiler choose");
    if (pin->is_per_fragment) check_passes(check, pin, "pin the loop's result");
}

static void check_integer_use(Check *check, Node *node) {
    check_root(check, node, "its integer index", node->inst->span,
               "wrap the index in `flat(…)` to use the first vertex's for the whole primitive");
    check_passes(check, node, "wrap the loop's result in `vertex(…)` or the per-vertex integer in `flat(…)`");
}

static void warn_of_matrix(Context *context, const Node *node) {
    const Type *type = node->inst->type;
    Diagnostic *warning =
        report_warning(context, node->inst->span, "this matrix goes to the fragment stage in %u varyings", type->count);
    add_help(context, warning,
             "apply it per vertex, by wrapping the product that the fragment stage needs in `vertex(…)`");
}

// Raising may yet bring many values within the limit that packing checks, but not this many. A matrix that differs only
// between primitives is the same however it travels, so raising may also keep it back.
static bool check_crossings(const Graph *graph) {
    Context *context = graph->placement->context;
    uint32_t components = 0;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        if (!node->crosses) continue;
        bool must_cross = node->origins & FROM_VERTICES || is_vertex_pin(node->inst->op);
        if (node->inst->type->kind == TYPE_MATRIX && must_cross) warn_of_matrix(context, node);
        components += node->inst->type->scalar_count;
        if (components <= MOST_CROSSING_COMPONENTS) continue;
        Diagnostic *error =
            report_error(context, node->inst->span, "far too many per-vertex values go to the fragment stage");
        add_help(context, error, "combine them per vertex first, inside `vertex(…)`");
        return false;
    }
    return true;
}

static void check_visibility(const Check *check, Node *node) {
    const Graph *graph = check->graph;
    Context *context = graph->placement->context;
    Diagnostic *error =
        report_error(context, node->inst->span, "the fragment stage needs %s", describe_source(graph, node, IS_HIDDEN));
    add_help(context, error, "wrap the value in `vertex(…)`, or add 'fragment' to the binding's visibility");
}

bool check_demand(const Graph *graph) {
    Placement *p = graph->placement;
    uint32_t mark = p->context->diagnostics.count;
    Check check = {graph, arena_array(&p->arena, bool, graph->function->next_id)};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        if (is_vertex_pin(node->inst->op)) check_pin(&check, node);
        if (!node->is_per_fragment) continue;
        if (node->wants_vertex) check_integer_use(&check, node);
        if (node->own & IS_HIDDEN && !node->crosses) check_visibility(&check, node);
    }
    check_outputs(&check);
    return !has_errors_since(p->context, mark) && check_crossings(graph);
}
