// WGSL inside TypeGPU code: bodies, templates, snippets and declarations, and the names that `$uses` gives them.
#include "eval/typegpu/typegpu.h"

typedef struct {
    Eval *e;
    Value externals;
    const Type *output; // `Out`, in an entry function
} Names;

static WgslExternal external_for(Eval *e, Value value, const Atom *name);

// WGSL text has no place for other code's instructions, so they go into a function that it calls.
static WgslExternal through_call(Eval *e, Value value, const Atom *name) {
    Gpu gpu;
    begin_function(e, &gpu, ir_function_new(e->program->module, name, e->now.at->span));
    do {
        begin_attempt(e, &gpu);
        IrInst *result = to_gpu(e, unwrap(e, value));
        if (result) gpu.builder.function->result = result->type;
        if (result) ir_emit(builder(e), OP_RETURN, NULL, &result, 1);
    } while (end_attempt(e, &gpu));
    pass_on_diagnostics(e, &gpu.diagnostics);
    reads_hold(e, &gpu.reads);
    const char *callee = text_format(e->arena, "$get%u", gpu.builder.function->id);
    WgslExternal getter = {.function = gpu.builder.function};
    map_put(e->arena, &e->program->declared, atom(e, callee), arena_copy(e->arena, &getter, sizeof getter));
    return (WgslExternal){.words = atom(e, text_format(e->arena, "%s()", callee)), .has_failed = gpu.has_failed};
}

static WgslExternal of_value(IrInst *value) {
    return (WgslExternal){.value = value, .has_failed = !value};
}

static WgslExternal of_function(IrFunction *function) {
    return (WgslExternal){.function = function, .has_failed = !function};
}

static WgslExternal of_container(Eval *e, Value value) {
    return (WgslExternal){.container = arena_copy(e->arena, &value, sizeof value)};
}

static WgslExternal of_schema(Eval *e, Schema *schema, const Atom *name) {
    name_schema(e, schema, name, false);
    if (!(schema = sized_schema(e, schema, true))) return (WgslExternal){.has_failed = true};
    IrIo *ios = arena_array(e->arena, IrIo, schema->fields.count);
    for (uint32_t i = 0; i < schema->fields.count; i++) {
        const Field *field = &schema->fields.items[i];
        if (field->schema->builtin || field->schema->location >= 0) ios[i] = io_of(e, field->key, field->schema);
    }
    return (WgslExternal){.type = schema->type, .member_ios = schema->fields.count ? ios : NULL};
}

static WgslExternal of_accessor(Eval *e, Entity *accessor, const Atom *name) {
    Value value = settle_unless_data(e, slot_value(e, accessor));
    if (value.kind == VALUE_ENTITY && !is_callable(value)) return external_for(e, value, name);
    bool is_constant =
        is_primitive(value) || (is_object(value, OBJECT_VECTOR) && !changing_property(e, value.object, NULL));
    return is_constant ? of_value(coerce(e, value, accessor->schema->type, COERCE_QUIETLY))
                       : through_call(e, entity_value(accessor), name);
}

// Pasted in, a snippet can see the names around it.
static WgslExternal of_snippet(Eval *e, Entity *snippet, const Atom *name) {
    Value code = settle(e, force(e, snippet->value));
    if (code.kind != VALUE_STRING || !is_nullish(snippet->externals))
        return through_call(e, entity_value(snippet), name);
    return (WgslExternal){.words = code.string};
}

static WgslExternal of_entity(Eval *e, Entity *entity, const Atom *name) {
    Value self = entity_value(entity);
    IrGlobal *global;
    switch (entity->kind) {
    case ENTITY_BINDING:
    case ENTITY_VARIABLE:
        global = resource_global(e, entity);
        number_uses(e, NULL);
        return of_value(global ? &global->value : NULL);
    case ENTITY_CONSTANT: {
        IrInst *value = constant_global(e, entity);
        return !value || value->op == OP_GLOBAL ? of_value(value) : through_call(e, self, name);
    }
    case ENTITY_FUNCTION: return of_function(function_for(e, self));
    case ENTITY_SLOT: return external_for(e, slot_value(e, entity), name);
    case ENTITY_LAZY: return external_for(e, lazy_value(e, entity), name);
    case ENTITY_ACCESSOR: return of_accessor(e, entity, name);
    case ENTITY_LAYOUT:
    case ENTITY_ENTRIES: return of_container(e, self);
    case ENTITY_DECLARATION: read_declarations(e, entity); return (WgslExternal){.words = atom(e, "")};
    case ENTITY_ACCESS:
        if (atom_is(entity->options.string, "$")) return external_for(e, entity->value, name);
        return through_call(e, self, name);
    case ENTITY_SNIPPET: return of_snippet(e, entity, name);
    default: return through_call(e, self, name);
    }
}

