// The edits that the whole program asks of one module: tables at its sites, records on its functions, and the removal
// of what has no use.
#include "bundle/link/link.h"

typedef struct {
    Link *link;
    Edits *edits;
    const Module *module;
    bool drops;
    bool uses_runtime, needs_vector_methods;
} Rewrite;

static void rewrite(Rewrite *r, const Node *node);

static Span span_of(const Rewrite *r, const Node *node) {
    return written_span(r->module, node);
}

static void wrap_in_helper(Rewrite *r, const Node *node, const char *helper, const char *arguments) {
    Arena *arena = r->link->arena;
    r->uses_runtime = true;
    edit_wrap(r->edits, span_of(r, node), text_format(arena, RUNTIME "%s((", helper),
              text_format(arena, "),%s)", arguments));
}

// ---- Sites

static bool has_section(const Site *site) {
    for (uint32_t i = 0; i < site->cases.count; i++)
        if (site->cases.items[i].trace->has_block) return true;
    return false;
}

static void add_table(Rewrite *r, const Site *site) {
    static const char *const HELPERS[] = {"compute", "render", "guarded", "resolved", "resolved"};
    const Node *callee = site->call->callee;
    Buffer arguments = {.arena = r->link->arena};
    if (site->kind == SITE_GUARDED) buffer_format(&arguments, "%u,", site->cases.items[0].trace->dimensions);
    buffer_text(&arguments, site->table);
    if (has_section(site)) buffer_text(&arguments, "," RUNTIME "perDraw");
    wrap_in_helper(r, site->kind < SITE_RESOLVE ? callee->object : callee, HELPERS[site->kind],
                   buffer_finish(&arguments).data);
    // The helper's parentheses end an optional chain, so it is taken up again after them.
    if (site->kind < SITE_RESOLVE && !(callee->flags & FLAG_OPTIONAL) && node_is_in_optional_chain(callee))
        edit_replace(r->edits, (Span){span_of(r, callee->object).end, callee->span.end},
                     text_format(r->link->arena, "?.%s", callee->name->text));
}

// TypeGPU has its own name for the option, and drops whitespace from what it generates.
static void pass_on_minify(Rewrite *r, const Node *call, const Site *site) {
    Link *link = r->link;
    bool takes_option = site ? site->kind >= SITE_RESOLVE && site->reason && !site->is_in_package
                             : calls_native(link, call, "init") || calls_native(link, call, "initFromDevice");
    if (takes_option && (link->needs_generator || (call->arguments && literal_property(call->arguments, "minify"))))
        wrap_in_helper(r, call->callee, "minifying", (site ? site->minifies : link->minifies) ? "true" : "false");
}

// ---- Records

// The keys of a literal may be minified, so its externals go by their places.
static void write_external(Buffer *out, const Node *uses, const Atom *key) {
    uint32_t place = 0;
    const Node *property = lists_externals(uses->arguments) ? uses->arguments->items : NULL;
    for (; property && property->key->name != key; property = property->next) place++;
    if (property)
        buffer_integer(out, place);
    else
        buffer_quoted(out, atom_str(key));
}

// The arguments that follow the function. `uses` is NULL unless the record is that call's.
static const char *record_text(Rewrite *r, const Record *record, const Node *uses) {
    Buffer text = {.arena = r->link->arena};
    buffer_char(&text, '[');
    for (uint32_t i = 0; i < record->captures.count; i++) {
        if (i) buffer_char(&text, ',');
        if (uses)
            write_external(&text, uses, record->captures.items[i].text);
        else
            buffer_format(&text, "()=>%s", record->captures.items[i].text->text);
    }
    buffer_format(&text, record->id ? "],%u" : "]", record->id);
    return buffer_finish(&text).data;
}

static void add_function_record(Rewrite *r, const Node *node, const Record *record, GpuFunction *function) {
    const char *before = RUNTIME "record(", *after = text_format(r->link->arena, ",%s)", record_text(r, record, NULL));
    r->uses_runtime = true;
    if (!function) {
        wrap_function(r->edits, node, before, after);
        return;
    }
    function->before = before;
    function->after = after;
}

