// The C host's OpenGL calls, which are the same for OpenGL ES 3 and OpenGL 4.5 but for what only the latter can do.
#include "emit/host_c.h"
#include "emit/interface.h"

#include <stdlib.h>

static const GlProgram *gl_of(const CHost *host) {
    return host->program->gl;
}

static bool is_render(const CHost *host) {
    return host->module->kind == PROGRAM_RENDER;
}

// OpenGL ES takes a flat value from a primitive's last vertex, and cannot be told otherwise.
static bool turns_primitives(const CHost *host) {
    return gl_of(host)->is_es && gl_of(host)->first_vertex_varying;
}

static const char *name_of(const CHost *host, const Atom *name) {
    return c_member_name(host, name ? name : intern_text(host->module->context, ""));
}

static const char *in_capitals(const CHost *host, const char *text) {
    char *capitals = arena_copy(host->arena, text, strlen(text) + 1);
    for (char *at = capitals; *at; at++)
        if (*at >= 'a' && *at <= 'z') *at -= 'a' - 'A';
    return capitals;
}

// ---- Types

// Globals of one name share a member, as they share a key in JavaScript.
static void write_members(const CHost *host, const char *group, IrGlobals globals) {
    Map seen = {0};
    if (globals.count) c_write(host, "    struct {\n");
    for (uint32_t i = 0; i < globals.count; i++) {
        const IrGlobal *global = globals.items[i];
        const char *name = name_of(host, global->name);
        if (map_slot(host->arena, &seen, key_of(intern_text(host->module->context, name)))->number++) continue;
        c_write(host, "        %s %s;\n", is_binding(global) ? "GLuint" : c_scalar_type(global->type), name);
    }
    if (globals.count) c_write(host, "    } %s;\n", group);
}

static void write_draw_members(const CHost *host) {
    IrIos attributes = host_attributes(host->module);
    if (attributes.count) c_write(host, "    struct {\n");
    for (uint32_t i = 0; i < attributes.count; i++)
        c_write(host, "        @_attribute %s; // %s\n", name_of(host, attributes.items[i].name),
                attribute_format(host->module->context, &attributes.items[i]));
    if (attributes.count) c_write(host, "    } attributes;\n");
    c_write(host,
            "    GLuint indices;    // 0 to draw without them\n"
            "    GLenum index_type; // 0 for GL_UNSIGNED_INT\n"
            "    GLsizei count;     // of indices, or else of vertices\n"
            "    GLsizei instances; // 0 for one\n"
            "    GLsizei height;    // of the target, for the fragment's position; 0 for where the viewport ends\n"
            "    bool flip_y;       // puts the top of the picture in row 0, as WebGPU does: for a texture\n");
}

static void write_types(const CHost *host) {
    c_write(host,
            "\ntypedef struct {\n"
            "    GLuint program, vertex_array, uniform_buffer;\n"
            "    GLint flip_y, height;\n"
            "%s} @_program;\n",
            turns_primitives(host) ? "    GLuint turned_indices;\n" : "");
    if (host_attributes(host->module).count)
        c_write(host, "\n// With only `buffer` set, the attribute is tightly packed, in the format noted below.\n"
                      "typedef struct {\n"
                      "    GLuint buffer;\n"
                      "    size_t offset;\n"
                      "    GLsizei stride;\n"
                      "    GLenum type; // if this is set, so must the next two be\n"
                      "    GLint size;\n"
                      "    GLboolean normalized;\n"
                      "} @_attribute;\n");
    c_write(host, "\ntypedef struct {\n    const @_inputs *inputs;\n");
    write_members(host, "resources", host_resources(host->program));
    write_members(host, "constants", host_constants(host->program));
    if (is_render(host)) write_draw_members(host);
    c_write(host, "} @_call;\n");
}

// ---- Creating

