#include "ts/resolve.h"

#include "ts/path.h"

typedef struct {
    Resolver *resolver;
    const Request *request;
    Arena *arena;
    bool is_package;
} Search;

// The entry of a table such as `exports` that fits a name, and the text that its `*` stands for.
typedef struct {
    const Node *target;
    Str wildcard;
} Match;

static const char *const EXTENSIONS[] = {".ts",  ".tsx", ".js",  ".mjs",  ".jsx",
                                         ".mts", ".cts", ".cjs", ".json", ".d.ts"};

static bool try_exact(Search *s, const char *path) {
    bool is_readable = s->request->wants_text;
    for (unsigned i = 0; i < COUNT_OF(EXTENSIONS); i++) is_readable |= str_ends_with(str_of(path), EXTENSIONS[i]);
    return is_readable && s->request->accept(s->request->user, path, s->is_package);
}

static bool try_ending(Search *s, const char *path, size_t dropped, const char *ending) {
    return try_exact(s, text_format(s->arena, "%.*s%s", (int)(strlen(path) - dropped), path, ending));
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

static bool try_folder(Search *s, const char *folder) {
    static const char *const FIELDS[] = {"module", "browser", "main"};
    const Node *package = resolver_settings(s->resolver, folder, "package.json");
    for (unsigned i = 0; i < COUNT_OF(FIELDS); i++) {
        const char *name = string_of(literal_property(package, FIELDS[i]));
        const char *path = name ? path_join(s->arena, folder, name) : NULL;
        if (path && (try_file(s, path) || try_index(s, path))) return true;
    }
    return try_index(s, folder);
}

static bool try_path(Search *s, const char *folder, const char *name) {
    const char *path = path_join(s->arena, folder, name);
    bool names_folder = !*name || strchr("/.", name[strlen(name) - 1]);
    return (!names_folder && try_file(s, path)) || try_folder(s, path);
}

// An exact key wins, and then the pattern with the most text before its `*`, and then the longest.
static Match match_key(const Node *table, Str name) {
    Match best = {0};
    uint64_t best_rank = 0;
    for (const Node *entry = table && table->kind == NODE_OBJECT ? table->items : NULL; entry; entry = entry->next) {
        Str key = atom_str(entry->key->name);
        if (str_equal(key, name)) return (Match){.target = entry->value};
        const char *star = strchr(key.data, '*');
        if (!star || name.length + 1 < key.length) continue;
        uint32_t prefix = (uint32_t)(star - key.data);
        uint64_t rank = (uint64_t)prefix << 32 | key.length;
        if (rank <= best_rank || memcmp(key.data, name.data, prefix) != 0 || !str_ends_with(name, star + 1)) continue;
        best = (Match){entry->value, {name.data + prefix, name.length + 1 - key.length}};
        best_rank = rank;
    }
    return best;
}

static const char *fill_wildcard(Search *s, const char *target, Str wildcard) {
    Buffer out = {.arena = s->arena};
    for (; *target; target++) buffer_str(&out, *target == '*' ? wildcard : (Str){target, 1});
    return buffer_finish(&out).data;
}

static bool is_active_condition(const Atom *name) {
    return atom_is(name, "import") || atom_is(name, "default") || atom_is(name, "module") || atom_is(name, "browser") ||
           atom_is(name, "production");
}

// The string that the conditions and fallbacks choose, or a `null` that forbids the import. NULL when none applies.
static const Node *choose_target(const Node *target) {
    if (!target || (target->kind != NODE_OBJECT && target->kind != NODE_ARRAY)) return target;
    for (const Node *item = target->items; item; item = item->next) {
        if (target->kind == NODE_OBJECT && !is_active_condition(item->key->name)) continue;
        const Node *chosen = choose_target(target->kind == NODE_OBJECT ? item->value : item);
        if (chosen) return chosen;
    }
    return NULL;
}

static const char *target_of(Search *s, Match match) {
    const char *target = string_of(choose_target(match.target));
    return target ? fill_wildcard(s, target, match.wildcard) : NULL;
}

// `subpath` is empty, or starts with `/`.
static bool try_exports(Search *s, const char *folder, const Node *exports, const char *subpath) {
    bool is_table = exports->kind == NODE_OBJECT && exports->items && exports->items->key->name->text[0] == '.';
    Match match = {.target = *subpath ? NULL : exports};
    if (is_table) match = match_key(exports, str_of(text_format(s->arena, ".%s", subpath)));
    const char *target = target_of(s, match);
    return target && try_file(s, path_join(s->arena, folder, target));
}

// Of `name` or `@scope/name`.
static size_t package_name_length(const char *specifier) {
    size_t length = strcspn(specifier, "/");
    return specifier[0] == '@' && specifier[length] ? length + 1 + strcspn(specifier + length + 1, "/") : length;
}

static bool try_packages(Search *s, const char *folder, const char *specifier) {
    if (s->request->skips_packages) return false;
    s->is_package = true;
    size_t length = package_name_length(specifier);
    const char *inside = text_format(s->arena, "node_modules/%.*s", (int)length, specifier),
               *subpath = specifier + length;
    for (; folder; folder = path_parent(s->arena, folder)) {
        const char *root = path_join(s->arena, folder, inside);
        const Node *exports = literal_property(resolver_settings(s->resolver, root, "package.json"), "exports");
        if (exports && exports->kind != NODE_NULL) return try_exports(s, root, exports, subpath);
        if (try_path(s, root, subpath + (*subpath == '/'))) return true;
    }
    return false;
}

// The nearest package.json gives `#names`, and lets a package import itself by name.
static bool try_own_package(Search *s, const char *folder, const char *specifier) {
    const Node *package = NULL;
    while (folder && !(package = resolver_settings(s->resolver, folder, "package.json")))
        folder = path_parent(s->arena, folder);
    if (!package) return false;
    if (specifier[0] == '#') {
        const char *target = target_of(s, match_key(literal_property(package, "imports"), str_of(specifier)));
        return target && (target[0] == '.' ? try_path(s, folder, target) : try_packages(s, folder, target));
    }
    const char *own_name = string_of(literal_property(package, "name"));
    const Node *exports = literal_property(package, "exports");
    Str name = {specifier, (uint32_t)package_name_length(specifier)};
    return own_name && exports && str_equal(str_of(own_name), name) &&
           try_exports(s, folder, exports, specifier + name.length);
}

static bool try_aliases(Search *s, const char *folder, const char *specifier) {
    const Aliases *aliases = resolver_aliases(s->resolver, folder);
    const char *base = aliases->base_url ? aliases->base_url : aliases->paths_folder;
    Match match = match_key(aliases->paths, str_of(specifier));
    for (const Node *target = one_or_many(match.target); target; target = target->next) {
        if (!string_of(target) || str_ends_with(atom_str(target->name), ".d.ts")) continue;
        const char *name = fill_wildcard(s, string_of(target), match.wildcard);
        if (try_path(s, "", aliased_path(s->arena, aliases, base, name))) return true;
    }
    return aliases->base_url && try_path(s, aliases->base_url, specifier);
}

static bool is_relative(const char *specifier) {
    size_t dots = strspn(specifier, ".");
    return (dots == 1 || dots == 2) && (!specifier[dots] || specifier[dots] == '/');
}

bool resolve_request(Resolver *resolver, const Request *request) {
    Search search = {resolver, request, &resolver->context->scratch, request->from_package};
    const char *folder = request->folder, *specifier = request->specifier;
    if (is_relative(specifier) || path_is_absolute(specifier)) return try_path(&search, folder, specifier);
    if (!*specifier) return false;
    return (!request->from_package && try_aliases(&search, folder, specifier)) ||
           try_own_package(&search, folder, specifier) || try_packages(&search, folder, specifier);
}
