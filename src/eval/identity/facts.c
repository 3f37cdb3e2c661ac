// The set of facts that hold. Each is made once, so that it keeps all its causes whichever path finds it again.
#include "eval/identity/facts.h"

enum { STEPS_FOR_A_LINK = 64 }; // links take memory too

bool facts_equal(const Fact *a, const Fact *b) {
    return a->kind == b->kind && a->place == b->place && a->other == b->other && a->event == b->event &&
           a->only_if.a.value == b->only_if.a.value && a->only_if.b.value == b->only_if.b.value;
}

Fact *fact_of(Analysis *a, Fact fact) {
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

void add_cause(Analysis *a, Fact *fact, Fact *cause) {
    if (!cause || cause == fact) return;
    a->steps += STEPS_FOR_A_LINK;
    MapValue *link = map_slot(a->arena, &a->links, (uint64_t)fact->id << 32 | cause->id);
    if (!link->number++) vec_push(a->arena, &fact->causes, cause);
}

Fact *hold_fact(Analysis *a, Fact *fact) {
    if (!fact->is_held && !(fact->kind == FACT_STALE && fact->seen_by)) {
        fact->is_held = true;
        vec_push(a->arena, &a->held, fact);
    }
    return fact;
}

void sweep_facts(Analysis *a) {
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

void observe_fact(Analysis *a, Fact *fact, const Event *write) {
    if (fact->seen_by) return;
    fact->seen_by = write;
    vec_push(a->arena, &a->observed, fact);
}
