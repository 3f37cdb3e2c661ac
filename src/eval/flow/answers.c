// Solves the graph at the first question, and answers from it.
#include "eval/flow/graph.h"

#include <stdlib.h>

// In the table of writes a site is a number. These come first.
enum {
    FIRST_CROWD = 1,                      // one for each kind
    ANYWHERE = FIRST_CROWD + THING_KINDS, // every write in the project, wherever it may land
    ESCAPED,
    ESCAPED_LISTS,
    ESCAPED_KEYED, // maps, sets and typed arrays
    ESCAPED_VECTORS,
    ESCAPED_PROTOTYPES,
    NO_SITE,
    FIRST_SITE
};

Flow *flow_new(Context *context, Loader *loader, Module *const *project, uint32_t count) {
    Flow *flow = arena_new(&context->arena, Flow);
    *flow = (Flow){context, &context->arena, {.heap = &context->heap}, loader, .queue_end = &flow->queue};
    for (uint32_t i = 0; i < count; i++) flow_add_module(flow, project[i]);
    return flow;
}

static uint32_t site_number(const Node *site) {
    return site ? FIRST_SITE + site->serial * 2 : NO_SITE;
}

// A class is the site of both its statics and its prototype.
static uint32_t number_of(const Thing *thing) {
    if (thing->incoming) return FIRST_CROWD + thing->kind;
    return site_number(thing->site) + (thing->kind == THING_PROTOTYPE);
}

// With no key, all of the site's writes.
static uint64_t write_key(uint32_t site, const Atom *key) {
    return (uint64_t)site << 32 | (key ? key->id : 0);
}

static void file_write(Flow *flow, uint32_t site, const Atom *key, const Node *write) {
    MapValue *slot = map_slot(flow->arena, &flow->writes, write_key(site, key));
    Nodes *writes = slot->pointer = slot->pointer ? slot->pointer : arena_new(flow->arena, Nodes);
    vec_push(flow->arena, writes, write);
}

static void file_change(Flow *flow, uint32_t site, const Atom *key, const Node *write) {
    file_write(flow, site, key, write);
    file_write(flow, site, NULL, write);
}

// Most of these are to the page's own objects, so they are taken to add no property to one of the project's.
static void file_outside_write(Flow *flow, const Atom *key, const Node *write) {
    bool is_element = key == flow->keys.any || key == flow->keys.number || key == flow->keys.every || is_numeric(key);
    file_write(flow, ESCAPED, key, write);
    bool is_place = write->kind == NODE_MEMBER || write->kind == NODE_INDEX;
    if (is_place && is_named_like(write->object, "prototype")) file_write(flow, ESCAPED_PROTOTYPES, key, write);
    if (is_element) file_write(flow, ESCAPED_LISTS, NULL, write);
    if (is_element || (key->length == 1 && strchr("xyzwrgba", key->text[0])))
        file_write(flow, ESCAPED_VECTORS, NULL, write);
    if (key == flow->keys.length) file_change(flow, ESCAPED_LISTS, flow->keys.every, write);
}

// With no thing, the write is only filed as one that exists. Setting an array's length drops elements too.
void flow_record_write(Flow *flow, const Thing *thing, const Atom *key, const Node *write) {
    if (!write) return;
    key = flow_written_key(flow, key, write);
    if (thing && is_outside(thing)) file_outside_write(flow, key, write);
    if (thing && !thing->site && thing->kind != THING_PACKAGE) return;
    uint32_t site = thing ? number_of(thing) : ANYWHERE;
    bool truncates = key == flow->keys.length && (!thing || (thing->site && thing->kind >= THING_ARRAY));
    file_change(flow, site, truncates ? flow->keys.every : key, write);
}

void flow_record_outside_change(Flow *flow, bool is_keyed, const Atom *key, const Node *call) {
    file_change(flow, is_keyed ? ESCAPED_KEYED : ESCAPED_LISTS, key, call);
}

