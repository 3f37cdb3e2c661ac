// Statements, and the specification's behaviour analysis: each gives the set of ways in which it can end.
//
// What follows a statement that cannot go on must still be valid, and still counts as using what it names. It is built
// into a block that belongs to nothing.
#include "wgsl/reader.h"

typedef enum { GOES_ON = 1, BREAKS = 2, CONTINUES = 4, RETURNS = 8 } Way;
typedef unsigned Behavior;

// A loop or a switch around the statement.
struct Breakable {
    Breakable *outer;
    IrInst *region;
    bool is_continuing;
    uint32_t serial_at_continue; // of the first symbol declared after the first `continue`
};

static Behavior read_statement(Reader *r);

static void enter_nowhere(Reader *r) {
    ir_enter(&r->b, arena_new(&r->arena, IrBlock));
}

// An external may stand for no words at all.
static bool at_end_of_statements(Reader *r) {
    settle_name(r);
    if (at(r, TOKEN_BREAK)) return r->tokens.cursor[1].kind == TOKEN_IF && r->breakable && r->breakable->is_continuing;
    return at(r, TOKEN_CLOSE_BRACE) || at(r, TOKEN_CONTINUING) || at(r, TOKEN_END);
}

static Behavior read_statements(Reader *r) {
    Behavior behavior = GOES_ON;
    while (!at_end_of_statements(r)) {
        Behavior next = read_statement(r);
        if (!(behavior & GOES_ON)) continue;
        behavior = (behavior & ~(unsigned)GOES_ON) | next;
        if (behavior & GOES_ON) continue;
        if (!ir_is_terminated(r->b.block)) ir_emit(&r->b, OP_UNREACHABLE, NULL, NULL, 0);
        enter_nowhere(r);
    }
    return behavior;
}

static void open_brace(Reader *r) {
    wgsl_read_statement_attributes(r);
    expect(r, TOKEN_OPEN_BRACE);
}

// compound: attribute* '{' statement* '}'
static Behavior read_compound(Reader *r) {
    Scope outer = wgsl_open_scope(r);
    open_brace(r);
    Behavior behavior = read_statements(r);
    expect(r, TOKEN_CLOSE_BRACE);
    wgsl_close_scope(r, outer);
    return behavior;
}

static void close_block(Reader *r, IrBlock *block) {
    ir_enter(&r->b, block);
    ir_close(&r->b);
}

static Behavior read_into(Reader *r, IrBlock *block, Behavior (*read)(Reader *)) {
    ir_enter(&r->b, block);
    Behavior behavior = read(r);
    close_block(r, block);
    ir_enter(&r->b, block->owner->block);
    return behavior;
}

// ---- Branches

static IrInst *read_condition(Reader *r) {
    Term condition = wgsl_convert(r, read_value(r), scalar_type(r, TYPE_BOOL));
    return ir_region(builder(r, condition.span), OP_IF, &condition.inst, 1);
}

static Behavior read_if(Reader *r);

static Behavior read_else(Reader *r) {
    if (!accept(r, TOKEN_ELSE)) return GOES_ON;
    if (!at(r, TOKEN_IF)) return read_compound(r);
    Behavior behavior = descend(r) ? read_if(r) : GOES_ON;
    if (!(behavior & GOES_ON)) ir_emit(&r->b, OP_UNREACHABLE, NULL, NULL, 0);
    r->depth--;
    return behavior;
}

// if: 'if' expression compound ('else' (if | compound))?
static Behavior read_if(Reader *r) {
    advance(r);
    IrInst *region = read_condition(r);
    Behavior behavior = read_into(r, ir_block(region, BLOCK_THEN), read_compound);
    return behavior | read_into(r, ir_block(region, BLOCK_OTHERWISE), read_else);
}

typedef struct {
    Term value;
    IrBlock *block;
} Case;

typedef struct {
    IrInst *region;
    const Type *type; // that the selector and the cases so far can all take
    Vec(Case) cases;
    bool has_default;
} Switch;

