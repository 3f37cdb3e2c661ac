// The graph that the uniformity analysis builds, and that its errors are traced through.
#ifndef IR_UNIFORMITY_GRAPH_H
#define IR_UNIFORMITY_GRAPH_H

#include "ir/ir.h"

typedef uint64_t SourceSet;

enum {
    DIFFERS_IN_GROUP, // among a workgroup, or a draw
    DIFFERS_IN_SUBGROUP,
    FROM_CONTROL,
    FROM_PARAMETERS, // two for each: its value, and what it points to
    SOURCE_COUNT = 63,
    DIFFERS = 1 << DIFFERS_IN_GROUP | 1 << DIFFERS_IN_SUBGROUP,
};

typedef struct Node Node;

typedef struct Edge {
    Node *from, *to;
    struct Edge *next_out, *next_in;
} Edge;

struct Node {
    SourceSet own, sources;
    Edge *outputs, *inputs;
    const IrInst *inst; // that it stands for, if any; a region for the control inside it
    Node *found_from;   // while an error is traced back
};

// Something that must not differ among the invocations of a scope.
typedef struct Need {
    const IrInst *inst;       // a collective op, or a call
    const struct Need *inner; // the callee's, for a call
    Node *node;
    uint8_t scope;  // DIFFERS_IN_GROUP or DIFFERS_IN_SUBGROUP
    uint8_t source; // through which a caller can break it
} Need;

// The diagnostic that can be turned off for this op, or NULL.
static inline const char *rule_of(Op op) {
    return op_has(op, OP_FRAGMENT_ONLY)     ? "derivative_uniformity"
           : op_has(op, OP_NEEDS_SUBGROUPS) ? "subgroup_uniformity"
                                            : NULL;
}

// For a need that a real difference reaches.
void report_broken_need(Context *context, const Need *need);

#endif
