// From a program's trail to its routes and checks, by a breadth-first search from the root's argument.
//
// It follows only what the program read, and what TypeGPU's objects were made from. So a route exists in every run of
// the app that the program is right for, however the evaluator came by the value.
#include "eval/trace/trail.h"

enum { MOST_CHECKS = 1 << 16, LONGEST_ROUTE = 256 };

typedef struct {
    Value value;
    const Route *route;
    const Node *holder;
} Visit;

// A slot that `.with` binds for one function, and which no route has led to yet.
typedef struct {
    const SlotBinding *binding;
    const Route *function;
} Waiting;

typedef struct {
    Eval *e;
    Trail *trail;
    Trace *trace;
    Vec(Visit) queue;
    Vec(Waiting) waiting;
    Map routes;  // from what has been reached to the first route there
    Map layouts; // from an entry's global to its layout
} Search;

static void visit(Search *s, Value value, Route step, const Node *holder) {
    uint32_t length = 0;
    for (const Route *from = step.from; from; from = from->from) length++;
    if (length < LONGEST_ROUTE) vec_push(s->e->arena, &s->queue, (Visit){value, intern_route(s->e, step), holder});
}

static Route field(Search *s, const Route *from, const Node *site, const char *text) {
    return (Route){from, STEP_FIELD, atom(s->e, text), .site = site};
}

static Route property(const Route *from, const Atom *key) {
    return (Route){from, STEP_PROPERTY, .key = key};
}

static void add_check(Search *s, Check check) {
    MapValue *place = map_slot(s->e->arena, &s->trace->check_at, key_of(check.route));
    if (place->number) return;
    vec_push(s->e->arena, &s->trace->checks, check);
    place->number = s->trace->checks.count;
}

static bool is_first_route(Search *s, const void *thing, const Route *route) {
    MapValue *known = map_slot(s->e->arena, &s->routes, key_of(thing));
    if (known->pointer) return false;
    known->pointer = (void *)route;
    return true;
}

// A private name can be written only inside its class.
static bool can_spell(const Route *from, const Atom *key) {
    if (!key || !is_private(key)) return true;
    while (from->kind == STEP_PROPERTY) from = from->from;
    for (const Node *node = from->kind == STEP_CAPTURE ? from->site : NULL; node; node = node->parent)
        if (node->kind == NODE_CLASS && declares_member(node, key)) return true;
    return false;
}

static void follow_reads(Search *s, const void *source, const Route *route, const Node *holder) {
    const Reads *reads = map_get(&s->trail->reads, source);
    for (uint32_t i = 0; reads && i < reads->count; i++) {
        Route step = reads->items[i].step;
        step.from = route;
        if (can_spell(route, step.key)) visit(s, reads->items[i].value, step, holder);
    }
}

// ---- Data

static void reach_vector(Search *s, const Visit *at) {
    const Object *vector = at->value.object;
    const Type *type = vector->constant->type;
    is_first_route(s, vector, at->route);
    if (changing_property(s->e, at->value.object, NULL) || type->kind != TYPE_VECTOR) {
        add_check(s, (Check){at->route, CHECK_ANYTHING});
        return;
    }
    Buffer text = {.arena = s->e->arena};
    for (uint32_t i = 0; i < type->count; i++) {
        Value part = get_index(s->e, at->value, number_value(i));
        buffer_format(&text, "%c%s", i ? ',' : '[', js_literal(s->e, known_scalar(part))->text);
    }
    buffer_char(&text, ']');
    add_check(s, (Check){at->route, CHECK_VALUE, .text = intern(s->e->context, buffer_finish(&text)), vector->site});
}

static void reach_object(Search *s, const Object *object, const Route *route) {
    add_check(s, (Check){route, CHECK_ANYTHING});
    if (is_first_route(s, object, route)) follow_reads(s, object, route, object->site);
}

static void reach_host(Search *s, const Visit *at) {
    const Host *host = at->value.host;
    const Value *settled = map_get(&s->e->program->settled, host);
    const Check *choice = map_get(&s->trail->choices, host);
    if (settled && settled->kind != VALUE_HOST)
        visit(s, *settled, *at->route, NULL);
    else
        add_check(s,
                  choice ? (Check){at->route, choice->kind, .text = choice->text} : (Check){at->route, CHECK_ANYTHING});
    if (is_first_route(s, host, at->route)) follow_reads(s, host, at->route, NULL);
}

// As its `type` property has it; NULL where that is not worth knowing.
static const char *schema_kind(Eval *e, const Schema *schema) {
    const Type *type = schema->type;
    if (schema->is_loose) return NULL;
    if (type->kind == TYPE_STRUCT) return "struct";
    if (type->kind == TYPE_ARRAY) return "array";
    if (type->kind == TYPE_ATOMIC) return "atomic";
    return type_scalar_of(type) && (type_is_scalar(type) || !type_is_bool(type)) ? type_name(e, type) : NULL;
}

