// A TypeGPU root and what it makes: buffers, textures, samplers and pipelines.
//
// These methods are recognised by name on a receiver that is not known, as `this.#root` often is.
#include "eval/typegpu/typegpu.h"

Value new_root(Call *call) {
    Entity *root = new_entity(call->e, ENTITY_ROOT);
    if (call->count) root->extra_options = call->arguments[0];
    return entity_value(root);
}

// A root that is not known may be one of several with slots bound, which each program settles.
Entity *extend_root(Eval *e, Value root, EntityKind kind) {
    Entity *entity = new_entity(e, kind);
    entity->options = is_entity(root, ENTITY_ROOT) ? root.entity->options : root;
    if (!is_entity(root, ENTITY_ROOT)) return entity;
    entity->bindings = root.entity->bindings;
    entity->extra_options = root.entity->extra_options;
    return entity;
}

static const Host *original(const Host *host) {
    while (host->parent && !host->key) host = host->parent;
    return host;
}

static void note_plain_root(Call *call) {
    if (call->receiver.kind == VALUE_HOST)
        map_put(call->e->arena, &call->e->plain_roots, original(call->receiver.host), call->receiver.host);
}

bool is_plain_root(const Eval *e, const Host *receiver) {
    const Node *type = receiver->annotation;
    if (type && type->kind == NODE_TYPE_NAME && atom_is(type->callee->name, "TgpuRoot")) return true;
    return map_get(&e->plain_roots, original(receiver));
}

Entity *new_binding(Eval *e, Schema *schema, Usage usage) {
    Entity *binding = new_entity(e, ENTITY_BINDING);
    binding->schema = schema;
    binding->space = usage == USAGE_NONE ? SPACE_HANDLE : usage == USAGE_UNIFORM ? SPACE_UNIFORM : SPACE_STORAGE;
    binding->access = usage == USAGE_MUTABLE ? ACCESS_READ_WRITE : ACCESS_READ;
    return binding;
}

static Value buffer_usage(Eval *e, Entity *buffer, Usage usage) {
    while (buffer->entries.count <= usage) vec_push(e->arena, &buffer->entries, NULL);
    if (!buffer->entries.items[usage]) {
        buffer->entries.items[usage] = new_binding(e, buffer->schema, usage);
        buffer->entries.items[usage]->base = buffer;
    }
    return entity_value(buffer->entries.items[usage]);
}

Value new_buffer(Call *call) {
    Eval *e = call->e;
    Entity *buffer = new_entity(e, ENTITY_BUFFER);
    note_plain_root(call);
    if (!(buffer->schema = need_schema(e, argument(call, 0)))) return failure(e);
    return call->variant == USAGE_NONE ? entity_value(buffer) : buffer_usage(e, buffer, (Usage)call->variant);
}

Value use_buffer(Call *call) {
    Value name = static_argument(call, 0);
    Usage usage = is_text(name, "uniform") ? USAGE_UNIFORM : is_text(name, "readonly") ? USAGE_READONLY : USAGE_MUTABLE;
    if (usage == USAGE_MUTABLE && !is_text(name, "mutable"))
        return fail_expecting(call->e, name, "a usage", "'uniform', 'readonly' or 'mutable'");
    return buffer_usage(call->e, call->receiver.entity, usage);
}

static Value new_texture(Call *call) {
    Entity *texture = new_entity(call->e, ENTITY_TEXTURE);
    note_plain_root(call);
    texture->value = argument(call, 0);
    return entity_value(texture);
}

