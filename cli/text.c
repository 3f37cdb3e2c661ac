#include "text.h"

#include "tercet.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void *resize(void *memory, size_t size) {
    memory = realloc(memory, size ? size : 1);
    if (memory) return memory;
    fputs("tercet: error: out of memory\n", stderr);
    _Exit(TC_BAD_REQUEST);
}

char *join(const char *a, const char *b, const char *c) {
    Bytes joined = {0};
    bytes_reserve(&joined, strlen(a) + strlen(b) + strlen(c));
    bytes_append_text(&joined, a);
    bytes_append_text(&joined, b);
    bytes_append_text(&joined, c);
    return joined.data;
}

void bytes_reserve(Bytes *bytes, size_t more) {
    if (bytes->length + more < bytes->capacity) return;
    bytes->capacity = 2 * bytes->length + more + 1;
    bytes->data = resize(bytes->data, bytes->capacity);
}

void bytes_append(Bytes *bytes, const char *data, size_t length) {
    bytes_reserve(bytes, length);
    memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
    bytes->data[bytes->length] = '\0';
}

void bytes_append_text(Bytes *bytes, const char *text) {
    bytes_append(bytes, text, strlen(text));
}

void bytes_append_printable(Bytes *bytes, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_wide_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;
        if (is_wide_control || *at < ' ' || *at == 0x7f)
            bytes_append_text(bytes, "\xef\xbf\xbd");
        else
            bytes_append(bytes, (const char *)at, 1);
        at += is_wide_control;
    }
}

void vcomplain(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *message = resize(NULL, size);
    vsnprintf(message, size, format, arguments);
    Bytes line = {0};
    bytes_append_text(&line, "tercet: error: ");
    bytes_append_printable(&line, message);
    fprintf(stderr, "%s\n", line.data);
    free(line.data);
    free(message);
}

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vcomplain(format, arguments);
    va_end(arguments);
    return false;
}

bool flush_stdout(void) {
    return (!fflush(stdout) && !ferror(stdout)) || complain("cannot write standard output: %s", strerror(errno));
}
