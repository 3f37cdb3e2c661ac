#define _GNU_SOURCE
#include "threads.h"

#include "text.h"

#include <stdlib.h>

enum { THREAD_STACK = 8 << 20 };

#if defined __wasi__ // ---- None

size_t core_count(void) {
    return 1;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
Threads *threads_new(void (*run)(void *user), void *user) {
    return NULL;
}

bool threads_start_one(Threads *threads) {
    return false;
}

void threads_join_and_free(Threads *threads) {}
void threads_lock(Threads *threads) {}
void threads_unlock(Threads *threads) {}
void threads_sleep(Threads *threads) {}
void threads_wake(Threads *threads, bool all) {}

#elif defined _WIN32 // ---- Windows

#include <windows.h>

struct Threads {
    void (*run)(void *user);
    void *user;
    SRWLOCK lock;
    CONDITION_VARIABLE signal;
    HANDLE *started;
    size_t count;
};

size_t core_count(void) {
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

Threads *threads_new(void (*run)(void *user), void *user) {
    Threads *threads = resize(NULL, sizeof *threads);
    *threads = (Threads){run, user, SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return threads;
}

static DWORD WINAPI run_thread(void *user) {
    const Threads *threads = user;
    threads->run(threads->user);
    return 0;
}

bool threads_start_one(Threads *threads) {
    threads->started = resize(threads->started, (threads->count + 1) * sizeof *threads->started);
    HANDLE thread = CreateThread(NULL, THREAD_STACK, run_thread, threads, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread) threads->started[threads->count++] = thread;
    return thread;
}

void threads_join_and_free(Threads *threads) {
    for (size_t i = 0; i < threads->count; i++) {
        WaitForSingleObject(threads->started[i], INFINITE);
        CloseHandle(threads->started[i]);
    }
    free(threads->started);
    free(threads);
}

void threads_lock(Threads *threads) {
    AcquireSRWLockExclusive(&threads->lock);
}

void threads_unlock(Threads *threads) {
    ReleaseSRWLockExclusive(&threads->lock);
}

void threads_sleep(Threads *threads) {
    SleepConditionVariableSRW(&threads->signal, &threads->lock, INFINITE, 0);
}

void threads_wake(Threads *threads, bool all) {
    (all ? WakeAllConditionVariable : WakeConditionVariable)(&threads->signal);
}

#else // ---- POSIX

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#if defined __linux__ && defined __GLIBC__

// Linux may queue a thread behind the one that starts or wakes it, for a millisecond or two, while other cores are
// idle. That is much of a build. So a thread keeps off its maker's core whenever it is not running.
typedef struct {
    cpu_set_t all, others;
} Cores;

size_t core_count(void) {
    cpu_set_t all;
    return (size_t)(sched_getaffinity(0, sizeof all, &all) ? labs(sysconf(_SC_NPROCESSORS_ONLN)) : CPU_COUNT(&all));
}

static void find_cores(Cores *cores) {
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof cores->all, &cores->all)) return;
    cores->others = cores->all;
    CPU_CLR(own, &cores->others);
}

static void start_elsewhere(const Cores *cores, pthread_attr_t *attributes) {
    if (CPU_COUNT(&cores->others)) pthread_attr_setaffinity_np(attributes, sizeof cores->others, &cores->others);
}

static void keep_elsewhere(const Cores *cores, bool keeps) {
    if (CPU_COUNT(&cores->others)) sched_setaffinity(0, sizeof cores->all, keeps ? &cores->others : &cores->all);
}

#else

typedef char Cores;

size_t core_count(void) {
    return (size_t)labs(sysconf(_SC_NPROCESSORS_ONLN));
}

#define find_cores(cores)
#define start_elsewhere(cores, attributes)
#define keep_elsewhere(cores, keeps)

#endif

struct Threads {
    void (*run)(void *user);
    void *user;
    pthread_mutex_t lock;
    pthread_cond_t signal;
    pthread_t *started;
    size_t count;
    Cores cores;
};

Threads *threads_new(void (*run)(void *user), void *user) {
    Threads *threads = resize(NULL, sizeof *threads);
    *threads = (Threads){run, user, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    find_cores(&threads->cores);
    return threads;
}

static void *run_thread(void *user) {
    const Threads *threads = user;
    keep_elsewhere(&threads->cores, false);
    threads->run(threads->user);
    return NULL;
}

bool threads_start_one(Threads *threads) {
    threads->started = resize(threads->started, (threads->count + 1) * sizeof *threads->started);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    start_elsewhere(&threads->cores, &attributes);
    bool has_started = !pthread_create(&threads->started[threads->count], &attributes, run_thread, threads);
    pthread_attr_destroy(&attributes);
    threads->count += has_started;
    return has_started;
}

void threads_join_and_free(Threads *threads) {
    for (size_t i = 0; i < threads->count; i++) pthread_join(threads->started[i], NULL);
    pthread_cond_destroy(&threads->signal);
    pthread_mutex_destroy(&threads->lock);
    free(threads->started);
    free(threads);
}

void threads_lock(Threads *threads) {
    pthread_mutex_lock(&threads->lock);
}

void threads_unlock(Threads *threads) {
    pthread_mutex_unlock(&threads->lock);
}

void threads_sleep(Threads *threads) {
    keep_elsewhere(&threads->cores, true);
    pthread_cond_wait(&threads->signal, &threads->lock);
    keep_elsewhere(&threads->cores, false);
}

void threads_wake(Threads *threads, bool all) {
    (all ? pthread_cond_broadcast : pthread_cond_signal)(&threads->signal);
}

#endif
