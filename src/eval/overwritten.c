// The values that construction has overwritten.
//
// A function around a root is run to its end, and only then do the writes that follow the root turn out to be changes
// (context.c). The root may see what they replaced, so that is kept while such functions are sought.
#include "eval/evaluator.h"

enum { MOST_KEPT = 2 * MOST_VARIANTS };

typedef struct {
    const Node *by;
    Value value;
} Overwritten;

typedef Vec(Overwritten) Past;

uint64_t place_of(const void *slot_or_object, const Atom *key) {
    return hash_mix(key_of(slot_or_object), key_of(key)) | 1;
}

void note_overwritten(Eval *e, uint64_t place, Value value) {
    MapValue *known = map_slot(e->arena, &e->overwritten, place);
    if (!known->pointer) known->pointer = arena_new(e->arena, Past);
    Past *past = known->pointer;
    if (past->count < MOST_KEPT)
        vec_push(e->arena, past, (Overwritten){e->now.at, value.kind == VALUE_UNSET ? UNDEFINED : value});
}

static bool is_change(const Host *changing, const Node *by) {
    for (uint32_t i = 0; i < changing->writes.count; i++) {
        Span write = changing->writes.items[i]->span;
        if (by->span.start <= write.start && write.end <= by->span.end) return true;
    }
    return false;
}

bool list_overwritten(Eval *e, const Host *changing, Values *values) {
    const MapValue *known = changing->place ? map_find(&e->overwritten, changing->place) : NULL;
    const Past *past = known ? known->pointer : NULL;
    for (uint32_t i = 0; past && i < past->count; i++)
        if (is_change(changing, past->items[i].by)) vec_push(e->arena, values, past->items[i].value);
    return !past || past->count < MOST_KEPT || !values->count;
}
