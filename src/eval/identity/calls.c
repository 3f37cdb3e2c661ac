// Decides how each call passes its objects.
//
// A function is analysed once, as if its parameters and the globals were all apart, and takes an object by value
// unless it writes to it. Where a call breaks that assumption, or would pass a pointer that WGSL forbids, it goes to a
// *variant*: a copy of the callee that is given the root and the indices, and follows the paths itself.
//
//     bump(cells.$[i])      bump_cells(i)         no pointers into buffers
//     swap(a[i], a[j])      swap_a(&a, i, j)      no two pointers into one variable
//
// Calls of the same shape share a variant, so a call tree never unfolds.
#include "eval/identity/unit.h"

#include "ir/clone.h"

// Copying more bytes than this for nothing is worse than keeping a local object in memory.
enum { MOST_BYTES_WASTED = 256 };

// How a variant is given one argument.
typedef struct {
    Place *base;     // where the variant's own path starts; NULL to pass the argument as before
    uint32_t leader; // the first argument with that base
} Route;

Unit *unit_new(Lowering *lowering, IrFunction *function) {
    Unit *unit = arena_new(lowering->arena, Unit);
    unit->function = unit->source = function;
    return unit;
}

void keep_source(Unit *unit) {
    if (unit->source == unit->function && !unit->function->entry)
        unit->source = ir_clone_function(unit->survey->lowering->module, unit->function);
}

static const Root *parameter_root(const Unit *unit, uint32_t parameter) {
    const Place *place = site_of(unit->survey, unit->function->body->parameters.items[parameter])->place;
    return place ? place->root : NULL;
}

static uint32_t bytes_unread(const Root *root) {
    uint32_t size = root->place.type->size;
    return root->bytes_read < size ? size - root->bytes_read : 0;
}

bool stays_pointer(const Unit *unit, uint32_t parameter) {
    const Root *root = parameter_root(unit, parameter);
    if (!root) return false;
    if (unit->has_fixed_signature || root->writes || root->is_addressed || !root->place.type->is_constructible)
        return true;
    return !unit->function->is_exported && bytes_unread(root) > MOST_BYTES_WASTED;
}

Place *place_in_caller(Survey *s, const Call *call, Place *result, const Place *place) {
    IrInst *value = place->root->value;
    Place *onto = result;
    if (value) onto = value->op == OP_PARAMETER ? call->arguments.items[value->index].place : outer_place(s, value);
    return place_rebased(&s->places, place, 0, onto);
}

// Replacing the slot that an object came from leaves the object as it was.
static bool call_may_change(Survey *s, const Call *call, Place *object) {
    const Survey *callee = call->callee->survey;
    if (callee->barriers.count && root_is_communal(object->root)) return true;
    for (EventKind kind = EVENT_REPLACE; kind <= EVENT_WRITE; kind++) {
        for (uint32_t i = 0; i < callee->effects[kind].count; i++) {
            Place *place = place_in_caller(s, call, NULL, callee->effects[kind].items[i]->place);
            if (places_may_overlap(object, place) && (kind == EVENT_WRITE || place->depth > object->depth)) return true;
        }
    }
    return false;
}

static bool is_mostly_unread(const Root *parameter, const Root *root) {
    const Type *type = parameter->place.type;
    bool is_in_memory = root_is(root, OP_GLOBAL) && root->pointer->pointer.space != SPACE_HOST;
    return is_in_memory && type->kind >= TYPE_ARRAY && parameter->bytes_read &&
           bytes_unread(parameter) * 2 >= type->size;
}

// WGSL's rule goes by roots, whatever the paths.
static bool is_aliased(const Call *call, uint32_t index) {
    const Root *root = call->arguments.items[index].place->root;
    if (root_is(root, OP_GLOBAL) && map_get(&call->callee->survey->globals, root->value)) return true;
    if (!parameter_root(call->callee, index)->writes) return false;
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (i != index && stays_pointer(call->callee, i) && call->arguments.items[i].place->root == root) return true;
    return false;
}

static bool needs_variant(Survey *s, const Call *call, uint32_t index) {
    Place *place = call->arguments.items[index].place;
    const Root *root = place->root, *parameter = parameter_root(call->callee, index);
    if (!stays_pointer(call->callee, index))
        return is_mostly_unread(parameter, root) || call_may_change(s, call, place);
    Space space = root->pointer->pointer.space;
    if (space != parameter->pointer->pointer.space) return true;
    if (root->pointer->pointer.access != parameter->pointer->pointer.access) return true;
    return (root_is(root, OP_GLOBAL) && space != SPACE_PRIVATE) || is_aliased(call, index);
}

static bool has_root(const Argument *argument, const Root *root) {
    return argument->place && argument->place->root == root;
}

// Routes all arguments with the root of this one through the deepest place that holds them all.
static void route_root(const Call *call, uint32_t index, Route *routes) {
    const Argument *arguments = call->arguments.items;
    Root *root = arguments[index].place->root;
    Route route = {root_is(root, OP_GLOBAL) ? &root->place : arguments[index].place, index};
    for (uint32_t i = call->arguments.count; i--;) {
        if (!has_root(&arguments[i], root)) continue;
        route.leader = i;
        while (!place_must_contain(route.base, arguments[i].place)) route.base = route.base->parent;
    }
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (has_root(&arguments[i], root)) routes[i] = route;
}

// NULL when the callee will do as it is.
static Route *find_routes(Survey *s, const Call *call) {
    Route *routes = NULL;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        if (!call->arguments.items[i].place || (routes && routes[i].base) || !needs_variant(s, call, i)) continue;
        if (!routes) routes = arena_array(s->arena, Route, call->arguments.count);
        route_root(call, i, routes);
    }
    return routes;
}

