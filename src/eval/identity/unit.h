// What the steps of lower_identity share. docs/identity.md explains how they fit together.
#ifndef EVAL_IDENTITY_UNIT_H
#define EVAL_IDENTITY_UNIT_H

#include "eval/identity.h"
#include "eval/identity/place.h"

typedef struct Unit Unit;
typedef struct Event Event;
typedef Vec(Event *) Events;
typedef Vec(Unit *) Units;
typedef Vec(Root *) Roots;

// In the order in which a call's effects are applied.
typedef enum {
    EVENT_REPLACE, // the slot `place` gets another object: a new one, or that of `source`
    EVENT_WRITE,   // in place
    EVENT_READ,
    EVENT_PAIR, // after a call, `place` and `source` may hold one object
    EVENT_MOVE, // after a call, `place` may hold what `source` held before it
    EVENT_KINDS,
} EventKind;

// One thing that an instruction does to a place, or, in a summary, that a function does.
struct Event {
    EventKind kind;
    Place *place, *source;
    IrInst *inst;
    const Event *inside; // of a call: the callee's effect that this is
    Event *next;         // in the order of the text

    // Found by find_sharing.
    PlaceList mirrors;    // the other places where this write must show
    Roots holders;        // who may still see what this replaces
    const Event *seen_by; // a write that shows the sharing which this makes, or NULL if a copy will do
    bool is_entangled;    // of a call: it also gets at the written object through an alias
};

// A variable, a global, a parameter, the object that a call gives, or the function's own result.
struct Root {
    Place place;
    IrInst *value; // NULL for the result
    const Type *pointer;
    bool is_external; // a global, a parameter, the result or an object of the app
    bool is_read_at_exit;
    bool is_addressed; // something other than a load needs a pointer to it
    bool is_tracked;   // it takes part in sharing that can be observed
    uint32_t writes, bytes_read;

    IrInst *first_mention;
    uint32_t last_mention; // a position
    uint32_t live_until;   // likewise, but to the end of the loops that it is declared outside of
    IrInst *latest_load;   // of a number that has not been written since

    // Of a slot.
    uint32_t shares, replaces;
    bool is_shared_from;
    Place *copied;        // memory that other invocations write, of which it has been given a part
    bool may_lose_object; // while it holds an object, the slot that the object came from may be replaced

    Root *ghost, *real; // an external root's ghost keeps the objects that it held when the function was called
    Events replacements;
    struct Name *name; // see tags.c
    struct Ids *ids;   // see mirror.c
};

typedef struct {
    IrInst *value;
    Place *place; // NULL for a plain value
} Argument;

// A call as it will be made: of the callee itself, or of a variant with other parameters.
typedef struct {
    Unit *callee;
    Vec(Argument) arguments;
} Call;

// What is known of one instruction.
typedef struct {
    uint32_t position; // in the order of the text
    uint32_t last_use; // of a reference

    Place *place;  // of a pointer
    IrInst *equal; // the value that stands for it in an index, once known
    Event *first_event;
    union {
        Call *call;
        struct Binding *binding; // of an `object` that reads a name
    };
} Site;

// The shares that may have given a name its object, and the places where that object may therefore be.
typedef struct Binding {
    Events shares;
    PlaceList candidates;
    IrInst *tag;
    IrInsts indices;
} Binding;

typedef struct {
    IrModule *module;
    Arena *arena;
    Unit **originals; // by IrFunction.id
    Map variants;     // by an atom that spells out what is special about each
    Units pending;    // a stack: each waits for those above it
    bool warns_typegpu;
} Lowering;

// All that a walk of a function finds. It is made anew whenever the function has been rewritten.
typedef struct {
    Lowering *lowering;
    Arena *arena;
    IrFunction *function;
    Site *sites; // by IrInst.id
    Places places;
    Roots roots;
    Map globals, indices;
    Root *result;
    Event *first_event, *last_event;
    IrInsts calls, references;
    Events barriers; // and the calls that have one
    bool has_sharing;

    // The summary, in which no index is known.
    Events effects[EVENT_KINDS];

    // See mirror.c.
    uint32_t owner_count;
    IrInst *latest_owner;
} Survey;

struct Unit {
    IrFunction *function;
    IrFunction *source; // as the evaluator wrote it: a rewrite holds only while parameters and globals are apart
    Survey *survey;
    bool has_fixed_signature;
    bool warns_typegpu;    // only while the function is as it was written
    uint32_t largest_size; // that rewriting may give it
    bool is_settled, is_needed;
};

static inline Site *site_of(const Survey *s, const IrInst *inst) {
    return &s->sites[inst->id];
}

