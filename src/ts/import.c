// Imports and exports. They go into the module's tables, and leave an empty statement or a declaration in the tree.
#include "ts/parser.h"

// `name as alias`
typedef struct {
    Node *name, *alias;
    bool is_type;
} Specifier;

typedef Vec(Specifier) Specifiers;

static const Atom *default_name(Parser *p) {
    return intern(p->lexer.context, STR("default"));
}

void ts_add_import(Parser *p, ImportSource *source, const Node *specifier, const Node *attributes) {
    source->specifier = specifier->name;
    source->span = specifier->span;
    source->kind = import_kind(specifier->name, attributes);
    vec_push(p->arena, &p->module->imports, source);
}

// (('with' | 'assert') object)?
static const Node *attributes(Parser *p) {
    if (!at(p, TOKEN_WITH) && !at_on_line(p, TOKEN_ASSERT)) return NULL;
    advance(p);
    if (!at(p, TOKEN_OPEN_BRACE)) expected(p, "`{`");
    return ts_primary(p);
}

// string attributes
static void source_name(Parser *p, ImportSource *source) {
    if (!at(p, TOKEN_STRING)) expected(p, "the module's name in quotes");
    const Node *specifier = consume_name(p, NODE_STRING);
    ts_add_import(p, source, specifier, attributes(p));
}

static bool is_export_name(TokenKind kind) {
    return is_word(kind) || kind == TOKEN_STRING;
}

static Node *export_name(Parser *p) {
    if (!is_export_name(current(p))) expected(p, "a name");
    return consume_name(p, NODE_IDENTIFIER);
}

// 'type'? name ('as' name)?     Any of the words may be `type` or `as`, so their number decides.
static Specifier specifier(Parser *p) {
    Node *words[4];
    int count = 0;
    do words[count++] = export_name(p);
    while (count < 4 && is_export_name(current(p)));
    bool is_type = count % 2 == 0;
    if (!p->lexer.error.message &&
        ((is_type && !atom_is(words[0]->name, "type")) || (count > 2 && !atom_is(words[count - 2]->name, "as"))))
        fail(p, words[1]->span, "expected `,` or `as` before this name");
    return (Specifier){words[is_type], words[count - 1], is_type};
}

// '{' specifier,* '}'
static Specifiers specifiers(Parser *p) {
    Specifiers list = {0};
    expect(p, TOKEN_OPEN_BRACE);
    while (until(p, TOKEN_CLOSE_BRACE)) {
        Specifier item = specifier(p);
        vec_push(&p->lexer.context->scratch, &list, item);
        separate(p, TOKEN_CLOSE_BRACE);
    }
    return list;
}

static bool are_all_types(Specifiers list) {
    for (uint32_t i = 0; i < list.count; i++)
        if (!list.items[i].is_type) return false;
    return list.count > 0;
}

// The names hang under the statement, so that each has a parent.
static void add_import(Parser *p, Node ***tail, Node *id, ImportSource *source, const Atom *imported) {
    Binding *binding = arena_new(p->arena, Binding);
    *binding = (Binding){.name = id->name, .kind = BINDING_IMPORT, .id = id, .source = source, .imported = imported};
    id->flags = FLAG_DECLARES;
    append(tail, id);
    vec_push(&p->lexer.context->scratch, &p->imported, binding);
}

// '*' 'as' name | specifiers
static void import_names(Parser *p, Node ***tail, ImportSource *source, bool has_default) {
    if (accept(p, TOKEN_STAR)) {
        expect(p, TOKEN_AS);
        add_import(p, tail, ts_identifier(p), source, NULL);
        return;
    }
    Specifiers list = specifiers(p);
    for (uint32_t i = 0; i < list.count; i++)
        add_import(p, tail, list.items[i].alias, source, list.items[i].name->name);
    source->is_type_only |= !has_default && are_all_types(list);
}

// In `import type from 'a'` the word is a name.
static bool accept_import_modifier(Parser *p, TokenKind modifier) {
    if (!at(p, modifier)) return false;
    Lexer ahead = p->lexer;
    ts_next(&ahead);
    TokenKind next = ahead.token.kind;
    if (next == TOKEN_COMMA || next == TOKEN_EQUALS || (next == TOKEN_FROM && ts_peek(&ahead).kind == TOKEN_STRING))
        return false;
    return accept(p, modifier);
}

// 'require' '(' string ')' | name ('.' name)*, after `import name =`
static Node *import_equals(Parser *p, Node *statement, Node *id, ImportSource *source) {
    if (at(p, TOKEN_REQUIRE) && peek(p) == TOKEN_OPEN_PAREN) {
        Node **tail = &statement->items;
        add_import(p, &tail, id, source, NULL);
        advance(p);
        advance(p);
        source_name(p, source);
        expect(p, TOKEN_CLOSE_PAREN);
        return statement;
    }
    return ts_constant(p, id, ts_call_chain(p), statement->span.start);
}

