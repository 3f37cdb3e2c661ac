// The evaluator's state, and the part of it that host code and GPU code share: one walk over expressions.
//
// Host code never fails: what cannot be evaluated gives a host value that remembers why, and the reason is shown only
// if a root turns out to need it. In GPU code the same failure is an error.
#ifndef EVAL_EVALUATOR_H
#define EVAL_EVALUATOR_H

#include "base/diagnostic.h"
#include "eval/eval.h"
#include "eval/flow.h"
#include "eval/value.h"

typedef struct Program Program;
typedef struct SlotBinding SlotBinding;
typedef struct SlotReads SlotReads;
typedef struct Probe Probe;
typedef struct Trail Trail;

enum {
    MOST_DEPTH = 2000,     // of nested expressions, statements and calls
    MOST_GPU_CALLS = 600,  // among those, since each takes more stack than it counts for
    OBJECT_DEPTH_COST = 8, // the share of that for each level of nested objects
    CALL_DEPTH_COST = 2,   // for a call of host code, whose frames are larger than an expression's
    TYPED_DEPTH_COST = 5,  // for a call of a `tgpu.fn`
    WGSL_DEPTH_COST = 8,   // for a name in WGSL text, below which lies the front end
    MOST_TYPE_DEPTH = 64,  // of nested schemas
    MOST_STEPS = 4000000,  // for one program
    OBJECT_STEPS = 8,      // for one that no expression makes, so that the steps run out before memory does
    MOST_ITEMS = 1 << 20,  // in a static array or string
    MOST_VARIANTS = 64,    // of one root in one context
    MOST_HOST_STEPS =
        500000 // for one loop or one tree of calls in host code, whose results are otherwise left to the app
};

// Where evaluation stands. Whatever changes a field restores it.
typedef struct {
    Env *env;
    const Node *at; // what errors point to
    Gpu *gpu;       // NULL in host code
    const SlotBinding *slots;
    SlotReads *reads; // NULL where slots have no values: outside GPU code, `lazy` and `comptime`
    bool is_settling;
    bool is_guessing;    // in an arm of host code that only the app can choose
    bool allows_missing; // a member that is not there is `undefined`, even in GPU code
} Focus;

struct Eval {
    Context *context;
    Arena *arena;
    Types *types;
    Loader *loader;
    Flow *flow;
    EvalOptions options;

    Focus now;
    Program *program;
    Probe *probe;
    uint32_t depth, gpu_calls, steps;
    uint32_t host_calls, host_start; // how many are under way, and the step at which the outermost began
    uint32_t latest_rank;            // see field.c
    uint32_t cut_count;              // of the activations whose rest has been given to the app: see context.c
    uint32_t host_count;             // of the host values that have been made

    Host *last_host;        // the latest that host code met or made, to blame for what it could not do
    IrBuilder host_builder; // lets host code fold vectors; what it builds is thrown away

    Map asked_about;         // see gpu/optional.c
    Map barriers, snapshots; // see moment.c
    Map overwritten;         // see overwritten.c
    Map stored_values;       // by a changing value and what a write stores in it

    Values zeros; // which new typed arrays share until they are written

    const Entity *stage_slot;
    bool has_lost_contexts;
    Nodes direct_evals; // the project's calls of `eval`

    Map module_envs;
    Map natives;         // from a table or a namespace, and a key, to what was found there
    Map hosts;           // from a changing variable, a global's name or a missing import to its Host
    Map plain_schemas;   // by type
    Map literal_structs; // by a hash of the members
    Map literal_kinds;   // from such a struct to its LiteralKind
    Map string_literals; // from a long string to the node that spells it
    Map contexts;        // from a function to its activations
    Map member_writes;   // by module
    Map origins;         // see construction.c
    Map traits;          // see syntax.c
    Map plain_roots;     // the unknown receivers that make resources, which a root with slots bound cannot
    Map routes;          // by a hash: see trace.h
    Map used_entries;    // the sites of the entry functions that a pipeline has
};

