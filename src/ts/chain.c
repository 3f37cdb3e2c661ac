// What follows an operand and binds tighter than any operator: members, indices, calls and tagged templates; and `new`.
#include "ts/parser.h"

// '...'? assignment
Node *ts_spread_or_assignment(Parser *p) {
    if (!at(p, TOKEN_ELLIPSIS)) return ts_assignment(p, ANYTHING);
    Node *spread = consume(p, NODE_SPREAD);
    spread->operand = ts_assignment(p, ANYTHING);
    return finish(p, spread);
}

// '(' ('...'? assignment),* ')'
static inline Node *arguments(Parser *p) {
    Node *first = NULL, **tail = &first;
    advance(p);
    while (!at(p, TOKEN_CLOSE_PAREN) && !at(p, TOKEN_END)) {
        append(&tail, ts_spread_or_assignment(p));
        if (!accept(p, TOKEN_COMMA)) break;
    }
    expect(p, TOKEN_CLOSE_PAREN);
    return first;
}

Node *ts_arguments(Parser *p) {
    if (!at(p, TOKEN_OPEN_PAREN)) expected(p, "`(`");
    return arguments(p);
}

// The name after a dot.
Node *ts_member(Parser *p, Node *object, uint32_t start) {
    if (!is_word(current(p)) && !at(p, TOKEN_PRIVATE_NAME)) expected(p, "a property name");
    Node *member = consume_name(p, NODE_MEMBER);
    member->object = object;
    member->span.start = start;
    return member;
}

// '[' expression ']'
static Node *index_of(Parser *p, Node *object, uint32_t start) {
    advance(p);
    Node *index = ts_expression(p, ANYTHING);
    expect(p, TOKEN_CLOSE_BRACKET);
    return join(p, NODE_INDEX, JS_NONE, object, index, start);
}

static inline Node *call_of(Parser *p, Node *callee, uint32_t start) {
    return join(p, NODE_CALL, JS_NONE, callee, arguments(p), start);
}

// TypeScript reads `a < b > c` as type arguments unless what follows could be the operand of that `>`.
static Node *type_arguments_of_call(Parser *p, Limits limits) {
    (void)limits;
    Node *types = ts_type_arguments(p);
    const Token *next = &p->lexer.token;
    if (at(p, TOKEN_OPEN_PAREN) || at_template(p)) return types;
    bool is_glued = next->span.start == p->lexer.previous_end && *text_at(&p->lexer, next->span.start) == '=';
    if (is_glued || at(p, TOKEN_PLUS) || at(p, TOKEN_MINUS) || at(p, TOKEN_LESS) || at(p, TOKEN_GREATER)) return NULL;
    bool is_operator = next->op || at(p, TOKEN_AS) || at(p, TOKEN_SATISFIES);
    return next->starts_line || is_operator || !ts_starts_expression(next) ? types : NULL;
}

// '!' | type-arguments
static bool skip_type_suffix(Parser *p) {
    if (!p->has_types) return false;
    if (at_on_line(p, TOKEN_BANG)) return accept(p, TOKEN_BANG);
    return at_angle(p) && ts_guess(p, GUESS_TYPE_ARGUMENTS, type_arguments_of_call, ANYTHING);
}

// '?.' (name | '[' expression ']' | type-arguments? arguments)
static Node *optional_link(Parser *p, Node *object, uint32_t start) {
    advance(p);
    if (p->has_types && at_angle(p)) ts_type_arguments(p);
    Node *link = at(p, TOKEN_OPEN_PAREN)     ? call_of(p, object, start)
                 : at(p, TOKEN_OPEN_BRACKET) ? index_of(p, object, start)
                                             : ts_member(p, object, start);
    link->flags |= FLAG_OPTIONAL;
    return link;
}

// ('.' name | '[' expression ']' | arguments | template | optional-link | type-suffix)*
Node *ts_suffixes(Parser *p, Node *node, uint32_t start, bool allows_calls) {
    for (bool is_chain = false;;) {
        if (accept(p, TOKEN_DOT)) {
            node = ts_member(p, node, start);
        } else if (at(p, TOKEN_OPEN_PAREN) && allows_calls) {
            node = call_of(p, node, start);
            if (p->is_prebuilt && !p->lexer.error.message) node = ts_unwrap_prebuilt(p, node);
        } else if (!is_chain && !may_start_suffix(current(p))) {
            return node;
        } else if (at(p, TOKEN_OPEN_BRACKET)) {
            node = index_of(p, node, start);
        } else if (at(p, TOKEN_QUESTION_DOT) && allows_calls) {
            node = optional_link(p, node, start);
            is_chain = true;
        } else if (at_template(p)) {
            node = join(p, NODE_TAGGED, JS_NONE, node, ts_template(p, ts_expression), start);
        } else if (!skip_type_suffix(p)) {
            return is_chain ? wrap(p, NODE_CHAIN, node, start) : node;
        }
    }
}

// 'new' '.' 'target' | 'new' (new | primary) suffixes-but-calls arguments?
static Node *new_expression(Parser *p) {
    Node *node = consume(p, NODE_NEW);
    if (accept(p, TOKEN_DOT)) {
        ts_identifier(p);
        return finish(p, named_node(p, NODE_META, node->span, intern(p->lexer.context, STR("new.target"))));
    }
    descend(p);
    uint32_t start = here(p);
    node->callee = ts_suffixes(p, at(p, TOKEN_NEW) ? new_expression(p) : ts_primary(p), start, false);
    if (at(p, TOKEN_OPEN_PAREN)) node->arguments = ts_arguments(p);
    return ascend(p, finish(p, node));
}

// (new | primary) suffixes
Node *ts_call_chain(Parser *p) {
    uint32_t start = here(p);
    return ts_suffixes(p, at(p, TOKEN_NEW) ? new_expression(p) : ts_primary(p), start, true);
}
