#include "reader.h"

#include "tercet.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct RealPath {
    RealPath *next;
    char *folder; // of which it is the real path, or NULL
    char *real;
};

static bool is_input(const Reader *reader, const char *path) {
    for (size_t i = 0; i < reader->input_count; i++)
        if (!strcmp(reader->inputs[i], path)) return true;
    return false;
}

static int read_visit(const Reader *reader, Visit *visit) {
    FileState state = visit->state;
    if (state.kind == FILE_MISSING) return state.error;
    if (state.kind == FILE_FOLDER) return EISDIR;
    if (state.kind == FILE_SPECIAL && !is_input(reader, visit->path)) return EINVAL;
    bytes_reserve(&visit->contents, (size_t)(state.size < TC_LARGEST_FILE ? state.size : TC_LARGEST_FILE) + 1);
    return read_file(visit->path, TC_LARGEST_FILE, &visit->contents);
}

static Visit *add_visit(Reader *reader, Visit fields) {
    Visit *visit = resize(NULL, sizeof *visit);
    *visit = fields;
    while (!atomic_compare_exchange_weak(&reader->visits, &visit->next, visit)) continue;
    return visit;
}

void reader_watch(Reader *reader, const char *path) {
    add_visit(reader, (Visit){.path = join(path, "", ""), .state = file_state(path)});
}

// A pipe can be read only once.
const Visit *reader_read(Reader *reader, const char *path) {
    FileState state = file_state(path);
    for (const Visit *earlier = reader->visits; earlier && state.kind == FILE_SPECIAL; earlier = earlier->next)
        if (!strcmp(earlier->path, path)) return earlier;
    Visit visit = {.path = join(path, "", ""), .state = state};
    visit.error = read_visit(reader, &visit);
    return add_visit(reader, visit);
}

static RealPath *keep_real_path(Reader *reader, char *folder, char *real) {
    RealPath *kept = resize(NULL, sizeof *kept);
    *kept = (RealPath){NULL, folder, real};
    kept->next = atomic_exchange(&reader->real_paths, kept);
    return kept;
}

static char *find_real_path(Reader *reader, const char *path);

// The folder ends with a separator, or is empty. A root needs its separator.
static char *find_real_folder(Reader *reader, Bytes folder) {
    if (folder.length <= sizeof "C:") return real_path_of(folder.length ? folder.data : ".");
    char *path = join(folder.data, "", "");
    path[folder.length - 1] = '\0';
    char *real = find_real_path(reader, path);
    free(path);
    return real;
}

// Following links costs a system call for each part of a path, and most files lie beside one that was just read.
static const char *real_folder(Reader *reader, const char *path, size_t length) {
    unsigned hash = 0;
    for (size_t i = 0; i < length; i++) hash = hash * 31 + (unsigned char)path[i];
    _Atomic(RealPath *) *slot = &reader->folders[hash % REMEMBERED_FOLDERS];
    RealPath *known = *slot;
    if (known && strlen(known->folder) == length && !memcmp(known->folder, path, length)) return known->real;
    Bytes folder = {0};
    bytes_append(&folder, path, length);
    *slot = known = keep_real_path(reader, folder.data, find_real_folder(reader, folder));
    return known->real;
}

static char *find_real_path(Reader *reader, const char *path) {
    FileKind kind = entry_state(path).kind;
    if (kind == FILE_MISSING) return NULL;
    const char *name = file_name_of(path);
    if (kind == FILE_LINK || !name[strspn(name, ".")]) return real_path_of(path);
    const char *folder = real_folder(reader, path, (size_t)(name - path));
    return folder ? join(folder, *file_name_of(folder) ? "/" : "", name) : NULL;
}

const char *reader_real_path(Reader *reader, const char *path) {
    char *real = find_real_path(reader, path);
    return real ? keep_real_path(reader, NULL, real)->real : NULL;
}

const Visit *reader_find_unreadable(const Reader *reader) {
    const Visit *first = NULL;
    for (const Visit *visit = reader->visits; visit; visit = visit->next)
        if (visit->error && visit->state.kind == FILE_PLAIN && (!first || strcmp(visit->path, first->path) < 0))
            first = visit;
    return first;
}

void reader_close(Reader *reader) {
    for (Visit *visit = reader->visits; visit; visit = visit->next) {
        free(visit->contents.data);
        visit->contents = (Bytes){0};
    }
}

static bool has_changed(const Visit *visit) {
    FileState then = visit->state, now = file_state(visit->path);
    if (then.kind != now.kind) return true;
    return now.kind == FILE_PLAIN && (then.device != now.device || then.inode != now.inode || then.size != now.size ||
                                      then.modified != now.modified);
}

bool reader_is_stale(const Reader *reader) {
    for (const Visit *visit = reader->visits; visit; visit = visit->next)
        if (has_changed(visit)) return true;
    return false;
}

void reader_free(Reader *reader) {
    reader_close(reader);
    for (Visit *visit = reader->visits, *next; visit; visit = next) {
        next = visit->next;
        free(visit->path);
        free(visit);
    }
    for (RealPath *kept = reader->real_paths, *next; kept; kept = next) {
        next = kept->next;
        free(kept->folder);
        free(kept->real);
        free(kept);
    }
}
