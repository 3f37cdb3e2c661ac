// `root.withVertex(…).withFragment(…).createPipeline()`, as TypeGPU 0.9 spells a pipeline. Each step fills in a copy of
// the descriptor that later versions take whole.
#include "eval/typegpu/typegpu.h"

static Value with_field(Eval *e, Entity *draft, const char *key, Value value) {
    Object *descriptor = new_own_object(e, OBJECT_PLAIN);
    for (uint32_t i = 0; draft->value.kind == VALUE_OBJECT && i < draft->value.object->properties.count; i++) {
        const Property *field = &draft->value.object->properties.items[i];
        set_property(e, descriptor, field->key, field->value);
    }
    set_property(e, descriptor, atom(e, key), value);
    draft->value = object_value(descriptor);
    return entity_value(draft);
}

Value begin_draft(Call *call) {
    Entity *draft = extend_root(call->e, call->receiver, ENTITY_DRAFT);
    draft->stage = (Stage)call->variant;
    with_field(call->e, draft, "attribs", argument(call, 1));
    return with_field(call->e, draft, draft->stage == STAGE_COMPUTE ? "compute" : "vertex", argument(call, 0));
}

typedef enum { FRAGMENT, PRIMITIVE, OTHER, FINISH } Step;

static Value take_step(Call *call) {
    Entity *next = arena_copy(call->e->arena, call->receiver.entity, sizeof *next);
    next->site = call->e->now.at;
    if (call->variant == FINISH) next->kind = ENTITY_PIPELINE;
    if (call->variant >= OTHER) return entity_value(next);
    return with_field(call->e, next, call->variant == FRAGMENT ? "fragment" : "primitive", argument(call, 0));
}

Value draft_member(Eval *e, Entity *draft, const Atom *key) {
    static const Native STEPS[] = {
        {"withFragment", take_step, FRAGMENT, NULL},  {"withPrimitive", take_step, PRIMITIVE, NULL},
        {"withDepthStencil", take_step, OTHER, NULL}, {"withMultisample", take_step, OTHER, NULL},
        {"createPipeline", take_step, FINISH, NULL},  {0},
    };
    return find_method(e, STEPS, entity_value(draft), key);
}
