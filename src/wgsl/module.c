// A whole module. Its declarations may come in any order, so they are first found by skimming the tokens.
//
// Only a function's body has local names. Everywhere else the tokens alone say what a declaration uses, which gives
// an order to read them in. Then come the headers of the functions, and last their bodies, in the order of the text.
#include "wgsl/reader.h"

#include "ir/uniformity.h"

// Each entry point's uses are found by a walk of their own.
enum { MOST_WALKED_DECLARATIONS = 1 << 22 };

typedef struct {
    Declarations values, functions; // `values` is all the rest
} Outline;

// ---- Skimming

static bool at_declaration(const Reader *r) {
    return r->tokens.cursor->kind >= TOKEN_ALIAS && r->tokens.cursor->kind <= TOKEN_VAR;
}

// Does nothing unless the cursor is at `opening`.
static void skip_group(Reader *r, TokenKind opening, TokenKind closing) {
    if (!at(r, opening)) return;
    Token *token = r->tokens.cursor + 1;
    for (uint32_t depth = 1; token->kind != TOKEN_END; token++) {
        depth += token->kind == opening;
        if (token->kind == closing && !--depth) break;
    }
    if (token->kind == TOKEN_END)
        wgsl_fail(r, here(r), "this `%s` is never closed", wgsl_token_text(opening));
    else
        r->tokens.cursor = token + 1;
}

static void skip_to_end(Reader *r, TokenKind keyword) {
    TokenKind wanted = keyword == TOKEN_FN || keyword == TOKEN_STRUCT ? TOKEN_OPEN_BRACE : TOKEN_SEMICOLON;
    while (!at(r, wanted) && !at(r, TOKEN_END) && !at_declaration(r)) advance(r);
    if (at(r, TOKEN_OPEN_BRACE))
        skip_group(r, TOKEN_OPEN_BRACE, TOKEN_CLOSE_BRACE);
    else
        expect(r, wanted);
}

static void no_declaration(Reader *r) {
    bool is_directive = at(r, TOKEN_ENABLE) || at(r, TOKEN_REQUIRES) || at(r, TOKEN_DIAGNOSTIC),
         is_let = at(r, TOKEN_LET);
    wgsl_expected(r, "a declaration");
    if (is_directive) wgsl_help(r, "directives come before all declarations");
    if (is_let) wgsl_help(r, "at module scope, use `const`");
}

static Declaration *skim_declaration(Reader *r) {
    Declaration *declaration = arena_new(&r->arena, Declaration);
    Token *first = r->tokens.cursor;
    while (accept(r, TOKEN_AT)) {
        wgsl_read_word(r);
        skip_group(r, TOKEN_OPEN_PAREN, TOKEN_CLOSE_PAREN);
    }
    if (!at_declaration(r)) no_declaration(r);
    TokenKind keyword = declaration->keyword = r->tokens.cursor->kind;
    advance(r);
    skip_group(r, TOKEN_OPEN_TEMPLATE, TOKEN_CLOSE_TEMPLATE);
    declaration->symbol = (Symbol){.term = {.span = here(r), .kind = TERM_FUNCTION}, .declaration = declaration};
    if (keyword != TOKEN_CONST_ASSERT) {
        declaration->symbol.name = wgsl_read_word(r);
        wgsl_bind(r, &declaration->symbol);
    }
    skip_to_end(r, keyword);
    declaration->tokens = (Stretch){first, first, r->tokens.cursor};
    return declaration;
}

static Outline skim(Reader *r) {
    Outline outline = {0};
    for (settle_name(r); !at(r, TOKEN_END); settle_name(r)) {
        if (accept(r, TOKEN_SEMICOLON)) continue;
        Declaration *declaration = skim_declaration(r);
        r->tokens.first = r->tokens.cursor; // its tokens are not spent
        vec_push(&r->arena, declaration->keyword == TOKEN_FN ? &outline.functions : &outline.values, declaration);
    }
    return outline;
}

// ---- Order

// Whether the attribute's arguments are words that no declaration can hide.
static bool takes_words(const Token *name) {
    return name->kind == TOKEN_DIAGNOSTIC || atom_is(name->name, "builtin") || atom_is(name->name, "interpolate");
}

