// WGSL's tokens.
#ifndef WGSL_TOKEN_H
#define WGSL_TOKEN_H

#include "wgsl/wgsl.h"

typedef enum {
    TOKEN_END,
    TOKEN_LITERAL,  // .scalar, and .real or .integer
    TOKEN_OPERATOR, // .op: one that stands between two operands, though `-`, `*` and `&` may also stand before one
    TOKEN_COMPOUND, // .op, then `=`
    TOKEN_EXTERNAL, // .declaration: a name that the host has answered for
    TOKEN_AND_AND,
    TOKEN_OR_OR,
    TOKEN_BANG,
    TOKEN_TILDE,
    TOKEN_INCREMENT,
    TOKEN_DECREMENT,
    TOKEN_ASSIGN,
    TOKEN_ARROW,
    TOKEN_AT,
    TOKEN_COLON,
    TOKEN_COMMA,
    TOKEN_DOT,
    TOKEN_SEMICOLON,
    TOKEN_UNDERSCORE,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_OPEN_PAREN,
    TOKEN_CLOSE_PAREN,
    TOKEN_OPEN_TEMPLATE,
    TOKEN_CLOSE_TEMPLATE,

    // These have a .name. From `alias` to `var`, they begin a module-scope declaration.
    TOKEN_NAME,
    TOKEN_ALIAS,
    TOKEN_CONST,
    TOKEN_CONST_ASSERT,
    TOKEN_FN,
    TOKEN_OVERRIDE,
    TOKEN_STRUCT,
    TOKEN_VAR,
    TOKEN_BREAK,
    TOKEN_CASE,
    TOKEN_CONTINUE,
    TOKEN_CONTINUING,
    TOKEN_DEFAULT,
    TOKEN_DIAGNOSTIC,
    TOKEN_DISCARD,
    TOKEN_ELSE,
    TOKEN_ENABLE,
    TOKEN_FALSE,
    TOKEN_FOR,
    TOKEN_IF,
    TOKEN_LET,
    TOKEN_LOOP,
    TOKEN_REQUIRES,
    TOKEN_RETURN,
    TOKEN_SWITCH,
    TOKEN_TRUE,
    TOKEN_WHILE,
    TOKEN_KIND_COUNT
} TokenKind;

// A name's TAG_WGSL_KEYWORD is its keyword's TokenKind, or this plus the index of a predeclared type.
enum { FIRST_TYPE_TAG = TOKEN_KIND_COUNT };

typedef struct Declaration Declaration;

// A large module has a million of these, so they are small.
typedef struct {
    uint8_t kind;        // TokenKind
    uint8_t scalar : 6;  // TypeKind
    bool is_settled : 1; // a name that the host need not be asked about again
    bool is_pasted : 1;  // it comes from an external's words, which are not replaced in their turn
    uint16_t length;     // at most; it only says how much an error underlines
    uint32_t start;
    union {
        const Atom *name;
        double real; // it fits its type, but is not yet rounded to it
        int64_t integer;
        Op op;
        Declaration *declaration;
    };
} Token;

typedef Vec(Token) Tokens;

static inline Span span_of(const Token *token) {
    return (Span){token->start, token->start + token->length};
}

static inline void place_token(Token *token, Span span) {
    token->start = span.start;
    token->length = (uint16_t)smaller(span.end - span.start, UINT16_MAX);
}

static inline bool is_real_literal(const Token *literal) {
    return HOLDS_FLOAT >> literal->scalar & 1;
}

// Tags the keywords, and gives false if they were tagged already.
bool wgsl_tag_keywords(Context *context);

// The tokens, the last of them TOKEN_END; or none, after an error.
Tokens wgsl_tokenize(Context *context, Arena *arena, const WgslText *text);

// Steps over the number there, and gives it to the literal. Gives what is wrong with it, or NULL.
const char *wgsl_scan_number(const char **cursor, Token *literal);

// The spelling of a keyword or a punctuator.
const char *wgsl_token_text(TokenKind kind);

#endif
