#include "base/source.h"

enum { MILESTONE_GAP = 256 };

static Str from_utf16(Arena *arena, Str bytes, uint32_t start, bool big_endian) {
    const unsigned char *data = (const unsigned char *)bytes.data;
    Buffer out = {.arena = arena};
    uint32_t high = 0;
    for (uint32_t i = start; i + 1 < bytes.length; i += 2) {
        uint32_t unit = (uint32_t)data[i + !big_endian] << 8 | data[i + big_endian];
        bool is_high = unit >> 10 == 0x36, is_low = unit >> 10 == 0x37;
        if (is_low) unit = high ? 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)) : 0xfffd;
        if (!is_high) buffer_utf8(&out, unit);
        high = is_high ? unit : 0;
    }
    return buffer_finish(&out);
}

// Sources start with ASCII, and no UTF-8 one has a NUL there.
static bool is_unmarked_utf16(Str bytes) {
    const char *at = bytes.data;
    return bytes.length >= 4 && !at[0] != !at[1] && !at[0] == !at[2] && !at[1] == !at[3];
}

static Str decode(Arena *arena, Str bytes) {
    if (str_starts_with(bytes, "\xff\xfe") || str_starts_with(bytes, "\xfe\xff"))
        bytes = from_utf16(arena, bytes, 2, bytes.data[0] == '\xfe');
    else if (is_unmarked_utf16(bytes))
        bytes = from_utf16(arena, bytes, 0, !bytes.data[0]);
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

// Steps over whole characters, and counts their UTF-16 units.
static uint32_t count_units(const char **at, const char *goal, const char *end) {
    uint32_t count = 0;
    while (*at < goal) count += utf8_next(at, end) > 0xffff ? 2 : 1;
    return count;
}

static void add_milestones(Arena *arena, Source *source, const char *at, const char *end) {
    for (uint32_t column = 1; end - at > MILESTONE_GAP + 4;) {
        column += count_units(&at, at + MILESTONE_GAP, end);
        vec_push(arena, &source->milestones, (uint32_t)(at - source->text.data));
        vec_push(arena, &source->milestone_columns, column);
    }
}

static void index_lines(Arena *arena, Source *source) {
    if (source->line_starts.count) return;
    const char *text = source->text.data, *end = text + source->text.length;
    bool has_returns = memchr(text, '\r', source->text.length);
    Source indexed = *source; // since running out of memory must not leave half a table
    for (const char *line = text, *next; line; line = next) {
        vec_push(arena, &indexed.line_starts, (uint32_t)(line - text));
        next = next_line(line, end, has_returns);
        add_milestones(arena, &indexed, line, next ? next : end);
    }
    *source = indexed;
}

void sources_index_lines(Sources *sources) {
    for (uint32_t i = 0; i < sources->files.count; i++) index_lines(sources->arena, sources->files.items[i]);
}

// How many of the offsets are at most `offset`.
static uint32_t count_up_to(Offsets offsets, uint32_t offset) {
    uint32_t low = 0, high = offsets.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (offsets.items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Str text_of_line(const Source *source, uint32_t line) {
    uint32_t start = source->line_starts.items[line - 1];
    uint32_t end = line < source->line_starts.count ? source->line_starts.items[line] : source->text.length;
    while (end > start && (source->text.data[end - 1] == '\n' || source->text.data[end - 1] == '\r')) end--;
    return (Str){source->text.data + start, end - start};
}

static uint32_t column_of(const Source *source, uint32_t line_start, uint32_t offset) {
    uint32_t passed = count_up_to(source->milestones, offset);
    bool is_on_line = passed && source->milestones.items[passed - 1] > line_start;
    const char *at = source->text.data + (is_on_line ? source->milestones.items[passed - 1] : line_start);
    const char *goal = source->text.data + offset;
    return (is_on_line ? source->milestone_columns.items[passed - 1] : 1) + count_units(&at, goal, goal);
}

Location sources_locate(Sources *sources, uint32_t position) {
    Source *source = find(sources, position);
    if (!source) return (Location){0};
    index_lines(sources->arena, source);
    uint32_t offset = position - source->base;
    if (offset > source->text.length) offset = source->text.length;
    uint32_t line = count_up_to(source->line_starts, offset), start = source->line_starts.items[line - 1];
    return (Location){source, line, column_of(source, start, offset), text_of_line(source, line), offset - start};
}

Str sources_text(const Sources *sources, Span span) {
    const Source *source = find(sources, span.start);
    if (!source) return STR("");
    return (Str){source->text.data + (span.start - source->base), span.end - span.start};
}
