// What WGSL inside JavaScript gets from its host: its place in the file, and the names that it does not declare.
//
// A name is asked about when the cursor reaches it, since only then is it known that no local hides it. The answer
// replaces its token.
#include "wgsl/reader.h"

enum { MOST_PASTED_TOKENS = 1 << 20 };

WgslText wgsl_text_at(const Context *context, Str text, Span span) {
    Str written = sources_text(&context->sources, span);
    Span inside = span;
    if (written.length == text.length + 2 && (written.data[0] == '"' || written.data[0] == '\'')) {
        inside = (Span){span.start + 1, span.end - 1};
        written = sources_text(&context->sources, inside);
    }
    return str_equal(written, text) ? (WgslText){written, inside, .is_exact = true} : (WgslText){text, span};
}

// ---- Names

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
        wgsl_stop(r, span);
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
        if (external.has_failed) wgsl_stop(r, span);
        if (!r->has_failed && is_found(&external)) replace_name(r, &external, span);
    }
}
