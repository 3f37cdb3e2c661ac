#include "progress.h"

#include "system.h"
#include "threads.h"

#include <stdlib.h>
#include <string.h>

enum { QUIET_MS = 250, REDRAW_MS = 100 };

Runner runner_new(unsigned threads, const char *activity) {
    const char *terminal = getenv("TERM");
    bool is_shown = is_terminal(stderr) && !(terminal && !strcmp(terminal, "dumb"));
    return (Runner){threads ? threads : core_count(), activity, is_shown,
                    .next_drawing = is_shown ? milliseconds_now() + QUIET_MS : 0};
}

static void show(void *user, size_t done, size_t count) {
    Runner *runner = user;
    if (!runner->is_shown || milliseconds_now() < runner->next_drawing) return;
    fprintf(stderr, "\rtercet: %s, %lu of %lu done\033[K", runner->activity, (unsigned long)done, (unsigned long)count);
    runner->next_drawing = milliseconds_now() + REDRAW_MS;
    runner->has_drawn = true;
}

static Crew *crew_of(Runner *runner) {
    if (!runner->crew) runner->crew = crew_new(runner->threads, show, runner);
    return runner->crew;
}

void runner_run(Runner *runner, Work *work, void *user, size_t count) {
    crew_add(crew_of(runner), work, user, 0, count);
    crew_finish(runner->crew);
    if (runner->has_drawn) fputs("\r\033[K", stderr);
    runner->crew = NULL;
    runner->has_drawn = false;
}

void runner_start(Runner *runner, Work *work, void *user, size_t index) {
    crew_add(crew_of(runner), work, user, index, 1);
    crew_start(runner->crew);
}
