// Reading members and elements, of every kind of value.
#include "eval/trace/trail.h"

static Value array_length(Eval *e, Object *array, const Atom *key) {
    Host *changing = changing_property(e, array, key);
    return changing ? host_value(changing) : number_value(array->items.count);
}

// Host code may change an array in any way, and GPU code only its elements.
static Value changing_method(Eval *e, Value base, const Atom *key) {
    Value method = find_method(e, e->now.gpu ? GPU_ARRAY_CHANGES : ARRAY_CHANGES, base, key);
    if (method.kind != VALUE_UNSET) own_items(e, base.object);
    if (method.kind != VALUE_UNSET || find_native(e, ARRAY_CHANGES, key).kind == VALUE_UNSET) return method;
    return fail(e, "use a `for` loop; an array on the GPU keeps its length", "`%s` cannot be used on the GPU",
                key->text);
}

static Value array_member(Eval *e, Value base, const Atom *key) {
    uint32_t index;
    if (key_as_index(key, &index)) return get_index(e, base, number_value(index));
    if (atom_is(key, "length")) return array_length(e, base.object, key);
    Value size = base.object->element ? typed_array_size(base.object, key) : UNSET;
    if (size.kind != VALUE_UNSET) return size;
    Value method = find_method(e, ARRAY_METHODS, base, key);
    if (method.kind == VALUE_UNSET) method = changing_method(e, base, key);
    if (method.kind == VALUE_UNSET && atom_is(key, "copy")) method = find_method(e, VECTOR_METHODS, base, key);
    return method.kind != VALUE_UNSET || find_property(base.object, key)
               ? method
               : fail(e, "use a loop", "an array's `%s` is not known to the compiler", key->text);
}

static Value vector_member(Eval *e, Value base, const Atom *key) {
    Host *changing = changing_property(e, base.object, NULL);
    if (changing && e->now.gpu) return get_member(e, host_value(changing), key);
    return publish(e, gpu_member(e, base, key));
}

static bool is_overridden(const Object *object, const Atom *key) {
    const Property *property = object->unknown_rest ? find_property(object, key) : NULL;
    return property && (uint32_t)(property - object->properties.items) < object->overridden_count;
}

// What a spread may replace shows the type of its replacement, as in `{ ...defaults, ...options }`.
static Value overridden_member(Eval *e, Object *object, const Atom *key) {
    Value member = host_member(e, object->unknown_rest, key);
    const Property *replaced = find_property(object, key);
    if (member.kind == VALUE_HOST && member.host->sample.kind == VALUE_UNSET && !replaced->is_getter)
        member.host->sample = replaced->value;
    return member;
}

bool is_member_of_all(const Atom *key) {
    static const char *const NAMES[] = {"constructor", "hasOwnProperty", "toString", "valueOf", "__proto__", NULL};
    return atom_is_one_of(key, NAMES);
}

static Value object_member(Eval *e, Value base, const Atom *key) {
    Object *object = base.object;
    Value value = UNSET;
    switch (object->kind) {
    case OBJECT_VECTOR: return vector_member(e, base, key);
    case OBJECT_MODULE: value = read_export(e, object->module, key); break;
    case OBJECT_INPUTS: return read_input(e, object, key);
    case OBJECT_ARRAY: value = array_member(e, base, key); break;
    case OBJECT_MAP:
    case OBJECT_SET: value = collection_member(e, base, key); break;
    case OBJECT_PLAIN: break;
    }
    if (value.kind == VALUE_UNSET && is_overridden(object, key)) return overridden_member(e, object, key);
    if (value.kind == VALUE_UNSET) value = read_property(e, object, key);
    if (value.kind == VALUE_UNSET && object->unknown_rest) return host_member(e, object->unknown_rest, key);
    if (value.kind == VALUE_UNSET && e->now.gpu && atom_is(key, "copy"))
        return find_method(e, VECTOR_METHODS, base, key);
    if (value.kind == VALUE_UNSET && is_member_of_all(key))
        return fail(e, "use `Object.hasOwn`, or a member of its own", "`%s` is run only by the app", key->text);
    return value.kind == VALUE_UNSET ? missing_member(e, base, key) : value;
}

// What a schema does not list is a misspelling unless it is tested for. Of other objects it may also be passed on.
static bool may_lack_member(Eval *e, Value base) {
    const Node *at = e->now.at;
    if (!e->now.gpu || e->now.allows_missing || is_tested(at)) return true;
    const Type *type = is_gpu(base) ? type_of(e, base) : NULL;
    if (type ? !literal_kind(e, type) : !is_object(base, OBJECT_PLAIN)) return false;
    return at->kind == NODE_PROPERTY || at->parent->kind == NODE_DECLARATOR || at->parent->kind == NODE_PROPERTY;
}

