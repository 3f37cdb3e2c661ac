// Skips spaces and comments, noting whether a line ends among them, since that may stand for a semicolon.
#include "ts/lexer.h"

static const char *skip_line(const Lexer *lexer, const char *at) {
    for (;; at++) {
        at = skip_until(at, '\n', '\xe2');
        if (at == lexer->end || *at == '\n' || *at == '\r') return at;
        const char *after = at;
        if (is_line_separator(utf8_next(&after, lexer->end))) return at;
    }
}

static bool has_line_end(const char *at, const char *end) {
    while (at < end) {
        uint32_t c = utf8_next(&at, end);
        if (c == '\n' || c == '\r' || is_line_separator(c)) return true;
    }
    return false;
}

static const char *skip_block_comment(Lexer *lexer, const char *start) {
    const char *at = start + 2;
    do {
        at = at < lexer->end ? memchr(at + 1, '/', (size_t)(lexer->end - at - 1)) : NULL;
    } while (at && at[-1] != '*');
    if (!at) {
        fail_at(lexer, start, "this comment is never closed");
        return lexer->end;
    }
    if (!lexer->token.starts_line) lexer->token.starts_line = has_line_end(start, at);
    return at + 1;
}

const char *ts_skip_trivia(Lexer *lexer, const char *at) {
    for (;;) {
        while (*at == ' ') at++;
        unsigned char c = (unsigned char)*at;
        if (c > '/' && c < 0x80) return at;
        if (c >= '\t' && c <= '\r') {
            lexer->token.starts_line |= c == '\n' || c == '\r';
            at++;
        } else if (c == '/' && (at[1] == '/' || at[1] == '*')) {
            at = at[1] == '/' ? skip_line(lexer, at) : skip_block_comment(lexer, at);
        } else {
            if (c < 0x80) return at;
            const char *after = at;
            uint32_t character = utf8_next(&after, lexer->end);
            if (!is_wide_space(character)) return at;
            lexer->token.starts_line |= is_line_separator(character);
            at = after;
        }
    }
}

const char *ts_skip_shebang(const Lexer *lexer, const char *at) {
    return at[0] == '#' && at[1] == '!' ? skip_line(lexer, at) : at;
}
