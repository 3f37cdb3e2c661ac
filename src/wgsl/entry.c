// The inputs and outputs of entry points: what the attributes mean, and which stage may have which.
#include "wgsl/reader.h"

enum { MOST_CLIP_DISTANCES = 8 };

typedef struct {
    const char *name;
    TypeKind scalar;
    uint8_t width; // 0 for an array
    uint8_t input_stages, output_stages;
    Extension extension;
} Builtin;

static const Builtin BUILTINS[] = {
    {"position", TYPE_F32, 4, STAGE_FRAGMENT, STAGE_VERTEX, EXTENSION_NONE},
    {"vertex_index", TYPE_U32, 1, STAGE_VERTEX, 0, EXTENSION_NONE},
    {"instance_index", TYPE_U32, 1, STAGE_VERTEX, 0, EXTENSION_NONE},
    {"clip_distances", TYPE_F32, 0, 0, STAGE_VERTEX, EXTENSION_CLIP_DISTANCES},
    {"front_facing", TYPE_BOOL, 1, STAGE_FRAGMENT, 0, EXTENSION_NONE},
    {"frag_depth", TYPE_F32, 1, 0, STAGE_FRAGMENT, EXTENSION_NONE},
    {"primitive_index", TYPE_U32, 1, STAGE_FRAGMENT, 0, EXTENSION_PRIMITIVE_INDEX},
    {"sample_index", TYPE_U32, 1, STAGE_FRAGMENT, 0, EXTENSION_NONE},
    {"sample_mask", TYPE_U32, 1, STAGE_FRAGMENT, STAGE_FRAGMENT, EXTENSION_NONE},
    {"local_invocation_id", TYPE_U32, 3, STAGE_COMPUTE, 0, EXTENSION_NONE},
    {"local_invocation_index", TYPE_U32, 1, STAGE_COMPUTE, 0, EXTENSION_NONE},
    {"global_invocation_id", TYPE_U32, 3, STAGE_COMPUTE, 0, EXTENSION_NONE},
    {"global_invocation_index", TYPE_U32, 1, STAGE_COMPUTE, 0, EXTENSION_NONE},
    {"workgroup_id", TYPE_U32, 3, STAGE_COMPUTE, 0, EXTENSION_NONE},
    {"workgroup_index", TYPE_U32, 1, STAGE_COMPUTE, 0, EXTENSION_NONE},
    {"num_workgroups", TYPE_U32, 3, STAGE_COMPUTE, 0, EXTENSION_NONE},
    {"subgroup_invocation_id", TYPE_U32, 1, STAGE_COMPUTE | STAGE_FRAGMENT, 0, EXTENSION_SUBGROUPS},
    {"subgroup_size", TYPE_U32, 1, STAGE_COMPUTE | STAGE_FRAGMENT, 0, EXTENSION_SUBGROUPS},
    {"subgroup_id", TYPE_U32, 1, STAGE_COMPUTE, 0, EXTENSION_SUBGROUPS},
    {"num_subgroups", TYPE_U32, 1, STAGE_COMPUTE, 0, EXTENSION_SUBGROUPS},
};

static const Builtin *find_builtin(const Atom *name) {
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++)
        if (!strcmp(name->text, BUILTINS[i].name)) return &BUILTINS[i];
    return NULL;
}

static void unknown_builtin(Reader *r, const Atom *name, Span span) {
    wgsl_fail(r, span, "`%s` is no builtin value", name->text);
    Suggestion suggestion = {.wrong = name->text};
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) suggestion_offer(&suggestion, BUILTINS[i].name);
    wgsl_suggest(r, &suggestion);
}

static void check_builtin_type(Reader *r, const Builtin *builtin, const Type *type, Span span) {
    const Type *scalar = scalar_type(r, builtin->scalar);
    wgsl_need_extension(r, builtin->extension, span);
    if (builtin->width) {
        const Type *wanted = type_vector(r->types, scalar, builtin->width);
        if (type != wanted) wgsl_fail(r, span, "`%s` has the type `%s`", builtin->name, type_name(r, wanted));
    } else if (type->kind != TYPE_ARRAY || type->element != scalar || !type->count ||
               type->count > MOST_CLIP_DISTANCES) {
        wgsl_fail(r, span, "`%s` is an array of up to %d `f32`", builtin->name, MOST_CLIP_DISTANCES);
    }
}

static void check_builtin(Reader *r, const Attributes *attributes, const Type *type) {
    Span span = attributes->spans[ATTRIBUTE_BUILTIN];
    const Builtin *builtin = find_builtin(attributes->builtin);
    uint32_t banned = 1 << ATTRIBUTE_LOCATION | 1 << ATTRIBUTE_INTERPOLATE | 1 << ATTRIBUTE_BLEND_SRC;
    if (!atom_is(attributes->builtin, "position")) banned |= 1 << ATTRIBUTE_INVARIANT;
    if (builtin)
        check_builtin_type(r, builtin, type, span);
    else
        unknown_builtin(r, attributes->builtin, span);
    wgsl_allow_attributes(r, attributes, ~banned, "this builtin");
}

