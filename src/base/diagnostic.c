#include "base/diagnostic.h"

// A minified bundle is one long line: show only this many bytes on each side of the position.
enum { EXCERPT_REACH = 100 };

static const char *format_va(Context *context, const char *format, va_list arguments) {
    Buffer out = {.arena = &context->arena};
    buffer_vformat(&out, format, arguments);
    return buffer_finish(&out).data;
}

Diagnostic *report_va(Context *context, Severity severity, Span span, const char *format, va_list arguments) {
    Diagnostic *diagnostic = arena_new(&context->arena, Diagnostic);
    *diagnostic = (Diagnostic){.severity = severity, .span = span, .message = format_va(context, format, arguments)};
    vec_push(&context->arena, &context->diagnostics, diagnostic);
    return diagnostic;
}

Diagnostic *report_error(Context *context, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report_va(context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *report_warning(Context *context, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report_va(context, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void add_help(Context *context, Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic->help = format_va(context, format, arguments);
    va_end(arguments);
}

void add_note(Context *context, Diagnostic *diagnostic, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Note note = {span, format_va(context, format, arguments)};
    va_end(arguments);
    vec_push(&context->arena, &diagnostic->notes, note);
}

bool has_errors_since(const Context *context, uint32_t mark) {
    for (uint32_t i = mark; i < context->diagnostics.count; i++)
        if (context->diagnostics.items[i]->severity == SEVERITY_ERROR) return true;
    return false;
}

// Text from the source must not be able to steer a terminal.
static void put_printable(Buffer *out, Str text) {
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        uint32_t c = utf8_next(&at, end);
        bool is_control = c < ' ' || (c >= 0x7f && c < 0xa0);
        buffer_utf8(out, c == '\t' || c == '\n' ? ' ' : is_control ? 0xfffd : c);
    }
}

const char *printable(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    put_printable(&out, text);
    return buffer_finish(&out).data;
}

static void put_heading(Buffer *out, Location at, const char *label, const char *color, const char *message) {
    if (at.source) {
        put_printable(out, str_of(at.source->path));
        buffer_format(out, ":%u:%u: ", at.line, at.column);
    }
    if (color) buffer_format(out, "\033[1;%sm", color);
    buffer_format(out, "%s:%s ", label, color ? "\033[0m" : "");
    put_printable(out, str_of(message));
    buffer_char(out, '\n');
}

static void put_excerpt(Buffer *out, Location at, Span span) {
    const char *line = at.line_text.data, *end = line + at.line_text.length;
    const char *caret = at.line_offset < at.line_text.length ? line + at.line_offset : end;
    if (caret - line > EXCERPT_REACH) line = caret - EXCERPT_REACH;
    if (end - caret > EXCERPT_REACH) end = caret + EXCERPT_REACH;
    buffer_format(out, "%5u | ", at.line);
    put_printable(out, (Str){line, (uint32_t)(end - line)});
    buffer_text(out, "\n      | ");
    for (; line < caret; utf8_next(&line, caret)) buffer_char(out, ' ');
    buffer_char(out, '^');
    if (span.end >= span.start && (uint32_t)(end - caret) > span.end - span.start)
        end = caret + (span.end - span.start);
    if (caret < end) utf8_next(&caret, end);
    for (; caret < end; utf8_next(&caret, end)) buffer_char(out, '~');
    buffer_char(out, '\n');
}

void diagnostic_render(Context *context, const Diagnostic *diagnostic, bool color, Buffer *out) {
    bool is_error = diagnostic->severity == SEVERITY_ERROR;
    const char *severity_color = is_error ? "31" : "35", *aside_color = color ? "36" : NULL;
    Location at = sources_locate(&context->sources, diagnostic->span.start);
    put_heading(out, at, is_error ? "error" : "warning", color ? severity_color : NULL, diagnostic->message);
    if (at.source) put_excerpt(out, at, diagnostic->span);
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        const Note *note = &diagnostic->notes.items[i];
        put_heading(out, sources_locate(&context->sources, note->span.start), "note", aside_color, note->message);
    }
    if (diagnostic->help) put_heading(out, (Location){0}, "help", aside_color, diagnostic->help);
}

enum { LONGEST_SUGGESTION = 48 };

// Edits, where swapping two neighbours is one and a change of case is free.
static uint32_t edit_distance(Str a, Str b) {
    uint32_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (uint32_t i = 0; i <= a.length; i++) cost[i][0] = i;
    for (uint32_t j = 0; j <= b.length; j++) cost[0][j] = j;
    for (uint32_t i = 1; i <= a.length; i++) {
        for (uint32_t j = 1; j <= b.length; j++) {
            uint32_t best = cost[i - 1][j - 1] + ((a.data[i - 1] | 0x20) != (b.data[j - 1] | 0x20));
            best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.length][b.length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    Str wrong = str_of(suggestion->wrong), offered = str_of(candidate);
    if (wrong.length > LONGEST_SUGGESTION || offered.length > LONGEST_SUGGESTION || str_equal(wrong, offered)) return;
    uint32_t distance = edit_distance(wrong, offered);
    if (distance > wrong.length / 3 || (suggestion->best && distance >= suggestion->distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
