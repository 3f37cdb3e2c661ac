// Prints the milliseconds that each round of parsing all the files takes: parse-bench ROUNDS FILE…
//
// A file is in memory beforehand, and has a context of its own, whose making and freeing count. So does binding names.
#define _POSIX_C_SOURCE 200809L
#include "ts/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static Str read_file(Arena *arena, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(2);
    }
    Buffer text = {.arena = arena};
    for (int c; (c = getc(file)) != EOF;) buffer_char(&text, (char)c);
    fclose(file);
    return buffer_finish(&text);
}

static void parse(const char *path, Str text) {
    Context context;
    context_init(&context);
    Frontend frontend = ts_frontend(&context);
    const Module *module = ts_parse_module(&frontend, sources_add(&context.sources, path, text));
    if (module->error) {
        fprintf(stderr, "%s: %s\n", path, module->error->message);
        exit(1);
    }
    context_free(&context);
}

static double milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int count, char **words) {
#ifdef __GLIBC__
    mallopt(M_MMAP_MAX, 0); // as in the command, freed memory is used again
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
    Heap heap = {0};
    Arena arena = {.heap = &heap};
    Str *texts = arena_array(&arena, Str, count);
    for (int i = 2; i < count; i++) texts[i] = read_file(&arena, words[i]);
    for (long rounds = count > 1 ? strtol(words[1], NULL, 10) : 0; rounds > 0; rounds--) {
        double start = milliseconds_now();
        for (int i = 2; i < count; i++) parse(words[i], texts[i]);
        printf("%f\n", milliseconds_now() - start);
    }
    heap_free_except(&heap, NULL);
    return 0;
}
