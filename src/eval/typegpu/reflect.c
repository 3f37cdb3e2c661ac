// What code can ask of a schema: its kind, its parts and its memory layout.
#include "eval/typegpu/typegpu.h"

// In a loose struct or array, only a given alignment counts.
static uint32_t loose_align(const Schema *schema) {
    if (schema->align) return schema->align;
    if (!schema->is_loose || schema->format) return 1;
    return loose_align(schema->fields.count && !schema->is_decorated ? schema->fields.items[0].schema : schema->inner);
}

// What `alignmentOf` gives for a loose one looks only one level down.
uint32_t schema_align(const Schema *schema) {
    if (schema->is_decorated) return schema->align ? schema->align : schema_align(schema->inner);
    if (schema->is_short) return 2;
    if (!schema->is_loose || schema->format) return schema->format ? 1 : schema->type->align;
    return larger(1, (schema->fields.count ? schema->fields.items[0].schema : schema->inner)->align);
}

uint32_t field_offset(const Schema *record, uint32_t index, uint32_t end_of_previous) {
    const Schema *field = record->fields.items[index].schema;
    return round_up(end_of_previous, record->is_loose ? loose_align(field) : schema_align(field));
}

uint32_t schema_size(const Schema *schema) {
    if (schema->is_decorated) return schema->size ? schema->size : schema_size(schema->inner);
    if (!schema->is_loose) return schema->type->size;
    if (schema->format || schema->fields.count) return schema->packed_size;
    return round_up(schema_size(schema->inner), loose_align(schema->inner)) * schema->type->count;
}

static bool is_called_loose(const Schema *schema) {
    return schema->is_loose && !schema->is_short;
}

static const char *kind_name(Eval *e, const Schema *schema) {
    const Type *type = schema->type;
    if (schema->is_decorated) return is_called_loose(schema) ? "loose-decorated" : "decorated";
    if (schema->format) return schema->format->text;
    switch (type->kind) {
    case TYPE_STRUCT: return schema->is_loose ? "unstruct" : "struct";
    case TYPE_ARRAY: return is_called_loose(schema) ? "disarray" : "array";
    case TYPE_ATOMIC: return "atomic";
    case TYPE_POINTER: return "ptr";
    case TYPE_VOID: return "void";
    default: break;
    }
    const char *text = type_text(e->context, type);
    return type->kind == TYPE_TEXTURE ? str_terminated(e->arena, (Str){text, (uint32_t)strcspn(text, "<")}) : text;
}

Value field_schemas(Eval *e, const Schema *schema) {
    Object *object = new_own_object(e, OBJECT_PLAIN);
    for (uint32_t i = 0; i < schema->fields.count; i++)
        set_property(e, object, schema->fields.items[i].key, schema_value(schema->fields.items[i].schema));
    return object_value(object);
}

// Code tells the kinds of schema apart by which of these they have.
static Value part_of_schema(Eval *e, Schema *schema, const Atom *key) {
    const Type *type = schema->type;
    TypeKind kind = schema->is_decorated || schema->format ? TYPE_VOID : type->kind;
    bool has_inner = schema->is_decorated || kind == TYPE_ATOMIC || kind == TYPE_POINTER;
    if (atom_is(key, "inner")) return has_inner ? schema_value(schema->inner) : UNDEFINED;
    if (atom_is(key, "propTypes")) return kind == TYPE_STRUCT ? field_schemas(e, schema) : UNDEFINED;
    if (atom_is(key, "elementType")) return kind == TYPE_ARRAY ? schema_value(schema->inner) : UNDEFINED;
    if (atom_is(key, "componentCount")) return kind == TYPE_VECTOR ? number_value(type->count) : UNDEFINED;
    if (atom_is(key, "primitive"))
        return kind == TYPE_VECTOR || kind == TYPE_MATRIX ? schema_value(plain_schema(e, type_scalar_of(type)))
                                                          : UNDEFINED;
    if (!atom_is(key, "elementCount")) return UNSET;
    return kind != TYPE_ARRAY ? UNDEFINED : schema->length ? host_value(schema->length) : number_value(type->count);
}

Value schema_member(Eval *e, Schema *schema, const Atom *key) {
    static const Native NAME = {"$name", rename_definition, 0, NULL};
    const Type *type = schema->type;
    if (atom_is(key, "$name")) return bind_native(e, &NAME, schema_value(schema));
    if (atom_is(key, "type")) return text_value(e, kind_name(e, schema));
    if (atom_is(key, "format") && type->kind == TYPE_TEXTURE && type->texture.format)
        return string_value(type->texture.format);
    Value part = part_of_schema(e, schema, key);
    return part.kind == VALUE_UNSET && type->kind == TYPE_MATRIX ? matrix_member(e, schema, key) : part;
}

