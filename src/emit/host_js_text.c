// JavaScript as a language for the hosts: its keys, the helpers that cpu.h asks of it, and its minified form.
#include "emit/host_js.h"

bool is_js_name(const Atom *name) {
    static const char LETTERS[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$";
    return name->length && strspn(name->text, LETTERS) == name->length && strchr(LETTERS + 10, name->text[0]);
}

void write_js_key(Buffer *out, const Atom *key) {
    if (is_js_name(key))
        buffer_str(out, atom_str(key));
    else
        buffer_quoted(out, atom_str(key));
}

// ---- The CPU section

CpuCode javascript_cpu_code(const IrModule *module, bool names_values) {
    CpuLanguage language = {
        .counter = "let",
        .before_labels = "L%u: {",
        .after_labels = "}",
        .jump = "break L%u;",
        .whole_float = "",
        .names_values = names_values,
        .unsigned_mark = "",
    };
    return emit_cpu_section(module, &language);
}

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
    {"reverseBits", "const reverseBits = (x, left = 32) =>\n"
                    "  (left ? (x << (left - 1) & 1 << (left - 1)) | reverseBits(x >>> 1, left - 1) : 0);"},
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

void add_js_helpers(Buffer *text, Buffer *out) {
    for (uint32_t i = 0; i < COUNT_OF(HELPERS); i++)
        if (cpu_code_calls(buffer_finish(text), HELPERS[i].name)) buffer_format(text, "\n%s\n", HELPERS[i].text);
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(MATH_FUNCTIONS); i++)
        if (cpu_code_calls(buffer_finish(text), MATH_FUNCTIONS[i]))
            buffer_format(out, "%s%s", count++ ? ", " : "const { ", MATH_FUNCTIONS[i]);
    if (count) buffer_text(out, " } = Math;\n");
}

// ---- Minifying

static bool is_word_character(char c) {
    return is_word_byte(c) || c == '$' || c & 128;
}

static const char *copy_string(const char *start, Buffer *out) {
    const char *end = start + 1;
    while (*end != *start) end += *end == '\\' ? 2 : 1;
    buffer_str(out, (Str){start, (uint32_t)(end - start + 1)});
    return end;
}

// Only for the hosts' own text: it has no regular expression with a space or a quote, and ends all its statements.
void write_js_tightly(const char *text, Buffer *out) {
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