static void write_compile(const CHost *host) {
    c_write(host,
            "\nstatic inline bool @_attach(GLuint program, GLenum stage, const char *code, char *why, GLsizei room) {\n"
            "    GLuint shader = glCreateShader(stage);\n"
            "    GLint is_compiled = 0;\n"
            "    glShaderSource(shader, 1, &code, NULL);\n"
            "    glCompileShader(shader);\n"
            "    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);\n"
            "    if (!is_compiled && why) glGetShaderInfoLog(shader, room, NULL, why);\n"
            "    glAttachShader(program, shader);\n"
            "    glDeleteShader(shader);\n"
            "    return is_compiled;\n"
            "}\n"
            "\n"
            "static inline void @_destroy(@_program *self) {\n"
            "    glDeleteProgram(self->program);\n"
            "    glDeleteVertexArrays(1, &self->vertex_array);\n"
            "    glDeleteBuffers(1, &self->uniform_buffer);\n"
            "%s    memset(self, 0, sizeof *self);\n"
            "}\n",
            turns_primitives(host) ? "    glDeleteBuffers(1, &self->turned_indices);\n" : "");
}

// GLSL ES 3.00 cannot give its binding points itself.
static void write_slot_numbers(const CHost *host) {
    for (uint32_t i = 0; i < gl_of(host)->slots.count; i++) {
        const GlSlot *slot = &gl_of(host)->slots.items[i];
        if (slot->kind == SLOT_TEXTURE)
            c_write(host, "    glUniform1i(glGetUniformLocation(program, \"%s\"), %u);\n", slot->name, slot->index);
        else
            c_write(host,
                    "    if (glGetUniformBlockIndex(program, \"%s\") != GL_INVALID_INDEX)\n"
                    "        glUniformBlockBinding(program, glGetUniformBlockIndex(program, \"%s\"), %u);\n",
                    slot->name, slot->name, slot->index);
    }
}

static void write_create(const CHost *host) {
    c_write(host, "\n// Compiles and links. If that fails, the driver's reason goes to `why`, which may be NULL.\n"
                  "static inline bool @_create(@_program *self, char *why, GLsizei room) {\n"
                  "    memset(self, 0, sizeof *self);\n"
                  "    GLuint program = self->program = glCreateProgram();\n"
                  "    GLint is_linked = 0;\n"
                  "    if (");
    for (uint32_t i = 0; i < gl_of(host)->shaders.count; i++) {
        const char *stage = ir_stage_name(gl_of(host)->shaders.items[i].stage);
        c_write(host, "%s@_attach(program, GL_%s_SHADER, @_%s_code, why, room)", i ? " &&\n        " : "",
                in_capitals(host, stage), stage);
    }
    c_write(host, ") {\n"
                  "        glLinkProgram(program);\n"
                  "        glGetProgramiv(program, GL_LINK_STATUS, &is_linked);\n"
                  "        if (!is_linked && why) glGetProgramInfoLog(program, room, NULL, why);\n"
                  "    }\n"
                  "    if (!is_linked) {\n"
                  "        @_destroy(self);\n"
                  "        return false;\n"
                  "    }\n"
                  "    glUseProgram(program);\n");
    if (gl_of(host)->is_es) write_slot_numbers(host);
    if (turns_primitives(host)) c_write(host, "    glGenBuffers(1, &self->turned_indices);\n");
    c_write(host, "    self->flip_y = glGetUniformLocation(program, \"" GL_FLIP_NAME "\");\n"
                  "    self->height = glGetUniformLocation(program, \"" GL_HEIGHT_NAME "\");\n"
                  "    glGenVertexArrays(1, &self->vertex_array);\n"
                  "    glGenBuffers(1, &self->uniform_buffer);\n"
                  "    return true;\n"
                  "}\n");
}

// ---- Binding

