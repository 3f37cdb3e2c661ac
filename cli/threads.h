// Threads, where the system has them.
#ifndef CLI_THREADS_H
#define CLI_THREADS_H

#include <stddef.h>

typedef void Work(void *user, size_t index);

// Calls `work` once with each index below `count`. With 0 threads, there is one for each core.
void run_in_parallel(Work *work, void *user, size_t count, unsigned threads);

#endif
