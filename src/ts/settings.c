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

// The paths in a linked package's configuration start from where it really lies.
static bool read_installed(Reading *r, const char *folder, const char *name) {
    Str package = package_name(name);
    const char *root =
        path_join(r->arena, folder, text_format(r->arena, "node_modules/%.*s", (int)package.length, name));
    const char *subpath = name + package.length;
    const Node *exports = literal_property(resolver_settings(r->resolver, root, "package.json"), "exports");
    const char *exported = exports ? exported_path(r->arena, exports, subpath) : NULL;
    if (exported && str_ends_with(str_of(exported), ".json")) subpath = exported;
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
    const char *base_url = string_of(literal_property(options, "baseUrl"));
    if (base_url) r->aliases->base_url = aliased_path(r->arena, r->aliases, folder, base_url);
    const Node *paths = literal_property(options, "paths");
    if (!paths) return;
    r->aliases->paths = paths;
    r->aliases->paths_folder = folder;
}

// A configuration that only lists `references`, as Vite's templates have it, takes its aliases from them.
static bool read_configuration(Reading *r, const char *path) {
    const Node *configuration = r->budget > 0 ? resolver_settings(r->resolver, "", path) : NULL;
    if (!configuration) return false;
    r->budget--;
    const char *folder = path_parent(r->arena, path);
    for (const Node *base = one_or_many(literal_property(configuration, "extends")); base; base = base->next)
        read_base(r, folder, string_of(base));
    read_options(r, folder, literal_property(configuration, "compilerOptions"));
    const Node *reference = one_or_many(literal_property(configuration, "references"));
    for (; reference && !r->aliases->paths && !r->aliases->base_url; reference = reference->next) {
        const char *name = string_of(literal_property(reference, "path"));
        if (name) read_with_endings(r, path_join(r->arena, folder, name));
    }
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
        Reading reading = {resolver, arena, aliases, MOST_CONFIGURATIONS};
        aliases->project_folder = folder;
        if (read_configuration(&reading, path_join(arena, folder, "tsconfig.json")) ||
            read_configuration(&reading, path_join(arena, folder, "jsconfig.json")))
            break;
    }
    return aliases;
}
