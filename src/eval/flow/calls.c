// Calls of the project's own functions and classes, and of code outside it.
#include "eval/flow/graph.h"

static Call *new_call(Flow *flow, const Node *node) {
    Call *call = arena_new(flow->arena, Call);
    *call = (Call){node, .result = flow_cell(flow)};
    return call;
}

Cell *flow_all_arguments(Flow *flow, const Call *call, uint32_t from) {
    Cell *all = flow_cell(flow);
    for (uint32_t i = from; i < call->arguments.count; i++) flow_copy(flow, call->arguments.items[i], all);
    flow_copy(flow, call->later_arguments, all);
    return all;
}

static void add_caller(Flow *flow, Callable *callable, const Node *call) {
    if (call) vec_push(flow->arena, &callable->callers, call);
}

// Code in the project

static void call_function(Flow *flow, const Call *call, Callable *function, Cell *receiver) {
    flow_walk_body(function);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        flow_copy(flow, argument_of(call, i), function->parameters.items[i]);
    if (function->rest) flow_copy(flow, flow_all_arguments(flow, call, function->parameters.count), function->rest);
    if (function->arguments) flow_copy(flow, flow_all_arguments(flow, call, 0), function->arguments);
    flow_copy(flow, receiver, function->self);
    flow_copy(flow, function->result, call->result);
}

// `call` has the instances as its receiver. A class with no constructor passes it on to its base, once,
// since a cell of bases may hold the class itself.
static void initialise(Flow *flow, Call *call, Callable *class) {
    flow_copy(flow, call->receiver, class->self);
    if (class->constructor) {
        call_function(flow, call, class->constructor, call->receiver);
    } else if (!map_slot(flow->arena, &flow->members, (uint64_t)call->result->id << 32 | class->self->id)->number++) {
        flow_run(flow, call, class->base);
    }
}

static void construct(Flow *flow, const Call *call, Thing *callee) {
    if (callee->kind == THING_FUNCTION)
        flow_copy(flow, flow_thing(flow, callee->site, THING_PROTOTYPE)->alone,
                  flow_field(flow, callee, flow->keys.prototype));
    Thing *instance = flow_heir(flow, call->node, THING_INSTANCE, flow_field(flow, callee, flow->keys.prototype));
    flow_copy(flow, instance->alone, call->result);
    Call *inner = arena_copy(flow->arena, call, sizeof *call);
    inner->receiver = instance->alone;
    inner->constructs = false;
    inner->is_implied = true;
    flow_run(flow, inner, callee->alone);
}

// Code outside the project

// The function may be called with `call`'s one argument in every position. One for the GPU is not run on the host.
static void on_handed(Flow *flow, const Watcher *watcher, Thing *thing) {
    if (thing->kind != THING_FUNCTION && thing->kind != THING_CLASS) return;
    Callable *callable = thing->callable;
    add_caller(flow, callable, watcher->call->node);
    if (callable->is_walked) call_function(flow, watcher->call, callable, callable->home);
}

// Also the functions in an argument such as `{ onChange() {} }`.
static void hand_over(Flow *flow, const Call *call, Cell *given, Cell *returned) {
    Call *back = NULL;
    const Node *written = call->is_implied || call->node->kind == NODE_TAGGED ? NULL : call->node->arguments;
    for (uint32_t i = 0; i <= call->arguments.count; i++, written = written ? written->next : NULL) {
        Cell *argument = argument_of(call, i);
        if (!argument) continue;
        if (!back)
            back = arena_copy(flow->arena, &(Call){call->node, .result = returned, .later_arguments = given},
                              sizeof *back);
        if (written && written->kind == NODE_OBJECT) argument = flow_load(flow, argument, flow->keys.every);
        flow_watch(flow, argument, (Watcher){.react = on_handed, .call = back});
    }
}

static bool is_number_list(const Node *site) {
    return site->kind == NODE_ARRAY && site->items &&
           (site->items->kind == NODE_NUMBER || site->items->kind == NODE_UNARY);
}

static void on_out_parameter(Flow *flow, const Watcher *watcher, Thing *thing) {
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
    const Node *owner = callee->kind == NODE_MEMBER ? callee->object : callee;
    bool is_named = owner->kind == NODE_IDENTIFIER || owner->kind == NODE_MEMBER;
    return is_named && call->arguments.count > 1 && (atom_is(owner->name, "mat4") || atom_is(owner->name, "mat3"));
}

static bool fills_its_argument(const Node *callee) {
    Str name = callee->kind == NODE_MEMBER ? atom_str(callee->name) : STR("");
    return str_starts_with(name, "get") || str_starts_with(name, "read") || str_starts_with(name, "copyFrom");
}