static WgslExternal of_number(Eval *e, double number) {
    bool is_whole = number > -0x1p53 && number < 0x1p53 && number == (double)(int64_t)number;
    const Constant *constant =
        constant_number(e->types, scalar(e, is_whole ? TYPE_ABSTRACT_INT : TYPE_ABSTRACT_FLOAT), number);
    return of_value(constant ? constant_value(constant) : to_gpu(e, number_value(number)));
}

static WgslExternal external_for(Eval *e, Value value, const Atom *name) {
    value = give_name(e, settle_unless_data(e, value), NULL, name);
    switch (value.kind) {
    case VALUE_ERROR: return (WgslExternal){.has_failed = true};
    case VALUE_STRING: return (WgslExternal){.words = value.string};
    case VALUE_NUMBER: return of_number(e, value.number);
    case VALUE_BOOLEAN: return of_value(to_gpu(e, value));
    case VALUE_SCHEMA: return of_schema(e, value.schema, name);
    case VALUE_CLOSURE: return of_function(function_for(e, value));
    case VALUE_ENTITY: return of_entity(e, value.entity, name);
    case VALUE_NAMESPACE: return of_container(e, value);
    case VALUE_OBJECT:
        if (!value.object->constant && !value.object->schema) return of_container(e, value);
        if (value.object->constant && !changing_property(e, value.object, NULL)) return of_value(to_gpu(e, value));
        return through_call(e, value, name);
    default: return through_call(e, value, name);
    }
}

static WgslExternal find_external(Names *names, const Value *container, const Atom *name) {
    Eval *e = names->e;
    if (!container && names->output && atom_is(name, "Out")) return (WgslExternal){.type = names->output};
    Value value = get_field(e, container ? *container : names->externals, name->text);
    if (value.kind != VALUE_UNDEFINED && (container || names->externals.kind == VALUE_OBJECT))
        return external_for(e, value, name);
    const WgslExternal *declared = container ? NULL : map_get(&e->program->declared, name);
    return declared ? *declared : (WgslExternal){0};
}

// The front end's errors so far are this function's, and must not be taken for those of what it looks up.
static WgslExternal look_up(void *user, void *container, const Atom *name, Span span) {
    Names *names = user;
    Eval *e = names->e;
    const Node *outer = e->now.at;
    e->now.at = arena_copy(e->arena, &(Node){.kind = NODE_EMPTY, .span = span, .parent = (Node *)outer}, sizeof(Node));
    WgslExternal external = {.has_failed = true};
    if (descend(e)) {
        e->depth += WGSL_DEPTH_COST;
        external = find_external(names, container, name);
        e->depth -= 1 + WGSL_DEPTH_COST;
    }
    e->now.at = outer;
    return external;
}

// Gives a place to each byte of a stretch of a string. A backslash and a carriage return are no part of its text.
static void place_stretch(Eval *e, Span *places, uint32_t count, Span written) {
    const char *text = sources_text(&e->context->sources, written).data;
    for (uint32_t i = 0, at = 0; i < count; i++, at++) {
        if (written.start + at < written.end && (text[at] == '\\' || (text[at] == '\r' && text[at + 1] == '\n'))) at++;
        places[i] = (Span){smaller(written.start + at, written.end), smaller(written.start + at + 1, written.end)};
    }
}

