// The IR: typed SSA in nested regions.
//
// A block is a list of instructions that ends in one terminator. A region instruction (if, switch, loop, scope)
// owns blocks and yields results. A value is visible after its instruction, in that block and those inside it. A
// loop's continuing block also sees what its body defines, at the top level, before the first `continue`.
// ops.def gives each op's operands.
#ifndef IR_IR_H
#define IR_IR_H

#include "ir/op.h"

typedef struct IrInst IrInst;
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct Constant Constant;
typedef Vec(IrInst *) IrInsts;

typedef struct {
    Vec(IrBlock *) blocks;
    IrInsts results;
} IrRegion;

enum { MOST_EARLY_OPERANDS = 4 };

// An instruction is also its value.
struct IrInst {
    Op op;
    uint32_t id; // dense within a function, for side tables; 0 for constants and globals, which functions share
    uint32_t count;
    uint32_t origin : 28; // values of one promoted variable share it, as a hint for opt_demote; or 0
    uint32_t early_operands : MOST_EARLY_OPERANDS; // a bit for each written as a const- or override-expression
    IrInst **operands;
    const Type *type;
    const Atom *name; // the author's name for the value, or NULL
    Span span;
    IrBlock *block; // where it stands; a parameter's own block; for a result, its region's first block
    IrInst *previous, *next;
    IrInst *replacement; // see ir_replace
    union {
        uint32_t index;
        const Constant *constant;
        IrGlobal *global;
        IrFunction *callee;
        IrRegion *region;
        IrInst *target;
    };
};

struct IrBlock {
    IrInst *first, *last;
    IrInst *owner; // the region instruction; NULL for a function's body
    IrInsts parameters;
    Vec(const Constant *) cases; // in a switch
    bool is_default;
    uint32_t place; // where ir_next last found it among its owner's blocks
};

enum { BLOCK_THEN, BLOCK_OTHERWISE };
enum { BLOCK_BODY, BLOCK_CONTINUING };

typedef enum {
    STAGE_NONE,
    STAGE_VERTEX = 1, // as WebGPU's visibility bits
    STAGE_FRAGMENT = 2,
    STAGE_COMPUTE = 4,
    STAGE_RENDER = STAGE_VERTEX | STAGE_FRAGMENT, // a renderFn before it is split
} Stage;

typedef enum { INTERPOLATE_PERSPECTIVE, INTERPOLATE_LINEAR, INTERPOLATE_FLAT } Interpolation;
typedef enum { SAMPLING_DEFAULT, SAMPLING_CENTROID, SAMPLING_SAMPLE, SAMPLING_EITHER } Sampling;

// One input or output of an entry point. Front ends take IO structs apart, and emitters make new ones.
typedef struct {
    const Atom *name;
    const Type *type;
    Span span;
    const Atom *builtin; // WGSL's name for it, or NULL for a location. In a renderFn, $fragCoord is `position`
    uint32_t location;
    Interpolation interpolation;
    Sampling sampling;
    bool is_invariant;
    uint8_t blend_source; // @blend_src plus one, or 0
    bool is_per_instance; // attributes
    const Atom *format;   // attributes: the vertex format, or NULL for the one that matches the type
} IrIo;

typedef Vec(IrIo) IrIos;
typedef Vec(IrGlobal *) IrGlobals;

// The place among `ios` of a location or a builtin, or -1.
int index_of_location(const IrIos *ios, uint32_t location);
int index_of_builtin(const IrIos *ios, const char *name);

// As in WGSL's `@interpolate`. A sampling comes with its comma.
const char *interpolation_text(Interpolation interpolation);
const char *sampling_text(Sampling sampling);

typedef struct {
    Stage stage;
    IrIos inputs;              // one for each parameter
    IrIos outputs;             // one for each operand of a return
    IrInst *workgroup_size[3]; // constants or overrides; NULL where left out
    IrGlobals static_uses;     // bindings that must stay mentioned, because `layout: 'auto'` depends on it
} IrEntry;

typedef struct IrEffects IrEffects;

struct IrFunction {
    const Atom *name; // a wish: emitters make names unique and legal
    Span span;
    uint32_t id;        // its place in module->functions
    uint32_t next_id;   // one more than the largest IrInst.id
    IrBlock *body;      // its parameters are the function's
    const Type *result; // void for an entry point
    IrEntry *entry;     // or NULL
    bool is_exported;   // stays, with its signature, though nothing calls it
    bool keeps_name;
    Vec(const char *) diagnostic_filters; // each as "off,derivative_uniformity"
    IrEffects *effects;                   // see effects.h
};

