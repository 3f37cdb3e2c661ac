// Type specifiers: the predeclared types, their template lists, and which types each address space may hold.
#include "wgsl/reader.h"

// Passes recurse over types. WGSL promises a depth of 15.
enum { DEEPEST_TYPE = 255 };

// clang-format off
#define SCALAR(text, scalar_kind) {text, scalar_kind, .scalar = (scalar_kind)}
#define VECTOR(n, suffix, scalar) {"vec" #n suffix, TYPE_VECTOR, scalar, .count = (n)}
#define VECTORS(n) \
    VECTOR(n, "", TYPE_VOID), VECTOR(n, "i", TYPE_I32), VECTOR(n, "u", TYPE_U32), VECTOR(n, "f", TYPE_F32), \
    VECTOR(n, "h", TYPE_F16)
#define MATRIX(c, r, suffix, scalar) {"mat" #c "x" #r suffix, TYPE_MATRIX, scalar, c, .rows = (r)}
#define MATRICES(c, r) MATRIX(c, r, "", TYPE_VOID), MATRIX(c, r, "f", TYPE_F32), MATRIX(c, r, "h", TYPE_F16)
#define TEXTURE(text, class, ...) {"texture_" text, TYPE_TEXTURE, .texture = {TEXTURE_##class, .dimension = __VA_ARGS__}}

static const Predeclared PREDECLARED[] = {
    SCALAR("bool", TYPE_BOOL), SCALAR("i32", TYPE_I32), SCALAR("u32", TYPE_U32), SCALAR("f32", TYPE_F32),
    SCALAR("f16", TYPE_F16),
    VECTORS(2), VECTORS(3), VECTORS(4),
    MATRICES(2, 2), MATRICES(2, 3), MATRICES(2, 4), MATRICES(3, 2), MATRICES(3, 3), MATRICES(3, 4), MATRICES(4, 2),
    MATRICES(4, 3), MATRICES(4, 4),
    {"array", .kind = TYPE_ARRAY}, {"atomic", .kind = TYPE_ATOMIC}, {"ptr", .kind = TYPE_POINTER},
    {"sampler", .kind = TYPE_SAMPLER}, {"sampler_comparison", TYPE_SAMPLER, .scalar = TYPE_BOOL},
    TEXTURE("1d", SAMPLED, DIMENSION_1D),
    TEXTURE("2d", SAMPLED, DIMENSION_2D),
    TEXTURE("2d_array", SAMPLED, DIMENSION_2D, .is_array = true),
    TEXTURE("3d", SAMPLED, DIMENSION_3D),
    TEXTURE("cube", SAMPLED, DIMENSION_CUBE),
    TEXTURE("cube_array", SAMPLED, DIMENSION_CUBE, .is_array = true),
    TEXTURE("multisampled_2d", SAMPLED, DIMENSION_2D, .is_multisampled = true),
    TEXTURE("depth_2d", DEPTH, DIMENSION_2D),
    TEXTURE("depth_2d_array", DEPTH, DIMENSION_2D, .is_array = true),
    TEXTURE("depth_cube", DEPTH, DIMENSION_CUBE),
    TEXTURE("depth_cube_array", DEPTH, DIMENSION_CUBE, .is_array = true),
    TEXTURE("depth_multisampled_2d", DEPTH, DIMENSION_2D, .is_multisampled = true),
    TEXTURE("storage_1d", STORAGE, DIMENSION_1D),
    TEXTURE("storage_2d", STORAGE, DIMENSION_2D),
    TEXTURE("storage_2d_array", STORAGE, DIMENSION_2D, .is_array = true),
    TEXTURE("storage_3d", STORAGE, DIMENSION_3D),
    TEXTURE("external", EXTERNAL, DIMENSION_2D),
};
// clang-format on

void wgsl_tag_types(Context *context) {
    for (size_t i = 0; i < COUNT_OF(PREDECLARED); i++)
        atoms_tag(&context->atoms, PREDECLARED[i].name, TAG_WGSL_KEYWORD, (uint16_t)(FIRST_TYPE_TAG + i));
}

const Predeclared *wgsl_predeclared(const Atom *name) {
    uint16_t tag = name->tags[TAG_WGSL_KEYWORD];
    return tag >= FIRST_TYPE_TAG ? &PREDECLARED[tag - FIRST_TYPE_TAG] : NULL;
}

void wgsl_offer_types(Suggestion *suggestion) {
    for (size_t i = 0; i < COUNT_OF(PREDECLARED); i++) suggestion_offer(suggestion, PREDECLARED[i].name);
}

