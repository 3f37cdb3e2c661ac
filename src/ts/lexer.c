// Spaces, comments, names and punctuation. The text ends with a NUL, so looking one byte ahead is always safe.
#include "ts/lexer.h"

void ts_tag_keywords(Context *context) {
    static const char *const WORDS[] = {
#define X(name, text) text,
        TS_CONTEXTUAL_WORDS(X) TS_RESERVED_WORDS(X)
#undef X
    };
    for (unsigned i = 0; i < COUNT_OF(WORDS); i++)
        atoms_tag(&context->atoms, WORDS[i], TAG_TS_KEYWORD, (uint16_t)(TOKEN_IDENTIFIER + 1 + i));
}

const char *ts_token_spelling(TokenKind kind) {
    static const char *const SPELLINGS[TOKEN_KIND_COUNT] = {
#define X(name, text) [TOKEN_##name] = "`" text "`",
        TS_PUNCTUATION(X) TS_CONTEXTUAL_WORDS(X) TS_RESERVED_WORDS(X)
#undef X
    };
    return SPELLINGS[kind];
}

static void stop(Lexer *lexer, SyntaxError error) {
    if (!lexer->error.message) lexer->error = error;
    lexer->at = lexer->end;
    lexer->token.kind = TOKEN_END;
    lexer->token.op = JS_NONE;
}

void ts_fail(Lexer *lexer, Span span, const char *message) {
    stop(lexer, (SyntaxError){span, message, false});
}

void ts_expected(Lexer *lexer, const char *what) {
    stop(lexer, (SyntaxError){lexer->token.span, what, true});
}

static void fail_at(Lexer *lexer, const char *at, const char *message) {
    uint32_t position = position_of(lexer, at);
    ts_fail(lexer, (Span){position, position + 1}, message);
}

static bool is_line_separator(uint32_t c) {
    return c == 0x2028 || c == 0x2029;
}

static bool is_wide_space(uint32_t c) {
    return c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x202f || c == 0x205f || c == 0x3000 ||
           c == 0xfeff || is_line_separator(c);
}

static bool is_ascii_name_character(unsigned char c) {
    static const char TABLE[256] = "....................................x...........xxxxxxxxxx......"
                                   ".xxxxxxxxxxxxxxxxxxxxxxxxxx....x.xxxxxxxxxxxxxxxxxxxxxxxxxx.....";
    return TABLE[c] == 'x';
}

// Unicode's table of letters is larger than this parser. Ruling out its blocks of punctuation and symbols accepts
// every valid name, and still catches a pasted quotation mark or dash.
bool ts_is_name_character(uint32_t c) {
    if (c < 0x80) return is_ascii_name_character((unsigned char)c);
    if (c < 0xc0) return c == 0xaa || c == 0xb5 || c == 0xb7 || c == 0xba;
    if (c >= 0x2000 && c < 0x2070) return c == 0x200c || c == 0x200d || c == 0x203f || c == 0x2040 || c == 0x2054;
    bool is_symbol = c == 0xd7 || c == 0xf7 || (c >= 0x2190 && c < 0x2c00) || (c >= 0x1f000 && c < 0x1fb00);
    return !is_symbol && !is_wide_space(c) && c != 0xfffd;
}

static const char *skip_line(const Lexer *lexer, const char *at) {
    for (;; at++) {
        at += strcspn(at, "\n\r\xe2");
        if (at == lexer->end || *at == '\n' || *at == '\r') return at;
        const char *after = at;
        if (is_line_separator(utf8_next(&after, lexer->end))) return at;
    }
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
    if (memchr(start, '\n', (size_t)(at - start))) lexer->token.starts_line = true;
    return at + 1;
}

