#include "emit/shape.h"

#include "ir/constant.h"

static bool is_same_jump(const IrInst *a, const IrInst *b) {
    return a->op == b->op && !a->count && !b->count && (a->op == OP_RETURN || a->target == b->target);
}

static bool runs_off_its_block(const IrInst *inst) {
    const IrInst *owner = inst->block->owner;
    if (inst->op == OP_UNREACHABLE || inst->op == OP_REPEAT) return true;
    if (!op_has(inst->op, OP_IS_TERMINATOR) || inst->count) return false;
    if (inst->op == OP_RETURN) return !owner;
    return inst->target == owner && (inst->op == OP_CONTINUE || owner->op != OP_LOOP);
}

// Whether control goes where the jump says even without it.
static bool goes_without_saying(const IrInst *jump) {
    if (runs_off_its_block(jump)) return true;
    for (const IrInst *owner = jump->block->owner; owner; owner = owner->block->owner) {
        if (owner->op == OP_LOOP) return jump->op == OP_CONTINUE && jump->target == owner;
        if ((jump->op == OP_EXIT && jump->target == owner) || is_same_jump(jump, owner->next)) return !jump->count;
        if (!runs_off_its_block(owner->next)) return false;
    }
    return jump->op == OP_RETURN && !jump->count;
}

bool shape_is_statement(const Plan *plan, const IrInst *inst) {
    if (op_has(inst->op, OP_IS_TERMINATOR)) return !goes_without_saying(inst);
    return plan_of(plan, inst)->form != FORM_INLINE;
}

const IrInst *shape_next_statement(const Plan *plan, const IrInst *inst) {
    while (inst && !shape_is_statement(plan, inst)) inst = inst->next;
    return inst;
}

StatementKind shape_statement_kind(const Plan *plan, const IrInst *statement) {
    if (statement->op == OP_VAR || plan_of(plan, statement)->form == FORM_NAMED) return STATEMENT_DECLARATION;
    switch (statement->op) {
    case OP_STORE: return STATEMENT_STORE;
    case OP_EXIT: return statement->count ? STATEMENT_OUTCOME : STATEMENT_BREAK;
    case OP_CONTINUE: return STATEMENT_CONTINUE;
    case OP_RETURN: return STATEMENT_RETURN;
    case OP_DISCARD: return STATEMENT_DISCARD;
    case OP_IF: return is_logical(statement) ? STATEMENT_LONG_LOGICAL : STATEMENT_IF;
    case OP_SWITCH: return STATEMENT_SWITCH;
    case OP_LOOP: return STATEMENT_LOOP;
    default: return STATEMENT_OPERATION;
    }
}

const Type *shape_declared_type(const IrInst *statement) {
    if (statement->op == OP_VAR) return statement->type->element;
    return is_logical(statement) ? statement->region->results.items[0]->type : statement->type;
}

static const IrInst *only_statement(const Plan *plan, const IrBlock *block) {
    const IrInst *first = shape_next_statement(plan, block->first);
    return first && !shape_next_statement(plan, first->next) ? first : NULL;
}

bool shape_always_returns(const IrBlock *block) {
    const IrInst *region = block->last->previous;
    if (block->last->op != OP_UNREACHABLE) return block->last->op == OP_RETURN;
    if (!region || (region->op != OP_IF && region->op != OP_SWITCH)) return false;
    for (uint32_t i = 0; i < region->region->blocks.count; i++)
        if (!shape_always_returns(ir_block(region, i))) return false;
    return true;
}

Condition shape_condition(const Plan *plan, const IrInst *value, bool is_negated) {
    for (; value->op == OP_NOT && plan_inlined(plan, value); value = value->operands[0]) is_negated = !is_negated;
    return (Condition){value, is_negated};
}

Condition shape_undecided(const Plan *plan, Logical logical) {
    return shape_condition(plan, logical.left, logical.negates_left == logical.is_and);
}

enum { COST_OF_NOT = sizeof "!()" - 1 };

// The bytes that negating the parts adds.
static int spreading_cost(const Plan *plan, const IrInst *value);

static int negation_cost(const Plan *plan, Condition condition) {
    const IrInst *inst = plan_inlined(plan, condition.value);
    int whole = inst && (is_logical(inst) || op_has(inst->op, OP_IS_OPERATOR)) ? COST_OF_NOT : 1;
    int spread = spreading_cost(plan, condition.value), cost = spread < whole ? spread : whole;
    return condition.is_negated ? -cost : cost;
}

static int spreading_cost(const Plan *plan, const IrInst *value) {
    const IrInst *inst = plan_inlined(plan, value);
    if (inst && is_logical(inst)) {
        Logical logical = logical_parts(inst);
        return negation_cost(plan, shape_condition(plan, logical.left, logical.negates_left)) +
               negation_cost(plan, shape_condition(plan, logical.right, false));
    }
    if (inst && (inst->op == OP_ANY || inst->op == OP_ALL) && !plan->lacks_any_or_all)
        inst = plan_inlined(plan, inst->operands[0]);
    return inst && ir_opposite(inst) ? 0 : COST_OF_NOT;
}

bool shape_spreads_negation(const Plan *plan, const IrInst *value) {
    return spreading_cost(plan, value) < COST_OF_NOT;
}

static bool is_plain_if(const IrInst *inst) {
    return inst && inst->op == OP_IF && !is_logical(inst);
}

