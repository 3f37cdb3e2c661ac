// The C host's inputs and CPU section.
//
// Every input is a plain run of 32-bit scalars, as it is in the section's memory, so each is read with one `memcpy`.
// That memory is a union on the stack, and the section's helpers get the program's prefix.
#include "emit/cpu.h"
#include "emit/host_c.h"

typedef struct {
    const char *name, *result, *parameters, *body;
} Helper;

// Each calls only those above it. A double holds every i32 and u32, and so does an int64_t.
static const Helper HELPERS[] = {
    {"abs", "double", "double x", "return fabs(x);"},
    {"min", "double", "double a, double b", "return a < b ? a : b;"},
    {"max", "double", "double a, double b", "return a > b ? a : b;"},
    {"sign", "int", "double x", "return (x > 0) - (x < 0);"},
    {"copy", "void", "uint32_t *u, size_t to, size_t from, size_t count", "memmove(u + to, u + from, 4 * count);"},
    {"clear", "void", "uint32_t *u, size_t to, size_t count", "memset(u + to, 0, 4 * count);"},
    {"imul", "uint32_t", "uint32_t a, uint32_t b", "return a * b;"},
    {"idiv", "int64_t", "int64_t a, int64_t b", "return b ? a / b : a;"},
    {"irem", "int64_t", "int64_t a, int64_t b", "return b ? a % b : 0;"},
    {"ushr", "uint32_t", "uint32_t a, uint32_t b", "return a >> (b & 31);"},
    {"frem", "double", "float a, float b", "return a - b * truncf(a / b);"},
    {"nearest", "double", "double x", "return nearbyint(x);"},
    {"saturated", "double", "double x, double low, double high",
     "return isnan(x) ? 0 : x < low ? low : x > high ? high : x;"},
    {"exponent", "int", "double x", "int e = 0;\n    if (isfinite(x)) frexp(x, &e);\n    return e;"},
    {"half", "double", "double x",
     "double step = ldexp(1, (int)fmax(exponent(x), -13) - 11);\n"
     "    return fabs(x) < 65520 ? nearbyint(x / step) * step : x * HUGE_VAL;"},
    {"toHalf", "uint32_t", "double value",
     "double x = fabs(half(value));\n"
     "    int e = (int)fmax(exponent(x), -13);\n"
     "    uint32_t bits = isnan(x) ? 32256 : x > 65504 ? 31744 : x > 0 ? (e + 13) * 1024 + ldexp(x, 11 - e) : 0;\n"
     "    return (value < 0 ? 32768 : 0) | bits;"},
    {"fromHalf", "double", "uint32_t bits",
     "int e = bits >> 10 & 31, x = bits & 1023;\n"
     "    return (bits >> 15 ? -1 : 1) * (e == 31 ? (x ? NAN : HUGE_VAL) : ldexp(e ? x + 1024 : 2 * x, e - 25));"},
    {"clz32", "int", "uint32_t x", "int count = 32;\n    for (; x; x >>= 1) count--;\n    return count;"},
    {"popcount", "int", "uint32_t x", "int count = 0;\n    for (; x; x &= x - 1) count++;\n    return count;"},
    {"ctz", "int", "uint32_t x", "return popcount(~x & (x - 1));"},
    {"reverseBits", "uint32_t", "uint32_t x",
     "uint32_t reversed = 0;\n"
     "    for (int i = 0; i < 32; i++) reversed = reversed << 1 | (x >> i & 1);\n"
     "    return reversed;"},
    {"fieldMask", "uint32_t", "uint32_t offset, uint32_t count",
     "return offset < 32 ? (count < 32 ? (1u << count) - 1 : ~0u) << offset : 0;"},
    {"field", "uint32_t", "uint32_t x, uint32_t offset, uint32_t count",
     "return (x & fieldMask(offset, count)) >> (offset & 31);"},
    {"signedField", "int32_t", "uint32_t x, uint32_t offset, uint32_t count",
     "uint32_t ones = field(~0u, offset, count), top = ones ^ ones >> 1;\n"
     "    return (field(x, offset, count) ^ top) - top;"},
    {"withField", "uint32_t", "uint32_t x, int64_t part, uint32_t offset, uint32_t count",
     "return x ^ ((x ^ (uint32_t)part << (offset & 31)) & fieldMask(offset, count));"},
};

