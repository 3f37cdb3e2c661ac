// The fields of an instance or a class, as they were while it was being built.
//
// Initialisers are evaluated by need, and so after later ones have run. But `y = this.x` must find what `x` held at
// that point, which for a subclass's field is nothing. So each initialiser notes what it replaces and when, and a read
// that comes from an earlier point finds that. A time is the rank of a constructor or a list of fields, and a position
// in it.
#include "eval/gpu/gpu.h"

typedef struct {
    uint32_t rank, position;
} Time;

typedef struct {
    Property old; // with VALUE_UNSET if there was none
    Time time;
} Change;

struct History {
    Vec(Change) changes;
};

static bool builds(const Activation *activation, const Object *object) {
    if (!activation->rank) return false;
    Value self = activation->self;
    return object == (self.kind == VALUE_CLOSURE ? self.closure->statics : self.object);
}

static void note_change(Eval *e, Object *object, Property old) {
    if (!object->history) object->history = arena_new(e->arena, History);
    const Activation *writer = e->now.env->activation;
    Time time = {builds(writer, object) ? writer->rank : UINT32_MAX, e->now.at->span.end};
    vec_push(e->arena, &object->history->changes, (Change){old, time});
}

void set_field(Eval *e, Object *object, const Atom *key, Value value) {
    const Property *property = find_property(object, key);
    Property old = property ? *property : (Property){key, UNSET};
    const Type *type = property && value.kind == VALUE_HOST ? type_of(e, force(e, old.value)) : NULL;
    if (type && type_scalar_of(type) && !value.host->is_closed && !host_type(e, value.host))
        value.host->sample = old.value; // which shows its type
    if (object->history || builds(e->now.env->activation, object)) note_change(e, object, old);
    set_property(e, object, key, value);
}

// Whether the code at `at` runs only when the caller has long gone on: in a shader, in a callback that the compiler
// calls on the platform's behalf, or after waiting.
static bool runs_later(const Activation *activation, const Node *at) {
    const Node *call = activation->call;
    if (activation->gpu || !call || call->kind == NODE_FUNCTION) return true;
    if (atom_is(method_name(call), "then")) return true;
    return activation->function->flags & FLAG_ASYNC && waits_before(activation->function, at);
}

// False unless the read stands for one that is made while the object is being built. Code that is run in order reads at
// once, and so only what follows it as a whole can be too late.
static bool find_time(const Eval *e, const Object *object, Time *time) {
    const Node *at = e->now.at;
    const Activation *activation = e->now.env->activation;
    for (; activation && !builds(activation, object); at = activation->call, activation = activation->caller)
        if (activation == object->maker || runs_later(activation, at)) return false;
    if (!activation || !is_inside(at, activation->function)) return false;
    *time = (Time){activation->rank, activation->runs_in_order ? UINT32_MAX : at->span.start};
    return true;
}

const Property *find_field(const Eval *e, const Object *object, const Atom *key) {
    Time now;
    if (!object->history || e->now.reads || !find_time(e, object, &now)) return find_property(object, key);
    for (uint32_t i = 0; i < object->history->changes.count; i++) {
        const Change *change = &object->history->changes.items[i];
        bool is_later =
            change->time.rank == now.rank ? change->time.position > now.position : change->time.rank > now.rank;
        if (change->old.key == key && is_later) return change->old.value.kind == VALUE_UNSET ? NULL : &change->old;
    }
    return find_property(object, key);
}
