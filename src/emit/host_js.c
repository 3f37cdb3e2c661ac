// The JavaScript host module: the shader's text, and `uniforms`, which checks the inputs and runs the CPU section.
#include "emit/host_js.h"

#include "emit/cpu.h"
#include "emit/manifest.h"

typedef struct {
    const char *name, *text;
} Helper;

// Each calls only those below it.
static const Helper HELPERS[] = {
    {"readList", "function readList(view, at, list, name, count, rows = count) {\n"
                 "  // A matrix with three rows may come with padded columns.\n"
                 "  const padding = rows == 3 && count > 3 && list?.length == (count / 3) * 4 ? 1 : 0;\n"
                 "  if (!padding) checkLength(list, name, count);\n"
                 "  for (let i = 0; i < count; i++) read(view, at + i, list[i + padding * ((i / 3) | 0)], name);\n"
                 "}"},
    {"checkLength", "function checkLength(list, name, count) {\n"
                    "  if (list?.length !== count) fail(name, list, `a list of ${count}`);\n"
                    "}"},
    {"read", "function read(view, at, value, name) {\n"
             "  if (typeof value != 'number' && typeof value != 'boolean') fail(name, value, 'a number');\n"
             "  view[at] = value;\n"
             "  if (view != f && view[at] != value) fail(name, value, 'an integer in range');\n"
             "}"},
    {"fail", "function fail(name, value, kind) {\n"
             "  throw new TypeError(`input ${name} ${value == null ? 'is missing' : 'must be ' + kind}`);\n"
             "}"},
    {"copy", "const copy = (to, from, count) => u.copyWithin(to, from, from + count);"},
    {"clear", "const clear = (to, count) => u.fill(0, to, to + count);"},
    {"idiv", "const idiv = (a, b) => (b ? a / b : a);"},
    {"irem", "const irem = (a, b) => a % b;"},
    {"frem", "const frem = (a, b) => a - b * trunc(fround(a / b));"},
    {"ushr", "const ushr = (a, b) => a >>> b;"},
    {"saturated", "const saturated = (x, low, high) => min(max(x, low), high) || 0;"},
    {"toHalf",
     "function toHalf(value) {\n"
     "  const x = abs(half(value)), e = max(exponent(x), -13);\n"
     "  return (value < 0) << 15 | (x < 65520 ? x && ((e + 13) << 10) + x * 2 ** (11 - e) : x > 0 ? 31744 : 32256);\n"
     "}"},
    {"fromHalf",
     "function fromHalf(bits) {\n"
     "  const e = (bits >> 10) & 31, x = bits & 1023;\n"
     "  return (bits >> 15 ? -1 : 1) * (e == 31 ? (x ? NaN : Infinity) : (e ? x + 1024 : 2 * x) * 2 ** (e - 25));\n"
     "}"},
    {"half", "function half(x) {\n"
             "  const step = 2 ** (max(exponent(x), -13) - 11);\n"
             "  return abs(x) < 65520 ? nearest(x / step) * step : x * Infinity;\n"
             "}"},
    {"exponent", "function exponent(x) {\n"
                 "  const e = floor(log2(abs(x)));\n"
                 "  return x ? e + (abs(x) >= 2 ** e) : 0;\n"
                 "}"},
    {"nearest", "const nearest = (x) => (abs(x % 1) == 0.5 ? 2 * round(x / 2) : round(x));"},
    {"ctz", "const ctz = (x) => (x ? 31 - clz32(x & -x) : 32);"},
    {"popcount", "const popcount = (x) => (x ? 1 + popcount(x & (x - 1)) : 0);"},
    {"reverseBits", "const reverseBits = (x, left = 32) => (left ? (x << (left - 1) & 1 << (left - 1)) | reverseBits(x "
                    ">>> 1, left - 1) : 0);"},
    {"signedField", "function signedField(x, offset, count) {\n"
                    "  count = min(count, 32 - offset);\n"
                    "  return count > 0 ? (x << (32 - offset - count)) >> (32 - count) : 0;\n"
                    "}"},
    {"field", "const field = (x, offset, count) => ((x & fieldMask(offset, count)) >>> offset);"},
    {"withField",
     "const withField = (x, part, offset, count) => x ^ ((x ^ (part << offset)) & fieldMask(offset, count));"},
    {"fieldMask", "const fieldMask = (offset, count) => (offset < 32 ? (2 ** min(count, 32) - 1) << offset : 0);"},
};

