// What one event does to the facts of sharing.c: a share makes pairs, a replacement ends them, a write makes the far
// side of each stale, and a read observes what is stale.
//
// A fact is added wherever places *may* overlap, and dropped only where they *must*, so the facts cover every run.
#include "eval/identity/facts.h"

// ---- Pairs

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
    Fact *pair = hold_fact(a, fact_of(a, (Fact){.kind = FACT_PAIR, .place = x, .other = y, .only_if = only_if}));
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
        hold_fact(a, fact_of(a, (Fact){.kind = FACT_BOUND, .place = slot, .event = event}));
}

// ---- Reads and writes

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
            observe_fact(a, fact, fact->event);
            fact->is_held = false;
        } else if (overwrites && place_must_contain(event->place, fact->place)) {
            fact->is_held = false;
        }
    }
    sweep_facts(a);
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
    Fact *stale = hold_fact(a, fact_of(a, (Fact){.kind = FACT_STALE, .place = place, .event = event}));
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
    sweep_facts(a);
}

void apply_event(Analysis *a, Event *event) {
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
