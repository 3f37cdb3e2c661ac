// cli/system.h for the command in WebAssembly. The work is Node's, in js/command/system.ts: WASI alone knows no working
// folder, absolute link or real path.
#define _POSIX_C_SOURCE 200809L
#include "bridge.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_STEP = 64 << 10 };

typedef struct {
    uint64_t kind, device, inode, size, modified;
} Status;

// Each gives 0 or the error's number.
FROM_JAVASCRIPT(status) int host_status(const char *path, bool follows_links, Status *status);
FROM_JAVASCRIPT(resolve) int host_resolve(const char *path, char **real);
FROM_JAVASCRIPT(open) int host_open(const char *path, int *file);
FROM_JAVASCRIPT(read) int host_read(int file, char *into, size_t room, size_t *count);
FROM_JAVASCRIPT(close) int host_close(int file);
FROM_JAVASCRIPT(write) int host_write(const char *path, const char *data, size_t length, bool creates);
FROM_JAVASCRIPT(rename) int host_rename(const char *from, const char *to);
FROM_JAVASCRIPT(touch) int host_touch(const char *path);
FROM_JAVASCRIPT(remove) int host_remove(const char *path);
FROM_JAVASCRIPT(makeFolder) int host_make_folder(const char *path);
FROM_JAVASCRIPT(variable) int host_variable(const char *name, char **value);
FROM_JAVASCRIPT(processNumber) int host_process_number(unsigned long *number);
FROM_JAVASCRIPT(now) int host_now(uint64_t *milliseconds);
FROM_JAVASCRIPT(sleep) int host_sleep(unsigned milliseconds);

// Node has already done all that this stands for.
void system_start(void) {}

static FileState state_of(const char *path, bool follows_links) {
    Status status;
    int error = host_status(path, follows_links, &status);
    if (error) return (FileState){FILE_MISSING, error};
    return (FileState){(FileKind)status.kind, 0, status.device, status.inode, status.size, status.modified};
}

FileState file_state(const char *path) {
    return state_of(path, true);
}

FileState entry_state(const char *path) {
    return state_of(path, false);
}

char *real_path_of(const char *path) {
    char *real;
    return host_resolve(path, &real) ? NULL : real;
}

int read_file(const char *path, size_t limit, Bytes *into) {
    int file = STDIN_FILENO, error = path ? host_open(path, &file) : 0;
    if (error) return error;
    for (size_t count = 1; count && !error && into->length <= limit;) {
        bytes_reserve(into, READ_STEP);
        error = host_read(file, into->data + into->length, READ_STEP, &count);
        if (!error) into->length += count;
        into->data[into->length] = '\0';
    }
    if (path) host_close(file);
    return error;
}

int create_file(const char *path, const char *data, size_t length) {
    return host_write(path, data, length, true);
}

int write_in_place(const char *path, const char *data, size_t length) {
    return host_write(path, data, length, false);
}

int replace_file(const char *path, const char *replacement) {
    return host_rename(replacement, path);
}

int touch_file(const char *path) {
    return host_touch(path);
}

void remove_file(const char *path) {
    host_remove(path);
}

int make_folder(const char *path) {
    return host_make_folder(path);
}

// On Windows, js/command/main.ts has turned the separators into this one.
const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

unsigned long process_number(void) {
    unsigned long number;
    host_process_number(&number);
    return number;
}

uint64_t milliseconds_now(void) {
    uint64_t milliseconds;
    host_now(&milliseconds);
    return milliseconds;
}

void sleep_milliseconds(unsigned milliseconds) {
    host_sleep(milliseconds);
}

// In place of libc's, which would copy the whole environment.
char *getenv(const char *name) {
    char *value;
    host_variable(name, &value);
    return value;
}

// The build gives cli/main.c's `main` this name. It ends through `exit`, which flushes the streams.
int command_main(int count, char **words);

TO_JAVASCRIPT(command) void run_command(int count, char **words) {
    exit(command_main(count, words));
}
