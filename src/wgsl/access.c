// The parts of composites: indices, members and swizzles, of values and of references alike.
#include "wgsl/reader.h"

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

// expression ']'
Term wgsl_read_index(Reader *r, Term whole) {
    whole = as_whole(r, whole);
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

static Term no_member(Reader *r, Term whole, const Atom *name, Span span) {
    const Type *type =
        whole.swizzle_count ? type_vector(r->types, whole.type->element, whole.swizzle_count) : whole.type;
    Term failure = wgsl_fail(r, span, "`%s` has no member `%s`", type_name(r, type), name->text);
    Suggestion suggestion = {.wrong = name->text};
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        suggestion_offer(&suggestion, type->members[i].name->text);
    wgsl_suggest(r, &suggestion);
    return failure;
}

// name | swizzle
Term wgsl_read_member(Reader *r, Term whole) {
    whole = as_whole(r, whole);
    Span name_span = here(r);
    const Atom *name = wgsl_read_word(r);
    Span span = span_from(r, whole.span);
    uint8_t components[4] = {0};
    if (whole.type->kind == TYPE_VECTOR && parse_swizzle(name, component_count(whole), components))
        return swizzle_of(r, whole, components, name->length, span);
    int index = type_find_member(whole.type, name);
    if (index >= 0) return part_of(r, whole, index_term(r, (uint32_t)index, span), span);
    return no_member(r, whole, name, name_span);
}
