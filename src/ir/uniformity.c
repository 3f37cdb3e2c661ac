// The specification's uniformity analysis, on the IR.
//
// Each function becomes a graph whose nodes are values, versions of variables and points of control, with an edge
// from each to what it decides. Sources flow along the edges: real differences between invocations, and the things
// that only a caller knows, which are its own control and the arguments. A collective op that a real difference
// reaches is an error. One that a caller's source reaches becomes a need of the function, checked at each call.
//
// Control after a region is as uniform as before it, unless a jump leaves the region for somewhere further out.
#include "ir/uniformity.h"

#include "ir/uniformity_graph.h"

typedef struct {
    Vec(Need) needs;
    SourceSet result;
    SourceSet *pointees; // by parameter: what a function-space pointer points to afterwards
} Summary;

typedef struct {
    uint32_t variable;
    Node *version;
} Version;

// Where several jumps meet, and the variables that differ among them.
typedef struct {
    uint32_t log_start;
    uint32_t changes_seen; // each jump looks only at what has changed since the one before it
    bool is_reached;
    Vec(Version) joins;
    uint32_t early_count; // of those, how many had changed by the first jump
    Map nodes;            // the same, by variable
} Meeting;

typedef struct {
    uint32_t depth;
    Meeting exit, continuing;
    Vec(Version) heads; // of a loop: the variables that it writes, as each pass starts
} Region;

typedef struct {
    Node *value;
    Node *version; // of a variable, or of what a parameter points to
    Region *region;
    uint32_t stamp; // the last time that a variable was met in a list
} Slot;

typedef struct {
    IrModule *module;
    Arena *arena;
    Summary *summaries; // by IrFunction.id

    const IrFunction *function;
    Slot *slots;           // by IrInst.id
    Vec(Version) log;      // the versions that were replaced, to go back to
    Vec(uint32_t) changes; // each variable that was given a version, or got one back
    Vec(Node *) origins;
    Vec(Need) needs;
    Node *control, *result, **pointees;
    uint32_t depth, reach; // `reach` is the depth of the outermost region that a jump has left
    uint32_t stamp;
} Analysis;

// ---- The graph

static Node *new_node(Analysis *a, const IrInst *inst) {
    Node *node = arena_new(a->arena, Node);
    node->inst = inst;
    return node;
}

static Node *add_source(Analysis *a, Node *node, SourceSet sources) {
    node->own = node->sources = sources;
    if (sources) vec_push(a->arena, &a->origins, node);
    return node;
}

// NULL is a node that is always uniform.
static Node *depend(Analysis *a, Node *to, Node *from) {
    if (!from) return to;
    Edge *edge = arena_take(a->arena, sizeof *edge);
    *edge = (Edge){from, to, from->outputs, to->inputs};
    from->outputs = to->inputs = edge;
    return to;
}

static Node *node_of(const Analysis *a, const IrInst *value) {
    return a->slots[value->id].value;
}

// A value that is stored or passed on here differs if control does.
static Node *hand_over(Analysis *a, Node *to, const IrInst *value) {
    return depend(a, depend(a, to, node_of(a, value)), a->control);
}

static void propagate(Analysis *a) {
    while (a->origins.count) {
        const Node *node = a->origins.items[--a->origins.count];
        for (const Edge *edge = node->outputs; edge; edge = edge->next_out) {
            if (!(node->sources & ~edge->to->sources)) continue;
            edge->to->sources |= node->sources;
            vec_push(a->arena, &a->origins, edge->to);
        }
    }
}

// ---- Variables

// The id of the function's own variable, or of the parameter, that a value points into; otherwise 0.
static uint32_t variable_of(IrInst *value) {
    return value->type->kind == TYPE_POINTER && value->type->pointer.space == SPACE_FUNCTION ? ir_root(value)->id : 0;
}

static void set_version(Analysis *a, uint32_t variable, Node *version) {
    vec_push(a->arena, &a->log, (Version){variable, a->slots[variable].version});
    vec_push(a->arena, &a->changes, variable);
    a->slots[variable].version = version;
}

static void go_back(Analysis *a, uint32_t log_start) {
    while (a->log.count > log_start) {
        Version old = a->log.items[--a->log.count];
        vec_push(a->arena, &a->changes, old.variable);
        a->slots[old.variable].version = old.version;
    }
}

static bool is_first_met(Analysis *a, uint32_t variable) {
    bool is_first = a->slots[variable].stamp != a->stamp;
    a->slots[variable].stamp = a->stamp;
    return is_first;
}

static Meeting meeting_from_here(const Analysis *a) {
    return (Meeting){.log_start = a->log.count, .changes_seen = a->changes.count};
}

