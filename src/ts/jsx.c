// JSX. Text and attribute strings are not made of JavaScript's tokens, so the parser stops on the token before them
// and reads their bytes itself.
#include "ts/parser.h"

static Node *element(Parser *p);

// Leaves the lexer as if the bytes up to `end` had been its current token.
static void skip_to(Parser *p, const char *end) {
    p->lexer.at = end;
    p->lexer.token.span.end = position_of(&p->lexer, end);
}

static Node *text_node(Parser *p, const char *start, const char *end) {
    Span span = {position_of(&p->lexer, start), position_of(&p->lexer, end)};
    return named_node(p, NODE_STRING, span, intern(p->lexer.context, (Str){start, (uint32_t)(end - start)}));
}

// A word that may hold `-` and `:`.
static Node *name(Parser *p) {
    if (!is_word(current(p))) {
        expected(p, "a name");
        return begin(p, NODE_STRING);
    }
    const char *end = p->lexer.at;
    while (*end == '-' || *end == ':' || (*end & 0x80) || ts_is_name_character((uint32_t)*end)) end++;
    Node *node = text_node(p, text_at(&p->lexer, here(p)), end);
    skip_to(p, end);
    advance(p);
    return node;
}

// name ('.' name)*     The platform's own tags stay strings.
static Node *tag_name(Parser *p) {
    uint32_t start = here(p);
    Node *tag = name(p);
    if (!tag->name) return tag;
    const char *text = tag->name->text;
    if (at(p, TOKEN_DOT) || !((text[0] >= 'a' && text[0] <= 'z') || strpbrk(text, "-:")))
        tag->kind = atom_is(tag->name, "this") ? NODE_THIS : NODE_IDENTIFIER;
    while (accept(p, TOKEN_DOT)) tag = ts_member(p, tag, start);
    return tag;
}

// '{' '...'? expression? '}', stopping on the '}'
static Node *braced(Parser *p) {
    advance(p);
    Node *value = at(p, TOKEN_CLOSE_BRACE) ? NULL
                  : at(p, TOKEN_ELLIPSIS)  ? ts_spread_or_assignment(p)
                                           : ts_expression(p, ANYTHING);
    if (!at(p, TOKEN_CLOSE_BRACE)) expected(p, "`}`");
    return value;
}

static Node *quoted(Parser *p) {
    const char *start = p->lexer.at + 1, *end = memchr(start, *p->lexer.at, (size_t)(p->lexer.end - start));
    if (!end) {
        fail(p, p->lexer.token.span, "this attribute's string is never closed");
        return NULL;
    }
    skip_to(p, end + 1);
    return text_node(p, start, end);
}

// '=' (string | braced | element)
static Node *attribute_value(Parser *p) {
    p->lexer.at = ts_skip_trivia(&p->lexer, p->lexer.at);
    bool is_quoted = *p->lexer.at == '"' || *p->lexer.at == '\'';
    if (!is_quoted) advance(p);
    Node *value = is_quoted ? quoted(p) : at(p, TOKEN_OPEN_BRACE) ? braced(p) : at(p, TOKEN_LESS) ? element(p) : NULL;
    if (!value || value->kind == NODE_SPREAD) expected(p, "the attribute's value");
    advance(p);
    return value;
}

static Node *property_of(Parser *p, Node *key, Node *value) {
    Node *property = node_at(p, NODE_PROPERTY, key->span);
    property->key = key;
    property->value = value;
    if (value) property->span.end = value->span.end;
    return property;
}

// '{' '...' assignment '}' | name attribute-value?
static Node *attribute(Parser *p) {
    if (accept(p, TOKEN_OPEN_BRACE)) {
        if (!at(p, TOKEN_ELLIPSIS)) expected(p, "`...`");
        Node *spread = ts_spread_or_assignment(p);
        expect(p, TOKEN_CLOSE_BRACE);
        return spread;
    }
    Node *key = name(p);
    if (at(p, TOKEN_EQUALS)) return property_of(p, key, attribute_value(p));
    Node *yes = node_at(p, NODE_BOOLEAN, key->span);
    yes->number = 1;
    return property_of(p, key, yes);
}

// The text after the current token. NULL when it only indents.
static Node *text(Parser *p) {
    const char *start = p->lexer.at, *end = start + strcspn(start, "<{");
    size_t length = (size_t)(end - start);
    skip_to(p, end);
    bool indents = strspn(start, " \t\r\n") == length && memchr(start, '\n', length);
    return length && !indents ? text_node(p, start, end) : NULL;
}

// (text | braced | element)*, up to and including the '</'
static Node *children(Parser *p, Span opening) {
    Node *first = NULL, **tail = &first;
    while (!at(p, TOKEN_END)) {
        append(&tail, text(p));
        bool is_tag = *p->lexer.at == '<', closes = is_tag && p->lexer.at[1] == '/';
        if (closes) skip_to(p, p->lexer.at + 2);
        advance(p);
        if (closes) break;
        if (at(p, TOKEN_END))
            fail(p, opening, "this element is never closed");
        else
            append(&tail, is_tag ? element(p) : braced(p));
    }
    return first;
}

static Node *children_property(Parser *p, Node *first) {
    if (!first) return NULL;
    Node *value = first;
    if (first->next || first->kind == NODE_SPREAD) {
        value = node_at(p, NODE_ARRAY, first->span);
        value->items = first;
        for (const Node *child = first; child; child = child->next) value->span.end = child->span.end;
    }
    Span start = {first->span.start, first->span.start};
    return property_of(p, named_node(p, NODE_STRING, start, intern(p->lexer.context, STR("children"))), value);
}

static void check_closing_tag(Parser *p, const Node *opening) {
    Span span = p->lexer.token.span;
    const Node *closing = at(p, TOKEN_GREATER) ? NULL : tag_name(p);
    if (p->lexer.error.message) return;
    const Sources *sources = &p->lexer.context->sources;
    Str expected_text = sources_text(sources, opening ? opening->span : (Span){0});
    if (str_equal(expected_text, sources_text(sources, closing ? closing->span : (Span){0}))) return;
    fail(p, span,
         text_format(p->arena, "expected the closing tag `</%.*s>`", (int)expected_text.length, expected_text.data));
}

// '<' (tag-name type-arguments? attribute*)? ('/' | '>' children tag-name?) '>', stopping on the last '>'
static Node *element(Parser *p) {
    descend(p);
    Node *node = begin(p, NODE_JSX);
    expect(p, TOKEN_LESS);
    Node *tag = at(p, TOKEN_GREATER) ? NULL : tag_name(p);
    if (tag && tag->kind != NODE_STRING) node->callee = tag;
    if (p->has_types && at_angle(p)) ts_type_arguments(p);
    Node *props = node->arguments = begin(p, NODE_OBJECT), **tail = &props->items;
    while (!at(p, TOKEN_SLASH) && !at(p, TOKEN_GREATER) && !at(p, TOKEN_END)) append(&tail, attribute(p));
    if (!accept(p, TOKEN_SLASH) && at(p, TOKEN_GREATER)) {
        append(&tail, children_property(p, children(p, tag ? tag->span : node->span)));
        check_closing_tag(p, tag);
    }
    if (!at(p, TOKEN_GREATER)) expected(p, "`>`");
    props->span.end = node->span.end = p->lexer.token.span.end;
    return ascend(p, node);
}

Node *ts_jsx(Parser *p) {
    Node *node = element(p);
    advance(p);
    return node;
}
