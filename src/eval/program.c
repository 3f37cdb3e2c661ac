// One root to its programs: one for each variant, without those that come out the same.
#include "eval/program.h"
#include "eval/identity.h"
#include "eval/trace/trail.h"
#include "ir/fingerprint.h"

enum { MOST_FLAG_VARIANTS = 16 };

// What the evaluator built and then abandoned must not meet the passes.
static void keep_only(Eval *e, IrModule *module, IrFunctions reachable) {
    bool *is_kept = arena_array(e->arena, bool, module->functions.count);
    for (uint32_t i = 0; i < reachable.count; i++) is_kept[reachable.items[i]->id] = true;
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->initializer) is_kept[module->globals.items[i]->initializer->id] = true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        if (!is_kept[i]) continue;
        function->id = count;
        module->functions.items[count++] = function;
    }
    module->functions.count = count;
}

static void classify(IrModule *module, Value root) {
    int stages = STAGE_NONE;
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->entry) stages |= (int)module->functions.items[i]->entry->stage;
    module->kind = stages & STAGE_RENDER ? PROGRAM_RENDER : stages ? PROGRAM_COMPUTE : PROGRAM_LIBRARY;
    module->is_pipeline =
        is_entity(root, ENTITY_PIPELINE) || (is_entity(root, ENTITY_FUNCTION) && root.entity->stage == STAGE_RENDER);
}

static Trail *new_trail(Eval *e) {
    Trail *trail = arena_new(e->arena, Trail);
    trail->trace = arena_new(e->arena, Trace);
    return trail;
}

static Traces traces_of(Eval *e, const Program *program) {
    Traces traces = {0};
    if (!program->trail) return traces;
    program->trail->trace->needs_tercet = program->is_render_fn || program->has_cpu_pins;
    program->trail->trace->depends_on_app |= program->trail->inputs.count > 0;
    vec_push(e->arena, &traces, program->trail->trace);
    return traces;
}

static void warn_of_frozen_choice(Eval *e, const Root *root, const Host *host) {
    const char *name = host->path ? path_text(e, host->path) : source_text(e, host->at);
    Diagnostic *warning = arena_new(e->arena, Diagnostic);
    *warning = (Diagnostic){
        SEVERITY_WARNING, root->at->span,
        words(e, "`%s` chooses the shader once, when the pipeline is first used, but the app assigns it", name),
        "make a new pipeline when it changes, or let the shader read a number that is worked out from it"};
    add_note(e->context, warning, host->writes.items[0]->span, "the shader will not see this");
    keep_diagnostic(e, warning);
}

static Variant build_once(Eval *e, const Root *root, Program *program) {
    e->program = program;
    e->steps = 0;
    program->module = ir_module_new(e->types);
    program->module->span = e->context->at_work = root->at->span;
    if (e->options.sites) program->trail = new_trail(e);
    e->now = (Focus){.env = root->env, .at = root->at};
    Gpu gpu;
    begin_function(e, &gpu, ir_function_new(program->module, NULL, root->at->span));
    begin_attempt(e, &gpu);
    Value value = settle(e, root->value);
    compile_item(e, value);
    if (program->frozen) warn_of_frozen_choice(e, root, program->frozen);
    if (!gpu.has_failed) assign_groups(e);
    if (!gpu.has_failed && program->trail) find_routes(e, value.entity);
    end_attempt(e, &gpu);
    e->program = NULL;
    Variant variant = {.diagnostics = gpu.diagnostics, .traces = traces_of(e, program)};
    if (gpu.has_failed) return variant;
    variant.reachable = ir_reachable_functions(program->module, e->arena);
    keep_only(e, program->module, variant.reachable);
    classify(program->module, value);
    variant.module = program->module;
    variant.fixed_signatures = program->fixed_signatures;
    return variant;
}

// False if these decisions lead nowhere.
static bool build_variant(Eval *e, const Root *root, Program start, Variant *variant) {
    Map evidence = {0}, losses = {0};
    Program program;
    uint32_t attempts = 0;
    do {
        program = start;
        program.evidence = &evidence;
        program.losses = &losses;
        *variant = build_once(e, root, &program);
    } while (program.has_learnt && ++attempts < MOST_VARIANTS);
    if (program.has_cpu_pins && program.has_settled_data && !start.lessons->is_live)
        start.lessons->is_live = start.lessons->is_new = true;
    return variant->module || !program.is_impossible;
}

// Of its module, or else of its errors.
static uint64_t fingerprint(Variant *variant) {
    if (variant->fingerprint) return variant->fingerprint;
    uint64_t hash = variant->module ? ir_fingerprint(variant->module, false) : 0;
    for (uint32_t i = 0; !variant->module && i < variant->diagnostics.count; i++) {
        const Diagnostic *error = variant->diagnostics.items[i];
        hash = hash_mix(hash_mix(hash, error->span.start), hash_bytes(error->message, strlen(error->message)));
    }
    return variant->fingerprint = hash;
}