const Type *wgsl_as_type(Reader *r, Term term) {
    return term.kind == TERM_TYPE ? term.type : wgsl_misused(r, term, "a type").type;
}

Term wgsl_read_type_term(Reader *r) {
    settle_name(r);
    return at(r, TOKEN_NAME) || at(r, TOKEN_EXTERNAL) ? wgsl_read_named(r, false) : wgsl_expected(r, "a type");
}

const Type *wgsl_read_type(Reader *r) {
    return wgsl_as_type(r, wgsl_read_type_term(r));
}

const Type *wgsl_checked_size(Reader *r, const Type *type, Span span) {
    if (type->size == UINT32_MAX) return wgsl_fail(r, span, "this type takes 4 GiB or more").type;
    return type->depth <= DEEPEST_TYPE ? type : wgsl_fail(r, span, "this type is nested too deeply").type;
}

// ---- Template arguments. They are expressions, so they may be in parentheses, and a declaration may hide them.

static const Atom *read_enumerant(Reader *r, const char *wanted, Span *span) {
    Term term = wgsl_read_term(r);
    *span = term.span;
    if (term.kind == TERM_WORD) return term.word;
    wgsl_misused(r, term, wanted);
    return intern_text(r->context, "_");
}

Space wgsl_read_space(Reader *r) {
    Span span;
    const Atom *word = read_enumerant(r, "an address space", &span);
    for (Space space = SPACE_FUNCTION; space <= SPACE_STORAGE; space++)
        if (atom_is(word, space_text(space))) return space;
    if (atom_is(word, "immediate")) wgsl_refuse(r, span, word->text);
    wgsl_fail(r, span, "`%s` is no address space", word->text);
    wgsl_help(r, "use `function`, `private`, `workgroup`, `uniform` or `storage`");
    return SPACE_PRIVATE;
}

static Access read_access_mode(Reader *r, Span *span) {
    const Atom *word = read_enumerant(r, "an access mode", span);
    for (Access access = ACCESS_READ; access <= ACCESS_READ_WRITE; access++)
        if (atom_is(word, access_text(access))) return access;
    wgsl_fail(r, *span, "`%s` is no access mode", word->text);
    wgsl_help(r, "use `read`, `write` or `read_write`");
    return ACCESS_READ;
}

Access wgsl_read_access(Reader *r, Space space) {
    if (!has_another(r, TOKEN_CLOSE_TEMPLATE))
        return space == SPACE_UNIFORM || space == SPACE_STORAGE ? ACCESS_READ : ACCESS_READ_WRITE;
    Span span;
    Access access = read_access_mode(r, &span);
    if (space != SPACE_STORAGE) wgsl_fail(r, span, "only `storage` takes an access mode");
    if (access == ACCESS_WRITE) wgsl_fail(r, span, "a buffer is `read` or `read_write`");
    return access;
}

static const Type *read_scalar_argument(Reader *r, const Predeclared *family, uint32_t kinds) {
    Term term = wgsl_read_term(r);
    const Type *type = wgsl_as_type(r, term);
    if (kinds >> type->kind & 1) return type;
    if (family->kind == TYPE_ATOMIC && type == type_vector(r->types, scalar_type(r, TYPE_U32), 2))
        wgsl_refuse(r, term.span, "atomic<vec2u>");
    wgsl_fail(r, term.span, "`%s` cannot hold `%s`", family->name, type_name(r, type));
    return scalar_type(r, TYPE_F32);
}

// type (',' size)?
static const Type *read_array(Reader *r, Span span) {
    Term term = wgsl_read_term(r);
    const Type *element = wgsl_as_type(r, term);
    if (element->contents & (HOLDS_NO_DATA | HOLDS_RUNTIME_ARRAY | HOLDS_OVERRIDE_ARRAY))
        return wgsl_fail(r, term.span, "an array cannot hold `%s`", type_name(r, element)).type;
    if (!has_another(r, TOKEN_CLOSE_TEMPLATE)) return wgsl_checked_size(r, type_array(r->types, element, 0), span);
    Term count = wgsl_concrete(r, wgsl_read_size(r));
    const Type *type = count.phase == PHASE_CONSTANT
                           ? type_array(r->types, element, (uint32_t)count.inst->constant->integer)
                           : type_override_array(r->types, element, count.inst->global);
    return wgsl_checked_size(r, type, span);
}

// space ',' type (',' access)?
static const Type *read_pointer(Reader *r) {
    Space space = wgsl_read_space(r);
    expect(r, TOKEN_COMMA);
    Term term = wgsl_read_term(r);
    const Type *pointee = wgsl_as_type(r, term);
    Access access = wgsl_read_access(r, space);
    wgsl_check_storable(r, space, access, pointee, term.span);
    return type_pointer(r->types, space, access, pointee);
}

