// Types. Only the forms that can tell what a host value is are kept; the rest become NODE_TYPE_OTHER. Checking them is
// TypeScript's job, so the grammar here is looser than TypeScript's wherever that is simpler and ends in the same
// place.
#include "ts/parser.h"

static Node *other(Parser *p, uint32_t start) {
    return finish(p, begin_at(p, NODE_TYPE_OTHER, start));
}

static Node *type_rule(Parser *p, Limits limits) {
    (void)limits;
    return ts_type(p);
}

// (':' type)?
Node *ts_annotation(Parser *p) {
    return p->has_types && accept(p, TOKEN_COLON) ? ts_type(p) : NULL;
}

// '<' type,+ '>'
Node *ts_type_arguments(Parser *p) {
    Node *first = NULL, **tail = &first;
    ts_rescan_less(&p->lexer);
    advance(p);
    do append(&tail, ts_type(p));
    while (accept(p, TOKEN_COMMA) && !at(p, TOKEN_GREATER));
    expect(p, TOKEN_GREATER);
    return first;
}

// ('<' (('const' | 'in' | 'out')* name ('extends' type)? ('=' type)?),* '>')?
void ts_skip_type_parameters(Parser *p) {
    if (!p->has_types || !accept(p, TOKEN_LESS)) return;
    while (until(p, TOKEN_GREATER)) {
        while (at(p, TOKEN_CONST) || at(p, TOKEN_IN) || (at(p, TOKEN_OUT) && is_identifier(peek(p)))) advance(p);
        const Atom *name = ts_identifier(p)->name;
        vec_push(&p->lexer.context->scratch, &p->type_parameters, name);
        if (accept(p, TOKEN_EXTENDS)) ts_type(p);
        if (accept(p, TOKEN_EQUALS)) ts_type(p);
        separate(p, TOKEN_GREATER);
    }
}

static bool is_type_parameter(const Parser *p, const Node *name) {
    for (uint32_t i = 0; name->kind == NODE_IDENTIFIER && i < p->type_parameters.count; i++)
        if (p->type_parameters.items[i] == name->name) return true;
    return false;
}

// ('this' | 'import' arguments | name) ('.' name)*
static Node *entity_name(Parser *p) {
    uint32_t start = here(p);
    Node *name;
    if (accept(p, TOKEN_IMPORT)) {
        ts_arguments(p);
        name = other(p, start);
    } else {
        name = at(p, TOKEN_THIS) ? consume(p, NODE_THIS) : consume_name(p, NODE_IDENTIFIER);
    }
    while (accept(p, TOKEN_DOT)) name = ts_member(p, name, start);
    return name;
}

static bool is_plain_entity(const Node *name, bool allows_this) {
    while (name->kind == NODE_MEMBER) name = name->object;
    return name->kind == NODE_IDENTIFIER || (allows_this && name->kind == NODE_THIS);
}

static Node *optional_type_arguments(Parser *p) {
    if (!at_angle(p) || p->lexer.token.starts_line) return NULL;
    uint32_t start = here(p);
    Node *types = ts_type_arguments(p);
    if (p->lexer.error.message) ts_abandon_type_arguments(p, start);
    return types;
}

// entity-name type-arguments? | name 'is' type
static Node *named_type(Parser *p) {
    Node *node = begin(p, NODE_TYPE_NAME);
    node->callee = entity_name(p);
    if (at_on_line(p, TOKEN_IS)) {
        advance(p);
        ts_type(p);
        return other(p, node->span.start);
    }
    node->arguments = optional_type_arguments(p);
    bool is_known = is_plain_entity(node->callee, false) && !is_type_parameter(p, node->callee);
    return is_known ? finish(p, node) : other(p, node->span.start);
}

// 'typeof' entity-name type-arguments?
static Node *type_query(Parser *p) {
    Node *node = consume(p, NODE_TYPE_QUERY);
    if (!is_word(current(p))) expected(p, "a name");
    node->operand = entity_name(p);
    optional_type_arguments(p);
    return is_plain_entity(node->operand, true) ? finish(p, node) : other(p, node->span.start);
}

