// The plugin's step for the whole program. driver/bundle.c orders its parts.
//
// A *site* is a call that makes a pipeline or resolves WGSL. A compiled one gets a table of its shaders, and the
// functions on the routes to what those need (eval/trace.h) get *records* of what they capture. Whatever the app then
// has no use for is dropped.
#ifndef BUNDLE_LINK_LINK_H
#define BUNDLE_LINK_LINK_H

#include "base/diagnostic.h"
#include "bundle/module.h"
#include "emit/emit.h"
#include "eval/eval.h"

#define RUNTIME "$tercet."

typedef Vec(Module *) Modules;

// An import that the bundler may resolve in another way.
typedef struct {
    const Module *importer;
    const ImportSource *source;
} Import;

typedef struct {
    FileSystem files;
    Loader *loader;
    const char *(*resolve_import)(void *user, const char *importer, const char *specifier); // or NULL
    void *user;

    Modules own; // the project's files, the entries first
    uint32_t entry_count;
    Modules modules;         // those, and the files of packages that use TypeGPU
    uint32_t imported_count; // of those; the rest are files of other packages, which only get records
    Map seen, package_folders;
    Vec(Import) imports;
    bool is_open;              // it may have other modules
    bool has_hidden_pipelines; // in a package that is not read
    Span own_generator;        // where it extends TypeGPU's generator, if it does
} Project;

typedef enum { SITE_COMPUTE, SITE_RENDER, SITE_GUARDED, SITE_RESOLVE, SITE_RESOLVE_WITH_CONTEXT } SiteKind;

typedef enum {
    OUTCOME_COMPILED,
    OUTCOME_TYPEGPU,
    OUTCOME_NONE, // it never runs, is WebGPU's own, or only hands on a pipeline's shader
} Outcome;

typedef struct {
    const EvalProgram *program;
    Emitted emitted;
    Emitted nameless; // if the site has others, and is not minified
} Shader;

// One way in which the app comes to a shader.
typedef struct {
    const Shader *shader;
    const Trace *trace;
    const char *result;  // the JavaScript that binds its resources and gives its text
    const Atom *essence; // the same without names, which is equal for cases that need not be told apart
    bool *is_checked;    // for each of the trace's checks, whether the app makes it
    uint32_t rank;       // how many cases it must be tried before
} Case;

typedef struct {
    const Node *call;
    const Atom *name;
    SiteKind kind;
    Outcome outcome;
    const Diagnostic *reason; // why it is left to TypeGPU
    bool is_mistake;          // and TypeGPU will hardly do better
    bool is_in_package;
    bool minifies;
    Vec(Shader) shaders;
    Vec(Case) cases;
    uint32_t hole_count;
    const char *table;
} Site;

typedef struct {
    const Atom *text;       // an expression, or a key of the argument of `$uses`
    const Binding *binding; // that it starts from, if one
    const Atom *key;        // that it reads there first, if one
} Capture;

// What the app can learn of a function or of WGSL text, with no name.
typedef struct {
    uint32_t id; // 0 if nothing asks which it is
    Vec(Capture) captures;
} Record;

// What the app does with a value. Each includes those before it.
typedef enum {
    USE_NONE,
    USE_HELD,     // it is only handed to compiled sites, so a stand-in will do for a GPU function
    USE_SHELL,    // it must be TypeGPU's object, but no code in it runs
    USE_DIRECT,   // it is called, by calls whose results are followed
    USE_CALLED,   // on the CPU
    USE_ESCAPED,  // anything, which includes going to TypeGPU's generator if that has any work
    USE_EXPORTED, // it leaves the bundle
} Use;

typedef struct {
    Context *context;
    Arena *arena;
    Project project;
    Vec(Site *) sites;
    Map site_at;        // by call
    Diagnostic **found; // the evaluator's diagnostics, which become the caller's only as each site's outcome says

    Map records; // by the node that makes the function, or by the call of `$uses`
    Vec(Record *) record_list;
    uint32_t id_count;
    Map read_shells; // the calls whose TypeGPU object a route looks into

    GpuFunctions *functions; // for each module
    Map gpu_functions;       // from a node to its GpuFunction
    uint8_t *uses;           // by Node.serial
    Map gpu_modules;         // that have GPU code, or import one that has; nothing is dropped from any other
    Map spelt_names;
    bool has_spelt_names;
    bool needs_generator;
    bool may_log; // in a shader that the generator makes
    bool minifies, is_for_development, is_strict, drops;
} Link;

