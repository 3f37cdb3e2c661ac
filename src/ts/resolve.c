// Offers the paths that a specifier may mean, in order, until one is a file: a relative or absolute path as it stands,
// then tsconfig.json's aliases, then a package's `imports`, its own name, and each node_modules on the way up.
#include "ts/resolve.h"

#include "ts/package.h"
#include "ts/path.h"

typedef struct {
    Resolver *resolver;
    Request *request;
    Arena *arena;
    bool is_package;
    bool is_swapped; // by a `browser` table, which happens only once
} Search;

static const char *const EXTENSIONS[] = {".ts",  ".tsx", ".js",  ".mjs",  ".jsx",
                                         ".mts", ".cts", ".cjs", ".json", ".d.ts"};

static bool is_modules_folder(const char *folder) {
    return !strcmp(folder, "node_modules") || str_ends_with(str_of(folder), "/node_modules");
}

// The nearest package.json, whose folder replaces `*folder`. NULL if there is none inside the nearest node_modules.
static const Node *enclosing_package(Search *s, const char **folder) {
    for (const char *at = *folder; at && !is_modules_folder(at); at = path_parent(s->arena, at)) {
        const Node *package = resolver_settings(s->resolver, at, "package.json");
        if (package) *folder = at;
        if (package) return package;
    }
    return NULL;
}

// What a package's `browser` table puts in the place of one of its files or imports. Its folder replaces `*folder`.
static const Node *browser_swap(Search *s, const char **folder, const char *name, bool is_file) {
    if (!s->is_package || s->is_swapped) return NULL;
    const Node *table = literal_property(enclosing_package(s, folder), "browser");
    for (const Node *entry = table && table->kind == NODE_OBJECT ? table->items : NULL; entry; entry = entry->next) {
        const char *key = entry->key->name->text;
        if (!strcmp(is_file ? path_join(s->arena, *folder, key) : key, name)) return entry->value;
    }
    return NULL;
}

static bool try_path(Search *s, const char *folder, const char *name);
static bool try_package(Search *s, const char *folder, const char *specifier);

// Ends the search, with no file if the table says `false`.
static bool try_swap(Search *s, const char *folder, const Node *swap) {
    const char *name = string_of(swap);
    s->is_swapped = true;
    if (name && !try_path(s, folder, name)) try_package(s, folder, name);
    return true;
}

static bool try_exact(Search *s, const char *path) {
    const char *folder = s->is_package ? path_parent(s->arena, path) : NULL;
    const Node *swap = browser_swap(s, &folder, path, true);
    if (swap) return try_swap(s, folder, swap);
    const char *extension = strrchr(path, '.');
    bool is_readable = s->request->wants_text;
    for (unsigned i = 0; extension && !is_readable && i < COUNT_OF(EXTENSIONS); i++)
        is_readable = !strcmp(extension, EXTENSIONS[i]);
    return is_readable && s->request->accept(s->request->user, path, s->is_package);
}

static bool try_ending(Search *s, const char *path, size_t dropped, const char *ending) {
    Buffer name = {.arena = s->arena};
    buffer_str(&name, (Str){path, (uint32_t)(strlen(path) - dropped)});
    buffer_text(&name, ending);
    return try_exact(s, buffer_finish(&name).data);
}

// TypeScript imports a file by the name that it will have once compiled.
static bool try_uncompiled(Search *s, const char *path) {
    static const char *const RENAMES[][2] = {{".js", ".ts"},   {".js", ".tsx"},  {".jsx", ".tsx"},
                                             {".mjs", ".mts"}, {".cjs", ".cts"}, {".js", ".d.ts"}};
    for (unsigned i = 0; i < COUNT_OF(RENAMES); i++)
        if (str_ends_with(str_of(path), RENAMES[i][0]) && try_ending(s, path, strlen(RENAMES[i][0]), RENAMES[i][1]))
            return true;
    return false;
}

