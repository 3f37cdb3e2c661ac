// Runs many pieces of work, and once that takes long, counts them on the terminal.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "crew.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    size_t threads;
    const char *activity;
    bool is_shown, has_drawn;
    uint64_t next_drawing; // in milliseconds
    Crew *crew;            // while there is work
} Runner;

// With 0 threads, there is one for each core.
Runner runner_new(unsigned threads, const char *activity);

// Calls `work` once with each index below `count`, and returns when that and all that was started is done. It leaves
// nothing on the screen.
void runner_run(Runner *runner, Work *work, void *user, size_t count);

// Returns at once.
void runner_start(Runner *runner, Work *work, void *user, size_t index);

#endif
