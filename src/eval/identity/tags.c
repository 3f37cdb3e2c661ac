// Turns a name that only ever points at other variables' objects into a tag and indices, and each use into a branch.
//
//     const t = c ? a : list[i];        if c { tag = 0; } else { tag = 1; index = i; }
//     t.x = 1;                          if tag == 0 { a.x = 1; } else { list[index].x = 1; }
//
// That is legal while the object stays where the name found it: no slot on the way may be replaced, and the variable
// must still be in scope. Nothing is copied, so this also serves what cannot be: atomics, arrays without a size, and
// memory that other invocations write. A small object whose sharing nobody observes is cheaper as a copy.
#include "eval/identity/unit.h"

enum { MOST_CANDIDATES = 8, LARGEST_COPY = 64 };

typedef struct Name {
    bool is_wanted, is_blocked;
    const Type *index_type;
    IrInst *tag;
    IrInsts indices;
} Name;

typedef struct {
    Survey *s;
    IrInsts reads; // each `object` of a name
    Map numbers;   // a tag's value for each candidate
    bool has_changed;
} Tagging;

// A use of a pointer, once it is known which candidate the pointer starts from.
typedef struct {
    IrInst *pointer;
    Place *place;
} Choice;

// The `object` that a pointer into a name starts from.
static IrInst *read_of(IrInst *pointer) {
    while (pointer->op == OP_ACCESS) pointer = pointer->operands[0];
    return pointer;
}

static Binding *binding_of(const Survey *s, IrInst *pointer) {
    const IrInst *read = read_of(pointer);
    return read->op == OP_OBJECT ? site_of(s, read)->binding : NULL;
}

// ---- Deciding

static void set(Tagging *t, bool *flag) {
    t->has_changed |= !*flag;
    *flag = true;
}

static bool stays_in_scope(const Survey *s, const Root *root, const IrInst *read) {
    if (root_is(root, OP_GLOBAL) || root_is(root, OP_PARAMETER)) return true;
    const Site *declaration = site_of(s, root->value);
    uint32_t position = position_of(s, read);
    if (position < declaration->position || position > position_of(s, root->value->block->last)) return false;
    const IrInst *loop = loop_around(root->value);
    return !loop || ir_is_inside(read->operands[0], loop);
}

static void add_candidate(Tagging *t, IrInst *read, Place *place) {
    const Site *site = site_of(t->s, read);
    PlaceList *candidates = &site->binding->candidates;
    place = place_widened(&t->s->places, place, EVERY_INDEX);
    for (uint32_t i = 0; i < candidates->count; i++)
        if (candidates->items[i] == place) return;
    bool is_too_many = candidates->count == MOST_CANDIDATES && place->type->is_constructible;
    if (is_too_many || !stays_in_scope(t->s, place->root, read)) {
        set(t, &site->place->root->name->is_blocked);
        return;
    }
    vec_push(t->s->arena, candidates, place);
    t->has_changed = true;
}

static void add_candidates(Tagging *t, IrInst *read, const Event *share) {
    if (!share->source->root->name) {
        add_candidate(t, read, share->source);
        return;
    }
    const PlaceList *inherited = &binding_of(t->s, share->inst->operands[1])->candidates;
    for (uint32_t i = 0; i < inherited->count; i++)
        add_candidate(t, read, place_rebased(&t->s->places, share->source, 0, inherited->items[i]));
}

static bool binds_name(const Event *event) {
    return event->inst->op == OP_SHARE && event->source && !event->place->parent && event->place->root->name;
}

static bool is_worth_a_tag(const Survey *s, const Event *share) {
    const Root *root = share->place->root, *source = share->source->root;
    if (root->is_tracked || !root->place.type->is_constructible || root->place.type->size > LARGEST_COPY) return true;
    return (root->shares == 1 && !source->name) || (s->barriers.count && root_is_communal(source));
}

