// `.$`: the values of slots, accessors, lazy values, variables and resources.
//
// Slots are bound dynamically, along the chain of calls. Whatever is cached records the slots that it read, and is
// used again wherever they have the same values.
#include "eval/trace/trail.h"

typedef struct Computed {
    struct Computed *next;
    SlotReads reads;
    Value value;
} Computed;

const Entity *stage_slot(Eval *e) {
    return e->stage_slot ? e->stage_slot : (e->stage_slot = new_entity(e, ENTITY_SLOT));
}

const SlotBinding *bind_slot(Eval *e, const Entity *slot, Value value, const SlotBinding *to) {
    return arena_copy(e->arena, &(SlotBinding){to, slot, value}, sizeof(SlotBinding));
}

const SlotBinding *bind_slots(Eval *e, const SlotBinding *added, const SlotBinding *to) {
    if (!added || !to) return added ? added : to;
    const SlotBinding *first, **link = &first;
    for (; added; added = added->next, e->steps++) {
        SlotBinding *copy = arena_copy(e->arena, &(SlotBinding){to, added->slot, added->value}, sizeof *copy);
        *link = copy;
        link = &copy->next;
    }
    return first;
}

// Outside a program the failure stands, since settling it may yet show the slot.
Value bind_unknown_slots(Eval *e, Value root, Value cause) {
    if (cause.kind != VALUE_HOST || !e->now.is_settling || !is_entity(root, ENTITY_ROOT)) return cause;
    Entity *bound = extend_root(e, root, ENTITY_ROOT);
    bound->bindings = bind_slot(e, NULL, cause, bound->bindings);
    return entity_value(bound);
}

Value with_slot(Call *call) {
    Eval *e = call->e;
    Value slot = static_argument(call, 0), receiver = call->receiver;
    if (!is_entity(slot, ENTITY_SLOT) && !is_entity(slot, ENTITY_ACCESSOR)) {
        if (receiver.kind == VALUE_HOST) return derived_host(e, receiver);
        return bind_unknown_slots(e, receiver, fail_expecting(e, slot, "the first argument of `with`", "a slot"));
    }
    Entity *bound;
    if (receiver.kind != VALUE_ENTITY || is_entity(receiver, ENTITY_ROOT)) {
        bound = extend_root(e, receiver, ENTITY_ROOT);
    } else {
        bound = arena_copy(e->arena, receiver.entity, sizeof *bound);
        if (!bound->base) bound->base = receiver.entity;
    }
    Value value = known_scalar(argument(call, 1));
    if (belongs_to_gpu(value) && !(value.kind == VALUE_GPU && ir_is_constant(value.inst)))
        return fail(e, "pass it as an argument instead", "a slot cannot hold %s", describe(e, value));
    bool is_nameless = value.kind != VALUE_HOST || !value.host->path;
    if (is_nameless && slot.entity->name.text) value = give_name(e, value, NULL, slot.entity->name.text);
    bound->bindings = bind_slot(e, slot.entity, value, bound->bindings);
    return entity_value(bound);
}

static Value look_up(const SlotBinding *bindings, const Entity *slot) {
    for (; bindings; bindings = bindings->next)
        if (bindings->slot == slot) return bindings->value;
    return UNSET;
}

// A value that was bound on the way in from the reader's start is no dependency of the reader.
static void record_read(Eval *e, const Entity *slot, Value value) {
    SlotReads *reads = e->now.reads;
    if (!reads || !same_value(look_up(reads->bindings, slot), value)) return;
    for (uint32_t i = 0; i < reads->seen.count; i++)
        if (reads->seen.items[i].slot == slot) return;
    vec_push(e->arena, &reads->seen, (SlotBinding){NULL, slot, value});
}

bool reads_hold(Eval *e, const SlotReads *reads) {
    for (uint32_t i = 0; i < reads->seen.count; i++)
        if (!same_value(look_up(e->now.slots, reads->seen.items[i].slot), reads->seen.items[i].value)) return false;
    for (uint32_t i = 0; i < reads->seen.count; i++)
        record_read(e, reads->seen.items[i].slot, reads->seen.items[i].value);
    return true;
}

Value slot_value(Eval *e, const Entity *slot) {
    Value value = look_up(e->now.slots, slot);
    record_read(e, slot, value);
    trace_slot(e, slot, value.kind != VALUE_UNSET);
    Value unknown = value.kind == VALUE_UNSET && slot != e->stage_slot ? look_up(e->now.slots, NULL) : UNSET;
    if (unknown.kind != VALUE_UNSET) return as_mistake(fail_expecting(e, unknown, "whether this slot is bound", ""));
    if (value.kind == VALUE_UNSET) value = force(e, slot->value);
    if (slot->name.text && value.kind != VALUE_HOST) give_name(e, value, NULL, slot->name.text);
    if (value.kind != VALUE_UNDEFINED || slot == e->stage_slot) return value;
    const char *name = slot->name.text ? slot->name.text->text : "slot";
    const char *help = words(e, "give it a default, or bind it with `.with(%s, …)`", name);
    return as_mistake(fail(e, help, "nothing gives the slot `%s` a value", name));
}

Value lazy_value(Eval *e, const Entity *lazy) {
    const Entity *base = lazy->base ? lazy->base : lazy;
    Focus outer = e->now;
    e->now.slots = bind_slots(e, lazy->bindings, outer.slots);
    Computed *computed = map_get(&e->program->lazies, base);
    while (computed && !reads_hold(e, &computed->reads)) computed = computed->next;
    if (!computed) {
        computed = arena_new(e->arena, Computed);
        computed->reads.bindings = e->now.slots;
        e->now.reads = &computed->reads;
        e->now.gpu = NULL;
        e->now.is_settling = true;
        computed->value = call_value(e, force(e, base->value), UNDEFINED, NULL, 0);
        if (lazy->name.text) computed->value = give_name(e, computed->value, NULL, lazy->name.text);
        computed->next = map_get(&e->program->lazies, base);
        map_put(e->arena, &e->program->lazies, base, computed);
        e->now.reads = outer.reads;
        reads_hold(e, &computed->reads);
    }
    e->now = outer;
    return computed->value;
}

