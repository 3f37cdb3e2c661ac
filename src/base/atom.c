#include "base/atom.h"

enum { FIRST_CAPACITY = 2048, FIRST_FORK_CAPACITY = 128 };

static uint32_t hash_of(Str text) {
    if (text.length > 8) return (uint32_t)(hash_bytes(text.data, text.length) >> 32);
    char padded[8] = {0};
    if (text.length) memcpy(padded, text.data, text.length);
    return hash_short_name(eight_bytes_at(padded));
}

static Atom **probe(const Atoms *atoms, Str text, uint32_t hash) {
    uint32_t mask = atoms->capacity - 1;
    for (uint32_t i = atoms_home(atoms, hash);; i = (i + 1) & mask) {
        const Atom *atom = atoms->slots[i];
        if (!atom || (atom->hash == hash && str_equal(atom_str(atom), text))) return &atoms->slots[i];
    }
}

static void grow(Atoms *atoms) {
    Atoms larger = *atoms;
    larger.capacity = atoms->capacity ? atoms->capacity * 4 : atoms->parent ? FIRST_FORK_CAPACITY : FIRST_CAPACITY;
    larger.slots = arena_array(atoms->arena, Atom *, larger.capacity);
    for (uint32_t i = 0; i < atoms->capacity; i++) {
        Atom *atom = atoms->slots[i];
        if (atom) *probe(&larger, atom_str(atom), atom->hash) = atom;
    }
    *atoms = larger;
}

static Atom *new_atom(Atoms *atoms, Str text, uint32_t hash) {
    Atom *atom = arena_take(atoms->arena, sizeof(Atom) + (text.length < 8 ? 8 : (size_t)text.length + 1));
    *atom = (Atom){.hash = hash, .length = text.length, .id = ++atoms->count};
    memset(atom->text, 0, 8);
    if (text.length) memcpy(atom->text, text.data, text.length);
    atom->text[text.length] = '\0';
    return atom;
}

static Atom *intern(Atoms *atoms, Str text) {
    uint32_t hash = hash_of(text), inherited = atoms->parent ? atoms->parent->count : 0;
    Atom *known = inherited ? *probe(atoms->parent, text, hash) : NULL;
    if (known) return known;
    if ((atoms->count - inherited) * 2 >= atoms->capacity) grow(atoms);
    Atom **slot = probe(atoms, text, hash);
    if (!*slot) *slot = new_atom(atoms, text, hash);
    return *slot;
}

const Atom *atoms_intern(Atoms *atoms, Str text) {
    return intern(atoms, text);
}

void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value) {
    intern(atoms, str_of(text))->tags[tag] = value;
}
