// The trail of one program: each read of the app's values that is made on its behalf.
#ifndef EVAL_TRACE_TRAIL_H
#define EVAL_TRACE_TRAIL_H

#include "eval/typegpu/typegpu.h"

typedef struct {
    Route step; // with no `from`
    Value value;
} Read;

typedef Vec(Read) Reads;

typedef struct {
    const IrGlobal *global;
    const Host *host;
} HostInput;

typedef struct {
    const Host *array;
    uint32_t length;
} FixedLength;

struct Trail {
    Trace *trace;
    Map reads;   // from a closure, an object, a host value or an entity to its Reads
    Map seen;    // by a hash of the read
    Map choices; // from a host value to the Check that a variant's decision amounts to
    Map read_slots;
    Vec(FixedLength) lengths;
    Map uncast; // from a host value to how many more times it has been read than cast
    Vec(Check) extensions;
    Vec(HostInput) inputs;

    // Of the outermost pipeline or `resolve`.
    const SlotBinding *bindings;
    bool has_bindings;
    const Host *unknown_root;
    const Node *default_read; // of a slot that nothing known binds
    const Entity *size_uniform;
};

// record.c. These do nothing unless a program is being traced.

void trace_variable(Eval *e, const Binding *binding, const Atom *global, Value value); // with neither, `this`
void trace_member(Eval *e, Value base, const Atom *key, Value value);
void trace_item(Eval *e, Value array, uint32_t index, Value value);
void trace_slot(Eval *e, const Entity *slot, bool is_bound);
void trace_choice(Eval *e, const Host *host, Value chosen); // a key, or a boolean for its truth
void trace_extension(Eval *e, const Atom *name, bool is_enabled);
void trace_input(Eval *e, const IrGlobal *global, const Host *host);
void trace_length(Eval *e, const Host *array, uint32_t length);
void trace_use(Eval *e, const Host *host);
void trace_cast(Eval *e, const Host *host); // to an integer; it is then used once
void trace_guard(Eval *e, const Entity *size_uniform, uint32_t dimensions);
// The receiver is `undefined` where it is TypeGPU's root, made with these options.
void trace_root(Eval *e, Value receiver, Value options, const SlotBinding *bindings);
void trace_resolution(Eval *e, Value options, const SlotBinding *bindings);
void trace_objection(Eval *e, const char *message);

static inline Trace *current_trace(const Eval *e) {
    return e->program && e->program->trail ? e->program->trail->trace : NULL;
}

// NULL unless what is read now leaves a trail.
static inline Trail *trail_of(const Eval *e) {
    return e->options.sites && e->now.reads && e->program ? e->program->trail : NULL;
}

// The plugin may strip a function of its shell, unless a route says that it looks there.
static inline const Node *shell_site(const Entity *entity) {
    return entity->kind == ENTITY_FUNCTION ? entity->site : NULL;
}

const Route *intern_route(Eval *e, Route route);
const Atom *js_literal(Eval *e, Value primitive);
const Diagnostic *new_objection(Eval *e, Span span, const char *message);

// routes.c

void find_routes(Eval *e, const Entity *root);

#endif
