#include "job.h"

#include <stdlib.h>
#include <string.h>

static FileState visit(Job *job, const char *path) {
    if (job->visit_count == job->visit_capacity) {
        job->visit_capacity = 2 * job->visit_capacity + 16;
        job->visits = resize(job->visits, job->visit_capacity * sizeof *job->visits);
    }
    FileState state = file_state(path);
    job->visits[job->visit_count++] = (Visit){join(path, "", ""), state};
    return state;
}

static bool is_input(const Job *job, const char *path) {
    for (size_t i = 0; i < job->input_count; i++)
        if (!strcmp(job->inputs[i], path)) return true;
    return false;
}

static const char *read_file(void *user, const char *path, size_t *length) {
    Job *job = user;
    const Bytes *bytes = job->standard_input;
    if (!job->arguments->stdin_name || strcmp(path, job->arguments->stdin_name) != 0) {
        // A pipe may never end, so it is read only when the user names it.
        FileKind kind = visit(job, path).kind;
        bool is_readable = kind == FILE_PLAIN || (kind == FILE_SPECIAL && is_input(job, path));
        if (!is_readable || !try_read_file(path, &job->contents)) return NULL;
        bytes = &job->contents;
    }
    *length = bytes->length;
    return bytes->data;
}

static const char *real_path(void *user, const char *path) {
    Job *job = user;
    char *real = try_real_path(path);
    free(job->real_path);
    return job->real_path = real;
}

static tc_result *call_library(const Job *job, const tc_options *options) {
    const char *message = job->arguments->message;
    switch (job->arguments->command) {
    case MINIFY: return tc_minify(job->inputs[0], options);
    case EXPLAIN: return tc_explain(job->inputs[0], options);
    case UNMAP: return tc_unmap(job->inputs[0], message ? message : job->standard_input->data, options);
    default: return tc_build(job->inputs, job->input_count, options);
    }
}

void job_run(Job *job) {
    tc_options options = job->arguments->options;
    options.read_file = read_file;
    options.real_path = real_path;
    options.user = job;
    job->result = call_library(job, &options);
    free(job->contents.data);
    free(job->real_path);
    job->contents = (Bytes){0};
    job->real_path = NULL;
}

bool job_has_read(const Job *job, FileState file) {
    for (size_t i = 0; file.kind == FILE_PLAIN && i < job->visit_count; i++)
        if (is_same_file(job->visits[i].state, file)) return true;
    return false;
}

bool job_is_stale(const Job *job) {
    for (size_t i = 0; i < job->visit_count; i++) {
        FileState then = job->visits[i].state, now = file_state(job->visits[i].path);
        if (!is_same_file(then, now)) return true;
        if (now.kind == FILE_PLAIN && (then.size != now.size || then.modified != now.modified)) return true;
    }
    return false;
}

void job_reset(Job *job) {
    for (size_t i = 0; i < job->visit_count; i++) free(job->visits[i].path);
    free(job->visits);
    tc_free(job->result);
    job->visits = NULL;
    job->visit_count = job->visit_capacity = 0;
    job->result = NULL;
}
