// A reference becomes a path in the end, which is only right while the slots on that path keep their objects. One
// that is used after such a slot may have been replaced is *captured* in a name of its own:
//
//     old = access a, 0                 share name, (access a, 0)
//     replace (access a, i), v    =>    replace (access a, i), v
//     load old                          load (object name)
//
// The name shares the very object, so the function means the same.
#include "eval/identity/unit.h"

#include "base/diagnostic.h"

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

uint32_t first_after(const Survey *s, const Events *events, uint32_t position) {
    uint32_t low = 0, high = events->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (position_of(s, events->items[middle]->inst) > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const IrInst *replacement_between(const Survey *s, const Site *reference, uint32_t start, uint32_t end) {
    const Events *events = &reference->place->root->replacements;
    for (uint32_t i = first_after(s, events, start); i < events->count; i++) {
        if (position_of(s, events->items[i]->inst) >= end) break;
        if (place_may_contain(events->items[i]->place, reference->place)) return events->items[i]->inst;
    }
    return NULL;
}

static void warn_of_typegpu(Context *context, const IrInst *store, const IrInst *alias) {
    Diagnostic *warning =
        report_warning(context, store->span, TYPEGPU_DIFFERS ": it lets `%s` follow the slot", alias->name->text);
    add_note(context, warning, alias->span, "`%s` is the object that was here", alias->name->text);
    add_help(context, warning, "tercet computes what JavaScript does: check that this is what the shader should do");
}

static void capture(const Survey *s, IrInst *reference, bool is_snapshot) {
    IrBuilder b = builder_before(s, reference);
    IrInst *object = ir_emit(&b, reference->op, reference->type, reference->operands, reference->count);
    IrInst *name = ir_var(&b, reference->type->element, NULL);
    name->name = reference->name;
    if (is_snapshot) name->index = VAR_SNAPSHOT;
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
        IrInst *reference = s->references.items[i];
        const Site *site = site_of(s, reference);
        const IrInst *own = replacement_between(s, site, site->position, site->last_use);
        const IrInst *store = own ? own : replacement_after_barrier(s, site);
        if (!store) continue;
        if (unit->warns_typegpu && reference->name) warn_of_typegpu(s->lowering->module->context, store, reference);
        keep_source(unit);
        capture(s, reference, !own);
        has_changed = true;
    }
    unit->warns_typegpu = false;
    return has_changed;
}
