// Finds the modules of an app by following imports from its entries, and notices when there may be others.
//
// Code may be dropped only if nothing that is out of sight can use it. So whatever hides an import from this search
// makes the project *open*, and then everything is kept.
#include "bundle/link/link.h"
#include "ts/path.h"

const char *module_path(Link *link, const Module *module) {
    FileSystem files = link->project.files;
    const char *real = files.real_path(files.user, module->source->path);
    return real ? real : module->source->path;
}

void add_module(Link *link, Module *module) {
    Project *project = &link->project;
    if (map_get(&project->seen, module)) return;
    map_put(link->arena, &project->seen, module, module);
    vec_push(link->arena, &project->modules, module);
    if (!module->is_package) vec_push(link->arena, &project->own, module);
}

void add_entry(Link *link, Module *module) {
    add_module(link, module);
    link->project.entry_count = link->project.own.count;
}

static Origin within_project(const Link *link, Origin origin) {
    const Module *module = origin.binding ? origin.binding->scope->module : origin.module;
    return !module || map_get(&link->project.seen, module) ? origin : (Origin){0};
}

Origin origin_of_import(Link *link, const Binding *import) {
    bool is_followed = is_native_specifier(import->source->specifier) ||
                       (import->source->module && map_get(&link->project.seen, import->source->module));
    return is_followed ? within_project(link, loader_follow_import(link->project.loader, import)) : (Origin){0};
}

Origin origin_of_export(Link *link, Module *module, const Atom *name) {
    return within_project(link, loader_find_export(link->project.loader, module, name));
}

static bool contains(Str text, const char *part) {
    size_t length = strlen(part);
    for (size_t i = 0; i + length <= text.length; i++)
        if (text.data[i] == *part && !memcmp(text.data + i, part, length)) return true;
    return false;
}

// By the nearest package.json that has a name.
static bool folder_uses_typegpu(Link *link, const char *folder) {
    enum { UNKNOWN, NO, YES };
    FileSystem files = link->project.files;
    if (!folder) return false;
    const Atom *key = intern_text(link->context, folder);
    const MapValue *known = map_find(&link->project.package_folders, key_of(key));
    if (known) return known->number == YES;
    Str text;
    bool is_root =
        files.read(files.user, path_join(link->arena, folder, "package.json"), &text) && contains(text, "\"name\"");
    bool uses = is_root ? contains(text, "\"typegpu\"") : folder_uses_typegpu(link, path_parent(link->arena, folder));
    map_slot(link->arena, &link->project.package_folders, key_of(key))->number = uses ? YES : NO;
    return uses;
}

static bool uses_typegpu(Link *link, const Module *module) {
    for (uint32_t i = 0; i < module->imports.count; i++)
        if (is_native_specifier(module->imports.items[i]->specifier)) return true;
    return folder_uses_typegpu(link, path_parent(link->arena, path_join(link->arena, "", module_path(link, module))));
}

// Each of `extensions` has a space before and after it.
static bool has_extension(Link *link, const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    return dot && strstr(extensions, text_format(link->arena, " %s ", dot + 1));
}

// A query asks for a file's text, its address, or a bundle of its own.
static bool names_no_code(Link *link, const char *specifier) {
    static const char ASSETS[] =
        " css scss sass less styl png jpg jpeg gif svg webp avif ico hdr woff woff2 ttf otf mp3 "
        "mp4 wav ogg webm glb gltf obj bin txt json wasm wgsl glsl ";
    return has_extension(link, specifier, ASSETS) || strchr(specifier, '?') ||
           str_starts_with(str_of(specifier), "node:");
}

// False if the bundler says that it has no code to read.
static bool resolve(Link *link, const Module *from, ImportSource *source) {
    Project *project = &link->project;
    const char *specifier = source->specifier->text;
    const char *path = project->resolve_import && !from->is_package
                           ? project->resolve_import(project->user, module_path(link, from), specifier)
                           : NULL;
    if (!path || source->kind != IMPORT_CODE) {
        loader_import(project->loader, from, source);
        return true;
    }
    path = str_terminated(link->arena, str_of(path));
    bool is_readable = has_extension(link, path, " js mjs cjs jsx ts mts cts tsx json ");
    source->is_resolved = true;
    source->module = is_readable ? loader_open(project->loader, path) : NULL;
    if (source->module && path_is_installed(path)) source->module->is_package = true;
    return *path && !names_no_code(link, path);
}

static void follow_import(Link *link, const Module *from, ImportSource *source) {
    Project *project = &link->project;
    Str specifier = atom_str(source->specifier);
    if (is_native_specifier(source->specifier)) {
        project->has_hidden_pipelines |= specifier.data[0] == '@' || str_ends_with(specifier, "~internal");
        return;
    }
    bool may_have_code = resolve(link, from, source) && !names_no_code(link, specifier.data);
    Module *module = source->module;
    if (!from->is_package && !strchr(specifier.data, '?') && (specifier.data[0] != '.' || (!module && may_have_code)))
        vec_push(link->arena, &project->imports, (Import){from, source});
    project->is_open |= !module && may_have_code && !from->is_package;
    if (module && may_have_code && (!module->is_package || uses_typegpu(link, module))) add_module(link, module);
}

static bool loads_modules(const Node *call) {
    const Node *callee = call->callee;
    if (!callee) return false;
    if (callee->kind == NODE_META) return !dynamic_import_specifier(call);
    if (callee->kind != NODE_MEMBER)
        return node_is_global(callee, "require") || node_is_global(callee, "Worker") ||
               node_is_global(callee, "SharedWorker");
    bool is_meta = callee->object->kind == NODE_META && !atom_is(callee->name, "resolve");
    return is_meta || node_is_global(callee->object, "require");
}

static void inspect(Link *link, const Module *module) {
    Project *project = &link->project;
    bool is_opaque = !module->body;
    for (uint32_t i = 0; i < module->calls.count; i++) is_opaque |= loads_modules(module->calls.items[i]);
    *(module->is_package ? &project->has_hidden_pipelines : &project->is_open) |= is_opaque;
    for (uint32_t i = 0; module->body && i < module->scope->bindings.count; i++) {
        const Binding *binding = module->scope->bindings.items[i];
        if (binding->kind == BINDING_IMPORT && atom_is(binding->imported, "WgslGenerator") && binding->references)
            project->own_generator = binding->id->span;
    }
}

static bool imports_gpu_code(const Link *link, const Module *module) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const ImportSource *source = module->imports.items[i];
        if (is_native_specifier(source->specifier) || (source->module && map_get(&link->gpu_modules, source->module)))
            return true;
    }
    return false;
}

// Modules mostly come after their importers, so going backwards takes few rounds.
void find_gpu_modules(Link *link) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = link->project.imported_count; i--;) {
            const Module *module = link->project.modules.items[i];
            if (map_get(&link->gpu_modules, module) || (!link->functions[i].count && !imports_gpu_code(link, module)))
                continue;
            map_put(link->arena, &link->gpu_modules, module, module);
            has_grown = true;
        }
    }
}

void find_modules(Link *link) {
    for (uint32_t i = 0; i < link->project.modules.count; i++) {
        Module *module = link->project.modules.items[i];
        inspect(link, module);
        for (uint32_t j = 0; j < module->imports.count; j++)
            if (!module->imports.items[j]->is_type_only) follow_import(link, module, module->imports.items[j]);
    }
    link->project.imported_count = link->project.modules.count;
}
