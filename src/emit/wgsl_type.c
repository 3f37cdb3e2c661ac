// Types, struct declarations, and the aliases that pay for themselves.
#include "emit/wgsl.h"

static const char *const SCALAR_NAMES[] = {
    [TYPE_BOOL] = "bool", [TYPE_I32] = "i32", [TYPE_U32] = "u32", [TYPE_F32] = "f32", [TYPE_F16] = "f16",
};

void wgsl_word(Wgsl *e, const char *predeclared) {
    write_symbol(&e->writer, writer_builtin(&e->writer, predeclared));
}

static void name_numbers(Wgsl *e, TypeSymbols *symbols) {
    const Type *type = symbols->type;
    TypeKind scalar = type_scalar_of(type)->kind;
    if (scalar == TYPE_F16) e->extensions |= 1u << EXTENSION_F16;
    if (type_is_scalar(type)) {
        symbols->name = writer_builtin(&e->writer, SCALAR_NAMES[scalar]);
        return;
    }
    char name[16] = {'v', 'e', 'c', (char)('0' + type->count)};
    if (type->kind == TYPE_MATRIX)
        memcpy(name, (char[]){'m', 'a', 't', name[3], 'x', (char)('0' + type->element->count)}, 6);
    symbols->inferred = writer_symbol(&e->writer, SYMBOL_BUILTIN, intern_text(e->module->context, name));
    if (scalar == TYPE_BOOL || type_is_abstract(type)) return;
    name[strlen(name)] = scalar == TYPE_F16 ? 'h' : SCALAR_NAMES[scalar][0];
    if (!ir_hides(e->module, name)) symbols->name = writer_builtin(&e->writer, name);
}

static void name_struct(Wgsl *e, TypeSymbols *symbols) {
    const Type *type = symbols->type;
    const Atom **wishes = arena_array(e->arena, const Atom *, type->count);
    for (uint32_t i = 0; i < type->count; i++) wishes[i] = type->members[i].name;
    symbols->members = writer_name_members(&e->writer, wishes, type->count, type->keeps_name || type->is_predeclared);
    const Atom *wish = type->name ? type->name : intern_text(e->module->context, "Item");
    symbols->name = writer_symbol(&e->writer, type->keeps_name ? SYMBOL_KEPT : SYMBOL_GLOBAL, wish);
}

static void name_handle(Wgsl *e, TypeSymbols *symbols) {
    const Type *type = symbols->type;
    if (type->kind == TYPE_SAMPLER) {
        symbols->name = writer_builtin(&e->writer, type->is_comparison ? "sampler_comparison" : "sampler");
    } else if (type->texture.class == TEXTURE_SAMPLED && e->minifies) {
        const char *name = texture_text(e->arena, type->texture);
        symbols->name =
            writer_builtin(&e->writer, text_format(e->arena, "%s<%s>", name, SCALAR_NAMES[type->element->kind]));
    }
}

TypeSymbols *wgsl_type_symbols(Wgsl *e, const Type *type) {
    TypeSymbols *symbols = map_get(&e->type_symbols, type);
    if (symbols) return symbols;
    symbols = arena_new(e->arena, TypeSymbols);
    symbols->type = type;
    map_put(e->arena, &e->type_symbols, type, symbols);
    if (type->kind == TYPE_STRUCT) name_struct(e, symbols);
    if (type->kind == TYPE_SAMPLER || type->kind == TYPE_TEXTURE) name_handle(e, symbols);
    if (type_scalar_of(type)) name_numbers(e, symbols);
    if (symbols->name && type->kind != TYPE_STRUCT) vec_push(e->arena, &e->plain_types, symbols);
    return symbols;
}

static void write_element(Wgsl *e, const Type *type) {
    write_text(&e->writer, "<");
    wgsl_type(e, type->element);
    if (type->kind == TYPE_ARRAY && (type->count || type->override_count)) {
        write_text(&e->writer, ", ");
        if (type->count)
            write_integer(&e->writer, type->count);
        else
            wgsl_array_length(e, type->override_count);
    }
    write_text(&e->writer, ">");
}

static void write_texture(Wgsl *e, const Type *type) {
    wgsl_word(e, texture_text(e->arena, type->texture));
    if (type->texture.class == TEXTURE_SAMPLED) write_element(e, type);
    if (type->texture.class != TEXTURE_STORAGE) return;
    write_text(&e->writer, "<");
    wgsl_word(e, type->texture.format->text);
    write_text(&e->writer, ", ");
    wgsl_word(e, access_text(type->texture.access));
    write_text(&e->writer, ">");
}

static void write_access(Wgsl *e, Space space, Access access) {
    if (space != SPACE_STORAGE || (access == ACCESS_READ && (e->minifies || ir_hides(e->module, "read")))) return;
    write_text(&e->writer, ", ");
    wgsl_word(e, access_text(access == ACCESS_READ ? ACCESS_READ : ACCESS_READ_WRITE));
}

void wgsl_address_space(Wgsl *e, Space space, Access access) {
    write_text(&e->writer, "<");
    wgsl_word(e, space_text(space));
    write_access(e, space, access);
    write_text(&e->writer, ">");
}

