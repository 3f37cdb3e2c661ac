#include "arguments.h"

#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Compiles TypeGPU's TypeScript, or WGSL, to shaders and the host code that feeds them.\n"
    "\n"
    "usage: tercet build FILE...        compile every pipeline, renderFn and entry function\n"
    "       tercet minify FILE.wgsl...  make WGSL as small as it can be\n"
    "       tercet explain FILE         show in which stage each value is computed\n"
    "       tercet check FILE...        report errors, and write nothing\n"
    "       tercet unmap MAP [MESSAGE]  trace a browser's error about minified code to its source\n"
    "\n"
    "A file named `-` is standard input. The exit status is 0 when done, 1 for errors in the input,\n"
    "and 2 for wrong usage or a failed read or write. Set NO_COLOR for messages without colours.\n"
    "\n"
    "options:\n";

typedef enum {
    FLAG_OUTPUT,
    FLAG_ENTRY,
    FLAG_MINIFY,
    FLAG_KEEP,
    FLAG_TARGET,
    FLAG_HOST,
    FLAG_PLACE,
    FLAG_JSON,
    FLAG_MAP,
    FLAG_TYPEGPU,
    FLAG_DEPFILE,
    FLAG_THREADS,
    FLAG_WATCH,
    FLAG_DUMP_IR,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
} FlagId;

typedef struct {
    const char *name;
    const char *value; // what stands for it in the help; choices are in the order of their enumeration
    unsigned commands;
    const char *help;
} Flag;

enum { COMPILING = BUILD | MINIFY | EXPLAIN | CHECK, ANY = COMPILING | UNMAP, MOST_THREADS = 1024 };

static const Flag FLAGS[FLAG_COUNT] = {
    [FLAG_OUTPUT] = {"-o", "PATH", BUILD | MINIFY, "write into this folder, or to this file for one `minify` input"},
    [FLAG_ENTRY] = {"--entry", "NAME", BUILD | EXPLAIN | CHECK, "only this root or top-level GPU function"},
    [FLAG_MINIFY] = {"--minify", NULL, BUILD, "the smallest shaders, with none of the author's names"},
    [FLAG_KEEP] = {"--keep", "NAME", BUILD | MINIFY, "keep this definition and its name; may be repeated"},
    [FLAG_TARGET] = {"--target", "wgsl|glsl-es|glsl", BUILD | EXPLAIN | CHECK, "WGSL, GLSL ES 3.00 or GLSL 4.50"},
    [FLAG_HOST] = {"--host", "js|c", BUILD, "also write code that fills the uniforms and draws"},
    [FLAG_PLACE] = {"--place", "auto|off", BUILD | EXPLAIN | CHECK, "move values to cheaper stages, or do not"},
    [FLAG_JSON] = {"--json", NULL, BUILD | EXPLAIN | CHECK, "print the manifest, or the explanation, as JSON"},
    [FLAG_MAP] = {"--map", NULL, BUILD | MINIFY, "write a .map file beside each shader, for `unmap`"},
    [FLAG_TYPEGPU] = {"--typegpu", NULL, BUILD | CHECK, "warn where TypeGPU 0.12 computes something else"},
    [FLAG_DEPFILE] = {"--depfile", "FILE", BUILD, "list the files that were read, as a Makefile rule"},
    [FLAG_THREADS] = {"-j", "N", COMPILING, "use at most this many threads, not one for each core"},
    [FLAG_WATCH] = {"--watch", NULL, COMPILING, "rebuild what a change reaches, until interrupted"},
    [FLAG_DUMP_IR] = {"--dump-ir", "PASS", BUILD | MINIFY, "print the IR after this pass, in place of the shader"},
    [FLAG_HELP] = {"--help", NULL, ANY, "print this text"},
    [FLAG_VERSION] = {"--version", NULL, ANY, "print the version"},
};

// In the order of their bits.
static const char *const COMMANDS[] = {"build", "minify", "explain", "check", "unmap"};
enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

typedef struct {
    Arguments *arguments;
    const char *command_name;
    const char **kept;
    char **next; // ends with NULL
} Reader;

static _Noreturn void refuse(const char *meant, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vcomplain(format, arguments);
    va_end(arguments);
    if (meant)
        fprintf(stderr, "help: did you mean `%s`?\n", meant);
    else
        fputs("help: `tercet --help` lists the commands and options\n", stderr);
    exit(TC_BAD_REQUEST);
}

