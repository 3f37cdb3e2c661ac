// A file is known by its real path, from which its imports resolve too. Messages show another: the path that the user
// gave, and from there the way that the imports lead.
#include "ts/loader.h"

#include "ts/parse.h"
#include "ts/path.h"
#include "ts/resolve.h"

typedef struct {
    const Source *source;
    const char *folder; // real
    bool is_package;
    Module *code, *text; // once parsed
} File;

struct Loader {
    Context *context;
    Frontend frontend;
    Module *(*parse)(Frontend *frontend, const Source *source);
    Resolver resolver;
    Map files;        // by real path
    Map module_files; // by module
};

Loader *loader_new(Context *context, FileSystem files) {
    Loader *loader = arena_new(&context->arena, Loader);
    *loader =
        (Loader){context, ts_frontend(context), ts_parse_module, .resolver = {.context = context, .files = files}};
    return loader;
}

Context *loader_context(const Loader *loader) {
    return loader->context;
}

void loader_read_outlines(Loader *loader) {
    loader->parse = ts_outline_module;
}

uint32_t loader_node_count(const Loader *loader) {
    return loader->frontend.node_count;
}

bool is_native_specifier(const Atom *specifier) {
    static const char *const PACKAGES[] = {"typegpu", "tercet", "@typegpu/react"};
    for (unsigned i = 0; i < COUNT_OF(PACKAGES); i++) {
        size_t length = strlen(PACKAGES[i]);
        if (!strncmp(specifier->text, PACKAGES[i], length) &&
            (length == specifier->length || specifier->text[length] == '/'))
            return true;
    }
    return false;
}

static const Atom *real_path(Loader *loader, const char *path) {
    FileSystem files = loader->resolver.files;
    const char *real = files.real_path ? files.real_path(files.user, path) : NULL;
    return intern_text(loader->context, path_join(&loader->context->scratch, "", real ? real : path));
}

static const char *folder_of(Arena *arena, const char *path) {
    const char *folder = path_parent(arena, path_join(arena, "", path));
    return folder ? folder : "";
}

static File *read_file(Loader *loader, const Atom *real, const char *shown, bool is_package) {
    Context *context = loader->context;
    File *file = map_get(&loader->files, real);
    Str bytes;
    if (file || !loader->resolver.files.read(loader->resolver.files.user, shown, &bytes)) return file;
    file = arena_new(&context->arena, File);
    file->source = sources_add(&context->sources, shown, bytes);
    context->at_work = (Span){file->source->base, file->source->base};
    file->folder = folder_of(&context->arena, real->text);
    file->is_package = is_package;
    map_put(&context->arena, &loader->files, real, file);
    return file;
}

static Module *module_of(Loader *loader, File *file, bool is_text) {
    Module **module = is_text ? &file->text : &file->code;
    if (*module) return *module;
    *module = (is_text ? ts_text_module : loader->parse)(&loader->frontend, file->source);
    (*module)->is_package = file->is_package;
    map_put(&loader->context->arena, &loader->module_files, *module, file);
    return *module;
}

Module *loader_open(Loader *loader, const char *path) {
    ArenaMark mark = arena_mark(&loader->context->scratch);
    File *file = read_file(loader, real_path(loader, path), path, false);
    arena_rewind(&loader->context->scratch, mark);
    return file ? module_of(loader, file, false) : NULL;
}

typedef struct {
    Loader *loader;
    const File *from;
    File *found;
} Lookup;

static bool accept_file(void *user, const char *path, bool is_package) {
    Lookup *lookup = user;
    Loader *loader = lookup->loader;
    Arena *scratch = &loader->context->scratch;
    const Atom *real = real_path(loader, path);
    const char *way = path, *shown = path;
    if (path_is_absolute(path) && path_is_absolute(lookup->from->folder)) {
        way = path_between(scratch, lookup->from->folder, path);
        shown = path_join(scratch, folder_of(scratch, lookup->from->source->path), way);
        if (real_path(loader, shown) != real) shown = path; // `..` led out of a linked folder
    }
    lookup->found = read_file(loader, real, shown, is_package || strstr(way, "node_modules/"));
    return lookup->found;
}

static bool is_text_import(const ImportSource *source) {
    return str_ends_with(atom_str(source->specifier), "?raw");
}

// Any other query (`?url`, `?worker`) asks the bundler for something that is not the file's code.
static File *find_file(Loader *loader, const Module *from, const ImportSource *source, bool skips_packages) {
    const char *specifier = source->specifier->text, *query = strchr(specifier, '?');
    if (is_native_specifier(source->specifier) || (query && !is_text_import(source))) return NULL;
    Arena *scratch = &loader->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Lookup lookup = {loader, map_get(&loader->module_files, from), NULL};
    if (query) specifier = str_terminated(scratch, (Str){specifier, (uint32_t)(query - specifier)});
    Request request = {lookup.from->folder, specifier,   from->is_package, query != NULL,
                       skips_packages,      accept_file, &lookup};
    resolve_request(&loader->resolver, &request);
    arena_rewind(scratch, mark);
    return lookup.found;
}

Module *loader_import(Loader *loader, const Module *from, ImportSource *source) {
    if (source->is_resolved) return source->module;
    File *file = find_file(loader, from, source, false);
    source->is_resolved = true;
    return source->module = file ? module_of(loader, file, is_text_import(source)) : NULL;
}

bool loader_is_project_import(Loader *loader, const Module *from, const ImportSource *source) {
    if (source->is_resolved) return source->module && !source->module->is_package;
    const File *file = find_file(loader, from, source, true);
    return file && !file->is_package;
}
