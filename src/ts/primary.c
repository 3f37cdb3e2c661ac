// Names, literals, arrays and objects.
#include "base/number.h"
#include "ts/parser.h"

// '-' number, which is one literal in JSON and in types
static Node *negative_number(Parser *p) {
    uint32_t start = here(p);
    advance(p);
    if (!at(p, TOKEN_NUMBER) && !at(p, TOKEN_BIGINT)) expected(p, "a number");
    Node *node = ts_literal(p);
    node->number = -node->number;
    node->span.start = start;
    return node;
}

// '-'? number | string | 'true' | 'false' | 'null'
Node *ts_literal(Parser *p) {
    switch (current(p)) {
    case TOKEN_NUMBER: return number(p, NODE_NUMBER, p->lexer.token.number);
    case TOKEN_BIGINT: return number(p, NODE_BIGINT, p->lexer.token.number);
    case TOKEN_MINUS: return negative_number(p);
    case TOKEN_STRING: return consume_name(p, NODE_STRING);
    case TOKEN_TRUE: return number(p, NODE_BOOLEAN, 1);
    case TOKEN_FALSE: return number(p, NODE_BOOLEAN, 0);
    case TOKEN_NULL: return consume(p, NODE_NULL);
    default: expected(p, "an expression"); return begin(p, NODE_NULL);
    }
}

// The span of each string leaves out its delimiters, and so is its raw text.
static Node *template_text(Parser *p) {
    uint32_t closer_length = at(p, TOKEN_TEMPLATE_PART) ? 2 : 1;
    Node *text = consume_name(p, NODE_STRING);
    text->span = (Span){text->span.start + 1, text->span.end - closer_length};
    return text;
}

// '`' text ('${' substitution '}' text)* '`'
Node *ts_template(Parser *p, Node *(*substitution)(Parser *, Limits)) {
    Node *node = begin(p, NODE_TEMPLATE), **tail = &node->items;
    while (at(p, TOKEN_TEMPLATE_PART)) {
        append(&tail, template_text(p));
        append(&tail, substitution(p, ANYTHING));
        if (at(p, TOKEN_CLOSE_BRACE))
            ts_rescan_template(&p->lexer);
        else
            expected(p, "`}`");
    }
    append(&tail, template_text(p));
    return finish(p, node);
}

// '[' ('...'? assignment)?,* ']'
static Node *array(Parser *p) {
    Node *node = consume(p, NODE_ARRAY), **tail = &node->items;
    while (until(p, TOKEN_CLOSE_BRACKET)) {
        append(&tail, at(p, TOKEN_COMMA) ? begin(p, NODE_HOLE) : ts_spread_or_assignment(p));
        separate(p, TOKEN_CLOSE_BRACKET);
    }
    return finish(p, node);
}

static bool is_plain_key(TokenKind kind) {
    return is_word(kind) || kind == TOKEN_STRING || kind == TOKEN_PRIVATE_NAME;
}

static bool is_numeric_key(TokenKind kind) {
    return kind == TOKEN_NUMBER || kind == TOKEN_BIGINT;
}

// A property with only its key: name | string | number | '[' assignment ']'
Node *ts_property(Parser *p) {
    Node *property = begin(p, NODE_PROPERTY);
    if (accept(p, TOKEN_OPEN_BRACKET)) {
        property->flags = FLAG_COMPUTED;
        property->key = ts_assignment(p, ANYTHING);
        expect(p, TOKEN_CLOSE_BRACKET);
        return property;
    }
    if (is_numeric_key(current(p))) {
        Buffer text = {.arena = &p->lexer.context->scratch};
        buffer_js_number(&text, p->lexer.token.number);
        p->lexer.token.name = intern(p->lexer.context, buffer_finish(&text));
    } else if (!is_plain_key(current(p))) {
        expected(p, "a property name");
    }
    property->key = consume_name(p, NODE_STRING);
    return property;
}

// A word such as `get` or `static` is a modifier only when a key follows. Otherwise it is the key.
bool ts_accept_modifier(Parser *p) {
    bool may_end_line = at(p, TOKEN_GET) || at(p, TOKEN_SET) || at(p, TOKEN_STATIC);
    TokenKind next = may_end_line ? peek(p) : peek_on_line(p);
    if (!is_plain_key(next) && !is_numeric_key(next) && next != TOKEN_OPEN_BRACKET && next != TOKEN_STAR) return false;
    advance(p);
    return true;
}

