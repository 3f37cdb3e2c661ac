// The library's jobs and incremental builds, through its public header alone.
#include "caller.h"
#include "check.h"
#include "tercet.h"

#define KERNEL(name, module)                                                                    \
    "import { d, tgpu } from 'typegpu'; import { amount } from './" module "';\n"               \
    "const layout = tgpu.bindGroupLayout({ result: { storage: d.f32, access: 'mutable' } });\n" \
    "export const " name " = tgpu.computeFn({ workgroupSize: [1] })(() => { layout.$.result = amount; });\n"

enum { FILE_COUNT = 5, INPUT_COUNT = 3, GROUP_COUNT = 2, MOST_THREADS = 8 };
static const char *const PATHS[FILE_COUNT] = {"a.ts", "b.ts", "c.ts", "one.ts", "two.ts"};

typedef struct {
    Memory memory;
    const char *texts[FILE_COUNT];
    size_t most_jobs;
} Host;

static const Host PROJECT = {.texts = {KERNEL("a", "one"), KERNEL("b", "one"), KERNEL("c", "two"),
                                       "export const amount = 1.5;", "export const amount = 2.5;"}};

static const char *read_file(void *user, const char *path, size_t *length) {
    const Host *host = user;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (strcmp(path, PATHS[i]) != 0) continue;
        *length = strlen(host->texts[i]);
        return host->texts[i];
    }
    return NULL;
}

// A thread for each, the last one first.
static void run_jobs(void *user, void (*job)(void *data, size_t index), void *data, size_t count) {
    Host *host = user;
    if (count > host->most_jobs) host->most_jobs = count;
    Task tasks[MOST_THREADS];
    for (size_t i = count; i--;) {
        tasks[i] = (Task){job, data, i};
        pthread_create(&tasks[i].thread, NULL, run_task, &tasks[i]);
    }
    for (size_t i = 0; i < count; i++) pthread_join(tasks[i].thread, NULL);
}

static tc_result *build(Host *host, tc_options options) {
    options.size = sizeof options;
    options.read_file = read_file;
    options.allocate = allocate;
    options.release = release;
    options.user = host;
    return tc_build(PATHS, INPUT_COUNT, &options);
}

// The manifest holds all the code. The result is freed.
static void check_as_if_fresh(Host *host, tc_result *result, bool minify) {
    tc_result *fresh = build(host, (tc_options){.minify = minify});
    if (CHECK(tc_output_at(result, INPUT_COUNT) && tc_output_at(fresh, INPUT_COUNT)))
        CHECK_TEXT(tc_output_at(result, INPUT_COUNT)->text, tc_output_at(fresh, INPUT_COUNT)->text);
    tc_free(fresh);
    tc_free(result);
}

static void test_jobs(void) {
    Host host = PROJECT;
    check_as_if_fresh(&host, build(&host, (tc_options){.run_jobs = run_jobs}), false);
    CHECK(host.most_jobs == GROUP_COUNT && host.memory.live == 0); // a small group's job also compiles its roots
    check_as_if_fresh(&host, build(&host, (tc_options){.run_jobs = run_jobs, .incremental = true}), false);
    CHECK(host.most_jobs == INPUT_COUNT && host.memory.live == 0);
}

// Builds on `previous`, and frees that. `compiled` has the name of each root that is not reused.
static tc_result *rebuild(Host *host, tc_result *previous, bool minify, const char *compiled) {
    tc_options options = {.minify = minify, .run_jobs = run_jobs, .incremental = true, .previous = previous};
    tc_result *result = build(host, options);
    check_as_if_fresh(host, build(host, options), minify);
    tc_free(previous);
    const tc_output *output;
    for (size_t i = 0; (output = tc_output_at(result, i)) && output->program; i++)
        CHECK(output->is_reused == !strstr(compiled, output->program));
    return result;
}

static void test_incremental(void) {
    Host host = PROJECT;
    tc_result *result = rebuild(&host, NULL, false, "a b c");
    result = rebuild(&host, result, false, "");
    host.texts[4] = "export const amount = 3.5;";
    result = rebuild(&host, result, false, "c");
    host.texts[1] = KERNEL("b", "two");
    result = rebuild(&host, result, false, "b");
    result = rebuild(&host, result, true, "a b c");
    tc_free(result);
    CHECK(host.memory.live == 0);
}

static void test_failed_allocations(void) {
    Host host = PROJECT;
    tc_result *previous = build(&host, (tc_options){.incremental = true});
    size_t held = host.memory.live;
    host.texts[4] = "export const amount = 3.5;";
    for (bool has_failed = true; has_failed;) {
        host.memory.allocations = 0;
        host.memory.failing_allocation++;
        tc_result *result = build(&host, (tc_options){.run_jobs = run_jobs, .incremental = true, .previous = previous});
        has_failed = host.memory.allocations >= host.memory.failing_allocation;
        CHECK(tc_status_of(result) == (has_failed ? TC_BAD_REQUEST : TC_DONE) &&
              !tc_output_at(result, 0) == has_failed);
        tc_free(result);
        CHECK(host.memory.live == held);
    }
    tc_free(previous);
}

int main(void) {
    test_jobs();
    test_incremental();
    test_failed_allocations();
    return check_totals();
}
