// The JavaScript for one case of a site's table (table.c).
//
//     (u($tercet.captured(a.compute,0)),["@compute…"])
//
// It hands its resources to `u`, in the order of their numbers. It gives the shader's text, with its holes filled, then
// its attributes, its targets and its CPU section.
#include "bundle/link/link.h"
#include "emit/host_js.h"
#include "emit/interface.h"

typedef struct {
    Link *link;
    Site *site;
    const Trace *trace;
    IrModule *module;
    bool minifies;
    Buffer out;
} Writer;

// A hole is named after its input, and then the keys of its part.
static const TracedInput *input_of(const Trace *trace, const Atom *name) {
    const TracedInput *best = NULL;
    for (uint32_t i = 0; i < trace->inputs.count; i++) {
        const TracedInput *input = &trace->inputs.items[i];
        if (!str_starts_with(atom_str(name), input->name->text)) continue;
        char next = name->text[input->name->length];
        if ((!next || (next == '.' && !type_is_scalar(input->type))) &&
            (!best || input->name->length > best->name->length))
            best = input;
    }
    return best;
}

static void write_input(Writer *w, const TracedInput *input) {
    if (input->route)
        write_route(w->link, &w->out, input->route);
    else
        leave_site(w->link, w->site, input->span,
                   text_format(w->link->arena, "the shader comes by `%s` in a way that the plugin cannot follow",
                               input->name->text));
}

// Vectors and matrices are read by index, which suits TypeGPU's and plain arrays alike.
static void write_part(Writer *w, const Type *type, const char *keys) {
    while (*keys++) {
        size_t length = strcspn(keys, ".");
        const Atom *key = intern(w->link->context, (Str){keys, (uint32_t)length});
        keys += length;
        if (type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX) {
            int column = type->kind == TYPE_MATRIX ? (key->text[0] - '0') * (type->element->count == 2 ? 2 : 4) : 0;
            char row = *(type->kind == TYPE_MATRIX ? keys + 1 : key->text);
            buffer_format(&w->out, "[%d]", column + (row == 'w' ? 3 : row - 'x'));
            return;
        }
        write_key(&w->out, key, false);
        type = type->kind == TYPE_STRUCT ? type->members[type_find_member(type, key)].type : type->element;
    }
}

static const char *filler_of(const Type *type, const TracedInput *input) {
    if (!type_is_integer(type)) return type_is_bool(type) ? "boolean" : "float";
    if (!input->is_only_cast) return type->kind == TYPE_U32 ? "unsigned" : "integer";
    return type->kind == TYPE_U32 ? "u32" : "i32";
}

static void write_hole(Writer *w, const IrGlobal *hole, const TracedInput *input) {
    buffer_format(&w->out, "+" RUNTIME "%s(", filler_of(hole->type, input));
    write_input(w, input);
    write_part(w, input->type, hole->name->text + input->name->length);
    buffer_text(&w->out, ")+");
}

// A root that minifies makes TypeGPU drop the space from `a- -b`, and not every browser reads what is left.
static void write_text(Writer *w, Str wgsl, const char *ending) {
    Buffer text = {.arena = w->link->arena};
    uint32_t start = 0;
    for (uint32_t i = 1; w->minifies && i < wgsl.length; i++) {
        if (wgsl.data[i] != ' ' || wgsl.data[i - 1] != '-' || wgsl.data[i + 1] != '-') continue;
        buffer_str(&text, (Str){wgsl.data + start, i - start});
        buffer_text(&text, "1*");
        start = i + 1;
    }
    buffer_str(&text, (Str){wgsl.data + start, wgsl.length - start});
    buffer_text(&text, ending);
    buffer_quoted(&w->out, buffer_finish(&text));
}

// Holes are overrides, declared in the order of their globals. Each is given its value as a default.
static void write_code(Writer *w, const Emitted *emitted) {
    const char *rest = emitted->code.data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < w->module->globals.count; i++) {
        const IrGlobal *global = w->module->globals.items[i];
        if (global->space != SPACE_OVERRIDE || global->initial || global->initializer || !emitted->global_names[i])
            continue;
        const TracedInput *input = input_of(w->trace, global->name);
        const char *declaration =
            input ? strstr(rest, text_format(w->link->arena, "@id(%d)", global->override_id)) : NULL;
        if (!declaration) continue;
        const char *end = strchr(declaration, ';');
        write_text(w, (Str){rest, (uint32_t)(end - rest)}, w->minifies ? "=" : " = ");
        write_hole(w, global, input);
        rest = end;
        count++;
    }
    write_text(w, str_of(rest), "");
    if (count > w->site->hole_count) w->site->hole_count = count;
}

