#include "base/source.h"

static Str from_utf16(Arena *arena, Str bytes, bool big_endian) {
    const unsigned char *data = (const unsigned char *)bytes.data;
    Buffer out = {.arena = arena};
    uint32_t high = 0;
    for (uint32_t i = 2; i + 1 < bytes.length; i += 2) {
        uint32_t unit = (uint32_t)data[i + !big_endian] << 8 | data[i + big_endian];
        bool is_high = unit >> 10 == 0x36, is_low = unit >> 10 == 0x37;
        if (is_low) unit = high ? 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)) : 0xfffd;
        if (!is_high) buffer_utf8(&out, unit);
        high = is_high ? unit : 0;
    }
    return buffer_finish(&out);
}

static Str decode(Arena *arena, Str bytes) {
    if (str_starts_with(bytes, "\xff\xfe") || str_starts_with(bytes, "\xfe\xff"))
        bytes = from_utf16(arena, bytes, bytes.data[0] == '\xfe');
    else if (str_starts_with(bytes, "\xef\xbb\xbf"))
        bytes = (Str){bytes.data + 3, bytes.length - 3};
    char *text = arena_take(arena, (size_t)bytes.length + SOURCE_PADDING);
    if (bytes.length) memcpy(text, bytes.data, bytes.length);
    memset(text + bytes.length, 0, SOURCE_PADDING);
    return (Str){text, bytes.length};
}

const Source *sources_add(Sources *sources, const char *path, Str bytes) {
    const Source *last = sources->files.count ? vec_last(&sources->files) : NULL;
    Source *source = arena_new(sources->arena, Source);
    source->path = str_terminated(sources->arena, str_of(path));
    source->text = decode(sources->arena, bytes);
    source->base = last ? last->base + last->text.length + 1 : 1;
    vec_push(sources->arena, &sources->files, source);
    return source;
}

static Source *find(const Sources *sources, uint32_t position) {
    if (!position || !sources->files.count) return NULL;
    uint32_t low = 0, high = sources->files.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(sources->files.items[middle]->base <= position ? &low : &high) = middle;
    }
    return sources->files.items[low];
}

const Source *sources_find(const Sources *sources, uint32_t position) {
    return find(sources, position);
}

// NULL on the last line.
static const char *next_line(const char *at, const char *end, bool has_returns) {
    if (!has_returns) return (at = memchr(at, '\n', (size_t)(end - at))) ? at + 1 : NULL;
    for (; at < end; at++)
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) return at + 1;
    return NULL;
}

static void index_lines(Arena *arena, Source *source) {
    if (source->line_starts.count) return;
    const char *text = source->text.data, *end = text + source->text.length;
    bool has_returns = memchr(text, '\r', source->text.length);
    Source whole = {0}; // since running out of memory must not leave half a table
    for (const char *line = text; line; line = next_line(line, end, has_returns))
        vec_push(arena, &whole.line_starts, (uint32_t)(line - text));
    source->line_starts = whole.line_starts;
}

void sources_index_lines(Sources *sources) {
    for (uint32_t i = 0; i < sources->files.count; i++) index_lines(sources->arena, sources->files.items[i]);
}

static uint32_t line_index(Arena *arena, Source *source, uint32_t offset) {
    index_lines(arena, source);
    uint32_t low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(source->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

Location sources_locate(Sources *sources, uint32_t position) {
    Source *source = find(sources, position);
    if (!source) return (Location){0};
    uint32_t offset = position - source->base;
    if (offset > source->text.length) offset = source->text.length;
    uint32_t index = line_index(sources->arena, source, offset);
    const char *line = source->text.data + source->line_starts.items[index], *at = source->text.data + offset;
    Location location = {source, index + 1, 1, {line, (uint32_t)strcspn(line, "\r\n")}, (uint32_t)(at - line)};
    while (line < at) location.column += utf8_next(&line, at) > 0xffff ? 2 : 1;
    return location;
}

Str sources_text(const Sources *sources, Span span) {
    const Source *source = find(sources, span.start);
    if (!source) return STR("");
    return (Str){source->text.data + (span.start - source->base), span.end - span.start};
}
