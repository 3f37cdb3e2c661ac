// The methods of arrays that keep their length. In GPU code that length is known, and the calls are unrolled.
#include "eval/gpu/gpu.h"

#include <math.h>

// A callback may write the array, so an element is read when its turn comes.
static Value item_at(Call *call, uint32_t index) {
    call->e->steps++;
    return get_index(call->e, call->receiver, number_value(index));
}

static bool count_items(Call *call, uint32_t *count) {
    Eval *e = call->e;
    if (e->now.gpu) call->receiver = give_identity(e, call->receiver, NULL);
    Value length = get_member(e, call->receiver, atom(e, "length"));
    if (length.kind == VALUE_NUMBER)
        *count = (uint32_t)length.number;
    else if (is_gpu(length))
        fail(e, "use a `for` loop", "this array's length is known only at run time");
    else
        fail_expecting(e, length, "this array's length", "a number");
    return length.kind == VALUE_NUMBER;
}

// A hole, or an element that a callback has removed. Most methods pass over both.
static bool is_absent(const Call *call, uint32_t index) {
    Value array = call->receiver;
    return is_hole(array, index) || (is_object(array, OBJECT_ARRAY) && index >= array.object->items.count);
}

static Value visit(Call *call, uint32_t index) {
    Value arguments[] = {item_at(call, index), number_value(index), call->receiver};
    return call_value(call->e, argument(call, 0), argument(call, 1), arguments, COUNT_OF(arguments));
}

static bool has_failed(const Eval *e, Value value) {
    return value.kind == VALUE_ERROR || e->steps >= MOST_STEPS;
}

Value like_receiver(Call *call, Values items) {
    Value array = new_array(call->e, items.items, items.count);
    if (call->receiver.kind != VALUE_OBJECT || !call->receiver.object->element) return array;
    array.object->element = call->receiver.object->element;
    array.object->narrow_size = call->receiver.object->narrow_size;
    for (uint32_t i = 0; i < items.count; i++)
        array.object->items.items[i] = to_element(call->e, array.object, items.items[i]);
    return array;
}

static bool append_flat(Eval *e, Values *items, Value value, double depth) {
    const Type *type = value.kind == VALUE_OBJECT && !value.object->constant ? NULL : type_of(e, value);
    if (value.kind == VALUE_HOST && depth >= 1 && !type) {
        fail_expecting(e, value, "whether this is an array", "");
        return false;
    }
    bool is_list = type && (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR); // TypeGPU's vectors extend Array
    if (depth < 1 || (!is_object(value, OBJECT_ARRAY) && !is_list)) {
        vec_push(e->arena, items, value);
        return true;
    }
    Values inner = {0};
    if (!descend(e)) return false;
    bool is_listed = list_items(e, value, &inner) && items->count + inner.count <= MOST_ITEMS;
    for (uint32_t i = 0; is_listed && i < inner.count; i++)
        if (!is_hole(value, i)) is_listed = append_flat(e, items, inner.items[i], depth - 1);
    e->depth--;
    return is_listed;
}

typedef enum { FOR_EACH, MAP, FLAT_MAP, FILTER } Walk;

static Value walk(Call *call) {
    Eval *e = call->e;
    uint32_t count;
    Values results = {0};
    if (!count_items(call, &count)) return failure(e);
    for (uint32_t i = 0; i < count; i++) {
        if (is_absent(call, i)) {
            if (call->variant == MAP) vec_push(e->arena, &results, HOLE);
            continue;
        }
        Value result = visit(call, i);
        if (call->variant == FILTER) result = as_condition(e, result);
        if (has_failed(e, result)) return failure(e);
        if (call->variant == FILTER && result.kind != VALUE_BOOLEAN)
            return fail_expecting(e, result, "what `filter` keeps", "a boolean that is known at build time");
        if (call->variant == FILTER && result.boolean) append_flat(e, &results, item_at(call, i), 0);
        if ((call->variant == MAP || call->variant == FLAT_MAP) &&
            !append_flat(e, &results, result, call->variant == FLAT_MAP))
            return failure(e);
    }
    return call->variant == FOR_EACH ? UNDEFINED : like_receiver(call, results);
}

