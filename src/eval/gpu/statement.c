// The statements of GPU code. What follows a jump is never reached, and so never looked at.
#include "eval/typegpu/typegpu.h"

void build_statements(Eval *e, const Node *first) {
    for (; first && is_reachable(e); first = first->next) build_statement(e, first);
}

static bool build_arm(Eval *e, IrInst *region, uint32_t index, const Node *statement) {
    ir_enter(builder(e), ir_block(region, index));
    if (statement) build_statement(e, statement);
    bool is_left = is_reachable(e);
    ir_close(builder(e));
    return is_left;
}

// After an error the arms are still built, for the errors that they may hold.
IrInst *condition_inst(Eval *e, Value condition) {
    return condition.kind == VALUE_GPU ? condition.inst
                                       : ir_bool(builder(e), condition.kind != VALUE_BOOLEAN || condition.boolean);
}

static void build_if(Eval *e, const Node *node) {
    Value condition = eval_condition(e, node->test);
    number_uses(e, NULL);
    if (condition.kind == VALUE_BOOLEAN) {
        const Node *taken = condition.boolean ? node->then : node->otherwise;
        if (taken) build_statement(e, taken);
        return;
    }
    IrInst *region = open_region(e, OP_IF, condition_inst(e, condition));
    if (!region) return;
    bool is_left = build_arm(e, region, BLOCK_THEN, node->then);
    is_left |= build_arm(e, region, BLOCK_OTHERWISE, node->otherwise);
    close_region(e, region, is_left);
}

void push_exit(Eval *e, Exit *exit, const Node *statement, IrInst *region) {
    *exit = (Exit){.outer = e->now.gpu->body->exits, .statement = statement, .region = region, .pass = region};
    e->now.gpu->body->exits = exit;
}

void pop_exit(Eval *e) {
    e->now.gpu->body->exits = e->now.gpu->body->exits->outer;
}

void begin_exit_scope(Eval *e, Exit *exit, const Node *statement) {
    push_exit(e, exit, statement, open_region(e, OP_SCOPE, NULL));
}

void end_exit_scope(Eval *e, const Exit *exit) {
    pop_exit(e);
    close_scope(e, exit->region, exit->is_taken);
}

static void build_jump(Eval *e, const Node *node) {
    const Node *statement = jump_target(node);
    Exit *exit = e->now.gpu->body->exits;
    while (exit && exit->statement != statement) exit = exit->outer;
    if (!exit || (node->kind == NODE_CONTINUE && !is_loop(statement))) {
        fail(e, "put it in a loop", "there is nothing for this to leave");
    } else if (node->kind == NODE_BREAK) {
        exit->is_taken = true;
        ir_jump(builder(e), OP_EXIT, exit->region, NULL, 0);
    } else {
        exit->is_pass_taken = true;
        ir_jump(builder(e), exit->pass->op == OP_LOOP ? OP_CONTINUE : OP_EXIT, exit->pass, NULL, 0);
    }
}

// A loop takes its own labels.
static void build_labelled(Eval *e, const Node *node) {
    Exit exit;
    begin_exit_scope(e, &exit, node);
    build_statement(e, node->operand);
    end_exit_scope(e, &exit);
}

void build_return(Eval *e, Value value) {
    Body *body = e->now.gpu->body;
    if (body->is_result_ignored && value.kind != VALUE_ERROR) value = UNDEFINED;
    if (!body->is_in_line) {
        add_arm(e, &body->returns, body->scope, value);
    } else if (!body->has_result) {
        body->has_result = true;
        body->result = value;
    }
}

static void declare_enum(Eval *e, const Node *node) {
    Env *env;
    *find_slot(e, node->id->binding, &env) = eval_enum_or_namespace(e, node);
}

static void build_node(Eval *e, const Node *node) {
    switch (node->kind) {
    case NODE_EMPTY:
    case NODE_FUNCTION: break;
    case NODE_EXPRESSION: eval_expression(e, node->operand); break;
    case NODE_VARIABLES: declare_variables(e, node); break;
    case NODE_BLOCK:
        enter_scope(e, node->scope);
        build_statements(e, node->items);
        break;
    case NODE_IF: build_if(e, node); break;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO_WHILE: build_loop(e, node); break;
    case NODE_FOR_OF:
    case NODE_FOR_IN: build_for_each(e, node); break;
    case NODE_SWITCH: build_switch(e, node); break;
    case NODE_BREAK:
    case NODE_CONTINUE: build_jump(e, node); break;
    case NODE_LABELED: build_labelled(e, node); break;
    case NODE_RETURN: build_return(e, node->operand ? eval_expression(e, node->operand) : UNDEFINED); break;
    case NODE_ENUM: declare_enum(e, node); break;
    case NODE_TRY:
    case NODE_THROW:
        build_return(e, fail(e, "test for the trouble with `if`, and return a value that says so",
                             "a shader has no exceptions"));
        break;
    default: fail(e, "move it out of the GPU function", "this statement cannot be used on the GPU");
    }
}

void build_statement(Eval *e, const Node *node) {
    const Node *at = e->now.at;
    Env *env = e->now.env;
    e->now.at = node;
    if (descend(e)) {
        build_node(e, node);
        e->depth--;
    }
    if (e->program->waiting.count) number_uses(e, NULL);
    e->now.at = at;
    e->now.env = env;
}