static inline const char *skip_trivia(Lexer *lexer, const char *at) {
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

void ts_skip_trivia(Lexer *lexer) {
    lexer->at = skip_trivia(lexer, lexer->at);
}

static bool scan_name_character(Lexer *lexer, uint32_t *character) {
    if (lexer->at == lexer->end) return false;
    if (lexer->at[0] != '\\' || lexer->at[1] != 'u') {
        *character = utf8_next(&lexer->at, lexer->end);
    } else {
        lexer->at += 2;
        if (!ts_scan_unicode_escape(lexer, character)) return false;
    }
    return ts_is_name_character(*character);
}

// A name with escapes or with letters outside ASCII, of which the plain part ends at lexer->at.
static void scan_unusual_name(Lexer *lexer, const char *start) {
    Buffer name = {.arena = &lexer->context->scratch};
    buffer_str(&name, (Str){start, (uint32_t)(lexer->at - start)});
    const char *end = lexer->at;
    for (uint32_t character; scan_name_character(lexer, &character); end = lexer->at) buffer_utf8(&name, character);
    lexer->at = end;
    lexer->token.name = intern(lexer->context, buffer_finish(&name));
}

static inline void scan_name(Lexer *lexer, const char *start, const char *at) {
    while (is_ascii_name_character((unsigned char)*at)) at++;
    lexer->at = at;
    if (*at == '\\' || (*at & 0x80))
        scan_unusual_name(lexer, start);
    else
        lexer->token.name = atoms_intern_padded(&lexer->context->atoms, (Str){start, (uint32_t)(at - start)});
}

static void scan_word(Lexer *lexer, const char *start) {
    scan_name(lexer, start, start);
    uint16_t keyword = lexer->token.name->tags[TAG_TS_KEYWORD];
    lexer->token.kind = keyword ? (uint8_t)keyword : TOKEN_IDENTIFIER;
    if (lexer->at == start) fail_at(lexer, start, "this character has no meaning here");
}

static void take(Lexer *lexer, int length, TokenKind kind) {
    lexer->at += length;
    lexer->token.kind = (uint8_t)kind;
}

static void take_comparison(Lexer *lexer, int length, JsOperator op) {
    lexer->token.op = (uint8_t)op;
    take(lexer, length, TOKEN_OPERATOR);
}

// An operator that a following `=` turns into an assignment.
static void take_operator(Lexer *lexer, int length, TokenKind kind, JsOperator op) {
    bool assigns = lexer->at[length] == '=';
    lexer->token.op = (uint8_t)op;
    take(lexer, length + assigns, assigns ? TOKEN_COMPOUND : kind);
}

// `*` or `**`, `&` or `&&`, `|` or `||`
static void take_single_or_double(Lexer *lexer, TokenKind kind, JsOperator single, JsOperator doubled) {
    if (lexer->at[1] == lexer->at[0])
        take_operator(lexer, 2, TOKEN_OPERATOR, doubled);
    else
        take_operator(lexer, 1, kind, single);
}

static void take_sign(Lexer *lexer, TokenKind kind, JsOperator op, TokenKind doubled) {
    if (lexer->at[1] == lexer->at[0])
        take(lexer, 2, doubled);
    else
        take_operator(lexer, 1, kind, op);
}

static void take_equality(Lexer *lexer, TokenKind alone, JsOperator loose, JsOperator strict) {
    if (lexer->at[1] != '=')
        take(lexer, 1, alone);
    else if (lexer->at[2] == '=')
        take_comparison(lexer, 3, strict);
    else
        take_comparison(lexer, 2, loose);
}

static void scan_dot(Lexer *lexer, const char *at) {
    if (is_digit(at[1]))
        ts_scan_number(lexer);
    else if (at[1] == '.' && at[2] == '.')
        take(lexer, 3, TOKEN_ELLIPSIS);
    else
        take(lexer, 1, TOKEN_DOT);
}

static void scan_question(Lexer *lexer, const char *at) {
    if (at[1] == '?')
        take_operator(lexer, 2, TOKEN_OPERATOR, JS_NULLISH);
    else if (at[1] == '.' && !is_digit(at[2]))
        take(lexer, 2, TOKEN_QUESTION_DOT);
    else
        take(lexer, 1, TOKEN_QUESTION);
}

static void scan_less(Lexer *lexer, const char *at) {
    if (at[1] == '<') {
        take_operator(lexer, 2, TOKEN_OPERATOR, JS_SHIFT_LEFT);
    } else if (at[1] == '=') {
        take_comparison(lexer, 2, JS_LESS_EQUAL);
    } else {
        lexer->token.op = JS_LESS;
        take(lexer, 1, TOKEN_LESS);
    }
}

static void scan_equals(Lexer *lexer, const char *at) {
    if (at[1] == '>')
        take(lexer, 2, TOKEN_ARROW);
    else
        take_equality(lexer, TOKEN_EQUALS, JS_EQUAL, JS_STRICT_EQUAL);
}

static void scan_private_name(Lexer *lexer, const char *at) {
    scan_name(lexer, at, at + 1);
    lexer->token.kind = TOKEN_PRIVATE_NAME;
    if (lexer->at == at + 1) fail_at(lexer, at, "expected a name after `#`");
}

static inline void scan(Lexer *lexer, const char *at) {
    switch (*at) {
    case '(': take(lexer, 1, TOKEN_OPEN_PAREN); break;
    case ')': take(lexer, 1, TOKEN_CLOSE_PAREN); break;
    case '[': take(lexer, 1, TOKEN_OPEN_BRACKET); break;
    case ']': take(lexer, 1, TOKEN_CLOSE_BRACKET); break;
    case '{': take(lexer, 1, TOKEN_OPEN_BRACE); break;
    case '}': take(lexer, 1, TOKEN_CLOSE_BRACE); break;
    case ',': take(lexer, 1, TOKEN_COMMA); break;
    case ';': take(lexer, 1, TOKEN_SEMICOLON); break;
    case ':': take(lexer, 1, TOKEN_COLON); break;
    case '@': take(lexer, 1, TOKEN_AT); break;
    case '~': take(lexer, 1, TOKEN_TILDE); break;
    case '>': take(lexer, 1, TOKEN_GREATER); break;
    case '<': scan_less(lexer, at); break;
    case '.': scan_dot(lexer, at); break;
    case '?': scan_question(lexer, at); break;
    case '=': scan_equals(lexer, at); break;
    case '!': take_equality(lexer, TOKEN_BANG, JS_NOT_EQUAL, JS_STRICT_NOT_EQUAL); break;
    case '+': take_sign(lexer, TOKEN_PLUS, JS_ADD, TOKEN_INCREMENT); break;
    case '-': take_sign(lexer, TOKEN_MINUS, JS_SUBTRACT, TOKEN_DECREMENT); break;
    case '*': take_single_or_double(lexer, TOKEN_STAR, JS_MULTIPLY, JS_POWER); break;
    case '&': take_single_or_double(lexer, TOKEN_AMPERSAND, JS_BIT_AND, JS_AND); break;
    case '|': take_single_or_double(lexer, TOKEN_BAR, JS_BIT_OR, JS_OR); break;
    case '/': take_operator(lexer, 1, TOKEN_SLASH, JS_DIVIDE); break;
    case '%': take_operator(lexer, 1, TOKEN_OPERATOR, JS_REMAINDER); break;
    case '^': take_operator(lexer, 1, TOKEN_OPERATOR, JS_BIT_XOR); break;
    case '#': scan_private_name(lexer, at); break;
    case '`': ts_scan_template(lexer); break;
    case '"':
    case '\'': ts_scan_string(lexer); break;
    default:
        if (is_digit(*at))
            ts_scan_number(lexer);
        else if (at != lexer->end)
            scan_word(lexer, at);
    }
}

void ts_next(Lexer *lexer) {
    Token *token = &lexer->token;
    lexer->previous_end = token->span.end;
    token->kind = TOKEN_END;
    token->op = JS_NONE;
    token->starts_line = token->has_point = false;
    const char *start = lexer->at = skip_trivia(lexer, lexer->at);
    token->span.start = position_of(lexer, start);
    scan(lexer, start);
    token->span.end = token->span.start + (uint32_t)(lexer->at - start);
}

Token ts_peek(const Lexer *lexer) {
    Lexer ahead = *lexer;
    ts_next(&ahead);
    return ahead.token;
}

Lexer ts_lexer(Context *context, const Source *source) {
    Lexer lexer = {context, source, .at = source->text.data, .end = source->text.data + source->text.length};
    if (str_starts_with(source->text, "#!")) lexer.at = skip_line(&lexer, lexer.at);
    lexer.token.span.end = source->base;
    ts_next(&lexer);
    return lexer;
}

void ts_rescan_greater(Lexer *lexer) {
    const char *at = lexer->at = text_at(lexer, lexer->token.span.start);
    if (at[1] == '>' && at[2] == '>')
        take_operator(lexer, 3, TOKEN_OPERATOR, JS_SHIFT_RIGHT_UNSIGNED);
    else if (at[1] == '>')
        take_operator(lexer, 2, TOKEN_OPERATOR, JS_SHIFT_RIGHT);
    else if (at[1] == '=')
        take_comparison(lexer, 2, JS_GREATER_EQUAL);
    else
        take_comparison(lexer, 1, JS_GREATER);
    lexer->token.span.end = position_of(lexer, lexer->at);
}

void ts_rescan_less(Lexer *lexer) {
    lexer->token.kind = TOKEN_LESS;
    lexer->token.span.end = lexer->token.span.start + 1;
    lexer->at = text_at(lexer, lexer->token.span.end);
}
