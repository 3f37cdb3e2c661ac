// Rebuilds a function from its metadata: `{ v, ast: { params, body }, externals }`.
//
// The body is in tinyest, a syntax tree written as nested arrays, each starting with its kind. A name that it does not
// declare is a key of `externals`, which gives the expression to put in its place. Every node has the span of the piece
// of metadata that it comes from.
#include "ts/parser.h"
#include "ts/tinyest.h"

enum { MOST_PARTS = 4 };

typedef struct {
    Parser *parser;
    Arena *scratch;
    Span span;     // of all the metadata
    Map externals; // name to expression
    Map declared;  // name to how many of `locals` have it
    Vec(const Atom *) locals;
    bool is_unreadable;
} Reader;

typedef struct {
    int kind;
    Span span;
    const Node *parts[MOST_PARTS]; // NULL when left out or `null`
} Tiny;

typedef Node *Rule(Reader *r, const Node *data);
static Rule expression, statement, substatement;

static Node *unreadable(Reader *r) {
    r->is_unreadable = true;
    return node_at(r->parser, NODE_NULL, r->span);
}

static Tiny take_apart(const Node *data, bool has_kind) {
    Tiny tiny = {.kind = TINY_OTHER};
    if (!data || data->kind != NODE_ARRAY || !data->items) return tiny;
    const Node *part = data->items;
    tiny.span = data->span;
    if (has_kind && part->kind == NODE_NUMBER && part->number < TINY_OTHER) tiny.kind = (int)part->number;
    if (has_kind) part = part->next;
    for (int i = 0; part && i < MOST_PARTS; part = part->next, i++)
        tiny.parts[i] = part->kind == NODE_NULL ? NULL : part;
    return tiny;
}

// Some minifiers write every string as a template.
static const Node *string_in(const Node *data) {
    if (data && data->kind == NODE_TEMPLATE && !data->items->next) return data->items;
    return data && data->kind == NODE_STRING ? data : NULL;
}

static Node *named(Reader *r, NodeKind kind, const Node *data) {
    Tiny tiny = take_apart(data, true);
    const Node *string = string_in(tiny.kind == TINY_IDENTIFIER ? tiny.parts[0] : data);
    if (!string) return unreadable(r);
    uint32_t quote = string->span.start == data->span.start;
    return named_node(r->parser, kind, (Span){string->span.start + quote, string->span.end - quote}, string->name);
}

static Node *list(Reader *r, const Node *data, Rule *rule) {
    if (!data || data->kind != NODE_ARRAY) return unreadable(r);
    Node *first = NULL, **tail = &first;
    for (const Node *item = data->items; item; item = item->next) append(&tail, rule(r, item));
    return first;
}

static Node *optional(Reader *r, const Node *data, Rule *rule) {
    return data ? rule(r, data) : NULL;
}

static Node *pair(Reader *r, NodeKind kind, Span span, Node *left, Node *right) {
    Node *node = node_at(r->parser, kind, span);
    node->left = left;
    node->right = right;
    return node;
}

// ---- Names

static Node *declare(Reader *r, const Node *data) {
    Node *id = named(r, NODE_IDENTIFIER, data);
    if (!id->name) return id;
    id->flags = FLAG_DECLARES;
    vec_push(r->scratch, &r->locals, id->name);
    map_slot(r->scratch, &r->declared, key_of(id->name))->number++;
    return id;
}

static void forget_locals(Reader *r, uint32_t count) {
    while (r->locals.count > count) map_find(&r->declared, key_of(r->locals.items[--r->locals.count]))->number--;
}

// A minifier renames the variables in `externals` and not those in the tree, so the copy must not see the latter.
static Node *copy_external(Reader *r, const Node *original, Span span, int depth) {
    if (depth > DEEPEST_NESTING) return unreadable(r);
    Node *copy = arena_copy(r->parser->arena, original, sizeof *original);
    copy->span = span;
    copy->next = NULL;
    if (copy->kind == NODE_IDENTIFIER && !(copy->flags & FLAG_DECLARES)) copy->flags |= FLAG_EXTERNAL;
    for (int i = 0; i < 4; i++) {
        Node **tail = &copy->children[i];
        for (const Node *child = original->children[i]; child; child = child->next)
            append(&tail, copy_external(r, child, span, depth + 1));
    }
    return copy;
}

