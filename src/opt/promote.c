// Turns variables into SSA values.
//
// A variable qualifies when it is only loaded and stored, and no store picks its part at run time. It becomes a tree of
// slots: a struct or a small array is split where the code reaches into it, and a vector or a matrix stays one value,
// changed by inserts. One walk then carries each slot's current value along. A region gets a result, and a loop
// parameters too, for each slot that is written inside it; those that turn out to have one value go again at once.
#include "ir/effects.h"
#include "opt/opt.h"
#include "opt/pass.h"

enum {
    LARGEST_SPLIT_ARRAY = 32,
    MOST_PASSED_PER_VALUE = 32, // every jump passes every slot that its region writes, which can be quadratic
};

typedef struct Slot Slot;
struct Slot {
    const Type *type;
    const Atom *name;
    Span span;
    uint32_t id;
    Slot *parts; // when split; otherwise it holds a value
    IrInst *value;
};

typedef Vec(Slot *) Slots;

typedef struct {
    Slot slot;
    IrBlock *block;
    IrInst *initial; // or NULL
    uint32_t stores;
    bool must_stay;
    bool needs_joins;
    bool is_indexed;            // an array in it is, at run time
    bool is_seen_by_continuing; // of the loop in whose body it stands
    bool has_partial_store;
    bool is_read_early; // before any store
    bool holds_variety; // not only constants
    bool is_promoted;
} Variable;

typedef struct {
    Slots written;   // declared outside the region
    Slots continued; // what a continue passes: those, and variables of the loop's body
} Writes;

typedef struct {
    Pass pass;
    Variable **variables; // by the id of a variable or an access
    Map privates;         // from a global to its Variable
    Vec(Variable *) all;
    IrInsts pointer_uses; // accesses and stores
    IrInsts jumps;
    Map writes; // from a region to its Writes
    Map noted;  // pairs of a region and a slot
} Promoter;

static Variable *variable_of(const Promoter *p, const IrInst *pointer) {
    if (pointer->type->kind != TYPE_POINTER) return NULL;
    return pointer->op == OP_GLOBAL ? map_get(&p->privates, pointer) : p->variables[pointer->id];
}

// ---- Which variables qualify

static Variable *add_variable(Promoter *p, const IrInst *pointer, IrBlock *block, IrInst *initial) {
    Variable *variable = arena_new(p->pass.scratch, Variable);
    variable->slot = (Slot){.type = pointer->type->element, .name = pointer->name, .span = pointer->span};
    variable->block = block;
    variable->initial = initial;
    variable->holds_variety = initial && !ir_is_constant(initial);
    variable->must_stay = !variable->slot.type->is_constructible;
    vec_push(p->pass.scratch, &p->all, variable);
    return variable;
}

static bool is_splittable(const Type *type) {
    return type->kind == TYPE_STRUCT || (type->kind == TYPE_ARRAY && type->count <= LARGEST_SPLIT_ARRAY);
}

static bool can_store_through(const IrInst *pointer) {
    for (; pointer->op == OP_ACCESS; pointer = pointer->operands[0]) {
        const Type *whole = pointer->operands[0]->type->element;
        if (!is_known_part(whole, pointer->operands[1]) || (whole->kind == TYPE_ARRAY && !is_splittable(whole)))
            return false;
    }
    return true;
}

static void note_store(Variable *variable, IrInst *store) {
    variable->stores++;
    variable->must_stay |= !can_store_through(store->operands[0]);
    variable->needs_joins |= store->block != variable->block;
    variable->has_partial_store |= store->operands[0]->op == OP_ACCESS;
    variable->holds_variety |= !ir_is_constant(store->operands[1]);
}

