// The search for uses, which uses.c and uses_call.c share.
#ifndef BUNDLE_LINK_USES_H
#define BUNDLE_LINK_USES_H

#include "bundle/link/link.h"

typedef struct {
    Link *link;
    Vec(const Node *) work;
    Map places, namespace_uses;
    Vec(const Node *) escaped_functions;
} UseSearch;

static inline Use at_least(Use use, Use least) {
    return use > least ? use : least;
}

// These raise a use, and leave what follows from that to the work list. A node or a module may be NULL.
void use_node(UseSearch *s, const Node *node, Use use);
void use_list(UseSearch *s, const Node *first, Use use);
void use_place(UseSearch *s, const void *key, Use use); // a binding, or a function for its results
void use_namespace(UseSearch *s, Module *module, Use use);

void bind_source(UseSearch *s, const Node *pattern, const Node *source);
void visit_call(UseSearch *s, const Node *call, Use use);

#endif