IfShape shape_if(const Plan *plan, const IrInst *inst) {
    const IrBlock *then = ir_block(inst, BLOCK_THEN), *otherwise = ir_block(inst, BLOCK_OTHERWISE);
    if (!shape_next_statement(plan, otherwise->first))
        return (IfShape){shape_condition(plan, inst->operands[0], false), then, NULL, NULL};
    if (!shape_next_statement(plan, then->first))
        return (IfShape){shape_condition(plan, inst->operands[0], true), otherwise, NULL, NULL};
    const IrInst *only = only_statement(plan, otherwise);
    return (IfShape){shape_condition(plan, inst->operands[0], false), then, otherwise, is_plain_if(only) ? only : NULL};
}

const IrInst *shape_inner_if(const Plan *plan, IfShape outer) {
    const IrInst *inner = outer.otherwise ? NULL : only_statement(plan, outer.then);
    return is_plain_if(inner) && !shape_if(plan, inner).otherwise ? inner : NULL;
}

// If the statement is `if (…) break`, the condition under which the loop goes on.
static Condition staying_condition(const Plan *plan, const IrInst *statement, const IrInst *loop) {
    if (!is_plain_if(statement)) return (Condition){0};
    IfShape test = shape_if(plan, statement);
    const IrInst *jump = only_statement(plan, test.then);
    if (test.otherwise || !jump || jump->op != OP_EXIT || jump->target != loop) return (Condition){0};
    return (Condition){test.condition.value, !test.condition.is_negated};
}

// Whether its text needs nothing that the loop declares.
static bool fits_head(const Plan *plan, const IrInst *inst, const IrInst *loop) {
    for (uint32_t i = 0; i <= inst->count; i++) {
        const IrInst *operand = i < inst->count    ? inst->operands[i]
                                : is_logical(inst) ? logical_parts(inst).right
                                                   : NULL;
        if (!operand || ir_is_shared(operand)) continue;
        if (plan_of(plan, operand)->position < plan_of(plan, loop)->position) continue;
        if (!plan_inlined(plan, operand) || !fits_head(plan, maker_of(operand), loop)) return false;
    }
    return true;
}

static const IrInst *counter_before(const Plan *plan, const IrInst *loop) {
    const IrInst *variable = loop->previous;
    while (variable && !shape_is_statement(plan, variable)) variable = variable->previous;
    if (!variable || variable->op != OP_VAR) return NULL;
    return plan_of(plan, variable)->last_use <= plan_of(plan, loop)->end ? variable : NULL;
}

LoopShape shape_loop(const Plan *plan, const IrInst *loop) {
    const IrBlock *body = ir_block(loop, BLOCK_BODY), *continuing = ir_block(loop, BLOCK_CONTINUING);
    LoopShape shape = {.body = body->first};
    const IrInst *step = only_statement(plan, continuing);
    if (step && (step->op == OP_STORE || (step->op == OP_CALL && !plan_of(plan, step)->uses)) &&
        fits_head(plan, step, loop)) {
        shape.step = step;
        shape.counter = counter_before(plan, loop);
    } else if (shape_next_statement(plan, continuing->first)) {
        Condition stays = staying_condition(plan, continuing->last->previous, loop);
        shape.has_continuing = true;
        shape.last_test = stays.value ? continuing->last->previous : NULL;
        shape.break_if = (Condition){stays.value, !stays.is_negated};
        return shape;
    }
    const IrInst *test = shape_next_statement(plan, body->first);
    shape.condition = staying_condition(plan, test, loop);
    if (shape.condition.value) shape.body = test->next;
    return shape;
}

bool shape_stands_alone(const Plan *plan, const IrInst *inst) {
    if (inst->op != OP_VAR) return shape_is_statement(plan, inst);
    const IrInst *loop = shape_next_statement(plan, inst->next);
    return !loop || loop->op != OP_LOOP || shape_loop(plan, loop).counter != inst;
}

// Whether both are written alike, and so have one value within one statement.
static bool is_same_expression(const Plan *plan, const IrInst *a, const IrInst *b) {
    if (!plan_inlined(plan, a) || !plan_inlined(plan, b)) return a == b;
    if (plan_of(plan, a)->is_pinned || plan_of(plan, b)->is_pinned) return false;
    if (a == b) return true;
    if (a->op != b->op || a->type != b->type || a->count != b->count || a->op == OP_RESULT) return false;
    if (a->op == OP_CALL ? a->callee != b->callee : a->op == OP_SWIZZLE && a->index != b->index) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!is_same_expression(plan, a->operands[i], b->operands[i])) return false;
    return true;
}

bool shape_can_update(const IrInst *value) {
    return value->op >= OP_ADD && value->op <= OP_XOR;
}

// `v.x` is also the component of a load of `v`.
static bool reads_place(const Plan *plan, const IrInst *value, const IrInst *place) {
    if (!plan_inlined(plan, value)) return false;
    if (value->op == OP_LOAD) return is_same_expression(plan, value->operands[0], place);
    return value->op == OP_EXTRACT && place->op == OP_ACCESS &&
           is_same_expression(plan, value->operands[1], place->operands[1]) &&
           reads_place(plan, value->operands[0], place->operands[0]);
}

Update shape_update(const Plan *plan, const IrInst *store, bool may_commute) {
    const IrInst *value = plan_inlined(plan, store->operands[1]);
    if (!value || !shape_can_update(value)) return (Update){OP_NONE, store->operands[1]};
    for (uint32_t side = 0; side <= (may_commute && ir_commutes(value)); side++) {
        if (reads_place(plan, value->operands[side], store->operands[0]))
            return (Update){value->op, value->operands[!side]};
    }
    return (Update){OP_NONE, store->operands[1]};
}
