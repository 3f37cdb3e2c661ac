// The schemas of textures and samplers.
#include "eval/typegpu/typegpu.h"

enum { IS_ARRAYED = 1 << 8, IS_MULTISAMPLED = 1 << 9 };
#define SHAPE(class, dimension, extra) (TEXTURE_##class << 4 | DIMENSION_##dimension | (extra))

static const Type *storage_texel(Call *call, TextureShape *shape) {
    Eval *e = call->e;
    Value format = static_argument(call, 0), access = static_argument(call, 1);
    const Type *texel = format.kind == VALUE_STRING ? type_of_texel_format(e->types, format.string) : NULL;
    if (!texel) {
        fail_expecting(e, format, "a storage texture's format", "one that WGSL can store");
        return NULL;
    }
    if (access.kind == VALUE_UNDEFINED) access = text_value(e, "write-only");
    if (access.kind != VALUE_STRING) {
        fail_expecting(e, access, "a storage texture's access", "a string");
        return NULL;
    }
    shape->format = format.string;
    shape->access = atom_is(access.string, "read-only")    ? ACCESS_READ
                    : atom_is(access.string, "read-write") ? ACCESS_READ_WRITE
                                                           : ACCESS_WRITE;
    return texel;
}

static const Type *sampled_texel(Call *call) {
    Eval *e = call->e;
    const Schema *given =
        is_nullish(argument(call, 0)) ? plain_schema(e, scalar(e, TYPE_F32)) : need_schema(e, argument(call, 0));
    if (!given || (given->type->kind >= TYPE_I32 && given->type->kind <= TYPE_F32)) return given ? given->type : NULL;
    fail(e, "use `d.f32`, `d.i32` or `d.u32`", "a texture cannot hold a `%s`", type_name(e, given->type));
    return NULL;
}

static Value make_texture(Call *call) {
    TextureShape shape = {.class = (TextureClass)(call->variant >> 4 & 15),
                          .dimension = (Dimension)(call->variant & 15)};
    shape.is_array = call->variant & IS_ARRAYED;
    shape.is_multisampled = call->variant & IS_MULTISAMPLED;
    const Type *texel = shape.class == TEXTURE_STORAGE ? storage_texel(call, &shape) : sampled_texel(call);
    return texel ? schema_value(plain_schema(call->e, type_texture(call->e->types, shape, texel))) : failure(call->e);
}

static Value make_sampler(Call *call) {
    return schema_value(plain_schema(call->e, type_sampler(call->e->types, call->variant)));
}

const Native HANDLE_SCHEMAS[] = {
    {"sampler", make_sampler, false, NULL},
    {"comparisonSampler", make_sampler, true, NULL},
    {"texture1d", make_texture, SHAPE(SAMPLED, 1D, 0), NULL},
    {"texture2d", make_texture, SHAPE(SAMPLED, 2D, 0), NULL},
    {"texture2dArray", make_texture, SHAPE(SAMPLED, 2D, IS_ARRAYED), NULL},
    {"texture3d", make_texture, SHAPE(SAMPLED, 3D, 0), NULL},
    {"textureCube", make_texture, SHAPE(SAMPLED, CUBE, 0), NULL},
    {"textureCubeArray", make_texture, SHAPE(SAMPLED, CUBE, IS_ARRAYED), NULL},
    {"textureMultisampled2d", make_texture, SHAPE(SAMPLED, 2D, IS_MULTISAMPLED), NULL},
    {"textureDepth2d", make_texture, SHAPE(DEPTH, 2D, 0), NULL},
    {"textureDepth2dArray", make_texture, SHAPE(DEPTH, 2D, IS_ARRAYED), NULL},
    {"textureDepthCube", make_texture, SHAPE(DEPTH, CUBE, 0), NULL},
    {"textureDepthCubeArray", make_texture, SHAPE(DEPTH, CUBE, IS_ARRAYED), NULL},
    {"textureDepthMultisampled2d", make_texture, SHAPE(DEPTH, 2D, IS_MULTISAMPLED), NULL},
    {"textureStorage1d", make_texture, SHAPE(STORAGE, 1D, 0), NULL},
    {"textureStorage2d", make_texture, SHAPE(STORAGE, 2D, 0), NULL},
    {"textureStorage2dArray", make_texture, SHAPE(STORAGE, 2D, IS_ARRAYED), NULL},
    {"textureStorage3d", make_texture, SHAPE(STORAGE, 3D, 0), NULL},
    {"textureExternal", make_texture, SHAPE(EXTERNAL, 2D, 0), NULL},
    {0},
};
