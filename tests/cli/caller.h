// What the suites of the library's jobs give it: counted memory that can run out, and a job for a thread.
#ifndef TESTS_CLI_CALLER_H
#define TESTS_CLI_CALLER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

// The first member of whatever the options have as their `user`.
typedef struct {
    atomic_size_t allocations, live;
    size_t failing_allocation; // from 1
} Memory;

static inline void *allocate(void *user, size_t size) {
    Memory *memory = user;
    if (++memory->allocations == memory->failing_allocation) return NULL;
    memory->live++;
    return malloc(size);
}

static inline void release(void *user, void *block) {
    ((Memory *)user)->live--;
    free(block);
}

typedef struct {
    void (*job)(void *data, size_t index);
    void *data;
    size_t index;
    pthread_t thread;
} Task;

static inline void *run_task(void *user) {
    const Task *task = user;
    task->job(task->data, task->index);
    return NULL;
}

#endif
