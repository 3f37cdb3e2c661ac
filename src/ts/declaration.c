// Variables, and TypeScript's own declarations. Most of their keywords are also ordinary names, so the next token
// decides.
#include "ts/parser.h"

// pattern '!'? annotation? ('=' assignment)?
static inline Node *declarator(Parser *p, Limits limits) {
    Node *node = begin(p, NODE_DECLARATOR);
    node->target = ts_pattern(p);
    if (!at(p, TOKEN_EQUALS)) {
        if (p->has_types && at_on_line(p, TOKEN_BANG)) advance(p);
        node->annotation = ts_annotation(p);
    }
    if (accept(p, TOKEN_EQUALS)) node->value = ts_assignment(p, limits);
    return finish(p, node);
}

// keyword declarator,+
static Node *variables(Parser *p, BindingKind kind, Limits limits) {
    Node *node = consume(p, NODE_VARIABLES), **tail = &node->items;
    node->op = (uint8_t)kind;
    do append(&tail, declarator(p, limits));
    while (accept(p, TOKEN_COMMA));
    return finish(p, node);
}

// 'await'? 'using' declarator,+
static Node *resources(Parser *p, Limits limits) {
    uint32_t start = here(p);
    accept(p, TOKEN_AWAIT);
    Node *node = variables(p, BINDING_CONST, limits);
    node->span.start = start;
    return node;
}

static bool at_let(const Parser *p) {
    TokenKind next = peek(p);
    return is_identifier(next) || next == TOKEN_OPEN_BRACKET || next == TOKEN_OPEN_BRACE;
}

// 'await'? 'using' name, on one line
static bool at_using(const Parser *p) {
    Lexer ahead = p->lexer;
    if (ahead.token.kind == TOKEN_AWAIT) ts_next(&ahead);
    if (ahead.token.kind != TOKEN_USING) return false;
    Token name = ts_peek(&ahead);
    return is_identifier(name.kind) && name.kind != TOKEN_OF && name.kind != TOKEN_AS && !name.starts_line;
}

// NULL when no variables are declared here.
Node *ts_try_variables(Parser *p, Limits limits) {
    switch (current(p)) {
    case TOKEN_CONST: return variables(p, BINDING_CONST, limits);
    case TOKEN_VAR: p->has_vars = true; return variables(p, BINDING_VAR, limits);
    case TOKEN_LET: return at_let(p) ? variables(p, BINDING_LET, limits) : NULL;
    case TOKEN_AWAIT:
    case TOKEN_USING: return at_using(p) ? resources(p, limits) : NULL;
    default: return NULL;
    }
}

// The statement `const name = value`, for forms that mean one.
Node *ts_constant(Parser *p, Node *name, Node *value, uint32_t start) {
    Node *node = finish(p, begin_at(p, NODE_VARIABLES, start));
    node->op = BINDING_CONST;
    node->items = node_at(p, NODE_DECLARATOR, node->span);
    node->items->target = name;
    node->items->value = value;
    name->flags = FLAG_DECLARES;
    return node;
}

// 'const'? 'enum' name '{' (key ('=' assignment)?),* '}'
static Node *enumeration(Parser *p) {
    Node *node = begin(p, NODE_ENUM), **tail = &node->members;
    accept(p, TOKEN_CONST);
    advance(p);
    node->id = ts_declared_name(p);
    expect(p, TOKEN_OPEN_BRACE);
    while (until(p, TOKEN_CLOSE_BRACE)) {
        if (at(p, TOKEN_OPEN_BRACKET)) expected(p, "a name");
        Node *member = ts_property(p);
        if (accept(p, TOKEN_EQUALS)) member->value = ts_assignment(p, ANYTHING);
        append(&tail, finish(p, member));
        separate(p, TOKEN_CLOSE_BRACE);
    }
    return finish(p, node);
}

// ('namespace' | 'module' | '.') name (namespace | '{' statement* '}')
static Node *namespace_declaration(Parser *p) {
    descend(p);
    Node *node = consume(p, NODE_NAMESPACE);
    node->id = ts_declared_name(p);
    if (at(p, TOKEN_DOT)) {
        node->members = namespace_declaration(p);
        node->members->flags |= FLAG_EXPORTED;
    } else {
        node->members = ts_block(p)->items;
    }
    return ascend(p, finish(p, node));
}

static Node *begin_type_declaration(Parser *p) {
    Node *node = consume(p, NODE_EMPTY);
    node->id = ts_declared_name(p);
    ts_skip_type_parameters(p);
    return node;
}

