// Decides whether a site can be compiled, and which checks tell its cases apart.
//
// The evaluator has listed every way in which the app can come to the site. So the app need not check all that a shader
// assumed: one check for each other case is enough, and a site with one case needs none. Two cases that no check tells
// apart leave the site to TypeGPU.
#include "bundle/link/link.h"

enum { MOST_CASES = 256 };

static SiteKind kind_of(Link *link, const Node *call) {
    if (calls_method(call, "createComputePipeline")) return SITE_COMPUTE;
    if (calls_method(call, "createGuardedComputePipeline")) return SITE_GUARDED;
    if (makes_pipeline(call)) return SITE_RENDER;
    return calls_native(link, call, "resolve") ? SITE_RESOLVE : SITE_RESOLVE_WITH_CONTEXT;
}

Site *new_site(Link *link, const Node *call, const Atom *name) {
    Site *site = arena_new(link->arena, Site);
    *site = (Site){call, name, kind_of(link, call), .minifies = link->minifies};
    vec_push(link->arena, &link->sites, site);
    map_put(link->arena, &link->site_at, call, site);
    return site;
}

void leave_for(Site *site, const Diagnostic *reason) {
    if (site->outcome != OUTCOME_COMPILED || !reason) return;
    site->outcome = OUTCOME_TYPEGPU;
    site->reason = reason;
}

void leave_site(Link *link, Site *site, Span span, const char *message) {
    leave_for(site, arena_copy(link->arena, &(Diagnostic){.span = span, .message = message}, sizeof(Diagnostic)));
}

static void settle_minifying(Link *link, Site *site) {
    Setting setting = site->cases.count ? site->cases.items[0].trace->minify : SETTING_NONE;
    for (uint32_t i = 1; i < site->cases.count; i++)
        if (site->cases.items[i].trace->minify != setting) setting = SETTING_UNKNOWN;
    if (setting == SETTING_ON || setting == SETTING_OFF) site->minifies = setting == SETTING_ON;
    if (setting != SETTING_UNKNOWN) return;
    Diagnostic *warning = report_warning(link->context, site->call->span,
                                         "whether this is to be minified is known only while the app runs, so the "
                                         "plugin's setting applies");
    add_help(link->context, warning, "give `minify` a constant");
}

// The plugin puts its table around the receiver.
static bool has_receiver(const Site *site) {
    const Node *call = site->call;
    if (site->kind >= SITE_RESOLVE) return true;
    return (site->kind != SITE_RENDER || calls_method(call, "createRenderPipeline")) &&
           call->callee->object->kind != NODE_SUPER;
}

void screen_site(Link *link, Site *site) {
    Span span = site->call->span;
    settle_minifying(link, site);
    if (link->project.own_generator.start)
        leave_site(link, site, link->project.own_generator, "the app has a shader generator of its own");
    if (!has_receiver(site)) leave_site(link, site, span, "this is not written as a method of a root");
    if (site->cases.count > MOST_CASES) leave_site(link, site, span, "this is reached in too many ways");
    for (uint32_t i = 0; i < site->cases.count; i++) {
        const Trace *trace = site->cases.items[i].trace;
        leave_for(site, trace->objection);
        if (site->kind != SITE_RESOLVE) leave_for(site, trace->lost);
        if (trace->dimensions != site->cases.items[0].trace->dimensions)
            leave_site(link, site, span, "the function's number of dimensions is chosen while the app runs");
    }
}

// A `resolve` that is left to TypeGPU gets a compiled pipeline's text from the pipeline itself. That is all it needs if
// it has no other item, and otherwise their names could clash.
void settle_resolution(Link *link, Site *site) {
    if (site->kind < SITE_RESOLVE || site->outcome != OUTCOME_TYPEGPU) return;
    bool is_one_pipeline = site->cases.count > 0;
    for (uint32_t i = 0; i < site->cases.count; i++) {
        const Trace *trace = site->cases.items[i].trace;
        is_one_pipeline &= trace->is_one_pipeline;
        for (uint32_t j = 0; !trace->is_one_pipeline && j < trace->pipelines.count; j++) {
            Site *pipeline = map_get(&link->site_at, trace->pipelines.items[j]);
            if (pipeline)
                leave_site(link, pipeline, site->call->span, "TypeGPU resolves it together with other things");
        }
    }
    if (is_one_pipeline) site->outcome = OUTCOME_NONE;
}

