// Walks a function in reference form, and notes the place of every pointer and what each instruction does to places.
#include "eval/identity/unit.h"

enum { PARAMETER_POSITION = COMPUTED_INDICES, DEEPEST_INDEX = 4 };

// Only a call can take a pointer without taking one first.
static bool concerns_places(const IrInst *inst) {
    if (inst->op == OP_VAR || inst->op == OP_CALL) return true;
    return (inst->count && is_pointer(inst->operands[0])) || op_has(inst->op, OP_IS_COLLECTIVE);
}

// Gives the instructions that the survey must look at, which are about a third.
static IrInsts number_positions(Survey *s) {
    IrInsts found = {arena_take(s->arena, size_of_array(s->function->next_id, sizeof(IrInst *)))};
    uint32_t position = PARAMETER_POSITION;
    FOR_EACH_INST (inst, s->function) {
        site_of(s, inst)->position = ++position;
        if (concerns_places(inst)) found.items[found.count++] = inst;
    }
    return found;
}

static uint32_t made_at(const Survey *s, const IrInst *value) {
    if (!value->id) return 0;
    if (value->op != OP_PARAMETER && value->op != OP_RESULT) return position_of(s, value);
    return value->block->owner ? position_of(s, value->block->owner) : PARAMETER_POSITION;
}

// A use inside a loop comes again until that loop ends, unless the value is made anew in it.
static uint32_t end_of_use(const Survey *s, const IrInst *value, const IrInst *use) {
    uint32_t start = made_at(s, value), end = position_of(s, use);
    for (const IrInst *loop = loop_around(use); loop && position_of(s, loop) > start; loop = loop_around(loop))
        end = position_of(s, ir_block(loop, BLOCK_CONTINUING)->last);
    return end;
}

static void raise_to(uint32_t *position, uint32_t least) {
    if (*position < least) *position = least;
}

Root *root_new(Survey *s, IrInst *value, const Type *pointer) {
    Root *root = arena_new(s->arena, Root);
    place_init(&s->places, &root->place, root, pointer->element);
    root->value = value;
    root->pointer = pointer;
    root->is_external = (!root_is(root, OP_VAR) && !root_is(root, OP_CALL)) || root_is_of_the_app(root);
    root->is_read_at_exit = root->is_external && !(s->function->entry && pointer->pointer.space == SPACE_PRIVATE);
    vec_push(s->arena, &s->roots, root);
    return root;
}

static const Type *local_pointer(const Survey *s, const Type *pointer) {
    return type_pointer(s->lowering->module->types, SPACE_FUNCTION, ACCESS_READ_WRITE, pointer->element);
}

static void declare_root(Survey *s, IrInst *value, const Type *pointer) {
    site_of(s, value)->place = &root_new(s, value, pointer)->place;
}

Place *outer_place(Survey *s, IrInst *value) {
    MapValue *known = map_slot(s->arena, &s->globals, key_of(value));
    if (!known->pointer) known->pointer = &root_new(s, value, value->type)->place;
    return known->pointer;
}

// Indices. Telling that two are equal is what lets `a[i] = x` end the sharing of `a[i]`.

static IrInst *representative(Survey *s, IrInst *value, uint32_t depth);

static bool is_arithmetic(const IrInst *inst) {
    return op_has(inst->op, OP_IS_OPERATOR) || inst->op == OP_CONVERT || inst->op == OP_EXTRACT;
}

static bool computes_the_same(Survey *s, const IrInst *a, const IrInst *b) {
    if (a->op != b->op || a->type != b->type) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (representative(s, a->operands[i], 0) != representative(s, b->operands[i], 0)) return false;
    return true;
}

static IrInst *representative(Survey *s, IrInst *value, uint32_t depth) {
    if (!value->id) return value;
    Site *site = site_of(s, value);
    if (site->equal) return site->equal;
    if (!depth || !is_arithmetic(value)) return site->equal = value;
    uint64_t hash = hash_mix(value->op, key_of(value->type));
    for (uint32_t i = 0; i < value->count; i++)
        hash = hash_mix(hash, key_of(representative(s, value->operands[i], depth - 1)));
    MapValue *first = map_slot(s->arena, &s->indices, hash | 1);
    if (!first->pointer) first->pointer = value;
    return site->equal = computes_the_same(s, first->pointer, value) ? first->pointer : value;
}