// Out parameters. A package's function that is called only for its effect, or with an argument to spare, on a vector, a
// matrix or an array of numbers that the caller keeps, is taken to write it if it is the first or the last argument:
// libraries put the destination at one end or the other. So is one whose result is assigned back to it. Of the
// platform's functions, which mostly read such arguments, only `get…`, `read…` and `copyFrom…` are.
static void mark_out_parameters(Flow *flow, const Call *call, ThingKind owner) {
    const Node *node = call->node;
    if (call->is_implied || node->kind != NODE_CALL || owner == THING_NATIVE) return;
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
    while (argument->kind == NODE_CAST) argument = argument->operand;
    const Node *declaration =
        argument->kind == NODE_IDENTIFIER && argument->binding ? argument->binding->declaration : NULL;
    return declaration && !declaration->value && callee->object->kind == NODE_IDENTIFIER &&
           !(callee->object->binding && callee->object->binding->kind == BINDING_IMPORT);
}

// Code that is told which properties of an object to look after writes them: the control panel of `gui.add(light,
// 'power')`, or the animation of `tween.to(light, { power: 2 })`.
static void mark_bound_properties(Flow *flow, const Call *call, ThingKind owner) {
    const Node *node = call->node;
    if (call->is_implied || node->kind != NODE_CALL || owner == THING_NATIVE || is_reading_global(node->callee)) return;
    const Node *names = node->arguments ? node->arguments->next : NULL;
    if (!names) return;
    if (names->kind == NODE_STRING || is_key_variable(names)) mark_bound(flow, call, flow_key(flow, names, true));
    for (const Node *item = names->kind == NODE_OBJECT && is_discarded(node) ? names->items : NULL; item;
         item = item->next)
        if (item->kind == NODE_PROPERTY) mark_bound(flow, call, flow_key(flow, item->key, item->flags & FLAG_COMPUTED));
}

static void on_data(Flow *flow, const Watcher *watcher, Thing *thing) {
    bool is_data =
        thing->site && thing->kind != THING_PACKAGE && thing->kind != THING_FUNCTION && thing->kind != THING_CLASS;
    if (is_data) flow_add(flow, watcher->other, thing);
}

static void copy_data(Flow *flow, Cell *from, Cell *to) {
    flow_watch(flow, from, (Watcher){.react = on_data, .other = to});
}

// A package may give back, or hold in its result, the data that it is given and that callbacks return: `useRef`,
// `useMemo`. It may wrap a function that is written as its first argument: `debounce`. Callbacks may get the data too,
// or the elements of the first argument: `each`.
static void call_package(Flow *flow, const Call *call, Thing *made) {
    Cell *kept = flow_field(flow, made, flow->keys.any), *given = flow_cell(flow), *returned = flow_cell(flow);
    Cell *arguments = flow_all_arguments(flow, call, 0);
    copy_data(flow, arguments, kept);
    copy_data(flow, returned, kept);
    flow_copy(flow, kept, call->result);
    if (!call->is_implied && call->node->arguments && call->node->arguments->kind == NODE_FUNCTION)
        flow_copy(flow, argument_of(call, 0), call->result);
    flow_add(flow, given, made);
    copy_data(flow, arguments, given);
    if (call->arguments.count > 1) copy_data(flow, flow_elements(flow, argument_of(call, 0)), given);
    hand_over(flow, call, given, returned);
}

// TypeGPU and the platform give new objects. What a package's object holds, its methods may give out: `store.get`.
void flow_call_outside(Flow *flow, Call *call, Thing *callee) {
    if (!call->node) return;
    Thing *made = flow_thing(flow, call->node, callee->kind);
    if (callee->kind == THING_PACKAGE && callee->site)
        flow_copy(flow, flow_field(flow, callee, flow->keys.any), flow_field(flow, made, flow->keys.any));
    if (call->outside_kinds >> callee->kind & 1) return;
    call->outside_kinds |= 1u << callee->kind;
    flow_add(flow, call->result, made);
    if (callee->kind == THING_PACKAGE)
        call_package(flow, call, made);
    else
        hand_over(flow, call, made->alone, NULL);
    mark_out_parameters(flow, call, callee->kind);
    mark_bound_properties(flow, call, callee->kind);
}

// Any call