static void note_use(Promoter *p, Variable *variable, IrInst *user) {
    const IrInst *owner = variable->block->owner;
    if (user->block != variable->block && owner && owner->op == OP_LOOP)
        variable->is_seen_by_continuing |= !statement_in(variable->block, user);
    if (user->op == OP_ACCESS) {
        const Type *whole = user->operands[0]->type->element;
        p->variables[user->id] = variable;
        variable->is_indexed |= whole->kind == TYPE_ARRAY && !is_known_part(whole, user->operands[1]);
    } else if (user->op == OP_STORE) {
        note_store(variable, user);
    } else {
        variable->is_read_early |= user->op == OP_LOAD && !variable->stores;
        variable->must_stay |= user->op != OP_LOAD && user->op != OP_LOCAL;
        return;
    }
    vec_push(p->pass.scratch, &p->pointer_uses, user);
}

static void adopt_private(Promoter *p, const IrInst *value) {
    if (value->op != OP_GLOBAL || value->global->space != SPACE_PRIVATE || variable_of(p, value)) return;
    const IrGlobal *global = value->global;
    Variable *variable =
        add_variable(p, value, p->pass.function->body, global->initial ? constant_value(global->initial) : NULL);
    variable->must_stay |= global->initializer != NULL;
    map_put(p->pass.scratch, &p->privates, value, variable);
}

static void adopt_privates(Promoter *p) {
    const IrEffects *own = p->pass.function->effects;
    if (own && !(own->spaces >> SPACE_PRIVATE & 1)) return;
    IrEffects callees = {0};
    FOR_EACH_INST (inst, p->pass.function)
        if (inst->op == OP_CALL) ir_add_callee_effects(&callees, inst);
    FOR_EACH_INST (inst, p->pass.function)
        for (uint32_t i = 0; i < inst->count; i++)
            if (!root_set_has(&callees.reads, inst->operands[i]) && !root_set_has(&callees.writes, inst->operands[i]))
                adopt_private(p, inst->operands[i]);
}

// A variable that is assigned in a switch, a scope or a loop that never repeats can be uniform to WGSL even though some
// invocations leave the region early. A result would not be, since its value is passed where they leave.
static void keep_uniformity(Promoter *p) {
    const IrFunction *function = p->pass.function;
    if (function->entry && function->effects && !(function->effects->effects & EFFECT_COLLECTIVE)) return;
    enum { IS_LEFT_EARLY = 1, REPEATS = 2 };
    uint8_t *facts = pass_table(&p->pass, uint8_t);
    for (uint32_t i = 0; i < p->jumps.count; i++) {
        const IrInst *jump = p->jumps.items[i];
        if (jump->op == OP_EXIT && is_early_exit(jump)) facts[jump->target->id] |= IS_LEFT_EARLY;
        if (jump->op == OP_CONTINUE) facts[jump->target->id] |= REPEATS;
    }
    for (uint32_t i = 0; i < p->pointer_uses.count; i++) {
        const IrInst *store = p->pointer_uses.items[i];
        Variable *variable = variable_of(p, store->operands[0]);
        if (store->op != OP_STORE) continue;
        for (const IrBlock *block = store->block; block->owner != variable->block->owner; block = block->owner->block)
            variable->must_stay |= facts[block->owner->id] == IS_LEFT_EARLY;
    }
}

static void find_variables(Promoter *p) {
    FOR_EACH_INST (inst, p->pass.function) {
        if (ir_is_jump(inst)) vec_push(p->pass.scratch, &p->jumps, inst);
        if (inst->op == OP_VAR)
            p->variables[inst->id] = add_variable(p, inst, inst->block, inst->count ? inst->operands[0] : NULL);
        for (uint32_t i = 0; p->all.count && i < inst->count; i++) {
            Variable *variable = variable_of(p, inst->operands[i]);
            if (variable) note_use(p, variable, inst);
        }
    }
}

// A table that is indexed at run time would lose its name if it became a constant.
static bool is_unchanging(const Variable *variable) {
    if (!variable->slot.name) return true;
    if (variable->has_partial_store || (variable->is_indexed && !variable->holds_variety)) return false;
    if (variable->stores == 1 && !variable->initial && !variable->is_read_early) return true;
    return !variable->stores || (!variable->holds_variety && type_is_scalar(variable->slot.type));
}

