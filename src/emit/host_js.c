// The JavaScript host module: the shader's text, and `uniforms`, which checks the inputs and runs the CPU section.
#include "emit/host_js.h"

// ---- Reading the inputs

typedef struct {
    const char *value; // an expression that is undefined if anything on the way is
    const char *name;  // for errors
    const char *word;
    uint32_t depth;
} Reading;

static const char *property_of(Arena *arena, const char *object, const Atom *key) {
    Buffer out = {.arena = arena};
    buffer_format(&out, is_js_name(key) ? "%s?." : "%s?.[", object);
    write_js_key(&out, key);
    if (!is_js_name(key)) buffer_char(&out, ']');
    return buffer_finish(&out).data;
}

static void write_call(Buffer *out, const char *start, Reading reading) {
    buffer_format(out, "%*s%s%s, ", 2 * (int)reading.depth, "", start, reading.value);
    buffer_quoted(out, str_of(reading.name));
}

static void write_reading(Buffer *out, const Type *type, Reading reading);

static void write_members(Buffer *out, const Type *type, Reading reading) {
    for (uint32_t i = 0, word = 0; i < type->count; word += type->members[i++].type->scalar_count) {
        const Atom *key = type->members[i].name;
        write_reading(out, type->members[i].type,
                      (Reading){property_of(out->arena, reading.value, key),
                                text_format(out->arena, "%s.%s", reading.name, key->text),
                                word ? text_format(out->arena, "%s + %u", reading.word, word) : reading.word,
                                reading.depth});
    }
}

static void write_elements(Buffer *out, const Type *type, Reading reading) {
    Arena *arena = out->arena;
    const char *i = text_format(arena, "i%u", reading.depth);
    write_call(out, "checkLength(", reading);
    buffer_format(out, ", %u);\n%*sfor (let %s = 0; %s < %u; %s++) {\n", type->count, 2 * (int)reading.depth, "", i, i,
                  type->count, i);
    write_reading(out, type->element,
                  (Reading){text_format(arena, "%s[%s]", reading.value, i), text_format(arena, "%s[]", reading.name),
                            text_format(arena, "%s + %s * %u", reading.word, i, type->element->scalar_count),
                            reading.depth + 1});
    buffer_format(out, "%*s}\n", 2 * (int)reading.depth, "");
}

static void write_reading(Buffer *out, const Type *type, Reading reading) {
    if (type->kind == TYPE_STRUCT) {
        write_members(out, type, reading);
    } else if (type->kind == TYPE_ARRAY) {
        write_elements(out, type, reading);
    } else {
        const char *reader = type_is_scalar(type) ? "read" : "readList";
        write_call(out, text_format(out->arena, "%s(%c, %s, ", reader, cpu_view(type), reading.word), reading);
        if (!type_is_scalar(type)) buffer_format(out, ", %u", type->scalar_count);
        if (type->kind == TYPE_MATRIX && type->element->count == 3) buffer_text(out, ", 3");
        buffer_text(out, ");\n");
    }
}

static void write_input(Buffer *out, CpuInput input) {
    const char *value = "inputs";
    for (uint32_t i = 0; i < input.global->path.count; i++)
        value = property_of(out->arena, value, input.global->path.items[i]);
    if (is_clip_mask(input.global)) value = text_format(out->arena, "(%s ?? -1) >>> 0", value);
    write_reading(out, input.global->type,
                  (Reading){value, input.global->name->text, text_format(out->arena, "%u", input.word), 1});
}

// ---- The module

static void write_uniforms(const IrModule *module, bool minifies, const char *keyword, Buffer *out) {
    if (!module->cpu_section) {
        buffer_format(out, "\n%sconst uniforms = (inputs, out = new ArrayBuffer(0)) => out;\n", keyword);
        return;
    }
    CpuCode code = javascript_cpu_code(module, !minifies);
    uint32_t size = module->uniform_block->type->size;
    Buffer text = {.arena = out->arena};
    buffer_text(&text, "\nfunction fill(inputs) {\n");
    for (uint32_t i = 0; i < code.inputs.count; i++) write_input(&text, code.inputs.items[i]);
    buffer_format(&text, "%s}\n", code.body.data);

    buffer_format(out,
                  "\n// The CPU section's memory, which starts with the uniform block.\n"
                  "const f = new Float32Array(%u), n = new Int32Array(f.buffer), u = new Uint32Array(f.buffer);\n"
                  "const block = u.subarray(0, %u), views = new WeakMap();\n",
                  code.words, size / 4);
    add_js_helpers(&text, out);
    buffer_format(out,
                  "%s\n%sfunction uniforms(inputs, out = new ArrayBuffer(%u)) {\n"
                  "  fill(inputs);\n"
                  "  if (!views.has(out)) views.set(out, new Uint32Array(out.buffer ?? out, out.byteOffset, %u));\n"
                  "  views.get(out).set(block);\n"
                  "  return out;\n"
                  "}\n",
                  buffer_finish(&text).data, keyword, size, size / 4);
}

static void write_script(Buffer *text, bool minifies, Buffer *out) {
    if (minifies)
        write_js_tightly(buffer_finish(text).data, out);
    else
        buffer_str(out, buffer_finish(text));
}

void emit_uniforms_function(const IrModule *module, bool minifies, Buffer *out) {
    Buffer text = {.arena = &module->context->arena};
    buffer_text(&text, "(() => {");
    write_uniforms(module, minifies, "", &text);
    buffer_text(&text, "return uniforms;\n})()");
    write_script(&text, minifies, out);
}

static void write_code(const char *declaration, const Emitted *emitted, Buffer *out) {
    buffer_format(out, "%s = ", declaration);
    buffer_quoted(out, emitted->code);
    buffer_text(out, ";\n");
}

void emit_host_js(const HostProgram *program, Buffer *out) {
    Buffer text = {.arena = &program->module->context->arena};
    buffer_text(&text, "// Written by tercet.\n");
    if (program->gl)
        write_webgl_code(program, &text);
    else
        write_code("export const code", program->emitted, &text);
    if (program->without_clip_distances) write_code("const discardingCode", program->without_clip_distances, &text);
    write_uniforms(program->module, program->minifies, "export ", &text);
    if (program->module->kind != PROGRAM_LIBRARY)
        (program->gl ? write_webgl_create : write_webgpu_create)(program, &text);
    write_script(&text, program->minifies, out);
}
