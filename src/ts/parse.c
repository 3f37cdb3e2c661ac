// The parser's entry points, its guesses and its error messages.
#include "base/diagnostic.h"
#include "ts/parser.h"

enum { LONGEST_QUOTE = 24, DEEPEST_LIKELY_TYPE = 100 };

static uint64_t key_of_guess(uint32_t start, Guess guess) {
    return (uint64_t)start * GUESS_KINDS + guess;
}

// Read as types, the comparisons in `[a < b, a < b, …]` each open a list inside the last. All fail together, so none
// is tried again. If they fail by nesting too deeply, the innermost may yet be types, and get another try.
void ts_abandon_type_arguments(Parser *p, uint32_t start) {
    if (p->guess_depth && (!p->is_too_deep || ++p->lists_too_deep > DEEPEST_LIKELY_TYPE))
        map_slot(&p->lexer.context->scratch, &p->wrong_guesses, key_of_guess(start, GUESS_TYPE_ARGUMENTS));
}

// Some of TypeScript cannot be told apart by looking a fixed distance ahead: `(a, b) => c` from `(a, b)`, or `f<T>(x)`
// from `f < T`. Text is read again only when a guess around it fails, and then the guesses that failed inside it are
// not repeated, so nesting them costs at worst its depth times its length.
Node *ts_guess(Parser *p, Guess guess, Node *(*rule)(Parser *, Limits), Limits limits) {
    uint64_t key = key_of_guess(here(p), guess);
    if (map_find(&p->wrong_guesses, key)) return NULL;
    Lexer bookmark = p->lexer;
    uint32_t type_parameter_count = p->type_parameters.count;
    p->guess_depth++;
    Node *node = rule(p, limits);
    p->guess_depth--;
    SyntaxError error = p->lexer.error;
    if (guess == GUESS_TYPE_ARGUMENTS && p->lists_too_deep > DEEPEST_LIKELY_TYPE) {
        p->is_too_deep = false;
        p->lists_too_deep = 0;
    }
    if (p->is_too_deep || (node && !error.message)) return node;
    if (guess == GUESS_ARROW && error.span.start > p->arrow_error.span.start) p->arrow_error = error;
    if (p->guess_depth) map_slot(&bookmark.context->scratch, &p->wrong_guesses, key);
    p->lexer = bookmark;
    p->type_parameters.count = type_parameter_count;
    return NULL;
}

// A semicolon, written or implied.
void ts_end_statement(Parser *p) {
    if (at(p, TOKEN_CLOSE_BRACE) || at(p, TOKEN_END)) return;
    if (!accept(p, TOKEN_SEMICOLON) && !p->lexer.token.starts_line) expected(p, "`;`");
}

static const char *describe_found(Context *context, Span span) {
    Str text = sources_text(&context->sources, span);
    if (!text.length) return "the end of the file";
    if (text.data[0] == '`') return "a template";
    if (text.data[0] == '"' || text.data[0] == '\'') return "a string";
    if (text.length > LONGEST_QUOTE) return "a name";
    return text_format(&context->arena, "`%.*s`", (int)text.length, text.data);
}

// Of two readings of a broken text, the one that got further is likelier to be what was meant.
static void report(Parser *p) {
    Context *context = p->lexer.context;
    SyntaxError error = p->lexer.error;
    if (error.is_expectation && p->arrow_error.span.start > error.span.start) error = p->arrow_error;
    if (error.is_expectation)
        p->module->error = report_error(context, error.span, "expected %s, found %s", error.message,
                                        describe_found(context, error.span));
    else
        p->module->error = report_error(context, error.span, "%s", error.message);
}

Frontend ts_frontend(Context *context) {
    ts_tag_keywords(context);
    return (Frontend){.context = context};
}

static Module *make_module(Frontend *frontend, const Source *source, Node *(*statements)(Parser *)) {
    Context *context = frontend->context;
    ArenaMark mark = arena_mark(&context->scratch);
    Module *module = arena_new(&context->arena, Module);
    Parser p = {.lexer = {.context = context}, .arena = &context->arena, .module = module};
    module->source = source;
    module->body = node_at(&p, NODE_BLOCK, (Span){source->base, source->base + source->text.length});
    module->body->items = statements(&p);
    if (!p.lexer.error.message) ts_bind(frontend, &p);
    if (p.lexer.error.message) {
        *module = (Module){.source = source};
        report(&p);
    }
    arena_rewind(&context->scratch, mark);
    return module;
}

// Looks for the rarest letter first, which is several times as fast as strstr.
static bool mentions_plugin(Str text) {
    const char *end = text.data + text.length;
    for (const char *y = text.data; (y = memchr(y, 'Y', (size_t)(end - y))); y++)
        if (y - text.data >= 3 && !memcmp(y - 3, "__TYPEGPU_", 10)) return true;
    return false;
}

static Node *code_statements(Parser *p) {
    Str path = str_of(p->module->source->path);
    bool is_javascript = str_ends_with(path, ".js") || str_ends_with(path, ".mjs") || str_ends_with(path, ".cjs") ||
                         str_ends_with(path, ".jsx");
    p->has_types = !is_javascript;
    p->has_jsx = is_javascript || str_ends_with(path, ".tsx");
    p->is_prebuilt = mentions_plugin(p->module->source->text);
    p->function_flags = FLAG_ASYNC;
    p->lexer = ts_lexer(p->lexer.context, p->module->source);
    return ts_statements(p, TOKEN_END);
}

static Node *json_statements(Parser *p) {
    p->lexer = ts_lexer(p->lexer.context, p->module->source);
    return ts_json_exports(p, ts_json(p));
}

static Node *text_statements(Parser *p) {
    Span span = p->module->body->span;
    p->lexer.previous_end = span.end;
    Node *text = named_node(p, NODE_STRING, span, intern(p->lexer.context, p->module->source->text));
    return ts_default_export(p, text, span.start);
}

Module *ts_parse_module(Frontend *frontend, const Source *source) {
    return make_module(frontend, source,
                       str_ends_with(str_of(source->path), ".json") ? json_statements : code_statements);
}

Module *ts_text_module(Frontend *frontend, const Source *source) {
    return make_module(frontend, source, text_statements);
}

const Node *ts_parse_settings(Context *context, const Source *source) {
    ts_tag_keywords(context);
    Parser p = {.lexer = ts_lexer(context, source), .arena = &context->arena};
    const Node *value = at(&p, TOKEN_END) ? begin(&p, NODE_OBJECT) : ts_json(&p);
    return p.lexer.error.message ? NULL : value;
}
