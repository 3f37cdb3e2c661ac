// What a program took from the app, and how the running app finds the same things again.
//
// A pipeline's resources and holes often live in closures that its call cannot name. A *route* leads to one from the
// call's arguments, through what functions capture, what objects hold and what slots are bound to. A *check* says what
// the compiler found at the end of a route, which is how the app tells a root's variants apart.
#ifndef EVAL_TRACE_H
#define EVAL_TRACE_H

#include "ir/ir.h"
#include "ts/ast.h"

typedef enum {
    STEP_ARGUMENT,   // the call's first
    STEP_EXTENSIONS, // whether the device has the extension `key`
    STEP_CAPTURE,    // of the function at `site`: the outer `binding`, the global `key`, or with neither its `this`
    STEP_USES,       // the argument of the `$uses` call at `site`
    STEP_PROPERTY,   // `key`, of an object of the app
    STEP_FIELD,      // of TypeGPU's object, with its `site` if it is a function; `key` is JavaScript, as `.shell.in`
    STEP_SOUL,       // the record in which TypeGPU's object keeps what it was made from
    STEP_SLOT,       // the value that the pipeline gives a slot or an accessor
    STEP_BOUND,      // the value that `.with` has given `slot`
} StepKind;

// Equal routes are the same pointer, in all programs.
typedef struct Route {
    const struct Route *from;
    StepKind kind;
    const Atom *key;
    const Node *site;
    const Binding *binding;
    const struct Route *slot;
} Route;

typedef enum {
    CHECK_ANYTHING, // the program suits whatever is there
    CHECK_VALUE,    // `text` is a JavaScript literal
    CHECK_KEY,      // likewise, of the value as a string
    CHECK_TRUTH,    // likewise, as a boolean
    CHECK_SITE,     // it was made at `site`
    CHECK_SAME,     // it is the resource at `other`
} CheckKind;

typedef struct {
    const Route *route;
    CheckKind kind;
    union {
        const void *expected;
        const Atom *text;
        const Node *site;
        const Route *other;
    };
    const Node *holder; // where the object was made, if the value is its data
    bool is_required;   // the compiler has only assumed it
} Check;

// A host value or a size, by the name of its global.
typedef struct {
    const Atom *name;
    const Type *type;
    const Route *route; // NULL if there is none
    Span span;
    bool is_only_cast; // to an integer, so the app may have any number
} TracedInput;

typedef enum { SETTING_NONE, SETTING_OFF, SETTING_ON, SETTING_UNKNOWN } Setting;

typedef struct {
    Vec(Check) checks;            // each after those of the routes that it extends
    Map check_at;                 // from a route to its check's place, plus one
    Vec(const Route *) resources; // those with no layout by binding, and then the layouts by group
    Vec(TracedInput) inputs;
    Vec(const Node *) pipelines; // the calls that made those that it has
    const Diagnostic *objection; // why only TypeGPU can make this shader, though it compiles
    const Diagnostic *lost;      // says which resource no route leads to
    Setting minify;              // of the call, or else of its root
    uint32_t dimensions;         // of a guarded dispatch
    bool has_block;              // it leaves this binding for a uniform block
    uint32_t block_group, block_binding;
    bool may_have_lone_target; // whose state and attachment are given without its key
    bool needs_tercet;         // TypeGPU cannot make it
    bool tests_flag;           // it branches on a boolean of the app
    bool depends_on_app;       // it may have failed for want of a run-time value, and not for a mistake
    const Node *unknown_name;  // the first, which is a mistake whatever the app's values are
    bool is_one_pipeline;      // `tgpu.resolve([pipeline])`
} Trace;

#endif