static void arrive(Analysis *a, Meeting *meeting) {
    a->stamp++;
    for (; meeting->changes_seen < a->changes.count; meeting->changes_seen++) {
        uint32_t variable = a->changes.items[meeting->changes_seen];
        if (!is_first_met(a, variable)) continue;
        MapValue *join = map_slot(a->arena, &meeting->nodes, variable);
        if (!join->pointer) vec_push(a->arena, &meeting->joins, (Version){variable, join->pointer = new_node(a, NULL)});
        depend(a, join->pointer, a->slots[variable].version);
    }
    if (!meeting->is_reached) meeting->early_count = meeting->joins.count;
    meeting->is_reached = true;
}

static void leave_from(Analysis *a, const Meeting *meeting) {
    go_back(a, meeting->log_start);
    for (uint32_t i = 0; i < meeting->joins.count; i++) {
        Version join = meeting->joins.items[i];
        if (i >= meeting->early_count) depend(a, join.version, a->slots[join.variable].version);
        set_version(a, join.variable, join.version);
    }
}

static void store(Analysis *a, IrInst *pointer, Node *version) {
    uint32_t variable = variable_of(pointer);
    if (!variable) return;
    if (pointer->id != variable) depend(a, depend(a, version, a->slots[variable].version), node_of(a, pointer));
    set_version(a, variable, version);
}

// ---- Ops

static bool can_be_written(const Type *place) {
    if (place->kind == TYPE_TEXTURE) return place->texture.access & ACCESS_WRITE;
    return place->kind == TYPE_POINTER && place->pointer.access & ACCESS_WRITE &&
           place->pointer.space != SPACE_FUNCTION && place->pointer.space != SPACE_HOST;
}

static bool is_same_in_subgroup(Op op) {
    switch (op) {
    case OP_SUBGROUP_ADD:
    case OP_SUBGROUP_ALL:
    case OP_SUBGROUP_AND:
    case OP_SUBGROUP_ANY:
    case OP_SUBGROUP_BALLOT:
    case OP_SUBGROUP_BROADCAST:
    case OP_SUBGROUP_BROADCAST_FIRST:
    case OP_SUBGROUP_MAX:
    case OP_SUBGROUP_MIN:
    case OP_SUBGROUP_MUL:
    case OP_SUBGROUP_OR:
    case OP_SUBGROUP_XOR: return true;
    default: return false;
    }
}

static SourceSet own_sources(const IrInst *inst) {
    if (op_has(inst->op, OP_COMPUTE_ONLY)) return 0;
    if (op_has(inst->op, OP_IS_COLLECTIVE)) return is_same_in_subgroup(inst->op) ? 1 << DIFFERS_IN_GROUP : DIFFERS;
    return op_has(inst->op, OP_READS) && can_be_written(inst->operands[0]->type) ? DIFFERS : 0;
}

static const char *find_filter(const char *const *filters, uint32_t count, const char *rule) {
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(strchr(filters[i], ',') + 1, rule)) return filters[i];
    return NULL;
}

static bool is_enforced(const Analysis *a, Op op) {
    const char *rule = rule_of(op);
    if (!rule) return true;
    const char *filter =
        find_filter(a->function->diagnostic_filters.items, a->function->diagnostic_filters.count, rule);
    if (!filter) filter = find_filter(a->module->diagnostic_filters.items, a->module->diagnostic_filters.count, rule);
    return !filter || str_starts_with(str_of(filter), "error");
}

static void add_need(Analysis *a, const IrInst *inst, const Need *inner, Node *node) {
    uint8_t scope = inner                                  ? inner->scope
                    : op_has(inst->op, OP_NEEDS_SUBGROUPS) ? DIFFERS_IN_SUBGROUP
                                                           : DIFFERS_IN_GROUP;
    if (node) vec_push(a->arena, &a->needs, (Need){inst, inner, node, .scope = scope});
}

static void visit_op(Analysis *a, IrInst *inst) {
    Op op = inst->op;
    Node *node = a->slots[inst->id].value = add_source(a, new_node(a, inst), own_sources(inst));
    for (uint32_t i = 0; i < inst->count; i++) depend(a, node, node_of(a, inst->operands[i]));
    if (op == OP_LOAD) depend(a, node, a->slots[variable_of(inst->operands[0])].version);
    if (!op_has(op, OP_IS_COLLECTIVE) || !is_enforced(a, op)) return;
    add_need(a, inst, NULL, a->control);
    if (op == OP_WORKGROUP_UNIFORM_LOAD || op == OP_SUBGROUP_SHUFFLE_UP || op == OP_SUBGROUP_SHUFFLE_DOWN ||
        op == OP_SUBGROUP_SHUFFLE_XOR)
        add_need(a, inst, NULL, node_of(a, inst->operands[inst->count - 1]));
}

