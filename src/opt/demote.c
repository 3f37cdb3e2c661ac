// Leaves SSA: results, loop parameters and inserts move into variables.
//
// homes.c says which variable each value would like. This walk knows at every point which value each variable holds,
// and that alone keeps it right. A use loads the variable if it still holds the value, and otherwise takes a copy made
// where the value arose. A jump loads all that it passes before it stores any, and stores only what is not there yet.
//
// A loop is taken to leave a variable as it found it. Where that was relied on and proves wrong, the end of the pass
// puts the value back.
#include "opt/demote.h"
#include "ir/compact.h"
#include "opt/opt.h"
#include "opt/structure.h"

typedef Vec(Home *) Homes;

// One change on the way to the current point.
typedef struct {
    Home *home;
    Content before;
    uint32_t serial;
} Change;

// Where jumps meet.
typedef struct {
    uint32_t base;        // how many changes lie before it on every way there
    uint32_t last_serial; // at the latest jump; 0 until there is one
    Homes unsure;         // changed on some way there
} Meeting;

typedef struct Frame Frame;
struct Frame {
    const IrInst *region;
    Frame *outer;
    Meeting exit, resume; // after the region, and at a loop's continuing block
};

typedef struct {
    Demoter d;
    Vec(Change) changes;
    uint32_t serial;
    uint32_t position;
    Frame *frame;
} Walker;

// ---- What the variables hold

static void set_content(Walker *w, Home *home, IrInst *value) {
    vec_push(w->d.pass.scratch, &w->changes, (Change){home, home->content, ++w->serial});
    home->content = (Content){.value = value};
}

static void undo_changes(Walker *w, uint32_t count) {
    while (w->changes.count > count) {
        const Change *change = &w->changes.items[--w->changes.count];
        change->home->content = change->before;
    }
}

static bool holds(const Walker *w, Home *home, const IrInst *value) {
    if (!home || home->content.value != value) return false;
    home->content.relied_at = w->position;
    return true;
}

// Changes from before the previous jump to the same place have been noted by it.
static void meet(Walker *w, Meeting *meeting) {
    for (uint32_t i = w->changes.count; i > meeting->base && w->changes.items[i - 1].serial > meeting->last_serial; i--)
        vec_push(w->d.pass.scratch, &meeting->unsure, w->changes.items[i - 1].home);
    meeting->last_serial = ++w->serial;
}

static void arrive(Walker *w, const Meeting *meeting, const IrInsts *receivers) {
    undo_changes(w, meeting->base);
    for (uint32_t i = 0; i < meeting->unsure.count; i++)
        if (meeting->unsure.items[i]->content.value) set_content(w, meeting->unsure.items[i], NULL);
    for (uint32_t i = 0; i < receivers->count; i++)
        set_content(w, home_of(&w->d, receivers->items[i]), receivers->items[i]);
}

// ---- Loads and stores

static IrInst *first_point_after(IrInst *value) {
    return value->op == OP_PARAMETER ? value->block->first : maker_of(value)->next;
}

static bool lives_only_at_home(const IrInst *value) {
    return value->op == OP_RESULT || value->op == OP_PARAMETER || value->op == OP_STORE;
}

static IrInst *fetch(Walker *w, IrBuilder *b, IrInst *value) {
    Home *home = home_of(&w->d, value);
    if (holds(w, home, value)) return ir_load(b, home->variable);
    if (!home || !lives_only_at_home(value)) return value;
    Demoted *demoted = &w->d.values[value->id];
    if (!demoted->saved) {
        IrBuilder at_source = pass_before(&w->d.pass, first_point_after(value));
        demoted->saved = ir_load(&at_source, home->variable);
        demoted->saved->name = value->name;
    }
    return demoted->saved;
}

static void put(Walker *w, IrBuilder *b, Home *home, IrInst *value) {
    if (holds(w, home, value)) return;
    ir_store(b, home->variable, fetch(w, b, value));
    set_content(w, home, value);
}

