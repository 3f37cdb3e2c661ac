// Writes code in any language with braces, readable or tight, and chooses its names afterwards.
//
// A name is written as a mention of a Symbol. Once the text is whole, it is known exactly what each scope mentions and
// how often, so a name hides nothing that is still needed, and the most used symbols get the shortest names.
#ifndef EMIT_WRITER_H
#define EMIT_WRITER_H

#include "emit/emit.h"

typedef enum {
    SYMBOL_BUILTIN, // the language's own: never renamed, and not hidden where it is mentioned
    SYMBOL_KEPT,    // at module scope; keeps its name when minified
    SYMBOL_GLOBAL,
    SYMBOL_LOCAL,
    SYMBOL_MEMBER, // named by writer_name_members
} SymbolKind;

typedef struct Symbol Symbol;
typedef struct NameSlot NameSlot;

struct Symbol {
    SymbolKind kind;
    const Atom *wish; // any text
    const Atom *name; // once it is chosen
    uint32_t mention_count;
    Symbol *substitute; // set before writer_finish, it is written wherever this one was mentioned

    // While names are chosen
    uint32_t scope, next_mention;
    Symbol *hidden; // what its name stood for before
};

typedef enum { EVENT_MENTION, EVENT_DECLARATION, EVENT_ORIGIN, EVENT_POSITION } EventKind;

typedef struct {
    Symbol *owner;
    const Atom *original;
    Span span;
} Origin;

typedef struct {
    EventKind kind;
    uint32_t offset; // in Writer.text
    Symbol *symbol;
    union {
        uint32_t next_mention; // of the same symbol, as an index of events
        const Origin *origin;
    };
} Event;

typedef struct {
    uint32_t parent;
    uint32_t end;        // as an index of events
    uint32_t sealed_at;  // likewise, or 0
    uint32_t first_long; // the short names of two letters or more below this one are in use
} WriterScope;

// Fill in the first six fields, and call writer_start.
typedef struct {
    Context *context;
    Arena *arena; // for all but the results
    bool minifies;
    bool (*is_reserved)(const Atom *name); // also covers prefixes and whatever else the language forbids
    Emitted *emitted;                      // its `names` and `positions` are filled in if it wants them
    bool (*is_legal)(const Atom *name);    // as it stands; NULL if only plain ASCII names are

    Buffer text; // without the names
    uint32_t indentation;
    uint32_t last_mention; // its offset plus one
    Vec(Event) events;
    Vec(WriterScope) scopes;
    uint32_t scope;
    Vec(Symbol *) globals;
    Map builtins, slots;
    Vec(NameSlot *) short_names;
    uint32_t short_names_tried;
} Writer;

void writer_start(Writer *w);

// Chooses the names, and gives the text, after a preamble that mentions none.
Str writer_finish(Writer *w, Str preamble);

Symbol *writer_symbol(Writer *w, SymbolKind kind, const Atom *wish);
Symbol *writer_builtin(Writer *w, const char *name); // the same symbol for the same name

// Symbols for a struct's members, already named. Short names start again in each struct.
Symbol *writer_name_members(Writer *w, const Atom *const *wishes, uint32_t count, bool keeps_names);

// When minifying, spaces and line breaks are dropped, and a space is put only between tokens that would fuse.
// Otherwise a line break is followed by the indentation.
void write_text(Writer *w, const char *text);
void write_token(Writer *w, Str token); // has no space in it
void write_integer(Writer *w, int64_t value);
void write_symbol(Writer *w, Symbol *symbol);

// A local is in scope from writer_declare to the end of the scope that is open then.
void writer_open_scope(Writer *w);
void writer_close_scope(Writer *w);
void writer_declare(Writer *w, Symbol *local);

// From here on, nothing hides a name of the open scope.
void writer_seal_scope(Writer *w);

// Braces and indentation, without a scope.
void write_open_brace(Writer *w);
void write_close_brace(Writer *w);

// For `--map`: what is written next comes from there; from here on the symbol stands for the author's name, if any.
void writer_note_position(Writer *w, Span span);
void writer_note_origin(Writer *w, Symbol *symbol, Symbol *owner, const Atom *original, Span span);

#endif
