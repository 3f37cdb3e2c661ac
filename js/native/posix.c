// What the command needs of POSIX, for its WebAssembly build. Open files go through WASI, as libc has it. Paths go
// straight to Node, in js/command/system.ts: WASI knows no working folder, absolute link or real path.
#define _XOPEN_SOURCE 700
#include "posix.h"

#include "bridge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    uint64_t mode, device, inode, size, modified;
} Status;

// Each gives 0 or the error's number.
FROM_JAVASCRIPT(open) int host_open(const char *path, bool writes, bool creates, int *file);
FROM_JAVASCRIPT(stat) int host_stat(const char *path, bool follows_links, Status *status);
FROM_JAVASCRIPT(realpath) int host_realpath(const char *path, char **real);
FROM_JAVASCRIPT(mkdir) int host_mkdir(const char *path);
FROM_JAVASCRIPT(rename) int host_rename(const char *from, const char *to);
FROM_JAVASCRIPT(unlink) int host_unlink(const char *path);
FROM_JAVASCRIPT(getenv) int host_getenv(const char *name, char **value);
FROM_JAVASCRIPT(getpid) int host_getpid(pid_t *id);
FROM_JAVASCRIPT(sleep) int host_sleep(double milliseconds);

static int failed(int error) {
    if (error) errno = error;
    return error ? -1 : 0;
}

int open(const char *path, int flags, ...) {
    int file;
    return failed(host_open(path, flags & O_WRONLY, flags & O_CREAT, &file)) ? -1 : file;
}

static int read_status(const char *path, bool follows_links, struct stat *into) {
    enum { BILLION = 1000000000 };
    Status status;
    if (failed(host_stat(path, follows_links, &status))) return -1;
    *into = (struct stat){.st_mode = (mode_t)status.mode, .st_dev = status.device, .st_ino = status.inode};
    into->st_size = (off_t)status.size;
    into->st_mtim = (struct timespec){(time_t)(status.modified / BILLION), (long)(status.modified % BILLION)};
    return 0;
}

int stat(const char *path, struct stat *into) {
    return read_status(path, true, into);
}

int lstat(const char *path, struct stat *into) {
    return read_status(path, false, into);
}

int access(const char *path, int mode) {
    return stat(path, &(struct stat){0}) + 0 * mode;
}

char *realpath(const char *path, char *resolved) {
    return failed(resolved ? EINVAL : host_realpath(path, &resolved)) ? NULL : resolved;
}

int mkdir(const char *path, mode_t mode) {
    (void)mode;
    return failed(host_mkdir(path));
}

int rename(const char *from, const char *to) {
    return failed(host_rename(from, to));
}

int unlink(const char *path) {
    return failed(host_unlink(path));
}

char *getenv(const char *name) {
    char *value = NULL;
    host_getenv(name, &value);
    return value;
}

pid_t getpid(void) {
    pid_t id;
    host_getpid(&id);
    return id;
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    (void)left;
    return failed(host_sleep((double)time->tv_sec * 1e3 + (double)time->tv_nsec / 1e6));
}

// Ends through `exit`, which flushes the streams.
TO_JAVASCRIPT(command) void run_command(int count, char **words) {
    exit(command_main(count, words));
}
