#include "bundle/source_map.h"

#include "bundle/syntax.h"

enum { LANDMARK_SPACING = 128 };

static uint32_t utf16_units(char byte) {
    unsigned char c = (unsigned char)byte;
    return c < 0x80 ? 1 : c < 0xc0 ? 0 : c < 0xf0 ? 1 : 2;
}

static uint32_t utf16_length(Str text) {
    uint32_t length = 0;
    for (uint32_t i = 0; i < text.length; i++) length += utf16_units(text.data[i]);
    return length;
}

static MapPlace after(MapPlace place, Str text) {
    for (const char *end; (end = memchr(text.data, '\n', text.length)); place = (MapPlace){place.line + 1, 0})
        text = (Str){end + 1, text.length - (uint32_t)(end + 1 - text.data)};
    return (MapPlace){place.line, place.column + utf16_length(text)};
}

MappedText mapped_text(Arena *arena, const Source *source) {
    uint32_t last = source->text.length / LANDMARK_SPACING;
    MapPlace *landmarks = arena_array(arena, MapPlace, last + 1);
    for (size_t i = 0; i < last; i++)
        landmarks[i + 1] = after(landmarks[i], (Str){source->text.data + i * LANDMARK_SPACING, LANDMARK_SPACING});
    return (MappedText){.source = source, .landmarks = landmarks, .code.arena = arena, .mappings.arena = arena};
}

static MapPlace place_of(const MappedText *out, uint32_t position) {
    uint32_t offset = position - out->source->base, rest = offset % LANDMARK_SPACING;
    return after(out->landmarks[offset / LANDMARK_SPACING], (Str){out->source->text.data + offset - rest, rest});
}

// Base 64 with the low digits first. The lowest bit is the sign, and a digit's top bit says that another follows.
static void write_difference(Buffer *out, uint32_t now, uint32_t before) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint64_t rest = now < before ? (uint64_t)(before - now) << 1 | 1 : (uint64_t)(now - before) << 1;
    for (; rest > 31; rest >>= 5) buffer_char(out, DIGITS[32 | (rest & 31)]);
    buffer_char(out, DIGITS[rest]);
}

static void add_mapping(MappedText *out, MapPlace origin) {
    Buffer *mappings = &out->mappings;
    if (mappings->length && mappings->data[mappings->length - 1] != ';') buffer_char(mappings, ',');
    write_difference(mappings, out->column, out->last_column);
    write_difference(mappings, 0, 0);
    write_difference(mappings, origin.line, out->last_origin.line);
    write_difference(mappings, origin.column, out->last_origin.column);
    out->last_column = out->column;
    out->last_origin = origin;
}

// Only its last byte may end a line.
static void write_run(MappedText *out, Str run) {
    buffer_str(&out->code, run);
    if (run.data[run.length - 1] == '\n') {
        buffer_char(&out->mappings, ';');
        out->column = out->last_column = 0;
    } else {
        out->column += utf16_length(run);
    }
}

// Pieces never split a token, so two that would run together are kept apart: `return(a)+b` becomes a call.
static void begin_piece(MappedText *out, char first) {
    if (out->code.length && is_in_word(first) && is_in_word(out->code.data[out->code.length - 1]))
        write_run(out, STR(" "));
}

// A word or a sign, with the spaces that follow it and any end of line.
static Str next_run(const char *start, const char *end) {
    const char *at = start + 1;
    while (at < end && is_in_word(*start) && is_in_word(*at)) at++;
    while (at < end && at[-1] != '\n' && (unsigned char)*at <= ' ') at++;
    return (Str){start, (uint32_t)(at - start)};
}

void mapped_copy(MappedText *out, Span span) {
    if (span.start >= span.end) return;
    const char *text = out->source->text.data + (span.start - out->source->base);
    MapPlace place = place_of(out, span.start);
    begin_piece(out, *text);
    for (const char *end = text + (span.end - span.start); text < end;) {
        Str run = next_run(text, end);
        if ((unsigned char)*text > ' ') add_mapping(out, place);
        write_run(out, run);
        place = after(place, run);
        text += run.length;
    }
}

void mapped_write(MappedText *out, const char *text, uint32_t origin) {
    if (!*text) return;
    MapPlace place = place_of(out, origin);
    begin_piece(out, *text);
    while (*text) {
        const char *end = strchr(text, '\n');
        Str line = end ? (Str){text, (uint32_t)(end + 1 - text)} : str_of(text);
        add_mapping(out, place);
        write_run(out, line);
        text += line.length;
    }
}
