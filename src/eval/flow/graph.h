// The constraint graph behind eval/flow.h: an inclusion-based points-to analysis, after Andersen.
//
// A *thing* stands for all objects made at one site. A *cell* is the set of things that a variable, a property or an
// expression may hold; NULL is the cell of what is never an object. A *watcher* is told of each thing in a cell once,
// and may add cells, things and watchers in turn, so the call graph grows with the solution. Order of execution is
// ignored and all calls of a function share its cells, which can only add answers. So can crowds.c, which keeps
// the cells small.
#ifndef EVAL_FLOW_GRAPH_H
#define EVAL_FLOW_GRAPH_H

#include "eval/flow.h"

typedef struct Cell Cell;
typedef struct Thing Thing;
typedef struct Watcher Watcher;
typedef struct Callable Callable;
typedef struct Use Use;

typedef enum {
    THING_OBJECT,
    THING_INSTANCE,
    THING_PROTOTYPE,
    THING_FUNCTION,
    THING_CLASS,
    THING_MODULE,
    THING_RESOLVER, // a promise's `resolve`. A promise itself is taken for its value
    THING_ARRAY,    // also a set and an iterator
    THING_PAIR,     // an entry
    THING_MAP,      // holds pairs
    // Made outside the project, and so taken to contain themselves. With no site, all that is reached without a call.
    THING_PLATFORM,
    THING_NATIVE,
    THING_PACKAGE,
    THING_KINDS
} ThingKind;

struct Thing {
    ThingKind kind;
    uint32_t id;
    const Node *site;
    bool has_escaped;
    bool holds_numbers; // a typed array, whose elements are never the objects that are stored there
    Thing *sibling;     // of another kind, made at the same site
    Thing *crowd;       // that it has joined
    Thing *incoming;    // of a crowd: holds what is stored through it
    Cell *alone;        // holds just this
    Cell *inherits;     // its prototypes, and what was spread into it. Set before any field is made
    Vec(Cell *) fields;
    union {
        Callable *callable;
        Module *module;
        Cell *settled; // of a resolver
    };
};

struct Cell {
    uint32_t id;
    bool has_outside; // which does not make it more crowded
    bool is_exact;    // takes any number of things as they are
    bool is_alone;    // a thing's own, to which nothing is added
    const Atom *key;  // of a field
    Vec(Thing *) things;
    Thing *first; // room for `things`, since most cells hold one
    Watcher *watchers;
};

typedef struct {
    const Node *node;
    Cell *receiver, *result;
    Vec(Cell *) arguments;
    Cell *later_arguments; // all from the first spread on
    bool constructs, is_resolved, calls_outside;
    unsigned outside_kinds; // a bit for each kind of foreign callee seen
    bool is_implied;        // made by a built-in or by `super`, so the node's arguments are not these
} Call;

typedef void Reaction(Flow *flow, const Watcher *watcher, Thing *thing);

struct Watcher {
    Reaction *react;
    Cell *other; // where results go, or values come from
    const Atom *key;
    union {
        const Node *node;
        Call *call;
        Use *use;
    };
    Cell *watched;
    uint32_t seen;
    bool is_queued;
    Watcher *next, *next_queued;
};

// What the code being walked can see.
typedef struct {
    Flow *flow;
    Module *module;
    Callable *function;
    Callable *plain_function; // the nearest that is no arrow, for `arguments`
    Callable *class;
    Cell *self, *super;
} Walk;

// A function or a class.
struct Callable {
    const Node *node;
    Walk inside;
    bool is_walked;
    Vec(Cell *) parameters;
    Cell *rest, *arguments; // the elements of those arrays
    Cell *self, *result;    // a class's `self` is its instances
    Cell *yielded;
    Cell *home; // the objects that have this method
    Cell *base;
    Callable *constructor;
    Nodes callers;
};

// Besides a property's name, a key is one of these.
typedef struct {
    const Atom *any;    // stored or written under a key that is not known
    const Atom *number; // written under a number that is not known
    const Atom *every;  // read under a key that is not known; written by what may also change `length`
    const Atom *callee; // called under a key that is not known, which unlike a read finds inherited methods
    const Atom *length, *prototype, *proto, *first, *second;
} Keys;

struct Flow {
    Context *context;
    Arena *arena;
    Arena solving; // for what the answers do not need: watchers and calls
    Loader *loader;
    Vec(Module *) modules;
    Keys keys;
    uint32_t walked_count; // of the modules
    bool is_solved, is_cut_short;
    bool loads_any_module; // by a name that is computed
    bool has_views;        // of typed arrays, whose indices are not those of the arrays
    uint32_t id_count;
    uint64_t steps;
    Thing *crowds[THING_KINDS];
    Thing *outside;
    Cell *escaped, *escaped_instances;
    Cell *thrown; // all that is, which every `catch` may take
    Watcher *queue, **queue_end;
    Map escaped_methods; // by name
    Map held;            // from a variable, to the sites that can be reached from it
    Map members;         // pairs of ids: the things of large cells, and the classes that a call has reached
    Map things;          // by site, the latest
    Map fields;          // by thing and key
    Map variables;       // binding, import source or module to cell
    Map own_keys;        // under which the project defines, stores or exports anything
    Map setter_keys;     // a property's name to the key under which its setters are kept
    Map methods;         // name to built-in
    Map counters;        // whether a variable holds only numbers
    Map writes, known;   // by site and key: as recorded, and as answered
    Vec(Callable *) callables;
    Vec(Call *) calls;
};

