// Statements other than declarations.
#include "ts/parser.h"

// statement* close
Node *ts_statements(Parser *p, TokenKind close) {
    Node *first = NULL, **tail = &first;
    while (until(p, close)) append(&tail, ts_statement(p));
    return first;
}

// '{' statement* '}'
Node *ts_block(Parser *p) {
    Node *block = begin(p, NODE_BLOCK);
    expect(p, TOKEN_OPEN_BRACE);
    block->items = ts_statements(p, TOKEN_CLOSE_BRACE);
    return finish(p, block);
}

// The body of an `if`, a loop or a label. Old scripts declare functions there, as if in a block.
static Node *substatement(Parser *p) {
    Node *statement = ts_statement(p);
    if (statement->kind == NODE_FUNCTION) {
        Node *block = node_at(p, NODE_BLOCK, statement->span);
        block->items = statement;
        return block;
    }
    if (is_lexical_declaration(statement)) fail(p, statement->span, "a declaration needs a block around it here");
    return statement;
}

// '(' expression ')'
static Node *condition(Parser *p) {
    expect(p, TOKEN_OPEN_PAREN);
    Node *test = ts_expression(p, ANYTHING);
    expect(p, TOKEN_CLOSE_PAREN);
    return test;
}

// 'if' condition statement ('else' statement)?     A loop reads `else if`, so that long chains cost no stack.
static Node *if_statement(Parser *p) {
    Node *first = NULL, **link = &first;
    bool has_else;
    do {
        Node *node = *link = consume(p, NODE_IF);
        node->test = condition(p);
        node->then = substatement(p);
        link = &node->otherwise;
        has_else = accept(p, TOKEN_ELSE);
    } while (has_else && at(p, TOKEN_IF));
    if (has_else) *link = substatement(p);
    for (Node *node = first; node && node->kind == NODE_IF; node = node->otherwise) finish(p, node);
    return first;
}

// 'of' assignment | 'in' expression
static void iteration_head(Parser *p, Node *loop) {
    loop->kind = at(p, TOKEN_OF) ? NODE_FOR_OF : NODE_FOR_IN;
    if (loop->init->kind != NODE_VARIABLES)
        ts_mark_assigned(p, loop->init, true);
    else if (loop->init->items->next)
        fail(p, loop->init->items->next->span, "this loop can declare only one variable");
    advance(p);
    loop->iterable = ts_expression(p, ANYTHING);
}

// ';' expression? ';' expression?
static void counting_head(Parser *p, Node *loop) {
    if (loop->init && loop->init->kind != NODE_VARIABLES) {
        Node *statement = node_at(p, NODE_EXPRESSION, loop->init->span);
        statement->operand = loop->init;
        loop->init = statement;
    }
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_SEMICOLON)) loop->condition = ts_expression(p, ANYTHING);
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_CLOSE_PAREN)) loop->step = ts_expression(p, ANYTHING);
}

// 'for' 'await'? '(' (variables | expression)? (iteration-head | counting-head) ')' statement
static Node *for_statement(Parser *p) {
    Node *loop = consume(p, NODE_FOR);
    if (accept(p, TOKEN_AWAIT)) loop->flags = FLAG_ASYNC;
    expect(p, TOKEN_OPEN_PAREN);
    loop->init = ts_try_variables(p, NO_IN);
    if (!loop->init && !at(p, TOKEN_SEMICOLON)) loop->init = ts_expression(p, NO_IN);
    if (loop->init && (at(p, TOKEN_OF) || at(p, TOKEN_IN)))
        iteration_head(p, loop);
    else
        counting_head(p, loop);
    expect(p, TOKEN_CLOSE_PAREN);
    loop->loop_body = substatement(p);
    return finish(p, loop);
}

// 'while' condition statement
static Node *while_statement(Parser *p) {
    Node *loop = consume(p, NODE_WHILE);
    loop->condition = condition(p);
    loop->loop_body = substatement(p);
    return finish(p, loop);
}

// 'do' statement 'while' condition ';'?
static Node *do_statement(Parser *p) {
    Node *loop = consume(p, NODE_DO_WHILE);
    loop->loop_body = substatement(p);
    expect(p, TOKEN_WHILE);
    loop->condition = condition(p);
    accept(p, TOKEN_SEMICOLON);
    return finish(p, loop);
}

// ('case' expression | 'default') ':' statement*
static Node *switch_case(Parser *p) {
    Node *node = begin(p, NODE_CASE), **tail = &node->statements;
    if (!accept(p, TOKEN_DEFAULT)) {
        expect(p, TOKEN_CASE);
        node->test = ts_expression(p, BEFORE_COLON);
    }
    expect(p, TOKEN_COLON);
    while (!at(p, TOKEN_CASE) && !at(p, TOKEN_DEFAULT) && !at(p, TOKEN_CLOSE_BRACE) && !at(p, TOKEN_END))
        append(&tail, ts_statement(p));
    return finish(p, node);
}

