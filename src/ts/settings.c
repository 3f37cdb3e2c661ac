// Reads package.json and tsconfig.json, each once.
#include "ts/package.h"
#include "ts/parse.h"
#include "ts/path.h"
#include "ts/resolve.h"

// Configurations can extend one another in a circle.
enum { MOST_CONFIGURATIONS = 32 };

typedef struct {
    Resolver *resolver;
    Arena *arena;
    Aliases *aliases;
    const char *importing_folder;
    int budget;
} Reading;

const Node *resolver_settings(Resolver *resolver, const char *folder, const char *name) {
    Context *context = resolver->context;
    const Atom *path = intern_text(context, path_join(&context->scratch, folder, name));
    const MapValue *known = map_find(&resolver->settings, key_of(path));
    if (known) return known->pointer;
    Str bytes;
    const Node *settings = NULL;
    if (resolver->files.read(resolver->files.user, path->text, &bytes))
        settings = ts_parse_settings(context, sources_add(&context->sources, path->text, bytes));
    map_put(&context->arena, &resolver->settings, path, settings);
    return settings;
}

const char *aliased_path(Arena *arena, const Aliases *aliases, const char *folder, const char *path) {
    if (!str_starts_with(str_of(path), "${configDir}")) return path_join(arena, folder, path);
    return path_join(arena, aliases->project_folder, text_format(arena, ".%s", strchr(path, '}') + 1));
}

static bool read_configuration(Reading *r, const char *path);

static bool read_with_endings(Reading *r, const char *path) {
    return read_configuration(r, path) || read_configuration(r, text_format(r->arena, "%s.json", path)) ||
           read_configuration(r, path_join(r->arena, path, "tsconfig.json"));
}

// A package may name its configuration in `exports`, or in a field of its own.
static const char *configuration_in(Reading *r, const Node *package, const char *subpath) {
    static const char *const CONDITIONS[] = {"require", "types", "node", "default", NULL};
    const Node *exports = literal_property(package, "exports");
    const char *exported = exports ? exported_path(r->arena, exports, subpath, (Conditions){CONDITIONS}) : NULL;
    if (exported && str_ends_with(str_of(exported), ".json")) return exported;
    const char *named = *subpath ? NULL : string_of(literal_property(package, "tsconfig"));
    return named ? named : subpath;
}

// The paths in a linked package's configuration start from where it really lies.
static bool read_installed(Reading *r, const char *folder, const char *name) {
    Str package = package_name(name);
    const char *root =
        path_join(r->arena, folder, text_format(r->arena, "node_modules/%.*s", (int)package.length, name));
    const char *subpath = name + package.length;
    subpath = configuration_in(r, resolver_settings(r->resolver, root, "package.json"), subpath);
    FileSystem files = r->resolver->files;
    const char *real = files.real_path ? files.real_path(files.user, root) : NULL;
    if (real) root = path_join(r->arena, "", real);
    return read_with_endings(r, path_join(r->arena, root, subpath + (*subpath == '/')));
}

static void read_base(Reading *r, const char *folder, const char *name) {
    if (!name) return;
    if (name[0] == '.' || path_is_absolute(name)) {
        read_with_endings(r, path_join(r->arena, folder, name));
        return;
    }
    while (folder && !read_installed(r, folder, name)) folder = path_parent(r->arena, folder);
}

static void read_options(Reading *r, const char *folder, const Node *options) {
    const Node *base_url = literal_property(options, "baseUrl");
    if (base_url) // `null` takes back what was inherited
        r->aliases->base_url =
            string_of(base_url) ? aliased_path(r->arena, r->aliases, folder, string_of(base_url)) : NULL;
    const Node *conditions = literal_property(options, "customConditions");
    if (conditions) r->aliases->conditions = one_or_many(conditions);
    const Node *paths = literal_property(options, "paths");
    if (!paths) return;
    r->aliases->paths = paths;
    r->aliases->paths_folder = folder;
}

// Whether the folders that a pattern names before its first wildcard hold the importing file.
static bool pattern_covers(Reading *r, const char *folder, const char *pattern) {
    size_t length = strcspn(pattern, "*?");
    while (pattern[length] && length && pattern[length - 1] != '/') length--;
    const char *named =
        aliased_path(r->arena, r->aliases, folder, str_terminated(r->arena, (Str){pattern, (uint32_t)length}));
    for (const char *at = r->importing_folder; at; at = path_parent(r->arena, at))
        if (!strcmp(at, named)) return true;
    return false;
}

static bool project_covers(Reading *r, const char *path) {
    const char *folder = path_parent(r->arena, path);
    const Node *include = literal_property(resolver_settings(r->resolver, "", path), "include");
    for (const Node *pattern = one_or_many(include); pattern; pattern = pattern->next)
        if (string_of(pattern) && pattern_covers(r, folder, string_of(pattern))) return true;
    return !include && pattern_covers(r, folder, "");
}

// NULL for a malformed one.
static const char *referenced_path(Reading *r, const char *folder, const Node *reference) {
    const char *name = string_of(literal_property(reference, "path"));
    if (!name) return NULL;
    const char *path = path_join(r->arena, folder, name);
    return str_ends_with(str_of(path), ".json") ? path : path_join(r->arena, path, "tsconfig.json");
}

// A configuration with no aliases of its own, as Vite's templates have it, takes those of the first of its `references`
// that has some. Conditions come only from one that covers the file.
static void read_references(Reading *r, const char *folder, const Node *references, bool must_cover) {
    for (const Node *item = one_or_many(references); item && !r->aliases->paths && !r->aliases->base_url;
         item = item->next) {
        const char *path = referenced_path(r, folder, item);
        const Node *conditions = r->aliases->conditions;
        if (path && (!must_cover || project_covers(r, path))) read_configuration(r, path);
        if (conditions || !must_cover) r->aliases->conditions = conditions;
    }
}

static bool read_configuration(Reading *r, const char *path) {
    const Node *configuration = r->budget > 0 ? resolver_settings(r->resolver, "", path) : NULL;
    if (!configuration) return false;
    r->budget--;
    const char *folder = path_parent(r->arena, path);
    for (const Node *base = one_or_many(literal_property(configuration, "extends")); base; base = base->next)
        read_base(r, folder, string_of(base));
    read_options(r, folder, literal_property(configuration, "compilerOptions"));
    read_references(r, folder, literal_property(configuration, "references"), true);
    read_references(r, folder, literal_property(configuration, "references"), false);
    return true;
}

const Aliases *resolver_aliases(Resolver *resolver, const char *folder) {
    Arena *arena = &resolver->context->arena;
    const Atom *key = intern_text(resolver->context, folder);
    Aliases *aliases = map_get(&resolver->aliases, key);
    if (aliases) return aliases;
    aliases = arena_new(arena, Aliases);
    map_put(arena, &resolver->aliases, key, aliases);
    for (folder = key->text; folder; folder = path_parent(arena, folder)) {
        Reading reading = {resolver, arena, aliases, key->text, MOST_CONFIGURATIONS};
        aliases->project_folder = folder;
        if (read_configuration(&reading, path_join(arena, folder, "tsconfig.json")) ||
            read_configuration(&reading, path_join(arena, folder, "jsconfig.json")))
            break;
    }
    return aliases;
}