static bool is_mention(const Token *token) {
    TokenKind before = token[-1].kind;
    bool is_declared = before > TOKEN_NAME && before != TOKEN_CONST_ASSERT;
    return token->kind == TOKEN_NAME && !is_declared && before != TOKEN_DOT && before != TOKEN_AT &&
           before != TOKEN_CLOSE_TEMPLATE && token[1].kind != TOKEN_COLON;
}

static void find_uses(Reader *r, Declaration *declaration) {
    const Token *end = declaration->tokens.end;
    for (const Token *token = declaration->tokens.first + 1; token < end; token++) {
        if (token[-1].kind == TOKEN_AT && token->kind >= TOKEN_NAME && takes_words(token))
            while (token + 1 < end && token->kind != TOKEN_CLOSE_PAREN) token++;
        const Symbol *symbol = is_mention(token) ? map_get(&r->symbols, token->name) : NULL;
        if (symbol) vec_push(&r->arena, &declaration->uses, (Use){symbol->declaration, span_of(token)});
    }
}

static void report_cycle(Reader *r, const Use *use) {
    const Symbol *symbol = &use->declaration->symbol;
    bool is_function = use->declaration->keyword == TOKEN_FN;
    wgsl_fail(r, use->span, is_function ? "`%s` calls itself, and WGSL has no recursion" : "`%s` is defined by itself",
              symbol->name->text);
    wgsl_note(r, symbol->term.span, "it is declared here");
}

// Adds the root and all that it uses, directly or not, each after what it uses; but nothing that this visit has met.
// The search has a stack of its own, since a chain of uses may be as long as the module.
static void add_in_order(Reader *r, Declaration *root, Declarations *order, Declarations *stack) {
    for (Declaration *next = root; !r->has_failed;) {
        if (next && next->visit != r->visit) {
            next->visit = r->visit;
            next->next_use = 0;
            next->is_open = true;
            vec_push(&r->arena, stack, next);
        }
        if (!stack->count) return;
        Declaration *top = vec_last(stack);
        const Use *use = top->next_use < top->uses.count ? &top->uses.items[top->next_use++] : NULL;
        next = use ? use->declaration : NULL;
        if (next && next->is_open) report_cycle(r, use);
        if (next) continue;
        top->is_open = false;
        stack->count--;
        vec_push(&r->arena, order, top);
    }
}

static Declarations in_order(Reader *r, Declaration *const *roots, uint32_t count) {
    Declarations order = {0}, stack = {0};
    r->visit++;
    for (uint32_t i = 0; i < count; i++) add_in_order(r, roots[i], &order, &stack);
    return order;
}

// ---- Reading

static void read_values(Reader *r, const Declarations *values) {
    for (uint32_t i = 0; i < values->count; i++) find_uses(r, values->items[i]);
    Declarations order = in_order(r, values->items, values->count);
    for (uint32_t i = 0; i < order.count && !r->has_failed; i++)
        if (order.items[i]->keyword != TOKEN_FN) wgsl_read_declaration(r, order.items[i]);
}

// No body depends on another, so each may report an error of its own.
static void read_bodies(Reader *r, const Declarations *functions) {
    enum { MOST_ERRORS = 20 };
    uint32_t errors = 0;
    for (uint32_t i = 0; i < functions->count && errors < MOST_ERRORS; i++) {
        wgsl_read_declared_body(r, functions->items[i]);
        errors += r->has_failed;
        r->has_failed = false;
    }
    r->has_failed = errors;
}

static IrGlobal *binding_of(const Declaration *declaration) {
    const Term *term = &declaration->symbol.term;
    bool is_global = (term->kind == TERM_VALUE || term->kind == TERM_REFERENCE) && term->inst->op == OP_GLOBAL;
    return is_global && space_is_bound(term->inst->global->space) ? term->inst->global : NULL;
}

static void report_collision(Reader *r, const IrFunction *entry, const IrGlobal *global, const IrGlobal *other) {
    wgsl_fail(r, global->span, "`%s` uses two variables at `@group(%u) @binding(%u)`", entry->name->text, global->group,
              global->binding);
    wgsl_note(r, other->span, "this is the other");
}

