// The functions and namespaces that the compiler knows, and their arguments.
#include "eval/typegpu/typegpu.h"

// The tables are static data, and so lie too close together to agree in the low half of their addresses.
static uint64_t memo_key(const void *table, const Atom *key) {
    return (uint64_t)key->id << 32 | (uint32_t)key_of(table);
}

// A table is searched by text once for each key.
static const Native *search(Eval *e, const Native *table, const Atom *key) {
    MapValue *known = map_slot(e->arena, &e->natives, memo_key(table, key));
    if (!known->pointer) {
        while (table->name && (table->name[0] != key->text[0] || !atom_is(key, table->name))) table++;
        known->pointer = (void *)table;
    }
    const Native *native = known->pointer;
    return native->name ? native : NULL;
}

Value find_native(Eval *e, const Native *table, const Atom *key) {
    const Native *native = search(e, table, key);
    return native ? pointer_value(VALUE_NATIVE, native) : UNSET;
}

Value bind_native(Eval *e, const Native *native, Value receiver) {
    Native *method = arena_copy(e->arena, native, sizeof *native);
    method->receiver = arena_copy(e->arena, &receiver, sizeof receiver);
    return pointer_value(VALUE_NATIVE, method);
}

Value find_method(Eval *e, const Native *table, Value receiver, const Atom *key) {
    const Native *native = search(e, table, key);
    return native ? bind_native(e, native, receiver) : UNSET;
}

static Value fail_for_member(Eval *e, const Namespace *namespace, const Atom *key) {
    Suggestion suggestion = {.wrong = key->text};
    for (const Native *native = namespace->functions; native && native->name; native++)
        suggestion_offer(&suggestion, native->name);
    for (Op op = 0; (namespace == &STD || namespace == &MATH) && op < OP_COUNT; op++)
        if (op_has(op, OP_IS_BUILTIN)) suggestion_offer(&suggestion, OPS[op].wgsl);
    if (namespace == &DATA) offer_schemas(&suggestion);
    bool is_whole = namespace == &STD; // the others have members that are left to the app
    const char *message = is_whole ? words(e, "`%s` has no member `%s`", namespace->name, key->text)
                                   : words(e, "`%s.%s` is not known at build time", namespace->name, key->text);
    return fail_for_name(e, &suggestion, "check its spelling, or use it outside GPU code", message);
}

static Value find_in_namespace(Eval *e, const Namespace *namespace, const Atom *key) {
    Value value = namespace->functions ? find_native(e, namespace->functions, key) : UNSET;
    if (value.kind == VALUE_UNSET && namespace->member) value = namespace->member(e, key);
    if (value.kind == VALUE_UNSET) return fail_for_member(e, namespace, key);
    if (value.kind != VALUE_ENTITY)
        map_slot(e->arena, &e->natives, memo_key(namespace, key))->pointer = arena_copy(e->arena, &value, sizeof value);
    return value;
}

Value namespace_member(Eval *e, const Namespace *namespace, const Atom *key) {
    const MapValue *known = map_find(&e->natives, memo_key(namespace, key));
    return known ? *(const Value *)known->pointer : find_in_namespace(e, namespace, key);
}

Value argument(Call *call, uint32_t index) {
    if (index >= call->count) return UNDEFINED;
    Value value = call->arguments[index] = force(call->e, call->arguments[index]);
    return call->e->now.is_settling ? settle(call->e, value) : value;
}

Value static_argument(Call *call, uint32_t index) {
    Value value = known_scalar(argument(call, index));
    return call->e->now.gpu ? settle(call->e, value) : value;
}
