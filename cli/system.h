// All that the command needs of the operating system, but threads. A function that gives an int gives 0 or an `errno`.
#ifndef CLI_SYSTEM_H
#define CLI_SYSTEM_H

#include "text.h"

#include <stdint.h>

// Makes a closed pipe or a file size limit a failed write like any other, and the standard streams carry plain bytes.
void system_start(void);

typedef enum { FILE_MISSING, FILE_PLAIN, FILE_FOLDER, FILE_SPECIAL, FILE_LINK } FileKind;

typedef struct {
    FileKind kind;
    int error; // why it is missing
    uint64_t device, inode, size;
    uint64_t modified; // no date: it also changes when an old one is put back, or the permissions change
} FileState;

FileState file_state(const char *path);  // follows links
FileState entry_state(const char *path); // does not

// With links followed and `/` between its parts. NULL when there is no such file. Free it.
char *real_path_of(const char *path);

// Stops once it has more than `limit` bytes. A NULL path is standard input.
int read_file(const char *path, size_t limit, Bytes *into);

int create_file(const char *path, const char *data, size_t length);    // which must not exist
int write_in_place(const char *path, const char *data, size_t length); // to a device, or through a link to no file yet
int replace_file(const char *path, const char *replacement);           // which takes over the old one's permissions
int touch_file(const char *path);
void remove_file(const char *path);
int make_folder(const char *path);

// Where the last part of a path starts.
const char *file_name_of(const char *path);

bool is_terminal(FILE *stream);
unsigned long process_number(void);
uint64_t milliseconds_now(void);
void sleep_milliseconds(unsigned milliseconds);

#endif