// ---- Dropping

// Replaces the text between two positions, if there is any.
static void replace_gap(Rewrite *r, uint32_t start, uint32_t end, const char *text) {
    if (start < end) edit_replace(r->edits, (Span){start, end}, text);
}

static void keep_only(Rewrite *r, const Node *whole, const Node *part) {
    Span span = span_of(r, part);
    bool has_start = whole->span.start < span.start;
    replace_gap(r, whole->span.start, span.start, "(");
    replace_gap(r, span.end, whole->span.end, has_start ? ")" : "");
    rewrite(r, part);
}

// The externals that routes lead through stay, under their positions in the record.
static void strip_uses(Rewrite *r, const Node *call, const Record *record) {
    Arena *arena = r->link->arena;
    uint32_t position = call->span.start;
    const char *pending = RUNTIME "holding({";
    for (const Node *property = call->arguments->items; property; property = property->next) {
        if (!is_kept_external(r->link, call, property)) continue;
        Span span = span_of(r, property->value);
        int place = capture_position(record, property->key->name);
        const char *key = place < 0 ? text_format(arena, "%s_%u:(", pending, span.start - call->span.start)
                                    : text_format(arena, "%s%d:(", pending, place);
        if (property->flags & FLAG_SHORTHAND) {
            replace_gap(r, position, span.end, text_format(arena, "%s%s", key, property->key->name->text));
        } else {
            replace_gap(r, position, span.start, key);
            rewrite(r, property->value);
        }
        position = span.end;
        pending = "),";
    }
    r->uses_runtime = true;
    replace_gap(r, position, call->span.end, text_format(arena, "%s},%u)", pending, record ? record->id : 0));
}

static void strip(Rewrite *r, const Node *call, const Record *record) {
    if (calls_method(call, "$uses"))
        strip_uses(r, call, record);
    else if (calls_method(call, "$name"))
        keep_only(r, call, call->callee->object);
    else if (is_text(r->link, call->arguments))
        edit_replace(r->edits, call->span, "(" STAND_IN ")");
    else
        keep_only(r, call, call->arguments);
}

static bool may_reach_generator(const Rewrite *r, const Node *node) {
    return !r->drops || (r->link->needs_generator && use_of(r->link, node) >= USE_ESCAPED);
}

// A shell that has to stay can still do without its WGSL.
static void drop_text(Rewrite *r, const Node *call) {
    const Node *body = may_reach_generator(r, call) ? NULL : definition_body(r->link, call);
    if (body && (body->kind == NODE_TEMPLATE || body->kind == NODE_STRING) && is_inert(r->link, body))
        edit_replace(r->edits, body->span, "``");
}

static bool is_alone_in_block(const Node *declaration, const Binding *binding) {
    return declaration->parent->kind == NODE_BLOCK && !binding->is_exported && !(declaration->flags & FLAG_EXPORTED);
}

static bool drop_variable(Rewrite *r, const Node *declarator) {
    if (!declarator->value || use_of(r->link, declarator->value) || !can_be_dropped(r->link, declarator)) return false;
    const Node *statement = declarator->parent;
    if (statement->items == declarator && !declarator->next &&
        is_alone_in_block(statement, declarator->target->binding))
        edit_replace(r->edits, statement->span, ";");
    else
        edit_replace(r->edits, span_of(r, declarator->value), "0");
    return true;
}

// The first mention of it as a value, with the export that it takes from a namespace; NULL if there is none.
static const Node *value_mention(const Binding *import) {
    for (const Node *mention = import->references; mention; mention = mention->next_reference) {
        const Node *user = mention->parent;
        while (user->kind == NODE_MEMBER) user = user->parent;
        if (user->kind >= NODE_TYPE_NAME || user->kind == NODE_EMPTY) continue;
        return !import->imported && mention->parent->kind == NODE_MEMBER ? mention->parent : mention;
    }
    return NULL;
}

