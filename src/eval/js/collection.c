// `Map` and `Set`. One that the app changes after construction is unknown as a whole.
#include "eval/gpu/gpu.h"

static uint32_t entry_size(const Object *collection) {
    return collection->kind == OBJECT_MAP ? 2 : 1;
}

static bool is_known(Eval *e, Object *collection) {
    Host *changing = changing_property(e, collection, NULL);
    if (changing) fail_expecting(e, host_value(changing), "what this holds", "");
    return !changing;
}

// The place of the key among the items, or their count if it is not there.
static bool find_key(Eval *e, Object *collection, Value key, uint32_t *place) {
    if (!is_static(key) && !collection->is_cache) {
        fail_expecting(e, key, "this key", "a constant");
        return false;
    }
    for (*place = 0; *place < collection->items.count && !same_key(collection->items.items[*place], key);)
        *place += entry_size(collection);
    e->steps += *place / 8;
    return is_known(e, collection);
}

static bool insert(Eval *e, Object *collection, Value key, Value value) {
    uint32_t place;
    if (!find_key(e, collection, key, &place)) return false;
    while (collection->items.count < place + entry_size(collection)) vec_push(e->arena, &collection->items, key);
    if (collection->kind == OBJECT_MAP) collection->items.items[place + 1] = value;
    return true;
}

Value new_collection(Call *call) {
    Eval *e = call->e;
    Object *collection = new_own_object(e, (ObjectKind)call->variant);
    Values entries = {0};
    if (!is_nullish(argument(call, 0)) && !list_items(e, argument(call, 0), &entries)) return failure(e);
    for (uint32_t i = 0; i < entries.count; i++) {
        Value key = collection->kind == OBJECT_MAP ? get_index(e, entries.items[i], number_value(0)) : entries.items[i];
        if (!insert(e, collection, key,
                    collection->kind == OBJECT_MAP ? get_index(e, entries.items[i], number_value(1)) : key))
            return failure(e);
    }
    Object *result = new_object(e, collection->kind);
    result->items = collection->items;
    return object_value(result);
}

// What a cache holds would depend on the order of the calls if it kept the largest.
static bool compares_order(const Node *test) {
    if (test->kind == NODE_UNARY) return compares_order(test->operand);
    if (test->kind != NODE_BINARY) return false;
    return (test->op >= JS_LESS && test->op <= JS_GREATER_EQUAL) || compares_order(test->right) ||
           compares_order(test->left);
}

static bool follows_early_return(const Node *write) {
    const Node *body = enclosing_function(write)->body;
    for (const Node *statement = body->kind == NODE_BLOCK ? body->items : NULL; statement; statement = statement->next)
        if (statement->kind == NODE_IF && statement->span.end <= write->span.start && has_return(statement) &&
            !compares_order(statement->test))
            return true;
    return false;
}

// A map that only this function fills, and only when it finds nothing there, holds what the function would make again.
static bool is_own_cache(Eval *e, Object *collection) {
    const Host *changing = e->now.is_settling ? changing_property(e, collection, NULL) : NULL;
    const Node *function = enclosing_function(e->now.at);
    for (uint32_t i = 0; changing && i < changing->writes.count; i++) {
        const Node *write = changing->writes.items[i];
        if (enclosing_function(write) != function || !function) return false;
        while (write != function && write->kind != NODE_IF) write = write->parent;
        if (write == function ? !follows_early_return(changing->writes.items[i]) : compares_order(write->test))
            return false;
    }
    return changing;
}

// Each program finds such a cache as it was made, and then what its own calls have put there.
static Object *collection_of(Call *call) {
    Eval *e = call->e;
    Object *collection = call->receiver.object;
    if (!is_own_cache(e, collection)) return collection;
    Map *caches = &e->program->caches;
    Object *cache = map_get(caches, collection);
    if (cache) return cache;
    map_put(e->arena, caches, collection, cache = new_own_object(e, collection->kind));
    cache->is_cache = true;
    for (uint32_t i = 0; i < collection->items.count; i++)
        vec_push(e->arena, &cache->items, collection->items.items[i]);
    return cache;
}

static Value refuse_change(Eval *e) {
    return fail(e, "fill it outside the GPU function", "GPU code cannot change a collection");
}

static Value add(Call *call) {
    if (call->e->now.gpu) return refuse_change(call->e);
    return insert(call->e, collection_of(call), argument(call, 0), argument(call, 1)) ? call->receiver
                                                                                      : failure(call->e);
}

static Value remove_key(Call *call) {
    Eval *e = call->e;
    if (e->now.gpu) return refuse_change(e);
    Values *items = &call->receiver.object->items;
    uint32_t place, size = entry_size(call->receiver.object);
    if (!find_key(e, call->receiver.object, argument(call, 0), &place)) return failure(e);
    if (place == items->count) return boolean_value(false);
    items->count -= size;
    memmove(items->items + place, items->items + place + size, (items->count - place) * sizeof(Value));
    return boolean_value(true);
}

