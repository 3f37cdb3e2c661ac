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

bool are_interchangeable(Value a, Value b) {
    if (a.kind != VALUE_ENTITY || b.kind != VALUE_ENTITY) return same_value(a, b);
    const Entity *x = a.entity, *y = b.entity;
    if (x->kind != y->kind) return false;
    if (x->kind == ENTITY_TEXTURE || x->kind == ENTITY_PIPELINE) return x->site == y->site;
    if (!is_resource(a) || !is_resource(b)) return x == y;
    return x->schema->type == y->schema->type && x->space == y->space && x->access == y->access;
}

Value stand_in_for(Eval *e, const Entity *resource, Likeness likeness) {
    Entity *stand_in = arena_copy(e->arena, resource, sizeof *resource);
    stand_in->entries.count = stand_in->entries.capacity = 0;
    stand_in->entries.items = NULL;
    if (!stand_in->model) stand_in->model = resource;
    stand_in->likeness = likeness;
    return entity_value(stand_in);
}

// A usage is as its buffer is.
static const Entity *chosen_of(const Entity *binding) {
    return !binding->model && binding->base && binding->base->kind == ENTITY_BUFFER ? binding->base : binding;
}

static const Entity *model_of(const Entity *binding) {
    const Entity *chosen = chosen_of(binding), *model = chosen->model ? chosen->model : chosen;
    return model->base && model->base->kind == ENTITY_BUFFER ? model->base : model;
}

// Only the plugin can see at run time which variant fits, so the command lists none for a mere chance.
static Likeness likeness_of(const Eval *e, const Entity *a, const Entity *b) {
    Likeness likeness = (Likeness)larger(chosen_of(a)->likeness, chosen_of(b)->likeness);
    if (!likeness || !are_interchangeable(entity_value(a), entity_value(b))) return NEVER_ALIKE;
    if (likeness > SELDOM_ALIKE && model_of(a) == model_of(b)) return likeness;
    return e->options.sites && a->access & ACCESS_WRITE ? SELDOM_ALIKE : NEVER_ALIKE;
}

Entity *decide_identity(Eval *e, Entity *binding) {
    Program *program = e->program;
    Entity *same = map_get(&program->identities, binding), *choices[MOST_TWINS + 1] = {binding};
    if (same) return same;
    program->has_stand_in |= chosen_of(binding)->likeness != NEVER_ALIKE;
    uint32_t count = 1;
    bool may_ask = program->has_stand_in && program->identity_questions < MOST_QUESTIONS;
    for (uint32_t i = 0; may_ask && i < program->loose.count && count <= MOST_TWINS; i++) {
        Likeness likeness = likeness_of(e, binding, program->loose.items[i]);
        if (likeness) choices[count++] = program->loose.items[i];
        if (likeness != MOSTLY_ALIKE || choices[0] != binding) continue;
        choices[0] = program->loose.items[i];
        choices[count - 1] = binding;
    }
    program->identity_questions += count > 1;
    uint32_t choice = decide(e, NULL, NULL, count);
    program->is_impossible |= choice > 0;
    map_put(e->arena, &program->identities, binding, choices[choice]);
    if (choices[choice] == binding && program->loose.count < MOST_COMPARED)
        vec_push(e->arena, &program->loose, binding);
    return choices[choice];
}

const Entity *identity_of(const Eval *e, const Entity *entity) {
    const Entity *same = map_get(&e->program->identities, entity);
    return same ? same : entity;
}
