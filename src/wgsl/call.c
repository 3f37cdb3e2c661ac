// Whatever starts with a name: the name alone, or a call of a function, a builtin or a type's constructor.
#include "wgsl/reader.h"

#include "ir/fold.h"

// Constants are shared, so a few lines could describe one too large to walk. Padding costs nothing.
static bool is_too_large(const Type *type) {
    enum { LARGEST_CONSTRUCTED = 1 << 24 };
    return type->size > LARGEST_CONSTRUCTED && type->scalar_count == TOO_MANY_SCALARS;
}

typedef struct {
    Term *arguments; // values, valid until another expression is read
    uint32_t count;
    Span span;
} Call;

// Tables are long lists of bare numbers. Those need not pass through every level of the grammar, nor be abstract first.
// NULL for any other argument, and for one that does not fit.
static const Constant *bare_number(Reader *r, const Token *token, const Type *scalar) {
    bool is_bare = token->kind == TOKEN_LITERAL && (token[1].kind == TOKEN_COMMA || token[1].kind == TOKEN_CLOSE_PAREN);
    if (!is_bare || !scalar) return NULL;
    if (token->scalar == TYPE_ABSTRACT_FLOAT) return constant_real(r->types, scalar, token->real);
    return token->scalar == TYPE_ABSTRACT_INT ? constant_real(r->types, scalar, (double)token->integer) : NULL;
}

static void read_argument(Reader *r, const Type *scalar) {
    const Constant *number = bare_number(r, r->tokens.cursor, scalar);
    if (number) {
        vec_push(&r->arena, &r->arguments, constant_term(number, here(r)));
        advance(r);
        return;
    }
    Term argument = read_value(r);
    vec_push(&r->arena, &r->arguments, argument);
}

// The float that any scalar given to the type's constructor must become, or NULL.
static const Type *float_within(const Type *type) {
    const Type *scalar = type->kind == TYPE_ARRAY ? type->element : type_scalar_of(type);
    return scalar && type_is_scalar(scalar) && type_is_float(scalar) ? scalar : NULL;
}

// arguments: '(' (expression (',' expression)* ','?)? ')'
static Call read_arguments(Reader *r, Span start, const Type *constructed) {
    const Type *scalar = constructed ? float_within(constructed) : NULL;
    uint32_t base = r->arguments.count;
    expect(r, TOKEN_OPEN_PAREN);
    for (bool more = !accept(r, TOKEN_CLOSE_PAREN); more; more = list_goes_on(r, TOKEN_CLOSE_PAREN))
        read_argument(r, scalar);
    uint32_t count = r->arguments.count - base;
    r->arguments.count = base;
    return (Call){count ? r->arguments.items + base : NULL, count, span_from(r, start)};
}

// ---- Constructors

static Term wrong_count(Reader *r, const char *callee, const char *noun, uint32_t wanted, uint32_t given, Span span) {
    return wgsl_fail(r, span, "`%s` takes %u %s%s, but is given %u", callee, wanted, noun, wanted == 1 ? "" : "s",
                     given);
}

static Term construct_vector(Reader *r, const Type *type, Call call) {
    uint32_t components = 0;
    for (Term *part = call.arguments; part < call.arguments + call.count; part++) {
        components += type_width(part->type);
        convert_in_place(r, part, type_vector(r->types, type->element, type_width(part->type)));
    }
    if (components != type->count && components != 1)
        return wrong_count(r, type_name(r, type), "component", type->count, components, call.span);
    return wgsl_build(r, OP_CONSTRUCT, type, call.arguments, call.count, call.span);
}

static Term construct_from_parts(Reader *r, const Type *type, Call call) {
    bool takes_scalars = type->kind == TYPE_MATRIX && type_is_scalar(call.arguments[0].type);
    uint32_t wanted = takes_scalars ? type->count * type->element->count : type->count;
    if (call.count != wanted) return wrong_count(r, type_name(r, type), "argument", wanted, call.count, call.span);
    if (is_too_large(type)) return wgsl_fail(r, call.span, "this value is too large");
    const Type *scalar = takes_scalars ? type_scalar_of(type) : NULL;
    for (uint32_t i = 0; i < call.count; i++)
        convert_in_place(r, &call.arguments[i], scalar ? scalar : type_part(type, i));
    return wgsl_build(r, OP_CONSTRUCT, type, call.arguments, call.count, call.span);
}

