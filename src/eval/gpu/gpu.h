// The part of the evaluator that builds IR for GPU code. Functions that give a pointer give NULL after a failure.
#ifndef EVAL_GPU_GPU_H
#define EVAL_GPU_GPU_H

#include "eval/js/js.h"

typedef Vec(Diagnostic *) Diagnostics;

struct SlotBinding {
    const SlotBinding *next;
    const Entity *slot;
    Value value;
};

// The slots that a function or a `lazy` has read, and so the ones that its result depends on.
struct SlotReads {
    const SlotBinding *bindings; // at its start
    Vec(SlotBinding) seen;
};

// What an attempt has learnt about the type of a variable or a literal, for the next attempt.
typedef struct {
    const Type *type;
    bool is_exact;   // a pointer parameter chose it
    bool is_blurred; // a boolean flows into a variable that holds numbers
    Value missing;   // `undefined` or `null`, if a variable is assigned that
} Fact;

// The other half of a value that may be missing: see optional.c.
typedef struct {
    IrInst *is_present;
    Value missing;    // `undefined` or `null`
    bool can_relapse; // it is read from a variable that may go missing again
} Optional;

struct Cell {
    IrInst *var;      // NULL while it holds `held`
    Value held;       // something that the GPU has no type for, or what it is while it is missing
    IrInst *presence; // a boolean variable, if it may be missing
    Fact *fact;       // NULL when a cast fixed its type
    const Atom *name;
    const Binding *binding; // NULL for a part of a literal
    const IrBlock *block;
    Value latest; // the last value that was stored, in `latest_block`
    const IrBlock *latest_block;
    bool may_be_unsigned; // it started from a literal that a u32 holds
    bool started_whole;   // and so TypeGPU makes it an integer
    bool stays_static;    // a parameter that was given a static number, which may end a recursion
    bool holds_bits;      // `>>> 0` flows into it, so its sign is that of the last store
};

// The values that the ways out of a region, or the returns of a function, bring.
typedef struct {
    IrInst *jump;
    Value value;
    const Node *at;
    bool is_missing; // it brings `undefined` or `null` to code that tests for that
} Arm;

typedef Vec(Arm) Arms;

// A statement that `break` or `continue` can leave.
typedef struct Exit {
    struct Exit *outer;
    const Node *statement;
    IrInst *region;
    IrInst *pass; // what `continue` goes to: the loop, or the scope around one unrolled pass
    bool is_taken, is_pass_taken;
} Exit;

// A function body, on its own or inlined.
typedef struct {
    IrInst *scope; // what `return` leaves when the body is inlined
    Arms returns;
    bool is_in_line, has_result; // with no scope, since only its last statement returns
    bool may_give_nothing;       // its caller tests whether the result is missing
    bool is_asked_about;         // likewise, and in a way that shows that it expects an index to be out of range
    bool is_result_ignored;
    Value result;
    Exit *exits;
} Body;

// A function being built. Types can widen late, so it is built again until an attempt learns nothing new.
struct Gpu {
    Gpu *caller;
    const Node *call;
    Focus outer;
    IrBuilder builder;
    Body *body;
    Body own_body;
    SlotReads reads;
    Diagnostics diagnostics;
    Map facts;       // from node and occurrence to Fact *
    Map occurrences; // of each node in this attempt
    Map loose;       // from a variable or parameter that may widen to its Fact *
    Map quotients;   // from a real division to its integer operands
    Map optionals;   // from a value that may be missing to its Optional *
    Map incidental;  // u32s that the author did not ask for
    uint32_t nesting, attempts;
    bool has_learnt, has_failed;
    const Node *root; // a root's function, whose locals `explain` lists
    struct Inputs *inputs;
};

// A use of a layout, or of a resource without one, that waits to be numbered.
typedef struct {
    const Entity *unit;
    const Node *at;
    const Gpu *gpu;
} Use;

// What the variants of a root show of each other. With each new lesson all are built again.
typedef struct {
    Map doubted;  // the nodes whose values are tested for being missing: see choice.c
    bool is_live; // it has a `cpu(…)`
    bool is_new;
} Lessons;

// One root in one context and one variant.
struct Program {
    IrModule *module;
    Trail *trail; // NULL unless it is traced
    bool is_render_fn;
    bool has_cpu_pins;
    Value extensions; // what `std.extensionEnabled` sees; unset for the device's

    Map instances; // from a function to its specialisations
    Map globals;   // from what it stands for to IrGlobal *
    Map lazies;
    Map object_types; // of the app's large objects
    Map declared;     // by WGSL text
    Map fixed_signatures;
    Map input_names, name_counts;
    uint32_t override_count;
    Vec(Use) waiting;
    Vec(const Entity *) put_off; // are numbered last, since TypeGPU gives them no number
    Vec(const Entity *) units;   // in the order of their numbers
    Map numbered;

