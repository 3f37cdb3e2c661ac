#include "progress.h"

#include "system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { QUIET_MS = 250, REDRAW_MS = 100 };

typedef struct {
    const char *activity;
    Work *work;
    void *user;
    size_t count;
    atomic_size_t done;
    _Atomic uint64_t next_drawing;
    atomic_bool has_drawn;
} Progress;

Runner runner_start(unsigned threads) {
    const char *terminal = getenv("TERM");
    bool is_shown = is_terminal(stderr) && !(terminal && !strcmp(terminal, "dumb"));
    return (Runner){threads, is_shown, is_shown ? milliseconds_now() : 0};
}

// Of the threads that find a drawing due, the one that moves the time on makes it.
static void work_and_show(void *user, size_t index) {
    Progress *progress = user;
    uint64_t due = progress->next_drawing, now = milliseconds_now();
    if (now >= due && atomic_compare_exchange_strong(&progress->next_drawing, &due, now + REDRAW_MS)) {
        fprintf(stderr, "\rtercet: %s, %lu of %lu done\033[K", progress->activity, (unsigned long)progress->done,
                (unsigned long)progress->count);
        progress->has_drawn = true;
    }
    progress->work(progress->user, index);
    progress->done++;
}

void runner_run(const Runner *runner, const char *activity, Work *work, void *user, size_t count) {
    if (!runner->is_shown) {
        run_in_parallel(work, user, count, runner->threads);
        return;
    }
    Progress progress = {activity, work, user, count, .next_drawing = runner->start + QUIET_MS};
    run_in_parallel(work_and_show, &progress, count, runner->threads);
    if (progress.has_drawn) fputs("\r\033[K", stderr);
}
