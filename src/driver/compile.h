// The back end, for one root.
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "driver/pipeline.h"
#include "driver/result.h"

PipelineOptions pipeline_options(const tc_options *options);

// Whether the host code needs the program in two forms. Passes change the IR in place, so it must be read twice.
bool needs_twin(const tc_options *options, const IrModule *module);

typedef struct {
    IrModule *module, *twin; // which are used up
    const char *name, *stem; // of the program, and of its files
    bool has_manifest;
} RootTask;

typedef struct {
    Product product;
    Str manifest_entry; // empty after an error
} Compiled;

// Works in the request's context, as a fork of the module's, so other roots of that may be compiled at the same time.
// What it gives lies in the arena of the request's result.
Compiled compile_root(Request *request, RootTask task);

#endif
