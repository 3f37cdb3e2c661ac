// Small questions about the syntax tree, for both of the plugin's steps.
#ifndef BUNDLE_SYNTAX_H
#define BUNDLE_SYNTAX_H

#include "ts/lexer.h"

#define FOR_EACH_CHILD(child, node)                                                                     \
    for (size_t list = 0; (node)->kind != NODE_IDENTIFIER && list < COUNT_OF((node)->children); list++) \
        for (const Node *(child) = (node)->children[list]; (child); (child) = (child)->next)

const Node *without_casts(const Node *node);
const Node *with_casts(const Node *node);
Module *module_around(const Node *node);
bool contains_kind(const Node *node, NodeKind kind);
bool is_method(const Node *function);
bool calls_method(const Node *call, const char *name);
bool lists_externals(const Node *argument); // it is a call's last, and an object literal with plain keys

bool is_path(const Node *node);                 // such as `a.b[c][0]`, which can be evaluated twice
void write_path(Buffer *out, const Node *node); // from the tree, since its text may hold types and edits

static inline bool is_in_word(char byte) {
    return byte & 0x80 || ts_is_name_character((uint32_t)byte);
}

#endif