// Walking a module can bring up another, such as a JSON file.
static bool settle(Flow *flow) {
    do {
        for (; flow->walked_count < flow->modules.count; flow->walked_count++) {
            Module *module = flow->modules.items[flow->walked_count];
            flow_walk(&(Walk){.flow = flow, .module = module}, module->body);
        }
        if (!flow_propagate(flow)) return false;
    } while (flow->walked_count < flow->modules.count);
    return true;
}

// Code that nothing in the project runs may be run from outside it. A class with no instances gets one, whose site is
// the class. A method with no callers, as every getter is, runs on all that have it.
static void assume_used(Flow *flow, const Callable *callable) {
    if (callable->node->kind != NODE_CLASS) {
        if (!callable->callers.count && !callable->self->things.count) flow_copy(flow, callable->home, callable->self);
    } else if (!callable->self->things.count) {
        Thing *class = flow_thing(flow, callable->node, THING_CLASS);
        Thing *instance =
            flow_heir(flow, callable->node, THING_INSTANCE, flow_field(flow, class, flow->keys.prototype));
        flow_invoke(flow, NULL, class->alone, instance->alone, NULL, 0);
    }
}

static void let_escape(Flow *flow) {
    for (uint32_t i = 0; flow->loads_any_module && i < flow->modules.count; i++)
        flow_copy(flow, flow_thing(flow, flow->modules.items[i]->body, THING_MODULE)->alone, flow->escaped);
    flow_follow_escapes(flow);
    for (uint32_t i = 0; i < flow->calls.count; i++) {
        const Call *call = flow->calls.items[i];
        const Node *callee = call->node->callee;
        if ((call->calls_outside || call->outside_kinds & ~(1u << THING_NATIVE)) && callee &&
            callee->kind == NODE_MEMBER)
            flow_call_escaped(flow, callee->name);
    }
}

// One assumption at a time, since each may make the next needless.
static bool solve_all(Flow *flow) {
    bool has_budget = settle(flow);
    for (int classes = 1; classes >= 0; classes--) {
        for (uint32_t i = 0; has_budget && i < flow->callables.count; i++) {
            if ((flow->callables.items[i]->node->kind == NODE_CLASS) == classes)
                assume_used(flow, flow->callables.items[i]);
            has_budget = settle(flow);
        }
    }
    for (uint32_t i = 0; has_budget && i < flow->calls.count; i++) {
        Call *call = flow->calls.items[i];
        if (!call->is_resolved) flow_call_outside(flow, call, flow_thing(flow, NULL, THING_PLATFORM));
        has_budget = settle(flow);
    }
    if (has_budget) let_escape(flow);
    return has_budget && settle(flow);
}

static void solve(Flow *flow) {
    if (flow->is_solved) return;
    Context *context = flow->context;
    flow->keys = (Keys){
        intern_text(context, "[[any]]"),    intern_text(context, "[[number]]"), intern_text(context, "[[every]]"),
        intern_text(context, "[[callee]]"), intern_text(context, "length"),     intern_text(context, "prototype"),
        intern_text(context, "__proto__"),  intern_text(context, "0"),          intern_text(context, "1")};
    flow->outside = flow_new_thing(flow, NULL, THING_PLATFORM);
    flow->thrown = flow_cell(flow);
    flow->escaped = flow_cell(flow);
    flow->escaped_instances = flow_cell(flow);
    flow->escaped->is_exact = flow->escaped_instances->is_exact = true;
    flow_list_methods(flow);
    flow->is_solved = true;
    flow->is_cut_short = !solve_all(flow);
    arena_free(&flow->solving);
}

static int compare_nodes(const void *a, const void *b) {
    const Node *x = *(const Node *const *)a, *y = *(const Node *const *)b;
    if (x->span.start != y->span.start) return x->span.start < y->span.start ? -1 : 1;
    return x->serial > y->serial ? -1 : x->serial < y->serial; // the inner one runs first
}

static Nodes in_order(Nodes nodes) {
    if (nodes.count > 1) qsort(nodes.items, nodes.count, sizeof *nodes.items, compare_nodes);
    uint32_t count = 0;
    for (uint32_t i = 0; i < nodes.count; i++)
        if (!count || nodes.items[i] != nodes.items[count - 1]) nodes.items[count++] = nodes.items[i];
    nodes.count = count;
    return nodes;
}

