// Types, struct declarations and constants.
#include "emit/glsl.h"

#include "emit/limits.h"
#include "emit/literal.h"

enum { LARGEST_SPELLED_ZERO = 64 };

uint32_t glsl_array_length(const Type *array) {
    return array->override_count ? (uint32_t)array->override_count->initial->integer : array->count;
}

static void write_numeric_type(Glsl *e, const Type *type) {
    static const char *const SCALARS[] = {
        [TYPE_VOID] = "void", [TYPE_BOOL] = "bool", [TYPE_I32] = "int", [TYPE_U32] = "uint", [TYPE_F32] = "float"};
    char text[8];
    Buffer name = {.data = text, .capacity = sizeof text};
    if (type->kind == TYPE_VECTOR && type->element->kind != TYPE_F32)
        buffer_char(&name, SCALARS[type->element->kind][0]);
    buffer_text(&name, type->kind == TYPE_VECTOR ? "vec" : type->kind == TYPE_MATRIX ? "mat" : SCALARS[type->kind]);
    if (type_is_composite(type)) buffer_char(&name, (char)('0' + type->count));
    if (type->kind == TYPE_MATRIX && type->element->count != type->count)
        buffer_text(&name, (char[]){'x', (char)('0' + type->element->count), '\0'});
    write_token(&e->writer, (Str){text, name.length});
}

static const Type *without_arrays(const Type *type) {
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_ATOMIC || type->kind == TYPE_POINTER) type = type->element;
    return type;
}

static void write_element_type(Glsl *e, const Type *type) {
    type = without_arrays(type);
    if (type->kind == TYPE_STRUCT)
        write_symbol(&e->writer, glsl_struct(e, type)->symbol);
    else
        write_numeric_type(e, type);
}

static void write_lengths(Glsl *e, const Type *type) {
    for (; type->kind == TYPE_ARRAY; type = type->element) {
        write_text(&e->writer, "[");
        if (glsl_array_length(type)) write_integer(&e->writer, glsl_array_length(type));
        write_text(&e->writer, "]");
    }
}

void glsl_type(Glsl *e, const Type *type) {
    write_element_type(e, type);
    write_lengths(e, type);
}

void glsl_typed_name(Glsl *e, const Type *type, Symbol *name) {
    write_element_type(e, type);
    write_text(&e->writer, " ");
    write_symbol(&e->writer, name);
    write_lengths(e, type);
}

Declared *glsl_struct(Glsl *e, const Type *type) {
    Declared *declared = glsl_declared(e, type, type->is_predeclared || !type->name ? "Result" : type->name->text);
    if (declared->members) return declared;
    const Atom **wishes = arena_array(e->arena, const Atom *, type->count);
    for (uint32_t i = 0; i < type->count; i++) wishes[i] = type->members[i].name;
    bool keeps_name = type->keeps_name && !type->is_predeclared;
    declared->members = writer_name_members(&e->writer, wishes, type->count, keeps_name);
    if (keeps_name) declared->symbol->kind = SYMBOL_KEPT;
    return declared;
}

void glsl_members(Glsl *e, const Type *type) {
    const Declared *declared = glsl_struct(e, type);
    write_open_brace(&e->writer);
    for (uint32_t i = 0; i < type->count; i++) {
        write_text(&e->writer, "\n");
        glsl_typed_name(e, type->members[i].type, &declared->members[i]);
        write_text(&e->writer, ";");
    }
    write_close_brace(&e->writer);
}

void glsl_need_type(Glsl *e, const Type *type) {
    type = without_arrays(type);
    if (type->kind != TYPE_STRUCT || !glsl_is_first_need(e, glsl_struct(e, type))) return;
    for (uint32_t i = 0; i < type->count; i++) glsl_need_type(e, type->members[i].type);
    glsl_start_declaration(e, type->span, true);
    write_text(&e->writer, "struct ");
    writer_note_origin(&e->writer, glsl_struct(e, type)->symbol, NULL, type->name, type->span);
    write_symbol(&e->writer, glsl_struct(e, type)->symbol);
    glsl_members(e, type);
    write_text(&e->writer, ";");
}