// What one of the callee's sources is at a call.
static Node *argument_node(const Analysis *a, const IrInst *call, uint32_t source) {
    if (source == FROM_CONTROL) return a->control;
    IrInst *argument = call->operands[(source - FROM_PARAMETERS) / 2];
    return (source - FROM_PARAMETERS) % 2 ? a->slots[variable_of(argument)].version : node_of(a, argument);
}

static Node *node_from_call(Analysis *a, const IrInst *call, SourceSet sources) {
    Node *node = add_source(a, new_node(a, call), sources & DIFFERS);
    for (uint32_t source = FROM_CONTROL; sources >> source; source++)
        if (sources >> source & 1) depend(a, node, argument_node(a, call, source));
    return node;
}

static void visit_call(Analysis *a, const IrInst *call) {
    const Summary *callee = &a->summaries[call->callee->id];
    for (uint32_t i = 0; i < callee->needs.count; i++)
        add_need(a, call, &callee->needs.items[i], argument_node(a, call, callee->needs.items[i].source));
    a->slots[call->id].value = node_from_call(a, call, callee->result);
    if (!callee->pointees) return;
    Node **after = arena_array(a->arena, Node *, call->count);
    for (uint32_t i = 0; i < call->count; i++)
        if (variable_of(call->operands[i])) after[i] = node_from_call(a, call, callee->pointees[i] | 1 << FROM_CONTROL);
    for (uint32_t i = 0; i < call->count; i++) store(a, call->operands[i], after[i]);
}

// ---- Control

static void visit_block(Analysis *a, const IrBlock *block);

static void add_receivers(Analysis *a, const IrInsts *receivers) {
    for (uint32_t i = 0; i < receivers->count; i++) a->slots[receivers->items[i]->id].value = new_node(a, NULL);
}

static void hand_over_all(Analysis *a, const IrInsts *receivers, const IrInst *giver) {
    for (uint32_t i = 0; i < giver->count; i++) hand_over(a, node_of(a, receivers->items[i]), giver->operands[i]);
}

static void visit_jump(Analysis *a, const IrInst *jump) {
    Region *region = a->slots[jump->target->id].region;
    hand_over_all(a, ir_jump_receivers(jump), jump);
    if (region->depth < a->reach) a->reach = region->depth;
    if (jump->op != OP_REPEAT) arrive(a, jump->op == OP_EXIT ? &region->exit : &region->continuing);
    for (uint32_t i = 0; jump->op == OP_REPEAT && i < region->heads.count; i++)
        depend(a, region->heads.items[i].version, a->slots[region->heads.items[i].variable].version);
}

static void visit_return(Analysis *a, const IrInst *inst) {
    const IrInsts *parameters = &a->function->body->parameters;
    a->reach = 0;
    if (inst->count) hand_over(a, a->result, inst->operands[0]);
    for (uint32_t i = 0; i < parameters->count; i++)
        depend(a, a->pointees[i], a->slots[parameters->items[i]->id].version);
}

// Gives each variable that the loop may write a version that its end feeds too.
static void join_at_head(Analysis *a, const IrInst *loop, Region *region) {
    a->stamp++;
    for (const IrInst *inst = ir_next(loop), *end = ir_skip(loop); inst != end; inst = ir_next(inst)) {
        for (uint32_t i = 0; op_has(inst->op, OP_WRITES) && i < inst->count; i++) {
            uint32_t variable = variable_of(inst->operands[i]);
            if (!variable || !is_first_met(a, variable)) continue;
            Node *head = depend(a, new_node(a, NULL), a->slots[variable].version);
            vec_push(a->arena, &region->heads, (Version){variable, head});
            set_version(a, variable, head);
        }
    }
}

static void visit_loop(Analysis *a, const IrInst *loop, Region *region, Node *end) {
    const IrBlock *body = ir_block(loop, BLOCK_BODY), *continuing = ir_block(loop, BLOCK_CONTINUING);
    add_receivers(a, &body->parameters);
    add_receivers(a, &continuing->parameters);
    hand_over_all(a, &body->parameters, loop);
    join_at_head(a, loop, region);
    region->continuing = meeting_from_here(a);
    Node *head = a->control = depend(a, new_node(a, NULL), a->control);
    visit_block(a, body);
    if (region->continuing.is_reached) {
        leave_from(a, &region->continuing);
        visit_block(a, continuing);
        depend(a, head, a->control);
    }
    depend(a, end, a->control);
}

static void visit_branches(Analysis *a, const IrInst *inst, Region *region, Node *end) {
    Node *inside = inst->count ? hand_over(a, new_node(a, inst), inst->operands[0]) : a->control;
    for (uint32_t i = 0; i < inst->region->blocks.count; i++) {
        go_back(a, region->exit.log_start);
        a->control = inside;
        visit_block(a, ir_block(inst, i));
        depend(a, end, a->control);
    }
}

