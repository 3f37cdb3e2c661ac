// Runs GLSL for tests/glsl/opengl.mjs: `run es|gl`, with one command a line on standard input.
//
//   vertex|fragment|compute FILE                     adds a shader
//   link
//   uniform-buffer|storage-buffer FILE NAME INDEX
//   texture FILE NAME INDEX DIMENSION TYPE COMPARES  four texels wide, with two levels
//   dispatch                                         prints the words of the storage buffers, as a line of JSON
//   draw                                             prints the words of a 16 by 4 target, its top row first
//
// A job that fails prints a string instead.
#include "offscreen.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 16, HEIGHT = 4, MOST_BUFFERS = 16, LARGEST_FILE = 1 << 22 };

typedef struct {
    char verb[32], file[1024], name[256], dimension[32], type[32];
    GLuint index, compares;
} Command;

static struct {
    GLuint program;
    GLuint buffers[MOST_BUFFERS];
    GLsizeiptr sizes[MOST_BUFFERS];
    int buffer_count;
    char error[2048];
} job;

static char contents[LARGEST_FILE];
static bool is_es;

static GLint read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) abort();
    size_t size = fread(contents, 1, sizeof contents, file);
    fclose(file);
    return (GLint)size;
}

static void add_shader(GLenum stage, const char *path) {
    const char *text = contents;
    GLint size = read_file(path), is_compiled;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, &size);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) glGetShaderInfoLog(shader, sizeof job.error, NULL, job.error);
    glAttachShader(job.program, shader);
    glDeleteShader(shader);
}

static void link_program(void) {
    GLint is_linked;
    glLinkProgram(job.program);
    glGetProgramiv(job.program, GL_LINK_STATUS, &is_linked);
    if (!is_linked && !*job.error) glGetProgramInfoLog(job.program, sizeof job.error, NULL, job.error);
    if (is_linked) glUseProgram(job.program);
}

static void bind_buffer(GLenum target, const Command *command) {
    GLint size = read_file(command->file);
    GLuint buffer = offscreen_buffer(contents, size), block = glGetUniformBlockIndex(job.program, command->name);
    glBindBufferBase(target, command->index, buffer);
    if (is_es && block != GL_INVALID_INDEX) glUniformBlockBinding(job.program, block, command->index);
    if (target != GL_SHADER_STORAGE_BUFFER) return;
    job.buffers[job.buffer_count] = buffer;
    job.sizes[job.buffer_count++] = size;
}

static GLenum target_of(const char *dimension) {
    if (!strcmp(dimension, "2d")) return GL_TEXTURE_2D;
    return !strcmp(dimension, "2d-array") ? GL_TEXTURE_2D_ARRAY
           : *dimension == '3'            ? GL_TEXTURE_3D
                                          : GL_TEXTURE_CUBE_MAP;
}

// Each level starts from the file's first byte. An array has four layers.
static void fill_level(GLenum target, GLint level, const char *kind) {
    bool is_depth = !strcmp(kind, "depth"), is_integer = !strcmp(kind, "uint");
    GLint stored = is_depth ? GL_DEPTH_COMPONENT16 : is_integer ? GL_RGBA8UI : GL_RGBA8, size = 4 >> level;
    GLenum format = is_depth ? GL_DEPTH_COMPONENT : is_integer ? GL_RGBA_INTEGER : GL_RGBA;
    GLenum type = is_depth ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE;
    if (target == GL_TEXTURE_2D) glTexImage2D(target, level, stored, size, size, 0, format, type, contents);
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        glTexImage3D(target, level, stored, size, size, target == GL_TEXTURE_3D ? size : 4, 0, format, type, contents);
    for (GLint face = 0; target == GL_TEXTURE_CUBE_MAP && face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face, level, stored, size, size, 0, format, type,
                     contents + face * size * size * (is_depth ? 2 : 4));
}

static void bind_texture(const Command *command) {
    GLenum target = target_of(command->dimension);
    GLuint texture;
    read_file(command->file);
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + command->index);
    glBindTexture(target, texture);
    for (GLint level = 0; level < 2; level++) fill_level(target, level, command->type);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, 1);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (command->compares) glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    if (is_es) glUniform1i(glGetUniformLocation(job.program, command->name), (GLint)command->index);
}

static void print_words(const GLuint *words, size_t count, bool is_first) {
    for (size_t i = 0; i < count; i++) printf(is_first && !i ? "%u" : ",%u", words[i]);
}

static void dispatch(void) {
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    for (int i = 0; i < job.buffer_count; i++) {
        static GLuint words[LARGEST_FILE / 4];
        glGetNamedBufferSubData(job.buffers[i], 0, job.sizes[i], words);
        print_words(words, (size_t)job.sizes[i] / 4, !i);
    }
}

static void draw(void) {
    GLuint pixels[HEIGHT][WIDTH * 4];
    glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){0});
    glUniform1f(glGetUniformLocation(job.program, "tc_height"), HEIGHT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pixels);
    for (int row = HEIGHT - 1; row >= 0; row--) print_words(pixels[row], WIDTH * 4, row == HEIGHT - 1);
}

static void finish(void (*run)(void)) {
    GLenum error = glGetError();
    if (error && !*job.error) snprintf(job.error, sizeof job.error, "OpenGL error %#x", error);
    putchar(*job.error ? '"' : '[');
    for (const char *at = job.error; *at; at++) putchar(*at < ' ' || *at == '"' || *at == '\\' ? ' ' : *at);
    if (!*job.error) run();
    puts(*job.error ? "\"" : "]");
    glDeleteProgram(job.program);
    memset(&job, 0, sizeof job);
    job.program = glCreateProgram();
}

static void obey(const Command *command) {
    const char *verb = command->verb;
    if (!strcmp(verb, "vertex")) add_shader(GL_VERTEX_SHADER, command->file);
    if (!strcmp(verb, "fragment")) add_shader(GL_FRAGMENT_SHADER, command->file);
    if (!strcmp(verb, "compute")) add_shader(GL_COMPUTE_SHADER, command->file);
    if (!strcmp(verb, "link")) link_program();
    if (!strcmp(verb, "uniform-buffer")) bind_buffer(GL_UNIFORM_BUFFER, command);
    if (!strcmp(verb, "storage-buffer")) bind_buffer(GL_SHADER_STORAGE_BUFFER, command);
    if (!strcmp(verb, "texture")) bind_texture(command);
    if (!strcmp(verb, "dispatch")) finish(dispatch);
    if (!strcmp(verb, "draw")) finish(draw);
}

int main(int count, char **arguments) {
    is_es = count > 1 && !strcmp(arguments[1], "es");
    if (!offscreen_start(is_es)) return fputs("no OpenGL context\n", stderr), 1;
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    offscreen_target(WIDTH, HEIGHT, GL_RGBA32UI);
    job.program = glCreateProgram();
    for (char line[2048]; fgets(line, sizeof line, stdin);) {
        Command c = {0};
        sscanf(line, "%31s %1023s %255s %u %31s %31s %u", c.verb, c.file, c.name, &c.index, c.dimension, c.type,
               &c.compares);
        obey(&c);
    }
}
