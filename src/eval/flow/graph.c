// Cells, things and fields, and the worklist that brings them to a fixed point.
#include "eval/flow/graph.h"

enum {
    CROWDED_CELL = 16,
    SHARED_CELL = 2, // is crowded enough for a thing that is already in a crowd
    SEARCHED_CELL = 32,
    STEPS_FOR_A_MEMBER = 4, // of a larger cell, which takes memory in a table too
    // Classes and modules join no crowd, so the analysis is still cubic at worst. Most programs take a step or two for
    // each node, but the crowds of a very large one make that sixty.
    FREE_STEPS = 1 << 24,
    STEPS_PER_NODE = 16,
};

Cell *flow_cell(Flow *flow) {
    Cell *cell = arena_take(flow->arena, sizeof *cell);
    *cell = (Cell){.id = ++flow->id_count, .things = {&cell->first, 0, 1}};
    return cell;
}

static void enqueue(Flow *flow, Watcher *watcher) {
    if (watcher->is_queued) return;
    watcher->is_queued = true;
    watcher->next_queued = NULL;
    *flow->queue_end = watcher;
    flow->queue_end = &watcher->next_queued;
}

static bool is_new_member(Flow *flow, const Cell *cell, const Thing *thing) {
    for (uint32_t i = 0; i < cell->things.count && i < SEARCHED_CELL; i++)
        if (cell->things.items[i] == thing) return false;
    if (cell->things.count < SEARCHED_CELL) return true;
    flow->steps += STEPS_FOR_A_MEMBER;
    return !map_slot(&flow->solving, &flow->members, (uint64_t)cell->id << 32 | thing->id)->number++;
}

void flow_add(Flow *flow, Cell *cell, Thing *thing) {
    if (cell->things.count - cell->has_outside >= (thing->crowd ? SHARED_CELL : CROWDED_CELL) && !cell->is_exact)
        thing = flow_join_crowd(flow, thing);
    if (!thing || !is_new_member(flow, cell, thing)) return;
    vec_push(flow->arena, &cell->things, thing);
    cell->has_outside |= thing == flow->outside;
    for (Watcher *watcher = cell->watchers; watcher; watcher = watcher->next, flow->steps++) enqueue(flow, watcher);
}

static uint64_t site_key(const Node *site) {
    return site ? (uint64_t)site->serial + 2 : 1;
}

Thing *flow_things_at(const Flow *flow, const Node *site) {
    const MapValue *known = map_find(&flow->things, site_key(site));
    return known ? known->pointer : NULL;
}

Thing *flow_find_thing(const Flow *flow, const Node *site, ThingKind kind) {
    Thing *thing = flow_things_at(flow, site);
    while (thing && thing->kind != kind) thing = thing->sibling;
    return thing;
}

Thing *flow_new_thing(Flow *flow, const Node *site, ThingKind kind) {
    Thing *thing = arena_new(flow->arena, Thing);
    *thing = (Thing){.kind = kind, .site = site, .alone = flow_cell(flow)};
    thing->id = thing->alone->id;
    thing->alone->is_alone = true;
    thing->alone->things.items[thing->alone->things.count++] = thing;
    return thing;
}

Thing *flow_thing(Flow *flow, const Node *site, ThingKind kind) {
    Thing *thing = flow_find_thing(flow, site, kind);
    if (thing) return thing;
    thing = flow_new_thing(flow, site, kind);
    MapValue *latest = map_slot(flow->arena, &flow->things, site_key(site));
    thing->sibling = latest->pointer;
    return latest->pointer = thing;
}

Thing *flow_heir(Flow *flow, const Node *site, ThingKind kind, Cell *inherited) {
    Thing *thing = flow_thing(flow, site, kind);
    if (!thing->inherits) thing->inherits = flow_cell(flow);
    flow_copy(flow, inherited, thing->inherits);
    return thing;
}

// An array of these elements in an unknown order.
Cell *flow_list(Flow *flow, const Node *site, Cell *elements) {
    Thing *list = flow_thing(flow, site, THING_ARRAY);
    if (elements) flow_copy(flow, elements, flow_field(flow, list, flow->keys.any));
    return list->alone;
}

