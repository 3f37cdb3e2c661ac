// Operators, from the comma down to the unary ones. Binary ones are read by precedence climbing.
#include "ts/parser.h"

enum {
    LEVEL_NONE,
    LEVEL_NULLISH,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_EQUALITY,
    LEVEL_RELATION,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER,
};

// clang-format off
static int level_of(JsOperator op) {
    static const uint8_t LEVELS[JS_DELETE + 1] = {
        [JS_NULLISH] = LEVEL_NULLISH, [JS_OR] = LEVEL_OR, [JS_AND] = LEVEL_AND,
        [JS_BIT_OR] = LEVEL_BIT_OR, [JS_BIT_XOR] = LEVEL_BIT_XOR, [JS_BIT_AND] = LEVEL_BIT_AND,
        [JS_EQUAL] = LEVEL_EQUALITY, [JS_NOT_EQUAL] = LEVEL_EQUALITY,
        [JS_STRICT_EQUAL] = LEVEL_EQUALITY, [JS_STRICT_NOT_EQUAL] = LEVEL_EQUALITY,
        [JS_LESS] = LEVEL_RELATION, [JS_LESS_EQUAL] = LEVEL_RELATION, [JS_GREATER] = LEVEL_RELATION,
        [JS_GREATER_EQUAL] = LEVEL_RELATION, [JS_IN] = LEVEL_RELATION, [JS_INSTANCEOF] = LEVEL_RELATION,
        [JS_SHIFT_LEFT] = LEVEL_SHIFT, [JS_SHIFT_RIGHT] = LEVEL_SHIFT, [JS_SHIFT_RIGHT_UNSIGNED] = LEVEL_SHIFT,
        [JS_ADD] = LEVEL_SUM, [JS_SUBTRACT] = LEVEL_SUM,
        [JS_MULTIPLY] = LEVEL_PRODUCT, [JS_DIVIDE] = LEVEL_PRODUCT, [JS_REMAINDER] = LEVEL_PRODUCT,
        [JS_POWER] = LEVEL_POWER,
    };
    return LEVELS[op];
}

static JsOperator prefix_operator(TokenKind kind) {
    static const uint8_t OPERATORS[TOKEN_KIND_COUNT] = {
        [TOKEN_MINUS] = JS_NEGATE, [TOKEN_PLUS] = JS_PLUS, [TOKEN_BANG] = JS_NOT, [TOKEN_TILDE] = JS_BIT_NOT,
        [TOKEN_TYPEOF] = JS_TYPEOF, [TOKEN_VOID] = JS_VOID, [TOKEN_DELETE] = JS_DELETE,
        [TOKEN_INCREMENT] = JS_ADD, [TOKEN_DECREMENT] = JS_SUBTRACT,
    };
    return OPERATORS[kind];
}
// clang-format on

bool ts_starts_expression(const Token *token) {
    switch (token->kind) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_OPEN_BRACE:
    case TOKEN_LESS:
    case TOKEN_AT: return true;
    case TOKEN_IN:
    case TOKEN_INSTANCEOF: return false;
    default:
        return (token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_PRIVATE_NAME) || is_word(token->kind) ||
               token->op == JS_DIVIDE || prefix_operator(token->kind);
    }
}

static Node *update_of(Parser *p, JsOperator op, Node *target, uint32_t start) {
    ts_mark_assigned(p, target, false);
    return join(p, NODE_UPDATE, op, target, NULL, start);
}

static Node *cast_of(Parser *p, Node *operand, Node *type, uint32_t start) {
    if (!type) return operand;
    Node *cast = wrap(p, NODE_CAST, operand, start);
    cast->annotation = type;
    return cast;
}

// 'const' | type
static Node *cast_type(Parser *p) {
    return accept(p, TOKEN_CONST) ? NULL : ts_type(p);
}

static Node *any_unary(Parser *p);

static Node *operand(Parser *p) {
    descend(p);
    return ascend(p, any_unary(p));
}

