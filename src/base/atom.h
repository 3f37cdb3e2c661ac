// Interned names: equal text gives the same pointer.
#ifndef BASE_ATOM_H
#define BASE_ATOM_H

#include "base/map.h"
#include "base/text.h"

// Each layer marks its own keywords when it starts, so that recognising one is a load. 0 is "none".
typedef enum { TAG_TS_KEYWORD, TAG_WGSL_KEYWORD, TAG_OP, TAG_COUNT } AtomTag;

// A text is short when it fits in this many bytes with its NUL. Two words then tell it from any other.
enum { SHORT_NAME = 16 };

typedef struct {
    uint32_t length;
    uint32_t id; // dense, from 1, in order of first appearance
    uint16_t tags[TAG_COUNT];
    uint16_t check; // some bits of a long text's hash
    char text[];    // ends with a NUL, and more of them if it is short
} Atom;

typedef struct Atoms {
    Arena *arena;
    const struct Atoms *parent; // whose atoms these include, and which is only read; or NULL
    Atom **slots;
    uint32_t count, capacity; // `count` includes the parent's
    uint32_t shift;           // takes a hash to a slot
    uint32_t room;            // for so many more atoms before the table grows
} Atoms;

const Atom *atoms_intern(Atoms *atoms, Str text);
void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value); // not in a fork

// ---- For lexers

// A short text, filled up with NULs.
typedef struct {
    uint64_t first, second;
} ShortName;

static inline ShortName short_name_at(const void *bytes) {
    ShortName name;
    memcpy(&name.first, bytes, sizeof name.first);
    memcpy(&name.second, (const char *)bytes + sizeof name.first, sizeof name.second);
    return name;
}

// SHORT_NAME bytes must be readable there, as they are anywhere in a Source.
static inline ShortName short_name_of(const char *text, size_t length) {
    static const uint64_t ONES_THEN_ZEROS[4] = {UINT64_MAX, UINT64_MAX};
    ShortName bytes = short_name_at(text), mask = short_name_at((const char *)ONES_THEN_ZEROS + SHORT_NAME - length);
    return (ShortName){bytes.first & mask.first, bytes.second & mask.second};
}

static inline uint64_t hash_short_name(ShortName name) {
    return (name.first + name.second * 9) * 0x9e3779b97f4a7c15u;
}

static inline bool atom_is_short_name(const Atom *atom, ShortName name, uint32_t length) {
    ShortName own = short_name_at(atom->text);
    return own.first == name.first && own.second == name.second && atom->length == length;
}

Atom *atoms_intern_short(Atoms *atoms, ShortName name, uint32_t length);

// Most names have been seen before, which one comparison shows. NULL when it does not. The table must not be empty.
static inline const Atom *atoms_glance(const Atoms *atoms, ShortName name, uint32_t length) {
    const Atom *atom = atoms->slots[hash_short_name(name) >> atoms->shift];
    return atom && atom_is_short_name(atom, name, length) ? atom : NULL;
}

// For a text in a Source.
static inline const Atom *atoms_intern_padded(Atoms *atoms, Str text) {
    if (text.length >= SHORT_NAME) return atoms_intern(atoms, text);
    return atoms_intern_short(atoms, short_name_of(text.data, text.length), text.length);
}

// ---- Reading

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
