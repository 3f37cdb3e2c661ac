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
// kept transitively closed, so that one step finds every alias of a place.
#include "eval/identity/unit.h"

enum {
    MOST_EXACT_FACTS = 128, // with more than these at one point, indices are forgotten
    MOST_STEPS = 1 << 28,
    STEPS_FOR_A_LINK = 64, // links take memory too
};

typedef enum {
    FACT_PAIR,   // `place` and `other`
    FACT_STALE,  // `event` should have changed `place`
    FACT_BOUND,  // `event` was the last to bind the name `place`
    FACT_ORIGIN, // only a cause: the share `event`
} FactKind;

typedef struct {
    Index a, b;
} Equality;

typedef struct Fact Fact;
typedef Vec(Fact *) Facts;

struct Fact {
    FactKind kind;
    Place *place, *other;
    Equality only_if; // `a[i] = a[j]` ends the pairs of a[i] unless i is j. Without this, a swap would share
    Event *event;

    Facts causes;
    Fact *same_hash;
    uint32_t id, visit;
    bool is_held;         // at the point being analysed
    const Event *seen_by; // once it is observed
};

// What holds around a region.
typedef struct {
    Facts entry, continuing, exit;
} Joins;

typedef struct {
    Survey *s;
    Arena *arena;
    Map interned, links;
    uint32_t fact_count, visit, steps;
    Facts held, observed;
    Joins **joins; // by IrInst.id
    bool has_changed;
} Analysis;

static bool facts_equal(const Fact *a, const Fact *b) {
    return a->kind == b->kind && a->place == b->place && a->other == b->other && a->event == b->event &&
           a->only_if.a.value == b->only_if.a.value && a->only_if.b.value == b->only_if.b.value;
}

static Fact *fact_of(Analysis *a, Fact fact) {
    if (fact.other && fact.other->id < fact.place->id)
        fact = (Fact){.kind = fact.kind, .place = fact.other, .other = fact.place, .only_if = fact.only_if};
    uint64_t hash = hash_mix(hash_mix(hash_mix(fact.kind, key_of(fact.place)), key_of(fact.other)), key_of(fact.event));
    MapValue *first = map_slot(a->arena, &a->interned, hash | 1);
    for (Fact *known = first->pointer; known; known = known->same_hash)
        if (facts_equal(known, &fact)) return known;
    fact.same_hash = first->pointer;
    fact.id = ++a->fact_count;
    return first->pointer = arena_copy(a->arena, &fact, sizeof fact);
}

static void add_cause(Analysis *a, Fact *fact, Fact *cause) {
    if (!cause || cause == fact) return;
    a->steps += STEPS_FOR_A_LINK;
    MapValue *link = map_slot(a->arena, &a->links, (uint64_t)fact->id << 32 | cause->id);
    if (!link->number++) vec_push(a->arena, &fact->causes, cause);
}

static Fact *hold(Analysis *a, Fact *fact) {
    if (!fact->is_held && !(fact->kind == FACT_STALE && fact->seen_by)) {
        fact->is_held = true;
        vec_push(a->arena, &a->held, fact);
    }
    return fact;
}

// Facts are dropped by clearing `is_held`, and then this.
static void sweep(Analysis *a) {
    uint32_t kept = 0;
    a->visit++;
    a->steps += a->held.count;
    for (uint32_t i = 0; i < a->held.count; i++) {
        Fact *fact = a->held.items[i];
        if (!fact->is_held || fact->visit == a->visit) continue;
        fact->visit = a->visit;
        a->held.items[kept++] = fact;
    }
    a->held.count = kept;
}

static void observe(Analysis *a, Fact *fact, const Event *write) {
    if (fact->seen_by) return;
    fact->seen_by = write;
    vec_push(a->arena, &a->observed, fact);
}

// Pairs

// One side of a pair, and the other.
typedef struct {
    Fact *pair;
    Place *near, *far;
} Side;

typedef struct {
    uint32_t next, end;
    Side side;
} Sides;

// Goes over the pairs that are held now, from both sides, and not over those that the caller adds meanwhile.
static Sides sides_of(Analysis *a) {
    a->steps += a->held.count;
    return (Sides){.end = a->held.count * 2};
}

static bool next_side(const Analysis *a, Sides *sides) {
    while (sides->next < sides->end) {
        Fact *pair = a->held.items[sides->next / 2];
        bool is_second = sides->next++ % 2;
        if (pair->kind != FACT_PAIR) continue;
        sides->side = is_second ? (Side){pair, pair->other, pair->place} : (Side){pair, pair->place, pair->other};
        return true;
    }
    return false;
}

// The far side's counterpart of a place inside the near side.
static Place *across(Analysis *a, const Side *side, const Place *place) {
    return place_rebased(&a->s->places, place, side->near->depth, side->far);
}

static bool are_equal_given(const Index *x, const Index *y, const Equality *given) {
    if (!x->value || !y->value) return false;
    if (x->value == y->value) return true;
    return (x->value == given->a.value && y->value == given->b.value) ||
           (x->value == given->b.value && y->value == given->a.value);
}

