// The library, through its public header alone.
#include "check.h"
#include "tercet.h"

#include <pthread.h>

static const char *const FILES[][2] = {
    {"app/main.ts",
     "import { d, tgpu } from 'typegpu';\n"
     "import { amount } from './amount';\n"
     "const layout = tgpu.bindGroupLayout({ result: { storage: d.f32, access: 'mutable' } });\n"
     "export const fill = tgpu.computeFn({ workgroupSize: [1] })(() => { layout.$.result = amount; });\n"},
    {"app/amount.ts", "export const amount = 12.5;"},
    {"half.wgsl", "fn halved(whole: f32) -> f32 { return whole / 2.0; }"},
    {"broken.wgsl", "fn f() {\n  g();\n}"},
};

// Each read spoils the bytes of the last, and none ends with a NUL.
static const char *read_file(void *user, const char *path, size_t *length) {
    memset(user, '?', 512);
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
        if (!strcmp(path, FILES[i][0])) return memcpy(user, FILES[i][1], *length = strlen(FILES[i][1]));
    return NULL;
}

static tc_result *build(const char *path, tc_options options) {
    char bytes[512];
    options.read_file = read_file;
    options.user = bytes;
    return tc_build(&path, 1, &options);
}

static const tc_options DEFAULTS = TC_OPTIONS_INIT;

static void test_outputs(void) {
    tc_result *result = build("app/main.ts", DEFAULTS);
    const tc_output *shader = tc_output_at(result, 0), *manifest = tc_output_at(result, 1);
    CHECK(tc_status_of(result) == TC_DONE && !tc_diagnostic_at(result, 0));
    if (CHECK(shader && manifest && !tc_output_at(result, 2))) {
        CHECK_TEXT(shader->name, "fill.wgsl");
        CHECK_TEXT(shader->program, "fill");
        CHECK(shader->kind == TC_OUTPUT_SHADER && shader->length == strlen(shader->text) &&
              strstr(shader->text, "12.5"));
        CHECK(manifest->kind == TC_OUTPUT_MANIFEST && !manifest->program);
    }
    tc_free(result);
}

static void test_diagnostics(void) {
    tc_options options = DEFAULTS;
    options.color = true;
    tc_result *result = build("broken.wgsl", options);
    const tc_diagnostic *error = tc_diagnostic_at(result, 0);
    if (CHECK(tc_status_of(result) == TC_BAD_INPUT && error)) {
        CHECK_TEXT(error->file, "broken.wgsl");
        CHECK(error->severity == TC_ERROR && error->line == 2 && error->column == 3);
        CHECK(strstr(error->text, error->message) && strchr(error->text, '\033'));
    }
    tc_free(result);
}

static bool is_refused(tc_result *result, const char *reason) {
    const tc_diagnostic *error = tc_diagnostic_at(result, 0);
    bool is_so = tc_status_of(result) == TC_BAD_REQUEST && error && !error->file && strstr(error->message, reason);
    tc_free(result);
    return is_so;
}

static void test_bad_requests(void) {
    CHECK(is_refused(build("missing.ts", DEFAULTS), "cannot read"));
    CHECK(is_refused(build("half.wgsl", (tc_options){0}), "TC_OPTIONS_INIT"));
    CHECK(is_refused(build("half.wgsl", (tc_options){.size = sizeof(tc_options) + 8}), "TC_OPTIONS_INIT"));
    CHECK(is_refused(build("half.wgsl", (tc_options){.size = sizeof(tc_options), .target = (tc_target)3}), "target"));
    CHECK(is_refused(build("half.wgsl", (tc_options){.size = sizeof(tc_options), .keep_count = 1}), "keep"));
    CHECK(is_refused(tc_minify("half.wgsl", &DEFAULTS), "read_file"));
    CHECK(is_refused(tc_explain("app/main.ts", NULL), "TC_OPTIONS_INIT"));
    CHECK(is_refused(tc_unmap("a.map", "", NULL), "TC_OPTIONS_INIT"));
    tc_free(NULL);
}

static void *build_minified(void *path) {
    tc_options options = DEFAULTS;
    options.minify = true;
    return build(path, options);
}

static void test_threads(void) {
    tc_result *alone = build_minified("app/main.ts");
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++) pthread_create(&threads[i], NULL, build_minified, "app/main.ts");
    for (size_t i = 0; i < 4; i++) {
        void *result;
        pthread_join(threads[i], &result);
        CHECK_TEXT(tc_output_at(result, 0)->text, tc_output_at(alone, 0)->text);
        tc_free(result);
    }
    tc_free(alone);
}

int main(void) {
    test_outputs();
    test_diagnostics();
    test_bad_requests();
    test_threads();
    return check_totals();
}