static Node *reference(Reader *r, const Node *data) {
    Node *id = named(r, NODE_IDENTIFIER, data);
    if (!id->name) return id;
    const MapValue *declared = map_find(&r->declared, key_of(id->name));
    const Node *external = declared && declared->number ? NULL : map_get(&r->externals, id->name);
    return external ? copy_external(r, external, id->span, 0) : id;
}

// Version 1 has an object, or a function or getter that returns one. Version 2 has an object of functions.
static void list_externals(Reader *r, const Node *externals, bool are_functions) {
    if (externals && externals->kind == NODE_FUNCTION) externals = ts_returned_expression(externals);
    if (!externals || externals->kind != NODE_OBJECT) {
        unreadable(r);
        return;
    }
    for (const Node *item = externals->items; item; item = item->next) {
        bool is_named = item->kind == NODE_PROPERTY && item->key->kind == NODE_STRING;
        const Node *value = !is_named ? NULL : are_functions ? ts_returned_expression(item->value) : item->value;
        if (value)
            map_put(r->scratch, &r->externals, item->key->name, value);
        else
            unreadable(r);
    }
}

// ---- Expressions

static Node *numeral(Reader *r, Tiny tiny) {
    const Node *text = string_in(tiny.parts[0]);
    if (!text) return unreadable(r);
    Sources own = {r->scratch};
    Token token = ts_lexer(r->parser->lexer.context, sources_add(&own, "", atom_str(text->name))).token;
    if (token.kind != TOKEN_NUMBER) return unreadable(r);
    Node *node = node_at(r->parser, NODE_NUMBER, tiny.span);
    node->number = token.number;
    node->flags = token.has_point ? FLAG_HAS_POINT : 0;
    return node;
}

// `true`, or a minifier's `!0`.
static Node *boolean(Reader *r, const Node *data) {
    bool is_negated = data && data->kind == NODE_UNARY && data->op == JS_NOT && data->operand->kind == NODE_NUMBER;
    if (!is_negated && !(data && data->kind == NODE_BOOLEAN)) return unreadable(r);
    Node *node = node_at(r->parser, NODE_BOOLEAN, data->span);
    node->number = is_negated ? data->operand->number == 0 : data->number;
    return node;
}

// An assignment's or an update's operator is spelled with one more character than the operator that it applies.
static Node *with_operator(Reader *r, Node *node, const Node *data) {
    const Node *string = string_in(data);
    if (!string || !string->name->length) return unreadable(r);
    bool assigns = node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
    Str text = {string->name->text, string->name->length - assigns};
    if (assigns && node->left->kind != NODE_IDENTIFIER && node->left->kind != NODE_MEMBER &&
        node->left->kind != NODE_INDEX)
        return unreadable(r);
    if (assigns) node->left->flags |= FLAG_ASSIGNED;
    JsOperator first = node->kind == NODE_UNARY ? JS_NEGATE : node->kind == NODE_ASSIGN ? JS_NONE : JS_ADD;
    JsOperator last = node->kind == NODE_UNARY ? JS_VOID : node->kind == NODE_UPDATE ? JS_SUBTRACT : JS_NULLISH;
    for (node->op = (uint8_t)first; node->op <= last; node->op++)
        if (str_equal(text, str_of(js_operator_text(node->op)))) return node;
    return unreadable(r);
}

static Node *two_operands(Reader *r, NodeKind kind, Tiny tiny) {
    Node *left = expression(r, tiny.parts[0]);
    return with_operator(r, pair(r, kind, tiny.span, left, expression(r, tiny.parts[2])), tiny.parts[1]);
}

static Node *one_operand(Reader *r, NodeKind kind, Tiny tiny) {
    Node *node = pair(r, kind, tiny.span, expression(r, tiny.parts[1]), NULL);
    if (tiny.kind == TINY_PREFIX) node->flags = FLAG_PREFIX;
    return with_operator(r, node, tiny.parts[0]);
}

