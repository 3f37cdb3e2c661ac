// Loops. One stays a loop unless it is asked to be unrolled, or goes over something that has no run-time form.
#include "eval/typegpu/typegpu.h"

enum {
    MOST_UNROLLED = 1 << 16,
    PASS_STEPS = 16, // for an unrolled pass's scope and variables, so that the steps run out before memory does
    MOST_UNROLLED_FOR_HOST = 16 // elements that hold host values, whose maths can then rise to the CPU
};

// False when the loop ends here for certain.
static bool exit_unless(Eval *e, Exit *exit, Value condition) {
    if (condition.kind == VALUE_BOOLEAN && condition.boolean) return true;
    exit->is_taken = true;
    IrBuilder *b = builder(e);
    if (condition.kind != VALUE_BOOLEAN) {
        IrInst *test = ir_region(b, OP_IF, (IrInst *[]){condition_inst(e, condition)}, 1);
        IrBuilder arm = ir_builder_at_end(b->module, b->function, ir_block(test, BLOCK_THEN));
        ir_close(&arm);
        ir_enter(&arm, ir_block(test, BLOCK_OTHERWISE));
        ir_jump(&arm, OP_EXIT, exit->region, NULL, 0);
    } else {
        ir_jump(b, OP_EXIT, exit->region, NULL, 0);
    }
    return is_reachable(e);
}

static bool begin_loop(Eval *e, Exit *exit, const Node *node) {
    IrInst *loop = open_region(e, OP_LOOP, NULL);
    if (loop) push_exit(e, exit, node, loop);
    return loop;
}

static void begin_step(Eval *e, const Exit *exit) {
    ir_close(builder(e));
    ir_enter(builder(e), ir_block(exit->region, BLOCK_CONTINUING));
}

static void end_loop(Eval *e, const Exit *exit) {
    ir_close(builder(e));
    pop_exit(e);
    close_region(e, exit->region, exit->is_taken);
}

// WGSL refuses a loop with no way out.
static void check_ends(Eval *e, const Exit *exit, const Node *node) {
    if (!exit->is_taken && !has_return(node) && !jumps_out(node))
        fail(e, "give it a condition or a `break`", "this loop never ends");
}

// It is built before the body, since TypeGPU numbers resources in the order of the text.
static void build_step(Eval *e, const Exit *exit, const Node *step) {
    IrBlock *body = builder(e)->block;
    ir_enter(builder(e), ir_block(exit->region, BLOCK_CONTINUING));
    eval_expression(e, step);
    number_uses(e, NULL);
    ir_enter(builder(e), body);
}

void build_loop(Eval *e, const Node *node) {
    if (node->kind == NODE_FOR) enter_scope(e, node->scope);
    if (node->kind == NODE_FOR && node->init) build_statement(e, node->init);
    Exit exit;
    if (!begin_loop(e, &exit, node)) return;
    bool tests_first = node->kind != NODE_DO_WHILE && node->condition;
    bool has_passes = !tests_first || exit_unless(e, &exit, eval_condition(e, node->condition));
    number_uses(e, NULL);
    if (node->kind == NODE_FOR && node->step) build_step(e, &exit, node->step);
    if (has_passes) build_statement(e, node->loop_body);
    begin_step(e, &exit);
    if (node->kind == NODE_DO_WHILE) {
        Value condition = eval_condition(e, node->condition);
        bool is_false = condition.kind == VALUE_BOOLEAN && !condition.boolean;
        exit_unless(e, &exit, is_false ? gpu_value(e, ir_bool(builder(e), false)) : condition);
    }
    check_ends(e, &exit, node);
    end_loop(e, &exit);
}

static void build_pass(Eval *e, const Node *node, Value item) {
    Env *outer = e->now.env;
    bind_pass(e, node, item);
    build_statement(e, node->loop_body);
    e->now.env = outer;
}

// The elements of a place are read pass by pass, since the body may write them.
static Value current_item(Eval *e, Value iterable, uint32_t index, Value listed) {
    const Object *listing = is_literal(iterable) && iterable.object->listed ? iterable.object : NULL;
    Value list = listing ? *listing->listed : iterable;
    if (list.kind != VALUE_PLACE && !is_literal(list)) return listed;
    Value pair[] = {number_value(index), get_index(e, list, number_value(index))};
    return listing && listing->lists_entries ? new_array(e, pair, 2) : pair[1];
}