static _Noreturn void print_help(unsigned commands) {
    fputs(HELP, stdout);
    for (const Flag *flag = FLAGS; flag < FLAGS + FLAG_COUNT; flag++)
        if (flag->commands & commands)
            printf("  %s %-*s %s\n", flag->name, 26 - (int)strlen(flag->name), flag->value ? flag->value : "",
                   flag->help);
    exit(flush_stdout() ? TC_DONE : TC_BAD_REQUEST);
}

static _Noreturn void print_version(void) {
    printf("tercet %s\n", tc_version());
    exit(flush_stdout() ? TC_DONE : TC_BAD_REQUEST);
}

// The share, in percent, of two words' letters that the other word has at most two places away.
static size_t likeness(const char *a, const char *b) {
    a += strspn(a, "-");
    b += strspn(b, "-");
    size_t a_length = strcspn(a, "="), b_length = strlen(b), shared = 0;
    for (size_t i = 0; i < a_length; i++) {
        size_t from = i < 2 ? 0 : i - 2, to = i + 3 < b_length ? i + 3 : b_length;
        shared += from < to && memchr(b + from, a[i] | 0x20, to - from);
    }
    return 200 * (shared < b_length ? shared : b_length) / (a_length + b_length + 1);
}

static const char *nearer(const char *word, const char *best, const char *candidate) {
    return likeness(word, candidate) > (best ? likeness(word, best) : 55) ? candidate : best;
}

// What other tools call the same thing, which no likeness of spelling would find. NULL for any other word.
static const char *synonym_of(const char *word) {
    static const char *const SYNONYMS[][2] = {
        {"--out", "-o"},   {"--jobs", "-j"},    {"--thread", "-j"},  {"--source", "--map"},    {"-m", "--minify"},
        {"-w", "--watch"}, {"-v", "--version"}, {"-V", "--version"}, {"version", "--version"},
    };
    for (size_t i = 0; i < sizeof SYNONYMS / sizeof *SYNONYMS; i++)
        if (!strncmp(word, SYNONYMS[i][0], strlen(SYNONYMS[i][0]) + (strlen(SYNONYMS[i][0]) == 2)))
            return SYNONYMS[i][1];
    return NULL;
}

static Command find_command(const char *word) {
    const char *meant = NULL;
    if (!strcmp(word, "help") || !strcmp(word, "--help") || !strcmp(word, "-h")) print_help(ANY);
    if (!strcmp(word, "--version")) print_version();
    for (unsigned i = 0; i < COMMAND_COUNT; i++) {
        if (!strcmp(word, COMMANDS[i])) return (Command)(1 << i);
        meant = nearer(word, meant, COMMANDS[i]);
    }
    if (strchr(word, '.')) refuse(NULL, "a command such as `build` or `minify` must come before `%s`", word);
    refuse(meant ? meant : synonym_of(word), "there is no command `%s`", word);
}

// A value may be part of the word, as in `--host=js` and `-j4`.
static FlagId find_flag(const char *word, const char **value) {
    const char *meant = NULL;
    if (!strcmp(word, "-h")) return FLAG_HELP;
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        size_t length = strlen(FLAGS[id].name);
        if (!strncmp(word, FLAGS[id].name, length) && (length == 2 || !word[length] || word[length] == '=')) {
            if (word[length]) *value = word + length + (word[length] == '=');
            return id;
        }
        meant = nearer(word, meant, FLAGS[id].name);
    }
    refuse(synonym_of(word) ? synonym_of(word) : meant, "there is no option `%s`", word);
}

static int find_choice(const Flag *flag, const char *value) {
    int index = 0;
    for (const char *choice = flag->value; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (strlen(value) == length && !strncmp(value, choice, length)) return index;
        choice += length + (choice[length] == '|');
    }
    refuse(NULL, "`%s` takes %s, not `%s`", flag->name, flag->value, value);
}

static unsigned read_thread_count(const char *value) {
    char *end;
    long count = strtol(value, &end, 10);
    if (*end || count < 1) refuse(NULL, "`-j` takes a number of threads, from 1, not `%s`", value);
    return count < MOST_THREADS ? (unsigned)count : MOST_THREADS;
}

