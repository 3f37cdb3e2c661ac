// The manifest: all that a host needs to make each program's pipeline, as JSON. docs/command.md has its fields.
#ifndef EMIT_MANIFEST_H
#define EMIT_MANIFEST_H

#include "emit/opengl.h"

typedef struct {
    const IrModule *module;
    Emitted emitted;
    GlProgram gl; // has no shaders if the code is WGSL
} Program;

// The JSON of a program's fields, but for its name and its files, which may be chosen after its IR has gone.
typedef struct {
    Str origin, contents;
} Description;

// Each is written on its own, perhaps on a thread of its own, for one of the manifest's lists.
Description describe_program(const Program *program);
void write_diagnostic(Context *context, const Diagnostic *diagnostic, Buffer *out);

typedef struct {
    const char *name;
    Vec(const char *) files;
    Description description;
} ListedProgram;

typedef Vec(ListedProgram) ListedPrograms;
typedef Vec(Str) JsonItems;

void emit_manifest(ListedPrograms programs, JsonItems diagnostics, Buffer *out);

// `"name": […]`, as a field of the outermost object.
void write_json_list(const char *name, JsonItems items, Buffer *out);

#endif
