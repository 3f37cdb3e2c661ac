// Traces a value back to where one of its origins comes from, and puts that into words.
#ifndef STAGE_CHAIN_H
#define STAGE_CHAIN_H

#include "base/diagnostic.h"
#include "stage/graph.h"

// The nearest node on which `start` depends, itself included, that has one of these origins of its own. May be NULL.
Node *find_source(const Graph *graph, Node *start, Origins origins);

// Such as "the attribute `normal`", for a node that find_source gave.
const char *describe_source(const Graph *graph, const Node *source, Origins origins);

typedef struct {
    Node *source;
    Node **user; // by id: the next node on the way back to the start
} Chain;

// The way to the source. With no origins, it leads to a variable that a loop changes.
Chain find_chain(const Graph *graph, Node *start, Origins origins);

// A note for each named value on the way, from the start to the source.
void add_chain(const Graph *graph, Diagnostic *error, Chain chain, Origins origins);

#endif
