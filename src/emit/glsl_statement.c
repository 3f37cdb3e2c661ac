// Statements and blocks.
#include "emit/glsl.h"

enum { MOST_COPIED_STATEMENTS = 1 << 20 };

struct GlslLoop {
    const IrInst *inst;
    LoopShape shape;
    Symbol *goes_on; // the flag that the continuing block's last test sets, or NULL
};

static Symbol *declare(Glsl *e, const Atom *wish) {
    Symbol *symbol = writer_symbol(&e->writer, SYMBOL_LOCAL, wish);
    writer_declare(&e->writer, symbol); // before its type and value are written, so that it hides neither
    return symbol;
}

Symbol *glsl_new_local(Glsl *e, const IrInst *value) {
    const Atom *name = author_name(value);
    Symbol *symbol = e->locals[value->id] = declare(e, name ? name : invent_name(e->module->context, value));
    writer_note_origin(&e->writer, symbol, e->functions[e->function->id], name, value->span);
    return symbol;
}

static void write_declaration(Glsl *e, const IrInst *inst) {
    const Type *type = shape_declared_type(inst);
    glsl_typed_name(e, type, glsl_new_local(e, inst));
    write_text(&e->writer, " = ");
    if (inst->op == OP_VAR)
        glsl_expression(e, inst->count ? inst->operands[0] : constant_value(constant_zero(e->types, type)));
    else if (is_logical(inst) && plan_of(&e->plan, inst)->form == FORM_STATEMENT)
        write_text(&e->writer, logical_parts(inst).is_and ? "false" : "true");
    else
        glsl_operation(e, inst);
}

static bool is_one(const IrInst *value) {
    return ir_is_constant(value) && type_is_scalar(value->type) && constant_to_double(value->constant) == 1;
}

static void write_assignment(Glsl *e, const IrInst *store) {
    Update update = shape_update(&e->plan, store, e->minifies);
    if (update.op && glsl_spelling(e, store->operands[1]).pattern) update = (Update){OP_NONE, store->operands[1]};
    glsl_expression(e, store->operands[0]);
    if ((update.op == OP_ADD || update.op == OP_SUBTRACT) && is_one(update.operand)) {
        write_text(&e->writer, update.op == OP_ADD ? "++" : "--");
        return;
    }
    write_text(&e->writer, " ");
    write_text(&e->writer, update.op ? OPS[update.op].glsl : "");
    write_text(&e->writer, "= ");
    glsl_expression(e, update.operand);
}

static void write_store(Glsl *e, const IrInst *store) {
    (glsl_is_in_words(e, store->operands[0]) ? glsl_operation : write_assignment)(e, store);
}

// Whether the block is one statement that can do without braces.
static bool is_bare(const Glsl *e, const IrInst *first) {
    const IrInst *only = shape_next_statement(&e->plan, first);
    if (!e->minifies || !only || shape_next_statement(&e->plan, only->next)) return false;
    if (only->op == OP_RETURN) return !e->function->entry;
    if (only->op == OP_CONTINUE) return !e->loop->shape.has_continuing;
    return only->op == OP_STORE || only->op == OP_EXIT || only->op == OP_DISCARD;
}

static void write_block(Glsl *e, const IrBlock *block) {
    bool has_braces = !is_bare(e, block->first);
    writer_open_scope(&e->writer);
    if (has_braces) write_open_brace(&e->writer);
    glsl_statements(e, block->first, NULL);
    if (has_braces) write_close_brace(&e->writer);
    writer_close_scope(&e->writer);
}

static void write_test(Glsl *e, const char *keyword, Condition condition) {
    write_text(&e->writer, keyword);
    write_text(&e->writer, " (");
    glsl_condition(e, condition, BINDS_CHOICE);
    write_text(&e->writer, ")");
}

static void write_if(Glsl *e, const IrInst *inst) {
    IfShape shape = {.else_if = inst};
    while (shape.else_if) {
        const char *keyword = shape.otherwise ? " else if" : "if";
        shape = shape_if(&e->plan, shape.else_if);
        write_test(e, keyword, shape.condition);
        write_block(e, shape.then);
    }
    if (!shape.otherwise) return;
    write_text(&e->writer, " else");
    write_block(e, shape.otherwise);
}

static void write_long_logical(Glsl *e, const IrInst *inst) {
    Logical logical = logical_parts(inst);
    write_declaration(e, inst);
    write_test(e, ";\nif", shape_undecided(&e->plan, logical));
    write_block(e, logical.right_block);
}

static void write_clause(Glsl *e, const IrBlock *clause) {
    for (uint32_t i = 0; !clause->is_default && i < clause->cases.count; i++) {
        write_text(&e->writer, "\ncase ");
        glsl_literal(e, clause->cases.items[i]);
        write_text(&e->writer, ":");
    }
    write_text(&e->writer, clause->is_default ? "\ndefault:" : "");
    writer_open_scope(&e->writer);
    write_open_brace(&e->writer);
    glsl_statements(e, clause->first, NULL);
    if (!shape_is_statement(&e->plan, clause->last)) write_text(&e->writer, "\nbreak;");
    write_close_brace(&e->writer);
    writer_close_scope(&e->writer);
}

static void write_switch(Glsl *e, const IrInst *inst) {
    write_test(e, "switch", (Condition){inst->operands[0], false});
    write_open_brace(&e->writer);
    for (uint32_t i = 0; i < inst->region->blocks.count; i++) write_clause(e, ir_block(inst, i));
    write_close_brace(&e->writer);
}

