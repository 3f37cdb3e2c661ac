// Compiles a fuzzer's input through the public API, and aborts unless the result is sound: the IR verifier is content,
// each error has a position, and WGSL that comes out can be read again.
#ifndef FUZZ_COMPILE_H
#define FUZZ_COMPILE_H

#include "fuzz/mutate.h"
#include "tercet.h"

#include <stdio.h>

// The input's size picks one, so that a find is a plain source file.
static const tc_options *const OPTION_SETS[] = {
    &(const tc_options){.host = TC_HOST_JS, .warn_typegpu = true},
    &(const tc_options){.minify = true, .map = true},
    &(const tc_options){.target = TC_TARGET_GLSL_ES_300, .host = TC_HOST_JS},
    &(const tc_options){.target = TC_TARGET_GLSL_450, .host = TC_HOST_C, .minify = true},
    &(const tc_options){.minify = true, .place = TC_PLACE_OFF, .host = TC_HOST_C},
};

// The input is the file `main.*`, up to the first line `//// PATH`. Each such line starts another file.
static const char *read_file(void *user, const char *path, size_t *length) {
    Str text = *(const Str *)user; // a NUL follows it
    if (!str_starts_with(str_of(path), "/main.") || strchr(path + 1, '/')) {
        char heading[256];
        size_t size = (size_t)snprintf(heading, sizeof heading, "\n//// %s\n", path + (*path == '/'));
        const char *found = size < sizeof heading ? strstr(text.data, heading) : NULL;
        if (!found) return NULL;
        text = (Str){found + size, text.length - (uint32_t)(found + size - text.data)};
    }
    const char *next = strstr(text.data, "\n//// ");
    *length = next ? (size_t)(next - text.data) : text.length;
    return text.data;
}

static void require(bool holds, const char *fault, const char *text) {
    if (holds) return;
    fprintf(stderr, "unsound: %s: %s\n", fault, text);
    abort();
}

static tc_options reading(Str *text, tc_options options) {
    options.size = sizeof options;
    options.read_file = read_file;
    options.user = text;
    return options;
}

static void check_diagnostics(const tc_result *result) {
    const tc_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = tc_diagnostic_at(result, i)); i++) {
        require(!str_starts_with(str_of(diagnostic->message), "internal error"), "a broken pass", diagnostic->text);
        require(diagnostic->file || diagnostic->severity != TC_ERROR, "an error with no position", diagnostic->text);
    }
}

static void check_wgsl(const tc_output *shader) {
    tc_options options = reading(&(Str){shader->text, (uint32_t)shader->length}, (tc_options){0});
    tc_result *result = tc_build(&(const char *){"/main.wgsl"}, 1, &options);
    const tc_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = tc_diagnostic_at(result, i)); i++)
        require(diagnostic->severity != TC_ERROR, "invalid output", diagnostic->text);
    tc_free(result);
}

static void compile(const char *path, const uint8_t *data, size_t size) {
    char *copy = terminated_copy(data, size);
    Str text = {copy, (uint32_t)size};
    tc_options options = reading(&text, *OPTION_SETS[text.length % COUNT_OF(OPTION_SETS)]);
    tc_result *result = text.length % 16 ? tc_build(&path, 1, &options) : tc_explain(path, &options);
    check_diagnostics(result);
    const tc_output *output;
    for (size_t i = 0; (output = tc_output_at(result, i)); i++)
        if (output->kind == TC_OUTPUT_SHADER && options.target == TC_TARGET_WGSL) check_wgsl(output);
    tc_free(result);
    free(copy);
}

#endif