static Node *prefixed(Parser *p, JsOperator op, uint32_t start) {
    advance(p);
    Node *inner = operand(p);
    if (op == JS_ADD || op == JS_SUBTRACT) {
        Node *update = update_of(p, op, inner, start);
        update->flags = FLAG_PREFIX;
        return update;
    }
    Node *place = inner->kind == NODE_CHAIN ? inner->operand : inner;
    if (op == JS_DELETE && (place->kind == NODE_MEMBER || place->kind == NODE_INDEX)) place->flags |= FLAG_ASSIGNED;
    return join(p, NODE_UNARY, op, inner, NULL, start);
}

// Outside an async function `await` is a name, but one that another name follows can only be a mistake.
static bool at_await(Parser *p) {
    if (!at(p, TOKEN_AWAIT)) return false;
    if (p->function_flags & FLAG_ASYNC) return true;
    TokenKind next = peek_on_line(p);
    if (next == TOKEN_IDENTIFIER || next == TOKEN_THIS || next == TOKEN_NEW)
        fail(p, p->lexer.token.span, "`await` can only be used in an `async` function");
    return false;
}

// ('++' | '--')?
static inline Node *postfixed(Parser *p, Node *node, uint32_t start) {
    if (!at_on_line(p, TOKEN_INCREMENT) && !at_on_line(p, TOKEN_DECREMENT)) return node;
    JsOperator op = prefix_operator(current(p));
    advance(p);
    return update_of(p, op, node, start);
}

// (prefix-operator | 'await' | '<' type '>') unary | call-chain postfix
static OUT_OF_LINE Node *any_unary(Parser *p) {
    uint32_t start = here(p);
    JsOperator op = prefix_operator(current(p));
    if (op) return prefixed(p, op, start);
    if (at_await(p)) {
        advance(p);
        return wrap(p, NODE_AWAIT, operand(p), start);
    }
    if (!p->has_jsx && accept(p, TOKEN_LESS)) {
        Node *type = cast_type(p);
        expect(p, TOKEN_GREATER);
        return cast_of(p, operand(p), type, start);
    }
    return postfixed(p, ts_call_chain(p), start);
}

// name ('.' name)*     A quarter of all tokens are in these, whose dots need not become tokens.
static inline ALWAYS Node *path(Parser *p) {
    uint32_t start = here(p);
    Node *node = named_node(p, NODE_IDENTIFIER, p->lexer.token.span, p->lexer.token.name);
    while (p->lexer.at[0] == '.' && is_letter(p->lexer.at[1])) {
        ts_next_after_dot(&p->lexer);
        Node *member = named_node(p, NODE_MEMBER, (Span){start, p->lexer.token.span.end}, p->lexer.token.name);
        member->object = node;
        node = member;
    }
    advance(p);
    return node;
}

// The commonest operands take a short cut.
static inline ALWAYS Node *unary(Parser *p) {
    uint32_t start = here(p);
    Node *node = at(p, TOKEN_IDENTIFIER) ? path(p)
                 : at(p, TOKEN_NUMBER)   ? number(p, NODE_NUMBER, p->lexer.token.number)
                 : at(p, TOKEN_STRING)   ? consume_name(p, NODE_STRING)
                                         : NULL;
    if (!node) return any_unary(p);
    return may_start_suffix(current(p)) ? postfixed(p, ts_suffixes(p, node, start, true), start) : node;
}

static JsOperator binary_operator(Parser *p, Limits limits) {
    if (at(p, TOKEN_GREATER)) ts_rescan_greater(&p->lexer);
    if (at(p, TOKEN_IN)) return limits & NO_IN ? JS_NONE : JS_IN;
    if (at(p, TOKEN_INSTANCEOF)) return JS_INSTANCEOF;
    return at(p, TOKEN_COMPOUND) ? JS_NONE : p->lexer.token.op;
}

// JavaScript gives some pairs of operators no order. An operand in parentheses starts after `start`.
static void check_grouping(Parser *p, JsOperator op, const Node *left, uint32_t start) {
    if ((op != JS_POWER && !js_is_logical(op)) || left->span.start != start) return;
    if (op == JS_POWER && (left->kind == NODE_UNARY || left->kind == NODE_AWAIT))
        fail(p, left->span, "a unary operator on the left of `**` needs parentheses");
    if (left->kind == NODE_BINARY && js_is_logical(op) && js_is_logical(left->op) &&
        (op == JS_NULLISH) != (left->op == JS_NULLISH))
        fail(p, p->lexer.token.span, "`??` next to `||` or `&&` needs parentheses");
}

