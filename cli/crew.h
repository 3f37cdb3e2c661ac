// A queue of work, and the threads that take from it in order.
#ifndef CLI_CREW_H
#define CLI_CREW_H

#include <stddef.h>

typedef void Work(void *user, size_t index);

// Is told before each piece of work, on one thread at a time.
typedef void Watcher(void *user, size_t done, size_t count);

typedef struct Crew Crew;

// `threads` includes the caller's, which is the only one that may use the crew.
Crew *crew_new(size_t threads, Watcher *watcher, void *user);

// Queues a call for each of `count` indices from `first`.
void crew_add(Crew *crew, Work *work, void *user, size_t first, size_t count);

// Sets other threads to what is queued, and returns at once.
void crew_start(Crew *crew);

// Works too, so all is done even if no other thread can be started. Then frees the crew.
void crew_finish(Crew *crew);

#endif
