// Where objects and functions can flow in the project's files: what may be written, and who may call what.
//
// An object is known by its *site*, the node that makes it: a literal, a `new`, a class (for its statics), or a
// call or operator whose callee is not in the project. The last kind stands for all that lies inside its result
// too, and the NULL site likewise for all that packages export. A rest element's site is its NODE_SPREAD, and a class
// that the project never constructs is also the site of its instances.
//
// Answers may say too much, but never too little about the project's own code. Code outside it is assumed to write
// nothing but out parameters (flow/out_parameters.c), though it may hand an object back (flow/escape.c). If a program
// exhausts the analysis, every write with the right key counts, and a function's callers are those found so far.
#ifndef EVAL_FLOW_H
#define EVAL_FLOW_H

#include "eval/syntax.h"
#include "ts/loader.h"

typedef struct Flow Flow;

// Does no work until it is asked something.
Flow *flow_new(Context *context, Loader *loader, Module *const *project, uint32_t count);

// What may write that property of the site's objects, in source order: assigned members and indices, and calls such
// as `push` and `Object.assign`. An element's key is its index as text; a write at an unknown index counts for every
// key but `length`, or for every index if it is sure to be a number. With a NULL key, writes to any property. A GPU
// function writes only if host code calls it.
Nodes flow_writes(Flow *flow, const Node *site, const Atom *key);

// The same for a class's prototype. A decorator's write is the class or the member that it stands on.
Nodes flow_prototype_writes(Flow *flow, const Node *class, const Atom *key);

// Whether a method's `this` may be an object that `Object.create` made.
bool flow_runs_on_heirs(Flow *flow, const Node *method);

// Whether an answer so far was about something that may have escaped, which any other file of the app might write or
// call.
bool flow_has_judged_escaped(Flow *flow);

// Whether one of the site's objects may be the variable's value, or lie anywhere inside it.
bool flow_may_hold(Flow *flow, const Binding *variable, const Node *site);

// The calls, `new`s and JSX elements that may run the function, or that hand it to code outside the project (as
// `list.map(f)` does), in source order. Give a class for its constructor and field initialisers.
Nodes flow_callers(Flow *flow, const Node *function);

#endif
