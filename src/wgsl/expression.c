// Literals and operators. call.c reads whatever starts with a name, and access.c what follows a `.` or a `[`.
#include "wgsl/reader.h"

// ---- Unary expressions

// '(' expression ')'
static Term read_parenthesized(Reader *r) {
    Span span = here(r);
    advance(r);
    Term term = wgsl_read_term(r);
    expect(r, TOKEN_CLOSE_PAREN);
    term.span = span_from(r, span);
    return term;
}

static const Constant *literal_value(Reader *r, const Token *token) {
    if (token->kind != TOKEN_LITERAL) return constant_bool(r->types, token->kind == TOKEN_TRUE);
    if (token->scalar == TYPE_F16) wgsl_need_extension(r, EXTENSION_F16, span_of(token));
    const Type *type = scalar_type(r, token->scalar);
    return is_real_literal(token) ? constant_real(r->types, type, token->real)
                                  : constant_integer(r->types, type, token->integer);
}

// literal: number | 'true' | 'false'
static Term read_literal(Reader *r) {
    const Token *token = r->tokens.cursor;
    advance(r);
    return constant_term(literal_value(r, token), span_of(token));
}

// primary: named | literal | '(' expression ')'
static Term read_primary(Reader *r) {
    if (at(r, TOKEN_NAME) || at(r, TOKEN_EXTERNAL)) return wgsl_read_named(r, false);
    if (at(r, TOKEN_LITERAL) || at(r, TOKEN_TRUE) || at(r, TOKEN_FALSE)) return read_literal(r);
    return at(r, TOKEN_OPEN_PAREN) ? read_parenthesized(r) : wgsl_expected(r, "an expression");
}

// singular: primary ('[' expression ']' | '.' name)*
static Term read_singular(Reader *r) {
    Term term = read_primary(r);
    for (;;) {
        if (accept(r, TOKEN_DOT))
            term = wgsl_read_member(r, term);
        else if (accept(r, TOKEN_OPEN_BRACKET))
            term = wgsl_read_index(r, term);
        else
            return term;
    }
}

static Term address_of(Reader *r, Term term, Span span) {
    if (term.kind != TERM_REFERENCE) return wgsl_misused(r, term, "a variable after `&`");
    bool is_component = term.inst->op == OP_ACCESS && term.inst->operands[0]->type->element->kind == TYPE_VECTOR;
    if (is_component || term.swizzle_count) return wgsl_fail(r, span, "a vector's components have no address");
    return value_term(term.inst, PHASE_RUN_TIME, span);
}

static Term dereference(Reader *r, Term pointer, Span span) {
    if (pointer.type->kind == TYPE_POINTER) return reference_term(pointer.inst, span);
    return wgsl_fail(r, span, "`*` needs a pointer, but this is `%s`", type_name(r, pointer.type));
}

// In `a--b` and `--b`, the second half of the token is left for the operand.
static Op take_operator(Reader *r) {
    Token *token = r->tokens.cursor;
    if (token->kind == TOKEN_DECREMENT)
        *token = (Token){TOKEN_OPERATOR, .length = token->length, .start = token->start, .op = OP_SUBTRACT};
    else
        advance(r);
    return token->op;
}

// OP_AND and OP_MULTIPLY stand for their signs.
static Op prefix_of(const Token *token) {
    if (token->kind == TOKEN_BANG || token->kind == TOKEN_TILDE)
        return token->kind == TOKEN_BANG ? OP_NOT : OP_COMPLEMENT;
    if (token->kind != TOKEN_OPERATOR) return token->kind == TOKEN_DECREMENT ? OP_NEGATE : OP_NONE;
    return token->op == OP_SUBTRACT ? OP_NEGATE : token->op == OP_AND || token->op == OP_MULTIPLY ? token->op : OP_NONE;
}

static Term read_prefixed(Reader *r, Op op) {
    Span span = here(r);
    take_operator(r);
    Term operand = wgsl_read_unary(r);
    span = span_from(r, span);
    if (op == OP_AND) return address_of(r, operand, span);
    operand = value_of(r, operand);
    return op == OP_MULTIPLY ? dereference(r, operand, span) : wgsl_apply(r, op, &operand, 1, span);
}

// unary: singular | ('-' | '!' | '~' | '*' | '&') unary
Term wgsl_read_unary(Reader *r) {
    descend(r);
    settle_name(r);
    Op op = prefix_of(r->tokens.cursor);
    Term term = op ? read_prefixed(r, op) : read_singular(r);
    r->depth--;
    return term;
}

// ---- Binary expressions

// Tighter is larger. Shifts and bit operators take no other operator's result without parentheses.
typedef enum { LEVEL_NONE, LEVEL_BITS, LEVEL_COMPARISON, LEVEL_SHIFT, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_UNARY } Level;