static Value measure(Call *call) {
    Eval *e = call->e;
    Schema *schema = need_schema(e, argument(call, 0));
    if (!schema) return failure(e);
    if (call->variant) return number_value(schema_align(schema));
    if (schema->unknown_length) return fail_expecting(e, host_value(schema->unknown_length), "this array's length", "");
    if (schema->type->contents & HOLDS_RUNTIME_ARRAY)
        return fail(e, "give its array a length", "a runtime-sized type has no size");
    return number_value(schema_size(schema));
}

// As in TypeGPU, the order of attributes counts, and what a texture holds does not.
static bool are_equal(Eval *e, const Schema *a, const Schema *b) {
    if (a == b || ++e->steps >= MOST_STEPS) return a == b;
    if (strcmp(kind_name(e, a), kind_name(e, b)) != 0 || a->attributes != b->attributes) return false;
    if (a->is_decorated) return are_equal(e, a->inner, b->inner);
    const Type *x = a->type, *y = b->type;
    bool is_pointer = x->kind == TYPE_POINTER;
    if (is_pointer ? x->pointer.space != y->pointer.space || x->pointer.access != y->pointer.access
                   : x->count != y->count)
        return false;
    for (uint32_t i = 0; i < a->fields.count; i++)
        if (a->fields.items[i].key != b->fields.items[i].key ||
            !are_equal(e, a->fields.items[i].schema, b->fields.items[i].schema))
            return false;
    return !a->inner || are_equal(e, a->inner, b->inner);
}

static Value deep_equal(Call *call) {
    const Schema *a = need_schema(call->e, argument(call, 0)), *b = a ? need_schema(call->e, argument(call, 1)) : NULL;
    if (!b) return failure(call->e);
    Host *length = a == b ? NULL : a->unknown_length ? a->unknown_length : b->unknown_length;
    if (length) return fail_expecting(call->e, host_value(length), "this array's length", "");
    bool is_equal = are_equal(call->e, a, b);
    if (call->e->steps < MOST_STEPS) return boolean_value(is_equal);
    fail_for_limit(call->e);
    return failure(call->e);
}

typedef enum {
    ANY,
    WGSL,
    LOOSE,
    PACKED,
    BUILTIN,
    STRUCT,
    UNSTRUCT,
    ARRAY,
    DISARRAY,
    ATOMIC,
    POINTER,
    DECORATED,
    LOOSE_DECORATED
} Question;

static Value is_of_kind(Call *call) {
    static const char *const KINDS[] = {
        [STRUCT] = "struct", [UNSTRUCT] = "unstruct", [ARRAY] = "array",         [DISARRAY] = "disarray",
        [ATOMIC] = "atomic", [POINTER] = "ptr",       [DECORATED] = "decorated", [LOOSE_DECORATED] = "loose-decorated"};
    Value value = static_argument(call, 0);
    if (value.kind == VALUE_HOST) return fail_expecting(call->e, value, "this schema", "");
    if (value.kind != VALUE_SCHEMA) return boolean_value(false);
    switch ((Question)call->variant) {
    case ANY: return boolean_value(true);
    case WGSL: return boolean_value(!is_called_loose(value.schema));
    case LOOSE: return boolean_value(is_called_loose(value.schema));
    case PACKED: return boolean_value(value.schema->format && !value.schema->is_decorated && !value.schema->is_short);
    case BUILTIN: return boolean_value(value.schema->builtin);
    default: return boolean_value(!strcmp(kind_name(call->e, value.schema), KINDS[call->variant]));
    }
}

static Value matrix_to_array(Call *call) {
    Eval *e = call->e;
    Value columns = get_member(e, argument(call, 0), atom(e, "columns"));
    Values vectors = {0}, numbers = {0};
    if (!list_items(e, columns, &vectors)) return failure(e);
    for (uint32_t i = 0; i < vectors.count; i++)
        if (!list_items(e, vectors.items[i], &numbers)) return failure(e);
    return new_array(e, numbers.items, numbers.count);
}

const Native REFLECTION[] = {
    {"sizeOf", measure, false, NULL},
    {"alignmentOf", measure, true, NULL},
    {"deepEqual", deep_equal, 0, NULL},
    {"matToArray", matrix_to_array, 0, NULL},
    {"isData", is_of_kind, ANY, NULL},
    {"isWgslData", is_of_kind, WGSL, NULL},
    {"isLooseData", is_of_kind, LOOSE, NULL},
    {"isPackedData", is_of_kind, PACKED, NULL},
    {"isBuiltin", is_of_kind, BUILTIN, NULL},
    {"isWgslStruct", is_of_kind, STRUCT, NULL},
    {"isUnstruct", is_of_kind, UNSTRUCT, NULL},
    {"isWgslArray", is_of_kind, ARRAY, NULL},
    {"isDisarray", is_of_kind, DISARRAY, NULL},
    {"isAtomic", is_of_kind, ATOMIC, NULL},
    {"isPtr", is_of_kind, POINTER, NULL},
    {"isDecorated", is_of_kind, DECORATED, NULL},
    {"isLooseDecorated", is_of_kind, LOOSE_DECORATED, NULL},
    {0},
};
