// Entry points, and the pipelines that join them.
#include "eval/trace/trail.h"
#include "ir/clone.h"

typedef struct {
    Stage stage;
    Value body;
    const Entity *shell; // NULL for a plain function, whose outputs are what it returns
    IrIos inputs, outputs;
    bool is_lone;         // it returns its one output bare
    const IrIos *partner; // the inputs of the next stage, where they are declared
    Entity *guard;        // the size of a guarded dispatch
    IrInst *workgroup_size[3];
} Entry;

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

static bool describe_entry(Eval *e, Entry *entry, Value function, Stage stage) {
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

static bool build_entry(Eval *e, Entry *entry) {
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
    IrInst *wgsl_call = NULL;
    begin_function(e, &gpu, function);
    do {
        begin_attempt(e, &gpu);
        function->entry = arena_copy(e->arena, &(IrEntry){.stage = entry->stage}, sizeof(IrEntry));
        memcpy(function->entry->workgroup_size, entry->workgroup_size, sizeof entry->workgroup_size);
        gpu.root = entry->body.kind == VALUE_CLOSURE ? entry->body.closure->node : NULL;
        Value inputs = open_inputs(e, &entry->inputs, entry->guard ? text_value(e, "") : entry->body);
        if (entry->guard)
            build_guarded(e, entry, inputs);
        else if (entry->shell && has_wgsl_body(e, entry->shell))
            wgsl_call = call_wgsl_body(e, entry, inputs);
        else
            build_body(e, entry->body, UNDEFINED, (Value[]){inputs, entry->shell ? output_schema(e, entry) : UNDEFINED},
                       2);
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

static void describe_attribute(Eval *e, IrIo *io, Value attribute) {
    Value format = settle(e, get_field(e, attribute, "format")),
          step_mode = settle(e, get_field(e, attribute, "stepMode"));
    if (format.kind == VALUE_STRING) io->format = format.string;
    io->is_per_instance |= is_text(step_mode, "instance");
}

// A plain vertex function has whichever attributes the pipeline is given.
static bool infer_attributes(Eval *e, Entry *vertex, Value attributes) {
    Keys keys = {0};
    if (!is_nullish(attributes) && !list_io_keys(e, attributes, &keys)) return false;
    for (uint32_t i = 0; i < keys.count; i++) {
        Value format = settle(e, get_field(e, get_field(e, attributes, keys.items[i]->text), "format"));
        Value schema = format.kind == VALUE_STRING ? format_schema(e, format.string) : UNSET;
        if (schema.kind != VALUE_SCHEMA) {
            fail_expecting(e, format, "an attribute's format", "one from a vertex layout");
            return false;
        }
        vec_push(e->arena, &vertex->inputs, io_of(e, keys.items[i], schema.schema));
    }
    add_builtin_inputs(e, STAGE_VERTEX, &vertex->inputs);
    return true;
}

static bool connect_attributes(Eval *e, Entry *vertex, Value attributes) {
    if (!vertex->shell && !infer_attributes(e, vertex, attributes)) return false;
    if (vertex->shell) number_locations(&vertex->inputs, NULL);
    for (uint32_t i = 0; i < vertex->inputs.count; i++) {
        IrIo *io = &vertex->inputs.items[i];
        if (!io->builtin) describe_attribute(e, io, get_field(e, attributes, io->name->text));
    }
    return true;
}

static void agree_on_interpolation(Entry *vertex, const Entry *fragment) {
    for (uint32_t i = 0; i < vertex->outputs.count; i++) {
        IrIo *output = &vertex->outputs.items[i];
        const IrIo *input = find_io(&fragment->inputs, output->name);
        if (!input || output->interpolation || output->sampling) continue;
        output->interpolation = input->interpolation;
        output->sampling = input->sampling;
    }
}

static bool connect_varyings(Eval *e, const Entry *vertex, Entry *fragment) {
    for (uint32_t i = 0; !fragment->shell && i < vertex->outputs.count; i++)
        if (!vertex->outputs.items[i].builtin) vec_push(e->arena, &fragment->inputs, vertex->outputs.items[i]);
    if (!fragment->shell) add_builtin_inputs(e, STAGE_FRAGMENT, &fragment->inputs);
    for (uint32_t i = 0; i < fragment->inputs.count; i++) {
        IrIo *input = &fragment->inputs.items[i];
        if (input->builtin) continue;
        const IrIo *output = find_io(&vertex->outputs, input->name);
        for (uint32_t j = 0; !output && j < vertex->outputs.count; j++)
            if (!vertex->outputs.items[j].builtin && vertex->outputs.items[j].location == input->location)
                output = &vertex->outputs.items[j];
        if (!output || output->builtin || output->type != input->type) {
            const char *message = "the fragment function takes `%s`, a `%s`, which the vertex function does not give";
            fail(e, "add it to the vertex function's outputs", message, input->name->text, type_name(e, input->type));
            return false;
        }
        const Atom *name = input->name;
        *input = *output;
        input->name = name;
    }
    return true;
}

static void compile_render_fn(Eval *e, Value function, Value attributes) {
    Entry entry;
    e->program->is_render_fn = true;
    if (describe_entry(e, &entry, function, STAGE_RENDER) && connect_attributes(e, &entry, attributes))
        build_entry(e, &entry);
}

static void compile_render(Eval *e, Value descriptor) {
    Value first = settle(e, get_field(e, descriptor, "vertex")),
          second = settle(e, get_field(e, descriptor, "fragment"));
    Value attributes = settle(e, get_field(e, descriptor, "attribs"));
    Value topology = get_field(e, get_field(e, descriptor, "primitive"), "topology");
    e->program->module->is_point_list = topology.kind == VALUE_HOST || (is_text(topology, "point-list"));
    if (is_entity(first, ENTITY_FUNCTION) && first.entity->stage == STAGE_RENDER) {
        compile_render_fn(e, first, attributes);
        return;
    }
    Entry vertex, fragment = {0};
    bool is_described = is_nullish(second) || describe_entry(e, &fragment, second, STAGE_FRAGMENT);
    if (!describe_entry(e, &vertex, first, STAGE_VERTEX) || !is_described ||
        !connect_attributes(e, &vertex, attributes))
        return;
    vertex.partner = &fragment.inputs;
    agree_on_interpolation(&vertex, &fragment);
    bool is_built = build_entry(e, &vertex);
    if (!is_nullish(second) && (is_built ? connect_varyings(e, &vertex, &fragment) : fragment.shell != NULL))
        build_entry(e, &fragment);
}

static uint32_t parameter_count(Value function) {
    if (is_entity(function, ENTITY_FUNCTION))
        return function.entity->is_typed ? function.entity->parameters.count : parameter_count(function.entity->value);
    return function.kind == VALUE_CLOSURE ? function_length(function.closure->node) : 0;
}

// TypeGPU's dispatch divides the size by these workgroups, and writes it to the uniform that is bound first.
static void compile_guarded(Eval *e, Value function) {
    static const uint16_t SIZES[][3] = {{1, 1, 1}, {256, 1, 1}, {16, 16, 1}, {8, 8, 4}};
    Entry entry;
    if (!describe_entry(e, &entry, function, STAGE_COMPUTE)) return;
    uint32_t dimensions = parameter_count(entry.body);
    if (entry.shell || dimensions >= COUNT_OF(SIZES)) {
        fail(e, "give it a plain function of `x`, `y` and `z`", "a guarded pipeline cannot run this function");
        return;
    }
    for (uint32_t i = 0; i < dimensions || !i; i++)
        entry.workgroup_size[i] = ir_number(builder(e), scalar(e, TYPE_U32), SIZES[dimensions][i]);
    vec_push(e->arena, &entry.inputs, io_of(e, atom(e, "id"), builtin_schema(e, atom(e, "globalInvocationId")).schema));
    entry.guard = new_binding(e, plain_schema(e, entry.inputs.items[0].type), USAGE_UNIFORM);
    entry.guard->name.text = atom(e, "sizeUniform");
    trace_guard(e, entry.guard, dimensions);
    build_entry(e, &entry);
}

// After `root = root.with(…)` a root is among its own receivers, and the order of the assignments is not known.
static const SlotBinding *pipeline_bindings(Eval *e, const Entity *pipeline) {
    const SlotBinding *bindings = NULL;
    for (int steps = 0; steps < MOST_VARIANTS; steps++) {
        bindings = bind_slots(e, bindings, pipeline->bindings);
        Value root = settle(e, pipeline->options);
        if (!is_entity(root, ENTITY_ROOT)) {
            bindings = bind_slots(e, bindings, e->now.slots);
            trace_root(e, root, pipeline->extra_options, bindings);
            return bindings;
        }
        pipeline = root.entity;
    }
    fail_for_host(e, pipeline->options.host, "chain the calls of `with`, or give each step a constant of its own",
                  "which slots this root binds must be known at build time");
    return bindings;
}

void compile_pipeline(Eval *e, const Entity *pipeline) {
    Focus outer = e->now;
    e->now.slots = pipeline_bindings(e, pipeline);
    if (current_trace(e)) vec_push(e->arena, &current_trace(e)->pipelines, pipeline->site);
    Entry entry;
    if (pipeline->is_guarded)
        compile_guarded(e, pipeline->value);
    else if (pipeline->stage == STAGE_RENDER)
        compile_render(e, pipeline->value);
    else if (describe_entry(e, &entry, get_field(e, pipeline->value, "compute"), STAGE_COMPUTE) && entry.shell)
        build_entry(e, &entry);
    else if (!e->now.gpu->has_failed)
        fail(e, "wrap it in `tgpu.computeFn({ workgroupSize })`", "a compute pipeline needs a workgroup size");
    e->now = outer;
}

void compile_entry(Eval *e, Entity *function) {
    Entry entry;
    if (function->stage == STAGE_RENDER) {
        compile_render_fn(e, entity_value(function), UNDEFINED);
    } else if (describe_entry(e, &entry, entity_value(function), function->stage)) {
        number_locations(&entry.inputs, NULL);
        if (entry.stage == STAGE_FRAGMENT) flatten_integers(&entry.inputs);
        build_entry(e, &entry);
    }
}
