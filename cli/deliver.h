// Sends what the jobs made to standard output, standard error and files.
#ifndef CLI_DELIVER_H
#define CLI_DELIVER_H

#include "job.h"

// All the jobs of one run, of which `--watch` makes many.
typedef struct {
    const Arguments *arguments;
    Job *jobs;
    size_t count;
    Runner runner;
    bool is_repeat;
} Round;

// Whether each input has an output name of its own.
bool check_output_names(const Arguments *arguments);

// Gives the exit status.
tc_status deliver(const Round *round);

#endif
