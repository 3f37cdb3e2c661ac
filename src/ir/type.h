// Types. All but structs are interned, so equal types are the same pointer; a struct is itself alone.
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "base/context.h"

typedef struct Type Type;
typedef struct IrGlobal IrGlobal;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_ABSTRACT_INT, // the abstract types are for constants inside a front end; no operand has one
    TYPE_ABSTRACT_FLOAT,
    TYPE_I32,
    TYPE_U32,
    TYPE_F32,
    TYPE_F16,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_ATOMIC,
    TYPE_POINTER,
    TYPE_SAMPLER,
    TYPE_TEXTURE,
} TypeKind;

typedef enum {
    SPACE_FUNCTION,
    SPACE_PRIVATE,
    SPACE_WORKGROUP,
    SPACE_UNIFORM,
    SPACE_STORAGE,
    SPACE_HANDLE,   // textures and samplers
    SPACE_CONST,    // a named constant
    SPACE_OVERRIDE, // set when the pipeline is made
    SPACE_HOST,     // a value of the app; placement turns it into a uniform or an override
} Space;

// Whether its variables have a group and a binding.
static inline bool space_is_bound(Space space) {
    return space >= SPACE_UNIFORM && space <= SPACE_HANDLE;
}

typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_READ_WRITE = 3 } Access;

typedef enum { TEXTURE_SAMPLED, TEXTURE_DEPTH, TEXTURE_STORAGE, TEXTURE_EXTERNAL } TextureClass;
typedef enum { DIMENSION_1D, DIMENSION_2D, DIMENSION_3D, DIMENSION_CUBE } Dimension;

typedef struct {
    TextureClass class;
    Dimension dimension;
    bool is_array, is_multisampled;
    Access access;      // storage textures only
    const Atom *format; // storage textures only
} TextureShape;

typedef struct {
    const Atom *name;
    const Type *type;
    uint32_t explicit_size, explicit_align; // 0 unless given
    uint32_t offset;                        // filled in by type_struct
    Span span;
} Member;

// Bits of Type.contents, beside `1 << kind`.
enum {
    HOLDS_BOOL = 1 << TYPE_BOOL,
    HOLDS_ABSTRACT = 1 << TYPE_ABSTRACT_INT | 1 << TYPE_ABSTRACT_FLOAT,
    HOLDS_F16 = 1 << TYPE_F16,
    HOLDS_FLOAT = 1 << TYPE_ABSTRACT_FLOAT | 1 << TYPE_F32 | HOLDS_F16,
    HOLDS_INTEGER = 1 << TYPE_ABSTRACT_INT | 1 << TYPE_I32 | 1 << TYPE_U32,
    HOLDS_ATOMIC = 1 << TYPE_ATOMIC,
    HOLDS_HANDLE = 1 << TYPE_SAMPLER | 1 << TYPE_TEXTURE,
    HOLDS_RUNTIME_ARRAY = 1 << (TYPE_TEXTURE + 1),
    HOLDS_OVERRIDE_ARRAY = 1 << (TYPE_TEXTURE + 2),
    HOLDS_NO_DATA = 1 << TYPE_VOID | 1 << TYPE_POINTER | HOLDS_HANDLE,
};

enum { TOO_MANY_SCALARS = 1 << 20 };

struct Type {
    TypeKind kind;
    uint32_t id;           // dense, in order of creation
    uint32_t count;        // components, columns, members or elements; 0 for a runtime- or override-sized array
    uint32_t size, align;  // WGSL's memory layout; a runtime-sized array counts as one element; UINT32_MAX is too large
    uint32_t contents;     // the kinds of this type and of all inside it
    uint32_t depth;        // of composites inside each other: 0 for a scalar
    uint32_t scalar_count; // in all, up to TOO_MANY_SCALARS; 0 for what holds no data
    const Type *element;   // component, column, element, pointee, atomic's integer or texel's scalar
    bool is_constructible;
    union {
        IrGlobal *override_count; // arrays
        bool is_comparison;       // samplers
        TextureShape texture;
        struct {
            Space space;
            Access access;
        } pointer;
        struct {
            Member *members;
            const Atom *name; // a wish: emitters make names unique and legal
            Span span;
            bool keeps_name;     // and its members' names
            bool is_predeclared; // the result of a builtin: never declared, its members never renamed
        };
    };
};

// The types and constants of one compilation, which all its modules share.
typedef struct Types {
    Context *context;
    const struct Types *parent;        // see types_fork
    const Type *scalars[TYPE_F16 + 1]; // by kind, void included
    const Type *vectors[TYPE_F16 + 1][5];
    const struct Constant *indices[16]; // the first few, once made: half of all constants are these
    Map interned, constants, signatures, conversions;
    uint32_t count;
} Types;

// Also tags the atoms of the op table's WGSL names.
void types_init(Types *types, Context *context);

