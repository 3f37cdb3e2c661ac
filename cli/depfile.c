#include "depfile.h"

#include <stdlib.h>
#include <string.h>

// These would end the rule, or start a recipe, an assignment or a second list, and no escape is common to the tools.
// As `?`, Make still finds the file, and the others miss it and so build every time.
static bool is_unspellable(char c) {
    return (unsigned char)c < ' ' || c == 0x7f || strchr(";=|", c);
}

// Backslashes stand for themselves, except before a character that needs one.
static void append_path(Bytes *rule, const char *path) {
    for (size_t backslashes = 0; *path; path++) {
        if (strchr(" #:", *path))
            for (size_t i = 0; i <= backslashes; i++) bytes_append_text(rule, "\\");
        if (*path == '$') bytes_append_text(rule, "$");
        bytes_append(rule, is_unspellable(*path) || (*path == '\\' && !path[1]) ? "?" : path, 1);
        backslashes = *path == '\\' ? backslashes + 1 : 0;
    }
}

void depfile_add_target(Bytes *rule, const char *path) {
    if (rule->length) bytes_append_text(rule, " ");
    append_path(rule, path);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Sorted, since threads read in any order, and each once.
static size_t list_sources(const Reader *reader, const char ***list) {
    size_t total = 0, count = 0;
    for (const Visit *visit = reader->visits; visit; visit = visit->next) total++;
    const char **paths = *list = resize(NULL, total * sizeof *paths);
    total = 0;
    for (const Visit *visit = reader->visits; visit; visit = visit->next)
        if (visit->state.kind == FILE_PLAIN) paths[total++] = visit->path;
    qsort(paths, total, sizeof *paths, compare_paths);
    for (size_t i = 0; i < total; i++)
        if (!count || strcmp(paths[count - 1], paths[i]) != 0) paths[count++] = paths[i];
    return count;
}

static bool can_be_target(const char *path) {
    while (*path && *path != '%' && !is_unspellable(*path)) path++;
    return !*path;
}

// Each file also gets an empty rule, so that deleting it does not stop `make`, unless that would be a pattern.
void depfile_add_sources(Bytes *rule, const Reader *reader) {
    const char **paths;
    size_t count = list_sources(reader, &paths);
    bytes_append_text(rule, ":");
    for (size_t i = 0; i < count; i++) {
        bytes_append_text(rule, " \\\n  ");
        append_path(rule, paths[i]);
    }
    bytes_append_text(rule, "\n");
    for (size_t i = 0; i < count; i++) {
        if (!can_be_target(paths[i])) continue;
        append_path(rule, paths[i]);
        bytes_append_text(rule, ":\n");
    }
    free(paths);
}