// TypeScript removes an import whose last mention has been dropped, and so the effects of its module. A function that
// nothing holds prevents that, and the bundler then removes the function.
static void keep_imports(Rewrite *r, uint32_t end) {
    const Scope *scope = r->module->scope;
    for (uint32_t i = 0; i < scope->bindings.count; i++) {
        const Binding *binding = scope->bindings.items[i];
        const Module *source = binding->kind == BINDING_IMPORT ? binding->source->module : NULL;
        const Node *mention = source && !source->is_package ? value_mention(binding) : NULL;
        if (!mention || use_of(r->link, mention)) continue;
        bool is_member = mention->kind == NODE_MEMBER;
        edit_insert(r->edits, end,
                    text_format(r->link->arena, "\n;()=>%s%s%s;", binding->name->text, is_member ? "." : "",
                                is_member ? mention->name->text : ""));
    }
}

// ---- The walk

static void rewrite_children(Rewrite *r, const Node *node) {
    FOR_EACH_CHILD (child, node) rewrite(r, child);
}

static void rewrite_function(Rewrite *r, const Node *node) {
    Link *link = r->link;
    GpuFunction *function = map_get(&link->gpu_functions, node);
    const Record *record = map_get(&link->records, node);
    Use use = r->drops ? use_of(link, node) : USE_ESCAPED;
    bool is_declared = node->flags & FLAG_DECLARATION;
    if (is_declared && !use && is_alone_in_block(node, node->id->binding)) {
        edit_replace(r->edits, node->span, ";");
        return;
    }
    if (record) add_function_record(r, node, record, function);
    if (function) {
        function->drops_body = use < USE_DIRECT;
        function->drops_metadata = !may_reach_generator(r, node);
        r->needs_vector_methods |= function->prebuilt && !function->drops_body;
    } else if (use && use < USE_DIRECT && !is_declared && !is_method(node)) {
        edit_replace(r->edits, node->span, "(" STAND_IN ")");
    } else {
        rewrite_children(r, node);
    }
}

static void rewrite_call(Rewrite *r, const Node *call) {
    Link *link = r->link;
    const Site *site = map_get(&link->site_at, call);
    const Record *record = map_get(&link->records, call);
    bool is_stripped = r->drops && use_of(link, call) == USE_HELD && can_be_stripped(link, call);
    if (site && site->outcome == OUTCOME_COMPILED) add_table(r, site);
    r->needs_vector_methods |= site && site->kind == SITE_GUARDED && !site->is_in_package;
    pass_on_minify(r, call, site);
    if (record && !calls_method(call, "$uses"))
        wrap_in_helper(r, call, "record", record_text(r, record, NULL));
    else if (record && !is_stripped)
        wrap_in_helper(r, call->callee->object, "using", record_text(r, record, call));
    if (is_stripped) {
        strip(r, call, record);
        return;
    }
    drop_text(r, call);
    rewrite_children(r, call);
}

static void rewrite(Rewrite *r, const Node *node) {
    if (node->kind == NODE_FUNCTION)
        rewrite_function(r, node);
    else if (node->kind == NODE_CALL || node->kind == NODE_TAGGED)
        rewrite_call(r, node);
    else if (node->kind != NODE_DECLARATOR || !r->drops || !drop_variable(r, node))
        rewrite_children(r, node);
}

// TypeGPU gives vectors their methods, and defines its operators, only in a bundle that has one of their schemas. Its
// own guarded dispatch needs them, and the app's last mention of one may just have been dropped.
void link_module(Link *link, Edits *edits, const Module *module, GpuFunctions functions) {
    Rewrite r = {link, edits, module, .drops = map_get(&link->gpu_modules, module) && !module->has_decorators};
    for (uint32_t i = 0; i < functions.count; i++)
        functions.items[i].drops_body = functions.items[i].drops_metadata = r.drops;
    rewrite(&r, module->body);
    uint32_t end = module->source->base + module->source->text.length;
    if (r.drops) keep_imports(&r, end);
    if (r.uses_runtime) edit_insert(edits, end, "\n;import*as $tercet from\"tercet/runtime\";");
    if (r.needs_vector_methods && !link->is_for_development && module->imports.count)
        edit_insert(edits, end, "\n;import{vec3u as $tercet_vector}from\"typegpu/data\";$tercet_vector();");
}
