// JSON, read with JavaScript's lexer into the nodes of the same literal.
#include "ts/parser.h"

static Node *json_value(Parser *p);

// '{' (string ':' value),* '}'
static Node *json_object(Parser *p) {
    Node *object = consume(p, NODE_OBJECT), **tail = &object->items;
    while (until(p, TOKEN_CLOSE_BRACE)) {
        if (!at(p, TOKEN_STRING)) expected(p, "a string");
        Node *property = begin(p, NODE_PROPERTY);
        property->key = consume_name(p, NODE_STRING);
        expect(p, TOKEN_COLON);
        property->value = json_value(p);
        append(&tail, finish(p, property));
        separate(p, TOKEN_CLOSE_BRACE);
    }
    return finish(p, object);
}

// '[' value,* ']'
static Node *json_array(Parser *p) {
    Node *array = consume(p, NODE_ARRAY), **tail = &array->items;
    while (until(p, TOKEN_CLOSE_BRACKET)) {
        append(&tail, json_value(p));
        separate(p, TOKEN_CLOSE_BRACKET);
    }
    return finish(p, array);
}

// object | array | literal
static Node *json_value(Parser *p) {
    descend(p);
    return ascend(p, at(p, TOKEN_OPEN_BRACE)     ? json_object(p)
                     : at(p, TOKEN_OPEN_BRACKET) ? json_array(p)
                                                 : ts_literal(p));
}

Node *ts_json(Parser *p) {
    Node *value = json_value(p);
    if (!at(p, TOKEN_END)) expected(p, "the end of the file");
    return value;
}

// Bundlers export the value as `default`, and each of its keys by name: `export const key = default.key`.
Node *ts_json_exports(Parser *p, Node *value) {
    Node *first = ts_default_export(p, value, value->span.start), **tail = &first->next;
    if (value->kind != NODE_OBJECT || p->lexer.error.message) return first;
    const Atom *whole = first->items->target->name;
    Map seen = {0};
    for (const Node *property = value->items; property; property = property->next) {
        const Node *key = property->key;
        if (key->name == whole || map_slot(&p->lexer.context->scratch, &seen, key_of(key->name))->number++) continue;
        Node *member = named_node(p, NODE_MEMBER, property->span, key->name);
        member->object = named_node(p, NODE_IDENTIFIER, key->span, whole);
        Node *constant = ts_constant(p, named_node(p, NODE_IDENTIFIER, key->span, key->name), member, key->span.start);
        constant->flags |= FLAG_EXPORTED;
        append(&tail, constant);
    }
    return first;
}
