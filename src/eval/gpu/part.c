// The members, elements, components and columns of GPU values.
#include "eval/typegpu/typegpu.h"

#include <math.h>

enum { MOST_PARTS_ASSIGNED = 64 }; // a longer array is overwritten whole through a ref

// The number of components that a name picks, or 0.
static uint32_t read_swizzle(const Atom *key, uint32_t width, uint8_t *components) {
    const char *letters = key->text[0] >= 'w' ? "xyzw" : "rgba";
    if (key->length > 4) return 0;
    for (uint32_t i = 0; i < key->length; i++) {
        for (components[i] = 0; letters[components[i]] != key->text[i];)
            if (++components[i] == width) return 0;
    }
    return key->length;
}

Value fail_for_range(Eval *e, double index, uint32_t count) {
    const char *help = count ? words(e, "the indices go from 0 to %u", count - 1) : "it has no elements";
    return fail(e, help, "the index %s is always out of range", to_string(e, number_value(index))->text);
}

static IrInst *element_index(Eval *e, const Type *type, Value key) {
    Value known = known_scalar(key);
    if (known.kind != VALUE_NUMBER) return to_integer(e, key);
    if (known.number >= 0 && known.number < (type->count ? type->count : 0x1p31) && known.number == trunc(known.number))
        return ir_index(builder(e), (uint32_t)known.number);
    fail_for_range(e, known.number, type->count);
    return NULL;
}

static Value fail_for_member(Eval *e, const Type *type, const Atom *key) {
    Suggestion suggestion = {.wrong = key->text};
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        suggestion_offer(&suggestion, type->members[i].name->text);
    const char *help = "check its spelling";
    if (type->kind == TYPE_VECTOR) help = words(e, "its components are `%.*s`", (int)type->count, "xyzw");
    if (type->kind == TYPE_VECTOR && op_named(key)) help = words(e, "did you mean `std.%s`?", key->text);
    if (type->kind == TYPE_ARRAY) help = "use a `for` loop; an array on the GPU keeps its length";
    if (type->kind == TYPE_MATRIX) help = "read it through `.columns[i]`";
    return fail_for_name(e, &suggestion, help, words(e, "a `%s` has no member `%s`", type_name(e, type), key->text));
}

IrInst *part_index(Eval *e, Value base, Value key) {
    const Type *type = type_of(e, base);
    bool is_list = type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR || base.flags & IS_COLUMNS;
    uint32_t position;
    if (key.kind == VALUE_STRING && key_as_index(key.string, &position)) key = number_value(position);
    if (is_list && key.kind != VALUE_STRING) return element_index(e, type, key);
    const Atom *name = to_string(e, key);
    uint8_t components[4];
    uint32_t count = name && type->kind == TYPE_VECTOR ? read_swizzle(name, type->count, components) : 0;
    int index = count == 1 ? components[0] : name && type->kind == TYPE_STRUCT ? type_find_member(type, name) : -1;
    if (index >= 0) return ir_index(builder(e), (uint32_t)index);
    const char *help = type->kind == TYPE_MATRIX ? "read it through `.columns[i]`" : "use an array of one type";
    if (count)
        fail(e, "assign its components one by one, or a whole new vector", "a swizzle cannot be assigned");
    else if (name)
        fail_for_member(e, type, name);
    else
        fail(e, help, "a `%s` cannot be indexed at run time", type_name(e, type));
    return NULL;
}

static Value read_part(Eval *e, Value base, IrInst *index) {
    if (!index) return failure(e);
    if (base.kind == VALUE_PLACE) return read_pointer(e, ir_access(builder(e), base.inst, index));
    IrInst *whole = to_gpu(e, base);
    Value part = gpu_value(e, whole ? ir_extract(builder(e), whole, index) : NULL);
    if (part.kind == VALUE_GPU && !type_is_scalar(part.inst->type))
        part.flags = base.kind == VALUE_GPU ? base.flags & (IS_FOREIGN | IS_CAST) : is_literal(base) ? 0 : IS_FOREIGN;
    return part;
}

static Value vector_member(Eval *e, Value base, const Type *type, const Atom *key) {
    uint8_t components[4];
    uint32_t count = read_swizzle(key, type->count, components);
    if (count == 1) return read_part(e, base, ir_index(builder(e), components[0]));
    if (!count) return UNSET;
    IrInst *vector = to_gpu(e, base);
    return gpu_value(e, vector ? ir_swizzle(builder(e), vector, components, count) : NULL);
}

static Value own_member(Eval *e, Value base, const Type *type, const Atom *key) {
    int index = type->kind == TYPE_STRUCT ? type_find_member(type, key) : -1;
    if (index >= 0) return read_part(e, base, ir_index(builder(e), (uint32_t)index));
    Value member = type->kind == TYPE_VECTOR ? vector_member(e, base, type, key) : UNSET;
    if (member.kind != VALUE_UNSET) return member;
    if (type->kind == TYPE_MATRIX && !(base.flags & IS_COLUMNS) && atom_is(key, "columns")) {
        base.flags |= IS_COLUMNS;
        return base;
    }
    bool is_list = type->kind == TYPE_ARRAY || literal_kind(e, type) == LITERAL_TUPLE || base.flags & IS_COLUMNS;
    if (atom_is(key, "length") && (is_list || type->kind == TYPE_VECTOR)) return length_of(e, base);
    static const char *const VISITS[] = {"forEach", "reduce", "some", "every", "includes", "indexOf", "at", NULL};
    if (!is_list && !(type->kind == TYPE_VECTOR && atom_is_one_of(key, VISITS))) return UNSET;
    member = find_method(e, ARRAY_METHODS, base, key);
    return member.kind == VALUE_UNSET && e->now.gpu ? find_method(e, GPU_ARRAY_CHANGES, base, key) : member;
}

