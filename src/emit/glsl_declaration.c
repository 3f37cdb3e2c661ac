// What stands at module scope: its names, its binding points, variables, and the frame of a helper function.
#include "emit/glsl.h"

Declared *glsl_declared(Glsl *e, const void *key, const char *wish) {
    Declared *declared = map_get(&e->declared, key);
    if (declared) return declared;
    declared = arena_new(e->arena, Declared);
    declared->symbol = writer_symbol(&e->writer, SYMBOL_GLOBAL, intern_text(e->module->context, wish));
    map_put(e->arena, &e->declared, key, declared);
    return declared;
}

bool glsl_is_first_need(const Glsl *e, Declared *declared) {
    bool is_first = declared->declared_in != e->shader_number;
    declared->declared_in = e->shader_number;
    return is_first;
}

void glsl_start_declaration(Glsl *e, Span span, bool stands_apart) {
    write_text(&e->writer, stands_apart || e->last_stood_apart ? "\n\n" : "\n");
    e->last_stood_apart = stands_apart;
    writer_note_position(&e->writer, span);
}

void glsl_open_helper(Glsl *e, const Type *result, Symbol *name) {
    glsl_start_declaration(e, (Span){0}, true);
    glsl_type(e, result);
    write_text(&e->writer, " ");
    write_symbol(&e->writer, name);
    glsl_open_letters(e);
    write_text(&e->writer, "(");
}

void glsl_close_helper(Glsl *e) {
    write_close_brace(&e->writer);
    writer_close_scope(&e->writer);
}

// Buffers and images are numbered by group and binding, whether or not they are used, so that their numbers do not
// change with the code.
static uint32_t rank_among_its_kind(const IrModule *module, const IrGlobal *global) {
    uint32_t rank = 0;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *other = module->globals.items[i];
        if (other->space != global->space) continue;
        if (other->space == SPACE_HANDLE && !type_is_storage_texture(other->type)) continue;
        rank += other->group != global->group ? other->group < global->group : other->binding < global->binding;
    }
    return rank;
}

uint32_t glsl_slot(Glsl *e, GlSlot slot, Symbol *name) {
    MapValue *known = map_slot(e->arena, &e->slot_indices, key_of(name));
    if (known->number) return (uint32_t)known->number - 1;
    slot.index = slot.kind == SLOT_TEXTURE ? e->texture_units++ : rank_among_its_kind(e->module, slot.resource);
    known->number = slot.index + 1;
    vec_push(&e->module->context->arena, &e->program->slots, slot);
    vec_push(e->arena, &e->slot_symbols, name);
    return slot.index;
}

// An override is a constant if it has a default, and otherwise a uniform.
void glsl_variable(Glsl *e, const IrGlobal *global) {
    const Constant *value = global->initial, *later = glsl_cleared_by_main(e, global);
    if (!value && global->space == SPACE_PRIVATE) value = constant_zero(e->types, global->type);
    if (later && e->has_main) {
        glsl_need_constant(e, later);
        value = NULL;
    }
    glsl_need_type(e, global->type);
    glsl_start_declaration(e, global->span, false);
    if (global->space != SPACE_PRIVATE)
        write_text(&e->writer, global->space == SPACE_WORKGROUP ? "shared " : value ? "const " : "uniform ");
    writer_note_origin(&e->writer, e->globals[global->id].symbol, NULL, global->name, global->span);
    glsl_typed_name(e, global->type, e->globals[global->id].symbol);
    if (value) {
        write_text(&e->writer, " = ");
        glsl_literal(e, value);
    }
    write_text(&e->writer, ";");
}