// GLSL has no continuing block, so one that does not fit the head of a `for` is written wherever a pass ends. Its
// last test sets a flag, since a `break` there could be inside a switch.
static void write_continuing(Glsl *e) {
    const GlslLoop *loop = e->loop;
    const IrBlock *continuing = ir_block(loop->inst, BLOCK_CONTINUING);
    if (!loop->shape.has_continuing || e->has_failed) return;
    e->copied_statements +=
        plan_of(&e->plan, continuing->last)->position - plan_of(&e->plan, continuing->first)->position;
    if (e->copied_statements > MOST_COPIED_STATEMENTS)
        glsl_refuse(e, loop->inst->span, "`continuing` block, and this one is too large to copy to each `continue`",
                    false);
    glsl_statements(e, continuing->first, loop->shape.last_test);
    if (!loop->goes_on) return;
    write_text(&e->writer, "\n");
    write_symbol(&e->writer, loop->goes_on);
    write_text(&e->writer, " = ");
    glsl_condition(e, (Condition){loop->shape.break_if.value, !loop->shape.break_if.is_negated}, BINDS_CHOICE);
    write_text(&e->writer, ";");
}

static void write_loop_head(Glsl *e, GlslLoop *loop) {
    const LoopShape *shape = &loop->shape;
    if (shape->condition.value && !shape->step) {
        write_test(e, "while", shape->condition);
        return;
    }
    write_text(&e->writer, "for (");
    if (shape->counter) write_declaration(e, shape->counter);
    if (shape->last_test) {
        loop->goes_on = declare(e, intern_text(e->module->context, "goesOn"));
        glsl_typed_name(e, type_scalar(e->types, TYPE_BOOL), loop->goes_on);
        write_text(&e->writer, " = true");
    }
    write_text(&e->writer, shape->condition.value || loop->goes_on ? "; " : ";");
    if (loop->goes_on) write_symbol(&e->writer, loop->goes_on);
    if (shape->condition.value) glsl_condition(e, shape->condition, BINDS_CHOICE);
    write_text(&e->writer, shape->step ? "; " : ";");
    if (shape->step) (shape->step->op == OP_STORE ? write_store : glsl_operation)(e, shape->step);
    write_text(&e->writer, ")");
}

// The head and the body are one scope.
static void write_loop(Glsl *e, const IrInst *inst) {
    GlslLoop loop = {inst, shape_loop(&e->plan, inst), NULL};
    const GlslLoop *outer = e->loop;
    e->loop = &loop;
    writer_open_scope(&e->writer);
    write_loop_head(e, &loop);
    bool has_braces = loop.shape.has_continuing || !is_bare(e, loop.shape.body);
    if (has_braces) write_open_brace(&e->writer);
    glsl_statements(e, loop.shape.body, NULL);
    if (!shape_is_statement(&e->plan, ir_block(inst, BLOCK_BODY)->last)) write_continuing(e);
    if (has_braces) write_close_brace(&e->writer);
    writer_close_scope(&e->writer);
    e->loop = outer;
}

static void write_outcome(Glsl *e, const IrInst *exit) {
    write_symbol(&e->writer, e->locals[exit->target->id]);
    write_text(&e->writer, " = ");
    glsl_expression(e, exit->operands[0]);
}

static void write_return(Glsl *e, const IrInst *inst) {
    bool has_value = inst->count && !e->function->entry;
    write_text(&e->writer, has_value ? "return " : "return");
    if (has_value) glsl_expression(e, inst->operands[0]);
}

static void write_discard(Glsl *e) {
    if (e->discarded) write_symbol(&e->writer, e->discarded);
    write_text(&e->writer, e->discarded ? " = true" : "discard");
}

static void write_statement(Glsl *e, const IrInst *inst) {
    StatementKind kind = shape_statement_kind(&e->plan, inst);
    switch (kind) {
    case STATEMENT_DECLARATION: write_declaration(e, inst); break;
    case STATEMENT_STORE: write_store(e, inst); break;
    case STATEMENT_OPERATION: glsl_operation(e, inst); break;
    case STATEMENT_OUTCOME: write_outcome(e, inst); break;
    case STATEMENT_BREAK: write_text(&e->writer, "break"); break;
    case STATEMENT_CONTINUE: write_text(&e->writer, "continue"); break;
    case STATEMENT_RETURN: write_return(e, inst); break;
    case STATEMENT_DISCARD: write_discard(e); break;
    case STATEMENT_IF: write_if(e, inst); break;
    case STATEMENT_LONG_LOGICAL: write_long_logical(e, inst); break;
    case STATEMENT_SWITCH: write_switch(e, inst); break;
    case STATEMENT_LOOP: write_loop(e, inst); break;
    }
    if (kind < STATEMENT_IF) write_text(&e->writer, ";");
}

void glsl_statements(Glsl *e, const IrInst *first, const IrInst *end) {
    for (const IrInst *inst = first; inst != end; inst = inst->next) {
        if (!shape_stands_alone(&e->plan, inst)) continue;
        if (inst->op == OP_CONTINUE) write_continuing(e);
        if (inst->op == OP_RETURN && e->function->entry) {
            glsl_entry_outputs(e, inst);
            if (!inst->block->owner) continue;
        }
        write_text(&e->writer, "\n");
        writer_note_position(&e->writer, inst->span);
        write_statement(e, inst);
    }
}