static bool is_free(const Walker *w, const Home *home, const IrInst *point) {
    const IrInst *held = home->content.value;
    if (!held || home_of(&w->d, held) != home) return true;
    return !is_used_within(w->d.lifetimes, held, point) && !is_needed_after(w->d.lifetimes, held, point);
}

// All at once, before `point`. A value may be NULL.
static void put_all(Walker *w, IrInst *point, IrInst *const *values, const IrInsts *receivers) {
    IrBuilder b = pass_before(&w->d.pass, point);
    IrInst **fetched = arena_array(w->d.pass.scratch, IrInst *, receivers->count);
    for (uint32_t i = 0; i < receivers->count; i++)
        if (values[i] && !holds(w, home_of(&w->d, receivers->items[i]), values[i]))
            fetched[i] = fetch(w, &b, values[i]);
    for (uint32_t i = 0; i < receivers->count; i++) {
        if (!fetched[i]) continue;
        Home *home = home_of(&w->d, receivers->items[i]);
        ir_store(&b, home->variable, fetched[i]);
        set_content(w, home, values[i]);
    }
}

static void pass_operands(Walker *w, IrInst *inst, const IrInsts *receivers) {
    put_all(w, inst, inst->operands, receivers);
    inst->count = 0;
}

// The insert itself becomes the store, and goes on standing for the changed whole.
static void demote_insert(Walker *w, IrInst *inst) {
    IrBuilder b = pass_before(&w->d.pass, inst);
    Home *home = home_of(&w->d, inst);
    for (uint32_t i = 1; i < inst->count; i++) inst->operands[i] = fetch(w, &b, inst->operands[i]);
    put(w, &b, home, inst->operands[0]);
    IrInst *place = ir_access(&b, home->variable, inst->operands[1]);
    inst->operands[0] = inst->count == 4 ? ir_access(&b, place, inst->operands[3]) : place;
    inst->operands[1] = inst->operands[2];
    inst->op = OP_STORE;
    inst->type = type_scalar(b.module->types, TYPE_VOID);
    inst->count = 2;
    set_content(w, home, inst);
}

// ---- Jumps and regions

static void note_unsure(Walker *w, Meeting *meeting, Home *home) {
    if (meeting->last_serial) vec_push(w->d.pass.scratch, &meeting->unsure, home);
}

// The jumps out of the loop took its variables to be as on the first pass. Even one that is put back is no longer
// uniform in WGSL's eyes, unless the loop is.
static void distrust(Walker *w, Home *home) {
    for (Frame *frame = w->frame; frame; frame = frame->outer) {
        note_unsure(w, &frame->exit, home);
        if (frame != w->frame) note_unsure(w, &frame->resume, home);
    }
}

static void restore_contents(Walker *w, IrInst *repeat) {
    Demoter *d = &w->d;
    IrBuilder b = pass_before(&d->pass, repeat);
    const IrInsts *parameters = ir_jump_receivers(repeat);
    d->marks++;
    for (uint32_t i = 0; i < parameters->count; i++) home_of(d, parameters->items[i])->mark = d->marks;
    for (uint32_t i = w->frame->exit.base, end = w->changes.count; i < end; i++) {
        Change first = w->changes.items[i];
        if (first.home->mark == d->marks) continue;
        first.home->mark = d->marks;
        if (!first.before.value) continue;
        if (first.before.relied_at > d->lifetimes[repeat->target->id].start) put(w, &b, first.home, first.before.value);
        distrust(w, first.home);
    }
}

// What the body computes for the next pass is stored there, so that a `for` is left with its step alone.
static void put_ahead(Walker *w, IrInst *only_continue) {
    const IrBlock *continuing = ir_block(only_continue->target, BLOCK_CONTINUING);
    const IrInst *repeat = continuing->first;
    while (repeat->next && !ir_is_region(repeat)) repeat = repeat->next;
    if (repeat->op != OP_REPEAT) return;
    IrInst **values = arena_array(w->d.pass.scratch, IrInst *, repeat->count);
    for (uint32_t i = 0; i < repeat->count; i++)
        if (repeat->operands[i]->block != continuing) values[i] = repeat->operands[i];
    put_all(w, only_continue, values, ir_jump_receivers(repeat));
    w->frame->resume.base = w->changes.count;
}

