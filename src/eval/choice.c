// The decisions that make one variant of a program, and what each says about the app's values.
//
// A value that the compiler cannot list may still pick among a few things: as a key, a `switch` or a condition. What
// one such decision says of it holds for the next, so that two tables with one key give entries that belong together.
//
// A lookup is *presumed* to find something, and a variable that starts empty to have been filled, since the app would
// throw otherwise. If the program turns out to test that value, all its variants are built again, with those in which
// it is missing.
#include "eval/trace/trail.h"

typedef struct {
    const void *key; // that it is, or NULL
    Map others;      // keys that it is not
    bool has_truth, is_truthy;
} Known;

uint32_t decide(Eval *e, const Host *host, const void *question, uint32_t count) {
    Program *program = e->program;
    const MapValue *answer = map_find(&program->answers, key_of(question));
    if (answer && answer->number < count) return (uint32_t)answer->number;
    if (count < 2) return 0;
    if (program->decision_count == program->decisions->count)
        vec_push(e->arena, program->decisions, (Decision){0, count, e->now.at});
    uint32_t choice = program->decisions->items[program->decision_count++].choice % count;
    if (question) map_slot(e->arena, &program->answers, key_of(question))->number = choice;
    while (host && !host->writes.count) host = host->cause;
    if (host && !program->frozen && (program->is_render_fn || program->cpu_depth)) program->frozen = host;
    return choice;
}

void rule_out_variant(Eval *e) {
    if (e->now.is_settling && e->program->decision_count) e->program->is_impossible = true;
}

bool next_decisions(Decisions *decisions) {
    while (decisions->count && ++vec_last(decisions).choice == vec_last(decisions).count) decisions->count--;
    return decisions->count;
}

// ---- Presumptions

bool is_doubted(const Eval *e, const Node *at) {
    return e->program->lessons && map_get(&e->program->lessons->doubted, at);
}

typedef struct Presumed {
    const Node *at;
    const struct Presumed *next; // of the same value
} Presumed;

static const Presumed *presumed_of(Eval *e, Value value) {
    bool may_be = e->program && e->program->presumed.count && (is_static(value) || value.kind == VALUE_HOST);
    return may_be ? map_get(&e->program->presumed, key_from(e, value).identity) : NULL;
}

Value presume(Eval *e, const Node *at, Value value) {
    if (!e->program->lessons || is_doubted(e, at) || !(is_static(value) || value.kind == VALUE_HOST)) return value;
    Presumed presumed = {at, presumed_of(e, value)};
    map_put(e->arena, &e->program->presumed, key_from(e, value).identity,
            arena_copy(e->arena, &presumed, sizeof presumed));
    return value;
}

void presume_alike(Eval *e, Value from, Value to) {
    for (const Presumed *presumed = presumed_of(e, from); presumed; presumed = presumed->next)
        presume(e, presumed->at, to);
}

void note_test(Eval *e, Value value) {
    const Presumed *presumed = is_static(value) ? presumed_of(e, value) : NULL;
    if (presumed) map_put(e->arena, &e->program->presumed, key_from(e, value).identity, NULL);
    for (; presumed; presumed = presumed->next) {
        map_put(e->arena, &e->program->lessons->doubted, presumed->at, presumed->at);
        e->program->lessons->is_new = true;
    }
}

// ---- Keys and truth

static Known *known_of(Eval *e, const Host *host) {
    Known *known = map_get(&e->program->known, host);
    if (!known) map_put(e->arena, &e->program->known, host, known = arena_new(e->arena, Known));
    return known;
}

Key key_from(Eval *e, Value value) {
    if (!is_primitive(value)) return (Key){value.pointer, is_static(value), false};
    const Atom *text = to_string(e, value);
    return key_from_text(text, value.kind == VALUE_STRING);
}

// The text of a falsy value may also be a string, which is truthy unless it is empty.
Key key_from_text(const Atom *text, bool may_be_string) {
    static const char *const FALSY[] = {"", "0", "false", "null", "undefined", "NaN", NULL};
    bool may_be_falsy = atom_is_one_of(text, FALSY);
    return (Key){text, !may_be_falsy || (may_be_string && text->length), may_be_falsy};
}

static bool can_be(const Known *known, Key key) {
    if (known->key) return known->key == key.identity;
    if (known->has_truth && !(known->is_truthy ? key.may_be_truthy : key.may_be_falsy)) return false;
    return !map_get(&known->others, key.identity);
}

uint32_t decide_key(Eval *e, const Host *host, const Key *keys, uint32_t count, bool may_miss) {
    Known *known = known_of(e, host);
    uint32_t possible = 0;
    for (uint32_t i = 0; i < count; i++) possible += can_be(known, keys[i]);
    uint32_t choice = decide(e, host, NULL, possible + (may_miss && !known->key));
    for (uint32_t i = 0; i < count; i++) {
        if (!can_be(known, keys[i]) || choice--) continue;
        known->key = keys[i].identity;
        if (keys[i].may_be_truthy != keys[i].may_be_falsy) {
            known->has_truth = true;
            known->is_truthy = keys[i].may_be_truthy;
        }
        return i;
    }
    for (uint32_t i = 0; i < count; i++) map_put(e->arena, &known->others, keys[i].identity, keys);
    e->program->is_impossible = true;
    return count;
}

Value decide_truth(Eval *e, const Host *host) {
    Known *known = known_of(e, host);
    if (!known->has_truth) known->is_truthy = decide(e, host, NULL, 2) == 0;
    known->has_truth = true;
    if (!known->key) trace_choice(e, host, boolean_value(known->is_truthy));
    return boolean_value(known->is_truthy);
}
