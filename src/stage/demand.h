// Which stage needs each value of a renderFn.
#ifndef STAGE_DEMAND_H
#define STAGE_DEMAND_H

#include "stage/graph.h"

// Sets Node's `is_per_vertex`, `is_per_fragment`, `wants_vertex` and `crosses`.
void mark_demand(const Graph *graph);

static inline bool is_vertex_output(const IrIo *output) {
    return output->builtin && !atom_is(output->builtin, "frag_depth") && !atom_is(output->builtin, "sample_mask");
}

// Such as "$position".
const char *name_of_output(const IrIo *output);

// ---- conflicts.c

// Reports each value that is demanded per vertex and cannot be had there.
bool check_demand(const Graph *graph);

#endif