// format ',' access
static const Type *read_storage_texture(Reader *r, TextureShape shape) {
    Span span;
    shape.format = read_enumerant(r, "a texel format", &span);
    const Type *scalar = type_of_texel_format(r->types, shape.format);
    if (!scalar) return wgsl_fail(r, span, "`%s` is no format of storage textures", shape.format->text).type;
    expect(r, TOKEN_COMMA);
    shape.access = read_access_mode(r, &span);
    return type_texture(r->types, shape, scalar);
}

static const Type *read_template_arguments(Reader *r, const Predeclared *family, Span span) {
    enum { INTEGERS = 1 << TYPE_I32 | 1 << TYPE_U32, FLOATS = 1 << TYPE_F32 | HOLDS_F16 };
    switch (family->kind) {
    case TYPE_VECTOR:
        return type_vector(r->types, read_scalar_argument(r, family, HOLDS_BOOL | INTEGERS | FLOATS), family->count);
    case TYPE_MATRIX:
        return type_matrix(r->types, read_scalar_argument(r, family, FLOATS), family->count, family->rows);
    case TYPE_ATOMIC: return type_atomic(r->types, read_scalar_argument(r, family, INTEGERS));
    case TYPE_ARRAY: return read_array(r, span);
    case TYPE_POINTER: return read_pointer(r);
    default:
        if (family->texture.class == TEXTURE_STORAGE) return read_storage_texture(r, family->texture);
        return type_texture(r->types, family->texture, read_scalar_argument(r, family, INTEGERS | 1 << TYPE_F32));
    }
}

// NULL for a family.
static const Type *whole_type(Reader *r, const Predeclared *name) {
    const Type *scalar = scalar_type(r, name->scalar);
    if (name->kind == TYPE_SAMPLER) return type_sampler(r->types, name->scalar == TYPE_BOOL);
    if (name->texture.class == TEXTURE_DEPTH || name->texture.class == TEXTURE_EXTERNAL)
        return type_texture(r->types, name->texture, NULL);
    if (name->scalar == TYPE_VOID) return NULL;
    if (name->kind == TYPE_MATRIX) return type_matrix(r->types, scalar, name->count, name->rows);
    return name->kind == TYPE_VECTOR ? type_vector(r->types, scalar, name->count) : scalar;
}

const Type *wgsl_read_predeclared(Reader *r, const Predeclared *predeclared, Span span) {
    const Type *type = whole_type(r, predeclared);
    if (predeclared->scalar == TYPE_F16) wgsl_need_extension(r, EXTENSION_F16, span);
    if (!accept(r, TOKEN_OPEN_TEMPLATE)) return type;
    if (type) return wgsl_fail(r, span, "`%s` takes no template list", predeclared->name).type;
    type = read_template_arguments(r, predeclared, span);
    close_list(r, TOKEN_CLOSE_TEMPLATE);
    return type;
}

// ---- Address spaces

static const char *storage_objection(Space space, Access access, const Type *type) {
    bool is_buffer = space == SPACE_UNIFORM || space == SPACE_STORAGE;
    bool is_shared = space == SPACE_WORKGROUP || (space == SPACE_STORAGE && access == ACCESS_READ_WRITE);
    if (type->contents & HOLDS_HANDLE) return "declare a texture or a sampler at module scope, with no address space";
    if (type->contents & HOLDS_NO_DATA) return "use `let` to name a pointer";
    if (type->contents & HOLDS_BOOL && is_buffer) return "a `bool` has no layout in a buffer: use `u32`";
    if (type->contents & HOLDS_ATOMIC && !is_shared) return "atomics belong in `workgroup` or in `storage, read_write`";
    if (type->contents & HOLDS_RUNTIME_ARRAY && space != SPACE_STORAGE)
        return "give the array a size, or use `storage`";
    if (type->contents & HOLDS_OVERRIDE_ARRAY && space != SPACE_WORKGROUP)
        return "only in `workgroup` may an override give an array's size";
    bool is_too_long = type->kind == TYPE_ARRAY && type->count > WGSL_LONGEST_ARRAY;
    return is_too_long && space != SPACE_STORAGE ? "an array this long belongs in `storage`" : NULL;
}

void wgsl_check_storable(Reader *r, Space space, Access access, const Type *type, Span span) {
    const char *objection = storage_objection(space, access, type);
    if (!objection) return;
    wgsl_fail(r, span, "`%s` cannot be in the `%s` address space", type_name(r, type), space_text(space));
    wgsl_help(r, objection);
}
