// `tgpu.resolve`, and anything else that is compiled for its own sake and so stays in the output.
#include "eval/trace/trail.h"

IrFunction *function_for(Eval *e, Value function) {
    if (function.kind == VALUE_CLOSURE && function.closure->node->kind == NODE_FUNCTION)
        return plain_function(e, function.closure);
    if (!is_entity(function, ENTITY_FUNCTION) || function.entity->stage) {
        fail_expecting(e, function, "this function", "a GPU function");
        return NULL;
    }
    if (function.entity->is_typed) return typed_function(e, function.entity);
    const SlotBinding *outer = e->now.slots;
    e->now.slots = bind_slots(e, function.entity->bindings, outer);
    IrFunction *result = function_for(e, function.entity->value);
    e->now.slots = outer;
    return result;
}

static void export_function(Eval *e, Value value) {
    IrFunction *function = function_for(e, value);
    if (function) function->is_exported = true;
}

static void export_global(IrGlobal *global) {
    if (global) global->is_exported = true;
}

static void export_schema(Eval *e, Schema *schema) {
    if (!(schema = sized_schema(e, schema, true))) return;
    const Type *type = schema->type;
    while (type->kind == TYPE_ARRAY) type = type->element;
    if (type->kind == TYPE_STRUCT) vec_push(e->arena, &e->program->module->exported_types, type);
}

static void compile_entity(Eval *e, Entity *entity) {
    IrInst *constant;
    switch (entity->kind) {
    case ENTITY_PIPELINE: compile_pipeline(e, entity); break;
    case ENTITY_RESOLUTION: compile_resolution(e, entity); break;
    case ENTITY_FUNCTION: entity->stage ? compile_entry(e, entity) : export_function(e, entity_value(entity)); break;
    case ENTITY_BINDING:
    case ENTITY_VARIABLE: export_global(resource_global(e, entity)); break;
    case ENTITY_CONSTANT:
        constant = constant_global(e, entity);
        export_global(constant && constant->op == OP_GLOBAL ? constant->global : NULL);
        break;
    case ENTITY_LAYOUT:
        for (uint32_t i = 0; i < entity->entries.count; i++)
            export_global(resource_global(e, entity->entries.items[i]));
        break;
    case ENTITY_SLOT:
    case ENTITY_ACCESSOR: compile_item(e, slot_value(e, entity)); break;
    case ENTITY_LAZY: compile_item(e, lazy_value(e, entity)); break;
    case ENTITY_DECLARATION: read_declarations(e, entity); break;
    default:
        fail(e, "give it functions, pipelines, schemas and resources", "%s has no WGSL of its own",
             describe(e, entity_value(entity)));
    }
}

void compile_item(Eval *e, Value item) {
    item = settle(e, item);
    if (!descend(e)) return;
    if (item.kind == VALUE_ENTITY)
        compile_entity(e, item.entity);
    else if (item.kind == VALUE_CLOSURE)
        export_function(e, item);
    else if (item.kind == VALUE_SCHEMA)
        export_schema(e, item.schema);
    else if (!is_primitive(item) || is_nullish(item))
        fail_expecting(e, item, "what is compiled here", "a GPU function or a pipeline");
    number_uses(e, NULL);
    e->depth--;
}

static void configure(Eval *e, Value options) {
    Value transform = settle(e, get_field(e, options, "config")), root = new_root(&(Call){.e = e});
    if (!is_nullish(transform)) root = settle(e, call_as_host(e, transform, UNDEFINED, &root, 1));
    if (is_entity(root, ENTITY_ROOT))
        e->now.slots = root.entity->bindings;
    else
        fail_expecting(e, root, "the configuration", "a function that binds slots");
    trace_resolution(e, options, e->now.slots);
    Values names = {0};
    e->program->extensions = settle(e, get_field(e, options, "enableExtensions"));
    if (!is_nullish(e->program->extensions) && !list_items(e, e->program->extensions, &names)) return;
    for (uint32_t i = 0; i < names.count; i++) {
        Value name = settle(e, names.items[i]);
        if (name.kind == VALUE_STRING) vec_push(e->arena, &e->program->module->enables, name.string);
    }
}

static void compile_template(Eval *e, Value options) {
    Entity *text = new_entity(e, ENTITY_DECLARATION);
    text->value = get_field(e, options, "template");
    text->externals = get_field(e, options, "externals");
    Keys keys = {0};
    if (!is_nullish(text->value))
        read_declarations(e, text);
    else if (list_keys(e, text->externals, &keys))
        for (uint32_t i = 0; i < keys.count; i++) compile_item(e, get_field(e, text->externals, keys.items[i]->text));
}

void compile_resolution(Eval *e, const Entity *resolution) {
    Value given = settle(e, resolution->value);
    bool has_template = is_object(given, OBJECT_PLAIN);
    configure(e, has_template ? given : resolution->options);
    Values items = {0};
    if (has_template)
        compile_template(e, given);
    else if (list_items(e, given, &items))
        for (uint32_t i = 0; i < items.count; i++) compile_item(e, items.items[i]);
    if (current_trace(e)) current_trace(e)->is_one_pipeline = items.count == 1 && current_trace(e)->pipelines.count;
}
