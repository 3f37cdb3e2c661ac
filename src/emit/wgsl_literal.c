// Constants, as the most natural or the shortest literals that give the same bits.
#include "emit/wgsl.h"

#include "emit/limits.h"

#include <math.h>

enum { MOST_ELEMENTS_IN_LINE = 4 };

static void put_float(const Wgsl *e, Buffer *out, const Constant *scalar, Typing typing) {
    TypeKind kind = scalar->type->kind;
    bool has_suffix =
        kind != TYPE_ABSTRACT_FLOAT && (typing == TYPING_CONCRETE || (typing == TYPING_DEFAULT && kind == TYPE_F16));
    bool fits_integer =
        fabs(scalar->real) <= (kind == TYPE_F16 ? 0x1p11 : 0x1p24) && (scalar->real != 0 || scalar->is_zero);
    if (e->minifies && (has_suffix || (typing == TYPING_GIVEN && fits_integer))) {
        if (signbit(scalar->real)) buffer_char(out, '-');
        put_shortest_decimal(out, literal_digits(scalar), false);
    } else {
        put_float_literal(out, scalar, e->minifies);
    }
    if (has_suffix) buffer_char(out, kind == TYPE_F16 ? 'h' : 'f');
}

// Masks and hash constants read better in hexadecimal; round numbers do not.
static bool looks_like_bits(const Constant *scalar) {
    int64_t value = scalar->integer;
    bool is_mask = value >= 0xffff && !(value & (value + 1));
    return scalar->type->kind == TYPE_U32 &&
           (is_mask || (value > 0xffff && !(value & 0xffff) && (value & (value - 1))) ||
            (value > INT32_MAX && value % 1000));
}

static void put_integer(const Wgsl *e, Buffer *out, const Constant *scalar, Typing typing) {
    if (!e->minifies && looks_like_bits(scalar))
        buffer_format(out, "0x%x", (unsigned)scalar->integer);
    else
        buffer_integer(out, scalar->integer);
    if (scalar->type->kind == TYPE_U32 && typing != TYPING_GIVEN) buffer_char(out, 'u');
    if (scalar->type->kind == TYPE_I32 && typing == TYPING_CONCRETE) buffer_char(out, 'i');
}

static void write_scalar(Wgsl *e, const Constant *scalar, Typing typing) {
    char text[MOST_LITERAL_LENGTH];
    Buffer out = {.data = text, .capacity = sizeof text};
    if (scalar->type->kind == TYPE_F16) e->extensions |= 1u << EXTENSION_F16;
    if (scalar->type->kind == TYPE_BOOL) {
        buffer_text(&out, scalar->is_zero ? "false" : "true");
    } else if (type_is_float(scalar->type)) {
        put_float(e, &out, scalar, typing);
    } else if (scalar->integer == INT32_MIN && typing == TYPING_CONCRETE) {
        wgsl_type(e, scalar->type);
        buffer_text(&out, "(-2147483648)");
    } else {
        put_integer(e, &out, scalar, typing);
    }
    write_token(&e->writer, (Str){text, out.length});
}

// Whether the shortest literals, with no suffix, become this type on their own.
static bool implies_type(const Constant *constant, const Constant *const *scalars, uint32_t count) {
    TypeKind kind = scalars[0]->type->kind;
    if (kind != TYPE_F32) return kind == TYPE_I32 || kind == TYPE_BOOL;
    for (uint32_t i = 0; i < count; i++)
        if (scalars[i]->real != trunc(scalars[i]->real)) return true;
    return constant->type->kind == TYPE_MATRIX;
}

static void write_numbers(Wgsl *e, const Constant *constant, Typing typing) {
    const Constant *scalars[MOST_SCALARS];
    uint32_t count = list_scalars(e->types, constant, scalars);
    bool is_abstract = type_is_abstract(constant->type),
         is_implied = typing == TYPING_GIVEN || (typing == TYPING_DEFAULT && implies_type(constant, scalars, count));
    wgsl_constructor(e, constant->type, type_is_bool(constant->type) || is_abstract || (e->minifies && is_implied));
    for (uint32_t i = 0; i < count; i++) {
        write_text(&e->writer, i ? ", " : "(");
        wgsl_constant(e, scalars[i], is_abstract ? TYPING_DEFAULT : TYPING_GIVEN);
    }
    write_text(&e->writer, ")");
}

// In `array(…)`, the first element gives the type of all.
static void write_parts(Wgsl *e, const Constant *constant, Typing typing) {
    const Type *type = constant->type;
    bool is_inferred = (e->minifies && type->kind == TYPE_ARRAY) || type_is_abstract(type);
    bool is_tall = type->kind == TYPE_ARRAY && type->count > MOST_ELEMENTS_IN_LINE && !type_is_scalar(type->element);
    wgsl_constructor(e, type, is_inferred);
    e->writer.indentation += is_tall;
    for (uint32_t i = 0; i < type->count && !writer_is_full(&e->writer); i++) {
        write_text(&e->writer, is_tall ? (i ? ",\n" : "(\n") : i ? ", " : "(");
        wgsl_constant(e, constant_part(e->types, constant, i), is_inferred && !i ? typing : TYPING_GIVEN);
    }
    e->writer.indentation -= is_tall;
    write_text(&e->writer, is_tall ? "\n)" : ")");
}

void wgsl_constant(Wgsl *e, const Constant *constant, Typing typing) {
    const Type *type = constant->type;
    bool is_spelled_out = typing == TYPING_CONCRETE || constant == e->declared_constant;
    Symbol *shared = is_spelled_out ? NULL : map_get(&e->shared_constants, constant);
    const ScaledMatrix *scaled = typing == TYPING_CONCRETE ? NULL : wgsl_scaled_matrix(e, constant);
    if (shared) {
        write_symbol(&e->writer, shared);
    } else if (scaled) {
        wgsl_scaled(e, scaled);
    } else if (type_is_scalar(type)) {
        write_scalar(e, constant, typing);
    } else if (constant->is_zero && !type_is_abstract(type) && (e->minifies || type->kind != TYPE_VECTOR)) {
        wgsl_type(e, type);
        write_text(&e->writer, "()");
    } else if (type_scalar_of(type)) {
        write_numbers(e, constant, typing);
    } else {
        write_parts(e, constant, typing);
    }
}
