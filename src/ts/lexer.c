// Plain words and punctuation, and the choice of what scans any other token. The text ends with a NUL, so looking one
// byte ahead is always safe.
#include "ts/lexer.h"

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
    lexer->token.name = intern(lexer->context, STR("")); // the rule that failed may still take it for a name
}

void ts_fail(Lexer *lexer, Span span, const char *message) {
    stop(lexer, (SyntaxError){span, message, false});
}

void ts_expected(Lexer *lexer, const char *what) {
    stop(lexer, (SyntaxError){lexer->token.span, what, true});
}

// ---- Names

// `x` for a character of a name, and `.` for what surely ends one. A backslash may start an escape.
static const char NAME_BYTES[256] = "....................................x...........xxxxxxxxxx......"
                                    ".xxxxxxxxxxxxxxxxxxxxxxxxxx.?..x.xxxxxxxxxxxxxxxxxxxxxxxxxx.....";

static inline bool is_ascii_name_character(char c) {
    return NAME_BYTES[(unsigned char)c] == 'x';
}

static inline bool ends_name(char c) {
    return NAME_BYTES[(unsigned char)c] == '.';
}

static inline void scan_name(Lexer *lexer, const char *start, const char *at) {
    while (is_ascii_name_character(*at)) at += 1 + count_word_bytes(at + 1);
    lexer->at = at;
    if (!ends_name(*at))
        ts_scan_unusual_name(lexer, start);
    else
        lexer->token.name = atoms_intern_padded(&lexer->context->atoms, (Str){start, (uint32_t)(at - start)});
}

static inline uint8_t kind_of_word(const Atom *word) {
    return (uint8_t)(TOKEN_IDENTIFIER + word->tags[TAG_TS_KEYWORD]);
}

static void scan_word(Lexer *lexer, const char *start) {
    scan_name(lexer, start, start);
    lexer->token.kind = kind_of_word(lexer->token.name);
    if (lexer->at == start) fail_at(lexer, start, "this character has no meaning here");
}

// ---- Punctuation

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

// What a byte may add itself to, when it follows that directly.
enum { JOINS_OPERATOR = 1, JOINS_DOT = 2 };

// The token that a byte is alone, unless the next byte joins it.
typedef struct {
    uint8_t kind, op, joined_by, joins;
} ByteClass;

// clang-format off
#define DIGIT(c) [c] = {.joins = JOINS_DOT}
static const ByteClass BYTES[256] = {
    ['('] = {TOKEN_OPEN_PAREN}, [')'] = {TOKEN_CLOSE_PAREN}, ['['] = {TOKEN_OPEN_BRACKET}, [']'] = {TOKEN_CLOSE_BRACKET},
    ['{'] = {TOKEN_OPEN_BRACE}, ['}'] = {TOKEN_CLOSE_BRACE}, [','] = {TOKEN_COMMA}, [';'] = {TOKEN_SEMICOLON},
    [':'] = {TOKEN_COLON}, ['@'] = {TOKEN_AT}, ['~'] = {TOKEN_TILDE}, ['>'] = {TOKEN_GREATER, .joins = JOINS_OPERATOR},
    ['.'] = {TOKEN_DOT, JS_NONE, JOINS_DOT, JOINS_DOT},
    ['='] = {TOKEN_EQUALS, JS_NONE, JOINS_OPERATOR, JOINS_OPERATOR},
    ['!'] = {TOKEN_BANG, JS_NONE, JOINS_OPERATOR},
    ['+'] = {TOKEN_PLUS, JS_ADD, JOINS_OPERATOR, JOINS_OPERATOR},
    ['-'] = {TOKEN_MINUS, JS_SUBTRACT, JOINS_OPERATOR, JOINS_OPERATOR},
    ['*'] = {TOKEN_STAR, JS_MULTIPLY, JOINS_OPERATOR, JOINS_OPERATOR},
    ['/'] = {TOKEN_SLASH, JS_DIVIDE, JOINS_OPERATOR, JOINS_OPERATOR},
    ['<'] = {TOKEN_LESS, JS_LESS, JOINS_OPERATOR, JOINS_OPERATOR},
    DIGIT('0'), DIGIT('1'), DIGIT('2'), DIGIT('3'), DIGIT('4'), DIGIT('5'), DIGIT('6'), DIGIT('7'), DIGIT('8'), DIGIT('9'),
};
// clang-format on

