#include "deliver.h"

#include "depfile.h"
#include "save.h"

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
    bool ends_line = !output->length || output->text[output->length - 1] == '\n';
    bool adds_line_end = !ends_line && (total > 1 || is_terminal(stdout)); // asked first, since it changes `errno`
    if (total > 1) printf("%s// %s\n", index ? "\n" : "", output->name);
    fwrite(output->text, 1, output->length, stdout);
    if (adds_line_end) putchar('\n');
}

static bool is_new(const Job *job, const tc_output *output) {
    return job->is_fresh && !output->is_reused;
}

static bool print_outputs(const Round *round) {
    size_t total = 0, printed = 0;
    const tc_output *output;
    for (const Job *job = round->jobs; job < round->jobs + round->count; job++)
        for (size_t i = 0; (output = tc_output_at(job->result, i)); i++) total += is_printed(round->arguments, output);
    for (const Job *job = round->jobs; job < round->jobs + round->count; job++)
        for (size_t i = 0; (output = tc_output_at(job->result, i)); i++)
            if (is_printed(round->arguments, output) && is_new(job, output)) print_output(output, printed++, total);
    return flush_stdout();
}

// A root's outputs follow one another.
static void print_rebuilt(const Round *round) {
    Bytes names = {0};
    for (const Job *job = round->jobs; job < round->jobs + round->count; job++) {
        const char *last = "";
        const tc_output *output;
        for (size_t i = 0; (output = tc_output_at(job->result, i)); i++) {
            if (!output->program || !is_new(job, output) || !strcmp(output->program, last)) continue;
            bytes_append_text(&names, names.length ? ", " : "");
            bytes_append_printable(&names, last = output->program);
        }
    }
    if (names.length) fprintf(stderr, "tercet: rebuilt %s\n", names.data);
    free(names.data);
}

static const char *file_name(const Arguments *arguments, const char *input) {
    return input == arguments->stdin_name ? "stdin.wgsl" : file_name_of(input);
}

typedef struct {
    const char *name, *input;
    size_t place;
} Naming;

static int compare_namings(const void *first, const void *second) {
    const Naming *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

bool check_output_names(const Arguments *arguments) {
    if (arguments->command != MINIFY || !arguments->output) return true;
    size_t count = arguments->input_count;
    Naming *namings = resize(NULL, count * sizeof *namings);
    for (size_t i = 0; i < count; i++)
        namings[i] = (Naming){file_name(arguments, arguments->inputs[i]), arguments->inputs[i], i};
    qsort(namings, count, sizeof *namings, compare_namings);
    bool are_distinct = true;
    for (const Naming *naming = namings + 1; are_distinct && naming < namings + count; naming++)
        if (!strcmp(naming[-1].name, naming->name))
            are_distinct = complain("`%s` and `%s` would be written to the same file", naming[-1].input, naming->input);
    free(namings);
    return are_distinct;
}

static char *output_path(const Job *job, const tc_output *output) {
    const Arguments *arguments = job->arguments;
    const char *place = arguments->output, *slash = *file_name_of(place) ? "/" : "";
    if (arguments->command == BUILD) return join(place, slash, output->name);

    bool is_folder = arguments->input_count > 1 || !*slash || file_state(place).kind == FILE_FOLDER;
    char *shader = is_folder ? join(place, slash, file_name(arguments, job->inputs[0])) : join(place, "", "");
    char *path = join(shader, output->kind == TC_OUTPUT_MAP ? ".map" : "", "");
    free(shader);
    return path;
}

static void add_files(FileSet *files, const Job *job) {
    const char *source;
    for (size_t i = 0; (source = tc_source_at(job->result, i)); i++) file_set_protect(files, source);
    if (!job->is_fresh || tc_status_of(job->result) == TC_BAD_REQUEST) return;
    const tc_output *output;
    for (size_t i = 0; (output = tc_output_at(job->result, i)); i++)
        if (output->kind != TC_OUTPUT_IR) file_set_add(files, output_path(job, output), output->text, output->length);
}

static bool write_files(const Round *round) {
    FileSet files = {.leaves_equal_files = round->is_repeat};
    for (size_t i = 0; i < round->count; i++) add_files(&files, &round->jobs[i]);
    Bytes rule = {0};
    if (round->arguments->depfile && files.count) {
        for (size_t i = 0; i < files.count; i++) depfile_add_target(&rule, files.files[i].path);
        depfile_add_sources(&rule, round->jobs->result);
        file_set_add(&files, join(round->arguments->depfile, "", ""), rule.data, rule.length);
        files.files[files.count - 1].may_clash = true;
    }
    bool is_saved = file_set_save(&files, &round->runner);
    free(rule.data);
    return is_saved;
}

tc_status deliver(const Round *round) {
    print_diagnostics(round->jobs, round->count);
    bool is_done = print_outputs(round);
    if (round->arguments->output) is_done &= write_files(round);
    if (round->is_repeat && is_done) print_rebuilt(round);
    tc_status worst = is_done ? TC_DONE : TC_BAD_REQUEST;
    for (size_t i = 0; i < round->count; i++)
        if (tc_status_of(round->jobs[i].result) > worst) worst = tc_status_of(round->jobs[i].result);
    return worst;
}