static bool has_unsigned_index(const Place *place) {
    for (; place->parent; place = place->parent)
        if (place->index.since && place->index.value->type->kind == TYPE_U32) return true;
    return false;
}

static void weigh_share(Tagging *t, const Event *share) {
    Name *name = share->place->root->name, *source = share->source->root->name;
    if (has_unsigned_index(share->source)) name->index_type = type_scalar(t->s->lowering->module->types, TYPE_U32);
    if (source && source->is_blocked) set(t, &name->is_blocked);
    if (is_worth_a_tag(t->s, share)) name->is_wanted = true;
}

static void find_names(Tagging *t) {
    Survey *s = t->s;
    for (uint32_t i = 0; i < s->roots.count; i++) {
        Root *root = s->roots.items[i];
        if (!root_is_name(root)) continue;
        root->name = arena_new(s->arena, Name);
        root->name->is_blocked =
            (root->may_lose_object || root->value->index == VAR_SNAPSHOT) && root->place.type->is_constructible;
        root->name->index_type = type_scalar(s->lowering->module->types, TYPE_I32);
    }
    FOR_EACH_INST (inst, s->function)
        if (inst->op == OP_OBJECT && site_of(s, inst)->binding) vec_push(s->arena, &t->reads, inst);
}

static void find_candidates(Tagging *t) {
    do {
        t->has_changed = false;
        for (uint32_t i = 0; i < t->reads.count; i++) {
            const Events *shares = &site_of(t->s, t->reads.items[i])->binding->shares;
            for (uint32_t j = 0; j < shares->count; j++) add_candidates(t, t->reads.items[i], shares->items[j]);
        }
        for (const Event *event = t->s->first_event; event; event = event->next)
            if (binds_name(event)) weigh_share(t, event);
    } while (t->has_changed);
}

static bool is_tagged(const Root *root) {
    return root->name && root->name->is_wanted && !root->name->is_blocked;
}

// A name takes its tag from the names that it is bound to. False when there is nothing to tag.
static bool want_sources(Tagging *t) {
    bool has_any = false;
    do {
        t->has_changed = false;
        for (const Event *event = t->s->first_event; event; event = event->next) {
            if (!binds_name(event) || !is_tagged(event->place->root)) continue;
            has_any = true;
            if (event->source->root->name) set(t, &event->source->root->name->is_wanted);
        }
    } while (t->has_changed);
    return has_any;
}

// ---- Rewriting

static IrInst *tag_value(Tagging *t, IrBuilder *b, const Place *candidate) {
    MapValue *number = map_slot(t->s->arena, &t->numbers, key_of(candidate));
    if (!number->number) number->number = t->numbers.count;
    return ir_index(b, (uint32_t)number->number - 1);
}

static IrInst *declare_part(const Survey *s, const Root *root, const Type *type, const char *suffix) {
    IrBuilder b = builder_before(s, root->value);
    IrInst *variable = ir_var(&b, type, NULL);
    const char *name = root->value->name ? root->value->name->text : "object";
    variable->name = intern_text(b.module->context, text_format(s->arena, "%s%s", name, suffix));
    return variable;
}

static IrInst *tag_variable(const Survey *s, const Root *root) {
    if (!root->name->tag)
        root->name->tag = declare_part(s, root, type_scalar(s->lowering->module->types, TYPE_I32), "Tag");
    return root->name->tag;
}

static IrInst *index_variable(const Survey *s, const Root *root, uint32_t index) {
    Name *name = root->name;
    if (index == name->indices.count)
        vec_push(s->arena, &name->indices, declare_part(s, root, name->index_type, "Index"));
    return name->indices.items[index];
}

static uint32_t index_count(const Place *place) {
    return place->parent ? index_count(place->parent) + place_is_element(place) : 0;
}