static Index index_of(Survey *s, IrInst *value) {
    if (value->op == OP_GLOBAL) return (Index){0};
    value = representative(s, value, DEEPEST_INDEX);
    return (Index){value, made_at(s, value)};
}

// Whether `later` only runs after `earlier`, and in the same round of every loop.
static bool always_follows(const Survey *s, const IrInst *earlier, const IrInst *later) {
    return loop_around(earlier) == loop_around(later) && position_of(s, later) < position_of(s, earlier->block->last);
}

static void match_number_load(Survey *s, IrInst *load, Root *root) {
    if (root->latest_load && always_follows(s, root->latest_load, load))
        site_of(s, load)->equal = representative(s, root->latest_load, 0);
    else
        root->latest_load = load;
}

// ---- Events

void note_effect(Survey *s, const Event *event, Place *place) {
    Root *root = place->root->real ? place->root->real : place->root;
    if (!root->is_external || root == s->result) return;
    place = place_widened(&s->places, place_rebased(&s->places, place, 0, &root->place), EVERY_INDEX);
    if (place->effects & 1 << event->kind) return;
    place->effects |= 1 << event->kind;
    if (event->kind == EVENT_READ)
        root->bytes_read += place->type->size;
    else
        root->writes++;
    Event *effect = arena_take(s->arena, sizeof *effect);
    *effect = (Event){.kind = event->kind, .place = place, .inst = event->inst, .inside = event->inside};
    vec_push(s->arena, &s->effects[event->kind], effect);
}

static bool is_local_number(const Root *root) {
    return !root->is_external && type_is_scalar(root->place.type);
}

static void note_event(Survey *s, Event event) {
    Root *root = event.place->root;
    if (event.kind <= EVENT_WRITE && !is_already_copied(event.inst)) {
        root->writes++;
        root->latest_load = NULL;
    }
    if (is_local_number(root)) return;
    if (event.kind == EVENT_READ && !root_is(root, OP_PARAMETER) && !root_is_writable(root)) return;
    if (event.kind <= EVENT_READ) note_effect(s, &event, event.place);
    if (event.source) event.source->root->is_shared_from = true;

    Event *copy = arena_take(s->arena, sizeof event);
    *copy = event;
    *(s->last_event ? &s->last_event->next : &s->first_event) = copy;
    s->last_event = copy;
    if (!site_of(s, event.inst)->first_event) site_of(s, event.inst)->first_event = copy;
}

static void note_use(Survey *s, EventKind kind, IrInst *inst, uint32_t operand) {
    note_event(s, (Event){.kind = kind, .place = place_of(s, inst->operands[operand]), .inst = inst});
}

static void note_share(Survey *s, IrInst *inst, Place *slot, Place *source) {
    note_use(s, EVENT_READ, inst, inst->count - 1);
    if (place_must_contain(slot, source)) return;
    s->has_sharing |= slot->root != s->result || source->root->is_external;
    if (!slot->parent) slot->root->shares++;
    note_event(s, (Event){.kind = EVENT_REPLACE, .place = slot, .source = source, .inst = inst});
}

static void note_replace(Survey *s, IrInst *inst) {
    Place *slot = place_of(s, inst->operands[0]);
    if (!slot->parent) slot->root->replaces++;
    note_use(s, EVENT_REPLACE, inst, 0);
}

static void note_barrier(Survey *s, IrInst *inst) {
    vec_push(s->arena, &s->barriers, arena_copy(s->arena, &(Event){.inst = inst}, sizeof(Event)));
}

static void note_call(Survey *s, IrInst *inst) {
    Site *site = site_of(s, inst);
    if (is_pointer(inst)) declare_root(s, inst, local_pointer(s, inst->type));
    const Call *call = site->call = plan_call(s, inst);
    vec_push(s->arena, &s->calls, inst);
    if (!call->callee->is_settled) return;

    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (stays_pointer(call->callee, i)) call->arguments.items[i].place->root->is_addressed = true;
    const Survey *callee = call->callee->survey;
    if (callee->barriers.count) note_barrier(s, inst);
    for (EventKind kind = 0; kind < EVENT_KINDS; kind++) {
        for (uint32_t i = 0; i < callee->effects[kind].count; i++) {
            const Event *effect = callee->effects[kind].items[i];
            Place *place = place_in_caller(s, call, site->place, effect->place);
            Place *source = effect->source ? place_in_caller(s, call, site->place, effect->source) : NULL;
            s->has_sharing |= source != NULL;
            note_event(s, (Event){.kind = kind, .place = place, .source = source, .inst = inst, .inside = effect});
        }
    }
}