static void check_location(Reader *r, const Attributes *attributes, const Type *type) {
    wgsl_allow_attributes(r, attributes, ~(1u << ATTRIBUTE_INVARIANT), "a location");
    if (type->kind > TYPE_VECTOR || type_is_bool(type))
        wgsl_fail(r, attributes->spans[ATTRIBUTE_LOCATION],
                  "a location holds a number or a vector of numbers, not `%s`", type_name(r, type));
    if (has_attribute(attributes, ATTRIBUTE_BLEND_SRC))
        wgsl_need_extension(r, EXTENSION_DUAL_SOURCE_BLENDING, attributes->spans[ATTRIBUTE_BLEND_SRC]);
}

IrIo wgsl_io(Reader *r, const Attributes *attributes, const Member *member) {
    IrIo io = {member->name,
               member->type,
               member->span,
               attributes->builtin,
               attributes->numbers[ATTRIBUTE_LOCATION],
               attributes->interpolation,
               .sampling = attributes->sampling};
    io.is_invariant = has_attribute(attributes, ATTRIBUTE_INVARIANT);
    if (has_attribute(attributes, ATTRIBUTE_BLEND_SRC))
        io.blend_source = (uint8_t)(attributes->numbers[ATTRIBUTE_BLEND_SRC] + 1);
    if (attributes->builtin) {
        check_builtin(r, attributes, member->type);
    } else if (has_attribute(attributes, ATTRIBUTE_LOCATION)) {
        check_location(r, attributes, member->type);
    } else {
        wgsl_allow_attributes(r, attributes, ~(uint32_t)(IO_ATTRIBUTES | 1 << ATTRIBUTE_BLEND_SRC),
                              "what has no location");
        io.type = NULL;
    }
    return io;
}

static void check_blend_sources(Reader *r, const IrIo *ios, uint32_t count, const IrIo *source) {
    uint32_t locations = 0, matching = 0;
    for (const IrIo *io = ios; io < ios + count; io++) {
        locations += io->type && !io->builtin;
        matching += io->blend_source && !io->location && io->type == source->type;
    }
    if (locations != 2 || matching != 2)
        wgsl_fail(r, source->span, "`@blend_src` needs just two locations, both 0 and of one type");
}

void wgsl_check_distinct(Reader *r, const IrIo *ios, uint32_t count, bool is_entry) {
    Map seen = {0};
    for (const IrIo *io = ios; io && io < ios + count && !r->has_failed; io++) {
        if (!io->type || (io->builtin && !is_entry)) continue;
        if (io->blend_source) check_blend_sources(r, ios, count, io);
        uint64_t key =
            io->builtin ? key_of(io->builtin) : (uint64_t)io->location << 3 | (uint64_t)io->blend_source << 1 | 1;
        MapValue *slot = map_slot(&r->arena, &seen, key);
        if (slot->pointer) {
            wgsl_fail(r, io->span, "this %s is used twice", io->builtin ? "builtin" : "location");
            wgsl_note(r, ((const IrIo *)slot->pointer)->span, "it was first used here");
        }
        slot->pointer = (void *)io;
    }
}

static const char *stage_objection(const IrIo *io, Stage stage, bool is_output) {
    if (!io->type) return "an entry point's input or output needs `@location` or `@builtin`";
    if (io->builtin) {
        const Builtin *builtin = find_builtin(io->builtin);
        if (builtin && (is_output ? builtin->output_stages : builtin->input_stages) & stage) return NULL;
        return is_output ? "this builtin is no output of this stage" : "this builtin is no input of this stage";
    }
    if (stage == STAGE_COMPUTE) return "a compute shader has no locations";
    if (io->blend_source && (stage != STAGE_FRAGMENT || !is_output)) return "only a fragment's output has `@blend_src`";
    bool is_varying = is_output == (stage == STAGE_VERTEX);
    if (is_varying && type_is_integer(io->type) && io->interpolation != INTERPOLATE_FLAT)
        return "an integer between the stages needs `@interpolate(flat)`";
    return NULL;
}

static void add_one(Reader *r, IrEntry *entry, bool is_output, IrIo io, Span use) {
    const char *objection = stage_objection(&io, entry->stage, is_output);
    if (!objection) {
        vec_push(&r->context->arena, is_output ? &entry->outputs : &entry->inputs, io);
        return;
    }
    wgsl_fail(r, io.span.start ? io.span : use, "%s", objection);
    if (io.span.start != use.start) wgsl_note(r, use, "the entry point uses the struct here");
}

void wgsl_add_io(Reader *r, IrEntry *entry, bool is_output, const Attributes *attributes, const Member *member) {
    IrIo io = wgsl_io(r, attributes, member);
    const IrIo *members = map_get(&r->member_ios, member->type);
    if (!members) add_one(r, entry, is_output, io, member->span);
    for (uint32_t i = 0; members && i < member->type->count; i++)
        add_one(r, entry, is_output, members[i], member->span);
}

void wgsl_check_entry(Reader *r, const IrFunction *function) {
    const IrEntry *entry = function->entry;
    wgsl_check_distinct(r, entry->inputs.items, entry->inputs.count, true);
    wgsl_check_distinct(r, entry->outputs.items, entry->outputs.count, true);
    bool has_position = false;
    for (uint32_t i = 0; i < entry->outputs.count; i++)
        has_position |= atom_is(entry->outputs.items[i].builtin, "position");
    if (entry->stage == STAGE_VERTEX && !has_position)
        wgsl_fail(r, function->span, "a vertex shader must return `@builtin(position)`");
    if (entry->stage == STAGE_COMPUTE && !entry->workgroup_size[0])
        wgsl_fail(r, function->span, "a compute shader needs `@workgroup_size`");
}