static Value decide_entry(Eval *e, const Object *map, const Host *key) {
    uint32_t count = map->items.count / 2;
    Key *keys = arena_array(e->arena, Key, count);
    for (size_t i = 0; i < count; i++) keys[i] = key_from(e, map->items.items[2 * i]);
    uint32_t choice = decide_key(e, key, keys, count, is_doubted(e, e->now.at));
    return choice < count ? presume(e, e->now.at, map->items.items[2 * choice + 1]) : UNDEFINED;
}

static Value look_up(Call *call) {
    Eval *e = call->e;
    Object *collection = collection_of(call);
    Value key = static_argument(call, 0);
    uint32_t place, count = collection->items.count;
    if (key.kind == VALUE_HOST && call->variant && e->now.is_settling && count && !collection->is_cache &&
        is_known(e, collection))
        return decide_entry(e, collection, key.host);
    if (!find_key(e, collection, key, &place)) return failure(e);
    if (!call->variant) return boolean_value(place < count);
    return place < count ? collection->items.items[place + 1] : UNDEFINED;
}

static bool list_as(Eval *e, Object *collection, Listing listing, Values *items) {
    if (!is_known(e, collection)) return false;
    for (uint32_t i = 0; i < collection->items.count; i += entry_size(collection)) {
        Value pair[] = {collection->items.items[i], collection->items.items[i + entry_size(collection) - 1]};
        Value item = listing == ENTRIES ? new_array(e, pair, 2) : pair[listing];
        vec_push(e->arena, items, item);
    }
    return true;
}

bool list_collection(Eval *e, Object *collection, Values *items) {
    return list_as(e, collection, collection->kind == OBJECT_MAP ? ENTRIES : KEYS, items);
}

static Value list(Call *call) {
    Values items = {0};
    if (!list_as(call->e, call->receiver.object, (Listing)call->variant, &items)) return failure(call->e);
    Value array = new_array(call->e, items.items, items.count);
    array.object->listed = arena_copy(call->e->arena, &call->receiver, sizeof(Value));
    return array;
}

Listed remember_listed(Eval *e, Value iterable) {
    if (iterable.kind != VALUE_OBJECT) return (Listed){0};
    if (iterable.object->listed && iterable.object->listed->kind == VALUE_OBJECT) iterable = *iterable.object->listed;
    const Object *source = iterable.object;
    uint32_t count = source->items.count;
    return (Listed){source, {arena_copy(e->arena, source->items.items, count * sizeof(Value)), count, count}};
}

bool is_still_listed(const Listed *listed, uint32_t pass) {
    if (!listed->source) return true;
    const Values *now = &listed->source->items;
    uint32_t size = entry_size(listed->source);
    for (uint32_t i = pass * size; now->count == listed->items.count && i < now->count && i < (pass + 1) * size; i++)
        if (!same_key(now->items[i], listed->items.items[i])) return false;
    return now->count == listed->items.count;
}

static Value for_each(Call *call) {
    Object *collection = call->receiver.object;
    if (!is_known(call->e, collection)) return failure(call->e);
    Listed listed = remember_listed(call->e, call->receiver);
    for (uint32_t i = 0, size = entry_size(collection); i < listed.items.count; i += size) {
        Value arguments[] = {listed.items.items[i + size - 1], listed.items.items[i], call->receiver};
        call_value(call->e, argument(call, 0), argument(call, 1), arguments, COUNT_OF(arguments));
        if (!is_still_listed(&listed, i / size + 1)) return fail(call->e, NULL, "this changes what it goes through");
    }
    return UNDEFINED;
}

static Value changing_size(Eval *e, Host *collection) {
    Value size = host_member(e, collection, atom(e, "size"));
    size.host->type = scalar(e, TYPE_U32);
    return size;
}

Value collection_member(Eval *e, Value collection, const Atom *key) {
    static const Native METHODS[] = {
        {"set", add, 0, NULL},           {"add", add, 0, NULL},
        {"delete", remove_key, 0, NULL}, {"has", look_up, false, NULL},
        {"get", look_up, true, NULL},    {"keys", list, KEYS, NULL},
        {"values", list, VALUES, NULL},  {"entries", list, ENTRIES, NULL},
        {"forEach", for_each, 0, NULL},  {0},
    };
    uint32_t size = collection.object->items.count / entry_size(collection.object);
    if (atom_is(key, "size")) {
        Host *changing = changing_property(e, collection.object, NULL);
        return changing ? changing_size(e, changing) : number_value(size);
    }
    Value method =
        collection.object->kind == OBJECT_SET && atom_is(key, "get") ? UNSET : find_method(e, METHODS, collection, key);
    return method.kind != VALUE_UNSET
               ? method
               : fail(e, "do it outside the GPU function", "`%s` is run only by the app", key->text);
}
