// The stages and reasons that `explain` gives.
#ifndef STAGE_REASONS_H
#define STAGE_REASONS_H

#include "stage/graph.h"

// Of an entry point, the CPU section or an exported function.
Placed stage_of_function(const Placement *p, const IrFunction *function);

// For when nothing more is known.
const char *usual_reason(Placed stage);

// By id: the output or the pin that needs the value per vertex, or NULL. The graph is an entry point's.
const char **vertex_reasons(const Graph *graph);

const char *why_per_fragment(const Graph *graph, Node *node);

#endif