// A root often comes out of a package, as from `useContext`, and mixed up with much else. But a `create…` method that
// the project does not define, on anything but an import, is that of a root or a device.
static bool is_root_method(const Flow *flow, const Call *call) {
    const Node *method = call->is_implied ? NULL : call->node->callee;
    if (!method || method->kind != NODE_MEMBER || !str_starts_with(atom_str(method->name), "create")) return false;
    const Binding *receiver = method->object->kind == NODE_IDENTIFIER ? method->object->binding : NULL;
    return !map_get(&flow->own_keys, method->name) && !(receiver && receiver->kind == BINDING_IMPORT);
}

static void on_callee(Flow *flow, const Watcher *watcher, Thing *callee) {
    Call *call = watcher->call;
    if (is_root_method(flow, call)) callee = flow_thing(flow, NULL, THING_NATIVE);
    if (is_foreign(callee)) {
        flow_call_outside(flow, call, callee);
    } else if (callee->kind == THING_RESOLVER) {
        flow_copy(flow, argument_of(call, 0), callee->settled);
    } else if (callee->kind != THING_FUNCTION && callee->kind != THING_CLASS) {
        return;
    } else if (call->constructs || (callee->kind == THING_CLASS && !call->is_implied && call->node->kind == NODE_JSX)) {
        construct(flow, call, callee);
    } else if (callee->kind == THING_FUNCTION) {
        add_caller(flow, callee->callable, call->node);
        call_function(flow, call, callee->callable, call->receiver);
    } else if (call->is_implied) {
        initialise(flow, call, callee->callable);
    }
    call->is_resolved = true;
}

void flow_run(Flow *flow, Call *call, Cell *callee) {
    flow_watch(flow, callee, (Watcher){.react = on_callee, .call = call});
}

// A call that the source does not spell out, such as that of a callback or a setter.
Cell *flow_invoke(Flow *flow, const Node *node, Cell *callee, Cell *receiver, Cell *const *arguments, uint32_t count) {
    if (!callee) return NULL;
    Call *call = new_call(flow, node);
    call->receiver = receiver;
    call->is_implied = true;
    for (uint32_t i = 0; i < count; i++) vec_push(flow->arena, &call->arguments, arguments[i]);
    flow_run(flow, call, callee);
    return call->result;
}

// A template's strings stand for the array that is its tag's first argument.
static void walk_arguments(const Walk *w, Call *call) {
    const Node *first = call->node->kind == NODE_TAGGED ? call->node->arguments->items : call->node->arguments;
    for (const Node *argument = first; argument; argument = argument->next) {
        if (call->node->kind == NODE_TAGGED && argument != first && argument->kind == NODE_STRING) continue;
        Cell *value = flow_walk(w, argument);
        if (argument->kind == NODE_SPREAD && !call->later_arguments) call->later_arguments = flow_cell(w->flow);
        if (call->later_arguments)
            flow_copy(w->flow, value, call->later_arguments);
        else
            vec_push(w->flow->arena, &call->arguments, value);
    }
}

static Cell *walk_callee(const Walk *w, Call *call, const Node *callee) {
    if (callee->kind == NODE_SUPER) {
        call->receiver = w->class ? w->class->self : NULL;
        call->is_implied = true;
        return w->class ? w->class->base : NULL;
    }
    if (callee->kind != NODE_MEMBER && callee->kind != NODE_INDEX) return flow_walk(w, callee);
    Cell *object = flow_walk(w, callee->object);
    call->receiver = callee->object->kind == NODE_SUPER ? w->self : object;
    if (callee->kind == NODE_MEMBER) return flow_load(w->flow, object, callee->name);
    flow_walk(w, callee->index);
    const Atom *key = flow_key(w->flow, callee->index, true);
    return flow_load(w->flow, object, key == w->flow->keys.any ? w->flow->keys.callee : key);
}

static Cell *walk_import(const Walk *w, const Node *specifier) {
    for (uint32_t i = w->module->imports.count; i--;) {
        ImportSource *source = w->module->imports.items[i];
        if (source->span.start == specifier->span.start) return flow_import(w->flow, w->module, source);
    }
    return NULL;
}

Cell *flow_call(const Walk *w, const Node *node) {
    Flow *flow = w->flow;
    if (dynamic_import_specifier(node)) return walk_import(w, dynamic_import_specifier(node));
    Call *call = new_call(flow, node);
    call->constructs = node->kind == NODE_NEW;
    Cell *callee = node->callee ? walk_callee(w, call, node->callee) : NULL;
    walk_arguments(w, call);
    if (node->callee && flow_call_global(flow, call, node->callee)) return call->result;
    if (node->callee && node->callee->kind == NODE_MEMBER && node->kind == NODE_CALL)
        flow_call_method(flow, call, node->callee->name);
    flow_run(flow, call, callee);
    vec_push(flow->arena, &flow->calls, call);
    return call->result;
}