Value missing_member(Eval *e, Value base, const Atom *key) {
    if (may_lack_member(e, base)) return UNDEFINED;
    Suggestion suggestion = {.wrong = key->text};
    Keys keys = {0};
    list_keys(e, base, &keys);
    for (uint32_t i = 0; i < keys.count; i++) suggestion_offer(&suggestion, keys.items[i]->text);
    const char *owner =
        e->now.at->kind == NODE_MEMBER ? words(e, "`%s`", source_text(e, e->now.at->object)) : describe(e, base);
    const char *message = words(e, "%s has no member `%s`", owner, key->text);
    return fail_for_name(e, &suggestion, "check its spelling", message);
}

static Value member_of_host(Eval *e, Value base, const Atom *key) {
    if (atom_is(key, "$")) return dereference(e, base);
    const Type *type = host_type(e, base.host);
    if (type && (type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX)) return publish(e, gpu_member(e, base, key));
    bool is_array = type && type->kind == TYPE_ARRAY && e->now.gpu;
    Value method = is_array ? find_method(e, ARRAY_METHODS, base, key) : UNSET;
    return method.kind != VALUE_UNSET ? method : host_member(e, base.host, key);
}

static Value closure_member(Eval *e, Closure *closure, const Atom *key) {
    if (closure->statics && closure->name.text) give_name(e, object_value(closure->statics), NULL, closure->name.text);
    Value value = closure->statics ? read_property(e, closure->statics, key) : UNSET;
    if (value.kind != VALUE_UNSET) return value;
    if (closure->prototype && closure->prototype->maker && atom_is(key, "prototype"))
        return object_value(closure->prototype);
    if (atom_is(key, "length")) return number_value(function_length(closure->node));
    return find_method(e, FUNCTION_METHODS, pointer_value(VALUE_CLOSURE, closure), key);
}

static Value native_member(Eval *e, const Native *native, const Atom *key) {
    if (native->run == new_typed_array) return typed_array_static(e, native, key);
    return find_method(e, FUNCTION_METHODS, pointer_value(VALUE_NATIVE, native), key);
}

static Value primitive_member(Eval *e, Value base, const Atom *key) {
    if (base.kind == VALUE_STRING) e->steps += base.string->length / 8;
    if (base.kind == VALUE_STRING && atom_is(key, "length")) return number_value(utf16_length(base.string));
    uint32_t index;
    if (base.kind == VALUE_STRING && key_as_index(key, &index)) return character_at(e, base.string, index);
    return find_method(e, base.kind == VALUE_STRING ? STRING_METHODS : NUMBER_METHODS, base, key);
}

static Value part_of(Eval *e, Value object, Value part) {
    return object.flags & IS_UNWRAPPED ? unwrap(e, part) : realize(e, part);
}

static Value traced(Eval *e, Value base, const Atom *key, Value member) {
    if (trail_of(e)) trace_member(e, base, key, member);
    return member;
}

Value get_item(Eval *e, Value array, uint32_t index) {
    Value item = read_item(e, array.object, index);
    trace_item(e, array, index, item);
    return part_of(e, array, item);
}

Value get_member(Eval *e, Value base, const Atom *key) {
    Value value = UNSET;
    switch (base.kind) {
    case VALUE_ERROR: return base;
    case VALUE_OBJECT: return part_of(e, base, traced(e, base, key, object_member(e, base, key)));
    case VALUE_NAMESPACE: return namespace_member(e, base.namespace, key);
    case VALUE_HOST: return traced(e, base, key, member_of_host(e, base, key));
    case VALUE_GPU:
    case VALUE_PLACE:
    case VALUE_REF: return gpu_member(e, base, key);
    case VALUE_SCHEMA: value = schema_member(e, base.schema, key); break;
    case VALUE_ENTITY: value = entity_member(e, base.entity, key); break;
    case VALUE_CLOSURE: value = closure_member(e, base.closure, key); break;
    case VALUE_NATIVE: value = native_member(e, base.native, key); break;
    case VALUE_NUMBER:
    case VALUE_STRING: value = primitive_member(e, base, key); break;
    default: break;
    }
    if (value.kind != VALUE_UNSET) return traced(e, base, key, value);
    if (is_nullish(base)) rule_out_variant(e);
    const char *help = base.kind == VALUE_ENTITY ? "read its value through `.$`" : "check what it is given";
    return fail(e, help, "`%s` cannot be read from %s%s", key->text, describe(e, base),
                e->now.gpu ? "" : " at build time");
}

