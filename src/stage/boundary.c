// A candidate is two points of a flow network, "needed" and "computed" in the later stage:
//
//     what cannot move ──∞──▶ needed ──price × size──▶ computed ──∞──▶ needed, for each operand
//                                                          └──cost──▶ drain
//
// All that the flow can still reach at its maximum is needed or computed. So the cut pays once for each value that
// crosses and once for each that stays, and a cheap value may be computed on both sides.
#include "stage/boundary.h"

#define UNLIMITED ((uint64_t)1 << 60)

enum { MOST_WEIGHED_LOOPS = 4, MOST_WEIGHED_BRANCHES = 2 };

typedef struct Point Point;

typedef struct Pipe {
    Point *to;
    uint64_t room;
    struct Pipe *back, *next;
} Pipe;

struct Point {
    Pipe *pipes;
    uint64_t drain;
    Pipe *way_in;    // in the last search that came here
    uint32_t search; // the number of that search
    bool is_reached; // for good: no drain is left beyond it
};

typedef struct {
    Arena *arena;
    Point *points;
    Vec(Point *) queue;
    uint32_t searches;
} Network;

// ---- Maximum flow

static void connect(Network *network, Point *from, Point *to, uint64_t room) {
    Pipe *pipes = arena_array(network->arena, Pipe, 2);
    pipes[0] = (Pipe){to, room, &pipes[1], from->pipes};
    pipes[1] = (Pipe){from, 0, &pipes[0], to->pipes};
    from->pipes = &pipes[0];
    to->pipes = &pipes[1];
}

static void enqueue(Network *network, Point *point, Pipe *way_in) {
    if (point->is_reached || point->search == network->searches) return;
    point->search = network->searches;
    point->way_in = way_in;
    vec_push(network->arena, &network->queue, point);
}

// Breadth first. Nearly every point has a drain, so searches are short until the last one.
static Point *nearest_drain(Network *network, Point *start) {
    network->searches++;
    network->queue.count = 0;
    enqueue(network, start, NULL);
    for (uint32_t i = 0; i < network->queue.count; i++) {
        Point *point = network->queue.items[i];
        if (point->drain) return point;
        for (Pipe *pipe = point->pipes; pipe; pipe = pipe->next)
            if (pipe->room) enqueue(network, pipe->to, pipe);
    }
    return NULL;
}

static void push_flow(Point *end) {
    uint64_t flow = end->drain;
    for (Pipe *pipe = end->way_in; pipe; pipe = pipe->back->to->way_in)
        if (pipe->room < flow) flow = pipe->room;
    end->drain -= flow;
    for (Pipe *pipe = end->way_in; pipe; pipe = pipe->back->to->way_in) {
        pipe->room -= flow;
        pipe->back->room += flow;
    }
}

static void saturate(Network *network, Point *start) {
    for (Point *end; (end = nearest_drain(network, start));) push_flow(end);
    for (uint32_t i = 0; i < network->queue.count; i++) network->queue.items[i]->is_reached = true;
}

// ---- Candidates

static Point *needed(const Network *network, const Candidate *candidate) {
    return &network->points[2 * candidate->id];
}

static Point *computed(const Network *network, const Candidate *candidate) {
    return &network->points[2 * candidate->id + 1];
}

// The extra 1 breaks ties: nothing moves for nothing.
static void add_to_network(Network *network, const Candidate *candidate, uint64_t price) {
    uint64_t crossing = candidate->size ? price * candidate->size + !candidate->is_given : UNLIMITED;
    connect(network, needed(network, candidate), computed(network, candidate), crossing);
    computed(network, candidate)->drain = candidate->is_given ? UNLIMITED : candidate->cost;
    for (uint32_t i = 0; i < candidate->needs.count; i++)
        connect(network, computed(network, candidate), needed(network, candidate->needs.items[i]), UNLIMITED);
}

void boundary_cut(Boundary *boundary, uint64_t price) {
    Arena *scratch = &boundary->placement->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    Candidate **candidates = boundary->candidates.items;
    uint32_t count = boundary->candidates.count;
    Network network = {.arena = scratch, .points = arena_array(scratch, Point, 2 * count)};
    for (uint32_t i = 0; i < count; i++)
        if (candidates[i]->is_live) add_to_network(&network, candidates[i], price);
    for (uint32_t i = 0; i < count; i++)
        if (candidates[i]->is_wanted) saturate(&network, needed(&network, candidates[i]));
    for (uint32_t i = 0; i < count; i++) {
        candidates[i]->stays = computed(&network, candidates[i])->is_reached;
        candidates[i]->crosses = needed(&network, candidates[i])->is_reached && !candidates[i]->stays;
    }
    arena_rewind(scratch, mark);
}

Candidate *boundary_add(Boundary *boundary, Node *node) {
    Arena *arena = &boundary->placement->arena;
    Candidate *candidate = arena_new(arena, Candidate);
    candidate->node = node;
    candidate->id = boundary->candidates.count;
    candidate->size = node_can_cross(node) ? node->inst->type->scalar_count : 0;
    vec_push(arena, &boundary->candidates, candidate);
    return node->candidate = candidate;
}

// Each loop is taken to run four times. Every fragment pays for a varying, so against one, an arm of a branch that
// differs between fragments is taken to run for half of them.
static uint64_t weighted_cost(const Graph *graph, const Node *node) {
    uint32_t most_branches = fits_cpu(node->origins) ? 0 : MOST_WEIGHED_BRANCHES;
    uint32_t loops = node->depth < MOST_WEIGHED_LOOPS ? node->depth : MOST_WEIGHED_LOOPS, branches = 0;
    for (const IrInst *region = maker_of(node->inst)->block->owner; region && branches < most_branches;
         region = region->block->owner)
        branches += region->op != OP_LOOP && region->count &&
                    origins_of(graph, region->operands[0]) & (FROM_INTERPOLATED | IS_LATE);
    return ((uint64_t)cost_of(graph->placement, node->inst) * ONE_ADDITION << 2 * loops) >> branches;
}

static bool link_node(void *user, Node *node) {
    const Graph *graph = user;
    Candidate *candidate = node->candidate;
    if (node->is_live) return false;
    node->is_live = true;
    if (candidate) {
        candidate->is_live = true;
        if (candidate->is_given) return false;
        candidate->cost += weighted_cost(graph, node);
    }
    for (Edge *need = node->needs; need; need = need->next) {
        if (candidate)
            vec_push(&graph->placement->arena, &candidate->needs, need->node->candidate);
        else if (need->node->candidate)
            need->node->candidate->is_wanted = true;
    }
    return true;
}

void link_candidates(const Graph *graph) {
    for (uint32_t i = 0; i < graph->effects.count; i++)
        graph_walk(graph, graph->effects.items[i], link_node, (void *)graph);
}

uint64_t boundary_saving(const Boundary *boundary) {
    uint64_t saving = 0;
    for (uint32_t i = 0; i < boundary->candidates.count; i++)
        if (!boundary->candidates.items[i]->stays) saving += boundary->candidates.items[i]->cost;
    return saving;
}