// ---- Inputs

static void write_member(const CHost *host, const Type *type, const char *name, int indent) {
    for (; type->kind == TYPE_ARRAY; type = type->element) name = text_format(host->arena, "%s[%u]", name, type->count);
    if (type->kind != TYPE_STRUCT) {
        c_write(host, "%*s%s %s", indent, "", c_scalar_type(type), name);
        if (!type_is_scalar(type)) c_write(host, "[%u]", type->scalar_count);
        c_write(host, ";%s\n", type_is_bool(type) ? " // 0 or 1" : "");
        return;
    }
    c_write(host, "%*sstruct {\n", indent, "");
    for (uint32_t i = 0; i < type->count; i++)
        write_member(host, type->members[i].type, c_member_name(host, type->members[i].name), indent + 4);
    c_write(host, "%*s} %s;\n", indent, "", name);
}

static void write_field(const CHost *host, const InputField *field, int indent) {
    const char *name = c_member_name(host, field->key);
    for (; !field->input && field->length; field = field->fields.items[0])
        name = text_format(host->arena, "%s[%u]", name, field->length);
    if (field->input) {
        write_member(host, field->input->type, name, indent);
        return;
    }
    c_write(host, "%*sstruct {\n", indent, "");
    for (uint32_t i = 0; i < field->fields.count; i++) write_field(host, field->fields.items[i], indent + 4);
    c_write(host, "%*s} %s;\n", indent, "", name);
}

static void write_inputs(const CHost *host, const InputField *root) {
    c_write(host,
            "\n// The host values. Vectors and column-major matrices are flat, with no padding.\ntypedef struct {\n");
    for (uint32_t i = 0; i < root->fields.count; i++) write_field(host, root->fields.items[i], 4);
    c_write(host, "%s} @_inputs;\n", root->fields.count ? "" : "    char none;\n");
}

// A step inside a value that is also read whole, where a vector is an array. Gives the type of the part.
static const Type *write_part(const CHost *host, const Type *whole, const Atom *key, Buffer *place) {
    static const char LETTERS[] = "xyzwrgba";
    const char *letter = key->length == 1 ? strchr(LETTERS, key->text[0]) : NULL;
    int member = type_find_member(whole, key);
    if (whole->kind == TYPE_VECTOR && letter)
        buffer_format(place, "[%d]", (int)(letter - LETTERS) % 4);
    else if (whole->kind != TYPE_STRUCT && is_index(key))
        buffer_format(place, "[%s]", key->text);
    else
        buffer_format(place, ".%s", c_member_name(host, key));
    return member >= 0 ? whole->members[member].type : whole->element ? whole->element : whole;
}

// A part of a whole is converted, since the source may have cast it to another type.
static void write_reading(const CHost *host, const InputField *field, CpuInput input) {
    Buffer place = {.arena = host->arena};
    const IrGlobal *global = input.global;
    uint32_t step = 0;
    for (; !field->input; field = input_field(field, global->path.items[step++])) {
        if (field->length)
            buffer_format(&place, "[%s]", global->path.items[step]->text);
        else
            buffer_format(&place, "%s%s", step ? "." : "inputs->", c_member_name(host, global->path.items[step]));
    }
    bool is_part = step < global->path.count;
    for (const Type *type = field->input->type; step < global->path.count; step++)
        type = write_part(host, type, global->path.items[step], &place);
    const char *text = buffer_finish(&place).data;
    if (is_clip_mask(global))
        c_write(host, "    m.u[%u] = ~%s;\n", input.word, text);
    else if (is_part && type_is_scalar(global->type))
        c_write(host, "    m.%c[%u] = %s;\n", cpu_view(global->type), input.word, text);
    else
        c_write(host, "    memcpy(m.u + %u, &%s, %u);\n", input.word, text, 4 * global->type->scalar_count);
}

