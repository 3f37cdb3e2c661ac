#include "ir/type.h"

#include "ir/ir.h"

static const char *const SCALAR_NAMES[] = {"void", "bool", "abstract-int", "abstract-float",
                                           "i32",  "u32",  "f32",          "f16"};
static const char FREXP_RESULT[] = "__frexp_result", MODF_RESULT[] = "__modf_result";

static uint32_t saturated(uint64_t size) {
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

static void lay_out_members(Type *type) {
    uint64_t end = 0;
    for (Member *member = type->members; member < type->members + type->count; member++) {
        uint32_t align = member->explicit_align ? member->explicit_align : member->type->align;
        member->offset = saturated(round_up(end, align));
        end = (uint64_t)member->offset + (member->explicit_size ? member->explicit_size : member->type->size);
        type->align = larger(type->align, align);
        type->depth = larger(type->depth, member->type->depth + 1);
        type->contents |= member->type->contents;
        type->scalar_count = smaller(type->scalar_count + member->type->scalar_count, TOO_MANY_SCALARS);
    }
    type->size = saturated(round_up(end, type->align));
}

static void lay_out_elements(Type *type) {
    const Type *element = type->element;
    type->size = saturated(round_up(element->size, element->align) * larger(type->count, 1));
    type->align = type->kind != TYPE_VECTOR ? element->align : element->align * (type->count == 2 ? 2 : 4);
    type->depth = element->depth + 1;
    type->contents |= element->contents;
    type->scalar_count = smaller(saturated((uint64_t)type->count * element->scalar_count), TOO_MANY_SCALARS);
    if (!type->count) type->contents |= type->override_count ? HOLDS_OVERRIDE_ARRAY : HOLDS_RUNTIME_ARRAY;
}

static Type *new_type(Types *types, const Type *model) {
    Type *type = arena_copy(&types->context->arena, model, sizeof *model);
    type->id = types->count++;
    type->contents = 1u << type->kind;
    type->scalar_count = type_is_scalar(type);
    type->size = type->align = type->kind == TYPE_F16 ? 2 : type->kind == TYPE_STRUCT ? 1 : 4;
    if (type->kind == TYPE_STRUCT)
        lay_out_members(type);
    else if (type_is_composite(type))
        lay_out_elements(type);
    type->is_constructible =
        !(type->contents & (HOLDS_NO_DATA | HOLDS_ATOMIC | HOLDS_RUNTIME_ARRAY | HOLDS_OVERRIDE_ARRAY));
    return type;
}

// All that tells a type from others of the same kind, element and count.
static uint64_t detail_of(const Type *type) {
    switch (type->kind) {
    case TYPE_ARRAY: return key_of(type->override_count);
    case TYPE_STRUCT: return key_of(type->name);
    case TYPE_POINTER: return type->pointer.space << 2 | type->pointer.access;
    case TYPE_SAMPLER: return type->is_comparison;
    case TYPE_TEXTURE: {
        TextureShape shape = type->texture;
        uint64_t format = shape.format ? shape.format->id : 0;
        return format << 8 | shape.access << 6 | shape.class << 4 | shape.dimension << 2 |
               (unsigned)shape.is_array << 1 | shape.is_multisampled;
    }
    default: return 0;
    }
}

// Where the type that equals the model is kept. Types whose hashes collide take the following keys.
static MapValue *slot_of(Types *types, const Type *model) {
    uint64_t detail = detail_of(model);
    uint64_t hash = hash_mix(hash_mix((uint64_t)model->count << 8 | model->kind, key_of(model->element)), detail);
    for (uint64_t key = hash | 1;; key += 2) {
        MapValue *slot = types_slot(types, interned, key);
        const Type *type = slot->pointer;
        if (!type || (type->kind == model->kind && type->count == model->count && type->element == model->element &&
                      detail_of(type) == detail))
            return slot;
    }
}

static const Type *interned(Types *types, Type model) {
    MapValue *slot = slot_of(types, &model);
    if (!slot->pointer) slot->pointer = new_type(types, &model);
    return slot->pointer;
}

void types_init(Types *types, Context *context) {
    *types = (Types){.context = context};
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_F16; kind++) {
        const Type *scalar = types->scalars[kind] = types->vectors[kind][1] = new_type(types, &(Type){.kind = kind});
        for (uint32_t count = 2; count <= 4 && kind != TYPE_VOID; count++)
            types->vectors[kind][count] =
                new_type(types, &(Type){.kind = TYPE_VECTOR, .count = count, .element = scalar});
    }
    for (Op op = OP_NONE; op < OP_COUNT; op++)
        if (op_has(op, OP_IS_BUILTIN)) atoms_tag(&context->atoms, OPS[op].wgsl, TAG_OP, (uint16_t)op);
}

