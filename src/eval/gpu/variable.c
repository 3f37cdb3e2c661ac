// The named values of GPU code. A constant is its value, unless it is an object that may be written or shared. A
// variable is a cell, which takes the type of all that flows into it (see memory.c).
#include "eval/typegpu/typegpu.h"

static void mark_local(Eval *e, const Node *id, IrInst *value) {
    IrInst *marker = ir_emit(builder(e), OP_LOCAL, NULL, &value, value != NULL);
    marker->name = id->name;
    marker->span = id->span;
}

static void start_cell(Eval *e, Cell *cell, const Type *type, Value initial) {
    bool has_value = !is_nullish(initial);
    IrInst *number = has_value && type_is_scalar(type) ? coerce(e, initial, type, COERCE_QUIETLY) : NULL;
    cell->var = new_var(e, cell->fact, type, number);
    cell->var->name = cell->name;
    if (has_value && !type_is_scalar(type)) write_slot(e, cell->var, initial);
}

static void note_store(Eval *e, Cell *cell, Value value) {
    cell->latest = value;
    cell->latest_block = builder(e)->block;
    if (cell->presence) store_presence(e, cell->presence, value);
    if (!cell->fact || cell->fact->is_blurred || !is_blurred_as(e, value, pointee(cell->var))) return;
    cell->fact->is_blurred = e->now.gpu->has_learnt = true;
}

static void allow_missing(Eval *e, Cell *cell, Value initial) {
    cell->held = missing_of(e, initial);
    if (cell->held.kind == VALUE_UNSET && cell->fact) cell->held = cell->fact->missing;
    if (cell->held.kind == VALUE_UNSET) return;
    cell->presence = ir_var(builder(e), scalar(e, TYPE_BOOL), NULL);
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
    if (!type && is_nullish(initial)) type = cell->fact->type;
    cell->may_be_unsigned = type && type->kind == TYPE_ABSTRACT_INT;
    cell->started_whole = cell->fact && type && type_of(e, initial) && type_is_integer(type_of(e, initial));
    if (type) {
        start_cell(e, cell, with_fact(e, cell->fact, type), initial);
        allow_missing(e, cell, initial);
        note_store(e, cell, initial);
    } else {
        cell->held = give_identity(e, initial, name);
    }
    return pointer_value(VALUE_CELL, cell);
}

Value hoisted_cell(Eval *e, const Node *site, const Atom *name, Value initial) {
    IrBuilder *b = builder(e), resumed = *b;
    b->block = b->function->body;
    b->before = b->block->first;
    Value cell = new_cell(e, site, name, initial);
    *b = resumed;
    return cell;
}

Cell *hoisted_variable(Eval *e, const Binding *binding, Value *slot) {
    if (slot->kind == VALUE_UNSET) *slot = hoisted_cell(e, binding->id, binding->name, UNDEFINED);
    return slot->cell;
}

// Whether every way here passes the latest store, and no other. A loop in between may store later in its body.
static bool holds_latest(Eval *e, const Cell *cell) {
    const IrBlock *block = builder(e)->block;
    while (block != cell->latest_block && block->owner && block->owner->op != OP_LOOP) block = block->owner->block;
    return block == cell->latest_block;
}

// Memory forgets that a number is static or a quotient of integers, and which sign its bits have.
static bool knows_more_than_memory(Eval *e, const Cell *cell) {
    const Type *type = pointee(cell->var), *latest = cell->latest.kind == VALUE_GPU ? cell->latest.inst->type : NULL;
    if (cell->stays_static && cell->latest.kind == VALUE_NUMBER) return true;
    if (cell->holds_bits && type_is_integer(type)) return latest && type_is_integer(latest);
    return latest == type && (is_quotient(e, cell->latest) || is_incidental(e, cell->latest));
}

Value read_cell(Eval *e, const Cell *cell) {
    if (!cell->var) return cell->held;
    if (knows_more_than_memory(e, cell) && holds_latest(e, cell)) return cell->latest;
    Value value = read_slot(e, cell->var);
    if (cell->holds_bits) value = as_incidental(e, value);
    if (cell->fact && cell->fact->is_blurred) value.flags = IS_BLURRED;
    if (!cell->presence) return value;
    bool can_relapse = !cell->fact || cell->fact->missing.kind != VALUE_UNSET;
    return as_optional(e, value, (Optional){ir_load(builder(e), cell->presence), cell->held, can_relapse});
}

// A variable that has only held literals takes a u32 as it is. If an i32 flows in too, it goes back to i32.
static bool becomes_unsigned(Eval *e, const Cell *cell, const Type *given) {
    Fact *fact = cell->fact;
    if (!cell->may_be_unsigned || fact->type || !given || given->kind != TYPE_U32) return false;
    learn(e, fact, given);
    return true;
}

