// Finds the roots of a project, names them, and compiles each in each of its contexts.
#include "eval/program.h"
#include "eval/spelling.h"
#include "eval/typegpu/typegpu.h"

enum { MOST_EXHAUSTED = 2 };

typedef struct {
    Eval *e;
    Vec(Module *) modules;
    EvalPrograms programs;
    EvalSite site;      // the one that is being compiled
    Map names;          // from a name to how many programs have had it
    uint32_t exhausted; // roots that have run out of steps
    bool has_entry, is_at_unused_entries;
    bool has_entry_factory; // some function makes an entry function, so any call may give one
} Search;

static void add_module(Search *search, Map *seen, Module *module) {
    if (!module || !module->body || map_get(seen, module)) return;
    map_put(search->e->arena, seen, module, module);
    vec_push(search->e->arena, &search->modules, module);
}

static void load_project(Search *search, Module *const *inputs, uint32_t count) {
    Loader *loader = search->e->loader;
    Map seen = {0};
    for (uint32_t i = 0; i < count; i++) add_module(search, &seen, inputs[i]);
    for (uint32_t i = 0; i < search->modules.count; i++) {
        Module *module = search->modules.items[i];
        for (uint32_t j = 0; j < module->calls.count; j++)
            if (is_direct_eval(module->calls.items[j]))
                vec_push(search->e->arena, &search->e->direct_evals, module->calls.items[j]);
        for (uint32_t j = 0; j < module->imports.count; j++) {
            ImportSource *source = module->imports.items[j];
            if (!source->is_type_only && loader_is_project_import(loader, module, source))
                add_module(search, &seen, loader_import(loader, module, source));
        }
    }
}

static const Atom *unique_name(Search *search, const Atom *wish) {
    Eval *e = search->e;
    for (;;) {
        unsigned count = (unsigned)++map_slot(e->arena, &search->names, key_of(wish))->number;
        const Atom *name = count == 1 ? wish : atom(e, text_format(e->arena, "%s_%u", wish->text, count));
        if (count == 1 || !map_slot(e->arena, &search->names, key_of(name))->number++) return name;
    }
}

// Each root has its own steps, so many endless ones would take long and fill the memory. A bundler needs every site.
static bool gives_up(Search *search, const Node *at) {
    if (search->exhausted <= MOST_EXHAUSTED || search->e->options.sites) return false;
    report_error(search->e->context, at->span, "this is not compiled, since more than %d roots have run out of steps",
                 MOST_EXHAUSTED);
    return true;
}

static void share_programs(const Search *search, bool are_all) {
    const EvalSharing *sharing = search->e->options.sharing;
    if (sharing) sharing->take(sharing->user, &search->programs, are_all);
}

static void add_programs(Search *search, const Variants *variants, const Atom *name, const Node *at) {
    search->has_entry |= variants->count > 0;
    search->exhausted += variants->count && !variants->items[0].module && search->e->steps >= MOST_STEPS;
    for (uint32_t i = 0; i < variants->count; i++) {
        EvalProgram program = finish_variant(search->e, &variants->items[i], unique_name(search, name), at->span);
        program.wish = name;
        program.is_unused_entry = search->is_at_unused_entries;
        vec_push(search->e->arena, &search->programs, program);
    }
}

// Promises and paths have a `resolve` too, so the callee is evaluated if that needs no context.
static bool may_resolve(Eval *e, const Node *call, Module *module) {
    if (!atom_is(callee_name(call), "resolve") && !atom_is(callee_name(call), "resolveWithContext")) return false;
    const Node *base = call->callee;
    while (base->kind == NODE_MEMBER || base->kind == NODE_INDEX) base = base->object;
    if (base->kind != NODE_IDENTIFIER || !base->binding) return false;
    if (base->binding->scope->parent) return base->binding->kind == BINDING_CONST;
    Value callee = eval_as_host(e, call->callee, module_env(e, module));
    return callee.kind == VALUE_NATIVE &&
           callee.native->run == find_native(e, TGPU.functions, atom(e, "resolve")).native->run;
}

