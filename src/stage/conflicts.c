// Says why a value cannot be had in the stage that demands it, with the chain of values that leads to the conflict.
#include "base/diagnostic.h"
#include "stage/demand.h"
#include "stage/returns.h"

enum { MOST_NOTES = 8, MOST_CROSSING_COMPONENTS = 2048 };

// ---- Chains

typedef struct {
    Node *source;
    Node **user; // by id: the next node on the way back to the start
} Chain;

static bool is_source(const Node *node, Origins origins) {
    return origins ? node->own & origins : node->inst->op == OP_PARAMETER && node->loops;
}

// Breadth first, for the shortest. With no origins, it leads to a variable that a loop changes.
static Chain find_chain(const Graph *graph, Node *start, Origins origins) {
    Arena *arena = &graph->placement->arena;
    Chain chain = {.user = arena_array(arena, Node *, graph->function->next_id)};
    Nodes queue = {0};
    vec_push(arena, &queue, start);
    for (uint32_t i = 0; i < queue.count && !chain.source; i++) {
        Node *node = queue.items[i];
        if (is_source(node, origins)) chain.source = node;
        for (Edge *need = node->needs; need; need = need->next) {
            if (need->node == start || chain.user[need->node->inst->id]) continue;
            chain.user[need->node->inst->id] = node;
            vec_push(arena, &queue, need->node);
        }
    }
    return chain;
}

Node *find_source(const Graph *graph, Node *start, Origins origins) {
    Node *node = start;
    for (uint32_t steps = 0; node && !(node->own & origins); steps++) {
        const Edge *need = node->needs;
        while (need && !(need->node->origins & origins)) need = need->next;
        if (steps == MOST_NOTES * 4) return find_chain(graph, start, origins).source;
        node = need ? need->node : NULL;
    }
    return node;
}

static const char *describe_input(const Graph *graph, const IrInst *parameter) {
    static const char *const BUILTINS[][2] = {{"position", "$fragCoord"},
                                              {"front_facing", "$frontFacing"},
                                              {"vertex_index", "$vertexIndex"},
                                              {"instance_index", "$instanceIndex"}};
    Arena *arena = &graph->placement->context->arena;
    const IrEntry *entry = graph->function->entry;
    if (!entry) return text_format(arena, "the parameter `%s`", parameter->name ? parameter->name->text : "_");
    const IrIo *input = &entry->inputs.items[parameter->index];
    for (uint32_t i = 0; i < COUNT_OF(BUILTINS) && graph->placement->reads_uniforms; i++)
        if (atom_is(input->builtin, BUILTINS[i][0])) return text_format(arena, "`%s`", BUILTINS[i][1]);
    if (input->builtin) return text_format(arena, "the builtin `%s`", input->builtin->text);
    return text_format(arena, "the %s `%s`", entry->stage == STAGE_FRAGMENT ? "varying" : "attribute",
                       input->name->text);
}

static const char *describe_global(Arena *arena, const IrGlobal *global, Origins origins) {
    const char *name = global->name ? global->name->text : "_";
    if (global->space == SPACE_PRIVATE || global->space == SPACE_WORKGROUP)
        return text_format(arena, "the variable `%s`", name);
    if (origins == IS_LATE) return text_format(arena, "`%s`, which the vertex stage may not read", name);
    if (origins == IS_HIDDEN) return text_format(arena, "`%s`, which the fragment stage cannot see", name);
    return text_format(arena, "`%s`, which is on the GPU", name);
}

static const char *describe_op(Arena *arena, const IrInst *inst) {
    if (inst->op == OP_CALL) return text_format(arena, "the call to `%s`", inst->callee->name->text);
    if (inst->op == OP_PARAMETER) return "a value that changes in a loop";
    if (inst->op == OP_LOOP) return "a loop that might not end";
    if (inst->op == OP_CONVERT) return "a conversion";
    if (is_vertex_pin(inst->op)) return inst->op == OP_PIN_FLAT ? "`flat(…)`" : "`vertex(…)`";
    if (op_has(inst->op, OP_FRAGMENT_ONLY) && OPS[inst->op].wgsl)
        return text_format(arena, "`%s`, which exists only per fragment", OPS[inst->op].wgsl);
    return OPS[inst->op].wgsl ? text_format(arena, "`%s`", OPS[inst->op].wgsl) : "memory that can change";
}

