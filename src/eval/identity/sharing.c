// Finds the sharing that a program can observe. All other sharing is as good as a copy.
//
// A forward analysis carries facts through the function. A share makes a *pair* of places that may hold one object. A
// write through one side makes the other side *stale*: had the share been a copy, it would now be wrong. Reading
// something stale *observes* it, and so does leaving the function while a caller or the app can still read it.
//
//     let b = a;      pair (b, a)
//     b.x = 1;        stale a.x
//     return a.x;     observed: the share must be kept, and the write must reach a.x
//
// Every fact remembers what it was derived from, so an observation leads back to the shares that matter. Pairs are
// kept transitively closed, so that one step finds every alias of a place. This file takes the facts along the
// function's control flow, and pairs.c says what each event does to them.
#include "eval/identity/facts.h"

enum {
    MOST_EXACT_FACTS = 128, // with more than these at one point, indices are forgotten
    MOST_STEPS = 1 << 28,
};

// ---- Instructions

static void apply_kinds(Analysis *a, const IrInst *inst, EventKind first, EventKind last) {
    FOR_EACH_EVENT (event, a->s, inst)
        if (event->kind >= first && event->kind <= last) apply_event(a, event);
}

// A summary does not say in what order things happen, so each effect also comes after the others.
static void apply_call(Analysis *a, const IrInst *call) {
    apply_kinds(a, call, EVENT_REPLACE, EVENT_REPLACE);
    apply_kinds(a, call, EVENT_REPLACE, EVENT_MOVE);
    apply_kinds(a, call, EVENT_MOVE, EVENT_MOVE);
}

static void note_binding(Analysis *a, const IrInst *object) {
    Site *site = site_of(a->s, object);
    if (site->place->parent || !root_is_name(site->place->root)) return;
    if (!site->binding) site->binding = arena_new(a->arena, Binding);
    site->binding->shares.count = 0;
    for (uint32_t i = 0; i < a->held.count; i++) {
        const Fact *fact = a->held.items[i];
        if (fact->kind == FACT_BOUND && fact->place == site->place)
            vec_push(a->arena, &site->binding->shares, fact->event);
    }
}

// ---- Leaving the function

static void summarize_pair(Analysis *a, const Fact *pair) {
    Survey *s = a->s;
    bool is_ghost_first = pair->place->root->real;
    Place *place = is_ghost_first ? pair->other : pair->place, *source = is_ghost_first ? pair->place : pair->other;
    Root *real = source->root->real;
    if (real) source = place_rebased(&s->places, source, 0, &real->place);
    Event effect = {.kind = real ? EVENT_MOVE : EVENT_PAIR,
                    .place = place_widened(&s->places, place, EVERY_INDEX),
                    .source = place_widened(&s->places, source, EVERY_INDEX)};
    Events *effects = &s->effects[effect.kind];
    for (uint32_t i = 0; i < effects->count; i++)
        if (effects->items[i]->place == effect.place && effects->items[i]->source == effect.source) return;
    vec_push(s->arena, effects, arena_copy(s->arena, &effect, sizeof effect));
}

static void leave(Analysis *a) {
    for (uint32_t i = 0; i < a->held.count; i++) {
        Fact *fact = a->held.items[i];
        if (!fact->place->root->is_read_at_exit) continue;
        if (fact->kind == FACT_STALE) observe_fact(a, fact, fact->event);
        if (fact->kind == FACT_PAIR && fact->other->root->is_read_at_exit) summarize_pair(a, fact);
    }
}

// ---- Control flow

static bool is_dead(const Place *place, uint32_t position) {
    return place && !place->root->is_external && place->root->live_until < position;
}

static void drop_dead_facts(Analysis *a, uint32_t position) {
    for (uint32_t i = 0; i < a->held.count; i++) {
        Fact *fact = a->held.items[i];
        if (is_dead(fact->place, position) || is_dead(fact->other, position)) fact->is_held = false;
    }
    sweep_facts(a);
}

// The indices that are computed from `position` on are about to get other values.
static void forget_indices(Analysis *a, uint32_t position) {
    for (uint32_t i = 0, count = a->held.count; i < count; i++) {
        Fact *fact = a->held.items[i];
        Fact wider = {.kind = fact->kind, .event = fact->event};
        wider.place = place_widened(&a->s->places, fact->place, position);
        if (fact->other) wider.other = place_widened(&a->s->places, fact->other, position);
        if (fact->only_if.a.since < position && fact->only_if.b.since < position) wider.only_if = fact->only_if;
        if (facts_equal(fact, &wider)) continue;
        fact->is_held = false;
        add_cause(a, hold_fact(a, fact_of(a, wider)), fact);
    }
    sweep_facts(a);
}

