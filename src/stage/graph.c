// Builds the graph in one walk over the function, and then spreads origins along its edges until nothing changes.
// Origins only grow, so that ends. This is also where an op is found to commute with interpolation, or to bend it.
#include "stage/graph.h"

#include "ir/effects.h"
#include "stage/varyings.h"

enum { DEEPEST_LOOP = 31 }; // deeper ones share its bit

static uint32_t loops_around(uint32_t depth) {
    return depth >= DEEPEST_LOOP ? UINT32_MAX : (1u << depth) - 1;
}

static uint32_t innermost_loop(uint32_t depth) {
    return 1u << (depth > DEEPEST_LOOP ? DEEPEST_LOOP : depth - 1);
}

Origins origins_of(const Graph *graph, const IrInst *value) {
    if (value->id) return graph->nodes[value->id].origins;
    return value->op == OP_GLOBAL ? origins_of_global(value->global) : 0;
}

// ---- Edges

static void prepend(Graph *graph, Edge **list, Node *node) {
    Edge *edge = arena_take(&graph->placement->arena, sizeof *edge);
    *edge = (Edge){node, *list};
    *list = edge;
}

static void add_need(Graph *graph, const IrInst *user, const IrInst *value) {
    Node *from = node_of(graph, user), *to = node_of(graph, value);
    if (!to) {
        from->own |= origins_of(graph, value);
    } else if (!from->needs || from->needs->node != to) {
        prepend(graph, &from->needs, to);
        prepend(graph, &to->users, from);
    }
}

static Node *add_node(Graph *graph, IrInst *inst, uint32_t depth) {
    Node *node = node_of(graph, inst);
    node->inst = inst;
    node->depth = depth;
    vec_push(&graph->placement->arena, &graph->order, node);
    return node;
}

// By the regions that stand between it and a block around it.
static void guard(Graph *graph, Node *node, const IrBlock *outer) {
    node->own |= IS_GUARDED;
    for (const IrBlock *block = node->inst->block; block != outer && block->owner; block = block->owner->block) {
        add_need(graph, node->inst, block->owner);
        if (block->owner->op == OP_LOOP) node->loops |= innermost_loop(node_of(graph, block->owner)->depth + 1);
    }
}

// The way through each region that a jump leaves depends on the way through the next one in.
static void add_way_out(Graph *graph, const IrInst *jump, const IrInst *target) {
    for (IrInst *region = jump->block->owner; region != target && region->block->owner; region = region->block->owner)
        add_need(graph, region->block->owner, region);
}

static void add_jump(Graph *graph, const IrInst *jump) {
    const IrInsts *receivers = ir_jump_receivers(jump);
    for (uint32_t i = 0; i < jump->count; i++) add_need(graph, receivers->items[i], jump->operands[i]);
    add_way_out(graph, jump, jump->target);
}

// The guards of code in a callee, or after an early return, are not among the regions around it.
static void add_endless(Graph *graph, Node *node) {
    guard(graph, node, NULL);
    if (graph->has_returned || !graph->function->entry) node->own |= IS_STUCK;
}

static void add_block(Graph *graph, const IrBlock *block, uint32_t depth);

// A body's parameter does not need its loop: a counter has the same values however soon the loop is left.
static void add_loop_parameters(Graph *graph, const IrInst *loop, const IrBlock *block, uint32_t depth) {
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        IrInst *parameter = block->parameters.items[i];
        add_node(graph, parameter, depth)->loops = innermost_loop(depth);
        add_need(graph, parameter, block == ir_block(loop, BLOCK_BODY) ? loop->operands[i] : loop);
    }
}

static void add_region(Graph *graph, IrInst *region, uint32_t depth) {
    Node *node = add_node(graph, region, depth);
    bool is_loop = region->op == OP_LOOP;
    if (!is_loop && region->count) add_need(graph, region, region->operands[0]);
    if (is_loop && !ir_loop_ends(region)) add_endless(graph, node);
    for (uint32_t i = 0; i < region->region->blocks.count; i++) {
        add_loop_parameters(graph, region, ir_block(region, i), depth + 1);
        add_block(graph, ir_block(region, i), depth + is_loop);
    }
    for (uint32_t i = 0; i < region->region->results.count; i++) {
        add_node(graph, region->region->results.items[i], depth);
        add_need(graph, region->region->results.items[i], region);
    }
}

