// Writes a set of files, all or none: each goes under a temporary name, and only then do they take their places.
#ifndef CLI_SAVE_H
#define CLI_SAVE_H

#include "progress.h"
#include "system.h"

typedef struct {
    char *path; // the set frees it
    const char *text;
    size_t length;
    bool may_clash; // the user named it, so it may be one of the others

    FileState old;
    char *place;     // the path, or where it leads if it is a link
    char *temporary; // NULL if it needs none
    bool is_equal;   // to the old file
    int error;
} Saving;

// A zeroed one is empty.
typedef struct {
    bool leaves_equal_files; // untouched, so that whatever watches them does not stir
    Saving *files;
    size_t count, capacity;
    FileState *inputs;
    size_t input_count, input_capacity;
    unsigned long process;
} FileSet;

void file_set_add(FileSet *set, char *path, const char *text, size_t length);

// The set is refused if it would replace this file.
void file_set_protect(FileSet *set, const char *path);

// Makes missing folders, says what went wrong in one line, and frees the set.
bool file_set_save(FileSet *set, const Runner *runner);

#endif
