// `switch`. WGSL's has no fall-through, so a clause is built together with those that it falls into. Its labels must
// be integer constants, so other labels are first compared in order, which gives the number of the clause.
#include "eval/typegpu/typegpu.h"

static void build_from(Eval *e, const Node *node, const Node *clause) {
    Env *outer = enter_scope(e, node->scope);
    for (; clause && is_reachable(e); clause = e->steps < MOST_STEPS ? clause->next : NULL)
        build_statements(e, clause->statements);
    e->now.env = outer;
}

static void build_known(Eval *e, const Node *node, const Node *clause) {
    Exit exit;
    begin_exit_scope(e, &exit, node);
    build_from(e, node, clause);
    end_exit_scope(e, &exit);
}

typedef struct {
    Value selector;
    const Node *clause;
    uint32_t number;
} Search;

static Value search_clauses(Eval *e, const void *data) {
    Search search = *(const Search *)data;
    for (; search.clause; search.clause = search.clause->next, search.number++) {
        if (!search.clause->test) continue;
        Value label = eval_expression(e, search.clause->test), found = number_value(search.number);
        Value matches = as_condition(e, apply_binary(e, JS_STRICT_EQUAL, search.selector, label));
        if (matches.kind == VALUE_BOOLEAN && !matches.boolean) continue;
        if (matches.kind != VALUE_GPU) return matches.kind == VALUE_ERROR ? matches : found;
        Search rest = {search.selector, search.clause->next, search.number + 1};
        return branch(e, matches.inst, (Branch){give_value, &found}, (Branch){search_clauses, &rest});
    }
    return number_value(-1);
}

static bool is_constant_expression(const Node *node) {
    if (node->kind == NODE_UNARY || node->kind == NODE_MEMBER || node->kind == NODE_CAST)
        return is_constant_expression(node->operand);
    if (node->kind == NODE_BINARY) return is_constant_expression(node->left) && is_constant_expression(node->right);
    return node->kind <= NODE_NULL || node->kind == NODE_IDENTIFIER;
}

// The clauses' labels as static whole numbers, if they all are. Labels with effects are left alone.
static bool list_labels(Eval *e, const Node *node, Values *labels) {
    for (const Node *clause = node->cases; clause; clause = clause->next) {
        if (clause->test && !is_constant_expression(clause->test)) return false;
        Value label = clause->test ? known_scalar(eval_expression(e, clause->test)) : number_value(0);
        if (!is_static(label)) return false;
        vec_push(e->arena, labels, label);
    }
    return true;
}

static void add_label(Eval *e, IrBlock *block, const Type *type, Value label, Map *seen) {
    const Type *own = label.kind == VALUE_NUMBER ? type_of(e, label) : NULL;
    if (!own || (own != type && own->kind != TYPE_ABSTRACT_INT)) return;
    const Constant *constant = constant_integer(e->types, type, (int64_t)label.number);
    if (map_get(seen, constant)) return;
    map_put(e->arena, seen, constant, constant);
    vec_push(e->arena, &block->cases, constant);
}

static void build_clause(Eval *e, Exit *exit, const Node *clause, const IrBlock *labelled) {
    IrBlock *block = ir_add_block(builder(e), exit->region);
    block->cases = labelled->cases;
    block->is_default = labelled->is_default;
    ir_enter(builder(e), block);
    build_from(e, exit->statement, clause);
    exit->is_taken |= is_reachable(e);
    ir_close(builder(e));
}

// Empty clauses give their labels to the next.
static void build_clauses(Eval *e, const Node *node, IrInst *selector, const Values *labels) {
    IrInst *region = open_region(e, OP_SWITCH, selector);
    if (!region) return;
    Exit exit;
    push_exit(e, &exit, node, region);
    Map seen = {0};
    IrBlock gathered = {0};
    bool has_default = false;
    uint32_t number = 0;
    for (const Node *clause = node->cases; clause; clause = clause->next, number++) {
        if (clause->test)
            add_label(e, &gathered, selector->type, labels ? labels->items[number] : number_value(number), &seen);
        else
            has_default = gathered.is_default = true;
        if ((!clause->statements && clause->next) || (!gathered.cases.count && !gathered.is_default)) continue;
        build_clause(e, &exit, clause, &gathered);
        gathered = (IrBlock){0};
    }
    if (!has_default) build_clause(e, &exit, NULL, &(IrBlock){.is_default = true});
    pop_exit(e);
    close_region(e, region, exit.is_taken);
}

void build_switch(Eval *e, const Node *node) {
    Value selector = known_scalar(settle_unless_data(e, eval_expression(e, node->test)));
    Values labels = {0};
    if (selector.kind == VALUE_ERROR) return;
    bool has_labels = list_labels(e, node, &labels);
    const Node *clause;
    if (has_labels && is_static(selector) && find_clause(e, node, selector, &clause)) {
        build_known(e, node, clause);
        return;
    }
    if (selector.kind == VALUE_HOST) selector = gpu_value(e, to_gpu(e, selector));
    has_labels &= !optional_of(e, selector) && !(selector.flags & IS_BLURRED) && selector.kind == VALUE_GPU &&
                  type_is_scalar(selector.inst->type) && type_is_integer(selector.inst->type);
    if (!has_labels) selector = search_clauses(e, &(Search){selector, node->cases, 0});
    IrInst *inst = to_gpu(e, selector);
    if (inst) build_clauses(e, node, inst, has_labels ? &labels : NULL);
}
