#include "bridge.h"

#include "tercet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    enum { TEXT, SWITCH, CHOICE } kind;
    size_t offset;
} Option;

#define OPTION(field, kind) \
    { #field, kind, offsetof(tc_options, field) }

static const Option OPTIONS[] = {
    OPTION(entry, TEXT),
    OPTION(target, CHOICE),
    OPTION(host, CHOICE),
    OPTION(place, CHOICE),
    OPTION(map, SWITCH),
    OPTION(minify, SWITCH),
    OPTION(warn_typegpu, SWITCH),
    OPTION(color, SWITCH),
    OPTION(has_unseen_modules, SWITCH),
    OPTION(for_development, SWITCH),
    OPTION(strict, SWITCH),
    OPTION(without_auto_names, SWITCH),
};

static bool is(const char *a, const char *b) {
    return !strcmp(a, b);
}

static void set_option(tc_options *options, const char *name, const char *value) {
    for (const Option *option = OPTIONS; option < OPTIONS + sizeof OPTIONS / sizeof *OPTIONS; option++) {
        if (!is(option->name, name)) continue;
        void *field = (char *)options + option->offset;
        switch (option->kind) {
        case TEXT: *(const char **)field = value; break;
        case SWITCH: *(bool *)field = is(value, "true"); break;
        case CHOICE: *(int *)field = (int)strtol(value, NULL, 10); break;
        }
    }
}

// Gathers the values of a run of pairs with this name where the run began, and moves past it.
static const char **take_list(const char ***next, const char *name, size_t *count) {
    const char **list = *next;
    for (*count = 0; **next && is(**next, name); *next += 2) list[(*count)++] = (*next)[1];
    return list;
}

static tc_result *call_library(const char *name, const char **inputs, size_t count, const tc_options *options) {
    if (is(name, "minify")) return tc_minify(inputs[0], options);
    if (is(name, "explain")) return tc_explain(inputs[0], options);
    if (is(name, "unmap")) return tc_unmap(inputs[0], inputs[1], options);
    if (is(name, "bundle")) return tc_bundle(inputs, count, options);
    if (is(name, "transform")) return tc_transform(inputs[0], options);
    return tc_build(inputs, count, options);
}

static void answer_text(void *host, const char *text) {
    host_answer(host, text ? text : "", text ? strlen(text) : 0);
}

static void answer_number(void *host, unsigned number) {
    char digits[16];
    snprintf(digits, sizeof digits, "%u", number);
    answer_text(host, digits);
}

static void answer_outputs(void *host, const tc_result *result) {
    const tc_output *output;
    for (size_t i = 0; (output = tc_output_at(result, i)); i++) {
        answer_text(host, "output");
        answer_number(host, output->kind);
        answer_text(host, output->name);
        answer_text(host, output->program);
        host_answer(host, output->text, output->length);
    }
}

static void answer_diagnostics(void *host, const tc_result *result) {
    const tc_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = tc_diagnostic_at(result, i)); i++) {
        answer_text(host, diagnostic->severity == TC_ERROR ? "error" : "warning");
        answer_text(host, diagnostic->file);
        answer_number(host, diagnostic->line);
        answer_number(host, diagnostic->column);
        answer_text(host, diagnostic->message);
        answer_text(host, diagnostic->text);
    }
}

void bridge_call(void *host, const char **words) {
    tc_options options = {sizeof options,
                          host_read_file,
                          host_real_path,
                          host,
                          .resolve_import = host_resolve_import,
                          .has_module = host_has_module};
    const char **next = words + 1;
    size_t input_count;
    const char **inputs = take_list(&next, "input", &input_count);
    options.keep = take_list(&next, "keep", &options.keep_count);
    for (; *next; next += 2) set_option(&options, next[0], next[1]);

    tc_result *result = call_library(words[0], inputs, input_count, &options);
    answer_number(host, tc_status_of(result));
    answer_outputs(host, result);
    answer_diagnostics(host, result);
    tc_free(result);
}
