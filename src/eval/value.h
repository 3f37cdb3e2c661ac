// What an expression can give: a static value, a value of the running app, or a GPU value.
#ifndef EVAL_VALUE_H
#define EVAL_VALUE_H

#include "ir/builder.h"
#include "ts/ast.h"

typedef struct Eval Eval;
typedef struct Object Object;
typedef struct Closure Closure;
typedef struct Native Native;
typedef struct Namespace Namespace;
typedef struct Schema Schema;
typedef struct Entity Entity;
typedef struct Host Host;
typedef struct Thunk Thunk;
typedef struct Cell Cell;
typedef struct Env Env;
typedef struct Activation Activation;
typedef struct Gpu Gpu;
typedef struct History History;

typedef enum {
    // Only ever stored, in a binding or a property
    VALUE_UNSET,   // its declaration has not been evaluated
    VALUE_PENDING, // is being evaluated
    VALUE_THUNK,
    VALUE_CELL, // a variable of GPU code

    VALUE_ERROR, // was reported, and causes no further errors
    VALUE_UNDEFINED,
    VALUE_NULL,
    VALUE_BOOLEAN,
    VALUE_NUMBER,
    VALUE_STRING,
    VALUE_OBJECT,
    VALUE_CLOSURE,
    VALUE_NATIVE,
    VALUE_NAMESPACE,
    VALUE_SCHEMA,
    VALUE_ENTITY,

    VALUE_HOST,

    VALUE_GPU,   // a number, a handle, or a new object that nothing else can see
    VALUE_PLACE, // an object with identity: a pointer in the form of identity.h
    VALUE_REF,   // the pointer that `d.ref` gives
} ValueKind;

enum {
    IS_CAST = 1 << 0,      // comes straight from a schema, which fixes its type
    IS_FRACTION = 1 << 1,  // a number written with a point
    IS_COLUMNS = 1 << 2,   // `matrix.columns`
    IS_UNROLLED = 1 << 3,  // went through `tgpu.unroll`
    IS_FOREIGN = 1 << 4,   // a GPU value that is part of a constant or of the app's data
    IS_UNWRAPPED = 1 << 5, // an object out of a slot, whose resources need no `.$`
    IS_SKIPPED = 1 << 6,   // the `undefined` of a `?.` that has met nothing, on its way to the chain's end
    IS_HOLE = 1 << 7,      // the `undefined` that an array stores where it has no element
    IS_BLURRED = 1 << 8,   // a GPU number that may stand for a boolean: see gpu/blur.c
};

typedef struct {
    uint8_t kind; // ValueKind
    uint8_t cast; // the TypeKind that host code cast a number to, which types it as a host value
    uint16_t flags;
    union {
        bool boolean;
        double number;
        const Atom *string;
        Object *object;
        Closure *closure;
        const Native *native;
        const Namespace *namespace;
        Schema *schema;
        Entity *entity;
        Host *host;
        Thunk *thunk;
        Cell *cell;
        IrInst *inst;
        const void *pointer;
    };
} Value;

typedef Vec(Value) Values;

// How the source names a value: `camera.view`.
typedef struct Path {
    const struct Path *parent;
    const Atom *key;
    bool is_variable, is_exported, is_snapshot;
    const void *program; // the latest whose GPU code has spelt it
} Path;

typedef struct {
    const Atom *key;
    Value value;
    bool is_getter;
} Property;

typedef enum {
    OBJECT_PLAIN,
    OBJECT_ARRAY,
    OBJECT_VECTOR, // or a matrix
    OBJECT_MAP,    // its items are keys and values in turn
    OBJECT_SET,
    OBJECT_MODULE,
    OBJECT_INPUTS, // of an entry point, which gets a parameter for each one that is read
} ObjectKind;

typedef struct {
    double start, end, step;
} Range;

struct Object {
    ObjectKind kind;
    Vec(Property) properties;
    Map index; // from key to place, once there are many properties
    Values items;
    Object *prototype;
    Map setters, annotations; // of a class, by key
    Schema *schema;           // that made it, if one did
    const Type *element;      // of a typed array
    uint8_t narrow_size;      // in bytes, of elements that are smaller than that type
    const Range *range;       // from `std.range`
    const Constant *constant; // a vector's or a matrix's
    Module *module;
    const Value *listed; // the collection whose keys, values or entries this stands for
    bool lists_entries;
    bool is_column;    // a copy of what is in truth a part of a matrix
    bool is_busy;      // being looked through
    bool is_prototype; // of a class
    bool is_cache;     // one call's view of a collection, whose keys may be the app's: see js/collection.c

    // An unknown spread or base class. It may give any property but those from `overridden_count` on.
    Host *unknown_rest;
    uint32_t overridden_count;

    const Gpu *owner; // a literal in this GPU function, or NULL for an object of the app
    bool is_pinned;   // its fields have become cells
    const Type *type; // of a literal, once known

    // The app's objects. The compiler's own have no maker, and never change.
    const Node *site;
    Activation *maker;
    const Module *package; // the module that made it, if that is not the project's
    const Path *path;
    Map changing;     // from key to the Host that stands for a property which the app writes
    Object *filled;   // see filling.c
    History *history; // see field.c
};

// What a variable's name, or `.$name()`, calls a definition.
typedef struct {
    const Atom *text;
    bool is_kept;
} Name;

// A function or a class.
struct Closure {
    const Node *node;
    Env *env;
    Name name;
    Object *statics;   // classes
    Object *prototype; // classes
    Value base;        // classes
    Closure *class;    // of a method
};

typedef struct {
    Eval *e;
    Value receiver;
    Value *arguments; // read them with `argument`: they may be thunks
    uint32_t count;
    int variant; // the native's
} Call;

