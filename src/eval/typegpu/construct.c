// Calling a schema: casts, constructors and copies. Also `d.ref`, and the matrices of simple transforms.
#include "eval/typegpu/typegpu.h"

static IrInst *wrong_count(Eval *e, const Type *type, uint32_t given) {
    uint32_t wanted = type->count * type_width(type->element);
    fail(e, "give it that many, in numbers and vectors", "a `%s` has %u components, but this gives %u",
         type_name(e, type), wanted, given);
    return NULL;
}

static IrInst *component_part(Eval *e, Value value, const Type *component, uint32_t untyped_width) {
    if (e->now.gpu) value = settle_unless_data(e, value);
    const Type *given = type_of(e, value);
    uint32_t width = given && !is_object(value, OBJECT_ARRAY) ? type_width(given)
                     : value.kind == VALUE_HOST               ? untyped_width
                                                              : 1;
    return coerce(e, value, type_vector(e->types, component, width), COERCE_EXPLICITLY);
}

static IrInst *construct_vector(Eval *e, const Type *type, const Value *arguments, uint32_t count) {
    IrInst *parts[4];
    uint32_t components = 0;
    if (count > type->count) return wrong_count(e, type, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!(parts[i] = component_part(e, arguments[i], type->element, count == 1 ? type->count : 1))) return NULL;
        components += type_width(parts[i]->type);
    }
    if (parts[0]->type == type && count == 1) return parts[0];
    return components == 1 || components == type->count ? ir_construct(builder(e), type, parts, count)
                                                        : wrong_count(e, type, components);
}

static IrInst *construct_matrix(Eval *e, const Type *type, const Value *arguments, uint32_t count) {
    if (count == 1) return coerce(e, arguments[0], type, COERCE_EXPLICITLY);
    uint32_t total = type->count * type->element->count;
    if (count != type->count && count != total) return wrong_count(e, type, count);
    IrInst *parts[16];
    const Type *part = count == total ? type_scalar_of(type) : type->element;
    for (uint32_t i = 0; i < count; i++)
        if (!(parts[i] = coerce(e, arguments[i], part, COERCE_EXPLICITLY))) return NULL;
    return ir_construct(builder(e), type, parts, count);
}

// Host code keeps a struct or an array as an object, of which some parts may be static and others not.
static Value copy_for_host(Eval *e, Schema *schema, Value source) {
    const Type *type = schema->type;
    Values items = {0};
    if (source.kind == VALUE_HOST) return typed_host(e, type, source);
    if (schema->unknown_length) return typed_host(e, type, host_value(schema->unknown_length));
    if (type->kind == TYPE_ARRAY && source.kind != VALUE_UNDEFINED && !list_items(e, source, &items)) return failure(e);
    if (type->count > MOST_ITEMS || (items.count && items.count != type->count))
        return fail(e, NULL, "this array has the wrong length");
    Object *object = new_object(e, type->kind == TYPE_ARRAY ? OBJECT_ARRAY : OBJECT_PLAIN);
    object->schema = schema;
    for (uint32_t i = 0; i < type->count && e->steps < MOST_STEPS; i++) {
        const Field *field = schema->fields.count ? &schema->fields.items[i] : NULL;
        Value part = source.kind == VALUE_UNDEFINED ? source
                     : field                        ? get_member(e, source, field->key)
                                                    : items.items[i];
        part = call_schema(e, field ? field->schema : schema->inner, &part, 1);
        e->steps += part.kind == VALUE_OBJECT ? OBJECT_STEPS : 1;
        if (field)
            set_property(e, object, field->key, part);
        else
            vec_push(e->arena, &object->items, part);
    }
    return object_value(object);
}

static IrInst *construct_value(Eval *e, const Type *type, const Value *arguments, uint32_t count) {
    if (!count || (count == 1 && arguments[0].kind == VALUE_UNDEFINED)) return ir_zero(builder(e), type);
    if (type->kind == TYPE_VECTOR) return construct_vector(e, type, arguments, count);
    if (type->kind == TYPE_MATRIX) return construct_matrix(e, type, arguments, count);
    return coerce(e, arguments[0], type, COERCE_EXPLICITLY);
}

