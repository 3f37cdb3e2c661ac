// Rewrites within reference form, each of which keeps the meaning and leaves less for the later steps to know.
#include "eval/identity/unit.h"

#include "ir/clone.h"

void keep_source(Unit *unit) {
    if (unit->source == unit->function && !unit->function->entry)
        unit->source = ir_clone_function(unit->survey->lowering->module, unit->function);
}

// A reference becomes a path in the end, which is only right while the slots on that path keep their objects. One
// that is used after such a slot may have been replaced is *captured* in a name of its own:
//
//     old = access a, 0                 share name, (access a, 0)
//     replace (access a, i), v    =>    replace (access a, i), v
//     load old                          load (object name)

static void add_replacement(Survey *s, const Event *event, Place *slot) {
    Event replacement = {.place = slot, .inst = event->inst};
    vec_push(s->arena, &slot->root->replacements, arena_copy(s->arena, &replacement, sizeof replacement));
}

static void list_replacements(Survey *s) {
    for (uint32_t i = 0; i < s->roots.count; i++) s->roots.items[i]->replacements.count = 0;
    for (Event *event = s->first_event; event; event = event->next) {
        if (event->kind != EVENT_REPLACE) continue;
        vec_push(s->arena, &event->place->root->replacements, event);
        for (uint32_t i = 0; i < event->mirrors.count; i++) add_replacement(s, event, event->mirrors.items[i]);
    }
}

static uint32_t first_after(const Survey *s, const Events *events, uint32_t position) {
    uint32_t low = 0, high = events->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (site_of(s, events->items[middle]->inst)->position > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool outlives_its_slot(const Survey *s, const Site *reference) {
    const Events *events = &reference->place->root->replacements;
    for (uint32_t i = first_after(s, events, reference->position); i < events->count; i++) {
        if (site_of(s, events->items[i]->inst)->position >= reference->last_use) break;
        if (place_may_contain(events->items[i]->place, reference->place)) return true;
    }
    return false;
}

static void capture(const Survey *s, IrInst *reference) {
    IrBuilder b = builder_before(s, reference);
    IrInst *object = ir_emit(&b, reference->op, reference->type, reference->operands, reference->count);
    IrInst *name = ir_var(&b, reference->type->element, NULL);
    name->name = reference->name;
    ir_emit(&b, OP_SHARE, NULL, (IrInst *[]){name, object}, 2);
    reference->op = OP_OBJECT;
    reference->count = 1;
    reference->operands[0] = name;
}

bool capture_references(Unit *unit) {
    Survey *s = unit->survey;
    bool has_changed = false;
    list_replacements(s);
    for (uint32_t i = 0; i < s->references.count; i++) {
        if (!outlives_its_slot(s, site_of(s, s->references.items[i]))) continue;
        keep_source(unit);
        capture(s, s->references.items[i]);
        has_changed = true;
    }
    return has_changed;
}

// Mirrors follow single stores in the function itself, so calls that would need them are inlined, and a store of
// many objects at once is taken apart.

static bool has_tracked_holder(const Event *event) {
    for (uint32_t i = 0; i < event->holders.count; i++)
        if (event->holders.items[i]->is_tracked) return event->place->root->is_tracked;
    return false;
}

static bool must_inline(const Survey *s, const IrInst *call) {
    if (is_pointer(call) && !call->type->element->is_constructible) return true;
    for (const Event *event = site_of(s, call)->event; event && event->inst == call; event = event->next)
        if (event->mirrors.count || event->seen_by || has_tracked_holder(event)) return true;
    return false;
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
    for (uint32_t i = 0; i < s->calls.count; i++) {
        IrInst *call = s->calls.items[i];
        if (!must_inline(s, call)) continue;
        keep_source(unit);
        call->callee = s->lowering->originals[call->callee->id]->source;
        ir_inline(s->lowering->module, s->function, call);
        has_changed = true;
    }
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
