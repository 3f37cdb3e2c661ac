#include "driver/roots.h"

#include "emit/interface.h"
#include "wgsl/wgsl.h"

// The length of its `.wgsl`, in small letters or capitals; or 0.
static uint32_t wgsl_ending(Str path) {
    return str_ends_with(path, ".wgsl") || str_ends_with(path, ".WGSL") ? STR(".wgsl").length : 0;
}

bool is_wgsl_input(Inputs inputs, size_t index) {
    return inputs.is_all_wgsl || wgsl_ending(str_of(inputs.paths[index]));
}

static const Atom *name_after_file(Context *context, const char *path) {
    const char *slash = strrchr(path, '/');
    Str name = str_of(slash ? slash + 1 : path);
    name.length -= wgsl_ending(name);
    return intern(context, name);
}

// False when the module has no function of that name.
static bool select_entry(IrModule *module, const char *name) {
    bool has_found = false;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        bool is_selected = atom_is(function->name, name);
        if (!is_selected) function->entry = NULL;
        function->is_exported = is_selected && !function->entry;
        function->keeps_name = is_selected;
        has_found |= is_selected;
    }
    return has_found;
}

static ProgramKind kind_of(const IrModule *module) {
    if (entry_of_stage(module, STAGE_VERTEX) || entry_of_stage(module, STAGE_FRAGMENT)) return PROGRAM_RENDER;
    return entry_of_stage(module, STAGE_COMPUTE) ? PROGRAM_COMPUTE : PROGRAM_LIBRARY;
}

static void hint_if_script(Context *context, Str path) {
    static const char *const ENDINGS[] = {".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (str_ends_with(path, ENDINGS[i]))
            add_help(context, vec_last(&context->diagnostics),
                     "`minify` reads WGSL: for a script, use `build --minify`");
}

static void read_wgsl(Request *request, Types *types, const char *path, Roots *roots) {
    const Source *source = request_open(request, path);
    if (!source) return;
    IrModule *module = ir_module_new(types);
    WgslText text = {
        .text = source->text, .span = {source->base, source->base + source->text.length}, .is_exact = true};
    module->name = name_after_file(&request->context, path);
    module->span = request->context.at_work = text.span;
    if (!wgsl_read_module(module, &text, NULL)) {
        hint_if_script(&request->context, str_of(path));
        return;
    }
    if (request->options.entry && !select_entry(module, request->options.entry)) return;
    module->kind = kind_of(module);
    vec_push(&request->context.arena, roots, (ReadRoot){module, module->name, module->span, FROM_WGSL});
}

static void read_scripts(Request *request, Types *types, Inputs scripts, Roots *roots) {
    Arena *arena = &request->context.arena;
    Loader *loader = loader_new(&request->context, (FileSystem){request, request_read, request_real_path});
    Module **modules = arena_array(arena, Module *, scripts.count);
    for (size_t i = 0; i < scripts.count; i++) {
        modules[i] = loader_open(loader, scripts.paths[i]);
        if (!modules[i]) request_refuse(request, "cannot read `%s`", scripts.paths[i]);
    }
    if (tc_status_of(request->result) == TC_BAD_REQUEST) return;

    EvalOptions options = {request->options.entry, scripts.marks_locals, request->options.warn_typegpu,
                           scripts.needs_whole_app, scripts.sharing};
    EvalPrograms programs = eval_programs(types, loader, modules, (uint32_t)scripts.count, options);
    for (uint32_t i = 0; i < programs.count; i++) {
        const EvalProgram *program = &programs.items[i];
        RootSource source = program->is_unused_entry ? FROM_EXPORT : FROM_CALL;
        vec_push(arena, roots, (ReadRoot){program->module, program->wish, program->span, source});
    }
}

void report_no_roots(Request *request) {
    Context *context = &request->context;
    const char *entry = request->options.entry;
    request_publish(request);
    if (tc_status_of(request->result) != TC_DONE) return;
    if (entry) {
        report_error(context, (Span){0}, "there is no function named `%s`", entry);
        return;
    }
    add_help(context, report_warning(context, (Span){0}, "there is nothing to compile"),
             "make a pipeline, export an entry function or a `renderFn`, or name a GPU function with `--entry`");
}

Roots read_roots(Request *request, Types *types, Inputs inputs) {
    Context *context = &request->context;
    Roots roots = {0};
    Vec(const char *) scripts = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        if (is_wgsl_input(inputs, i))
            read_wgsl(request, types, inputs.paths[i], &roots);
        else
            vec_push(&context->arena, &scripts, inputs.paths[i]);
    }
    // Only a manifest tells of filtering, and tc_minify gives none.
    for (uint32_t i = 0; i < roots.count && !inputs.is_all_wgsl; i++) wgsl_infer_filtering(roots.items[i].module);
    inputs.paths = scripts.items;
    inputs.count = scripts.count;
    bool has_found_entry = request->options.entry && roots.count;
    if (scripts.count && !has_found_entry) read_scripts(request, types, inputs, &roots);
    return roots;
}