struct IrGlobal {
    IrInst value; // the operand that stands for it
    const Atom *name;
    Span span;
    uint32_t id; // its place in module->globals
    Space space;
    Access access;
    const Type *type; // of what it holds
    bool is_exported; // stays though nothing uses it
    bool keeps_name;
    const Constant *initial;
    IrFunction *initializer; // instead of `initial`, where overrides take part: no parameters, one expression
    bool is_expression;      // an override that only stands for its initializer, which is written in its place
    int32_t override_id;     // or -1

    uint32_t group, binding;
    Stage visibility;     // STAGE_NONE for WebGPU's widest, given the resource
    bool is_unfilterable; // a float texture that cannot be filtered, or a sampler that does not filter

    // Host values. The name is the path joined by dots. The type may be an array or a struct, shaped as in the app.
    Vec(const Atom *) path;
    const Constant *first_value; // only for `explain`: what the source starts it at
    Span assigned_elsewhere;     // where another function of the app assigns it, if one does
};

typedef enum { PROGRAM_LIBRARY, PROGRAM_COMPUTE, PROGRAM_RENDER } ProgramKind;

typedef struct {
    const Atom *name;
    const Type *type;
    IrIo *ios; // for a struct, one for each member, with no type where it has no attribute
} IrNamedType;

// One program. Emitters write only what entry points and exported definitions reach, so nothing is ever removed
// from these lists. The globals include every entry of each bind group layout in use.
typedef struct {
    Context *context;
    Types *types;
    const Atom *name;
    Span span;
    ProgramKind kind;
    bool is_pipeline;   // its entry points serve only each other, so the varyings between them are ours to choose
    bool is_point_list; // or may be
    uint32_t op_flags;  // of every op that was ever built in it, to spare a search for the rare ones
    uint32_t spaces;    // `1 << space` for each global
    Vec(IrFunction *) functions;
    IrGlobals globals;
    Vec(const Type *) exported_types;
    Vec(IrNamedType) declared_types;         // the structs and aliases of WGSL text, for `--keep` to find
    Vec(IrNamedType) kept_aliases;           // their types are exported too
    Map kept_names;                          // see ir_list_kept_names
    Vec(const Atom *) enables, requirements; // those asked for by name; emitters add what the code needs
    Vec(const char *) diagnostic_filters;

    // Left by placement when host values are read at every draw: the block, and the function that fills it.
    IrGlobal *uniform_block;
    IrFunction *cpu_section;
} IrModule;

IrModule *ir_module_new(Types *types);
IrFunction *ir_function_new(IrModule *module, const Atom *name, Span span); // empty, returning void
IrGlobal *ir_global_new(IrModule *module, const Atom *name, Span span, Space space, Access access, const Type *type);

static inline bool ir_has_space(const IrModule *module, Space space) {
    return module->spaces >> space & 1;
}

// The first, or NULL.
IrFunction *entry_of_stage(const IrModule *module, Stage stage);

// A kept name hides the builtin of that name in the whole module, so a pass or an emitter asks before it brings one
// in. The list is made once all is read.
void ir_list_kept_names(IrModule *module);
bool ir_hides(const IrModule *module, const char *builtin);

// Forgets the body and the parameters, for another attempt at building them.
void ir_function_clear(IrModule *module, IrFunction *function);

static inline bool ir_is_constant(const IrInst *value) {
    return value->op == OP_CONSTANT;
}

// A constant or a global: functions share it, and it has no id.
static inline bool ir_is_shared(const IrInst *value) {
    return value->op == OP_CONSTANT || value->op == OP_GLOBAL;
}

static inline bool ir_is_terminated(const IrBlock *block) {
    return block->last && op_has(block->last->op, OP_IS_TERMINATOR);
}

static inline bool ir_is_region(const IrInst *inst) {
    return op_has(inst->op, OP_IS_REGION);
}

// An exit, a continue or a repeat: those with a target.
static inline bool ir_is_jump(const IrInst *inst) {
    return inst->op == OP_EXIT || inst->op == OP_CONTINUE || inst->op == OP_REPEAT;
}

static inline IrBlock *ir_block(const IrInst *region, uint32_t index) {
    return region->region->blocks.items[index];
}

