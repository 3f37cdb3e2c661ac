// What other invocations do to an object that a name keeps across a barrier.
//
// They run the same code, so the function's own stores to buffers and workgroup memory stand for theirs. A reference
// follows their writes in place, as a name must, but also their replacements of the slot, which a name must not. A copy
// follows neither. So a reference whose slot they may replace becomes a *snapshot*, which no tag may stand for, and a
// copy whose object they may write is refused.
#include "eval/identity/unit.h"

#include "base/diagnostic.h"

enum { NO_BARRIER = INT32_MAX };

static uint32_t barrier_after(const Survey *s, uint32_t position) {
    uint32_t next = first_after(s, &s->barriers, position);
    return next < s->barriers.count ? position_of(s, s->barriers.items[next]->inst) : NO_BARRIER;
}

const IrInst *replacement_after_barrier(const Survey *s, const Site *reference) {
    const Root *root = reference->place->root;
    if (!s->barriers.count || !root_is_communal(root) || !reference->place->type->is_constructible) return NULL;
    if (barrier_after(s, reference->position) >= reference->last_use) return NULL;
    uint32_t end = barrier_after(s, reference->last_use);
    return replacement_between(s, reference, reference->last_use - 1, end);
}

// A write after the last barrier of the copy's life races with its reads, so no invocation can count on it.
static const Event *missed_write(const Survey *s, const Event *share, Place *original) {
    uint32_t start = position_of(s, share->inst), end = share->place->root->live_until;
    for (const Event *event = share->next; event && position_of(s, event->inst) < end; event = event->next) {
        if (event->kind > EVENT_WRITE || !place_may_contain(original, changed_object(event, event->place))) continue;
        uint32_t position = position_of(s, event->inst);
        if (position > start && barrier_after(s, position - 1) < end) return event;
    }
    return NULL;
}

static void refuse_copy(Context *context, const Event *share, const Event *write) {
    Diagnostic *error =
        report_error(context, share->inst->span,
                     "the GPU keeps a copy of this across a barrier, where another invocation may write it");
    add_note(context, error, write->inst->span, "the copy would miss this");
    add_help(context, error, "read it after the barrier, or take a `.copy()` if its old contents are meant");
}

void check_barriers(Survey *s) {
    for (const Event *event = s->barriers.count ? s->first_event : NULL; event; event = event->next) {
        if (event->kind != EVENT_REPLACE || !event->source || event->place->root->is_external) continue;
        Place *original = root_is_communal(event->source->root) ? event->source : event->source->root->copied;
        if (!original) continue;
        event->place->root->copied = original;
        bool spans_barrier = barrier_after(s, position_of(s, event->inst)) < event->place->root->live_until;
        const Event *write = spans_barrier ? missed_write(s, event, original) : NULL;
        if (write) refuse_copy(s->lowering->module->context, event, write);
    }
}