static void visit_region(Analysis *a, const IrInst *inst) {
    Region region = {++a->depth, .exit = meeting_from_here(a)};
    Node *before = a->control, *end = new_node(a, NULL);
    uint32_t outer_reach = a->reach;
    a->slots[inst->id].region = &region;
    a->reach = UINT32_MAX;
    add_receivers(a, &inst->region->results);
    (inst->op == OP_LOOP ? visit_loop : visit_branches)(a, inst, &region, end);
    leave_from(a, &region.exit);
    a->slots[inst->id].region = NULL;
    a->control = a->reach < a->depth-- ? end : before;
    if (outer_reach < a->reach) a->reach = outer_reach;
}

static void visit_block(Analysis *a, const IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        if (ir_is_region(inst))
            visit_region(a, inst);
        else if (ir_is_jump(inst))
            visit_jump(a, inst);
        else if (inst->op == OP_RETURN)
            visit_return(a, inst);
        else if (inst->op == OP_CALL)
            visit_call(a, inst);
        else if (inst->op == OP_VAR)
            store(a, inst, inst->count ? hand_over(a, new_node(a, NULL), inst->operands[0]) : a->control);
        else if (inst->op == OP_STORE)
            store(a, inst->operands[0], hand_over(a, new_node(a, NULL), inst->operands[1]));
        else
            visit_op(a, inst);
    }
}

// ---- Functions

static SourceSet input_sources(const IrIo *input) {
    static const char *const UNIFORM[] = {"workgroup_id", "workgroup_index", "num_workgroups", "num_subgroups"};
    for (size_t i = 0; i < COUNT_OF(UNIFORM); i++)
        if (atom_is(input->builtin, UNIFORM[i])) return 0;
    return atom_is(input->builtin, "subgroup_id") ? 1 << DIFFERS_IN_GROUP : DIFFERS;
}

// Parameters past the last bit are taken to be uniform, which can only let more through.
static Node *parameter_node(Analysis *a, const IrInst *parameter, bool is_pointee) {
    const IrEntry *entry = a->function->entry;
    uint32_t source = FROM_PARAMETERS + 2 * parameter->index + is_pointee;
    SourceSet sources = source < SOURCE_COUNT ? (SourceSet)1 << source : 0;
    if (entry) {
        const IrIo *input = &entry->inputs.items[parameter->index];
        sources = entry->stage == STAGE_COMPUTE && atom_is(input->builtin, "subgroup_size") ? 0 : input_sources(input);
    }
    return add_source(a, new_node(a, parameter), sources);
}

static void begin_function(Analysis *a, const IrFunction *function) {
    const IrInsts *parameters = &function->body->parameters;
    a->function = function;
    a->slots = arena_array(a->arena, Slot, function->next_id);
    a->pointees = arena_array(a->arena, Node *, parameters->count);
    a->log.count = a->changes.count = a->needs.count = 0;
    a->control = add_source(a, new_node(a, NULL), 1 << FROM_CONTROL);
    a->result = new_node(a, NULL);
    for (uint32_t i = 0; i < parameters->count; i++) {
        IrInst *parameter = parameters->items[i];
        a->slots[parameter->id].value = parameter_node(a, parameter, false);
        if (variable_of(parameter)) a->slots[parameter->id].version = parameter_node(a, parameter, true);
        a->pointees[i] = new_node(a, NULL);
    }
}

// Keeps one need for each source and scope. Gives one that is already broken, if there is any.
static const Need *summarize(Analysis *a, Summary *summary) {
    uint32_t count = a->function->body->parameters.count;
    summary->result = a->result->sources;
    summary->pointees = arena_array(a->arena, SourceSet, count);
    for (uint32_t i = 0; i < count; i++) summary->pointees[i] = a->pointees[i]->sources;
    SourceSet known[2] = {0};
    for (uint32_t i = 0; i < a->needs.count; i++) {
        Need need = a->needs.items[i];
        if (need.node->sources >> need.scope & 1) return &a->needs.items[i];
        SourceSet fresh = need.node->sources & ~known[need.scope];
        known[need.scope] |= fresh;
        for (need.source = FROM_CONTROL; fresh >> need.source; need.source++)
            if (fresh >> need.source & 1) vec_push(a->arena, &summary->needs, need);
    }
    return NULL;
}

bool ir_check_uniformity(IrModule *module, const IrFunctions *functions) {
    Analysis a = {module, .arena = &module->context->scratch};
    ArenaMark mark = arena_mark(a.arena);
    a.summaries = arena_array(a.arena, Summary, module->functions.count);
    const Need *broken = NULL;
    for (uint32_t i = 0; i < functions->count && !broken; i++) {
        begin_function(&a, functions->items[i]);
        visit_block(&a, a.function->body);
        propagate(&a);
        broken = summarize(&a, &a.summaries[a.function->id]);
    }
    if (broken) report_broken_need(module->context, broken);
    arena_rewind(a.arena, mark);
    return !broken;
}
