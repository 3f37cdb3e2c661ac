// An open-addressed table, at most half full.
#include "base/atom.h"

#include "base/scan.h"

enum { FIRST_BITS = 11, FIRST_FORK_BITS = 7, BITS_PER_GROWTH = 2 };

static Atom **next_slot(const Atoms *atoms, Atom **slot) {
    return slot + 1 < atoms->slots + atoms->capacity ? slot + 1 : atoms->slots;
}

// A long text is taken in blocks, of which the last overlaps the one before it. Most have two.
static inline uint64_t hash_long(Str text) {
    uint64_t hash = hash_short_name(short_name_at(text.data + text.length - SHORT_NAME)) + text.length;
    uint32_t offset = 0;
    do hash = hash_mix(hash, hash_short_name(short_name_at(text.data + offset)));
    while ((offset += SHORT_NAME) < text.length - SHORT_NAME);
    return hash;
}

static inline void copy_long(char *to, Str text) {
    uint32_t offset = 0, last = text.length - SHORT_NAME;
    do memcpy(to + offset, text.data + offset, SHORT_NAME);
    while ((offset += SHORT_NAME) < last);
    memcpy(to + last, text.data + last, SHORT_NAME);
    to[text.length] = '\0';
}

// Each of these two gives the slot that has the text, or the empty one where it belongs.
static inline Atom **short_slot(const Atoms *atoms, ShortName name, uint32_t length) {
    Atom **slot = &atoms->slots[hash_short_name(name) >> atoms->shift];
    while (*slot && !atom_is_short_name(*slot, name, length)) slot = next_slot(atoms, slot);
    return slot;
}

static inline Atom **long_slot(const Atoms *atoms, Str text, uint64_t hash) {
    Atom **slot = &atoms->slots[hash >> atoms->shift];
    while (*slot && ((*slot)->check != (uint16_t)hash || !str_equal(atom_str(*slot), text)))
        slot = next_slot(atoms, slot);
    return slot;
}

static OUT_OF_LINE void grow(Atoms *atoms) {
    Atoms old = *atoms;
    atoms->shift = old.capacity ? old.shift - BITS_PER_GROWTH : 64 - (old.parent ? FIRST_FORK_BITS : FIRST_BITS);
    atoms->capacity = 1u << (64 - atoms->shift);
    atoms->slots = arena_array(atoms->arena, Atom *, atoms->capacity);
    atoms->room = (atoms->capacity - old.capacity) / 2;
    for (uint32_t i = 0; i < old.capacity; i++) {
        Atom *atom = old.slots[i];
        if (!atom) continue;
        if (atom->length < SHORT_NAME)
            *short_slot(atoms, short_name_at(atom->text), atom->length) = atom;
        else
            *long_slot(atoms, atom_str(atom), hash_long(atom_str(atom))) = atom;
    }
}

static bool has_inherited(const Atoms *atoms) {
    return atoms->parent && atoms->parent->capacity;
}

static inline Atom *new_atom(Atoms *atoms, uint32_t length, size_t text_size) {
    Atom *atom = arena_take(atoms->arena, sizeof(Atom) + text_size);
    *atom = (Atom){.length = length, .id = ++atoms->count};
    atoms->room--;
    return atom;
}

static inline Atom *intern_own_short(Atoms *atoms, ShortName name, uint32_t length) {
    Atom **slot = short_slot(atoms, name, length);
    if (*slot) return *slot;
    Atom *atom = *slot = new_atom(atoms, length, SHORT_NAME);
    memcpy(atom->text, &name.first, sizeof name.first);
    memcpy(atom->text + sizeof name.first, &name.second, sizeof name.second);
    return atom;
}

static OUT_OF_LINE Atom *intern_any_short(Atoms *atoms, ShortName name, uint32_t length) {
    Atom *inherited = has_inherited(atoms) ? *short_slot(atoms->parent, name, length) : NULL;
    if (inherited) return inherited;
    if (!atoms->room) grow(atoms);
    return intern_own_short(atoms, name, length);
}

Atom *atoms_intern_short(Atoms *atoms, ShortName name, uint32_t length) {
    if (atoms->parent || !atoms->room) return intern_any_short(atoms, name, length);
    return intern_own_short(atoms, name, length);
}

static OUT_OF_LINE Atom *intern_long(Atoms *atoms, Str text) {
    uint64_t hash = hash_long(text);
    Atom *inherited = has_inherited(atoms) ? *long_slot(atoms->parent, text, hash) : NULL;
    if (inherited) return inherited;
    if (!atoms->room) grow(atoms);
    Atom **slot = long_slot(atoms, text, hash);
    if (*slot) return *slot;
    Atom *atom = *slot = new_atom(atoms, text.length, (size_t)text.length + 1);
    atom->check = (uint16_t)hash;
    copy_long(atom->text, text);
    return atom;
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

static ShortName filled_up(Str text) {
    return (ShortName){load_word(text.data, text.length),
                       text.length > 8 ? load_word(text.data + 8, text.length - 8) : 0};
}
#else
static ShortName filled_up(Str text) {
    ShortName name = {0};
    if (text.length) memcpy(&name, text.data, text.length);
    return name;
}
#endif

const Atom *atoms_intern(Atoms *atoms, Str text) {
    return text.length < SHORT_NAME ? atoms_intern_short(atoms, filled_up(text), text.length)
                                    : intern_long(atoms, text);
}

void atoms_tag(Atoms *atoms, const char *text, AtomTag tag, uint16_t value) {
    ((Atom *)atoms_intern(atoms, str_of(text)))->tags[tag] = value;
}