static void read_name(Tagging *t, IrInst *read) {
    const Survey *s = t->s;
    const Root *root = site_of(s, read)->place->root;
    Binding *binding = site_of(s, read)->binding;
    IrBuilder b = builder_before(s, read);
    if (!root->value->name) root->value->name = read->name;
    if (binding->candidates.count > 1) binding->tag = ir_load(&b, tag_variable(s, root));
    for (uint32_t i = 0; i < binding->candidates.count; i++)
        for (uint32_t j = binding->indices.count; j < index_count(binding->candidates.items[i]); j++)
            vec_push(s->arena, &binding->indices, ir_load(&b, index_variable(s, root, j)));
}

static void store_binding(const Survey *s, IrBuilder *b, const Root *root, IrInst *tag, const IrInsts *indices) {
    if (root->name->tag) ir_store(b, root->name->tag, tag);
    for (uint32_t i = 0; i < indices->count; i++)
        ir_store(b, index_variable(s, root, i), ir_convert(b, indices->items[i], root->name->index_type));
}

static void bind_name(Tagging *t, IrBuilder *b, const Root *root, const Choice *source) {
    IrInsts indices = {0};
    path_indices(t->s->arena, source->pointer, source->place, 0, &indices);
    store_binding(t->s, b, root, tag_value(t, b, place_widened(&t->s->places, source->place, EVERY_INDEX)), &indices);
}

static bool is_bound_by(Survey *s, const IrInst *use) {
    return use->op == OP_SHARE && use->operands[0]->op == OP_VAR && is_tagged(place_of(s, use->operands[0])->root);
}

// Whether a use must branch on this operand.
static bool is_tagged_object(Survey *s, IrInst *operand) {
    return is_pointer(operand) && operand->op != OP_VAR && is_tagged(place_of(s, operand)->root);
}

static Choice follow(Survey *s, IrBuilder *b, IrInst *pointer, Place *candidate) {
    if (!candidate) return (Choice){pointer, is_pointer(pointer) ? place_of(s, pointer) : NULL};
    const IrInsts *known = &binding_of(s, pointer)->indices;
    IrInsts indices = {0};
    for (uint32_t i = 0; i < index_count(candidate); i++) vec_push(s->arena, &indices, known->items[i]);
    path_indices(s->arena, pointer, place_of(s, pointer), 0, &indices);
    Place *place = place_rebased(&s->places, place_of(s, pointer), 0, candidate);
    IrInst *start = candidate->root->value;
    if (start->op == OP_VAR || start->op == OP_GLOBAL) start = emit_object(b, start);
    return (Choice){path_build(b, start, place, 0, &(IrInst *const *){indices.items}), place};
}

// One use, and the candidate chosen so far for each of its operands.
typedef struct {
    IrInst *inst;
    Place **candidates;
    IrInst *result; // a variable for what it gives
} Dispatch;

static void emit_use(Tagging *t, IrBuilder *b, const Dispatch *dispatch) {
    Survey *s = t->s;
    const IrInst *use = dispatch->inst;
    if (is_bound_by(s, use)) {
        Choice source = follow(s, b, use->operands[1], dispatch->candidates[1]);
        bind_name(t, b, place_of(s, use->operands[0])->root, &source);
        return;
    }
    IrInst **operands = arena_array(s->arena, IrInst *, use->count);
    for (uint32_t i = 0; i < use->count; i++)
        operands[i] = follow(s, b, use->operands[i], dispatch->candidates[i]).pointer;
    IrInst *copy = ir_emit(b, use->op, use->type, operands, use->count);
    if (use->op == OP_CALL)
        copy->callee = use->callee;
    else
        copy->index = use->index;
    copy->name = use->name;
    if (dispatch->result)
        ir_emit(b, is_pointer(use) ? OP_SHARE : OP_STORE, NULL, (IrInst *[]){dispatch->result, copy}, 2);
    else
        ir_replace(dispatch->inst, copy);
}