static void add_all(Flow *flow, Nodes *to, const Nodes *from) {
    for (uint32_t i = 0; from && i < from->count; i++) vec_push(flow->arena, to, from->items[i]);
}

static const Nodes *filed(const Flow *flow, uint32_t site, const Atom *key) {
    const MapValue *slot = map_find(&flow->writes, write_key(site, key));
    return slot ? slot->pointer : NULL;
}

static void gather_writes(Flow *flow, Nodes *writes, uint32_t site, const Atom *key) {
    add_all(flow, writes, filed(flow, site, key));
    if (key) add_all(flow, writes, filed(flow, site, flow->keys.every));
    if (key && key != flow->keys.length) add_all(flow, writes, filed(flow, site, flow->keys.any));
    if (key && is_numeric(key)) add_all(flow, writes, filed(flow, site, flow->keys.number));
}

// The sites under which a site's writes are filed. If the budget ran out, any write with the right key may be one.
static uint32_t sites_of(const Flow *flow, const Node *site, uint32_t *sites) {
    uint32_t count = 0;
    if (filed(flow, site_number(site), NULL)) sites[count++] = site_number(site);
    bool has_escaped = false, is_list = false, is_vector = false;
    for (const Thing *thing = site ? flow_things_at(flow, site) : NULL; thing; thing = thing->sibling) {
        ThingKind kind = thing->kind;
        if (kind == THING_PROTOTYPE) continue;
        if (thing->crowd) sites[count++] = FIRST_CROWD + kind;
        has_escaped |= thing->has_escaped || (thing->crowd && thing->crowd->has_escaped);
        is_list |= kind >= THING_ARRAY && kind != THING_NATIVE;
        is_vector |= kind == THING_NATIVE;
    }
    if (has_escaped) sites[count++] = ESCAPED;
    if (has_escaped && is_vector) sites[count++] = ESCAPED_VECTORS;
    if (has_escaped && is_list) sites[count++] = ESCAPED_LISTS;
    if (has_escaped && is_list && site->kind == NODE_NEW) sites[count++] = ESCAPED_KEYED;
    if (flow->is_cut_short) sites[count++] = ANYWHERE;
    return count;
}

static void note_escape(Flow *flow) {
    map_slot(flow->arena, &flow->known, write_key(ESCAPED, NULL));
}

// Keys that no write names all have the same answer, as most indices of a long array do.
static const Atom *representative_key(const Flow *flow, const uint32_t *sites, uint32_t count, const Atom *key) {
    for (uint32_t i = 0; i < count; i++)
        if (filed(flow, sites[i], key)) return key;
    if (!key || key == flow->keys.length) return key;
    return is_numeric(key) ? flow->keys.number : flow->keys.any;
}

static Nodes writes_under(Flow *flow, uint32_t asked, const uint32_t *sites, uint32_t count, const Atom *key) {
    if (!count) return (Nodes){0};
    for (uint32_t i = 0; i < count; i++)
        if (sites[i] == ESCAPED || sites[i] == ESCAPED_PROTOTYPES || sites[i] == ANYWHERE) note_escape(flow);
    key = representative_key(flow, sites, count, key);
    MapValue *known = map_slot(flow->arena, &flow->known, write_key(sites[0] == ANYWHERE ? ANYWHERE : asked, key));
    if (!known->pointer) {
        Nodes writes = {0};
        for (uint32_t i = 0; i < count; i++) gather_writes(flow, &writes, sites[i], key);
        writes = in_order(writes);
        known->pointer = arena_copy(flow->arena, &writes, sizeof writes);
    }
    return *(const Nodes *)known->pointer;
}

Nodes flow_writes(Flow *flow, const Node *site, const Atom *key) {
    solve(flow);
    uint32_t sites[FIRST_SITE];
    return writes_under(flow, site_number(site), sites, sites_of(flow, site, sites), key);
}

