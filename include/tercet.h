// Tercet: an ahead-of-time shader compiler. TypeScript in TypeGPU's dialect, or WGSL, goes in; shaders, host code
// and a manifest come out.
//
//     tc_options options = TC_OPTIONS_INIT;
//     options.read_file = my_read_file;
//     options.minify = true;
//     const char *input = "lit.ts";
//     tc_result *result = tc_build(&input, 1, &options);
//     const tc_output *output;
//     for (size_t i = 0; (output = tc_output_at(result, i)); i++) save(output->name, output->text, output->length);
//     tc_free(result);
//
// The library has no global state and does no I/O, so calls may run on any threads at once. A call needs 1 MB of
// stack. If memory runs out, its result has that error and no outputs. All text is UTF-8 and ends with a NUL.
//
// Later versions only add functions, enumerators and fields at the end of a struct. Skip outputs of a kind that you
// do not know.
#ifndef TERCET_H
#define TERCET_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The library's version, as "major.minor.patch".
const char *tc_version(void);

// ---- What to compile, and how

typedef struct tc_result tc_result;

// In bytes. A larger file is an error, so `read_file` need give only one byte more.
#define TC_LARGEST_FILE (64 << 20)

typedef enum { TC_TARGET_WGSL, TC_TARGET_GLSL_ES_300, TC_TARGET_GLSL_450 } tc_target;
typedef enum { TC_HOST_NONE, TC_HOST_JS, TC_HOST_C } tc_host;
typedef enum { TC_PLACE_AUTO, TC_PLACE_OFF } tc_place;

// Start from TC_OPTIONS_INIT and set `read_file`. Zero is the default of every other field.
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): a released field cannot move
    size_t size; // of this struct, which tells a newer library which fields you know of

    // Gives a file's bytes, or NULL when there is no such file or it is a folder. The bytes must stay valid until
    // the next callback. Imports are resolved by trying paths, so many calls find nothing.
    const char *(*read_file)(void *user, const char *path, size_t *length);
    // Optional. Gives the absolute path with links followed, valid until the next callback, or NULL.
    const char *(*real_path)(void *user, const char *path);
    void *user;

    const char *entry;       // only the root, or top-level GPU function, of this name
    const char *const *keep; // definitions that stay in the output under their own names
    size_t keep_count;
    const char *dump_ir; // adds the IR after the pass of this name, as TC_OUTPUT_IR
    tc_target target;
    tc_host host;
    tc_place place;
    bool minify;
    bool map;            // adds a TC_OUTPUT_MAP for each shader
    bool warn_typegpu;   // warns where TypeGPU 0.12 computes something else
    bool color;          // terminal colours in tc_diagnostic.text
    size_t memory_limit; // in bytes for each job, past which the input is refused; 0 for the usual limit
    // Optional, in place of malloc and free. They get `user`, and tc_free calls `release` too.
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);

    // Optional. Calls `job(data, index)` once for each index below `count`, on any threads, and returns when all are
    // done. The result is the same however they are run. Each job needs 1 MB of stack. Jobs use the callbacks above,
    // so those must then be safe on several threads, and "the next callback" is the next on the same thread.
    void (*run_jobs)(void *user, void (*job)(void *data, size_t index), void *data, size_t count);

    bool incremental;          // makes the result of tc_build fit to be `previous`
    const tc_result *previous; // its roots that no change has reached are not compiled again; may be NULL

    // For tc_bundle.
    // Optional. Gives the file that the bundler takes an import to mean, valid until the next callback: "" for one
    // that has no GPU code, or NULL to resolve it by the usual rules.
    const char *(*resolve_import)(void *user, const char *importer, const char *specifier);
    // Optional. Tells whether the caller still has the outputs that came with this digest, as their `program`. The
    // module then gets none.
    bool (*has_module)(void *user, const char *path, const char *digest);
    bool has_unseen_modules; // the app may have code that the entries' imports do not lead to
    bool for_development;    // no metadata or code is dropped, and a mistake in a shader is an error
    bool strict;             // a pipeline that is left to TypeGPU is an error
    bool without_auto_names; // definitions are not named after their variables

    // Optional, beside `run_jobs`. Has `job(data, index)` called on any thread, and need not wait for it. The next call
    // of `run_jobs`, whose `count` may be 0, must. With this, roots are compiled while the rest are still being read.
    void (*start_job)(void *user, void (*job)(void *data, size_t index), void *data, size_t index);
} tc_options;

