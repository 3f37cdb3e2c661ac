#include "crew.h"

#include "text.h"
#include "threads.h"

#include <stdlib.h>

typedef struct {
    Work *work;
    void *user;
    size_t index;
} Task;

struct Crew {
    Threads *threads;
    size_t unstarted_count; // of the threads that it may have
    Watcher *watcher;
    void *user;

    // Under the lock.
    Task *tasks;
    size_t count, capacity, taken_count, done_count;
    size_t sleeper_count;
    bool is_finishing;
};

// Starts and ends with the lock.
static void drain(Crew *crew) {
    while (crew->taken_count < crew->count) {
        Task task = crew->tasks[crew->taken_count++];
        crew->watcher(crew->user, crew->done_count, crew->count);
        threads_unlock(crew->threads);
        task.work(task.user, task.index);
        threads_lock(crew->threads);
        crew->done_count++;
    }
}

static void serve(void *user) {
    Crew *crew = user;
    threads_lock(crew->threads);
    for (drain(crew); !crew->is_finishing; drain(crew)) {
        crew->sleeper_count++;
        threads_sleep(crew->threads);
        crew->sleeper_count--;
    }
    threads_unlock(crew->threads);
}

Crew *crew_new(size_t threads, Watcher *watcher, void *user) {
    Crew *crew = resize(NULL, sizeof *crew);
    *crew = (Crew){threads_new(serve, crew), threads - 1, watcher, user};
    return crew;
}

void crew_add(Crew *crew, Work *work, void *user, size_t first, size_t count) {
    threads_lock(crew->threads);
    if (crew->count + count > crew->capacity) {
        crew->capacity = 2 * crew->count + count;
        crew->tasks = resize(crew->tasks, crew->capacity * sizeof *crew->tasks);
    }
    for (size_t i = 0; i < count; i++) crew->tasks[crew->count++] = (Task){work, user, first + i};
    threads_unlock(crew->threads);
}

// Finds a thread for each task that is waiting. If the crew is finishing, the caller's is one of them.
static void summon(Crew *crew, bool is_finishing) {
    threads_lock(crew->threads);
    crew->is_finishing = is_finishing;
    size_t waiting = crew->count - crew->taken_count, ready = crew->sleeper_count + is_finishing;
    threads_unlock(crew->threads);
    threads_wake(crew->threads, is_finishing || waiting > 1);
    for (; ready < waiting && crew->unstarted_count; ready++)
        crew->unstarted_count = threads_start_one(crew->threads) ? crew->unstarted_count - 1 : 0;
}

void crew_start(Crew *crew) {
    summon(crew, false);
}

void crew_finish(Crew *crew) {
    summon(crew, true);
    threads_lock(crew->threads);
    drain(crew);
    threads_unlock(crew->threads);
    threads_join_and_free(crew->threads);
    free(crew->tasks);
    free(crew);
}