// 'type' name type-parameters? '=' type ';'
static Node *type_alias(Parser *p) {
    Node *node = begin_type_declaration(p);
    expect(p, TOKEN_EQUALS);
    node->annotation = ts_type(p);
    return ended(p, node);
}

// type,+ object-type
static Node *extended_interface(Parser *p) {
    Node *node = begin_at(p, NODE_TYPE_INTERSECTION, here(p)), **tail = &node->items;
    do append(&tail, ts_type(p));
    while (accept(p, TOKEN_COMMA));
    append(&tail, ts_object_type(p));
    return finish(p, node);
}

// 'interface' name type-parameters? ('extends' type,+)? object-type
static Node *interface_declaration(Parser *p) {
    Node *node = begin_type_declaration(p);
    node->annotation = accept(p, TOKEN_EXTENDS) ? extended_interface(p) : ts_object_type(p);
    return finish(p, node);
}

// ('global' | 'module' string) (block | ';')
static bool skip_ambient_module(Parser *p) {
    if (at(p, TOKEN_MODULE) && peek(p) == TOKEN_STRING)
        advance(p);
    else if (!at(p, TOKEN_GLOBAL))
        return false;
    advance(p);
    if (at(p, TOKEN_OPEN_BRACE))
        ts_block(p);
    else
        ts_end_statement(p);
    return true;
}

// 'declare'? (ambient-module | statement), of which nothing is kept
static Node *ambient(Parser *p) {
    Node *node = begin(p, NODE_EMPTY);
    Module *module = p->module;
    uint32_t imports = module->imports.count, exports = module->exports.count;
    uint32_t imported = p->imported.count, local_exports = p->local_exports.count;
    accept(p, TOKEN_DECLARE);
    if (!skip_ambient_module(p)) ts_statement(p);
    module->imports.count = imports;
    module->exports.count = exports;
    p->imported.count = imported;
    p->local_exports.count = local_exports;
    return finish(p, node);
}

// Whether a word follows on the line that is no operator.
static bool precedes_word(const Parser *p) {
    TokenKind next = peek_on_line(p);
    return is_word(next) && next != TOKEN_AS && next != TOKEN_SATISFIES && next != TOKEN_IN && next != TOKEN_INSTANCEOF;
}

static Node *try_type_declaration(Parser *p) {
    switch (current(p)) {
    case TOKEN_ENUM: return enumeration(p);
    case TOKEN_CONST: return peek_on_line(p) == TOKEN_ENUM ? enumeration(p) : NULL;
    case TOKEN_TYPE: return precedes_word(p) ? type_alias(p) : NULL;
    case TOKEN_INTERFACE: return precedes_word(p) ? interface_declaration(p) : NULL;
    case TOKEN_MODULE:
        return precedes_word(p) ? namespace_declaration(p) : peek_on_line(p) == TOKEN_STRING ? ambient(p) : NULL;
    case TOKEN_NAMESPACE: return precedes_word(p) ? namespace_declaration(p) : NULL;
    case TOKEN_ABSTRACT: return peek_on_line(p) == TOKEN_CLASS ? ts_class(p, FLAG_DECLARATION) : NULL;
    case TOKEN_GLOBAL: return peek_on_line(p) == TOKEN_OPEN_BRACE ? ambient(p) : NULL;
    case TOKEN_DECLARE: return precedes_word(p) ? ambient(p) : NULL;
    default: return NULL;
    }
}

static OUT_OF_LINE Node *try_other_declaration(Parser *p) {
    if (at(p, TOKEN_FUNCTION) || (at(p, TOKEN_ASYNC) && peek_on_line(p) == TOKEN_FUNCTION))
        return ts_function(p, FLAG_DECLARATION);
    if (at(p, TOKEN_CLASS) || at(p, TOKEN_AT)) return ts_class(p, FLAG_DECLARATION);
    return p->has_types ? try_type_declaration(p) : NULL;
}

// The commonest statement, which is told from `const enum` with no look at a whole token.
static bool at_plain_const(const Parser *p) {
    const char *after = p->lexer.at;
    return at(p, TOKEN_CONST) && after[0] == ' ' && after[1] > '/' && after[1] != '\\' &&
           memcmp(after + 1, "enum", 4) != 0;
}

// NULL when no declaration starts here.
Node *ts_try_declaration(Parser *p) {
    if (at_plain_const(p)) return ended(p, variables(p, BINDING_CONST, ANYTHING));
    Node *node = try_other_declaration(p);
    if (node) return node;
    node = ts_try_variables(p, ANYTHING);
    return node ? ended(p, node) : NULL;
}
