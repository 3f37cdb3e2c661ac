// The GPU types of JavaScript values, and how two of them meet.
//
// A literal without a schema gets a struct that is made for it and shared by all of the same shape. So does an array
// whose elements differ in type: a tuple.
#include "eval/typegpu/typegpu.h"

enum {
    MOST_LITERAL_DEPTH = 12, // a deeper one stays with the compiler
    MOST_PARTS_RETYPED = 64,
};

LiteralKind literal_kind(Eval *e, const Type *type) {
    const MapValue *kind = type->kind == TYPE_STRUCT ? map_find(&e->literal_kinds, key_of(type)) : NULL;
    return kind ? (LiteralKind)kind->number : LITERAL_NONE;
}

static bool has_members(const Type *type, const Member *members, uint32_t count) {
    for (uint32_t i = 0; i < count && type->count == count; i++)
        if (type->members[i].name != members[i].name || type->members[i].type != members[i].type) return false;
    return type->count == count;
}

static const Type *literal_struct(Eval *e, LiteralKind kind, const Member *members, uint32_t count) {
    uint64_t hash = kind;
    for (uint32_t i = 0; i < count; i++) hash = hash_mix(hash_mix(hash, members[i].name->id), members[i].type->id);
    for (hash |= 1;; hash += 2) {
        MapValue *known = map_slot(e->arena, &e->literal_structs, hash);
        if (!known->pointer) {
            known->pointer = type_struct(e->types, atom(e, kind == LITERAL_TUPLE ? "Tuple" : "Record"), members, count);
            map_slot(e->arena, &e->literal_kinds, key_of(known->pointer))->number = kind;
        }
        if (has_members(known->pointer, members, count) && literal_kind(e, known->pointer) == kind)
            return known->pointer;
    }
}

static Member *copy_members(Eval *e, const Type *type) {
    return arena_copy(e->arena, type->members, type->count * sizeof(Member));
}

const Type *with_part(Eval *e, const Type *composite, uint32_t index, const Type *part) {
    if (composite->kind == TYPE_ARRAY) return type_array(e->types, part, composite->count);
    Member *members = copy_members(e, composite);
    members[index].type = part;
    return literal_struct(e, literal_kind(e, composite), members, composite->count);
}

const Type *concrete_as(Eval *e, const Type *type, TypeKind integer) {
    if (!type_is_abstract(type)) return type;
    if (type_is_scalar(type)) return scalar(e, type->kind == TYPE_ABSTRACT_INT ? integer : TYPE_F32);
    if (type->kind == TYPE_ARRAY) return type_array(e->types, concrete_as(e, type->element, integer), type->count);
    Member *members = copy_members(e, type);
    for (uint32_t i = 0; i < type->count; i++) members[i].type = concrete_as(e, members[i].type, integer);
    return literal_struct(e, literal_kind(e, type), members, type->count);
}

// A whole number that both integer types hold is abstract, and takes the type of what it meets.
static const Type *number_type(Eval *e, double number) {
    bool is_integer = number >= -0x1p31 && number < 0x1p32 && number == (double)(int64_t)number;
    if (!is_integer) return scalar(e, TYPE_ABSTRACT_FLOAT);
    return scalar(e, number < 0 ? TYPE_I32 : number < 0x1p31 ? TYPE_ABSTRACT_INT : TYPE_U32);
}

static const Type *part_type_of(Eval *e, Value value) {
    const Type *type = value.kind == VALUE_REF ? NULL : type_of(e, value);
    return type && (type->is_constructible || type_is_abstract(type)) ? type : NULL;
}

static const Type *tuple_type(Eval *e, Object *array) {
    Member *members = arena_array(e->arena, Member, array->items.count);
    for (uint32_t i = 0; i < array->items.count; i++) {
        members[i] = (Member){.name = index_key(e, i), .type = part_type_of(e, read_item(e, array, i))};
        if (!members[i].type) return NULL;
    }
    return literal_struct(e, LITERAL_TUPLE, members, array->items.count);
}

static const Type *array_type(Eval *e, Object *array) {
    if (!array->items.count || changing_property(e, array, atom(e, "length"))) return NULL;
    const Type *element = array->element;
    for (uint32_t i = 0; !array->element && i < array->items.count; i++) {
        const Type *item = part_type_of(e, read_item(e, array, i));
        if (!item) return NULL;
        bool mixes_kinds = i && type_is_bool(element) != type_is_bool(item);
        element = i ? join_types(e, element, item) : item;
        if (!element || mixes_kinds) return tuple_type(e, array);
    }
    return type_array(e->types, element, array->items.count);
}