static const char *const MATH_FUNCTIONS[] = {
    "abs", "acos",  "acosh", "asin",  "asinh",  "atan", "atan2", "atanh", "ceil",  "clz32",
    "cos", "cosh",  "exp",   "floor", "fround", "imul", "log",   "log2",  "max",   "min",
    "pow", "round", "sign",  "sin",   "sinh",   "sqrt", "tan",   "tanh",  "trunc",
};

static CpuCode cpu_code_of(const IrModule *module, bool names_values) {
    CpuLanguage language = {"let", "L%u: {", "}", "break L%u;", "", names_values, ""};
    return emit_cpu_section(module, &language);
}

// ---- What the program has

IrGlobals host_inputs(const IrModule *module) {
    IrGlobals inputs = {0};
    CpuCode code = module->cpu_section ? cpu_code_of(module, false) : (CpuCode){0};
    for (uint32_t i = 0; i < code.inputs.count; i++)
        vec_push(&module->context->arena, &inputs, (IrGlobal *)code.inputs.items[i].global);
    return inputs;
}

static IrGlobals emitted_globals(const HostProgram *program, bool (*is_wanted)(const IrGlobal *)) {
    const IrModule *module = program->module;
    IrGlobals globals = {0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        IrGlobal *global = module->globals.items[i];
        if (is_wanted(global) && global != module->uniform_block && program->emitted->global_names[i])
            vec_push(&module->context->arena, &globals, global);
    }
    return globals;
}

static bool is_settable(const IrGlobal *global) {
    return global->space == SPACE_OVERRIDE && !global->is_expression;
}

IrGlobals host_resources(const HostProgram *program) {
    return emitted_globals(program, is_binding);
}

IrGlobals host_constants(const HostProgram *program) {
    return emitted_globals(program, is_settable);
}

bool is_clip_mask(const IrGlobal *input) {
    return atom_is(input->name, "$clipMask");
}

