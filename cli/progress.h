// Runs many pieces of work, and once that takes long, counts them on the terminal.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "threads.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned threads;
    bool is_shown;
    uint64_t start; // of the whole run, in milliseconds
} Runner;

Runner runner_start(unsigned threads);

// As run_in_parallel. It leaves nothing on the screen.
void runner_run(const Runner *runner, const char *activity, Work *work, void *user, size_t count);

#endif
