// The parts of the JavaScript host module.
#ifndef EMIT_HOST_JS_H
#define EMIT_HOST_JS_H

#include "emit/host.h"

// The host values that `uniforms` reads.
IrGlobals host_inputs(const IrModule *module);

// The bindings that the shader uses, apart from the uniform block, and the holes that it has.
IrGlobals host_resources(const HostProgram *program);
IrGlobals host_constants(const HostProgram *program);

// `$clipMask`, which may be left out.
bool is_clip_mask(const IrGlobal *input);

// A key of an object literal or a type, in quotes unless it is a plain name.
void write_js_key(Buffer *out, const Atom *key);

// host_webgpu.c: the function `create`.
void write_webgpu_create(const HostProgram *program, Buffer *out);

#endif
