// The parts of the JavaScript host module.
#ifndef EMIT_HOST_JS_H
#define EMIT_HOST_JS_H

#include "emit/cpu.h"
#include "emit/host.h"

// host_js_text.c: the language.
bool is_js_name(const Atom *name);
void write_js_key(Buffer *out, const Atom *key); // of an object literal or a type, in quotes unless it is a name
CpuCode javascript_cpu_code(const IrModule *module, bool names_values);
void add_js_helpers(Buffer *text, Buffer *out); // `text` gains those that it calls, and `out` what it takes from Math
void write_js_tightly(const char *text, Buffer *out);

// An expression that gives `uniforms`, for code that is no module of its own.
void emit_uniforms_function(const IrModule *module, bool minifies, Buffer *out);

// host_webgpu.c: the function `create`.
void write_webgpu_create(const HostProgram *program, Buffer *out);
void write_vertex_inputs(const IrModule *module, Buffer *out);

// host_webgl.c: what differs for WebGL 2.
void write_webgl_code(const HostProgram *program, Buffer *out);
void write_webgl_create(const HostProgram *program, Buffer *out);
const char *webgl_resource_type(const IrGlobal *resource);
void write_webgl_declarations(Buffer *out); // from the attributes of a call on

#endif
