// The statements of host code.
//
// Most functions only declare things and return some of them, so their declarations wait until they are needed and
// their other statements are passed over. A function that writes to its variables or objects is run in order.
// Where that meets a condition that only the app can decide, the statement is *skipped*, and whatever it might write
// becomes a host value (see has_run).
#include "eval/typegpu/typegpu.h"

enum { MOST_GUESSES = 8 }; // so that a recursion which only the app can end is not followed to the limit

typedef enum {
    GOES_ON,
    RETURNS,
    BREAKS,
    CONTINUES,
    IS_LOST, // a skipped statement may or may not have jumped
} Completion;

typedef struct {
    Eval *e;
    Value result;
    const Node *target; // of a break or a continue
    bool is_constructor;
    const Node *doubt; // a `try` whose handler may lead to another result
} Run;

static Completion run_statement(Run *run, const Node *node);

static bool covers(Span outer, Span inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

// What an array's callback skips, the function around it has skipped too.
void skip_in(Eval *e, Activation *activation, Span span) {
    if (activation->closure && is_array_callback(activation->function))
        skip_in(e, activation->closure->env->activation, span);
    if (!activation->runs_in_order && !is_constructor(activation->function)) return;
    for (uint32_t i = activation->skipped.count; i--;)
        if (covers(activation->skipped.items[i], span)) return;
    vec_push(e->arena, &activation->skipped, span);
}

// A package that skips something may not have filled its out parameter.
void skip(Eval *e, Span span) {
    if (e->now.gpu) return;
    Activation *activation = e->now.env->activation;
    skip_in(e, activation, span);
    const Node *call = activation->runs_in_order && is_in_package(e->now.env) ? activation->project_call : NULL;
    while (call && activation && activation->call != call) activation = activation->caller;
    if (call && activation) skip_in(e, activation->caller, call->span);
}

static Completion leave_to_app(Run *run, const Node *from, Value cause) {
    Eval *e = run->e;
    skip(e, (Span){from->span.start, e->now.env->activation->function->span.end});
    run->result = cause.kind == VALUE_HOST ? derived_host(e, cause) : failure(e);
    return RETURNS;
}

static Completion give_up(Run *run, const Node *node, Value cause) {
    skip(run->e, node->span);
    if (has_return(node)) return leave_to_app(run, node, cause);
    return jumps_out(node) ? IS_LOST : GOES_ON;
}

static Completion run_list(Run *run, const Node *first) {
    for (; first; first = first->next) {
        Completion completion = run_statement(run, first);
        if (completion != GOES_ON) return completion;
    }
    return GOES_ON;
}

static void run_expression(Eval *e, const Node *statement) {
    const Node *node = statement->operand;
    if (e->now.env->activation->runs_in_order || (node->kind == NODE_CALL && node->callee->kind == NODE_SUPER))
        eval_expression(e, node);
    else if (is_field_initialiser(statement))
        set_static_member(e, e->now.env->activation->self, string_value(node->left->name), defer(e, node->right));
}

// A shader is only ever needed where the app did not throw.
static Completion run_if(Run *run, const Node *node) {
    bool is_guard = only_throws(node->then);
    Value condition = is_guard ? boolean_value(false) : eval_condition(run->e, node->test);
    if (condition.kind != VALUE_BOOLEAN) return give_up(run, node, condition);
    const Node *taken = condition.boolean ? node->then : node->otherwise;
    return taken ? run_statement(run, taken) : GOES_ON;
}

// Whether the loop ends here, and then how.
static bool ends_loop(Run *run, const Node *loop, Completion *completion) {
    if (*completion == GOES_ON || (*completion == CONTINUES && run->target == loop)) return false;
    if (*completion == BREAKS && run->target == loop) *completion = GOES_ON;
    if (*completion == IS_LOST) *completion = give_up(run, loop, UNDEFINED);
    return true;
}

// What has been used up when a loop starts.
typedef struct {
    uint32_t steps, hosts;
} Spent;

// One that mostly works on the app's data, such as the pixels of an image, is given up early.
static Value overrun(Eval *e, Spent start) {
    enum { MOST_HOSTS = 8192 };
    if (e->host_count - start.hosts > MOST_HOSTS)
        return fail(e, NULL, "this loop works on more than %d values of the app, so it is left to the app", MOST_HOSTS);
    if (e->steps - start.steps < MOST_HOST_STEPS && e->steps < MOST_STEPS) return UNSET;
    return fail(e, NULL, "this loop takes more than %d steps, so it is left to the app", MOST_HOST_STEPS);
}

// Closures made in one pass keep that pass's variables.
void renew_scope(Eval *e, const Scope *scope) {
    if (!scope) return;
    Env *old = e->now.env;
    e->now.env = arena_copy(e->arena, old, sizeof(Env) + scope->bindings.count * sizeof(Value));
}

static Completion run_loop(Run *run, const Node *node) {
    Eval *e = run->e;
    if (node->kind == NODE_FOR && node->init) run_statement(run, node->init);
    Spent start = {e->steps, e->host_count};
    for (uint32_t pass = 0;; pass++) {
        bool is_tested = node->condition && (pass || node->kind != NODE_DO_WHILE);
        Value condition = overrun(e, start);
        if (condition.kind == VALUE_UNSET)
            condition = is_tested ? eval_expression(e, node->condition) : boolean_value(true);
        if (!is_static(condition)) return give_up(run, node, condition);
        if (!is_truthy(condition)) return GOES_ON;
        Completion completion = run_statement(run, node->loop_body);
        if (ends_loop(run, node, &completion)) return completion;
        if (node->kind == NODE_FOR) renew_scope(e, node->scope);
        if (node->kind == NODE_FOR && node->step) eval_expression(e, node->step);
    }
}

bool list_passes(Eval *e, const Node *loop, Value iterable, Values *items) {
    if (loop->kind == NODE_FOR_OF) return list_items(e, iterable, items);
    Keys keys = {0};
    if (iterable.kind == VALUE_OBJECT && iterable.object->prototype && !iterable.object->prototype->is_prototype) {
        fail(e, "list its own keys with `Object.keys`", "the keys that this inherits are listed only by the app");
        return false;
    }
    if (!list_keys(e, iterable, &keys)) return false;
    for (uint32_t i = 0; i < keys.count; i++) vec_push(e->arena, items, string_value(keys.items[i]));
    return true;
}

void bind_pass(Eval *e, const Node *loop, Value item) {
    enter_scope(e, loop->scope);
    bind_pattern(e, loop->init->kind == NODE_VARIABLES ? loop->init->items->target : loop->init, item);
}

static Completion run_for_each(Run *run, const Node *node) {
    Eval *e = run->e;
    Env *outer = e->now.env;
    Values items = {0};
    Value iterable = eval_expression(e, node->iterable);
    if (!list_passes(e, node, iterable, &items)) return give_up(run, node, UNDEFINED);
    Listed listed = remember_listed(e, node->kind == NODE_FOR_OF ? iterable : UNDEFINED);
    Spent start = {e->steps, e->host_count};
    for (uint32_t i = 0; i < items.count; i++) {
        Value excess = overrun(e, start);
        if (excess.kind != VALUE_UNSET) return give_up(run, node, excess);
        e->now.env = outer;
        bind_pass(e, node, items.items[i]);
        Completion completion = run_statement(run, node->loop_body);
        if (ends_loop(run, node, &completion)) return completion;
        if (!is_still_listed(&listed, i + 1))
            return give_up(run, node,
                           fail(e, NULL, "this loop changes what it goes through, so it is left to the app"));
    }
    return GOES_ON;
}

static const Node *decide_clause(Eval *e, const Node *node, const Host *selector) {
    Vec(Key) keys = {0};
    Nodes clauses = {0};
    const Node *otherwise = NULL;
    for (const Node *clause = node->cases; clause; clause = clause->next) {
        Value test = clause->test ? known_scalar(eval_expression(e, clause->test)) : UNSET;
        if (!clause->test) otherwise = clause;
        if (!clause->test) continue;
        vec_push(e->arena, &keys, is_static(test) ? key_from(e, test) : (Key){clause, true, true});
        vec_push(e->arena, &clauses, clause);
    }
    bool was_impossible = e->program->is_impossible;
    uint32_t choice = decide_key(e, selector, keys.items, keys.count, true);
    if (otherwise) e->program->is_impossible = was_impossible;
    return choice < clauses.count ? clauses.items[choice] : otherwise;
}

// The clause that a switch starts at; false if only the app can tell.
bool find_clause(Eval *e, const Node *node, Value selector, const Node **found) {
    *found = NULL;
    note_test(e, selector);
    if (selector.kind == VALUE_HOST && e->now.is_settling) {
        *found = decide_clause(e, node, selector.host);
        return true;
    }
    for (const Node *clause = node->cases; clause; clause = clause->next) {
        Value test = clause->test ? known_scalar(eval_expression(e, clause->test)) : UNDEFINED;
        if (!is_static(test) || !is_static(selector)) return false;
        if (!clause->test || same_value(test, selector)) *found = clause;
        if (clause->test && *found == clause) break;
    }
    return true;
}

static Completion run_switch(Run *run, const Node *node) {
    Value selector = eval_expression(run->e, node->test);
    const Node *clause;
    if (!find_clause(run->e, node, selector, &clause)) return give_up(run, node, selector);
    enter_scope(run->e, node->scope);
    Completion completion = GOES_ON;
    for (; clause && completion == GOES_ON; clause = clause->next) completion = run_list(run, clause->statements);
    return completion;
}

static Completion run_try(Run *run, const Node *node) {
    if (node->handler) skip(run->e, node->handler->span);
    Completion completion = run_statement(run, node->attempt);
    if (goes_on_after_throw(node) && (completion == RETURNS || returns_value(node->handler))) run->doubt = node;
    Completion last = node->finalizer ? run_statement(run, node->finalizer) : GOES_ON;
    return last == GOES_ON ? completion : last;
}

static Completion run_throw(Run *run, const Node *node) {
    Eval *e = run->e;
    rule_out_variant(e);
    return leave_to_app(run, node, fail(e, NULL, "the app throws here"));
}

// A root inside the block gets its variables as they were left (see context.c).
static Completion run_block(Run *run, const Node *node) {
    Eval *e = run->e;
    enter_scope(e, node->scope);
    Activation *activation = e->now.env->activation;
    const Node *around = node;
    while (around && around != activation->function && !is_loop(around)) around = around->parent;
    if (node->scope && activation->runs_in_order && around == activation->function)
        map_put(e->arena, &activation->blocks, node->scope, e->now.env);
    return run_list(run, node->items);
}

static Completion run_compound(Run *run, const Node *node) {
    switch (node->kind) {
    case NODE_BLOCK: return run_block(run, node);
    case NODE_IF: return run_if(run, node);
    case NODE_FOR: enter_scope(run->e, node->scope); return run_loop(run, node);
    case NODE_WHILE:
    case NODE_DO_WHILE: return run_loop(run, node);
    case NODE_FOR_OF:
    case NODE_FOR_IN: return run_for_each(run, node);
    case NODE_SWITCH: return run_switch(run, node);
    case NODE_TRY: return run_try(run, node);
    case NODE_LABELED: return run_statement(run, node->operand);
    default: return GOES_ON;
    }
}

static Completion run_node(Run *run, const Node *node) {
    Eval *e = run->e;
    bool runs_in_order = e->now.env->activation->runs_in_order;
    switch (node->kind) {
    case NODE_VARIABLES:
        if (e->now.env->activation->is_eager || e->now.reads) declare_variables(e, node);
        return GOES_ON;
    case NODE_EXPRESSION: run_expression(e, node); return GOES_ON;
    case NODE_RETURN: run->result = node->operand ? eval_expression(e, node->operand) : UNDEFINED; return RETURNS;
    case NODE_THROW: return run_throw(run, node);
    case NODE_BREAK:
    case NODE_CONTINUE: run->target = jump_target(node); return node->kind == NODE_BREAK ? BREAKS : CONTINUES;
    default: break;
    }
    if (!runs_in_order && !run->is_constructor && !has_return(node) && !jumps_out(node)) return GOES_ON;
    Completion completion = run_compound(run, node);
    if (completion == BREAKS && run->target == node) return GOES_ON;
    return completion == IS_LOST && !jumps_out(node) ? give_up(run, node, UNDEFINED) : completion;
}

static Completion run_statement(Run *run, const Node *node) {
    Eval *e = run->e;
    Focus outer = e->now;
    e->now.at = node;
    bool is_allowed = descend(e);
    Completion completion = is_allowed ? run_node(run, node) : leave_to_app(run, node, UNDEFINED);
    e->depth -= is_allowed;
    e->now = outer;
    return completion;
}

void run_alone(Eval *e, const Node *statement) {
    run_statement(&(Run){.e = e}, statement);
}

static const char *objection_to_call(const Eval *e) {
    if (e->steps - e->host_start > MOST_HOST_STEPS * 2)
        return "these calls take too many steps, so they are left to the app";
    bool is_hopeless = e->now.is_guessing && e->now.env->activation->guesses >= MOST_GUESSES;
    return is_hopeless ? "only the app knows how deep these calls go" : NULL;
}

static Value run_body(Eval *e, const Node *function) {
    Run run = {e, UNDEFINED, NULL, is_constructor(function)};
    if (run.is_constructor) begin_constructor(e);
    if (function->flags & FLAG_GENERATOR)
        leave_to_app(&run, function->body, fail(e, NULL, "a generator is run only by the app"));
    else if (function->body->kind == NODE_BLOCK)
        run_list(&run, function->body->items);
    else
        run.result = eval_expression(e, function->body);
    if (run.doubt) run.result = doubt_value(e, run.result, run.doubt, "only the app knows whether this throws");
    return annotate(e, run.result, function->returns);
}

Value run_function(Eval *e, Closure *closure, Value self, Value *arguments, uint32_t count) {
    const Node *node = closure->node;
    if (!e->host_calls) e->host_start = e->steps;
    const char *objection = objection_to_call(e);
    if (objection) {
        skip(e, e->now.at->span); // an array's method would go on as if its callback had run
        return fail(e, NULL, "%s", objection);
    }
    Focus outer = e->now;
    e->host_calls++;
    e->depth += CALL_DEPTH_COST;
    activate(e, closure, self);
    Activation *activation = e->now.env->activation;
    activation->runs_in_order =
        writes_while_running(e, node) || (is_array_callback(node) && closure->env->activation->runs_in_order);
    bool waits = node->flags & FLAG_ASYNC || atom_is(method_name(activation->call), "then");
    bool may_find_changes = (waits || !activation->runs_in_order) && must_be_eager(e, activation, arguments, count);
    activation->is_eager = activation->runs_in_order || may_find_changes;

    bind_parameters(e, node, arguments, count);
    note_activation(e);
    Value result = run_body(e, node);
    e->depth -= CALL_DEPTH_COST;
    e->host_calls--;
    e->now = outer;
    return waits ? as_promised(e, activation, result, may_find_changes) : result;
}