static void note_builtin(Survey *s, IrInst *inst) {
    bool is_barrier = op_has(inst->op, OP_IS_COLLECTIVE) && op_has(inst->op, OP_WRITES);
    if (is_barrier) note_barrier(s, inst);
    if (!inst->count || !is_pointer(inst->operands[0])) return;
    place_of(s, inst->operands[0])->root->is_addressed = true;
    note_use(s, EVENT_READ, inst, 0);
    if (op_has(inst->op, OP_WRITES) && !is_barrier) note_use(s, EVENT_WRITE, inst, 0);
}

static void note_load(Survey *s, IrInst *inst) {
    Root *root = place_of(s, inst->operands[0])->root;
    if (is_local_number(root)) match_number_load(s, inst, root);
    note_use(s, EVENT_READ, inst, 0);
}

// A number or a slot is no object: what must stay where it is, is the object that it is a part of.
static void note_reference(Survey *s, const IrInst *use, uint32_t operand) {
    IrInst *pointer = use->operands[operand];
    bool is_slot = operand == 0 && (use->op == OP_REPLACE || use->op == OP_SHARE);
    if (pointer->op == OP_ACCESS && (is_slot || !type_is_composite(pointer->type->element)))
        pointer = pointer->operands[0];
    if (pointer->op != OP_ACCESS && pointer->op != OP_OBJECT) return;
    Site *site = site_of(s, pointer);
    if (!site->last_use) vec_push(s->arena, &s->references, pointer);
    raise_to(&site->last_use, end_of_use(s, pointer, use));
}

static void note_operand(Survey *s, IrInst *use, uint32_t operand) {
    Root *root = place_of(s, use->operands[operand])->root;
    if (!root->first_mention) root->first_mention = use;
    root->last_mention = position_of(s, use);
    if (use->op == OP_LOCAL) return;
    raise_to(&root->live_until, end_of_use(s, root->value, use));
    note_reference(s, use, operand);
}

static void note_inst(Survey *s, IrInst *inst) {
    IrInst **operands = inst->operands;
    for (uint32_t i = 0; i < inst->count; i++)
        if (is_pointer(operands[i])) note_operand(s, inst, i);
    switch (inst->op) {
    case OP_VAR: declare_root(s, inst, inst->type); break;
    case OP_OBJECT: site_of(s, inst)->place = place_of(s, operands[0]); break;
    case OP_ACCESS:
        site_of(s, inst)->place = place_part(&s->places, place_of(s, operands[0]), index_of(s, operands[1]));
        break;
    case OP_LOAD: note_load(s, inst); break;
    case OP_STORE: note_use(s, EVENT_WRITE, inst, 0); break;
    case OP_REPLACE: note_replace(s, inst); break;
    case OP_SHARE: note_share(s, inst, place_of(s, operands[0]), place_of(s, operands[1])); break;
    case OP_CALL: note_call(s, inst); break;
    case OP_RETURN:
        if (inst->count && is_pointer(operands[0])) note_share(s, inst, &s->result->place, place_of(s, operands[0]));
        break;
    default:
        if (op_has(inst->op, OP_IS_BUILTIN)) note_builtin(s, inst);
    }
}

Survey *survey_function(Lowering *lowering, IrFunction *function) {
    Survey *s = arena_new(lowering->arena, Survey);
    s->lowering = lowering;
    s->arena = s->places.arena = lowering->arena;
    s->function = function;
    s->sites = arena_array(s->arena, Site, function->next_id);
    IrInsts insts = number_positions(s);

    for (uint32_t i = 0; i < function->body->parameters.count; i++) {
        IrInst *parameter = function->body->parameters.items[i];
        if (is_pointer(parameter)) declare_root(s, parameter, parameter->type);
    }
    if (function->result->kind == TYPE_POINTER) s->result = root_new(s, NULL, local_pointer(s, function->result));
    uint32_t pending = lowering->pending.count;
    for (uint32_t i = 0; i < insts.count; i++) note_inst(s, insts.items[i]);
    return lowering->pending.count == pending ? s : NULL;
}
