// The memory of GPU code: new objects, stores into slots, and the types that stores widen.
//
// A variable takes the type of all that flows into it, and so do the parts of a literal without a schema. Such memory
// is *loose*: a store that it is too narrow for leaves a fact, and the function is built again.
#include "eval/identity.h"
#include "eval/typegpu/typegpu.h"

Fact *fact_at(Eval *e, const Node *site) {
    Gpu *gpu = e->now.gpu;
    uint64_t occurrence = map_slot(e->arena, &gpu->occurrences, key_of(site))->number++;
    MapValue *fact = map_slot(e->arena, &gpu->facts, (occurrence + 1) << 32 | site->serial);
    return fact->pointer ? fact->pointer : (fact->pointer = arena_new(e->arena, Fact));
}

void learn(Eval *e, Fact *fact, const Type *type) {
    const Type *joined = fact->type ? join_types(e, fact->type, type) : NULL;
    fact->type = joined ? joined : type;
    e->now.gpu->has_learnt = true;
}

const Type *with_fact(Eval *e, const Fact *fact, const Type *type) {
    const Type *joined = fact && fact->type ? join_types(e, type, fact->type) : NULL;
    return concrete(e, !joined ? type : fact->is_exact ? fact->type : joined);
}

static bool has_loose_parts(Eval *e, const Type *type) {
    return type->kind == TYPE_ARRAY || literal_kind(e, type);
}

static Fact *loose_fact(Eval *e, const IrInst *pointer) {
    for (; pointer->op == OP_ACCESS; pointer = pointer->operands[0])
        if (!has_loose_parts(e, pointee(pointer->operands[0]))) return NULL;
    return map_get(&e->now.gpu->loose, pointer->op == OP_OBJECT ? pointer->operands[0] : pointer);
}

bool widen(Eval *e, const IrInst *pointer, const Type *type) {
    Fact *fact = loose_fact(e, pointer);
    if (!fact || fact->is_exact) return false;
    for (type = concrete(e, type); pointer->op == OP_ACCESS; pointer = pointer->operands[0]) {
        const IrInst *index = pointer->operands[1];
        type = with_part(e, pointee(pointer->operands[0]),
                         ir_is_constant(index) ? (uint32_t)index->constant->integer : 0, type);
    }
    const Type *joined = join_types(e, pointee(pointer), type);
    if (!joined || joined == pointee(pointer)) return false;
    learn(e, fact, joined);
    return true;
}

// A whole variable can also change to a type that is no wider, as `d.ref(0)` does for a pointer to a u32.
bool adopt_type(Eval *e, const IrInst *pointer, const Fact *wanted) {
    Fact *fact = loose_fact(e, pointer);
    if (!wanted->is_exact || pointer->op == OP_ACCESS) return widen(e, pointer, wanted->type);
    if (!fact || fact->is_exact || !join_types(e, pointee(pointer), wanted->type)) return false;
    *fact = *wanted;
    e->now.gpu->has_learnt = true;
    return true;
}

bool is_loose(Eval *e, Value value) {
    if (value.kind == VALUE_PLACE || value.kind == VALUE_REF) return loose_fact(e, value.inst);
    return !(value.flags & IS_CAST) && (value.kind != VALUE_OBJECT || !value.object->schema);
}

IrInst *new_var(Eval *e, Fact *fact, const Type *type, IrInst *initial) {
    IrInst *var = ir_var(builder(e), type, initial);
    if (fact) map_put(e->arena, &e->now.gpu->loose, var, fact);
    return var;
}

static bool is_foreign(Value value) {
    return value.kind == VALUE_HOST || (value.kind == VALUE_OBJECT && !value.object->owner) || value.flags & IS_FOREIGN;
}

bool holds_identity(Eval *e, Value value) {
    if (is_foreign(value)) return type_of(e, value) && type_is_composite(type_of(e, value));
    if (!is_literal(value) || value.object->is_pinned) return value.kind == VALUE_PLACE;
    const Object *object = value.object;
    for (uint32_t i = 0; i < object->items.count; i++)
        if (holds_identity(e, object->items.items[i])) return true;
    for (uint32_t i = 0; i < object->properties.count; i++)
        if (holds_identity(e, object->properties.items[i].value)) return true;
    return false;
}

// A literal holds the very objects that it was given.
static void share_parts(Eval *e, IrInst *var, Value literal) {
    const Type *type = pointee(var);
    for (uint32_t i = 0; i < type->count; i++) {
        Value part = type->kind == TYPE_STRUCT ? optional_member(e, literal, type->members[i].name)
                                               : read_item(e, literal.object, i);
        if (!holds_identity(e, part)) continue;
        write_slot(e, ir_access(builder(e), var, ir_index(builder(e), i)), part);
        IrInst *store = builder(e)->before ? builder(e)->before->previous : builder(e)->block->last;
        if (store->op == OP_SHARE || store->op == OP_REPLACE) store->index = ALREADY_COPIED;
    }
}

static IrInst *allocate(Eval *e, Value value, const Type *type, Fact *fact) {
    IrInst *initial = coerce(e, value, type, fact ? COERCE_QUIETLY : COERCE_IMPLICITLY);
    if (!initial) return NULL;
    IrInst *var = new_var(e, fact, type, initial);
    if (is_literal(value) && holds_identity(e, value)) share_parts(e, var, value);
    return var;
}