// What lies between two stretches of a template came from the `${…}` there.
static const Span *find_places(Eval *e, const Atom *code, const Node *literal) {
    Span *places = map_get(&e->string_literals, code->text);
    if (places) return places;
    map_put(e->arena, &e->string_literals, code->text, places = arena_array(e->arena, Span, code->length + 1));
    uint32_t done = 0;
    const Node *stretch = literal->kind == NODE_TEMPLATE ? literal->items : literal;
    for (Span hole = literal->span;; hole = stretch->next->span, stretch = stretch->next->next) {
        bool is_last = stretch == literal || !stretch->next;
        const char *found = strstr(code->text + done, stretch->name->text);
        uint32_t start = is_last ? code->length - stretch->name->length : found ? (uint32_t)(found - code->text) : done;
        while (done < start) places[done++] = hole;
        Span written = stretch->span;
        written.start += stretch == literal && literal->parent->kind != NODE_TEMPLATE; // its quote
        place_stretch(e, places + done, stretch->name->length + is_last, written);
        done += stretch->name->length;
        if (is_last) return places;
    }
}

static bool prepare_text(Eval *e, const Entity *owner, Names *names, WgslText *text) {
    Value code = settle(e, force(e, owner->value));
    *names = (Names){e, settle(e, force(e, (owner->base ? owner->base : owner)->externals)), NULL};
    e->now.at = owner->site;
    if (code.kind != VALUE_STRING) {
        fail_expecting(e, code, owner->kind == ENTITY_FUNCTION ? "this function's body" : "this WGSL text", "a string");
        return false;
    }
    if (names->externals.kind == VALUE_HOST) {
        fail_expecting(e, names->externals, "what this WGSL text uses", "");
        return false;
    }
    const Node *literal = map_get(&e->string_literals, code.string);
    *text = wgsl_text_at(e->context, atom_str(code.string), (literal ? literal : owner->site)->span);
    if (literal && !text->is_exact) text->places = find_places(e, code.string, literal);
    text->look_up = look_up;
    text->user = names;
    return true;
}

bool has_wgsl_body(Eval *e, const Entity *function) {
    Value body = settle(e, function->value);
    return body.kind == VALUE_STRING || body.kind == VALUE_HOST;
}

IrFunction *read_wgsl_function(Eval *e, const Entity *function) {
    Names names;
    WgslText text;
    if (!prepare_text(e, function, &names, &text)) return NULL;
    const Type **parameters = arena_array(e->arena, const Type *, function->parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++) parameters[i] = function->parameters.items[i]->type;
    uint32_t mark = e->context->diagnostics.count;
    const Type *result = function->schema ? function->schema->type : NULL;
    IrFunction *read = wgsl_read_function(e->program->module, &text, parameters, function->parameters.count, result);
    keep_diagnostics_since(e, mark);
    return read;
}

IrFunction *read_wgsl_entry(Eval *e, const Entity *function, const Type *input, const Type *output) {
    Names names;
    WgslText text;
    if (!prepare_text(e, function, &names, &text)) return NULL;
    names.output = output;
    uint32_t mark = e->context->diagnostics.count;
    IrFunction *read = wgsl_read_body(e->program->module, &text, &(Member){.name = atom(e, "in"), .type = input},
                                      input != NULL, output);
    keep_diagnostics_since(e, mark);
    return read;
}

Value read_snippet(Eval *e, const Entity *snippet) {
    Names names;
    WgslText text;
    const Node *at = e->now.at;
    uint32_t mark = e->context->diagnostics.count;
    IrInst *value =
        prepare_text(e, snippet, &names, &text) ? wgsl_read_expression(builder(e), &text, snippet->schema->type) : NULL;
    keep_diagnostics_since(e, mark);
    e->now.at = at;
    return gpu_value(e, value);
}

void read_declarations(Eval *e, const Entity *owner) {
    if (map_get(&e->program->numbered, owner)) return;
    map_put(e->arena, &e->program->numbered, owner, owner);
    Names names;
    WgslText text;
    const Node *at = e->now.at;
    uint32_t mark = e->context->diagnostics.count;
    if (prepare_text(e, owner, &names, &text)) wgsl_read_module(e->program->module, &text, &e->program->declared);
    keep_diagnostics_since(e, mark);
    e->now.at = at;
}
