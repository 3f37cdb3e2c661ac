#include "emit/map.h"

#include "emit/json.h"

void emit_map(Context *context, const Emitted *emitted, Str code, Buffer *out) {
    uint32_t start = (uint32_t)(code.data - emitted->code.data);
    buffer_text(out, "{\n  \"version\": 1,\n  \"code\": ");
    buffer_quoted(out, code);
    buffer_text(out, ",\n  \"names\": [");
    for (uint32_t i = 0; i < emitted->names.count; i++) {
        const EmittedName *name = &emitted->names.items[i];
        if (name->offset - start >= code.length) continue;
        json_open_item(out, 4);
        buffer_format(out, " \"offset\": %u, \"name\": ", name->offset - start);
        json_string(out, name->name);
        buffer_text(out, ", \"scope\": ");
        json_string(out, name->scope);
        buffer_text(out, ", \"original\": ");
        json_string(out, name->original->text);
        buffer_text(out, ", ");
        json_position(context, name->span, out);
        buffer_text(out, " }");
    }
    json_close_list(out, 2);
    buffer_text(out, ",\n  \"positions\": [");
    for (uint32_t i = 0; i < emitted->positions.count; i++) {
        const EmittedPosition *position = &emitted->positions.items[i];
        if (position->offset - start >= code.length) continue;
        json_open_item(out, 4);
        buffer_format(out, " \"offset\": %u, ", position->offset - start);
        json_position(context, position->span, out);
        buffer_text(out, " }");
    }
    json_close_list(out, 2);
    buffer_text(out, "\n}\n");
}
