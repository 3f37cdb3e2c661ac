#include "bundle/source_map.h"

#include "bundle/syntax.h"

enum { LANDMARK_SPACING = 128 };

static uint32_t utf16_units(char byte) {
    unsigned char c = (unsigned char)byte;
    return c < 0x80 ? 1 : c < 0xc0 ? 0 : c < 0xf0 ? 1 : 2;
}

static MapPlace after(MapPlace place, char byte) {
    return byte == '\n' ? (MapPlace){place.line + 1, 0} : (MapPlace){place.line, place.column + utf16_units(byte)};
}

MappedText mapped_text(Arena *arena, const Source *source) {
    MapPlace *landmarks = arena_array(arena, MapPlace, source->text.length / LANDMARK_SPACING + 1), place = {0};
    for (uint32_t i = 0; i <= source->text.length; place = after(place, source->text.data[i++]))
        if (i % LANDMARK_SPACING == 0) landmarks[i / LANDMARK_SPACING] = place;
    return (MappedText){.source = source, .landmarks = landmarks, .code.arena = arena, .mappings.arena = arena};
}

static MapPlace place_of(const MappedText *out, uint32_t position) {
    uint32_t offset = position - out->source->base;
    MapPlace place = out->landmarks[offset / LANDMARK_SPACING];
    for (uint32_t i = offset - offset % LANDMARK_SPACING; i < offset; i++)
        place = after(place, out->source->text.data[i]);
    return place;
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

static void write_byte(MappedText *out, char byte) {
    buffer_char(&out->code, byte);
    out->column += utf16_units(byte);
    if (byte != '\n') return;
    buffer_char(&out->mappings, ';');
    out->column = out->last_column = 0;
}

static bool continues_word(const MappedText *out, char byte) {
    return out->code.length && is_in_word(byte) && is_in_word(out->code.data[out->code.length - 1]);
}

// Pieces never split a token, so two that would run together are kept apart: `return(a)+b` becomes a call.
static void begin_piece(MappedText *out, char first) {
    if (continues_word(out, first)) write_byte(out, ' ');
}

void mapped_copy(MappedText *out, Span span) {
    if (span.start >= span.end) return;
    const char *text = out->source->text.data + (span.start - out->source->base);
    MapPlace place = place_of(out, span.start);
    begin_piece(out, *text);
    for (uint32_t i = 0; i < span.end - span.start; place = after(place, text[i++])) {
        if ((unsigned char)text[i] > ' ' && !continues_word(out, text[i])) add_mapping(out, place);
        write_byte(out, text[i]);
    }
}

void mapped_write(MappedText *out, const char *text, uint32_t origin) {
    if (!*text) return;
    MapPlace place = place_of(out, origin);
    begin_piece(out, *text);
    for (const char *at = text; *at; at++) {
        if (at == text || at[-1] == '\n') add_mapping(out, place);
        write_byte(out, *at);
    }
}
