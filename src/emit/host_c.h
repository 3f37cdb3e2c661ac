// The C host: one header for a program, in the part of C11 that is also C++.
#ifndef EMIT_HOST_C_H
#define EMIT_HOST_C_H

#include "emit/host.h"

// Every name that it declares starts with `name`, which is made an identifier.
void emit_host_c(const HostProgram *program, const char *name, Buffer *out);

// ---- What its files share

typedef struct {
    Map by_key, given;
} CNames;

typedef struct {
    const HostProgram *program;
    const IrModule *module;
    Arena *arena;
    const char *prefix;
    Buffer *out;
    CNames *names; // of members
} CHost;

// A format in which `@` stands for the prefix.
PRINTF_LIKE(2) void c_write(const CHost *host, const char *format, ...);

const char *c_scalar_type(const Type *type); // of the scalar inside

// host_c_name.c. A character that C lacks becomes its number. Different keys give different members.
const char *c_identifier(Arena *arena, const char *wish);
const char *c_member_name(const CHost *host, const Atom *key);

// host_c_uniforms.c: `@_inputs` and `@_uniforms`.
void c_write_uniforms(const CHost *host);

// host_c_opengl.c: `@_create`, `@_draw` or `@_dispatch`, and `@_destroy`.
void c_write_opengl(const CHost *host);

#endif