    Map *evidence; // from a host `number` to the kinds of number that it has met, over all attempts
    Map *losses;   // likewise, by type: see blur.c
    uint8_t tested_losses;
    bool has_learnt;

    // See choice.c and variant.c.
    bool decides_flags;    // see program.c
    bool is_impossible;    // the decisions lead to a `throw`, or to nothing
    bool has_settled_data; // which could have been an input
    uint32_t decision_count;
    uint32_t cpu_depth; // how many calls of `cpu` are having their arguments evaluated
    Decisions *decisions;
    Lessons *lessons;   // NULL while callers are sought
    const Host *frozen; // the first that is decided once, where the author expects it to be read at every draw
    Map answers, settled, known;
    Map presumed; // by value
    Map live_inputs;
    Map caches; // from a collection to this program's view of it

    // See stand_in.c.
    Map identities;
    Vec(Entity *) loose;            // the bindings so far that are in no layout
    uint32_t identity_questions[3]; // by likeness
    bool has_stand_in;
};

static inline IrBuilder *builder(Eval *e) {
    IrBuilder *b = e->now.gpu ? &e->now.gpu->builder : &e->host_builder;
    b->span = e->now.at->span;
    return b;
}

static inline bool is_reachable(Eval *e) {
    return !ir_is_terminated(e->now.gpu->builder.block);
}

static inline const Type *pointee(const IrInst *pointer) {
    return pointer->type->element;
}

// report.c
void keep_diagnostic(Eval *e, Diagnostic *diagnostic);
void keep_diagnostics_since(Eval *e, uint32_t mark); // takes them from the context

// assign.c

void assign_item(Eval *e, Value array, uint32_t index, Value value);

// typegpu/resource.c

void put_off_uses(Eval *e, uint32_t from); // of a buffer of which only the fixed length is read

// type.c

typedef enum { LITERAL_NONE, LITERAL_RECORD, LITERAL_TUPLE } LiteralKind;
LiteralKind literal_kind(Eval *e, const Type *type);

const Type *type_outside_gpu(Eval *e, Value value);
const Type *join_types(Eval *e, const Type *a, const Type *b); // or NULL
const Type *concrete_as(Eval *e, const Type *type, TypeKind integer);
const Type *with_part(Eval *e, const Type *composite, uint32_t index, const Type *part);
const char *type_name(Eval *e, const Type *type);

// The type that a value would have, with abstract scalars for static numbers; NULL, quietly, if it has none.
static inline const Type *type_of(Eval *e, Value value) {
    if (!is_gpu(value)) return type_outside_gpu(e, value);
    return value.kind == VALUE_GPU ? value.inst->type : pointee(value.inst);
}

static inline const Type *concrete(Eval *e, const Type *type) {
    return type_is_abstract(type) ? concrete_as(e, type, TYPE_I32) : type;
}

// convert.c

typedef enum {
    COERCE_QUIETLY,
    COERCE_IMPLICITLY, // warns where a fraction can be lost
    COERCE_EXPLICITLY, // a cast
} Coercion;

Value read_pointer(Eval *e, IrInst *pointer); // a number, or the object there
Value read_slot(Eval *e, IrInst *slot);       // likewise, for a variable or a global that can be given another object
const Type *need_type(Eval *e, Value *value); // settles it if need be, and reports a value that has no type
IrInst *to_gpu(Eval *e, Value value);
IrInst *convert(Eval *e, Value value, const Type *type, Coercion coercion); // what is not yet IR of that type
Value publish_inst(Eval *e, const IrInst *inst);

static inline IrInst *coerce(Eval *e, Value value, const Type *type, Coercion coercion) {
    return value.kind == VALUE_GPU && value.inst->type == type ? value.inst : convert(e, value, type, coercion);
}

static inline Value gpu_value(Eval *e, IrInst *inst) {
    if (!inst) return failure(e);
    return inst->type->kind == TYPE_VOID ? UNDEFINED : pointer_value(VALUE_GPU, inst);
}

static inline Value through_ref(Eval *e, Value value) {
    return value.kind == VALUE_REF ? read_pointer(e, value.inst) : value;
}

// What host code gets for the result of an op.
static inline Value publish(Eval *e, Value value) {
    return e->now.gpu || value.kind != VALUE_GPU ? value : publish_inst(e, value.inst);
}

// input.c

IrInst *read_host(Eval *e, Host *host, const Type *meets); // the type that it is used with, or NULL
IrInst *host_override(Eval *e, Host *host);
IrInst *named_constant(Eval *e, const void *key, Name name, IrInst *value); // or the value, if it is no constant
IrInst *read_table(Eval *e, Object *array); // an array of the app, to be indexed at run time

