// Expressions: operators, indices, members and swizzles. call.c reads whatever starts with a name.
#include "wgsl/reader.h"

// ---- Parts of composites

static Term index_term(Reader *r, uint32_t index, Span span) {
    return value_term(ir_index(&r->b, index), PHASE_CONSTANT, span);
}

// A constant that is indexed at run time must be written out, so it is better written once.
static Term as_table(Reader *r, Term composite) {
    IrGlobal *global = ir_is_constant(composite.inst) ? map_get(&r->named_arrays, composite.inst->constant) : NULL;
    composite = wgsl_concrete(r, composite);
    if (!global || r->has_failed) return composite;
    global->type = global->value.type = composite.type;
    global->initial = composite.inst->constant;
    return value_term(&global->value, PHASE_RUN_TIME, composite.span);
}

static Term part_of(Reader *r, Term whole, Term index, Span span) {
    const Type *part =
        type_part(whole.type, whole.type->kind == TYPE_STRUCT ? (uint32_t)index.inst->constant->integer : 0);
    if (whole.kind == TERM_VALUE) return wgsl_build(r, OP_EXTRACT, part, (Term[]){whole, index}, 2, span);
    whole = value_term(whole.inst, PHASE_RUN_TIME, whole.span);
    const Type *pointer = type_pointer(r->types, whole.type->pointer.space, whole.type->pointer.access, part);
    return reference_term(wgsl_build(r, OP_ACCESS, pointer, (Term[]){whole, index}, 2, span).inst, span);
}

// A reference or a value. A pointer stands for what it points to.
static Term as_whole(Reader *r, Term term) {
    if (term.kind != TERM_REFERENCE) term = value_of(r, term);
    return term.type->kind == TYPE_POINTER ? reference_term(term.inst, term.span) : term;
}

static uint32_t component_count(Term vector) {
    return vector.swizzle_count ? vector.swizzle_count : vector.type->count;
}

static Term swizzle_of(Reader *r, Term vector, uint8_t *components, uint32_t count, Span span) {
    for (uint32_t i = 0; vector.swizzle_count && i < count; i++) components[i] = vector.swizzle[components[i]];
    if (count == 1) return part_of(r, vector, index_term(r, components[0], span), span);
    if (vector.kind == TERM_VALUE)
        return value_term(ir_swizzle(builder(r, span), vector.inst, components, count), vector.phase, span);
    vector.span = span;
    vector.swizzle_count = (uint8_t)count;
    memcpy(vector.swizzle, components, count);
    return vector;
}

static Term element_of_swizzle(Reader *r, Term view, Term index, Span span) {
    const Constant *components[4];
    for (uint32_t i = 0; i < view.swizzle_count; i++)
        components[i] = index_term(r, view.swizzle[i], span).inst->constant;
    const Type *type = type_vector(r->types, scalar_type(r, TYPE_I32), view.swizzle_count);
    Term table = constant_term(constant_composite(r->types, type, components), span);
    return part_of(r, view, part_of(r, table, index, span), span);
}

static Term read_index(Reader *r, Term whole) {
    Term index = wgsl_concrete(r, read_value(r));
    expect(r, TOKEN_CLOSE_BRACKET);
    Span span = span_from(r, whole.span);
    if (!type_is_composite(whole.type) || whole.type->kind == TYPE_STRUCT)
        return wgsl_fail(r, span, "`%s` cannot be indexed", type_name(r, whole.type));
    if (!type_is_scalar(index.type) || !type_is_integer(index.type))
        return wgsl_fail(r, index.span, "an index is an `i32` or a `u32`, but this is `%s`", type_name(r, index.type));
    if (whole.swizzle_count) return element_of_swizzle(r, whole, index, span);
    if (whole.kind == TERM_VALUE && index.phase != PHASE_CONSTANT)
        whole =
            index.phase == PHASE_RUN_TIME && !ir_is_constant(index.inst) ? as_table(r, whole) : wgsl_concrete(r, whole);
    return part_of(r, whole, index, span);
}

