// Chooses the variables of opt_demote, and declares them. The values of one of the author's variables share one again,
// and so does a result that only feeds another. Any choice is correct: a poor one costs a copy.
#include "opt/demote.h"
#include "opt/structure.h"

typedef struct {
    Demoter *d;
    Map by_origin;
} Chooser;

static Home *new_home(Demoter *d, const IrInst *value) {
    IrBlock nowhere = {0};
    IrBuilder b = pass_at_end(&d->pass, &nowhere, value->span);
    Home *home = arena_new(d->pass.scratch, Home);
    home->variable = ir_var(&b, value->type, NULL);
    home->variable->name = value->name;
    home->variable->block = NULL;
    vec_push(d->pass.scratch, &d->homes, home);
    return home;
}

// Origins of an inlined function may be those of its caller too.
static uint64_t origin_key(const IrInst *value) {
    return hash_mix((uint64_t)value->origin << 32 | value->type->id, value->name ? value->name->id : 0) | 1;
}

static Home *home_by_origin(const Chooser *c, const IrInst *value) {
    const MapValue *entry = value->origin ? map_find(&c->by_origin, origin_key(value)) : NULL;
    Home *home = entry ? entry->pointer : NULL;
    return home && home->variable->type->element == value->type ? home : NULL;
}

static Home *give_home(Chooser *c, const IrInst *value) {
    Demoted *demoted = &c->d->values[value->id];
    if (!demoted->home) demoted->home = home_by_origin(c, value);
    if (demoted->home) return demoted->home;
    demoted->home = new_home(c->d, value);
    if (value->origin) map_slot(c->d->pass.scratch, &c->by_origin, origin_key(value))->pointer = demoted->home;
    return demoted->home;
}

static bool needs_home(const Demoter *d, IrInst *value) {
    return value->op == OP_INSERT || (value->op == OP_RESULT && !d->values[maker_of(value)->id].is_logical);
}

static void share_home(Demoter *d, IrInst *source, Home *home) {
    if (!needs_home(d, source) || d->lifetimes[source->id].uses.count != 1) return;
    if (!source->origin && source->type == home->variable->type->element) d->values[source->id].home = home;
}

// The receivers of one jump need different variables.
static void house_receivers(Chooser *c, const IrInsts *receivers) {
    Demoter *d = c->d;
    d->marks++;
    for (uint32_t i = 0; i < receivers->count; i++) {
        const IrInst *receiver = receivers->items[i];
        Home *home = give_home(c, receiver);
        if (home->mark == d->marks) home = d->values[receiver->id].home = new_home(d, receiver);
        home->mark = d->marks;
        const IrInsts *jumps = jumps_feeding(&d->pass, receiver);
        for (uint32_t j = 0; j < jumps->count; j++) share_home(d, jumps->items[j]->operands[i], home);
    }
}

// A change to one number of a matrix is two inserts. The outer takes the inner's index as a fourth operand.
static void merge_inserts(Demoter *d, IrInst *outer) {
    IrInst *inner = outer->operands[2];
    if (inner != outer->previous || inner->op != OP_INSERT || d->lifetimes[inner->id].uses.count != 1) return;
    IrInst *column = inner->operands[0];
    if (column->op != OP_EXTRACT || column->operands[0] != outer->operands[0] ||
        column->operands[1] != outer->operands[1])
        return;
    IrBuilder b = pass_before(&d->pass, outer);
    outer->operands[2] = inner->operands[2];
    ir_add_operand(&b, outer, inner->operands[1]);
    ir_remove(inner);
    if (d->lifetimes[column->id].uses.count == 1) ir_remove(column);
}

// Backwards, so that a value comes before those that feed it.
static void house_block(Chooser *c, const IrBlock *block) {
    for (IrInst *inst = block->last; inst; inst = inst->previous) {
        if (inst->op == OP_INSERT) {
            merge_inserts(c->d, inst);
            share_home(c->d, inst->operands[0], give_home(c, inst));
        }
        if (!ir_is_region(inst) || c->d->values[inst->id].is_logical) continue;
        house_receivers(c, &inst->region->results);
        for (uint32_t i = inst->region->blocks.count; i--;) {
            house_receivers(c, &ir_block(inst, i)->parameters);
            house_block(c, ir_block(inst, i));
        }
    }
}

// Marks the ifs that stay as `&&` and `||`, and tells whether the block is one expression.
static bool find_logicals(Demoter *d, const IrBlock *block) {
    bool is_expression = true;
    for (const IrInst *inst = block->first; inst != block->last; inst = inst->next) {
        if (!ir_is_region(inst)) {
            is_expression &= inst->type->kind != TYPE_VOID && inst->op != OP_VAR && inst->op != OP_INSERT;
            continue;
        }
        bool is_logical = inst->region->results.count == 1 && is_diamond(&d->pass, inst) && is_short_circuit(inst);
        for (uint32_t i = 0; i < inst->region->blocks.count; i++) is_logical &= find_logicals(d, ir_block(inst, i));
        d->values[inst->id].is_logical = is_logical;
        is_expression &= is_logical;
    }
    return is_expression;
}

// What the author assigned to a variable that stays one is assigned again.
static void house_assignments(const Chooser *c) {
    Demoter *d = c->d;
    for (IrInst *inst = d->pass.function->body->first; inst;) {
        Demoted *demoted = &d->values[inst->id];
        if (!demoted->home) demoted->home = home_by_origin(c, inst);
        inst = demoted->is_logical ? ir_skip(inst) : ir_next(inst);
    }
}

bool choose_homes(Demoter *d) {
    Chooser c = {.d = d};
    find_logicals(d, d->pass.function->body);
    house_block(&c, d->pass.function->body);
    if (c.by_origin.count) house_assignments(&c);
    return d->homes.count;
}

// Moves a declaration outwards until it stands before both its first use and this one.
static void widen(IrInst **first_use, IrInst *user) {
    if (!*first_use) *first_use = user;
    while (!statement_in((*first_use)->block, user)) *first_use = (*first_use)->block->owner;
}

static void declare(Demoter *d, IrInst *variable, IrInst *first_use) {
    ir_insert(first_use->block, first_use, variable);
    if (first_use->op != OP_STORE || first_use->operands[0] != variable) return;
    IrBuilder b = pass_before(&d->pass, first_use);
    ir_add_operand(&b, variable, first_use->operands[1]);
    ir_remove(first_use);
}

void declare_homes(Demoter *d) {
    IrInst **first_uses = pass_table(&d->pass, IrInst *);
    FOR_EACH_INST (inst, d->pass.function) {
        const IrInst *root = inst->count ? ir_root(inst->operands[0]) : NULL;
        if (root && root->op == OP_VAR && !root->block) widen(&first_uses[root->id], inst);
    }
    for (uint32_t i = d->homes.count; i--;) {
        IrInst *variable = d->homes.items[i]->variable;
        if (first_uses[variable->id]) declare(d, variable, first_uses[variable->id]);
    }
}
