// `d.*`: the schemas, and the functions that make more of them.
#include "eval/typegpu/typegpu.h"

static Schema *new_schema(Eval *e, const Type *type) {
    return arena_copy(e->arena, &(Schema){.type = type, .location = -1}, sizeof(Schema));
}

Schema *plain_schema(Eval *e, const Type *type) {
    Schema *schema = map_get(&e->plain_schemas, type);
    if (!schema) map_put(e->arena, &e->plain_schemas, type, schema = new_schema(e, type));
    return schema;
}

void name_schema(Eval *e, Schema *schema, const Atom *name, bool is_kept) {
    if (!schema->fields.count || (schema->is_named && !is_kept)) return;
    schema->is_named = true;
    Type *type = (Type *)schema->type;
    if (type->name == name && type->keeps_name == is_kept) return;
    if (e->options.sharing && type->id < e->options.sharing->type_count) {
        e->options.sharing->is_spoilt = true;
        return;
    }
    type->name = name;
    type->keeps_name = is_kept;
}

static Value maybe_schema(Eval *e, const Schema *schema) {
    return schema ? schema_value(schema) : failure(e);
}

Schema *need_schema(Eval *e, Value value) {
    if (e->now.gpu || e->now.is_settling) value = settle(e, value);
    if (value.kind == VALUE_CLOSURE || value.kind == VALUE_NATIVE)
        value = call_as_host(e, value, UNDEFINED, (Value[]){number_value(0)}, 1);
    if (value.kind == VALUE_SCHEMA) return value.schema;
    fail_expecting(e, value, "this type", "a schema, such as `d.f32`");
    return NULL;
}

static bool is_storable(Eval *e, const Schema *schema, bool may_be_unsized) {
    uint32_t contents = schema->type->contents;
    if (contents & HOLDS_NO_DATA)
        fail(e, "use numbers, vectors, matrices, atomics, structs and arrays", "a `%s` cannot be stored",
             type_name(e, schema->type));
    else if (contents & HOLDS_RUNTIME_ARRAY && !may_be_unsized && !schema->unknown_length)
        fail(e, "give it a length", "only the last member of a struct can be a runtime-sized array");
    else if (schema->type->depth >= MOST_TYPE_DEPTH || schema->type->size == UINT32_MAX)
        fail(e, "make it smaller", "this type is too large or nests too deeply");
    else
        return true;
    return false;
}

static Schema *lay_out_struct(Eval *e, Schema *schema, const Atom *name) {
    Member *members = arena_array(e->arena, Member, schema->fields.count);
    for (uint32_t i = 0; i < schema->fields.count; i++) {
        const Field *field = &schema->fields.items[i];
        members[i] =
            (Member){field->key, field->schema->type, field->schema->size, field->schema->align, 0, e->now.at->span};
        if (schema->is_loose) members[i].explicit_size = members[i].explicit_align = 0;
        if (field->schema->unknown_length) schema->unknown_length = field->schema->unknown_length;
    }
    Type *type = type_struct(e->types, name, members, schema->fields.count);
    type->span = e->now.at->span;
    schema->type = type;
    schema->packed_size = 0;
    for (uint32_t i = 0; schema->is_loose && i < schema->fields.count; i++)
        schema->packed_size =
            field_offset(schema, i, schema->packed_size) + schema_size(schema->fields.items[i].schema);
    return schema;
}

static Schema *struct_schema(Eval *e, Value fields, bool is_loose) {
    Keys keys = {0};
    if (!list_keys(e, fields, &keys)) return NULL;
    if (!keys.count) {
        fail(e, "give it one", "a struct needs a member");
        return NULL;
    }
    Schema *schema = new_schema(e, NULL);
    schema->is_loose = is_loose;
    for (uint32_t i = 0; i < keys.count; i++) {
        Schema *field = need_schema(e, get_member(e, fields, keys.items[i]));
        if (!field || !is_storable(e, field, i == keys.count - 1)) return NULL;
        vec_push(e->arena, &schema->fields, (Field){keys.items[i], field});
    }
    return lay_out_struct(e, schema, atom(e, "Item"));
}

static Value make_struct(Call *call) {
    return maybe_schema(call->e, struct_schema(call->e, argument(call, 0), call->variant));
}

