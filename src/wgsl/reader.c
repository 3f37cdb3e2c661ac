// The reader's errors, its cursor, its scopes, and the names that it asks the host about.
#include "wgsl/reader.h"

#include "ir/reserved.h"

enum { MOST_PASTED_TOKENS = 1 << 20 };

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

static Term stop(Reader *r, Span span) {
    r->has_failed = true;
    r->tokens = (Stretch){&r->last, &r->last, &r->last};
    return constant_term(constant_integer(r->types, scalar_type(r, TYPE_I32), 1), span);
}

Term wgsl_fail(Reader *r, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    r->error = r->has_failed ? NULL : report_va(r->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return stop(r, span);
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
    if (r->error && kind == TOKEN_SEMICOLON && r->text->is_exact) r->error->span = (Span){r->read_to, r->read_to};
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

// ---- Externals

// Makes room for `count` tokens before the cursor, over spent ones where there are enough.
static void make_room(Reader *r, size_t count) {
    Stretch old = r->tokens;
    if ((size_t)(old.cursor - old.first) >= count) return;
    size_t rest = (size_t)(old.end - old.cursor), room = count + rest;
    Token *first = arena_take(&r->arena, (room + rest + 1) * sizeof(Token));
    memcpy(first + room, old.cursor, rest * sizeof(Token));
    r->tokens = (Stretch){first, first + room, first + room + rest};
    *r->tokens.end = r->last;
}

// TypeGPU pastes a string in as text, so it is no expression of its own: `a + b` times two is `a + b * 2`.
static void paste(Reader *r, const Atom *words, Span span) {
    WgslText text = {.text = atom_str(words), .span = span, .look_up = r->text->look_up};
    Tokens tokens = wgsl_tokenize(r->context, &r->arena, &text);
    r->pasted_tokens += tokens.count;
    if (r->pasted_tokens > MOST_PASTED_TOKENS)
        wgsl_fail(r, span, "the strings that are pasted into this code come to more than %d tokens",
                  MOST_PASTED_TOKENS);
    if (!tokens.count || r->has_failed) {
        stop(r, span);
        return;
    }
    make_room(r, --tokens.count);
    r->tokens.cursor -= tokens.count;
    for (uint32_t i = 0; i < tokens.count; i++) {
        r->tokens.cursor[i] = tokens.items[i];
        r->tokens.cursor[i].is_pasted = true;
    }
}

static Term external_term(Reader *r, const WgslExternal *external, Span span) {
    IrInst *value = external->value;
    if (external->member_ios) map_put(&r->arena, &r->member_ios, external->type, external->member_ios);
    if (external->type) return type_term(external->type, span);
    if (external->function) return (Term){.function = external->function, .span = span, .kind = TERM_FUNCTION};
    if (value->op == OP_GLOBAL) return wgsl_global_term(r, value->global, span);
    if (value->type->kind == TYPE_POINTER) return reference_term(value, span);
    return value_term(value, ir_is_constant(value) ? PHASE_CONSTANT : PHASE_RUN_TIME, span);
}

static bool is_found(const WgslExternal *external) {
    return external->type || external->function || external->value || external->container || external->words;
}

// Follows members until it has something that is no container, and leaves the cursor at the last of them.
static WgslExternal ask_about_members(Reader *r, WgslExternal external, Span *span) {
    while (external.container) {
        const Token *token = r->tokens.cursor;
        if (token[1].kind != TOKEN_DOT || token[2].kind < TOKEN_NAME) {
            wgsl_fail(r, *span, "`%s` has no meaning in WGSL: name one of its members", token->name->text);
            break;
        }
        r->tokens.cursor += 2;
        span->end = span_of(&token[2]).end;
        external = r->text->look_up(r->text->user, external.container, token[2].name, *span);
        if (!is_found(&external) && !external.has_failed)
            wgsl_fail(r, span_of(&token[2]), "`%s` has no member `%s`", token->name->text, token[2].name->text);
    }
    return external;
}

static void replace_name(Reader *r, const WgslExternal *external, Span span) {
    Token *token = r->tokens.cursor;
    if (external->words) {
        advance(r);
        paste(r, external->words, span);
        return;
    }
    Declaration *declaration = arena_new(&r->arena, Declaration);
    declaration->keyword = TOKEN_EXTERNAL;
    declaration->symbol = (Symbol){token->name, external_term(r, external, span), .declaration = declaration};
    *token = (Token){TOKEN_EXTERNAL, .declaration = declaration};
    place_token(token, span);
}

void wgsl_ask_host(Reader *r) {
    while (at(r, TOKEN_NAME) && !r->tokens.cursor->is_settled && !map_get(&r->symbols, r->tokens.cursor->name)) {
        Token *token = r->tokens.cursor;
        Span span = span_of(token);
        token->is_settled = true;
        WgslExternal external = r->text->look_up(r->text->user, NULL, token->name, span);
        if (token->is_pasted && (external.words || external.container)) return;
        external = ask_about_members(r, external, &span);
        if (external.has_failed) stop(r, span);
        if (!r->has_failed && is_found(&external)) replace_name(r, &external, span);
    }
}