// For a context that is a fork of the parent's: it has all that the parent has, and only reads that.
void types_fork(Types *types, const Types *parent, Context *context);

// As context_copy_tables, and how many bytes that takes.
void types_copy_tables(Types *copy, const Types *original, Arena *arena);
size_t types_table_size(const Types *types);

// The key's slot in one of the tables: the parent's if that has it, or else the fork's own.
#define types_slot(types, table, key) \
    map_slot_over(&(types)->context->arena, &(types)->table, (types)->parent ? &(types)->parent->table : NULL, key)

static inline MapValue *map_slot_over(Arena *arena, Map *map, const Map *under, uint64_t key) {
    MapValue *slot = under ? map_find(under, key) : NULL;
    return slot && slot->pointer ? slot : map_slot(arena, map, key);
}

static inline const Type *type_scalar(const Types *types, TypeKind kind) {
    return types->scalars[kind];
}

const Type *type_vector(Types *types, const Type *scalar, uint32_t count); // the scalar itself for a count of 1
const Type *type_matrix(Types *types, const Type *scalar, uint32_t columns, uint32_t rows);
const Type *type_array(Types *types, const Type *element, uint32_t count);
const Type *type_override_array(Types *types, const Type *element, IrGlobal *count);
const Type *type_atomic(Types *types, const Type *integer);
const Type *type_pointer(Types *types, Space space, Access access, const Type *pointee);
const Type *type_sampler(Types *types, bool is_comparison);
const Type *type_texture(Types *types, TextureShape shape, const Type *texel_scalar);

// Copies the members and lays them out.
Type *type_struct(Types *types, const Atom *name, const Member *members, uint32_t count);

// The structs that `frexp`, `modf` and `atomicCompareExchangeWeak` give for a value of this type, their `element`.
const Type *type_frexp_result(Types *types, const Type *value);
const Type *type_modf_result(Types *types, const Type *value);
const Type *type_exchange_result(Types *types, const Type *value);

// The scalar inside a scalar, vector or matrix; otherwise NULL.
const Type *type_scalar_of(const Type *type);

// The same scalar, vector, matrix, array or result of `frexp` or `modf` around another scalar.
const Type *type_with_scalar(Types *types, const Type *type, const Type *scalar);

// The scalar that type_with_scalar replaces, or NULL.
const Type *type_innermost_scalar(const Type *type);

// With i32 for abstract integers and f32 for abstract floats.
const Type *type_concrete(Types *types, const Type *type);

// Whether WGSL turns the one into the other unasked: they are equal, or `from` is abstract and fits.
bool type_converts(Types *types, const Type *from, const Type *to);

// The type of a vector's, matrix's, array's or struct's part. Only a struct looks at the index.
const Type *type_part(const Type *type, uint32_t index);
int type_find_member(const Type *type, const Atom *name); // or -1
uint32_t type_stride(const Type *array);

// The scalar of a storage texture's texel, or NULL when WGSL has no such format.
const Type *type_of_texel_format(Types *types, const Atom *format);

// WGSL's spelling, for messages.
const char *type_text(Context *context, const Type *type);
const char *space_text(Space space);
const char *access_text(Access access);
const char *dimension_text(Dimension dimension);
const char *texture_text(Arena *arena, TextureShape shape); // without its template list

static inline bool type_is_scalar(const Type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_F16;
}

static inline bool type_is_abstract(const Type *type) {
    return type->contents & HOLDS_ABSTRACT;
}

static inline bool type_is_composite(const Type *type) {
    return type->kind >= TYPE_VECTOR && type->kind <= TYPE_STRUCT;
}

static inline bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

// What a pointer points to; any other type is itself.
static inline const Type *type_held(const Type *type) {
    return type->kind == TYPE_POINTER ? type->element : type;
}

static inline bool type_is_storage_texture(const Type *type) {
    return type->kind == TYPE_TEXTURE && type->texture.class == TEXTURE_STORAGE;
}

// These look at the scalar inside a scalar, vector or matrix, abstract ones included.
static inline bool type_is_float(const Type *type) {
    return type->kind <= TYPE_MATRIX && type->contents & HOLDS_FLOAT;
}

static inline bool type_is_integer(const Type *type) {
    return type->kind <= TYPE_MATRIX && type->contents & HOLDS_INTEGER;
}

static inline bool type_is_bool(const Type *type) {
    return type->kind <= TYPE_MATRIX && type->contents & HOLDS_BOOL;
}

// The number of coordinates that address a texel, without the layer.
static inline uint32_t texture_coordinate_count(TextureShape shape) {
    return shape.dimension == DIMENSION_CUBE ? 3 : (uint32_t)shape.dimension + 1;
}

// 1 for anything but a vector.
static inline uint32_t type_width(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->count : 1;
}

static inline uint64_t round_up(uint64_t size, uint32_t align) {
    return (size + align - 1) / align * align;
}

#endif
