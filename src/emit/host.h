// Host code: what an app needs to run a program with neither TypeGPU nor the compiler.
#ifndef EMIT_HOST_H
#define EMIT_HOST_H

#include "emit/opengl.h"

typedef struct HostProgram {
    const IrModule *module;
    const Emitted *emitted;
    const Emitted *without_clip_distances; // the same program for devices that lack the feature, or NULL
    bool minifies;
    const GlProgram *gl;                           // NULL for WGSL
    const struct HostProgram *with_clip_distances; // for WebGL, whose usual code does without them; or NULL
} HostProgram;

// An ES module with `code`, `uniforms` and `create`, and its declarations.
void emit_host_js(const HostProgram *program, Buffer *out);
void emit_host_declarations(const HostProgram *program, Buffer *out);

#endif
