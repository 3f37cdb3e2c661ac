// All that the command needs of the operating system. A function that gives false has said why on standard error.
#ifndef CLI_SYSTEM_H
#define CLI_SYSTEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// These exit when memory runs out.
void *resize(void *memory, size_t size);
char *join(const char *a, const char *b, const char *c);

// Prints `tercet: error: …`, and gives false.
bool complain(const char *format, ...);
void vcomplain(const char *format, va_list arguments);

typedef struct {
    char *data; // followed by a NUL
    size_t length, capacity;
} Bytes;

void bytes_append(Bytes *bytes, const char *data, size_t length);

typedef enum { FILE_MISSING, FILE_PLAIN, FILE_FOLDER, FILE_SPECIAL } FileKind;

typedef struct {
    FileKind kind;
    uint64_t device, inode, size, modified;
} FileState;

FileState file_state(const char *path);
bool is_same_file(FileState a, FileState b);

bool check_readable(const char *path);
bool read_stdin(Bytes *into);
bool try_read_file(const char *path, Bytes *into); // says nothing
char *try_real_path(const char *path);             // NULL when there is no such file; free it

// Makes missing folders. The file is replaced whole or not at all.
bool write_file(const char *path, const char *data, size_t length);
bool flush_stdout(void);

bool is_terminal(FILE *stream);
void sleep_milliseconds(unsigned milliseconds);

// Calls `work` once with each index below `count`. With 0 threads, there is one for each core.
void run_in_parallel(void (*work)(void *user, size_t index), void *user, size_t count, unsigned threads);

#endif