Value optional_member(Eval *e, Value base, const Atom *key) {
    bool outer = e->now.allows_missing;
    e->now.allows_missing = true;
    Value value = get_member(e, base, key);
    e->now.allows_missing = outer;
    return value;
}

Value get_field(Eval *e, Value base, const char *key) {
    if (e->now.gpu || e->now.is_settling) base = settle(e, base);
    if (is_nullish(base)) return base;
    Focus outer = e->now;
    e->now.gpu = NULL;
    Value value = get_member(e, base, atom(e, key));
    e->now = outer;
    return value;
}

static Value static_index(Eval *e, Value base, Value index) {
    bool is_item = index.kind == VALUE_NUMBER && is_object(base, OBJECT_ARRAY);
    uint32_t position;
    if (is_item && as_count(index, &position) && position < MOST_ITEMS) {
        Value item = get_item(e, base, position);
        if (position < base.object->items.count || item.kind != VALUE_UNDEFINED) return item;
    }
    if (is_item)
        return e->now.gpu && !is_tested(e->now.at) ? fail_for_range(e, index.number, base.object->items.count)
                                                   : UNDEFINED;
    const Atom *key = to_string(e, index);
    return key ? get_member(e, base, key) : fail_expecting(e, index, "an index", "a number or a string");
}

// Its first element is all that an unknown index needs of it.
static bool is_long_array(Eval *e, Value base) {
    return is_object(base, OBJECT_ARRAY) && base.object->items.count > MOST_VARIANTS && !is_hole(base, 0) &&
           !new_keys(e, base.object);
}

// In a program, an unknown key picks each of the entries in turn.
static Value index_by_host(Eval *e, Value base, Value index) {
    Keys keys = {0};
    if (is_long_array(e, base))
        vec_push(e->arena, &keys, index_key(e, 0));
    else if (base.kind != VALUE_OBJECT || !list_keys(e, base, &keys) || !keys.count)
        return derived_host(e, base.kind == VALUE_HOST ? base : index);
    if ((e->now.is_settling || e->now.gpu) && keys.count <= MOST_VARIANTS && !is_long_array(e, base)) {
        Key *choices = arena_array(e->arena, Key, keys.count);
        for (uint32_t i = 0; i < keys.count; i++)
            choices[i] = key_from_text(keys.items[i], base.object->kind != OBJECT_ARRAY);
        uint32_t choice = decide_key(e, index.host, choices, keys.count, is_doubted(e, e->now.at));
        if (choice == keys.count) return UNDEFINED;
        trace_choice(e, index.host, string_value(keys.items[choice]));
        return presume(e, e->now.at, get_member(e, base, keys.items[choice]));
    }
    Value sample = get_member(e, base, keys.items[0]), result = derived_host(e, index);
    result.host->sample = sample;
    result.host->table = keys.count > 1 ? base.object : NULL;
    return result;
}

// Resources and functions, among which only the app can choose.
static bool holds_definitions(Eval *e, Value base) {
    const Object *object = base.kind == VALUE_OBJECT ? base.object : NULL;
    if (!object || (!object->items.count && !object->properties.count)) return false;
    Value first = force(e, object->items.count ? object->items.items[0] : object->properties.items[0].value);
    return first.kind == VALUE_CLOSURE || (first.kind == VALUE_ENTITY && !is_entity(first, ENTITY_ACCESS));
}

static bool is_indexed_as_gpu(Eval *e, Value base, Value index) {
    if (is_gpu(base) || is_object(base, OBJECT_VECTOR)) return true;
    const Type *type = base.kind == VALUE_HOST ? host_type(e, base.host) : NULL;
    if (type && (type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX)) return true;
    if (index.kind == VALUE_HOST && holds_definitions(e, base)) return false;
    return e->now.gpu && !is_static(known_scalar(index));
}

static Value published_part(Eval *e, Value base, Value index) {
    Value part = publish(e, gpu_index(e, base, index));
    if (!e->now.gpu && base.flags & IS_COLUMNS && is_object(part, OBJECT_VECTOR)) part.object->is_column = true;
    return part;
}

Value get_index(Eval *e, Value base, Value index) {
    if (base.kind == VALUE_ERROR || index.kind == VALUE_ERROR) return POISON;
    if (e->now.gpu && index.kind == VALUE_HOST)
        index = type_of(e, base) ? settle_unless_data(e, index) : settle(e, index);
    if (index.kind == VALUE_STRING) return get_member(e, base, index.string);
    if (is_indexed_as_gpu(e, base, index)) return published_part(e, base, index);
    return index.kind == VALUE_HOST ? index_by_host(e, base, index) : static_index(e, base, known_scalar(index));
}
