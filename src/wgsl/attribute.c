// Attributes, and the directives at the top of a module.
#include "wgsl/reader.h"

static const char *const ATTRIBUTES[ATTRIBUTE_COUNT] = {
    "align",      "binding",     "blend_src",      "group",     "id",       "location", "size",     "builtin",
    "diagnostic", "interpolate", "workgroup_size", "invariant", "must_use", "vertex",   "fragment", "compute"};

static const char *const EXTENSIONS[] = {
    NULL, "f16", "clip_distances", "dual_source_blending", "subgroups", "primitive_index"};

// The index of the word at the cursor, or 0 after an error.
static int read_choice(Reader *r, const char *noun, const char *const *words, size_t count) {
    Span span = here(r);
    const Atom *word = wgsl_read_word(r);
    int index = wgsl_word_index(word, words, count);
    if (index >= 0) return index;
    if (words == ATTRIBUTES && atom_is(word, "subgroup_size")) wgsl_refuse(r, span, "@subgroup_size");
    wgsl_fail(r, span, "`%s` is no %s", word->text, noun);
    Suggestion suggestion = {.wrong = word->text};
    for (size_t i = 0; i < count; i++) suggestion_offer(&suggestion, words[i]);
    wgsl_suggest(r, &suggestion);
    return 0;
}

// ---- Diagnostic filters, each kept as "severity,rule"

// severity ',' name ('.' name)?
static const char *read_filter(Reader *r) {
    static const char *const SEVERITIES[] = {"off", "info", "warning", "error"};
    const char *severity = SEVERITIES[read_choice(r, "severity", SEVERITIES, COUNT_OF(SEVERITIES))];
    expect(r, TOKEN_COMMA);
    const char *rule = wgsl_read_word(r)->text;
    if (accept(r, TOKEN_DOT)) rule = text_format(&r->arena, "%s.%s", rule, wgsl_read_word(r)->text);
    return text_format(&r->context->arena, "%s,%s", severity, rule);
}

static const char **find_rule(Reader *r, const char **filters, uint32_t count, const char *filter) {
    enum { MOST_RULES = 256 };
    if (count > MOST_RULES) wgsl_fail(r, here(r), "there are filters for more than %d rules here", MOST_RULES);
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(strchr(filters[i], ','), strchr(filter, ','))) return &filters[i];
    return NULL;
}

static void read_filter_attribute(Reader *r, Filters *filters, Span span) {
    const char *filter = read_filter(r);
    if (find_rule(r, filters->items, filters->count, filter)) wgsl_fail(r, span, "this rule already has a filter here");
    vec_push(&r->arena, filters, filter);
}

// The IR has filters only on functions. Widening one must never bring a new error, so the mildest wins.
static void widen_filter(Reader *r, IrFunction *function, const char *filter) {
    if (str_starts_with(str_of(filter), "error")) return;
    const char **same = find_rule(r, function->diagnostic_filters.items, function->diagnostic_filters.count, filter);
    if (!same)
        vec_push(&r->context->arena, &function->diagnostic_filters, filter);
    else if (!str_starts_with(str_of(*same), "off"))
        *same = filter;
}

void wgsl_read_statement_attributes(Reader *r) {
    if (!at(r, TOKEN_AT)) return;
    Attributes attributes;
    wgsl_read_attributes(r, &attributes, 1 << ATTRIBUTE_DIAGNOSTIC, "a statement");
    for (uint32_t i = 0; i < attributes.filters.count; i++) widen_filter(r, r->b.function, attributes.filters.items[i]);
}

// ---- Attributes

