// Takes each site through the evaluator, the passes and the WGSL printer. An error in any of them is not yet the
// caller's: it leaves the site to TypeGPU, and bundle/link/diagnose.c decides what is shown.
#include "driver/sites.h"

#include "driver/pipeline.h"

static const Diagnostic *first_error(Diagnostic *const *diagnostics, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (diagnostics[i]->severity == SEVERITY_ERROR) return diagnostics[i];
    return NULL;
}

static bool is_mistake(const Diagnostic *reason, const EvalProgram *program) {
    const Trace *trace = program->traces.count ? program->traces.items[0] : NULL;
    return trace &&
           (!trace->depends_on_app || (trace->unknown_name && trace->unknown_name->span.start == reason->span.start));
}

static void add_shaders(Link *link, Site *site, const EvalProgram *programs, uint32_t count) {
    Arena *arena = link->arena;
    for (uint32_t i = 0; i < count; i++) vec_push(arena, &site->shaders, (Shader){&programs[i]});
    for (uint32_t i = 0; i < site->shaders.count; i++) {
        const EvalProgram *program = site->shaders.items[i].program;
        for (uint32_t j = 0; j < program->traces.count; j++)
            vec_push(arena, &site->cases, (Case){&site->shaders.items[i], program->traces.items[j]});
        if (program->module || site->outcome != OUTCOME_COMPILED) continue;
        leave_for(site, first_error(link->found + program->first_diagnostic, program->diagnostic_count));
        leave_site(link, site, site->call->span, "this cannot be compiled");
        site->is_mistake = is_mistake(site->reason, program);
    }
}

static void translate(Link *link, Site *site, Shader *shader, bool raises) {
    Context *context = link->context;
    IrModule *module = shader->program->module;
    const Trace *trace = shader->program->traces.items[0];
    uint32_t mark = context->diagnostics.count;
    context->at_work = module->span;
    if (site->kind >= SITE_RESOLVE && site->minifies) keep_spelt_names(link, module);
    PipelineOptions passes = {.minifies = site->minifies, .raises = raises};
    if (run_pipeline(module, &passes)) {
        if (module->uniform_block) {
            module->uniform_block->group = trace->block_group;
            module->uniform_block->binding = trace->block_binding;
        }
        bool is_compared = !site->minifies && site->shaders.count > 1;
        if (emit_wgsl(module, site->minifies, &shader->emitted) &&
            (!is_compared || emit_wgsl(module, true, &shader->nameless)))
            return;
    }
    leave_for(site, first_error(context->diagnostics.items + mark, context->diagnostics.count - mark));
    site->is_mistake = !trace->depends_on_app;
    context->diagnostics.count = mark;
}

static void compile_site(Link *link, const EvalSite *found, EvalPrograms programs, bool raises) {
    Site *site = new_site(link, found->call, found->name);
    add_shaders(link, site, programs.items + found->first_program, found->program_count);
    if (found->is_doubtful) leave_site(link, site, site->call->span, "neither the root nor the descriptor is known");
    if (!site->shaders.count && site->outcome == OUTCOME_COMPILED) site->outcome = OUTCOME_NONE;
    screen_site(link, site);
    for (uint32_t i = 0; i < site->shaders.count && site->outcome == OUTCOME_COMPILED; i++)
        translate(link, site, &site->shaders.items[i], raises);
    if (site->outcome == OUTCOME_COMPILED && write_results(link, site)) choose_checks(link, site);
    if (site->outcome == OUTCOME_COMPILED) write_table(link, site);
}

void compile_sites(Link *link, bool raises) {
    Context *context = link->context;
    const Project *project = &link->project;
    Map public_modules = {0};
    for (uint32_t i = 0; i < public_count(project); i++)
        map_put(link->arena, &public_modules, project->own.items[i], link);
    EvalSites sites = {0};
    EvalOptions options = {.warns_typegpu = true, .sites = &sites, .public_modules = &public_modules};
    Types *types = arena_new(link->arena, Types);
    types_init(types, context);
    EvalPrograms programs = eval_programs(types, project->loader, project->own.items, project->own.count, options);
    link->found =
        arena_copy(link->arena, context->diagnostics.items, context->diagnostics.count * sizeof(Diagnostic *));
    context->diagnostics.count = 0;
    for (uint32_t i = 0; i < project->modules.count; i++) // The bundler has the last word on syntax.
        if (project->modules.items[i]->error) add_diagnostic(link, project->modules.items[i]->error, SEVERITY_WARNING);
    for (uint32_t i = 0; i < sites.count; i++) compile_site(link, &sites.items[i], programs, raises);
    for (uint32_t i = 0; i < sites.count; i++) settle_resolution(link, link->sites.items[i]);
}