// A local variable stands for all that is ever written to it.
static void add_writes(Graph *graph, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++) {
        if (!(ir_operand_use(inst, i) & EFFECT_WRITES)) continue;
        const IrInst *root = ir_root(inst->operands[i]);
        if (root->op == OP_VAR) add_need(graph, root, inst);
    }
}

// No one can see what happens to a local variable, so only the regions that it is declared outside of matter.
static void add_effects(Graph *graph, Node *node) {
    const IrInst *inst = node->inst;
    Effects effects = ir_effects(inst);
    if (effects & EFFECT_MAY_NOT_END) add_endless(graph, node);
    if (effects & EFFECT_WRITES) add_writes(graph, inst);
    const IrInst *place = inst->op == OP_LOAD || inst->op == OP_STORE ? ir_root(inst->operands[0]) : inst;
    if (place->op == OP_VAR) {
        guard(graph, node, place->block);
        node->own |= FROM_VARIABLE;
        return;
    }
    if (!(effects & ~(Effects)EFFECT_MAY_NOT_END)) return;
    guard(graph, node, NULL);
    node->own |= IS_LATE;
    if (effects & EFFECTS_SEEN) vec_push(&graph->placement->arena, &graph->effects, node);
}

// An input or a load is no op that could be kept back.
static void add_fragment_pin(Graph *graph, Node *pin) {
    Node *held = node_of(graph, pin->inst->operands[0]);
    pin->own |= IS_LATE;
    pin->pin = pin->inst;
    if (!held || held->inst->op == OP_PARAMETER || held->inst->op == OP_LOAD) return;
    held->own |= IS_LATE;
    held->pin = pin->inst;
}

static void add_inst(Graph *graph, IrInst *inst, uint32_t depth) {
    Node *node = add_node(graph, inst, depth);
    for (uint32_t i = 0; i < inst->count; i++) add_need(graph, inst, inst->operands[i]);
    add_effects(graph, node);
    if (inst->op == OP_CALL) node->own |= graph->placement->summaries[inst->callee->id].origins;
    if (inst->op == OP_PIN_FRAGMENT) add_fragment_pin(graph, node);
    if (is_vertex_pin(inst->op)) node->own |= FROM_INSTANCE;
    if (inst->op == OP_RETURN && inst->block->owner) {
        add_way_out(graph, inst, NULL);
        graph->has_returned = true;
    }
}

static void add_block(Graph *graph, const IrBlock *block, uint32_t depth) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        if (ir_is_region(inst))
            add_region(graph, inst, depth);
        else if (ir_is_jump(inst))
            add_jump(graph, inst);
        else if (inst->op == OP_LOCAL)
            vec_push(&graph->placement->arena, &graph->markers, inst);
        else if (inst->op != OP_UNREACHABLE)
            add_inst(graph, inst, depth);
    }
}

// ---- Origins

// `varying` has a bit for each interpolated operand.
static bool is_linear_in(Op op, uint32_t varying) {
    enum { FIRST = 1, SECOND = 2, THIRD = 4, FIRST_TWO = FIRST | SECOND };
    switch (OPS[op].linearity) {
    case LINEAR_IN_ALL: return true;
    case LINEAR_IN_ANY_ONE: return !(varying & (varying - 1));
    case LINEAR_IN_FIRST: return !(varying & ~FIRST);
    case LINEAR_IN_FIRST_TWO: return !(varying & ~FIRST_TWO);
    case LINEAR_IN_ENDS_OR_WEIGHT: return !(varying & ~FIRST_TWO) || varying == THIRD;
    case LINEAR_IN_ONE_FACTOR_AND_LAST: return (varying & FIRST_TWO) != FIRST_TWO;
    default: return false;
    }
}

// These only pass data on. Their indices and conditions are no floats, so are bent if they come from interpolation.
static bool only_moves_data(const IrInst *inst) {
    return (inst->op >= OP_VAR && inst->op <= OP_STORE) || inst->op == OP_INSERT || inst->op == OP_RESULT ||
           is_pin(inst->op) || ir_is_region(inst);
}

// The rasteriser gives a fragment a weighted mean of three vertex values. An op may run before that mean exactly when
// it commutes with it: `a * k` does if k is the same at all three vertices, and `a * b` or `normalize(a)` does not.
static bool commutes_with_interpolation(const Graph *graph, const Node *node) {
    const IrInst *inst = node->inst;
    if (type_scalar_of(inst->type) && !type_is_float(inst->type)) return false;
    if (node_is_input(node) || only_moves_data(inst)) return true;
    uint32_t varying = 0;
    for (uint32_t i = 0; i < inst->count && i < MOST_OP_OPERANDS; i++)
        if (origins_of(graph, inst->operands[i]) & FROM_INTERPOLATED) varying |= 1u << i;
    return is_linear_in(inst->op, varying);
}