static bool is_plain_name(const Atom *name) {
    static const char LETTERS[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$";
    return name->length && strspn(name->text, LETTERS) == name->length && strchr(LETTERS + 10, name->text[0]);
}

void write_js_key(Buffer *out, const Atom *key) {
    if (is_plain_name(key))
        buffer_str(out, atom_str(key));
    else
        buffer_quoted(out, atom_str(key));
}

// ---- Reading the inputs

typedef struct {
    const char *value; // an expression that is undefined if anything on the way is
    const char *name;  // for errors
    const char *word;
    uint32_t depth;
} Reading;

static const char *property_of(Arena *arena, const char *object, const Atom *key) {
    Buffer out = {.arena = arena};
    buffer_format(&out, is_plain_name(key) ? "%s?." : "%s?.[", object);
    write_js_key(&out, key);
    if (!is_plain_name(key)) buffer_char(&out, ']');
    return buffer_finish(&out).data;
}

static void write_call(Buffer *out, const char *start, Reading r) {
    buffer_format(out, "%*s%s%s, ", 2 * (int)r.depth, "", start, r.value);
    buffer_quoted(out, str_of(r.name));
}

static void write_reading(Buffer *out, const Type *type, Reading r);

static void write_members(Buffer *out, const Type *type, Reading r) {
    for (uint32_t i = 0, word = 0; i < type->count; word += type_scalar_count(type->members[i++].type)) {
        const Atom *key = type->members[i].name;
        write_reading(out, type->members[i].type,
                      (Reading){property_of(out->arena, r.value, key),
                                text_format(out->arena, "%s.%s", r.name, key->text),
                                word ? text_format(out->arena, "%s + %u", r.word, word) : r.word, r.depth});
    }
}

static void write_elements(Buffer *out, const Type *type, Reading r) {
    Arena *arena = out->arena;
    const char *i = text_format(arena, "i%u", r.depth);
    write_call(out, "checkLength(", r);
    buffer_format(out, ", %u);\n%*sfor (let %s = 0; %s < %u; %s++) {\n", type->count, 2 * (int)r.depth, "", i, i,
                  type->count, i);
    write_reading(out, type->element,
                  (Reading){text_format(arena, "%s[%s]", r.value, i), text_format(arena, "%s[]", r.name),
                            text_format(arena, "%s + %s * %u", r.word, i, type_scalar_count(type->element)),
                            r.depth + 1});
    buffer_format(out, "%*s}\n", 2 * (int)r.depth, "");
}

static void write_reading(Buffer *out, const Type *type, Reading r) {
    if (type->kind == TYPE_STRUCT) {
        write_members(out, type, r);
    } else if (type->kind == TYPE_ARRAY) {
        write_elements(out, type, r);
    } else {
        const char *reader = type_is_scalar(type) ? "read" : "readList";
        write_call(out, text_format(out->arena, "%s(%c, %s, ", reader, cpu_view(type), r.word), r);
        if (!type_is_scalar(type)) buffer_format(out, ", %u", type_scalar_count(type));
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

// `text` is the code so far, and gains the helpers that it calls.
static void add_helpers(Buffer *text, Buffer *out) {
    for (uint32_t i = 0; i < COUNT_OF(HELPERS); i++)
        if (cpu_code_calls(buffer_finish(text), HELPERS[i].name)) buffer_format(text, "\n%s\n", HELPERS[i].text);
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(MATH_FUNCTIONS); i++)
        if (cpu_code_calls(buffer_finish(text), MATH_FUNCTIONS[i]))
            buffer_format(out, "%s%s", count++ ? ", " : "const { ", MATH_FUNCTIONS[i]);
    if (count) buffer_text(out, " } = Math;\n");
}

static void write_uniforms(const HostProgram *program, Buffer *out) {
    const IrModule *module = program->module;
    if (!module->cpu_section) {
        buffer_text(out, "\nexport const uniforms = (inputs, out = new ArrayBuffer(0)) => out;\n");
        return;
    }
    CpuCode code = cpu_code_of(module, !program->minifies);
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
    add_helpers(&text, out);
    buffer_format(out,
                  "%s\nexport function uniforms(inputs, out = new ArrayBuffer(%u)) {\n"
                  "  fill(inputs);\n"
                  "  if (!views.has(out)) views.set(out, new Uint32Array(out.buffer ?? out, out.byteOffset, %u));\n"
                  "  views.get(out).set(block);\n"
                  "  return out;\n"
                  "}\n",
                  buffer_finish(&text).data, size, size / 4);
}

static bool is_word_character(char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '$' || c & 128;
}

static const char *copy_string(const char *start, Buffer *out) {
    const char *end = start + 1;
    while (*end != *start) end += *end == '\\' ? 2 : 1;
    buffer_str(out, (Str){start, (uint32_t)(end - start + 1)});
    return end;
}

// Only for the text above: it has no regular expression with a space or a quote, and ends all its statements.
static void write_tightly(const char *text, Buffer *out) {
    for (const char *c = text; *c; c++) {
        char last = out->length ? out->data[out->length - 1] : ' ';
        if (*c == '"' || *c == '\'' || *c == '`')
            c = copy_string(c, out);
        else if (c[0] == '/' && c[1] == '/')
            c = strchr(c, '\n');
        else if (*c != ' ' && *c != '\n')
            buffer_char(out, *c);
        else if ((is_word_character(last) && is_word_character(c[1])) || (strchr("+-", last) && last == c[1]))
            buffer_char(out, ' ');
    }
    buffer_char(out, '\n');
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
    write_uniforms(program, &text);
    if (program->module->kind != PROGRAM_LIBRARY)
        (program->gl ? write_webgl_create : write_webgpu_create)(program, &text);
    if (program->minifies)
        write_tightly(buffer_finish(&text).data, out);
    else
        buffer_str(out, buffer_finish(&text));
}