static void demote_jump(Walker *w, IrInst *jump) {
    bool is_plain_end = jump->op == OP_CONTINUE && jump->block->owner == jump->target && !jump->count;
    if (is_plain_end && !w->frame->resume.last_serial) put_ahead(w, jump);
    Frame *frame = w->frame;
    while (frame->region != jump->target) frame = frame->outer;
    pass_operands(w, jump, ir_jump_receivers(jump));
    if (jump->op == OP_REPEAT)
        restore_contents(w, jump);
    else
        meet(w, jump->op == OP_EXIT ? &frame->exit : &frame->resume);
}

// A value from outside that some exit passes without having computed anything, or NULL.
static IrInst *default_value(Walker *w, const IrInst *region, const IrInst *result) {
    const IrInsts *exits = jumps_feeding(&w->d.pass, result);
    IrInst *found = NULL;
    for (uint32_t i = 0; i < exits->count; i++) {
        IrInst *value = exits->items[i]->operands[result->index];
        if (ir_is_inside(value, region)) continue;
        if (value == home_of(&w->d, result)->content.value) return NULL;
        if (is_bare(exits->items[i]->block) && (!found || region->op == OP_IF)) found = value;
    }
    return found;
}

// Gives `x = a; if c { x = b; }` rather than an `else`, and leaves a loop's test a bare `break`.
static void put_defaults(Walker *w, IrInst *region) {
    IrBuilder b = pass_before(&w->d.pass, point_before(region));
    const IrInsts *parameters = &ir_block(region, 0)->parameters;
    w->d.marks++;
    for (uint32_t i = 0; i < parameters->count; i++) home_of(&w->d, parameters->items[i])->mark = w->d.marks;
    for (uint32_t i = 0; i < region->region->results.count; i++) {
        const IrInst *result = region->region->results.items[i];
        Home *home = home_of(&w->d, result);
        IrInst *value = home->mark == w->d.marks ? NULL : default_value(w, region, result);
        if (value && is_free(w, home, region)) put(w, &b, home, value);
    }
}

static void demote_block(Walker *w, const IrBlock *block);

static void demote_loop(Walker *w, IrInst *loop, Frame *frame) {
    const IrBlock *body = ir_block(loop, BLOCK_BODY), *continuing = ir_block(loop, BLOCK_CONTINUING);
    pass_operands(w, loop, &body->parameters);
    arrive(w, &(Meeting){.base = w->changes.count}, &body->parameters);
    frame->exit.base = w->changes.count;
    demote_block(w, body);
    arrive(w, &frame->resume, &continuing->parameters);
    demote_block(w, continuing);
    for (uint32_t i = 0; i < body->parameters.count; i++)
        note_unsure(w, &frame->exit, home_of(&w->d, body->parameters.items[i]));
}

static void demote_region(Walker *w, IrInst *region) {
    IrBuilder b = pass_before(&w->d.pass, region);
    if (region->op != OP_LOOP && region->count) region->operands[0] = fetch(w, &b, region->operands[0]);
    put_defaults(w, region);
    Frame frame = {.region = region, .outer = w->frame, .exit.base = w->changes.count};
    w->frame = &frame;
    if (region->op == OP_LOOP) demote_loop(w, region, &frame);
    for (uint32_t i = 0; region->op != OP_LOOP && i < region->region->blocks.count; i++) {
        undo_changes(w, frame.exit.base);
        demote_block(w, ir_block(region, i));
    }
    w->frame = frame.outer;
    arrive(w, &frame.exit, &region->region->results);
    region->region->results.count = 0;
    for (uint32_t i = 0; i < region->region->blocks.count; i++) ir_block(region, i)->parameters.count = 0;
}