// A format that only the app knows, such as the canvas's, is taken to hold floats.
static Schema *default_view(Eval *e, Value props) {
    Value format = get_field(e, props, "format"), dimension = get_field(e, props, "dimension"),
          samples = get_field(e, props, "sampleCount");
    if (dimension.kind == VALUE_HOST || samples.kind == VALUE_HOST) {
        fail_expecting(e, dimension.kind == VALUE_HOST ? dimension : samples, "this texture's shape", "");
        return NULL;
    }
    Str name = format.kind == VALUE_STRING ? atom_str(format.string) : STR("");
    TypeKind texel = str_ends_with(name, "uint") || str_starts_with(name, "stencil") ? TYPE_U32
                     : str_ends_with(name, "sint")                                   ? TYPE_I32
                                                                                     : TYPE_F32;
    TextureShape shape = {.dimension = is_text(dimension, "1d")   ? DIMENSION_1D
                                       : is_text(dimension, "3d") ? DIMENSION_3D
                                                                  : DIMENSION_2D};
    shape.is_multisampled = samples.kind == VALUE_NUMBER && samples.number != 1;
    return plain_schema(e, type_texture(e->types, shape, scalar(e, texel)));
}

Value create_view(Call *call) {
    Eval *e = call->e;
    Value given = static_argument(call, 0);
    bool is_known = is_entity(call->receiver, ENTITY_TEXTURE);
    if (is_text(given, "render"))
        return fail(e, "make a view with a texture schema", "a render view cannot be bound to a shader");
    if (!is_known && is_nullish(given)) return derived_host(e, call->receiver);
    Schema *schema = is_nullish(given) ? default_view(e, call->receiver.entity->value) : need_schema(e, given);
    if (!schema) return failure(e);
    Entity *view = new_binding(e, schema, USAGE_NONE);
    view->base = is_known ? call->receiver.entity : NULL;
    view->is_unfilterable = is_text(get_field(e, argument(call, 1), "sampleType"), "unfilterable-float");
    return entity_value(view);
}

static Value new_sampler(Call *call) {
    static const char *const FILTERS[] = {"minFilter", "magFilter", "mipmapFilter"};
    Eval *e = call->e;
    Entity *sampler = new_binding(e, plain_schema(e, type_sampler(e->types, call->variant)), USAGE_NONE);
    sampler->is_unfilterable = !call->variant;
    for (size_t i = 0; i < COUNT_OF(FILTERS); i++) {
        Value filter = get_field(e, argument(call, 0), FILTERS[i]);
        if (filter.kind == VALUE_HOST || is_text(filter, "linear")) sampler->is_unfilterable = false;
    }
    return entity_value(sampler);
}

static Value new_pipeline(Call *call) {
    Entity *pipeline = extend_root(call->e, call->receiver, ENTITY_PIPELINE);
    pipeline->value = argument(call, 0);
    pipeline->stage = call->variant ? (Stage)call->variant : STAGE_COMPUTE;
    pipeline->is_guarded = !call->variant;
    return entity_value(pipeline);
}

static Value pipe(Call *call) {
    Value root = entity_value(extend_root(call->e, call->receiver, ENTITY_ROOT));
    return bind_unknown_slots(call->e, call->receiver, call_value(call->e, argument(call, 0), UNDEFINED, &root, 1));
}

const Native ROOT_METHODS[] = {
    {"createBuffer", new_buffer, USAGE_NONE, NULL},
    {"createUniform", new_buffer, USAGE_UNIFORM, NULL},
    {"createReadonly", new_buffer, USAGE_READONLY, NULL},
    {"createMutable", new_buffer, USAGE_MUTABLE, NULL},
    {"createTexture", new_texture, 0, NULL},
    {"createView", create_view, 0, NULL},
    {"createSampler", new_sampler, false, NULL},
    {"createComparisonSampler", new_sampler, true, NULL},
    {"createRenderPipeline", new_pipeline, STAGE_RENDER, NULL},
    {"createComputePipeline", new_pipeline, STAGE_COMPUTE, NULL},
    {"createGuardedComputePipeline", new_pipeline, STAGE_NONE, NULL},
    {"withVertex", begin_draft, STAGE_RENDER, NULL},
    {"withCompute", begin_draft, STAGE_COMPUTE, NULL},
    {"with", with_slot, 0, NULL},
    {"pipe", pipe, 0, NULL},
    {0},
};
