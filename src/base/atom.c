#include "base/atom.h"

enum { FIRST_CAPACITY = 2048, FIRST_FORK_CAPACITY = 128 };

typedef struct {
    Str text;
    ShortName start; // all of it, if it is short
    uint32_t hash;
} Key;

static inline Atom **probe(const Atoms *atoms, const Key *key) {
    for (uint32_t i = atoms_home(atoms, key->hash);; i = (i + 1) & (atoms->capacity - 1)) {
        const Atom *atom = atoms->slots[i];
        if (!atom) return &atoms->slots[i];
        if (atom->hash != key->hash || !atom_is_like(atom, key->start, key->text.length)) continue;
        if (atom->length <= SHORT_NAME || !memcmp(atom->text, key->text.data, atom->length)) return &atoms->slots[i];
    }
}

static void grow(Atoms *atoms) {
    Atoms larger = *atoms;
    larger.capacity = atoms->capacity ? atoms->capacity * 4 : atoms->parent ? FIRST_FORK_CAPACITY : FIRST_CAPACITY;
    larger.slots = arena_array(atoms->arena, Atom *, larger.capacity);
    for (uint32_t i = 0; i < atoms->capacity; i++) {
        if (!atoms->slots[i]) continue;
        uint32_t place = atoms_home(&larger, atoms->slots[i]->hash);
        while (larger.slots[place]) place = (place + 1) & (larger.capacity - 1);
        larger.slots[place] = atoms->slots[i];
    }
    *atoms = larger;
}

static inline Atom *new_atom(Atoms *atoms, const Key *key) {
    uint32_t length = key->text.length;
    Atom *atom = arena_take(atoms->arena, sizeof(Atom) + (length < SHORT_NAME ? SHORT_NAME : (size_t)length + 1));
    *atom = (Atom){.hash = key->hash, .length = length, .id = ++atoms->count};
    memcpy(atom->text, &key->start, SHORT_NAME);
    if (length > SHORT_NAME) memcpy(atom->text, key->text.data, length);
    atom->text[length] = '\0';
    return atom;
}

static Atom *intern(Atoms *atoms, Str text, ShortName start) {
    bool is_short = text.length <= SHORT_NAME;
    Key key = {text, start, is_short ? hash_short_name(start) : (uint32_t)(hash_bytes(text.data, text.length) >> 32)};
    uint32_t inherited = atoms->parent ? atoms->parent->count : 0;
    Atom *known = inherited ? *probe(atoms->parent, &key) : NULL;
    if (known) return known;
    if ((atoms->count - inherited) * 2 >= atoms->capacity) grow(atoms);
    Atom **slot = probe(atoms, &key);
    if (!*slot) *slot = new_atom(atoms, &key);
    return *slot;
}

#if defined __BYTE_ORDER__ && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
// Up to 8 bytes, by loads that overlap. Copying them to memory and loading that would stall.
static inline uint64_t load_word(const char *bytes, uint32_t count) {
    const unsigned char *at = (const unsigned char *)bytes;
    if (count < 4) return count ? at[0] | at[count / 2] << count / 2 * 8 | at[count - 1] << (count - 1) * 8 : 0;
    if (count > 8) count = 8;
    uint32_t low, high;
    memcpy(&low, at, 4);
    memcpy(&high, at + count - 4, 4);
    return low | (uint64_t)high << (count - 4) * 8;
}

static ShortName start_of(Str text) {
    return (ShortName){load_word(text.data, text.length),
                       text.length > 8 ? load_word(text.data + 8, text.length - 8) : 0};
}
#else
static ShortName start_of(Str text) {
    ShortName start = {0};
    if (text.length) memcpy(&start, text.data, text.length < SHORT_NAME ? text.length : SHORT_NAME);
    return start;
}
#endif

const Atom *atoms_intern(Atoms *atoms, Str text) {
    return intern(atoms, text, start_of(text));
}

const Atom *atoms_intern_padded(Atoms *atoms, Str text) {
    return intern(atoms, text, start_of_padded(text));
}

void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value) {
    Str name = str_of(text);
    intern(atoms, name, start_of(name))->tags[tag] = value;
}