static void read_case(Reader *r, Switch *s, IrBlock *block) {
    Span span = here(r);
    if (accept(r, TOKEN_DEFAULT)) {
        if (s->has_default) wgsl_fail(r, span, "this `switch` already has a `default`");
        s->has_default = block->is_default = true;
        return;
    }
    Term value = wgsl_read_constant(r);
    s->type = wgsl_common_type(r, s->type, value.type);
    vec_push(&r->arena, &s->cases, (Case){value, block});
}

// clause: ('case' selector (',' selector)* ','? | 'default') ':'? compound
static Behavior read_clause(Reader *r, Switch *s) {
    IrBlock *block = ir_add_block(&r->b, s->region);
    bool is_list = !at(r, TOKEN_DEFAULT);
    if (is_list && !accept(r, TOKEN_CASE)) wgsl_expected(r, "`case` or `default`");
    do read_case(r, s, block);
    while (is_list && accept(r, TOKEN_COMMA) && !at(r, TOKEN_COLON) && !at(r, TOKEN_OPEN_BRACE) && !at(r, TOKEN_AT));
    accept(r, TOKEN_COLON);
    return read_into(r, block, read_compound);
}

// Only the last case may settle the type of an abstract selector.
static void settle_cases(Reader *r, const Switch *s, Term selector) {
    const Type *type = type_concrete(r->types, s->type);
    if (!type_is_scalar(type) || !type_is_integer(type))
        wgsl_fail(r, selector.span, "a `switch` takes an `i32` or a `u32`, not `%s`", type_name(r, type));
    s->region->operands[0] = wgsl_convert(r, selector, type).inst;
    Map seen = {0};
    for (uint32_t i = 0; i < s->cases.count; i++) {
        Term value = wgsl_convert(r, s->cases.items[i].value, type);
        if (map_slot(&r->arena, &seen, key_of(value.inst))->number++)
            wgsl_fail(r, value.span, "this case is given twice");
        vec_push(&r->context->arena, &s->cases.items[i].block->cases, value.inst->constant);
    }
}

static Behavior after_breaks(Behavior behavior) {
    return behavior & BREAKS ? (behavior & ~(unsigned)BREAKS) | GOES_ON : behavior;
}

// switch: 'switch' expression attribute* '{' clause+ '}'
static Behavior read_switch(Reader *r) {
    Span span = here(r);
    advance(r);
    Term selector = read_value(r);
    Switch s = {ir_region(builder(r, selector.span), OP_SWITCH, &selector.inst, 1), .type = selector.type};
    Breakable breakable = {r->breakable, .region = s.region};
    Behavior behavior = 0;
    r->breakable = &breakable;
    open_brace(r);
    while (!r->has_failed && !accept(r, TOKEN_CLOSE_BRACE)) behavior |= read_clause(r, &s);
    r->breakable = breakable.outer;
    if (!s.has_default) wgsl_fail(r, span, "a `switch` needs a `default`");
    settle_cases(r, &s, selector);
    return after_breaks(behavior);
}

// ---- Loops

// Reads a condition, and leaves the loop in one of its arms.
static Behavior read_loop_exit(Reader *r, IrInst *loop, uint32_t leaving_arm) {
    IrInst *region = read_condition(r);
    ir_enter(&r->b, ir_block(region, leaving_arm));
    ir_jump(&r->b, OP_EXIT, loop, NULL, 0);
    close_block(r, ir_block(region, !leaving_arm));
    ir_enter(&r->b, region->block);
    return BREAKS;
}

static void open_loop(Reader *r, Breakable *loop, Span span) {
    *loop = (Breakable){r->breakable, ir_region(builder(r, span), OP_LOOP, NULL, 0), .serial_at_continue = UINT32_MAX};
    r->breakable = loop;
    ir_enter(&r->b, ir_block(loop->region, BLOCK_BODY));
}

static Behavior close_loop(Reader *r, const Breakable *loop, Behavior behavior) {
    close_block(r, ir_block(loop->region, BLOCK_BODY));
    close_block(r, ir_block(loop->region, BLOCK_CONTINUING));
    ir_enter(&r->b, loop->region->block);
    r->breakable = loop->outer;
    behavior &= BREAKS | RETURNS;
    if (!behavior) wgsl_fail(r, loop->region->span, "this loop has no way out");
    return after_breaks(behavior);
}