static void unroll(Eval *e, const Node *node, Value iterable) {
    Values items = {0};
    if (!list_passes(e, node, iterable, &items)) return;
    if (items.count > MOST_UNROLLED) {
        fail(e, "leave it as a loop", "this would be unrolled more than %d times", MOST_UNROLLED);
        return;
    }
    Exit exit;
    begin_exit_scope(e, &exit, node);
    for (uint32_t i = 0; i < items.count && is_reachable(e) && !(i && e->now.gpu->has_failed); i++) {
        exit.pass = open_region(e, OP_SCOPE, NULL);
        exit.is_pass_taken = false;
        e->steps += PASS_STEPS;
        build_pass(e, node, node->kind == NODE_FOR_OF ? current_item(e, iterable, i, items.items[i]) : items.items[i]);
        close_scope(e, exit.pass, exit.is_pass_taken);
    }
    end_exit_scope(e, &exit);
}

typedef struct {
    Value start, end;
    double step;
    Value list; // to be indexed by the counter, or unset for the counter itself
} Count;

static void build_counted(Eval *e, const Node *node, const Type *type, Count count) {
    IrInst *counter = ir_var(builder(e), type, coerce(e, count.start, type, COERCE_QUIETLY));
    const Node *target = node->init->kind == NODE_VARIABLES ? node->init->items->target : node->init;
    counter->name = count.list.kind == VALUE_UNSET && target->kind == NODE_IDENTIFIER ? target->name : atom(e, "i");
    Exit exit;
    if (!begin_loop(e, &exit, node)) return;
    exit_unless(e, &exit, gpu_binary(e, count.step < 0 ? JS_GREATER : JS_LESS, read_slot(e, counter), count.end));
    Value index = read_slot(e, counter);
    build_pass(e, node, count.list.kind == VALUE_UNSET ? index : gpu_index(e, count.list, index));
    begin_step(e, &exit);
    write_slot(e, counter, gpu_binary(e, JS_ADD, read_slot(e, counter), number_value(count.step)));
    end_loop(e, &exit);
}

static bool holds_host_values(Eval *e, Value value, int depth) {
    if (value.kind != VALUE_OBJECT || value.object->owner || !depth) return value.kind == VALUE_HOST;
    Object *object = value.object;
    if (object->kind == OBJECT_VECTOR) return changing_property(e, object, NULL);
    for (uint32_t i = 0; i < object->items.count; i++)
        if (holds_host_values(e, read_item(e, object, i), depth - 1)) return true;
    for (uint32_t i = 0; i < object->properties.count; i++)
        if (holds_host_values(e, read_property(e, object, object->properties.items[i].key), depth - 1)) return true;
    return false;
}

static bool is_unrolled(Eval *e, Value iterable, const Type *type) {
    if (iterable.flags & IS_UNROLLED || !type) return true;
    if (is_literal(iterable) && iterable.object->listed && iterable.object->listed->kind == VALUE_PLACE) return true;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR && !(iterable.flags & IS_COLUMNS)) return true;
    return type->count && type->count <= MOST_UNROLLED_FOR_HOST && holds_host_values(e, iterable, 4);
}

static void build_range(Eval *e, const Node *node, const Range *range) {
    Count count = {number_value(range->start), number_value(range->end), range->step, UNSET};
    bool is_unsigned = range->start >= 0 && range->end >= 0 && range->step > 0;
    build_counted(e, node, scalar(e, is_unsigned && range->end >= 0x1p31 ? TYPE_U32 : TYPE_I32), count);
}

void build_for_each(Eval *e, const Node *node) {
    Value iterable = eval_expression(e, node->iterable);
    iterable = through_ref(e, iterable);
    if (iterable.kind == VALUE_ERROR) return;
    e->now.at = node->iterable;
    if (node->kind == NODE_FOR_OF && is_object(iterable, OBJECT_ARRAY) && iterable.object->range &&
        !(iterable.flags & IS_UNROLLED)) {
        build_range(e, node, iterable.object->range);
        return;
    }
    iterable = settle_unless_data(e, iterable);
    const Type *type = type_of(e, iterable);
    if (node->kind == NODE_FOR_IN || is_unrolled(e, iterable, type)) {
        unroll(e, node, iterable);
        return;
    }
    iterable = give_identity(e, iterable, NULL);
    if (iterable.kind == VALUE_ERROR) return;
    number_uses(e, NULL);
    build_counted(e, node, scalar(e, type->count ? TYPE_I32 : TYPE_U32),
                  (Count){number_value(0), length_of(e, iterable), 1, iterable});
}