static void branch_from(Tagging *t, IrBuilder b, const Dispatch *dispatch, uint32_t operand, uint32_t candidate) {
    const IrInst *use = dispatch->inst;
    while (operand < use->count && !is_tagged_object(t->s, use->operands[operand])) operand++;
    if (operand == use->count) {
        emit_use(t, &b, dispatch);
        return;
    }
    const Binding *binding = binding_of(t->s, use->operands[operand]);
    if (!binding->candidates.count) return; // nothing reaches this use
    dispatch->candidates[operand] = binding->candidates.items[candidate];
    if (candidate + 1 == binding->candidates.count) {
        branch_from(t, b, dispatch, operand + 1, 0);
        return;
    }
    IrInst *is_chosen = ir_binary(&b, OP_EQUAL, binding->tag, tag_value(t, &b, dispatch->candidates[operand]));
    IrInst *branch = ir_region(&b, OP_IF, &is_chosen, 1);
    ir_enter(&b, ir_block(branch, BLOCK_THEN));
    branch_from(t, b, dispatch, operand + 1, 0);
    ir_close(&b);
    ir_enter(&b, ir_block(branch, BLOCK_OTHERWISE));
    branch_from(t, b, dispatch, operand, candidate + 1);
    ir_close(&b);
}

static bool is_known(Survey *s, const IrInst *use) {
    for (uint32_t i = 0; i < use->count; i++)
        if (is_tagged_object(s, use->operands[i]) && binding_of(s, use->operands[i])->candidates.count != 1)
            return false;
    return true;
}

static void dispatch_use(Tagging *t, IrInst *use) {
    IrBuilder b = builder_before(t->s, use);
    Dispatch dispatch = {use, arena_array(t->s->arena, Place *, use->count), NULL};
    bool branches = !is_known(t->s, use);
    if (branches && use->type->kind != TYPE_VOID)
        dispatch.result = ir_var(&b, is_pointer(use) ? use->type->element : use->type, NULL);
    branch_from(t, b, &dispatch, 0, 0);
    if (branches && use->op == OP_RETURN) ir_emit(&b, OP_UNREACHABLE, NULL, NULL, 0);
    if (dispatch.result)
        ir_replace(use, is_pointer(use) ? emit_object(&b, dispatch.result) : ir_load(&b, dispatch.result));
}

static bool uses_tagged_name(Survey *s, const IrInst *inst) {
    for (uint32_t i = 0; i < inst->count; i++)
        if (is_pointer(inst->operands[i]) && is_tagged(place_of(s, inst->operands[i])->root)) return true;
    return false;
}

static void rewrite_use(Tagging *t, IrInst *use) {
    const Binding *source =
        is_bound_by(t->s, use) && use->operands[1]->op == OP_OBJECT ? site_of(t->s, use->operands[1])->binding : NULL;
    if (source && source->tag) {
        IrBuilder b = builder_before(t->s, use);
        store_binding(t->s, &b, place_of(t->s, use->operands[0])->root, source->tag, &source->indices);
    } else if (use->op != OP_OBJECT && use->op != OP_ACCESS && use->op != OP_LOCAL) {
        dispatch_use(t, use);
    }
}

bool tag_names(Unit *unit) {
    Survey *s = unit->survey;
    Tagging t = {.s = s};
    find_names(&t);
    find_candidates(&t);
    if (!want_sources(&t)) return false;

    keep_source(unit);
    IrInsts uses = {0};
    FOR_EACH_INST (inst, s->function)
        if (uses_tagged_name(s, inst)) vec_push(s->arena, &uses, inst);
    for (uint32_t i = 0; i < t.reads.count; i++)
        if (is_tagged_object(s, t.reads.items[i])) read_name(&t, t.reads.items[i]);
    for (uint32_t i = 0; i < uses.count; i++) {
        rewrite_use(&t, uses.items[i]);
        ir_remove(uses.items[i]);
    }
    for (uint32_t i = 0; i < s->roots.count; i++)
        if (is_tagged(s->roots.items[i])) ir_remove(s->roots.items[i]->value);
    ir_update_block(s->function->body);
    return true;
}