// An external may not have its group and binding yet, so it is told apart by its address.
static void find_static_uses(Reader *r, Declaration *declaration) {
    IrFunction *function = declaration->symbol.term.function;
    ArenaMark mark = arena_mark(&r->arena);
    Declarations used = in_order(r, &declaration, 1);
    r->walked_declarations += used.count;
    if (r->walked_declarations > MOST_WALKED_DECLARATIONS)
        wgsl_fail(r, function->span, "this module has too many entry points for its size");
    Map seen = {0};
    for (uint32_t i = 0; i < used.count; i++) {
        IrGlobal *global = binding_of(used.items[i]);
        if (!global) continue;
        bool is_external = used.items[i]->keyword == TOKEN_EXTERNAL;
        uint64_t key = is_external ? key_of(global) : ((uint64_t)global->group << 32 | global->binding) << 1 | 1;
        MapValue *slot = map_slot(&r->arena, &seen, key);
        if (!slot->pointer)
            vec_push(&r->context->arena, &function->entry->static_uses, global);
        else if (!is_external)
            report_collision(r, function, global, slot->pointer);
        slot->pointer = global;
    }
    arena_rewind(&r->arena, mark);
}

static bool has_unused(const Declarations *functions) {
    for (uint32_t i = 0; i < functions->count; i++)
        if (!functions->items[i]->last_user && !functions->items[i]->symbol.term.function->entry) return true;
    return false;
}

// The pipeline checks uniformity in what is reached, but a file must be valid in what is dropped too.
static void check_calls(Reader *r, const Declarations *functions) {
    Declarations used = in_order(r, functions->items, functions->count);
    IrFunctions order = {0};
    for (uint32_t i = 0; i < used.count; i++)
        if (used.items[i]->keyword == TOKEN_FN) vec_push(&r->arena, &order, used.items[i]->symbol.term.function);
    if (!r->has_failed) wgsl_check_aliasing(r, &order);
    if (!r->has_failed && !r->text->look_up && has_unused(functions))
        r->has_failed = !ir_check_uniformity(r->module, &order);
}

static void publish_functions(Reader *r, const Declarations *functions) {
    bool has_entry = false;
    for (uint32_t i = 0; i < functions->count; i++) {
        if (!functions->items[i]->symbol.term.function->entry) continue;
        has_entry = true;
        find_static_uses(r, functions->items[i]);
    }
    for (uint32_t i = 0; i < functions->count && !has_entry; i++) {
        IrFunction *function = functions->items[i]->symbol.term.function;
        function->is_exported = function->keeps_name = true;
    }
}

static void publish_types(Reader *r, const Declarations *values) {
    for (uint32_t i = 0; i < values->count; i++) {
        const Symbol *symbol = &values->items[i]->symbol;
        if (symbol->term.kind != TERM_TYPE) continue;
        IrNamedType declared = {symbol->name, symbol->term.type, map_get(&r->member_ios, symbol->term.type)};
        vec_push(&r->context->arena, &r->module->declared_types, declared);
    }
}

static void publish_names(Reader *r, const Declarations *declarations, Map *declared) {
    for (uint32_t i = 0; i < declarations->count; i++) {
        const Symbol *symbol = &declarations->items[i]->symbol;
        if (!symbol->name) continue;
        WgslExternal *external = arena_new(&r->context->arena, WgslExternal);
        if (symbol->term.kind == TERM_TYPE)
            *external = (WgslExternal){symbol->term.type, .member_ios = map_get(&r->member_ios, symbol->term.type)};
        else if (symbol->term.kind == TERM_FUNCTION)
            external->function = symbol->term.function;
        else
            external->value = symbol->term.inst;
        map_put(&r->context->arena, declared, symbol->name, external);
    }
}

static void read_module(Reader *r, Map *declared) {
    if (!r->text->look_up) r->extensions = 0;
    wgsl_read_directives(r);
    Outline outline = skim(r);
    if (!r->has_failed) read_values(r, &outline.values);
    for (uint32_t i = 0; i < outline.functions.count && !r->has_failed; i++)
        wgsl_read_declaration(r, outline.functions.items[i]);
    if (!r->has_failed) read_bodies(r, &outline.functions);
    if (!r->has_failed) check_calls(r, &outline.functions);
    if (!r->has_failed) publish_functions(r, &outline.functions);
    if (!r->has_failed) publish_types(r, &outline.values);
    if (r->has_failed || !declared) return;
    publish_names(r, &outline.values, declared);
    publish_names(r, &outline.functions, declared);
}

bool wgsl_read_module(IrModule *module, const WgslText *text, Map *declared) {
    Reader r;
    if (wgsl_open(&r, module, text)) read_module(&r, declared);
    wgsl_close(&r);
    return !r.has_failed;
}