// The block that an `if` or a switch runs for that value.
IrBlock *ir_chosen_block(const IrInst *region, const Constant *selector);

// The results or parameters that a jump's operands become.
IrInsts *ir_jump_receivers(const IrInst *jump);

// `before` is NULL to append.
static inline void ir_insert(IrBlock *block, IrInst *before, IrInst *inst) {
    inst->block = block;
    inst->next = before;
    inst->previous = before ? before->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(before ? &before->previous : &block->last) = inst;
}

// The instruction keeps its own links, so a walk may go on from it.
void ir_remove(IrInst *inst);

// There are no use lists. A pass notes what replaces a value, and brings operands up to date as it walks on, or
// for a whole block at its end. Between passes no operand has a replacement.
static inline void ir_replace(IrInst *old, IrInst *replacement) {
    old->replacement = replacement;
}

static inline IrInst *ir_current(IrInst *value) {
    while (value->replacement) value = value->replacement;
    return value;
}

// The same, and shortens the chain on the way, so that replacing a value again and again stays cheap.
IrInst *ir_settle(IrInst *value);

static inline void ir_update_operands(IrInst *inst) {
    if (!inst->count) return;
    for (IrInst **operand = inst->operands, **end = operand + inst->count; operand != end; operand++)
        if ((*operand)->replacement) *operand = ir_settle(*operand);
}

void ir_update_block(IrBlock *block);

// Moves the instructions from `first` up to `end`, or to the end of their block if that is NULL.
void ir_move_range(IrInst *first, const IrInst *end, IrBlock *block, IrInst *before);

// Whether a value or an instruction stands somewhere inside a region. Its results do not.
bool ir_is_inside(const IrInst *value, const IrInst *region);

// The next instruction in the order of the text, past all that a region holds; NULL at the function's end.
IrInst *ir_skip(const IrInst *inst);

IrInst *ir_descend(const IrInst *region);

// The same, but into a region too, unless it has been removed.
static inline IrInst *ir_next(const IrInst *inst) {
    if (ir_is_region(inst)) return ir_descend(inst);
    return inst->next ? inst->next : ir_skip(inst);
}

#define FOR_EACH_INST(inst, function) for (IrInst *inst = (function)->body->first; inst; inst = ir_next(inst))

// An instruction and all that it holds.
#define FOR_EACH_WITHIN(part, inst) \
    for (const IrInst *part = (inst), *end_ = ir_skip(inst); part != end_; part = ir_next(part))

// Whether an op's two operands may trade places.
static inline bool ir_commutes(const IrInst *inst) {
    return op_has(inst->op, OP_IS_COMMUTATIVE) && inst->operands[0]->type->kind != TYPE_MATRIX &&
           inst->operands[1]->type->kind != TYPE_MATRIX;
}

// Whether two instructions, neither a region nor a jump, differ at most in their operands.
static inline bool ir_is_same_op(const IrInst *a, const IrInst *b) {
    if (a->op != b->op || a->type != b->type || a->count != b->count) return false;
    return a->op == OP_CALL ? a->callee == b->callee : a->index == b->index;
}

// The comparison that gives the negation of this one, or OP_NONE: with NaN, `!(a < b)` is not `a >= b`.
Op ir_opposite(const IrInst *comparison);

// The variable, global or parameter that a chain of accesses starts from.
IrInst *ir_root(IrInst *pointer);

// The functions that entry points, exports and the CPU section reach, callees before their callers.
typedef Vec(IrFunction *) IrFunctions;
IrFunctions ir_reachable_functions(const IrModule *module, Arena *arena);

// The instruction that makes a value: for a result, its region.
static inline IrInst *maker_of(const IrInst *value) {
    return value->op == OP_RESULT ? value->block->owner : (IrInst *)value;
}

static inline bool is_pointer(const IrInst *value) {
    return value->type->kind == TYPE_POINTER;
}

static inline bool ir_is_in_loop(const IrInst *inst) {
    const IrInst *region = inst->block->owner;
    while (region && region->op != OP_LOOP) region = region->block->owner;
    return region;
}

static inline const char *ir_stage_name(Stage stage) {
    if (stage == STAGE_NONE) return "library";
    return stage == STAGE_COMPUTE ? "compute" : stage == STAGE_FRAGMENT ? "fragment" : "vertex";
}

#endif
