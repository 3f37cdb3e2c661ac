// The C host's frame, and the shaders' text.
#include "emit/host_c.h"

#include "emit/manifest.h"

enum { LONGEST_LINE = 100 };

// The CPU section converts between numbers freely and on purpose, and a user may not call every function.
static const char PREAMBLE[] = "#include <math.h>\n"
                               "#include <stdbool.h>\n"
                               "#include <stddef.h>\n"
                               "#include <stdint.h>\n"
                               "#include <string.h>\n"
                               "\n"
                               "#ifdef __GNUC__\n"
                               "#pragma GCC diagnostic push\n"
                               "#pragma GCC diagnostic ignored \"-Wconversion\"\n"
                               "#pragma GCC diagnostic ignored \"-Wdouble-promotion\"\n"
                               "#pragma GCC diagnostic ignored \"-Wfloat-conversion\"\n"
                               "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n"
                               "#pragma GCC diagnostic ignored \"-Wsign-conversion\"\n"
                               "#pragma GCC diagnostic ignored \"-Wtype-limits\"\n"
                               "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n"
                               "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                               "#endif\n";

// Keywords of C and C++, the header's own types, and macros of the headers that it includes or that are common.
static const char TAKEN_WORDS[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t char32_t char8_t "
    "class "
    "co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue "
    "decltype "
    "default delete do double dynamic_cast else enum errno explicit export extern false far float for friend goto if "
    "inline int int32_t linux long math_errhandling mutable namespace near new noexcept not not_eq nullptr offsetof "
    "operator or or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof "
    "static static_assert static_cast stderr stdin stdout struct switch template this thread_local throw true try "
    "typedef typeid typename typeof typeof_unqual uint32_t union unix unsigned using virtual void volatile wchar_t "
    "while xor xor_eq EOF GLuint INFINITY MAXFLOAT M_1_PI M_2_PI M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI "
    "M_PI_2 M_PI_4 M_SQRT1_2 M_SQRT2 NAN NULL SIZE_MAX ";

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

void c_write(const CHost *host, const char *format, ...) {
    Buffer named = {.arena = host->arena};
    for (; *format; format++) buffer_str(&named, *format == '@' ? str_of(host->prefix) : (Str){format, 1});
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(host->out, buffer_finish(&named).data, arguments);
    va_end(arguments);
}

// A character that C lacks becomes its number.
static const char *c_identifier(Arena *arena, const char *wish) {
    Buffer name = {.arena = arena};
    for (const char *at = wish, *end = wish + strlen(wish); at < end;) {
        uint32_t c = utf8_next(&at, end);
        if (c - '0' < 10 && !name.length) buffer_char(&name, '_');
        if ((c | 0x20) - 'a' < 26 || c - '0' < 10)
            buffer_char(&name, (char)c);
        else if (c == '_' || c == '.' || c == '-')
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

const char *c_scalar_type(const Type *type) {
    return type_is_float(type) ? "float" : type_scalar_of(type)->kind == TYPE_I32 ? "int32_t" : "uint32_t";
}

// Two question marks would start a trigraph.
static void write_string(Buffer *out, Str text) {
    uint32_t column = 0;
    buffer_text(out, "\n    \"");
    for (uint32_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c == '\n')
            buffer_text(out, "\\n");
        else if (c < ' ' || c > '~' || c == '"' || c == '\\' || (c == '?' && i && text.data[i - 1] == '?'))
            buffer_format(out, "\\%03o", c);
        else
            buffer_char(out, (char)c);
        if ((c != '\n' && ++column < LONGEST_LINE) || i + 1 == text.length) continue;
        buffer_text(out, "\"\n    \"");
        column = 0;
    }
    buffer_text(out, "\";\n");
}

static void write_code(const CHost *host) {
    const GlProgram *gl = host->program->gl;
    if (!gl) {
        c_write(host, "\nstatic const char @_code[] =");
        write_string(host->out, host->program->emitted->code);
    }
    for (uint32_t i = 0; gl && i < gl->shaders.count; i++) {
        c_write(host, "\nstatic const char @_%s_code[] =", ir_stage_name(gl->shaders.items[i].stage));
        write_string(host->out, gl->shaders.items[i].code);
    }
}

void emit_host_c(const HostProgram *program, const char *name, Buffer *out) {
    Arena *arena = &program->module->context->arena;
    CHost host = {program, program->module, arena, c_identifier(arena, name), out, arena_new(arena, CNames)};
    c_write(&host, "// Written by tercet.\n#ifndef TERCET_@_H\n#define TERCET_@_H\n\n%s", PREAMBLE);
    write_code(&host);
    c_write_uniforms(&host);
    if (program->gl && program->module->kind != PROGRAM_LIBRARY) c_write_opengl(&host);
    buffer_text(out, "\n#ifdef __GNUC__\n#pragma GCC diagnostic pop\n#endif\n#endif\n");
}
