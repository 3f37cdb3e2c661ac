// Makes any text a name that C and C++ take.
#include "emit/host_c.h"

// Keywords of C and C++, the header's own types, and macros of the headers that it includes or that are common.
static const char TAKEN_WORDS[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t char32_t char8_t "
    "class co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit "
    "continue decltype default delete do double dynamic_cast else enum errno explicit export extern false far float "
    "for friend goto if inline int int32_t linux long math_errhandling mutable namespace near new noexcept not "
    "not_eq nullptr offsetof operator or or_eq private protected public register reinterpret_cast requires restrict "
    "return short signed sizeof static static_assert static_cast stderr stdin stdout struct switch template this "
    "thread_local throw true try typedef typeid typename typeof typeof_unqual uint32_t union unix unsigned using "
    "virtual void volatile wchar_t while xor xor_eq EOF GLuint INFINITY MAXFLOAT M_1_PI M_2_PI M_2_SQRTPI M_E "
    "M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2 M_PI_4 M_SQRT1_2 M_SQRT2 NAN NULL SIZE_MAX ";

// Families of macros. Those of integers may also have a `U` in front.
static const char *const TAKEN_STARTS[] = {
    "FP_",     "GL_",      "HUGE_VAL",  "INT16_",   "INT32_",   "INT64_",      "INT8_",  "INTMAX_",
    "INTPTR_", "INT_FAST", "INT_LEAST", "MATH_ERR", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_",
};

static bool is_taken(Arena *arena, const char *name) {
    if (name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'))) return true;
    for (size_t i = 0; i < COUNT_OF(TAKEN_STARTS); i++)
        if (str_starts_with(str_of(name + (name[0] == 'U')), TAKEN_STARTS[i])) return true;
    return strstr(TAKEN_WORDS, text_format(arena, " %s ", name));
}

const char *c_identifier(Arena *arena, const char *wish) {
    Buffer name = {.arena = arena};
    for (const char *at = wish, *end = wish + strlen(wish); at < end;) {
        uint32_t c = utf8_next(&at, end);
        if (c - '0' < 10 && !name.length) buffer_char(&name, '_');
        if (c < 0x80 && is_word_byte((char)c))
            buffer_char(&name, (char)c);
        else if (c == '.' || c == '-')
            buffer_char(&name, '_');
        else
            buffer_format(&name, "u%x", c);
    }
    if (!name.length || is_taken(arena, buffer_finish(&name).data)) buffer_char(&name, '_');
    return buffer_finish(&name).data;
}

// Its zero must mean that all planes clip, so `$clipMask` is given the other way up.
const char *c_member_name(const CHost *host, const Atom *key) {
    Context *context = host->module->context;
    const Atom *name = map_get(&host->names->by_key, key);
    if (name) return name->text;
    name =
        intern_text(context, atom_is(key, "$clipMask") ? "disabledClipPlanes" : c_identifier(host->arena, key->text));
    while (map_slot(host->arena, &host->names->given, key_of(name))->number++)
        name = intern_text(context, text_format(host->arena, "%s_", name->text));
    map_put(host->arena, &host->names->by_key, key, name);
    return name->text;
}
