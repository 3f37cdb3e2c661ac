// The host module's declarations. They use WebGPU's own types where the project has them, and do without elsewhere.
#include "emit/host_js.h"

static const char PREAMBLE[] =
    "// Written by tercet.\n"
    "type Gpu<Name extends string> = typeof globalThis extends Record<Name, { prototype: infer T }> ? T : object;\n"
    "\n"
    "/** The shader's text. */\n"
    "export const code: ";

static const char UNIFORMS[] =
    "\n/** Runs the CPU section, and gives the uniform block. Allocates nothing when given `out`. */\n"
    "export function uniforms(inputs: Inputs): ArrayBuffer;\n"
    "export function uniforms<Out extends ArrayBuffer | ArrayBufferView>(inputs: Inputs, out: Out): Out;\n";

static const char RENDER_OPTIONS[] =
    "  targets?: readonly ({ format: string; blend?: object; writeMask?: number } | null)[];\n"
    "  depthStencil?: object;\n"
    "  primitive?: object;\n"
    "  multisample?: object;\n"
    "  /** Attributes that name the same `buffer` share one, which `draw` takes under that name. */\n"
    "  attributes?: Partial<Record<Attribute,\n"
    "    { format?: string; offset?: number; stride?: number; buffer?: string }>>;\n";

static const char DRAW[] =
    "  attributes?: Partial<Record<Attribute | (string & {}), Gpu<'GPUBuffer'>>>;\n"
    "  /** A bare buffer holds 32-bit indices. */\n"
    "  indices?: Gpu<'GPUBuffer'> | { buffer: Gpu<'GPUBuffer'>; format?: 'uint16' | 'uint32' };\n"
    "  /** Of indices, or else of vertices. */\n"
    "  count: number;\n"
    "  instances?: number;\n"
    "}\n"
    "\n"
    "export interface Program {\n"
    "  readonly pipeline: Gpu<'GPURenderPipeline'>;\n"
    "  draw(pass: Gpu<'GPURenderPassEncoder'>, call: Call): void;\n"
    "}\n";

static const char DISPATCH[] = "  workgroups?: number | readonly number[];\n"
                               "}\n"
                               "\n"
                               "export interface Program {\n"
                               "  readonly pipeline: Gpu<'GPUComputePipeline'>;\n"
                               "  dispatch(pass: Gpu<'GPUComputePassEncoder'>, call: Call): void;\n"
                               "}\n";

// ---- Inputs

static void write_type(Buffer *out, const Type *type) {
    if (type_is_scalar(type)) {
        buffer_text(out, type->kind == TYPE_BOOL ? "boolean" : "number");
    } else if (type->kind == TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            buffer_text(out, i ? "; " : "{ ");
            write_js_key(out, type->members[i].name);
            buffer_text(out, ": ");
            write_type(out, type->members[i].type);
        }
        buffer_text(out, " }");
    } else {
        buffer_text(out, "ArrayLike<");
        write_type(out, type->kind == TYPE_MATRIX ? type->element->element : type->element);
        buffer_char(out, '>');
    }
}

static void write_fields(Buffer *out, const InputField *owner, int indent);

static void write_field_type(Buffer *out, const InputField *field, int indent) {
    if (field->input) {
        write_type(out, field->input->type);
    } else if (field->length) {
        buffer_text(out, "ArrayLike<");
        write_field_type(out, field->fields.items[0], indent);
        buffer_char(out, '>');
    } else {
        write_fields(out, field, indent);
    }
}

// An array's type does not say which elements exist, so it would not fit a type that names them.
static void write_numbered_fields(Buffer *out, const InputField *owner, int indent) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < owner->fields.count; i++) {
        if (!is_index(owner->fields.items[i]->key)) continue;
        if (count++)
            buffer_text(out, " | ");
        else
            buffer_format(out, "%*sreadonly [index: number]: ", indent, "");
        write_field_type(out, owner->fields.items[i], indent);
    }
    if (count) buffer_text(out, ";\n");
}