static Level level_at(const Reader *r) {
    if (!at(r, TOKEN_OPERATOR)) return at(r, TOKEN_DECREMENT) ? LEVEL_SUM : LEVEL_NONE;
    Op op = r->tokens.cursor->op;
    if (op <= OP_REMAINDER) return op <= OP_SUBTRACT ? LEVEL_SUM : LEVEL_PRODUCT;
    return op <= OP_SHIFT_RIGHT ? LEVEL_SHIFT : op <= OP_XOR ? LEVEL_BITS : LEVEL_COMPARISON;
}

static Term needs_parentheses(Reader *r) {
    return wgsl_fail(r, here(r), "WGSL needs parentheses to mix this operator with the one before it");
}

static bool may_follow(Op previous, Level previous_level, Op op, Level level) {
    if (previous_level == LEVEL_UNARY) return true;
    if (level == LEVEL_BITS) return op == previous;
    if (level == LEVEL_COMPARISON) return previous_level > LEVEL_COMPARISON;
    return level != LEVEL_SHIFT && previous_level >= LEVEL_SUM;
}

// binary: unary (operator binary)*, for the operators above `floor`. Says at which level the last of them was.
static Term read_binary(Reader *r, Level floor, Level *last) {
    Term operands[2] = {wgsl_read_unary(r)};
    Op previous = OP_NONE;
    *last = LEVEL_UNARY;
    for (Level level; (level = level_at(r)) > floor; *last = level) {
        if (!may_follow(previous, *last, r->tokens.cursor->op, level)) return needs_parentheses(r);
        Op op = previous = take_operator(r);
        Level inner;
        operands[0] = value_of(r, operands[0]);
        operands[1] = read_binary(r, level == LEVEL_BITS || level == LEVEL_SHIFT ? LEVEL_UNARY : level, &inner);
        operands[1] = value_of(r, operands[1]);
        operands[0] = wgsl_apply(r, op, operands, 2, span_from(r, operands[0].span));
    }
    return operands[0];
}

static Term read_logical_operand(Reader *r) {
    Level level;
    Term operand = value_of(r, read_binary(r, LEVEL_BITS, &level));
    if (level_at(r)) needs_parentheses(r);
    return wgsl_convert(r, operand, scalar_type(r, TYPE_BOOL));
}

// An operand that a constant makes needless must be well typed, but its arithmetic cannot fail.
static Term read_right_operand(Reader *r, bool is_needless) {
    bool was_skipped = r->is_skipped;
    r->is_skipped |= is_needless;
    Term operand = read_logical_operand(r);
    r->is_skipped = was_skipped;
    return operand;
}

// `settling` is the value of the left operand that makes the right one needless.
static Term read_short_circuit(Reader *r, Term left, bool settling) {
    IrInst *region = ir_region(builder(r, left.span), OP_IF, &left.inst, 1), *before = r->b.before;
    IrInst *result = ir_add_result(&r->b, region, left.type), *settled = ir_bool(&r->b, settling);
    ir_enter(&r->b, ir_block(region, settling ? BLOCK_THEN : BLOCK_OTHERWISE));
    ir_jump(&r->b, OP_EXIT, region, &settled, 1);
    ir_enter(&r->b, ir_block(region, settling ? BLOCK_OTHERWISE : BLOCK_THEN));
    Term right = read_right_operand(r, left.phase == PHASE_CONSTANT && left.inst == settled);
    ir_jump(&r->b, OP_EXIT, region, &right.inst, 1);
    r->b.block = region->block;
    r->b.before = before;
    Span span = result->span = region->span = span_from(r, left.span);
    Phase phase = wgsl_latest_phase((Term[]){left, right}, 2);
    if (phase != PHASE_CONSTANT) return value_term(result, phase, span);
    ir_remove(region);
    return value_term(left.inst == settled ? settled : right.inst, phase, span);
}

// expression: binary | binary ('&&' binary)+ | binary ('||' binary)+
Term wgsl_read_term(Reader *r) {
    Level level;
    Term term = read_binary(r, LEVEL_NONE, &level);
    TokenKind kind = r->tokens.cursor->kind;
    if (kind != TOKEN_AND_AND && kind != TOKEN_OR_OR) return term;
    if (level == LEVEL_BITS) return needs_parentheses(r);
    term = wgsl_convert(r, value_of(r, term), scalar_type(r, TYPE_BOOL));
    while (accept(r, kind)) term = read_short_circuit(r, term, kind == TOKEN_OR_OR);
    return at(r, TOKEN_AND_AND) || at(r, TOKEN_OR_OR) ? needs_parentheses(r) : term;
}