static inline uint32_t position_of(const Survey *s, const IrInst *inst) {
    return site_of(s, inst)->position;
}

// The nearest one, or NULL.
static inline const IrInst *loop_around(const IrInst *inst) {
    do inst = inst->block->owner;
    while (inst && inst->op != OP_LOOP);
    return inst;
}

#define FOR_EACH_EVENT(event, s, of) \
    for (Event *event = site_of(s, of)->first_event; event && event->inst == (of); event = event->next)

static inline bool is_already_copied(const IrInst *inst) {
    return (inst->op == OP_SHARE || inst->op == OP_REPLACE) && inst->index == ALREADY_COPIED;
}

static inline bool root_is(const Root *root, Op op) {
    return root->value && root->value->op == op;
}

// A slot that never gets an object of its own.
static inline bool root_is_name(const Root *root) {
    return root_is(root, OP_VAR) && root->shares && !root->replaces;
}

static inline bool root_is_of_the_app(const Root *root) {
    return root_is(root, OP_VAR) && root->value->index == VAR_OF_THE_APP;
}

static inline bool root_is_writable(const Root *root) {
    if (root_is_of_the_app(root)) return false;
    Space space = root->pointer->pointer.space;
    return space != SPACE_UNIFORM && space != SPACE_HOST && root->pointer->pointer.access & ACCESS_WRITE;
}

// Whether other invocations can write to it.
static inline bool root_is_communal(const Root *root) {
    Space space = root->pointer->pointer.space;
    return (space == SPACE_STORAGE || space == SPACE_WORKGROUP) && root_is_writable(root);
}

// The object that a replacement or a write changes.
static inline Place *changed_object(const Event *event, Place *place) {
    bool is_part = event->kind == EVENT_REPLACE || !type_is_composite(place->type);
    return is_part && place->parent ? place->parent : place;
}

static inline IrBuilder builder_before(const Survey *s, IrInst *inst) {
    return ir_builder_before(s->lowering->module, s->function, inst);
}

static inline IrInst *emit_object(IrBuilder *b, IrInst *slot) {
    return ir_emit(b, OP_OBJECT, slot->type, &slot, 1);
}

// survey.c

// NULL when a variant must be settled first; it is then among the pending units.
Survey *survey_function(Lowering *lowering, IrFunction *function);
Place *outer_place(Survey *s, IrInst *value); // of a global, or of an object of the app that a callee mentions
Root *root_new(Survey *s, IrInst *value, const Type *pointer);
void note_effect(Survey *s, const Event *event, Place *place);

static inline Place *place_of(Survey *s, IrInst *pointer) {
    return pointer->op == OP_GLOBAL ? outer_place(s, pointer) : site_of(s, pointer)->place;
}

// calls.c

Unit *unit_new(Lowering *lowering, IrFunction *function);
void keep_source(Unit *unit); // before its function is rewritten
Call *plan_call(Survey *s, IrInst *inst);
bool stays_pointer(const Unit *unit, uint32_t parameter);

// Where a place in the callee's summary is for the caller. `result` is the object that the call gives.
Place *place_in_caller(Survey *s, const Call *call, Place *result, const Place *place);

// sharing.c

bool find_sharing(Survey *s); // false when there is too much of it

// capture.c

uint32_t first_after(const Survey *s, const Events *events, uint32_t position); // its index, or their count

// The first store between those positions that may replace a slot on a reference's path; or NULL.
const IrInst *replacement_between(const Survey *s, const Site *reference, uint32_t start, uint32_t end);

// capture.c, tags.c and expose.c. Each gives true if it changed the function, which must then be surveyed again.

bool capture_references(Unit *unit);
bool tag_names(Unit *unit);
bool expose_tracked_writes(Unit *unit);

// barrier.c

// The store by which another invocation may replace a slot on a reference's path, once it has passed a barrier; or
// NULL.
const IrInst *replacement_after_barrier(const Survey *s, const Site *reference);
void check_barriers(Survey *s); // reports the copies that would miss another invocation's write

// mirror.c

void check_mirrors(Survey *s); // reports the sharing that cannot be kept
void declare_ids(Survey *s);
void number_new_object(Survey *s, IrBuilder *b, const Root *root);

// Follows a store, which came from `event`. `shared` is the object that it shared, if any.
void mirror_store(Survey *s, const Event *event, IrInst *store, IrInst *shared);

// A loop over 0 to `count`. The cursor is inside it until end_block.
IrInst *begin_count(IrBuilder *b, uint32_t count);
void end_block(IrBuilder *b, const IrBuilder *outside);

// values.c

void lower_unit(Unit *unit);

#endif
