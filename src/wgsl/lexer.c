// Text to tokens. Template lists are found on the way, as the specification's discovery algorithm finds them: a `<`
// after a name is a candidate until a `>` at the same depth closes it, or something that no template holds drops it.
#include "wgsl/token.h"

#include "base/diagnostic.h"
#include "base/number.h"
#include "ir/reserved.h"

#include <math.h>
#include <stdlib.h>

static const char *const SPELLINGS[TOKEN_KIND_COUNT] = {
    // clang-format off
    [TOKEN_AND_AND] = "&&", "||", "!", "~", "++", "--", "=", "->", "@", ":", ",", ".", ";", "_", "{", "}", "[", "]",
    "(", ")", "<", ">",
    [TOKEN_ALIAS] = "alias", "const", "const_assert", "fn", "override", "struct", "var", "break", "case", "continue",
    "continuing", "default", "diagnostic", "discard", "else", "enable", "false", "for", "if", "let", "loop",
    "requires", "return", "switch", "true", "while",
    // clang-format on
};

typedef struct {
    uint32_t token, depth;
} Candidate;

typedef struct {
    Types *types;
    Arena *arena;
    const WgslText *text;
    const char *start, *at, *end; // `start` is the current token's
    Tokens tokens;
    Vec(Candidate) candidates;
    uint32_t depth; // of parentheses and brackets
    bool has_failed;
} Lexer;

const char *wgsl_token_text(TokenKind kind) {
    return SPELLINGS[kind];
}

bool wgsl_tag_keywords(Context *context) {
    if (intern_text(context, SPELLINGS[TOKEN_FN])->tags[TAG_WGSL_KEYWORD]) return false;
    for (TokenKind kind = TOKEN_ALIAS; kind < TOKEN_KIND_COUNT; kind++)
        atoms_tag(&context->atoms, SPELLINGS[kind], TAG_WGSL_KEYWORD, (uint16_t)kind);
    return true;
}

static Span current_span(const Lexer *l) {
    const WgslText *text = l->text;
    if (!text->is_exact) return text->span;
    return (Span){text->span.start + (uint32_t)(l->start - text->text.data),
                  text->span.start + (uint32_t)(l->at - text->text.data)};
}

static void reject(Lexer *l, const char *message) {
    report_error(l->types->context, current_span(l), "%s", message);
    l->has_failed = true;
    l->at = l->end;
}

static inline Token *add(Lexer *l, TokenKind kind) {
    vec_push(l->arena, &l->tokens, (Token){.kind = kind, .span = current_span(l)});
    return &vec_last(&l->tokens);
}

static bool take(Lexer *l, char c) {
    if (*l->at != c) return false;
    l->at++;
    return true;
}

// ---- Blanks and comments

