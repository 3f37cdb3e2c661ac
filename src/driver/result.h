// One call of the public API: its options, its memory and the result that it fills in.
#ifndef DRIVER_RESULT_H
#define DRIVER_RESULT_H

#include "base/diagnostic.h"
#include "tercet.h"

typedef struct {
    Context context;
    tc_options options;
    bool is_usable;
    tc_result *result;
    Map taken_names, real_paths;
} Request;

// Does the work of a call, and frees all but its result. `work` also runs when the options cannot be used, which
// `is_usable` tells. If memory runs out, the result has that error and nothing else.
tc_result *request_run(Request *request, const tc_options *options, void (*work)(void *user), void *user);

// Reports an error that is the caller's and not the input's.
PRINTF_LIKE(2) Diagnostic *request_refuse(Request *request, const char *format, ...);

// A FileSystem's `read`, with the request as its user.
bool request_read(void *request, const char *path, Str *bytes);

// NULL, with an error, when the file cannot be read.
const Source *request_open(Request *request, const char *path);

// A file name without its extension: like `wish`, but safe on every system, and unlike those given before.
const char *request_file_stem(Request *request, const char *wish);

// Copies the name and the text.
void request_output(Request *request, tc_output_kind kind, const char *name, const Atom *program, Str text);

// Several roots often meet the same mistake.
void drop_repeated_diagnostics(Context *context);

#endif