static Value reduce(Call *call) {
    Eval *e = call->e;
    uint32_t count;
    if (!count_items(call, &count)) return failure(e);
    if (call->count < 2 && (!count || is_absent(call, call->variant ? count - 1 : 0)))
        return fail(e, "give it a first value", "an array cannot be reduced without an element to start from");
    Value total = call->count > 1 ? argument(call, 1) : item_at(call, call->variant ? count - 1 : 0);
    uint32_t step = call->count < 2;
    for (; step < count && !has_failed(e, total); step++) {
        uint32_t index = call->variant ? count - 1 - step : step;
        if (is_absent(call, index)) continue;
        Value arguments[] = {total, item_at(call, index), number_value(index), call->receiver};
        total = call_value(e, argument(call, 0), UNDEFINED, arguments, COUNT_OF(arguments));
    }
    return step < count ? failure(e) : total;
}

typedef enum { SOME, EVERY, INCLUDES, FIND, FIND_INDEX, INDEX_OF, SEARCHES_BACK = 8 } Search;

typedef struct {
    Call *call;
    uint32_t index;
} Turn;

static Search search_of(const Call *call) {
    return (Search)(call->variant & ~SEARCHES_BACK);
}

static bool is_comparing(const Call *call) {
    return search_of(call) == INCLUDES || search_of(call) == INDEX_OF;
}

static Value test_item(Eval *e, const void *data) {
    const Turn *turn = data;
    Call *call = turn->call;
    Search search = search_of(call);
    if ((search <= EVERY || search == INDEX_OF) && is_absent(call, turn->index)) return boolean_value(search == EVERY);
    if (!is_comparing(call)) return as_condition(e, visit(call, turn->index));
    Value item = item_at(call, turn->index);
    if (search == INCLUDES && is_primitive(item) && same_key(item, argument(call, 0))) return boolean_value(true);
    return as_condition(e, apply_binary(e, JS_STRICT_EQUAL, item, argument(call, 0)));
}

// It stops at its answer, as `a || b || c` does.
static Value some_or_every(Call *call) {
    Eval *e = call->e;
    uint32_t count, i = 0;
    if (!count_items(call, &count) || (is_comparing(call) && !read_position(call, 1, count, &i))) return failure(e);
    Value decided = boolean_value(call->variant != EVERY), undecided = boolean_value(!decided.boolean);
    Value answer = undecided;
    for (; i < count && (answer.kind == VALUE_GPU || same_value(answer, undecided)); i++) {
        Branch stops = {give_value, &decided}, goes_on = {test_item, &(Turn){call, i}};
        if (answer.kind == VALUE_BOOLEAN)
            answer = test_item(e, goes_on.data);
        else
            answer = decided.boolean ? branch(e, answer.inst, stops, goes_on) : branch(e, answer.inst, goes_on, stops);
    }
    return answer;
}

// The index of the turn if its item matches, or -1.
static Value index_if_matching(Eval *e, const void *data) {
    Value matches = test_item(e, data), index = number_value(((const Turn *)data)->index), none = number_value(-1);
    if (matches.kind == VALUE_GPU) return apply_op(e, OP_SELECT, (Value[]){none, index, matches}, 3);
    if (matches.kind == VALUE_BOOLEAN) return matches.boolean ? index : none;
    return matches.kind == VALUE_HOST ? derived_host(e, matches) : matches;
}

static Value find_index(Call *call) {
    Eval *e = call->e;
    uint32_t count, step = 0;
    if (!count_items(call, &count) || (is_comparing(call) && !read_position(call, 1, count, &step))) return failure(e);
    Value none = number_value(-1), found = none;
    for (; step < count && (found.kind == VALUE_GPU || same_value(found, none)); step++) {
        Turn turn = {call, call->variant & SEARCHES_BACK ? count - 1 - step : step};
        if (found.kind == VALUE_GPU)
            found = branch(e, gpu_binary(e, JS_LESS, found, number_value(0)).inst, (Branch){index_if_matching, &turn},
                           (Branch){give_value, &found});
        else
            found = index_if_matching(e, &turn);
    }
    return found;
}

