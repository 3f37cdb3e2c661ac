#include "driver/keep.h"

typedef struct {
    IrModule *module;
    const Atom *name;
    Map seen_structs;
    bool has_found;
} Search;

static void export_type(IrModule *module, const Type *type) {
    for (uint32_t i = 0; i < module->exported_types.count; i++)
        if (module->exported_types.items[i] == type) return;
    vec_push(&module->context->arena, &module->exported_types, type);
}

static void search_type(Search *search, const Type *type) {
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER) type = type->element;
    if (type->kind != TYPE_STRUCT || type->is_predeclared) return;
    if (map_slot(&search->module->context->scratch, &search->seen_structs, key_of(type))->number++) return;
    if (type->name == search->name) {
        ((Type *)type)->keeps_name = true; // shared among modules, but so are the options
        export_type(search->module, type);
        search->has_found = true;
    }
    for (uint32_t i = 0; i < type->count; i++) search_type(search, type->members[i].type);
}

static void search_function(Search *search, IrFunction *function) {
    if (function->name == search->name) {
        function->keeps_name = search->has_found = true;
        function->is_exported |= !function->entry;
    }
    const IrInsts *parameters = &function->body->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) search_type(search, parameters->items[i]->type);
    FOR_EACH_INST (inst, function) {
        for (uint32_t i = 0; i < inst->count; i++) search_type(search, inst->operands[i]->type);
    }
}

static void search_global(Search *search, IrGlobal *global) {
    if (global->name == search->name && global->space != SPACE_HOST)
        global->keeps_name = global->is_exported = search->has_found = true;
    search_type(search, global->type);
}

static void keep_alias(IrModule *module, IrNamedType alias) {
    for (uint32_t i = 0; i < module->kept_aliases.count; i++)
        if (module->kept_aliases.items[i].name == alias.name) return;
    vec_push(&module->context->arena, &module->kept_aliases, alias);
    export_type(module, alias.type);
}

static void search_declared_type(Search *search, IrNamedType declared) {
    if (declared.name != search->name) return;
    if (declared.type->kind == TYPE_STRUCT && declared.type->name == declared.name)
        search_type(search, declared.type);
    else
        keep_alias(search->module, declared);
    search->has_found = true;
}

bool keep_definitions(IrModule *module, const Atom *name) {
    ArenaMark mark = arena_mark(&module->context->scratch);
    Search search = {.module = module, .name = name};
    for (uint32_t i = 0; i < module->declared_types.count; i++)
        search_declared_type(&search, module->declared_types.items[i]);
    for (uint32_t i = 0; i < module->exported_types.count; i++) search_type(&search, module->exported_types.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++) search_global(&search, module->globals.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++) search_function(&search, module->functions.items[i]);
    arena_rewind(&module->context->scratch, mark);
    return search.has_found;
}
