// Matches arguments against the signatures of ops.def.
//
// A signature is overloads between `|`, each `[class:] parameter … > result`. The class says which scalars T may be,
// and holds until the next one. Overloads differ in shape, so the first that fits is the only one.
//
// Most parameters are a scalar's letter, then a size for a vector or two for a matrix: `Tn`, `f4`, `Tcr`.
//
//   T  the same throughout     f i u b  f32, i32, u32, bool     I  i32 or u32     E  i32, or abstract with T
//   2 3 4  that size           c r k  any size, the same throughout               n  likewise, or no vector at all
//   x  the texture's coordinates       y  its extents           a `!` at the end asks for a constant
//
// A texture is a list in angle brackets, of classes and then of any limits. Its texel's scalar is T.
//
//   s  sampled     f  sampled f32     d  depth     m  multisampled     z  multisampled depth     e  external
//   r w  readable or writable storage     1 2 3 c  only these dimensions     + -  only arrays, or none
//
// The rest are words. `layer` is there only for an array texture, and `offset` may be left out.
#include "ir/op.h"

enum {
    BITS = 1 << TYPE_I32 | 1 << TYPE_U32,
    INTEGERS = HOLDS_INTEGER,
    FLOATS = HOLDS_FLOAT,
    NUMBERS = INTEGERS | FLOATS,
    SCALARS = NUMBERS | HOLDS_BOOL,
};

typedef struct {
    const char *word;
    uint32_t kinds;
    const char *description;
} Class;

static const Class CLASSES[] = {
    {"float:", FLOATS, "a float"},
    {"number:", NUMBERS, "a number"},
    {"signed:", NUMBERS & ~(1 << TYPE_U32), "a float or an i32"},
    {"integer:", INTEGERS, "an integer"},
    {"bits:", BITS, "an integer"},
    {"scalar:", SCALARS, "a number or a bool"},
};

typedef struct {
    Types *types;
    Conversion conversion;
    const Class *class;
    uint32_t seen;     // the kinds of the scalars given for T
    bool is_abstract;  // T may stay so
    const Type *fixed; // T, where a texture or a pointer settles it
    const Type *texture;
    uint8_t sizes['z' - 'a' + 1];
    Str words[MOST_OP_OPERANDS]; // the parameter that each argument met
} Match;

static Str next_word(const char **cursor) {
    const char *start = *cursor, *end = start;
    while (*end && *end != ' ') end++;
    *cursor = end + (*end == ' ');
    return (Str){start, (uint32_t)(end - start)};
}

static bool is_mark(Str word, char mark) {
    return word.length == 1 && word.data[0] == mark;
}

static bool is_numeric(Str word) {
    return word.length <= 3 && word.data[0] != '<';
}

static uint32_t size_count(Str word) {
    return word.length - 1 - (word.data[word.length - 1] == '!');
}

static const Class *class_named(Str word) {
    if (word.data[word.length - 1] != ':') return NULL;
    const Class *class = CLASSES;
    while (class->word[0] != word.data[0] || class->word[1] != word.data[1]) class ++;
    return class;
}

static bool bind_size(Match *m, char letter, uint32_t size) {
    if (letter <= '9') return size == (uint32_t)(letter - '0');
    uint8_t *bound = &m->sizes[letter - 'a'];
    if (!*bound && (size > 1 || letter == 'n')) *bound = (uint8_t)size;
    return *bound == size;
}

static bool match_shape(Match *m, Str word, const Type *type) {
    switch (size_count(word)) {
    case 0: return type_is_scalar(type);
    case 1: return type->kind != TYPE_MATRIX && bind_size(m, word.data[1], type_width(type));
    default:
        return type->kind == TYPE_MATRIX && bind_size(m, word.data[1], type->count) &&
               bind_size(m, word.data[2], type->element->count);
    }
}

static TypeKind kind_of_letter(char letter) {
    return letter == 'f' ? TYPE_F32 : letter == 'u' ? TYPE_U32 : letter == 'b' ? TYPE_BOOL : TYPE_I32;
}

static bool scalar_converts(const Match *m, TypeKind from, TypeKind to) {
    if (from == to || from == TYPE_BOOL || to == TYPE_BOOL || m->conversion == CONVERT_NOTHING) return from == to;
    return m->conversion == CONVERT_NUMBERS || from == TYPE_ABSTRACT_INT ||
           (from == TYPE_ABSTRACT_FLOAT && FLOATS >> to & 1);
}

