// Resources that the app chooses while it runs. What is now one resource and now another has a *stand-in*, with a
// binding of its own.
//
// The app may yet give a stand-in a resource that the shader also has under another name. TypeGPU then makes one
// binding, and WebGPU refuses two if they are writable. So that is a variant, where it is likely or matters.
#include "eval/typegpu/typegpu.h"

enum { MOST_QUESTIONS = 2, MOST_TWINS = 2, MOST_COMPARED = 64 };

bool is_resource(Value value) {
    return is_entity(value, ENTITY_BUFFER) || is_entity(value, ENTITY_TEXTURE) ||
           (is_entity(value, ENTITY_BINDING) && value.entity->index < 0);
}

// What only the app knows is taken to be alike, as it is for one texture.
static bool have_same_views(Eval *e, const Entity *a, const Entity *b) {
    static const char *const KEYS[] = {"format", "dimension", "sampleCount"};
    Focus outer = e->now;
    e->now = host_focus(outer.env, a->site);
    bool are_same = a->site == b->site;
    for (size_t i = 0; are_same && i < COUNT_OF(KEYS); i++) {
        Value first = get_field(e, a->value, KEYS[i]), second = get_field(e, b->value, KEYS[i]);
        are_same = first.kind == VALUE_HOST || second.kind == VALUE_HOST || same_value(first, second);
    }
    e->now = outer;
    return are_same;
}

bool are_interchangeable(Eval *e, Value a, Value b) {
    if (a.kind != VALUE_ENTITY || b.kind != VALUE_ENTITY) return same_value(a, b);
    const Entity *x = a.entity, *y = b.entity;
    if (x->kind != y->kind) return false;
    if (x->kind == ENTITY_TEXTURE) return have_same_views(e, x, y);
    if (!is_resource(a) || !is_resource(b)) return x == y;
    return x->schema->type == y->schema->type && x->space == y->space && x->access == y->access;
}

// A usage is as its buffer is.
static const Entity *chosen_of(const Entity *resource) {
    bool is_usage = !resource->likeness && resource->base && resource->base->kind == ENTITY_BUFFER;
    return is_usage ? resource->base : resource;
}

static const Model *add_models(Eval *e, const Entity *resource, const Model *models) {
    resource = chosen_of(resource);
    const Model *added = resource->likeness ? resource->models : &(Model){resource};
    for (; added && (!models || models->count < MOST_COMPARED); added = added->next)
        models = arena_copy(e->arena, &(Model){added->resource, models, models ? models->count + 1 : 1}, sizeof(Model));
    return models;
}

Value stand_in_for(Eval *e, const Entity *resource, const Entity *other, Likeness likeness) {
    Entity *stand_in = arena_copy(e->arena, resource, sizeof *resource);
    stand_in->entries.count = stand_in->entries.capacity = 0;
    stand_in->entries.items = NULL;
    if (!resource->likeness) stand_in->models = add_models(e, resource, NULL);
    if (other) stand_in->models = add_models(e, other, stand_in->models);
    stand_in->likeness = likeness;
    return entity_value(stand_in);
}

static bool may_be(const Entity *chosen, const Entity *resource) {
    for (const Model *model = chosen->models; model; model = model->next)
        if (model->resource == resource) return true;
    return chosen == resource;
}

static bool share_a_model(const Entity *a, const Entity *b) {
    for (const Model *model = a->models; model; model = model->next)
        if (may_be(b, model->resource)) return true;
    return may_be(b, a);
}

// Only the plugin can see at run time which variant fits, so the command lists none for a mere chance.
static Likeness likeness_of(Eval *e, const Entity *a, const Entity *b) {
    Likeness likeness = (Likeness)larger(chosen_of(a)->likeness, chosen_of(b)->likeness);
    if (!likeness || (likeness == SELDOM_ALIKE && !(e->options.sites && a->access & ACCESS_WRITE))) return NEVER_ALIKE;
    bool may_be_one =
        are_interchangeable(e, entity_value(a), entity_value(b)) && share_a_model(chosen_of(a), chosen_of(b));
    return may_be_one ? likeness : NEVER_ALIKE;
}

// The likeliest comes first. A program asks only so often of each likeness, and then takes that one.
static uint32_t list_twins(Eval *e, Entity *binding, Entity **twins) {
    Program *program = e->program;
    uint32_t count = 0;
    for (Likeness likeness = MOSTLY_ALIKE; likeness && !count; likeness--) {
        if (likeness == MAYBE_ALIKE || likeness == SELDOM_ALIKE) twins[count++] = binding;
        uint32_t first = count;
        for (uint32_t i = 0; i < program->loose.count && count < first + MOST_TWINS; i++)
            if (likeness_of(e, binding, program->loose.items[i]) == likeness) twins[count++] = program->loose.items[i];
        if (count == first) count = 0;
        if (count && likeness == MOSTLY_ALIKE) twins[count++] = binding;
        if (count && program->identity_questions[likeness - 1]++ >= MOST_QUESTIONS) count = 1;
    }
    return count;
}

Entity *decide_identity(Eval *e, Entity *binding) {
    Program *program = e->program;
    Entity *same = map_get(&program->identities, binding), *twins[MOST_TWINS + 1];
    if (same) return same;
    program->has_stand_in |= chosen_of(binding)->likeness != NEVER_ALIKE;
    uint32_t count = program->has_stand_in ? list_twins(e, binding, twins) : 0, choice = decide(e, NULL, NULL, count);
    program->is_impossible |= choice > 0;
    same = count ? twins[choice] : binding;
    map_put(e->arena, &program->identities, binding, same);
    if (same == binding && program->loose.count < MOST_COMPARED) vec_push(e->arena, &program->loose, binding);
    return same;
}

const Entity *identity_of(const Eval *e, const Entity *entity) {
    const Entity *same = map_get(&e->program->identities, entity);
    return same ? same : entity;
}
