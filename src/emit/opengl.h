// IR to GLSL, and what a host must know to bind the result. docs/glsl.md says how WebGPU's meaning is kept.
#ifndef EMIT_OPENGL_H
#define EMIT_OPENGL_H

#include "emit/emit.h"

// Two plain uniforms, which a shader has if it needs them: whether row 0 of the target is its top, and its height.
#define GL_FLIP_NAME "tc_flipY"
#define GL_HEIGHT_NAME "tc_height"

typedef struct {
    Stage stage; // STAGE_NONE for a library
    Str code;    // a part of Emitted.code
} GlShader;

// OpenGL has no groups. Each of these kinds has a row of binding points of its own.
typedef enum { SLOT_UNIFORM_BUFFER, SLOT_STORAGE_BUFFER, SLOT_TEXTURE, SLOT_IMAGE } GlSlotKind;

typedef struct {
    GlSlotKind kind;
    uint32_t index;
    const char *name; // of the block or the uniform
    const IrGlobal *resource;
    const IrGlobal *sampler; // a texture has a slot for each sampler that it is used with, and one for none
} GlSlot;

typedef struct {
    bool is_es; // set by the caller: GLSL ES 3.00, or else GLSL 4.50
    Vec(GlShader) shaders;
    Vec(GlSlot) slots;
    bool needs_height;
    uint32_t clip_planes;
    const IrIo *first_vertex_varying; // one that must come from a primitive's first vertex, or NULL
} GlProgram;

const GlSlot *gl_slot_of(const GlProgram *program, const IrGlobal *resource); // its first, or NULL
const char *gl_texture_target(const Type *texture);                           // without `GL_`
const char *gl_image_format(Arena *arena, const Type *texture);               // as GLSL spells it; NULL if it has none
const char *gl_uniform_suffix(const Type *scalar);                            // of the `glUniform` that sets one

// A handle, or a pointer to shared memory, cannot be an argument in GLSL. Calls with one must be inlined beforehand.
bool glsl_must_inline(const IrFunction *callee);

// Reports what the target cannot express, and then gives false.
bool emit_glsl(IrModule *module, bool minifies, Emitted *out, GlProgram *program);

#endif
