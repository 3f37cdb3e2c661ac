// A loader over the real file system, for the test tools. Include it first.
#ifndef TESTS_DISK_H
#define TESTS_DISK_H

#define _XOPEN_SOURCE 700

#include "base/diagnostic.h"
#include "ts/loader.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    Context context;
    Loader *loader;
    char real[PATH_MAX];
} Disk;

static inline bool disk_read(void *user, const char *path, Str *bytes) {
    struct stat status;
    FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    char *data = arena_take(&((Disk *)user)->context.arena, (size_t)status.st_size);
    *bytes = (Str){data, (uint32_t)fread(data, 1, (size_t)status.st_size, file)};
    return !fclose(file);
}

static inline const char *disk_real_path(void *user, const char *path) {
    return realpath(path, ((Disk *)user)->real);
}

static inline void disk_start(Disk *disk) {
    context_init(&disk->context);
    disk->loader = loader_new(&disk->context, (FileSystem){disk, disk_read, disk_real_path});
}

static inline Module *disk_open(Disk *disk, const char *path) {
    Module *module = loader_open(disk->loader, path);
    if (module) return module;
    fprintf(stderr, "cannot read %s\n", path);
    exit(2);
}

#endif
