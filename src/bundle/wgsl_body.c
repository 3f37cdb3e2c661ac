// Takes the names out of a function that is written in WGSL, for when TypeGPU pastes its text into a shader.
//
// The text has words that only TypeGPU can give a meaning, so this works on tokens. A local becomes `_0`, which no
// definition is called. A key of `$uses` becomes `$0`, after which TypeGPU names nothing; it replaces a key wherever it
// stands, whatever the scopes, and so does this. Runs of spaces shrink to one, since TypeGPU finds types by them.
#include "bundle/rewriter.h"

typedef struct {
    const Atom *name;
    uint32_t depth;
    bool is_visible; // a variable's initialiser does not see it
} Local;

typedef struct {
    Context *context;
    const char *at, *end;
    Buffer out;
    Map keys;    // name to number, from 1
    Map counts;  // name to how many visible locals have it
    Map numbers; // of locals, by name
    Vec(Local) locals;
    uint32_t braces, parentheses, angles;
    bool is_declaring, is_in_body;
} Renamer;

static bool looks_at(const Renamer *r, const char *text) {
    return str_starts_with((Str){r->at, (uint32_t)(r->end - r->at)}, text);
}

static bool skip_blanks(Renamer *r) {
    const char *start = r->at;
    for (uint32_t nesting = 0; r->at < r->end; r->at++) {
        if (looks_at(r, "/*") || (nesting && looks_at(r, "*/")))
            nesting += *r->at++ == '/' ? 1 : -1u;
        else if (!nesting && looks_at(r, "//"))
            while (r->at + 1 < r->end && r->at[1] != '\n') r->at++;
        else if (!nesting && (unsigned char)*r->at > ' ')
            break;
    }
    return r->at != start;
}

static uint64_t *count_of(Renamer *r, const Atom *name) {
    return &map_slot(&r->context->arena, &r->counts, key_of(name))->number;
}

static void show_local(Renamer *r) {
    if (!r->locals.count || vec_last(&r->locals).is_visible) return;
    vec_last(&r->locals).is_visible = true;
    ++*count_of(r, vec_last(&r->locals).name);
}

static void close_block(Renamer *r) {
    for (; r->locals.count && vec_last(&r->locals).depth >= r->braces; r->locals.count--)
        *count_of(r, vec_last(&r->locals).name) -= vec_last(&r->locals).is_visible;
    r->braces--;
}

static char last_sign(const Renamer *r) {
    uint32_t length = r->out.length - (r->out.length && r->out.data[r->out.length - 1] == ' ');
    return length ? r->out.data[length - 1] : '(';
}

// A parameter, or a variable in the head of a `for`, belongs to the block that follows.
static bool declares(Renamer *r, const Atom *name) {
    bool is_parameter = !r->is_in_body && r->parentheses == 1 && !r->angles && strchr("(,", last_sign(r));
    if (!is_parameter && (!r->is_declaring || r->angles)) return false;
    show_local(r);
    vec_push(&r->context->arena, &r->locals, (Local){name, r->braces + (r->parentheses > 0), false});
    r->is_declaring = false;
    return true;
}

static void word(Renamer *r) {
    const char *start = r->at;
    while (r->at < r->end && is_in_word(*r->at)) r->at++;
    const Atom *name = intern(r->context, (Str){start, (uint32_t)(r->at - start)});
    bool is_name = !strchr(".@", last_sign(r));
    bool is_local =
        is_name && (declares(r, name) || (r->is_in_body && !(r->is_declaring && r->angles) && *count_of(r, name)));
    const MapValue *key = is_name ? map_find(&r->keys, key_of(name)) : NULL;
    if (key)
        buffer_format(&r->out, "$%u", (uint32_t)key->number);
    else if (is_local)
        buffer_format(&r->out, "_%u", number_in(&r->context->arena, &r->numbers, name));
    else
        buffer_str(&r->out, atom_str(name));
    r->is_declaring |= atom_is(name, "let") || atom_is(name, "var") || atom_is(name, "const");
}

static void sign(Renamer *r) {
    char c = *r->at++;
    buffer_char(&r->out, c);
    r->parentheses += (uint32_t)((c == '(') - (c == ')'));
    if (r->is_declaring || (!r->is_in_body && r->parentheses)) r->angles += (uint32_t)((c == '<') - (c == '>'));
    if (c == ';' || c == '{') show_local(r);
    r->braces += c == '{';
    r->is_in_body |= c == '{';
    if (c == '}') close_block(r);
}

static const Node *text_of(const Node *call) {
    const Node *argument = call->arguments;
    if (argument->kind == NODE_TEMPLATE) return argument->items->next ? NULL : argument->items;
    return argument->kind == NODE_STRING ? argument : NULL;
}

// The properties given to a `$uses` that is called on the definition as it is made.
static const Node *uses_of(const Node *call) {
    for (const Node *method = call->parent; method->kind == NODE_MEMBER; method = method->parent->parent) {
        if (method->parent->kind != NODE_CALL || method->parent->callee != method) break;
        const Node *argument = method->parent->arguments;
        if (atom_is(method->name, "$uses")) return lists_externals(argument) ? argument->items : NULL;
    }
    return NULL;
}

static void rename_keys(Renamer *r, Edits *edits, const Node *first) {
    for (const Node *item = first; item; item = item->next) {
        const char *key =
            text_format(&r->context->arena, "$%u", number_in(&r->context->arena, &r->keys, item->key->name));
        if (item->flags & FLAG_SHORTHAND)
            edit_wrap(edits, item->span, text_format(&r->context->arena, "%s: ", key), "");
        else
            edit_replace(edits, item->key->span, key);
    }
}

static void minify_body(Edits *edits, const Node *call, Str text) {
    Renamer r = {edits->context, text.data, text.data + text.length, .out.arena = &edits->context->arena};
    rename_keys(&r, edits, uses_of(call));
    for (skip_blanks(&r); r.at < r.end;) {
        (is_in_word(*r.at) ? word : sign)(&r);
        if (skip_blanks(&r) && r.at < r.end) buffer_char(&r.out, ' ');
    }
    Buffer quoted = {.arena = r.out.arena};
    buffer_text(&quoted, call->kind == NODE_TAGGED ? "(" : "");
    buffer_quoted(&quoted, buffer_finish(&r.out));
    buffer_text(&quoted, call->kind == NODE_TAGGED ? ")" : "");
    edit_replace(edits, call->arguments->span, buffer_finish(&quoted).data);
}

void minify_wgsl_bodies(Edits *edits, const Module *module) {
    for (uint32_t i = 0; i < module->calls.count; i++) {
        const Node *call = module->calls.items[i];
        const Node *text = is_shell_call(call) ? text_of(call) : NULL;
        if (text) minify_body(edits, call, atom_str(text->name));
    }
}