static const Type *record_type(Eval *e, Object *object) {
    uint32_t count = object->properties.count;
    if (!count || object->prototype || object->unknown_rest) return NULL;
    Member *members = arena_array(e->arena, Member, count);
    for (uint32_t i = 0; i < count; i++) {
        const Property *property = &object->properties.items[i];
        members[i].name = property->key;
        members[i].type = property->is_getter ? NULL : part_type_of(e, read_property(e, object, property->key));
        if (!members[i].type) return NULL;
    }
    return literal_struct(e, LITERAL_RECORD, members, count);
}

static const Type *type_of_parts(Eval *e, Object *object) {
    if (e->depth >= MOST_DEPTH || ++e->steps >= MOST_STEPS) return NULL;
    e->depth += OBJECT_DEPTH_COST;
    e->steps += object->properties.count;
    object->is_busy = true;
    const Type *type = object->kind == OBJECT_ARRAY ? array_type(e, object) : record_type(e, object);
    object->is_busy = false;
    e->depth -= OBJECT_DEPTH_COST;
    return type && type->depth <= MOST_LITERAL_DEPTH ? type : NULL;
}

// Each read of a member of a host value asks for the type of the whole.
static const Type *remembered_type(Eval *e, Object *object) {
    const MapValue *known = map_find(&e->program->object_types, key_of(object));
    const Type *type = known ? known->pointer : type_of_parts(e, object);
    map_put(e->arena, &e->program->object_types, object, type);
    return type;
}

static const Type *object_type(Eval *e, Object *object) {
    if (object->constant) return object->constant->type;
    if (object->schema) return object->schema->type;
    if (object->type) return object->type;
    if (object->is_busy || object->is_pinned || (object->kind != OBJECT_ARRAY && object->kind != OBJECT_PLAIN))
        return NULL;
    if (object->owner) return object->type = type_of_parts(e, object);
    bool is_large = object->properties.count + object->items.count > MOST_PARTS_RETYPED;
    return is_large && e->now.gpu ? remembered_type(e, object) : type_of_parts(e, object);
}

const Type *type_outside_gpu(Eval *e, Value value) {
    switch (value.kind) {
    case VALUE_BOOLEAN: return scalar(e, TYPE_BOOL);
    case VALUE_NUMBER: return number_type(e, value.number);
    case VALUE_HOST: return host_type(e, value.host);
    case VALUE_OBJECT: return object_type(e, value.object);
    default: return NULL;
    }
}

static const Type *join_scalars(Eval *e, const Type *a, const Type *b) {
    static const uint8_t RANKS[] = {[TYPE_BOOL] = 0, [TYPE_ABSTRACT_INT] = 1,   [TYPE_U32] = 2, [TYPE_I32] = 3,
                                    [TYPE_F16] = 5,  [TYPE_ABSTRACT_FLOAT] = 4, [TYPE_F32] = 6};
    const Type *low = RANKS[a->kind] < RANKS[b->kind] ? a : b, *high = low == a ? b : a;
    bool meets_integer = low->kind == TYPE_I32 || low->kind == TYPE_U32;
    return high->kind == TYPE_ABSTRACT_FLOAT && meets_integer ? scalar(e, TYPE_F32) : high;
}

// Structs with the same members meet in the one that has a schema.
static const Type *join_structs(Eval *e, const Type *a, const Type *b) {
    Member *members = copy_members(e, a);
    for (uint32_t i = 0; i < a->count; i++) {
        int other = type_find_member(b, members[i].name);
        members[i].type = other < 0 ? NULL : join_types(e, members[i].type, b->members[other].type);
        if (!members[i].type) return NULL;
    }
    if (!literal_kind(e, a) || !literal_kind(e, b)) return literal_kind(e, a) ? b : a;
    return literal_struct(e, literal_kind(e, a), members, a->count);
}

const Type *join_types(Eval *e, const Type *a, const Type *b) {
    if (a == b) return a;
    if (type_is_scalar(a) && type_is_scalar(b)) return join_scalars(e, a, b);
    if (a->kind != b->kind || a->count != b->count || !type_is_composite(a)) return NULL;
    if (a->kind == TYPE_STRUCT) return join_structs(e, a, b);
    const Type *element = join_types(e, a->element, b->element);
    if (!element) return NULL;
    return a->kind == TYPE_ARRAY ? type_array(e->types, element, a->count)
                                 : type_with_scalar(e->types, a, type_scalar_of(element));
}

const char *type_name(Eval *e, const Type *type) {
    if (type_is_scalar(type) && type_is_abstract(type)) return "number";
    if (!literal_kind(e, type)) return type_text(e->context, concrete(e, type));
    Buffer text = {.arena = e->arena};
    for (uint32_t i = 0; i < type->count; i++)
        buffer_format(&text, "%s %s: %s", i ? "," : "{", type->members[i].name->text,
                      type_name(e, type->members[i].type));
    buffer_text(&text, " }");
    return buffer_finish(&text).data;
}