// continuing: 'continuing' attribute* '{' statement* ('break' 'if' expression ';')? '}'
static Behavior read_continuing(Reader *r, Breakable *loop) {
    for (uint32_t i = r->visible.count; i && r->visible.items[i - 1]->serial >= loop->serial_at_continue; i--)
        r->visible.items[i - 1]->is_bypassed = true;
    loop->is_continuing = true;
    Scope outer = wgsl_open_scope(r);
    open_brace(r);
    Behavior behavior = read_statements(r);
    if (accept(r, TOKEN_BREAK)) {
        advance(r);
        behavior |= read_loop_exit(r, loop->region, BLOCK_THEN);
        expect(r, TOKEN_SEMICOLON);
    }
    expect(r, TOKEN_CLOSE_BRACE);
    wgsl_close_scope(r, outer);
    return behavior;
}

// loop: 'loop' attribute* '{' statement* continuing? '}'
static Behavior read_loop(Reader *r) {
    Breakable loop;
    open_loop(r, &loop, here(r));
    advance(r);
    Scope outer = wgsl_open_scope(r);
    open_brace(r);
    Behavior behavior = read_statements(r);
    if (accept(r, TOKEN_CONTINUING)) {
        bool is_reached = behavior & (GOES_ON | CONTINUES);
        if (is_reached) ir_enter(&r->b, ir_block(loop.region, BLOCK_CONTINUING));
        Behavior continuing = read_continuing(r, &loop);
        if (is_reached) behavior |= continuing;
    }
    expect(r, TOKEN_CLOSE_BRACE);
    wgsl_close_scope(r, outer);
    return close_loop(r, &loop, behavior);
}

// while: 'while' expression compound
static Behavior read_while(Reader *r) {
    Breakable loop;
    open_loop(r, &loop, here(r));
    advance(r);
    Behavior behavior = read_loop_exit(r, loop.region, BLOCK_OTHERWISE);
    return close_loop(r, &loop, behavior | read_compound(r));
}

// for: 'for' '(' simple? ';' expression? ';' update? ')' compound
static Behavior read_for(Reader *r) {
    Span span = here(r);
    Scope outer = wgsl_open_scope(r);
    advance(r);
    expect(r, TOKEN_OPEN_PAREN);
    if (!at(r, TOKEN_SEMICOLON)) wgsl_read_simple(r);
    expect(r, TOKEN_SEMICOLON);

    Breakable loop;
    open_loop(r, &loop, span);
    Behavior behavior = at(r, TOKEN_SEMICOLON) ? 0 : read_loop_exit(r, loop.region, BLOCK_OTHERWISE);
    expect(r, TOKEN_SEMICOLON);
    ir_enter(&r->b, ir_block(loop.region, BLOCK_CONTINUING));
    if (!at(r, TOKEN_CLOSE_PAREN)) wgsl_read_update(r);
    expect(r, TOKEN_CLOSE_PAREN);

    ir_enter(&r->b, ir_block(loop.region, BLOCK_BODY));
    behavior |= read_compound(r);
    wgsl_close_scope(r, outer);
    return close_loop(r, &loop, behavior);
}

// ---- Jumps

static Behavior read_break(Reader *r, Span span) {
    if (at(r, TOKEN_IF)) {
        wgsl_fail(r, span, "`break if` can only end a `continuing` block");
    } else if (!r->breakable) {
        wgsl_fail(r, span, "`break` is outside any loop or `switch`");
    } else if (r->breakable->is_continuing) {
        wgsl_fail(r, span, "`break` cannot leave a `continuing` block");
        wgsl_help(r, "end the block with `break if`");
    } else {
        ir_jump(builder(r, span), OP_EXIT, r->breakable->region, NULL, 0);
    }
    return BREAKS;
}

