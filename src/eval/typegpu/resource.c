// The globals that stand for resources, variables and constants, and the groups and bindings that resources get.
//
// TypeGPU numbers a resource when its text is first joined into something larger: in `a.$ + b.$ * c.$` that is b, c, a.
// A use therefore waits until the expression around it is finished.
#include "eval/trace/trail.h"

static const Type *held_type(Eval *e, const Entity *resource) {
    Schema *schema = resource->schema;
    if (resource->space == SPACE_WORKGROUP && schema->length && !schema->is_decorated &&
        settle(e, host_value(schema->length)).kind == VALUE_HOST) {
        const Schema *element = sized_schema(e, schema->inner, false);
        return element ? type_override_array(e->types, element->type, host_override(e, schema->length)->global) : NULL;
    }
    schema = sized_schema(e, schema, resource->space == SPACE_STORAGE);
    return schema ? schema->type : NULL;
}

static const char *objection(const Entity *resource, const Type *type) {
    bool is_buffer = resource->space == SPACE_UNIFORM || resource->space == SPACE_STORAGE;
    bool allows_atomics = resource->space == SPACE_WORKGROUP ||
                          (resource->space == SPACE_STORAGE && resource->access == ACCESS_READ_WRITE);
    if (resource->space == SPACE_HANDLE) return type->contents & HOLDS_HANDLE ? NULL : "it is no texture";
    if (resource->schema->is_loose || type->contents & HOLDS_NO_DATA) return "it has no layout in memory";
    if (type->size == UINT32_MAX) return "it is too large";
    if (is_buffer && type->contents & HOLDS_BOOL) return "a buffer cannot hold booleans";
    if (type->contents & HOLDS_ATOMIC && !allows_atomics)
        return "atomics need a mutable buffer or a workgroup variable";
    if (type->contents & HOLDS_RUNTIME_ARRAY && resource->space != SPACE_STORAGE)
        return "only a storage buffer can be runtime-sized";
    return NULL;
}

static Name resource_name(Eval *e, const Entity *resource) {
    const Entity *base = resource->index < 0 ? resource->base : NULL;
    if (base && base->name.text && (!resource->name.text || (base->name.is_kept && !resource->name.is_kept)))
        return base->name;
    return resource->name.text ? resource->name : (Name){atom(e, "item"), false};
}

static bool initialise(Eval *e, IrGlobal *global, Value initial) {
    if (initial.kind == VALUE_UNDEFINED || global->space != SPACE_PRIVATE) return true;
    IrInst *value = coerce(e, settle(e, initial), global->type, COERCE_QUIETLY);
    if (value && ir_is_constant(value)) global->initial = value->constant;
    if (value && !global->initial)
        fail(e, "assign it at the start of the entry function",
             "this variable's initial value is not known at build time");
    return global->initial;
}

static IrGlobal *declare_global(Eval *e, const Entity *resource) {
    const Type *type = held_type(e, resource);
    if (!type) return NULL;
    Name name = resource_name(e, resource);
    const char *problem = objection(resource, type);
    if (problem) {
        fail(e, "change its schema", "`%s` cannot be a `%s`: %s", name.text->text, type_name(e, type), problem);
        return NULL;
    }
    Access access = resource->kind == ENTITY_VARIABLE ? ACCESS_READ_WRITE : resource->access;
    IrGlobal *global =
        ir_global_new(e->program->module, name.text, resource->site->span, resource->space, access, type);
    global->keeps_name = name.is_kept;
    // TypeGPU hides even a read-only storage texture from the vertex stage.
    bool is_storage_texture = type->kind == TYPE_TEXTURE && type->texture.class == TEXTURE_STORAGE;
    global->visibility =
        resource->visibility || !is_storage_texture ? resource->visibility : (Stage)(STAGE_FRAGMENT | STAGE_COMPUTE);
    global->is_unfilterable = resource->is_unfilterable;
    if (!initialise(e, global, force(e, resource->value))) return NULL;
    map_put(e->arena, &e->program->globals, resource, global);
    return global;
}

enum { MOST_WAITING_USES = 1024 }; // since each finished expression goes through them all