void flow_watch(Flow *flow, Cell *cell, Watcher watcher) {
    if (!cell) return;
    Watcher *kept = arena_take(&flow->solving, sizeof *kept);
    *kept = watcher;
    kept->watched = cell;
    kept->next = cell->watchers;
    cell->watchers = kept;
    if (cell->things.count) enqueue(flow, kept);
}

static void on_copy(Flow *flow, const Watcher *watcher, Thing *thing) {
    flow_add(flow, watcher->other, thing);
}

void flow_copy(Flow *flow, Cell *from, Cell *to) {
    if (!from || !to || from == to) return;
    if (from->is_alone && !to->things.count)
        flow_add(flow, to, from->first);
    else
        flow_watch(flow, from, (Watcher){.react = on_copy, .other = to});
}

Cell *flow_either(Flow *flow, Cell *a, Cell *b) {
    if (!a || !b) return a ? a : b;
    Cell *both = flow_cell(flow);
    flow_copy(flow, a, both);
    flow_copy(flow, b, both);
    return both;
}

// What is stored in a collection is found under its indices, and not under `length` or `push`.
static bool may_be_unknown_key(const Thing *thing, const Atom *key) {
    bool is_collection = thing->kind >= THING_ARRAY && thing->kind <= THING_MAP;
    return !is_collection || is_numeric(key);
}

static void on_load(Flow *flow, const Watcher *watcher, Thing *thing) {
    flow_copy(flow, flow_field(flow, thing, watcher->key), watcher->other);
}

static uint64_t field_key(const Thing *thing, const Atom *key) {
    return (uint64_t)thing->id << 32 | key->id;
}

// The key under which all of a thing's fields are read. Listing an instance's properties does not give its methods.
static const Atom *gathering_key(const Flow *flow, const Thing *thing) {
    return thing->kind == THING_PROTOTYPE ? flow->keys.callee : flow->keys.every;
}

static void connect_field(Flow *flow, Thing *thing, const Atom *key, Cell *field) {
    if (key == gathering_key(flow, thing)) {
        for (uint32_t i = 0; i < thing->fields.count; i++) flow_copy(flow, thing->fields.items[i], field);
    } else if (key == flow->keys.every || key == flow->keys.callee) {
        flow_copy(flow, flow_field(flow, thing, key == flow->keys.every ? flow->keys.any : flow->keys.every), field);
    } else {
        flow_copy(flow, field, flow_find_field(flow, thing, gathering_key(flow, thing)));
        vec_push(flow->arena, &thing->fields, field);
        if (key == flow->keys.any) return;
        if (may_be_unknown_key(thing, key)) flow_copy(flow, flow_field(flow, thing, flow->keys.any), field);
    }
    flow_watch(flow, thing->inherits, (Watcher){.react = on_load, .other = field, .key = key});
    if (is_foreign(thing)) flow_add(flow, field, thing);
    if (key == flow->keys.proto) flow_copy(flow, thing->inherits, field);
    if (thing->kind == THING_MODULE && key != flow->keys.callee)
        flow_copy(flow, flow_exported(flow, thing->module, key), field);
}

Cell *flow_find_field(const Flow *flow, const Thing *thing, const Atom *key) {
    const MapValue *known = map_find(&flow->fields, field_key(thing, key));
    return known ? known->pointer : NULL;
}

Cell *flow_field(Flow *flow, Thing *thing, const Atom *key) {
    MapValue *slot = map_slot(&flow->solving, &flow->fields, field_key(thing, key));
    if (slot->pointer) return slot->pointer;
    Cell *field = slot->pointer = flow_cell(flow);
    field->key = key;
    connect_field(flow, thing, key, field);
    if (thing->crowd) flow_share_field(flow, thing, field);
    if (thing->incoming) flow_copy(flow, flow_field(flow, thing->incoming, key), field);
    return field;
}

Cell *flow_load(Flow *flow, Cell *objects, const Atom *key) {
    if (!objects) return NULL;
    if (key == flow->keys.any) key = flow->keys.every;
    if (objects->is_alone && is_foreign(objects->first)) return flow_field(flow, objects->first, key);
    Cell *result = flow_cell(flow);
    flow_watch(flow, objects, (Watcher){.react = on_load, .other = result, .key = key});
    return result;
}