static void write_fields(Buffer *out, const InputField *owner, int indent) {
    buffer_text(out, "{\n");
    write_numbered_fields(out, owner, indent + 2);
    for (uint32_t i = 0; i < owner->fields.count; i++) {
        const InputField *field = owner->fields.items[i];
        if (is_index(field->key)) continue;
        buffer_format(out, "%*s", indent + 2, "");
        write_js_key(out, field->key);
        buffer_text(out, field->input && is_clip_mask(field->input) ? "?: " : ": ");
        write_field_type(out, field, indent + 2);
        buffer_text(out, ";\n");
    }
    buffer_format(out, "%*s}", indent, "");
}

// Whether any must be given.
static bool write_inputs(const IrModule *module, Buffer *out) {
    const InputField *root = host_input_tree(module);
    const IrGlobal *only = root->fields.count == 1 ? root->fields.items[0]->input : NULL;
    buffer_text(out, "\n/** The host values. Vectors and column-major matrices are flat. */\nexport interface Inputs ");
    write_fields(out, root, 0);
    buffer_char(out, '\n');
    return root->fields.count && !(only && is_clip_mask(only));
}

// ---- The pipeline

static const char *type_of_global(const HostProgram *program, const IrGlobal *global) {
    if (global->space == SPACE_OVERRIDE) return global->type->kind == TYPE_BOOL ? "boolean" : "number";
    if (program->gl) return webgl_resource_type(global);
    if (global->space != SPACE_HANDLE)
        return "Gpu<'GPUBuffer'> | { buffer: Gpu<'GPUBuffer'>; offset?: number; size?: number }";
    if (global->type->kind == TYPE_SAMPLER) return "Gpu<'GPUSampler'>";
    bool is_external = global->type->texture.class == TEXTURE_EXTERNAL;
    return is_external ? "Gpu<'GPUExternalTexture'>" : "Gpu<'GPUTexture'> | Gpu<'GPUTextureView'>";
}

static void write_globals(const HostProgram *program, const char *field, IrGlobals globals, Buffer *out) {
    if (!globals.count) return;
    Map seen = {0};
    buffer_format(out, "  %s: {\n", field);
    for (uint32_t i = 0; i < globals.count; i++) {
        const IrGlobal *global = globals.items[i];
        if (map_slot(out->arena, &seen, key_of(global->name))->number++) continue;
        buffer_text(out, "    ");
        write_js_key(out, global->name);
        buffer_format(out, "%s: %s;\n", global->initial || global->initializer ? "?" : "",
                      type_of_global(program, global));
    }
    buffer_text(out, "  };\n");
}

static void write_attribute_names(const IrModule *module, Buffer *out) {
    IrIos attributes = host_attributes(module);
    buffer_text(out, "\nexport type Attribute = ");
    for (uint32_t i = 0; i < attributes.count; i++) {
        if (i) buffer_text(out, " | ");
        buffer_quoted(out, atom_str(attributes.items[i].name));
    }
    buffer_text(out, attributes.count ? ";\n" : "never;\n");
}

void emit_host_declarations(const HostProgram *program, Buffer *out) {
    const IrModule *module = program->module;
    bool is_render = module->kind == PROGRAM_RENDER;
    buffer_format(out, "%s%s;\n", PREAMBLE, program->gl ? "{ vertex: string; fragment: string }" : "string");
    bool needs_inputs = write_inputs(module, out);
    buffer_text(out, UNIFORMS);
    if (module->kind == PROGRAM_LIBRARY) return;

    if (is_render) write_attribute_names(module, out);
    buffer_format(out, "\nexport interface Options {\n  label?: string;\n%s", is_render ? RENDER_OPTIONS : "");
    write_globals(program, "constants", host_constants(program), out);
    buffer_format(out, "}\n\nexport interface Call {\n  inputs%s: Inputs;\n", needs_inputs ? "" : "?");
    write_globals(program, "resources", host_resources(program), out);
    if (program->gl) {
        write_webgl_declarations(out);
        return;
    }
    buffer_text(out, is_render ? DRAW : DISPATCH);
    buffer_text(out, "\nexport function create(device: Gpu<'GPUDevice'>, options?: Options): Program;\n");
}
