// Pieces of JSON that the manifest and the map share. Each object in a list starts a line.
#ifndef EMIT_JSON_H
#define EMIT_JSON_H

#include "base/context.h"

void json_string(Buffer *out, const char *text); // NULL is null

// Writes the `{`, after a comma unless the list's `[` came last.
void json_open_item(Buffer *out, int indent);
void json_close_list(Buffer *out, int indent);

// `"file": …, "line": …, "column": …`. Nowhere is null, 0 and 0.
void json_position(Context *context, Span span, Buffer *out);

#endif