typedef Vec(Env *) Envs;
typedef Vec(const Atom *) Keys;

static inline const Atom *atom(Eval *e, const char *text) {
    return intern_text(e->context, text);
}

static inline const Type *scalar(const Eval *e, TypeKind kind) {
    return type_scalar(e->types, kind);
}

// Goes on as plain host code, which decides nothing and reads no slots. Gives the focus to go back to.
static inline Focus step_aside(Eval *e) {
    Focus outer = e->now;
    e->now = (Focus){.env = outer.env, .at = outer.at};
    return outer;
}

static inline bool is_in_package(const Env *env) {
    return env->scope->module->is_package;
}

// As home_function gives it for the code that the activation runs. While a module fills an object that is its body.
static inline const Node *home_of(const Activation *activation) {
    return activation->function->parent ? activation->function : NULL;
}

// report.c

PRINTF_LIKE(2) const char *words(Eval *e, const char *format, ...); // for a message
PRINTF_LIKE(3) Value fail(Eval *e, const char *help, const char *format, ...);
PRINTF_LIKE(3) void warn(Eval *e, const char *help, const char *format, ...);

Value fail_at(Eval *e, const Node *at, const char *help, const char *message);

// The value of the failure that a function reported by giving NULL or false.
Value failure(Eval *e);

// "WHAT must be …", with the chain of values that made it dynamic if that is the trouble.
Value fail_expecting(Eval *e, Value found, const char *what, const char *expected);
Value fail_for_host(Eval *e, const Host *host, const char *help, const char *message);
Value fail_for_name(Eval *e, const Suggestion *suggestion, const char *help, const char *message);
const char *describe(Eval *e, Value value);
const char *source_text(Eval *e, const Node *node);
void fail_for_limit(Eval *e);

// Counts a step and a level of nesting; `e->depth--` leaves it. False, with a failure, past a limit.
static inline bool descend(Eval *e) {
    if (e->depth >= MOST_DEPTH || e->steps >= MOST_STEPS) {
        fail_for_limit(e);
        return false;
    }
    e->depth++;
    e->steps++;
    return true;
}

// value.c

Value text_value(Eval *e, const char *text);
Value slice_value(Eval *e, Str text);
const Atom *index_key(Eval *e, uint32_t index);
bool key_as_index(const Atom *key, uint32_t *index);
bool is_truthy(Value known);
bool same_value(Value a, Value b);
bool same_key(Value a, Value b); // as a map compares, to which NaN is itself
double to_number(Value primitive);
double parse_decimal(const char *text, const char **end); // as much as is one; NaN if nothing is
const Atom *to_string(Eval *e, Value value);              // NULL unless it is static and has a plain text
bool as_count(Value value, uint32_t *count);              // whether it is a number that could be an index
Value static_scalar(const Constant *constant);

// A scalar GPU constant as a static value; anything else as it is.
static inline Value known_scalar(Value value) {
    if (value.kind != VALUE_GPU || value.inst->id || !type_is_scalar(value.inst->type)) return value;
    const IrInst *inst = value.inst;
    const Constant *constant = ir_is_constant(inst) ? inst->constant : NULL;
    if (inst->op == OP_GLOBAL && inst->global->space == SPACE_CONST) constant = inst->global->initial;
    return constant ? static_scalar(constant) : value;
}

// object.c

Object *new_object(Eval *e, ObjectKind kind);
Object *new_own_object(Eval *e, ObjectKind kind); // the compiler's, which the app cannot change
Value new_array(Eval *e, const Value *items, uint32_t count);
Property *find_property(const Object *object, const Atom *key);
void set_property(Eval *e, Object *object, const Atom *key, Value value);
Value read_property(Eval *e, Object *object, const Atom *key); // VALUE_UNSET if there is none
Value read_inherited(Eval *e, Object *object, Value self, const Atom *key);
Value read_item(Eval *e, Object *array, uint32_t index);
const Property *find_inherited(const Object *object, const Atom *key);

