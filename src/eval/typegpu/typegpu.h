// The `typegpu`, `tercet` and `@typegpu/react` modules, which the compiler knows instead of reading them.
#ifndef EVAL_TYPEGPU_TYPEGPU_H
#define EVAL_TYPEGPU_TYPEGPU_H

#include "eval/gpu/gpu.h"
#include "wgsl/wgsl.h"

typedef struct {
    const Atom *key;
    Schema *schema;
} Field;

struct Schema {
    const Type *type;
    Schema *inner; // what a decorated schema decorates, an array's element or a pointer's target
    Vec(Field) fields;
    Host *length;         // of an array, if only the app knows it. The type is then runtime-sized
    Host *unknown_length; // likewise, here or anywhere inside
    const Atom *format;   // a vertex format
    uint32_t packed_size; // of that format, or of a loose struct
    bool is_loose;        // laid out for vertex buffers
    bool is_short;        // `u16` or an array of them: laid out likewise, though TypeGPU does not call it loose
    bool is_decorated, is_named;
    uint64_t attributes;  // a hash of them, in the order in which they were given
    uint32_t size, align; // as given
    int32_t location;     // or -1
    const Atom *builtin;
    const Atom *interpolation;
    bool is_invariant;
};

typedef enum {
    ENTITY_ROOT,   // also a `Configurable`
    ENTITY_BUFFER, // with no usage yet
    ENTITY_TEXTURE,
    ENTITY_BINDING,  // a buffer with a usage, a texture view or a sampler, on its own or in a layout
    ENTITY_VARIABLE, // private or workgroup
    ENTITY_CONSTANT,
    ENTITY_LAYOUT,
    ENTITY_ENTRIES, // `layout.$`
    ENTITY_VERTEX_LAYOUT,
    ENTITY_SLOT,
    ENTITY_ACCESSOR,
    ENTITY_LAZY,
    ENTITY_COMPTIME,
    ENTITY_SHELL,
    ENTITY_FUNCTION, // also an entry function and a renderFn
    ENTITY_SNIPPET,
    ENTITY_DECLARATION,
    ENTITY_PIPELINE,
    ENTITY_DRAFT, // a pipeline that is still being described, in the manner of TypeGPU 0.9
    ENTITY_RESOLUTION,
    ENTITY_ACCESS, // `x.$` and its members as host code sees them, to be read when GPU code gets them
} EntityKind;

// A resource that a stand-in may be.
typedef struct Model {
    const Entity *resource;
    const struct Model *next;
    uint32_t count; // from here on
} Model;

// How often a stand-in is the same resource as another that shares a model with it.
typedef enum { NEVER_ALIKE, SELDOM_ALIKE, MAYBE_ALIKE, MOSTLY_ALIKE } Likeness;

struct Entity {
    EntityKind kind;
    Name name;
    const Node *site;
    Schema *schema;        // what it holds, or a function's result
    Value value;           // its default, initial value, body, descriptor or entries
    Value options;         // a shell's first argument; a root's or a pipeline's receiver, if that is not known
    Value extra_options;   // a shell's second argument; that of `init`
    Value externals;       // from `$uses`
    const Node *uses_site; // that call
    const SlotBinding *bindings;
    Entity *base; // what `.with` was called on; an entry's layout; a usage's buffer

    // Bindings and variables
    Space space;
    Access access;
    Stage visibility;
    bool is_unfilterable;
    int32_t index;         // an entry's binding, or a layout's group; otherwise -1
    Vec(Entity *) entries; // a layout's; a buffer's, by Usage
    Entity *contents;      // a layout's `.$`

    // Stand-ins
    const Model *models;
    Likeness likeness;

    // Functions and shells
    Stage stage;
    bool is_typed;   // has parameter schemas
    bool is_guarded; // a pipeline
    Vec(Schema *) parameters;
};

static inline bool is_entity(Value value, EntityKind kind) {
    return value.kind == VALUE_ENTITY && value.entity->kind == kind;
}

static inline Value entity_value(const Entity *entity) {
    return pointer_value(VALUE_ENTITY, entity);
}

static inline Value schema_value(const Schema *schema) {
    return pointer_value(VALUE_SCHEMA, schema);
}

static inline Value namespace_value(const Namespace *namespace) {
    return pointer_value(VALUE_NAMESPACE, namespace);
}

extern const Namespace DATA, STD, TGPU;
extern const Native ROOT_METHODS[], VECTOR_METHODS[], ATTRIBUTES[], HANDLE_SCHEMAS[], REFLECTION[], GUARDS[];

// module.c
Value native_module(const Atom *specifier); // VALUE_UNSET if it is none

// schema.c

Schema *plain_schema(Eval *e, const Type *type);
Schema *need_schema(Eval *e, Value value); // also takes a function from a length to an array schema
bool is_cpu_pin(Value callee);
void name_schema(Eval *e, Schema *schema, const Atom *name, bool is_kept);
void offer_schemas(Suggestion *suggestion);

// With the lengths that this program's variant gives it. Only the array that ends a storage buffer can stay unknown.
Schema *sized_schema(Eval *e, Schema *schema, bool may_end_unsized);

// attribute.c
Value builtin_schema(Eval *e, const Atom *key); // by TypeGPU's name; VALUE_UNSET if there is none

// vertex.c
Value format_schema(Eval *e, const Atom *key); // VALUE_UNSET if there is none
Value new_vertex_layout(Call *call);

