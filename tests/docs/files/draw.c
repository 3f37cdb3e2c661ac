// What an example of drawing from C takes for granted.
#include "offscreen.h"

#include "lit.h"

#include <stdio.h>

int main(void) {
    static const char ZEROS[1024];
    if (!offscreen_start(false)) return 1;
    offscreen_target(4, 4, GL_RGBA8);
    GLuint positions = offscreen_buffer(ZEROS, sizeof ZEROS), normals = positions, indices = positions;
    // EXAMPLE
    return glGetError() != GL_NO_ERROR;
}
