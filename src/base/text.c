#include "base/text.h"

#include <stdio.h>

bool str_starts_with(Str text, const char *prefix) {
    Str wanted = str_of(prefix);
    return wanted.length <= text.length && str_equal((Str){text.data, wanted.length}, wanted);
}

bool str_ends_with(Str text, const char *suffix) {
    Str wanted = str_of(suffix);
    if (wanted.length > text.length) return false;
    return str_equal((Str){text.data + text.length - wanted.length, wanted.length}, wanted);
}

const char *str_terminated(Arena *arena, Str text) {
    char *copy = arena_take(arena, (size_t)text.length + 1);
    if (text.length) memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return copy;
}

const char *text_format(Arena *arena, const char *format, ...) {
    Buffer out = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&out, format, arguments);
    va_end(arguments);
    return buffer_finish(&out).data;
}

uint32_t utf8_next(const char **cursor, const char *end) {
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) return bytes[0];
    int extra = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || end - *cursor < extra) return 0xfffd;
    uint32_t character = bytes[0] & (0x3fu >> extra);
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0xfffd;
        character = character << 6 | (bytes[i] & 0x3f);
    }
    *cursor += extra;
    return character;
}

void buffer_reserve(Buffer *out, size_t size) {
    size_t needed = out->length + size + 1;
    if (needed <= out->capacity) return;
    size_t capacity = out->capacity ? (size_t)out->capacity * 2 : 64;
    if (capacity < needed) capacity = needed;
    char *larger = arena_take(out->arena, capacity);
    if (out->length) memcpy(larger, out->data, out->length);
    out->data = larger;
    out->capacity = (uint32_t)capacity;
}

void buffer_integer(Buffer *out, int64_t value) {
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    uint32_t length = (value < 0) + (uint32_t)digit_count(magnitude);
    char *start = buffer_extend(out, length);
    *start = '-';
    for (; magnitude >= 100; magnitude /= 100) {
        unsigned pair = (unsigned)(magnitude % 100);
        start[--length] = (char)('0' + pair % 10);
        start[--length] = (char)('0' + pair / 10);
    }
    start[--length] = (char)('0' + magnitude % 10);
    if (magnitude >= 10) start[length - 1] = (char)('0' + magnitude / 10);
}

void buffer_utf8(Buffer *out, uint32_t character) {
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    int extra = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buffer_char(out, (char)(lead[extra] | character >> 6 * extra));
    while (extra--) buffer_char(out, (char)(0x80 | (character >> 6 * extra & 0x3f)));
}

void buffer_format(Buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(out, format, arguments);
    va_end(arguments);
}

static void put_with_printf(Buffer *out, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    buffer_reserve(out, 32);
    uint32_t room = out->capacity - out->length;
    uint32_t length = (uint32_t)vsnprintf(out->data + out->length, room, format, arguments);
    if (length >= room) {
        buffer_reserve(out, length);
        vsnprintf(out->data + out->length, (size_t)length + 1, format, again);
    }
    out->length += length;
    va_end(again);
}

// Nearly all formats have only `%s` and `%u`, for which printf's setting up takes longer than the work.
void buffer_vformat(Buffer *out, const char *format, va_list arguments) {
    for (;;) {
        const char *start = format;
        while (*format && *format != '%') format++;
        buffer_str(out, (Str){start, (uint32_t)(format - start)});
        if (!*format) return;
        if (format[1] == 's') {
            buffer_text(out, va_arg(arguments, const char *));
        } else if (format[1] == 'u') {
            buffer_integer(out, va_arg(arguments, unsigned));
        } else {
            put_with_printf(out, format, arguments);
            return;
        }
        format += 2;
    }
}

static bool needs_unicode_escape(uint32_t c, const char *rest, const char *end) {
    bool opens_tag = c == '<' && rest < end && (*rest == '/' || *rest == '!');
    return c < ' ' || c == 0x7f || c == 0x2028 || c == 0x2029 || (c >= 0xd800 && c <= 0xdfff) || opens_tag;
}

static bool is_plain_ascii(char c) {
    return (unsigned)(c - ' ') < 0x7f - ' ' && c != '"' && c != '\\' && c != '<';
}

static void put_quoted_character(Buffer *out, const char **at, const char *end) {
    uint32_t c = utf8_next(at, end);
    if (c == '"' || c == '\\' || c == '\n') {
        buffer_char(out, '\\');
        buffer_char(out, (char)(c == '\n' ? 'n' : c));
    } else if (needs_unicode_escape(c, *at, end)) {
        buffer_format(out, "\\u%04x", c);
    } else {
        buffer_utf8(out, c);
    }
}

// Whether a word holds only plain ASCII. A byte's top bit ends up set if it is too high, too low, or one of the three.
static bool is_plain_word(const char *at) {
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t word;
    memcpy(&word, at, sizeof word);
    uint64_t special = ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | ((word ^ ones * '<') - ones);
    return !((word | (word + ones) | (word - ones * ' ') | special) & ones * 0x80);
}

void buffer_quoted(Buffer *out, Str text) {
    buffer_reserve(out, (size_t)text.length + 2);
    buffer_char(out, '"');
    for (const char *at = text.data, *end = at ? at + text.length : at; at < end;) {
        const char *start = at;
        while (end - at >= 8 && is_plain_word(at)) at += 8;
        while (at < end && is_plain_ascii(*at)) at++;
        buffer_str(out, (Str){start, (uint32_t)(at - start)});
        if (at < end) put_quoted_character(out, &at, end);
    }
    buffer_char(out, '"');
}

Str buffer_finish(Buffer *out) {
    buffer_reserve(out, 0);
    out->data[out->length] = '\0';
    return (Str){out->data, out->length};
}