static bool learns_missing(Eval *e, const Cell *cell, Value value) {
    if (!cell->fact || cell->fact->missing.kind != VALUE_UNSET) return false;
    if (!(is_nullish(value) ? cell->presence || is_ever_tested(e, cell->binding) : may_be_missing(e, value)))
        return false;
    cell->fact->missing = missing_of(e, value);
    e->now.gpu->has_learnt = true;
    return true;
}

static void write_var(Eval *e, Cell *cell, Value value, const Type *given) {
    const Type *type = pointee(cell->var);
    if (cell->started_whole && given && type_is_float(given)) warn_of_typegpu(e, "keeps this variable an integer");
    if ((cell->may_be_unsigned || cell->holds_bits) && given == type && type->kind == TYPE_U32)
        warn_of_typegpu(e, "keeps this variable an `i32`");
    bool are_bits = cell->holds_bits && type_is_integer(type) && given && type_is_integer(given);
    if (learns_missing(e, cell, value)) return;
    if (!cell->presence) note_stored(e, value, type, true);
    if (cell->presence && value.kind == cell->held.kind) {
        if (type_is_scalar(type)) ir_store(builder(e), cell->var, ir_zero(builder(e), type));
    } else if (are_bits) {
        write_slot(e, cell->var, gpu_value(e, coerce(e, value, type, COERCE_QUIETLY)));
    } else if (!becomes_unsigned(e, cell, given)) {
        write_slot(e, cell->var, value);
    }
    note_store(e, cell, value);
}

void write_cell(Eval *e, Cell *cell, Value value) {
    if (value.kind == VALUE_ERROR || (!cell->var && cell->held.kind == VALUE_ERROR)) return;
    const Type *given = cell_type(e, value);
    if (cell->var) {
        write_var(e, cell, value, given);
    } else if (is_nullish(value) && value.kind == cell->held.kind) {
        return;
    } else if (given && is_nullish(cell->held)) {
        learn(e, cell->fact, given);
        start_cell(e, cell, concrete(e, given), value);
    } else if (cell->block == builder(e)->block) {
        cell->held = give_identity(e, value, cell->name);
    } else {
        fail(e, "use a number or an `enum` that says which, and branch on that",
             "this holds %s, so the GPU cannot give it another value in a branch or a loop", describe(e, cell->held));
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
    if (is_new && !is_only_read(id->binding, type_of(e, value))) {
        if (is_only_opened(id->binding)) pin_if_shared(e, value);
        return give_identity(e, value, id->name);
    }
    if (is_gpu(value) && value.inst->id && !value.inst->name) value.inst->name = id->name;
    if (value.kind == VALUE_CLOSURE && !value.closure->name.text) value.closure->name.text = id->name;
    if (value.kind != VALUE_GPU || type_is_scalar(value.inst->type)) value.flags &= (uint16_t)~IS_CAST;
    return value;
}

// The sign of an integer variable that no cast has fixed follows from what is done with it.
static Value declare_variable(Eval *e, const Node *id, Value initial) {
    const Binding *binding = id->binding;
    const Type *type = initial.flags & (IS_CAST | IS_FRACTION) ? NULL : type_of(e, initial);
    bool is_integer = type && type_is_scalar(type) && type_is_integer(type), ends_unsigned = false;
    bool is_authors_u32 = is_gpu(initial) && is_integer && type->kind == TYPE_U32 && !is_incidental(e, initial);
    bool holds_bits = is_integer && !is_authors_u32 && is_given_bits(binding, &ends_unsigned);
    bool is_signed = is_integer && (is_authors_u32 ? counts_below_zero : is_subtracted_from)(binding);
    if (is_signed && is_authors_u32) warn_of_typegpu(e, "wraps this variable at zero");
    Value stored = is_signed ? as_signed(e, initial) : initial;
    if (ends_unsigned && !(initial.kind == VALUE_NUMBER && initial.number < 0))
        stored = gpu_value(e, coerce(e, initial, scalar(e, TYPE_U32), COERCE_QUIETLY));
    Value variable = new_cell(e, id, id->name, stored);
    variable.cell->may_be_unsigned &= !is_signed;
    variable.cell->stays_static = binding->kind == BINDING_PARAMETER && initial.kind == VALUE_NUMBER;
    variable.cell->binding = binding;
    variable.cell->holds_bits = holds_bits;
    if (holds_bits) variable.cell->latest = initial;
    return variable;
}

Value declare_local(Eval *e, const Node *id, Value value) {
    const Binding *binding = id->binding;
    if (value.kind == VALUE_ERROR) return value;
    bool is_variable = binding->is_reassigned && binding->kind != BINDING_CONST;
    value = (is_variable ? declare_variable : declare_constant)(e, id, value);
    bool is_listed =
        e->options.marks_locals && binding->scope->function == e->now.gpu->root && binding->kind != BINDING_PARAMETER;
    if (is_listed) mark_local(e, id, marked_value(e, value));
    return value;
}
