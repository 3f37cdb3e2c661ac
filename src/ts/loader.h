// Finds, reads and parses modules on demand, resolving imports as a bundler does.
#ifndef TS_LOADER_H
#define TS_LOADER_H

#include "ts/ast.h"

typedef struct {
    void *user;
    // False when there is no such file, or it is a folder. The bytes stay valid until the next call.
    bool (*read)(void *user, const char *path, Str *bytes);
    // The absolute path with links followed, valid until the next call, or NULL. May itself be NULL.
    const char *(*real_path)(void *user, const char *path);
} FileSystem;

typedef struct Loader Loader;

Loader *loader_new(Context *context, FileSystem files);
Context *loader_context(const Loader *loader);

// From now on its modules have nothing but their imports: see ts_outline_module.
void loader_read_outlines(Loader *loader);

// Each file is parsed once. NULL, with no diagnostic, when it cannot be read.
Module *loader_open(Loader *loader, const char *path);

// NULL, with no diagnostic, when the import names no JavaScript, TypeScript or JSON file. An import of text takes any
// file, whose text is its module's default export.
Module *loader_import(Loader *loader, const Module *from, ImportSource *source);

// Whether the import names a file outside node_modules. Parses nothing.
bool loader_is_project_import(Loader *loader, const Module *from, const ImportSource *source);

// Whether the file really lies in node_modules. A workspace's package is only linked there.
bool loader_is_installed(const Loader *loader, const Module *module);

// Where an imported or exported name ends up, through any number of re-exports. All NULL if nowhere.
typedef struct {
    Binding *binding;           // a declaration, or
    Module *module;             // a whole module, from `* as`, or
    const ImportSource *opaque; // a module that is never read, does not resolve or parse, or is CommonJS,
    const Atom *opaque_name;    // and the name in it, NULL for all of it
} Origin;

// `typegpu`, `tercet`, their sub-paths and `@typegpu/react` are known natively, and so opaque.
bool is_native_specifier(const Atom *specifier);
Origin loader_find_export(Loader *loader, Module *module, const Atom *name);
Origin loader_follow_import(Loader *loader, const Binding *import);
// The same for a name in a type, where a module may export both a `const Boid` and a `type Boid`.
Origin loader_follow_type_import(Loader *loader, const Binding *import);

// One more than the largest Node.serial so far.
uint32_t loader_node_count(const Loader *loader);

#endif
