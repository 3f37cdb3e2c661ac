// Pipelines: their entry points, and the attributes and varyings that join them.
#include "eval/typegpu/entry.h"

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
    e->program->module->is_point_list = topology.kind == VALUE_HOST || is_text(topology, "point-list");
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