Cell *flow_elements(Flow *flow, Cell *lists) {
    return flow_load(flow, lists, flow->keys.every);
}

Cell *flow_with_elements(Flow *flow, Cell *values) {
    return flow_either(flow, values, flow_elements(flow, values));
}

Cell *flow_pair(Flow *flow, const Node *site, Cell *key, Cell *value) {
    Thing *pair = flow_thing(flow, site, THING_PAIR);
    flow_copy(flow, key, flow_field(flow, pair, flow->keys.first));
    flow_copy(flow, value, flow_field(flow, pair, flow->keys.second));
    return pair->alone;
}

// Each member of a foreign crowd would give out, under every name, what is stored in the crowd under an unknown key,
// and the page's elements are in one crowd with the typed arrays. So that escapes instead, and they give out the
// outside.
void flow_keep(Flow *flow, Thing *thing, const Atom *key, Cell *value) {
    if (!value) return;
    if (key == flow->keys.every) key = flow->keys.any;
    if (thing->incoming && is_foreign(thing) && key == flow->keys.any) {
        flow_copy(flow, value, flow->escaped);
        value = flow_outside(flow);
    }
    flow_copy(flow, value, flow_field(flow, thing->incoming ? thing->incoming : thing, key));
}

// All globals are one thing, and so are the exports of all packages, and TypeGPU's. What such a thing keeps reaches
// every use of them, so it keeps only what is stored in it by name. The rest escapes, which is enough to find writes.
static bool keeps_store(const Flow *flow, const Watcher *store, const Thing *thing) {
    bool has_name = store->key != flow->keys.any && store->key != flow->keys.every;
    if (thing->holds_numbers && store->node) return has_name;
    if (thing->site || !is_foreign(thing)) return true;
    return thing != flow->outside && (store->watched == thing->alone || (has_name && thing->kind == THING_PLATFORM));
}

static void on_store(Flow *flow, const Watcher *watcher, Thing *thing) {
    const Atom *key = watcher->key, *setter_key = map_get(&flow->setter_keys, key);
    bool is_shifted = flow->has_views && thing->site && thing->kind == THING_PLATFORM && is_numeric(key);
    flow_record_write(flow, thing, is_shifted ? flow->keys.any : key, watcher->node);
    if (keeps_store(flow, watcher, thing)) flow_keep(flow, thing, key, watcher->other);
    if (watcher->node && is_foreign(thing) && thing->kind != THING_NATIVE)
        flow_copy(flow, watcher->other, flow->escaped);
    if (!setter_key || (is_foreign(thing) && !is_outside(thing))) return;
    Cell *setters =
        is_outside(thing) ? flow_load(flow, flow->escaped, setter_key) : flow_field(flow, thing, setter_key);
    flow_invoke(flow, NULL, setters, thing->alone, &watcher->other, 1);
}

// A new prototype may bring any property.
void flow_store(Flow *flow, Cell *objects, const Atom *key, Cell *value, const Node *write) {
    if (key == flow->keys.proto) {
        key = flow->keys.every;
        value = flow_load(flow, value, flow->keys.callee);
    }
    map_put(flow->arena, &flow->own_keys, key, key);
    flow_record_write(flow, NULL, key, write);
    flow_watch(flow, objects, (Watcher){.react = on_store, .other = value, .key = key, .node = write});
}

bool flow_propagate(Flow *flow) {
    uint64_t budget = FREE_STEPS + (uint64_t)STEPS_PER_NODE * loader_node_count(flow->loader);
    while (flow->queue && flow->steps < budget) {
        Watcher *watcher = flow->queue;
        flow->queue = watcher->next_queued;
        if (!flow->queue) flow->queue_end = &flow->queue;
        for (; watcher->seen < watcher->watched->things.count; flow->steps++)
            watcher->react(flow, watcher, watcher->watched->things.items[watcher->seen++]);
        watcher->is_queued = false;
    }
    return !flow->queue;
}