// True if that taught it something.
static bool take_from(const Graph *graph, Node *node, Origins origins, uint32_t loops) {
    Origins old_origins = node->origins;
    uint32_t old_loops = node->loops;
    node->origins |= origins;
    node->loops |= loops & loops_around(node->depth);
    if (origins & FROM_INTERPOLATED && !(node->origins & IS_BENT) && !commutes_with_interpolation(graph, node)) {
        node->own |= IS_BENT;
        node->origins |= IS_BENT;
    }
    return node->origins != old_origins || node->loops != old_loops;
}

// Goes through the text once, and then again through what loops and variables carry backwards.
static void spread_origins(Graph *graph) {
    Arena *arena = &graph->placement->arena;
    Nodes queue = {0};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        graph->order.items[i]->is_queued = true;
        vec_push(arena, &queue, graph->order.items[i]);
    }
    for (uint32_t i = 0; i < queue.count; i++) {
        Node *node = queue.items[i];
        node->is_queued = false;
        take_from(graph, node, node->own, 0);
        for (Edge *user = node->users; user; user = user->next) {
            if (!take_from(graph, user->node, node->origins, node->loops) || user->node->is_queued) continue;
            user->node->is_queued = true;
            vec_push(arena, &queue, user->node);
        }
    }
}

// `if (n > 0) for (i = 0; i < n - 1; i++)` provably ends, but with an unsigned n of 0 only after four billion passes.
// So a loop that the host counts keeps the guards that the host decides. True if there is one.
static bool guard_counted_loops(Graph *graph) {
    bool has_guarded = false;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Node *loop = graph->order.items[i];
        if (loop->inst->op != OP_LOOP || !(loop->origins & FROM_HOST) || !fits_cpu(loop->origins)) continue;
        for (IrInst *region = loop->inst->block->owner; region; region = region->block->owner) {
            const Node *guard = node_of(graph, region);
            if (region->op == OP_LOOP || guard->loops || !fits_cpu(guard->origins)) continue;
            add_need(graph, loop->inst, region);
            loop->own |= IS_GUARDED;
            has_guarded = true;
        }
    }
    return has_guarded;
}

static Origins origins_of_input(const Placement *p, Stage stage, const IrIo *input) {
    if (stage == STAGE_FRAGMENT) return input->builtin ? IS_LATE : origins_of_varying(p, input);
    if (input->is_per_instance || atom_is(input->builtin, "instance_index")) return FROM_INSTANCE;
    if (input->builtin && !atom_is(input->builtin, "vertex_index")) return IS_LATE;
    return type_is_float(input->type) ? FROM_PERSPECTIVE : FROM_FLAT;
}

Graph *graph_of(Placement *p, IrFunction *function, const Origins *parameters) {
    const IrEntry *entry = function->entry;
    Graph *graph = arena_new(&p->arena, Graph);
    *graph = (Graph){.placement = p, .function = function, .nodes = arena_array(&p->arena, Node, function->next_id)};
    for (uint32_t i = 0; i < function->body->parameters.count; i++) {
        Node *node = add_node(graph, function->body->parameters.items[i], 0);
        node->own = parameters ? parameters[i]
                    : entry    ? origins_of_input(p, entry->stage, &entry->inputs.items[i])
                               : IS_LATE;
    }
    add_block(graph, function->body, 0);
    spread_origins(graph);
    if (guard_counted_loops(graph)) spread_origins(graph);
    return graph;
}

// ---- Walks

void graph_walk(const Graph *graph, Node *start, bool (*visit)(void *user, Node *node), void *user) {
    if (!start || !visit(user, start)) return;
    Arena *arena = &graph->placement->arena;
    Nodes stack = {0};
    vec_push(arena, &stack, start);
    while (stack.count)
        for (Edge *need = stack.items[--stack.count]->needs; need; need = need->next)
            if (visit(user, need->node)) vec_push(arena, &stack, need->node);
}

static bool mark_live(void *user, Node *node) {
    (void)user;
    if (node->is_live) return false;
    return node->is_live = true;
}

void graph_mark_live(const Graph *graph) {
    for (uint32_t i = 0; i < graph->effects.count; i++) graph_walk(graph, graph->effects.items[i], mark_live, NULL);
}
