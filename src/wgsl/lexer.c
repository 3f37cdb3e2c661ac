// Text to tokens. Template lists are found on the way, as the specification's discovery algorithm finds them: a `<`
// after a name is a candidate until a `>` at the same depth closes it, or something that no template holds drops it.
#include "wgsl/token.h"

#include "base/diagnostic.h"
#include "base/scan.h"
#include "ir/reserved.h"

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

// Each function that reads a token is given where it starts, and gives where it ends.
typedef struct {
    Context *context;
    Arena *arena;
    const WgslText *text;
    const char *end;
    uintptr_t origin; // the address of position 0, were the text that long
    Token *first, *next, *limit;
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

static Span span_between(const Lexer *l, const char *start, const char *end) {
    return (Span){(uint32_t)((uintptr_t)start - l->origin), (uint32_t)((uintptr_t)end - l->origin)};
}

static Span place_in_file(const WgslText *text, Span span) {
    if (!text->places) return text->is_exact ? span : text->span;
    uint32_t first = span.start - text->span.start, last = smaller(span.end - text->span.start, text->text.length);
    return (Span){text->places[first].start, text->places[last > first ? last - 1 : first].end};
}

static const char *reject(Lexer *l, const char *start, const char *end, const char *message) {
    report_error(l->context, place_in_file(l->text, span_between(l, start, end)), "%s", message);
    l->has_failed = true;
    return l->end;
}

// There is room for it: see wgsl_tokenize.
static inline ALWAYS const char *add(Lexer *l, const char *start, uint16_t length, TokenKind kind, Op op) {
    *l->next++ = (Token){(uint8_t)kind, .length = length, .start = span_between(l, start, start).start, .op = op};
    return start + length;
}

static TokenKind previous_kind(const Lexer *l) {
    return l->next > l->first ? l->next[-1].kind : TOKEN_END;
}

// ---- Blanks and comments

static bool is_line_break(uint32_t c) {
    return (c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

static const char *skip_line_comment(const Lexer *l, const char *at) {
    for (;;) {
        at = skip_until(at, '\xc2', '\xe2');
        if (!*at || *at == '\n' || is_line_break(utf8_next(&at, l->end))) return at;
    }
}

static const char *skip_block_comment(Lexer *l, const char *start) {
    const char *at = start + 2;
    for (uint32_t depth = 1; depth; at++) {
        at += strcspn(at, "/*");
        if (at == l->end) return reject(l, start, start + 2, "this comment is never closed");
        if (!*at) return reject(l, start, start + 2, "this comment holds a NUL character");
        if (at[1] != (*at == '/' ? '*' : '/')) continue;
        depth = *at++ == '/' ? depth + 1 : depth - 1;
    }
    return at;
}

// ---- Names

static inline const char *add_word(Lexer *l, const char *start, const char *end, const Atom *word) {
    uint16_t tag = word->tags[TAG_WGSL_KEYWORD];
    *l->next = (Token){tag && tag < FIRST_TYPE_TAG ? (uint8_t)tag : TOKEN_NAME, .name = word};
    place_token(l->next++, span_between(l, start, end));
    return end;
}

// TypeGPU's externals may have a `$` in their names.
static const char *skip_unusual_letter(const Lexer *l, const char *at, NameClass least) {
    if ((unsigned char)*at < 0x80) return at + (*at == '$' && l->text->look_up);
    const char *next = at;
    return wgsl_name_class(utf8_next(&next, l->end)) < least ? at : next;
}

// Goes on from `at`.
static OUT_OF_LINE const char *read_any_name(Lexer *l, const char *start, const char *at) {
    for (const char *before = NULL; at != before;) {
        before = at;
        at = skip_unusual_letter(l, at + count_word_bytes(at), CONTINUES_NAMES);
    }
    if (at == start + 1 && *start == '_') return add(l, start, 1, TOKEN_UNDERSCORE, OP_NONE);
    return add_word(l, start, at, intern(l->context, (Str){start, (uint32_t)(at - start)}));
}

static inline ALWAYS const char *read_name(Lexer *l, const char *start) {
    uint32_t length = count_word_bytes(start);
    const char *end = start + length;
    if (length == SHORT_NAME || *end & 0x80 || *end == '$') return read_any_name(l, start, end);
    Atoms *atoms = &l->context->atoms;
    const Atom *word = atoms_glance(atoms, short_name_of(start, length), length);
    return add_word(l, start, end, word ? word : atoms_intern_padded(atoms, (Str){start, length}));
}

static OUT_OF_LINE const char *read_unusual(Lexer *l, const char *start) {
    const char *at = skip_unusual_letter(l, start, STARTS_NAMES);
    if (at != start) return read_any_name(l, start, at);
    uint32_t c = utf8_next(&at, l->end);
    if (is_line_break(c) || c == 0x200e || c == 0x200f) return at;
    Context *context = l->context;
    const char *format = c > ' ' && c < 0x7f ? "WGSL has no use for `%c`" : "WGSL has no use for U+%04X";
    reject(l, start, at, text_format(&context->arena, format, c));
    if (c == '?') add_help(context, vec_last(&context->diagnostics), "write `select(if_false, if_true, condition)`");
    if (c == '#') add_help(context, vec_last(&context->diagnostics), "WGSL has no preprocessor: run yours first");
    return l->end;
}

// ---- Numbers

static inline ALWAYS const char *read_number(Lexer *l, const char *start) {
    const char *end = start;
    *l->next = (Token){TOKEN_LITERAL};
    const char *objection = wgsl_scan_number(&end, l->next);
    place_token(l->next++, span_between(l, start, end));
    return objection ? reject(l, start, end, objection) : end;
}

// Tables of weights are half negative numbers. Taking the sign here saves each an operation and a constant.
static inline const char *read_negative_number(Lexer *l, const char *sign) {
    const char *end = read_number(l, sign + 1);
    Token *literal = l->next - 1;
    if (l->has_failed) return end;
    if (literal->scalar == TYPE_U32) { // which has no negation
        l->next--;
        return add(l, sign, 1, TOKEN_OPERATOR, OP_SUBTRACT);
    }
    if (is_real_literal(literal))
        literal->real = -literal->real;
    else
        literal->integer = -literal->integer;
    place_token(literal, span_between(l, sign, end));
    return end;
}

// ---- Punctuation

static inline void drop_candidates(Lexer *l, uint32_t depth) {
    while (l->candidates.count && vec_last(&l->candidates).depth >= depth) l->candidates.count--;
}

// For a token that no expression holds.
static inline const char *add_boundary(Lexer *l, const char *at, uint16_t length, TokenKind kind, Op op) {
    l->candidates.count = l->depth = 0;
    return add(l, at, length, kind, op);
}

// An operator that a following `=` turns into an assignment.
static inline const char *add_assignable(Lexer *l, const char *at, uint16_t length, Op op) {
    if (at[length] == '=') return add_boundary(l, at, length + 1, TOKEN_COMPOUND, op);
    return add(l, at, length, TOKEN_OPERATOR, op);
}

static const char *read_less(Lexer *l, const char *at) {
    if (at[1] == '<') return add_assignable(l, at, 2, OP_SHIFT_LEFT);
    if (at[1] == '=') return add(l, at, 2, TOKEN_OPERATOR, OP_LESS_EQUAL);
    if (previous_kind(l) == TOKEN_NAME || previous_kind(l) == TOKEN_VAR)
        vec_push(l->arena, &l->candidates, (Candidate){(uint32_t)(l->next - l->first), l->depth});
    return add(l, at, 1, TOKEN_OPERATOR, OP_LESS);
}

static const char *read_greater(Lexer *l, const char *at) {
    if (l->candidates.count && vec_last(&l->candidates).depth == l->depth) {
        l->first[l->candidates.items[--l->candidates.count].token].kind = TOKEN_OPEN_TEMPLATE;
        return add(l, at, 1, TOKEN_CLOSE_TEMPLATE, OP_NONE);
    }
    if (at[1] == '>') return add_assignable(l, at, 2, OP_SHIFT_RIGHT);
    return at[1] == '=' ? add(l, at, 2, TOKEN_OPERATOR, OP_GREATER_EQUAL) : add(l, at, 1, TOKEN_OPERATOR, OP_GREATER);
}

// `+`, `-`, `&` or `|`, which mean something else when doubled.
static inline const char *read_doubling(Lexer *l, const char *at, Op op, TokenKind doubled) {
    if (at[1] != at[0]) return add_assignable(l, at, 1, op);
    if (doubled == TOKEN_AND_AND || doubled == TOKEN_OR_OR) drop_candidates(l, l->depth);
    return add(l, at, 2, doubled, OP_NONE);
}

static inline const char *read_minus(Lexer *l, const char *at) {
    if (is_digit(at[1]) && (previous_kind(l) == TOKEN_COMMA || previous_kind(l) == TOKEN_OPEN_PAREN))
        return read_negative_number(l, at);
    return at[1] == '>' ? add(l, at, 2, TOKEN_ARROW, OP_NONE) : read_doubling(l, at, OP_SUBTRACT, TOKEN_DECREMENT);
}

static const char *read_slash(Lexer *l, const char *at) {
    if (at[1] == '/') return skip_line_comment(l, at);
    return at[1] == '*' ? skip_block_comment(l, at) : add_assignable(l, at, 1, OP_DIVIDE);
}

static inline const char *read_equals_or_bang(Lexer *l, const char *at) {
    if (at[1] == '=') return add(l, at, 2, TOKEN_OPERATOR, *at == '=' ? OP_EQUAL : OP_NOT_EQUAL);
    return *at == '=' ? add_boundary(l, at, 1, TOKEN_ASSIGN, OP_NONE) : add(l, at, 1, TOKEN_BANG, OP_NONE);
}

static inline const char *add_opening(Lexer *l, const char *at, TokenKind kind) {
    l->depth++;
    return add(l, at, 1, kind, OP_NONE);
}

static inline const char *add_closing(Lexer *l, const char *at, TokenKind kind) {
    drop_candidates(l, l->depth);
    l->depth -= l->depth > 0;
    return add(l, at, 1, kind, OP_NONE);
}

static inline ALWAYS const char *read_token(Lexer *l, const char *at) {
    switch (*at) {
    case ' ':
    case '\t':
    case '\r': return at + 1;
    case '\n': return at + 1 + count_spaces(at + 1);
    case '(': return add_opening(l, at, TOKEN_OPEN_PAREN);
    case '[': return add_opening(l, at, TOKEN_OPEN_BRACKET);
    case ')': return add_closing(l, at, TOKEN_CLOSE_PAREN);
    case ']': return add_closing(l, at, TOKEN_CLOSE_BRACKET);
    case '{': return add_boundary(l, at, 1, TOKEN_OPEN_BRACE, OP_NONE);
    case '}': return add_boundary(l, at, 1, TOKEN_CLOSE_BRACE, OP_NONE);
    case ';': return add_boundary(l, at, 1, TOKEN_SEMICOLON, OP_NONE);
    case ':': return add_boundary(l, at, 1, TOKEN_COLON, OP_NONE);
    case ',': return add(l, at, 1, TOKEN_COMMA, OP_NONE);
    case '@': return add(l, at, 1, TOKEN_AT, OP_NONE);
    case '~': return add(l, at, 1, TOKEN_TILDE, OP_NONE);
    case '*': return add_assignable(l, at, 1, OP_MULTIPLY);
    case '%': return add_assignable(l, at, 1, OP_REMAINDER);
    case '^': return add_assignable(l, at, 1, OP_XOR);
    case '+': return read_doubling(l, at, OP_ADD, TOKEN_INCREMENT);
    case '&': return read_doubling(l, at, OP_AND, TOKEN_AND_AND);
    case '|': return read_doubling(l, at, OP_OR, TOKEN_OR_OR);
    case '-': return read_minus(l, at);
    case '/': return read_slash(l, at);
    case '<': return read_less(l, at);
    case '>': return read_greater(l, at);
    case '=':
    case '!': return read_equals_or_bang(l, at);
    case '_': return read_any_name(l, at, at);
    case '.': return is_digit(at[1]) ? read_number(l, at) : add(l, at, 1, TOKEN_DOT, OP_NONE);
    default: return is_letter(*at) ? read_name(l, at) : is_digit(*at) ? read_number(l, at) : read_unusual(l, at);
    }
}

// ---- The whole text

// The scanners read a little past its end, which only a whole source allows.
static const char *padded(Context *context, Arena *arena, const WgslText *text) {
    const Source *source = sources_find(&context->sources, text->span.start);
    if (source && source->text.data == text->text.data && source->text.length == text->text.length)
        return source->text.data;
    char *copy = arena_zeroed(arena, (size_t)text->text.length + SOURCE_PADDING);
    return memcpy(copy, text->text.data, text->text.length);
}

static OUT_OF_LINE void reserve_tokens(Lexer *l, size_t capacity) {
    size_t count = l->first ? (size_t)(l->next - l->first) : 0;
    Token *tokens = arena_take(l->arena, size_of_array(capacity + 1, sizeof(Token)));
    l->first = count ? memcpy(tokens, l->first, count * sizeof(Token)) : tokens;
    l->next = tokens + count;
    l->limit = tokens + capacity;
}

Tokens wgsl_tokenize(Context *context, Arena *arena, const WgslText *text) {
    const char *at = padded(context, arena, text);
    Lexer l = {context, arena, text, at + text->text.length, .origin = (uintptr_t)at - text->span.start};
    reserve_tokens(&l, text->text.length / 2); // seldom outgrown, and what stays untouched costs nothing
    while (at < l.end) {
        if (l.next == l.limit) reserve_tokens(&l, (size_t)(l.next - l.first) + (size_t)(l.end - at));
        at = read_token(&l, at);
        at += *at == ' ';
    }
    if (l.has_failed) return (Tokens){0};
    add(&l, l.end, 0, TOKEN_END, OP_NONE);
    for (Token *token = l.first; !text->is_exact && token < l.next; token++)
        place_token(token, place_in_file(text, span_of(token)));
    return (Tokens){l.first, .count = (uint32_t)(l.next - l.first)};
}
