#include "emit/manifest.h"

#include "emit/interface.h"
#include "emit/json.h"

enum { USUAL_HEAD_LENGTH = 320, USUAL_FIELDS_LENGTH = 2048 }; // room that spares a buffer from growing

// ---- JSON: a program's field has a line of its own, and so has each object in a list.

typedef struct {
    Context *context;
    const IrModule *module;
    const Emitted *emitted;
    Buffer *out;
} Writer;

static void field(const Writer *w, const char *name) {
    buffer_format(w->out, ",\n      \"%s\": ", name);
}

static void open_list(const Writer *w, const char *name) {
    field(w, name);
    buffer_char(w->out, '[');
}

static void close_list(const Writer *w) {
    json_close_list(w->out, 6);
}

static void open_named_item(const Writer *w, const char *name) {
    json_open_item(w->out, 8);
    buffer_text(w->out, " \"name\": ");
    json_string(w->out, name);
}

static const char *text_of(const Atom *name) {
    return name ? name->text : NULL;
}

static void write_strings(const Writer *w, const char *name, const char *const *strings, uint32_t count) {
    open_list(w, name);
    for (uint32_t i = 0; i < count; i++) {
        if (i) buffer_text(w->out, ", ");
        json_string(w->out, strings[i]);
    }
    buffer_char(w->out, ']');
}

// ---- Programs

static void write_code(const Writer *w, const GlProgram *gl) {
    field(w, "code");
    if (!gl->shaders.count) buffer_quoted(w->out, w->emitted->code);
    for (uint32_t i = 0; i < gl->shaders.count; i++) {
        buffer_format(w->out, "%s \"%s\": ", i ? "," : "{", ir_stage_name(gl->shaders.items[i].stage));
        buffer_quoted(w->out, gl->shaders.items[i].code);
    }
    if (gl->shaders.count) buffer_text(w->out, " }");
}

static void write_gl_slots(const Writer *w, const GlProgram *gl) {
    static const char *const KINDS[] = {"uniform-buffer", "storage-buffer", "texture", "image"};
    open_list(w, "glBindings");
    for (uint32_t i = 0; i < gl->slots.count; i++) {
        const GlSlot *slot = &gl->slots.items[i];
        open_named_item(w, slot->name);
        buffer_format(w->out, ", \"kind\": \"%s\", \"index\": %u, \"group\": %u, \"binding\": %u", KINDS[slot->kind],
                      slot->index, slot->resource->group, slot->resource->binding);
        if (slot->sampler)
            buffer_format(w->out, ", \"sampler\": { \"group\": %u, \"binding\": %u }", slot->sampler->group,
                          slot->sampler->binding);
        buffer_text(w->out, " }");
    }
    close_list(w);
}

static void write_entry_points(const Writer *w) {
    open_list(w, "entryPoints");
    for (uint32_t i = 0; i < w->module->functions.count; i++) {
        const IrEntry *entry = w->module->functions.items[i]->entry;
        if (!entry || !w->emitted->function_names[i]) continue;
        json_open_item(w->out, 8);
        buffer_format(w->out, " \"stage\": \"%s\", \"name\": ", ir_stage_name(entry->stage));
        json_string(w->out, w->emitted->function_names[i]);
        buffer_text(w->out, " }");
    }
    close_list(w);
}

static void write_bindings(const Writer *w) {
    open_list(w, "bindings");
    for (uint32_t i = 0; i < w->module->globals.count; i++) {
        const IrGlobal *global = w->module->globals.items[i];
        if (!is_binding(global) || global == w->module->uniform_block) continue;
        open_named_item(w, text_of(global->name));
        buffer_format(w->out, ", \"kind\": \"%s\", \"group\": %u, ", binding_kind(global), global->group);
        write_layout_entry(w->out, global);
        buffer_text(w->out, " }");
    }
    close_list(w);
}

