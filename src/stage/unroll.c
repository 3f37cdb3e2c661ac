// Unrolls short counted loops, since a value that changes from pass to pass cannot cross between stages.
//
//     for (let i = 0; i < 4; i++) sum += shade(view * lights[i].position, normal);
//
// Unrolled, the four products are the CPU's, and a loop over constants alone folds away. A loop is also unrolled for a
// pin in it, or a value that both shaders need. That bears on what a renderFn means, so the choice is the same with
// `--place off`.
#include "ir/clone.h"
#include "ir/fold.h"
#include "stage/demand.h"

enum {
    MOST_PASSES = 64,
    MOST_PASSES_FOR_SPEED = 16,
    LARGEST_FOR_SPEED = 4000, // instructions, once unrolled
    LARGEST_FUNCTION = 100000,
    WORTHWHILE_COST = 4,
    DEEPEST_COUNTER = 4,
};

// ---- Counting

typedef struct {
    Types *types;
    const IrInst *loop;
    const IrInst *test; // the branch that leaves it
    bool leaves_if;
    const IrInst *counter;
    const Constant *value; // of the counter, now
} Count;

// NULL unless the value follows from the counter and constants.
static const Constant *evaluate(const Count *count, const IrInst *value, uint32_t depth) {
    if (ir_is_constant(value)) return value->constant;
    if (value == count->counter) return count->value;
    if (!depth || !value->count || value->count > 2 || !op_has(value->op, OP_IS_CONST)) return NULL;
    const Constant *operands[2];
    for (uint32_t i = 0; i < value->count; i++)
        if (!(operands[i] = evaluate(count, value->operands[i], depth - 1))) return NULL;
    return fold_op(count->types, value->op, value->type, operands, value->count, value->index, FOLD_AS_RUN_TIME);
}

static const Constant *next_value(const Count *count) {
    const IrInst *repeat = ir_block(count->loop, BLOCK_CONTINUING)->last;
    return evaluate(count, repeat->operands[count->counter->index], DEEPEST_COUNTER);
}

// Only the body's first region is sure to run on every pass.
static bool find_test(Count *count) {
    const IrInst *test = ir_block(count->loop, BLOCK_BODY)->first;
    while (test && !ir_is_region(test)) test = test->next;
    if (!test || test->op != OP_IF || ir_block(count->loop, BLOCK_CONTINUING)->last->op != OP_REPEAT) return false;
    for (uint32_t arm = BLOCK_THEN; arm <= BLOCK_OTHERWISE; arm++) {
        const IrInst *first = ir_block(test, arm)->first;
        while (first->op == OP_LOCAL) first = first->next;
        if (first->op != OP_EXIT || first->target != count->loop) continue;
        count->test = test;
        count->leaves_if = arm == BLOCK_THEN;
        return true;
    }
    return false;
}

// The passes that get past the test, or -1.
static int passes_counted_by(Count count) {
    for (int passes = 0; passes <= MOST_PASSES && count.value; passes++, count.value = next_value(&count)) {
        const Constant *condition = evaluate(&count, count.test->operands[0], DEEPEST_COUNTER);
        if (!condition) break;
        if (condition->integer == count.leaves_if) return passes;
    }
    return -1;
}

static int count_passes(Count *count) {
    const IrInst *loop = count->loop;
    if (!find_test(count)) return -1;
    for (uint32_t i = 0; i < loop->count; i++) {
        if (!ir_is_constant(loop->operands[i])) continue;
        count->counter = ir_block(loop, BLOCK_BODY)->parameters.items[i];
        count->value = loop->operands[i]->constant;
        int passes = passes_counted_by(*count);
        if (passes >= 0) return passes;
    }
    return -1;
}

// ---- Copying

typedef struct {
    IrBuilder b;
    IrInst **copies;
    const IrInst *loop;
    IrInst *whole; // the scope that takes the loop's place
} Unroller;

static IrInst *copy_of(const Unroller *u, IrInst *value) {
    value = ir_current(value);
    return value->id && u->copies[value->id] ? u->copies[value->id] : value;
}

static void bind(Unroller *u, const IrInsts *parameters, IrInst *const *values) {
    IrInst **bound = arena_array(&u->b.module->context->arena, IrInst *, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++) bound[i] = copy_of(u, values[i]);
    for (uint32_t i = 0; i < parameters->count; i++) u->copies[parameters->items[i]->id] = bound[i];
}

static void copy_range(Unroller *u, const IrInst *first, const IrInst *end) {
    for (const IrInst *inst = first; inst != end; inst = inst->next) ir_clone(&u->b, inst, u->copies);
}

// The first instruction of the body that is or holds a `continue`, or else its last.
static const IrInst *first_to_continue(const IrInst *loop) {
    const IrBlock *body = ir_block(loop, BLOCK_BODY);
    const IrInst *inst = body->first, *end = ir_block(loop, BLOCK_CONTINUING)->first;
    while (inst != end && !(inst->op == OP_CONTINUE && inst->target == loop)) inst = ir_next(inst);
    if (inst == end) return body->last;
    while (inst->block != body) inst = inst->block->owner;
    return inst;
}

