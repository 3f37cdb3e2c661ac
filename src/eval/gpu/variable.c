// The named values of GPU code. A constant is its value, unless it is an object that may be written or shared. A
// variable is a cell, which takes the type of all that flows into it (see memory.c).
#include "eval/typegpu/typegpu.h"

static void mark_local(Eval *e, const Node *id, IrInst *value) {
    IrInst *marker = ir_emit(builder(e), OP_LOCAL, NULL, &value, value != NULL);
    marker->name = id->name;
    marker->span = id->span;
}

static void start_cell(Eval *e, Cell *cell, const Type *type, Value initial) {
    bool has_value = initial.kind != VALUE_UNDEFINED;
    IrInst *number = has_value && type_is_scalar(type) ? coerce(e, initial, type, COERCE_QUIETLY) : NULL;
    cell->var = new_var(e, cell->fact, type, number);
    cell->var->name = cell->name;
    if (has_value && !type_is_scalar(type)) write_slot(e, cell->var, initial);
}

static const Type *cell_type(Eval *e, Value value) {
    const Type *type = value.kind == VALUE_REF ? NULL : type_of(e, value);
    if (value.kind == VALUE_NUMBER && value.flags & IS_FRACTION) return scalar(e, TYPE_ABSTRACT_FLOAT);
    return type && !(type->contents & HOLDS_HANDLE) ? type : NULL;
}

Value new_cell(Eval *e, const Node *site, const Atom *name, Value initial) {
    if (initial.kind == VALUE_HOST && host_type(e, initial.host)) initial = gpu_value(e, to_gpu(e, initial));
    Cell *cell = arena_new(e->arena, Cell);
    *cell = (Cell){.name = name, .block = builder(e)->block};
    const Type *type = cell_type(e, initial);
    if (!type || is_loose(e, initial)) cell->fact = fact_at(e, site);
    if (!type && initial.kind == VALUE_UNDEFINED) type = cell->fact->type;
    cell->may_be_unsigned = type && type->kind == TYPE_ABSTRACT_INT;
    cell->started_whole = cell->fact && type && type_of(e, initial) && type_is_integer(type_of(e, initial));
    if (type)
        start_cell(e, cell, with_fact(e, cell->fact, type), initial);
    else
        cell->held = give_identity(e, initial, name);
    return pointer_value(VALUE_CELL, cell);
}

Value hoisted_cell(Eval *e, const Atom *name, Value initial) {
    IrBuilder *b = builder(e), resumed = *b;
    b->block = b->function->body;
    b->before = b->block->first;
    Value cell = new_cell(e, e->now.at, name, initial);
    *b = resumed;
    return cell;
}

Value read_cell(Eval *e, const Cell *cell) {
    return cell->var ? read_slot(e, cell->var) : cell->held;
}

// A variable that has only held literals takes a u32 as it is. If an i32 flows in too, it goes back to i32.
static bool becomes_unsigned(Eval *e, const Cell *cell, const Type *given) {
    Fact *fact = cell->fact;
    if (!cell->may_be_unsigned || fact->type || !given || given->kind != TYPE_U32) return false;
    learn(e, fact, given);
    return true;
}

void write_cell(Eval *e, Cell *cell, Value value) {
    if (value.kind == VALUE_ERROR || (!cell->var && cell->held.kind == VALUE_ERROR)) return;
    const Type *given = cell_type(e, value);
    if (cell->var) {
        if (cell->started_whole && given && type_is_float(given)) warn_of_typegpu(e, "keeps this variable an integer");
        if (cell->may_be_unsigned && given && given->kind == TYPE_U32 && pointee(cell->var) == given)
            warn_of_typegpu(e, "keeps this variable an `i32`");
        if (!becomes_unsigned(e, cell, given)) write_slot(e, cell->var, value);
    } else if (given && cell->held.kind == VALUE_UNDEFINED) {
        learn(e, cell->fact, given);
        start_cell(e, cell, concrete(e, given), value);
    } else if (cell->block == builder(e)->block) {
        cell->held = give_identity(e, value, cell->name);
    } else {
        fail(e, "use a number that says which, and branch on that",
             "which of %s and %s this holds would be known only at run time", describe(e, cell->held),
             describe(e, value));
    }
}

static IrInst *marked_value(Eval *e, Value value) {
    if (value.kind == VALUE_CELL) return value.cell->var;
    if (value.kind == VALUE_PLACE && value.inst->op == OP_VAR) return value.inst;
    const Type *type = value.kind == VALUE_NUMBER || value.kind == VALUE_REF ? NULL : type_of(e, value);
    return type && concrete(e, type)->is_constructible ? to_gpu(e, value) : NULL;
}

static Value declare_constant(Eval *e, const Node *id, Value value) {
    bool is_new = is_literal(value) || (value.kind == VALUE_GPU && type_is_composite(value.inst->type));
    if (is_new && !is_only_read(id->binding, type_of(e, value))) return give_identity(e, value, id->name);
    if (is_gpu(value) && value.inst->id && !value.inst->name) value.inst->name = id->name;
    if (value.kind == VALUE_CLOSURE && !value.closure->name.text) value.closure->name.text = id->name;
    if (value.kind != VALUE_GPU || type_is_scalar(value.inst->type)) value.flags &= (uint8_t)~IS_CAST;
    return value;
}

Value declare_local(Eval *e, const Node *id, Value value) {
    const Binding *binding = id->binding;
    if (value.kind == VALUE_ERROR) return value;
    bool is_variable = binding->is_reassigned && binding->kind != BINDING_CONST;
    value = is_variable ? new_cell(e, id, id->name, value) : declare_constant(e, id, value);
    if (is_variable && value.cell->may_be_unsigned) value.cell->may_be_unsigned = !is_subtracted_from(binding);
    bool is_listed =
        e->options.marks_locals && binding->scope->function == e->now.gpu->root && binding->kind != BINDING_PARAMETER;
    if (is_listed) mark_local(e, id, marked_value(e, value));
    return value;
}
