#include "save.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FILES_FOR_THREADS = 32 };

static void *with_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = 2 * count + 16;
    return resize(items, *capacity * item_size);
}

void file_set_add(FileSet *set, char *path, const char *text, size_t length) {
    set->files = with_room(set->files, set->count, &set->capacity, sizeof *set->files);
    set->files[set->count++] = (Saving){path, text, length};
}

void file_set_protect(FileSet *set, const char *path) {
    FileState input = file_state(path);
    if (input.kind != FILE_PLAIN) return;
    set->inputs = with_room(set->inputs, set->input_count, &set->input_capacity, sizeof *set->inputs);
    set->inputs[set->input_count++] = input;
}

static int compare_files(const void *first, const void *second) {
    const FileState *a = first, *b = second;
    if (a->device != b->device) return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool is_input(const FileSet *set, const Saving *file) {
    return file->old.kind == FILE_PLAIN && set->input_count &&
           bsearch(&file->old, set->inputs, set->input_count, sizeof *set->inputs, compare_files);
}

static char *folder_of(const char *path) {
    Bytes folder = {0};
    bytes_append(&folder, path, (size_t)(file_name_of(path) - path));
    return folder.data;
}

// Gives the reason why the outermost missing one could not be made.
static int make_folders_for(const char *path) {
    char *folder = folder_of(path);
    int error = 0;
    for (size_t length = 1; !error && folder[length - 1]; length++) {
        char next = folder[length];
        folder[length] = '\0';
        if (!*file_name_of(folder) && file_state(folder).kind == FILE_MISSING) error = make_folder(folder);
        if (error == EEXIST) error = 0; // another thread was first
        folder[length] = next;
    }
    free(folder);
    return error;
}

static int write_temporary(const FileSet *set, Saving *file) {
    char name[64], *folder = folder_of(file->place);
    snprintf(name, sizeof name, ".tercet-%lu-%lu.tmp", set->process, (unsigned long)(file - set->files));
    file->temporary = join(folder, name, "");
    free(folder);
    int error = create_file(file->temporary, file->text, file->length);
    if (error == EEXIST) remove_file(file->temporary); // left by a process that was killed
    if (error != EEXIST && (error != ENOENT || (error = make_folders_for(file->place)))) return error;
    return create_file(file->temporary, file->text, file->length);
}

static bool is_already_there(const Saving *file) {
    if (file->old.kind != FILE_PLAIN || file->old.size != file->length) return false;
    Bytes old = {0};
    bool is_equal = !read_file(file->place, file->length, &old) && old.length == file->length &&
                    !memcmp(old.data, file->text, old.length);
    free(old.data);
    return is_equal;
}

// A link to nothing has a real path only once its file is there, so that is made for a moment.
static void follow_link(Saving *file) {
    file->old = file_state(file->path);
    bool is_dangling = file->old.kind == FILE_MISSING;
    if (is_dangling && (file->error = write_in_place(file->path, "", 0))) return;
    file->place = real_path_of(file->path);
    if (is_dangling && file->place) remove_file(file->place);
}

// Renaming must not put a plain file in the place of a link, a device or a pipe.
static void stage(void *user, size_t index) {
    const FileSet *set = user;
    Saving *file = &set->files[index];
    file->old = entry_state(file->path);
    if (file->old.kind == FILE_LINK) follow_link(file);
    if (!file->place) file->place = join(file->path, "", "");
    file->is_equal = is_already_there(file);
    if (file->old.kind == FILE_FOLDER)
        file->error = EISDIR;
    else if (file->old.error == ENAMETOOLONG)
        file->error = ENAMETOOLONG;
    else if (!file->error && file->old.kind != FILE_SPECIAL && !file->is_equal && !is_input(set, file))
        file->error = write_temporary(set, file);
}

// The files may not exist yet, but their folders do once they are staged.
static bool have_one_place(const Saving *a, const Saving *b) {
    if (strcmp(file_name_of(a->place), file_name_of(b->place)) != 0) return false;
    FileState folders[2];
    for (int i = 0; i < 2; i++) {
        char *folder = folder_of((i ? a : b)->place);
        folders[i] = file_state(*folder ? folder : ".");
        free(folder);
    }
    return !compare_files(&folders[0], &folders[1]);
}

static bool clashes(const FileSet *set, const Saving *file) {
    for (const Saving *other = set->files; file->may_clash && other < set->files + set->count; other++)
        if (other != file && have_one_place(file, other)) return true;
    return false;
}

static bool check(const FileSet *set, const Saving *file) {
    if (clashes(set, file)) return complain("`%s` is also one of the outputs", file->path);
    if (is_input(set, file)) return complain("`%s` is an input, so it is not overwritten", file->path);
    return !file->error || complain("cannot write `%s`: %s", file->path, strerror(file->error));
}

// Replacing a file costs as much as compiling a small shader. An equal one only needs a new date, for `make`.
static bool commit(const FileSet *set, Saving *file) {
    if (file->is_equal && !set->leaves_equal_files && touch_file(file->place)) file->error = write_temporary(set, file);
    if (file->temporary && !file->error) file->error = replace_file(file->place, file->temporary);
    if (file->old.kind == FILE_SPECIAL) file->error = write_in_place(file->path, file->text, file->length);
    return check(set, file);
}

static void free_set(FileSet *set, size_t committed) {
    for (size_t i = 0; i < set->count; i++) {
        Saving *file = &set->files[i];
        if (i >= committed && file->temporary) remove_file(file->temporary);
        free(file->path);
        free(file->place);
        free(file->temporary);
    }
    free(set->files);
    free(set->inputs);
}

bool file_set_save(FileSet *set, const Runner *runner) {
    set->process = process_number();
    if (set->input_count) qsort(set->inputs, set->input_count, sizeof *set->inputs, compare_files);
    Runner writer = *runner;
    if (set->count < FILES_FOR_THREADS) writer.threads = 1;
    writer.activity = "writing";
    runner_run(&writer, stage, set, set->count);
    size_t checked = 0, committed = 0;
    while (checked < set->count && check(set, &set->files[checked])) checked++;
    while (checked == set->count && committed < set->count && commit(set, &set->files[committed])) committed++;
    bool is_saved = committed == set->count;
    free_set(set, committed);
    return is_saved;
}