// WebGPU's own methods have the same names, and take shader modules.
static bool is_webgpu_pipeline(Search *search, const Entity *pipeline) {
    Eval *e = search->e;
    if (pipeline->is_guarded || pipeline->options.kind != VALUE_HOST) return false;
    Value stage = get_field(e, pipeline->value, pipeline->stage == STAGE_COMPUTE ? "compute" : "vertex");
    const Node *callee = pipeline->site->callee;
    bool is_on_device = callee->kind == NODE_MEMBER && atom_is(own_name(callee->object), "device");
    if (pipeline->value.kind == VALUE_HOST && !is_on_device) {
        search->site.is_doubtful = true;
        Diagnostic *warning = report_warning(e->context, pipeline->site->span,
                                             "neither the receiver nor the descriptor is known, so this is left alone");
        add_help(e->context, warning, "if it is TypeGPU's pipeline, write its functions in the descriptor here");
    }
    return pipeline->value.kind == VALUE_HOST || stage.kind == VALUE_OBJECT || is_nullish(stage) ||
           !is_nullish(get_field(e, pipeline->value, "layout"));
}

static bool is_root(Search *search, const Node *call, Value value) {
    if (is_entity(value, ENTITY_PIPELINE))
        return value.entity->site == call && !is_webgpu_pipeline(search, value.entity);
    if (is_entity(value, ENTITY_FUNCTION)) return value.entity->stage == STAGE_RENDER;
    if (is_entity(value, ENTITY_RESOLUTION)) return true;
    return value.kind == VALUE_HOST && makes_pipeline(call) && call->callee->kind == NODE_MEMBER &&
           !(call->arguments && literal_property(call->arguments, "layout"));
}

static bool is_wanted(const Search *search, const Atom *name) {
    return !search->e->options.entry || atom_is(name, search->e->options.entry);
}

static void compile_site(Search *search, const Node *call, const char *fallback_name) {
    Eval *e = search->e;
    const Atom *name = root_name(e, call, fallback_name);
    if (!is_wanted(search, name) || is_gpu_code(call) || gives_up(search, call)) return;
    search->site = (EvalSite){call, name, search->programs.count};
    e->has_lost_contexts = false;
    e->steps = 0;
    Envs contexts = contexts_of(e, call);
    Variants variants = {0};
    if (e->has_lost_contexts)
        add_refusal(e, &variants, call, "make it in fewer places",
                    "this is reached in too many ways to compile them all");
    for (uint32_t i = 0; i < contexts.count; i++) {
        e->now = (Focus){.env = contexts.items[i], .at = call};
        Root root = {eval_expression(e, with_settings(call)), call, contexts.items[i]};
        if (is_entity(root.value, ENTITY_FUNCTION)) give_name(e, root.value, NULL, name);
        if (!is_root(search, call, root.value)) continue;
        share_programs(search, false);
        build_variants(e, &root, &variants);
    }
    add_programs(search, &variants, name, call);
    search->site.program_count = variants.count;
    if (e->options.sites && (variants.count || !contexts.count || makes_pipeline(call)))
        vec_push(e->arena, e->options.sites, search->site);
}

// Most calls are in GPU functions, where none makes a root.
static void compile_sites(Search *search, Module *module) {
    Span gpu_code = {0};
    Env *env = module_env(search->e, module);
    for (uint32_t i = 0; i < module->calls.count; i++) {
        const Node *call = module->calls.items[i];
        if (call->span.start > gpu_code.start && call->span.end <= gpu_code.end) continue;
        const Node *function = enclosing_function(call);
        if (function && function->flags & FLAG_USE_GPU && !(function->flags & FLAG_REBUILT)) gpu_code = function->span;
        search->e->now = (Focus){.env = env, .at = call};
        search->has_entry_factory |= function && is_entry_function(search->e, call);
        if (makes_pipeline(call) || (!search->e->options.sites && atom_is(shell_name(search->e, call), "renderFn")))
            compile_site(search, call, "pipeline");
        else if (may_resolve(search->e, call, module))
            compile_site(search, call, "shader");
    }
}