static void write_pointer(Wgsl *e, const Type *type) {
    wgsl_word(e, "ptr");
    write_text(&e->writer, "<");
    wgsl_word(e, space_text(type->pointer.space));
    write_text(&e->writer, ", ");
    wgsl_type(e, type->element);
    write_access(e, type->pointer.space, type->pointer.access);
    write_text(&e->writer, ">");
}

void wgsl_type(Wgsl *e, const Type *type) {
    const TypeSymbols *symbols = wgsl_type_symbols(e, type);
    if (symbols->name) {
        write_symbol(&e->writer, symbols->name);
    } else if (type->kind == TYPE_TEXTURE) {
        write_texture(e, type);
    } else if (type->kind == TYPE_POINTER) {
        write_pointer(e, type);
    } else {
        wgsl_word(e, symbols->inferred ? symbols->inferred->wish->text : type->kind == TYPE_ARRAY ? "array" : "atomic");
        write_element(e, type);
    }
}

// naga cannot infer the type of an array of arrays of which some are abstract and some are not.
void wgsl_constructor(Wgsl *e, const Type *type, bool is_inferred) {
    bool is_nested = type->kind == TYPE_ARRAY && type->element->kind == TYPE_ARRAY && !type_is_abstract(type);
    if (!is_inferred || is_nested || type->kind == TYPE_STRUCT) {
        wgsl_type(e, type);
        return;
    }
    TypeSymbols *symbols = wgsl_type_symbols(e, type);
    if (!symbols->inferred) {
        symbols->inferred = writer_symbol(&e->writer, SYMBOL_BUILTIN, intern_text(e->module->context, "array"));
        vec_push(e->arena, &e->inferred_arrays, symbols);
    }
    write_symbol(&e->writer, symbols->inferred);
}

void wgsl_attribute(Wgsl *e, const char *opening, uint32_t number) {
    write_text(&e->writer, opening);
    write_integer(&e->writer, number);
    if (number > INT32_MAX) buffer_char(&e->writer.text, 'u');
    write_text(&e->writer, ") ");
}

void wgsl_struct(Wgsl *e, const Type *type) {
    Writer *w = &e->writer;
    const TypeSymbols *symbols = wgsl_type_symbols(e, type);
    wgsl_start_declaration(e, type->span, true);
    write_text(w, "struct ");
    writer_note_origin(w, symbols->name, NULL, type->name, type->span);
    write_symbol(w, symbols->name);
    write_open_brace(w);
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[i];
        write_text(w, "\n");
        if (symbols->fields && symbols->fields->items[i].type)
            wgsl_io_attributes(e, &symbols->fields->items[i], symbols->holds_varyings);
        if (member->explicit_align) wgsl_attribute(e, "@align(", member->explicit_align);
        if (member->explicit_size) wgsl_attribute(e, "@size(", member->explicit_size);
        writer_note_origin(w, &symbols->members[i], symbols->name, member->name, member->span);
        write_symbol(w, &symbols->members[i]);
        write_text(w, ": ");
        wgsl_type(e, member->type);
        if (i + 1 < type->count || !e->minifies) write_text(w, ",");
    }
    write_close_brace(w);
}

// A compressor already spells a repeated type in a few bits, so an alias that saves less costs compressed bytes.
enum { LEAST_ALIAS_GAIN = 200 };

static uint32_t bytes_saved(const Symbol *symbol) {
    return symbol ? symbol->mention_count * (symbol->wish->length - 1) : 0;
}

// Writes up to the type that the new name stands for.
static Symbol *begin_alias(Writer *w) {
    Symbol *alias = writer_symbol(w, SYMBOL_GLOBAL, NULL);
    write_text(w, "alias");
    write_symbol(w, alias);
    write_text(w, "=");
    return alias;
}

// To naga, an array of an alias is not an array of what that stands for, and `array(…)` may give either.
static void alias_arrays_of_aliases(Wgsl *e) {
    for (uint32_t i = 0; i < e->inferred_arrays.count; i++) {
        TypeSymbols *array = e->inferred_arrays.items[i];
        const TypeSymbols *element = map_get(&e->type_symbols, array->type->element);
        if (!element || !element->name || !element->name->substitute) continue;
        array->inferred->substitute = begin_alias(&e->writer);
        wgsl_type(e, array->type);
        write_text(&e->writer, ";");
    }
}

// An inferred constructor's operands have the type or convert to it, so the alias serves for that too.
void wgsl_aliases(Wgsl *e) {
    Writer *w = &e->writer;
    for (uint32_t i = 0; i < e->plain_types.count; i++) {
        TypeSymbols *symbols = e->plain_types.items[i];
        const Atom *spelling = symbols->name->wish;
        if (bytes_saved(symbols->name) + bytes_saved(symbols->inferred) <=
            sizeof "alias a=;" + spelling->length + LEAST_ALIAS_GAIN)
            continue;
        symbols->name->substitute = begin_alias(w);
        if (symbols->inferred) symbols->inferred->substitute = symbols->name->substitute;
        write_symbol(w, writer_symbol(w, SYMBOL_BUILTIN, spelling));
        write_text(w, ";");
    }
    alias_arrays_of_aliases(e);
}