// change.c

Host *changing_variable(Eval *e, const Binding *binding, Env *env, Value *slot); // what stands for it, or NULL
Value stored_value(Object *object, const Atom *key);                             // its own, or VALUE_UNSET
Host *new_keys(Eval *e, Object *object); // why the app may add keys to it, or NULL

// The host value that stands for a property (any, with a NULL key) which the app writes after construction; or NULL.
Host *changing_property(Eval *e, Object *object, const Atom *key);

// overwritten.c

uint64_t place_of(const void *slot_or_object, const Atom *key);
void note_overwritten(Eval *e, uint64_t place, Value value);          // by the current node
bool list_overwritten(Eval *e, const Host *changing, Values *values); // false if they were too many

// moment.c

Value read_changing(Eval *e, Host *changing); // a variable, or a property with a key

// construction.c

// Whether the compiler has run a write for this activation. `made` is where in it the object or the variable arose.
bool has_run(const Activation *activation, const Node *write, const Node *made);
bool is_construction(Eval *e, const Object *object, const Node *write);

// field.c

void set_field(Eval *e, Object *object, const Atom *key, Value value);
const Property *find_field(const Eval *e, const Object *object, const Atom *key); // as the code in hand would find it

// eager.c

bool must_be_eager(Eval *e, const Activation *callee, const Value *arguments, uint32_t count);

// waiting.c

Value as_promised(Eval *e, const Activation *callee, Value result, bool may_find_changes);

// filling.c

Value as_filled(Eval *e, Value value);        // the filled copy of an object whose keys change; otherwise itself
Object *filled_copy(Eval *e, Object *object); // as its module leaves it; itself if that is not known

// env.c

Env *new_env(Eval *e, Env *parent, const Scope *scope);
Env *enter_scope(Eval *e, const Scope *scope);                       // which may be NULL; gives the env to go back to
void enter_activation(Eval *e, Env *parent, Activation *activation); // one that has no variables of its own
Env *module_env(Eval *e, Module *module);
Value *find_slot(Eval *e, const Binding *binding, Env **owner);
Env *missing_env(Eval *e, const Scope *scope); // for a scope that has not been entered
Value fail_for_cycle(Eval *e, const char *name);
Value defer(Eval *e, const Node *node); // a thunk, where evaluation may wait
Value run_thunk(Eval *e, Thunk *thunk);
Value eval_as_host(Eval *e, const Node *node, Env *env);

static inline Value force(Eval *e, Value value) {
    return value.kind == VALUE_THUNK ? run_thunk(e, value.thunk) : value;
}

static inline Env *find_env(Eval *e, const Scope *scope) {
    Env *env = e->now.env;
    while (env && env->scope != scope) env = env->parent;
    return env ? env : missing_env(e, scope);
}

static inline Focus host_focus(Env *env, const Node *at) {
    return (Focus){.env = env, .at = at, .is_settling = env->activation->is_settling};
}

// binding.c

Value read_binding(Eval *e, const Binding *binding);
Value read_identifier(Eval *e, const Node *identifier);

// import.c

Value read_import(Eval *e, const Binding *import);
Value read_export(Eval *e, Module *module, const Atom *name);
Value read_dynamic_import(Eval *e, const Node *specifier);

// name.c

Value give_name(Eval *e, Value value, const Path *parent, const Atom *key); // of a property, or a wish
Value name_after_variable(Eval *e, Value value, const Binding *binding);
void name_after_import(Value value, const Binding *import); // a default export, which has no name of its own
const Path *new_path(Eval *e, const Path *parent, const Atom *key);
const char *path_text(Eval *e, const Path *path);

// host.c

Host *new_host(Eval *e, const char *reason, Value cause);
Value as_mistake(Value failure);
Host *copy_host(Eval *e, Host *host);
Value host_value(Host *host);
Value typed_host(Eval *e, const Type *type, Value cause);
bool is_number_key(const Atom *key);
Value derived_host(Eval *e, Value cause);
bool holds_data(Eval *e, Value value); // numbers, booleans or vectors, and not only definitions

