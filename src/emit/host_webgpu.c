// The host module's `create`, for WebGPU. It holds only the parts that its program needs.
#include "base/diagnostic.h"
#include "emit/host_js.h"
#include "emit/interface.h"

enum { BLOCK_ALIGNMENT = 256, FIRST_RING_SIZE = 16384, MOST_GROUPS = 256 };

static const char RING[] =
    "\n"
    "  // Each call gets the next block of a ring. It grows when all wait for a submit, which the queue counts.\n"
    "  const { queue } = device, { submit } = queue, offset = new Uint32Array(1);\n"
    "  if (!queue.tercetSubmits) {\n"
    "    queue.tercetSubmits = 1;\n"
    "    queue.submit = (buffers) => (queue.tercetSubmits++, submit.call(queue, buffers));\n"
    "  }\n"
    "  let ring, waiting, submits, lastPass;\n"
    "  function upload(pass, inputs) {\n"
    "    fill(inputs);\n"
    "    if (pass != lastPass && submits != queue.tercetSubmits) waiting = 0;\n"
    "    lastPass = pass;\n"
    "    submits = queue.tercetSubmits;\n"
    "    waiting += %u;\n"
    "    if (!(waiting <= ring?.buffer.size))\n"
    "      ring = { buffer: device.createBuffer({ size: ring ? 2 * ring.buffer.size : %u, usage: 72 }), size: %u };\n"
    "    offset[0] = (offset[0] + %u) %% ring.buffer.size;\n"
    "    queue.writeBuffer(ring.buffer, offset[0], block);\n"
    "  }\n";

static const char BIND_GROUPS[] =
    "\n"
    "  // Bind groups are kept in a tree, with a level for each resource.\n"
    "  const kept = new WeakMap();\n"
    "  function resourceOf({ name }, resources) {\n"
    "    const resource = %s;\n"
    "    if (!resource) throw new TypeError(`resource ${name} is missing`);\n"
    "    return resource;\n"
    "  }\n"
    "  const below = (node, key) => node.get(key) ?? node.set(key, new WeakMap()).get(key);\n"
    "  const makeGroup = (index, resources) => device.createBindGroup({\n"
    "    layout: layouts[index],\n"
    "    entries: groups[index].map((entry) => {\n"
    "      const resource = resourceOf(entry, resources);\n"
    "      return { binding: entry.binding,\n"
    "        resource: resource.mapAsync ? { buffer: resource } : resource.createView?.() ?? resource };\n"
    "    }),\n"
    "  });\n"
    "  function groupOf(index, resources) {\n"
    "    let node = below(kept, groups[index]);\n"
    "    for (let i = 0; i < groups[index].length; i++) node = below(node, resourceOf(groups[index][i], resources));\n"
    "    return node.group ?\?= makeGroup(index, resources);\n"
    "  }\n";

static const char VERTEX_BUFFERS[] =
    "  const buffers = [];\n"
    "  for (const [name, shaderLocation, usual, stepMode] of vertexInputs) {\n"
    "    const { format = usual, offset = 0, buffer = name, stride } = options.attributes?.[name] ?? {};\n"
    "    const arrayStride = stride ?? 4 * Math.ceil((/\\d+/.exec(format) * (/x(.)/.exec(format)?.[1] ?? 1)) / 32);\n"
    "    if (!buffers.some((other) => other.name == buffer))\n"
    "      buffers.push({ name: buffer, arrayStride, stepMode, attributes: [] });\n"
    "    buffers.find((other) => other.name == buffer).attributes.push({ shaderLocation, format, offset });\n"
    "  }\n";

static const char DRAW[] = "      for (let i = 0; i < buffers.length; i++) {\n"
                           "        const { name } = buffers[i];\n"
                           "        if (!attributes?.[name]) throw new TypeError(`attribute ${name} is missing`);\n"
                           "        pass.setVertexBuffer(i, attributes[name]);\n"
                           "      }\n"
                           "      if (!indices) return pass.draw(count, instances);\n"
                           "      pass.setIndexBuffer(indices.buffer ?? indices, indices.format ?? 'uint32');\n"
                           "      pass.drawIndexed(count, instances);\n";

static const char DISPATCH[] =
    "      pass.dispatchWorkgroups(workgroups[0] ?? workgroups, workgroups[1], workgroups[2]);\n";

// ---- Tables

bool check_webgpu_groups(const IrModule *module) {
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        if (!is_binding(global) || global->group < MOST_GROUPS) continue;
        Diagnostic *error = report_error(module->context, global->span, "no device has a group %u", global->group);
        add_help(module->context, error, "every device has the groups 0 to 3");
        return false;
    }
    return true;
}

static uint32_t count_groups(const IrModule *module, IrGlobals resources) {
    uint32_t count = module->uniform_block != NULL;
    for (uint32_t i = 0; i < resources.count; i++)
        if (resources.items[i]->group >= count) count = resources.items[i]->group + 1;
    return count;
}

