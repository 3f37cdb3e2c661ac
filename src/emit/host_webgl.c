// The host module's parts for WebGL 2. `create` takes the options that it takes for WebGPU, and since a WebGL program
// holds no state, each draw sets it.
#include "emit/host_js.h"

static const char LINK[] =
    "  const program = gl.createProgram(), vertexArray = gl.createVertexArray();\n"
    "  const shaders = [form.code.vertex, form.code.fragment].map((text, i) => {\n"
    "    const shader = gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);\n"
    "    gl.shaderSource(shader, text);\n"
    "    gl.compileShader(shader);\n"
    "    gl.attachShader(program, shader);\n"
    "    return shader;\n"
    "  });\n"
    "  gl.linkProgram(program);\n"
    "  if (!gl.getProgramParameter(program, gl.LINK_STATUS))\n"
    "    throw new Error(shaders.map((shader) => gl.getShaderInfoLog(shader)).join('') +\n"
    "      gl.getProgramInfoLog(program));\n"
    "  gl.useProgram(program);\n"
    "  const uniform = (name) => gl.getUniformLocation(program, name), flip = uniform('" GL_FLIP_NAME "');\n"
    "  const given = (kind, values, name) => {\n"
    "    if (values?.[name] == null) throw new TypeError(`${kind} ${name} is missing`);\n"
    "    return values[name];\n"
    "  };\n";

static const char ATTRIBUTES[] =
    "  const inputsOfVertex = vertexInputs.map(([name, location, usual, stepMode]) => {\n"
    "    const { format = usual, offset = 0, buffer = name, stride } = options.attributes?.[name] ?? {};\n"
    "    const [, kind, bits, size = 1] = /^(\\D+)(8|16|32)(?:x(\\d))?$/.exec(format) ?? [];\n"
    "    if (!kind) throw new TypeError(`WebGL has no vertex format ${format}`);\n"
    "    const type = kind == 'float' ? (bits > 16 ? gl.FLOAT : gl.HALF_FLOAT)\n"
    "      : gl.BYTE + 2 * (bits >> 4) + (kind[0] == 'u');\n"
    "    const step = stride ?? 4 * Math.ceil((bits * size) / 32);\n"
    "    return (attributes) => {\n"
    "      gl.bindBuffer(gl.ARRAY_BUFFER, given('attribute', attributes, buffer));\n"
    "      gl.enableVertexAttribArray(location);\n"
    "      gl.vertexAttribDivisor(location, stepMode ? 1 : 0);\n"
    "      if (kind.endsWith('int')) gl.vertexAttribIPointer(location, size, type, step, offset);\n"
    "      else gl.vertexAttribPointer(location, size, type, kind != 'float', step, offset);\n"
    "    };\n"
    "  });\n";

// WebGPU's comparisons and topologies are listed in the order of OpenGL's numbers.
static const char STATE[] =
    "\n"
    "  const { primitive = {}, depthStencil = {}, multisample = {}, targets = [] } = options;\n"
    "  const { blend, writeMask = 15 } = targets[0] ?? {}, { depthBias = 0, depthBiasSlopeScale = 0 } = depthStencil;\n"
    "  if (new Set(targets.map((target) => JSON.stringify([target?.blend, target?.writeMask ?? 15]))).size > 1)\n"
    "    throw new TypeError('WebGL blends and masks all targets alike');\n"
    "  const mode = ['point-list', 'line-list', '', 'line-strip', 'triangle-list', 'triangle-strip']\n"
    "    .indexOf(primitive.topology ?? 'triangle-list');\n"
    "  const named = (name) => gl[name.toUpperCase().replaceAll('-', '_')];\n"
    "  const comparison = (name = 'always') =>\n"
    "    gl.NEVER + ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always']\n"
    "      .indexOf(name);\n"
    "  const factor = (name) => named(name) ?? named(`${name}-color`) ?? gl.SRC_ALPHA_SATURATE;\n"
    "  const equation = ({ operation = 'add' }) => named(`func-${operation}`) ?? named(operation);\n"
    "  const stencilOp = (name = 'keep') => named(name.replace(/ement(-clamp)?/, ''));\n"
    "  const turn = (capability, isOn) => (isOn ? gl.enable(capability) : gl.disable(capability), isOn);\n"
    "  function setStencil(face, { compare, failOp, depthFailOp, passOp } = {}, reference = 0) {\n"
    "    gl.stencilFuncSeparate(face, comparison(compare), reference, depthStencil.stencilReadMask ?? 255);\n"
    "    gl.stencilOpSeparate(face, stencilOp(failOp), stencilOp(depthFailOp), stencilOp(passOp));\n"
    "    gl.stencilMask(depthStencil.stencilWriteMask ?? 255);\n"
    "  }\n"
    "  function setState(pass) {\n"
    "    gl.uniform1i(flip, pass?.flipY ? 1 : 0);\n"
    "    gl.frontFace((primitive.frontFace == 'cw') == !pass?.flipY ? gl.CW : gl.CCW);\n"
    "    if (turn(gl.CULL_FACE, named(primitive.cullMode ?? 'off'))) gl.cullFace(named(primitive.cullMode));\n"
    "    if (turn(gl.DEPTH_TEST, depthStencil.depthCompare)) {\n"
    "      gl.depthFunc(comparison(depthStencil.depthCompare));\n"
    "      gl.depthMask(!!depthStencil.depthWriteEnabled);\n"
    "    }\n"
    "    if (turn(gl.POLYGON_OFFSET_FILL, depthBias || depthBiasSlopeScale))\n"
    "      gl.polygonOffset(depthBiasSlopeScale, depthBias);\n"
    "    if (turn(gl.STENCIL_TEST, depthStencil.stencilFront || depthStencil.stencilBack)) {\n"
    "      setStencil(gl.FRONT, depthStencil.stencilFront, pass?.stencilReference);\n"
    "      setStencil(gl.BACK, depthStencil.stencilBack, pass?.stencilReference);\n"
    "    }\n"
    "    if (turn(gl.BLEND, blend)) {\n"
    "      const { color, alpha } = blend;\n"
    "      gl.blendEquationSeparate(equation(color), equation(alpha));\n"
    "      gl.blendFuncSeparate(factor(color.srcFactor ?? 'one'), factor(color.dstFactor ?? 'zero'),\n"
    "                           factor(alpha.srcFactor ?? 'one'), factor(alpha.dstFactor ?? 'zero'));\n"
    "    }\n"
    "    gl.colorMask(writeMask & 1, writeMask & 2, writeMask & 4, writeMask & 8);\n"
    "    turn(gl.SAMPLE_ALPHA_TO_COVERAGE, multisample.alphaToCoverageEnabled);\n"
    "  }\n";

