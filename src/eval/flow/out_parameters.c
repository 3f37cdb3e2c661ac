// What code outside the project is taken to write: out parameters, and the properties that it is told to look after.
#include "eval/flow/graph.h"

static bool is_number_list(const Node *site) {
    return site->kind == NODE_ARRAY && site->items &&
           (site->items->kind == NODE_NUMBER || site->items->kind == NODE_UNARY);
}

static bool is_matrix_operation(const Node *callee) {
    return is_named_like(callee->kind == NODE_MEMBER ? callee->object : callee, "mat3 mat4");
}

// The eye of `mat4.lookAt(eye, target, up, out)` is no destination, though it comes first.
static bool cannot_be_result(const Node *call, const Node *site) {
    if (!site || !is_matrix_operation(call->callee) || is_named_like(call->callee, "get* decompose")) return false;
    return site->kind == NODE_CALL && is_named_like(site->callee, "vec*");
}

static void on_out_parameter(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (!thing->incoming && cannot_be_result(watcher->node, thing->site)) return;
    bool is_list = thing->kind == THING_ARRAY && thing->site && (thing->incoming || is_number_list(thing->site));
    if (is_list || (thing->site && is_foreign(thing))) flow_record_write(flow, thing, flow->keys.any, watcher->node);
}

static bool is_discarded(const Node *node) {
    const Node *parent = node->parent;
    while (parent->kind == NODE_AWAIT || parent->kind == NODE_CHAIN || parent->kind == NODE_CONDITIONAL ||
           (parent->kind == NODE_BINARY && parent->op >= JS_AND))
        parent = parent->parent;
    return parent->kind == NODE_EXPRESSION || parent->kind == NODE_FUNCTION ||
           (parent->kind == NODE_UNARY && parent->op == JS_VOID);
}

static bool is_assigned_back(const Flow *flow, const Node *call, const Node *argument) {
    const Sources *sources = &flow->context->sources;
    return call->parent->kind == NODE_ASSIGN &&
           str_equal(sources_text(sources, call->parent->left->span), sources_text(sources, argument->span));
}

// Whether an operation on vectors or matrices is given more than its operands: `mat4.mul(a, b, out)`.
// An operation on matrices that is not listed is taken to be.
static bool has_spare_argument(const Call *call) {
    const Node *callee = call->node->callee;
    static const struct {
        const char *name;
        uint8_t operands;
    } OPERATIONS[] = {{"identity", 0},  {"copy", 1},      {"inverse", 1},     {"invert", 1},      {"transpose", 1},
                      {"normalize", 1}, {"negate", 1},    {"translation", 1}, {"scaling", 1},     {"rotationX", 1},
                      {"rotationY", 1}, {"rotationZ", 1}, {"add", 2},         {"sub", 2},         {"subtract", 2},
                      {"mul", 2},       {"multiply", 2},  {"scale", 2},       {"mulScalar", 2},   {"cross", 2},
                      {"translate", 2}, {"rotateX", 2},   {"rotateY", 2},     {"rotateZ", 2},     {"transformMat4", 2},
                      {"rotate", 3},    {"lerp", 3},      {"lookAt", 3},      {"perspective", 4}, {"ortho", 6}};
    for (size_t i = 0; callee->kind == NODE_MEMBER && i < COUNT_OF(OPERATIONS); i++)
        if (atom_is(callee->name, OPERATIONS[i].name)) return call->arguments.count > OPERATIONS[i].operands;
    return call->arguments.count > 1 && is_matrix_operation(callee);
}

static bool fills_its_argument(const Node *callee) {
    return callee->kind == NODE_MEMBER && is_named_like(callee, "get* read* copyFrom*");
}

// Out parameters. A package's function that is called only for its effect, or with an argument to spare, on a vector, a
// matrix or an array of numbers that the caller keeps, is taken to write it if it is the first or the last argument:
// libraries put the destination at one end or the other. So is one whose result is assigned back to it. Of the
// platform's functions, which mostly read such arguments, only `get…`, `read…` and `copyFrom…` are.
static void mark_out_parameters(Flow *flow, const Call *call, ThingKind owner) {
    const Node *node = call->node;
    if (owner == THING_PLATFORM && !fills_its_argument(node->callee)) return;
    bool has_destination = is_discarded(node) || has_spare_argument(call);
    uint32_t index = 0;
    for (const Node *argument = node->arguments; argument; argument = argument->next, index++) {
        bool is_kept = argument->kind != NODE_ARRAY && argument->kind != NODE_NEW,
             is_at_end = !index || !argument->next;
        if (is_kept && ((is_at_end && has_destination) || is_assigned_back(flow, node, argument)))
            flow_watch(flow, argument_of(call, index), (Watcher){.react = on_out_parameter, .node = node});
    }
}

static void on_bound_object(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (!thing->site || thing->kind == THING_FUNCTION) return;
    flow_record_write(flow, thing, watcher->key, watcher->node);
}

static void mark_bound(Flow *flow, const Call *call, const Atom *key) {
    flow_watch(flow, argument_of(call, 0), (Watcher){.react = on_bound_object, .key = key, .node = call->node});
}

static bool is_reading_global(const Node *callee) {
    const Node *owner = callee->kind == NODE_MEMBER ? callee->object : callee;
    return owner->kind == NODE_IDENTIFIER && !owner->binding &&
           (atom_is(owner->name, "console") || atom_is(owner->name, "Object") || atom_is(owner->name, "Reflect"));
}

// The variable of a loop or of a callback, as in `for (const key in light) gui.add(light, key)`.
static bool is_key_variable(const Node *argument) {
    const Node *callee = argument->parent->callee;
    if (callee->kind != NODE_MEMBER || !str_starts_with(atom_str(callee->name), "add")) return false;
    argument = without_casts(argument);
    const Node *declaration =
        argument->kind == NODE_IDENTIFIER && argument->binding ? argument->binding->declaration : NULL;
    return declaration && !declaration->value && callee->object->kind == NODE_IDENTIFIER &&
           !(callee->object->binding && callee->object->binding->kind == BINDING_IMPORT);
}

// Code that is told which properties of an object to look after writes them: the control panel of `gui.add(light,
// 'power')`, or the animation of `tween.to(light, { power: 2 })`.
static void mark_bound_properties(Flow *flow, const Call *call) {
    const Node *node = call->node, *names = node->arguments ? node->arguments->next : NULL;
    if (!names || is_reading_global(node->callee)) return;
    if (names->kind == NODE_STRING || is_key_variable(names)) mark_bound(flow, call, flow_key(flow, names, true));
    bool merges = is_discarded(node) && is_named_like(node->callee, "merge* assign* extend defaults*");
    if (merges && names->kind != NODE_OBJECT) mark_bound(flow, call, flow->keys.any);
    bool is_for_effect = is_discarded(node) || is_named_like(node->callee, "to fromTo animate");
    for (const Node *item = names->kind == NODE_OBJECT && is_for_effect ? names->items : NULL; item; item = item->next)
        if (item->kind == NODE_PROPERTY) mark_bound(flow, call, flow_key(flow, item->key, item->flags & FLAG_COMPUTED));
}

void flow_mark_outside_writes(Flow *flow, const Call *call, ThingKind owner) {
    if (call->is_implied || call->node->kind != NODE_CALL || owner == THING_NATIVE) return;
    mark_out_parameters(flow, call, owner);
    mark_bound_properties(flow, call);
}
