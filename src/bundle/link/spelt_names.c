// The names that an app spells in its own strings, which the text of a `resolve` must therefore keep.
//
// Such an app may give WebGPU `entryPoint: 'main'`, or add WGSL of its own that calls what was resolved. The name is in
// the bundle either way.
#include "bundle/link/link.h"

static void add_words(Link *link, Str text) {
    for (uint32_t start = 0, end = 0; end <= text.length; end++) {
        if (end < text.length && ts_is_name_character((unsigned char)text.data[end])) continue;
        if (end > start)
            map_put(link->arena, &link->spelt_names, intern(link->context, (Str){text.data + start, end - start}),
                    link);
        start = end + 1;
    }
}

// A key, a WGSL body and a template are not the app's to read.
static void search(Link *link, const Node *node) {
    if (node->kind == NODE_STRING) add_words(link, atom_str(node->name));
    if (node->kind >= NODE_TYPE_NAME || definition_body(link, node)) return;
    if (node->kind == NODE_PROPERTY) {
        bool is_template = node->key->kind == NODE_STRING && atom_is(node->key->name, "template");
        if (node->value && !is_template) search(link, node->value);
        return;
    }
    FOR_EACH_CHILD (child, node) search(link, child);
}

static bool is_spelt(const Link *link, const Atom *name) {
    return name && map_get(&link->spelt_names, name);
}

// The structs that an item is declared with are as much a part of the text as the item.
static void keep_spelt_structs(Link *link, const Type *type, Map *seen) {
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER) type = type->element;
    if (type->kind != TYPE_STRUCT || map_slot(link->arena, seen, key_of(type))->number++) return;
    ((Type *)type)->keeps_name |= is_spelt(link, type->name);
    for (uint32_t i = 0; i < type->count; i++) keep_spelt_structs(link, type->members[i].type, seen);
}

void keep_spelt_names(Link *link, IrModule *module) {
    for (uint32_t i = 0; !link->has_spelt_names && i < link->project.own.count; i++)
        if (link->project.own.items[i]->body) search(link, link->project.own.items[i]->body);
    link->has_spelt_names = true;
    Map seen = {0};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        function->keeps_name |= (function->entry || function->is_exported) && is_spelt(link, function->name);
        if (!function->is_exported) continue;
        const IrInsts *parameters = &function->body->parameters;
        for (uint32_t j = 0; j < parameters->count; j++) keep_spelt_structs(link, parameters->items[j]->type, &seen);
        if (function->result) keep_spelt_structs(link, function->result, &seen);
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        IrGlobal *global = module->globals.items[i];
        global->keeps_name |= global->is_exported && is_spelt(link, global->name);
        if (global->is_exported) keep_spelt_structs(link, global->type, &seen);
    }
    for (uint32_t i = 0; i < module->exported_types.count; i++)
        keep_spelt_structs(link, module->exported_types.items[i], &seen);
}

// TypeGPU pastes a raw snippet into whatever function reads it, and its text may mention any name there.
bool has_raw_snippet(Link *link) {
    for (uint32_t i = 0; link->needs_generator && i < link->project.own.count; i++) {
        const Module *module = link->project.own.items[i];
        for (uint32_t j = 0; j < module->calls.count; j++) {
            if (!calls_method(module->calls.items[j], "rawCodeSnippet")) continue;
            report_warning(link->context, module->calls.items[j]->span,
                           "a raw snippet may mention any name, so the code that is left to TypeGPU keeps its names");
            return true;
        }
    }
    return false;
}
