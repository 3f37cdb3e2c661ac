// What the binder's walk shares with its scopes.
//
// A scope's declarations are all made visible before its code is walked, which is what hoisting means. Each name has a
// stack of the bindings that it can mean, so resolving one takes a load rather than a search through the scopes.
#ifndef TS_BINDER_H
#define TS_BINDER_H

#include "ts/parser.h"

typedef struct {
    Binding **stacks; // by atom id, through `hidden`
    Parser *parser;
    Module *module;
    Arena *arena, *scratch;
    Scope *scope;
    Vec(Binding *) open; // those of the open scopes, outermost first
    Map merged;          // empty unless an enum or a namespace is declared twice: see merge.c
    uint32_t depth, node_count;
} Binder;

// What a pattern's names are declared as.
typedef struct {
    Node *declaration;
    BindingKind kind;
    bool is_exported;
} Declared;

void ts_enter_scope(Binder *b, Node *node); // NULL for a module
void ts_leave_scope(Binder *b);

// Each of these declares in the innermost scope.
void ts_declare(Binder *b, Node *id, Declared as);
void ts_declare_pattern(Binder *b, Node *pattern, Declared as);
void ts_declare_parameters(Binder *b, Node *function);
void ts_declare_lexical(Binder *b, Node *statements, Node *owner); // enters the owner's scope, if any is needed
void ts_declare_vars(Binder *b, Node *statements);                 // at any depth, but not in other functions
void ts_declare_body(Binder *b, Node *statements);                 // both kinds
void ts_declare_module(Binder *b);                                 // its imports and its body; and binds its exports

void ts_merge(Binder *b, const Node *declaration); // one of several of a name, in the innermost scope
void ts_enter_members(Binder *b, Node *owner);     // the scope of an enum or a namespace
Binding *ts_qualify(Binder *b, Node *id);          // the owner, if the name has become a member of it

static inline void fail_on_name(Binder *b, Span span, const char *complaint, const Atom *name) {
    fail(b->parser, span, text_format(b->arena, "`%s` %s", name->text, complaint));
}

static inline Binding **stack_of(const Binder *b, const Atom *name) {
    return &b->stacks[name->id];
}

static inline bool names_type(BindingKind kind) {
    return kind == BINDING_TYPE || kind == BINDING_CLASS || kind == BINDING_ENUM || kind == BINDING_NAMESPACE ||
           kind == BINDING_IMPORT;
}

static inline Binding *lookup(const Binder *b, const Atom *name, bool is_type) {
    Binding *binding = *stack_of(b, name);
    while (binding && (is_type ? !names_type(binding->kind) : binding->kind == BINDING_TYPE)) binding = binding->hidden;
    return binding;
}

#endif
