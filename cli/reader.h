// The library's way to the disk, with a record of each path that it asked for. Any threads may share one.
#ifndef CLI_READER_H
#define CLI_READER_H

#include "system.h"

typedef struct Visit Visit;
typedef struct RealPath RealPath;

// Missing files are recorded too, since making one changes the result.
struct Visit {
    Visit *next;
    char *path;
    FileState state; // before it was read
    int error;       // why it could not be
    Bytes contents;
};

enum { REMEMBERED_FOLDERS = 64 };

// Start one with its first two fields.
typedef struct {
    const char *const *inputs; // a pipe or a device may never end, so it is read only if it is one of these
    size_t input_count;
    _Atomic(Visit *) visits; // in no order
    _Atomic(RealPath *) real_paths;
    _Atomic(RealPath *) folders[REMEMBERED_FOLDERS]; // by a hash of their path
} Reader;

// Of a file that is too large, it reads enough to show that.
const Visit *reader_read(Reader *reader, const char *path);
const char *reader_real_path(Reader *reader, const char *path);

// Records a path without reading it.
void reader_watch(Reader *reader, const char *path);

// A file that is there and could not be read, or NULL. Of several, the first by name.
const Visit *reader_find_unreadable(const Reader *reader);

// Frees the files' contents, and keeps the record.
void reader_close(Reader *reader);
bool reader_is_stale(const Reader *reader);
void reader_free(Reader *reader);

#endif
