// The library when memory runs out: each allocation of each call fails in turn, and nothing is left behind.
#include "check.h"
#include "tercet.h"

#include <stdlib.h>

typedef struct {
    size_t made, live;
    size_t first_failure, last_failure; // counted from 1
    char bytes[1 << 18];
} Host;

static const char *read_file(void *user, const char *path, size_t *length) {
    Host *host = user;
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    *length = fread(host->bytes, 1, sizeof host->bytes, file);
    bool is_read = !ferror(file);
    fclose(file);
    return is_read ? host->bytes : NULL;
}

static void *allocate(void *user, size_t size) {
    Host *host = user;
    if (++host->made >= host->first_failure && host->made <= host->last_failure) return NULL;
    host->live++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    ((Host *)user)->live--;
    free(memory);
}

typedef struct {
    tc_result *(*call)(const char *path, const tc_options *options);
    const char *path;
    tc_options options;
} Case;

static tc_result *build(const char *path, const tc_options *options) {
    return tc_build(&path, 1, options);
}

static tc_result *run(Case c, Host *host) {
    c.options.size = sizeof c.options;
    c.options.read_file = read_file;
    c.options.allocate = allocate;
    c.options.release = release;
    c.options.user = host;
    return c.call(c.path, &c.options);
}

static bool has_only_error(const tc_result *result, tc_status status, const char *message) {
    const tc_diagnostic *error = tc_diagnostic_at(result, 0);
    return tc_status_of(result) == status && error && strstr(error->text, message) && !tc_diagnostic_at(result, 1) &&
           !tc_output_at(result, 0);
}

static void check_failure(Case c, size_t first, size_t last) {
    Host host = {.first_failure = first, .last_failure = last};
    tc_result *result = run(c, &host);
    CHECK(has_only_error(result, TC_BAD_REQUEST, "out of memory"));
    tc_free(result);
    CHECK(host.live == 0);
}

static void test_failures(Case c) {
    Host host = {0};
    tc_result *result = run(c, &host);
    CHECK(tc_status_of(result) == TC_DONE && host.made > 1);
    tc_free(result);
    CHECK(host.live == 0);
    for (size_t i = 1; i <= host.made; i++) {
        check_failure(c, i, i);
        check_failure(c, i, (size_t)-1);
    }
}

// A limit can fall anywhere, so this stops the work in many more places than there are allocations.
static void test_limits(Case c) {
    size_t placed = 0;
    bool is_done = false;
    for (c.options.memory_limit = 1000; !is_done; c.options.memory_limit += c.options.memory_limit / 8) {
        Host host = {0};
        tc_result *result = run(c, &host);
        is_done = tc_status_of(result) == TC_DONE;
        bool is_refused = has_only_error(result, TC_BAD_INPUT, "MB of memory");
        placed += is_refused && tc_diagnostic_at(result, 0)->file;
        tc_free(result);
        if ((!is_done && !is_refused) || host.live) break;
    }
    CHECK(is_done && placed > 0);
}

int main(void) {
    const Case cases[] = {
        {build, "examples/pbr.ts", {.minify = true, .map = true, .host = TC_HOST_JS}},
        {build, "examples/shadowed.ts", {.target = TC_TARGET_GLSL_450, .host = TC_HOST_C}},
        {build, "examples/particles.ts", {.minify = true}},
        {tc_explain, "examples/lit.ts", {0}},
        {tc_minify, "examples/hand/pbr.wgsl", {0}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_failures(cases[i]);
        test_limits(cases[i]);
    }
    return check_totals();
}