static inline void scan(Lexer *lexer, const char *at) {
    switch (*at) {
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

static OUT_OF_LINE void scan_any_token(Lexer *lexer, const char *at) {
    Token *token = &lexer->token;
    at = lexer->at = ts_skip_trivia(lexer, at);
    token->span.start = position_of(lexer, at);
    ByteClass class = BYTES[(unsigned char)*at];
    if (class.kind && !class.joined_by)
        take(lexer, 1, class.kind);
    else
        scan(lexer, at);
    token->span.end = position_of(lexer, lexer->at);
}

// ---- Short cuts, for the commonest tokens

static inline void end_token(Lexer *lexer, const char *start, const char *end, uint8_t kind) {
    lexer->at = end;
    lexer->token.kind = kind;
    lexer->token.span = (Span){position_of(lexer, start), position_of(lexer, end)};
}

static inline void name_token(Lexer *lexer, const Atom *word) {
    lexer->token.name = word;
    lexer->token.kind = kind_of_word(word);
}

static OUT_OF_LINE void name_token_anew(Lexer *lexer, const char *start, size_t length) {
    name_token(lexer, atoms_intern_short(&lexer->context->atoms, short_name_of(start, length), (uint32_t)length));
}

static OUT_OF_LINE void next_long_word(Lexer *lexer, const char *start, const char *at) {
    scan_name(lexer, start, at);
    end_token(lexer, start, lexer->at, kind_of_word(lexer->token.name));
}

static inline ALWAYS void next_word(Lexer *lexer, const char *start) {
    size_t length = count_word_bytes(start);
    if (length == SHORT_NAME || !ends_name(start[length])) {
        next_long_word(lexer, start, start + length);
        return;
    }
    ShortName name = short_name_of(start, length);
    lexer->at = start + length;
    lexer->token.span = (Span){position_of(lexer, start), position_of(lexer, start) + (uint32_t)length};
    const Atom *word = atoms_glance(&lexer->context->atoms, name, (uint32_t)length);
    if (word)
        name_token(lexer, word);
    else
        name_token_anew(lexer, start, length);
}

static OUT_OF_LINE void next_string(Lexer *lexer, const char *quote) {
    const char *end = skip_until(quote + 1, *quote, '\\');
    if (*end != *quote) {
        scan_any_token(lexer, quote);
        return;
    }
    end_token(lexer, quote, end + 1, TOKEN_STRING);
    lexer->token.name = atoms_intern_padded(&lexer->context->atoms, (Str){quote + 1, (uint32_t)(end - quote - 1)});
}

static OUT_OF_LINE void next_number(Lexer *lexer, const char *at) {
    lexer->at = at;
    lexer->token.span.start = position_of(lexer, at);
    ts_scan_number(lexer);
    lexer->token.span.end = position_of(lexer, lexer->at);
}

// Nine tokens in ten are a plain word or one character, after nothing but spaces and line feeds. Those call nothing.
void ts_next(Lexer *lexer) {
    const char *at = lexer->at;
    Token *token = &lexer->token;
    lexer->previous_end = token->span.end;
    token->kind = TOKEN_END;
    token->op = JS_NONE;
    token->starts_line = token->has_point = false;
    while (*at == ' ') at++;
    for (; *at == '\n'; token->starts_line = true) at += 1 + count_spaces(at + 1);
    if (is_letter(*at)) {
        next_word(lexer, at);
        return;
    }
    const ByteClass *class = &BYTES[(unsigned char)*at];
    if (class->kind && !(class->joined_by & BYTES[(unsigned char)at[1]].joins)) {
        token->op = class->op;
        end_token(lexer, at, at + 1, class->kind);
    } else if (is_digit(*at)) {
        next_number(lexer, at);
    } else if (*at == '\'' || *at == '"') {
        next_string(lexer, at);
    } else {
        scan_any_token(lexer, at);
    }
}

void ts_next_after_dot(Lexer *lexer) {
    next_word(lexer, lexer->at + 1);
}

Token ts_peek(const Lexer *lexer) {
    Lexer ahead = *lexer;
    ts_next(&ahead);
    return ahead.token;
}

Lexer ts_lexer(Context *context, const Source *source) {
    Lexer lexer = {context, source, .at = source->text.data, .end = source->text.data + source->text.length};
    lexer.origin = (uintptr_t)source->text.data - source->base;
    lexer.at = ts_skip_shebang(&lexer, lexer.at);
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
