// What placement decided about one program, and why. Placement fills it in and emit/explain.h prints it.
#ifndef IR_EXPLANATION_H
#define IR_EXPLANATION_H

#include "ir/ir.h"

// In the order in which they run.
typedef enum {
    PLACED_UNUSED,
    PLACED_CONSTANT,
    PLACED_CPU,
    PLACED_VERTEX,
    PLACED_FRAGMENT,
    PLACED_COMPUTE,
} Placed;

typedef struct {
    const Atom *name;
    Span span;
    Placed stage;
    const char *reason;
} ExplainedLocal;

typedef struct {
    uint32_t start;  // the position of its first character
    Placed stage;    // the latest among its locals, or else among its work
    uint32_t stages; // a bit for each in which some part of it runs
    const char *reason;
} ExplainedLine;

// A value that one stage hands to the next.
typedef struct {
    const Atom *name;
    const Type *type;
    const char *position; // in the uniform block, or among the varying slots
} ExplainedCrossing;

typedef Vec(ExplainedCrossing) ExplainedCrossings;

// A zeroed one is ready to be filled in.
typedef struct Explanation {
    Vec(ExplainedLocal) locals; // in the order of the source
    Vec(ExplainedLine) lines;   // likewise
    ExplainedCrossings uniforms, varyings;
    uint32_t uniform_bytes, varying_slots;
} Explanation;

#endif
