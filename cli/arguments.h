// The command line, read and checked.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "tercet.h"

typedef enum { BUILD = 1, MINIFY = 2, EXPLAIN = 4, CHECK = 8, UNMAP = 16 } Command;

typedef struct {
    Command command;
    const char **inputs; // standard input goes by the name in `stdin_name`
    size_t input_count;
    const char *stdin_name; // NULL unless an input is `-`
    const char *message;    // for `unmap`; NULL to read it from standard input
    const char *output, *depfile;
    unsigned threads; // 0 for one on each core
    bool json, watch;
    tc_options options;
} Arguments;

// Exits after `--help` and `--version`, and on wrong usage.
Arguments read_arguments(int count, char **words);
void free_arguments(Arguments *arguments);

#endif