static Root root_of_binding(Eval *e, const Binding *binding) {
    const Node *at = binding->declaration->kind == NODE_DECLARATOR && binding->declaration->value
                         ? binding->declaration->value
                         : binding->id;
    e->now = (Focus){.env = module_env(e, binding->scope->module), .at = at};
    e->steps = 0;
    Value value = read_binding(e, binding);
    return (Root){value, at, e->now.env};
}

static void compile_binding(Search *search, const Binding *binding) {
    if (gives_up(search, binding->id)) return;
    share_programs(search, false);
    Root root = root_of_binding(search->e, binding);
    Variants variants = {0};
    build_variants(search->e, &root, &variants);
    add_programs(search, &variants, binding->name, root.at);
}

// One that is spelt as an entry function but cannot be evaluated counts, so that the reason is shown.
static bool is_unused_entry(Search *search, const Binding *binding) {
    Eval *e = search->e;
    bool is_spelt = is_entry_function(e, binding->declaration->value);
    if (!is_spelt && !(search->has_entry_factory && is_call(binding->declaration->value))) return false;
    Value value = root_of_binding(e, binding).value;
    if (!is_entity(value, ENTITY_FUNCTION)) return is_spelt && value.kind == VALUE_HOST;
    return value.entity->stage && !map_get(&e->used_entries, value.entity->site);
}

static void compile_unused_entries(Search *search, const Module *module) {
    for (uint32_t i = 0; i < module->scope->bindings.count; i++) {
        const Binding *binding = module->scope->bindings.items[i];
        if (binding->is_exported && binding->kind == BINDING_CONST && is_unused_entry(search, binding))
            compile_binding(search, binding);
    }
}

static void compile_named(Search *search) {
    Eval *e = search->e;
    Suggestion suggestion = {.wrong = e->options.entry};
    for (uint32_t i = 0; i < search->modules.count; i++) {
        const Scope *scope = search->modules.items[i]->scope;
        for (uint32_t j = 0; j < scope->bindings.count; j++) {
            const Binding *binding = scope->bindings.items[j];
            if (binding->kind == BINDING_TYPE || binding->kind == BINDING_IMPORT) continue;
            suggestion_offer(&suggestion, binding->name->text);
            if (!atom_is(binding->name, e->options.entry)) continue;
            compile_binding(search, binding);
            return;
        }
    }
    uint32_t start = search->modules.count ? search->modules.items[0]->source->base : 0;
    Diagnostic *error = report_error(e->context, (Span){start, start},
                                     "no root or top-level GPU function is called `%s`", e->options.entry);
    if (suggestion.best) add_help(e->context, error, "did you mean `%s`?", suggestion.best);
}

EvalPrograms eval_programs(Types *types, Loader *loader, Module *const *inputs, uint32_t count, EvalOptions options) {
    Eval e = {.context = types->context,
              .arena = &types->context->arena,
              .types = types,
              .loader = loader,
              .options = options};
    IrModule *scratch = ir_module_new(types);
    IrFunction *function = ir_function_new(scratch, NULL, (Span){0});
    e.host_builder = ir_builder_at_end(scratch, function, function->body);
    Search search = {.e = &e};
    load_project(&search, inputs, count);
    e.flow = flow_new(e.context, loader, search.modules.items, search.modules.count);
    for (uint32_t i = 0; i < search.modules.count; i++) compile_sites(&search, search.modules.items[i]);
    if (options.sites) return search.programs;
    search.is_at_unused_entries = !options.entry;
    for (uint32_t i = 0; !options.entry && i < search.modules.count; i++)
        compile_unused_entries(&search, search.modules.items[i]);
    if (options.entry && !search.has_entry && search.modules.count) compile_named(&search);
    if (options.needs_whole_app) *options.needs_whole_app = flow_has_judged_escaped(e.flow);
    share_programs(&search, true);
    return search.programs;
}
