// The `tercet` command: reads its arguments, makes them into calls of the library, and delivers the results.
#include "deliver.h"

#include <stdlib.h>
#include <string.h>

enum { WATCH_INTERVAL_MS = 100 };

static bool read_standard_input(const Arguments *arguments, Bytes *into) {
    bool is_needed = arguments->stdin_name || (arguments->command == UNMAP && !arguments->message);
    int error = is_needed ? read_file(NULL, TC_LARGEST_FILE, into) : 0;
    return !error || complain("cannot read standard input: %s", strerror(error));
}

static bool wants_color(void) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && is_terminal(stderr);
}

static void run_if_fresh(void *jobs, size_t index) {
    Job *job = (Job *)jobs + index;
    if (job->is_fresh) job_run(job);
}

// False when an input cannot be read.
static bool run_round(Round *round) {
    round->runner = runner_new(round->arguments->threads, round->count > 1 ? "minifying" : "compiling");
    if (round->count > 1)
        runner_run(&round->runner, run_if_fresh, round->jobs, round->count);
    else
        job_run(round->jobs);
    bool are_read = true;
    for (size_t i = 0; i < round->count; i++) are_read &= job_check_inputs(&round->jobs[i]);
    return are_read;
}

static void wait_for_change(Round *round) {
    for (bool has_changed = false; !has_changed;) {
        sleep_milliseconds(WATCH_INTERVAL_MS);
        for (Job *job = round->jobs; job < round->jobs + round->count; job++)
            if (reader_is_stale(&job->reader)) has_changed = job->is_fresh = true;
    }
}

// What could not be delivered stays fresh, for the next round. Ends only when nobody reads the output any more.
static tc_status watch(Round *round, tc_status status) {
    round->is_repeat = true;
    while (!ferror(stdout)) {
        fprintf(stderr, "tercet: %s; watching for changes\n", status == TC_DONE ? "done" : "failed");
        for (size_t i = 0; status != TC_BAD_REQUEST && i < round->count; i++) round->jobs[i].is_fresh = false;
        wait_for_change(round);
        status = run_round(round) ? deliver(round) : TC_BAD_REQUEST;
    }
    return status;
}

// WGSL files to minify have nothing to do with each other, so each is a job.
static tc_status run(const Arguments *arguments, const Bytes *standard_input) {
    Round round = {arguments, .count = arguments->command == MINIFY ? arguments->input_count : 1};
    round.jobs = resize(NULL, round.count * sizeof *round.jobs);
    for (size_t i = 0; i < round.count; i++)
        round.jobs[i] = (Job){
            arguments,       standard_input, &round.runner, arguments->inputs + i, arguments->input_count / round.count,
            .is_fresh = true};
    tc_status status = TC_BAD_REQUEST;
    if (run_round(&round)) {
        status = deliver(&round);
        if (arguments->watch) status = watch(&round, status);
    }
    for (size_t i = 0; i < round.count; i++) job_free(&round.jobs[i]);
    free(round.jobs);
    return status;
}

int main(int count, char **words) {
    system_start();
    Arguments arguments = read_arguments(count, words);
    arguments.options.color = wants_color();
    Bytes standard_input = {0};
    bool is_ready = check_output_names(&arguments) && read_standard_input(&arguments, &standard_input);
    tc_status status = is_ready ? run(&arguments, &standard_input) : TC_BAD_REQUEST;
    free(standard_input.data);
    free_arguments(&arguments);
    return (int)status;
}