// reflect.c
Value schema_member(Eval *e, Schema *schema, const Atom *key);
uint32_t schema_size(const Schema *schema);
uint32_t schema_align(const Schema *schema);
uint32_t field_offset(const Schema *record, uint32_t index, uint32_t end_of_previous);
Value field_schemas(Eval *e, const Schema *schema); // as an object

// construct.c

typedef enum { IDENTITY, TRANSLATION, SCALING, ROTATION_X, ROTATION_Y, ROTATION_Z } Transform;
Value call_schema(Eval *e, Schema *schema, const Value *arguments, uint32_t count);
Value make_ref(Call *call);
Value matrix_member(Eval *e, Schema *schema, const Atom *key);
Value transform_matrix(Eval *e, Transform transform, uint32_t size, Value by);

// entity.c

Entity *new_entity(Eval *e, EntityKind kind);
Value entity_member(Eval *e, Entity *entity, const Atom *key);
bool list_entity_keys(Eval *e, const Entity *entity, Keys *keys); // false if it has none
Value call_entity(Call *call, Entity *entity);
Value rename_definition(Call *call);
Name *name_of(Value value); // NULL unless it is a definition

// root.c

typedef enum { USAGE_NONE, USAGE_UNIFORM, USAGE_READONLY, USAGE_MUTABLE } Usage;
Entity *extend_root(Eval *e, Value root, EntityKind kind);
Entity *new_binding(Eval *e, Schema *schema, Usage usage);
bool is_plain_root(const Eval *e, const Host *receiver); // known to have no slots bound
Value new_root(Call *call);
Value new_buffer(Call *call);

Value use_buffer(Call *call);
Value create_view(Call *call);

// layout.c
Value new_layout(Call *call);

// draft.c
Value begin_draft(Call *call);
Value draft_member(Eval *e, Entity *draft, const Atom *key);

// slot.c

Value dereference(Eval *e, Value value); // `value.$`
Value unwrap(Eval *e, Value value);
Value defer_access(Eval *e, Value base, const Atom *key);
Value read_access(Eval *e, const Entity *access);
bool write_resource(Eval *e, Value base, Value key, Value value); // false if that is no resource
Value slot_value(Eval *e, const Entity *slot);
Value lazy_value(Eval *e, const Entity *lazy);
Value with_slot(Call *call);
Value bind_unknown_slots(Eval *e, Value root, Value cause); // the root, after code that may have bound any slot
const Entity *stage_slot(Eval *e);
const SlotBinding *bind_slot(Eval *e, const Entity *slot, Value value, const SlotBinding *to);
const SlotBinding *bind_slots(Eval *e, const SlotBinding *added, const SlotBinding *to);
bool reads_hold(Eval *e, const SlotReads *reads); // and then they count as read here too

// Reads what host code left as an access.
static inline Value realize(Eval *e, Value value) {
    return is_entity(value, ENTITY_ACCESS) && e->now.gpu ? read_access(e, value.entity) : value;
}

// stand_in.c

bool is_resource(Value value);                       // that is in no layout
bool are_interchangeable(Eval *e, Value a, Value b); // they give the same shader
Value stand_in_for(Eval *e, const Entity *resource, const Entity *other, Likeness likeness); // `other` may be NULL
Entity *decide_identity(Eval *e, Entity *binding);              // itself, or an earlier one that it is in this variant
const Entity *identity_of(const Eval *e, const Entity *entity); // as that was decided

// resource.c

IrGlobal *resource_global(Eval *e, Entity *resource);
IrInst *constant_global(Eval *e, Entity *constant);
void number_uses(Eval *e, const Node *finished); // NULL for all of this function's
void assign_groups(Eval *e);

// wgsl_text.c

bool has_wgsl_body(Eval *e, const Entity *function);
IrFunction *read_wgsl_function(Eval *e, const Entity *function);
IrFunction *read_wgsl_entry(Eval *e, const Entity *function, const Type *input, const Type *output);
Value read_snippet(Eval *e, const Entity *snippet);
void read_declarations(Eval *e, const Entity *owner);

// io.c

typedef struct Inputs Inputs;
bool builtin_io(Eval *e, const char *key, IrIo *io);
void add_builtin_inputs(Eval *e, Stage stage, IrIos *inputs);
IrIo io_of(Eval *e, const Atom *name, const Schema *schema);
bool list_io_keys(Eval *e, Value record, Keys *keys);
bool list_io(Eval *e, Value record, IrIos *list); // a schema, or an object of them
bool check_io(Eval *e, const IrIos *list, Stage stage, bool is_output);
IrIo *find_io(const IrIos *list, const Atom *name);
void number_locations(IrIos *list, const IrIos *partner);
void flatten_integers(IrIos *varyings);
Value open_inputs(Eval *e, const IrIos *available, Value function);
Value read_input(Eval *e, Object *inputs, const Atom *key);
void list_input_keys(Eval *e, const Object *inputs, Keys *keys);
bool infer_outputs(Eval *e, Stage stage, IrIos *outputs, bool *is_lone);
void return_outputs(Eval *e, IrIos *outputs, bool is_lone);

// differences.c

void warn_of_typegpu(Eval *e, const char *difference);
void compare_choices(Eval *e, const Value *values, uint32_t count); // the arms of `?:`, or the operands of `select`
void compare_field_order(Eval *e, Value literal, const Type *type);

// pipeline.c
void compile_pipeline(Eval *e, const Entity *pipeline);
void compile_entry(Eval *e, Entity *function);

// resolve.c
IrFunction *function_for(Eval *e, Value function);
void compile_item(Eval *e, Value item); // a pipeline, an entry function or any definition
void compile_resolution(Eval *e, const Entity *resolution);

#endif
