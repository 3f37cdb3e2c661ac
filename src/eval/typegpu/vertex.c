// Vertex formats and vertex layouts.
#include "eval/typegpu/typegpu.h"

static const struct {
    const char *prefix;
    TypeKind scalar;
    uint8_t bytes;
} FORMATS[] = {
    {"float32", TYPE_F32, 4}, {"uint32", TYPE_U32, 4}, {"sint32", TYPE_I32, 4},  {"float16", TYPE_F32, 2},
    {"uint16", TYPE_U32, 2},  {"sint16", TYPE_I32, 2}, {"unorm16", TYPE_F32, 2}, {"snorm16", TYPE_F32, 2},
    {"uint8", TYPE_U32, 1},   {"sint8", TYPE_I32, 1},  {"unorm8", TYPE_F32, 1},  {"snorm8", TYPE_F32, 1},
};

static Value packed_schema(Eval *e, const char *format, TypeKind kind, uint32_t width, uint32_t size) {
    Schema *schema = arena_new(e->arena, Schema);
    *schema =
        (Schema){.type = type_vector(e->types, scalar(e, kind), width), .format = atom(e, format), .location = -1};
    schema->is_loose = true;
    schema->is_short = atom_is(schema->format, "u16");
    schema->packed_size = size;
    return schema_value(schema);
}

Value format_schema(Eval *e, const Atom *key) {
    if (atom_is(key, "unorm10_10_10_2") || atom_is(key, "unorm10-10-10-2"))
        return packed_schema(e, "unorm10-10-10-2", TYPE_F32, 4, 4);
    if (atom_is(key, "unorm8x4_bgra") || atom_is(key, "unorm8x4-bgra"))
        return packed_schema(e, "unorm8x4-bgra", TYPE_F32, 4, 4);
    if (atom_is(key, "u16")) return packed_schema(e, "u16", TYPE_U32, 1, 2);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (!str_starts_with(atom_str(key), FORMATS[i].prefix)) continue;
        const char *rest = key->text + strlen(FORMATS[i].prefix);
        uint32_t width = !*rest                                                           ? 1
                         : rest[0] == 'x' && rest[1] >= '2' && rest[1] <= '4' && !rest[2] ? (uint32_t)(rest[1] - '0')
                                                                                          : 0;
        if (width && (width != 3 || FORMATS[i].bytes == 4))
            return packed_schema(e, key->text, FORMATS[i].scalar, width, width * FORMATS[i].bytes);
    }
    return UNSET;
}

static const Atom *default_format(Eval *e, const Type *type) {
    static const char *const NAMES[] = {
        [TYPE_I32] = "sint32", [TYPE_U32] = "uint32", [TYPE_F32] = "float32", [TYPE_F16] = "float16"};
    if ((!type_is_scalar(type) && type->kind != TYPE_VECTOR) || type_is_bool(type)) return NULL;
    const char *name = NAMES[type_scalar_of(type)->kind];
    return atom(e, type->kind == TYPE_VECTOR ? text_format(e->arena, "%sx%u", name, type->count) : name);
}

static Value attributes_of(Eval *e, const Schema *schema, Value step_mode, uint32_t offset) {
    Object *object = new_own_object(e, OBJECT_PLAIN);
    for (uint32_t i = 0; i < schema->fields.count; i++) {
        const Field *field = &schema->fields.items[i];
        offset = field_offset(schema, i, offset);
        set_property(e, object, field->key, attributes_of(e, field->schema, step_mode, offset));
        offset += schema_size(field->schema);
    }
    if (schema->fields.count) return object_value(object);
    const Atom *format = schema->format ? schema->format : default_format(e, schema->type);
    if (!format)
        return fail(e, "use numbers and vectors", "a `%s` cannot be a vertex attribute", type_name(e, schema->type));
    set_property(e, object, atom(e, "format"), string_value(format));
    set_property(e, object, atom(e, "offset"), number_value(offset));
    set_property(e, object, atom(e, "stepMode"), step_mode);
    return object_value(object);
}

Value new_vertex_layout(Call *call) {
    Eval *e = call->e;
    Schema *array = need_schema(e, argument(call, 0));
    if (!array) return failure(e);
    if (array->type->kind != TYPE_ARRAY)
        return fail(e, "use `d.arrayOf(…)` or `d.disarrayOf(…)`", "a vertex layout needs an array schema");
    Value step_mode = is_nullish(argument(call, 1)) ? text_value(e, "vertex") : argument(call, 1);
    Object *members = new_own_object(e, OBJECT_PLAIN);
    set_property(e, members, atom(e, "attrib"), attributes_of(e, array->inner, step_mode, 0));
    set_property(e, members, atom(e, "schemaForCount"), argument(call, 0));
    set_property(e, members, atom(e, "stepMode"), step_mode);
    set_property(e, members, atom(e, "stride"), number_value(round_up(schema_size(array->inner), schema_align(array))));
    Entity *layout = new_entity(e, ENTITY_VERTEX_LAYOUT);
    layout->value = object_value(members);
    return entity_value(layout);
}
