#include "emit/writer.h"

#include "emit/names.h"

enum { INDENTATION_WIDTH = 2, WORD_SIZE = 16 };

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

// Two characters fuse into one token when they share a class. A slash and a star do so in that order only.
enum { WORD = 1, MINUS = 2, PLUS = 4, SLASH = 8, STAR = SLASH << 1 };

#define IS_WORD(c) ((unsigned)(((c) | 0x20) - 'a') < 26 || (unsigned)((c) - '0') < 10 || (c) == '_' || (c) >= 0x80)
#define CLASS(c) \
    (IS_WORD(c) * WORD | ((c) == '-') * MINUS | ((c) == '+') * PLUS | ((c) == '/') * SLASH | ((c) == '*') * STAR)
#define CLASSES_4(c) CLASS(c), CLASS((c) + 1), CLASS((c) + 2), CLASS((c) + 3)
#define CLASSES_16(c) CLASSES_4(c), CLASSES_4((c) + 4), CLASSES_4((c) + 8), CLASSES_4((c) + 12)
#define CLASSES_64(c) CLASSES_16(c), CLASSES_16((c) + 16), CLASSES_16((c) + 32), CLASSES_16((c) + 48)
static const uint8_t CLASSES[256] = {CLASSES_64(0), CLASSES_64(64), CLASSES_64(128), CLASSES_64(192)};

static bool would_fuse(char last, char next) {
    unsigned first = CLASSES[(unsigned char)last], second = CLASSES[(unsigned char)next];
    return first & ((second & (WORD | MINUS | PLUS)) | (second & STAR) >> 1);
}

static bool follows_mention(const Writer *w) {
    return w->last_mention == w->text.length + 1;
}

// What stands next to a name is kept apart from it when the name is known.
static inline void start_token(Writer *w, char first) {
    const Buffer *text = &w->text;
    if (text->length && would_fuse(text->data[text->length - 1], first) && !follows_mention(w))
        buffer_char(&w->text, ' ');
}

void write_token(Writer *w, Str token) {
    if (token.length) start_token(w, token.data[0]);
    buffer_str(&w->text, token);
}

static void write_blank(Writer *w, char blank) {
    buffer_char(&w->text, blank);
    uint32_t width = blank == '\n' ? w->indentation * INDENTATION_WIDTH : 0;
    if (width) memset(buffer_extend(&w->text, width), ' ', width);
}

static bool is_blank(char c) {
    return (unsigned char)c <= ' ';
}

void write_text(Writer *w, const char *text) {
    for (bool follows_blank = true; *text; follows_blank = is_blank(*text++)) {
        if (is_blank(*text)) {
            if (!w->minifies) write_blank(w, *text);
            continue;
        }
        if (follows_blank) start_token(w, *text);
        buffer_char(&w->text, *text);
    }
}

void write_integer(Writer *w, int64_t value) {
    start_token(w, value < 0 ? '-' : '0');
    buffer_integer(&w->text, value);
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

// At most: any event may bring a space on each side.
static size_t finished_length(const Writer *w) {
    size_t length = w->text.length + 1;
    for (uint32_t i = 0; i < w->events.count; i++)
        length += w->events.items[i].kind == EVENT_MENTION ? w->events.items[i].symbol->name->length + 2 : 1;
    return length;
}

// Where the text goes on. There is room, and a word to spare.
typedef struct {
    char *to;
    char last;
} Cursor;

// Most pieces are a few characters, and moving a whole word, where one is there to read, beats counting them.
static inline Cursor append_apart(Cursor at, const char *from, uint32_t length, bool has_whole_word) {
    if (!length) return at;
    *at.to = ' ';
    at.to += would_fuse(at.last, *from);
    if (has_whole_word && length <= WORD_SIZE)
        memcpy(at.to, from, WORD_SIZE);
    else if (length == 1)
        *at.to = *from;
    else
        memcpy(at.to, from, length);
    return (Cursor){at.to + length, from[length - 1]};
}

Str writer_finish(Writer *w, Str preamble) {
    choose_names(w);
    buffer_reserve(&w->text, WORD_SIZE);
    Buffer out = {.arena = &w->context->arena};
    buffer_reserve(&out, preamble.length + finished_length(w) + WORD_SIZE);
    buffer_str(&out, preamble);
    Cursor at = {out.data + out.length, (char)(out.length ? out.data[out.length - 1] : ' ')};
    const char *text = w->text.data;
    uint32_t copied = 0;
    for (const Event *event = w->events.items, *end = event ? event + w->events.count : NULL; event != end; event++) {
        at = append_apart(at, text + copied, event->offset - copied, true);
        copied = event->offset;
        if (event->kind == EVENT_MENTION)
            at = append_apart(at, event->symbol->name->text, event->symbol->name->length, false);
        else if (event->kind != EVENT_DECLARATION)
            record(w, event, (uint32_t)(at.to - out.data));
    }
    out.length = (uint32_t)(append_apart(at, text + copied, w->text.length - copied, true).to - out.data);
    return buffer_finish(&out);
}