static void reach_schema(Search *s, const Schema *schema, const Route *route) {
    if (schema->builtin || s->trace->checks.count > MOST_CHECKS) return;
    if (schema->is_decorated) {
        visit(s, schema_value(schema->inner), field(s, route, NULL, ".inner"), NULL);
        return;
    }
    const char *kind = schema_kind(s->e, schema);
    if (kind) visit(s, text_value(s->e, kind), field(s, route, NULL, ".type"), NULL);
    if (schema->type->kind == TYPE_ARRAY) {
        Value length = schema->length ? host_value(schema->length) : number_value(schema->type->count);
        visit(s, length, field(s, route, NULL, ".elementCount"), NULL);
        visit(s, schema_value(schema->inner), field(s, route, NULL, ".elementType"), NULL);
    }
    const Route *fields = intern_route(s->e, field(s, route, NULL, ".propTypes"));
    for (uint32_t i = 0; i < schema->fields.count; i++)
        visit(s, schema_value(schema->fields.items[i].schema), property(fields, schema->fields.items[i].key), NULL);
}

// ---- TypeGPU's objects

static void visit_schema(Search *s, const Entity *entity, const Route *route, const char *text) {
    if (entity->schema) visit(s, schema_value(entity->schema), field(s, route, shell_site(entity), text), NULL);
}

static const Route *soul_of(Search *s, const Route *route) {
    return intern_route(s->e, (Route){route, STEP_SOUL});
}

static void open_layout(Search *s, const Entity *layout, const Route *route) {
    visit(s, layout->index < 0 ? UNDEFINED : number_value(layout->index), field(s, route, NULL, ".index"), NULL);
    const Route *entries = intern_route(s->e, field(s, soul_of(s, route), NULL, ".entries"));
    for (uint32_t i = 0; i < layout->entries.count; i++) {
        const Entity *entry = layout->entries.items[i];
        if (entry->space != SPACE_HANDLE)
            visit_schema(s, entry, intern_route(s->e, property(entries, entry->name.text)),
                         entry->space == SPACE_UNIFORM ? ".uniform" : ".storage");
    }
}

static void open_buffer(Search *s, const Entity *buffer, const Route *route) {
    static const char *const USAGES[] = {NULL, ".as('uniform')", ".as('readonly')", ".as('mutable')"};
    for (uint32_t usage = USAGE_UNIFORM; usage < buffer->entries.count && usage < COUNT_OF(USAGES); usage++) {
        const Entity *binding = buffer->entries.items[usage];
        if (binding && map_get(&s->e->program->numbered, identity_of(s->e, binding)))
            visit(s, entity_value(binding), field(s, route, NULL, USAGES[usage]), NULL);
    }
}

static void open_binding(Search *s, const Entity *binding, const Route *route) {
    const Type *type = binding->schema->type;
    if (type->kind == TYPE_TEXTURE && type->texture.format)
        visit(s, string_value(type->texture.format), field(s, route, NULL, ".schema.format"), NULL);
    if (binding->space == SPACE_HANDLE) return;
    const char *usage = binding->space == SPACE_UNIFORM  ? "uniform"
                        : binding->access == ACCESS_READ ? "readonly"
                                                         : "mutable";
    visit(s, text_value(s->e, usage), field(s, route, NULL, ".resourceType"), NULL);
    visit_schema(s, binding, route, ".buffer.dataType");
}

static void open_slot(Search *s, const Entity *slot, const Route *route) {
    if (!map_get(&s->trail->read_slots, slot)) return;
    const SlotBinding *binding = s->trail->bindings;
    while (binding && binding->slot != slot) binding = binding->next;
    Value value = binding ? binding->value : force(s->e, slot->value);
    if (value.kind != VALUE_UNDEFINED) visit(s, value, (Route){route, STEP_SLOT}, NULL);
}

static void open_shell(Search *s, const Entity *function, const Route *route) {
    if (function->stage == STAGE_COMPUTE) {
        Value size = get_field(s->e, function->options, "workgroupSize");
        visit(s, size, field(s, route, function->site, ".shell.workgroupSize"), NULL);
    } else if (function->stage == STAGE_VERTEX || function->stage == STAGE_FRAGMENT) {
        visit(s, function->options, field(s, route, function->site, ".shell"), NULL);
    } else if (function->is_typed) {
        const Route *types = intern_route(s->e, field(s, route, function->site, ".shell.argTypes"));
        for (uint32_t i = 0; i < function->parameters.count; i++)
            visit(s, schema_value(function->parameters.items[i]), property(types, index_key(s->e, i)), NULL);
        visit_schema(s, function, route, ".shell.returnType");
    }
}

