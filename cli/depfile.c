#include "depfile.h"

#include "system.h"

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

static bool can_be_target(const char *path) {
    while (*path && *path != '%' && !is_unspellable(*path)) path++;
    return !*path;
}

// Each file also gets an empty rule, so that deleting it does not stop `make`, unless that would be a pattern.
void depfile_add_sources(Bytes *rule, const tc_result *result) {
    Bytes empty_rules = {0};
    bytes_append_text(&empty_rules, "\n");
    bytes_append_text(rule, ":");
    const char *path;
    for (size_t i = 0; (path = tc_source_at(result, i)); i++) {
        if (file_state(path).kind != FILE_PLAIN) continue;
        bytes_append_text(rule, " \\\n  ");
        append_path(rule, path);
        if (!can_be_target(path)) continue;
        append_path(&empty_rules, path);
        bytes_append_text(&empty_rules, ":\n");
    }
    bytes_append_text(rule, empty_rules.data);
    free(empty_rules.data);
}
