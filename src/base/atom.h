// Interned names: equal text gives the same pointer.
#ifndef BASE_ATOM_H
#define BASE_ATOM_H

#include "base/map.h"
#include "base/text.h"

// Each layer marks its own keywords when it starts, so that recognising one is a load. 0 is "none".
typedef enum { TAG_TS_KEYWORD, TAG_WGSL_KEYWORD, TAG_OP, TAG_COUNT } AtomTag;

enum { SHORT_NAME = 16 };

typedef struct {
    uint32_t hash, length;
    uint32_t id; // dense, from 1, in order of first appearance
    uint16_t tags[TAG_COUNT];
    char text[]; // ends with a NUL, and more of them if it is shorter than SHORT_NAME
} Atom;

typedef struct Atoms {
    Arena *arena;
    const struct Atoms *parent; // whose atoms these include, and which is only read; or NULL
    Atom **slots;
    uint32_t count, capacity; // `count` includes the parent's
} Atoms;

const Atom *atoms_intern(Atoms *atoms, Str text);
void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value); // not in a fork

// The first SHORT_NAME bytes of a name, filled up with NULs.
typedef struct {
    uint64_t first, second;
} ShortName;

static inline ShortName short_name_at(const void *bytes) {
    ShortName name;
    memcpy(&name, bytes, sizeof name);
    return name;
}

static inline uint32_t hash_short_name(ShortName name) {
    return (uint32_t)((name.first * 0x9e3779b97f4a7c15u + name.second * 0xc2b2ae3d27d4eb4fu) >> 32);
}

static inline uint32_t atoms_home(const Atoms *atoms, uint32_t hash) {
    return (uint32_t)((uint64_t)hash * atoms->capacity >> 32);
}

// Whether it has this start and this length.
static inline bool atom_is_like(const Atom *atom, ShortName start, uint32_t length) {
    ShortName own = short_name_at(atom->text);
    return !((own.first ^ start.first) | (own.second ^ start.second) | (atom->length ^ length));
}

static inline ShortName start_of_padded(Str text) {
    static const uint64_t ONES_THEN_ZEROS[4] = {UINT64_MAX, UINT64_MAX};
    size_t dropped = text.length < SHORT_NAME ? SHORT_NAME - text.length : 0;
    ShortName bytes = short_name_at(text.data), mask = short_name_at((const char *)ONES_THEN_ZEROS + dropped);
    return (ShortName){bytes.first & mask.first, bytes.second & mask.second};
}

// These two are for lexers: the text must be padded as a Source's is.
const Atom *atoms_intern_padded(Atoms *atoms, Str text);

// Most names are short and have been seen before, which one comparison shows. NULL when it does not. The table must not
// be empty.
static inline const Atom *atoms_glance(const Atoms *atoms, Str text) {
    if (text.length > SHORT_NAME) return NULL;
    ShortName name = start_of_padded(text);
    const Atom *atom = atoms->slots[atoms_home(atoms, hash_short_name(name))];
    return atom && atom_is_like(atom, name, text.length) ? atom : NULL;
}

static inline Str atom_str(const Atom *atom) {
    return (Str){atom->text, atom->length};
}

static inline bool atom_is(const Atom *atom, const char *text) {
    return atom && str_equal(atom_str(atom), str_of(text));
}

// The list ends with NULL.
static inline bool atom_is_one_of(const Atom *name, const char *const *names) {
    while (*names && !atom_is(name, *names)) names++;
    return *names;
}

#endif