// WGSL text may itself be a choice of the app.
static bool has_text(Eval *e, const Entity *code) {
    Value body = force(e, code->value);
    const Value *settled = body.kind == VALUE_HOST ? map_get(&e->program->settled, body.host) : NULL;
    return (settled ? settled->kind : body.kind) == VALUE_STRING;
}

// A wrapper and the function inside it are at one route, since the app looks through the wrapper for a record.
static void open_code(Search *s, const Entity *code, const Route *route) {
    const Entity *base = code->base ? code->base : code;
    if (!has_text(s->e, code) && code->kind != ENTITY_SNIPPET && code->kind != ENTITY_DECLARATION)
        visit(s, force(s->e, code->value), *route, NULL);
    if (base->uses_site)
        visit(s, force(s->e, base->externals), (Route){route, STEP_USES, .site = base->uses_site}, NULL);
    for (const SlotBinding *binding = code->bindings; binding; binding = binding->next)
        vec_push(s->e->arena, &s->waiting, (Waiting){binding, route});
    if (code->kind == ENTITY_FUNCTION) open_shell(s, code, route);
}

static void open_entity(Search *s, const Entity *entity, const Route *route) {
    switch (entity->kind) {
    case ENTITY_LAYOUT: open_layout(s, entity, route); break;
    case ENTITY_BUFFER: open_buffer(s, entity, route); break;
    case ENTITY_BINDING: open_binding(s, entity, route); break;
    case ENTITY_SLOT:
    case ENTITY_ACCESSOR: open_slot(s, entity, route); break;
    case ENTITY_CONSTANT:
    case ENTITY_VARIABLE:
        visit_schema(s, entity, soul_of(s, route), ".dataType");
        visit(s, force(s->e, entity->value),
              field(s, soul_of(s, route), NULL, entity->kind == ENTITY_CONSTANT ? ".value" : ".initialValue"), NULL);
        break;
    case ENTITY_FUNCTION:
    case ENTITY_LAZY:
    case ENTITY_COMPTIME:
    case ENTITY_SNIPPET:
    case ENTITY_DECLARATION: open_code(s, entity, route); break;
    default: break;
    }
    follow_reads(s, entity, route, NULL);
}

// Where a record can tell WGSL text from other text; NULL for any other entity, and for TypeGPU's own functions.
static const Node *site_of_text(Eval *e, const Entity *entity) {
    const Entity *base = entity->base ? entity->base : entity;
    bool is_code =
        entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_SNIPPET || entity->kind == ENTITY_DECLARATION;
    if (!is_code || !has_text(e, entity)) return NULL;
    if (base->uses_site) return base->uses_site;
    return base->site->kind == NODE_CALL || base->site->kind == NODE_TAGGED ? base->site : NULL;
}

static void reach_entity(Search *s, const Entity *entity, const Route *route) {
    bool is_first = is_first_route(s, entity, route);
    const Node *text = site_of_text(s->e, entity);
    if (text)
        add_check(s, (Check){route, CHECK_SITE, .site = text});
    else if (!is_first && (entity->kind == ENTITY_BINDING || entity->kind == ENTITY_LAYOUT))
        add_check(s, (Check){route, CHECK_SAME, .other = map_get(&s->routes, entity)});
    else if (entity->kind == ENTITY_BINDING || entity->kind == ENTITY_LAYOUT || entity->value.kind == VALUE_STRING)
        add_check(s, (Check){route, CHECK_ANYTHING});
    if (is_first)
        open_entity(s, entity, route);
    else if (entity->kind == ENTITY_FUNCTION && !text && entity->value.kind == VALUE_CLOSURE)
        visit(s, entity->value, *route, NULL);
}

// ---- The search

static void reach_closure(Search *s, const Closure *closure, const Route *route) {
    const Node *node = closure->node;
    bool is_method = node->parent->kind == NODE_PROPERTY && node->parent->flags & FLAG_METHOD;
    if (node->kind == NODE_FUNCTION && !is_method) add_check(s, (Check){route, CHECK_SITE, .site = node});
    if (is_first_route(s, closure, route)) follow_reads(s, closure, route, NULL);
}

// Reading an entry's value makes TypeGPU give its layout a group, so such a route is taken only for that.
static void reach_entry(Search *s, const void *entry, const Route *route) {
    const Entity *layout = map_get(&s->layouts, entry);
    if (layout) is_first_route(s, &layout->entries, route);
}

