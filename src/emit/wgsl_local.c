// Declarations and assignments of locals.
//
// Minified code assigns to a variable whose value is no longer needed rather than declare another of that type: `a=x`
// is four bytes less than `let b=x`, and often becomes `a*=x`. A `let` is turned into a `var` for that afterwards.
// WGSL's uniformity analysis follows each whole assignment, so it sees the same values.
#include "emit/wgsl.h"

enum { MOST_REUSABLES_TRIED = 48 };

Symbol *wgsl_new_local(Wgsl *e, const IrInst *value) {
    const Atom *name = author_name(value);
    Symbol *symbol =
        writer_symbol(&e->writer, SYMBOL_LOCAL, name || e->minifies ? name : invent_name(e->module->context, value));
    e->body->locals[value->id].symbol = symbol;
    writer_note_origin(&e->writer, symbol, e->body->symbol, name, value->span);
    return symbol;
}

static bool is_one(const IrInst *value) {
    return ir_is_constant(value) && type_is_scalar(value->type) && type_is_integer(value->type) &&
           value->constant->integer == 1;
}

void wgsl_update(Wgsl *e, const Type *type, Update update) {
    Writer *w = &e->writer;
    if ((update.op == OP_ADD || update.op == OP_SUBTRACT) && type_is_scalar(type) && is_one(update.operand)) {
        write_text(w, update.op == OP_ADD ? "++" : "--");
        return;
    }
    write_text(w, " ");
    if (update.op) write_text(w, OPS[update.op].wgsl);
    write_text(w, "= ");
    wgsl_expression(e, update.operand, TYPING_GIVEN);
}

// The variable that is all of the value's text, if there is one.
static const Symbol *variable_of(const Wgsl *e, const IrInst *value) {
    const IrInst *inst = plan_inlined(&e->body->plan, value);
    if (inst && (inst->op != OP_LOAD || inst->operands[0]->op != OP_VAR)) return NULL;
    if (ir_is_shared(value)) return NULL;
    return e->body->locals[inst ? inst->operands[0]->id : maker_of(value)->id].symbol;
}

static Update update_of(const Wgsl *e, const IrInst *operation, const Symbol *variable) {
    for (uint32_t side = 0; operation && shape_can_update(operation) && side <= ir_commutes(operation); side++)
        if (variable_of(e, operation->operands[side]) == variable)
            return (Update){operation->op, operation->operands[!side]};
    return (Update){0};
}

static const IrInst *initial_operation(const Wgsl *e, const IrInst *inst) {
    return inst->op == OP_VAR ? plan_inlined(&e->body->plan, inst->operands[0]) : inst;
}

static const Symbol *copied_variable(const Wgsl *e, const IrInst *inst) {
    if (inst->op == OP_VAR) return variable_of(e, inst->operands[0]);
    return inst->op == OP_LOAD && inst->operands[0]->op == OP_VAR ? e->body->locals[inst->operands[0]->id].symbol
                                                                  : NULL;
}

static Reusable *find_reusable(const Wgsl *e, const IrInst *inst, const Type *type) {
    const Body *body = e->body;
    Reusable *found = NULL;
    for (uint32_t i = body->reusables.count;
         i > body->first_reusable && body->reusables.count - i < MOST_REUSABLES_TRIED; i--) {
        Reusable *old = &body->reusables.items[i - 1];
        if (old->type != type || old->free_from > plan_of(&body->plan, inst)->position) continue;
        if (old->symbol == copied_variable(e, inst) || update_of(e, initial_operation(e, inst), old->symbol).op)
            return old;
        found = old;
    }
    return found;
}

static void write_initial_value(Wgsl *e, const IrInst *inst, const Type *type, Typing typing) {
    write_text(&e->writer, " = ");
    if (inst->op == OP_VAR && inst->count)
        wgsl_expression(e, inst->operands[0], typing);
    else if (inst->op == OP_VAR)
        wgsl_constant(e, constant_zero(e->types, type), typing);
    else if (plan_of(&e->body->plan, inst)->form == FORM_STATEMENT && is_logical(inst))
        write_text(&e->writer, logical_parts(inst).is_and ? "false" : "true");
    else
        wgsl_operation(e, inst);
}

static void claim(Wgsl *e, const IrInst *inst, Reusable *old) {
    memcpy(e->writer.text.data + old->keyword, "var", 3);
    old->free_from = plan_of(&e->body->plan, inst)->last_use;
    writer_note_origin(&e->writer, old->symbol, e->body->symbol, author_name(inst), inst->span);
}

bool wgsl_takes_over(Wgsl *e, const IrInst *inst) {
    bool is_copy =
        inst->op == OP_VAR ? inst->count : inst->op == OP_LOAD && plan_of(&e->body->plan, inst)->form == FORM_NAMED;
    const Symbol *source = is_copy ? copied_variable(e, inst) : NULL;
    Reusable *old = source ? find_reusable(e, inst, shape_declared_type(inst)) : NULL;
    if (!old || old->symbol != source) return false;
    claim(e, inst, old);
    e->body->locals[inst->id].symbol = old->symbol;
    return true;
}

static void write_reuse(Wgsl *e, const IrInst *inst, Reusable *old) {
    claim(e, inst, old);
    write_symbol(&e->writer, old->symbol);
    Update update = update_of(e, initial_operation(e, inst), old->symbol);
    if (update.op)
        wgsl_update(e, old->type, update);
    else
        write_initial_value(e, inst, old->type, TYPING_GIVEN);
    e->body->locals[inst->id].symbol = old->symbol;
}

// Dawn does not zero a variable again on each pass of a loop unless it is told to.
static bool can_leave_zero_unsaid(const Wgsl *e, const IrInst *inst, const Type *type) {
    if (inst->op != OP_VAR || e->body->loop_depth) return false;
    if (!e->minifies) return !inst->count;
    return !type_is_scalar(type) &&
           (!inst->count || (ir_is_constant(inst->operands[0]) && inst->operands[0]->constant->is_zero));
}

static void write_new(Wgsl *e, const IrInst *inst, const Type *type) {
    Writer *w = &e->writer;
    const ValuePlan *value = plan_of(&e->body->plan, inst);
    write_text(w, value->form == FORM_STATEMENT ? "var" : value->is_constant ? "const" : "let");
    Reusable reusable = {type, NULL, value->last_use, w->text.length - 3};
    write_text(w, " ");
    reusable.symbol = wgsl_new_local(e, inst);
    write_symbol(w, reusable.symbol);
    if (can_leave_zero_unsaid(e, inst, type)) {
        write_text(w, ": ");
        wgsl_type(e, type);
    } else {
        write_initial_value(e, inst, type, TYPING_DEFAULT);
    }
    writer_declare(w, reusable.symbol);
    bool has_two_types = type->kind == TYPE_STRUCT && type->is_predeclared; // see wgsl_result.c
    if (e->minifies && !value->is_constant && !has_two_types) vec_push(e->arena, &e->body->reusables, reusable);
}

void wgsl_declaration(Wgsl *e, const IrInst *inst) {
    const Type *type = shape_declared_type(inst);
    bool has_value = (inst->op != OP_VAR || inst->count) && !plan_is_constant(&e->body->plan, inst);
    Reusable *old = has_value ? find_reusable(e, inst, type) : NULL;
    if (old)
        write_reuse(e, inst, old);
    else
        write_new(e, inst, type);
}
