#include "base/atom.h"

#include "base/map.h"

static Atom **probe(const Atoms *atoms, Str text, uint32_t hash) {
    uint32_t mask = atoms->capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        const Atom *atom = atoms->slots[i];
        if (!atom || (atom->hash == hash && str_equal(atom_str(atom), text))) return &atoms->slots[i];
    }
}

static void grow(Atoms *atoms) {
    Atoms old = *atoms;
    atoms->capacity = old.capacity ? old.capacity * 4 : 2048;
    atoms->slots = arena_array(atoms->arena, Atom *, atoms->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i]) *probe(atoms, atom_str(old.slots[i]), old.slots[i]->hash) = old.slots[i];
}

static Atom *intern(Atoms *atoms, Str text) {
    if (atoms->count * 2 >= atoms->capacity) grow(atoms);
    uint32_t hash = (uint32_t)hash_bytes(text.data, text.length);
    Atom **slot = probe(atoms, text, hash);
    if (*slot) return *slot;
    Atom *atom = arena_take(atoms->arena, sizeof(Atom) + text.length + 1);
    *atom = (Atom){.hash = hash, .length = text.length, .id = ++atoms->count};
    if (text.length) memcpy(atom->text, text.data, text.length);
    atom->text[text.length] = '\0';
    return *slot = atom;
}

const Atom *atoms_intern(Atoms *atoms, Str text) {
    return intern(atoms, text);
}

void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value) {
    intern(atoms, str_of(text))->tags[tag] = value;
}
