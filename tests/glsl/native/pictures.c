// Draws each program in the generated programs.h, upright and flipped, and writes the pixels to standard output. Each
// picture is its colour targets and then its depths, as floats, with row 0 first.
#include "scene.h"

enum { SIZE = 64, MOST_TARGETS = 4 };

static GLuint new_target(GLenum format) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIZE, SIZE);
    return texture;
}

static void begin_picture(GLsizei targets, bool has_depth) {
    const GLenum colors[MOST_TARGETS] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
                                         GL_COLOR_ATTACHMENT3};
    glDrawBuffers(targets, colors);
    for (GLint i = 0; i < targets; i++) glClearBufferfv(GL_COLOR, i, (GLfloat[]){0, 0, 0, BACKGROUND});
    glClear(GL_DEPTH_BUFFER_BIT);
    (has_depth ? glEnable : glDisable)(GL_DEPTH_TEST);
}

static void end_picture(GLsizei targets, bool has_depth) {
    static GLfloat pixels[SIZE * SIZE * 4];
    for (GLsizei i = 0; i < targets; i++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_FLOAT, pixels);
        fwrite(pixels, sizeof pixels, 1, stdout);
    }
    if (has_depth) glReadPixels(0, 0, SIZE, SIZE, GL_DEPTH_COMPONENT, GL_FLOAT, pixels);
    if (has_depth) fwrite(pixels, sizeof pixels / 4, 1, stdout);
    scene_require(!glGetError() && !glIsEnabled(GL_CLIP_DISTANCE0), "OpenGL", "an error, or a plane left on");
}

#include "programs.h"

int main(void) {
    scene_require(offscreen_start(IS_ES), "EGL", "no context");
    offscreen_target(SIZE, SIZE, GL_RGBA32F);
    for (GLenum i = 1; i < MOST_TARGETS; i++)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D, new_target(GL_RGBA32F), 0);
    draw_all();
}