// Two loads of the condition would hide that an arm passes it.
static void spell_out_outcomes(IrBuilder *b, const IrInst *logical) {
    for (uint32_t i = BLOCK_THEN; i <= BLOCK_OTHERWISE; i++) {
        IrInst **outcome = ir_block(logical, i)->last->operands;
        if (*outcome == logical->operands[0]) *outcome = ir_bool(b, i == BLOCK_THEN);
    }
}

static void read_in_place(Walker *w, IrBuilder *b, IrInst *extract) {
    Home *home = home_of(&w->d, extract->operands[0]);
    if (!holds(w, home, extract->operands[0])) return;
    extract->operands[0] = ir_access(b, home->variable, fetch(w, b, extract->operands[1]));
    extract->op = OP_LOAD;
    extract->count = 1;
}

static void demote_plain(Walker *w, IrInst *inst) {
    IrBuilder b = pass_before(&w->d.pass, inst);
    if (ir_is_region(inst)) spell_out_outcomes(&b, inst);
    if (inst->op == OP_EXTRACT) read_in_place(w, &b, inst);
    for (uint32_t i = 0; i < inst->count; i++) inst->operands[i] = fetch(w, &b, inst->operands[i]);
    for (uint32_t i = 0; ir_is_region(inst) && i < inst->region->blocks.count; i++)
        for (IrInst *part = ir_block(inst, i)->first; part; part = part->next) demote_plain(w, part);
    Home *home = home_of(&w->d, inst);
    if (!home || !is_free(w, home, inst)) return;
    b.before = inst->next;
    put(w, &b, home, inst);
}

// A continuing block sees the changes that its body makes before the first continue.
static void demote_block(Walker *w, const IrBlock *block) {
    for (IrInst *inst = block->first, *next; inst; inst = next) {
        next = inst->next;
        if (inst->id >= w->d.value_count) continue;
        w->position = w->d.lifetimes[inst->id].start;
        bool is_in_body = block->owner && block == ir_block(block->owner, BLOCK_BODY);
        if (is_in_body && !w->frame->resume.last_serial) w->frame->resume.base = w->changes.count;
        if (inst->op == OP_LOCAL)
            inst->count = 0;
        else if (inst->op == OP_INSERT)
            demote_insert(w, inst);
        else if (ir_is_jump(inst))
            demote_jump(w, inst);
        else if (ir_is_region(inst) && !w->d.values[inst->id].is_logical)
            demote_region(w, inst);
        else
            demote_plain(w, inst);
    }
}

// A value that is only read through its variable needs no name of its own.
static void forget_names(const Demoter *d) {
    FOR_EACH_INST (inst, d->pass.function) {
        if (inst->op != OP_STORE || inst->operands[0]->block) continue;
        IrInst *value = inst->operands[1];
        if (!value->id || value->id >= d->value_count || value->name != inst->operands[0]->name) continue;
        if (inst->previous == value || d->lifetimes[value->id].uses.count == 1) value->name = NULL;
    }
}

static bool has_values_to_demote(const IrFunction *function) {
    FOR_EACH_INST (inst, function) {
        if (inst->op == OP_INSERT || inst->op == OP_SCOPE) return true;
        if (!ir_is_region(inst)) continue;
        if (inst->region->results.count) return true;
        if (inst->op == OP_LOOP && (inst->count || ir_block(inst, BLOCK_CONTINUING)->parameters.count)) return true;
    }
    return false;
}

void opt_demote(IrModule *module, IrFunction *function) {
    if (!has_values_to_demote(function)) return;
    Walker w = {.d.pass = pass_begin(module, function)};
    Demoter *d = &w.d;
    note_all_jumps(&d->pass);
    nest_early_exits(&d->pass);
    form_selects(&d->pass);
    d->value_count = function->next_id;
    d->lifetimes = find_lifetimes(&d->pass);
    d->values = pass_table(&d->pass, Demoted);
    if (choose_homes(d)) {
        demote_block(&w, function->body);
        forget_names(d);
        declare_homes(d);
        ir_compact(module, function);
    }
    pass_end(&d->pass);
}
