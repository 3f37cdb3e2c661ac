// Statements and blocks.
#include "emit/wgsl.h"

static const Plan *plan(const Wgsl *e) {
    return &e->body->plan;
}

static uint32_t open_scope(Wgsl *e) {
    writer_open_scope(&e->writer);
    return e->body->reusables.count;
}

static void close_scope(Wgsl *e, uint32_t reusable_count) {
    e->body->reusables.count = reusable_count;
    writer_close_scope(&e->writer);
}

static void write_block(Wgsl *e, const IrBlock *block) {
    uint32_t scope = open_scope(e);
    write_open_brace(&e->writer);
    wgsl_statements(e, block->first, NULL);
    write_close_brace(&e->writer);
    close_scope(e, scope);
}

enum { MOST_JOINED_TESTS = 8 };

// `if a { if b { … } }` is `if a && b { … }`. Gives the innermost.
static IfShape write_test(Wgsl *e, IfShape shape) {
    const IrInst *inner = e->minifies ? shape_inner_if(plan(e), shape) : NULL;
    (inner ? wgsl_conjunct : wgsl_condition)(e, shape.condition);
    for (int i = 0; inner && i < MOST_JOINED_TESTS; i++, inner = shape_inner_if(plan(e), shape)) {
        shape = shape_if(plan(e), inner);
        write_text(&e->writer, " && ");
        wgsl_conjunct(e, shape.condition);
    }
    return shape;
}

static void write_if(Wgsl *e, const IrInst *inst) {
    IfShape shape = {.else_if = inst};
    while (shape.else_if) {
        write_text(&e->writer, shape.otherwise ? " else if " : "if ");
        shape = write_test(e, shape_if(plan(e), shape.else_if));
        write_block(e, shape.then);
    }
    if (!shape.otherwise) return;
    write_text(&e->writer, " else");
    write_block(e, shape.otherwise);
}

static void write_long_logical(Wgsl *e, const IrInst *inst) {
    Logical logical = logical_parts(inst);
    uint32_t first_reusable = e->body->first_reusable;
    e->body->first_reusable = e->body->reusables.count; // the condition may still need any of them
    wgsl_declaration(e, inst);
    e->body->first_reusable = first_reusable;
    write_text(&e->writer, ";\nif ");
    wgsl_condition(e, shape_undecided(plan(e), logical));
    write_block(e, logical.right_block);
}

static void write_clause_head(Wgsl *e, const IrBlock *clause) {
    bool lists_cases = clause->cases.count && !(clause->is_default && e->minifies);
    write_text(&e->writer, lists_cases ? "\ncase " : "\ndefault");
    for (uint32_t i = 0; lists_cases && i < clause->cases.count; i++) {
        if (i) write_text(&e->writer, ", ");
        wgsl_constant(e, clause->cases.items[i], TYPING_GIVEN);
    }
    if (lists_cases && clause->is_default) write_text(&e->writer, ", default");
    if (!e->minifies) write_text(&e->writer, ":");
}

static void write_switch(Wgsl *e, const IrInst *inst) {
    write_text(&e->writer, "switch ");
    wgsl_expression(e, inst->operands[0], TYPING_DEFAULT);
    write_open_brace(&e->writer);
    for (uint32_t i = 0; i < inst->region->blocks.count; i++) {
        write_clause_head(e, ir_block(inst, i));
        write_block(e, ir_block(inst, i));
    }
    write_close_brace(&e->writer);
}

static void write_store(Wgsl *e, const IrInst *store) {
    wgsl_place(e, store->operands[0]);
    wgsl_update(e, store->operands[1]->type, shape_update(plan(e), store, e->minifies));
}

static void write_operation(Wgsl *e, const IrInst *inst) {
    bool is_atomic = op_has(inst->op, OP_IS_ATOMIC) && inst->op != OP_ATOMIC_LOAD;
    if (inst->type->kind != TYPE_VOID && inst->op != OP_CALL && !is_atomic) write_text(&e->writer, "_ = ");
    wgsl_operation(e, inst);
}

static void write_loop_head(Wgsl *e, const LoopShape *shape) {
    Writer *w = &e->writer;
    if (!shape->step) {
        write_text(w, shape->condition.value ? "while " : "loop");
        if (shape->condition.value) wgsl_condition(e, shape->condition);
        return;
    }
    write_text(w, "for (");
    if (shape->counter && !wgsl_takes_over(e, shape->counter)) wgsl_declaration(e, shape->counter);
    write_text(w, shape->condition.value ? "; " : ";");
    if (shape->condition.value) wgsl_condition(e, shape->condition);
    write_text(w, "; ");
    (shape->step->op == OP_STORE ? write_store : write_operation)(e, shape->step);
    write_text(w, ")");
}

