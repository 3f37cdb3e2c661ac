// The plugin's step for one module, which depends only on that module's text.
//
// It gives each GPU function the metadata from which TypeGPU makes a shader, lets its JavaScript body run on the CPU,
// and names definitions after their variables. The step that sees the whole program may ask for less of each function.
#ifndef BUNDLE_MODULE_H
#define BUNDLE_MODULE_H

#include "bundle/edit.h"
#include "bundle/syntax.h"

// Takes the place of a function whose body is dropped.
#define STAND_IN "()=>{}"

// A function with the directive, one written in a shell's call, or a prebuilt one. None lies inside another.
typedef struct {
    const Node *node;
    const Prebuilt *prebuilt; // NULL unless a library's build has given it metadata

    // For the caller to change.
    bool minifies;              // its metadata has no names
    bool drops_metadata;        // TypeGPU never reads it
    bool drops_body;            // the CPU never calls it
    const char *before, *after; // text around the expression that gives the function; the whole must give it too
} GpuFunction;

typedef Vec(GpuFunction) GpuFunctions;

// In source order.
GpuFunctions find_gpu_functions(Context *context, const Module *module);

// What TypeGPU's metadata cannot express. `what` is NULL when there is no such thing.
typedef struct {
    Span span;
    const char *what; // "a `switch`"
} Inexpressible;

// Such a function is no error here, since its pipelines may all be compiled. It throws if TypeGPU reads it.
Inexpressible find_inexpressible(Context *context, const Node *function);

// Edits that were made before lie outside these, where their spans are equal.
void rewrite_module(Edits *edits, const Module *module, GpuFunctions functions, bool keeps_names);

// Renames the locals of functions that are written in WGSL, and the keys of their `$uses`.
void minify_wgsl_bodies(Edits *edits, const Module *module);

// Puts text around a function that is no GPU function, as `before` and `after` do.
void wrap_function(Edits *edits, const Node *function, const char *before, const char *after);

// The node's span, with the wrappers that the parser took off it.
Span written_span(const Module *module, const Node *node);

#endif
