// The reader's errors, its cursor and its scopes.
#include "wgsl/reader.h"

#include "ir/reserved.h"

bool wgsl_open(Reader *r, IrModule *module, const WgslText *text) {
    *r = (Reader){.context = module->context, .types = module->types, .module = module, .text = text};
    r->arena.heap = &r->context->heap;
    ir_function_clear(module, &r->nowhere);
    r->b = ir_builder_at_end(module, &r->nowhere, r->nowhere.body);
    if (wgsl_tag_keywords(r->context)) wgsl_tag_types(r->context);
    r->extensions = UINT32_MAX; // a piece of a program has no directives of its own
    Tokens tokens = wgsl_tokenize(r->context, &r->arena, text);
    r->has_failed = !tokens.count;
    if (r->has_failed) return false;
    r->last = vec_last(&tokens);
    r->tokens = (Stretch){tokens.items, tokens.items, &vec_last(&tokens)};
    return true;
}

void wgsl_close(Reader *r) {
    arena_free(&r->arena);
}

// ---- Errors

Term wgsl_stop(Reader *r, Span span) {
    r->has_failed = true;
    r->tokens = (Stretch){&r->last, &r->last, &r->last};
    return constant_term(constant_integer(r->types, scalar_type(r, TYPE_I32), 1), span);
}

Term wgsl_fail(Reader *r, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    r->error = r->has_failed ? NULL : report_va(r->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return wgsl_stop(r, span);
}

Term wgsl_refuse(Reader *r, Span span, const char *what) {
    return wgsl_fail(r, span, "`%s` is not supported", what);
}

static const char *token_description(Reader *r, const Token *token) {
    if (token->kind == TOKEN_END) return "the end of the text";
    if (token->kind == TOKEN_LITERAL) return "a number";
    if (token->kind == TOKEN_EXTERNAL) return "an external";
    bool has_op = token->kind == TOKEN_OPERATOR || token->kind == TOKEN_COMPOUND;
    const char *text = has_op                      ? OPS[token->op].wgsl
                       : token->kind == TOKEN_NAME ? token->name->text
                                                   : wgsl_token_text(token->kind);
    return text_format(&r->arena, "`%s%s`", text, token->kind == TOKEN_COMPOUND ? "=" : "");
}

Term wgsl_expected(Reader *r, const char *what) {
    return wgsl_fail(r, here(r), "expected %s, but found %s", what, token_description(r, r->tokens.cursor));
}

// A semicolon is missed where it should stand, since what follows is often on another line.
void wgsl_missing(Reader *r, TokenKind kind) {
    wgsl_expected(r, text_format(&r->arena, "`%s`", wgsl_token_text(kind)));
    if (r->error && kind == TOKEN_SEMICOLON && (r->text->is_exact || r->text->places))
        r->error->span = (Span){r->read_to, r->read_to};
}

void wgsl_help(Reader *r, const char *help) {
    if (r->error) add_help(r->context, r->error, "%s", help);
}

void wgsl_note(Reader *r, Span span, const char *message) {
    if (r->error && span.start) add_note(r->context, r->error, span, "%s", message);
}

void wgsl_suggest(Reader *r, const Suggestion *suggestion) {
    if (r->error && suggestion->best) add_help(r->context, r->error, "did you mean `%s`?", suggestion->best);
}

void wgsl_too_deep(Reader *r) {
    wgsl_fail(r, here(r), "this is nested too deeply");
    wgsl_help(r, "move a part of it into a `let` or a function");
}

// ---- Names

const Atom *wgsl_read_word(Reader *r) {
    if (r->tokens.cursor->kind < TOKEN_NAME) {
        wgsl_expected(r, "a name");
        return intern_text(r->context, "_");
    }
    const Atom *word = r->tokens.cursor->name;
    advance(r);
    return word;
}

const Atom *wgsl_read_new_name(Reader *r) {
    Span span = here(r);
    bool is_keyword = !at(r, TOKEN_NAME);
    const Atom *name = wgsl_read_word(r);
    if (is_keyword || is_wgsl_reserved(name) || str_starts_with(atom_str(name), "__")) {
        wgsl_fail(r, span, "WGSL reserves the name `%s`", name->text);
        wgsl_help(r, "choose another");
    }
    return name;
}

int wgsl_word_index(const Atom *word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words[i] && words[i][0] == word->text[0] && !strcmp(words[i], word->text)) return (int)i;
    return -1;
}

// ---- Scopes

Scope wgsl_open_scope(Reader *r) {
    Scope outer = {r->visible.count, r->scope_serial};
    r->scope_serial = r->serial;
    return outer;
}

void wgsl_close_scope(Reader *r, Scope outer) {
    while (r->visible.count > outer.visible_count) {
        const Symbol *symbol = r->visible.items[--r->visible.count];
        map_put(&r->arena, &r->symbols, symbol->name, symbol->shadowed);
    }
    r->scope_serial = outer.serial;
}

void wgsl_bind(Reader *r, Symbol *symbol) {
    MapValue *slot = map_slot(&r->arena, &r->symbols, key_of(symbol->name));
    symbol->shadowed = slot->pointer;
    symbol->serial = r->serial++;
    slot->pointer = symbol;
    vec_push(&r->arena, &r->visible, symbol);
    if (!symbol->shadowed || symbol->shadowed->serial < r->scope_serial) return;
    wgsl_fail(r, symbol->term.span, "`%s` is declared twice", symbol->name->text);
    wgsl_note(r, symbol->shadowed->term.span, "it was first declared here");
}

void wgsl_declare_local(Reader *r, const Atom *name, Span span, Term term) {
    Symbol *symbol = arena_take(&r->arena, sizeof *symbol);
    *symbol = (Symbol){.name = name, .term = term};
    symbol->term.span = span;
    wgsl_bind(r, symbol);
}

const Symbol *wgsl_take_symbol(Reader *r) {
    const Token *token = r->tokens.cursor;
    const Symbol *symbol = at(r, TOKEN_EXTERNAL) ? &token->declaration->symbol : map_get(&r->symbols, token->name);
    advance(r);
    if (symbol && symbol->is_bypassed) {
        wgsl_fail(r, span_of(token), "a `continue` skips the declaration of `%s`", symbol->name->text);
        wgsl_note(r, symbol->term.span, "declare it before the loop's first `continue`");
    }
    Declaration *used = symbol ? symbol->declaration : NULL;
    if (used && r->current && used->last_user != r->current) {
        used->last_user = r->current;
        vec_push(&r->arena, &r->current->uses, (Use){used, span_of(token)});
    }
    return symbol;
}
