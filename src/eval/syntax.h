// Questions that the syntax tree answers without evaluating anything.
#ifndef EVAL_SYNTAX_H
#define EVAL_SYNTAX_H

#include "ts/loader.h"

typedef Vec(const Node *) Nodes;

uint32_t list_length(const Node *first);
uint32_t function_length(const Node *function);

// Where a node stands

const Node *enclosing_function(const Node *node);
const Node *home_function(const Node *node); // looks past callbacks that arrays call at once
const Scope *scope_around(const Node *node);
const Node *jump_target(const Node *jump);
bool is_inside(const Node *node, const Node *outer);
bool is_repeated_in(const Node *node, const Node *function); // by a loop or a callback
bool is_gpu_code(const Node *node);
bool is_result_used(const Node *expression);
bool is_tested(const Node *expression); // for being missing

static inline const Node *without_casts(const Node *node) {
    while (node->kind == NODE_CAST) node = node->operand;
    return node;
}

// The name of a variable, or the last of `a.b.c`; otherwise NULL.
static inline const Atom *last_name(const Node *node) {
    return node->kind == NODE_IDENTIFIER || node->kind == NODE_MEMBER ? node->name : NULL;
}

// Calls

// NULL unless it is the call of a method.
static inline const Atom *method_name(const Node *call) {
    return call->kind == NODE_CALL && call->callee->kind == NODE_MEMBER ? call->callee->name : NULL;
}

ImportSource *import_at(const Module *module, const Node *specifier); // of an `import(…)`; or NULL
bool is_array_call(const Node *call);                                 // by its name, one that runs its callback at once
bool is_array_callback(const Node *function);
bool copies_arguments(const Node *callee); // as `std.*`, `d.*` and `Math.*` do
bool is_literal_for_typegpu(const Node *node);
bool is_direct_eval(const Node *call);
bool may_evaluate_name(const Node *eval, const Atom *name);

// Classes and objects

bool is_constructor(const Node *function);
bool is_constructor_member(const Node *member);
const Node *constructor_of(const Node *class); // or NULL
bool declares_member(const Node *class, const Atom *key);
bool is_field_initialiser(const Node *statement); // `this.x = …;` in a constructor
bool sets_prototype(const Node *item);            // `__proto__: …` in a literal

static inline bool is_private(const Atom *key) {
    return key->text[0] == '#';
}

// Of a write that flow.h lists.
static inline bool is_decoration(const Node *write) {
    return write->kind == NODE_CLASS || write->kind == NODE_PROPERTY;
}

// What a statement or an expression holds

bool jumps_out(const Node *statement); // by a break or a continue
bool only_throws(const Node *statement);
bool goes_on_after_throw(const Node *try);
bool has_return(const Node *statement);
bool returns_value(const Node *statement); // other than `null`
bool waits_before(const Node *function, const Node *at);
bool mentions_reassigned(const Node *expression);

#endif