static void write_attributes(Writer *w) {
    const IrIos *inputs = &entry_of_stage(w->module, STAGE_VERTEX)->entry->inputs;
    buffer_text(&w->out, ",{");
    for (uint32_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].builtin) continue;
        write_js_key(&w->out, inputs->items[i].name);
        buffer_format(&w->out, ":%u,", inputs->items[i].location);
    }
    buffer_char(&w->out, '}');
}

// A list of keys, or the key of the one target that needs none.
static void write_targets(Writer *w) {
    const IrFunction *fragment = entry_of_stage(w->module, STAGE_FRAGMENT);
    Buffer keys = {.arena = w->link->arena};
    uint32_t count = 0;
    for (uint32_t i = 0; fragment && i < fragment->entry->outputs.count; i++) {
        const IrIo *output = &fragment->entry->outputs.items[i];
        if (output->builtin) continue;
        if (count++) buffer_char(&keys, ',');
        buffer_quoted(&keys, atom_str(output->name));
    }
    bool is_lone = count == 1 && w->trace->may_have_lone_target;
    buffer_format(&w->out, !fragment ? ",0" : is_lone ? ",%s" : ",[%s]", buffer_finish(&keys).data);
}

static IrGlobals section_inputs(Writer *w) {
    IrGlobals inputs = {0};
    CpuCode code = w->module->cpu_section ? javascript_cpu_code(w->module, false) : (CpuCode){0};
    for (uint32_t i = 0; i < code.inputs.count; i++)
        vec_push(w->link->arena, &inputs, (IrGlobal *)code.inputs.items[i].global);
    return inputs;
}

// The section reads its inputs from a list, and in a minified bundle its errors name them by position.
static void write_section(Writer *w) {
    IrGlobals inputs = section_inputs(w);
    IrGlobal *originals = arena_array(w->link->arena, IrGlobal, inputs.count);
    buffer_text(&w->out, ",[()=>[");
    for (uint32_t i = 0; i < inputs.count; i++) {
        IrGlobal *global = inputs.items[i];
        const TracedInput *input = input_of(w->trace, global->name);
        if (input) write_input(w, input);
        buffer_char(&w->out, ',');
        originals[i] = *global;
        const Atom *position = intern_text(w->link->context, text_format(w->link->arena, "%u", i));
        if (input && w->minifies) global->name = position;
        global->path.items = arena_copy(w->link->arena, &position, sizeof(const Atom *));
        global->path.count = global->path.capacity = 1;
    }
    buffer_text(&w->out, "],");
    emit_uniforms_function(w->module, w->minifies, &w->out);
    buffer_char(&w->out, ']');
    for (uint32_t i = 0; i < inputs.count; i++) *inputs.items[i] = originals[i];
}

// The uniform block comes after the other resources that have no layout, and `u` makes it when given nothing.
static void write_resources(Writer *w) {
    uint32_t block = w->trace->has_block ? w->trace->block_binding - (w->site->kind == SITE_GUARDED) : UINT32_MAX;
    for (uint32_t i = 0; i <= w->trace->resources.count; i++) {
        uint32_t size = w->module->uniform_block ? w->module->uniform_block->type->size : 4;
        if (i == block) buffer_format(&w->out, "u(%u),", size);
        if (i == w->trace->resources.count) break;
        buffer_text(&w->out, "u(");
        write_route(w->link, &w->out, w->trace->resources.items[i]);
        buffer_text(&w->out, "),");
    }
}

static const Atom *write_result(Link *link, Site *site, const Case *own, const Emitted *emitted, bool minifies) {
    Writer w = {link, site, own->trace, own->shader->program->module, minifies, {.arena = link->arena}};
    bool is_pipeline = site->kind < SITE_RESOLVE;
    buffer_char(&w.out, '(');
    if (site->kind != SITE_RESOLVE) write_resources(&w);
    buffer_char(&w.out, '[');
    write_code(&w, emitted);
    if (site->kind == SITE_RENDER) {
        write_attributes(&w);
        write_targets(&w);
    }
    if (is_pipeline && w.trace->has_block) {
        if (site->kind != SITE_RENDER) buffer_text(&w.out, ",,");
        write_section(&w);
    }
    buffer_text(&w.out, "])");
    return intern(link->context, buffer_finish(&w.out));
}

bool write_results(Link *link, Site *site) {
    for (uint32_t i = 0; i < site->cases.count; i++) {
        Case *own = &site->cases.items[i];
        own->essence = write_result(link, site, own, &own->shader->emitted, site->minifies);
        own->result = own->essence->text;
        if (own->shader->nameless.code.length)
            own->essence = write_result(link, site, own, &own->shader->nameless, true);
    }
    return site->outcome == OUTCOME_COMPILED;
}
