// What the files of the step for one module share.
#ifndef BUNDLE_REWRITER_H
#define BUNDLE_REWRITER_H

#include "bundle/module.h"

// TypeGPU's `std.copy`, as a module imports it when it has a `.copy()`.
#define STD_COPY "__tercet_copy"

typedef struct {
    Edits *edits;
    Context *context;
    Arena *arena;
    const Module *module;
    Lexer start; // at the first token
    bool uses_copy;
    unsigned used_operators; // a bit for each JsOperator
} Rewriter;

// gpu_functions.c
bool is_shell_call(const Node *node); // `tgpu.fn(…)(implementation)`, or the shell as a template's tag

// metadata.c
// An object literal. NULL for a prebuilt function that is better left with the one it has.
const char *write_metadata(Rewriter *r, const GpuFunction *function);

// on_cpu.c
void rewrite_for_cpu(Rewriter *r, const Node *node);
bool is_copy_call(const Node *node);
void define_helpers(Rewriter *r);

// automatic_names.c
Str label_of(const Node *value); // the variable or property that it is given to; empty if there is none
void add_automatic_names(Rewriter *r);
void remove_automatic_names(Rewriter *r);

// prebuilt_wrapper.c
void replace_wrapper(Rewriter *r, const Prebuilt *prebuilt, const char *before, const char *after);

// Numbers keys from 1, in the order in which they are first asked for.
static inline uint32_t number_in(Arena *arena, Map *map, const void *key) {
    MapValue *number = map_slot(arena, map, key_of(key));
    if (!number->number) number->number = map->count;
    return (uint32_t)number->number;
}

#endif
