// Reads files through the caller's callbacks.
#include "driver/result.h"

enum { LARGEST_TOTAL = 1 << 30 }; // positions are 32 bits for all files together

static Answer answer_for(const char *path, bool is_real_path, const char *data, size_t length) {
    return (Answer){path, is_real_path, data ? hash_bytes(data, length) | 1 : 0};
}

static void remember(Request *request, const char *path, bool is_real_path, const char *data, size_t length) {
    Arena *arena = &request->context.arena;
    if (request->options.incremental)
        vec_push(arena, &request->answers, answer_for(copy_text(arena, path), is_real_path, data, length));
}

static const char *ask(const tc_options *options, const char *path, bool is_real_path, size_t *length) {
    *length = 0;
    if (!is_real_path) return options->read_file(options->user, path, length);
    const char *real = options->real_path ? options->real_path(options->user, path) : NULL;
    if (real) *length = strlen(real);
    return real;
}

bool request_confirm(const Request *request, Answers answers) {
    for (uint32_t i = 0; i < answers.count; i++) {
        Answer then = answers.items[i];
        size_t length;
        const char *data = ask(&request->options, then.path, then.is_real_path, &length);
        if (answer_for(then.path, then.is_real_path, data, length).hash != then.hash) return false;
    }
    return true;
}

static void refuse_size(Context *context, const char *path, bool is_too_large) {
    uint32_t start = sources_add(&context->sources, path, STR(""))->base;
    Diagnostic *error = report_error(context, (Span){start, start},
                                     is_too_large ? "this file is larger than %d MB"
                                                  : "with this file the sources are larger than %d MB together",
                                     (is_too_large ? TC_LARGEST_FILE : LARGEST_TOTAL) >> 20);
    add_help(context, error, "load large data while the app runs, in place of importing it");
}

bool request_read(void *user, const char *path, Str *bytes) {
    Request *request = user;
    const Sources *sources = &request->context.sources;
    size_t length;
    const char *data = ask(&request->options, path, false, &length);
    remember(request, path, false, data, length);
    bool is_too_large = length > TC_LARGEST_FILE;
    bool is_refused = is_too_large || (sources->files.count && vec_last(&sources->files)->base > LARGEST_TOTAL);
    if (data && is_refused) refuse_size(&request->context, path, is_too_large);
    *bytes = (Str){data, is_refused ? 0 : (uint32_t)length};
    return data;
}

// Every import of a file asks again.
const char *request_real_path(void *user, const char *path) {
    Request *request = user;
    const Atom *key = intern_text(&request->context, path), *known = map_get(&request->real_paths, key);
    if (known) return known->length ? known->text : NULL;
    size_t length;
    const char *real = ask(&request->options, path, true, &length);
    remember(request, path, true, real, length);
    map_put(&request->context.arena, &request->real_paths, key, intern_text(&request->context, real ? real : ""));
    return real;
}

const Source *request_open(Request *request, const char *path) {
    Str bytes;
    uint32_t mark = request->context.diagnostics.count;
    if (!request_read(request, path, &bytes)) request_refuse(request, "cannot read `%s`", path);
    return has_errors_since(&request->context, mark) ? NULL : sources_add(&request->context.sources, path, bytes);
}
