// Functions, methods and arrow functions.
#include "ts/parser.h"

static bool accept_field_modifier(Parser *p) {
    TokenKind kind = current(p);
    return p->has_types && kind >= TOKEN_OVERRIDE && kind <= TOKEN_READONLY && is_word(peek_on_line(p)) &&
           accept(p, kind);
}

static void skip_decorators(Parser *p) {
    Node *waiting = p->decorators;
    ts_decorators(p);
    p->decorators = waiting;
}

// decorators modifier* '...'? pattern '?'? annotation? ('=' assignment)?     NULL for TypeScript's `this: T`.
static Node *parameter(Parser *p) {
    if (at(p, TOKEN_AT)) skip_decorators(p);
    if (p->has_types && accept(p, TOKEN_THIS)) {
        ts_annotation(p);
        return NULL;
    }
    Node *node = begin(p, NODE_DECLARATOR);
    while (accept_field_modifier(p)) node->flags = FLAG_FIELD_PARAMETER;
    if (at(p, TOKEN_ELLIPSIS)) {
        node->target = consume(p, NODE_SPREAD);
        node->target->operand = ts_pattern(p);
        finish(p, node->target);
    } else {
        node->target = ts_pattern(p);
    }
    if (p->has_types) accept(p, TOKEN_QUESTION);
    node->annotation = ts_annotation(p);
    if (accept(p, TOKEN_EQUALS)) node->value = ts_assignment(p, ANYTHING);
    return finish(p, node);
}

// '(' parameter,* ')'
Node *ts_parameters(Parser *p) {
    Node *first = NULL, **tail = &first;
    expect(p, TOKEN_OPEN_PAREN);
    while (until(p, TOKEN_CLOSE_PAREN)) {
        append(&tail, parameter(p));
        separate(p, TOKEN_CLOSE_PAREN);
    }
    return first;
}

// type-parameters? parameters annotation?
void ts_signature(Parser *p, Node *function) {
    ts_skip_type_parameters(p);
    function->parameters = ts_parameters(p);
    function->returns = ts_annotation(p);
}

static bool is_directive(const Node *statement) {
    return statement && statement->kind == NODE_EXPRESSION && statement->operand->kind == NODE_STRING;
}

static void take_gpu_directive(Node *function) {
    for (Node **link = &function->body->items; is_directive(*link); link = &(*link)->next) {
        const Atom *text = (*link)->operand->name;
        if (!atom_is(text, "use gpu")) continue;
        function->flags |= FLAG_USE_GPU;
        *link = (*link)->next;
        return;
    }
}

// block | assignment
static Node *with_body(Parser *p, Node *function, Limits limits) {
    unsigned outer = p->function_flags;
    p->function_flags = function->flags;
    function->body = at(p, TOKEN_OPEN_BRACE) ? ts_block(p) : ts_assignment(p, limits);
    p->function_flags = outer;
    if (function->body->kind == NODE_BLOCK && !p->lexer.error.message) take_gpu_directive(function);
    return finish(p, function);
}

// signature block?     An overload or an abstract method has no body.
Node *ts_method(Parser *p, unsigned flags) {
    Node *function = begin(p, NODE_FUNCTION);
    function->flags = (uint16_t)flags;
    ts_signature(p, function);
    if (at(p, TOKEN_OPEN_BRACE)) return with_body(p, function, ANYTHING);
    if (!p->has_types) expected(p, "`{`");
    return finish(p, function);
}

// 'async'? 'function' '*'? name? method
Node *ts_function(Parser *p, unsigned flags) {
    uint32_t start = here(p);
    if (accept(p, TOKEN_ASYNC)) flags |= FLAG_ASYNC;
    expect(p, TOKEN_FUNCTION);
    if (accept(p, TOKEN_STAR)) flags |= FLAG_GENERATOR;
    Node *id = at(p, TOKEN_OPEN_PAREN) || at(p, TOKEN_LESS) ? NULL : ts_declared_name(p);
    Node *function = ts_method(p, flags);
    function->id = id;
    function->span.start = start;
    if (function->body) return function;
    if (!(flags & FLAG_DECLARATION)) expected(p, "`{`");
    return ended(p, begin_at(p, NODE_EMPTY, start));
}

// '=>' (block | assignment)
static Node *with_arrow_body(Parser *p, Node *function, Limits limits) {
    expect(p, TOKEN_ARROW);
    return with_body(p, function, limits);
}

static Node *sole_parameter(Parser *p, Node *name) {
    Node *node = node_at(p, NODE_DECLARATOR, name->span);
    node->target = name;
    name->flags = FLAG_DECLARES;
    return node;
}

// name '=>' body, after the name
Node *ts_short_arrow(Parser *p, Node *name, Limits limits) {
    Node *function = node_at(p, NODE_FUNCTION, name->span);
    function->flags = FLAG_ARROW;
    function->parameters = sole_parameter(p, name);
    return with_arrow_body(p, function, limits);
}

// 'async'? (signature | name), before a '=>'
//
// In `a ? (b) : c => d` the colon is the conditional's, and in `a ? (b): c => d : e` it starts a return type. Only what
// follows the body tells, so there the body is part of the guess.
static Node *arrow_head(Parser *p, Limits limits) {
    Node *function = begin(p, NODE_FUNCTION);
    function->flags = accept(p, TOKEN_ASYNC) ? FLAG_ARROW | FLAG_ASYNC : FLAG_ARROW;
    if (function->flags & FLAG_ASYNC && p->lexer.token.starts_line) return NULL;
    if (is_identifier(current(p)))
        function->parameters = sole_parameter(p, ts_identifier(p));
    else
        ts_signature(p, function);
    if (!at(p, TOKEN_ARROW)) expected(p, "`=>`");
    if (!function->returns || !(limits & BEFORE_COLON)) return function;
    with_arrow_body(p, function, limits);
    return at(p, TOKEN_COLON) ? function : NULL;
}

// Most parentheses hold arithmetic, and a glance at their first operator spares the guess.
static bool opens_arithmetic(const Parser *p) {
    const char *after = p->lexer.at + count_word_bytes(p->lexer.at);
    if (is_digit(*p->lexer.at) || (*after == '.' && after != p->lexer.at)) return true;
    char sign = after[*after == ' '];
    return sign == '(' || sign == '*' || sign == '+' || sign == '-';
}

// NULL when no arrow function starts here.
Node *ts_try_arrow(Parser *p, Limits limits) {
    if ((at(p, TOKEN_LESS) && !p->has_types) || (at(p, TOKEN_OPEN_PAREN) && opens_arithmetic(p))) return NULL;
    Node *function = ts_guess(p, GUESS_ARROW, arrow_head, limits);
    return function && !function->body ? with_arrow_body(p, function, limits) : function;
}
