// A file is known by its real path, from which its imports resolve too. Messages show another: the path that the user
// gave, and from there the way that the imports lead.
#include "ts/loader.h"

#include "ts/parse.h"
#include "ts/path.h"
#include "ts/resolve.h"

typedef struct {
    const Source *source;
    const Atom *folder; // real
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
    Map lookups;      // what was found before, by lookup_key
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
    return names_native_module(specifier->text);
}

// NULL when the file system cannot tell.
static const Atom *real_path(Loader *loader, const char *path) {
    FileSystem files = loader->resolver.files;
    const char *real = files.real_path ? files.real_path(files.user, path) : NULL;
    return real ? intern_text(loader->context, path_join(&loader->context->scratch, "", real)) : NULL;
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
    file->folder = intern_text(context, folder_of(&context->scratch, real->text));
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

// A text that is on no disk, such as standard input, still stands in a real folder.
static const Atom *place_of(Loader *loader, const char *path) {
    Arena *scratch = &loader->context->scratch;
    const Atom *real = real_path(loader, path);
    if (real) return real;
    const Atom *folder = strpbrk(path, "/\\") ? NULL : real_path(loader, ".");
    return intern_text(loader->context, path_join(scratch, folder ? folder->text : "", path));
}

Module *loader_open(Loader *loader, const char *path) {
    ArenaMark mark = arena_mark(&loader->context->scratch);
    File *file = read_file(loader, place_of(loader, path), path, false);
    arena_rewind(&loader->context->scratch, mark);
    return file ? module_of(loader, file, false) : NULL;
}

typedef struct {
    Loader *loader;
    const File *from;
    File *found;
    const Atom *native; // see Request
} Lookup;

static bool accept_file(void *user, const char *path, bool is_package) {
    Lookup *lookup = user;
    Loader *loader = lookup->loader;
    Arena *scratch = &loader->context->scratch;
    const Atom *real = real_path(loader, path);
    const char *way = path, *shown = path, *folder = lookup->from->folder->text;
    if (path_is_absolute(path) && path_is_absolute(folder)) way = path_between(scratch, folder, path);
    if (real && way != path && !map_get(&loader->files, real)) {
        shown = path_join(scratch, folder_of(scratch, lookup->from->source->path), way);
        if (real_path(loader, shown) != real) shown = path; // `..` led out of a linked folder
    }
    if (!real) real = intern_text(loader->context, path);
    lookup->found = read_file(loader, real, shown, is_package || path_is_installed(way));
    return lookup->found;
}

static uint64_t lookup_key(const File *from, const ImportSource *source, bool skips_packages) {
    unsigned flags = source->kind << 2 | (unsigned)from->is_package << 1 | skips_packages;
    return (uint64_t)from->folder->id << 34 | (uint64_t)source->specifier->id << 4 | flags;
}

static void search(Lookup *lookup, const ImportSource *source, bool skips_packages) {
    if (is_native_specifier(source->specifier) || source->kind == IMPORT_OTHER) return;
    Context *context = lookup->loader->context;
    ArenaMark mark = arena_mark(&context->scratch);
    Str before_query = {source->specifier->text, (uint32_t)strcspn(source->specifier->text, "?")};
    Request request = {
        .folder = lookup->from->folder->text,
        .specifier = str_terminated(&context->scratch, before_query),
        .from_package = lookup->from->is_package,
        .wants_text = source->kind == IMPORT_TEXT,
        .skips_packages = skips_packages,
        .accept = accept_file,
        .user = lookup,
    };
    resolve_request(&lookup->loader->resolver, &request);
    if (request.native) lookup->native = intern_text(context, request.native);
    arena_rewind(&context->scratch, mark);
}

static const Lookup *look_up(Loader *loader, const Module *from, const ImportSource *source, bool skips_packages) {
    Arena *arena = &loader->context->arena;
    const File *file = map_get(&loader->module_files, from);
    uint64_t key = lookup_key(file, source, skips_packages);
    const MapValue *known = map_find(&loader->lookups, key);
    if (known) return known->pointer;
    Lookup *lookup = arena_copy(arena, &(Lookup){loader, file}, sizeof *lookup);
    search(lookup, source, skips_packages);
    map_slot(arena, &loader->lookups, key)->pointer = lookup;
    if (lookup->found) // before packages came to be searched, if they were not
        map_slot(arena, &loader->lookups, lookup_key(file, source, false))->pointer = lookup;
    return lookup;
}

Module *loader_import(Loader *loader, const Module *from, ImportSource *source) {
    if (source->is_resolved) return source->module;
    const Lookup *lookup = look_up(loader, from, source, false);
    File *file = lookup->found;
    if (lookup->native) source->specifier = lookup->native;
    source->is_resolved = true;
    return source->module = file ? module_of(loader, file, source->kind == IMPORT_TEXT) : NULL;
}

bool loader_is_installed(const Loader *loader, const Module *module) {
    const File *file = map_get(&loader->module_files, module);
    return path_is_installed(file->folder->text);
}

bool loader_is_project_import(Loader *loader, const Module *from, const ImportSource *source) {
    if (source->is_resolved) return source->module && !source->module->is_package;
    const File *file = look_up(loader, from, source, true)->found;
    return file && !file->is_package;
}