static void write_group(const IrModule *module, IrGlobals resources, uint32_t group, Buffer *out) {
    const IrGlobal *block = module->uniform_block;
    buffer_text(out, "  [\n");
    for (uint32_t i = 0; i < resources.count; i++) {
        if (resources.items[i]->group != group) continue;
        buffer_text(out, "    { name: ");
        buffer_quoted(out, atom_str(resources.items[i]->name));
        buffer_text(out, ", ");
        write_layout_entry(out, resources.items[i]);
        buffer_text(out, " },\n");
    }
    if (block && block->group == group)
        buffer_format(out, "    { binding: %u, visibility: %u, buffer: { hasDynamicOffset: true } },\n", block->binding,
                      (unsigned)block->visibility);
    buffer_text(out, "  ],\n");
}

void write_vertex_inputs(const IrModule *module, Buffer *out) {
    IrIos attributes = host_attributes(module);
    buffer_text(out, "const vertexInputs = [\n");
    for (uint32_t i = 0; i < attributes.count; i++) {
        const IrIo *input = &attributes.items[i];
        buffer_text(out, "  [");
        buffer_quoted(out, atom_str(input->name));
        buffer_format(out, ", %u, '%s'%s],\n", input->location, attribute_format(module->context, input),
                      input->is_per_instance ? ", 'instance'" : "");
    }
    buffer_text(out, "];\n");
}

// ---- The pipeline

static void write_stage(const HostProgram *program, Buffer *out) {
    IrGlobals constants = host_constants(program);
    const char *choice = program->without_clip_distances ? "code: clips ? code : discardingCode" : "code";
    if (program->without_clip_distances) buffer_text(out, "  const clips = device.features.has('clip-distances');\n");
    buffer_format(out, "  const stage = { module: device.createShaderModule({ %s }), constants: {} };\n", choice);
    for (uint32_t i = 0; i < constants.count; i++) {
        const IrGlobal *constant = constants.items[i];
        Buffer value = {.arena = out->arena};
        buffer_text(&value, "options.constants?.[");
        buffer_quoted(&value, atom_str(constant->name));
        buffer_format(out, "  if (%s] != null) stage.constants[", buffer_finish(&value).data);
        if (constant->override_id < 0)
            buffer_quoted(out, str_of(program->emitted->global_names[constant->id]));
        else
            buffer_integer(out, constant->override_id);
        buffer_format(out, "] = +%s];\n", buffer_finish(&value).data);
    }
}

static void write_pipeline(const HostProgram *program, Buffer *out) {
    buffer_text(out, "  const layouts = groups.map((entries) => device.createBindGroupLayout({ entries }));\n"
                     "  const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });\n");
    if (program->module->kind == PROGRAM_COMPUTE) {
        buffer_text(out, "  const pipeline = device.createComputePipeline({ ...options, layout, compute: stage });\n");
        return;
    }
    const char *fragment = entry_of_stage(program->module, STAGE_FRAGMENT) ? ", fragment: "
                           : program->without_clip_distances               ? ", fragment: clips ? undefined : "
                                                                           : NULL;
    buffer_text(out, VERTEX_BUFFERS);
    buffer_text(out, "  const pipeline = device.createRenderPipeline({\n"
                     "    ...options, layout, vertex: { ...stage, buffers }");
    if (fragment) buffer_format(out, "%s{ ...stage, targets: options.targets ?? [] }", fragment);
    buffer_text(out, ",\n  });\n");
}

static void write_binding_helpers(const IrModule *module, uint32_t groups, Buffer *out) {
    if (module->uniform_block) {
        uint32_t size = module->uniform_block->type->size;
        uint32_t stride = (uint32_t)round_up(size, BLOCK_ALIGNMENT);
        buffer_format(out, RING, stride, (FIRST_RING_SIZE / stride + 4) * stride, size, stride);
    }
    if (groups)
        buffer_format(out, BIND_GROUPS,
                      module->uniform_block ? "name ? resources?.[name] : ring" : "resources?.[name]");
}

static void write_method(const IrModule *module, uint32_t groups, Buffer *out) {
    bool is_compute = module->kind == PROGRAM_COMPUTE;
    buffer_text(out, is_compute ? "    dispatch(pass, { inputs, resources, workgroups = 1 }) {\n"
                                : "    draw(pass, { inputs, attributes, resources, indices, count, instances }) {\n");
    if (module->uniform_block) buffer_text(out, "      upload(pass, inputs);\n");
    buffer_text(out, "      pass.setPipeline(pipeline);\n");
    for (uint32_t i = 0; i < groups; i++)
        buffer_format(out, "      pass.setBindGroup(%u, groupOf(%u, resources)%s);\n", i, i,
                      module->uniform_block && module->uniform_block->group == i ? ", offset, 0, 1" : "");
    buffer_format(out, "%s    },\n", is_compute ? DISPATCH : DRAW);
}

void write_webgpu_create(const HostProgram *program, Buffer *out) {
    const IrModule *module = program->module;
    IrGlobals resources = host_resources(program);
    uint32_t groups = count_groups(module, resources);
    buffer_text(out, "\nconst groups = [\n");
    for (uint32_t i = 0; i < groups; i++) write_group(module, resources, i, out);
    buffer_text(out, "];\n");
    if (module->kind == PROGRAM_RENDER) write_vertex_inputs(module, out);

    buffer_text(out, "\nexport function create(device, options = {}) {\n");
    write_stage(program, out);
    write_pipeline(program, out);
    write_binding_helpers(module, groups, out);
    buffer_text(out, "\n  return {\n    pipeline,\n");
    write_method(module, groups, out);
    buffer_text(out, "  };\n}\n");
}
