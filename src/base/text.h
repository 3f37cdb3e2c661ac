// Slices of UTF-8 text, and a buffer that builds it.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

typedef struct {
    const char *data;
    uint32_t length;
} Str;

#define STR(literal) ((Str){literal, sizeof(literal) - 1})

static inline Str str_of(const char *text) {
    return (Str){text, (uint32_t)strlen(text)};
}

static inline bool str_equal(Str a, Str b) {
    return a.length == b.length && (!a.length || !memcmp(a.data, b.data, a.length));
}

bool str_starts_with(Str text, const char *prefix);
bool str_ends_with(Str text, const char *suffix);
const char *str_terminated(Arena *arena, Str text);
PRINTF_LIKE(2) const char *text_format(Arena *arena, const char *format, ...);

// Decodes one character and steps over it. A malformed byte reads as U+FFFD.
uint32_t utf8_next(const char **cursor, const char *end);

// Start one with `Buffer out = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *data;
    uint32_t length, capacity;
} Buffer;

// Makes room for `size` more bytes and a terminator.
void buffer_reserve(Buffer *out, size_t size);

static inline void buffer_char(Buffer *out, char c) {
    if (out->length + 1 >= out->capacity) buffer_reserve(out, 1);
    out->data[out->length++] = c;
}

// Adds this many bytes, for the caller to fill.
static inline char *buffer_extend(Buffer *out, uint32_t size) {
    if (size >= out->capacity - out->length) buffer_reserve(out, size);
    out->length += size;
    return out->data + out->length - size;
}

static inline void buffer_str(Buffer *out, Str text) {
    char *start = buffer_extend(out, text.length);
    if (text.length) memcpy(start, text.data, text.length);
}

static inline void buffer_text(Buffer *out, const char *text) {
    buffer_str(out, str_of(text));
}

// Of a number below 10 to the 19th. Most numbers are short, or are the seven to nine digits of a float.
static inline int digit_count(uint64_t number) {
    if (number < 1000) return 1 + (number >= 10) + (number >= 100);
    if (number < 1000000) return 4 + (number >= 10000) + (number >= 100000);
    if (number < 1000000000) return 7 + (number >= 10000000) + (number >= 100000000);
    int count = 10;
    for (uint64_t limit = 10000000000; count < 19 && number >= limit; limit *= 10) count++;
    return count;
}

void buffer_integer(Buffer *out, int64_t value);
void buffer_utf8(Buffer *out, uint32_t character);
PRINTF_LIKE(2) void buffer_format(Buffer *out, const char *format, ...);
void buffer_vformat(Buffer *out, const char *format, va_list arguments);

// A quoted string that is safe in JSON, in JavaScript and inside a script element.
void buffer_quoted(Buffer *out, Str text);

// The text so far, followed by a NUL.
Str buffer_finish(Buffer *out);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline bool is_word_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline void buffer_zeros(Buffer *out, int count) {
    for (; count > 0; count--) buffer_char(out, '0');
}

// For `bsearch` in a sorted list of words.
static inline int compare_words(const void *word, const void *entry) {
    return strcmp(word, *(const char *const *)entry);
}

#endif