static Value find(Call *call) {
    Eval *e = call->e;
    Value index = known_scalar(find_index(call));
    if (index.kind == VALUE_NUMBER) return index.number < 0 ? UNDEFINED : item_at(call, (uint32_t)index.number);
    if (index.kind != VALUE_GPU) return index;
    Optional optional = {gpu_binary(e, JS_GREATER_EQUAL, index, number_value(0)).inst, UNDEFINED};
    index = apply_op(e, OP_MAX, (Value[]){index, number_value(0)}, 2);
    return zero_if_missing(e, get_index(e, call->receiver, index), optional);
}

bool read_position(Call *call, uint32_t index, uint32_t count, uint32_t *position) {
    Value given = static_argument(call, index);
    if (given.kind == VALUE_UNDEFINED) return true;
    if (given.kind != VALUE_NUMBER) {
        fail_expecting(call->e, given, "this position", "a number that is known at build time");
        return false;
    }
    double place = isnan(given.number) ? 0 : trunc(given.number);
    *position = (uint32_t)fmax(0, fmin(count, place < 0 ? place + count : place));
    return true;
}

static bool list_with_holes(Eval *e, Value array, Values *items) {
    uint32_t first = items->count;
    if (!list_items(e, array, items)) return false;
    for (uint32_t i = first; i < items->count; i++)
        if (is_hole(array, i - first)) items->items[i] = HOLE;
    return true;
}

static Value slice(Call *call) {
    Values items = {0};
    if (!list_with_holes(call->e, call->receiver, &items)) return failure(call->e);
    uint32_t start = 0, end = items.count;
    if (!read_position(call, 0, items.count, &start) || !read_position(call, 1, items.count, &end))
        return failure(call->e);
    return like_receiver(call, (Values){start < end ? items.items + start : NULL, start < end ? end - start : 0, 0});
}

static Value at(Call *call) {
    Eval *e = call->e;
    uint32_t count;
    if (!count_items(call, &count)) return failure(e);
    Value index = known_scalar(argument(call, 0));
    if (index.kind == VALUE_NUMBER) index.number = trunc(index.number) + (index.number <= -1 ? count : 0);
    if (index.kind == VALUE_GPU) {
        index = gpu_value(e, to_integer(e, index));
        Value from_end = apply_binary(e, JS_ADD, index, number_value(count));
        index = apply_op(e, OP_SELECT, (Value[]){index, from_end, apply_binary(e, JS_LESS, index, number_value(0))}, 3);
    }
    return get_tested_index(e, call->receiver, index);
}

static Value concatenate(Call *call) {
    Values items = {0};
    bool is_listed = list_with_holes(call->e, call->receiver, &items);
    for (uint32_t i = 0; is_listed && i < call->count; i++) {
        Value part = argument(call, i);
        is_listed = is_object(part, OBJECT_ARRAY) ? list_with_holes(call->e, part, &items)
                                                  : append_flat(call->e, &items, part, 1);
    }
    return is_listed ? new_array(call->e, items.items, items.count) : failure(call->e);
}

static Value flatten(Call *call) {
    Values items = {0};
    uint32_t levels = 1;
    bool is_flat =
        read_position(call, 0, MOST_TYPE_DEPTH, &levels) && append_flat(call->e, &items, call->receiver, levels + 1);
    return is_flat ? new_array(call->e, items.items, items.count) : failure(call->e);
}

static Value join(Call *call) {
    Eval *e = call->e;
    Values items = {0};
    if (!list_items(e, call->receiver, &items)) return failure(e);
    Buffer text = {.arena = e->arena};
    for (uint32_t i = 0; i < items.count; i++) {
        if (i && !append_text(e, &text, is_nullish(argument(call, 0)) ? text_value(e, ",") : argument(call, 0)))
            return failure(e);
        if (!is_nullish(items.items[i]) && !append_text(e, &text, items.items[i])) return failure(e);
    }
    return slice_value(e, buffer_finish(&text));
}

