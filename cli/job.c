#include "job.h"

#include <stdlib.h>
#include <string.h>

static bool is_standard_input(const Job *job, const char *path) {
    return job->arguments->stdin_name && !strcmp(path, job->arguments->stdin_name);
}

static const char *give_file(void *user, const char *path, size_t *length) {
    Job *job = user;
    const Bytes *bytes = job->standard_input;
    if (!is_standard_input(job, path)) {
        const Visit *visit = reader_read(&job->reader, path);
        if (visit->error) return NULL;
        bytes = &visit->contents;
    }
    *length = bytes->length;
    return bytes->data;
}

// A file is read by only one of the paths that lead to it, but a link on any of them may come to lead elsewhere.
static const char *give_real_path(void *user, const char *path) {
    Job *job = user;
    const char *real = reader_real_path(&job->reader, path);
    if (job->arguments->watch && real && strcmp(real, path) != 0) reader_watch(&job->reader, path);
    return real;
}

static void run_jobs(void *user, Work *work, void *data, size_t count) {
    runner_run(((Job *)user)->runner, work, data, count);
}

static void start_job(void *user, Work *work, void *data, size_t index) {
    runner_start(((Job *)user)->runner, work, data, index);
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
    options.read_file = give_file;
    options.real_path = give_real_path;
    options.run_jobs = run_jobs;
    options.start_job = job->runner->threads > 1 ? start_job : NULL;
    options.user = job;
    options.incremental = job->arguments->watch;
    // Nothing of a refused round was printed, so none of it may count as old.
    options.previous = job->result && tc_status_of(job->result) != TC_BAD_REQUEST ? job->result : NULL;
    reader_free(&job->reader);
    job->reader = (Reader){job->inputs, job->input_count};
    tc_result *result = call_library(job, &options);
    reader_close(&job->reader);
    tc_free(job->result);
    job->result = result;
}

// The library takes such a file to be missing, and may have gone on to another of a like name.
static void warn_of_unreadable_import(const Job *job) {
    const Visit *visit = reader_find_unreadable(&job->reader);
    if (!visit) return;
    Bytes path = {0};
    bytes_append_printable(&path, visit->path);
    fprintf(stderr, "tercet: warning: cannot read `%s`: %s\n", path.data, strerror(visit->error));
    free(path.data);
}

bool job_check_inputs(Job *job) {
    bool are_read = true;
    for (size_t i = 0; tc_status_of(job->result) == TC_BAD_REQUEST && i < job->input_count; i++) {
        const char *path = job->inputs[i];
        int error = is_standard_input(job, path) ? 0 : reader_read(&job->reader, path)->error;
        if (error) are_read = complain("cannot read `%s`: %s", path, strerror(error));
    }
    if (are_read) warn_of_unreadable_import(job);
    return are_read;
}

void job_free(Job *job) {
    reader_free(&job->reader);
    tc_free(job->result);
}
