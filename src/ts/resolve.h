// From an import's specifier to a file, by the rules that Vite, webpack and esbuild share for browser code.
#ifndef TS_RESOLVE_H
#define TS_RESOLVE_H

#include "ts/loader.h"

// Start one with its first two fields.
typedef struct {
    Context *context;
    FileSystem files;
    Map settings; // path to the JSON in it, or NULL
    Map aliases;  // folder to what its tsconfig.json says
} Resolver;

typedef struct {
    const char *folder; // of the importing file
    const char *specifier;
    bool from_package; // so no aliases apply
    bool wants_text;   // any file will do, under its exact name
    bool skips_packages;
    // Decides whether a path is a file. The search ends with the first for which it is true.
    bool (*accept)(void *user, const char *path, bool is_package);
    void *user;

    const char *native; // set when it is another name for a module that is never read
} Request;

// Whether the search came to an answer, which may be that there is no file. The paths offered are in the scratch arena.
bool resolve_request(Resolver *resolver, Request *request);

bool names_native_module(const char *specifier);

// The JSON in a file such as package.json. NULL when it is missing or malformed.
const Node *resolver_settings(Resolver *resolver, const char *folder, const char *name);

// `compilerOptions.paths`, `baseUrl` and `customConditions`.
typedef struct {
    const Node *paths, *conditions;
    const char *paths_folder, *base_url; // NULL when not set
    const char *project_folder;
} Aliases;

const Aliases *resolver_aliases(Resolver *resolver, const char *folder);

// A path as a tsconfig.json in `folder` means it.
const char *aliased_path(Arena *arena, const Aliases *aliases, const char *folder, const char *path);

static inline const char *string_of(const Node *node) {
    return node && node->kind == NODE_STRING ? node->name->text : NULL;
}

// The items of an array, or anything else as a list of one. The value of a property has no `next`.
static inline const Node *one_or_many(const Node *node) {
    return node && node->kind == NODE_ARRAY ? node->items : node;
}

#endif
