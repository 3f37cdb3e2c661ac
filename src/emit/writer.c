#include "emit/writer.h"

#include "emit/names.h"

enum { INDENTATION_WIDTH = 2 };

void writer_start(Writer *w) {
    w->text = (Buffer){.arena = w->arena};
    buffer_reserve(&w->text, 2048);
    vec_push(w->arena, &w->scopes, (WriterScope){.end = UINT32_MAX});
}

Symbol *writer_symbol(Writer *w, SymbolKind kind, const Atom *wish) {
    Symbol *symbol = arena_new(w->arena, Symbol);
    symbol->kind = kind;
    symbol->wish = wish;
    if (kind <= SYMBOL_GLOBAL) vec_push(w->arena, &w->globals, symbol);
    return symbol;
}

Symbol *writer_builtin(Writer *w, const char *name) {
    const Atom *atom = intern_text(w->context, name);
    MapValue *known = map_slot(w->arena, &w->builtins, key_of(atom));
    if (!known->pointer) known->pointer = writer_symbol(w, SYMBOL_BUILTIN, atom);
    return known->pointer;
}

static bool is_word_character(char c) {
    unsigned char byte = (unsigned char)c;
    return (unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '0') < 10 || byte == '_' || byte >= 0x80;
}

static bool would_fuse(char last, char next) {
    if (is_word_character(last)) return is_word_character(next);
    return (last == '/' && next == '*') || (last == next && (last == '-' || last == '+'));
}

static void append_apart(Buffer *out, Str text) {
    if (text.length && out->length && would_fuse(out->data[out->length - 1], text.data[0])) buffer_char(out, ' ');
    buffer_str(out, text);
}

static bool follows_mention(const Writer *w) {
    return w->last_mention == w->text.length + 1;
}

// What stands next to a name is kept apart from it when the name is known.
void write_token(Writer *w, Str token) {
    if (follows_mention(w))
        buffer_str(&w->text, token);
    else
        append_apart(&w->text, token);
}

static void write_blank(Writer *w, char blank) {
    buffer_char(&w->text, blank);
    for (uint32_t i = 0; blank == '\n' && i < w->indentation * INDENTATION_WIDTH; i++) buffer_char(&w->text, ' ');
}

void write_text(Writer *w, const char *text) {
    while (*text) {
        uint32_t length = 0;
        while (text[length] > ' ') length++;
        if (length)
            write_token(w, (Str){text, length});
        else if (!w->minifies)
            write_blank(w, *text);
        text += length ? length : 1;
    }
}

void write_integer(Writer *w, int64_t value) {
    char digits[24];
    Buffer number = {.data = digits, .capacity = sizeof digits};
    buffer_integer(&number, value);
    write_token(w, (Str){digits, number.length});
}

static void add_event(Writer *w, EventKind kind, Symbol *symbol) {
    vec_push(w->arena, &w->events, (Event){.kind = kind, .offset = w->text.length, .symbol = symbol});
}

void write_symbol(Writer *w, Symbol *symbol) {
    symbol->mention_count++;
    w->last_mention = w->text.length + 1;
    add_event(w, EVENT_MENTION, symbol);
}

void writer_open_scope(Writer *w) {
    vec_push(w->arena, &w->scopes, (WriterScope){.parent = w->scope});
    w->scope = w->scopes.count - 1;
}

void writer_close_scope(Writer *w) {
    WriterScope *scope = &w->scopes.items[w->scope];
    scope->end = w->events.count;
    w->scope = scope->parent;
}

void writer_seal_scope(Writer *w) {
    w->scopes.items[w->scope].sealed_at = w->events.count;
}

void writer_declare(Writer *w, Symbol *local) {
    local->scope = w->scope;
    add_event(w, EVENT_DECLARATION, local);
}

void write_open_brace(Writer *w) {
    write_text(w, " {");
    w->indentation++;
}

void write_close_brace(Writer *w) {
    w->indentation--;
    write_text(w, w->text.data[w->text.length - 1] == '{' ? "}" : "\n}");
}

static void note(Writer *w, EventKind kind, Symbol *symbol, Origin origin) {
    add_event(w, kind, symbol);
    vec_last(&w->events).origin = arena_copy(w->arena, &origin, sizeof origin);
}

void writer_note_position(Writer *w, Span span) {
    if (w->emitted->wants_map && span.start) note(w, EVENT_POSITION, NULL, (Origin){.span = span});
}

void writer_note_origin(Writer *w, Symbol *symbol, Symbol *owner, const Atom *original, Span span) {
    if (w->emitted->wants_map && original) note(w, EVENT_ORIGIN, symbol, (Origin){owner, original, span});
}

static void record(Writer *w, const Event *event, uint32_t offset) {
    Arena *arena = &w->context->arena;
    const Origin *origin = event->origin;
    if (event->kind == EVENT_POSITION) {
        vec_push(arena, &w->emitted->positions, (EmittedPosition){offset, origin->span});
        return;
    }
    const char *scope = origin->owner ? origin->owner->name->text : NULL;
    EmittedName name = {event->symbol->name->text, scope, origin->original, origin->span, offset};
    vec_push(arena, &w->emitted->names, name);
}

static size_t finished_length(const Writer *w) {
    size_t length = w->text.length;
    for (uint32_t i = 0; i < w->events.count; i++)
        if (w->events.items[i].kind == EVENT_MENTION) length += w->events.items[i].symbol->name->length + 1;
    return length;
}

Str writer_finish(Writer *w, Str preamble) {
    choose_names(w);
    Buffer out = {.arena = &w->context->arena};
    buffer_reserve(&out, preamble.length + finished_length(w));
    buffer_str(&out, preamble);
    uint32_t copied = 0;
    for (uint32_t i = 0; i < w->events.count; i++) {
        const Event *event = &w->events.items[i];
        append_apart(&out, (Str){w->text.data + copied, event->offset - copied});
        copied = event->offset;
        if (event->kind == EVENT_MENTION)
            append_apart(&out, atom_str(event->symbol->name));
        else if (event->kind != EVENT_DECLARATION)
            record(w, event, out.length);
    }
    append_apart(&out, (Str){w->text.data + copied, w->text.length - copied});
    return buffer_finish(&out);
}
