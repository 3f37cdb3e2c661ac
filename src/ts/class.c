// Classes and decorators.
#include "ts/parser.h"

// '@' ('(' expression ')' | name) ('.' name | '!' | type-arguments | arguments)*
// An index is no part of it, since a computed key may follow.
static Node *decorator(Parser *p) {
    p->module->has_decorators = true;
    descend(p);
    uint32_t start = here(p);
    Node *node = ts_primary(p);
    for (;;) {
        if (accept(p, TOKEN_DOT) || accept(p, TOKEN_QUESTION_DOT))
            node = ts_member(p, node, start);
        else if (at(p, TOKEN_OPEN_PAREN))
            node = join(p, NODE_CALL, JS_NONE, node, ts_arguments(p), start);
        else if (p->has_types && at_angle(p))
            ts_type_arguments(p);
        else if (!accept(p, TOKEN_BANG))
            break;
    }
    return ascend(p, node);
}

void ts_decorators(Parser *p) {
    uint32_t start = p->decorators ? p->decorators_start : here(p);
    while (accept(p, TOKEN_AT)) {
        Node *earlier = p->decorators;
        p->decorators = NULL;
        Node *node = decorator(p);
        node->next = earlier;
        p->decorators = node;
        p->decorators_start = start;
    }
}

// Gives FLAG_DECORATED if there are any.
static unsigned take_decorators(Parser *p, Node *class) {
    unsigned flags = p->decorators ? FLAG_DECORATED : 0;
    for (Node *node; (node = p->decorators); class->decorators = node) {
        p->decorators = node->next;
        node->next = class->decorators;
    }
    return flags;
}

// 'static' block
static Node *static_block(Parser *p) {
    advance(p);
    Node *block = ts_block(p);
    block->flags = FLAG_STATIC;
    return block;
}

// '[' name ':' type ']' annotation
static bool skip_index_signature(Parser *p) {
    if (!p->has_types || !at(p, TOKEN_OPEN_BRACKET)) return false;
    Lexer ahead = p->lexer;
    ts_next(&ahead);
    if (!is_word(ahead.token.kind) || ts_peek(&ahead).kind != TOKEN_COLON) return false;
    p->lexer = ahead;
    advance(p);
    ts_annotation(p);
    expect(p, TOKEN_CLOSE_BRACKET);
    ts_annotation(p);
    if (!accept(p, TOKEN_COMMA)) ts_end_statement(p);
    return true;
}

// method-modifiers key ('?' | '!')? (method | annotation? ('=' assignment)? ';')     NULL for an overload.
static Node *field_or_method(Parser *p) {
    unsigned function_flags, flags = ts_method_modifiers(p, &function_flags);
    Node *property = ts_property(p);
    if (p->has_types && !accept(p, TOKEN_QUESTION)) accept(p, TOKEN_BANG);
    if (flags || at(p, TOKEN_OPEN_PAREN) || at(p, TOKEN_LESS)) {
        property->flags |= flags | FLAG_METHOD;
        property->value = ts_method(p, function_flags);
        if (property->value->body) return finish(p, property);
        property = NULL;
    } else {
        property->annotation = ts_annotation(p);
        if (accept(p, TOKEN_EQUALS)) property->value = ts_assignment(p, ANYTHING);
        finish(p, property);
    }
    ts_end_statement(p);
    return property;
}

// ';' | static-block | decorators modifier* (index-signature | field-or-method)     NULL for what only has a type.
static Node *member(Parser *p, Node *class) {
    if (accept(p, TOKEN_SEMICOLON)) return NULL;
    if (at(p, TOKEN_STATIC) && peek(p) == TOKEN_OPEN_BRACE) return static_block(p);
    ts_decorators(p);
    unsigned decorated = take_decorators(p, class);
    uint32_t start = here(p);
    bool is_static = false, is_erased = false;
    for (TokenKind word; (word = current(p)) >= TOKEN_ABSTRACT && word <= TOKEN_STATIC && ts_accept_modifier(p);) {
        is_static |= word == TOKEN_STATIC;
        is_erased |= word == TOKEN_ABSTRACT || word == TOKEN_DECLARE;
    }
    Node *property = skip_index_signature(p) ? NULL : field_or_method(p);
    if (!property || is_erased) return NULL;
    property->span.start = start;
    property->flags |= decorated | (is_static ? FLAG_STATIC : 0);
    return property;
}

// ('extends' call-chain type-arguments?)? ('implements' type,+)?
static Node *heritage(Parser *p) {
    Node *base = accept(p, TOKEN_EXTENDS) ? ts_call_chain(p) : NULL;
    if (!p->has_types) return base;
    if (base && at_angle(p)) ts_type_arguments(p);
    if (accept(p, TOKEN_IMPLEMENTS)) {
        do ts_type(p);
        while (accept(p, TOKEN_COMMA));
    }
    return base;
}

// decorators 'abstract'? 'class' name? type-parameters? heritage '{' member* '}'
Node *ts_class(Parser *p, unsigned flags) {
    descend(p);
    ts_decorators(p);
    Node *node = begin(p, NODE_CLASS), **tail = &node->members;
    if (p->decorators) node->span.start = p->decorators_start;
    node->flags = (uint16_t)(flags | take_decorators(p, node));
    accept(p, TOKEN_ABSTRACT);
    expect(p, TOKEN_CLASS);
    if (is_identifier(current(p)) && !at(p, TOKEN_IMPLEMENTS)) node->id = ts_declared_name(p);
    ts_skip_type_parameters(p);
    node->base = heritage(p);
    expect(p, TOKEN_OPEN_BRACE);
    while (until(p, TOKEN_CLOSE_BRACE)) append(&tail, member(p, node));
    return ascend(p, finish(p, node));
}
