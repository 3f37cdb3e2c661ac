// Strings, lists and messages. The command exits when it has no memory for one of these.
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

void *resize(void *memory, size_t size);
char *join(const char *a, const char *b, const char *c);

typedef struct {
    char *data; // followed by a NUL
    size_t length, capacity;
} Bytes;

void bytes_reserve(Bytes *bytes, size_t more);
void bytes_append(Bytes *bytes, const char *data, size_t length);
void bytes_append_text(Bytes *bytes, const char *text);

// With U+FFFD for each control character, so that a path or a name cannot steer a terminal or fake a line.
void bytes_append_printable(Bytes *bytes, const char *text);

// Prints `tercet: error: …` as one line, and gives false.
bool complain(const char *format, ...);
void vcomplain(const char *format, va_list arguments);

// Complains if any of it was lost.
bool flush_stdout(void);

#endif
