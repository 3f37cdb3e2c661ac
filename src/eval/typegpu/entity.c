// The members of TypeGPU's objects, and calls of those that can be called.
#include "eval/typegpu/typegpu.h"

Entity *new_entity(Eval *e, EntityKind kind) {
    Entity *entity = arena_new(e->arena, Entity);
    entity->kind = kind;
    entity->site = e->now.at;
    entity->index = -1;
    entity->value = entity->options = entity->extra_options = entity->externals = UNDEFINED;
    return entity;
}

// An untyped `tgpu.fn` is its closure, with slots bound.
Name *name_of(Value value) {
    if (value.kind == VALUE_CLOSURE) return &value.closure->name;
    if (value.kind != VALUE_ENTITY) return NULL;
    Entity *entity = value.entity;
    bool is_untyped = entity->kind == ENTITY_FUNCTION && !entity->is_typed && !entity->stage;
    return is_untyped && entity->value.kind == VALUE_CLOSURE ? name_of(entity->value) : &entity->name;
}

Value rename_definition(Call *call) {
    Value text = argument(call, 0);
    bool is_kept = !is_in_package(call->e->now.env);
    if (text.kind == VALUE_STRING && call->receiver.kind == VALUE_SCHEMA)
        name_schema(call->e, call->receiver.schema, text.string, is_kept);
    if (text.kind == VALUE_STRING && call->receiver.kind != VALUE_SCHEMA)
        *name_of(call->receiver) = (Name){text.string, is_kept};
    return call->receiver;
}

static Value give_receiver(Call *call) {
    return call->receiver;
}

static Value set_externals(Call *call) {
    Entity *entity = call->receiver.entity;
    if (entity->kind == ENTITY_FUNCTION && entity->base) entity = entity->base;
    entity->externals = call->count ? call->arguments[0] : UNDEFINED;
    entity->uses_site = call->e->now.at;
    return call->receiver;
}

static Value set_group(Call *call) {
    Value group = static_argument(call, 0);
    uint32_t index;
    if (group.kind == VALUE_UNDEFINED) return call->receiver;
    if (!as_count(group, &index)) return fail_expecting(call->e, group, "a group", "a whole number");
    call->receiver.entity->index = (int32_t)index;
    return call->receiver;
}

static const Native *methods_of(EntityKind kind) {
    static const Native BUFFER[] = {
        {"$usage", give_receiver, 0, NULL}, {"$addFlags", give_receiver, 0, NULL}, {"as", use_buffer, 0, NULL}, {0}};
    static const Native TEXTURE[] = {{"$usage", give_receiver, 0, NULL},
                                     {"$overrideFlags", give_receiver, 0, NULL},
                                     {"createView", create_view, 0, NULL},
                                     {0}};
    static const Native LAYOUT[] = {{"$idx", set_group, 0, NULL}, {0}};
    static const Native CODE[] = {{"$uses", set_externals, 0, NULL}, {"with", with_slot, 0, NULL}, {0}};
    switch (kind) {
    case ENTITY_ROOT: return ROOT_METHODS;
    case ENTITY_BUFFER: return BUFFER;
    case ENTITY_TEXTURE: return TEXTURE;
    case ENTITY_LAYOUT: return LAYOUT;
    case ENTITY_FUNCTION:
    case ENTITY_LAZY:
    case ENTITY_SNIPPET:
    case ENTITY_DECLARATION: return CODE;
    default: return NULL;
    }
}

static Entity *find_entry(const Entity *layout, const Atom *key) {
    for (uint32_t i = 0; i < layout->entries.count; i++)
        if (layout->entries.items[i]->name.text == key) return layout->entries.items[i];
    return NULL;
}

bool list_entity_keys(Eval *e, const Entity *entity, Keys *keys) {
    bool is_render_fn = entity->kind == ENTITY_FUNCTION && entity->stage == STAGE_RENDER;
    if (is_render_fn) vec_push(e->arena, keys, atom(e, "vertex"));
    for (uint32_t i = 0; entity->kind == ENTITY_ENTRIES && i < entity->base->entries.count; i++)
        vec_push(e->arena, keys, entity->base->entries.items[i]->name.text);
    return is_render_fn || entity->kind == ENTITY_ENTRIES;
}

static Value entry_member(Eval *e, Entity *entries, const Atom *key) {
    Entity *entry = find_entry(entries->base, key);
    return entry ? dereference(e, entity_value(entry)) : missing_member(e, entity_value(entries), key);
}

// What a pipeline's `with…` methods give has the same shader.
static Value pipeline_member(Eval *e, Entity *pipeline, const Atom *key) {
    static const Native SAME = {"with", give_receiver, 0, NULL};
    if (atom_is(key, "pipeline")) return entity_value(pipeline);
    return str_starts_with(atom_str(key), "with") ? bind_native(e, &SAME, entity_value(pipeline)) : UNSET;
}

