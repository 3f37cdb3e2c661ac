// OpenGL with no window, through EGL: on the GPU if there is one, and otherwise on Mesa's software renderer.
#ifndef OFFSCREEN_H
#define OFFSCREEN_H

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stddef.h>

static inline bool offscreen_use(EGLDisplay display, bool is_es) {
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, is_es ? es : desktop);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

// Makes a context current, of OpenGL ES 3 or OpenGL 4.5.
static inline bool offscreen_start(bool is_es) {
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[8];
    EGLint count = 0;
    if (query_devices) query_devices(8, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (offscreen_use(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL), is_es)) return true;
    return offscreen_use(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), is_es);
}

// From now on, draws go to a new target with this colour format, and a depth buffer.
static inline void offscreen_target(GLsizei width, GLsizei height, GLenum format) {
    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH_COMPONENT32F : format, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  buffers[i]);
    }
    glViewport(0, 0, width, height);
}

static inline GLuint offscreen_buffer(const void *data, GLsizeiptr size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, size, data, GL_STATIC_DRAW);
    return buffer;
}

#endif