// The continuing block sees what comes before the first `continue`, so only the rest goes into a scope.
static void copy_body(Unroller *u) {
    const IrInsts *parameters = &ir_block(u->loop, BLOCK_CONTINUING)->parameters;
    const IrInst *rest = first_to_continue(u->loop);
    copy_range(u, ir_block(u->loop, BLOCK_BODY)->first, rest);
    if (rest->op == OP_CONTINUE && rest->target == u->loop) {
        bind(u, parameters, rest->operands);
        return;
    }
    IrInst *scope = ir_region(&u->b, OP_SCOPE, NULL, 0);
    ir_enter(&u->b, ir_block(scope, 0));
    copy_range(u, rest, NULL);
    ir_enter(&u->b, scope->block);
    for (uint32_t i = 0; i < parameters->count; i++)
        u->copies[parameters->items[i]->id] = ir_add_result(&u->b, scope, parameters->items[i]->type);
    for (IrInst *inst = scope, *end = ir_skip(scope); inst != end; inst = ir_next(inst)) {
        if (inst->op != OP_CONTINUE || inst->target != u->whole) continue;
        inst->op = OP_EXIT;
        inst->target = scope;
    }
}

// The tests of all passes but the last stay, with constant conditions, for the optimiser to fold.
static void unroll(Placement *p, IrFunction *function, IrInst *loop, Count count, int passes, IrInsts *copies) {
    while (copies->count < function->next_id) vec_push(&p->arena, copies, NULL);
    const IrBlock *body = ir_block(loop, BLOCK_BODY), *continuing = ir_block(loop, BLOCK_CONTINUING);
    Unroller u = {ir_builder_before(p->module, function, loop), copies->items, loop, NULL};
    u.copies[loop->id] = u.whole = ir_region(&u.b, OP_SCOPE, NULL, 0);
    ir_enter(&u.b, ir_block(u.whole, 0));
    bind(&u, &body->parameters, loop->operands);
    for (int pass = 0; pass < passes; pass++) {
        copy_body(&u);
        copy_range(&u, continuing->first, continuing->last);
        bind(&u, &body->parameters, continuing->last->operands);
        count.value = next_value(&count);
        u.copies[count.counter->id] = constant_value(count.value);
    }
    copy_range(&u, body->first, count.test);
    copy_range(&u, ir_block(count.test, count.leaves_if ? BLOCK_THEN : BLOCK_OTHERWISE)->first, NULL);
    for (uint32_t i = 0; i < loop->region->results.count; i++) {
        IrInst *result = loop->region->results.items[i];
        ir_replace(result, ir_add_result(&u.b, u.whole, result->type));
        result->replacement->name = result->name;
    }
    ir_remove(loop);
}

// ---- Choosing

typedef struct {
    uint32_t size;
    uint64_t rising_cost;
    Origins origins; // of what changes in it
    bool must_cross;
} Contents;

static bool is_shared_float(const Node *node) {
    return node->is_per_vertex && node->is_per_fragment && node->origins & FROM_VERTICES &&
           type_is_float(node->inst->type);
}

static uint32_t rising_cost(const Placement *p, const Node *node) {
    uint32_t cost = cost_of(p, node->inst);
    if (!p->reads_uniforms || !type_is_float(node->inst->type)) return 0;
    if (fits_cpu(node->origins)) return node->origins & FROM_HOST ? cost : 0;
    bool is_affine = node->is_per_fragment && fits_vertex(node->origins) && node->origins & FROM_INTERPOLATED;
    return is_affine && cost > 2 * node->inst->type->scalar_count ? cost : 0;
}

static Contents contents_of(const Graph *graph, const IrInst *loop) {
    uint32_t depth = node_of(graph, loop)->depth;
    Contents contents = {0};
    FOR_EACH_WITHIN (inst, loop) {
        const Node *node = node_of(graph, inst);
        contents.size++;
        if (!node->inst || depth >= 32 || !(node->loops >> depth & 1)) continue;
        contents.origins |= node->origins;
        contents.rising_cost += rising_cost(graph->placement, node);
        contents.must_cross |= inst->op == OP_PIN_CPU || is_shared_float(node) ||
                               (node->is_per_fragment && (node->wants_vertex || is_vertex_pin(inst->op)));
    }
    return contents;
}

static bool is_worth_unrolling(const Graph *graph, const IrInst *loop, int passes) {
    Contents contents = contents_of(graph, loop);
    uint64_t size = (uint64_t)contents.size * (uint32_t)passes;
    if (graph->function->next_id + size > LARGEST_FUNCTION) return false;
    if (contents.must_cross) return true;
    if (size > LARGEST_FOR_SPEED) return false;
    if (!contents.origins) return graph->placement->reads_uniforms;
    return !fits_cpu(contents.origins) && contents.rising_cost >= WORTHWHILE_COST && passes <= MOST_PASSES_FOR_SPEED;
}

static const Graph *marked_graph(Placement *p, IrFunction *function) {
    const Graph *graph = graph_of(p, function, NULL);
    if (function == p->render) mark_demand(graph);
    return graph;
}

bool stage_unroll_loops(Placement *p, IrFunction *function) {
    const Graph *graph = NULL;
    IrInsts copies = {0}; // shared, since no loop sees the values inside another
    FOR_EACH_INST (inst, function) {
        ir_update_operands(inst);
        Count count = {.types = p->module->types, .loop = inst};
        int passes = inst->op == OP_LOOP ? count_passes(&count) : -1;
        if (passes < 0) continue;
        if (!graph) graph = marked_graph(p, function);
        if (!is_worth_unrolling(graph, inst, passes)) continue;
        unroll(p, function, inst, count, passes, &copies);
    }
    return copies.count;
}