static void add_variant(Eval *e, Variants *variants, Variant variant) {
    for (uint32_t i = 0; i < variants->count; i++) {
        if (fingerprint(&variants->items[i]) != fingerprint(&variant)) continue;
        for (uint32_t j = 0; j < variant.traces.count; j++)
            vec_push(e->arena, &variants->items[i].traces, variant.traces.items[j]);
        return;
    }
    vec_push(e->arena, variants, variant);
}

Diagnostic *add_refusal(Eval *e, Variants *variants, const Node *at, const char *help, const char *message) {
    Variant variant = {0};
    Diagnostic refusal = {.severity = SEVERITY_ERROR, .span = at->span, .message = message, .help = help};
    vec_push(e->arena, &variant.diagnostics, arena_copy(e->arena, &refusal, sizeof refusal));
    add_variant(e, variants, variant);
    return variant.diagnostics.items[0];
}

// Some choices turn out to make no difference, so the product of those on one path only rules out the hopeless.
static bool are_too_many(const Decisions *decisions, uint32_t tried) {
    double product = 1;
    for (uint32_t i = 0; i < decisions->count; i++) product *= decisions->items[i].count;
    return tried >= MOST_VARIANTS || product > MOST_VARIANTS * 4;
}

static void refuse_variants(Eval *e, const Root *root, const Decisions *decisions, Variants *variants) {
    const char *message = words(e, "this has more than %d variants, chosen while the app runs", MOST_VARIANTS);
    Diagnostic *error =
        add_refusal(e, variants, root->at, "choose between them in the shader, or among fewer", message);
    for (uint32_t i = 0; i < decisions->count; i++) {
        const Decision *decision = &decisions->items[i];
        add_note(e->context, error, decision->at->span, "`%s` can go %u ways", source_text(e, decision->at),
                 decision->count);
    }
}

// It stops at a new lesson.
static void build_for_each_choice(Eval *e, const Root *root, Lessons *lessons, Variants *variants) {
    Decisions decisions = {0};
    Variant variant;
    uint32_t possible = 0;
    for (uint32_t tried = 1;; tried++) {
        if (build_variant(e, root, (Program){.decisions = &decisions, .lessons = lessons}, &variant)) {
            add_variant(e, variants, variant);
            possible++;
        }
        if (lessons->is_new) return;
        bool is_over_limit = are_too_many(&decisions, tried) || e->steps >= MOST_STEPS;
        if (!next_decisions(&decisions)) break;
        if (!is_over_limit) continue;
        refuse_variants(e, root, &decisions, variants);
        return;
    }
    if (!possible) add_variant(e, variants, variant);
}

// A CPU section reads its flags again at every draw.
static bool has_flags_to_decide(const Variants *variants) {
    bool tests_flag = false;
    for (uint32_t i = 0; i < variants->count; i++) {
        const Traces *traces = &variants->items[i].traces;
        for (uint32_t j = 0; j < traces->count; j++) {
            if (traces->items[j]->needs_tercet) return false;
            tests_flag |= traces->items[j]->tests_flag;
        }
    }
    return tests_flag;
}

// TypeGPU leaves out a branch that a boolean of the app rules out, so an app need not have that branch's resources and
// values. For the plugin such *flags* therefore make variants too. If that fails they stay holes, and this gives none.
static Variants build_for_each_flag(Eval *e, const Root *root, Lessons *lessons) {
    Decisions decisions = {0};
    Variants variants = {0};
    Variant variant;
    for (uint32_t tried = 0; tried < MOST_FLAG_VARIANTS; tried++) {
        Program start = {.decisions = &decisions, .decides_flags = true, .lessons = lessons};
        if (build_variant(e, root, start, &variant)) {
            if (!variant.module || variant.traces.items[0]->needs_tercet) break;
            add_variant(e, &variants, variant);
        }
        if (!next_decisions(&decisions)) return variants;
    }
    return (Variants){0};
}

void build_variants(Eval *e, const Root *root, Variants *variants) {
    Variants built;
    Lessons lessons = {0};
    do {
        built = (Variants){0};
        lessons.is_new = false;
        build_for_each_choice(e, root, &lessons, &built);
    } while (lessons.is_new && lessons.doubted.count <= MOST_VARIANTS);
    if (lessons.is_new) refuse_variants(e, root, &(Decisions){0}, &built);
    Variants decided = has_flags_to_decide(&built) ? build_for_each_flag(e, root, &lessons) : (Variants){0};
    if (decided.count) built = decided;
    for (uint32_t i = 0; i < built.count; i++) add_variant(e, variants, built.items[i]);
}

EvalProgram finish_variant(Eval *e, const Variant *variant, const Atom *name, Span span) {
    Context *context = e->context;
    EvalProgram program = {.span = span, .module = variant->module, .first_diagnostic = context->diagnostics.count};
    program.traces = variant->traces;
    for (uint32_t i = 0; i < variant->diagnostics.count; i++)
        vec_push(e->arena, &context->diagnostics, variant->diagnostics.items[i]);
    if (program.module) program.module->name = name;
    if (program.module &&
        !lower_identity(program.module, variant->reachable, &variant->fixed_signatures, e->options.warns_typegpu))
        program.module = NULL;
    program.diagnostic_count = context->diagnostics.count - program.first_diagnostic;
    return program;
}
