// Textures. GLSL has no sampler apart from its texture, so each pair that the code uses is one uniform.
#include "emit/glsl.h"

int glsl_texture_operand(const IrInst *inst) {
    for (uint32_t i = 0; op_has(inst->op, OP_IS_BUILTIN) && i < inst->count && i < 2; i++)
        if (inst->operands[i]->type->kind == TYPE_TEXTURE) return (int)i;
    return -1;
}

static GlSlot slot_of(const IrInst *inst) {
    uint32_t at = (uint32_t)glsl_texture_operand(inst);
    const IrGlobal *texture = inst->operands[at]->global;
    bool has_sampler = at + 1 < inst->count && inst->operands[at + 1]->type->kind == TYPE_SAMPLER;
    return (GlSlot){
        .kind = type_is_storage_texture(texture->type) ? SLOT_IMAGE : SLOT_TEXTURE,
        .resource = texture,
        .sampler = has_sampler ? inst->operands[at + 1]->global : NULL,
    };
}

static Declared *uniform_of(Glsl *e, GlSlot slot) {
    const char *key =
        text_format(e->arena, "sampler %u %u", slot.resource->id, slot.sampler ? slot.sampler->id + 1 : 0);
    Declared *uniform = glsl_declared(e, intern_text(e->module->context, key),
                                      slot.resource->name ? slot.resource->name->text : "image");
    if (slot.resource->keeps_name) uniform->symbol->kind = SYMBOL_KEPT;
    return uniform;
}

static const char *sampler_type(Glsl *e, GlSlot slot) {
    static const char *const DIMENSIONS[] = {"1D", "2D", "3D", "Cube"};
    const Type *type = slot.resource->type;
    TextureShape shape = type->texture;
    TypeKind texel = type->element ? type->element->kind : TYPE_F32;
    const char *prefix = texel == TYPE_I32 ? "i" : texel == TYPE_U32 ? "u" : "";
    return text_format(e->arena, "%s%s%s%s%s%s", prefix, slot.kind == SLOT_IMAGE ? "image" : "sampler",
                       DIMENSIONS[shape.class == TEXTURE_EXTERNAL ? DIMENSION_2D : shape.dimension],
                       shape.is_multisampled ? "MS" : "", shape.is_array ? "Array" : "",
                       slot.sampler && slot.sampler->type->is_comparison ? "Shadow" : "");
}

static const char *qualifiers(Glsl *e, GlSlot slot, uint32_t index) {
    static const char *const ACCESSES[] = {
        [ACCESS_READ] = "readonly", [ACCESS_WRITE] = "writeonly", [ACCESS_READ_WRITE] = "coherent"};
    const Type *type = slot.resource->type;
    if (e->is_es) return "uniform highp";
    if (slot.kind == SLOT_TEXTURE) return text_format(e->arena, "layout(binding = %u) uniform", index);
    return text_format(e->arena, "layout(binding = %u, %s) uniform %s", index, gl_image_format(e->arena, type),
                       ACCESSES[type->texture.access]);
}

void glsl_need_sampler(Glsl *e, const IrInst *inst) {
    if (glsl_texture_operand(inst) < 0) return;
    GlSlot slot = slot_of(inst);
    Declared *uniform = uniform_of(e, slot);
    if (!glsl_is_first_need(e, uniform)) return;
    glsl_start_declaration(e, slot.resource->span, false);
    write_text(&e->writer, text_format(e->arena, "%s %s ", qualifiers(e, slot, glsl_slot(e, slot, uniform->symbol)),
                                       sampler_type(e, slot)));
    writer_note_origin(&e->writer, uniform->symbol, NULL, slot.resource->name, slot.resource->span);
    write_symbol(&e->writer, uniform->symbol);
    write_text(&e->writer, ";");
}

void glsl_sampler(Glsl *e, const IrInst *inst) {
    write_symbol(&e->writer, uniform_of(e, slot_of(inst))->symbol);
}

// ---- Patterns

typedef struct {
    Arena *arena;
    const IrInst *inst;
    TextureShape shape;
    uint32_t next; // the first operand that is not placed yet
} Call;

static const char *take(Call *call) {
    return text_format(call->arena, "#%u", call->next++);
}

// GLSL takes the layer, and a depth to compare with, as further coordinates.
static const char *coordinates(Call *call, const char *prefix, bool takes_depth) {
    const Type *type = call->inst->operands[call->next]->type;
    uint32_t extra = call->shape.is_array + takes_depth, width = type_width(type) + extra;
    const char *list = take(call);
    if (!extra && type_scalar_of(type)->kind != TYPE_U32) return list;
    while (extra--) list = text_format(call->arena, "%s, %s", list, take(call));
    return width == 1 ? text_format(call->arena, "int(%s)", list)
                      : text_format(call->arena, "%svec%u(%s)", prefix, width, list);
}