// 'switch' condition '{' case* '}'
static Node *switch_statement(Parser *p) {
    Node *node = consume(p, NODE_SWITCH), **tail = &node->cases;
    node->test = condition(p);
    expect(p, TOKEN_OPEN_BRACE);
    for (bool has_default = false; until(p, TOKEN_CLOSE_BRACE);) {
        if (at(p, TOKEN_DEFAULT) && has_default) fail(p, p->lexer.token.span, "this `switch` already has a `default`");
        has_default |= at(p, TOKEN_DEFAULT);
        append(&tail, switch_case(p));
    }
    return finish(p, node);
}

// 'try' block ('catch' ('(' pattern annotation? ')')? block)? ('finally' block)?
static Node *try_statement(Parser *p) {
    Node *node = consume(p, NODE_TRY);
    node->attempt = ts_block(p);
    if (accept(p, TOKEN_CATCH)) {
        if (accept(p, TOKEN_OPEN_PAREN)) {
            node->caught = ts_pattern(p);
            ts_annotation(p);
            expect(p, TOKEN_CLOSE_PAREN);
        }
        node->handler = ts_block(p);
    }
    if (accept(p, TOKEN_FINALLY)) node->finalizer = ts_block(p);
    if (!node->handler && !node->finalizer) expected(p, "`catch` or `finally`");
    return finish(p, node);
}

// 'with' condition statement
static Node *with_statement(Parser *p) {
    Node *node = consume(p, NODE_WITH);
    node->left = condition(p);
    node->right = substatement(p);
    return finish(p, node);
}

// ('break' | 'continue') name? ';'
static Node *jump(Parser *p, NodeKind kind) {
    Node *node = consume(p, kind);
    if (is_identifier(current(p)) && !p->lexer.token.starts_line) node->name = ts_identifier(p)->name;
    return ended(p, node);
}

// 'return' expression? ';' | 'throw' expression ';'
static Node *leave(Parser *p, NodeKind kind) {
    Node *node = consume(p, kind);
    if (kind == NODE_THROW || (!p->lexer.token.starts_line && ts_starts_expression(&p->lexer.token)))
        node->operand = ts_expression(p, ANYTHING);
    return ended(p, node);
}

// name ':' statement | expression ';'
static Node *expression_statement(Parser *p) {
    Node *node = begin(p, NODE_EXPRESSION);
    node->operand = ts_expression(p, ANYTHING);
    if (node->operand->kind != NODE_IDENTIFIER || !accept(p, TOKEN_COLON)) return ended(p, node);
    node->kind = NODE_LABELED;
    node->name = node->operand->name;
    node->operand = substatement(p);
    return finish(p, node);
}

// `import(…)` and `import.meta` start expressions.
static Node *import_or_expression(Parser *p) {
    TokenKind next = peek(p);
    return next == TOKEN_OPEN_PAREN || next == TOKEN_DOT ? expression_statement(p) : ts_import(p);
}

static OUT_OF_LINE Node *other_statement(Parser *p) {
    switch (current(p)) {
    case TOKEN_OPEN_BRACE: return ts_block(p);
    case TOKEN_SEMICOLON: return consume(p, NODE_EMPTY);
    case TOKEN_DEBUGGER: return ended(p, consume(p, NODE_EMPTY));
    case TOKEN_IF: return if_statement(p);
    case TOKEN_FOR: return for_statement(p);
    case TOKEN_WHILE: return while_statement(p);
    case TOKEN_DO: return do_statement(p);
    case TOKEN_SWITCH: return switch_statement(p);
    case TOKEN_TRY: return try_statement(p);
    case TOKEN_WITH: return with_statement(p);
    case TOKEN_BREAK: return jump(p, NODE_BREAK);
    case TOKEN_CONTINUE: return jump(p, NODE_CONTINUE);
    case TOKEN_RETURN: return leave(p, NODE_RETURN);
    case TOKEN_THROW: return leave(p, NODE_THROW);
    case TOKEN_EXPORT: return ts_export(p);
    case TOKEN_THIS: return expression_statement(p);
    case TOKEN_IMPORT: return import_or_expression(p);
    case TOKEN_AT: ts_decorators(p); return at(p, TOKEN_EXPORT) ? ts_export(p) : ts_class(p, FLAG_DECLARATION);
    default: break;
    }
    Node *declaration = ts_try_declaration(p);
    return declaration ? declaration : expression_statement(p);
}

// The commonest statements take a short cut.
Node *ts_statement(Parser *p) {
    uint32_t type_parameter_count = p->type_parameters.count;
    descend(p);
    Node *node = at(p, TOKEN_IDENTIFIER) ? expression_statement(p)
                 : at(p, TOKEN_CONST)    ? ts_try_declaration(p)
                                         : other_statement(p);
    if ((node->kind == NODE_FUNCTION || node->kind == NODE_CLASS) && !node->id)
        fail(p, node->span, "this declaration needs a name");
    p->type_parameters.count = type_parameter_count;
    return ascend(p, node);
}