static Schema *array_schema(Eval *e, Schema *element, Value length, bool is_loose) {
    uint32_t count = 0;
    if (length.kind != VALUE_HOST && !as_count(length, &count)) {
        if (is_gpu(length)) {
            fail(e, "use a constant, or `tgpu.comptime`", "an array's length must be known at build time");
            return NULL;
        }
        fail_expecting(e, length, "an array's length", "a whole number");
        return NULL;
    }
    Schema *schema = new_schema(e, type_array(e->types, element->type, count));
    schema->inner = element;
    schema->is_loose = is_loose || element->is_loose;
    schema->is_short = !is_loose && element->is_short;
    schema->length = length.kind == VALUE_HOST ? length.host : NULL;
    schema->unknown_length = element->unknown_length ? element->unknown_length : schema->length;
    return schema;
}

static Value finish_array(Call *call) {
    return maybe_schema(call->e,
                        array_schema(call->e, call->receiver.schema, known_scalar(argument(call, 0)), call->variant));
}

static Value make_array(Call *call) {
    static const Native PARTIAL[] = {{"arrayOf", finish_array, false, NULL}, {"disarrayOf", finish_array, true, NULL}};
    Eval *e = call->e;
    Schema *element = need_schema(e, argument(call, 0));
    if (!element || !is_storable(e, element, false)) return failure(e);
    if (!call->variant && (element->size || element->align))
        return fail(e, "wrap it in a `d.struct`", "an array's element cannot be given a size or an alignment");
    Value length = known_scalar(argument(call, 1));
    if (length.kind == VALUE_UNDEFINED) return bind_native(e, &PARTIAL[call->variant], schema_value(element));
    return maybe_schema(e, array_schema(e, element, length, call->variant));
}

static Schema *sized_array(Eval *e, const Schema *array, bool may_stay_unsized) {
    Value length =
        !array->length || may_stay_unsized ? number_value(array->type->count) : settle(e, host_value(array->length));
    if (length.kind == VALUE_HOST) {
        fail_expecting(e, length, "this array's length", "");
        return NULL;
    }
    Schema *element = sized_schema(e, array->inner, false);
    return element ? array_schema(e, element, length, array->is_loose) : NULL;
}

static Schema *size_fields(Eval *e, Schema *copy, bool may_end_unsized) {
    const Type *old = copy->type;
    uint32_t count = copy->fields.count;
    Field *fields = copy->fields.items = arena_copy(e->arena, copy->fields.items, count * sizeof(Field));
    for (uint32_t i = 0; i < count; i++)
        if (!(fields[i].schema = sized_schema(e, fields[i].schema, may_end_unsized && i == count - 1))) return NULL;
    lay_out_struct(e, copy, old->name);
    ((Type *)copy->type)->keeps_name = old->keeps_name;
    return copy;
}

static Schema *rebuild(Eval *e, const Schema *schema, bool may_end_unsized) {
    if (!schema->is_decorated && schema->type->kind == TYPE_ARRAY) return sized_array(e, schema, may_end_unsized);
    Schema *sized = arena_copy(e->arena, schema, sizeof *schema);
    sized->unknown_length = NULL;
    if (!schema->is_decorated) return size_fields(e, sized, may_end_unsized);
    if (!(sized->inner = sized_schema(e, schema->inner, may_end_unsized))) return NULL;
    sized->type = sized->inner->type;
    return sized;
}

Schema *sized_schema(Eval *e, Schema *schema, bool may_end_unsized) {
    if (!schema->unknown_length || !e->now.gpu) return schema;
    const void *key = may_end_unsized ? (const void *)&schema->length : schema;
    Schema *sized = map_get(&e->program->globals, key);
    if (!sized && (sized = rebuild(e, schema, may_end_unsized))) map_put(e->arena, &e->program->globals, key, sized);
    return sized;
}

static Value wrapped(Eval *e, const Type *type, Schema *inner) {
    Schema *schema = new_schema(e, type);
    schema->inner = inner;
    return schema_value(schema);
}

static Value make_atomic(Call *call) {
    Eval *e = call->e;
    Schema *inner = need_schema(e, argument(call, 0));
    if (!inner) return failure(e);
    if (inner->type->kind != TYPE_I32 && inner->type->kind != TYPE_U32)
        return fail(e, "use `d.i32` or `d.u32`", "an atomic holds an integer");
    return wrapped(e, type_atomic(e->types, inner->type), inner);
}

