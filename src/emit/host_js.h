// The parts of the JavaScript host module.
#ifndef EMIT_HOST_JS_H
#define EMIT_HOST_JS_H

#include "emit/host.h"

// The host values that `uniforms` reads.
IrGlobals host_inputs(const IrModule *module);

// A tree of the inputs' paths. The elements of an array share one field, which has what any of them has.
typedef struct InputField {
    const Atom *key;
    const IrGlobal *input; // the value at this path, if it is read whole
    uint32_t length;       // of an array, as far as it is read; otherwise 0
    Vec(struct InputField *) fields;
} InputField;

const InputField *host_input_tree(const IrModule *module);
bool is_index(const Atom *key);

// The bindings that the shader uses, apart from the uniform block, and the holes that it has.
IrGlobals host_resources(const HostProgram *program);
IrGlobals host_constants(const HostProgram *program);

// `$clipMask`, which may be left out.
bool is_clip_mask(const IrGlobal *input);

// A key of an object literal or a type, in quotes unless it is a plain name.
void write_js_key(Buffer *out, const Atom *key);

// host_webgpu.c: the function `create`.
void write_webgpu_create(const HostProgram *program, Buffer *out);
void write_vertex_inputs(const IrModule *module, Buffer *out);

// host_webgl.c: what differs for WebGL 2.
void write_webgl_code(const HostProgram *program, Buffer *out);
void write_webgl_create(const HostProgram *program, Buffer *out);
const char *webgl_resource_type(const IrGlobal *resource);
void write_webgl_declarations(Buffer *out); // from the attributes of a call on

#endif
