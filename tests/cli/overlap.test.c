// Roots that are compiled while others are read, through the library's public header alone.
#include "caller.h"
#include "check.h"
#include "tercet.h"

// Each root is large enough for a job of its own, and all share a struct.
#define PRELUDE                                                                                    \
    "import { d, std, tgpu } from 'typegpu';\n"                                                    \
    "const Cell = d.struct({ sum: d.f32 });\n"                                                     \
    "const layout = tgpu.bindGroupLayout({ cell: { storage: Cell, access: 'mutable' } });\n"       \
    "const kernel = (scale, Held = Cell) => tgpu.computeFn({ workgroupSize: [1] })(() => {\n"      \
    "  'use gpu';\n"                                                                               \
    "  for (const i of tgpu.unroll(std.range(200))) layout.$.cell = Held({ sum: i * scale() });\n" \
    "});\n"                                                                                        \
    "const sine = () => { 'use gpu'; return std.sin(layout.$.cell.sum); };\n"                      \
    "export const first = tgpu.resolve([kernel(sine)]), second = tgpu.resolve([kernel(sine)]);\n"

static const char PLAIN[] = PRELUDE "export const third = tgpu.resolve([kernel(sine)]);\n";
static const char FAULTY[] = PRELUDE "export const third = tgpu.resolve([kernel(() => { 'use gpu'; return 'x'; })]);\n";
static const char RENAMING[] = PRELUDE "export const third = tgpu.resolve([kernel(sine, Cell.$name('Late'))]);\n";

typedef struct {
    Memory memory;
    const char *text;
    bool is_lazy; // a job runs only when it is waited for
    Task tasks[8];
    size_t started, finished;
} Host;

static const char *read_file(void *user, const char *path, size_t *length) {
    const Host *host = user;
    *length = strlen(host->text);
    return strcmp(path, "app.ts") ? NULL : host->text;
}

static void start_job(void *user, void (*job)(void *data, size_t index), void *data, size_t index) {
    Host *host = user;
    Task *task = &host->tasks[host->started++];
    *task = (Task){job, data, index};
    if (!host->is_lazy) pthread_create(&task->thread, NULL, run_task, task);
}

static void run_jobs(void *user, void (*job)(void *data, size_t index), void *data, size_t count) {
    Host *host = user;
    for (size_t i = 0; i < count; i++) job(data, i);
    for (; host->finished < host->started; host->finished++) {
        if (host->is_lazy)
            run_task(&host->tasks[host->finished]);
        else
            pthread_join(host->tasks[host->finished].thread, NULL);
    }
}

static tc_result *build(Host *host, tc_options options) {
    options.size = sizeof options;
    options.read_file = read_file;
    options.allocate = allocate;
    options.release = release;
    options.user = host;
    return tc_build((const char *[]){"app.ts"}, 1, &options);
}

// It holds all the code and the diagnostics.
static const char *manifest_of(const tc_result *result) {
    const tc_output *output;
    for (size_t i = 0; (output = tc_output_at(result, i)); i++)
        if (output->kind == TC_OUTPUT_MANIFEST) return output->text;
    return "";
}

static void check_same(const char *text, size_t job_count, const char *sign) {
    for (int way = 0; way < 4; way++) {
        Host host = {.text = text, .is_lazy = way & 1};
        tc_result *alone = build(&host, (tc_options){.minify = way & 2});
        tc_result *shared = build(&host, (tc_options){.minify = way & 2, .run_jobs = run_jobs, .start_job = start_job});
        CHECK(host.started == job_count && host.finished == job_count);
        CHECK(strstr(manifest_of(alone), sign) != NULL);
        CHECK_TEXT(manifest_of(shared), manifest_of(alone));
        tc_free(alone);
        tc_free(shared);
        CHECK(host.memory.live == 0);
    }
}

static void test_failed_allocations(bool is_lazy) {
    bool has_failed = true;
    for (size_t failing = 1; has_failed; failing++) {
        Host host = {{.failing_allocation = failing}, PLAIN, is_lazy};
        tc_result *result = build(&host, (tc_options){.run_jobs = run_jobs, .start_job = start_job});
        has_failed = host.memory.allocations >= failing;
        CHECK(tc_status_of(result) == (has_failed ? TC_BAD_REQUEST : TC_DONE) && host.finished == host.started);
        tc_free(result);
        CHECK(host.memory.live == 0);
    }
}

static void test_half_given_options(void) {
    Host host = {.text = PLAIN};
    tc_result *result = build(&host, (tc_options){.start_job = start_job});
    CHECK(tc_status_of(result) == TC_BAD_REQUEST && !host.started);
    tc_free(result);
}

int main(void) {
    check_same(PLAIN, 3, "third");
    check_same(FAULTY, 2, "\"error\"");
    check_same(RENAMING, 2, "struct Late");
    test_failed_allocations(false);
    test_failed_allocations(true);
    test_half_given_options();
    return check_totals();
}