// A `continue` may have skipped the declaration of a variable in the body, so none of them is reused here. Dawn checks
// that by name, so none is hidden either.
static void write_continuing(Wgsl *e, const IrInst *loop, const LoopShape *shape) {
    writer_seal_scope(&e->writer);
    uint32_t scope = open_scope(e), first_reusable = e->body->first_reusable;
    e->body->first_reusable = scope;
    write_text(&e->writer, "\ncontinuing");
    write_open_brace(&e->writer);
    wgsl_statements(e, ir_block(loop, BLOCK_CONTINUING)->first, shape->last_test);
    if (shape->last_test) {
        write_text(&e->writer, "\nbreak if ");
        wgsl_condition(e, shape->break_if);
        write_text(&e->writer, ";");
    }
    write_close_brace(&e->writer);
    e->body->first_reusable = first_reusable;
    close_scope(e, scope);
}

// WGSL refuses a loop that nothing leaves, as one can be once its condition is folded.
static void write_loop(Wgsl *e, const IrInst *loop) {
    LoopShape shape = shape_loop(plan(e), loop);
    uint32_t head_scope = open_scope(e);
    write_loop_head(e, &shape);
    uint32_t body_scope = open_scope(e);
    e->body->loop_depth++;
    write_open_brace(&e->writer);
    if (!plan_of(plan(e), loop)->is_left) write_text(&e->writer, "\nif false { break; }");
    wgsl_statements(e, shape.body, NULL);
    if (shape.has_continuing) write_continuing(e, loop, &shape);
    write_close_brace(&e->writer);
    e->body->loop_depth--;
    close_scope(e, body_scope);
    close_scope(e, head_scope);
}

static bool are_all_zero(const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (!ir_is_constant(inst->operands[i]) || !inst->operands[i]->constant->is_zero) return false;
    return true;
}

static void write_return(Wgsl *e, const IrInst *inst) {
    write_text(&e->writer, inst->count ? "return " : "return");
    if (inst->count > 1) {
        write_symbol(&e->writer, e->body->outputs->name);
        if (e->minifies && are_all_zero(inst))
            write_text(&e->writer, "()");
        else
            wgsl_arguments(e, inst, inst->count > 2);
    } else if (inst->count) {
        wgsl_expression(e, inst->operands[0], TYPING_GIVEN);
    }
}

static void write_outcome(Wgsl *e, const IrInst *exit) {
    write_symbol(&e->writer, e->body->locals[exit->target->id].symbol);
    wgsl_update(e, exit->operands[0]->type, (Update){OP_NONE, exit->operands[0]});
}

static void write_statement(Wgsl *e, const IrInst *inst) {
    StatementKind kind = shape_statement_kind(plan(e), inst);
    switch (kind) {
    case STATEMENT_DECLARATION: wgsl_declaration(e, inst); break;
    case STATEMENT_STORE: write_store(e, inst); break;
    case STATEMENT_OPERATION: write_operation(e, inst); break;
    case STATEMENT_OUTCOME: write_outcome(e, inst); break;
    case STATEMENT_BREAK: write_text(&e->writer, "break"); break;
    case STATEMENT_CONTINUE: write_text(&e->writer, "continue"); break;
    case STATEMENT_RETURN: write_return(e, inst); break;
    case STATEMENT_DISCARD: write_text(&e->writer, "discard"); break;
    case STATEMENT_IF: write_if(e, inst); break;
    case STATEMENT_LONG_LOGICAL: write_long_logical(e, inst); break;
    case STATEMENT_SWITCH: write_switch(e, inst); break;
    case STATEMENT_LOOP: write_loop(e, inst); break;
    }
    if (kind < STATEMENT_IF) write_text(&e->writer, ";");
}

void wgsl_statements(Wgsl *e, const IrInst *first, const IrInst *end) {
    for (const IrInst *inst = first; inst != end; inst = inst->next) {
        if (!shape_stands_alone(plan(e), inst) || wgsl_takes_over(e, inst)) continue;
        write_text(&e->writer, "\n");
        writer_note_position(&e->writer, inst->span);
        write_statement(e, inst);
    }
}