// `key: value`, or `[key, value, isComputed]`
static Node *property(Reader *r, const Node *data) {
    if (data->kind == NODE_PROPERTY)
        return pair(r, NODE_PROPERTY, data->span, copy_external(r, data->key, data->key->span, 0),
                    expression(r, data->value));
    Tiny tiny = take_apart(data, false);
    bool is_computed = boolean(r, tiny.parts[2])->number != 0;
    Node *key = is_computed ? expression(r, tiny.parts[0]) : named(r, NODE_STRING, tiny.parts[0]);
    Node *node = pair(r, NODE_PROPERTY, tiny.span, key, expression(r, tiny.parts[1]));
    node->flags = is_computed ? FLAG_COMPUTED : 0;
    return node;
}

static Node *object(Reader *r, Tiny tiny) {
    const Node *data = tiny.parts[0];
    if (!data || (data->kind != NODE_OBJECT && data->kind != NODE_ARRAY)) return unreadable(r);
    Node *node = node_at(r->parser, NODE_OBJECT, tiny.span), **tail = &node->items;
    for (const Node *item = data->items; item; item = item->next) append(&tail, property(r, item));
    return node;
}

static Node *member(Reader *r, Tiny tiny) {
    Node *node = pair(r, NODE_MEMBER, tiny.span, expression(r, tiny.parts[0]), NULL);
    node->name = named(r, NODE_STRING, tiny.parts[1])->name;
    return node;
}

// `if` and `?:`
static Node *branch(Reader *r, NodeKind kind, Tiny tiny, Rule *arm) {
    Node *node = node_at(r->parser, kind, tiny.span);
    node->test = expression(r, tiny.parts[0]);
    node->then = arm(r, tiny.parts[1]);
    node->otherwise = kind == NODE_IF ? optional(r, tiny.parts[2], arm) : arm(r, tiny.parts[2]);
    return node;
}

static Node *expression(Reader *r, const Node *data) {
    if (string_in(data)) return reference(r, data);
    Tiny tiny = take_apart(data, true);
    const Node *first = tiny.parts[0], *second = tiny.parts[1];
    switch (tiny.kind) {
    case TINY_IDENTIFIER: return reference(r, first);
    case TINY_NUMBER: return numeral(r, tiny);
    case TINY_STRING: return named(r, NODE_STRING, first);
    case TINY_NULL: return node_at(r->parser, NODE_NULL, tiny.span);
    case TINY_BOOLEAN: return boolean(r, first);
    case TINY_BINARY:
    case TINY_LOGICAL: return two_operands(r, NODE_BINARY, tiny);
    case TINY_ASSIGN: return two_operands(r, NODE_ASSIGN, tiny);
    case TINY_UNARY: return one_operand(r, NODE_UNARY, tiny);
    case TINY_PREFIX:
    case TINY_POSTFIX: return one_operand(r, NODE_UPDATE, tiny);
    case TINY_CALL: return pair(r, NODE_CALL, tiny.span, expression(r, first), list(r, second, expression));
    case TINY_INDEX: return pair(r, NODE_INDEX, tiny.span, expression(r, first), expression(r, second));
    case TINY_MEMBER: return member(r, tiny);
    case TINY_ARRAY: return pair(r, NODE_ARRAY, tiny.span, list(r, first, expression), NULL);
    case TINY_OBJECT: return object(r, tiny);
    case TINY_CONDITIONAL: return branch(r, NODE_CONDITIONAL, tiny, expression);
    default: return boolean(r, data);
    }
}

// ---- Statements

static Node *variable(Reader *r, const Node *data) {
    Tiny tiny = take_apart(data, true);
    if (tiny.kind != TINY_LET && tiny.kind != TINY_CONST) return unreadable(r);
    Node *value = optional(r, tiny.parts[1], expression);
    Node *node =
        pair(r, NODE_VARIABLES, tiny.span, pair(r, NODE_DECLARATOR, tiny.span, declare(r, tiny.parts[0]), value), NULL);
    node->op = tiny.kind == TINY_LET ? BINDING_LET : BINDING_CONST;
    return node;
}

static Node *switch_case(Reader *r, const Node *data) {
    Tiny tiny = take_apart(data, false);
    Node *test = optional(r, tiny.parts[0], expression);
    return pair(r, NODE_CASE, tiny.span, test, list(r, tiny.parts[1], statement));
}