static bool is_one_slot(const Place *x, const Place *y, const Equality *given) {
    if (x->root != y->root || x->depth != y->depth) return false;
    for (; x != y; x = x->parent, y = y->parent)
        if (!are_equal_given(&x->index, &y->index, given)) return false;
    return !x->is_vague;
}

static bool is_copy_of_the_apps(const Place *slot, const Place *object) {
    return root_is(slot->root, OP_GLOBAL) && root_is_of_the_app(object->root);
}

// NULL when that says nothing.
static Fact *add_pair(Analysis *a, Place *x, Place *y, Equality only_if, Fact *cause) {
    if (is_one_slot(x, y, &only_if) || (x->root->real && y->root->real)) return NULL;
    if (is_copy_of_the_apps(x, y) || is_copy_of_the_apps(y, x)) return NULL;
    Fact *pair = hold(a, fact_of(a, (Fact){.kind = FACT_PAIR, .place = x, .other = y, .only_if = only_if}));
    add_cause(a, pair, cause);
    return pair;
}

static Fact *origin_of(Analysis *a, Event *share) {
    return fact_of(a, (Fact){.kind = FACT_ORIGIN, .place = share->place, .event = share});
}

// A place that a share puts its object in: the slot itself, or that slot of an alias of its parent.
typedef struct {
    Place *slot;
    Fact *origin, *through;
} Target;

static void add_shared_pair(Analysis *a, const Target *target, Place *x, Place *y, Fact *from) {
    Fact *pair = add_pair(a, x, y, from ? from->only_if : (Equality){0}, from);
    if (!pair) return;
    add_cause(a, pair, target->origin);
    add_cause(a, pair, target->through);
}

static Place *ghost_of(Analysis *a, const Place *place) {
    Root *root = place->root;
    if (!root->ghost) {
        root->ghost = root_new(a->s, root->value, root->pointer);
        root->ghost->real = root;
    }
    return place_rebased(&a->s->places, place, 0, &root->ghost->place);
}

// Whatever shares the source, or a part of it, now shares the target too.
static void inherit_pairs(Analysis *a, const Target *target, Place *source, Sides sides) {
    Places *places = &a->s->places;
    while (next_side(a, &sides)) {
        const Side *side = &sides.side;
        if (place_may_contain(side->near, source)) {
            add_shared_pair(a, target, target->slot, across(a, side, source), side->pair);
        } else if (place_may_contain(source, side->near)) {
            Place *part = place_rebased(places, side->near, source->depth, target->slot);
            add_shared_pair(a, target, part, side->far, side->pair);
            if (place_may_contain(source, side->far))
                add_shared_pair(a, target, part, place_rebased(places, side->far, source->depth, target->slot),
                                side->pair);
        }
    }
    if (source->root->is_external && root_is_writable(source->root) && !a->s->function->entry)
        add_shared_pair(a, target, target->slot, ghost_of(a, source), NULL);
}

static void share_into(Analysis *a, const Target *target, Place *source, Sides sides) {
    inherit_pairs(a, target, source, sides);
    add_shared_pair(a, target, target->slot, source, NULL);
}

static void share(Analysis *a, Event *event) {
    Place *slot = event->place;
    Fact *origin = origin_of(a, event);
    const Sides before = sides_of(a);
    share_into(a, &(Target){slot, origin, NULL}, event->source, before);
    for (Sides sides = before; slot->parent && next_side(a, &sides);) {
        const Side *side = &sides.side;
        if (side->far->root->real || !place_may_contain(side->near, slot->parent)) continue;
        share_into(a, &(Target){across(a, side, slot), origin, side->pair}, event->source, before);
    }
    if (root_is_name(slot->root) && !slot->parent)
        hold(a, fact_of(a, (Fact){.kind = FACT_BOUND, .place = slot, .event = event}));
}

// Reads and writes

// Getting to a place reads the slots on the way.
static bool goes_through(const Event *event, const Fact *stale) {
    if (event->kind == EVENT_READ) return places_may_overlap(stale->place, event->place);
    if (stale->event->kind != EVENT_REPLACE) return false;
    if (event->kind == EVENT_WRITE) return places_may_overlap(stale->place, event->place);
    return event->place->parent && place_may_contain(stale->place, event->place->parent);
}

static void touch(Analysis *a, const Event *event) {
    bool overwrites = event->kind != EVENT_READ && !event->inside;
    for (uint32_t i = 0; i < a->held.count; i++) {
        Fact *fact = a->held.items[i];
        if (fact->kind == FACT_PAIR || fact->place->root != event->place->root) continue;
        if (fact->kind == FACT_BOUND) {
            if (event->kind == EVENT_REPLACE && !event->place->parent) fact->is_held = false;
        } else if (goes_through(event, fact)) {
            observe(a, fact, fact->event);
            fact->is_held = false;
        } else if (overwrites && place_must_contain(event->place, fact->place)) {
            fact->is_held = false;
        }
    }
    sweep(a);
}