static uint32_t read_number(Reader *r, Attribute attribute) {
    Term term = wgsl_concrete(r, wgsl_read_constant(r));
    bool is_integer = type_is_scalar(term.type) && type_is_integer(term.type);
    int64_t value = is_integer ? term.inst->constant->integer : -1;
    int64_t least = attribute == ATTRIBUTE_ALIGN || attribute == ATTRIBUTE_SIZE;
    int64_t most = attribute == ATTRIBUTE_BLEND_SRC ? 1 : attribute == ATTRIBUTE_ID ? UINT16_MAX : UINT32_MAX;
    if (value < least || value > most)
        wgsl_fail(r, term.span, "`@%s` takes an integer from %u to %u", ATTRIBUTES[attribute], (uint32_t)least,
                  (uint32_t)most);
    else if (attribute == ATTRIBUTE_ALIGN && value & (value - 1))
        wgsl_fail(r, term.span, "`@align` takes a power of two");
    return r->has_failed ? 1 : (uint32_t)value;
}

// kind (',' sampling)?
static void read_interpolation(Reader *r, Attributes *attributes) {
    static const char *const KINDS[] = {"perspective", "linear", "flat"};
    static const char *const SMOOTH[] = {"center", "centroid", "sample"}, *const FLAT[] = {"first", "either"};
    attributes->interpolation = (Interpolation)read_choice(r, "interpolation", KINDS, COUNT_OF(KINDS));
    if (!has_another(r, TOKEN_CLOSE_PAREN)) return;
    if (attributes->interpolation != INTERPOLATE_FLAT)
        attributes->sampling = (Sampling)read_choice(r, "sampling of an interpolated value", SMOOTH, COUNT_OF(SMOOTH));
    else if (read_choice(r, "sampling of a flat value", FLAT, COUNT_OF(FLAT)))
        attributes->sampling = SAMPLING_EITHER;
}

// size (',' size (',' size)?)?
static void read_workgroup_size(Reader *r, Attributes *attributes) {
    Term sizes[3];
    uint32_t count = 0;
    const Type *type = scalar_type(r, TYPE_ABSTRACT_INT);
    do {
        sizes[count] = wgsl_read_size(r);
        type = wgsl_common_type(r, type, sizes[count].type);
    } while (++count < 3 && has_another(r, TOKEN_CLOSE_PAREN));
    for (uint32_t i = 0; i < count; i++)
        attributes->workgroup_size[i] = wgsl_convert(r, sizes[i], type_concrete(r->types, type)).inst;
}

static void read_builtin(Reader *r, Attributes *attributes) {
    attributes->builtin = wgsl_read_word(r);
    if (atom_is(attributes->builtin, "frag_depth") && has_another(r, TOKEN_CLOSE_PAREN))
        wgsl_refuse(r, here(r), "@builtin(frag_depth, …)");
}

static void read_arguments(Reader *r, Attributes *attributes, Attribute attribute, Span span) {
    expect(r, TOKEN_OPEN_PAREN);
    switch (attribute) {
    case ATTRIBUTE_BUILTIN: read_builtin(r, attributes); break;
    case ATTRIBUTE_DIAGNOSTIC: read_filter_attribute(r, &attributes->filters, span); break;
    case ATTRIBUTE_INTERPOLATE: read_interpolation(r, attributes); break;
    case ATTRIBUTE_WORKGROUP_SIZE: read_workgroup_size(r, attributes); break;
    default: attributes->numbers[attribute] = read_number(r, attribute);
    }
    close_list(r, TOKEN_CLOSE_PAREN);
}

// attribute: '@' name ('(' arguments ','? ')')?
void wgsl_read_attributes(Reader *r, Attributes *attributes, uint32_t allowed, const char *place) {
    *attributes = (Attributes){0};
    for (Span span = here(r); accept(r, TOKEN_AT); span = here(r)) {
        Attribute attribute = (Attribute)read_choice(r, "attribute", ATTRIBUTES, ATTRIBUTE_COUNT);
        if (has_attribute(attributes, attribute) && attribute != ATTRIBUTE_DIAGNOSTIC)
            wgsl_fail(r, span_from(r, span), "`@%s` is given twice", ATTRIBUTES[attribute]);
        if (attribute <= ATTRIBUTE_WORKGROUP_SIZE) read_arguments(r, attributes, attribute, span);
        attributes->present |= 1u << attribute;
        attributes->spans[attribute] = span_from(r, span);
    }
    wgsl_allow_attributes(r, attributes, allowed, place);
}

