// Chooses names, knowing every mention.
//
// Module-scope symbols get a name each. A local may take any name that is not declared in its own scope and whose
// present holder is not mentioned again in that scope. Readable code takes the author's name, or that with a number,
// and does not hide other locals. Minified code takes the first short name that is free, so every function reads
// `a`, `b`, `c`, which compresses well; module-scope symbols start from `z` to stay out of their way.
#include "emit/names.h"

#include <stdlib.h>

enum { ALPHABET = 26, LETTERS = 2 * ALPHABET, LETTERS_AND_DIGITS = LETTERS + 10 };

enum { LONGEST_NAME = 256 }; // GLSL allows 1024, for a uniform's whole path

struct NameSlot {
    const Atom *name;
    Symbol *holder;
    uint32_t last_number; // appended to this name to make another
    uint32_t numbered_in; // the scope in which that was
};

static NameSlot *slot_of(Writer *w, const Atom *name) {
    MapValue *known = map_slot(w->arena, &w->slots, key_of(name));
    if (!known->pointer) known->pointer = arena_copy(w->arena, &(NameSlot){.name = name}, sizeof(NameSlot));
    return known->pointer;
}

static const Atom *spell_short_name(Writer *w, uint32_t number) {
    static const char CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    char text[8] = {CHARACTERS[number % LETTERS]};
    uint32_t length = 1;
    for (number /= LETTERS; number; number = (number - 1) / LETTERS_AND_DIGITS)
        text[length++] = CHARACTERS[(number - 1) % LETTERS_AND_DIGITS];
    return intern(w->context, (Str){text, length});
}

static NameSlot *short_name(Writer *w, uint32_t index) {
    while (index >= w->short_names.count) {
        const Atom *name = spell_short_name(w, w->short_names_tried++);
        if (name->length == 1 || !w->is_reserved(name)) vec_push(w->arena, &w->short_names, slot_of(w, name));
    }
    return w->short_names.items[index];
}

// The wish itself if that will do; otherwise letters, digits and single underscores, not starting with a digit.
static const Atom *legal_name(Writer *w, const Atom *wish) {
    if (!wish) return intern_text(w->context, "item");
    if (w->is_legal && w->is_legal(wish)) return wish;
    Buffer text = {.arena = w->arena};
    for (const char *at = wish->text; at < wish->text + wish->length && text.length < LONGEST_NAME; at++) {
        bool follows_gap = text.length && text.data[text.length - 1] == '_';
        if (is_digit(*at) && !text.length) buffer_char(&text, '_');
        if (is_letter(*at) || is_digit(*at))
            buffer_char(&text, *at);
        else if (!follows_gap && (text.length || *at == '_'))
            buffer_char(&text, '_');
    }
    if (!text.length || (text.length == 1 && text.data[0] == '_')) return legal_name(w, NULL);
    const Atom *name = intern(w->context, buffer_finish(&text));
    if (!w->is_reserved(name)) return name;
    const Atom *marked = intern_text(w->context, text_format(w->arena, "%s_", name->text));
    return w->is_reserved(marked) ? intern_text(w->context, text_format(w->arena, "x%s", name->text)) : marked;
}

static const Atom *numbered_name(Writer *w, const Atom *base, uint32_t number) {
    const char *gap = is_digit(base->text[base->length - 1]) ? "_" : "";
    const Atom *name = intern_text(w->context, text_format(w->arena, "%s%s%u", base->text, gap, number));
    return w->is_reserved(name) ? legal_name(w, name) : name;
}

static Symbol *visible_holder(const Writer *w, NameSlot *slot, uint32_t now) {
    while (slot->holder && w->scopes.items[slot->holder->scope].end <= now) slot->holder = slot->holder->hidden;
    return slot->holder;
}

static bool is_free_for(const Writer *w, NameSlot *slot, const Symbol *symbol, uint32_t now) {
    const Symbol *holder = visible_holder(w, slot, now);
    if (!holder) return true;
    if (holder->scope == symbol->scope || (holder->kind == SYMBOL_LOCAL && !w->minifies)) return false;
    uint32_t sealed_at = w->scopes.items[holder->scope].sealed_at;
    if (sealed_at && sealed_at <= now) return false;
    return holder->next_mention >= w->scopes.items[symbol->scope].end;
}

static void give(NameSlot *slot, Symbol *symbol) {
    symbol->name = slot->name;
    symbol->hidden = slot->holder;
    slot->holder = symbol;
}

// Numbers go on from the last one while that one's scope is open, which keeps the search short.
static void give_wished_name(Writer *w, Symbol *symbol, uint32_t now) {
    NameSlot *base = slot_of(w, legal_name(w, symbol->wish)), *slot = base;
    if (!base->last_number || w->scopes.items[base->numbered_in].end <= now) {
        base->last_number = 1;
        base->numbered_in = symbol->scope;
    }
    while (!is_free_for(w, slot, symbol, now)) slot = slot_of(w, numbered_name(w, base->name, ++base->last_number));
    give(slot, symbol);
}