static Node *loop(Reader *r, Tiny tiny) {
    const Node *const *parts = tiny.parts;
    Node *node = node_at(r->parser,
                         tiny.kind == TINY_FOR     ? NODE_FOR
                         : tiny.kind == TINY_WHILE ? NODE_WHILE
                                                   : NODE_FOR_OF,
                         tiny.span);
    if (tiny.kind == TINY_FOR) {
        node->init = optional(r, *parts++, statement);
        node->condition = optional(r, *parts++, expression);
        node->step = optional(r, *parts++, expression);
    } else {
        if (tiny.kind == TINY_FOR_OF) node->init = variable(r, *parts++);
        node->condition = expression(r, *parts++);
    }
    node->loop_body = substatement(r, *parts);
    return node;
}

static Node *scoped_statement(Reader *r, Tiny tiny) {
    if (tiny.kind == TINY_BLOCK) return pair(r, NODE_BLOCK, tiny.span, list(r, tiny.parts[0], statement), NULL);
    if (tiny.kind != TINY_SWITCH) return loop(r, tiny);
    Node *test = expression(r, tiny.parts[0]);
    return pair(r, NODE_SWITCH, tiny.span, test, list(r, tiny.parts[1], switch_case));
}

// The body of an `if` or a loop has no scope in which to declare.
static Node *substatement(Reader *r, const Node *data) {
    Node *node = statement(r, data);
    return node->kind == NODE_VARIABLES ? unreadable(r) : node;
}

static Node *statement(Reader *r, const Node *data) {
    Tiny tiny = take_apart(data, true);
    uint32_t local_count = r->locals.count;
    Node *node;
    switch (tiny.kind) {
    case TINY_LET:
    case TINY_CONST: return variable(r, data);
    case TINY_RETURN: return pair(r, NODE_RETURN, tiny.span, optional(r, tiny.parts[0], expression), NULL);
    case TINY_IF: return branch(r, NODE_IF, tiny, substatement);
    case TINY_BREAK: return node_at(r->parser, NODE_BREAK, tiny.span);
    case TINY_CONTINUE: return node_at(r->parser, NODE_CONTINUE, tiny.span);
    case TINY_BLOCK:
    case TINY_SWITCH:
    case TINY_FOR:
    case TINY_FOR_OF:
    case TINY_WHILE:
        node = scoped_statement(r, tiny);
        forget_locals(r, local_count);
        return node;
    default: node = expression(r, data); return pair(r, NODE_EXPRESSION, node->span, node, NULL);
    }
}

// `{ name, alias }`
static Node *parameter_property(Reader *r, const Node *data) {
    Node *key = named(r, NODE_STRING, literal_property(data, "name"));
    return pair(r, NODE_PROPERTY, data->span, key, declare(r, literal_property(data, "alias")));
}

// `{ type: 'i', name }` or `{ type: 'd', props }`
static Node *parameter(Reader *r, const Node *data) {
    const Node *properties = literal_property(data, "props");
    Node *target = properties ? pair(r, NODE_OBJECT, properties->span, list(r, properties, parameter_property), NULL)
                              : declare(r, literal_property(data, "name"));
    return pair(r, NODE_DECLARATOR, target->span, target, NULL);
}

// It is an arrow function, since a `this` among the externals is that of the code around it.
Node *ts_function_from_metadata(Parser *p, const Node *metadata) {
    Reader reader = {p, &p->lexer.context->scratch, .span = metadata->span}, *r = &reader;
    const Node *version = literal_property(metadata, "v"), *tree = literal_property(metadata, "ast");
    if (!version || version->kind != NODE_NUMBER || (version->number != 1 && version->number != 2)) return NULL;
    list_externals(r, literal_property(metadata, "externals"), version->number == 2);
    Node *function = node_at(p, NODE_FUNCTION, metadata->span);
    function->flags = FLAG_ARROW | FLAG_REBUILT;
    function->parameters = list(r, literal_property(tree, "params"), parameter);
    function->body = statement(r, literal_property(tree, "body"));
    return r->is_unreadable || function->body->kind != NODE_BLOCK ? NULL : function;
}