static bool try_file(Search *s, const char *path) {
    if (try_exact(s, path) || try_uncompiled(s, path)) return true;
    for (unsigned i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (try_ending(s, path, 0, EXTENSIONS[i])) return true;
    return false;
}

static bool try_index(Search *s, const char *folder) {
    return try_file(s, path_join(s->arena, folder, "index"));
}

static bool looks_like_commonjs(Search *s, const char *path) {
    FileSystem files = s->resolver->files;
    Str text;
    return files.read(files.user, path, &text) && strstr(str_terminated(s->arena, text), "exports");
}

// Bundlers put `browser` first. But that is often CommonJS, which cannot be read, and `module` is then the same code.
static bool try_folder(Search *s, const char *folder) {
    static const char *const FIELDS[] = {"browser", "module", "browser", "main"};
    const Node *package = resolver_settings(s->resolver, folder, "package.json");
    for (unsigned i = 0; i < COUNT_OF(FIELDS); i++) {
        const char *name = string_of(literal_property(package, FIELDS[i]));
        const char *path = name ? path_join(s->arena, folder, name) : NULL;
        if (!path || (i == 0 && looks_like_commonjs(s, path))) continue;
        if (try_file(s, path) || try_index(s, path)) return true;
    }
    return try_index(s, folder);
}

static bool try_path(Search *s, const char *folder, const char *name) {
    const char *path = path_join(s->arena, folder, name);
    bool names_folder = !*name || strchr("/.", name[strlen(name) - 1]);
    return (!names_folder && try_file(s, path)) || try_folder(s, path);
}

// To Node a path is a URL. Bundlers take it as it stands, so that is tried first.
static bool try_url(Search *s, const char *folder, const char *name,
                    bool (*try)(Search *, const char *, const char *)) {
    const char *decoded = strchr(name, '%') ? path_from_url(s->arena, name) : NULL;
    return try(s, folder, name) || (decoded && try(s, folder, decoded));
}

static bool try_file_in(Search *s, const char *folder, const char *name) {
    return try_file(s, path_join(s->arena, folder, name));
}

// Those of a bundler that builds for browsers, and the project's own, which also hold in the packages that it installs.
static Conditions conditions_of(Search *s) {
    static const char *const USUAL[] = {"import", "default", "module", "browser", "production", NULL};
    const char *folder = s->request->folder;
    while (path_is_installed(folder)) folder = path_parent(s->arena, folder);
    return (Conditions){USUAL, resolver_aliases(s->resolver, folder)->conditions};
}

static bool try_exports(Search *s, const char *folder, const Node *exports, const char *subpath) {
    const char *target = exported_path(s->arena, exports, subpath, conditions_of(s));
    return target && try_url(s, folder, target, try_file_in);
}

static const Node *exports_of(const Node *package) {
    const Node *exports = literal_property(package, "exports");
    return exports && exports->kind != NODE_NULL ? exports : NULL;
}

// Spares the twenty guesses at a package with no package.json, if the file system can tell of folders.
static bool lacks_modules_folder(Search *s, const char *folder) {
    FileSystem files = s->resolver->files;
    return files.real_path && !files.real_path(files.user, path_join(s->arena, folder, "node_modules")) &&
           files.real_path(files.user, s->request->folder);
}

static bool try_installed(Search *s, const char *folder, Str name) {
    if (s->request->skips_packages) return false;
    s->is_package = true;
    const char *inside = text_format(s->arena, "node_modules/%.*s", (int)name.length, name.data),
               *subpath = name.data + name.length;
    for (; folder; folder = path_parent(s->arena, folder)) {
        if (is_modules_folder(folder)) continue;
        const char *root = path_join(s->arena, folder, inside);
        const Node *package = resolver_settings(s->resolver, root, "package.json");
        if (exports_of(package)) return try_exports(s, root, exports_of(package), subpath);
        if (!package && lacks_modules_folder(s, folder)) continue;
        if (try_url(s, root, subpath + (*subpath == '/'), try_path)) return true;
    }
    return false;
}

// A package with `exports` may import itself by name.
static bool try_package(Search *s, const char *folder, const char *specifier) {
    Str name = package_name(specifier);
    if (!name.length) return false;
    const char *own_folder = folder;
    const Node *own = enclosing_package(s, &own_folder);
    const char *own_name = string_of(literal_property(own, "name"));
    if (own_name && exports_of(own) && str_equal(str_of(own_name), name))
        return try_exports(s, own_folder, exports_of(own), specifier + name.length);
    return try_installed(s, folder, name);
}

static bool try_imports(Search *s, const char *folder, const char *name) {
    const Node *imports = literal_property(enclosing_package(s, &folder), "imports");
    const char *target = imported_path(s->arena, imports, name, conditions_of(s));
    if (!target) return false;
    if (!names_native_module(target))
        return target[0] == '.' ? try_url(s, folder, target, try_path) : try_package(s, folder, target);
    s->request->native = target;
    return false;
}

// Vite and webpack start such a path from the project's folder too.
static bool try_absolute(Search *s, const char *folder, const char *path) {
    if (try_url(s, folder, path, try_path)) return true;
    return path[0] == '/' && !s->is_package && enclosing_package(s, &folder) && try_path(s, folder, path + 1);
}

static bool try_file_url(Search *s, const char *url) {
    const char *path = path_from_url(s->arena, url + STR("file://").length);
    return path && path[0] == '/' && try_file(s, path_join(s->arena, "", path + path_is_absolute(path + 1)));
}

static bool try_aliases(Search *s, const char *folder, const char *specifier) {
    const Aliases *aliases = resolver_aliases(s->resolver, folder);
    const char *base = aliases->base_url ? aliases->base_url : aliases->paths_folder;
    Match match = match_alias(aliases->paths, specifier);
    for (const Node *target = one_or_many(match.target); target; target = target->next) {
        if (!string_of(target) || str_ends_with(atom_str(target->name), ".d.ts")) continue;
        const char *name = fill_wildcard(s->arena, string_of(target), match.wildcard);
        if (try_path(s, "", aliased_path(s->arena, aliases, base, name))) return true;
    }
    return aliases->base_url && try_path(s, aliases->base_url, specifier);
}

static bool is_relative(const char *specifier) {
    size_t dots = strspn(specifier, ".");
    return (dots == 1 || dots == 2) && (!specifier[dots] || specifier[dots] == '/');
}

bool names_native_module(const char *specifier) {
    static const char *const PACKAGES[] = {"typegpu", "tercet", "@typegpu/react"};
    for (unsigned i = 0; i < COUNT_OF(PACKAGES); i++) {
        size_t length = strlen(PACKAGES[i]);
        if (!strncmp(specifier, PACKAGES[i], length) && (!specifier[length] || specifier[length] == '/')) return true;
    }
    return false;
}

bool resolve_request(Resolver *resolver, Request *request) {
    Search search = {resolver, request, &resolver->context->scratch, request->from_package};
    const char *folder = request->folder, *specifier = request->specifier;
    if (is_relative(specifier)) return try_url(&search, folder, specifier, try_path);
    if (path_is_absolute(specifier)) return try_absolute(&search, folder, specifier);
    if (str_starts_with(str_of(specifier), "file://")) return try_file_url(&search, specifier);
    if (!*specifier) return false;
    if (!request->from_package && try_aliases(&search, folder, specifier)) return true;
    const char *package_folder = folder;
    const Node *swap = browser_swap(&search, &package_folder, specifier, false);
    if (swap) return try_swap(&search, package_folder, swap);
    return (specifier[0] == '#' ? try_imports : try_package)(&search, folder, specifier);
}