// Whatever observes the later write observes the earlier one too, so one fact can stand for both.
static void absorb_earlier_writes(Analysis *a, Fact *stale) {
    for (uint32_t i = 0; i < a->held.count; i++) {
        Fact *earlier = a->held.items[i];
        if (earlier == stale || earlier->kind != FACT_STALE || earlier->place != stale->place) continue;
        if (!earlier->is_held || earlier->event->kind != stale->event->kind) continue;
        add_cause(a, stale, earlier);
        earlier->is_held = false;
    }
}

static void make_stale(Analysis *a, Event *event, Place *place, Fact *pair) {
    note_effect(a->s, event, place);
    if (place->root->real) return;
    FOR_EACH_EVENT (other, a->s, event->inst) event->is_entangled |= places_may_overlap(other->place, place);
    Fact *stale = hold(a, fact_of(a, (Fact){.kind = FACT_STALE, .place = place, .event = event}));
    add_cause(a, stale, pair);
    absorb_earlier_writes(a, stale);
}

static void note_holder(Analysis *a, Event *event, const Side *side) {
    Root *holder = side->far->root, *root = event->place->root;
    bool is_rebinding = !event->place->parent && (root_is_name(root) || !root->is_shared_from);
    if (!side->far->parent && !is_rebinding) holder->may_lose_object = true;
    for (uint32_t i = 0; i < event->holders.count; i++)
        if (event->holders.items[i] == holder) return;
    vec_push(a->arena, &event->holders, holder);
}

static void change(Analysis *a, Event *event) {
    Place *place = event->place, *object = changed_object(event, place);
    for (Sides sides = sides_of(a); next_side(a, &sides);) {
        const Side *side = &sides.side;
        if (event->kind == EVENT_REPLACE && place_may_contain(place, side->near))
            note_holder(a, event, side);
        else if (place_may_contain(side->near, object))
            make_stale(a, event, across(a, side, place), side->pair);
        else if (event->kind == EVENT_WRITE && place_may_contain(place, side->near))
            make_stale(a, event, side->far, side->pair);
    }
}

// One of the equalities that would make two places one.
static Equality equality_of(const Place *x, const Place *y) {
    for (; x != y; x = x->parent, y = y->parent)
        if (x->index.value && y->index.value && x->index.value != y->index.value) return (Equality){x->index, y->index};
    return (Equality){0};
}

static void end_pairs(Analysis *a, Event *event) {
    Place *slot = event->place, *source = event->source;
    bool may_keep_object = source && place_may_contain(slot, source);
    Facts ended = {0};
    for (Sides sides = sides_of(a); next_side(a, &sides);) {
        if (!place_must_contain(slot, sides.side.near)) continue;
        sides.side.pair->is_held = false;
        if (may_keep_object) vec_push(a->arena, &ended, sides.side.pair);
    }
    for (uint32_t i = 0; i < ended.count; i++) {
        Fact *old = ended.items[i], *pair = add_pair(a, old->place, old->other, equality_of(slot, source), old);
        if (pair) add_cause(a, pair, origin_of(a, event));
    }
    sweep(a);
}

static void apply(Analysis *a, Event *event) {
    if (event->kind == EVENT_PAIR) {
        add_pair(a, event->place, event->source, (Equality){0}, origin_of(a, event));
    } else if (event->kind == EVENT_MOVE) {
        inherit_pairs(a, &(Target){event->place, origin_of(a, event), NULL}, event->source, sides_of(a));
    } else {
        touch(a, event);
        if (event->kind != EVENT_READ) change(a, event);
        if (event->kind == EVENT_REPLACE && !event->inside) end_pairs(a, event);
        if (event->source) share(a, event);
    }
}

static void apply_kinds(Analysis *a, const IrInst *inst, EventKind first, EventKind last) {
    FOR_EACH_EVENT (event, a->s, inst)
        if (event->kind >= first && event->kind <= last) apply(a, event);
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

// Leaving the function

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
        if (fact->kind == FACT_STALE) observe(a, fact, fact->event);
        if (fact->kind == FACT_PAIR && fact->other->root->is_read_at_exit) summarize_pair(a, fact);
    }
}

// Control flow

static bool is_dead(const Place *place, uint32_t position) {
    return place && !place->root->is_external && place->root->live_until < position;
}

static void drop_dead_facts(Analysis *a, uint32_t position) {
    for (uint32_t i = 0; i < a->held.count; i++) {
        Fact *fact = a->held.items[i];
        if (is_dead(fact->place, position) || is_dead(fact->other, position)) fact->is_held = false;
    }
    sweep(a);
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
        add_cause(a, hold(a, fact_of(a, wider)), fact);
    }
    sweep(a);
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
    for (uint32_t i = 0; i < facts->count; i++) hold(a, facts->items[i]);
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
        forget_indices(a, site_of(a->s, inst->target)->position);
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

// Conclusions

static void add_mirror(Survey *s, Event *write, Place *place) {
    place = place_widened(&s->places, place, COMPUTED_INDICES);
    for (uint32_t i = 0; i < write->mirrors.count; i++)
        if (write->mirrors.items[i] == place) return;
    vec_push(s->arena, &write->mirrors, place);
}

static void conclude(Analysis *a, const Fact *fact) {
    for (uint32_t i = 0; i < fact->causes.count; i++) observe(a, fact->causes.items[i], fact->seen_by);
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
