// What each value of a function depends on, through data and through control, and where that comes from.
//
// There is a node for each instruction, parameter and result. A region's node stands for the way that control takes
// through it, so its results are separate: one loop can give a CPU value and a fragment value. A pure op does not
// depend on the regions around it, since it may be computed where it is not needed. Anything else is *guarded*, and
// does.
#ifndef STAGE_GRAPH_H
#define STAGE_GRAPH_H

#include "ir/builder.h"
#include "stage/stage.h"

// A value has the origins of all that it depends on.
typedef uint32_t Origins;

enum {
    FROM_HOST = 1 << 0,
    FROM_UNIFORM = 1 << 1,  // a uniform buffer
    FROM_RESOURCE = 1 << 2, // a texture, or storage that no shader writes
    FROM_INSTANCE = 1 << 3, // differs between primitives, but is equal at all vertices of one
    FROM_FLAT = 1 << 4,     // in a vertex function or a renderFn, a per-vertex integer
    FROM_FLAT_EITHER = 1 << 5,
    FROM_PERSPECTIVE = 1 << 6, // then a bit for centroid and one for sample; in a vertex function, a per-vertex float
    FROM_LINEAR = 1 << 9,      // likewise
    FROM_ARGUMENT = 1 << 12,   // of a callee that calls.c looks into
    FROM_VARIABLE = 1 << 13,

    IS_BENT = 1 << 14,    // not affine in its interpolated origins
    IS_LATE = 1 << 15,    // cannot be computed before the function's own stage
    IS_HIDDEN = 1 << 16,  // reads a binding that the fragment stage cannot see
    IS_STUCK = 1 << 17,   // might not end if it ran where it otherwise would not
    IS_GUARDED = 1 << 18, // depends on something guarded

    FROM_INTERPOLATED = 7 * FROM_PERSPECTIVE | 7 * FROM_LINEAR,
    FROM_VERTICES = FROM_FLAT | FROM_FLAT_EITHER | FROM_INTERPOLATED,
    FROM_ATTRIBUTES = FROM_INSTANCE | FROM_VERTICES,
    FROM_GPU = FROM_UNIFORM | FROM_RESOURCE | FROM_ATTRIBUTES | IS_LATE | IS_HIDDEN,
};

typedef struct Node Node;
typedef struct Candidate Candidate;

typedef struct Edge {
    Node *node;
    struct Edge *next;
} Edge;

struct Node {
    IrInst *inst;
    Edge *needs, *users;
    Origins own, origins;
    uint32_t loops; // a bit for each loop around it, outermost lowest, on whose passes it differs
    uint32_t depth; // in loops
    IrInst *pin;    // the `fragment(…)` that holds it
    bool is_queued, is_live;
    bool is_per_vertex, is_per_fragment, wants_vertex, crosses; // demand.h
    Candidate *candidate;                                       // boundary.h
};

typedef Vec(Node *) Nodes;

typedef struct {
    Placement *placement;
    IrFunction *function;
    Node *nodes;   // by id
    Nodes order;   // as in the text, with a region's results after its blocks
    Nodes effects; // returns, and all that can be seen from outside
    IrInsts markers;
    bool has_returned; // from inside a region
} Graph;

// `parameters` gives their origins. With NULL, an entry point's come from its inputs, and any other's are late.
Graph *graph_of(Placement *p, IrFunction *function, const Origins *parameters);

// NULL for constants and globals.
static inline Node *node_of(const Graph *graph, const IrInst *value) {
    return value->id ? &graph->nodes[value->id] : NULL;
}

Origins origins_of(const Graph *graph, const IrInst *value);

// Visits what a node depends on, and itself, depth first. `visit` says whether to go on from a node, and must say no
// to one that it has seen.
void graph_walk(const Graph *graph, Node *start, bool (*visit)(void *user, Node *node), void *user);

// Sets `is_live` on all that the effects depend on.
void graph_mark_live(const Graph *graph);

// Whether it is plain data with one value for the whole run of the function.
static inline bool node_can_cross(const Node *node) {
    return node->inst->type->is_constructible && !node->loops;
}

// A parameter of the function itself, and not of a loop.
static inline bool is_input(const IrInst *value) {
    return value->op == OP_PARAMETER && !value->block->owner;
}

static inline bool node_is_input(const Node *node) {
    return is_input(node->inst);
}

// A conversion that the author wrote, as `d.f32(i)`.
static inline bool is_cast(const IrInst *inst) {
    return inst->op == OP_CONVERT && inst->index;
}

static inline bool fits_cpu(Origins origins) {
    return !(origins & (FROM_GPU | IS_STUCK));
}

// Whether computing it per vertex and interpolating gives the same: it is affine in values of one qualifier.
static inline bool fits_vertex(Origins origins) {
    Origins qualifiers = origins & FROM_VERTICES;
    return !(origins & (FROM_RESOURCE | IS_BENT | IS_LATE | IS_STUCK)) && !(qualifiers & (qualifiers - 1));
}

static inline bool is_pin(Op op) {
    return op >= OP_PIN_CPU && op <= OP_PIN_FRAGMENT;
}

static inline bool is_vertex_pin(Op op) {
    return op == OP_PIN_VERTEX || op == OP_PIN_FLAT;
}

static inline bool regroups(const IrInst *inst) {
    return inst->op == OP_CONSTRUCT || inst->op == OP_EXTRACT || inst->op == OP_SWIZZLE;
}

// Between stages, booleans are integers and halves are floats.
static inline const Type *travelling_scalar(const Types *types, const Type *type) {
    TypeKind kind = type_is_float(type) ? TYPE_F32 : type_is_bool(type) ? TYPE_U32 : type_scalar_of(type)->kind;
    return type_scalar(types, kind);
}

static inline bool is_host_global(const IrInst *value) {
    return value->op == OP_GLOBAL && value->global->space == SPACE_HOST;
}

// ---- summary.c

struct FunctionSummary {
    Origins origins; // that a call has of its own
    uint32_t cost;
    bool has_pins, uses_private, indexes, reads_float_bits;
    bool ignores_parameter; // known only until a renderFn is split
};

static inline bool reads_float_bits(const IrInst *inst) {
    return inst->op == OP_BITCAST && type_is_float(inst->operands[0]->type);
}

Origins origins_of_global(const IrGlobal *global);

// Of running it once, where adding two numbers is 1.
uint32_t cost_of(const Placement *p, const IrInst *inst);

#endif