static void reach(Search *s, const Visit *at) {
    Value value = at->value;
    if (is_primitive(value))
        add_check(s, (Check){at->route, CHECK_VALUE, .text = js_literal(s->e, value), at->holder});
    else if (is_object(value, OBJECT_VECTOR))
        reach_vector(s, at);
    else if (value.kind == VALUE_OBJECT)
        reach_object(s, value.object, at->route);
    else if (value.kind == VALUE_HOST)
        reach_host(s, at);
    else if (value.kind == VALUE_CLOSURE)
        reach_closure(s, value.closure, at->route);
    else if (value.kind == VALUE_SCHEMA)
        reach_schema(s, value.schema, at->route);
    else if (value.kind == VALUE_GPU)
        reach_entry(s, value.inst->global, at->route);
    else if (is_entity(value, ENTITY_ACCESS))
        reach_entry(s, value.entity->value.pointer, at->route);
    else if (value.kind == VALUE_ENTITY)
        reach_entity(s, identity_of(s->e, value.entity), at->route);
}

static void resume_waiting(Search *s) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->waiting.count; i++) {
        Waiting waiting = s->waiting.items[i];
        const Route *slot = waiting.binding->slot ? map_get(&s->routes, waiting.binding->slot) : NULL;
        if (slot)
            visit(s, waiting.binding->value, (Route){waiting.function, STEP_BOUND, .slot = slot}, NULL);
        else
            s->waiting.items[kept++] = waiting;
    }
    s->waiting.count = kept;
}

static void list_entries(Search *s) {
    const Program *program = s->e->program;
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Entity *unit = program->units.items[i];
        for (uint32_t j = 0; unit->kind == ENTITY_LAYOUT && j < unit->entries.count; j++) {
            map_put(s->e->arena, &s->layouts, unit->entries.items[j], unit);
            map_put(s->e->arena, &s->layouts, map_get(&program->globals, unit->entries.items[j]), unit);
        }
    }
}

// A copy or a part of a host value is found from the original.
static const Route *route_to_host(Search *s, const Host *host) {
    const Route *route = map_get(&s->routes, host);
    if (route || host->original) return route;
    const Route *whole = host->holder   ? map_get(&s->routes, host->holder)
                         : host->parent ? route_to_host(s, host->parent)
                                        : NULL;
    if (!whole || !host->key) return whole;
    return can_spell(whole, host->key) ? intern_route(s->e, property(whole, host->key)) : NULL;
}

static void list_resources(Search *s, EntityKind kind) {
    const Program *program = s->e->program;
    for (uint32_t i = 0; i < program->units.count; i++) {
        const Entity *unit = program->units.items[i];
        if (unit->kind != kind || unit == s->trail->size_uniform) continue;
        const Route *route = map_get(&s->routes, unit);
        if (!route) route = map_get(&s->routes, &unit->entries);
        if (route)
            vec_push(s->e->arena, &s->trace->resources, route);
        else
            s->trace->lost = new_objection(s->e, unit->site->span,
                                           "the shader comes by this resource in a way that the plugin cannot follow");
    }
}

static void list_inputs(Search *s) {
    const Trail *trail = s->trail;
    for (uint32_t i = 0; i < trail->inputs.count; i++) {
        const IrGlobal *global = trail->inputs.items[i].global;
        const Host *host = trail->inputs.items[i].host;
        const MapValue *uncast = map_find(&trail->uncast, key_of(host));
        TracedInput input = {global->name, global->type, route_to_host(s, host), global->span,
                             uncast && !uncast->number};
        vec_push(s->e->arena, &s->trace->inputs, input);
    }
}

static void require_lengths(Search *s) {
    for (uint32_t i = 0; i < s->trail->lengths.count; i++) {
        FixedLength fixed = s->trail->lengths.items[i];
        const Route *array = route_to_host(s, fixed.array);
        if (!array) continue;
        const Route *length = intern_route(s->e, property(array, atom(s->e, "length")));
        add_check(s, (Check){length, CHECK_VALUE, .text = js_literal(s->e, number_value(fixed.length))});
        s->trace->checks.items[map_find(&s->trace->check_at, key_of(length))->number - 1].is_required = true;
    }
}

void find_routes(Eval *e, const Entity *root) {
    Trail *trail = e->program->trail;
    Search s = {e, trail, trail->trace};
    Focus outer = step_aside(e);
    if (trail->default_read && trail->unknown_root && !is_plain_root(e, trail->unknown_root))
        s.trace->objection =
            new_objection(e, trail->default_read->span,
                          "the pipeline's root is known only while the app runs, and may bind this slot");
    list_entries(&s);
    for (uint32_t i = 0; i < trail->extensions.count; i++) add_check(&s, trail->extensions.items[i]);
    visit(&s, root->value, (Route){.kind = STEP_ARGUMENT}, NULL);
    for (uint32_t i = 0; i < s.queue.count; i++) {
        Visit at = s.queue.items[i];
        reach(&s, &at);
        if (i + 1 == s.queue.count) resume_waiting(&s);
    }
    list_resources(&s, ENTITY_BINDING);
    list_resources(&s, ENTITY_LAYOUT);
    list_inputs(&s);
    require_lengths(&s);
    e->now = outer;
}
