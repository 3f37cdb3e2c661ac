// The order of the passes, from a front end's IR to what an emitter takes.
#ifndef DRIVER_PIPELINE_H
#define DRIVER_PIPELINE_H

#include "ir/ir.h"

typedef struct Explanation Explanation;

typedef struct {
    bool minifies;
    bool raises;             // false for `--place off`
    bool is_for_webgl;       // which has fewer varyings, and slow flat ones
    bool is_for_opengl;      // either GLSL target
    bool discards_clipped;   // $clipDistances become varyings and a discard, for devices without them
    const char *dumped_pass; // the IR after this pass is printed to `dump`
    Buffer *dump;
    Explanation *explanation; // to fill in, or NULL
} PipelineOptions;

// Reports its errors, and then gives false.
bool run_pipeline(IrModule *module, const PipelineOptions *options);

// The part of it that places a renderFn, a vertex and fragment pair, and host values.
bool needs_placement(const IrModule *module, const PipelineOptions *options);
bool run_placement(IrModule *module, const PipelineOptions *options);

// Dumps the IR if asked to, and verifies it in test builds.
void after_pass(IrModule *module, const PipelineOptions *options, const char *pass);

#endif