static bool passes_base(const Route *routes, uint32_t index) {
    return routes[index].leader == index && !root_is(routes[index].base->root, OP_GLOBAL);
}

static IrInst *pointer_at(const Argument *argument, const Place *base) {
    IrInst *pointer = argument->value;
    for (uint32_t depth = argument->place->depth; depth > base->depth; pointer = pointer->operands[0])
        if (pointer->op == OP_ACCESS) depth--;
    return pointer;
}

static IrInsts indices_of(Survey *s, const Argument *argument, const Route *route) {
    IrInsts indices = {0};
    path_indices(s->arena, argument->value, argument->place, route->base->depth, &indices);
    return indices;
}

static const Type *base_pointer(const Survey *s, const Place *base) {
    const Type *whole = base->root->pointer;
    return type_pointer(s->lowering->module->types, whole->pointer.space, whole->pointer.access, base->type);
}

// Gives the variant the parameters for one route, and gives the pointer that they stand for.
static IrInst *follow_route(Survey *s, IrBuilder *b, const Call *call, const Route *routes, uint32_t index,
                            IrInst **bases) {
    const Argument *argument = &call->arguments.items[index];
    const Route *route = &routes[index];
    const Root *root = route->base->root;
    if (passes_base(routes, index)) {
        bases[index] = ir_add_parameter(b, b->block, base_pointer(s, route->base));
        bases[index]->name = route->base->parent ? NULL : root->value->name;
    }
    IrInsts indices = indices_of(s, argument, route);
    for (uint32_t i = 0; i < indices.count; i++) {
        indices.items[i] = ir_add_parameter(b, b->block, indices.items[i]->type);
        indices.items[i]->name = intern_text(b->module->context, "index");
    }
    IrInst *base = root_is(root, OP_GLOBAL) ? emit_object(b, root->value) : bases[route->leader];
    return path_build(b, base, argument->place, route->base->depth, &(IrInst *const *){indices.items});
}

static Unit *make_variant(Survey *s, const Call *call, const Route *routes) {
    IrModule *module = s->lowering->module;
    IrFunction *function = ir_clone_function(module, call->callee->source);
    IrBuilder b = ir_builder_before(module, function, function->body->first);
    IrInsts *parameters = &function->body->parameters, old = *parameters;
    IrInst **bases = arena_array(s->arena, IrInst *, old.count);
    *parameters = (IrInsts){0};
    for (uint32_t i = 0; i < old.count; i++) {
        IrInst *parameter = routes[i].base ? follow_route(s, &b, call, routes, i, bases)
                                           : ir_add_parameter(&b, b.block, old.items[i]->type);
        if (!parameter->name) parameter->name = old.items[i]->name;
        ir_replace(old.items[i], parameter);
    }
    ir_update_block(function->body);
    return unit_new(s->lowering, function);
}

static void describe_route(Survey *s, Buffer *key, const Argument *argument, const Route *route) {
    const Root *root = route->base->root;
    if (root_is(root, OP_GLOBAL))
        buffer_format(key, "global %u", root->value->global->id);
    else
        buffer_format(key, "argument %u %u", route->leader, base_pointer(s, route->base)->id);
    for (const Place *place = argument->place; place != route->base; place = place->parent)
        buffer_format(key, " %d", place_is_element(place) ? -1 : (int)place->index.value->constant->integer);
}

static void route_argument(Survey *s, const Argument *argument, const Route *routes, uint32_t index, Call *call) {
    Place *base = routes[index].base;
    if (passes_base(routes, index)) vec_push(s->arena, &call->arguments, (Argument){pointer_at(argument, base), base});
    IrInsts indices = indices_of(s, argument, &routes[index]);
    for (uint32_t i = 0; i < indices.count; i++)
        vec_push(s->arena, &call->arguments, (Argument){indices.items[i], NULL});
}

static Call call_of_variant(Survey *s, const Call *call, const Route *routes) {
    Call routed = {0};
    Buffer key = {.arena = s->arena};
    buffer_integer(&key, call->callee->function->id);
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Argument *argument = &call->arguments.items[i];
        uint32_t first = routed.arguments.count;
        buffer_char(&key, ',');
        if (!routes[i].base) {
            vec_push(s->arena, &routed.arguments, *argument);
            continue;
        }
        describe_route(s, &key, argument, &routes[i]);
        route_argument(s, argument, routes, i, &routed);
        for (; first < routed.arguments.count; first++)
            buffer_format(&key, ":%u", routed.arguments.items[first].value->type->kind);
    }
    const Atom *name = intern(s->lowering->module->context, buffer_finish(&key));
    routed.callee = map_get(&s->lowering->variants, name);
    if (!routed.callee) map_put(s->arena, &s->lowering->variants, name, routed.callee = make_variant(s, call, routes));
    return routed;
}

// A variant knows more of what it writes than its original did, so it may need a variant in turn.
Call *plan_call(Survey *s, IrInst *inst) {
    Call *call = arena_new(s->arena, Call);
    call->callee = s->lowering->originals[inst->callee->id];
    call->arguments.items = arena_take(s->arena, inst->count * sizeof(Argument));
    call->arguments.count = call->arguments.capacity = inst->count;
    for (uint32_t i = 0; i < inst->count; i++) {
        IrInst *value = inst->operands[i];
        call->arguments.items[i] = (Argument){value, is_pointer(value) ? place_of(s, value) : NULL};
    }
    for (const Route *routes; call->callee->is_settled && (routes = find_routes(s, call));)
        *call = call_of_variant(s, call, routes);
    if (!call->callee->is_settled) vec_push(s->arena, &s->lowering->pending, call->callee);
    return call;
}