// The variable is marked, so that a write which reaches it through an alias is refused (see identity.h).
static IrInst *foreign_object(Eval *e, Value value, const Type *type) {
    IrInst *var = allocate(e, value, type, NULL);
    if (var) var->index = VAR_OF_THE_APP;
    return var;
}

IrInst *new_gpu_object(Eval *e, Value value) {
    const Type *type = need_type(e, &value);
    if (!type) return NULL;
    if (is_foreign(value) && type_is_composite(type)) return foreign_object(e, value, concrete(e, type));
    Fact *fact =
        is_loose(e, value) && (has_loose_parts(e, type) || type_is_scalar(type)) ? fact_at(e, e->now.at) : NULL;
    const Type *widened = with_fact(e, fact, type);
    if (type_is_scalar(type)) note_stored(e, value, widened, !fact);
    if (widened != concrete(e, type) && !fact->is_exact)
        warn_of_typegpu(e, "keeps the integers in this, though fractions are stored there");
    return allocate(e, value, widened, fact);
}

// An object that the GPU has no type for stays with the compiler, and each of its parts becomes a variable.
static void pin(Eval *e, Object *object) {
    if (object->is_pinned || object->kind == OBJECT_INPUTS) return;
    object->is_pinned = true;
    object->type = NULL;
    for (uint32_t i = 0; i < object->items.count; i++)
        object->items.items[i] = new_cell(e, e->now.at, NULL, object->items.items[i]);
    for (uint32_t i = 0; i < object->properties.count; i++) {
        Property *property = &object->properties.items[i];
        if (!property->is_getter) property->value = new_cell(e, e->now.at, property->key, property->value);
    }
}

// A struct would hold a copy of such an array, and miss what other invocations write.
static bool holds_shared_array(Value value) {
    for (uint32_t i = 0; is_literal(value) && i < value.object->properties.count; i++) {
        Value part = value.object->properties.items[i].value;
        bool is_array = part.kind == VALUE_PLACE && pointee(part.inst)->kind == TYPE_ARRAY;
        if (is_array && part.inst->type->pointer.space > SPACE_PRIVATE) return true;
    }
    return false;
}

void pin_if_shared(Eval *e, Value value) {
    if (holds_shared_array(value)) pin(e, value.object);
}

Value give_identity(Eval *e, Value value, const Atom *name) {
    bool is_new = value.kind == VALUE_GPU && type_is_composite(value.inst->type) && !(value.flags & IS_FOREIGN);
    if (!is_new && !is_literal(value)) return value;
    if (!type_of(e, value)) {
        pin(e, value.object);
        return value;
    }
    IrInst *var = new_gpu_object(e, value);
    if (!var) return POISON;
    var->name = name;
    Value place = {.kind = VALUE_PLACE, .flags = value.flags & (IS_COLUMNS | IS_UNROLLED), .inst = var};
    const Optional *optional = optional_of(e, value);
    return optional ? as_optional(e, place, *optional) : place;
}

static void write_object(Eval *e, IrInst *slot, Value value, Coercion coercion) {
    const Type *type = pointee(slot);
    bool is_converted = value.kind == VALUE_PLACE && pointee(value.inst) != type && !widen(e, value.inst, type);
    if (is_converted && coercion != COERCE_QUIETLY && join_types(e, type, pointee(value.inst)) &&
        ir_root(slot)->op != OP_GLOBAL)
        warn(e, "convert it with its schema, or give both one type", "this `%s` becomes a `%s`, and so a copy",
             type_name(e, pointee(value.inst)), type_name(e, type));
    bool is_shared = value.kind == VALUE_PLACE && pointee(value.inst) == type;
    IrInst *operands[] = {slot, is_shared ? value.inst : NULL};
    if (is_literal(value) && holds_identity(e, value)) {
        operands[1] = allocate(e, value, type, NULL);
        is_shared = true;
    } else if (is_foreign(value) && ir_root(slot)->op != OP_GLOBAL) {
        operands[1] = foreign_object(e, value, type);
        is_shared = true;
    } else if (!is_shared) {
        operands[1] = coerce(e, value, type, coercion);
    }
    if (operands[1]) ir_emit(builder(e), is_shared ? OP_SHARE : OP_REPLACE, NULL, operands, 2);
}

void write_slot(Eval *e, IrInst *slot, Value value) {
    if (value.kind == VALUE_HOST && loose_fact(e, slot) && type_of(e, value)) value = gpu_value(e, to_gpu(e, value));
    const Type *type = pointee(slot), *given = type_of(e, value);
    const Type *joined = given && given != type ? join_types(e, type, given) : NULL;
    Coercion coercion = joined && joined != type && widen(e, slot, joined) ? COERCE_QUIETLY : COERCE_IMPLICITLY;
    if (!type_is_scalar(type)) {
        write_object(e, slot, value, coercion);
        return;
    }
    IrInst *stored = coerce(e, value, type, coercion);
    if (stored) ir_store(builder(e), slot, stored);
}
