// The manifest: all that a host needs to make each program's pipeline, as JSON. docs/command.md has its fields.
#ifndef EMIT_MANIFEST_H
#define EMIT_MANIFEST_H

#include "emit/opengl.h"

typedef struct {
    const IrModule *module;
    Emitted emitted;
    GlProgram gl;            // has no shaders if the code is WGSL
    Vec(const char *) files; // the names of its outputs
} Program;

// Each is written on its own, perhaps on a thread of its own, as an item of one of the manifest's lists.
void write_program(const Program *program, Buffer *out);
void write_diagnostic(Context *context, const Diagnostic *diagnostic, Buffer *out);

typedef Vec(Str) JsonItems;

void emit_manifest(JsonItems programs, JsonItems diagnostics, Buffer *out);

// `"name": […]`, as a field of the outermost object.
void write_json_list(const char *name, JsonItems items, Buffer *out);

#endif