// variable.c

Value declare_local(Eval *e, const Node *id, Value value);
Value new_cell(Eval *e, const Node *site, const Atom *name, Value initial);
Value hoisted_cell(Eval *e, const Node *site, const Atom *name, Value initial); // at the start of the function
Cell *hoisted_variable(Eval *e, const Binding *binding, Value *slot); // of a `var`, wherever it is first mentioned
Value read_cell(Eval *e, const Cell *cell);
void write_cell(Eval *e, Cell *cell, Value value);

// memory.c

Fact *fact_at(Eval *e, const Node *site);
void learn(Eval *e, Fact *fact, const Type *type);
const Type *with_fact(Eval *e, const Fact *fact, const Type *type);
bool is_loose(Eval *e, Value value);
bool widen(Eval *e, const IrInst *pointer, const Type *type);        // false if its type is fixed
bool adopt_type(Eval *e, const IrInst *pointer, const Fact *wanted); // likewise, to what a callee wants
IrInst *new_var(Eval *e, Fact *fact, const Type *type, IrInst *initial);
IrInst *new_gpu_object(Eval *e, Value value);
Value give_identity(Eval *e, Value value, const Atom *name); // memory, if it is a new object
void pin_if_shared(Eval *e, Value value); // keeps a literal that holds a buffer's array with the compiler
bool holds_identity(Eval *e, Value value);
void write_slot(Eval *e, IrInst *slot, Value value); // a variable, a global or a fresh access

// optional.c

// NULL unless only the run decides whether it is missing.
static inline const Optional *optional_of(Eval *e, Value value) {
    const Gpu *gpu = e->now.gpu;
    return gpu && gpu->optionals.count && is_gpu(value) ? map_get(&gpu->optionals, value.inst) : NULL;
}

Value as_optional(Eval *e, Value value, Optional optional);
Value zero_if_missing(Eval *e, Value value, Optional optional);
Value get_tested_index(Eval *e, Value list, Value index); // out of range it is missing, if the code asks about that
Value is_present(Eval *e, Value value);                   // a static boolean or a GPU boolean
Value if_present(Eval *e, Value value, Value condition);  // false while the value is missing
Value missing_of(Eval *e, Value value); // `undefined` or `null` if it may be that, and otherwise VALUE_UNSET
void store_presence(Eval *e, IrInst *variable, Value value);
Value or_default(Eval *e, Value value, const Node *fallback);
bool is_asked_about(Eval *e, const Node *element, bool is_object); // whether it is missing
bool expects_missing(Eval *e, const Node *expression);
IrInst *join_presence(Eval *e, IrInst *region, Arms *arms, Value *missing); // a variable, or NULL if none is needed
Value equals_nullish(Eval *e, Value value, Value nullish, bool is_strict);

// The result is missing if `?.` meets a missing base.
static inline Value through_chain(Eval *e, const Node *link, Value base, Value result) {
    const Optional *optional = optional_of(e, base);
    if (!optional || !node_is_in_optional_chain(link)) return result;
    return as_optional(e, result, (Optional){optional->is_present, UNDEFINED});
}

// presence.c

bool is_sure_to_be_present(Eval *e, const Optional *optional);

// At the builder's cursor.
static inline bool may_be_missing(Eval *e, Value value) {
    const Optional *optional = optional_of(e, value);
    return optional && !is_sure_to_be_present(e, optional);
}

// blur.c

bool is_blurred_as(Eval *e, Value value, const Type *type);
bool are_arms_blurred(Eval *e, const Arms *arms, const Type *type);
void note_stored(Eval *e, Value value, const Type *type, bool is_cast); // in anything but a local variable
bool can_test_kind(Eval *e, Value value);                               // both fail if not
bool can_test_presence(Eval *e, Value value);

// sign.c

bool is_incidental(Eval *e, Value value);
Value as_incidental(Eval *e, Value value);
Value inherit_incidental(Eval *e, Value result, Value left, Value right);
Value as_signed(Eval *e, Value value);            // an i32 for a u32; anything else as it is
Value as_signed_difference(Eval *e, Value value); // likewise, for the result of a subtraction
bool is_zero(Value value);
Value with_own_sign(Eval *e, JsOperator op, Value left, Value right); // of integers; VALUE_UNSET if it is the usual one

// usage.c

bool is_only_read(const Binding *binding, const Type *type);
bool is_only_opened(const Binding *binding); // by reading a member, or by a callee
bool is_subtracted_from(const Binding *binding);

