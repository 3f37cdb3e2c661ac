// Times the programs of the generated programs.h with timer queries, and prints a table: see bench/gpu.mjs.
//
// The programs of a row take turns, so that a change of clock speed meets them all.
#include "scene.h"

#include <math.h>
#include <string.h>

enum { STEPS = 128, POINTS = (STEPS + 1) * (STEPS + 1), TEXTURE_SIZE = 256, MOST_COLUMNS = 64, MOST_ROUNDS = 31 };

static struct {
    GLsizei count, instances;
    GLuint indices, position, normal, uv, tangent, joints, weights, image, bumps, shadowMap, linear, nearer, hand;
} scene;

// It makes its program at the first call.
typedef struct {
    const char *name;
    void (*draw)(void);
} Column;

typedef struct {
    const char *name;
    Column columns[MOST_COLUMNS];
} Row;

#include "programs.h"

static GLsizei size = 2048;
static int rounds = MOST_ROUNDS, draws = 10;

// A rippled sheet that fills the view.
static void make_mesh(void) {
    static float positions[POINTS][3], normals[POINTS][3], uvs[POINTS][2], tangents[POINTS][4], weights[POINTS][4];
    static GLuint joints[POINTS][4], indices[STEPS * STEPS][6];
    for (GLuint i = 0; i < POINTS; i++) {
        GLuint column = i % (STEPS + 1), row = i / (STEPS + 1);
        float u = (float)column / STEPS, v = (float)row / STEPS, x = 5 * u - 2.5f, y = 5 * v - 2.5f;
        float slope_x = 0.2f * cosf(4 * x) * cosf(3 * y), slope_y = -0.15f * sinf(4 * x) * sinf(3 * y);
        memcpy(positions[i], (float[]){x, y, 0.05f * sinf(4 * x) * cosf(3 * y)}, sizeof *positions);
        memcpy(normals[i], (float[]){-slope_x, -slope_y, 1}, sizeof *normals);
        memcpy(uvs[i], (float[]){u, v}, sizeof *uvs);
        memcpy(tangents[i], (float[]){1, 0, slope_x, 1}, sizeof *tangents);
        memcpy(weights[i], (float[]){(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}, sizeof *weights);
        memcpy(joints[i], (GLuint[]){0, 1, 2, 3}, sizeof *joints);
        if (column < STEPS && row < STEPS)
            memcpy(indices[row * STEPS + column], (GLuint[]){i, i + 1, i + STEPS + 2, i, i + STEPS + 2, i + STEPS + 1},
                   sizeof *indices);
    }
    scene.position = offscreen_buffer(positions, sizeof positions);
    scene.normal = offscreen_buffer(normals, sizeof normals);
    scene.uv = offscreen_buffer(uvs, sizeof uvs);
    scene.tangent = offscreen_buffer(tangents, sizeof tangents);
    scene.weights = offscreen_buffer(weights, sizeof weights);
    scene.joints = offscreen_buffer(joints, sizeof joints);
    scene.indices = offscreen_buffer(indices, sizeof indices);
    scene.count = STEPS * STEPS * 6;
}

static void make_textures(void) {
    static GLubyte texels[TEXTURE_SIZE * TEXTURE_SIZE * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (GLubyte)(i % 4 == 2 ? 230 : 128 + 60 * sin((double)(i / 4 + i % 4 * 9) / 13));
    scene.image = scene.bumps = scene_texture(TEXTURE_SIZE, false, texels);
    scene.shadowMap = scene_texture(TEXTURE_SIZE, true, texels);
    scene.linear = scene_sampler(false);
    scene.nearer = scene_sampler(true);
}

static GLubyte *picture_of(const Column *column) {
    GLubyte *pixels = malloc((size_t)size * (size_t)size * 4);
    scene_require(pixels, column->name, "out of memory");
    glClear(GL_COLOR_BUFFER_BIT);
    column->draw();
    glReadPixels(0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    scene_require(!glGetError(), column->name, "OpenGL reported an error");
    return pixels;
}

// All but one channel in a thousand must be within 2 of 255, and the picture must cover most of the target.
static void check_pictures(const Row *row) {
    size_t bytes = (size_t)size * (size_t)size * 4;
    GLubyte *first = picture_of(row->columns);
    for (const Column *column = row->columns + 1; column->draw; column++) {
        GLubyte *other = picture_of(column);
        size_t different = 0, covered = 0;
        for (size_t i = 0; i < bytes; i++) different += abs(first[i] - other[i]) > 2, covered += i % 4 == 3 && other[i];
        scene_require(different < bytes / 1000, row->name, "the pictures differ");
        scene_require(covered > bytes / 8, row->name, "the picture is mostly empty");
        free(other);
    }
    free(first);
}

static double time_once(const Column *column, GLuint query) {
    GLuint64 nanoseconds;
    glBeginQuery(GL_TIME_ELAPSED, query);
    for (int i = 0; i < draws; i++) column->draw();
    glEndQuery(GL_TIME_ELAPSED);
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
    return (double)nanoseconds / 1e6 / draws;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each column's median, in milliseconds a draw. The first round only warms up.
static void time_row(const Row *row, double *medians) {
    static double times[MOST_COLUMNS][MOST_ROUNDS + 1];
    GLuint query;
    glGenQueries(1, &query);
    for (int round = 0; round <= rounds; round++)
        for (int i = 0; row->columns[i].draw; i++) times[i][round] = time_once(&row->columns[i], query);
    for (int i = 0; row->columns[i].draw; i++) {
        qsort(times[i] + 1, (size_t)rounds, sizeof **times, compare_times);
        medians[i] = times[i][1 + rounds / 2];
    }
}

static void print_placements(void) {
    puts("| shader | `--place off`, ms | by hand, ms | automatic, ms | against by hand |\n| --- | --: | --: | --: | "
         "--: |");
    for (const Row *row = PLACEMENTS; row->name; row++) {
        double times[MOST_COLUMNS];
        check_pictures(row);
        time_row(row, times);
        printf("| %s | %.3f | %.3f | %.3f | %.2f× |\n", row->name, times[0], times[1], times[2], times[1] / times[2]);
    }
}

// The first column does nothing, and the second is the unit.
static void print_costs(void) {
    double times[MOST_COLUMNS];
    time_row(&COSTS, times);
    puts("| step | ms | in multiply-adds |\n| --- | --: | --: |");
    for (int i = 0; COSTS.columns[i].draw; i++)
        printf("| `%s` | %.3f | %.1f |\n", COSTS.columns[i].name, times[i],
               (times[i] - times[0]) / (times[1] - times[0]));
}

int main(void) {
    scene_require(offscreen_start(false), "EGL", "there is no OpenGL 4.5");
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    bool is_software = strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe");
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    if (COSTS.name) size = 1024, rounds = 7, draws = 2;
    if (is_software) size = 256, rounds = 5, draws = 1;
    printf("%s, OpenGL %s; %d×%d pixels, %d triangles; medians of %d\n", renderer, glGetString(GL_VERSION), size, size,
           2 * STEPS * STEPS, rounds);
    puts(is_software ? "There is no GPU here. These are a software renderer's times, which say little about one.\n"
                     : "");
    offscreen_target(size, size, GL_RGBA8);
    make_mesh();
    make_textures();
    if (PLACEMENTS->name) print_placements();
    if (COSTS.name) print_costs();
}