static bool parse_swizzle(const Atom *name, uint32_t width, uint8_t *components) {
    const char *letters = name->text[0] >= 'w' ? "xyzw" : "rgba";
    for (uint32_t i = 0; i < name->length; i++) {
        const char *letter = memchr(letters, name->text[i], width);
        if (!letter || i == 4) return false;
        components[i] = (uint8_t)(letter - letters);
    }
    return true;
}

static Term read_member(Reader *r, Term whole) {
    Span name_span = here(r);
    const Atom *name = wgsl_read_word(r);
    Span span = span_from(r, whole.span);
    uint8_t components[4] = {0};
    if (whole.type->kind == TYPE_VECTOR && parse_swizzle(name, component_count(whole), components))
        return swizzle_of(r, whole, components, name->length, span);
    int index = type_find_member(whole.type, name);
    if (index >= 0) return part_of(r, whole, index_term(r, (uint32_t)index, span), span);

    const Type *type =
        whole.swizzle_count ? type_vector(r->types, whole.type->element, whole.swizzle_count) : whole.type;
    Term failure = wgsl_fail(r, name_span, "`%s` has no member `%s`", type_name(r, type), name->text);
    Suggestion suggestion = {.wrong = name->text};
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        suggestion_offer(&suggestion, type->members[i].name->text);
    wgsl_suggest(r, &suggestion);
    return failure;
}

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
            term = read_member(r, as_whole(r, term));
        else if (accept(r, TOKEN_OPEN_BRACKET))
            term = read_index(r, as_whole(r, term));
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

// Reads the operators above `floor`, and says at which level the last of them was.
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

// ---- Expressions that are evaluated before the shader runs

// They cannot be cut into statements, so the emitters recurse through them, and from each to those that it names.
enum { MOST_EARLY_VALUES = 2048 };

Term wgsl_read_early(Reader *r, Phase latest, IrFunction *code) {
    IrBuilder outer = r->b;
    ir_function_clear(r->module, code);
    r->b = ir_builder_at_end(r->module, code, code->body);
    Term value = read_value(r);
    r->b = outer;
    if (value.phase <= latest) return value;
    return wgsl_fail(r, value.span, "this must be %s, but it depends on %s",
                     latest == PHASE_CONSTANT ? "a constant" : "made of constants and overrides",
                     value.phase == PHASE_OVERRIDE ? "an override" : "a value of run time");
}

void wgsl_initialize(Reader *r, IrGlobal *global, Term value, const IrFunction *code) {
    if (ir_is_constant(value.inst)) {
        global->initial = value.inst->constant;
        return;
    }
    r->early_values += code->next_id;
    if (r->early_values > MOST_EARLY_VALUES)
        wgsl_fail(r, value.span, "this module computes more than %d values from its overrides", MOST_EARLY_VALUES);
    IrFunction *function = global->initializer = ir_function_new(r->module, NULL, value.span);
    function->body = code->body;
    function->next_id = code->next_id;
    function->result = value.type;
    IrBuilder b = ir_builder_at_end(r->module, function, function->body);
    ir_emit(&b, OP_RETURN, NULL, &value.inst, 1);
}

Term wgsl_read_constant(Reader *r) {
    IrFunction code = {0};
    return wgsl_read_early(r, PHASE_CONSTANT, &code);
}

Term wgsl_read_size(Reader *r) {
    IrFunction code = {0};
    Term size = wgsl_read_early(r, PHASE_OVERRIDE, &code);
    if (!type_is_scalar(size.type) || !type_is_integer(size.type))
        return wgsl_fail(r, size.span, "a size is an integer, but this is `%s`", type_name(r, size.type));
    if (size.phase == PHASE_CONSTANT && size.inst->constant->integer <= 0)
        return wgsl_fail(r, size.span, "a size must be more than 0");
    if (size.phase == PHASE_CONSTANT || size.inst->op == OP_GLOBAL) return size;
    IrGlobal *global = ir_global_new(r->module, NULL, size.span, SPACE_OVERRIDE, ACCESS_READ, size.type);
    global->is_expression = true;
    wgsl_initialize(r, global, size, &code);
    return wgsl_global_term(r, global, size.span);
}