static bool has_gpu_value(Value value) {
    if (value.kind != VALUE_ENTITY) return false;
    EntityKind kind = value.entity->kind;
    return kind == ENTITY_BINDING || kind == ENTITY_VARIABLE || kind == ENTITY_CONSTANT || kind == ENTITY_SLOT ||
           kind == ENTITY_ACCESSOR || kind == ENTITY_LAZY || kind == ENTITY_SNIPPET || kind == ENTITY_LAYOUT;
}

// What a slot holds is read through, at any depth: its resources need no `.$` of their own.
Value unwrap(Eval *e, Value value) {
    if (e->now.gpu) value = settle_unless_data(e, value);
    if (value.kind == VALUE_OBJECT) value.flags |= IS_UNWRAPPED;
    return has_gpu_value(value) ? dereference(e, value) : realize(e, value);
}

static bool is_plain_closure(Value value) {
    return value.kind == VALUE_CLOSURE && !(value.closure->node->flags & FLAG_USE_GPU);
}

static Value accessor_value(Eval *e, const Entity *accessor) {
    Value value = settle_unless_data(e, slot_value(e, accessor));
    for (int calls = 0; is_plain_closure(value) && calls < MOST_VARIANTS; calls++)
        value = call_as_host(e, value, UNDEFINED, NULL, 0);
    value = is_callable(value) ? call_value(e, value, UNDEFINED, NULL, 0) : unwrap(e, value);
    if (value.kind == VALUE_PLACE || value.kind == VALUE_ERROR || type_of(e, value) == accessor->schema->type)
        return value;
    if (value.kind == VALUE_GPU && !accessor->schema->type->is_constructible) return value;
    return gpu_value(e, coerce(e, value, accessor->schema->type, COERCE_IMPLICITLY));
}

static Value global_value(Eval *e, IrGlobal *global) {
    if (!global) return POISON;
    return global->space == SPACE_HANDLE ? gpu_value(e, &global->value) : read_slot(e, &global->value);
}

Value defer_access(Eval *e, Value base, const Atom *key) {
    Entity *access = new_entity(e, ENTITY_ACCESS);
    access->value = base;
    access->options = string_value(key);
    return entity_value(access);
}

static Value entity_contents(Eval *e, Entity *entity) {
    switch (entity->kind) {
    case ENTITY_SLOT:
    case ENTITY_LAZY:
        if (!e->now.reads) return fail(e, NULL, "a slot has a value only while a shader is being made");
        return unwrap(e, entity->kind == ENTITY_SLOT ? slot_value(e, entity) : lazy_value(e, entity));
    case ENTITY_LAYOUT: return entity_value(entity->contents);
    case ENTITY_CONSTANT: {
        Value value = e->now.gpu ? gpu_value(e, constant_global(e, entity)) : force(e, entity->value);
        if (value.kind == VALUE_GPU && !type_is_scalar(value.inst->type)) value.flags = IS_FOREIGN | IS_CAST;
        return value;
    }
    default: break;
    }
    if (!e->now.gpu) return defer_access(e, entity_value(entity), atom(e, "$"));
    if (entity->kind == ENTITY_ACCESSOR) return accessor_value(e, entity);
    return entity->kind == ENTITY_SNIPPET ? read_snippet(e, entity) : global_value(e, resource_global(e, entity));
}

Value dereference(Eval *e, Value value) {
    if (e->now.reads) value = settle(e, value);
    if (value.kind == VALUE_HOST && !e->now.gpu) return defer_access(e, value, atom(e, "$"));
    if (value.kind == VALUE_HOST) return fail_expecting(e, value, "which resource this is", "");
    if (is_entity(value, ENTITY_BUFFER))
        return fail(e, "take one with `.as('uniform')`, `.as('readonly')` or `.as('mutable')`",
                    "a buffer needs a usage before a shader can read it");
    if (is_entity(value, ENTITY_TEXTURE))
        return fail(e, "take one with `.createView()`", "a texture needs a view before a shader can read it");
    if (!has_gpu_value(value))
        return value.kind == VALUE_ERROR ? value : fail(e, "remove the `.$`", "%s has no `.$`", describe(e, value));
    if (!descend(e)) return as_mistake(failure(e));
    Value contents = entity_contents(e, value.entity);
    e->depth--;
    return contents;
}

Value read_access(Eval *e, const Entity *access) {
    return get_member(e, realize(e, access->value), access->options.string);
}

// Reading the target gives the instruction that says where it is.
bool write_resource(Eval *e, Value base, Value key, Value value) {
    base = settle(e, base);
    if (base.kind != VALUE_ENTITY && !(base.flags & IS_UNWRAPPED)) return false;
    Value old = get_index(e, base, key);
    if (old.kind == VALUE_ERROR) return true;
    if (!is_gpu(old)) return false;
    IrInst *place = old.inst;
    if (place->op == OP_LOAD || place->op == OP_OBJECT) {
        ir_remove(place);
        place = place->operands[0];
    }
    if (place->type->kind != TYPE_POINTER || (place->op == OP_GLOBAL && place->global->space == SPACE_HOST))
        return false;
    write_pointer(e, place, value);
    return true;
}