static bool is_line_break(uint32_t c) {
    return (c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

static void skip_line_comment(Lexer *l) {
    for (;;) {
        l->at += strcspn(l->at, "\n\v\f\r\xc2\xe2");
        if (!*l->at || is_line_break(utf8_next(&l->at, l->end))) return;
    }
}

static void skip_block_comment(Lexer *l) {
    const char *at = l->at;
    for (uint32_t depth = 1; depth; at++) {
        at += strcspn(at, "/*");
        if (!*at) {
            reject(l, at == l->end ? "this comment is never closed" : "this comment holds a NUL character");
            return;
        }
        if (at[1] != (*at == '/' ? '*' : '/')) continue;
        depth = *at++ == '/' ? depth + 1 : depth - 1;
    }
    l->at = at;
}

// ---- Names

static inline bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

// TypeGPU's externals may have a `$` in their names.
static bool take_unusual_letter(Lexer *l, NameClass least) {
    if ((unsigned char)*l->at < 0x80) return l->text->look_up && take(l, '$');
    const char *next = l->at;
    if (wgsl_name_class(utf8_next(&next, l->end)) < least) return false;
    l->at = next;
    return true;
}

static void read_name(Lexer *l) {
    do {
        const char *at = l->at;
        while (is_letter(*at) || is_digit(*at)) at++;
        l->at = at;
    } while (take_unusual_letter(l, CONTINUES_NAMES));
    Str text = {l->start, (uint32_t)(l->at - l->start)};
    if (str_equal(text, STR("_"))) {
        add(l, TOKEN_UNDERSCORE);
        return;
    }
    Context *context = l->types->context;
    const Atom *name = l->end - l->start >= SHORT_NAME ? atoms_intern_padded(&context->atoms, text) : NULL;
    if (!name) name = intern(context, text);
    uint16_t tag = name->tags[TAG_WGSL_KEYWORD];
    add(l, tag && tag < FIRST_TYPE_TAG ? (TokenKind)tag : TOKEN_NAME)->name = name;
}

static void read_unusual(Lexer *l) {
    l->at = l->start;
    if (take_unusual_letter(l, STARTS_NAMES)) {
        read_name(l);
        return;
    }
    uint32_t c = utf8_next(&l->at, l->end);
    if (is_line_break(c) || c == 0x200e || c == 0x200f) return;
    Context *context = l->types->context;
    reject(l, text_format(&context->arena,
                          c > ' ' && c < 0x7f ? "WGSL has no use for `%c`" : "WGSL has no use for U+%04X", c));
    if (c == '?') add_help(context, vec_last(&context->diagnostics), "write `select(if_false, if_true, condition)`");
    if (c == '#') add_help(context, vec_last(&context->diagnostics), "WGSL has no preprocessor: run yours first");
}

// ---- Numbers

static int digit_value(char c, int base) {
    if (is_digit(c)) return c - '0';
    return base == 16 && (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

// Below this, another digit still fits.
static const uint64_t DIGITS_LIMIT = (uint64_t)1 << 60;

// The number is `digits * base^shift * (2 or 10)^exponent`.
typedef struct {
    int base;
    uint64_t digits;
    int64_t shift, exponent;
    bool has_point, has_exponent;
} Number;

static inline void read_digits(Lexer *l, Number *number, int base) {
    const char *at = l->at;
    uint64_t digits = number->digits;
    int digit;
    for (; digits < DIGITS_LIMIT && (digit = digit_value(*at, base)) >= 0; at++)
        digits = digits * (uint64_t)base + (uint64_t)digit;
    if (number->has_point) number->shift -= at - l->at;
    // A digit that does not fit can only break a tie.
    for (; (digit = digit_value(*at, base)) >= 0; at++) {
        digits |= digit != 0;
        number->shift += !number->has_point;
    }
    number->digits = digits;
    l->at = at;
}

static inline void read_mantissa(Lexer *l, Number *number, int base) {
    number->base = base;
    read_digits(l, number, base);
    number->has_point = take(l, '.');
    if (number->has_point) read_digits(l, number, base);
}

static void read_exponent(Lexer *l, Number *number) {
    if ((*l->at | 0x20) != (number->base == 16 ? 'p' : 'e')) return;
    const char *at = l->at + 1;
    bool is_negative = *at == '-';
    at += is_negative || *at == '+';
    if (!is_digit(*at)) return;
    for (; is_digit(*at); at++)
        if (number->exponent < INT32_MAX) number->exponent = number->exponent * 10 + (*at - '0');
    if (is_negative) number->exponent = -number->exponent;
    number->has_exponent = true;
    l->at = at;
}

static const Constant *integer_literal(Lexer *l, const Number *number) {
    TypeKind kind = take(l, 'i') ? TYPE_I32 : take(l, 'u') ? TYPE_U32 : TYPE_ABSTRACT_INT;
    uint64_t most = kind == TYPE_I32 ? INT32_MAX : kind == TYPE_U32 ? UINT32_MAX : INT64_MAX;
    if (number->shift || number->digits > most) return NULL;
    return constant_integer(l->types, type_scalar(l->types, kind), (int64_t)number->digits);
}

static double float_value(const Lexer *l, const Number *number) {
    enum { BEYOND_ANY_DOUBLE = 4096 };
    int64_t exponent = number->shift * (number->base == 16 ? 4 : 1) + number->exponent;
    if (llabs(exponent) > BEYOND_ANY_DOUBLE) exponent = exponent < 0 ? -BEYOND_ANY_DOUBLE : BEYOND_ANY_DOUBLE;
    if (number->base == 16) return ldexp((double)number->digits, (int)exponent);
    if (number->digits < DIGITS_LIMIT) return number_from_decimal((Decimal){number->digits, (int)exponent});
    return number_parse_decimal((Str){l->start, (uint32_t)(l->at - l->start)});
}

// Tables of weights are mostly negative floats in lists. Taking the sign here saves each an operation and a constant.
static bool take_back_sign(Lexer *l) {
    if (l->tokens.count < 2 || l->start[-1] != '-') return false;
    const Token *sign = &vec_last(&l->tokens);
    if (sign->kind != TOKEN_OPERATOR || (sign[-1].kind != TOKEN_COMMA && sign[-1].kind != TOKEN_OPEN_PAREN))
        return false;
    l->tokens.count--;
    l->start--;
    return true;
}

static const Constant *float_literal(Lexer *l, const Number *number) {
    double value = float_value(l, number);
    if (take_back_sign(l)) value = -value;
    TypeKind kind = take(l, 'f') ? TYPE_F32 : take(l, 'h') ? TYPE_F16 : TYPE_ABSTRACT_FLOAT;
    const Constant *constant = constant_real(l->types, type_scalar(l->types, kind), value);
    return constant && (number->base == 10 || constant->real == value) ? constant : NULL;
}

static bool starts_hexadecimal(const char *at) {
    return at[0] == '0' && (at[1] | 0x20) == 'x' && digit_value(at[2 + (at[2] == '.')], 16) >= 0;
}

static void read_number(Lexer *l) {
    Number number = {0};
    bool is_hexadecimal = starts_hexadecimal(l->start);
    l->at = l->start + (is_hexadecimal ? 2 : 0);
    if (is_hexadecimal)
        read_mantissa(l, &number, 16);
    else
        read_mantissa(l, &number, 10);
    read_exponent(l, &number);
    bool is_whole = !number.has_point && !number.has_exponent;
    bool is_float = !is_whole || (number.base == 10 && (*l->at == 'f' || *l->at == 'h'));
    bool is_padded = is_whole && l->start[0] == '0' && is_digit(l->start[1]);
    const Constant *constant = is_float ? float_literal(l, &number) : integer_literal(l, &number);
    if (is_padded)
        reject(l, "a whole number cannot start with 0");
    else if (!constant)
        reject(l, "this number does not fit its type");
    else
        add(l, TOKEN_LITERAL)->constant = constant;
}

// ---- Punctuation

static void drop_candidates(Lexer *l, uint32_t depth) {
    while (l->candidates.count && vec_last(&l->candidates).depth >= depth) l->candidates.count--;
}

// For a token that no expression holds.
static Token *add_boundary(Lexer *l, TokenKind kind) {
    l->candidates.count = l->depth = 0;
    return add(l, kind);
}

static void add_operator(Lexer *l, Op op) {
    add(l, TOKEN_OPERATOR)->op = op;
}

static void add_assignable(Lexer *l, Op op) {
    (take(l, '=') ? add_boundary(l, TOKEN_COMPOUND) : add(l, TOKEN_OPERATOR))->op = op;
}

static void read_less(Lexer *l) {
    if (take(l, '<')) {
        add_assignable(l, OP_SHIFT_LEFT);
        return;
    }
    Op op = take(l, '=') ? OP_LESS_EQUAL : OP_LESS;
    TokenKind previous = l->tokens.count ? vec_last(&l->tokens).kind : TOKEN_END;
    if (op == OP_LESS && (previous == TOKEN_NAME || previous == TOKEN_VAR))
        vec_push(l->arena, &l->candidates, (Candidate){l->tokens.count, l->depth});
    add_operator(l, op);
}

static void read_greater(Lexer *l) {
    if (l->candidates.count && vec_last(&l->candidates).depth == l->depth) {
        l->tokens.items[l->candidates.items[--l->candidates.count].token].kind = TOKEN_OPEN_TEMPLATE;
        add(l, TOKEN_CLOSE_TEMPLATE);
    } else if (take(l, '>')) {
        add_assignable(l, OP_SHIFT_RIGHT);
    } else {
        add_operator(l, take(l, '=') ? OP_GREATER_EQUAL : OP_GREATER);
    }
}

// `+`, `-`, `&` or `|`, which mean something else when doubled.
static void read_doubling(Lexer *l, Op op, TokenKind doubled) {
    if (!take(l, *l->start)) {
        add_assignable(l, op);
        return;
    }
    if (doubled == TOKEN_AND_AND || doubled == TOKEN_OR_OR) drop_candidates(l, l->depth);
    add(l, doubled);
}

static void read_minus(Lexer *l) {
    if (take(l, '>'))
        add(l, TOKEN_ARROW);
    else
        read_doubling(l, OP_SUBTRACT, TOKEN_DECREMENT);
}

static void read_slash(Lexer *l) {
    if (take(l, '/'))
        skip_line_comment(l);
    else if (take(l, '*'))
        skip_block_comment(l);
    else
        add_assignable(l, OP_DIVIDE);
}

static void read_equals_or_bang(Lexer *l) {
    if (take(l, '='))
        add_operator(l, *l->start == '=' ? OP_EQUAL : OP_NOT_EQUAL);
    else if (*l->start == '=')
        add_boundary(l, TOKEN_ASSIGN);
    else
        add(l, TOKEN_BANG);
}

static void add_opening(Lexer *l, TokenKind kind) {
    l->depth++;
    add(l, kind);
}

static void add_closing(Lexer *l, TokenKind kind) {
    drop_candidates(l, l->depth);
    l->depth -= l->depth > 0;
    add(l, kind);
}

static void read_other(Lexer *l, char c) {
    if (is_letter(c))
        read_name(l);
    else if (is_digit(c) || (c == '.' && is_digit(*l->at)))
        read_number(l);
    else if (c == '.')
        add(l, TOKEN_DOT);
    else
        read_unusual(l);
}

static void read_token(Lexer *l) {
    char c = *l->at++;
    switch (c) {
    case '(': add_opening(l, TOKEN_OPEN_PAREN); break;
    case '[': add_opening(l, TOKEN_OPEN_BRACKET); break;
    case ')': add_closing(l, TOKEN_CLOSE_PAREN); break;
    case ']': add_closing(l, TOKEN_CLOSE_BRACKET); break;
    case '{': add_boundary(l, TOKEN_OPEN_BRACE); break;
    case '}': add_boundary(l, TOKEN_CLOSE_BRACE); break;
    case ';': add_boundary(l, TOKEN_SEMICOLON); break;
    case ':': add_boundary(l, TOKEN_COLON); break;
    case ',': add(l, TOKEN_COMMA); break;
    case '@': add(l, TOKEN_AT); break;
    case '~': add(l, TOKEN_TILDE); break;
    case '*': add_assignable(l, OP_MULTIPLY); break;
    case '%': add_assignable(l, OP_REMAINDER); break;
    case '^': add_assignable(l, OP_XOR); break;
    case '+': read_doubling(l, OP_ADD, TOKEN_INCREMENT); break;
    case '&': read_doubling(l, OP_AND, TOKEN_AND_AND); break;
    case '|': read_doubling(l, OP_OR, TOKEN_OR_OR); break;
    case '-': read_minus(l); break;
    case '/': read_slash(l); break;
    case '<': read_less(l); break;
    case '>': read_greater(l); break;
    case '=':
    case '!': read_equals_or_bang(l); break;
    default: read_other(l, c);
    }
}

Tokens wgsl_tokenize(Types *types, Arena *arena, const WgslText *text) {
    Lexer l = {types, arena, text, .at = text->text.data, .end = text->text.data + text->text.length};
    l.tokens.capacity = text->text.length / 2 + 4; // seldom outgrown, and what stays untouched costs nothing
    l.tokens.items = arena_take(arena, l.tokens.capacity * sizeof(Token));
    for (;;) {
        const char *at = l.at;
        while (*at == ' ' || (*at >= '\t' && *at <= '\r')) at++;
        l.start = l.at = at;
        if (at == l.end) break;
        read_token(&l);
    }
    add(&l, TOKEN_END);
    return l.has_failed ? (Tokens){0} : l.tokens;
}
