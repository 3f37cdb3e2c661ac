#include "stage/chain.h"

enum { MOST_NOTES = 8, LONGEST_GUESS = 32 };

static bool is_source(const Node *node, Origins origins) {
    return origins ? node->own & origins : node->inst->op == OP_PARAMETER && node->loops;
}

// Breadth first, for the shortest.
Chain find_chain(const Graph *graph, Node *start, Origins origins) {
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

// Follows one likely path first, since `explain` asks for each of its values.
Node *find_source(const Graph *graph, Node *start, Origins origins) {
    Node *node = start;
    for (uint32_t steps = 0; node && !(node->own & origins); steps++) {
        const Edge *need = node->needs;
        while (need && !(need->node->origins & origins)) need = need->next;
        if (steps == LONGEST_GUESS) return find_chain(graph, start, origins).source;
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

void add_chain(const Graph *graph, Diagnostic *error, Chain chain, Origins origins) {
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