// (name '?'? ':')? type '?'?
static Node *tuple_element(Parser *p) {
    if (is_word(current(p)) && peek(p) == TOKEN_COLON) advance(p);
    Node *type = at(p, TOKEN_COLON) ? NULL : ts_type(p);
    accept(p, TOKEN_QUESTION);
    if (!accept(p, TOKEN_COLON)) return type;
    accept(p, TOKEN_ELLIPSIS);
    return ts_type(p);
}

// '[' ('...'? tuple-element),* ']'
static Node *tuple_type(Parser *p) {
    Node *node = consume(p, NODE_TYPE_TUPLE), **tail = &node->items;
    bool has_rest = false;
    while (until(p, TOKEN_CLOSE_BRACKET)) {
        has_rest |= accept(p, TOKEN_ELLIPSIS);
        append(&tail, tuple_element(p));
        separate(p, TOKEN_CLOSE_BRACKET);
    }
    return has_rest ? other(p, node->span.start) : finish(p, node);
}

// '[' (name ':' type | name 'in' type ('as' type)? | assignment) ']'
static void skip_bracketed_key(Parser *p) {
    advance(p);
    if (is_word(current(p)) && (peek(p) == TOKEN_COLON || peek(p) == TOKEN_IN)) {
        advance(p);
        advance(p);
        ts_type(p);
        if (accept(p, TOKEN_AS)) ts_type(p);
    } else {
        ts_assignment(p, ANYTHING);
    }
    expect(p, TOKEN_CLOSE_BRACKET);
}

static void skip_sign(Parser *p) {
    if (!accept(p, TOKEN_PLUS)) accept(p, TOKEN_MINUS);
}

static bool at_signature(const Parser *p) {
    return at(p, TOKEN_OPEN_PAREN) || at(p, TOKEN_LESS);
}

// sign? modifier* key? sign? '?'? (signature | annotation?)     NULL unless it is a named field with a type.
static Node *type_member(Parser *p) {
    skip_sign(p);
    while ((at(p, TOKEN_READONLY) || at(p, TOKEN_GET) || at(p, TOKEN_SET)) && ts_accept_modifier(p)) continue;
    Node *property = NULL;
    if (at(p, TOKEN_OPEN_BRACKET))
        skip_bracketed_key(p);
    else if (!at_signature(p))
        property = ts_property(p);
    skip_sign(p);
    accept(p, TOKEN_QUESTION);
    if (at_signature(p)) {
        ts_signature(p, begin(p, NODE_FUNCTION));
        return NULL;
    }
    Node *type = ts_annotation(p);
    if (!property || !type) return NULL;
    property->annotation = type;
    return finish(p, property);
}

// '{' (type-member (',' | ';'))* '}'
Node *ts_object_type(Parser *p) {
    Node *node = begin(p, NODE_TYPE_OBJECT), **tail = &node->items;
    expect(p, TOKEN_OPEN_BRACE);
    while (until(p, TOKEN_CLOSE_BRACE)) {
        append(&tail, type_member(p));
        if (!accept(p, TOKEN_COMMA)) ts_end_statement(p);
    }
    return finish(p, node);
}

// type-parameters? parameters '=>'
static Node *function_type_head(Parser *p, Limits limits) {
    (void)limits;
    uint32_t start = here(p);
    ts_skip_type_parameters(p);
    ts_parameters(p);
    expect(p, TOKEN_ARROW);
    return other(p, start);
}

// 'abstract'? 'new'? function-type-head type
static Node *function_type(Parser *p) {
    uint32_t start = here(p);
    accept(p, TOKEN_ABSTRACT);
    accept(p, TOKEN_NEW);
    function_type_head(p, ANYTHING);
    ts_type(p);
    return other(p, start);
}

// function-type-head type | '(' type ')'
static Node *parenthesised_type(Parser *p) {
    Node *function = ts_guess(p, GUESS_FUNCTION_TYPE, function_type_head, ANYTHING);
    if (function) {
        ts_type(p);
        return finish(p, function);
    }
    advance(p);
    Node *type = ts_type(p);
    expect(p, TOKEN_CLOSE_PAREN);
    return type;
}

