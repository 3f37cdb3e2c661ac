// One call of the library.
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "arguments.h"
#include "progress.h"
#include "reader.h"

typedef struct {
    const Arguments *arguments;
    const Bytes *standard_input;
    Runner *runner;
    const char *const *inputs;
    size_t input_count;

    Reader reader;
    tc_result *result;
    bool is_fresh; // it ran in this round of `--watch`
} Job;

// Replaces what an earlier run left.
void job_run(Job *job);

// After a run. Says why each input that could not be read could not, and warns of such an import.
bool job_check_inputs(Job *job);

void job_free(Job *job);

#endif
