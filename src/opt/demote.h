// What the parts of opt_demote share.
#ifndef OPT_DEMOTE_H
#define OPT_DEMOTE_H

#include "opt/liveness.h"

typedef struct {
    IrInst *value;      // NULL when unknown
    uint32_t relied_at; // the last position at which this was taken for granted
} Content;

// A variable in the making.
typedef struct {
    IrInst *variable; // in no block until the end
    Content content;  // at the walk's current point
    uint32_t mark;
} Home;

typedef struct {
    Home *home;    // where it is kept, or NULL for a value that stays in SSA
    IrInst *saved; // the value as it is seen where its home no longer holds it
    bool is_logical;
} Demoted;

typedef struct {
    Pass pass;
    uint32_t value_count; // that there were at the start
    Lifetime *lifetimes;
    Demoted *values; // by id
    Vec(Home *) homes;
    uint32_t marks;
} Demoter;

// Whether the function has a result, a loop's parameter or an insert. The pass knows all jumps.
bool choose_homes(Demoter *d);

// Gives each home's variable its place, as late and as deep as its uses allow.
void declare_homes(Demoter *d);

static inline Home *home_of(const Demoter *d, const IrInst *value) {
    return value->id < d->value_count ? d->values[value->id].home : NULL;
}

#endif