static inline ALWAYS Node *binary(Parser *p, int floor, Limits limits);

// (operator binary | 'as' type | 'satisfies' type)*, for operators that bind tighter than `floor`
static OUT_OF_LINE Node *operations(Parser *p, Node *left, uint32_t start, int floor, Limits limits) {
    while (!ends_operations(current(p))) {
        if (p->has_types && floor < LEVEL_RELATION && (at_on_line(p, TOKEN_AS) || at_on_line(p, TOKEN_SATISFIES))) {
            bool casts = at(p, TOKEN_AS);
            advance(p);
            Node *type = cast_type(p);
            left = cast_of(p, left, casts ? type : NULL, start);
            continue;
        }
        JsOperator op = binary_operator(p, limits);
        int level = level_of(op);
        if (level <= floor) return left;
        check_grouping(p, op, left, start);
        advance(p);
        descend(p);
        Node *right = binary(p, op == JS_POWER ? level - 1 : op == JS_NULLISH ? LEVEL_AND : level, limits);
        left = ascend(p, join(p, NODE_BINARY, op, left, right, start));
    }
    return left;
}

// unary operations
static inline ALWAYS Node *binary(Parser *p, int floor, Limits limits) {
    uint32_t start = here(p);
    Node *left = unary(p);
    return ends_operations(current(p)) ? left : operations(p, left, start, floor, limits);
}

// '?' assignment ':' assignment
static Node *conditional(Parser *p, Node *test, uint32_t start, Limits limits) {
    Node *node = begin_at(p, NODE_CONDITIONAL, start);
    node->test = test;
    node->then = ts_assignment(p, BEFORE_COLON);
    expect(p, TOKEN_COLON);
    node->otherwise = ts_assignment(p, limits);
    return finish(p, node);
}

// 'yield' ('*'? assignment)?
static Node *yield(Parser *p, Limits limits) {
    Node *node = consume(p, NODE_YIELD);
    if (p->lexer.token.starts_line) return node;
    if (accept(p, TOKEN_STAR)) node->flags = FLAG_GENERATOR;
    if (node->flags || ts_starts_expression(&p->lexer.token)) node->operand = ts_assignment(p, limits);
    return finish(p, node);
}

// (conditional | '=>' body | assignment-operator assignment)?
static OUT_OF_LINE Node *assignment_tail(Parser *p, Node *left, uint32_t start, Limits limits) {
    if (accept(p, TOKEN_QUESTION)) return conditional(p, left, start, limits);
    if (at(p, TOKEN_ARROW) && left->kind == NODE_IDENTIFIER) return ts_short_arrow(p, left, limits);
    if (!at(p, TOKEN_EQUALS) && !at(p, TOKEN_COMPOUND)) return left;
    JsOperator op = p->lexer.token.op;
    ts_mark_assigned(p, left, op == JS_NONE);
    advance(p);
    return join(p, NODE_ASSIGN, op, left, ts_assignment(p, limits), start);
}

// NULL unless an arrow function or a `yield` starts here.
static Node *try_arrow_or_yield(Parser *p, Limits limits) {
    if (at(p, TOKEN_OPEN_PAREN) || at(p, TOKEN_LESS) || at(p, TOKEN_ASYNC)) return ts_try_arrow(p, limits);
    return at(p, TOKEN_YIELD) && p->function_flags & FLAG_GENERATOR ? yield(p, limits) : NULL;
}

// arrow | yield | binary assignment-tail
Node *ts_assignment(Parser *p, Limits limits) {
    descend(p);
    Node *whole = at(p, TOKEN_IDENTIFIER) ? NULL : try_arrow_or_yield(p, limits);
    if (whole) return ascend(p, whole);
    uint32_t start = here(p);
    Node *left = binary(p, LEVEL_NONE, limits);
    return ascend(p, ends_expression(current(p)) ? left : assignment_tail(p, left, start, limits));
}

// assignment,+
Node *ts_expression(Parser *p, Limits limits) {
    uint32_t start = here(p);
    Node *node = ts_assignment(p, limits);
    while (accept(p, TOKEN_COMMA)) node = join(p, NODE_BINARY, JS_COMMA, node, ts_assignment(p, limits), start);
    return node;
}
