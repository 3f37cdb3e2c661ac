// Follows the root function's named locals through placement, for `explain`. All do nothing without an explanation.
#ifndef STAGE_LOCALS_H
#define STAGE_LOCALS_H

#include "stage/graph.h"

// Each pass notes its reasons, once its choice is in the graph.
void explain_demand(const Graph *graph);
void explain_raised(const Graph *graph);
void explain_cpu(const Graph *graph);

// Removes the markers of the values that cross, which would otherwise stay with what reads them.
void forget_moved_locals(const Graph *graph);

#endif