static void write_attribute(const Writer *w, const IrIo *io) {
    open_named_item(w, text_of(io->name));
    buffer_format(w->out, ", \"location\": %u, \"format\": \"%s\", \"stepMode\": \"%s\" }", io->location,
                  attribute_format(w->context, io), io->is_per_instance ? "instance" : "vertex");
}

static void write_varying(const Writer *w, const IrIo *io) {
    json_open_item(w->out, 8);
    buffer_format(w->out, " \"location\": %u, \"components\": %u, \"interpolation\": \"%s\", \"type\": \"%s\" }",
                  io->location, type_width(io->type), interpolation_text(io->interpolation),
                  type_text(w->context, io->type));
}

static void write_target(const Writer *w, const IrIo *io) {
    open_named_item(w, text_of(io->name));
    if (io->blend_source) buffer_format(w->out, ", \"blendSource\": %d", io->blend_source - 1);
    buffer_format(w->out, ", \"location\": %u, \"type\": \"%s\" }", io->location, type_text(w->context, io->type));
}

// Gives their number.
static uint32_t write_locations(const Writer *w, const char *name, IrIos ios,
                                void (*write)(const Writer *, const IrIo *)) {
    uint32_t count = 0;
    open_list(w, name);
    for (uint32_t i = 0; i < ios.count; i++) {
        if (ios.items[i].builtin) continue;
        write(w, &ios.items[i]);
        count++;
    }
    close_list(w);
    return count;
}

static IrEntry entry_or_empty(const IrModule *module, Stage stage) {
    const IrFunction *function = entry_of_stage(module, stage);
    return function ? *function->entry : (IrEntry){0};
}

static void write_stage_interfaces(const Writer *w) {
    IrEntry vertex = entry_or_empty(w->module, STAGE_VERTEX), fragment = entry_or_empty(w->module, STAGE_FRAGMENT);
    write_locations(w, "attributes", vertex.inputs, write_attribute);
    uint32_t slots = write_locations(w, "varyings", vertex.stage ? vertex.outputs : fragment.inputs, write_varying);
    field(w, "varyingSlots");
    buffer_integer(w->out, slots);
    write_locations(w, "targets", fragment.outputs, write_target);
}

static void mark_globals(const IrFunction *function, bool *is_read) {
    FOR_EACH_INST (inst, function) {
        for (uint32_t i = 0; i < inst->count; i++)
            if (inst->operands[i]->op == OP_GLOBAL) is_read[inst->operands[i]->global->id] = true;
    }
}

static void write_inputs(const Writer *w) {
    const IrModule *module = w->module;
    bool *is_read = arena_array(&w->context->arena, bool, module->globals.count);
    if (module->cpu_section) mark_globals(module->cpu_section, is_read);
    open_list(w, "inputs");
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        if (global->space != SPACE_HOST || !is_read[i]) continue;
        open_named_item(w, text_of(global->name));
        buffer_text(w->out, ", \"type\": ");
        json_string(w->out, type_text(w->context, global->type));
        buffer_text(w->out, " }");
    }
    close_list(w);
}

static void write_uniform_block(const Writer *w) {
    const IrGlobal *block = w->module->uniform_block;
    field(w, "uniformBlock");
    if (!block) {
        buffer_text(w->out, "null");
        return;
    }
    buffer_format(w->out, "{ \"size\": %u, \"group\": %u, ", block->type->size, block->group);
    write_layout_entry(w->out, block);
    buffer_text(w->out, " }");
}

// `key` is what a pipeline's `constants` call it.
static void write_override(const Writer *w, const IrGlobal *global) {
    const char *id = global->override_id < 0 ? NULL : text_format(&w->context->arena, "%d", global->override_id);
    open_named_item(w, text_of(global->name));
    buffer_format(w->out, ", \"id\": %s, \"key\": ", id ? id : "null");
    json_string(w->out, id ? id : w->emitted->global_names[global->id]);
    buffer_format(w->out, ", \"type\": \"%s\", \"hasDefault\": %s }", type_text(w->context, global->type),
                  global->initial || global->initializer ? "true" : "false");
}

