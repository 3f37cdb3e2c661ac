// Mutations that usually leave TypeScript or WGSL well formed, so that most runs get past the parser: a piece of text
// takes the place of another of its kind, from the same input or from a second one. libFuzzer's own do the rest.
#ifndef FUZZ_MUTATE_H
#define FUZZ_MUTATE_H

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

typedef enum { PIECE_WORD, PIECE_MEMBER, PIECE_NUMBER, PIECE_OPERATOR, PIECE_EXPRESSION, PIECE_STATEMENT } PieceKind;

static uint32_t below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*state >> 33) % limit);
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static bool is_in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static bool is_in_operator(char c) {
    return is_one_of(c, "+-*/%<>=!&|^?");
}

static char mark_before(Str text, uint32_t at) {
    while (at && isspace((unsigned char)text.data[at - 1])) at--;
    return at ? text.data[at - 1] : ';';
}

static bool starts_piece(Str text, uint32_t at, PieceKind kind) {
    char c = text.data[at], previous = at ? text.data[at - 1] : ' ';
    if (kind == PIECE_OPERATOR) return is_in_operator(c) && previous == ' ';
    if (is_in_word(previous) || !(is_in_word(c) || is_one_of(c, "([@'"))) return false;
    if (kind == PIECE_EXPRESSION) return is_one_of(mark_before(text, at), "=([,:+*?");
    if (kind == PIECE_STATEMENT) return is_one_of(mark_before(text, at), ";{}");
    if (isdigit((unsigned char)c)) return kind == PIECE_NUMBER && previous != '.';
    return is_in_word(c) && kind == (previous == '.' ? PIECE_MEMBER : PIECE_WORD);
}

static uint32_t end_of_phrase(Str text, uint32_t at, bool is_statement) {
    for (int depth = 0; at < text.length; at++) {
        char c = text.data[at];
        depth += is_one_of(c, "([{") - is_one_of(c, ")]}");
        if (depth < 0 || (!depth && !is_statement && is_one_of(c, ",;"))) break;
        bool closes_block = c == '}' && at + 1 < text.length && text.data[at + 1] == '\n';
        if (!depth && is_statement && (c == ';' || closes_block)) return at + 1;
    }
    return at;
}

static uint32_t end_of_piece(Str text, uint32_t at, PieceKind kind) {
    if (kind >= PIECE_EXPRESSION) return end_of_phrase(text, at, kind == PIECE_STATEMENT);
    for (; at < text.length; at++) {
        char c = text.data[at];
        if (kind == PIECE_OPERATOR ? !is_in_operator(c) : !is_in_word(c) && !(kind == PIECE_NUMBER && c == '.')) break;
    }
    return at;
}

// Its data is NULL if none turns up.
static Str pick_piece(uint64_t *state, Str text, PieceKind kind) {
    for (uint32_t tries = 0; tries < text.length; tries++) {
        uint32_t at = below(state, text.length);
        if (starts_piece(text, at, kind)) return (Str){text.data + at, end_of_piece(text, at, kind) - at};
    }
    return (Str){0};
}

static Str pick_edge_number(uint64_t *state) {
    static const char *const EDGES[] = {"0",     "1",          "-1",         "0.5",         "-0.0",       "31",
                                        "32",    "255",        "65504",      "65536",       "2147483647", "2147483648",
                                        "1e-45", "4294967295", "4294967296", "-2147483648", "3.4e38",     "1e308"};
    return str_of(EDGES[below(state, COUNT_OF(EDGES))]);
}

// Writes `text` with one piece from `donor` into `out`, and gives its size, or 0 for no luck.
static size_t splice(uint64_t *state, Str text, Str donor, uint8_t *out, size_t capacity) {
    PieceKind kind = below(state, PIECE_STATEMENT + 1);
    Str old = pick_piece(state, text, kind), new = pick_piece(state, donor, kind);
    if (kind == PIECE_NUMBER && below(state, 2)) new = pick_edge_number(state);
    if (!old.data || !new.data) return 0;
    if (kind == PIECE_STATEMENT && below(state, 2)) old.length = 0;
    if (kind == PIECE_STATEMENT && old.length && below(state, 2)) new.length = 0;
    size_t before = (size_t)(old.data - text.data), size = text.length - old.length + new.length;
    if (size > capacity) return 0;
    memcpy(out, text.data, before);
    memcpy(out + before, new.data, new.length);
    memcpy(out + before + new.length, old.data + old.length, text.length - before - old.length);
    return size;
}

static Str as_text(const void *data, size_t size) {
    return (Str){data, (uint32_t)size};
}

static char *terminated_copy(const uint8_t *data, size_t size) {
    char *copy = calloc(size + 1, 1);
    if (!copy) abort();
    return memcpy(copy, data, size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    uint64_t state = seed;
    if (!size || !below(&state, 3)) return LLVMFuzzerMutate(data, size, capacity);
    char *copy = terminated_copy(data, size);
    Str text = as_text(copy, size);
    size_t new_size = splice(&state, text, text, data, capacity);
    free(copy);
    return new_size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *out, size_t capacity, unsigned seed) {
    return splice(&(uint64_t){seed}, as_text(first, first_size), as_text(second, second_size), out, capacity);
}

#endif
