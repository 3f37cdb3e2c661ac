// The C host's frame, and the shaders' text.
#include "emit/host_c.h"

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

void c_write(const CHost *host, const char *format, ...) {
    Buffer named = {.arena = host->arena};
    for (; *format; format++) buffer_str(&named, *format == '@' ? str_of(host->prefix) : (Str){format, 1});
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(host->out, buffer_finish(&named).data, arguments);
    va_end(arguments);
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

// After a lone `_`, the header's names would be the compiler's own, such as `__attribute`.
static const char *prefix_for(Arena *arena, const char *name) {
    const char *prefix = c_identifier(arena, name);
    return strcmp(prefix, "_") ? prefix : "u5f";
}

void emit_host_c(const HostProgram *program, const char *name, Buffer *out) {
    Arena *arena = &program->module->context->arena;
    CHost host = {program, program->module, arena, prefix_for(arena, name), out, arena_new(arena, CNames)};
    c_write(&host, "// Written by tercet.\n#ifndef TERCET_@_H\n#define TERCET_@_H\n\n%s", PREAMBLE);
    write_code(&host);
    c_write_uniforms(&host);
    if (program->gl && program->module->kind != PROGRAM_LIBRARY) c_write_opengl(&host);
    buffer_text(out, "\n#ifdef __GNUC__\n#pragma GCC diagnostic pop\n#endif\n#endif\n");
}