static bool is_conversion(Reader *r, const Type *type, Call call) {
    const Type *scalar = type_scalar_of(type);
    return scalar && call.count == 1 && type_with_scalar(r->types, call.arguments[0].type, scalar) == type;
}

static Term construct(Reader *r, const Type *type, Call call) {
    if (!type->is_constructible) return wgsl_fail(r, call.span, "`%s` cannot be constructed", type_name(r, type));
    if (!call.count) return constant_term(constant_zero(r->types, type), call.span);
    if (is_conversion(r, type, call)) {
        Term value = call.arguments[0];
        if (value.type == type) return value_term(value.inst, value.phase, call.span);
        return wgsl_build(r, OP_CONVERT, type, &value, 1, call.span);
    }
    if (type_is_scalar(type)) return wgsl_fail(r, call.span, "`%s` takes one scalar", type_name(r, type));
    return type->kind == TYPE_VECTOR ? construct_vector(r, type, call) : construct_from_parts(r, type, call);
}

// The type of `vec3(…)`, `mat2x2(…)` or `array(…)`.
static const Type *inferred_type(Reader *r, const Predeclared *family, Call call) {
    const Type *common = scalar_type(r, family->kind == TYPE_MATRIX ? TYPE_ABSTRACT_FLOAT : TYPE_ABSTRACT_INT);
    if (family->kind == TYPE_ARRAY) common = call.arguments[0].type;
    for (uint32_t i = 0; i < call.count; i++) {
        const Type *type = family->kind == TYPE_ARRAY ? call.arguments[i].type : type_scalar_of(call.arguments[i].type);
        if (type) common = !i && family->kind == TYPE_VECTOR ? type : wgsl_common_type(r, common, type);
    }
    if (family->kind == TYPE_ARRAY) return wgsl_checked_size(r, type_array(r->types, common, call.count), call.span);
    if (family->kind == TYPE_VECTOR) return type_vector(r->types, common, family->count);
    return type_matrix(r->types, common, family->count, family->rows);
}

static Term construct_inferred(Reader *r, const Predeclared *family, Call call) {
    bool infers =
        family->kind == TYPE_VECTOR || (call.count && (family->kind == TYPE_MATRIX || family->kind == TYPE_ARRAY));
    if (!infers) return wgsl_fail(r, call.span, "`%s` needs a template list here", family->name);
    return construct(r, inferred_type(r, family, call), call);
}

// ---- Functions

static bool has_bits(const Type *type) {
    return type->kind <= TYPE_VECTOR && (type_is_float(type) || type_is_integer(type));
}

// An abstract value takes the usual type, unless only `f16` has the right size or only `u32` can hold it.
static Term as_bits(Reader *r, Term value, const Type *target) {
    if (!type_is_abstract(value.type)) return value;
    const Type *halves = type_with_scalar(r->types, value.type, scalar_type(r, TYPE_F16));
    if (halves->size == target->size) return wgsl_convert(r, value, halves);
    bool is_unsigned = target->contents & 1 << TYPE_U32 && type_converts(r->types, value.type, target) &&
                       fold_op(r->types, OP_CONVERT, target, &value.inst->constant, 1, 0, FOLD_AS_CONSTANT);
    return is_unsigned ? wgsl_convert(r, value, target) : wgsl_concrete(r, value);
}

// 'bitcast' '<' type ','? '>' arguments
static Term read_bitcast(Reader *r, Span start) {
    expect(r, TOKEN_OPEN_TEMPLATE);
    const Type *type = wgsl_as_type(r, wgsl_read_term(r));
    close_list(r, TOKEN_CLOSE_TEMPLATE);
    Call call = read_arguments(r, start, NULL);
    if (call.count != 1) return wrong_count(r, "bitcast", "argument", 1, call.count, call.span);
    Term value = as_bits(r, call.arguments[0], type);
    if (!has_bits(type) || !has_bits(value.type) || type->size != value.type->size)
        return wgsl_fail(r, call.span, "`bitcast` cannot make `%s` from `%s`", type_name(r, type),
                         type_name(r, value.type));
    if (value.type == type) return value_term(value.inst, value.phase, call.span);
    return wgsl_build(r, OP_BITCAST, type, &value, 1, call.span);
}