static Value make_pointer(Call *call) {
    Eval *e = call->e;
    Space space = (Space)call->variant;
    Schema *inner = need_schema(e, argument(call, 0));
    if (!inner || space == SPACE_HANDLE) return maybe_schema(e, inner);
    Value access = argument(call, 1);
    bool is_read_only = space == SPACE_UNIFORM || (space == SPACE_STORAGE && !is_text(access, "read-write"));
    return wrapped(e, type_pointer(e->types, space, is_read_only ? ACCESS_READ : ACCESS_READ_WRITE, inner->type),
                   inner);
}

static const Native FUNCTIONS[] = {
    {"struct", make_struct, false, NULL},
    {"unstruct", make_struct, true, NULL},
    {"arrayOf", make_array, false, NULL},
    {"disarrayOf", make_array, true, NULL},
    {"atomic", make_atomic, 0, NULL},
    {"ref", make_ref, 0, NULL},
    {"ptrFn", make_pointer, SPACE_FUNCTION, NULL},
    {"ptrPrivate", make_pointer, SPACE_PRIVATE, NULL},
    {"ptrWorkgroup", make_pointer, SPACE_WORKGROUP, NULL},
    {"ptrStorage", make_pointer, SPACE_STORAGE, NULL},
    {"ptrUniform", make_pointer, SPACE_UNIFORM, NULL},
    {"ptrHandle", make_pointer, SPACE_HANDLE, NULL},
    {0},
};

static const struct {
    const char *name;
    TypeKind scalar;
    uint8_t rows, columns;
} TYPES[] = {
    {"f32", TYPE_F32, 1, 1},     {"vec2f", TYPE_F32, 2, 1},   {"vec3f", TYPE_F32, 3, 1},   {"vec4f", TYPE_F32, 4, 1},
    {"u32", TYPE_U32, 1, 1},     {"vec2u", TYPE_U32, 2, 1},   {"vec3u", TYPE_U32, 3, 1},   {"vec4u", TYPE_U32, 4, 1},
    {"i32", TYPE_I32, 1, 1},     {"vec2i", TYPE_I32, 2, 1},   {"vec3i", TYPE_I32, 3, 1},   {"vec4i", TYPE_I32, 4, 1},
    {"f16", TYPE_F16, 1, 1},     {"vec2h", TYPE_F16, 2, 1},   {"vec3h", TYPE_F16, 3, 1},   {"vec4h", TYPE_F16, 4, 1},
    {"bool", TYPE_BOOL, 1, 1},   {"vec2b", TYPE_BOOL, 2, 1},  {"vec3b", TYPE_BOOL, 3, 1},  {"vec4b", TYPE_BOOL, 4, 1},
    {"mat2x2f", TYPE_F32, 2, 2}, {"mat3x3f", TYPE_F32, 3, 3}, {"mat4x4f", TYPE_F32, 4, 4}, {"Void", TYPE_VOID, 1, 1},
};

static const Native *const OTHER_TABLES[] = {ATTRIBUTES, HANDLE_SCHEMAS, REFLECTION};

void offer_schemas(Suggestion *suggestion) {
    for (size_t i = 0; i < COUNT_OF(OTHER_TABLES); i++)
        for (const Native *native = OTHER_TABLES[i]; native->name; native++) suggestion_offer(suggestion, native->name);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) suggestion_offer(suggestion, TYPES[i].name);
}

static Value data_member(Eval *e, const Atom *key) {
    static const Namespace BUILTINS = {"d.builtin", NULL, builtin_schema, NULL};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (!atom_is(key, TYPES[i].name)) continue;
        const Type *part = scalar(e, TYPES[i].scalar);
        if (TYPES[i].columns > 1)
            return schema_value(plain_schema(e, type_matrix(e->types, part, TYPES[i].columns, TYPES[i].rows)));
        return schema_value(plain_schema(e, TYPES[i].rows > 1 ? type_vector(e->types, part, TYPES[i].rows) : part));
    }
    if (atom_is(key, "builtin")) return namespace_value(&BUILTINS);
    Value member = format_schema(e, key);
    for (size_t i = 0; i < COUNT_OF(OTHER_TABLES) && member.kind == VALUE_UNSET; i++)
        member = find_native(e, OTHER_TABLES[i], key);
    return member;
}

const Namespace DATA = {"d", FUNCTIONS, data_member, NULL};