void types_fork(Types *types, const Types *parent, Context *context) {
    *types = *parent;
    types->context = context;
    types->parent = parent;
    types->interned = types->constants = types->signatures = types->conversions = (Map){0};
}

void types_copy_tables(Types *copy, const Types *original, Arena *arena) {
    *copy = *original;
    map_detach(arena, &copy->interned);
    map_detach(arena, &copy->constants);
    map_detach(arena, &copy->signatures);
}

size_t types_table_size(const Types *types) {
    return map_size(&types->interned) + map_size(&types->constants) + map_size(&types->signatures);
}

const Type *type_vector(Types *types, const Type *scalar, uint32_t count) {
    return types->vectors[scalar->kind][count];
}

const Type *type_matrix(Types *types, const Type *scalar, uint32_t columns, uint32_t rows) {
    return interned(types, (Type){.kind = TYPE_MATRIX, .count = columns, .element = type_vector(types, scalar, rows)});
}

const Type *type_array(Types *types, const Type *element, uint32_t count) {
    return interned(types, (Type){.kind = TYPE_ARRAY, .count = count, .element = element});
}

const Type *type_override_array(Types *types, const Type *element, IrGlobal *count) {
    return interned(types, (Type){.kind = TYPE_ARRAY, .element = element, .override_count = count});
}

const Type *type_atomic(Types *types, const Type *integer) {
    return interned(types, (Type){.kind = TYPE_ATOMIC, .element = integer});
}

const Type *type_pointer(Types *types, Space space, Access access, const Type *pointee) {
    return interned(types, (Type){.kind = TYPE_POINTER, .element = pointee, .pointer = {space, access}});
}

const Type *type_sampler(Types *types, bool is_comparison) {
    return interned(types, (Type){.kind = TYPE_SAMPLER, .is_comparison = is_comparison});
}

const Type *type_texture(Types *types, TextureShape shape, const Type *texel_scalar) {
    if (shape.class != TEXTURE_STORAGE) {
        shape.access = 0;
        shape.format = NULL;
    }
    if (shape.class == TEXTURE_EXTERNAL) shape.dimension = DIMENSION_2D;
    if (shape.class == TEXTURE_DEPTH || shape.class == TEXTURE_EXTERNAL) texel_scalar = type_scalar(types, TYPE_F32);
    return interned(types, (Type){.kind = TYPE_TEXTURE, .element = texel_scalar, .texture = shape});
}

Type *type_struct(Types *types, const Atom *name, const Member *members, uint32_t count) {
    Member *copy = arena_copy(&types->context->arena, members, count * sizeof *members);
    return new_type(types, &(Type){.kind = TYPE_STRUCT, .count = count, .members = copy, .name = name});
}

// A struct of two members, the first of which has the type `value`.
static const Type *result_struct(Types *types, const char *name, const Type *value, const char *first,
                                 const char *second, const Type *second_type) {
    Context *context = types->context;
    Type model = {.kind = TYPE_STRUCT, .count = 2, .element = value, .name = intern_text(context, name)};
    MapValue *slot = slot_of(types, &model);
    if (slot->pointer) return slot->pointer;
    Member members[] = {{.name = intern_text(context, first), .type = value},
                        {.name = intern_text(context, second), .type = second_type}};
    Type *type = slot->pointer = type_struct(types, model.name, members, 2);
    type->element = value;
    type->is_predeclared = true;
    return type;
}

