// A backslash separates parts on every system, so that a project resolves alike everywhere.
#include "ts/path.h"

#include "base/scan.h"

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

// Of `/` or `C:/`.
static uint32_t root_length(const char *path) {
    if (is_separator(path[0])) return 1;
    return path[0] && path[1] == ':' && is_separator(path[2]) ? 3 : 0;
}

bool path_is_absolute(const char *path) {
    return root_length(path) > 0;
}

bool path_is_installed(const char *path) {
    for (const char *part = path; (part = strstr(part, "node_modules")); part++) {
        char next = part[STR("node_modules").length];
        if ((part == path || is_separator(part[-1])) && (!next || is_separator(next))) return true;
    }
    return false;
}

// Where the last part's separator is, or the end of the root.
static uint32_t parent_length(Str path, uint32_t root) {
    uint32_t length = path.length;
    while (length > root && path.data[--length] != '/') continue;
    return length;
}

static bool has_named_part(Str path, uint32_t root) {
    return path.length > root && !str_equal(path, STR("..")) && !str_ends_with(path, "/..");
}

static void add_parts(Buffer *out, uint32_t root, const char *path) {
    while (*path) {
        Str part = {path, 0}, so_far = {out->data, out->length};
        while (path[part.length] && !is_separator(path[part.length])) part.length++;
        path += part.length + (path[part.length] != '\0');
        if (!part.length || str_equal(part, STR("."))) continue;
        if (str_equal(part, STR("..")) && (root || has_named_part(so_far, root))) {
            out->length = parent_length(so_far, root);
        } else {
            if (out->length > root) buffer_char(out, '/');
            buffer_str(out, part);
        }
    }
}

const char *path_join(Arena *arena, const char *folder, const char *path) {
    const char *first = path_is_absolute(path) ? path : folder;
    uint32_t root = root_length(first);
    Buffer out = {.arena = arena};
    buffer_reserve(&out, strlen(folder) + strlen(path) + 1);
    if (root) {
        buffer_str(&out, (Str){first, root - 1});
        buffer_char(&out, '/');
    }
    add_parts(&out, root, first + root);
    if (!path_is_absolute(path)) add_parts(&out, root, path);
    return buffer_finish(&out).data;
}

const char *path_parent(Arena *arena, const char *path) {
    Str text = str_of(path);
    uint32_t root = root_length(path);
    return has_named_part(text, root) ? str_terminated(arena, (Str){path, parent_length(text, root)}) : NULL;
}

char url_next(const char **cursor) {
    const char *at = (*cursor)++;
    if (*at != '%') return *at;
    if (digit_value(at[1]) == NO_DIGIT || digit_value(at[2]) == NO_DIGIT) return '\0';
    *cursor += 2;
    char c = (char)(digit_value(at[1]) * 16 + digit_value(at[2]));
    return is_separator(c) ? '\0' : c;
}

const char *path_from_url(Arena *arena, const char *url) {
    Buffer out = {.arena = arena};
    while (*url) {
        char c = url_next(&url);
        if (!c) return NULL;
        buffer_char(&out, c);
    }
    return buffer_finish(&out).data;
}

const char *path_between(Arena *arena, const char *folder, const char *path) {
    size_t shared = 0, same = 0;
    for (; folder[same] && folder[same] == path[same]; same++)
        if (folder[same] == '/') shared = same + 1;
    if (!folder[same] && path[same] == '/') return path + same + 1;
    if (!shared) return path;
    Buffer out = {.arena = arena};
    for (const char *at = folder + shared; *at; at++)
        if (at == folder + shared || *at == '/') buffer_text(&out, "../");
    buffer_text(&out, path + shared);
    return buffer_finish(&out).data;
}
