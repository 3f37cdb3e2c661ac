// Which of the compiler's findings the app's author is shown, and whether they fail the build. That depends on who
// makes the shader in the end: this compiler, or TypeGPU.
#include "bundle/link/link.h"

void add_diagnostic(Link *link, const Diagnostic *diagnostic, Severity severity) {
    Context *context = link->context;
    Diagnostic *copy = arena_copy(&context->arena, diagnostic, sizeof *diagnostic);
    copy->severity = severity;
    vec_push(&context->arena, &context->diagnostics, copy);
}

static bool needs_tercet(const Site *site) {
    for (uint32_t i = 0; i < site->cases.count; i++)
        if (site->cases.items[i].trace->needs_tercet) return true;
    return false;
}

// Where TypeGPU computes something else matters only if it gets the shader, and the compiler's other warnings only if
// it does not.
static void pass_on_warnings(Link *link, const Site *site) {
    for (uint32_t i = 0; i < site->shaders.count; i++) {
        const EvalProgram *program = site->shaders.items[i].program;
        for (uint32_t j = 0; j < program->diagnostic_count; j++) {
            const Diagnostic *diagnostic = link->found[program->first_diagnostic + j];
            bool is_difference = str_starts_with(str_of(diagnostic->message), TYPEGPU_DIFFERS);
            if (diagnostic->severity == SEVERITY_WARNING && is_difference == (site->outcome == OUTCOME_TYPEGPU))
                add_diagnostic(link, diagnostic, SEVERITY_WARNING);
        }
    }
}

// TypeGPU may yet accept what looks like a mistake, so that alone does not fail a build.
void diagnose_site(Link *link, const Site *site) {
    Context *context = link->context;
    pass_on_warnings(link, site);
    if (site->outcome != OUTCOME_TYPEGPU) return;
    bool is_error = link->is_strict || needs_tercet(site) || (site->is_mistake && link->is_for_development);
    if (!is_error && !site->is_mistake) return;
    add_diagnostic(link, site->reason, is_error ? SEVERITY_ERROR : SEVERITY_WARNING);
    Diagnostic *diagnostic = vec_last(&context->diagnostics);
    diagnostic->notes.capacity = diagnostic->notes.count;
    add_note(context, diagnostic, site->call->span,
             needs_tercet(site) ? "so `%s` has no shader, since TypeGPU cannot make this one"
             : link->is_strict  ? "so `%s` would be left to TypeGPU, which `strict` forbids"
                                : "so `%s` is left to TypeGPU",
             site->name->text);
}

void diagnose_function(Link *link, const GpuFunction *function) {
    if (function->drops_metadata || function->prebuilt || !link->needs_generator ||
        use_of(link, function->node) < USE_ESCAPED)
        return;
    Inexpressible found = find_inexpressible(link->context, function->node);
    if (found.what && !link->project.is_open)
        report_warning(link->context, found.span,
                       "TypeGPU cannot compile %s, and a pipeline that is left to it may reach this", found.what);
}
