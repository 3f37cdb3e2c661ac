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

// A tree of the inputs' paths. The elements of an array share one field, which has what any of them has.
typedef struct InputField {
    const Atom *key;
    const IrGlobal *input; // the value at this path, if it is read whole
    uint32_t length;       // of an array, as far as it is read; otherwise 0
    Vec(struct InputField *) fields;
} InputField;

const InputField *host_input_tree(const IrModule *module);
InputField *input_field(const InputField *owner, const Atom *key); // or NULL
bool is_index(const Atom *key);

// The bindings that the shader uses, apart from the uniform block, and the holes that it has.
IrGlobals host_resources(const HostProgram *program);
IrGlobals host_constants(const HostProgram *program);

// The vertex function's inputs that come from buffers.
IrIos host_attributes(const IrModule *module);

// `$clipMask`, which may be left out.
bool is_clip_mask(const IrGlobal *input);

// False, with an error, if a group's number is beyond any device. The module lists every group up to the last.
bool check_webgpu_groups(const IrModule *module);

// An ES module with `code`, `uniforms` and `create`, and its declarations.
void emit_host_js(const HostProgram *program, Buffer *out);
void emit_host_declarations(const HostProgram *program, Buffer *out);

#endif