static Value list(Call *call) {
    Eval *e = call->e;
    Values items = {0};
    if (!list_items(e, call->receiver, &items)) return failure(e);
    Value array = new_array(e, items.items, items.count);
    for (uint32_t i = 0; i < items.count; i++) {
        Value *item = &array.object->items.items[i];
        if (call->variant == KEYS) *item = number_value(i);
        if (call->variant == ENTRIES) *item = new_array(e, (Value[]){number_value(i), *item}, 2);
    }
    array.object->lists_entries = call->variant == ENTRIES;
    if (call->variant == VALUES || call->variant == ENTRIES)
        array.object->listed = arena_copy(e->arena, &call->receiver, sizeof(Value));
    return array;
}

static Value reversed(Call *call) {
    Values items = {0};
    if (!list_items(call->e, call->receiver, &items)) return failure(call->e);
    reverse_values(&items);
    return like_receiver(call, items);
}

static bool is_blank(Value array) {
    for (uint32_t i = 0; is_literal(array) && i < array.object->items.count; i++)
        if (array.object->items.items[i].kind != VALUE_UNDEFINED) return false;
    return is_literal(array) && !array.object->is_pinned;
}

static Value fill(Call *call) {
    Eval *e = call->e;
    Value item = give_identity(e, argument(call, 0), NULL);
    bool is_new = is_blank(call->receiver); // as `new Array(4)` is, which has no type yet
    uint32_t start = 0, end = is_new ? call->receiver.object->items.count : 0;
    if (!is_new && !count_items(call, &end)) return failure(e);
    if (!read_position(call, 1, end, &start) || !read_position(call, 2, end, &end)) return failure(e);
    for (; start < end && !e->now.gpu->has_failed; start++) {
        if (is_new)
            call->receiver.object->items.items[start] = item;
        else
            assign_item(e, call->receiver, start, item);
    }
    return call->receiver;
}

static Value reverse(Call *call) {
    Eval *e = call->e;
    uint32_t count;
    if (!count_items(call, &count)) return failure(e);
    for (uint32_t i = 0; i < count / 2 && !e->now.gpu->has_failed; i++) {
        Value first = item_at(call, i), last = item_at(call, count - 1 - i);
        assign_item(e, call->receiver, i, last);
        assign_item(e, call->receiver, count - 1 - i, first);
    }
    return call->receiver;
}

// Host code has its own: see list.c.
const Native GPU_ARRAY_CHANGES[] = {{"fill", fill, 0, NULL}, {"reverse", reverse, 0, NULL}, {0}};

const Native ARRAY_METHODS[] = {
    {"forEach", walk, FOR_EACH, NULL},
    {"map", walk, MAP, NULL},
    {"flatMap", walk, FLAT_MAP, NULL},
    {"filter", walk, FILTER, NULL},
    {"reduce", reduce, false, NULL},
    {"reduceRight", reduce, true, NULL},
    {"some", some_or_every, SOME, NULL},
    {"every", some_or_every, EVERY, NULL},
    {"includes", some_or_every, INCLUDES, NULL},
    {"find", find, FIND, NULL},
    {"findLast", find, FIND | SEARCHES_BACK, NULL},
    {"findIndex", find_index, FIND_INDEX, NULL},
    {"findLastIndex", find_index, FIND_INDEX | SEARCHES_BACK, NULL},
    {"indexOf", find_index, INDEX_OF, NULL},
    {"slice", slice, 0, NULL},
    {"at", at, 0, NULL},
    {"concat", concatenate, 0, NULL},
    {"flat", flatten, 0, NULL},
    {"join", join, 0, NULL},
    {"keys", list, KEYS, NULL},
    {"values", list, VALUES, NULL},
    {"entries", list, ENTRIES, NULL},
    {"toReversed", reversed, 0, NULL},
    {0},
};