static void set_switch(Arguments *arguments, FlagId id) {
    switch (id) {
    case FLAG_MINIFY: arguments->options.minify = true; break;
    case FLAG_MAP: arguments->options.map = true; break;
    case FLAG_TYPEGPU: arguments->options.warn_typegpu = true; break;
    case FLAG_JSON: arguments->json = true; break;
    case FLAG_WATCH: arguments->watch = true; break;
    case FLAG_VERSION: print_version();
    default: print_help(arguments->command);
    }
}

static void set_once(const char **field, const Flag *flag, const char *value) {
    if (*field) refuse(NULL, "`%s` may be given only once", flag->name);
    *field = value;
}

static void set_value(Reader *reader, FlagId id, const char *value) {
    Arguments *arguments = reader->arguments;
    tc_options *options = &arguments->options;
    const Flag *flag = &FLAGS[id];
    switch (id) {
    case FLAG_OUTPUT: set_once(&arguments->output, flag, value); break;
    case FLAG_DEPFILE: set_once(&arguments->depfile, flag, value); break;
    case FLAG_ENTRY: set_once(&options->entry, flag, value); break;
    case FLAG_DUMP_IR: set_once(&options->dump_ir, flag, value); break;
    case FLAG_KEEP: reader->kept[options->keep_count++] = value; break;
    case FLAG_TARGET: options->target = (tc_target)find_choice(flag, value); break;
    case FLAG_HOST: options->host = (tc_host)(TC_HOST_JS + find_choice(flag, value)); break;
    case FLAG_PLACE: options->place = (tc_place)find_choice(flag, value); break;
    default: arguments->threads = read_thread_count(value);
    }
}

static void read_flag(Reader *reader, const char *word) {
    const char *value = NULL;
    FlagId id = find_flag(word, &value);
    const Flag *flag = &FLAGS[id];
    if (!(flag->commands & reader->arguments->command))
        refuse(NULL, "`%s` does not take `%s`", reader->command_name, flag->name);
    if (!flag->value) {
        if (value) refuse(flag->name, "`%s` takes no value", flag->name);
        set_switch(reader->arguments, id);
        return;
    }
    if (!value && *reader->next && strncmp(*reader->next, "--", 2) != 0) value = *reader->next++;
    if (!value || !*value) refuse(NULL, "`%s` needs a value: %s", flag->name, flag->value);
    set_value(reader, id, value);
}

static void add_input(Arguments *arguments, const char *word) {
    if (arguments->command == UNMAP && arguments->input_count && !arguments->message) {
        arguments->message = word;
        return;
    }
    if (!strcmp(word, "-")) {
        if (arguments->stdin_name) refuse(NULL, "standard input can be read only once");
        word = arguments->stdin_name = arguments->command == MINIFY ? "<stdin>.wgsl" : "<stdin>.ts";
    }
    arguments->inputs[arguments->input_count++] = word;
}

static void check_combination(const Arguments *arguments, const char *command_name) {
    const tc_options *options = &arguments->options;
    const char *writer = options->host ? "--host" : options->map ? "--map" : arguments->depfile ? "--depfile" : NULL;
    if (!arguments->input_count) refuse(NULL, "`%s` needs a file", command_name);
    if (arguments->input_count > 1 && arguments->command & (EXPLAIN | UNMAP))
        refuse(NULL, "`%s` takes one file", command_name);
    if (writer && !arguments->output) refuse(NULL, "`%s` writes files, so it needs `-o`", writer);
    if (arguments->stdin_name && arguments->watch) refuse(NULL, "standard input cannot be watched");
    if (options->dump_ir && arguments->json) refuse(NULL, "`--dump-ir` and `--json` both need standard output");
}

Arguments read_arguments(int count, char **words) {
    if (count < 2) refuse(NULL, "no command was given");
    Arguments arguments = {.command = find_command(words[1]), .options = TC_OPTIONS_INIT};
    Reader reader = {&arguments, words[1], resize(NULL, sizeof(char *) * (size_t)count), words + 2};
    arguments.inputs = resize(NULL, sizeof(char *) * (size_t)count);
    arguments.options.keep = reader.kept;
    for (bool reads_flags = true; *reader.next;) {
        const char *word = *reader.next++;
        if (!reads_flags || word[0] != '-' || !word[1])
            add_input(&arguments, word);
        else if (!strcmp(word, "--"))
            reads_flags = false;
        else
            read_flag(&reader, word);
    }
    check_combination(&arguments, words[1]);
    return arguments;
}

void free_arguments(Arguments *arguments) {
    free(arguments->inputs);
    free((void *)arguments->options.keep);
}
