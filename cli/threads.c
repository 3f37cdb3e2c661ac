#define _GNU_SOURCE
#include "threads.h"

#include "text.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { THREAD_STACK = 8 << 20 };

typedef struct {
    Work *work;
    void *user;
    size_t count;
    atomic_size_t next;
} Queue;

static void drain(Queue *queue) {
    for (size_t index; (index = queue->next++) < queue->count;) queue->work(queue->user, index);
}

#if defined __wasi__

void run_in_parallel(Work *work, void *user, size_t count, unsigned threads) {
    (void)threads;
    drain(&(Queue){work, user, count, 0});
}

#else
#if defined _WIN32

#include <windows.h>

typedef HANDLE Thread;

static size_t core_count(void) {
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static DWORD WINAPI run_thread(void *queue) {
    drain(queue);
    return 0;
}

static bool start_thread(Thread *thread, Queue *queue) {
    *thread = CreateThread(NULL, THREAD_STACK, run_thread, queue, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return *thread;
}

static void join_thread(Thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

#else

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t Thread;

#if defined __linux__ && defined __GLIBC__

static bool find_cores(cpu_set_t *cores) {
    return !sched_getaffinity(getpid(), sizeof *cores, cores);
}

static size_t core_count(void) {
    cpu_set_t cores;
    return (size_t)(find_cores(&cores) ? CPU_COUNT(&cores) : labs(sysconf(_SC_NPROCESSORS_ONLN)));
}

// Linux may queue a new thread behind the one that made it, for a millisecond or two, while other cores are idle. That
// is much of a build, so a thread is made to start elsewhere, and is then free to move.
static void start_elsewhere(pthread_attr_t *attributes) {
    cpu_set_t cores;
    int own = sched_getcpu();
    if (own < 0 || !find_cores(&cores)) return;
    CPU_CLR(own, &cores);
    if (CPU_COUNT(&cores)) pthread_attr_setaffinity_np(attributes, sizeof cores, &cores);
}

static void move_freely(void) {
    cpu_set_t cores;
    if (find_cores(&cores)) sched_setaffinity(0, sizeof cores, &cores);
}

#else

static size_t core_count(void) {
    return (size_t)labs(sysconf(_SC_NPROCESSORS_ONLN));
}

#define start_elsewhere(attributes)
#define move_freely()

#endif

static void *run_thread(void *queue) {
    move_freely();
    drain(queue);
    return NULL;
}

static bool start_thread(Thread *thread, Queue *queue) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    start_elsewhere(&attributes);
    bool has_started = !pthread_create(thread, &attributes, run_thread, queue);
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void join_thread(Thread thread) {
    pthread_join(thread, NULL);
}

#endif

// The calling thread works too, so all is done even if no other can be started.
void run_in_parallel(Work *work, void *user, size_t count, unsigned threads) {
    Queue queue = {work, user, count, 0};
    size_t wanted = count < 2 ? 1 : threads ? threads : core_count(), started = 0;
    if (wanted > count) wanted = count;
    Thread *others = resize(NULL, wanted * sizeof(Thread));
    while (started + 1 < wanted && start_thread(&others[started], &queue)) started++;
    drain(&queue);
    while (started) join_thread(others[--started]);
    free(others);
}

#endif
