#include "emit/map.h"

#include "emit/json.h"

static void write_name(Context *context, const EmittedName *name, uint32_t offset, Buffer *out) {
    json_open_item(out, 4);
    buffer_format(out, " \"offset\": %u, \"name\": ", offset);
    json_string(out, name->name);
    buffer_text(out, ", \"scope\": ");
    json_string(out, name->scope);
    buffer_text(out, ", \"original\": ");
    json_string(out, name->original->text);
    buffer_text(out, ", ");
    json_position(context, name->span, out);
    buffer_text(out, " }");
}

static void write_position(Context *context, Span span, uint32_t offset, Buffer *out) {
    json_open_item(out, 4);
    buffer_format(out, " \"offset\": %u, ", offset);
    json_position(context, span, out);
    buffer_text(out, " }");
}

// An offset in an earlier shader wraps around, and so is out of range too.
void emit_map(Context *context, const Emitted *emitted, Str code, Buffer *out) {
    uint32_t start = (uint32_t)(code.data - emitted->code.data);
    buffer_text(out, "{\n  \"version\": 1,\n  \"code\": ");
    buffer_quoted(out, code);
    buffer_text(out, ",\n  \"names\": [");
    for (uint32_t i = 0; i < emitted->names.count; i++) {
        uint32_t offset = emitted->names.items[i].offset - start;
        if (offset < code.length) write_name(context, &emitted->names.items[i], offset, out);
    }
    json_close_list(out, 2);
    buffer_text(out, ",\n  \"positions\": [");
    for (uint32_t i = 0; i < emitted->positions.count; i++) {
        uint32_t offset = emitted->positions.items[i].offset - start;
        if (offset < code.length) write_position(context, emitted->positions.items[i].span, offset, out);
    }
    json_close_list(out, 2);
    buffer_text(out, "\n}\n");
}