// 'get' | 'set' | 'async'? '*'?     Gives the property's flags.
unsigned ts_method_modifiers(Parser *p, unsigned *function_flags) {
    *function_flags = 0;
    if (at(p, TOKEN_GET) && ts_accept_modifier(p)) return FLAG_METHOD | FLAG_GETTER;
    if (at(p, TOKEN_SET) && ts_accept_modifier(p)) return FLAG_METHOD | FLAG_SETTER;
    if (at(p, TOKEN_ASYNC) && ts_accept_modifier(p)) *function_flags |= FLAG_ASYNC;
    if (accept(p, TOKEN_STAR)) *function_flags |= FLAG_GENERATOR;
    return *function_flags ? FLAG_METHOD : 0;
}

// What `{ name }` and `{ name = default }` stand for. The binder refuses a default outside a pattern.
Node *ts_shorthand_value(Parser *p, Node *property, TokenKind key) {
    if (!is_identifier(key)) expected(p, "`:`");
    property->flags |= FLAG_SHORTHAND;
    return ts_with_default(p, named_node(p, NODE_IDENTIFIER, property->key->span, property->key->name));
}

// method-modifiers key (method | ':' assignment) | shorthand
static Node *object_property(Parser *p) {
    uint32_t start = here(p);
    unsigned function_flags = 0, flags = at(p, TOKEN_IDENTIFIER) ? 0 : ts_method_modifiers(p, &function_flags);
    TokenKind key = current(p);
    Node *property = ts_property(p);
    property->span.start = start;
    if (flags || at(p, TOKEN_OPEN_PAREN) || at(p, TOKEN_LESS)) {
        property->flags |= flags | FLAG_METHOD;
        property->value = ts_method(p, function_flags);
        if (!property->value->body) expected(p, "`{`");
    } else {
        property->value = accept(p, TOKEN_COLON) ? ts_assignment(p, ANYTHING) : ts_shorthand_value(p, property, key);
    }
    return finish(p, property);
}

// '{' (property | '...' assignment),* '}'
static Node *object(Parser *p) {
    Node *node = consume(p, NODE_OBJECT), **tail = &node->items;
    while (until(p, TOKEN_CLOSE_BRACE)) {
        append(&tail, at(p, TOKEN_ELLIPSIS) ? ts_spread_or_assignment(p) : object_property(p));
        separate(p, TOKEN_CLOSE_BRACE);
    }
    return finish(p, node);
}

// '(' expression ')'
static Node *parenthesised(Parser *p) {
    advance(p);
    Node *inner = ts_expression(p, ANYTHING);
    expect(p, TOKEN_CLOSE_PAREN);
    return inner;
}

// 'import' ('.' name)?     `import.defer(…)` and `import.source(…)` are imports too.
static Node *import_meta(Parser *p) {
    Node *node = consume_name(p, NODE_META);
    if (accept(p, TOKEN_DOT) && atom_is(ts_identifier(p)->name, "meta"))
        node->name = intern(p->lexer.context, STR("import.meta"));
    else if (!at(p, TOKEN_OPEN_PAREN))
        expected(p, "`(`");
    return finish(p, node);
}

// `#name in object`
static Node *private_name(Parser *p) {
    if (peek(p) != TOKEN_IN) expected(p, "an expression");
    return consume_name(p, NODE_STRING);
}

// name | literal | parenthesised | array | object | function | class | template | regex | jsx | 'this' | 'super' | meta
Node *ts_primary(Parser *p) {
    switch (current(p)) {
    case TOKEN_IDENTIFIER: return consume_name(p, NODE_IDENTIFIER);
    case TOKEN_OPEN_PAREN: return parenthesised(p);
    case TOKEN_OPEN_BRACKET: return array(p);
    case TOKEN_OPEN_BRACE: return object(p);
    case TOKEN_THIS: return consume(p, NODE_THIS);
    case TOKEN_SUPER: return consume(p, NODE_SUPER);
    case TOKEN_IMPORT: return import_meta(p);
    case TOKEN_PRIVATE_NAME: return private_name(p);
    case TOKEN_FUNCTION: return ts_function(p, 0);
    case TOKEN_ASYNC: return peek_on_line(p) == TOKEN_FUNCTION ? ts_function(p, 0) : ts_identifier(p);
    case TOKEN_AT:
    case TOKEN_CLASS: return ts_class(p, 0);
    case TOKEN_TEMPLATE_PART:
    case TOKEN_TEMPLATE_END: return ts_template(p, ts_expression);
    default: break;
    }
    if (p->lexer.token.op == JS_DIVIDE) {
        ts_rescan_regex(&p->lexer);
        return consume(p, NODE_REGEX);
    }
    if (at(p, TOKEN_LESS) && p->has_jsx) return ts_jsx(p);
    return is_identifier(current(p)) ? ts_identifier(p) : ts_literal(p);
}
