// Paths as text. Nothing here looks at a disk.
#ifndef TS_PATH_H
#define TS_PATH_H

#include "base/text.h"

bool path_is_absolute(const char *path);

// Whether one of its parts is `node_modules`.
bool path_is_installed(const char *path);

// With `/` between its parts, no `.`, and `..` only at the start. The working folder is the empty path.
const char *path_join(Arena *arena, const char *folder, const char *path);

// Of a joined path. NULL when the text names nothing above it.
const char *path_parent(Arena *arena, const char *path);

// Steps over a byte of a URL, or decodes an escape such as `%20`. NUL if that is malformed, or stands for a separator.
char url_next(const char **cursor);

// NULL if url_next gives a NUL on the way.
const char *path_from_url(Arena *arena, const char *url);

// The way from a folder to a path, both joined and both absolute.
const char *path_between(Arena *arena, const char *folder, const char *path);

#endif
