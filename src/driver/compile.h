// The back end, for one root.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "driver/pipeline.h"
#include "driver/result.h"

PipelineOptions pipeline_options(const tc_options *options);

// Whether the host code needs the program in two forms. Passes change the IR in place, so it must be read twice.
bool needs_twin(const tc_options *options, const IrModule *module);

// Whether the text of any output shows the name of the program or of its files.
bool shows_its_name(const tc_options *options, const IrModule *module);

// Roughly, the work of compiling it.
uint64_t weight_of(const IrModule *module);

typedef struct {
    IrModule *module, *twin; // which are used up
    const char *name, *stem; // of the program, and of its files; NULL will do unless it shows them
    bool has_manifest;
} RootTask;

typedef struct {
    Product product;         // its outputs have only their extensions for names, and no program
    Description description; // empty after an error
} Compiled;

Compiled copy_compiled(Arena *arena, const Compiled *compiled);

// Works in the request's context, as a fork of the module's, so other roots of that may be compiled at the same time.
// What it gives lies in the arena of the request's result.
Compiled compile_root(Request *request, RootTask task);

#endif
