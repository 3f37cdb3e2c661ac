// `--map`: what each name and each stretch of a shader stood for, as JSON. driver/unmap.c reads it.
#ifndef EMIT_MAP_H
#define EMIT_MAP_H

#include "emit/emit.h"

// `code` is the emitted code, or one shader's part of it.
void emit_map(Context *context, const Emitted *emitted, Str code, Buffer *out);

#endif
