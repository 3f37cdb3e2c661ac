// What the analysis of sharing.c knows at one point of a function.
#ifndef EVAL_IDENTITY_FACTS_H
#define EVAL_IDENTITY_FACTS_H

#include "eval/identity/unit.h"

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

// facts.c

bool facts_equal(const Fact *a, const Fact *b);
Fact *fact_of(Analysis *a, Fact fact); // the same pointer for equal ones
void add_cause(Analysis *a, Fact *fact, Fact *cause);
Fact *hold_fact(Analysis *a, Fact *fact);
void sweep_facts(Analysis *a); // facts are dropped by clearing `is_held`, and then this
void observe_fact(Analysis *a, Fact *fact, const Event *write);

// pairs.c

void apply_event(Analysis *a, Event *event);

#endif