void wgsl_allow_attributes(Reader *r, const Attributes *attributes, uint32_t allowed, const char *place) {
    for (uint32_t extra = attributes->present & ~allowed, i = 0; extra >> i; i++)
        if (extra >> i & 1) wgsl_fail(r, attributes->spans[i], "`@%s` does not belong on %s", ATTRIBUTES[i], place);
}

// ---- Directives

void wgsl_need_extension(Reader *r, Extension extension, Span span) {
    if (!extension || r->extensions >> extension & 1) return;
    wgsl_fail(r, span, "this needs the extension `%s`", EXTENSIONS[extension]);
    wgsl_help(r, text_format(&r->arena, "start the module with `enable %s;`", EXTENSIONS[extension]));
}

static bool lists(const Atom *const *names, uint32_t count, const Atom *name) {
    while (count && names[count - 1] != name) count--;
    return count;
}

static void read_enabled(Reader *r) {
    IrModule *module = r->module;
    Span span = here(r);
    const Atom *name = wgsl_read_word(r);
    int extension = wgsl_word_index(name, EXTENSIONS, COUNT_OF(EXTENSIONS));
    if (extension < 0) wgsl_fail(r, span, "the extension `%s` is not supported", name->text);
    if (r->has_failed) return;
    r->extensions |= 1u << extension;
    if (!lists(module->enables.items, module->enables.count, name))
        vec_push(&r->context->arena, &module->enables, name);
}

static void read_required(Reader *r) {
    static const char *const FEATURES[] = {"buffer_view",
                                           "fragment_depth",
                                           "immediate_address_space",
                                           "linear_indexing",
                                           "packed_4x8_integer_dot_product",
                                           "pointer_composite_access",
                                           "readonly_and_readwrite_storage_textures",
                                           "subgroup_id",
                                           "subgroup_uniformity",
                                           "swizzle_assignment",
                                           "texture_and_sampler_let",
                                           "texture_formats_tier1",
                                           "uniform_buffer_standard_layout",
                                           "unrestricted_pointer_parameters"};
    IrModule *module = r->module;
    const Atom *name =
        intern_text(r->context, FEATURES[read_choice(r, "known language feature", FEATURES, COUNT_OF(FEATURES))]);
    if (!lists(module->requirements.items, module->requirements.count, name))
        vec_push(&r->context->arena, &module->requirements, name);
}

static void read_filter_directive(Reader *r, Span span) {
    IrModule *module = r->module;
    expect(r, TOKEN_OPEN_PAREN);
    const char *filter = read_filter(r);
    close_list(r, TOKEN_CLOSE_PAREN);
    const char **same = find_rule(r, module->diagnostic_filters.items, module->diagnostic_filters.count, filter);
    if (!same)
        vec_push(&r->context->arena, &module->diagnostic_filters, filter);
    else if (strcmp(*same, filter) != 0)
        wgsl_fail(r, span_from(r, span), "this rule already has another severity");
    expect(r, TOKEN_SEMICOLON);
}

// directive: ('enable' | 'requires') name (',' name)* ','? ';' | 'diagnostic' '(' severity ',' rule ')' ';'
void wgsl_read_directives(Reader *r) {
    for (;;) {
        Span span = here(r);
        if (accept(r, TOKEN_DIAGNOSTIC)) {
            read_filter_directive(r, span);
        } else if (accept(r, TOKEN_ENABLE)) {
            do read_enabled(r);
            while (list_goes_on(r, TOKEN_SEMICOLON));
        } else if (accept(r, TOKEN_REQUIRES)) {
            do read_required(r);
            while (list_goes_on(r, TOKEN_SEMICOLON));
        } else {
            return;
        }
    }
}
