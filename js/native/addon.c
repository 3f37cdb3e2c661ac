// The bridge as a Node addon, for a package that is built without a WebAssembly toolchain. It exports one function:
// call(words, files), which gives the answer's texts.
#include "bridge.h"

#include <node_api.h>
#include <stdlib.h>

typedef struct {
    napi_env env;
    napi_value files, answer;
    uint32_t answer_count;
    char *text; // the last string that a callback gave
} Host;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) napi_fatal_error("tercet", NAPI_AUTO_LENGTH, "out of memory", NAPI_AUTO_LENGTH);
    return memory;
}

// NULL unless the value is a string.
static char *copy_string(napi_env env, napi_value string, size_t *length) {
    if (napi_get_value_string_utf8(env, string, NULL, 0, length) != napi_ok) return NULL;
    char *text = allocate(*length + 1, 1);
    napi_get_value_string_utf8(env, string, text, *length + 1, length);
    return text;
}

// Once a callback has thrown, every later one gives NULL, and Node throws again when the call returns.
static napi_value reply_to(Host *host, const char *method, const char *first, const char *second) {
    napi_env env = host->env;
    napi_value function, arguments[2], reply;
    bool is_answered = napi_get_named_property(env, host->files, method, &function) == napi_ok &&
                       napi_create_string_utf8(env, first, NAPI_AUTO_LENGTH, &arguments[0]) == napi_ok &&
                       napi_create_string_utf8(env, second, NAPI_AUTO_LENGTH, &arguments[1]) == napi_ok &&
                       napi_call_function(env, host->files, function, 2, arguments, &reply) == napi_ok;
    return is_answered ? reply : NULL;
}

static const char *ask(Host *host, const char *method, const char *first, const char *second, size_t *length) {
    napi_env env = host->env;
    napi_value reply = reply_to(host, method, first, second);
    if (!reply) return NULL;
    void *bytes;
    if (napi_get_typedarray_info(env, reply, NULL, length, &bytes, NULL, NULL) == napi_ok) return *length ? bytes : "";
    free(host->text);
    return host->text = copy_string(env, reply, length);
}

const char *host_read_file(void *host, const char *path, size_t *length) {
    return ask(host, "readFile", path, "", length);
}

const char *host_real_path(void *host, const char *path) {
    return ask(host, "realPath", path, "", &(size_t){0});
}

const char *host_resolve_import(void *host, const char *importer, const char *specifier) {
    return ask(host, "resolveImport", importer, specifier, &(size_t){0});
}

bool host_has_module(void *host, const char *path, const char *digest) {
    bool has = false;
    napi_get_value_bool(((Host *)host)->env, reply_to(host, "hasModule", path, digest), &has);
    return has;
}

void host_answer(void *host, const char *text, size_t length) {
    Host *self = host;
    napi_value string;
    if (napi_create_string_utf8(self->env, text, length, &string) == napi_ok)
        napi_set_element(self->env, self->answer, self->answer_count++, string);
}

static napi_value call(napi_env env, napi_callback_info info) {
    napi_value arguments[2], word;
    uint32_t count = 0;
    napi_get_cb_info(env, info, &(size_t){2}, arguments, NULL, NULL);
    napi_get_array_length(env, arguments[0], &count);
    // The bridge overwrites its list, so a second one remembers what to free.
    char **words = allocate(2 * (size_t)count + 1, sizeof *words), **scratch = words + count;
    for (uint32_t i = 0; i < count; i++) {
        napi_get_element(env, arguments[0], i, &word);
        words[i] = scratch[i] = copy_string(env, word, &(size_t){0});
    }

    Host host = {env, arguments[1]};
    napi_create_array(env, &host.answer);
    bridge_call(&host, (const char **)scratch);
    for (uint32_t i = 0; i < count; i++) free(words[i]);
    free((void *)words);
    free(host.text);
    return host.answer;
}

NAPI_MODULE_INIT() {
    (void)exports;
    napi_value function = NULL;
    napi_create_function(env, "call", NAPI_AUTO_LENGTH, call, NULL, &function);
    return function;
}