// graph.c
Cell *flow_cell(Flow *flow);
void flow_add(Flow *flow, Cell *cell, Thing *thing);
Thing *flow_new_thing(Flow *flow, const Node *site, ThingKind kind);
Thing *flow_thing(Flow *flow, const Node *site, ThingKind kind);
Thing *flow_things_at(const Flow *flow, const Node *site); // the first of a list of siblings
Thing *flow_find_thing(const Flow *flow, const Node *site, ThingKind kind);
Thing *flow_heir(Flow *flow, const Node *site, ThingKind kind, Cell *inherited);
Cell *flow_list(Flow *flow, const Node *site, Cell *elements);
void flow_watch(Flow *flow, Cell *cell, Watcher watcher);
void flow_copy(Flow *flow, Cell *from, Cell *to);
Cell *flow_either(Flow *flow, Cell *a, Cell *b);
Cell *flow_find_field(const Flow *flow, const Thing *thing, const Atom *key);
Cell *flow_field(Flow *flow, Thing *thing, const Atom *key);
Cell *flow_load(Flow *flow, Cell *objects, const Atom *key);
Cell *flow_elements(Flow *flow, Cell *lists);
Cell *flow_with_elements(Flow *flow, Cell *values);
Cell *flow_pair(Flow *flow, const Node *site, Cell *key, Cell *value);
void flow_keep(Flow *flow, Thing *thing, const Atom *key, Cell *value); // a store that is no write
void flow_store(Flow *flow, Cell *objects, const Atom *key, Cell *value, const Node *write);
bool flow_propagate(Flow *flow); // false once the budget is spent

// crowds.c
Thing *flow_join_crowd(Flow *flow, Thing *thing); // gives what stands for it, if anything need
void flow_share_field(Flow *flow, const Thing *member, Cell *field);

// answers.c
void flow_record_write(Flow *flow, const Thing *thing, const Atom *key, const Node *write);
void flow_record_outside_change(Flow *flow, bool is_keyed, const Atom *key,
                                const Node *call); // by a collection's method

// variables.c
Cell *flow_variable(Flow *flow, const Binding *binding);
Cell *flow_import(Flow *flow, const Module *from, ImportSource *source);
Cell *flow_exported(Flow *flow, Module *module, const Atom *name);
void flow_add_module(Flow *flow, Module *module);

// walk.c
Cell *flow_walk(const Walk *w, const Node *node);
void flow_assign(const Walk *w, const Node *target, Cell *value);

// keys.c
const Atom *flow_number_key(Flow *flow, double number);
const Atom *flow_key(Flow *flow, const Node *key, bool is_computed);
const Atom *flow_written_key(Flow *flow, const Atom *key, const Node *write); // may tell more than `any`

// definitions.c
Cell *flow_function(const Walk *w, const Node *node);
Cell *flow_class(const Walk *w, const Node *node);
Cell *flow_object(const Walk *w, const Node *node);
void flow_walk_body(Callable *function);

// calls.c
Cell *flow_call(const Walk *w, const Node *node);
Cell *flow_invoke(Flow *flow, const Node *node, Cell *callee, Cell *receiver, Cell *const *arguments, uint32_t count);
Cell *flow_all_arguments(Flow *flow, const Call *call, uint32_t from);
void flow_add_caller(Flow *flow, Callable *callable, const Node *call);
void flow_call_function(Flow *flow, const Call *call, Callable *function, Cell *receiver);
void flow_run(Flow *flow, Call *call, Cell *callee);

// outside.c, out_parameters.c
void flow_call_outside(Flow *flow, Call *call, Thing *callee);
void flow_call_returned(Flow *flow, Call *call); // what came back from the outside
void flow_mark_outside_writes(Flow *flow, const Call *call, ThingKind owner);
bool is_named_like(const Node *callee, const char *names); // one of "get* read", where `*` is any ending

// escape.c
Cell *flow_outside(Flow *flow);
bool is_outside(const Thing *thing);
void flow_follow_escapes(Flow *flow);
void flow_call_escaped(Flow *flow, const Atom *name);

// unseen.c
void flow_call_unseen(const Walk *w, const Call *call);
void flow_decorate(const Walk *w, const Node *node, Thing *class);

// methods.c, globals.c
void flow_list_methods(Flow *flow);
bool flow_call_global(Flow *flow, Call *call, const Node *callee); // false when it is none that is known
void flow_call_method(Flow *flow, Call *call, const Atom *name);

static inline bool is_foreign(const Thing *thing) {
    return thing->kind >= THING_PLATFORM;
}

static inline bool is_numeric(const Atom *key) {
    return (key->text[0] >= '0' && key->text[0] <= '9') || key->text[0] == '-';
}

static inline Cell *argument_of(const Call *call, uint32_t index) {
    return index < call->arguments.count ? call->arguments.items[index] : call->later_arguments;
}

#endif
