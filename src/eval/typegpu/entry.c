// Entry points: what a shell declares, and the function that is built from it.
#include "eval/typegpu/entry.h"
#include "ir/clone.h"

static bool read_workgroup_size(Eval *e, Entry *entry) {
    Values sizes = {0};
    if (!list_items(e, settle(e, get_field(e, entry->shell->options, "workgroupSize")), &sizes)) return false;
    if (!sizes.count || sizes.count > COUNT_OF(entry->workgroup_size)) {
        fail(e, "give it one to three", "this workgroup size has %u numbers", sizes.count);
        return false;
    }
    for (uint32_t i = 0; i < sizes.count; i++) {
        Value size = settle(e, sizes.items[i]);
        uint32_t count = 0;
        if (size.kind != VALUE_HOST && (!as_count(size, &count) || !count)) {
            fail_expecting(e, size, "a workgroup size", "a positive whole number");
            return false;
        }
        entry->workgroup_size[i] =
            count ? ir_number(builder(e), scalar(e, TYPE_U32), count) : host_override(e, size.host);
    }
    return true;
}

static bool read_attributes(Eval *e, Entry *entry) {
    if (!list_io(e, settle(e, entry->shell->options), &entry->inputs)) return false;
    uint32_t per_vertex = entry->inputs.count;
    if (!list_io(e, settle(e, get_field(e, entry->shell->extra_options, "instance")), &entry->inputs)) return false;
    for (uint32_t i = per_vertex; i < entry->inputs.count; i++) entry->inputs.items[i].is_per_instance = true;
    number_locations(&entry->inputs, NULL);
    static const char *const BUILTINS[] = {"vertexIndex", "instanceIndex", "frontFacing", "position"};
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        vec_push(e->arena, &entry->inputs, (IrIo){0});
        builtin_io(e, BUILTINS[i], &vec_last(&entry->inputs));
    }
    vec_last(&entry->inputs).name = atom(e, "$fragCoord");
    return true;
}

static bool read_shell(Eval *e, Entry *entry) {
    const Entity *shell = entry->shell;
    if (entry->stage == STAGE_RENDER) return read_attributes(e, entry);
    Value outputs = settle(e, get_field(e, shell->options, "out"));
    entry->is_lone = outputs.kind == VALUE_SCHEMA && !outputs.schema->fields.count;
    if (!list_io(e, settle(e, get_field(e, shell->options, "in")), &entry->inputs) ||
        !list_io(e, outputs, &entry->outputs))
        return false;
    return entry->stage != STAGE_COMPUTE || read_workgroup_size(e, entry);
}

bool describe_entry(Eval *e, Entry *entry, Value function, Stage stage) {
    *entry = (Entry){.stage = stage, .body = settle(e, function)};
    const Entity *entity = is_entity(entry->body, ENTITY_FUNCTION) ? entry->body.entity : NULL;
    if (!is_callable(entry->body)) {
        fail_expecting(e, entry->body, "a pipeline's function", "a GPU function");
        return false;
    }
    if (!entity || !entity->stage) return true;
    if (entity->stage != stage) {
        fail(e, "check which function goes where", "this entry function is for another stage");
        return false;
    }
    map_put(e->arena, &e->used_entries, entity->site, entity);
    entry->shell = entity;
    entry->body = settle(e, entity->value);
    const Node *outer = e->now.at;
    e->now.at = entity->site;
    bool is_read = read_shell(e, entry) && check_io(e, &entry->inputs, stage, false);
    e->now.at = outer;
    return is_read;
}

