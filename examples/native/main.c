// Draws torus.ts with no window, and saves the picture: torus FILE.ppm
#include "offscreen.h"

#include "torus.h" // written by tercet; it comes after OpenGL's header

#include <stdio.h>

enum { WIDTH = 640, HEIGHT = 480, STEPS = 64, CORNERS = STEPS * STEPS * 6 };

// Two triangles for each cell of the unit square.
static GLuint make_grid(void) {
    static const int CELL[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    static float corners[CORNERS][2];
    for (int i = 0; i < CORNERS; i++) {
        int column = i / 6 % STEPS + CELL[i % 6][0], row = i / 6 / STEPS + CELL[i % 6][1];
        corners[i][0] = (float)column / STEPS;
        corners[i][1] = (float)row / STEPS;
    }
    return offscreen_buffer(corners, sizeof corners);
}

static bool save_picture(const char *path) {
    static unsigned char pixels[WIDTH * HEIGHT * 3];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool is_written = fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT) > 0 && fwrite(pixels, sizeof pixels, 1, file);
    return !fclose(file) && is_written;
}

static int fail(const char *reason) {
    fprintf(stderr, "torus: %s\n", reason);
    return 1;
}

int main(int count, char **arguments) {
    torus_program program;
    char reason[1024];
    if (count != 2) return fail("give the name of the picture, such as torus.ppm");
    if (!offscreen_start(false)) return fail("there is no OpenGL 4.5");
    if (!torus_create(&program, reason, sizeof reason)) return fail(reason);

    offscreen_target(WIDTH, HEIGHT, GL_RGBA8);
    glClearColor(0.1f, 0.11f, 0.14f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);

    torus_inputs inputs = {.view = {.tilt = 0.8f, .distance = 3.8f, .aspect = (float)WIDTH / HEIGHT}, .sunAngle = 2.2f};
    // An image file starts with its top row.
    torus_call call = {.inputs = &inputs, .attributes.grid.buffer = make_grid(), .count = CORNERS, .flip_y = true};
    torus_draw(&program, GL_TRIANGLES, &call);
    torus_destroy(&program);
    return save_picture(arguments[1]) ? 0 : fail("cannot write the picture");
}
