#include "ir/reserved.h"

#include <stdlib.h>

// In the order of strcmp.
static const char *const RESERVED[] = {
    // clang-format off
    "NULL", "Self", "abstract", "active", "alias", "alignas", "alignof", "as", "asm", "asm_fragment", "async",
    "attribute", "auto", "await", "become", "break", "case", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment", "concept", "const",
    "const_assert", "const_cast", "consteval", "constexpr", "constinit", "continue", "continuing", "crate",
    "debugger", "decltype", "default", "delete", "demote", "demote_to_helper", "diagnostic", "discard", "do",
    "dynamic_cast", "else", "enable", "enum", "explicit", "export", "extends", "extern", "external", "fallthrough",
    "false", "filter", "final", "finally", "fn", "for", "friend", "from", "fxgroup", "get", "goto", "groupshared",
    "highp", "if", "impl", "implements", "import", "inline", "instanceof", "interface", "layout", "let", "loop",
    "lowp", "macro", "macro_rules", "match", "mediump", "meta", "mod", "module", "move", "mut", "mutable",
    "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent", "noncoherent",
    "noperspective", "null", "nullptr", "of", "operator", "override", "package", "packoffset", "partition", "pass",
    "patch", "pixelfragment", "precise", "precision", "premerge", "priv", "protected", "pub", "public", "readonly",
    "ref", "regardless", "register", "reinterpret_cast", "require", "requires", "resource", "restrict", "return",
    "self", "set", "shared", "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std", "struct",
    "subroutine", "super", "switch", "target", "template", "this", "thread_local", "throw", "trait", "true", "try",
    "type", "typedef", "typeid", "typename", "typeof", "union", "unless", "unorm", "unsafe", "unsized", "use",
    "using", "var", "varying", "virtual", "volatile", "wgsl", "where", "while", "with", "writeonly", "yield",
    // clang-format on
};

bool is_wgsl_reserved(const Atom *name) {
    return bsearch(name->text, RESERVED, COUNT_OF(RESERVED), sizeof *RESERVED, compare_words);
}

NameClass wgsl_name_class(uint32_t character) {
    static const uint32_t RUNS[] = {
#include "ir/unicode.def"
    };
    if (character == '_' || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z')) return STARTS_NAMES;
    if (character < 0x80) return character >= '0' && character <= '9' ? CONTINUES_NAMES : NOT_IN_NAMES;
    uint32_t end = 0x80;
    for (size_t i = 0; i < COUNT_OF(RUNS); i++)
        if (character < (end += RUNS[i] / 4)) return (NameClass)(RUNS[i] % 4);
    return NOT_IN_NAMES;
}

bool is_wgsl_name(const Atom *name) {
    NameClass least = STARTS_NAMES;
    for (const char *at = name->text, *end = at + name->length; at < end; least = CONTINUES_NAMES)
        if (wgsl_name_class(utf8_next(&at, end)) < least) return false;
    return name->length && !atom_is(name, "_") && !str_starts_with(atom_str(name), "__") && !is_wgsl_reserved(name);
}