// A function that the compiler knows. Tables of them end with a NULL name.
struct Native {
    const char *name;
    Value (*run)(Call *call);
    int variant;
    const Value *receiver; // of a method that has been read from something
};

// A module or a global object that the compiler knows.
struct Namespace {
    const char *name;
    const Native *functions;
    Value (*member)(Eval *e, const Atom *key); // the rest, VALUE_UNSET if there is none; may be NULL
    Value (*run)(Call *call);                  // when it is called itself; may be NULL
};

// One instance of a scope.
struct Env {
    Env *parent;
    const Scope *scope;
    Activation *activation;
    bool is_one_pass;   // of a counted loop around a root, in which the counters are static
    uint32_t caught_up; // how many slots have had their turn: see binding.c
    Value slots[];
};

// One call of a function, or one module.
struct Activation {
    const Node *function;
    Activation *caller;
    Closure *closure;
    Value self;
    const Gpu *gpu;     // when its statements become GPU code
    bool runs_in_order; // its statements write, so they are run; otherwise each is evaluated when needed
    bool is_eager;      // nothing waits until it is needed: see eager.c
    bool is_settling;   // see variant.c
    uint32_t rank;      // of a constructor or a list of fields: see field.c
    uint32_t guesses;   // how many of the calls that led here stand in arms that only the app can choose
    const Node *call;
    Vec(Span) skipped;        // statements that the app may run, but the compiler could not
    Map blocks;               // from the scope of a block that it has run, outside any loop, to that Env
    const Node *project_call; // the project's call that led into a package
};

struct Thunk {
    const Node *node;
    Env *env;
    bool is_settling;
    Value value;
};

// A value that only the running app knows.
struct Host {
    const Path *path;
    const Node *at;
    const char *reason; // why it is not static, said of `at`
    const Host *cause;
    Span assigned_elsewhere;
    bool is_mistake; // it is no value at all, and so cannot be left to the app

    // What shows its type: the first of these that does, and last of all this flag.
    bool is_number;
    const Type *type;
    const Node *annotation;
    Env *annotation_env;
    Value sample; // a value that it has at some time

    // Its other samples: see shape.c.
    Value other_arm;
    Object *table; // of which it is some entry
    bool has_compared_shapes, has_mixed_shapes;

    // How to find the values that it can have, if there is a way: see options.c and variant.c.
    bool has_options, is_busy;
    uint32_t missing; // bits by kind, for `null` and `undefined`, which are not among the options
    Values options;
    Env *env; // in which `at` can be evaluated again
    Host *parent;
    const Value *fallback;    // a default, for when the parent is `undefined`
    Object *holder;           // of a property that the app writes
    const Atom *key;          // in the parent or the holder
    uint64_t place;           // see overwritten.c
    Vec(const Node *) writes; // that give it a value other than its sample
    uint32_t cut_count;       // the evaluator's, when they were listed
    bool is_closed;           // nothing else gives it one

    // See moment.c.
    bool is_overwritten; // the code that took this snapshot goes on to a write
    Host *original;      // of a snapshot
    const Node *home;    // the function that made the variable or the holder

    Map members; // from key to Host
};

static inline Value value_of_kind(ValueKind kind) {
    return (Value){.kind = (uint8_t)kind};
}

static inline Value pointer_value(ValueKind kind, const void *pointer) {
    return (Value){.kind = (uint8_t)kind, .pointer = pointer};
}

static inline Value number_value(double number) {
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

static inline Value boolean_value(bool boolean) {
    return (Value){.kind = VALUE_BOOLEAN, .boolean = boolean};
}

#define UNSET value_of_kind(VALUE_UNSET)
#define UNDEFINED value_of_kind(VALUE_UNDEFINED)
#define SKIPPED ((Value){.kind = VALUE_UNDEFINED, .flags = IS_SKIPPED})
#define HOLE ((Value){.kind = VALUE_UNDEFINED, .flags = IS_HOLE})
#define POISON value_of_kind(VALUE_ERROR)

static inline Value object_value(const Object *object) {
    return pointer_value(VALUE_OBJECT, object);
}

static inline Value string_value(const Atom *string) {
    return pointer_value(VALUE_STRING, string);
}

// NULL for anything but a function that has some. A class is a closure too.
static inline const Node *parameters_of(Value value) {
    return value.kind == VALUE_CLOSURE && value.closure->node->kind == NODE_FUNCTION ? value.closure->node->parameters
                                                                                     : NULL;
}

static inline bool is_nullish(Value value) {
    return value.kind == VALUE_UNDEFINED || value.kind == VALUE_NULL;
}

static inline bool is_primitive(Value value) {
    return value.kind >= VALUE_UNDEFINED && value.kind <= VALUE_STRING;
}

// A boolean counts as 0 or 1.
static inline bool is_static_number(Value value) {
    return value.kind == VALUE_NUMBER || value.kind == VALUE_BOOLEAN;
}

static inline bool is_text(Value value, const char *text) {
    return value.kind == VALUE_STRING && atom_is(value.string, text);
}

static inline bool is_static(Value value) {
    return value.kind >= VALUE_UNDEFINED && value.kind <= VALUE_ENTITY;
}

static inline bool is_gpu(Value value) {
    return value.kind >= VALUE_GPU;
}

static inline bool is_object(Value value, ObjectKind kind) {
    return value.kind == VALUE_OBJECT && value.object->kind == kind;
}

static inline bool is_hole(Value array, uint32_t index) {
    return is_object(array, OBJECT_ARRAY) && index < array.object->items.count &&
           array.object->items.items[index].flags & IS_HOLE;
}

// An array or object literal of GPU code that has not been given memory.
static inline bool is_literal(Value value) {
    return value.kind == VALUE_OBJECT && value.object->owner;
}

#endif