#ifdef __cplusplus
#define TC_OPTIONS_INIT                \
    [] {                               \
        tc_options initial = {};       \
        initial.size = sizeof initial; \
        return initial;                \
    }()
#else
#define TC_OPTIONS_INIT \
    { .size = sizeof(tc_options) }
#endif

// ---- The calls. None returns NULL, and none keeps its arguments.

// Compiles every root in these files and in the project files that they import. A `.wgsl` file is one root. A root
// that fails does not stop the others. The last output is the manifest.
tc_result *tc_build(const char *const *paths, size_t count, const tc_options *options);

// Minifies one WGSL file.
tc_result *tc_minify(const char *path, const tc_options *options);

// Tells in which stage each value of a file's roots is computed, once as text and once as JSON.
tc_result *tc_explain(const char *path, const tc_options *options);

// Tells what the positions and names in a browser's message about a minified shader stood for. `map_path` names a
// file that holds the shader's TC_OUTPUT_MAP.
tc_result *tc_unmap(const char *map_path, const char *message, const tc_options *options);

// For a bundler: compiles the pipelines of the app that has these entry modules, and rewrites its modules to use
// them. Gives a TC_OUTPUT_MODULE for each module that changes, even after errors, with a TC_OUTPUT_MODULE_MAP if `map`
// is set. Then comes a report, once as text and once as JSON: see docs/plugin.md.
tc_result *tc_bundle(const char *const *entries, size_t count, const tc_options *options);

// Rewrites one module by itself, and leaves its pipelines to TypeGPU. No output means no change.
tc_result *tc_transform(const char *path, const tc_options *options);

// ---- What came of it. All of it lasts until tc_free.

typedef enum {
    TC_DONE,        // perhaps with warnings
    TC_BAD_INPUT,   // errors in the files; the outputs are those of the roots that had none
    TC_BAD_REQUEST, // an input that cannot be read, options that make no sense, or a failed allocation
} tc_status;

typedef enum {
    TC_OUTPUT_SHADER,
    TC_OUTPUT_HOST,
    TC_OUTPUT_MAP,
    TC_OUTPUT_IR,
    TC_OUTPUT_MANIFEST,
    TC_OUTPUT_REPORT,      // from tc_explain, tc_unmap and tc_bundle
    TC_OUTPUT_REPORT_JSON, // from tc_explain and tc_bundle
    TC_OUTPUT_MODULE,      // its name is the module's whole path
    TC_OUTPUT_MODULE_MAP,  // likewise: the `mappings` of a source map for it
} tc_output_kind;

typedef struct {
    tc_output_kind kind;
    const char *name;    // a file name with no folder, safe to create, and unlike the result's other ones
    const char *program; // the root's name, or NULL for an output that covers all roots
    const char *text;
    size_t length;
    bool is_reused; // taken from `previous`
} tc_output;

typedef enum { TC_ERROR, TC_WARNING } tc_severity;

typedef struct {
    tc_severity severity;
    const char *file;      // NULL when it has no position
    unsigned line, column; // from 1; columns count UTF-16 units
    const char *message;
    const char *text; // for a terminal: the message, the source line, notes and help
} tc_diagnostic;

tc_status tc_status_of(const tc_result *result);

// Each gives NULL past the last one. No diagnostic comes twice.
const tc_output *tc_output_at(const tc_result *result, size_t index);
const tc_diagnostic *tc_diagnostic_at(const tc_result *result, size_t index);

// The files that tc_build or tc_minify made the result from, each once; NULL past the last one. `read_file` may have
// been asked for others, which turned out not to matter.
const char *tc_source_at(const tc_result *result, size_t index);

// Does nothing with NULL.
void tc_free(tc_result *result);

#ifdef __cplusplus
}
#endif

#endif