const Type *type_frexp_result(Types *types, const Type *value) {
    const Type *integer = type_scalar(types, type_is_abstract(value) ? TYPE_ABSTRACT_INT : TYPE_I32);
    return result_struct(types, FREXP_RESULT, value, "fract", "exp", type_with_scalar(types, value, integer));
}

const Type *type_modf_result(Types *types, const Type *value) {
    return result_struct(types, MODF_RESULT, value, "fract", "whole", value);
}

const Type *type_exchange_result(Types *types, const Type *value) {
    return result_struct(types, "__atomic_compare_exchange_result", value, "old_value", "exchanged",
                         type_scalar(types, TYPE_BOOL));
}

const Type *type_scalar_of(const Type *type) {
    if (type->kind == TYPE_MATRIX) type = type->element;
    if (type->kind == TYPE_VECTOR) type = type->element;
    return type_is_scalar(type) ? type : NULL;
}

const Type *type_innermost_scalar(const Type *type) {
    while (type_is_composite(type) && type->element) type = type->element;
    return type_is_scalar(type) ? type : NULL;
}

const Type *type_with_scalar(Types *types, const Type *type, const Type *scalar) {
    if (type_is_scalar(type)) return scalar;
    if (type->kind == TYPE_VECTOR) return type_vector(types, scalar, type->count);
    if (!type_is_composite(type) || !type->element) return type;
    const Type *element = type_with_scalar(types, type->element, scalar);
    if (type->kind != TYPE_STRUCT)
        return interned(types, (Type){.kind = type->kind, .count = type->count, .element = element});
    if (atom_is(type->name, FREXP_RESULT)) return type_frexp_result(types, element);
    return atom_is(type->name, MODF_RESULT) ? type_modf_result(types, element) : type;
}

const Type *type_concrete(Types *types, const Type *type) {
    if (!type_is_abstract(type)) return type;
    bool is_float = type->contents & 1 << TYPE_ABSTRACT_FLOAT;
    return type_with_scalar(types, type, type_scalar(types, is_float ? TYPE_F32 : TYPE_I32));
}

bool type_converts(Types *types, const Type *from, const Type *to) {
    if (from == to || !type_is_abstract(from)) return from == to;
    if (type_is_scalar(from))
        return type_is_scalar(to) && (type_is_float(to) || (type_is_integer(to) && type_is_integer(from)));
    const Type *target = type_innermost_scalar(to);
    return target && type_converts(types, type_innermost_scalar(from), target) &&
           type_with_scalar(types, from, target) == to;
}

const Type *type_part(const Type *type, uint32_t index) {
    return type->kind == TYPE_STRUCT ? type->members[index].type : type->element;
}

int type_find_member(const Type *type, const Atom *name) {
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        if (type->members[i].name == name) return (int)i;
    return -1;
}

uint32_t type_stride(const Type *array) {
    return saturated(round_up(array->element->size, array->element->align));
}

const Type *type_of_texel_format(Types *types, const Atom *format) {
    static const char *const FORMATS[] = {
        "r8unorm",    "r8snorm",     "r8uint",      "r8sint",       "rg8unorm",     "rg8snorm",   "rg8uint",
        "rg8sint",    "rgba8unorm",  "rgba8snorm",  "rgba8uint",    "rgba8sint",    "bgra8unorm", "r16unorm",
        "r16snorm",   "r16uint",     "r16sint",     "r16float",     "rg16unorm",    "rg16snorm",  "rg16uint",
        "rg16sint",   "rg16float",   "rgba16unorm", "rgba16snorm",  "rgba16uint",   "rgba16sint", "rgba16float",
        "r32uint",    "r32sint",     "r32float",    "rg32uint",     "rg32sint",     "rg32float",  "rgba32uint",
        "rgba32sint", "rgba32float", "rgb10a2uint", "rgb10a2unorm", "rg11b10ufloat"};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strcmp(format->text, FORMATS[i]) != 0) continue;
        if (!str_ends_with(atom_str(format), "int")) return type_scalar(types, TYPE_F32);
        return type_scalar(types, str_ends_with(atom_str(format), "uint") ? TYPE_U32 : TYPE_I32);
    }
    return NULL;
}