Value length_of(Eval *e, Value list) {
    const Type *type = type_of(e, list);
    if (type->kind == TYPE_ARRAY && list.kind == VALUE_HOST && e->now.gpu) fix_length(e, list.host, type->count);
    if (type->kind == TYPE_ARRAY && type->override_count) return gpu_value(e, &type->override_count->value);
    return type->count ? number_value(type->count) : as_incidental(e, apply_op(e, OP_ARRAY_LENGTH, &list, 1));
}

// A ref to an object also has that object's members.
Value gpu_member(Eval *e, Value base, const Atom *key) {
    if (base.kind != VALUE_GPU && atom_is(key, "$")) return through_ref(e, base);
    base = through_ref(e, base);
    const Type *type = type_of(e, base);
    uint32_t position;
    if (key_as_index(key, &position)) return gpu_index(e, base, number_value(position));
    Value member = own_member(e, base, type, key);
    bool has_methods = type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX || atom_is(key, "copy");
    if (member.kind == VALUE_UNSET && has_methods && atom_is(key, "kind"))
        return schema_member(e, plain_schema(e, type), atom(e, "type"));
    if (member.kind == VALUE_UNSET && has_methods) member = find_method(e, VECTOR_METHODS, base, key);
    if (member.kind != VALUE_UNSET) return member;
    return type->kind == TYPE_STRUCT ? missing_member(e, base, key) : fail_for_member(e, type, key);
}

Value gpu_index(Eval *e, Value base, Value index) {
    base = through_ref(e, base);
    if (is_object(base, OBJECT_ARRAY) && !base.object->owner && (type_of(e, base) || new_keys(e, base.object))) {
        base = gpu_value(e, read_table(e, base.object));
        base.flags = IS_FOREIGN;
    }
    if (is_literal(base) && holds_identity(e, base) && type_of(e, base)) base = give_identity(e, base, NULL);
    if (base.kind != VALUE_ERROR && !type_of(e, base) && base.kind != VALUE_HOST)
        return fail(e,
                    "keep only numbers, vectors and structs in it, or index it with a constant, as `tgpu.unroll` gives",
                    "%s of this kind cannot be indexed at run time", describe(e, base));
    return need_type(e, &base) ? read_part(e, base, part_index(e, base, index)) : failure(e);
}

static bool is_writable(Eval *e, const IrInst *pointer) {
    if (pointer->type->pointer.access != ACCESS_READ) return true;
    bool is_uniform = pointer->type->pointer.space == SPACE_UNIFORM;
    fail(e, "write to a `.copy()` of it, or make the buffer mutable",
         "this is part of a %s buffer, which a shader cannot write", is_uniform ? "uniform" : "read-only");
    return false;
}

void write_pointer(Eval *e, IrInst *pointer, Value value) {
    if (!is_writable(e, pointer)) return;
    note_stored(e, value, pointee(pointer), !is_loose(e, pointer_value(VALUE_PLACE, pointer)));
    if (pointee(pointer)->is_constructible)
        write_slot(e, pointer, value);
    else if (pointee(pointer)->contents & HOLDS_ATOMIC)
        fail(e, "use `std.atomicStore`", "an atomic cannot be assigned");
    else
        fail(e, "assign its elements one by one", "a `%s` cannot be assigned as a whole",
             type_name(e, pointee(pointer)));
}

static bool holds_objects(const Type *type) {
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        if (type_is_composite(type->members[i].type)) return true;
    return type->kind == TYPE_ARRAY && type->count <= MOST_PARTS_ASSIGNED && type_is_composite(type->element);
}

static void assign_parts(Eval *e, IrInst *pointer, Value value) {
    const Type *type = pointee(pointer);
    Value *parts = arena_array(e->arena, Value, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = type->kind == TYPE_STRUCT ? get_member(e, value, type->members[i].name)
                                             : get_index(e, value, number_value(i));
    for (uint32_t i = 0; i < type->count; i++)
        write_pointer(e, ir_access(builder(e), pointer, ir_index(builder(e), i)), parts[i]);
}

// Through a ref, an object stays the same object, and is given the other's parts.
static void write_ref(Eval *e, IrInst *pointer, Value value) {
    const Type *type = pointee(pointer);
    if (type_is_scalar(type)) {
        write_pointer(e, pointer, value);
        return;
    }
    IrInst *whole = is_writable(e, pointer) ? coerce(e, value, type, COERCE_IMPLICITLY) : NULL;
    if (whole && holds_objects(type))
        assign_parts(e, pointer, value);
    else if (whole)
        ir_store(builder(e), pointer, whole);
}

bool write_part(Eval *e, Value base, Value key, Value value) {
    if (base.kind == VALUE_REF && is_text(key, "$")) {
        write_ref(e, base.inst, value);
        return true;
    }
    if (base.flags & IS_FOREIGN) return false;
    base = give_identity(e, through_ref(e, base), NULL);
    IrInst *index = base.kind == VALUE_ERROR ? NULL : part_index(e, base, key);
    if (index) write_pointer(e, ir_access(builder(e), base.inst, index), value);
    return true;
}