static void write_texture(const CHost *host, const GlSlot *slot, const char *name) {
    if (slot->resource->type->texture.dimension == DIMENSION_CUBE && !gl_of(host)->is_es)
        c_write(host, "    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);\n");
    c_write(host,
            "    glActiveTexture(GL_TEXTURE0 + %u);\n"
            "    glBindTexture(GL_%s, call->resources.%s);\n"
            "    glBindSampler(%u, %s%s);\n",
            slot->index, gl_texture_target(slot->resource->type), name, slot->index,
            slot->sampler ? "call->resources." : "0", slot->sampler ? name_of(host, slot->sampler->name) : "");
}

static void write_slot(const CHost *host, const GlSlot *slot) {
    const char *name = name_of(host, slot->resource->name);
    if (slot->resource == host->module->uniform_block)
        c_write(host,
                "    uint32_t block[@_uniform_bytes / 4];\n"
                "    @_uniforms(call->inputs, block);\n"
                "    glBindBufferBase(GL_UNIFORM_BUFFER, %u, self->uniform_buffer);\n"
                "    glBufferData(GL_UNIFORM_BUFFER, sizeof block, block, GL_STREAM_DRAW);\n",
                slot->index);
    else if (slot->kind == SLOT_TEXTURE)
        write_texture(host, slot, name);
    else if (slot->kind == SLOT_IMAGE)
        c_write(host, "    glBindImageTexture(%u, call->resources.%s, 0, GL_TRUE, 0, GL_READ_WRITE, GL_%s);\n",
                slot->index, name, in_capitals(host, gl_image_format(host->arena, slot->resource->type)));
    else
        c_write(host, "    glBindBufferBase(GL_%s_BUFFER, %u, call->resources.%s);\n",
                slot->kind == SLOT_UNIFORM_BUFFER ? "UNIFORM" : "SHADER_STORAGE", slot->index, name);
}

static void write_bindings(const CHost *host) {
    IrGlobals constants = host_constants(host->program);
    c_write(host, "    (void)call;\n    glUseProgram(self->program);\n");
    for (uint32_t i = 0; i < gl_of(host)->slots.count; i++) write_slot(host, &gl_of(host)->slots.items[i]);
    for (uint32_t i = 0; i < constants.count; i++)
        c_write(host, "    glUniform%s(glGetUniformLocation(self->program, \"%s\"), call->constants.%s);\n",
                gl_uniform_suffix(constants.items[i]->type),
                host->program->emitted->global_names[constants.items[i]->id], name_of(host, constants.items[i]->name));
}

// As on WebGPU, whatever comes next sees what a shader wrote.
static void write_barrier(const CHost *host) {
    for (uint32_t i = 0; i < gl_of(host)->slots.count; i++) {
        const GlSlot *slot = &gl_of(host)->slots.items[i];
        if (slot->kind != SLOT_IMAGE && !(slot->kind == SLOT_STORAGE_BUFFER && slot->resource->access & ACCESS_WRITE))
            continue;
        c_write(host, "    glMemoryBarrier(GL_ALL_BARRIER_BITS);\n");
        return;
    }
}

// ---- Drawing

static const char FEED[] =
    "\nstatic inline void @_feed(GLuint location, GLuint divisor, bool is_integer, @_attribute from,\n"
    "        GLenum type, GLint size, GLboolean normalized) {\n"
    "    if (from.type) type = from.type, size = from.size, normalized = from.normalized;\n"
    "    glBindBuffer(GL_ARRAY_BUFFER, from.buffer);\n"
    "    glEnableVertexAttribArray(location);\n"
    "    glVertexAttribDivisor(location, divisor);\n"
    "    if (is_integer) glVertexAttribIPointer(location, size, type, from.stride, (const void *)from.offset);\n"
    "    else glVertexAttribPointer(location, size, type, normalized, from.stride, (const void *)from.offset);\n"
    "}\n";