static Term call_function(Reader *r, const Symbol *symbol, Call call) {
    IrFunction *callee = symbol->term.function;
    if (!callee) return wgsl_fail(r, call.span, "`%s` can only be called from a function", symbol->name->text);
    if (callee->entry)
        return wgsl_fail(r, call.span, "`%s` is an entry point, and cannot be called", symbol->name->text);
    const IrInsts *parameters = &callee->body->parameters;
    if (call.count != parameters->count)
        return wrong_count(r, symbol->name->text, "argument", parameters->count, call.count, call.span);
    r->operands.count = 0;
    for (uint32_t i = 0; i < call.count; i++)
        vec_push(&r->arena, &r->operands, wgsl_convert(r, call.arguments[i], parameters->items[i]->type).inst);
    return value_term(ir_call(builder(r, call.span), callee, r->operands.items, call.count), PHASE_RUN_TIME, call.span);
}

static Term call_builtin(Reader *r, Op op, Call call) {
    if (op_has(op, OP_NEEDS_SUBGROUPS)) wgsl_need_extension(r, EXTENSION_SUBGROUPS, call.span);
    return wgsl_apply(r, op, call.arguments, call.count, call.span);
}

// ---- Names

static Term read_declared(Reader *r, const Symbol *symbol, Span span) {
    Term term = symbol->term;
    term.span = span;
    if (at(r, TOKEN_OPEN_TEMPLATE)) return wgsl_fail(r, here(r), "`%s` takes no template list", symbol->name->text);
    if (!at(r, TOKEN_OPEN_PAREN)) return term;
    if (term.kind == TERM_FUNCTION) return call_function(r, symbol, read_arguments(r, span, NULL));
    if (term.kind == TERM_TYPE) return construct(r, term.type, read_arguments(r, span, term.type));
    Term failure = wgsl_misused(r, term, "a function or a type");
    wgsl_note(r, symbol->term.span, "it is declared here");
    return failure;
}

static Term read_predeclared(Reader *r, const Predeclared *predeclared, Span span) {
    const Type *type = wgsl_read_predeclared(r, predeclared, span);
    if (!at(r, TOKEN_OPEN_PAREN))
        return type ? type_term(type, span_from(r, span))
                    : wgsl_fail(r, span, "`%s` needs a template list", predeclared->name);
    Call call = read_arguments(r, span, type);
    return type ? construct(r, type, call) : construct_inferred(r, predeclared, call);
}

// TypeGPU turns inputs into parameters, so a body may say `position` for `in.position`.
static IrInst *input_named(Reader *r, const Atom *name, Span span) {
    int index = r->inputs ? type_find_member(r->inputs->type, name) : -1;
    return index < 0 ? NULL : ir_extract(builder(r, span), r->inputs, ir_index(&r->b, (uint32_t)index));
}

static Term read_undeclared(Reader *r, const Atom *name, Span span) {
    IrInst *input = at(r, TOKEN_OPEN_PAREN) ? NULL : input_named(r, name, span);
    if (input) return value_term(input, PHASE_RUN_TIME, span);
    const Predeclared *predeclared = wgsl_predeclared(name);
    if (predeclared) return read_predeclared(r, predeclared, span);
    if (op_named(name) && at(r, TOKEN_OPEN_PAREN))
        return call_builtin(r, op_named(name), read_arguments(r, span, NULL));
    if (atom_is(name, "bitcast")) return read_bitcast(r, span);
    Term word = {.word = name, .span = span, .kind = TERM_WORD};
    return at(r, TOKEN_OPEN_PAREN) || at(r, TOKEN_OPEN_TEMPLATE) ? value_of(r, word) : word;
}

static bool may_be_ignored(const Symbol *symbol, const Atom *name) {
    if (!symbol) return op_has(op_named(name), OP_IS_ATOMIC);
    return symbol->term.kind == TERM_FUNCTION && !symbol->declaration->must_be_used;
}

// named: name template-list? arguments?
Term wgsl_read_named(Reader *r, bool is_statement) {
    Span span = here(r);
    const Atom *name = at(r, TOKEN_NAME) ? r->tokens.cursor->name : r->tokens.cursor->declaration->symbol.name;
    const Symbol *symbol = wgsl_take_symbol(r);
    Term term = symbol ? read_declared(r, symbol, span) : read_undeclared(r, name, span);
    if (term.kind != TERM_VALUE) return is_statement ? wgsl_expected(r, "`(`") : term;
    if (term.type->kind == TYPE_VOID)
        return is_statement ? term : wgsl_fail(r, term.span, "`%s` gives no value", name->text);
    if (is_statement && !may_be_ignored(symbol, name)) {
        wgsl_fail(r, term.span, "the result of `%s` must be used", name->text);
        wgsl_help(r, "write `_ =` before the call to drop it");
    }
    return term;
}