static void give_short_local_name(Writer *w, Symbol *symbol, uint32_t now) {
    for (uint32_t i = 0; i < LETTERS; i++) {
        if (!is_free_for(w, short_name(w, i), symbol, now)) continue;
        give(short_name(w, i), symbol);
        return;
    }
    WriterScope *scope = &w->scopes.items[symbol->scope];
    for (const WriterScope *outer = scope; !scope->first_long; outer = &w->scopes.items[outer->parent])
        scope->first_long = outer == w->scopes.items ? LETTERS : outer->first_long;
    while (!is_free_for(w, short_name(w, scope->first_long), symbol, now)) scope->first_long++;
    give(short_name(w, scope->first_long++), symbol);
}

static int compare_by_use(const void *left, const void *right) {
    const Symbol *a = *(Symbol *const *)left, *b = *(Symbol *const *)right;
    if (a->mention_count != b->mention_count) return a->mention_count > b->mention_count ? -1 : 1;
    return a->next_mention < b->next_mention ? -1 : a->next_mention > b->next_mention;
}

// Small letters back from z, then capitals, then longer names.
static uint32_t global_name_index(uint32_t rank) {
    return rank < ALPHABET ? ALPHABET - 1 - rank : rank;
}

// While there are letters for all, the order of declaration makes one shader look like the next.
static void give_short_global_names(Writer *w, Symbol **symbols, uint32_t count) {
    if (count > ALPHABET) qsort(symbols, count, sizeof(Symbol *), compare_by_use);
    for (uint32_t i = 0, rank = 0; i < count; i++) {
        while (short_name(w, global_name_index(rank))->holder) rank++;
        give(short_name(w, global_name_index(rank)), symbols[i]);
    }
}

static void name_globals(Writer *w) {
    Vec(Symbol *) renamed = {0};
    for (SymbolKind kind = SYMBOL_BUILTIN; kind <= SYMBOL_GLOBAL; kind++) {
        for (uint32_t i = 0; i < w->globals.count; i++) {
            Symbol *symbol = w->globals.items[i];
            if (symbol->kind != kind || !symbol->mention_count) continue;
            if (kind == SYMBOL_BUILTIN)
                give(slot_of(w, symbol->wish), symbol);
            else if (kind == SYMBOL_KEPT || !w->minifies)
                give_wished_name(w, symbol, 0);
            else
                vec_push(w->arena, &renamed, symbol);
        }
    }
    give_short_global_names(w, renamed.items, renamed.count);
}

// Applies the substitutes, and chains each symbol's mentions.
static void link_mentions(Writer *w) {
    for (uint32_t i = w->events.count; i--;) {
        Event *event = &w->events.items[i];
        if (event->kind != EVENT_MENTION) continue;
        if (event->symbol->substitute) {
            event->symbol = event->symbol->substitute;
            event->symbol->mention_count++;
        }
        event->next_mention = event->symbol->next_mention ? event->symbol->next_mention : UINT32_MAX;
        event->symbol->next_mention = i;
    }
}

void choose_names(Writer *w) {
    link_mentions(w);
    name_globals(w);
    for (uint32_t now = 0; now < w->events.count; now++) {
        const Event *event = &w->events.items[now];
        if (event->kind == EVENT_MENTION) event->symbol->next_mention = event->next_mention;
        if (event->kind != EVENT_DECLARATION) continue;
        if (w->minifies)
            give_short_local_name(w, event->symbol, now);
        else
            give_wished_name(w, event->symbol, now);
    }
}

static const Atom *unique_member_name(Writer *w, const Atom *wish, Map *last_numbers) {
    const Atom *base = legal_name(w, wish), *name = base;
    while (map_find(last_numbers, key_of(name)))
        name = numbered_name(w, base, (uint32_t)++map_find(last_numbers, key_of(base))->number);
    map_slot(w->arena, last_numbers, key_of(name))->number = 1;
    return name;
}

Symbol *writer_name_members(Writer *w, const Atom *const *wishes, uint32_t count, bool keeps_names) {
    Symbol *members = arena_array(w->arena, Symbol, count);
    Map last_numbers = {0};
    for (uint32_t i = 0; i < count; i++) {
        bool is_short = w->minifies && !keeps_names;
        const Atom *name = is_short ? short_name(w, i)->name : unique_member_name(w, wishes[i], &last_numbers);
        members[i] = (Symbol){.kind = SYMBOL_MEMBER, .wish = wishes[i], .name = name};
    }
    return members;
}