// An offset is the last of WGSL's operands, but a bias or a component follows it in GLSL.
static const char *lookup(Call *call, const char *name, const char *arguments, const char *after_offset) {
    bool has_offset = call->next < call->inst->count;
    const char *offset = has_offset ? text_format(call->arena, ", %s", take(call)) : "";
    bool is_one_depth = call->shape.class == TEXTURE_DEPTH && type_is_scalar(call->inst->type) &&
                        !call->inst->operands[1]->type->is_comparison;
    return text_format(call->arena, "%s%s(#s, %s%s%s)%s", name, has_offset ? "Offset" : "", arguments, offset,
                       after_offset, is_one_depth ? ".x" : "");
}

static const char *and_next(Call *call, const char *arguments, const char *conversion) {
    return text_format(call->arena, *conversion ? "%s, %s(%s)" : "%s, %s%s", arguments, conversion, take(call));
}

// Only flat textures have a comparison at a given level. A gradient of zero picks level 0 as well.
static const char *comparison_pattern(Call *call) {
    bool is_cube = call->shape.dimension == DIMENSION_CUBE;
    if (is_cube && call->shape.is_array)
        return lookup(call, "texture", and_next(call, coordinates(call, "", false), ""), "");
    const char *place = coordinates(call, "", true), *zero = is_cube ? "vec3(0)" : "vec2(0)";
    if (call->inst->op == OP_TEXTURE_SAMPLE_COMPARE) return lookup(call, "texture", place, "");
    if (!is_cube && !call->shape.is_array)
        return lookup(call, "textureLod", text_format(call->arena, "%s, 0.", place), "");
    return lookup(call, "textureGrad", text_format(call->arena, "%s, %s, %s", place, zero, zero), "");
}

static const char *sampling_pattern(Call *call) {
    const char *place = coordinates(call, "", false);
    switch (call->inst->op) {
    case OP_TEXTURE_SAMPLE_BIAS: return lookup(call, "texture", place, and_next(call, "", ""));
    case OP_TEXTURE_SAMPLE_LEVEL:
        return lookup(call, "textureLod", and_next(call, place, call->shape.class == TEXTURE_DEPTH ? "float" : ""), "");
    case OP_TEXTURE_SAMPLE_GRAD: return lookup(call, "textureGrad", and_next(call, and_next(call, place, ""), ""), "");
    case OP_TEXTURE_GATHER:
        return lookup(call, "textureGather", place, call->shape.class == TEXTURE_DEPTH ? "" : ", int(#0)");
    case OP_TEXTURE_GATHER_COMPARE: return lookup(call, "textureGather", and_next(call, place, ""), "");
    default: return lookup(call, "texture", place, "");
    }
}

static const char *texel_pattern(Call *call) {
    const char *place = coordinates(call, "i", false);
    if (call->inst->op == OP_TEXTURE_STORE)
        return text_format(call->arena, "imageStore(#s, %s)", and_next(call, place, ""));
    if (call->shape.class == TEXTURE_STORAGE) return text_format(call->arena, "imageLoad(#s, %s)", place);
    if (call->shape.class == TEXTURE_EXTERNAL) return text_format(call->arena, "texelFetch(#s, %s, 0)", place);
    return text_format(call->arena, "texelFetch(#s, %s)%s", and_next(call, place, "int"),
                       call->shape.class == TEXTURE_DEPTH ? ".x" : "");
}

static const char *size_of(const Call *call) {
    if (call->shape.class == TEXTURE_STORAGE) return "imageSize(#s)";
    if (call->shape.is_multisampled) return "textureSize(#s)";
    return call->inst->count > 1 ? "textureSize(#s, int(#1))" : "textureSize(#s, 0)";
}

const char *glsl_texture_pattern(Glsl *e, const IrInst *inst) {
    uint32_t texture = (uint32_t)glsl_texture_operand(inst);
    Call call = {e->arena, inst, inst->operands[texture]->type->texture, texture + 1 + (slot_of(inst).sampler != NULL)};
    switch (inst->op) {
    case OP_TEXTURE_DIMENSIONS: return text_format(e->arena, "$T(%s)", size_of(&call)); // which drops the layers
    case OP_TEXTURE_NUM_LAYERS: return text_format(e->arena, "uint(%s.z)", size_of(&call));
    case OP_TEXTURE_NUM_LEVELS: return "uint(textureQueryLevels(#s))";
    case OP_TEXTURE_NUM_SAMPLES: return "uint(textureSamples(#s))";
    case OP_TEXTURE_LOAD:
    case OP_TEXTURE_STORE: return texel_pattern(&call);
    case OP_TEXTURE_SAMPLE_COMPARE:
    case OP_TEXTURE_SAMPLE_COMPARE_LEVEL: return comparison_pattern(&call);
    case OP_TEXTURE_SAMPLE_BASE_CLAMP_TO_EDGE:
        return "textureLod(#s, clamp(#2, .5 / vec2(textureSize(#s, 0)), 1. - .5 / vec2(textureSize(#s, 0))), 0.)";
    default: return sampling_pattern(&call);
    }
}
