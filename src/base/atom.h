// Interned names: equal text gives the same pointer.
#ifndef BASE_ATOM_H
#define BASE_ATOM_H

#include "base/map.h"
#include "base/text.h"

// Each layer marks its own keywords when it starts, so that recognising one is a load. 0 is "none".
typedef enum { TAG_TS_KEYWORD, TAG_WGSL_KEYWORD, TAG_OP, TAG_EVAL, TAG_COUNT } AtomTag;

typedef struct {
    uint32_t hash, length;
    uint32_t id; // dense, from 1, in order of first appearance
    uint16_t tags[TAG_COUNT];
    char text[]; // ends with a NUL, and more of them if it is shorter than 8 bytes
} Atom;

typedef struct Atoms {
    Arena *arena;
    const struct Atoms *parent; // whose atoms these include, and which is only read; or NULL
    Atom **slots;
    uint32_t count, capacity; // `count` includes the parent's
} Atoms;

const Atom *atoms_intern(Atoms *atoms, Str text);
void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value); // not in a fork

static inline uint64_t eight_bytes_at(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// Of a name of at most 8 bytes, filled up with NULs.
static inline uint32_t hash_short_name(uint64_t bytes) {
    return (uint32_t)(hash_mix(0, bytes) >> 32);
}

static inline uint32_t atoms_home(const Atoms *atoms, uint32_t hash) {
    return (uint32_t)((uint64_t)hash * atoms->capacity >> 32);
}

// For a lexer, whose keywords are in the table and whose text is padded as a Source's is. Most names are short and
// have been seen before, which one comparison then shows. NULL when it does not.
static inline const Atom *atoms_glance(const Atoms *atoms, Str text) {
    static const unsigned char MASKS[16] = {255, 255, 255, 255, 255, 255, 255, 255};
    if (text.length > 8) return NULL;
    uint64_t bytes = eight_bytes_at(text.data) & eight_bytes_at(MASKS + 8 - text.length);
    const Atom *atom = atoms->slots[atoms_home(atoms, hash_short_name(bytes))];
    return atom && eight_bytes_at(atom->text) == bytes && atom->length == text.length ? atom : NULL;
}

static inline const Atom *atoms_intern_padded(Atoms *atoms, Str text) {
    const Atom *atom = atoms_glance(atoms, text);
    return atom ? atom : atoms_intern(atoms, text);
}

static inline Str atom_str(const Atom *atom) {
    return (Str){atom->text, atom->length};
}

static inline bool atom_is(const Atom *atom, const char *text) {
    return atom && str_equal(atom_str(atom), str_of(text));
}

#endif
