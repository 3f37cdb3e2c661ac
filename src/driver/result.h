// One call of the public API, or one job within it: its options, its memory and the result that it fills in.
#ifndef DRIVER_RESULT_H
#define DRIVER_RESULT_H

#include "driver/product.h"

// It lies in its own arena, whose chunks are all that is left of the heap after the call.
struct tc_result {
    Heap heap;
    Arena arena;
    Product product;
    const struct History *history; // of an incremental build
};

// What a callback said of a path.
typedef struct {
    const char *path;
    bool is_real_path; // or else its contents
    uint64_t hash;
} Answer;

typedef Vec(Answer) Answers;

typedef struct Request {
    Context context;
    tc_options options;
    bool is_usable;
    tc_result *result;
    Map real_paths;
    Answers answers; // kept only in an incremental build
    Vec(struct Request *) parts;
    bool has_started_jobs; // which may still be at work
    bool is_starved;       // of memory
    const struct Request *starved_part;
} Request;

// Does the work of a call, and frees all but its result. `work` also runs when the options cannot be used, which
// `is_usable` tells. If memory runs out, the result has that error and nothing else.
tc_result *request_run(Request *request, const tc_options *options, void (*work)(void *user), void *user);

// Gives each of `count` jobs a request of its own, with a heap of its own, and runs them as the options say. The parts
// last until the request is trimmed. If one runs out of memory, so does the request.
void request_run_parts(Request *request, uint32_t count, void (*work)(Request *part, void *user, uint32_t index),
                       void *user);

// Starts one more part, with the options' `start_job`. `prepare` has run when this returns, but `work` may not have.
void request_start_part(Request *request, void (*prepare)(Request *part, void *user),
                        void (*work)(Request *part, void *user, uint32_t index), void *user);
void request_await_parts(Request *request);
void request_free_parts(Request *request);

// Frees all but the result, its own parts too, for a part whose context nobody needs any more.
void request_trim(Request *request);

// Reports an error that is the caller's and not the input's.
PRINTF_LIKE(2) Diagnostic *request_refuse(Request *request, const char *format, ...);

// Copies the name and the text.
void request_output(Request *request, tc_output_kind kind, const char *name, const Atom *program, Str text);

// Moves the context's diagnostics to the result. The end of the call does that too.
void request_publish(Request *request);

// ---- files.c

// A FileSystem's `read` and `real_path`, with the request as their user.
bool request_read(void *user, const char *path, Str *bytes);
const char *request_real_path(void *user, const char *path);

// NULL, with an error, when the file cannot be read.
const Source *request_open(Request *request, const char *path);

// Whether the callbacks still give these answers.
bool request_confirm(const Request *request, Answers answers);

#endif