static const char BIND_BUFFERS[] =
    "      for (const [, index, name] of form.blocks) {\n"
    "        if (!name) continue;\n"
    "        const resource = given('resource', resources, name), { buffer = resource, offset = 0, size } = resource;\n"
    "        if (offset && !size) throw new TypeError(`resource ${name} has an offset but no size`);\n"
    "        if (size) gl.bindBufferRange(gl.UNIFORM_BUFFER, index, buffer, offset, size);\n"
    "        else gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer);\n"
    "      }\n";

static const char BIND_TEXTURES[] =
    "      for (const [, unit, name, target, sampler] of form.textures) {\n"
    "        gl.activeTexture(gl.TEXTURE0 + unit);\n"
    "        gl.bindTexture(gl[target], given('resource', resources, name));\n"
    "        gl.bindSampler(unit, sampler ? given('resource', resources, sampler) : null);\n"
    "      }\n";

// A flat value comes from a primitive's last vertex, unless an extension says otherwise. Without it, each primitive
// is given again with its first vertex last, which means reading the indices back at every draw.
static const char ROTATION[] =
    "  const rotated = gl.createBuffer(), corners = mode > 3 ? 3 : 2, isStrip = mode == 3 || mode == 5;\n"
    "  const listMode = corners > 2 ? gl.TRIANGLES : gl.LINES;\n"
    "  function drawRotated(indices, count, instances) {\n"
    "    const List = indices?.format == 'uint16' ? Uint16Array : Uint32Array, restart = new List([-1])[0];\n"
    "    const list = List.from({ length: count }, (_, i) => i), turned = [];\n"
    "    if (indices) gl.getBufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, list);\n"
    "    for (let i = 0, start = 0; i + corners <= count; i += isStrip ? 1 : corners) {\n"
    "      const [first, ...rest] = list.subarray(i, i + corners);\n"
    "      if (first == restart) start = i + 1;\n"
    "      if (isStrip && (i - start) % 2) rest.reverse();\n"
    "      if (first != restart && !rest.includes(restart)) turned.push(...rest, first);\n"
    "    }\n"
    "    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, rotated);\n"
    "    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from(turned), gl.STREAM_DRAW);\n"
    "    gl.drawElementsInstanced(listMode, turned.length, gl.UNSIGNED_INT, 0, instances);\n"
    "  }\n";

static const char DRAW[] =
    "      const indexType = indices?.format == 'uint16' ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;\n"
    "      if (indices) gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices.buffer ?? indices);\n"
    "      %sif (!indices) gl.drawArraysInstanced(mode, 0, count, instances);\n"
    "      else gl.drawElementsInstanced(mode, count, indexType, 0, instances);\n"
    "      gl.bindVertexArray(null);\n";

