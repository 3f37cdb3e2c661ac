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

static size_t core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed)) return (size_t)CPU_COUNT(&allowed);
#endif
    return (size_t)labs(sysconf(_SC_NPROCESSORS_ONLN));
}

static void *run_thread(void *queue) {
    drain(queue);
    return NULL;
}

static bool start_thread(Thread *thread, Queue *queue) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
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