static Joins *joins_of(Analysis *a, const IrInst *region) {
    if (!a->joins[region->id]) a->joins[region->id] = arena_new(a->arena, Joins);
    return a->joins[region->id];
}

// True if that adds any.
static bool flow_into(Analysis *a, Facts *facts) {
    uint32_t count = facts->count;
    a->visit++;
    for (uint32_t i = 0; i < count; i++) facts->items[i]->visit = a->visit;
    for (uint32_t i = 0; i < a->held.count; i++)
        if (a->held.items[i]->visit != a->visit) vec_push(a->arena, facts, a->held.items[i]);
    return facts->count > count;
}

static void resume_with(Analysis *a, const Facts *facts) {
    while (a->held.count) a->held.items[--a->held.count]->is_held = false;
    for (uint32_t i = 0; i < facts->count; i++) hold_fact(a, facts->items[i]);
}

static void arrive(Analysis *a, const IrInst *inst) {
    const IrInst *owner = inst->block->owner;
    if (inst->previous) {
        if (ir_is_region(inst->previous)) resume_with(a, &joins_of(a, inst->previous)->exit);
    } else if (!owner) {
        resume_with(a, &(Facts){0});
    } else {
        bool is_continuing = owner->op == OP_LOOP && inst->block == ir_block(owner, BLOCK_CONTINUING);
        resume_with(a, is_continuing ? &joins_of(a, owner)->continuing : &joins_of(a, owner)->entry);
    }
}

static void depart(Analysis *a, const IrInst *inst) {
    if (ir_is_region(inst)) flow_into(a, &joins_of(a, inst)->entry);
    if (inst->op == OP_EXIT) flow_into(a, &joins_of(a, inst->target)->exit);
    if (inst->op == OP_CONTINUE) flow_into(a, &joins_of(a, inst->target)->continuing);
    if (inst->op == OP_RETURN) leave(a);
    if (inst->op == OP_REPEAT) {
        forget_indices(a, position_of(a->s, inst->target));
        a->has_changed |= flow_into(a, &joins_of(a, inst->target)->entry);
    }
}

static void step(Analysis *a, const IrInst *inst) {
    const Site *site = site_of(a->s, inst);
    arrive(a, inst);
    if (inst->op == OP_OBJECT) note_binding(a, inst);
    if (!site->first_event && !op_has(inst->op, OP_IS_REGION | OP_IS_TERMINATOR)) return;
    drop_dead_facts(a, site->position);
    if (inst->op == OP_CALL)
        apply_call(a, inst);
    else
        apply_kinds(a, inst, EVENT_REPLACE, EVENT_READ);
    if (a->held.count > MOST_EXACT_FACTS) forget_indices(a, EVERY_INDEX);
    depart(a, inst);
}

// ---- Conclusions

static void add_mirror(Survey *s, Event *write, Place *place) {
    place = place_widened(&s->places, place, COMPUTED_INDICES);
    for (uint32_t i = 0; i < write->mirrors.count; i++)
        if (write->mirrors.items[i] == place) return;
    vec_push(s->arena, &write->mirrors, place);
}

static void conclude(Analysis *a, const Fact *fact) {
    for (uint32_t i = 0; i < fact->causes.count; i++) observe_fact(a, fact->causes.items[i], fact->seen_by);
    if (fact->kind == FACT_PAIR) fact->place->root->is_tracked = fact->other->root->is_tracked = true;
    if (fact->kind == FACT_ORIGIN) {
        fact->event->seen_by = fact->seen_by;
        fact->place->root->is_tracked = fact->event->source->root->is_tracked = true;
    }
    bool is_widened = fact->causes.count && fact->causes.items[0]->kind == FACT_STALE;
    if (fact->kind == FACT_STALE && !is_widened) add_mirror(a->s, fact->event, fact->place);
}

bool find_sharing(Survey *s) {
    Analysis a = {.s = s, .arena = s->arena, .joins = arena_array(s->arena, Joins *, s->function->next_id)};
    do {
        a.has_changed = false;
        FOR_EACH_INST (inst, s->function) {
            step(&a, inst);
            if (a.steps > MOST_STEPS) return false;
        }
    } while (a.has_changed);
    for (uint32_t i = 0; i < a.observed.count; i++) conclude(&a, a.observed.items[i]);
    return true;
}
