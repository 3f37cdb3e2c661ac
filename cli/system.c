#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#include "system.h"

#include "tercet.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { READ_STEP = 64 << 10, LARGEST_FILE = 256 << 20, THREAD_STACK = 8 << 20 };

void *resize(void *memory, size_t size) {
    memory = realloc(memory, size ? size : 1);
    if (memory) return memory;
    complain("out of memory");
    exit(TC_BAD_REQUEST);
}

char *join(const char *a, const char *b, const char *c) {
    char *joined = resize(NULL, strlen(a) + strlen(b) + strlen(c) + 1);
    stpcpy(stpcpy(stpcpy(joined, a), b), c);
    return joined;
}

void vcomplain(const char *format, va_list arguments) {
    fputs("tercet: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vcomplain(format, arguments);
    va_end(arguments);
    return false;
}

static void bytes_reserve(Bytes *bytes, size_t more) {
    if (bytes->length + more < bytes->capacity) return;
    bytes->capacity = 2 * (bytes->length + more) + 1;
    bytes->data = resize(bytes->data, bytes->capacity);
}

void bytes_append(Bytes *bytes, const char *data, size_t length) {
    bytes_reserve(bytes, length);
    memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
    bytes->data[bytes->length] = '\0';
}

FileState file_state(const char *path) {
    struct stat status;
    if (stat(path, &status)) return (FileState){.kind = FILE_MISSING};
    FileKind kind = S_ISREG(status.st_mode) ? FILE_PLAIN : S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_SPECIAL;
    uint64_t modified = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    return (FileState){kind, (uint64_t)status.st_dev, status.st_ino, (uint64_t)status.st_size, modified};
}

bool is_same_file(FileState a, FileState b) {
    return a.kind == b.kind && a.device == b.device && a.inode == b.inode;
}

bool check_readable(const char *path) {
    FileState state = file_state(path);
    int error = state.kind == FILE_FOLDER ? EISDIR : state.size > LARGEST_FILE ? EFBIG : access(path, R_OK) ? errno : 0;
    return !error || complain("cannot read `%s`: %s", path, strerror(error));
}

static bool read_all(int file, Bytes *into) {
    for (into->length = 0; into->length <= LARGEST_FILE;) {
        bytes_reserve(into, READ_STEP);
        ssize_t count = read(file, into->data + into->length, into->capacity - into->length - 1);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) into->length += (size_t)count;
        into->data[into->length] = '\0';
        if (!count) return true;
    }
    errno = EFBIG;
    return false;
}

bool read_stdin(Bytes *into) {
    return read_all(STDIN_FILENO, into) || complain("cannot read standard input: %s", strerror(errno));
}

bool try_read_file(const char *path, Bytes *into) {
    int file = open(path, O_RDONLY);
    if (file < 0) return false;
    bool is_read = read_all(file, into);
    close(file);
    return is_read;
}

char *try_real_path(const char *path) {
    return realpath(path, NULL);
}

// A folder that cannot be made shows when the file in it is opened.
static void make_folders(const char *path) {
    char *folder = join(path, "", "");
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder, 0777);
    }
    free(folder);
}

// Gives 0 or the error's number, as do the two functions below.
static int write_and_close(int file, const char *data, size_t length) {
    int error = 0;
    while (length && !error) {
        ssize_t count = write(file, data, length);
        if (count < 0 && errno != EINTR) error = errno;
        if (count > 0) data += count, length -= (size_t)count;
    }
    return close(file) && !error ? errno : error;
}

static int write_in_place(const char *path, const char *data, size_t length) {
    int file = open(path, O_WRONLY);
    return file < 0 ? errno : write_and_close(file, data, length);
}

static int write_and_rename(const char *path, const char *data, size_t length) {
    char suffix[32];
    snprintf(suffix, sizeof suffix, ".%ld.tmp", (long)getpid());
    char *temporary = join(path, suffix, "");
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
    int error = file < 0 ? errno : write_and_close(file, data, length);
    if (!error && rename(temporary, path)) error = errno;
    if (error && file >= 0) unlink(temporary);
    free(temporary);
    return error;
}

bool write_file(const char *path, const char *data, size_t length) {
    FileKind kind = file_state(path).kind;
    if (kind == FILE_MISSING) make_folders(path);
    // Renaming must not put a plain file in the place of a link, a device or a pipe.
    char *real = kind == FILE_PLAIN ? try_real_path(path) : NULL;
    int error = (kind == FILE_SPECIAL ? write_in_place : write_and_rename)(real ? real : path, data, length);
    free(real);
    return !error || complain("cannot write `%s`: %s", path, strerror(error));
}

bool flush_stdout(void) {
    return (!fflush(stdout) && !ferror(stdout)) || complain("cannot write standard output: %s", strerror(errno));
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

void sleep_milliseconds(unsigned milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

typedef struct {
    void (*work)(void *user, size_t index);
    void *user;
    size_t count;
    atomic_size_t next;
} Queue;

static void *drain(void *shared) {
    Queue *queue = shared;
    for (size_t index; (index = queue->next++) < queue->count;) queue->work(queue->user, index);
    return NULL;
}

void run_in_parallel(void (*work)(void *user, size_t index), void *user, size_t count, unsigned threads) {
    Queue queue = {work, user, count, 0};
    size_t wanted = count == 1 ? 1 : threads ? threads : (size_t)labs(sysconf(_SC_NPROCESSORS_ONLN)), started = 0;
    if (wanted > count) wanted = count;
    pthread_t *others = resize(NULL, wanted * sizeof *others);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    while (started + 1 < wanted && !pthread_create(&others[started], &attributes, drain, &queue)) started++;
    drain(&queue);
    while (started) pthread_join(others[--started], NULL);
    pthread_attr_destroy(&attributes);
    free(others);
}
