// The `tercet` command: reads its arguments, makes them into calls of the library, and delivers the results.
#include "deliver.h"

#include <stdlib.h>

enum { WATCH_INTERVAL_MS = 100 };

static bool read_inputs(const Arguments *arguments, Bytes *standard_input) {
    bool is_ready = true;
    for (size_t i = 0; i < arguments->input_count; i++)
        if (arguments->inputs[i] != arguments->stdin_name) is_ready &= check_readable(arguments->inputs[i]);
    bool needs_stdin = arguments->stdin_name || (arguments->command == UNMAP && !arguments->message);
    return is_ready && (!needs_stdin || read_stdin(standard_input));
}

static bool wants_color(void) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && is_terminal(stderr);
}

static void run_job(void *jobs, size_t index) {
    job_run((Job *)jobs + index);
}

static void wait_for_change(const Job *jobs, size_t count, tc_status status) {
    fprintf(stderr, "tercet: %s; watching for changes\n", status == TC_DONE ? "done" : "failed");
    for (;;) {
        sleep_milliseconds(WATCH_INTERVAL_MS);
        for (size_t i = 0; i < count; i++)
            if (job_is_stale(&jobs[i])) return;
    }
}

// WGSL files have nothing to do with each other, so each is a job. TypeScript files share their imports.
static tc_status run(const Arguments *arguments, const Bytes *standard_input) {
    size_t count = arguments->command == MINIFY ? arguments->input_count : 1;
    Job *jobs = resize(NULL, count * sizeof *jobs);
    for (size_t i = 0; i < count; i++)
        jobs[i] =
            (Job){arguments, standard_input, arguments->inputs + i, .input_count = arguments->input_count / count};
    tc_status status;
    do {
        run_in_parallel(run_job, jobs, count, arguments->threads);
        status = deliver(arguments, jobs, count);
        if (arguments->watch) wait_for_change(jobs, count, status);
        for (size_t i = 0; i < count; i++) job_reset(&jobs[i]);
    } while (arguments->watch);
    free(jobs);
    return status;
}

int main(int count, char **words) {
    Arguments arguments = read_arguments(count, words);
    arguments.options.color = wants_color();
    Bytes standard_input = {0};
    bool is_ready = check_output_names(&arguments) && read_inputs(&arguments, &standard_input);
    tc_status status = is_ready ? run(&arguments, &standard_input) : TC_BAD_REQUEST;
    free(standard_input.data);
    free_arguments(&arguments);
    return (int)status;
}