const char *space_text(Space space) {
    static const char *const NAMES[] = {"function", "private", "workgroup", "uniform", "storage",
                                        "handle",   "const",   "override",  "host"};
    return NAMES[space];
}

const char *access_text(Access access) {
    return access == ACCESS_READ ? "read" : access == ACCESS_WRITE ? "write" : "read_write";
}

const char *dimension_text(Dimension dimension) {
    static const char *const NAMES[] = {"1d", "2d", "3d", "cube"};
    return NAMES[dimension];
}

const char *texture_text(Arena *arena, TextureShape shape) {
    if (shape.class == TEXTURE_EXTERNAL) return "texture_external";
    const char *class = shape.class == TEXTURE_DEPTH ? "depth_" : shape.class == TEXTURE_STORAGE ? "storage_" : "";
    return text_format(arena, "texture_%s%s%s%s", class, shape.is_multisampled ? "multisampled_" : "",
                       dimension_text(shape.dimension), shape.is_array ? "_array" : "");
}

static void put_texture(Buffer *out, const Type *type) {
    TextureShape shape = type->texture;
    buffer_text(out, texture_text(out->arena, shape));
    if (shape.class == TEXTURE_SAMPLED) buffer_format(out, "<%s>", SCALAR_NAMES[type->element->kind]);
    if (shape.class == TEXTURE_STORAGE) buffer_format(out, "<%s, %s>", shape.format->text, access_text(shape.access));
}

static void put_scalar_suffix(Buffer *out, const Type *scalar) {
    if (scalar->kind < TYPE_I32)
        buffer_format(out, "<%s>", SCALAR_NAMES[scalar->kind]);
    else
        buffer_char(out, "iufh"[scalar->kind - TYPE_I32]);
}

static void put_type(Buffer *out, const Type *type);

static void put_array(Buffer *out, const Type *type) {
    buffer_text(out, "array<");
    put_type(out, type->element);
    const IrGlobal *count = type->override_count;
    if (type->count) buffer_format(out, ", %u", type->count);
    if (count) buffer_format(out, ", %s", count->name ? count->name->text : "…");
    buffer_char(out, '>');
}

static void put_pointer(Buffer *out, const Type *type) {
    buffer_format(out, "ptr<%s, ", space_text(type->pointer.space));
    put_type(out, type->element);
    if (type->pointer.space == SPACE_STORAGE) buffer_format(out, ", %s", access_text(type->pointer.access));
    buffer_char(out, '>');
}

static void put_type(Buffer *out, const Type *type) {
    switch (type->kind) {
    case TYPE_VECTOR: buffer_format(out, "vec%u", type->count); break;
    case TYPE_MATRIX: buffer_format(out, "mat%ux%u", type->count, type->element->count); break;
    case TYPE_ARRAY: put_array(out, type); break;
    case TYPE_STRUCT: buffer_text(out, type->name ? type->name->text : "struct"); break;
    case TYPE_ATOMIC: buffer_format(out, "atomic<%s>", SCALAR_NAMES[type->element->kind]); break;
    case TYPE_POINTER: put_pointer(out, type); break;
    case TYPE_SAMPLER: buffer_text(out, type->is_comparison ? "sampler_comparison" : "sampler"); break;
    case TYPE_TEXTURE: put_texture(out, type); break;
    default: buffer_text(out, SCALAR_NAMES[type->kind]);
    }
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX) put_scalar_suffix(out, type_scalar_of(type));
}

const char *type_text(Context *context, const Type *type) {
    Buffer out = {.arena = &context->arena};
    put_type(&out, type);
    return buffer_finish(&out).data;
}
