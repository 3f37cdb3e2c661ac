#include "deliver.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIAGNOSTICS = 50 }; // of each severity, so that warnings never hide an error

static bool has_diagnostic(const Job *job, const tc_diagnostic *wanted) {
    const tc_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = tc_diagnostic_at(job->result, i)); i++)
        if (!strcmp(diagnostic->text, wanted->text)) return true;
    return false;
}

// A warning with no position is about the options, such as a `--keep` that matches nothing. It holds only if every
// input gave it, and is then shown once.
static bool is_worth_showing(const Job *jobs, size_t count, size_t index, const tc_diagnostic *diagnostic) {
    if (diagnostic->file || diagnostic->severity == TC_ERROR) return true;
    for (size_t i = 1; i < count; i++)
        if (index || !has_diagnostic(&jobs[i], diagnostic)) return false;
    return true;
}

static void print_diagnostics(const Job *jobs, size_t count) {
    size_t totals[2] = {0};
    const tc_diagnostic *diagnostic;
    for (size_t job = 0; job < count; job++)
        for (size_t i = 0; (diagnostic = tc_diagnostic_at(jobs[job].result, i)); i++)
            if (is_worth_showing(jobs, count, job, diagnostic) && totals[diagnostic->severity]++ < MOST_DIAGNOSTICS)
                fputs(diagnostic->text, stderr);
    for (tc_severity severity = TC_ERROR; severity <= TC_WARNING; severity++)
        if (totals[severity] > MOST_DIAGNOSTICS)
            fprintf(stderr, "tercet: only the first %d of %zu %s are shown\n", MOST_DIAGNOSTICS, totals[severity],
                    severity == TC_ERROR ? "errors" : "warnings");
}

static bool is_printed(const Arguments *arguments, const tc_output *output) {
    bool prints_shaders = !arguments->output && !arguments->json && !arguments->options.dump_ir;
    switch (output->kind) {
    case TC_OUTPUT_SHADER: return prints_shaders && arguments->command != CHECK;
    case TC_OUTPUT_MANIFEST:
    case TC_OUTPUT_REPORT_JSON: return arguments->json;
    case TC_OUTPUT_REPORT: return !arguments->json;
    default: return output->kind == TC_OUTPUT_IR;
    }
}

// One text goes to a pipe byte for byte. Several get a heading each.
static void print_output(const tc_output *output, size_t index, size_t total) {
    if (total > 1) printf("%s// %s\n", index ? "\n" : "", output->name);
    fwrite(output->text, 1, output->length, stdout);
    bool ends_line = !output->length || output->text[output->length - 1] == '\n';
    if (!ends_line && (total > 1 || is_terminal(stdout))) putchar('\n');
}

static bool print_outputs(const Arguments *arguments, const Job *jobs, size_t count) {
    size_t total = 0, printed = 0;
    const tc_output *output;
    for (size_t job = 0; job < count; job++)
        for (size_t i = 0; (output = tc_output_at(jobs[job].result, i)); i++) total += is_printed(arguments, output);
    for (size_t job = 0; job < count; job++)
        for (size_t i = 0; (output = tc_output_at(jobs[job].result, i)); i++)
            if (is_printed(arguments, output)) print_output(output, printed++, total);
    return flush_stdout();
}

static const char *file_name(const Arguments *arguments, const char *input) {
    const char *slash = strrchr(input, '/');
    return input == arguments->stdin_name ? "stdin.wgsl" : slash ? slash + 1 : input;
}

bool check_output_names(const Arguments *arguments) {
    if (arguments->command != MINIFY || !arguments->output) return true;
    const char **inputs = arguments->inputs;
    for (size_t i = 0; i < arguments->input_count; i++)
        for (size_t j = 0; j < i; j++)
            if (!strcmp(file_name(arguments, inputs[i]), file_name(arguments, inputs[j])))
                return complain("`%s` and `%s` would be written to the same file", inputs[j], inputs[i]);
    return true;
}

static bool is_written(const tc_output *output) {
    return output->kind != TC_OUTPUT_IR;
}

static char *output_path(const Job *job, const tc_output *output) {
    const Arguments *arguments = job->arguments;
    const char *place = arguments->output, *slash = place[strlen(place) - 1] == '/' ? "" : "/";
    if (arguments->command == BUILD) return join(place, slash, output->name);

    bool is_folder = arguments->input_count > 1 || !*slash || file_state(place).kind == FILE_FOLDER;
    char *shader = is_folder ? join(place, slash, file_name(arguments, job->inputs[0])) : join(place, "", "");
    char *path = join(shader, output->kind == TC_OUTPUT_MAP ? ".map" : "", "");
    free(shader);
    return path;
}

static bool save(const Job *job, const char *path, const char *text, size_t length) {
    if (job_has_read(job, file_state(path))) return complain("`%s` is an input, so it is not overwritten", path);
    return write_file(path, text, length);
}

static bool write_outputs(const Job *job) {
    bool is_done = true;
    const tc_output *output;
    for (size_t i = 0; is_done && (output = tc_output_at(job->result, i)); i++) {
        if (!is_written(output)) continue;
        char *path = output_path(job, output);
        is_done = save(job, path, output->text, output->length);
        free(path);
    }
    return is_done;
}

static void append_make_word(Bytes *rule, const char *path, const char *after) {
    for (; *path; path++) {
        if (strchr(" \t#:$", *path)) bytes_append(rule, *path == '$' ? "$" : "\\", 1);
        bytes_append(rule, path, 1);
    }
    bytes_append(rule, after, strlen(after));
}

static void append_dependencies(Bytes *rule, const Job *job, const char *before, const char *after) {
    for (size_t i = 0; i < job->visit_count; i++) {
        if (job->visits[i].state.kind != FILE_PLAIN) continue;
        bytes_append(rule, before, strlen(before));
        append_make_word(rule, job->visits[i].path, after);
    }
}

// Each file that was read also gets an empty rule, so that deleting it does not stop `make`.
static bool write_depfile(const Job *job) {
    Bytes rule = {0};
    const tc_output *output;
    for (size_t i = 0; (output = tc_output_at(job->result, i)); i++) {
        char *path = output_path(job, output);
        if (is_written(output)) append_make_word(&rule, path, output->kind == TC_OUTPUT_MANIFEST ? ":" : " ");
        free(path);
    }
    append_dependencies(&rule, job, " \\\n  ", "");
    bytes_append(&rule, "\n", 1);
    append_dependencies(&rule, job, "", ":\n");
    bool is_done = save(job, job->arguments->depfile, rule.data, rule.length);
    free(rule.data);
    return is_done;
}

tc_status deliver(const Arguments *arguments, const Job *jobs, size_t count) {
    print_diagnostics(jobs, count);
    bool is_done = print_outputs(arguments, jobs, count);
    tc_status worst = TC_DONE;
    for (const Job *job = jobs; job < jobs + count; job++) {
        tc_status status = tc_status_of(job->result);
        if (status > worst) worst = status;
        if (status == TC_BAD_REQUEST || !arguments->output) continue;
        is_done &= write_outputs(job) && (!arguments->depfile || write_depfile(job));
    }
    return is_done ? worst : TC_BAD_REQUEST;
}
