// What the parser's files share. It is a recursive descent, with the grammar rule above each function.
//
// A parse function never returns NULL for an error: it records the error and returns some node, and from then on every
// token is TOKEN_END.
#ifndef TS_PARSER_H
#define TS_PARSER_H

#include "ts/lexer.h"
#include "ts/parse.h"

// `export { local as name }`, which waits for the binder.
typedef struct {
    const Atom *local, *name;
    Span span;
} LocalExport;

typedef struct {
    Lexer lexer;
    Arena *arena;
    Module *module;
    bool has_types, has_jsx;
    bool is_prebuilt; // by `unplugin-typegpu`
    bool has_vars;    // few files have, and finding them takes a walk
    bool is_too_deep;
    unsigned function_flags; // FLAG_ASYNC and FLAG_GENERATOR, which make `await` and `yield` operators
    uint32_t depth, guess_depth;
    Map wrong_guesses;
    uint32_t lists_too_deep;           // those of type arguments that were open when the nesting became too deep
    SyntaxError arrow_error;           // of the guess at an arrow function that got furthest
    Vec(const Atom *) type_parameters; // those of the statements being parsed
    Node *decorators;                  // that wait, the last first
    uint32_t decorators_start;
    Vec(Binding *) imported;
    Vec(LocalExport) local_exports;
} Parser;

// Limits on an expression, which end at the next bracket.
typedef enum {
    ANYTHING = 0,
    NO_IN = 1 << 0,        // the head of a `for`
    BEFORE_COLON = 1 << 1, // the first arm of `?:`
} Limits;

enum { DEEPEST_NESTING = 600 };

// parse.c
typedef enum { GUESS_ARROW, GUESS_TYPE_ARGUMENTS, GUESS_FUNCTION_TYPE, GUESS_KINDS } Guess;
// Runs the rule. If it fails or gives NULL, goes back to where it started and gives NULL.
Node *ts_guess(Parser *p, Guess guess, Node *(*rule)(Parser *, Limits), Limits limits);
void ts_abandon_type_arguments(Parser *p, uint32_t start); // after an error in those of a type
void ts_end_statement(Parser *p);

// expression.c
Node *ts_expression(Parser *p, Limits limits);
Node *ts_assignment(Parser *p, Limits limits);
bool ts_starts_expression(const Token *token);

// chain.c
Node *ts_call_chain(Parser *p);
Node *ts_suffixes(Parser *p, Node *node, uint32_t start, bool allows_calls);
Node *ts_arguments(Parser *p);
Node *ts_member(Parser *p, Node *object, uint32_t start);
Node *ts_spread_or_assignment(Parser *p);

// primary.c
Node *ts_primary(Parser *p);
Node *ts_literal(Parser *p);
Node *ts_template(Parser *p, Node *(*substitution)(Parser *, Limits));
Node *ts_property(Parser *p);
bool ts_accept_modifier(Parser *p);
unsigned ts_method_modifiers(Parser *p, unsigned *function_flags);
Node *ts_shorthand_value(Parser *p, Node *property, TokenKind key);

// pattern.c
Node *ts_destructuring(Parser *p);
Node *ts_with_default(Parser *p, Node *target);
void ts_mark_assigned(Parser *p, Node *target, bool allows_patterns);

// function.c
Node *ts_function(Parser *p, unsigned flags);
Node *ts_method(Parser *p, unsigned flags);
void ts_signature(Parser *p, Node *function);
Node *ts_parameters(Parser *p);
Node *ts_try_arrow(Parser *p, Limits limits);
Node *ts_short_arrow(Parser *p, Node *name, Limits limits);

// class.c
Node *ts_class(Parser *p, unsigned flags);
void ts_decorators(Parser *p); // adds them to those that wait for their class or member

// statement.c
Node *ts_statement(Parser *p);
Node *ts_statements(Parser *p, TokenKind close);
Node *ts_block(Parser *p);

// declaration.c
Node *ts_try_declaration(Parser *p);
Node *ts_try_variables(Parser *p, Limits limits);
Node *ts_constant(Parser *p, Node *name, Node *value, uint32_t start);

// import.c
void ts_add_import(Parser *p, ImportSource *source, const Node *specifier, const Node *attributes);
Node *ts_import(Parser *p);
Node *ts_export(Parser *p);
Node *ts_default_export(Parser *p, Node *value, uint32_t start);

// type.c
Node *ts_type(Parser *p);
Node *ts_annotation(Parser *p);
Node *ts_object_type(Parser *p);
Node *ts_type_arguments(Parser *p);
void ts_skip_type_parameters(Parser *p);

// jsx.c, json.c
Node *ts_jsx(Parser *p);
Node *ts_json(Parser *p);
Node *ts_json_exports(Parser *p, Node *value);

// prebuilt.c, prebuilt_metadata.c
Node *ts_unwrap_prebuilt(Parser *p, Node *call);
Node *ts_returned_expression(const Node *function);               // NULL unless that is all the function does
Node *ts_function_from_metadata(Parser *p, const Node *metadata); // NULL when it is not understood

// bind.c
void ts_bind(Frontend *frontend, Parser *p);

static inline TokenKind current(const Parser *p) {
    return p->lexer.token.kind;
}

