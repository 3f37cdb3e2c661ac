// Chooses which of the values that may move to an earlier stage cross from it, as a minimum cut.
#ifndef STAGE_BOUNDARY_H
#define STAGE_BOUNDARY_H

#include "stage/graph.h"

// Costs and prices are in sixteenths of an addition.
enum { ONE_ADDITION = 16 };

// A value that the earlier stage could compute. Equal values may share one.
struct Candidate {
    Node *node;
    uint32_t id;
    uint64_t cost;  // of computing it in the later stage
    uint32_t size;  // in components; 0 if it cannot cross
    bool is_given;  // the later stage cannot compute it
    bool is_wanted; // by something that cannot move
    bool is_live;
    bool stays, crosses; // the outcome. With neither, the later stage no longer needs it
    Vec(Candidate *) needs;
};

typedef struct {
    Placement *placement;
    Vec(Candidate *) candidates;
} Boundary;

// Gives the node a new candidate, which can cross if the node can.
Candidate *boundary_add(Boundary *boundary, Node *node);

// Once a graph's candidates are added, finds those in use and what they need.
void link_candidates(const Graph *graph);

// Minimises the cost of what stays plus `price` for each component that crosses. May be called again.
void boundary_cut(Boundary *boundary, uint64_t price);

// The cost of all that need not stay.
uint64_t boundary_saving(const Boundary *boundary);

// ---- raise_vertex.c

// What raising would save in a function whose parameters were varyings, after paying for new ones, in additions.
uint64_t vertex_saving(const Graph *graph);

#endif
