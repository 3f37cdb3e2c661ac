// Errors and warnings. A message starts in lower case, has no full stop and quotes code in backticks.
#ifndef BASE_DIAGNOSTIC_H
#define BASE_DIAGNOSTIC_H

#include "base/context.h"

PRINTF_LIKE(3) Diagnostic *report_error(Context *context, Span span, const char *format, ...);
PRINTF_LIKE(3) Diagnostic *report_warning(Context *context, Span span, const char *format, ...);
Diagnostic *report_va(Context *context, Severity severity, Span span, const char *format, va_list arguments);
PRINTF_LIKE(3) void add_help(Context *context, Diagnostic *diagnostic, const char *format, ...);
PRINTF_LIKE(4) void add_note(Context *context, Diagnostic *diagnostic, Span span, const char *format, ...);

// How each warning of `--typegpu` starts, by which the bundler's step knows them.
#define TYPEGPU_DIFFERS "TypeGPU 0.12 computes something else here"

// Whether an error was reported since context->diagnostics.count was `mark`.
bool has_errors_since(const Context *context, uint32_t mark);

// The message, its source line with a caret, its notes and its help.
void diagnostic_render(Context *context, const Diagnostic *diagnostic, bool color, Buffer *out);

// On one line, and with nothing that could steer a terminal.
const char *printable(Arena *arena, Str text);

// Finds the likeliest intended spelling. Start with `{.wrong = name}`, and offer every candidate.
typedef struct {
    const char *wrong;
    const char *best; // NULL while nothing is close
    uint32_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

#endif