// ---- The CPU section

static const Helper *helper_named(Str word) {
    for (const Helper *helper = HELPERS; helper < HELPERS + COUNT_OF(HELPERS); helper++)
        if (str_equal(word, str_of(helper->name))) return helper;
    return NULL;
}

// Puts the union's name before the views, and the prefix before the helpers.
static void write_renamed(const CHost *host, const char *at, const char *indentation) {
    static const char WORD[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    while (*at) {
        size_t length = strspn(at, WORD);
        Str word = {at, length ? (uint32_t)length : 1};
        at += word.length;
        const Helper *helper = length && *at == '(' ? helper_named(word) : NULL;
        if (helper) c_write(host, "@_");
        if (length == 1 && *at == '[') buffer_text(host->out, "m.");
        buffer_str(host->out, word);
        if (word.data[0] == '\n' && *at) buffer_text(host->out, indentation);
        if (!helper || !str_starts_with(str_of(helper->parameters), "uint32_t *u")) continue;
        buffer_text(host->out, "(m.u, ");
        at++;
    }
}

static void write_helpers(const CHost *host, Str body) {
    Buffer callers = {.arena = host->arena};
    bool is_called[COUNT_OF(HELPERS)];
    buffer_str(&callers, body);
    for (size_t i = COUNT_OF(HELPERS); i--;) {
        is_called[i] = cpu_code_calls(buffer_finish(&callers), HELPERS[i].name);
        if (is_called[i]) buffer_format(&callers, " %s", HELPERS[i].body);
    }
    for (size_t i = 0; i < COUNT_OF(HELPERS); i++) {
        if (!is_called[i]) continue;
        c_write(host, "\nstatic inline %s @_%s(%s) {\n    ", HELPERS[i].result, HELPERS[i].name, HELPERS[i].parameters);
        write_renamed(host, HELPERS[i].body, "");
        buffer_text(host->out, "\n}\n");
    }
}

static void write_section(const CHost *host, const InputField *inputs, CpuCode code) {
    c_write(host,
            "    union {\n"
            "        uint32_t u[%u];\n"
            "        int32_t n[%u];\n"
            "        float f[%u];\n"
            "    } m = {{0}};\n"
            "    (void)inputs;\n",
            code.words, code.words, code.words);
    for (uint32_t i = 0; i < code.inputs.count; i++) write_reading(host, inputs, code.inputs.items[i]);
    buffer_text(host->out, "  ");
    write_renamed(host, code.body.data, "  ");
    c_write(host, "    memcpy(out, m.u, @_uniform_bytes);\n");
}

void c_write_uniforms(const CHost *host) {
    const IrModule *module = host->module;
    CpuLanguage language = {
        .counter = "int",
        .before_labels = "{",
        .after_labels = "} L%u:;",
        .jump = "goto L%u;",
        .whole_float = ".0",
        .names_values = !host->program->minifies,
        .unsigned_mark = "u",
    };
    CpuCode code = module->cpu_section ? emit_cpu_section(module, &language) : (CpuCode){0};
    const InputField *inputs = host_input_tree(module);
    write_inputs(host, inputs);
    c_write(host, "\nenum { @_uniform_bytes = %u };\n", module->cpu_section ? module->uniform_block->type->size : 0);
    write_helpers(host, code.body);
    c_write(host, "\n// Runs the CPU section, and writes the uniform block's @_uniform_bytes bytes.\n"
                  "static inline void @_uniforms(const @_inputs *inputs, void *out) {\n");
    if (module->cpu_section)
        write_section(host, inputs, code);
    else
        buffer_text(host->out, "    (void)inputs;\n    (void)out;\n");
    buffer_text(host->out, "}\n");
}