const char *describe_source(const Graph *graph, const Node *source, Origins origins) {
    Arena *arena = &graph->placement->context->arena;
    const IrInst *inst = source->inst;
    if (node_is_input(source)) return describe_input(graph, inst);
    if (source->pin && origins & IS_LATE) return "`fragment(…)`";
    for (uint32_t i = 0; i < inst->count; i++) {
        const IrInst *root = ir_root(inst->operands[i]);
        if (root->op == OP_GLOBAL && origins_of(graph, root) & origins)
            return describe_global(arena, root->global, origins);
    }
    return describe_op(arena, inst);
}

// A note for each named value on the way, from the start to the source.
static void add_chain(const Graph *graph, Diagnostic *error, Chain chain, Origins origins) {
    Context *context = graph->placement->context;
    if (!chain.source) return;
    Nodes named = {0};
    for (Node *node = chain.user[chain.source->inst->id]; node; node = chain.user[node->inst->id])
        if (node->inst->name && node->inst->span.start != error->span.start)
            vec_push(&graph->placement->arena, &named, node);
    const char *source = describe_source(graph, chain.source, origins);
    for (uint32_t i = named.count < MOST_NOTES ? named.count : MOST_NOTES; i--;) {
        const IrInst *value = named.items[i]->inst;
        if (i)
            add_note(context, error, value->span, "`%s` depends on `%s`", value->name->text,
                     named.items[i - 1]->inst->name->text);
        else
            add_note(context, error, value->span, "`%s` depends on %s", value->name->text, source);
    }
    Span span = node_is_input(chain.source) ? error->span : chain.source->inst->span;
    if (!named.count) add_note(context, error, span, "it depends on %s", source);
}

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
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *pin = graph->order.items[i];
        if (pin->inst->op != OP_PIN_CPU) continue;
        if (!fits_cpu(pin->origins))
            refuse_cpu_pin(graph, pin);
        else if (pin->loops)
            refuse_in_loop(graph, pin, "the CPU", "pin the loop's result");
    }
    return !has_errors_since(p->context, mark);
}

// ---- The vertex stage

typedef struct {
    const Graph *graph;
    bool *is_blamed; // by id: each conflict is reported once
} Check;

static void refuse_fragment_pin(const Check *check, const IrInst *pin, const char *demander, Span span) {
    Context *context = check->graph->placement->context;
    Diagnostic *error = report_error(context, pin->span, "this value cannot wait for the fragment stage");
    add_note(context, error, span, "%s needs it per vertex", demander);
    add_help(context, error, "remove the pin, or write the expression twice and pin only the one for the colour");
}

static void check_root(const Check *check, Node *root, const char *demander, Span span, const char *help) {
    const Graph *graph = check->graph;
    if (!root || !(root->origins & IS_LATE)) return;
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

static void check_outputs(const Check *check) {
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

static void check_pin(const Check *check, Node *pin) {
    const char *name = pin->inst->op == OP_PIN_FLAT ? "`flat(…)`" : "`vertex(…)`";
    check_root(check, pin, name, pin->inst->span, "remove the pin and let the compiler choose");
    if (pin->loops && pin->is_per_fragment && !(pin->origins & IS_LATE))
        refuse_in_loop(check->graph, pin, "the vertex stage", "pin the loop's result");
}

static void check_integer_use(const Check *check, Node *node) {
    check_root(check, node, "its integer index", node->inst->span,
               "wrap the index in `flat(…)` to use the first vertex's for the whole primitive");
    if (node->loops && !(node->origins & IS_LATE))
        refuse_in_loop(check->graph, node, "the vertex stage",
                       "wrap the loop's result in `vertex(…)` or the per-vertex integer in `flat(…)`");
}

static void warn_of_matrix(Context *context, const Node *node) {
    const Type *type = node->inst->type;
    add_help(
        context,
        report_warning(context, node->inst->span, "this matrix goes to the fragment stage in %u varyings", type->count),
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
        add_help(context,
                 report_error(context, node->inst->span, "far too many per-vertex values go to the fragment stage"),
                 "combine them per vertex first, inside `vertex(…)`");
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