Nodes flow_prototype_writes(Flow *flow, const Node *class, const Atom *key) {
    solve(flow);
    const Thing *prototype = flow_find_thing(flow, class, THING_PROTOTYPE);
    if (!prototype) return (Nodes){0};
    uint32_t sites[FIRST_SITE] = {number_of(prototype)}, count = 1;
    if (prototype->crowd) sites[count++] = number_of(prototype->crowd);
    if (flow_find_thing(flow, class, THING_CLASS)->has_escaped) sites[count++] = ESCAPED_PROTOTYPES;
    if (flow->is_cut_short) sites[count++] = ANYWHERE;
    return writes_under(flow, sites[0], sites, count, key);
}

bool flow_runs_on_heirs(Flow *flow, const Node *method) {
    solve(flow);
    const Thing *function = flow_find_thing(flow, method, THING_FUNCTION);
    for (uint32_t i = 0; function && i < function->callable->self->things.count; i++) {
        const Thing *receiver = function->callable->self->things.items[i];
        if (receiver->kind == THING_OBJECT && !receiver->incoming && receiver->inherits &&
            receiver->site->kind == NODE_CALL)
            return true;
    }
    return false;
}

static bool holds_own_thing(const Cell *cell) {
    for (uint32_t i = 0; i < cell->things.count; i++)
        if (!is_foreign(cell->things.items[i])) return true;
    return false;
}

// Another file could make more escape: by calling a method of an instance that has, or by catching what is thrown.
bool flow_has_judged_escaped(Flow *flow) {
    return flow->is_solved && (map_find(&flow->known, write_key(ESCAPED, NULL)) ||
                               holds_own_thing(flow->escaped_instances) || holds_own_thing(flow->thrown));
}

static const Map *held_by(Flow *flow, const Binding *variable) {
    Map *sites = map_get(&flow->held, variable), seen = {0};
    if (sites) return sites;
    map_put(flow->arena, &flow->held, variable, sites = arena_new(flow->arena, Map));
    Vec(const Cell *) cells = {0};
    vec_push(flow->arena, &cells, map_get(&flow->variables, variable));
    while (cells.count) {
        const Cell *cell = cells.items[--cells.count];
        for (uint32_t i = 0; cell && i < cell->things.count; i++) {
            const Thing *thing = cell->things.items[i];
            if (!thing->site || map_slot(flow->arena, &seen, key_of(thing))->number++) continue;
            map_put(flow->arena, sites, thing->incoming ? (const void *)thing : thing->site, thing);
            for (uint32_t j = 0; j < thing->fields.count; j++) vec_push(flow->arena, &cells, thing->fields.items[j]);
        }
    }
    return sites;
}

bool flow_may_hold(Flow *flow, const Binding *variable, const Node *site) {
    solve(flow);
    const Map *sites = held_by(flow, variable);
    for (const Thing *thing = flow_things_at(flow, site); thing; thing = thing->sibling)
        if (thing->crowd && map_get(sites, thing->crowd)) return true;
    return flow->is_cut_short || map_get(sites, site);
}

// A constructor is run by the `new`s that made its instances, those of derived classes included.
Nodes flow_callers(Flow *flow, const Node *function) {
    solve(flow);
    Nodes callers = {0};
    const Thing *thing = flow_find_thing(flow, function, function->kind == NODE_CLASS ? THING_CLASS : THING_FUNCTION);
    if (!thing) return callers;
    if (thing->has_escaped || (thing->crowd && thing->crowd->has_escaped)) note_escape(flow);
    add_all(flow, &callers, &thing->callable->callers);
    if (thing->crowd) add_all(flow, &callers, &thing->crowd->callable->callers);
    const Cell *instances = thing->callable->self;
    for (uint32_t i = 0; thing->kind == THING_CLASS && i < instances->things.count; i++) {
        const Node *site = instances->things.items[i]->site;
        if (!instances->things.items[i]->incoming && site && (site->kind == NODE_NEW || site->kind == NODE_JSX))
            vec_push(flow->arena, &callers, site);
    }
    return in_order(callers);
}
