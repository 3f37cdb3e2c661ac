// TypeGPU's tests of a value's kind, such as `isSlot`.
#include "eval/typegpu/typegpu.h"

typedef enum {
    SLOT,
    LAZY,
    VARIABLE,
    BUFFER,
    TEXTURE,
    LAYOUT,
    VERTEX_LAYOUT,
    FUNCTION,
    VERTEX_FUNCTION,
    FRAGMENT_FUNCTION,
    COMPUTE_FUNCTION,
    ACCESSOR,
    MUTABLE_ACCESSOR,
    SAMPLER,
    COMPARISON_SAMPLER,
    UNIFORM,
    READONLY,
    MUTABLE,
    OTHER,
} Kind;

static Kind kind_of_function(const Entity *function) {
    switch (function->stage) {
    case STAGE_NONE: return function->is_typed ? FUNCTION : OTHER;
    case STAGE_VERTEX: return VERTEX_FUNCTION;
    case STAGE_FRAGMENT: return FRAGMENT_FUNCTION;
    case STAGE_COMPUTE: return COMPUTE_FUNCTION;
    default: return OTHER;
    }
}

static Kind kind_of_binding(const Entity *binding) {
    const Type *type = binding->schema->type;
    if (binding->index >= 0 || type->kind == TYPE_TEXTURE) return OTHER;
    if (type->kind == TYPE_SAMPLER) return type->is_comparison ? COMPARISON_SAMPLER : SAMPLER;
    return binding->space == SPACE_UNIFORM ? UNIFORM : binding->access == ACCESS_READ ? READONLY : MUTABLE;
}

static Kind kind_of(const Entity *entity) {
    switch (entity->kind) {
    case ENTITY_SLOT: return SLOT;
    case ENTITY_LAZY: return LAZY;
    case ENTITY_VARIABLE: return VARIABLE;
    case ENTITY_BUFFER: return BUFFER;
    case ENTITY_TEXTURE: return TEXTURE;
    case ENTITY_LAYOUT: return LAYOUT;
    case ENTITY_VERTEX_LAYOUT: return VERTEX_LAYOUT;
    case ENTITY_FUNCTION: return kind_of_function(entity);
    case ENTITY_ACCESSOR: return entity->access == ACCESS_READ_WRITE ? MUTABLE_ACCESSOR : ACCESSOR;
    case ENTITY_BINDING: return kind_of_binding(entity);
    default: return OTHER;
    }
}

static Value is_of_kind(Call *call) {
    Value value = static_argument(call, 0);
    if (value.kind == VALUE_HOST) return fail_expecting(call->e, value, "what this tests", "");
    return boolean_value(value.kind == VALUE_ENTITY && call->variant >> kind_of(value.entity) & 1);
}

enum { BUFFER_BINDINGS = 1 << UNIFORM | 1 << READONLY | 1 << MUTABLE };

const Native GUARDS[] = {
    {"isSlot", is_of_kind, 1 << SLOT, NULL},
    {"isLazy", is_of_kind, 1 << LAZY, NULL},
    {"isVariable", is_of_kind, 1 << VARIABLE, NULL},
    {"isBuffer", is_of_kind, 1 << BUFFER, NULL},
    {"isTexture", is_of_kind, 1 << TEXTURE, NULL},
    {"isBindGroupLayout", is_of_kind, 1 << LAYOUT, NULL},
    {"isVertexLayout", is_of_kind, 1 << VERTEX_LAYOUT, NULL},
    {"isTgpuFn", is_of_kind, 1 << FUNCTION, NULL},
    {"isTgpuVertexFn", is_of_kind, 1 << VERTEX_FUNCTION, NULL},
    {"isTgpuFragmentFn", is_of_kind, 1 << FRAGMENT_FUNCTION, NULL},
    {"isTgpuComputeFn", is_of_kind, 1 << COMPUTE_FUNCTION, NULL},
    {"isAccessor", is_of_kind, 1 << ACCESSOR, NULL},
    {"isMutableAccessor", is_of_kind, 1 << MUTABLE_ACCESSOR, NULL},
    {"isSampler", is_of_kind, 1 << SAMPLER, NULL},
    {"isComparisonSampler", is_of_kind, 1 << COMPARISON_SAMPLER, NULL},
    {"isUniformBinding", is_of_kind, 1 << UNIFORM, NULL},
    {"isReadonlyBinding", is_of_kind, 1 << READONLY, NULL},
    {"isMutableBinding", is_of_kind, 1 << MUTABLE, NULL},
    {"isBufferBinding", is_of_kind, BUFFER_BINDINGS, NULL},
    {"isBufferShorthand", is_of_kind, BUFFER_BINDINGS, NULL},
    {0},
};