static const char DECLARATIONS[] =
    "  attributes?: Partial<Record<Attribute | (string & {}), Gpu<'WebGLBuffer'>>>;\n"
    "  /** A bare buffer holds 32-bit indices. */\n"
    "  indices?: Gpu<'WebGLBuffer'> | { buffer: Gpu<'WebGLBuffer'>; format?: 'uint16' | 'uint32' };\n"
    "  /** Of indices, or else of vertices. */\n"
    "  count: number;\n"
    "  instances?: number;\n"
    "}\n"
    "\n"
    "export interface Pass {\n"
    "  /** By default, the one that is bound. */\n"
    "  framebuffer?: Gpu<'WebGLFramebuffer'> | null;\n"
    "  /** Puts the top of the picture in row 0, as WebGPU does: for a texture that is sampled later. */\n"
    "  flipY?: boolean;\n"
    "  /** Of the target, for the fragment's position. By default, where the viewport ends. */\n"
    "  height?: number;\n"
    "  stencilReference?: number;\n"
    "}\n"
    "\n"
    "export interface Program {\n"
    "  readonly program: Gpu<'WebGLProgram'>;\n"
    "  draw(pass: Pass | null, call: Call): void;\n"
    "}\n"
    "\n"
    "export function create(gl: Gpu<'WebGL2RenderingContext'>, options?: Options): Program;\n";

// ---- Tables

static void write_name(Buffer *out, const IrGlobal *global) {
    buffer_text(out, ", ");
    buffer_quoted(out, atom_str(global->name));
}

static void write_shaders(const GlProgram *gl, Buffer *out) {
    for (uint32_t i = 0; i < gl->shaders.count; i++) {
        buffer_format(out, "%s\n  %s: ", i ? "," : "{", ir_stage_name(gl->shaders.items[i].stage));
        buffer_quoted(out, gl->shaders.items[i].code);
    }
    buffer_text(out, "\n}");
}

void write_webgl_code(const HostProgram *program, Buffer *out) {
    buffer_text(out, "export const code = ");
    write_shaders(program->gl, out);
    buffer_text(out, ";\n");
}

static void write_slots(const HostProgram *form, const char *list, GlSlotKind kind, Buffer *out) {
    buffer_format(out, "  %s: [", list);
    for (uint32_t i = 0; i < form->gl->slots.count; i++) {
        const GlSlot *slot = &form->gl->slots.items[i];
        if (slot->kind != kind) continue;
        buffer_format(out, "['%s', %u", slot->name, slot->index);
        if (slot->resource != form->module->uniform_block) write_name(out, slot->resource);
        if (kind == SLOT_TEXTURE) buffer_format(out, ", '%s'", gl_texture_target(slot->resource->type));
        if (slot->sampler) write_name(out, slot->sampler);
        buffer_text(out, "], ");
    }
    buffer_text(out, "],\n");
}

// One way to compile the program, with the names that its uniforms have in that code.
static void write_form(const HostProgram *form, const char *name, bool has_own_code, Buffer *out) {
    IrGlobals constants = host_constants(form);
    buffer_format(out, "const %s = {\n  code%s", name, has_own_code ? ": " : "");
    if (has_own_code) write_shaders(form->gl, out);
    buffer_text(out, ",\n");
    write_slots(form, "blocks", SLOT_UNIFORM_BUFFER, out);
    write_slots(form, "textures", SLOT_TEXTURE, out);
    buffer_text(out, "  constants: [");
    for (uint32_t i = 0; i < constants.count; i++) {
        const IrGlobal *constant = constants.items[i];
        buffer_format(out, "['%s', 'uniform%s'", form->emitted->global_names[constant->id],
                      gl_uniform_suffix(constant->type));
        write_name(out, constant);
        buffer_text(out, "], ");
    }
    buffer_text(out, "],\n};\n");
}

// ---- `create`

static bool has_slots(const HostProgram *program, GlSlotKind kind) {
    for (uint32_t i = 0; i < program->gl->slots.count; i++)
        if (program->gl->slots.items[i].kind == kind &&
            program->gl->slots.items[i].resource != program->module->uniform_block)
            return true;
    return false;
}

static uint32_t clip_planes(const HostProgram *program) {
    return (program->with_clip_distances ? program->with_clip_distances : program)->gl->clip_planes;
}

static void write_extensions(const HostProgram *program, Buffer *out) {
    if (clip_planes(program)) buffer_text(out, "  const clips = gl.getExtension('WEBGL_clip_cull_distance');\n");
    buffer_format(out, "  const form = %s;\n",
                  program->with_clip_distances ? "clips ? clippingForm : usualForm" : "usualForm");
    if (program->gl->first_vertex_varying)
        buffer_text(out, "  const provoking = gl.getExtension('WEBGL_provoking_vertex');\n");
}

