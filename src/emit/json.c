#include "emit/json.h"

void json_string(Buffer *out, const char *text) {
    if (text)
        buffer_quoted(out, str_of(text));
    else
        buffer_text(out, "null");
}

static bool is_list_empty(const Buffer *out) {
    return out->data[out->length - 1] == '[';
}

void json_open_item(Buffer *out, int indent) {
    buffer_format(out, "%s\n%*s{", is_list_empty(out) ? "" : ",", indent, "");
}

void json_close_list(Buffer *out, int indent) {
    if (!is_list_empty(out)) buffer_format(out, "\n%*s", indent, "");
    buffer_char(out, ']');
}

void json_position(Context *context, Span span, Buffer *out) {
    Location at = sources_locate(&context->sources, span.start);
    buffer_text(out, "\"file\": ");
    json_string(out, at.source ? at.source->path : NULL);
    buffer_format(out, ", \"line\": %u, \"column\": %u", at.line, at.column);
}