// ---- Checks

static const Check *counterpart(const Check *check, const Trace *other) {
    const MapValue *place = map_find(&other->check_at, key_of(check->route));
    return place ? &other->checks.items[place->number - 1] : NULL;
}

typedef enum {
    ALIKE,
    NARROWER, // it takes for granted what the other leaves open, so it must be tried first
    APART,
} Relation;

static Relation tell_from(Case *own, const Case *other) {
    Relation relation = ALIKE;
    for (uint32_t i = 0; i < own->trace->checks.count; i++) {
        const Check *check = &own->trace->checks.items[i], *theirs = counterpart(check, other->trace);
        if (check->kind == CHECK_ANYTHING || !theirs) continue;
        if (check->kind == theirs->kind && check->expected == theirs->expected) continue;
        own->is_checked[i] = true;
        if (theirs->kind != CHECK_ANYTHING) return APART;
        relation = NARROWER;
    }
    return relation;
}

static void sort_by_rank(Site *site) {
    Case *cases = site->cases.items;
    for (uint32_t i = 1; i < site->cases.count; i++)
        for (uint32_t j = i; j && cases[j - 1].rank < cases[j].rank; j--) {
            Case later = cases[j];
            cases[j] = cases[j - 1];
            cases[j - 1] = later;
        }
}

void choose_checks(Link *link, Site *site) {
    Case *cases = site->cases.items;
    for (uint32_t i = 0; i < site->cases.count; i++) {
        cases[i].is_checked = arena_array(link->arena, bool, cases[i].trace->checks.count);
        for (uint32_t j = 0; j < cases[i].trace->checks.count; j++)
            cases[i].is_checked[j] = cases[i].trace->checks.items[j].is_required;
        for (uint32_t j = 0; j < i; j++) {
            if (cases[i].essence == cases[j].essence) continue;
            Relation forth = tell_from(&cases[i], &cases[j]), back = tell_from(&cases[j], &cases[i]);
            cases[i].rank += forth == NARROWER;
            cases[j].rank += back == NARROWER;
            if (forth == ALIKE && back == ALIKE)
                leave_site(link, site, site->call->span,
                           "the app chooses its shader in a way that the plugin cannot follow");
        }
    }
    sort_by_rank(site);
}

// What TypeGPU's objects were made from is theirs, and so are a descriptor and a list of externals.
static bool is_app_data(const Route *route) {
    if (route->kind == STEP_PROPERTY && route->from->kind == STEP_USES) return false;
    while (route->kind == STEP_PROPERTY) route = route->from;
    return route->kind != STEP_FIELD && route->kind != STEP_ARGUMENT;
}

// No file of the project changes a value that is compiled in, but a package or an unseen module that gets hold of its
// object might. Such a module often does change an object of settings.
bool check_escaped_data(Link *link, Site *site) {
    bool has_changed = false;
    for (uint32_t i = 0; site->outcome == OUTCOME_COMPILED && i < site->cases.count; i++) {
        Case *own = &site->cases.items[i];
        for (uint32_t j = 0; j < own->trace->checks.count; j++) {
            const Check *check = &own->trace->checks.items[j];
            if (!check->holder || use_of(link, check->holder) < USE_ESCAPED || !is_app_data(check->route)) continue;
            has_changed = own->is_checked[j] = true;
            if (link->project.is_open && check->holder->kind == NODE_OBJECT &&
                use_of(link, check->holder) == USE_EXPORTED)
                leave_site(link, site, check->holder->span,
                           "a module that the plugin cannot see may change this object");
        }
    }
    return has_changed;
}
