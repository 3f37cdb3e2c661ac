// The names that GLSL keeps for itself, in either version. Its functions are among them: OpenGL ES lets nothing at
// module scope take their names, and so the emitter can write them anywhere.
#include "emit/glsl.h"

#include <stdlib.h>

// In the order of strcmp.
static const char *const RESERVED[] = {
    // clang-format off
    "EmitStreamVertex", "EmitVertex", "EndPrimitive", "EndStreamPrimitive", "abs", "absoluteDifference", "acos",
    "acosh", "active", "addSaturate", "all", "allInvocations", "allInvocationsEqual", "any", "anyInvocation", "asin",
    "asinh", "asm", "atan", "atanh", "atomic_uint", "attribute", "average", "averageRounded", "barrier", "bitCount",
    "bool", "break", "buffer", "case", "cast", "ceil", "centroid", "clamp", "class", "coherent", "common", "const",
    "continue", "cos", "cosh", "countLeadingZeros", "countTrailingZeros", "cross", "default", "degrees", "determinant",
    "discard", "distance", "do", "dot", "double", "else", "enum", "equal", "exp", "exp2", "extern", "external",
    "faceforward", "false", "filter", "findLSB", "findMSB", "fixed", "flat", "float", "floatBitsToInt",
    "floatBitsToUint", "floor", "fma", "for", "fract", "frexp", "ftransform", "goto", "greaterThan",
    "greaterThanEqual", "groupMemoryBarrier", "half", "highp", "if", "imageLoad", "imageSamples", "imageSize",
    "imageStore", "imulExtended", "in", "inline", "inout", "input", "int", "intBitsToFloat", "interface", "invariant",
    "inverse", "inversesqrt", "isinf", "isnan", "layout", "ldexp", "length", "lessThan", "lessThanEqual", "log",
    "log2", "long", "lowp", "main", "matrixCompMult", "max", "max3", "mediump", "mid3", "min", "min3", "mix", "mod",
    "modf", "namespace", "noinline", "noise1", "noise2", "noise3", "noise4", "noperspective", "normalize", "not",
    "notEqual", "out", "outerProduct", "output", "packed", "partition", "patch", "pow", "precise", "precision",
    "public", "radians", "readonly", "reflect", "refract", "resource", "restrict", "return", "round", "roundEven",
    "row_major", "sample", "sampler", "samplerShadow", "shared", "short", "sign", "sin", "sinh", "sizeof", "smooth",
    "smoothstep", "sqrt", "static", "step", "struct", "subroutine", "subtractSaturate", "superp",
    "switch", "tan", "tanh", "template", "texture", "this", "transpose", "true", "trunc", "typedef", "uaddCarry",
    "uint", "uintBitsToFloat", "umulExtended", "uniform", "union", "unsigned", "using", "usubBorrow", "varying",
    "void", "volatile", "while", "writeonly", "yuvCscStandardEXT",
    // clang-format on
};

// Families of names. `tc_` is this compiler's own.
static const char *const PREFIXES[] = {
    // clang-format off
    "gl_", "GL_", "webgl_", "_webgl_", "tc_", "atomicAdd", "atomicAnd", "atomicCo", "atomicEx", "atomicM", "atomicOr",
    "atomicXor", "bitfield", "dFd", "fwidth", "imageAtomic", "interpolateAt", "memoryBarrier", "packDouble", "packHalf",
    "packSnorm", "packUnorm", "shadow1D", "shadow2D", "texelFetch", "textureGather", "textureGrad", "textureLod",
    "textureOffset", "textureProj", "textureQuery", "textureSamples", "textureSize", "unpackDouble", "unpackHalf",
    "unpackSnorm", "unpackUnorm",
    // clang-format on
};

static bool has_any_prefix(Str name, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (str_starts_with(name, prefixes[i])) return true;
    return false;
}

// Such as `vec3`, `mat2x4`, `sampler2DArray` and `imageCube`.
static bool is_type_name(const char *name) {
    static const char *const STEMS[] = {"vec", "mat", "sampler", "image", "texture"};
    static const char *const SHAPES[] = {"1D", "2", "3", "4", "Cube", "Buffer", "External"};
    for (size_t i = 0; i < COUNT_OF(STEMS); i++) {
        size_t length = strlen(STEMS[i]);
        if (!strncmp(name, STEMS[i], length)) return has_any_prefix(str_of(name + length), SHAPES, COUNT_OF(SHAPES));
    }
    return str_starts_with(str_of(name), "subpassInput");
}

bool glsl_is_reserved(const Atom *name) {
    return bsearch(name->text, RESERVED, COUNT_OF(RESERVED), sizeof *RESERVED, compare_words) ||
           has_any_prefix(atom_str(name), PREFIXES, COUNT_OF(PREFIXES)) || is_type_name(name->text) ||
           (strchr("bdfhiu", name->text[0]) && is_type_name(name->text + 1));
}
