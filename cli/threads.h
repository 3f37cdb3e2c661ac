// Threads, where the system has them, and one lock with which they wait for each other.
#ifndef CLI_THREADS_H
#define CLI_THREADS_H

#include <stdbool.h>
#include <stddef.h>

size_t core_count(void);

typedef struct Threads Threads;

// Each thread that is started calls `run`.
Threads *threads_new(void (*run)(void *user), void *user);
bool threads_start_one(Threads *threads); // false when the system has no more
void threads_join_and_free(Threads *threads);

void threads_lock(Threads *threads);
void threads_unlock(Threads *threads);
void threads_sleep(Threads *threads); // without the lock meanwhile; it may end for no reason
void threads_wake(Threads *threads, bool all);

#endif