static void write_scalar(Glsl *e, const Constant *scalar, bool is_converted) {
    char text[MOST_LITERAL_LENGTH];
    Buffer out = {.data = text, .capacity = sizeof text};
    if (scalar->type->kind == TYPE_BOOL) {
        buffer_text(&out, scalar->is_zero ? "false" : "true");
    } else if (scalar->type->kind == TYPE_F32) {
        put_float_literal(&out, scalar, e->minifies);
        bool is_small_integer = out.length < 8 && text[out.length - 1] == '.' && (scalar->is_zero || scalar->real != 0);
        out.length -= is_converted && is_small_integer;
    } else if (scalar->integer == INT32_MIN) {
        buffer_text(&out, "int(0x80000000u)"); // its magnitude is no int
    } else {
        buffer_integer(&out, scalar->integer);
        if (scalar->type->kind == TYPE_U32 && (!is_converted || scalar->integer > INT32_MAX)) buffer_char(&out, 'u');
    }
    write_token(&e->writer, (Str){text, out.length});
}

// A constructor converts its arguments, and one zero fills a matrix as it does a vector.
static void write_numbers(Glsl *e, const Constant *constant) {
    const Constant *scalars[MOST_SCALARS];
    uint32_t count = list_scalars(e->types, constant, scalars);
    for (uint32_t i = 0; i < (constant->is_zero ? 1 : count); i++) {
        write_text(&e->writer, i ? ", " : "");
        write_scalar(e, scalars[i], e->minifies);
    }
}

void glsl_literal(Glsl *e, const Constant *constant) {
    if (constant->type->kind == TYPE_ATOMIC) constant = constant_zero(e->types, constant->type->element);
    const Type *type = constant->type;
    if (type_is_scalar(type)) {
        write_scalar(e, constant, false);
        return;
    }
    glsl_type(e, type);
    write_text(&e->writer, "(");
    if (type_scalar_of(type)) write_numbers(e, constant);
    for (uint32_t i = 0; !type_scalar_of(type) && i < type->count && !writer_is_full(&e->writer); i++) {
        write_text(&e->writer, i ? ", " : "");
        glsl_literal(e, constant_part(e->types, constant, i));
    }
    write_text(&e->writer, ")");
}

// GLSL has no short way to write one, so a function makes it.
bool glsl_is_large_zero(const Constant *constant) {
    return constant->is_zero && constant->type->size > LARGEST_SPELLED_ZERO;
}

static void write_zeroing(Glsl *e, const Type *type) {
    for (uint32_t i = 0; i < (type->kind == TYPE_STRUCT ? type->count : 1); i++) {
        glsl_letters(e, type->kind == TYPE_STRUCT
                            ? "\nr."
                            : text_format(e->arena, "\nfor (int i = 0; i < %u; i++) r[i]", type->count));
        if (type->kind == TYPE_STRUCT) write_symbol(&e->writer, &glsl_struct(e, type)->members[i]);
        write_text(&e->writer, " = ");
        glsl_constant(e, constant_zero(e->types, type_part(type, i)));
        write_text(&e->writer, ";");
    }
}

void glsl_need_constant(Glsl *e, const Constant *constant) {
    const Type *type = constant->type;
    glsl_need_type(e, type);
    if (!glsl_is_large_zero(constant) || !glsl_is_first_need(e, glsl_declared(e, constant, "zeroed"))) return;
    for (uint32_t i = 0; i < (type->kind == TYPE_STRUCT ? type->count : 1); i++)
        glsl_need_constant(e, constant_zero(e->types, type_part(type, i)));
    glsl_open_helper(e, type, glsl_declared(e, constant, "zeroed")->symbol);
    write_text(&e->writer, ")");
    write_open_brace(&e->writer);
    write_text(&e->writer, "\n");
    glsl_type(e, type);
    glsl_letters(e, " r;");
    write_zeroing(e, type);
    glsl_letters(e, "\nreturn r;");
    glsl_close_helper(e);
}

void glsl_constant(Glsl *e, const Constant *constant) {
    if (!glsl_is_large_zero(constant)) {
        glsl_literal(e, constant);
        return;
    }
    write_symbol(&e->writer, glsl_declared(e, constant, "zeroed")->symbol);
    write_text(&e->writer, "()");
}
