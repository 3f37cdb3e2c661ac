// Interned names: equal text gives the same pointer.
#ifndef BASE_ATOM_H
#define BASE_ATOM_H

#include "base/text.h"

// Each layer marks its own keywords when it starts, so that recognising one is a load. 0 is "none".
typedef enum { TAG_TS_KEYWORD, TAG_WGSL_KEYWORD, TAG_OP, TAG_EVAL, TAG_COUNT } AtomTag;

typedef struct {
    uint32_t hash, length;
    uint32_t id; // dense, from 1, in order of first appearance
    uint16_t tags[TAG_COUNT];
    char text[]; // ends with a NUL
} Atom;

typedef struct {
    Arena *arena;
    Atom **slots;
    uint32_t count, capacity;
} Atoms;

const Atom *atoms_intern(Atoms *atoms, Str text);
void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value);

static inline Str atom_str(const Atom *atom) {
    return (Str){atom->text, atom->length};
}

static inline bool atom_is(const Atom *atom, const char *text) {
    return atom && str_equal(atom_str(atom), str_of(text));
}

#endif
