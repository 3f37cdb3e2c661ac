// A program's bindings and attributes in WebGPU's terms, for the manifest and the hosts.
#ifndef EMIT_INTERFACE_H
#define EMIT_INTERFACE_H

#include "ir/ir.h"

// Whether it is an entry of a bind group. The uniform block is one.
bool is_binding(const IrGlobal *global);

// Such as "uniform" or "storage-texture".
const char *binding_kind(const IrGlobal *global);

// The fields of a `createBindGroupLayout` entry, without the braces: `"binding": 0, "visibility": 3, "buffer": {…}`.
void write_layout_entry(Buffer *out, const IrGlobal *global);

// WebGPU's name for an attribute's vertex format.
const char *attribute_format(Context *context, const IrIo *attribute);

#endif