// parenthesised-type | tuple-type | object-type | type-query | function-type | template | literal | named-type
static Node *primary_type(Parser *p) {
    switch (current(p)) {
    case TOKEN_OPEN_PAREN: return parenthesised_type(p);
    case TOKEN_OPEN_BRACKET: return tuple_type(p);
    case TOKEN_OPEN_BRACE: return ts_object_type(p);
    case TOKEN_TYPEOF: return type_query(p);
    case TOKEN_LESS:
    case TOKEN_NEW: return function_type(p);
    case TOKEN_ABSTRACT: return peek(p) == TOKEN_NEW ? function_type(p) : named_type(p);
    case TOKEN_TEMPLATE_PART:
    case TOKEN_TEMPLATE_END: return other(p, ts_template(p, type_rule)->span.start);
    case TOKEN_THIS:
    case TOKEN_VOID:
    case TOKEN_IMPORT: return named_type(p);
    case TOKEN_NUMBER:
    case TOKEN_BIGINT:
    case TOKEN_MINUS:
    case TOKEN_STRING:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NULL: return ts_literal(p);
    default:
        if (!is_identifier(current(p))) expected(p, "a type");
        return named_type(p);
    }
}

// primary-type ('[' type? ']')*
static Node *postfix_type(Parser *p) {
    uint32_t start = here(p);
    Node *type = primary_type(p);
    while (at_on_line(p, TOKEN_OPEN_BRACKET)) {
        advance(p);
        Node *outer = begin_at(p, at(p, TOKEN_CLOSE_BRACKET) ? NODE_TYPE_ARRAY : NODE_TYPE_OTHER, start);
        if (outer->kind == NODE_TYPE_ARRAY)
            outer->operand = type;
        else
            ts_type(p);
        expect(p, TOKEN_CLOSE_BRACKET);
        type = finish(p, outer);
    }
    return type;
}

static bool at_type_operator(const Parser *p) {
    if (at(p, TOKEN_KEYOF) || at(p, TOKEN_READONLY)) {
        Token next = ts_peek(&p->lexer);
        return ts_starts_expression(&next);
    }
    if (!at(p, TOKEN_INFER) && !at(p, TOKEN_UNIQUE) && !at(p, TOKEN_ASSERTS)) return false;
    TokenKind next = peek_on_line(p);
    return (is_identifier(next) && next != TOKEN_IS) || next == TOKEN_THIS;
}

// ('readonly' | 'keyof' | 'infer' | 'unique' | 'asserts')* postfix-type
static Node *prefix_type(Parser *p) {
    uint32_t start = here(p);
    bool is_changed = false;
    for (; at_type_operator(p); advance(p)) is_changed |= !at(p, TOKEN_READONLY);
    Node *type = postfix_type(p);
    return is_changed ? other(p, start) : type;
}

// sign? operand (sign operand)*
static inline Node *type_list(Parser *p, NodeKind kind, TokenKind sign, Node *(*operand)(Parser *)) {
    uint32_t start = here(p);
    accept(p, sign);
    Node *first = operand(p), **tail = &first->next;
    if (!at(p, sign)) return first;
    while (accept(p, sign)) append(&tail, operand(p));
    return wrap(p, kind, first, start);
}

static Node *intersection_type(Parser *p) {
    return type_list(p, NODE_TYPE_INTERSECTION, TOKEN_AMPERSAND, prefix_type);
}

static Node *union_type(Parser *p) {
    return type_list(p, NODE_TYPE_UNION, TOKEN_BAR, intersection_type);
}

// union-type ('extends' union-type)* ('?' type ':' type)?     An `extends` with no `?` constrains an `infer`.
Node *ts_type(Parser *p) {
    descend(p);
    uint32_t start = here(p);
    Node *type = union_type(p);
    if (!at_on_line(p, TOKEN_EXTENDS)) return ascend(p, type);
    while (accept(p, TOKEN_EXTENDS)) union_type(p);
    if (accept(p, TOKEN_QUESTION)) {
        ts_type(p);
        expect(p, TOKEN_COLON);
        ts_type(p);
    }
    return ascend(p, other(p, start));
}