Value call_schema(Eval *e, Schema *schema, const Value *arguments, uint32_t count) {
    if (schema->is_decorated || (schema->type->kind == TYPE_ATOMIC && !e->now.gpu))
        return call_schema(e, schema->inner, arguments, count);
    if (!(schema = sized_schema(e, schema, false))) return failure(e);
    const Type *type = schema->type;
    if (!e->now.gpu && (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY))
        return copy_for_host(e, schema, count ? arguments[0] : UNDEFINED);
    if (!type->is_constructible)
        return fail(e, "use it in a buffer or a variable instead", "a `%s` cannot be made by a call",
                    type_name(e, type));
    Value value = gpu_value(e, construct_value(e, type, arguments, count));
    if (value.kind == VALUE_GPU) value.flags = IS_CAST;
    return publish(e, value);
}

Value make_ref(Call *call) {
    Eval *e = call->e;
    Value value = argument(call, 0);
    if (!e->now.gpu) return fail(e, NULL, "a ref is made only by the app");
    if (value.kind == VALUE_NUMBER && value.flags & IS_FRACTION)
        value = gpu_value(e, coerce(e, value, scalar(e, TYPE_F32), COERCE_QUIETLY));
    if (value.kind == VALUE_ERROR) return value;
    IrInst *pointer = value.kind == VALUE_PLACE || value.kind == VALUE_REF ? value.inst : new_gpu_object(e, value);
    return pointer ? pointer_value(VALUE_REF, pointer) : POISON;
}

static bool place_rotation(Eval *e, IrInst **cells, Transform transform, Value angle) {
    const Type *real = scalar(e, TYPE_F32);
    IrInst *cosine = coerce(e, apply_op(e, OP_COS, &angle, 1), real, COERCE_QUIETLY);
    IrInst *sine = cosine ? coerce(e, apply_op(e, OP_SIN, &angle, 1), real, COERCE_QUIETLY) : NULL;
    if (!sine) return false;
    size_t from = (transform - ROTATION_X + 1) % 3, to = (from + 1) % 3;
    cells[from * 4 + from] = cells[to * 4 + to] = cosine;
    cells[from * 4 + to] = sine;
    cells[to * 4 + from] = ir_unary(builder(e), OP_NEGATE, sine);
    return true;
}

static bool place_vector(Eval *e, IrInst **cells, Transform transform, Value by) {
    IrInst *vector = coerce(e, by, type_vector(e->types, scalar(e, TYPE_F32), 3), COERCE_QUIETLY);
    for (uint32_t i = 0; vector && i < 3; i++)
        cells[transform == SCALING ? i * 5 : 12 + i] = ir_extract(builder(e), vector, ir_index(builder(e), i));
    return vector;
}

Value transform_matrix(Eval *e, Transform transform, uint32_t size, Value by) {
    IrInst *cells[16];
    for (uint32_t i = 0; i < size * size; i++)
        cells[i] = ir_number(builder(e), scalar(e, TYPE_F32), i % (size + 1) == 0);
    if (transform != IDENTITY && !(transform >= ROTATION_X ? place_rotation : place_vector)(e, cells, transform, by))
        return failure(e);
    return gpu_value(
        e, ir_construct(builder(e), type_matrix(e->types, scalar(e, TYPE_F32), size, size), cells, size * size));
}

static Value make_transform(Call *call) {
    return transform_matrix(call->e, (Transform)call->variant, call->receiver.schema->type->count, argument(call, 0));
}

Value matrix_member(Eval *e, Schema *schema, const Atom *key) {
    static const Native METHODS[] = {
        {"identity", make_transform, IDENTITY, NULL},
        {"translation", make_transform, TRANSLATION, NULL},
        {"scaling", make_transform, SCALING, NULL},
        {"rotationX", make_transform, ROTATION_X, NULL},
        {"rotationY", make_transform, ROTATION_Y, NULL},
        {"rotationZ", make_transform, ROTATION_Z, NULL},
        {0},
    };
    return schema->type->count == 4 || atom_is(key, "identity") ? find_method(e, METHODS, schema_value(schema), key)
                                                                : UNSET;
}