static Value own_member(Eval *e, Entity *entity, const Atom *key) {
    bool has_buffer = entity->base && entity->base->kind == ENTITY_BUFFER;
    if ((atom_is(key, "dataType") || atom_is(key, "schema")) && entity->schema) return schema_value(entity->schema);
    switch (entity->kind) {
    case ENTITY_ROOT: return atom_is(key, "~unstable") ? entity_value(entity) : UNSET;
    case ENTITY_BINDING:
        if (atom_is(key, "size") && entity->base && entity->base->kind == ENTITY_TEXTURE)
            return get_member(e, entity->base->value, key);
        return atom_is(key, "buffer") && has_buffer ? entity_value(entity->base) : UNSET;
    case ENTITY_TEXTURE: return atom_is(key, "props") ? entity->value : UNSET;
    case ENTITY_LAYOUT: return atom_is(key, "entries") ? entity->value : UNSET;
    case ENTITY_VERTEX_LAYOUT: return read_property(e, entity->value.object, key);
    case ENTITY_SLOT:
    case ENTITY_ACCESSOR: return atom_is(key, "defaultValue") ? force(e, entity->value) : UNSET;
    case ENTITY_FUNCTION: return atom_is(key, "vertex") && entity->stage == STAGE_RENDER ? entity_value(entity) : UNSET;
    case ENTITY_PIPELINE: return pipeline_member(e, entity, key);
    default: return UNSET;
    }
}

Value entity_member(Eval *e, Entity *entity, const Atom *key) {
    static const Native NAME = {"$name", rename_definition, 0, NULL};
    Value self = entity_value(entity);
    if (entity->kind == ENTITY_ACCESS) return defer_access(e, self, key);
    if (entity->kind == ENTITY_ENTRIES) return entry_member(e, entity, key);
    if (atom_is(key, "$") || atom_is(key, "value"))
        return dereference(e, self); // `value` is its name in older libraries
    if (entity->kind == ENTITY_DRAFT) return draft_member(e, entity, key);
    if (atom_is(key, "$name")) return bind_native(e, &NAME, self);
    Value method = methods_of(entity->kind) ? find_method(e, methods_of(entity->kind), self, key) : UNSET;
    return method.kind != VALUE_UNSET ? method : own_member(e, entity, key);
}

static Value fill_shell(Call *call, const Entity *shell) {
    Entity *function = arena_copy(call->e->arena, shell, sizeof *shell);
    function->kind = ENTITY_FUNCTION;
    function->name = (Name){0};
    function->site = call->e->now.at;
    function->value = argument(call, 0);
    return entity_value(function);
}

static Value run_comptime(Call *call, const Entity *function) {
    Eval *e = call->e;
    for (uint32_t i = 0; e->now.gpu && i < call->count; i++) {
        Value value = call->arguments[i] = static_argument(call, i);
        bool is_constant = value.kind == VALUE_GPU && ir_is_constant(value.inst);
        if (is_gpu(value) && !is_constant)
            return fail(e, "pass it constants, or make it a GPU function", "a `tgpu.comptime` function cannot take %s",
                        describe(e, value));
        Gpu *gpu = e->now.gpu;
        e->now.gpu = NULL;
        call->arguments[i] = publish(e, value);
        e->now.gpu = gpu;
    }
    return call_as_host(e, force(e, function->value), UNDEFINED, call->arguments, call->count);
}

// On the CPU too, a `tgpu.fn` casts and copies what it takes and gives.
static Value run_on_cpu(Call *call, const Entity *function) {
    Eval *e = call->e;
    for (uint32_t i = 0; i < call->count && i < function->parameters.count; i++)
        call->arguments[i] = call_schema(e, function->parameters.items[i], (Value[]){argument(call, i)}, 1);
    Value result = call_value(e, function->value, UNDEFINED, call->arguments, call->count);
    return function->schema && function->schema->type->is_constructible ? call_schema(e, function->schema, &result, 1)
                                                                        : result;
}

static Value call_untyped(Call *call, const Entity *function) {
    Eval *e = call->e;
    const SlotBinding *outer = e->now.slots;
    e->now.slots = bind_slots(e, function->bindings, outer);
    Value result = function->value.kind == VALUE_CLOSURE && function->value.closure->node->kind == NODE_FUNCTION
                       ? call_gpu_function(e, function->value.closure, UNDEFINED, call->arguments, call->count)
                       : call_value(e, function->value, UNDEFINED, call->arguments, call->count);
    e->now.slots = outer;
    return result;
}

// What a definition wraps may be another definition.
static Value run_as_host(Call *call, const Entity *function) {
    if (!descend(call->e)) return failure(call->e);
    call->e->depth += CALL_DEPTH_COST;
    Value result = function->kind == ENTITY_COMPTIME ? run_comptime(call, function) : run_on_cpu(call, function);
    call->e->depth -= 1 + CALL_DEPTH_COST;
    return result;
}

Value call_entity(Call *call, Entity *entity) {
    Eval *e = call->e;
    if (entity->kind == ENTITY_SHELL) return fill_shell(call, entity);
    if (entity->kind == ENTITY_COMPTIME) return run_as_host(call, entity);
    if (entity->kind != ENTITY_FUNCTION)
        return fail(e, "read its value through `.$`", "%s cannot be called", describe(e, entity_value(entity)));
    if (entity->stage)
        return fail(e, "move what they share into a function of its own", "an entry function cannot be called");
    if (!e->now.gpu) return run_as_host(call, entity);
    e->depth += TYPED_DEPTH_COST;
    Value result =
        entity->is_typed ? call_typed_function(e, entity, call->arguments, call->count) : call_untyped(call, entity);
    e->depth -= TYPED_DEPTH_COST;
    return result;
}