static inline bool at(const Parser *p, TokenKind kind) {
    return p->lexer.token.kind == kind;
}

static inline bool at_on_line(const Parser *p, TokenKind kind) {
    return at(p, kind) && !p->lexer.token.starts_line;
}

static inline bool at_template(const Parser *p) {
    return at(p, TOKEN_TEMPLATE_PART) || at(p, TOKEN_TEMPLATE_END);
}

// `<`, or the first half of `<<`.
static inline bool at_angle(const Parser *p) {
    return at(p, TOKEN_LESS) || (at(p, TOKEN_OPERATOR) && p->lexer.token.op == JS_SHIFT_LEFT);
}

static inline TokenKind peek(const Parser *p) {
    return ts_peek(&p->lexer).kind;
}

// TOKEN_END when the next token is on another line.
static inline TokenKind peek_on_line(const Parser *p) {
    Token next = ts_peek(&p->lexer);
    return next.starts_line ? TOKEN_END : next.kind;
}

static inline uint32_t here(const Parser *p) {
    return p->lexer.token.span.start;
}

static inline void advance(Parser *p) {
    ts_next(&p->lexer);
}

static inline bool accept(Parser *p, TokenKind kind) {
    if (!at(p, kind)) return false;
    advance(p);
    return true;
}

static inline void fail(Parser *p, Span span, const char *message) {
    ts_fail(&p->lexer, span, message);
}

static inline void expected(Parser *p, const char *what) {
    ts_expected(&p->lexer, what);
}

static inline void expect(Parser *p, TokenKind kind) {
    if (!accept(p, kind)) expected(p, ts_token_spelling(kind));
}

// The condition of a loop over a bracketed list. Steps over the closing token.
static inline bool until(Parser *p, TokenKind close) {
    if (!at(p, close) && !at(p, TOKEN_END)) return true;
    expect(p, close);
    return false;
}

// After an item of a list that allows a trailing comma.
static inline void separate(Parser *p, TokenKind close) {
    if (!accept(p, TOKEN_COMMA) && !at(p, close)) expected(p, ts_token_spelling(close));
}

static inline void descend(Parser *p) {
    if (++p->depth <= DEEPEST_NESTING) return;
    p->is_too_deep = true;
    fail(p, p->lexer.token.span, "the code is nested too deeply");
}

static inline Node *ascend(Parser *p, Node *node) {
    p->depth--;
    return node;
}

static inline ALWAYS Node *node_at(Parser *p, NodeKind kind, Span span) {
    Node *node = arena_take(p->arena, sizeof *node);
    *node = (Node){.kind = (uint8_t)kind, .span = span};
    return node;
}

static inline Node *begin_at(Parser *p, NodeKind kind, uint32_t start) {
    return node_at(p, kind, (Span){start, start});
}

static inline Node *begin(Parser *p, NodeKind kind) {
    return node_at(p, kind, p->lexer.token.span);
}

// Begins a node with the current token, and steps over that.
static inline Node *consume(Parser *p, NodeKind kind) {
    Node *node = begin(p, kind);
    advance(p);
    return node;
}

static inline Node *finish(const Parser *p, Node *node) {
    node->span.end = p->lexer.previous_end;
    return node;
}

// These two finish a node whose children have been read.
static inline Node *wrap(Parser *p, NodeKind kind, Node *operand, uint32_t start) {
    Node *node = begin_at(p, kind, start);
    node->operand = operand;
    return finish(p, node);
}

static inline Node *join(Parser *p, NodeKind kind, JsOperator op, Node *left, Node *right, uint32_t start) {
    Node *node = wrap(p, kind, left, start);
    node->op = (uint8_t)op;
    node->right = right;
    return node;
}

// Finishes a statement at its semicolon.
static inline Node *ended(Parser *p, Node *statement) {
    if (!accept(p, TOKEN_SEMICOLON)) ts_end_statement(p);
    return finish(p, statement);
}

static inline Node *named_node(Parser *p, NodeKind kind, Span span, const Atom *name) {
    Node *node = node_at(p, kind, span);
    node->name = name;
    return node;
}

static inline Node *consume_name(Parser *p, NodeKind kind) {
    Node *node = named_node(p, kind, p->lexer.token.span, p->lexer.token.name);
    advance(p);
    return node;
}

static inline Node *ts_identifier(Parser *p) {
    if (!is_identifier(current(p))) expected(p, "a name");
    return consume_name(p, NODE_IDENTIFIER);
}

static inline Node *ts_declared_name(Parser *p) {
    Node *name = ts_identifier(p);
    name->flags = FLAG_DECLARES;
    return name;
}

// name | destructuring
static inline ALWAYS Node *ts_pattern(Parser *p) {
    return at(p, TOKEN_OPEN_BRACKET) || at(p, TOKEN_OPEN_BRACE) ? ts_destructuring(p) : ts_declared_name(p);
}

static inline Node *number(Parser *p, NodeKind kind, double value) {
    Node *node = begin(p, kind);
    node->number = value;
    node->flags = p->lexer.token.has_point ? FLAG_HAS_POINT : 0;
    advance(p);
    return node;
}

// Adds to a list, given the link at its end. NULL adds nothing.
static inline void append(Node ***tail, Node *node) {
    if (!node) return;
    **tail = node;
    *tail = &node->next;
}

#endif