// (name (',' import-names)? | import-names) 'from' source | name '=' import-equals
static Node *import_clause(Parser *p, Node *statement, ImportSource *source) {
    Node **tail = &statement->items;
    Node *id = is_identifier(current(p)) ? ts_identifier(p) : NULL;
    if (id && p->has_types && accept(p, TOKEN_EQUALS)) return import_equals(p, statement, id, source);
    if (id) add_import(p, &tail, id, source, default_name(p));
    if (!id || accept(p, TOKEN_COMMA)) import_names(p, &tail, source, id != NULL);
    expect(p, TOKEN_FROM);
    source_name(p, source);
    return statement;
}

// 'import' (source | ('type' | 'defer')? import-clause) ';'
Node *ts_import(Parser *p) {
    Node *statement = consume(p, NODE_EMPTY);
    ImportSource *source = arena_new(p->arena, ImportSource);
    source->is_type_only = accept_import_modifier(p, TOKEN_TYPE);
    accept_import_modifier(p, TOKEN_DEFER);
    if (at(p, TOKEN_STRING))
        source_name(p, source);
    else
        statement = import_clause(p, statement, source);
    return ended(p, statement);
}

static void export_local(Parser *p, const Node *local, const Atom *name) {
    vec_push(&p->lexer.context->scratch, &p->local_exports, (LocalExport){local->name, name, local->span});
}

// 'from' source
static ImportSource *export_source(Parser *p, bool is_type_only) {
    ImportSource *source = arena_new(p->arena, ImportSource);
    source->is_type_only = is_type_only;
    expect(p, TOKEN_FROM);
    source_name(p, source);
    return source;
}

// '*' ('as' name)? 'from' source | specifiers ('from' source)?
static void export_names(Parser *p, bool is_type_only) {
    if (accept(p, TOKEN_STAR)) {
        const Atom *name = accept(p, TOKEN_AS) ? export_name(p)->name : NULL;
        ImportSource *source = export_source(p, is_type_only);
        vec_push(p->arena, &p->module->exports, (Export){.name = name, .source = source});
        return;
    }
    Specifiers list = specifiers(p);
    ImportSource *source = at(p, TOKEN_FROM) ? export_source(p, is_type_only || are_all_types(list)) : NULL;
    for (uint32_t i = 0; i < list.count; i++) {
        Specifier item = list.items[i];
        if (source)
            vec_push(p->arena, &p->module->exports, (Export){item.alias->name, NULL, source, item.name->name});
        else
            export_local(p, item.name, item.alias->name);
    }
}

Node *ts_default_export(Parser *p, Node *value, uint32_t start) {
    start = smaller(start, value->span.start); // a class's decorators may stand before `export`
    Node *name = named_node(p, NODE_IDENTIFIER, (Span){start, value->span.start}, default_name(p));
    Node *constant = ts_constant(p, name, value, start);
    constant->flags |= FLAG_EXPORTED;
    return constant;
}

// function | class | interface | assignment ';'
static Node *default_export(Parser *p, uint32_t start) {
    Node *node = ts_try_declaration(p);
    if (!node) {
        node = ts_assignment(p, ANYTHING);
        ts_end_statement(p);
        return ts_default_export(p, node, start);
    }
    if (node->kind == NODE_VARIABLES) {
        fail(p, node->span, "`export default` takes a value, a function or a class");
    } else if (node->id) {
        export_local(p, node->id, default_name(p));
    } else if (node->kind != NODE_EMPTY) {
        node->flags &= (uint16_t)~FLAG_DECLARATION;
        return ts_default_export(p, node, start);
    }
    return node;
}

// import | declaration
static Node *exported_declaration(Parser *p) {
    Node *declaration = at(p, TOKEN_IMPORT) ? ts_import(p) : ts_try_declaration(p);
    if (!declaration) {
        expected(p, "a declaration");
        return begin(p, NODE_EMPTY);
    }
    declaration->flags |= FLAG_EXPORTED;
    return declaration;
}

// 'export' (('default' | '=') default-export | 'type'? export-names ';' | 'as' 'namespace' name ';' | declaration)
Node *ts_export(Parser *p) {
    Node *statement = consume(p, NODE_EMPTY);
    if (accept(p, TOKEN_DEFAULT) || accept(p, TOKEN_EQUALS)) return default_export(p, statement->span.start);
    bool is_type_only = at(p, TOKEN_TYPE) && !is_word(peek(p)) && accept(p, TOKEN_TYPE);
    if (is_type_only || at(p, TOKEN_STAR) || at(p, TOKEN_OPEN_BRACE)) {
        export_names(p, is_type_only);
    } else if (accept(p, TOKEN_AS)) {
        expect(p, TOKEN_NAMESPACE);
        ts_identifier(p);
    } else {
        return exported_declaration(p);
    }
    return ended(p, statement);
}
