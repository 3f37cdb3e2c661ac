// The simple statements, which a `for` may also have in its head: declarations, assignments and calls.
#include "wgsl/reader.h"

// let: 'let' name (':' type)? '=' expression
static void read_let(Reader *r) {
    Span span = here(r);
    const Atom *name = wgsl_read_new_name(r);
    const Type *type = wgsl_read_annotation(r);
    expect(r, TOKEN_ASSIGN);
    Term value = read_value(r);
    value = wgsl_convert(r, value, type ? type : type_concrete(r->types, value.type));
    if (value.inst->id && !value.inst->name) value.inst->name = name;
    value.phase = PHASE_RUN_TIME;
    wgsl_declare_local(r, name, span, value);
}

static void read_function_space(Reader *r) {
    Span span = here(r);
    if (wgsl_read_space(r) != SPACE_FUNCTION) wgsl_fail(r, span, "this address space is only for module scope");
    close_list(r, TOKEN_CLOSE_TEMPLATE);
}

// var: 'var' ('<' 'function' '>')? name (':' type)? ('=' expression)?
static void read_var(Reader *r) {
    if (accept(r, TOKEN_OPEN_TEMPLATE)) read_function_space(r);
    Span span = here(r);
    const Atom *name = wgsl_read_new_name(r);
    const Type *type = wgsl_read_annotation(r);
    IrInst *initial = NULL;
    if (!type || at(r, TOKEN_ASSIGN)) {
        expect(r, TOKEN_ASSIGN);
        Term value = read_value(r);
        if (!type) type = type_concrete(r->types, value.type);
        initial = wgsl_convert(r, value, type).inst;
    }
    wgsl_check_storable(r, SPACE_FUNCTION, ACCESS_READ_WRITE, type, span);
    IrInst *variable = ir_var(builder(r, span), type, initial);
    variable->name = name;
    wgsl_declare_local(r, name, span, reference_term(variable, span));
}

static void read_local_const(Reader *r) {
    Span span = here(r);
    const Atom *name;
    Term value = wgsl_read_const(r, &name);
    wgsl_declare_local(r, name, span, value);
}

static bool repeats_a_component(Term view) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < view.swizzle_count; i++) {
        if (seen >> view.swizzle[i] & 1) return true;
        seen |= 1u << view.swizzle[i];
    }
    return false;
}

static bool check_writable(Reader *r, Term target) {
    if (target.kind == TERM_VALUE) {
        wgsl_fail(r, target.span, "this is a value, and cannot be assigned");
        wgsl_help(r, target.type->kind == TYPE_POINTER ? "write `*` before a pointer" : "declare it with `var`");
    } else if (target.kind != TERM_REFERENCE) {
        wgsl_misused(r, target, "a variable");
    } else if (!(target.inst->type->pointer.access & ACCESS_WRITE)) {
        wgsl_fail(r, target.span, "this memory can only be read");
        if (target.inst->type->pointer.space == SPACE_STORAGE) wgsl_help(r, "declare it as `var<storage, read_write>`");
    } else if (!target.type->is_constructible) {
        wgsl_fail(r, target.span, "`%s` cannot be assigned as one value", type_name(r, target.type));
        if (target.type->kind == TYPE_ATOMIC) wgsl_help(r, "use `atomicStore`");
    } else if (repeats_a_component(target)) {
        wgsl_fail(r, target.span, "a swizzle that names a component twice cannot be assigned");
    }
    return !r->has_failed;
}

static void store(Reader *r, Term target, Term value) {
    uint32_t count = target.swizzle_count;
    value = wgsl_convert(r, value, count ? type_vector(r->types, target.type->element, count) : target.type);
    IrBuilder *b = builder(r, span_from(r, target.span));
    if (!count) ir_store(b, target.inst, value.inst);
    for (uint32_t i = 0; i < count; i++) {
        IrInst *component = ir_extract(b, value.inst, ir_index(b, i));
        ir_store(b, ir_access(b, target.inst, ir_index(b, target.swizzle[i])), component);
    }
}

static Term step_of(Reader *r, Term old) {
    if (!type_is_scalar(old.type) || !type_is_integer(old.type))
        return wgsl_fail(r, old.span, "only an `i32` or a `u32` can be counted up or down, not `%s`",
                         type_name(r, old.type));
    return constant_term(constant_integer(r->types, old.type, 1), old.span);
}

// assignment: unary ('=' expression | operator '=' expression | '++' | '--')
static void read_assignment(Reader *r) {
    Term target = wgsl_read_unary(r);
    Token token = *r->tokens.cursor;
    bool is_step = token.kind == TOKEN_INCREMENT || token.kind == TOKEN_DECREMENT;
    if (!is_step && token.kind != TOKEN_ASSIGN && token.kind != TOKEN_COMPOUND)
        wgsl_expected(r, "an assignment or a call");
    if (!check_writable(r, target)) return;
    advance(r);
    if (token.kind == TOKEN_ASSIGN) {
        store(r, target, read_value(r));
        return;
    }
    Term operands[2] = {wgsl_load(r, target)};
    operands[1] = is_step ? step_of(r, operands[0]) : read_value(r);
    Op op = !is_step ? token.op : token.kind == TOKEN_INCREMENT ? OP_ADD : OP_SUBTRACT;
    store(r, target, wgsl_apply(r, op, operands, 2, span_from(r, target.span)));
}

static bool at_call(const Reader *r) {
    if (!at(r, TOKEN_NAME) && !at(r, TOKEN_EXTERNAL)) return false;
    TokenKind next = r->tokens.cursor[1].kind;
    return next == TOKEN_OPEN_PAREN || next == TOKEN_OPEN_TEMPLATE;
}

// update: '_' '=' expression | call | assignment
void wgsl_read_update(Reader *r) {
    settle_name(r);
    if (accept(r, TOKEN_UNDERSCORE)) {
        expect(r, TOKEN_ASSIGN);
        read_value(r);
    } else if (at_call(r)) {
        wgsl_read_named(r, true);
    } else {
        read_assignment(r);
    }
}

void wgsl_read_simple(Reader *r) {
    if (accept(r, TOKEN_LET))
        read_let(r);
    else if (accept(r, TOKEN_VAR))
        read_var(r);
    else if (accept(r, TOKEN_CONST))
        read_local_const(r);
    else
        wgsl_read_update(r);
}
