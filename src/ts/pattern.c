// Patterns. Those that declare names have a grammar of their own; those that assign are first read as literals.
#include "ts/parser.h"

// ('=' assignment)?
Node *ts_with_default(Parser *p, Node *target) {
    if (!accept(p, TOKEN_EQUALS)) return target;
    return join(p, NODE_ASSIGN, JS_NONE, target, ts_assignment(p, ANYTHING), target->span.start);
}

// '...' pattern | pattern default
static Node *element(Parser *p) {
    if (at(p, TOKEN_ELLIPSIS)) {
        Node *rest = consume(p, NODE_SPREAD);
        rest->operand = ts_pattern(p);
        return finish(p, rest);
    }
    return ts_with_default(p, ts_pattern(p));
}

// '[' element?,* ']'
static Node *array_pattern(Parser *p) {
    Node *node = consume(p, NODE_ARRAY), **tail = &node->items;
    while (until(p, TOKEN_CLOSE_BRACKET)) {
        append(&tail, at(p, TOKEN_COMMA) ? begin(p, NODE_HOLE) : element(p));
        separate(p, TOKEN_CLOSE_BRACKET);
    }
    return finish(p, node);
}

// key ':' element | shorthand
static Node *property_pattern(Parser *p) {
    TokenKind key = current(p);
    Node *property = ts_property(p);
    if (accept(p, TOKEN_COLON)) {
        property->value = element(p);
        if (property->value->kind == NODE_SPREAD) fail(p, property->value->span, "`...` cannot follow a key");
    } else {
        Node *value = property->value = ts_shorthand_value(p, property, key);
        (value->kind == NODE_ASSIGN ? value->left : value)->flags = FLAG_DECLARES;
    }
    return finish(p, property);
}

// '{' (property-pattern | '...' pattern),* '}'
static Node *object_pattern(Parser *p) {
    Node *node = consume(p, NODE_OBJECT), **tail = &node->items;
    while (until(p, TOKEN_CLOSE_BRACE)) {
        append(&tail, at(p, TOKEN_ELLIPSIS) ? element(p) : property_pattern(p));
        separate(p, TOKEN_CLOSE_BRACE);
    }
    return finish(p, node);
}

// array-pattern | object-pattern
Node *ts_destructuring(Parser *p) {
    descend(p);
    return ascend(p, at(p, TOKEN_OPEN_BRACKET) ? array_pattern(p) : object_pattern(p));
}

static void mark_element(Parser *p, Node *item) {
    if (item->kind == NODE_PROPERTY) item = item->value;
    if (item->kind == NODE_HOLE) return;
    bool is_wrapped = item->kind == NODE_SPREAD || (item->kind == NODE_ASSIGN && item->op == JS_NONE);
    ts_mark_assigned(p, is_wrapped ? item->operand : item, true);
}

void ts_mark_assigned(Parser *p, Node *target, bool allows_patterns) {
    while (target->kind == NODE_CAST) { // `(x as T) = y` assigns `x`
        Node *next = target->next;
        *target = *target->operand;
        target->next = next;
    }
    if (target->kind == NODE_IDENTIFIER || target->kind == NODE_MEMBER || target->kind == NODE_INDEX)
        target->flags |= FLAG_ASSIGNED;
    else if (allows_patterns && (target->kind == NODE_ARRAY || target->kind == NODE_OBJECT))
        for (Node *item = target->items; item; item = item->next) mark_element(p, item);
    else
        fail(p, target->span, "this cannot be assigned to");
}