static const Type *io_struct(Eval *e, const IrIos *list, const char *name) {
    Member *members = arena_array(e->arena, Member, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        members[i] = (Member){.name = list->items[i].name, .type = list->items[i].type};
    return list->count ? type_struct(e->types, atom(e, name), members, list->count) : NULL;
}

static const Type *output_type(Eval *e, const Entry *entry) {
    return entry->is_lone && entry->outputs.count ? entry->outputs.items[0].type : io_struct(e, &entry->outputs, "Out");
}

// The body is read as an ordinary function, and the caller inlines it.
static IrInst *call_wgsl_body(Eval *e, const Entry *entry, Value inputs) {
    const Type *input = io_struct(e, &entry->inputs, "In");
    IrFunction *body = read_wgsl_entry(e, entry->shell, input, output_type(e, entry));
    IrInst *argument = body && input ? coerce(e, inputs, input, COERCE_QUIETLY) : NULL;
    IrInst *call = body ? ir_call(builder(e), body, &argument, input != NULL) : NULL;
    build_return(e, gpu_value(e, call));
    return call;
}

static void build_guarded(Eval *e, const Entry *entry, Value inputs) {
    Value id = get_member(e, inputs, entry->inputs.items[0].name), coordinates[3];
    Value beyond = apply_op(e, OP_GREATER_EQUAL, (Value[]){id, dereference(e, entity_value(entry->guard))}, 2);
    number_uses(e, NULL);
    IrInst *test = open_region(e, OP_IF, apply_op(e, OP_ANY, &beyond, 1).inst);
    build_return(e, UNDEFINED);
    ir_enter(builder(e), ir_block(test, BLOCK_OTHERWISE));
    ir_close(builder(e));
    close_region(e, test, true);
    for (uint32_t i = 0; i < COUNT_OF(coordinates); i++) coordinates[i] = gpu_index(e, id, number_value(i));
    build_body(e, entry->body, UNDEFINED, coordinates, COUNT_OF(coordinates));
}

static Value output_schema(Eval *e, const Entry *entry) {
    const Type *type = output_type(e, entry);
    return type ? schema_value(plain_schema(e, type)) : UNDEFINED;
}

static bool has_position(const IrIos *outputs) {
    for (uint32_t i = 0; i < outputs->count; i++)
        if (atom_is(outputs->items[i].builtin, "position")) return true;
    return false;
}

static void finish_entry(Eval *e, Entry *entry, const Node *at) {
    bool is_inferred = !entry->guard && (!entry->shell || entry->stage == STAGE_RENDER);
    if (is_inferred) entry->outputs = (IrIos){0};
    if (e->now.gpu->has_failed || (is_inferred && !infer_outputs(e, entry->stage, &entry->outputs, &entry->is_lone)))
        return;
    if (!is_inferred) e->now.at = at;
    if (current_trace(e)) current_trace(e)->may_have_lone_target = entry->is_lone || entry->stage == STAGE_RENDER;
    number_locations(&entry->outputs, entry->partner);
    if (!check_io(e, &entry->outputs, entry->stage, true)) return;
    if (entry->stage == STAGE_VERTEX) flatten_integers(&entry->outputs);
    if (entry->stage & STAGE_VERTEX && !has_position(&entry->outputs))
        fail(e, is_inferred ? "return it as `$position`" : "add `d.builtin.position` to its outputs",
             "this function gives no position");
    else
        return_outputs(e, &entry->outputs, entry->is_lone);
}

static IrFunction *new_entry_function(Eval *e, const Entry *entry, const Node *at) {
    const Name *own = entry->shell ? &entry->shell->name : name_of(entry->body);
    Name name = own && own->text ? *own : (Name){atom(e, ir_stage_name(entry->stage)), false};
    IrFunction *function = ir_function_new(e->program->module, name.text, at->span);
    function->keeps_name = name.is_kept;
    return function;
}

// Gives the call of a body in WGSL, which is yet to be inlined; otherwise NULL.
static IrInst *build_entry_body(Eval *e, const Entry *entry, IrFunction *function) {
    function->entry = arena_copy(e->arena, &(IrEntry){.stage = entry->stage}, sizeof(IrEntry));
    memcpy(function->entry->workgroup_size, entry->workgroup_size, sizeof entry->workgroup_size);
    e->now.gpu->root = entry->body.kind == VALUE_CLOSURE ? entry->body.closure->node : NULL;
    Value inputs = open_inputs(e, &entry->inputs, entry->guard ? text_value(e, "") : entry->body);
    if (entry->shell && has_wgsl_body(e, entry->shell)) return call_wgsl_body(e, entry, inputs);
    if (entry->guard)
        build_guarded(e, entry, inputs);
    else
        build_body(e, entry->body, UNDEFINED, (Value[]){inputs, entry->shell ? output_schema(e, entry) : UNDEFINED}, 2);
    return NULL;
}

bool build_entry(Eval *e, Entry *entry) {
    Focus outer = e->now;
    const Node *at = entry->shell                        ? entry->shell->site
                     : entry->body.kind == VALUE_CLOSURE ? entry->body.closure->node
                                                         : outer.at;
    IrFunction *function = new_entry_function(e, entry, at);
    e->now.at = at;
    if (entry->shell) e->now.slots = bind_slots(e, entry->shell->bindings, e->now.slots);
    if (entry->stage != STAGE_RENDER)
        e->now.slots = bind_slot(e, stage_slot(e), text_value(e, ir_stage_name(entry->stage)), e->now.slots);
    Gpu gpu;
    IrInst *wgsl_call;
    begin_function(e, &gpu, function);
    do {
        begin_attempt(e, &gpu);
        wgsl_call = build_entry_body(e, entry, function);
        finish_entry(e, entry, at);
    } while (end_attempt(e, &gpu));
    e->now = outer;
    pass_on_diagnostics(e, &gpu.diagnostics);
    if (wgsl_call && !gpu.has_failed) {
        ir_inline(e->program->module, function, wgsl_call);
        ir_update_block(function->body);
    }
    return !gpu.has_failed;
}
