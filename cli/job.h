// One call of the library, with a record of each path that it asked for.
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "arguments.h"
#include "system.h"

typedef struct {
    char *path;
    FileState state; // before it was read; missing files are recorded too, since making one changes the result
} Visit;

typedef struct {
    const Arguments *arguments;
    const Bytes *standard_input;
    const char *const *inputs;
    size_t input_count;

    Visit *visits;
    size_t visit_count, visit_capacity;
    Bytes contents;  // of the last file read
    char *real_path; // the last one given
    tc_result *result;
} Job;

void job_run(Job *job);
bool job_has_read(const Job *job, FileState file);
bool job_is_stale(const Job *job);

// Frees what the run left, so that it can run again.
void job_reset(Job *job);

#endif
