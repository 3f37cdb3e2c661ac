// What the lexers' inner loops share. A loop that ends with a name is often mispredicted, so with SSE2 these look at
// SCAN_WIDTH bytes at once, all of which must be readable.
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include "base/source.h"

enum { SCAN_WIDTH = 16 };
_Static_assert(SOURCE_PADDING >= (int)SCAN_WIDTH, "a load at the end of a source stays inside it");

// Goes after `inline`, where the compiler would decline and the profile disagrees.
#ifdef __GNUC__
#define ALWAYS __attribute__((always_inline))
#else
#define ALWAYS
#endif

enum { NO_DIGIT = 16 };

static inline unsigned digit_value(char c) {
    if (is_digit(c)) return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : NO_DIGIT;
}

// Most numbers are a few digits, perhaps with a point, which JavaScript and WGSL spell alike.
typedef struct {
    const char *end; // NULL for any other number
    int64_t digits;
    uint32_t decimals;
    bool has_point;
} PlainNumber;

enum { EXACT_DIGITS = 15 };

static inline const char *add_digits(const char *at, uint64_t *digits) {
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10; at++) *digits = *digits * 10 + digit;
    return at;
}

static inline PlainNumber scan_plain_number(const char *start) {
    uint64_t digits = 0;
    const char *point = add_digits(start, &digits), *end = *point == '.' ? add_digits(point + 1, &digits) : point;
    bool is_padded = start[0] == '0' && point - start > 1;
    if (is_padded || end - start > EXACT_DIGITS || is_letter(*end) || *end == '_' || *end == '$')
        return (PlainNumber){0};
    return (PlainNumber){end, (int64_t)digits, (uint32_t)(end - point) - (end != point), end != point};
}

// Both sides of the division are exact, so it rounds right.
static inline double plain_number_value(PlainNumber number) {
    static const double POWERS[EXACT_DIGITS] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    return (double)number.digits / POWERS[number.decimals];
}

// Each count stops at SCAN_WIDTH.
#if defined __SSE2__ && defined __GNUC__
#include <emmintrin.h>

static inline __m128i bytes_equal(__m128i bytes, char c) {
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

static inline __m128i bytes_within(__m128i bytes, char first, char last) {
    __m128i from_lowest = _mm_add_epi8(bytes, _mm_set1_epi8((char)(127 - last)));
    return _mm_cmpgt_epi8(from_lowest, _mm_set1_epi8((char)(126 - last + first)));
}

// `rep bsf` runs as `tzcnt` where there is one. The compiler would write `bsf`, which is slow on AMD's processors.
static inline uint32_t count_leading(__m128i matches) {
    uint32_t count;
    __asm__("rep bsf %0, %0" : "=r"(count) : "0"(~_mm_movemask_epi8(matches)) : "cc");
    return count;
}

static inline uint32_t count_spaces(const char *at) {
    return count_leading(bytes_equal(_mm_loadu_si128((const __m128i *)at), ' '));
}

static inline uint32_t count_word_bytes(const char *at) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at), lower = _mm_or_si128(bytes, _mm_set1_epi8(0x20));
    __m128i others = _mm_or_si128(bytes_within(bytes, '0', '9'), bytes_equal(bytes, '_'));
    return count_leading(_mm_or_si128(bytes_within(lower, 'a', 'z'), others));
}

static inline uint32_t count_until(const char *at, char stop, char other_stop) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at), controls = bytes_within(bytes, 0, '\r');
    __m128i stops = _mm_or_si128(_mm_or_si128(bytes_equal(bytes, stop), bytes_equal(bytes, other_stop)), controls);
    return count_leading(bytes_equal(stops, 0));
}
#else
static inline uint32_t count_spaces(const char *at) {
    uint32_t count = 0;
    while (count < SCAN_WIDTH && at[count] == ' ') count++;
    return count;
}

static inline uint32_t count_word_bytes(const char *at) {
    uint32_t count = 0;
    while (count < SCAN_WIDTH && is_word_byte(at[count])) count++;
    return count;
}

static inline uint32_t count_until(const char *at, char stop, char other_stop) {
    uint32_t count = 0;
    while (count < SCAN_WIDTH && at[count] != stop && at[count] != other_stop && (unsigned char)at[count] > '\r')
        count++;
    return count;
}
#endif

// To the first of the two bytes, or of the control characters up to a carriage return: a NUL, a tab or a line's end.
static inline const char *skip_until(const char *at, char stop, char other_stop) {
    uint32_t count;
    while ((count = count_until(at, stop, other_stop)) == SCAN_WIDTH) at += SCAN_WIDTH;
    return at + count;
}

#endif