static void write_setup(const HostProgram *program, Buffer *out) {
    if (program->module->uniform_block || has_slots(program, SLOT_UNIFORM_BUFFER))
        buffer_text(out, "  for (const [name, index] of form.blocks) {\n"
                         "    const at = gl.getUniformBlockIndex(program, name);\n"
                         "    if (at != gl.INVALID_INDEX) gl.uniformBlockBinding(program, at, index);\n"
                         "  }\n");
    if (program->module->uniform_block) buffer_text(out, "  const blockBuffer = gl.createBuffer();\n");
    if (has_slots(program, SLOT_TEXTURE))
        buffer_text(out, "  for (const [name, unit] of form.textures) gl.uniform1i(uniform(name), unit);\n");
    if (host_constants(program).count)
        buffer_text(out, "  for (const [name, setter, key] of form.constants)\n"
                         "    gl[setter](uniform(name), +given('constant', options.constants, key));\n");
    if (program->gl->needs_height) buffer_text(out, "  const height = uniform('" GL_HEIGHT_NAME "');\n");
}

static void write_bindings(const HostProgram *program, Buffer *out) {
    const GlSlot *block = gl_slot_of(program->gl, program->module->uniform_block);
    if (block)
        buffer_format(out,
                      "      fill(inputs);\n"
                      "      gl.bindBufferBase(gl.UNIFORM_BUFFER, %u, blockBuffer);\n"
                      "      gl.bufferData(gl.UNIFORM_BUFFER, block, gl.STREAM_DRAW);\n",
                      block->index);
    if (has_slots(program, SLOT_UNIFORM_BUFFER)) buffer_text(out, BIND_BUFFERS);
    if (has_slots(program, SLOT_TEXTURE)) buffer_text(out, BIND_TEXTURES);
    if (program->gl->needs_height)
        buffer_text(out,
                    "      const viewport = pass?.height ? [0, 0, 0, pass.height] : gl.getParameter(gl.VIEWPORT);\n"
                    "      gl.uniform1f(height, viewport[1] + viewport[3]);\n");
}

// What other users of the context would not expect is on for the draw alone.
static void write_switches(const HostProgram *program, bool is_on, Buffer *out) {
    if (clip_planes(program))
        buffer_format(out, "      for (let i = 0; clips && i < %u; i++) gl.%s(clips.CLIP_DISTANCE0_WEBGL + i);\n",
                      clip_planes(program), is_on ? "enable" : "disable");
    if (program->gl->first_vertex_varying)
        buffer_format(out, "      provoking?.provokingVertexWEBGL(provoking.%s_VERTEX_CONVENTION_WEBGL);\n",
                      is_on ? "FIRST" : "LAST");
}

static void write_draw(const HostProgram *program, Buffer *out) {
    buffer_text(out,
                "    draw(pass, { inputs, attributes, resources, indices, count, instances = 1 }) {\n"
                "      if (pass?.framebuffer !== undefined) gl.bindFramebuffer(gl.FRAMEBUFFER, pass.framebuffer);\n"
                "      gl.useProgram(program);\n"
                "      setState(pass);\n");
    write_bindings(program, out);
    buffer_text(out, "      gl.bindVertexArray(vertexArray);\n"
                     "      for (const bind of inputsOfVertex) bind(attributes);\n");
    write_switches(program, true, out);
    bool may_rotate = program->gl->first_vertex_varying;
    buffer_format(out, DRAW,
                  may_rotate ? "if (mode && !provoking) drawRotated(indices, count, instances);\n      else " : "");
    write_switches(program, false, out);
    buffer_text(out, "    },\n");
}

void write_webgl_create(const HostProgram *program, Buffer *out) {
    buffer_char(out, '\n');
    write_form(program, "usualForm", false, out);
    if (program->with_clip_distances) write_form(program->with_clip_distances, "clippingForm", true, out);
    write_vertex_inputs(program->module, out);
    buffer_text(out, "\nexport function create(gl, options = {}) {\n");
    write_extensions(program, out);
    buffer_text(out, LINK);
    write_setup(program, out);
    buffer_text(out, ATTRIBUTES);
    buffer_text(out, STATE);
    if (program->gl->first_vertex_varying) buffer_text(out, ROTATION);
    buffer_text(out, "\n  return {\n    program,\n");
    write_draw(program, out);
    buffer_text(out, "  };\n}\n");
}

const char *webgl_resource_type(const IrGlobal *resource) {
    if (resource->space == SPACE_HANDLE)
        return resource->type->kind == TYPE_SAMPLER ? "Gpu<'WebGLSampler'>" : "Gpu<'WebGLTexture'>";
    return "Gpu<'WebGLBuffer'> | { buffer: Gpu<'WebGLBuffer'>; offset?: number; size: number }";
}

void write_webgl_declarations(Buffer *out) {
    buffer_text(out, DECLARATIONS);
}