static const char DRAW_TURNED[] =
    "\n// Draws each primitive with its first vertex last, which is where flat values come from. That means\n"
    "// reading the indices back. Gives false for points, loops and fans, which are drawn as they are.\n"
    "static inline bool @_draw_turned(const @_program *self, GLenum mode, const @_call *call, GLenum type,\n"
    "        GLsizei instances) {\n"
    "    bool is_strip = mode == GL_LINE_STRIP || mode == GL_TRIANGLE_STRIP;\n"
    "    if ((!is_strip && mode != GL_LINES && mode != GL_TRIANGLES) || call->count <= 0) return false;\n"
    "    GLsizei corners = mode < GL_TRIANGLES ? 2 : 3, made = 0, run = 0;\n"
    "    GLsizeiptr count = call->count, size = type == GL_UNSIGNED_INT ? 4 : type == GL_UNSIGNED_SHORT ? 2 : 1;\n"
    "    const void *given =\n"
    "        call->indices ? glMapBufferRange(GL_ELEMENT_ARRAY_BUFFER, 0, count * size, GL_MAP_READ_BIT) : NULL;\n"
    "    if (call->indices && !given) return false;\n"
    "    bool restarts = given && glIsEnabled(0x8d69); // GL_PRIMITIVE_RESTART_FIXED_INDEX\n"
    "    glBindBuffer(GL_ARRAY_BUFFER, self->turned_indices);\n"
    "    glBufferData(GL_ARRAY_BUFFER, 12 * count, NULL, GL_STREAM_DRAW);\n"
    "    GLuint *turned = (GLuint *)glMapBufferRange(GL_ARRAY_BUFFER, 0, 12 * count, GL_MAP_WRITE_BIT);\n"
    "    for (GLuint i = 0, a, b = 0, c = 0; turned && i < (GLuint)count; i++) {\n"
    "        a = b, b = c;\n"
    "        c = !given ? i : size == 4 ? ((const GLuint *)given)[i]\n"
    "          : size == 2 ? ((const GLushort *)given)[i] : ((const GLubyte *)given)[i];\n"
    "        run = restarts && c == 0xffffffffu >> (32 - 8 * size) ? 0 : run + 1;\n"
    "        if (run < corners || (!is_strip && run %% corners)) continue;\n"
    "        bool is_reversed = corners == 2 || (is_strip && run %% 2 == 0);\n"
    "        turned[made++] = is_reversed ? c : b;\n"
    "        turned[made++] = is_reversed ? b : c;\n"
    "        if (corners == 3) turned[made++] = a;\n"
    "    }\n"
    "    if (given) glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);\n"
    "    if (turned) glUnmapBuffer(GL_ARRAY_BUFFER);\n"
    "    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->turned_indices);\n"
    "    glDrawElementsInstanced(corners == 2 ? GL_LINES : GL_TRIANGLES, made, GL_UNSIGNED_INT, NULL, instances);\n"
    "    return true;\n"
    "}\n";

// `unorm8x4` is `GL_UNSIGNED_BYTE, 4, GL_TRUE`. OpenGL ES has no GL_BGRA, whose number is 0x80e1.
static const char *pointer_arguments(const CHost *host, const char *format) {
    char *after;
    unsigned long bits = strtoul(format + strcspn(format, "123468"), &after, 10);
    if (bits == 10) return "GL_UNSIGNED_INT_2_10_10_10_REV, 4, GL_TRUE";
    const char *type = *format == 'f' ? (bits == 16 ? "HALF_FLOAT" : "FLOAT")
                       : bits == 8    ? "BYTE"
                       : bits == 16   ? "SHORT"
                                      : "INT";
    const char *size = strstr(after, "bgra") ? "0x80e1" : *after ? after + 1 : "1";
    return text_format(host->arena, "GL_%s%s, %s, GL_%s", *format == 'u' ? "UNSIGNED_" : "", type, size,
                       strstr(format, "norm") ? "TRUE" : "FALSE");
}