static bool qualifies(const Variable *variable, Promotion promotion) {
    bool is_set_once = variable->stores == 1 && !variable->has_partial_store && !variable->needs_joins;
    if (variable->must_stay || (variable->is_indexed && variable->stores && !is_set_once)) return false;
    if (promotion == PROMOTE_ALL) return true;
    if (variable->needs_joins || (variable->is_seen_by_continuing && variable->stores)) return false;
    return promotion == PROMOTE_WITHOUT_JOINS || is_unchanging(variable);
}

// ---- Slots

static const Atom *part_name(Promoter *p, const Slot *whole, uint32_t index) {
    if (!whole->name) return NULL;
    const char *text =
        whole->type->kind == TYPE_STRUCT
            ? text_format(p->pass.scratch, "%s_%s", whole->name->text, whole->type->members[index].name->text)
            : text_format(p->pass.scratch, "%s_%u", whole->name->text, index);
    return intern_text(p->pass.module->context, text);
}

// Slots take their ids from the function, so that those of two runs differ.
static void split(Promoter *p, Slot *slot) {
    slot->parts = arena_array(p->pass.scratch, Slot, slot->type->count);
    for (uint32_t i = 0; i < slot->type->count; i++) {
        slot->parts[i] = (Slot){.type = type_part(slot->type, i), .name = part_name(p, slot, i), .span = slot->span};
        slot->parts[i].id = p->pass.function->next_id++;
    }
}

// The slot that a pointer stands for, or NULL if it points into one.
static Slot *slot_at(const Promoter *p, const IrInst *pointer) {
    if (pointer->op != OP_ACCESS) return &variable_of(p, pointer)->slot;
    const Slot *whole = slot_at(p, pointer->operands[0]);
    if (!whole || !whole->parts || !is_known_part(whole->type, pointer->operands[1])) return NULL;
    return &whole->parts[pointer->operands[1]->constant->integer];
}

static void split_for(Promoter *p, const Variable *variable, const IrInst *access) {
    if (variable->is_indexed || !(variable->has_partial_store || variable->needs_joins)) return;
    Slot *whole = slot_at(p, access->operands[0]);
    if (whole && !whole->parts && is_splittable(whole->type)) split(p, whole);
}

static Writes *writes_of(Promoter *p, const IrInst *region) {
    MapValue *entry = map_slot(p->pass.scratch, &p->writes, region->id);
    if (!entry->pointer) entry->pointer = arena_new(p->pass.scratch, Writes);
    return entry->pointer;
}

// False if the region knew, and so those around it do.
static bool note_write_in(Promoter *p, const IrInst *region, Slot *slot, bool is_declared_outside) {
    MapValue *is_noted = map_slot(p->pass.scratch, &p->noted, (uint64_t)region->id << 32 | slot->id);
    if (is_noted->number) return false;
    is_noted->number = true;
    Writes *writes = writes_of(p, region);
    if (is_declared_outside) vec_push(p->pass.scratch, &writes->written, slot);
    if (region->op == OP_LOOP) vec_push(p->pass.scratch, &writes->continued, slot);
    return true;
}

static void note_write(Promoter *p, const Variable *variable, Slot *slot, const IrInst *store) {
    if (slot->parts) {
        for (uint32_t i = 0; i < slot->type->count; i++) note_write(p, variable, &slot->parts[i], store);
        return;
    }
    const IrInst *home = variable->block->owner;
    for (const IrInst *region = store->block->owner; region != home; region = region->block->owner)
        if (!note_write_in(p, region, slot, true)) return;
    if (variable->is_seen_by_continuing) note_write_in(p, home, slot, false);
}

