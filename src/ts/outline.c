// Finds what a file may import, far faster than parsing it: each string that follows a `from` or an `import`.
// It cannot tell code from comments and strings, so it may find too much, but never too little.
#include "ts/lexer.h"
#include "ts/parse.h"

enum { MOST_MISREAD = 16 }; // times the file's length

// As in `import(`, `import.defer(`, `import a = require(` and `import(<string>`. A `from` gets a turn of its own.
static bool may_precede_specifier(TokenKind kind) {
    return kind == TOKEN_OPEN_PAREN || kind == TOKEN_DOT || kind == TOKEN_EQUALS || kind == TOKEN_LESS ||
           kind == TOKEN_GREATER || (is_word(kind) && kind != TOKEN_FROM);
}

// Gives how far it has read.
static const char *add_import(Module *module, Lexer lexer, const char *after_word) {
    lexer.at = after_word;
    do ts_next(&lexer);
    while (may_precede_specifier(lexer.token.kind));
    bool is_text = lexer.token.kind == TOKEN_STRING || lexer.token.kind == TOKEN_TEMPLATE_END;
    if (is_text && import_kind(lexer.token.name, NULL) == IMPORT_CODE) {
        ImportSource *source = arena_new(&lexer.context->arena, ImportSource);
        *source = (ImportSource){.specifier = lexer.token.name, .span = lexer.token.span};
        vec_push(&lexer.context->arena, &module->imports, source);
    }
    return lexer.at;
}

static bool ends_with_word(const char *text, const char *end, Str word) {
    return (size_t)(end - text) >= word.length && !memcmp(end - word.length, word.data, word.length);
}

// Where the word that has this `m` in it ends, or NULL if it is neither of the two.
static const char *end_of_word(const char *text, const char *m) {
    if (m[1] == 'p') return ends_with_word(text, m + 5, STR("import")) ? m + 5 : NULL;
    return ends_with_word(text, m + 1, STR("from")) ? m + 1 : NULL;
}

Module *ts_outline_module(Frontend *frontend, const Source *source) {
    Context *context = frontend->context;
    Module *module = arena_new(&context->arena, Module);
    module->source = source;
    if (str_ends_with(str_of(source->path), ".json")) return module;
    const char *text = source->text.data, *end = text + source->text.length;
    Lexer lexer = ts_lexer(context, source);
    lexer.error = (SyntaxError){0};
    uint64_t read = 0;
    for (const char *m = text; (m = memchr(m, 'm', (size_t)(end - m))); m++) {
        const char *after = end_of_word(text, m);
        if (after) read += (uint64_t)(add_import(module, lexer, after) - after);
        if (read > (uint64_t)MOST_MISREAD * source->text.length) return ts_parse_module(frontend, source);
    }
    return module;
}
