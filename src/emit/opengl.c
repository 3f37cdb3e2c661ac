// What the hosts for WebGL and for C share.
#include "emit/opengl.h"

const GlSlot *gl_slot_of(const GlProgram *program, const IrGlobal *resource) {
    for (uint32_t i = 0; i < program->slots.count; i++)
        if (program->slots.items[i].resource == resource) return &program->slots.items[i];
    return NULL;
}

const char *gl_texture_target(const Type *texture) {
    static const char *const TARGETS[][2] = {
        {"TEXTURE_1D", NULL},
        {"TEXTURE_2D", "TEXTURE_2D_ARRAY"},
        {"TEXTURE_3D", NULL},
        {"TEXTURE_CUBE_MAP", "TEXTURE_CUBE_MAP_ARRAY"},
    };
    TextureShape shape = texture->texture;
    if (shape.class == TEXTURE_EXTERNAL) return "TEXTURE_2D";
    return shape.is_multisampled ? "TEXTURE_2D_MULTISAMPLE" : TARGETS[shape.dimension][shape.is_array];
}

// `rgba16float` is `rgba16f`.
const char *gl_image_format(Arena *arena, const Type *texture) {
    static const char *const ODD[][2] = {
        {"rgb10a2uint", "rgb10_a2ui"},
        {"rgb10a2unorm", "rgb10_a2"},
        {"rg11b10ufloat", "r11f_g11f_b10f"},
        {"bgra8unorm", NULL},
    };
    static const char *const ENDINGS[][2] = {
        {"unorm", ""}, {"snorm", "_snorm"}, {"uint", "ui"}, {"sint", "i"}, {"float", "f"}};
    const Atom *format = texture->texture.format;
    for (size_t i = 0; i < COUNT_OF(ODD); i++)
        if (atom_is(format, ODD[i][0])) return ODD[i][1];
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (str_ends_with(atom_str(format), ENDINGS[i][0]))
            return text_format(arena, "%.*s%s", (int)(format->length - strlen(ENDINGS[i][0])), format->text,
                               ENDINGS[i][1]);
    return NULL;
}

const char *gl_uniform_suffix(const Type *scalar) {
    return scalar->kind == TYPE_F32 ? "1f" : scalar->kind == TYPE_U32 ? "1ui" : "1i";
}