static void plan_slots(Promoter *p, Promotion promotion) {
    p->writes = p->noted = (Map){0};
    p->pass.has_changed = false;
    for (uint32_t i = 0; i < p->all.count; i++) {
        Variable *variable = p->all.items[i];
        variable->is_promoted = qualifies(variable, promotion);
        if (variable->is_promoted) variable->slot.id = p->pass.function->next_id++;
        p->pass.has_changed |= variable->is_promoted;
    }
    for (uint32_t i = 0; i < p->pointer_uses.count; i++) {
        const IrInst *use = p->pointer_uses.items[i];
        const Variable *variable = variable_of(p, use->operands[0]);
        if (variable->is_promoted && use->op == OP_ACCESS) split_for(p, variable, use);
    }
    for (uint32_t i = 0; i < p->pointer_uses.count; i++) {
        const IrInst *use = p->pointer_uses.items[i], *pointer = use->operands[0];
        const Variable *variable = variable_of(p, pointer);
        if (!variable->is_promoted || use->op != OP_STORE) continue;
        while (!slot_at(p, pointer)) pointer = pointer->operands[0];
        note_write(p, variable, slot_at(p, pointer), use);
    }
}

static const Slots *slots_passed_by(Promoter *p, const IrInst *jump) {
    const Writes *writes = writes_of(p, jump->target);
    return jump->op == OP_CONTINUE ? &writes->continued : &writes->written;
}

static bool are_joins_affordable(Promoter *p) {
    uint64_t passed = 0;
    for (uint32_t i = 0; i < p->jumps.count; i++) passed += slots_passed_by(p, p->jumps.items[i])->count;
    return passed <= (uint64_t)MOST_PASSED_PER_VALUE * p->pass.function->next_id;
}

// ---- Rewriting

static IrInst *part_of(IrBuilder *b, IrInst *whole, IrInst *index) {
    bool has_own_parts = whole->op == OP_CONSTRUCT && whole->type->kind >= TYPE_ARRAY;
    if (has_own_parts && is_known_part(whole->type, index)) return whole->operands[index->constant->integer];
    return ir_extract(b, whole, index);
}

static IrInst *read_slot(Promoter *p, IrBuilder *b, const Slot *slot) {
    if (!slot->parts) return ir_current(slot->value);
    IrInst **parts = arena_array(p->pass.scratch, IrInst *, slot->type->count);
    for (uint32_t i = 0; i < slot->type->count; i++) parts[i] = read_slot(p, b, &slot->parts[i]);
    return ir_construct(b, slot->type, parts, slot->type->count);
}

static void write_slot(IrBuilder *b, Slot *slot, IrInst *value) {
    for (uint32_t i = 0; slot->parts && i < slot->type->count; i++)
        write_slot(b, &slot->parts[i], part_of(b, value, ir_index(b, i)));
    slot->value = value;
    if (!value->id || value->name || value->origin || slot->parts) return;
    value->name = slot->name;
    value->origin = slot->id;
}

// An access is never rewritten, so its index is looked up here.
static IrInst *read_place(Promoter *p, IrBuilder *b, const IrInst *pointer) {
    const Slot *slot = slot_at(p, pointer);
    if (slot) return read_slot(p, b, slot);
    return part_of(b, read_place(p, b, pointer->operands[0]), ir_current(pointer->operands[1]));
}

static void write_place(Promoter *p, IrBuilder *b, const IrInst *pointer, IrInst *value) {
    Slot *slot = slot_at(p, pointer);
    if (slot) {
        write_slot(b, slot, value);
        return;
    }
    IrInst *whole = read_place(p, b, pointer->operands[0]);
    IrInst *changed = ir_op(b, OP_INSERT, whole->type, (IrInst *[]){whole, pointer->operands[1], value}, 3);
    write_place(p, b, pointer->operands[0], changed);
}

static void initialize(IrBuilder *b, Variable *variable) {
    write_slot(b, &variable->slot, variable->initial ? ir_current(variable->initial) : ir_zero(b, variable->slot.type));
}

static IrInst **current_values(Promoter *p, const Slots *slots) {
    IrInst **values = arena_array(p->pass.scratch, IrInst *, slots->count);
    for (uint32_t i = 0; i < slots->count; i++) values[i] = slots->items[i]->value;
    return values;
}