static bool match_numeric(Match *m, Str word, const Type *type) {
    const Type *scalar = type_scalar_of(type);
    if (!scalar || !match_shape(m, word, type)) return false;
    char letter = word.data[0];
    if (!type_is_abstract(scalar) && (m->conversion != CONVERT_CONSTANTS || letter == 'E')) m->is_abstract = false;
    if (letter == 'T') m->seen |= scalar->contents;
    if (letter == 'T' || (letter == 'I' && scalar->kind == TYPE_U32)) return true;
    return scalar_converts(m, scalar->kind, kind_of_letter(letter));
}

static bool lists(Str word, char letter) {
    return memchr(word.data, letter, word.length);
}

static bool lists_class(Str word, const Type *texture) {
    TextureShape shape = texture->texture;
    switch (shape.class) {
    case TEXTURE_EXTERNAL: return lists(word, 'e');
    case TEXTURE_DEPTH: return lists(word, shape.is_multisampled ? 'z' : 'd');
    case TEXTURE_STORAGE:
        return (shape.access & ACCESS_READ && lists(word, 'r')) || (shape.access & ACCESS_WRITE && lists(word, 'w'));
    default:
        if (shape.is_multisampled) return lists(word, 'm');
        return lists(word, 's') || (lists(word, 'f') && texture->element->kind == TYPE_F32);
    }
}

static bool match_texture(Match *m, Str word, const Type *type) {
    if (type->kind != TYPE_TEXTURE || !lists_class(word, type)) return false;
    TextureShape shape = type->texture;
    bool limits_dimension = strcspn(word.data, "123c") < word.length;
    if (limits_dimension && !lists(word, "123c"[shape.dimension])) return false;
    m->texture = type;
    m->fixed = type->element;
    m->sizes['x' - 'a'] = (uint8_t)texture_coordinate_count(shape);
    m->sizes['y' - 'a'] = shape.dimension == DIMENSION_CUBE ? 2 : m->sizes['x' - 'a'];
    return !lists(word, shape.is_array ? '-' : '+');
}

static bool match_pointer(Match *m, Str word, const Type *type) {
    if (type->kind != TYPE_POINTER) return false;
    const Type *pointee = type->element;
    m->fixed = pointee->kind == TYPE_ATOMIC ? pointee->element : pointee;
    if (str_equal(word, STR("atomic"))) return pointee->kind == TYPE_ATOMIC;
    if (str_equal(word, STR("shared"))) return type->pointer.space == SPACE_WORKGROUP && m->fixed->is_constructible;
    return pointee->kind == TYPE_ARRAY && pointee->contents & HOLDS_RUNTIME_ARRAY;
}

static bool match_parameter(Match *m, Str word, const Type *type) {
    if (is_numeric(word)) return match_numeric(m, word, type);
    if (word.data[0] == '<') return match_texture(m, word, type);
    bool is_comparison = str_equal(word, STR("comparison"));
    if (!is_comparison && !str_equal(word, STR("sampler"))) return match_pointer(m, word, type);
    return type->kind == TYPE_SAMPLER && type->is_comparison == is_comparison;
}

// What a word asks for given the texture, or nothing.
static Str parameter_for(const Match *m, Str word, bool has_argument) {
    if (!m->texture) return word;
    TextureShape shape = m->texture->texture;
    if (str_equal(word, STR("layer"))) return shape.is_array ? STR("I") : STR("");
    if (!str_equal(word, STR("offset"))) return word;
    return has_argument && (shape.dimension == DIMENSION_2D || shape.dimension == DIMENSION_3D) ? STR("ix!") : STR("");
}

// JavaScript's numbers meet in the first of these that is there, and then move to what the class has.
static TypeKind meet_numbers(uint32_t seen, uint32_t allowed) {
    TypeKind kind = seen & 1 << TYPE_F32                              ? TYPE_F32
                    : seen & HOLDS_F16                                ? TYPE_F16
                    : seen & FLOATS                                   ? TYPE_F32
                    : seen & 1 << TYPE_U32 && !(seen & 1 << TYPE_I32) ? TYPE_U32
                                                                      : TYPE_I32;
    if (allowed >> kind & 1) return kind;
    return allowed & 1 << TYPE_I32 ? TYPE_I32 : TYPE_F32;
}

static bool all_convert(const Match *m, TypeKind to) {
    for (TypeKind kind = TYPE_BOOL; kind <= TYPE_F16; kind++)
        if (m->seen >> kind & 1 && !scalar_converts(m, kind, to)) return false;
    return true;
}

