// Makes a store of its own of each write that must be mirrored.
//
// Mirrors follow single stores in the function itself. So a call that would need them is lent a copy, which is stored
// back afterwards, or else is inlined; and a store of many objects at once is taken apart.
//
// Lending is the same as passing while the callee has no other way to the object, and keeps no hold of it.
#include "eval/identity/unit.h"

#include "ir/clone.h"

static bool is_tracked(const Event *event) {
    for (uint32_t i = 0; i < event->holders.count; i++)
        if (event->holders.items[i]->is_tracked && event->place->root->is_tracked) return true;
    return event->mirrors.count || event->seen_by;
}

// Whether the call has no way to this object but one argument, and keeps no hold of it.
static bool is_only_passed(Survey *s, const IrInst *call, Place *object) {
    uint32_t passed = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        Place *argument = is_pointer(call->operands[i]) ? place_of(s, call->operands[i]) : NULL;
        if (argument && places_may_overlap(argument, object) && (passed++ || argument != object)) return false;
    }
    FOR_EACH_EVENT (event, s, call)
        if (event->source && (places_may_overlap(event->source, object) || places_may_overlap(event->place, object)))
            return false;
    return passed && !map_get(&s->lowering->originals[call->callee->id]->survey->globals, object->root->value);
}

// Only a vector will do: storing back anything larger would also write to objects that the callee left alone.
// Even that is a write which the callee may not have made, and so must not reach other invocations.
static bool can_lend(Survey *s, const Event *event) {
    Place *object = changed_object(event, event->place);
    for (uint32_t i = 0; i < event->mirrors.count; i++)
        if (root_is_communal(event->mirrors.items[i]->root)) return false;
    if (root_is_communal(object->root)) return false;
    return event->kind == EVENT_WRITE && !event->is_entangled && object->type->kind == TYPE_VECTOR &&
           is_only_passed(s, event->inst, object);
}

static bool must_inline(Survey *s, const IrInst *call) {
    FOR_EACH_EVENT (event, s, call)
        if (is_tracked(event) && !can_lend(s, event)) return true;
    return is_pointer(call) && !call->type->element->is_constructible;
}

static bool has_mirrored_write(const Survey *s, const IrInst *call, const Place *object) {
    FOR_EACH_EVENT (event, s, call)
        if (event->mirrors.count && changed_object(event, event->place) == object) return true;
    return false;
}

static void lend_copy(const Survey *s, IrInst *call, IrInst **argument) {
    IrBuilder before = builder_before(s, call), after = before;
    IrInst *object = *argument;
    *argument = ir_var(&before, object->type->element, ir_load(&before, object));
    after.before = call->next;
    ir_store(&after, object, ir_load(&after, *argument));
}

static bool expose_call(Unit *unit, IrInst *call) {
    Survey *s = unit->survey;
    if (must_inline(s, call)) {
        keep_source(unit);
        call->callee = s->lowering->originals[call->callee->id]->source;
        ir_inline(s->lowering->module, s->function, call);
        return true;
    }
    bool has_lent = false;
    for (IrInst **argument = call->operands; argument < call->operands + call->count; argument++) {
        if (!is_pointer(*argument) || !has_mirrored_write(s, call, place_of(s, *argument))) continue;
        keep_source(unit);
        lend_copy(s, call, argument);
        has_lent = true;
    }
    return has_lent;
}

static void store_part(IrBuilder *b, const IrInst *store, IrInst *index) {
    IrInst *part = ir_extract(b, store->operands[1], index);
    ir_store(b, ir_access(b, store->operands[0], index), part);
}

static void split_store(const Survey *s, IrInst *store) {
    const IrBuilder outside = builder_before(s, store);
    const Type *type = store->operands[1]->type;
    IrBuilder b = outside;
    if (type->kind == TYPE_ARRAY) {
        store_part(&b, store, begin_count(&b, type->count));
        end_block(&b, &outside);
    } else {
        for (uint32_t i = 0; i < type->count; i++) store_part(&b, store, ir_index(&b, i));
    }
    ir_remove(store);
}

bool expose_tracked_writes(Unit *unit) {
    Survey *s = unit->survey;
    bool has_changed = false;
    for (uint32_t i = 0; i < s->calls.count; i++) has_changed |= expose_call(unit, s->calls.items[i]);
    for (const Event *event = s->first_event; event; event = event->next) {
        TypeKind kind = event->place->type->kind;
        if (event->inst->op != OP_STORE || !event->mirrors.count || kind < TYPE_MATRIX || kind > TYPE_STRUCT) continue;
        keep_source(unit);
        split_store(s, event->inst);
        has_changed = true;
    }
    if (has_changed) ir_update_block(s->function->body);
    return has_changed;
}