// project.c

void add_entry(Link *link, Module *module);
void find_modules(Link *link);
void find_gpu_modules(Link *link);
void add_module(Link *link, Module *module);                // without those that it imports
Origin origin_of_import(Link *link, const Binding *import); // nothing, if it lies outside those modules
Origin origin_of_export(Link *link, Module *module, const Atom *name);
const char *module_path(Link *link, const Module *module); // as the bundler knows it

// How many of the project's files, from the first, code that is out of sight may import.
static inline uint32_t public_count(const Project *project) {
    return project->is_open ? project->own.count : project->entry_count;
}

// site.c

Site *new_site(Link *link, const Node *call, const Atom *name);
void leave_for(Site *site, const Diagnostic *reason); // if there is one, and it had none
void leave_site(Link *link, Site *site, Span span, const char *message);
void screen_site(Link *link, Site *site);       // leaves it to TypeGPU for any reason that shows before it is compiled
void settle_resolution(Link *link, Site *site); // once all sites have been compiled
void choose_checks(Link *link, Site *site);
bool check_escaped_data(Link *link, Site *site); // true if that changes it

// spelt_names.c

void keep_spelt_names(Link *link, IrModule *module);
bool has_raw_snippet(Link *link); // that may mention a name in the metadata; it warns of the first

// case.c

bool write_results(Link *link, Site *site); // false if it has to be left to TypeGPU

// table.c

void write_table(Link *link, Site *site);

// route.c

void write_route(Link *link, Buffer *out, const Route *route);
void write_key(Buffer *out, const Atom *key, bool is_optional); // as an access: `.a`, `[0]`
uint32_t id_of(Link *link, const Node *site);
int capture_position(const Record *record, const Atom *text); // -1 if it has none

// meaning.c

// What an expression stands for, as far as constants and imports show.
typedef struct {
    const Node *value;     // the expression or declaration that makes it, or
    Module *module;        // a module's namespace, or
    bool is_native;        // a part of TypeGPU or tercet
    bool is_data;          // of `d` or `std`
    const Atom *name;      // of that part
    const Binding *export; // that was taken from a namespace in the last step
    const Node *property;  // the value in an object literal that was taken in the last step
    bool is_changeable;    // it was found in an object, which the app may have changed
} Meaning;

Meaning meaning_of(Link *link, const Node *node);
bool calls_native(Link *link, const Node *call, const char *name);
bool has_kind(Link *link, const Node *node, NodeKind kind); // or stands for a node that has
bool makes_shell(Link *link, const Node *call);
const Node *frozen_object(const Node *call); // the argument of `Object.freeze`, or NULL

// The function or text in `tgpu.fn(…)(body)`, `tgpu.lazy(body)` and their kin; NULL for any other node.
const Node *definition_body(Link *link, const Node *node);
bool ignores_receiver(Link *link, const Node *function);
bool has_symbol_key(const Node *property);
bool is_text(Link *link, const Node *node);

// droppable.c

bool is_inert(Link *link, const Node *node);                               // evaluating it changes nothing
bool can_be_dropped(Link *link, const Node *declarator);                   // if its variable has no use
bool can_be_stripped(Link *link, const Node *node);                        // of all but its body, if it is only held
bool is_kept_external(Link *link, const Node *uses, const Node *property); // of a `$uses` that is stripped

// uses.c

void find_uses(Link *link);

static inline Use use_of(const Link *link, const Node *node) {
    return (Use)link->uses[node->serial];
}

// rewrite.c

// Adds this step's edits, and says what becomes of each GPU function.
void link_module(Link *link, Edits *edits, const Module *module, GpuFunctions functions);

// diagnose.c

void add_diagnostic(Link *link, const Diagnostic *diagnostic, Severity severity); // a copy, for the caller
void diagnose_site(Link *link, const Site *site);
void diagnose_function(Link *link, const GpuFunction *function);

// report.c

void write_report(Link *link, Buffer *out);
void write_json_report(Link *link, bool minifies_metadata, Buffer *out);

#endif
