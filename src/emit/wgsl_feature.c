// Directives, and the WebGPU features that the code needs.
#include "emit/wgsl.h"

static const struct {
    const char *name, *feature;
} EXTENSIONS[EXTENSION_COUNT] = {
    [EXTENSION_F16] = {"f16", "shader-f16"},
    [EXTENSION_SUBGROUPS] = {"subgroups", "subgroups"},
    [EXTENSION_CLIP_DISTANCES] = {"clip_distances", "clip-distances"},
    [EXTENSION_DUAL_SOURCE_BLENDING] = {"dual_source_blending", "dual-source-blending"},
    [EXTENSION_PRIMITIVE_INDEX] = {"primitive_index", "primitive-index"},
};

// The storage formats that need no feature.
static const char *const CORE_FORMATS[] = {
    "rgba8unorm", "rgba8snorm", "rgba8uint", "rgba8sint", "rgba16uint", "rgba16sint", "rgba16float", "r32uint",
    "r32sint",    "r32float",   "rg32uint",  "rg32sint",  "rg32float",  "rgba32uint", "rgba32sint",  "rgba32float",
};

static void need_feature(Wgsl *e, const char *feature) {
    Emitted *out = e->writer.emitted;
    for (uint32_t i = 0; i < out->features.count; i++)
        if (!strcmp(out->features.items[i], feature)) return;
    vec_push(&e->module->context->arena, &out->features, feature);
}

void wgsl_note_io(Wgsl *e, const IrIo *io) {
    if (io->blend_source) e->extensions |= 1u << EXTENSION_DUAL_SOURCE_BLENDING;
    if (!io->builtin) return;
    if (atom_is(io->builtin, "clip_distances")) e->extensions |= 1u << EXTENSION_CLIP_DISTANCES;
    if (atom_is(io->builtin, "primitive_index")) e->extensions |= 1u << EXTENSION_PRIMITIVE_INDEX;
    if (strstr(io->builtin->text, "subgroup")) e->extensions |= 1u << EXTENSION_SUBGROUPS;
}

static const char *feature_of_storage(TextureShape shape) {
    if (atom_is(shape.format, "bgra8unorm")) return "bgra8unorm-storage";
    if (shape.access == ACCESS_READ_WRITE && !str_starts_with(atom_str(shape.format), "r32"))
        return "texture-formats-tier2";
    for (uint32_t i = 0; i < COUNT_OF(CORE_FORMATS); i++)
        if (atom_is(shape.format, CORE_FORMATS[i])) return NULL;
    return "texture-formats-tier1";
}

void wgsl_note_global(Wgsl *e, const IrGlobal *global) {
    if (global->type->kind != TYPE_TEXTURE || global->type->texture.class != TEXTURE_STORAGE) return;
    const char *feature = feature_of_storage(global->type->texture);
    if (feature) need_feature(e, feature);
}

static void put_item(const Wgsl *e, Buffer *out, const char *keyword, const char *item, uint32_t index,
                     uint32_t count) {
    if (!index) buffer_format(out, "%s ", keyword);
    buffer_text(out, item);
    buffer_text(out, index + 1 < count ? (e->minifies ? "," : ", ") : e->minifies ? ";" : ";\n");
}

static void put_enables(Wgsl *e, Buffer *out) {
    Vec(const char *) names = {0};
    for (uint32_t i = 0; i < e->module->enables.count; i++)
        vec_push(e->arena, &names, e->module->enables.items[i]->text);
    for (uint32_t extension = 0; extension < EXTENSION_COUNT; extension++) {
        bool is_needed = e->extensions >> extension & 1, is_listed = false;
        for (uint32_t i = 0; i < names.count; i++) is_listed |= !strcmp(names.items[i], EXTENSIONS[extension].name);
        if (is_needed && !is_listed) vec_push(e->arena, &names, EXTENSIONS[extension].name);
        if (is_needed || is_listed) need_feature(e, EXTENSIONS[extension].feature);
    }
    for (uint32_t i = 0; i < names.count; i++) put_item(e, out, "enable", names.items[i], i, names.count);
}

Str wgsl_directives(Wgsl *e) {
    const IrModule *module = e->module;
    Buffer out = {.arena = e->arena};
    put_enables(e, &out);
    for (uint32_t i = 0; i < module->requirements.count; i++)
        put_item(e, &out, "requires", module->requirements.items[i]->text, i, module->requirements.count);
    for (uint32_t i = 0; i < module->diagnostic_filters.count; i++)
        buffer_format(&out, "diagnostic(%s);%s", module->diagnostic_filters.items[i], e->minifies ? "" : "\n");
    if (out.length && !e->minifies) buffer_char(&out, '\n');
    return buffer_finish(&out);
}