// What the app may have in place of this value. A definition is taken to serve for its replacement.
Value doubt_value(Eval *e, Value value, const Node *at, const char *reason);
Value host_member(Eval *e, Host *host, const Atom *key);
Value annotate(Eval *e, Value value, const Node *annotation);

// Its type on the GPU, abstract for a bare `number`; NULL if nothing shows one.
const Type *host_type(Eval *e, Host *host);

// What the source starts a value at, with zero for each part that it does not show.
const Constant *first_value(Eval *e, Value value, const Type *type);

// annotation.c

const Type *annotated_type(Eval *e, const Node *annotation, Env *env); // as host_type gives it
const Type *annotated_element(Eval *e, const Node *annotation);        // of a typed array; otherwise NULL
Value annotated_sample(Eval *e, const Node *annotation, Env *env);     // the `x` of `typeof x`; otherwise VALUE_UNSET
bool is_mixed_annotation(Eval *e, const Node *annotation, Env *env);   // as `d.v3f | d.v4f` is
bool is_tuple_annotation(Eval *e, const Node *annotation);
const Node *member_annotation(Eval *e, const Node *annotation, const Atom *key);

// shape.c

bool are_alike(const Type *a, const Type *b); // in JavaScript, where numbers are one type
bool has_mixed_shapes(Eval *e, Host *host, const Type *sampled);
void fix_length(Eval *e, Host *host, uint32_t length); // GPU code takes an array to be that long

// options.c

void find_options(Eval *e, Host *host); // there are none if they cannot be listed

// variant.c

Value settle_host(Eval *e, Host *host);    // one of the values that it can have, or itself
Value settle_or_keep(Eval *e, Host *host); // or else an input that stands for it

static inline Value settle(Eval *e, Value value) {
    return value.kind == VALUE_HOST ? settle_host(e, value.host) : value;
}

// Leaves alone what can be a uniform or a hole.
static inline Value settle_unless_data(Eval *e, Value value) {
    return value.kind == VALUE_HOST && !host_type(e, value.host) ? settle_or_keep(e, value.host) : value;
}

// choice.c

// About the host value, if any. A question that is not NULL is decided once.
uint32_t decide(Eval *e, const Host *host, const void *question, uint32_t count);
Value decide_truth(Eval *e, const Host *host);
void rule_out_variant(Eval *e); // the app would throw here, if it decided as this variant has

typedef struct {
    const void *identity;
    bool may_be_truthy, may_be_falsy;
} Key;

Key key_from(Eval *e, Value value);
Key key_from_text(const Atom *text, bool may_be_string);
uint32_t decide_key(Eval *e, const Host *host, const Key *keys, uint32_t count, bool may_miss); // `count` for a miss

Value presume(Eval *e, const Node *at, Value value); // that what stands there is not missing
void presume_alike(Eval *e, Value from, Value to);
void note_test(Eval *e, Value value);
bool is_doubted(const Eval *e, const Node *at);

typedef struct {
    uint32_t choice, count;
    const Node *at;
} Decision;

typedef Vec(Decision) Decisions;
bool next_decisions(Decisions *decisions); // the next way to decide; false after the last

// expression.c

Value eval_expression(Eval *e, const Node *node);
Value eval_condition(Eval *e, const Node *node); // a static boolean, a GPU boolean, a host value or an error
Value as_condition(Eval *e, Value value);
Value decide_flag(Eval *e, Value value); // static, if it is a boolean of the app and the program decides those
const Atom *eval_key(Eval *e, const Node *property); // NULL on failure

static inline bool skips_chain(const Node *link, Value base) {
    return is_nullish(base) && (link->flags & FLAG_OPTIONAL || base.flags & IS_SKIPPED);
}

// operator.c

