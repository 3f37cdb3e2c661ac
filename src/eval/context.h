// What context.c and callers.c share.
#ifndef EVAL_CONTEXT_H
#define EVAL_CONTEXT_H

#include "eval/gpu/gpu.h"

enum { MOST_CONTEXTS = 1024 };

// A call can lie inside the function that it runs, or inside one that this runs. While a function's activations are
// being found, such a caller has no context, but what is defined there still needs a home: it gets a blind one.
typedef enum { FOR_CALLER, FOR_HOME } Purpose;

void add_context(Eval *e, Envs *contexts, Env *env);
const Node *
owner_of(const Node *node); // the function or class of which it is the body, a parameter or a field; or NULL
Envs find_contexts(Eval *e, const Node *node, Purpose purpose);
Envs activations_of(Eval *e, const Node *function, Purpose purpose);

#endif