bool has_bit_use(const Node *id); // false unless it is a variable's name
bool counts_below_zero(const Binding *binding);
bool is_given_bits(const Binding *binding, bool *is_last); // by `>>> 0`, and whether that has the last word

// arithmetic.c, quotient.c, bits.c, power.c

Value gpu_binary(Eval *e, JsOperator op, Value left, Value right);
Value gpu_unary(Eval *e, JsOperator op, Value operand);
Value apply_op(Eval *e, Op op, const Value *given, uint32_t count);
Value divide_integers(Eval *e, Value dividend, Value divisor);
IrInst *round_quotient(Eval *e, Op rounding, IrInst *value); // exactly, if it is one of two integers; else NULL
bool is_quotient(Eval *e, Value value);
void note_called_quotient(Eval *e, IrInst *call, Fact *fact); // which learns a type if the quotient is rounded
Value round_number(Eval *e, Op rounding, Value value);        // an integer where that is exact
Value round_as_float(Eval *e, Op rounding, Value value);
IrInst *to_integer(Eval *e, Value value);
Value gpu_bitwise(Eval *e, JsOperator op, Value left, Value right);
Value gpu_complement(Eval *e, Value operand);
Value gpu_power(Eval *e, Value base, Value exponent);

// part.c

Value gpu_member(Eval *e, Value base, const Atom *key);
Value gpu_index(Eval *e, Value base, Value index);
Value length_of(Eval *e, Value list);
IrInst *part_index(Eval *e, Value base, Value key);
Value fail_for_range(Eval *e, double index, uint32_t count);
bool write_part(Eval *e, Value base, Value key, Value value); // false if the object is not the shader's
void write_pointer(Eval *e, IrInst *pointer, Value value);

// branch.c

typedef Value (*ArmFunction)(Eval *e, const void *data);
typedef struct {
    ArmFunction run;
    const void *data;
} Branch;

Value give_value(Eval *e, const void *value);
Value give_expression(Eval *e, const void *node);
Value branch(Eval *e, IrInst *condition, Branch then, Branch otherwise);
IrInst *open_region(Eval *e, Op op, IrInst *operand); // NULL past WGSL's nesting limit
void close_region(Eval *e, IrInst *region, bool is_left);
void close_scope(Eval *e, IrInst *scope, bool is_jumped_to);    // and dissolves it, if it is not
void add_arm(Eval *e, Arms *arms, IrInst *region, Value value); // a NULL region is the function
void resume_arm(Eval *e, const Arm *arm);
bool follows_discard(const Arm *arm); // and so needs no value
bool may_arms_be_missing(Eval *e, const Arms *arms);
bool belongs_to_gpu(Value value);
Value common_static(const Arms *arms); // VALUE_UNSET unless all bring the same
const Type *type_of_arms(Eval *e, Arms *arms);
bool arms_hold_identity(Eval *e, const Arms *arms);
bool are_loose(Eval *e, const Arms *arms);
Value join_arms(Eval *e, IrInst *region, Arms *arms);

// statement.c, loop.c, switch.c

void build_statements(Eval *e, const Node *first);
void build_statement(Eval *e, const Node *node);
void build_return(Eval *e, Value value);
void build_loop(Eval *e, const Node *node);
void build_for_each(Eval *e, const Node *node);
void build_switch(Eval *e, const Node *node);
IrInst *condition_inst(Eval *e, Value condition);
void push_exit(Eval *e, Exit *exit, const Node *statement, IrInst *region);
void pop_exit(Eval *e);
void begin_exit_scope(Eval *e, Exit *exit, const Node *statement); // for one that is no loop in the IR
void end_exit_scope(Eval *e, const Exit *exit);

// function.c

// Builds a function as `begin_function(…); do { begin_attempt(…); … } while (end_attempt(…));`.
void begin_function(Eval *e, Gpu *gpu, IrFunction *function);
void begin_attempt(Eval *e, Gpu *gpu);
bool end_attempt(Eval *e, Gpu *gpu);
void pass_on_diagnostics(Eval *e, const Diagnostics *diagnostics);
void build_body(Eval *e, Value function, Value self, Value *arguments, uint32_t count);
bool is_value_used(Eval *e, const Node *expression);
bool ignores_result(Eval *e, const Node *call);
bool is_running(const Eval *e, const Closure *closure);
Value inline_call(Eval *e, Closure *closure, Value self, Value *arguments, uint32_t count);

// plain.c, typed.c

Value call_gpu_function(Eval *e, Closure *closure, Value self, Value *given, uint32_t count);
IrFunction *plain_function(Eval *e, Closure *closure); // typed by its annotations
IrFunction *typed_function(Eval *e, Entity *function);
Value call_typed_function(Eval *e, Entity *function, const Value *arguments, uint32_t count);

#endif