// What other users of the context would not expect is on for the draw alone.
static void write_switches(const CHost *host, bool is_on) {
    const GlProgram *gl = gl_of(host);
    const char *verb = is_on ? "Enable" : "Disable";
    // 0x3000 is GL_CLIP_DISTANCE0, which OpenGL ES has only in an extension.
    if (gl->clip_planes)
        c_write(host, "    for (GLenum i = 0; i < %u; i++) gl%s(0x3000 + i);\n", gl->clip_planes, verb);
    if (gl->first_vertex_varying && !gl->is_es)
        c_write(host, "    glProvokingVertex(GL_%s_VERTEX_CONVENTION);\n", is_on ? "FIRST" : "LAST");
    if (!gl->is_es) c_write(host, "    if (mode == GL_POINTS) gl%s(GL_PROGRAM_POINT_SIZE);\n", verb);
    c_write(host, "    if (call->flip_y) glFrontFace(%s);\n",
            is_on ? "front_face == GL_CW ? GL_CCW : GL_CW" : "front_face");
}

static void write_orientation(const CHost *host) {
    if (gl_of(host)->needs_height)
        c_write(host, "    GLint viewport[4] = {0, 0, 0, call->height};\n"
                      "    if (!call->height) glGetIntegerv(GL_VIEWPORT, viewport);\n"
                      "    glUniform1f(self->height, (float)(viewport[1] + viewport[3]));\n");
    c_write(host, "    GLint front_face = GL_CCW;\n"
                  "    if (call->flip_y) glGetIntegerv(GL_FRONT_FACE, &front_face);\n"
                  "    glUniform1i(self->flip_y, call->flip_y);\n");
}

static void write_feeding(const CHost *host, IrIos attributes) {
    c_write(host, "    glBindVertexArray(self->vertex_array);\n");
    for (uint32_t i = 0; i < attributes.count; i++) {
        const IrIo *io = &attributes.items[i];
        c_write(host, "    @_feed(%u, %d, %s, call->attributes.%s, %s);\n", io->location, io->is_per_instance,
                type_is_float(io->type) ? "false" : "true", name_of(host, io->name),
                pointer_arguments(host, attribute_format(host->module->context, io)));
    }
}

static void write_draw(const CHost *host) {
    IrIos attributes = host_attributes(host->module);
    if (attributes.count) c_write(host, FEED);
    if (turns_primitives(host)) c_write(host, DRAW_TURNED);
    c_write(host, "\n// Draws to the framebuffer that is bound, with the context's blending, culling and depth test.\n"
                  "static inline void @_draw(const @_program *self, GLenum mode, const @_call *call) {\n");
    write_bindings(host);
    write_orientation(host);
    write_feeding(host, attributes);
    write_switches(host, true);
    c_write(host, "    GLsizei instances = call->instances ? call->instances : 1;\n"
                  "    GLenum index_type = call->index_type ? call->index_type : GL_UNSIGNED_INT;\n"
                  "    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, call->indices);\n    ");
    if (turns_primitives(host))
        c_write(host, "if (@_draw_turned(self, mode, call, index_type, instances)) {}\n    else ");
    c_write(host, "if (call->indices) glDrawElementsInstanced(mode, call->count, index_type, NULL, instances);\n"
                  "    else glDrawArraysInstanced(mode, 0, call->count, instances);\n"
                  "    glBindVertexArray(0);\n");
    write_switches(host, false);
}

static void write_dispatch(const CHost *host) {
    c_write(
        host,
        "\n// Runs this many workgroups.\n"
        "static inline void @_dispatch(const @_program *self, const @_call *call, GLuint x, GLuint y, GLuint z) {\n");
    write_bindings(host);
    c_write(host, "    glDispatchCompute(x, y, z);\n");
}

void c_write_opengl(const CHost *host) {
    c_write(host, "\n// The rest is there if OpenGL's header, or a loader's, was included before this one.\n"
                  "#ifdef GL_UNIFORM_BUFFER\n");
    write_types(host);
    write_compile(host);
    write_create(host);
    (is_render(host) ? write_draw : write_dispatch)(host);
    write_barrier(host);
    c_write(host, "}\n#endif\n");
}