IrGlobal *resource_global(Eval *e, Entity *resource) {
    Program *program = e->program;
    if (is_resource(entity_value(resource))) resource = decide_identity(e, resource);
    const Entity *layout = resource->index >= 0 ? resource->base : NULL, *unit = layout ? layout : resource;
    for (uint32_t i = 0; layout && !map_get(&program->numbered, unit) && i < layout->entries.count; i++)
        if (!map_get(&program->globals, layout->entries.items[i]) && !declare_global(e, layout->entries.items[i]))
            return NULL;
    IrGlobal *global = map_get(&program->globals, resource);
    if (!global) global = declare_global(e, resource);
    if (program->waiting.count > MOST_WAITING_USES) number_uses(e, NULL);
    if (global && resource->kind == ENTITY_BINDING && !map_get(&program->numbered, unit))
        vec_push(e->arena, &program->waiting, (Use){unit, e->now.at, e->now.gpu});
    return global;
}

IrInst *constant_global(Eval *e, Entity *constant) {
    IrGlobal *known = map_get(&e->program->globals, constant);
    if (known) return &known->value;
    const Schema *schema = sized_schema(e, constant->schema, false);
    if (!schema) return NULL;
    Name name = resource_name(e, constant);
    Value value = give_name(e, force(e, constant->value), NULL, name.text);
    return named_constant(e, constant, name, coerce(e, value, schema->type, COERCE_QUIETLY));
}

static void number_unit(Eval *e, const Entity *unit) {
    if (map_get(&e->program->numbered, unit)) return;
    map_put(e->arena, &e->program->numbered, unit, unit);
    vec_push(e->arena, &e->program->units, unit);
}

void put_off_uses(Eval *e, uint32_t from) {
    Program *program = e->program;
    while (program->waiting.count > from)
        vec_push(e->arena, &program->put_off, program->waiting.items[--program->waiting.count].unit);
}

void number_uses(Eval *e, const Node *finished) {
    Program *program = e->program;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < program->waiting.count; i++) {
        Use use = program->waiting.items[i];
        bool is_inside = finished && finished != use.at && finished->span.start <= use.at->span.start &&
                         use.at->span.end <= finished->span.end;
        if (use.gpu != e->now.gpu || (finished && !is_inside))
            program->waiting.items[kept++] = use;
        else
            number_unit(e, use.unit);
    }
    program->waiting.count = kept;
}

static const Entity *layout_of_group(const Program *program, uint32_t group) {
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Entity *unit = program->units.items[i];
        if (unit->kind == ENTITY_LAYOUT && unit->index == (int32_t)group) return unit;
    }
    return NULL;
}

static uint32_t free_group(const Program *program, uint32_t *next) {
    while (layout_of_group(program, *next)) ++*next;
    return (*next)++;
}

static void place(const Program *program, const Entity *resource, uint32_t group, uint32_t binding) {
    IrGlobal *global = map_get(&program->globals, resource);
    global->group = group;
    global->binding = binding;
}

// Under the plugin, the uniform block is one more resource without a layout.
static bool may_have_block(const Program *program) {
    return program->trail && (program->has_cpu_pins || (program->is_render_fn && program->trail->inputs.count));
}

// Resources without a layout share the first free group. Layouts without an `$idx` follow.
void assign_groups(Eval *e) {
    const Program *program = e->program;
    for (uint32_t i = 0; i < program->put_off.count; i++) number_unit(e, program->put_off.items[i]);
    uint32_t next = 0, shared = 0, count = 0;
    for (uint32_t i = 0; i < program->units.count; i++) {
        if (program->units.items[i]->kind == ENTITY_LAYOUT) continue;
        if (!count) shared = free_group(program, &next);
        place(program, program->units.items[i], shared, count++);
    }
    if (may_have_block(program)) {
        Trace *trace = program->trail->trace;
        trace->has_block = true;
        trace->block_group = count ? shared : free_group(program, &next);
        trace->block_binding = count;
    }
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Entity *layout = program->units.items[i];
        if (layout->kind != ENTITY_LAYOUT) continue;
        uint32_t group = layout->index >= 0 ? (uint32_t)layout->index : free_group(program, &next);
        if (layout->index >= 0 && layout_of_group(program, group) != layout)
            fail_at(e, layout->site, "give it another `$idx`", "another layout in this shader has the same group");
        for (uint32_t j = 0; j < layout->entries.count; j++)
            place(program, layout->entries.items[j], group, (uint32_t)layout->entries.items[j]->index);
    }
}