Value apply_binary(Eval *e, JsOperator op, Value left, Value right);
Value apply_unary(Eval *e, JsOperator op, Value operand);

// member.c

Value get_member(Eval *e, Value base, const Atom *key);
Value get_index(Eval *e, Value base, Value index);
Value optional_member(Eval *e, Value base, const Atom *key);
Value get_field(Eval *e, Value base, const char *key); // as host code reads `base?.key`
Value missing_member(Eval *e, Value base, const Atom *key);
Value get_item(Eval *e, Value array, uint32_t index); // of a static array
bool is_member_of_all(const Atom *key);               // of `Object.prototype`

// listing.c

bool list_keys(Eval *e, Value object, Keys *keys);
Value has_own_key(Eval *e, Value object, const Atom *key);
bool list_items(Eval *e, Value iterable, Values *items);

// native.c

Value find_native(Eval *e, const Native *table, const Atom *key); // VALUE_UNSET if there is none
Value find_method(Eval *e, const Native *table, Value receiver, const Atom *key);
Value bind_native(Eval *e, const Native *native, Value receiver);
Value namespace_member(Eval *e, const Namespace *namespace, const Atom *key);
Value argument(Call *call, uint32_t index);
Value static_argument(Call *call, uint32_t index); // known, if there is any way to know it

// assign.c

Value eval_assignment(Eval *e, const Node *node);                    // also `++` and `--`
bool set_static_member(Eval *e, Value base, Value key, Value value); // false if only the app can
void bind_pattern(Eval *e, const Node *pattern, Value value);
void declare_variables(Eval *e, const Node *variables);

// call.c

Value eval_call(Eval *e, const Node *node);
Value call_value(Eval *e, Value callee, Value self, Value *arguments, uint32_t count);
Value call_as_host(Eval *e, Value callee, Value self, Value *arguments, uint32_t count);
bool is_callable(Value value);
bool list_arguments(Eval *e, const Node *first, Values *values);
Value closure_value(Eval *e, Closure closure);
Value new_closure(Eval *e, const Node *node);
Activation *new_activation(Eval *e, const Node *function, Value self);
void activate(Eval *e, Closure *closure, Value self); // makes the call's env the current one
void bind_parameters(Eval *e, const Node *function, const Value *arguments, uint32_t count);

// hook.c

Value call_hook(Eval *e, const Node *call, Value first); // VALUE_UNSET if it calls none

// run.c

Value run_function(Eval *e, Closure *closure, Value self, Value *arguments, uint32_t count);
void run_alone(Eval *e, const Node *statement); // one that cannot return
void skip(Eval *e, Span span);
void skip_in(Eval *e, Activation *activation, Span span);
void renew_scope(Eval *e, const Scope *scope);
bool list_passes(Eval *e, const Node *loop, Value iterable, Values *items); // of a `for…of` or a `for…in`
void bind_pass(Eval *e, const Node *loop, Value item);
bool find_clause(Eval *e, const Node *node, Value selector, const Node **found);

// class.c

Value eval_class(Eval *e, const Node *node);

Value construct(Eval *e, Value class, Value *arguments, uint32_t count);
void begin_constructor(Eval *e);
Value call_super(Eval *e, Value *arguments, uint32_t count);
Value super_member(Eval *e, const Atom *key);
Object *prototype_of(Eval *e, Value value); // NULL unless it is an object that others can inherit from
bool has_setter(const Object *object, const Atom *key);

// enum.c

Value eval_enum_or_namespace(Eval *e, const Node *node);

// context.c, callers.c

Envs contexts_of(Eval *e, const Node *node);
void note_activation(Eval *e);

// syntax.c: the answers that are remembered

bool returns_early(Eval *e, const Node *function);
bool writes_while_running(Eval *e, const Node *function);
Nodes member_writes(Eval *e, const Module *module, const Atom *key); // every `x.key = …` in it
bool is_ever_tested(Eval *e, const Binding *binding);                // for being missing
bool uses_this(Eval *e, const Node *function);

#endif