static Behavior read_continue(Reader *r, Span span) {
    Breakable *loop = r->breakable;
    while (loop && loop->region->op != OP_LOOP) loop = loop->outer;
    if (!loop || loop->is_continuing) {
        wgsl_fail(r, span, "`continue` is outside the body of any loop");
        return CONTINUES;
    }
    if (loop->serial_at_continue > r->serial) loop->serial_at_continue = r->serial;
    ir_jump(builder(r, span), OP_CONTINUE, loop->region, NULL, 0);
    return CONTINUES;
}

// An entry point returns each member of its struct on its own.
static void push_results(Reader *r, IrInst *value) {
    bool is_apart = r->b.function->entry && value->type->kind == TYPE_STRUCT;
    if (!is_apart) vec_push(&r->arena, &r->operands, value);
    for (uint32_t i = 0; is_apart && i < value->type->count; i++)
        vec_push(&r->arena, &r->operands, ir_extract(&r->b, value, ir_index(&r->b, i)));
}

static Behavior read_return(Reader *r, Span span) {
    for (const Breakable *outer = r->breakable; outer; outer = outer->outer)
        if (outer->is_continuing) wgsl_fail(r, span, "`return` cannot leave a `continuing` block");
    bool has_value = !at(r, TOKEN_SEMICOLON);
    if (has_value && r->result->kind == TYPE_VOID) wgsl_fail(r, here(r), "this function returns nothing");
    if (!has_value && r->result->kind != TYPE_VOID)
        wgsl_fail(r, span, "this function returns `%s`", type_name(r, r->result));
    IrInst *value = has_value ? wgsl_convert(r, read_value(r), r->result).inst : NULL;
    IrBuilder *b = builder(r, span_from(r, span));
    r->operands.count = 0;
    if (value) push_results(r, value);
    ir_emit(b, OP_RETURN, NULL, r->operands.items, r->operands.count);
    return RETURNS;
}

// ---- Statements

// plain: ('return' expression? | 'break' | 'continue' | 'discard' | assertion | simple)?
static Behavior read_plain(Reader *r) {
    Span span = here(r);
    if (accept(r, TOKEN_RETURN)) return read_return(r, span);
    if (accept(r, TOKEN_BREAK)) return read_break(r, span);
    if (accept(r, TOKEN_CONTINUE)) return read_continue(r, span);
    if (accept(r, TOKEN_DISCARD))
        ir_emit(builder(r, span), OP_DISCARD, NULL, NULL, 0);
    else if (accept(r, TOKEN_CONST_ASSERT))
        wgsl_read_assertion(r);
    else if (!at(r, TOKEN_SEMICOLON))
        wgsl_read_simple(r);
    return GOES_ON;
}

// statement: attribute* (compound | if | switch | loop | while | for) | plain ';'
static Behavior read_any(Reader *r) {
    bool has_attributes = at(r, TOKEN_AT);
    if (has_attributes) wgsl_read_statement_attributes(r);
    switch (r->tokens.cursor->kind) {
    case TOKEN_OPEN_BRACE: return read_compound(r);
    case TOKEN_IF: return read_if(r);
    case TOKEN_SWITCH: return read_switch(r);
    case TOKEN_LOOP: return read_loop(r);
    case TOKEN_WHILE: return read_while(r);
    case TOKEN_FOR: return read_for(r);
    default: break;
    }
    if (has_attributes) wgsl_expected(r, "a statement with a body");
    Behavior behavior = read_plain(r);
    expect(r, TOKEN_SEMICOLON);
    return behavior;
}

static Behavior read_statement(Reader *r) {
    Behavior behavior = descend(r) ? read_any(r) : GOES_ON;
    r->depth--;
    return behavior;
}

void wgsl_read_function_body(Reader *r) {
    open_brace(r);
    Behavior behavior = read_statements(r);
    if (at(r, TOKEN_CLOSE_BRACE) && behavior & GOES_ON && r->result->kind != TYPE_VOID)
        wgsl_fail(r, here(r), "the function can end here without returning its `%s`", type_name(r, r->result));
    r->b.span = here(r);
    expect(r, TOKEN_CLOSE_BRACE);
    close_block(r, r->b.function->body);
}