// T, or NULL when nothing suits every argument.
static const Type *choose_scalar(const Match *m) {
    static const TypeKind BY_RANK[] = {TYPE_ABSTRACT_INT, TYPE_I32, TYPE_U32, TYPE_ABSTRACT_FLOAT,
                                       TYPE_F32,          TYPE_F16, TYPE_BOOL};
    if (m->fixed) return all_convert(m, m->fixed->kind) ? m->fixed : NULL;
    if (!m->seen) return type_scalar(m->types, TYPE_VOID);
    uint32_t allowed = m->class->kinds & (m->is_abstract ? SCALARS : ~(uint32_t)HOLDS_ABSTRACT);
    if (m->conversion == CONVERT_NUMBERS && !(m->seen & HOLDS_BOOL))
        return type_scalar(m->types, meet_numbers(m->seen, allowed));
    for (size_t i = 0; i < COUNT_OF(BY_RANK); i++)
        if (allowed >> BY_RANK[i] & 1 && all_convert(m, BY_RANK[i])) return type_scalar(m->types, BY_RANK[i]);
    return NULL;
}

static uint32_t size_of(const Match *m, char letter) {
    return letter <= '9' ? (uint32_t)(letter - '0') : m->sizes[letter - 'a'];
}

static const Type *numeric_type(const Match *m, Str word, const Type *t, const Type *argument) {
    char letter = word.data[0];
    const Type *scalar = letter == 'T' ? t : type_scalar(m->types, kind_of_letter(letter));
    if (letter == 'I' && argument->contents & 1 << TYPE_U32) scalar = type_scalar(m->types, TYPE_U32);
    if (letter == 'E' && type_is_abstract(t)) scalar = type_scalar(m->types, TYPE_ABSTRACT_INT);
    switch (size_count(word)) {
    case 0: return scalar;
    case 1: return type_vector(m->types, scalar, size_of(m, word.data[1]));
    default: return type_matrix(m->types, scalar, size_of(m, word.data[1]), size_of(m, word.data[2]));
    }
}

static const Type *result_type(const Match *m, Str word, const Type *t, const Type *first) {
    if (is_numeric(word)) return numeric_type(m, word, t, t);
    if (str_equal(word, STR("frexp"))) return type_frexp_result(m->types, first);
    if (str_equal(word, STR("modf"))) return type_modf_result(m->types, first);
    if (str_equal(word, STR("exchanged"))) return type_exchange_result(m->types, t);
    return str_equal(word, STR("loaded")) ? t : type_scalar(m->types, TYPE_VOID);
}

// Leaves the cursor at the result if the arguments fit.
static bool match_parameters(Match *m, const char **cursor, const Type *const *arguments, uint32_t count) {
    uint32_t taken = 0;
    for (Str word; !is_mark(word = next_word(cursor), '>');) {
        word = parameter_for(m, word, taken < count);
        if (!word.length) continue;
        if (taken == count || !match_parameter(m, word, arguments[taken])) return false;
        m->words[taken++] = word;
    }
    return taken == count;
}

static bool match_overload(Match *m, const char *text, const Type *const *arguments, uint32_t count, Signature *out) {
    const Type *t = match_parameters(m, &text, arguments, count) ? choose_scalar(m) : NULL;
    if (!t) return false;
    *out = (Signature){0};
    for (uint32_t i = 0; i < count; i++) {
        Str word = m->words[i];
        out->parameters[i] = is_numeric(word) ? numeric_type(m, word, t, arguments[i]) : arguments[i];
        if (word.data[word.length - 1] == '!') out->must_be_constant |= (uint8_t)(1 << i);
    }
    out->result = result_type(m, next_word(&text), t, out->parameters[0]);
    return true;
}

// Steps over the overload's class, if it has one.
static const char *read_class(const char *overload, const Class **class) {
    const char *rest = overload;
    const Class *named = class_named(next_word(&rest));
    if (named) *class = named;
    return named ? rest : overload;
}

static const char *next_overload(const char *overload) {
    const char *bar = strchr(overload, '|');
    return bar ? bar + 2 : NULL;
}