static void write_overrides(const Writer *w) {
    open_list(w, "overrides");
    for (uint32_t i = 0; i < w->module->globals.count; i++) {
        const IrGlobal *global = w->module->globals.items[i];
        if (global->space == SPACE_OVERRIDE && !global->is_expression && w->emitted->global_names[i])
            write_override(w, global);
    }
    close_list(w);
}

Description describe_program(const Program *program) {
    static const char *const KINDS[] = {"library", "compute", "render"};
    const IrModule *module = program->module;
    Buffer origin = {.arena = &module->context->arena}, contents = origin;
    buffer_format(&origin, ", \"kind\": \"%s\", ", KINDS[module->kind]);
    json_position(module->context, module->span, &origin);
    Writer w = {module->context, module, &program->emitted, &contents};
    buffer_reserve(&contents, program->emitted.code.length + USUAL_FIELDS_LENGTH);
    write_code(&w, &program->gl);
    write_entry_points(&w);
    write_bindings(&w);
    if (program->gl.shaders.count) write_gl_slots(&w, &program->gl);
    write_stage_interfaces(&w);
    write_inputs(&w);
    write_uniform_block(&w);
    write_overrides(&w);
    write_strings(&w, "features", program->emitted.features.items, program->emitted.features.count);
    return (Description){buffer_finish(&origin), buffer_finish(&contents)};
}

static void write_program(const ListedProgram *program, Buffer *out) {
    json_open_item(out, 4);
    buffer_text(out, "\n      \"name\": ");
    json_string(out, program->name);
    buffer_str(out, program->description.origin);
    write_strings(&(Writer){.out = out}, "files", program->files.items, program->files.count);
    buffer_str(out, program->description.contents);
    buffer_text(out, "\n    }");
}

// ---- Diagnostics

static void write_message(Context *context, Span span, const char *message, Buffer *out) {
    json_position(context, span, out);
    buffer_text(out, ", \"message\": ");
    json_string(out, message);
}

void write_diagnostic(Context *context, const Diagnostic *diagnostic, Buffer *out) {
    buffer_format(out, "{ \"severity\": \"%s\", ", diagnostic->severity == SEVERITY_ERROR ? "error" : "warning");
    write_message(context, diagnostic->span, diagnostic->message, out);
    buffer_text(out, ", \"help\": ");
    json_string(out, diagnostic->help);
    buffer_text(out, ", \"notes\": [");
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        buffer_text(out, i ? ", { " : "{ ");
        write_message(context, diagnostic->notes.items[i].span, diagnostic->notes.items[i].message, out);
        buffer_text(out, " }");
    }
    buffer_text(out, "] }");
}

void write_json_list(const char *name, JsonItems items, Buffer *out) {
    buffer_format(out, "\"%s\": [", name);
    for (uint32_t i = 0; i < items.count; i++) {
        buffer_text(out, i ? ",\n    " : "\n    ");
        buffer_str(out, items.items[i]);
    }
    json_close_list(out, 2);
}

void emit_manifest(ListedPrograms programs, JsonItems diagnostics, Buffer *out) {
    size_t length = USUAL_FIELDS_LENGTH;
    for (uint32_t i = 0; i < programs.count; i++)
        length += programs.items[i].description.contents.length + USUAL_HEAD_LENGTH;
    buffer_reserve(out, length);
    buffer_text(out, "{\n  \"version\": 1,\n  \"programs\": [");
    for (uint32_t i = 0; i < programs.count; i++) write_program(&programs.items[i], out);
    json_close_list(out, 2);
    buffer_text(out, ",\n  ");
    write_json_list("diagnostics", diagnostics, out);
    buffer_text(out, "\n}\n");
}
