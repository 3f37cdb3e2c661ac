// What the generated C of tests/glsl/native.test.mjs and bench/gpu.mjs needs to set up a scene.
#ifndef SCENE_H
#define SCENE_H

#include "offscreen.h"

#include <stdio.h>
#include <stdlib.h>

// A square texture of RGBA8, or of 16-bit depths.
static inline GLuint scene_texture(GLsizei size, bool is_depth, const void *texels) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, is_depth ? GL_DEPTH_COMPONENT16 : GL_RGBA8, size, size);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size, size, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                    is_depth ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, texels);
    return texture;
}

// One that blends texels, or else one that compares with the nearest.
static inline GLuint scene_sampler(bool compares) {
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, compares ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, compares ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC, GL_LESS);
    return sampler;
}

static inline void scene_require(bool holds, const char *what, const char *why) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

#endif
