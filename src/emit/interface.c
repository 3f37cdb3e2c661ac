#include "emit/interface.h"

bool is_binding(const IrGlobal *global) {
    return space_is_bound(global->space);
}

const char *attribute_format(Context *context, const IrIo *attribute) {
    if (attribute->format) return attribute->format->text;
    TypeKind kind = type_scalar_of(attribute->type)->kind;
    const char *scalar = kind == TYPE_I32   ? "sint32"
                         : kind == TYPE_U32 ? "uint32"
                         : kind == TYPE_F16 ? "float16"
                                            : "float32";
    uint32_t width = type_width(attribute->type);
    if (kind == TYPE_F16 && width == 3) width = 4; // there is no float16x3
    return width == 1 ? scalar : text_format(&context->arena, "%sx%u", scalar, width);
}

// ---- Bindings

const char *binding_kind(const IrGlobal *global) {
    const Type *type = global->type;
    if (global->space == SPACE_UNIFORM) return "uniform";
    if (global->space == SPACE_STORAGE) return global->access & ACCESS_WRITE ? "storage" : "read-only-storage";
    if (type->kind == TYPE_SAMPLER) return "sampler";
    if (type->texture.class == TEXTURE_EXTERNAL) return "external-texture";
    return type_is_storage_texture(type) ? "storage-texture" : "texture";
}

// The vertex stage may not see what a shader can write.
static Stage visibility_of(const IrGlobal *global) {
    if (global->visibility) return global->visibility;
    Access access = global->space == SPACE_STORAGE ? global->access : ACCESS_READ;
    if (type_is_storage_texture(global->type)) access = global->type->texture.access;
    return STAGE_FRAGMENT | STAGE_COMPUTE | (access & ACCESS_WRITE ? STAGE_NONE : STAGE_VERTEX);
}

static const char *sample_type(const IrGlobal *global) {
    const Type *type = global->type;
    if (type->texture.class == TEXTURE_DEPTH) return "depth";
    if (type_is_integer(type->element)) return type->element->kind == TYPE_I32 ? "sint" : "uint";
    return global->is_unfilterable || type->texture.is_multisampled ? "unfilterable-float" : "float";
}

static void write_texture_layout(Buffer *out, const IrGlobal *global) {
    static const char *const ACCESSES[] = {NULL, "read-only", "write-only", "read-write"};
    TextureShape shape = global->type->texture;
    if (shape.class == TEXTURE_STORAGE)
        buffer_format(out, "\"storageTexture\": { \"access\": \"%s\", \"format\": \"%s\"", ACCESSES[shape.access],
                      shape.format->text);
    else
        buffer_format(out, "\"texture\": { \"sampleType\": \"%s\", \"multisampled\": %s", sample_type(global),
                      shape.is_multisampled ? "true" : "false");
    buffer_format(out, ", \"viewDimension\": \"%s%s\" }", dimension_text(shape.dimension),
                  shape.is_array ? "-array" : "");
}

void write_layout_entry(Buffer *out, const IrGlobal *global) {
    const Type *type = global->type;
    buffer_format(out, "\"binding\": %u, \"visibility\": %u, ", global->binding, (unsigned)visibility_of(global));
    if (global->space != SPACE_HANDLE) {
        buffer_format(out, "\"buffer\": { \"type\": \"%s\" }", binding_kind(global));
    } else if (type->kind == TYPE_SAMPLER) {
        const char *filter = global->is_unfilterable ? "non-filtering" : "filtering";
        buffer_format(out, "\"sampler\": { \"type\": \"%s\" }", type->is_comparison ? "comparison" : filter);
    } else if (type->texture.class == TEXTURE_EXTERNAL) {
        buffer_text(out, "\"externalTexture\": {}");
    } else {
        write_texture_layout(out, global);
    }
}