static bool search(Types *types, Op op, const Type *const *arguments, uint32_t count, Conversion conversion,
                   Signature *signature) {
    bool is_abstract = op_has(op, OP_IS_CONST) && conversion != CONVERT_NUMBERS;
    const Class *class = CLASSES;
    for (const char *text = OPS[op].signature; text && count <= MOST_OP_OPERANDS; text = next_overload(text)) {
        text = read_class(text, &class);
        Match match = {.types = types, .conversion = conversion, .class = class, .is_abstract = is_abstract};
        if (match_overload(&match, text, arguments, count, signature)) return true;
    }
    return false;
}

// All that a search depends on, or 0 if that does not fit.
static uint64_t call_key(Op op, const Type *const *arguments, uint32_t count, Conversion conversion) {
    uint64_t key = (uint64_t)op << 2 | conversion;
    if (count > 4) return 0;
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i]->id >> 12) return 0;
        key = key << 12 | arguments[i]->id;
    }
    return key << 3 | count;
}

// A program makes few different calls, and each of them many times.
bool op_resolve(Types *types, Op op, const Type *const *arguments, uint32_t count, Conversion conversion,
                Signature *signature) {
    Arena *arena = &types->context->arena;
    uint64_t key = call_key(op, arguments, count, conversion);
    const MapValue *known = key ? map_find(&types->signatures, key) : NULL;
    if (key && !known && types->parent) known = map_find(&types->parent->signatures, key);
    if (known) *signature = *(const Signature *)known->pointer;
    if (known || !search(types, op, arguments, count, conversion, signature)) return known;
    if (key) map_slot(arena, &types->signatures, key)->pointer = arena_copy(arena, signature, sizeof *signature);
    return true;
}

static void describe_numeric(Buffer *out, Str word) {
    static const char *const SCALAR_NAMES[] = {"T", "f32", "i32", "u32", "bool", "integer", "i32"};
    static const char LETTERS[] = "TfiubIE";
    const char *scalar = SCALAR_NAMES[strchr(LETTERS, word.data[0]) - LETTERS];
    char sizes[2] = {0};
    for (uint32_t i = 0; i < size_count(word); i++)
        sizes[i] = (char)(word.data[i + 1] & (word.data[i + 1] > '9' ? ~0x20 : ~0));
    if (!sizes[0])
        buffer_text(out, scalar);
    else if (sizes[1])
        buffer_format(out, "mat%cx%c<%s>", sizes[0], sizes[1], scalar);
    else if (sizes[0] == 'X')
        buffer_format(out, "%s coordinates", scalar);
    else
        buffer_format(out, "vec%c<%s>", sizes[0], scalar);
}

static const char *describe_texture(Str word) {
    if (word.length > 6) return "texture";
    switch (word.data[1]) {
    case 'f': return "f32 texture";
    case 'd': return "depth texture";
    case 'm': return "multisampled texture";
    case 'w': return "writable storage texture";
    case 'e': return "external or readable storage texture";
    default: return "texture";
    }
}

static const char *describe_word(Str word) {
    static const char *const WORDS[][2] = {{"sampler", "sampler"},
                                           {"comparison", "sampler_comparison"},
                                           {"layer", "[layer]"},
                                           {"offset", "[offset]"},
                                           {"atomic", "ptr<atomic<T>>"},
                                           {"shared", "ptr<workgroup, T>"},
                                           {"unsized", "ptr<storage, array<T>>"}};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (str_equal(word, str_of(WORDS[i][0]))) return WORDS[i][1];
    return describe_texture(word);
}

static void describe_overload(Buffer *out, const char *text) {
    const char *separator = "";
    buffer_char(out, '(');
    for (Str word; !is_mark(word = next_word(&text), '>'); separator = ", ") {
        buffer_text(out, separator);
        if (is_numeric(word))
            describe_numeric(out, word);
        else
            buffer_text(out, describe_word(word));
    }
    buffer_char(out, ')');
}

const char *op_usage(Context *context, Op op) {
    Buffer out = {.arena = &context->arena};
    const Class *first = NULL, *class = NULL;
    buffer_format(&out, "`%s` takes ", OPS[op].wgsl ? OPS[op].wgsl : OPS[op].name);
    for (const char *text = OPS[op].signature; text;) {
        describe_overload(&out, read_class(text, &class));
        if (!first) first = class;
        text = next_overload(text);
        if (text) buffer_text(&out, " or ");
    }
    if (first) buffer_format(&out, ", where T is %s", first->description);
    if (strstr(buffer_finish(&out).data, "vecN")) buffer_text(&out, "; N may also be 1, for scalars");
    return buffer_finish(&out).data;
}
