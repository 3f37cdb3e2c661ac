// What became of each site, for people and for the plugin. docs/plugin.md has the JSON's fields.
#include "bundle/link/link.h"
#include "emit/json.h"

static bool is_specialized(const Site *site) {
    return site->outcome == OUTCOME_COMPILED && (site->shaders.count > 1 || site->hole_count);
}

static const char *position_text(Link *link, Span span) {
    Location at = sources_locate(&link->context->sources, span.start);
    return at.source ? text_format(link->arena, "%s:%u:%u", at.source->path, at.line, at.column) : "";
}

static void write_count(Buffer *out, const char *before, uint32_t count, const char *noun) {
    buffer_format(out, "%s%u %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void write_line(Link *link, const Site *site, Buffer *out) {
    buffer_format(out, "%s: %s: ", position_text(link, site->call->span), site->name->text);
    if (site->outcome == OUTCOME_TYPEGPU) {
        buffer_format(out, "left to TypeGPU: %s (%s)\n", site->reason->message,
                      position_text(link, site->reason->span));
        return;
    }
    buffer_text(out, "compiled");
    if (site->shaders.count > 1) write_count(out, ", ", site->shaders.count, "variant");
    if (site->hole_count) write_count(out, ", ", site->hole_count, "hole");
    buffer_char(out, '\n');
}

void write_report(Link *link, Buffer *out) {
    uint32_t counts[OUTCOME_NONE + 1] = {0}, specialized = 0;
    for (uint32_t i = 0; i < link->sites.count; i++) {
        counts[link->sites.items[i]->outcome]++;
        specialized += is_specialized(link->sites.items[i]);
    }
    write_count(out, "", counts[OUTCOME_COMPILED] + counts[OUTCOME_TYPEGPU], "pipeline");
    buffer_format(out, ": %u compiled, %u compiled with holes or variants, %u left to TypeGPU\n",
                  counts[OUTCOME_COMPILED] - specialized, specialized, counts[OUTCOME_TYPEGPU]);
    for (uint32_t i = 0; i < link->sites.count; i++)
        if (link->sites.items[i]->outcome != OUTCOME_NONE) write_line(link, link->sites.items[i], out);
}

static void write_field(Buffer *out, const char *key, const char *text) {
    buffer_format(out, "%s\"%s\": ", out->data[out->length - 1] == '{' ? "" : ", ", key);
    json_string(out, text);
}

static void write_modules(Link *link, Buffer *out) {
    const Project *project = &link->project;
    buffer_text(out, "  \"modules\": [");
    for (uint32_t i = 0; i < project->modules.count; i++) {
        buffer_text(out, i ? ",\n    " : "\n    ");
        json_string(out, module_path(link, project->modules.items[i]));
    }
    json_close_list(out, 2);
    buffer_text(out, ",\n  \"imports\": [");
    for (uint32_t i = 0; i < project->imports.count; i++) {
        const Import *import = &project->imports.items[i];
        json_open_item(out, 4);
        write_field(out, "importer", module_path(link, import->importer));
        write_field(out, "specifier", import->source->specifier->text);
        write_field(out, "path", import->source->module ? module_path(link, import->source->module) : NULL);
        buffer_char(out, '}');
    }
    json_close_list(out, 2);
}

static void write_site(Link *link, const Site *site, Buffer *out) {
    bool is_left = site->outcome == OUTCOME_TYPEGPU;
    json_open_item(out, 4);
    json_position(link->context, site->call->span, out);
    write_field(out, "name", site->name->text);
    write_field(out, "outcome", is_left ? "typegpu" : is_specialized(site) ? "specialized" : "compiled");
    write_field(out, "reason", is_left ? site->reason->message : NULL);
    buffer_format(out, ", \"variants\": %u, \"holes\": %u}", is_left ? 0 : site->shaders.count,
                  is_left ? 0 : site->hole_count);
}

static void write_flag(Buffer *out, const char *key, bool flag) {
    buffer_format(out, "  \"%s\": %s,\n", key, flag ? "true" : "false");
}

void write_json_report(Link *link, bool minifies_metadata, Buffer *out) {
    buffer_text(out, "{\n");
    write_flag(out, "isClosed", link->drops);
    write_flag(out, "needsGenerator", link->needs_generator || !link->drops);
    write_flag(out, "needsLogging", (link->needs_generator && link->may_log) || !link->drops);
    write_flag(out, "minifiesMetadata", minifies_metadata);
    write_modules(link, out);
    buffer_text(out, ",\n  \"pipelines\": [");
    for (uint32_t i = 0; i < link->sites.count; i++)
        if (link->sites.items[i]->outcome != OUTCOME_NONE) write_site(link, link->sites.items[i], out);
    json_close_list(out, 2);
    buffer_text(out, "\n}\n");
}
