// What every part of one compilation shares: memory, names, files and diagnostics.
#ifndef BASE_CONTEXT_H
#define BASE_CONTEXT_H

#include "base/atom.h"
#include "base/map.h"
#include "base/source.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef struct {
    Span span;
    const char *message;
} Note;

typedef struct {
    Severity severity;
    Span span;
    const char *message;
    const char *help; // the way out, or NULL
    Vec(Note) notes;
} Diagnostic;

typedef struct {
    Heap heap;
    Span at_work;  // the file or the root in hand, to blame if memory runs out
    Arena arena;   // lives as long as the compilation
    Arena scratch; // for a pass's own tables: mark it on entry, rewind it on exit
    Atoms atoms;
    Sources sources;
    Vec(Diagnostic *) diagnostics; // lower the count to take some back
} Context;

// A Context points into itself, so it must not move afterwards.
void context_init(Context *context);
void context_free(Context *context);

// Starts a context afresh as a fork: it has the parent's names and files, and keeps to itself all that it adds. Forks
// only read the parent, so they may work at once while it rests. Unless one is its last user, index its lines first.
void context_fork(Context *context, const Context *parent);

// Makes a stand-in for the parent of forks, which lets `original` go on working. Index its lines first.
void context_copy_tables(Context *copy, const Context *original, Arena *arena);

static inline const Atom *intern(Context *context, Str text) {
    return atoms_intern(&context->atoms, text);
}

static inline const Atom *intern_text(Context *context, const char *text) {
    return intern(context, str_of(text));
}

#endif
