// What the spelling of a call shows before it is evaluated.
#ifndef EVAL_SPELLING_H
#define EVAL_SPELLING_H

#include "eval/evaluator.h"

bool is_call(const Node *node);            // or a tagged template; the node may be NULL
const Atom *own_name(const Node *node);    // of a declaration, an assignment or a property; or NULL
const Atom *callee_name(const Node *call); // before it was imported, destructured or bound; or NULL

// Of `shell(…)(body)`, where the shell may have been given a name, here or in another file of the project.
const Atom *shell_name(Eval *e, const Node *call);
bool is_entry_function(Eval *e, const Node *value);

// That of the nearest variable, property or function around the call.
const Atom *root_name(Eval *e, const Node *call, const char *fallback);
const Node *with_settings(const Node *call); // and the `.$name(…)` that may follow it

#endif
