// Follows a name through imports and re-exports to its declaration.
#include "ts/loader.h"

// A name to look for behind an import.
typedef struct {
    const Module *from;
    ImportSource *source;
    const Atom *name;
    bool is_guess; // reached through `export *`, so another module may have it instead
} Lead;

typedef struct {
    Loader *loader;
    Arena *scratch;
    bool wants_type;
    Vec(Lead) leads; // a stack, since chains of re-exports can be long
    Map seen;
    Origin fallback;
} Trace;

static const Export *own_export(const Trace *trace, const Module *module, const Atom *name) {
    const Export *value = map_get(&module->exported_values, name), *type = map_get(&module->exported_types, name);
    return type && (trace->wants_type || !value) ? type : value;
}

static void add_lead(Trace *trace, Lead lead) {
    vec_push(trace->scratch, &trace->leads, lead);
}

// A package that exports nothing is CommonJS, whose exports only running it would tell. So is a file that assigns them.
static bool is_opaque(const Module *module) {
    if (!module || !module->body) return true;
    const char *text = module->source->text.data;
    return !module->exports.count && (module->is_package || strstr(text, "module.exports") || strstr(text, "exports."));
}

static bool names_all_exports(const Module *module) {
    for (uint32_t i = 0; i < module->exports.count; i++)
        if (!module->exports.items[i].name) return false;
    return true;
}

// False if what the `export *` brings cannot be listed.
static bool list_starred(Loader *loader, Module *module, const Export *star) {
    const Module *target = loader_import(loader, module, star->source);
    if (is_opaque(target) || !names_all_exports(target)) return false;
    for (uint32_t i = 0; i < target->exports.count; i++) {
        MapValue *first =
            map_slot(&loader_context(loader)->arena, &module->starred, key_of(target->exports.items[i].name));
        if (!first->pointer) first->pointer = star->source;
    }
    return true;
}

// An index file may pass on thousands of others, so their names are listed once, as far as any search has had to go.
static void add_star_leads(Trace *trace, Module *module, const Atom *name) {
    for (; module->starred_count < module->exports.count && !map_get(&module->starred, name); module->starred_count++) {
        const Export *export = &module->exports.items[module->starred_count];
        if (!export->name && !list_starred(trace->loader, module, export)) break;
    }
    ImportSource *listed = map_get(&module->starred, name);
    if (listed) add_lead(trace, (Lead){module, listed, name, true});
    for (uint32_t i = module->exports.count; !listed && i-- > module->starred_count;)
        if (!module->exports.items[i].name)
            add_lead(trace, (Lead){module, module->exports.items[i].source, name, true});
}

// The declaration if the module has it. Otherwise adds the places where it may be.
static Binding *look_in(Trace *trace, Module *module, const Atom *name) {
    if (map_slot(trace->scratch, &trace->seen, (uint64_t)module->body->serial << 32 | name->id)->number++) return NULL;
    const Export *export = own_export(trace, module, name);
    if (export && export->binding && export->binding->kind != BINDING_IMPORT) return export->binding;
    if (export && export->binding)
        add_lead(trace, (Lead){module, export->binding->source, export->binding->imported, false});
    if (export && !export->binding) add_lead(trace, (Lead){module, export->source, export->imported, false});
    if (!export && !atom_is(name, "default")) add_star_leads(trace, module, name);
    return NULL;
}

static Origin follow_leads(Trace *trace) {
    while (trace->leads.count) {
        Lead lead = trace->leads.items[--trace->leads.count];
        Module *module = loader_import(trace->loader, lead.from, lead.source);
        if (is_opaque(module)) {
            Origin opaque = {.opaque = lead.source, .opaque_name = lead.name};
            if (!lead.is_guess) return opaque;
            if (!trace->fallback.opaque || !is_native_specifier(trace->fallback.opaque->specifier))
                trace->fallback = opaque;
            continue;
        }
        if (!lead.name) return (Origin){.module = module};
        Binding *binding = look_in(trace, module, lead.name);
        if (binding) return (Origin){.binding = binding};
    }
    return trace->fallback;
}

Origin loader_find_export(Loader *loader, Module *module, const Atom *name) {
    if (!module->body) return (Origin){0};
    Arena *scratch = &loader_context(loader)->scratch;
    ArenaMark mark = arena_mark(scratch);
    Trace trace = {.loader = loader, .scratch = scratch};
    Binding *binding = look_in(&trace, module, name);
    Origin origin = binding ? (Origin){.binding = binding} : follow_leads(&trace);
    arena_rewind(scratch, mark);
    return origin;
}

static Origin follow_import(Loader *loader, const Binding *import, bool wants_type) {
    Arena *scratch = &loader_context(loader)->scratch;
    ArenaMark mark = arena_mark(scratch);
    Trace trace = {.loader = loader, .scratch = scratch, .wants_type = wants_type};
    add_lead(&trace, (Lead){import->scope->module, import->source, import->imported, false});
    Origin origin = follow_leads(&trace);
    arena_rewind(scratch, mark);
    return origin;
}

Origin loader_follow_import(Loader *loader, const Binding *import) {
    return follow_import(loader, import, false);
}

Origin loader_follow_type_import(Loader *loader, const Binding *import) {
    return follow_import(loader, import, true);
}
