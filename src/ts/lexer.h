// TypeScript's tokens, one at a time.
//
// What `/`, `>`, `}` and JSX text mean depends on the grammar, so the lexer gives the shortest reading and the parser
// asks it to look again. After an error every token is TOKEN_END, which unwinds the parser without any checks.
#ifndef TS_LEXER_H
#define TS_LEXER_H

#include "base/scan.h"
#include "ts/ast.h"

// clang-format off
// Those up to `:` end an expression, those up to `=` a chain of binary operators, and those from `+` to `/` an operand.
#define TS_PUNCTUATION(X) \
    X(CLOSE_PAREN, ")") X(CLOSE_BRACKET, "]") X(CLOSE_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") \
    X(QUESTION, "?") X(ARROW, "=>") X(EQUALS, "=") X(OPEN_PAREN, "(") X(OPEN_BRACKET, "[") X(OPEN_BRACE, "{") \
    X(DOT, ".") X(ELLIPSIS, "...") X(QUESTION_DOT, "?.") X(AT, "@") X(BANG, "!") X(TILDE, "~") \
    X(INCREMENT, "++") X(DECREMENT, "--") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(LESS, "<") \
    X(GREATER, ">") X(BAR, "|") X(AMPERSAND, "&")

// These are also ordinary names.
#define TS_CONTEXTUAL_WORDS(X) \
    X(ABSTRACT, "abstract") X(ACCESSOR, "accessor") X(DECLARE, "declare") X(OVERRIDE, "override") \
    X(PRIVATE, "private") X(PROTECTED, "protected") X(PUBLIC, "public") X(READONLY, "readonly") X(STATIC, "static") \
    X(AS, "as") X(ASSERT, "assert") X(ASSERTS, "asserts") X(ASYNC, "async") X(AWAIT, "await") X(DEFER, "defer") \
    X(FROM, "from") X(GET, "get") X(GLOBAL, "global") X(IMPLEMENTS, "implements") X(INFER, "infer") \
    X(INTERFACE, "interface") X(IS, "is") X(KEYOF, "keyof") X(LET, "let") X(MODULE, "module") \
    X(NAMESPACE, "namespace") X(OF, "of") X(OUT, "out") X(REQUIRE, "require") X(SATISFIES, "satisfies") \
    X(SET, "set") X(TYPE, "type") X(UNIQUE, "unique") X(USING, "using") X(YIELD, "yield")

#define TS_RESERVED_WORDS(X) \
    X(BREAK, "break") X(CASE, "case") X(CATCH, "catch") X(CLASS, "class") X(CONST, "const") X(CONTINUE, "continue") \
    X(DEBUGGER, "debugger") X(DEFAULT, "default") X(DELETE, "delete") X(DO, "do") X(ELSE, "else") X(ENUM, "enum") \
    X(EXPORT, "export") X(EXTENDS, "extends") X(FALSE, "false") X(FINALLY, "finally") X(FOR, "for") \
    X(FUNCTION, "function") X(IF, "if") X(IMPORT, "import") X(IN, "in") X(INSTANCEOF, "instanceof") X(NEW, "new") \
    X(NULL, "null") X(RETURN, "return") X(SUPER, "super") X(SWITCH, "switch") X(THIS, "this") X(THROW, "throw") \
    X(TRUE, "true") X(TRY, "try") X(TYPEOF, "typeof") X(VAR, "var") X(VOID, "void") X(WHILE, "while") X(WITH, "with")

typedef enum {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_BIGINT,
    TOKEN_STRING,
    TOKEN_TEMPLATE_PART, // up to a `${`
    TOKEN_TEMPLATE_END,  // up to the closing backtick
    TOKEN_PRIVATE_NAME,
    TOKEN_OPERATOR, // a binary operator with no other use
    TOKEN_COMPOUND, // `+=` and its kin
#define X(name, text) TOKEN_##name,
    TS_PUNCTUATION(X)
    TOKEN_IDENTIFIER,
    TS_CONTEXTUAL_WORDS(X)
    TS_RESERVED_WORDS(X)
#undef X
    TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct {
    uint8_t kind; // TokenKind
    uint8_t op;   // JsOperator, of a binary operator or a compound assignment
    bool starts_line, has_point;
    Span span;
    union {
        const Atom *name; // of a word, or the cooked text of a string
        double number;
    };
} Token;

// Most errors end a guess about the grammar and are never shown, so the message is put together later.
typedef struct {
    Span span;
    const char *message; // NULL while all is well
    bool is_expectation; // the message names what should stand in place of the span
} SyntaxError;

// A copy is a bookmark.
typedef struct {
    Context *context;
    const Source *source;
    const char *at, *end;
    uintptr_t origin; // the address of position 0, were the text that long
    Token token;
    uint32_t previous_end;
    SyntaxError error;
} Lexer;

void ts_tag_keywords(Context *context);
const char *ts_token_spelling(TokenKind kind); // in backticks

Lexer ts_lexer(Context *context, const Source *source); // at its first token
void ts_next(Lexer *lexer);
void ts_next_after_dot(Lexer *lexer); // from a word straight to the next, when a `.` and a letter follow it directly
Token ts_peek(const Lexer *lexer);

// Only the first error is kept.
void ts_fail(Lexer *lexer, Span span, const char *message);
void ts_expected(Lexer *lexer, const char *what);

// Second looks at the current token.
void ts_rescan_greater(Lexer *lexer);  // `>` as the start of `>=`, `>>`, …
void ts_rescan_less(Lexer *lexer);     // `<<` as `<`
void ts_rescan_regex(Lexer *lexer);    // `/` or `/=`; only the span changes
void ts_rescan_template(Lexer *lexer); // `}`

// For the lexer's own files. Each starts at lexer->at, and leaves it after the token.
void ts_scan_number(Lexer *lexer);
void ts_scan_string(Lexer *lexer);
void ts_scan_template(Lexer *lexer);
bool ts_scan_unicode_escape(Lexer *lexer, uint32_t *character); // after `\u`
void ts_scan_unusual_name(Lexer *lexer, const char *start);     // after the plain part that it starts with

// These give where what they skip ends.
const char *ts_skip_trivia(Lexer *lexer, const char *at);
const char *ts_skip_shebang(const Lexer *lexer, const char *at);

bool ts_is_name_character(uint32_t character);

static inline bool is_line_separator(uint32_t c) {
    return c == 0x2028 || c == 0x2029;
}

static inline bool is_wide_space(uint32_t c) {
    return c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x202f || c == 0x205f || c == 0x3000 ||
           c == 0xfeff || is_line_separator(c);
}

static inline uint32_t position_of(const Lexer *lexer, const char *at) {
    return (uint32_t)((uintptr_t)at - lexer->origin);
}

static inline const char *text_at(const Lexer *lexer, uint32_t position) {
    return lexer->source->text.data + (position - lexer->source->base);
}

static inline void fail_at(Lexer *lexer, const char *at, const char *message) {
    uint32_t position = position_of(lexer, at);
    ts_fail(lexer, (Span){position, position + 1}, message);
}

static inline bool is_word(TokenKind kind) {
    return kind >= TOKEN_IDENTIFIER;
}

static inline bool is_identifier(TokenKind kind) {
    return kind >= TOKEN_IDENTIFIER && kind < TOKEN_BREAK;
}

// Most operands are followed by one of these, and so need not go on through every rule.
static inline bool ends_expression(TokenKind kind) {
    return kind >= TOKEN_CLOSE_PAREN && kind <= TOKEN_COLON;
}

static inline bool ends_operations(TokenKind kind) {
    return kind >= TOKEN_CLOSE_PAREN && kind <= TOKEN_EQUALS;
}

static inline bool may_start_suffix(TokenKind kind) {
    return !ends_operations(kind) && (kind < TOKEN_PLUS || kind > TOKEN_SLASH);
}

#endif