static void pass_values(Promoter *p, IrInst *inst, const Slots *slots) {
    IrBuilder b = pass_before(&p->pass, inst);
    ir_add_operands(&b, inst, current_values(p, slots), slots->count);
}

// Gives each slot a new parameter of the block or, without one, a new result.
static void receive_values(Promoter *p, IrInst *region, IrBlock *block, const Slots *slots) {
    IrBuilder b = pass_before(&p->pass, region);
    for (uint32_t i = 0; i < slots->count; i++) {
        Slot *slot = slots->items[i];
        b.span = slot->span;
        write_slot(&b, slot, block ? ir_add_parameter(&b, block, slot->type) : ir_add_result(&b, region, slot->type));
    }
}

static void rewrite_block(Promoter *p, IrBlock *block);

static void rewrite_region(Promoter *p, IrInst *region) {
    const Writes *writes = writes_of(p, region);
    const Slots *written = &writes->written;
    IrInst **before = current_values(p, written);
    if (region->op == OP_LOOP) pass_values(p, region, written);
    for (uint32_t i = 0; i < region->region->blocks.count; i++) {
        IrBlock *block = ir_block(region, i);
        for (uint32_t j = 0; j < written->count; j++) written->items[j]->value = before[j];
        if (region->op == OP_LOOP) receive_values(p, region, block, i == BLOCK_BODY ? written : &writes->continued);
        rewrite_block(p, block);
    }
    receive_values(p, region, NULL, written);
    if (written->count || writes->continued.count) drop_trivial_receivers(&p->pass, region);
}

static void rewrite_use(Promoter *p, IrInst *inst, Variable *variable) {
    IrBuilder b = pass_before(&p->pass, inst);
    if (inst->op == OP_LOCAL) {
        inst->count = 0;
        return;
    }
    if (inst->op == OP_VAR) initialize(&b, variable);
    if (inst->op == OP_STORE) write_place(p, &b, inst->operands[0], ir_current(inst->operands[1]));
    if (inst->op == OP_LOAD) {
        IrInst *value = read_place(p, &b, inst->operands[0]);
        if (value->id && !value->name) value->name = inst->name;
        ir_replace(inst, value);
    }
    ir_remove(inst);
}

static void rewrite_block(Promoter *p, IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        Variable *variable = inst->op == OP_VAR ? p->variables[inst->id]
                             : inst->count      ? variable_of(p, inst->operands[0])
                                                : NULL;
        if (variable && variable->is_promoted) {
            rewrite_use(p, inst, variable);
            continue;
        }
        ir_update_operands(inst);
        if (ir_is_region(inst)) rewrite_region(p, inst);
        if (!ir_is_jump(inst)) continue;
        pass_values(p, inst, slots_passed_by(p, inst));
        note_jump(&p->pass, inst);
    }
}

// The private variables come first in the list.
static void rewrite_function(Promoter *p) {
    IrBlock *body = p->pass.function->body;
    IrBuilder b = pass_before(&p->pass, body->first);
    for (uint32_t i = 0; i < p->privates.count; i++)
        if (p->all.items[i]->is_promoted) initialize(&b, p->all.items[i]);
    rewrite_block(p, body);
    ir_update_block(body);
}

bool opt_promote(IrModule *module, IrFunction *function, Promotion promotion) {
    Promoter p = {.pass = pass_begin(module, function)};
    p.variables = pass_table(&p.pass, Variable *);
    if (promotion == PROMOTE_ALL && function->entry) adopt_privates(&p);
    find_variables(&p);
    if (promotion == PROMOTE_ALL && p.all.count) keep_uniformity(&p);
    plan_slots(&p, promotion);
    if (p.writes.count && !are_joins_affordable(&p)) plan_slots(&p, PROMOTE_WITHOUT_JOINS);
    if (p.pass.has_changed) rewrite_function(&p);
    return pass_end(&p.pass);
}
