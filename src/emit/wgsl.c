// Writes a module as WGSL: structs, then variables and constants, then functions, callees first.
#include "emit/wgsl.h"

#include "emit/guard.h"
#include "emit/limits.h"
#include "ir/reserved.h"

#include <stdlib.h>

void wgsl_start_declaration(Wgsl *e, Span span, bool stands_apart) {
    if (e->writer.text.length) write_text(&e->writer, stands_apart || e->last_stood_apart ? "\n\n" : "\n");
    e->last_stood_apart = stands_apart;
    writer_note_position(&e->writer, span);
}

static void write_global_head(Wgsl *e, const IrGlobal *global) {
    Writer *w = &e->writer;
    if (global->space == SPACE_CONST || global->space == SPACE_OVERRIDE) {
        if (global->space == SPACE_OVERRIDE && global->override_id >= 0)
            wgsl_attribute(e, "@id(", (uint32_t)global->override_id);
        write_text(w, global->space == SPACE_CONST ? "const " : "override ");
        return;
    }
    if (global->space >= SPACE_UNIFORM) {
        wgsl_attribute(e, "@group(", global->group);
        wgsl_attribute(e, "@binding(", global->binding);
    }
    write_text(w, "var");
    if (global->space != SPACE_HANDLE) wgsl_address_space(e, global->space, global->access);
    write_text(w, " ");
}

// A named constant is concrete, so that expressions may take their type from it.
static void write_global(Wgsl *e, const IrGlobal *global) {
    Writer *w = &e->writer;
    bool has_value = global->initial || global->initializer;
    bool shows_type = !has_value || (!e->minifies && type_is_scalar(global->type) && !type_is_abstract(global->type));
    wgsl_start_declaration(e, global->span, false);
    wgsl_note_global(e, global);
    write_global_head(e, global);
    writer_note_origin(w, e->globals[global->id], NULL, global->name, global->span);
    write_symbol(w, e->globals[global->id]);
    if (shows_type) {
        write_text(w, ": ");
        wgsl_type(e, global->type);
    }
    if (has_value) write_text(w, " = ");
    Typing typing = shows_type ? TYPING_GIVEN : global->space == SPACE_CONST ? TYPING_CONCRETE : TYPING_DEFAULT;
    if (global->initializer)
        wgsl_initializer(e, global->initializer, typing);
    else if (global->initial)
        wgsl_constant(e, global->initial, typing);
    write_text(w, ";");
}

void wgsl_function_name(Wgsl *e, const IrFunction *function) {
    write_text(&e->writer, "fn ");
    writer_note_origin(&e->writer, e->body->symbol, NULL, function->name, function->span);
    write_symbol(&e->writer, e->body->symbol);
}

void wgsl_parameter(Wgsl *e, const IrInst *parameter) {
    Symbol *symbol = wgsl_new_local(e, parameter);
    write_symbol(&e->writer, symbol);
    writer_declare(&e->writer, symbol);
    write_text(&e->writer, ": ");
    wgsl_type(e, parameter->type);
}

static void write_function_head(Wgsl *e, const IrFunction *function) {
    wgsl_function_name(e, function);
    write_text(&e->writer, "(");
    for (uint32_t i = 0; i < function->body->parameters.count; i++) {
        if (i) write_text(&e->writer, ", ");
        wgsl_parameter(e, function->body->parameters.items[i]);
    }
    write_text(&e->writer, ")");
    if (function->result->kind == TYPE_VOID) return;
    write_text(&e->writer, " -> ");
    wgsl_type(e, function->result);
}

// Never reached, but naga wants it even after a loop that only returns.
static void write_last_return(Wgsl *e, const IrFunction *function) {
    const IrEntry *entry = function->entry;
    const Type *result = entry && entry->outputs.count ? entry->outputs.items[0].type : function->result;
    if (e->body->outputs) result = e->body->outputs->type;
    if (result->kind == TYPE_VOID || shape_always_returns(function->body)) return;
    write_text(&e->writer, "\nreturn ");
    wgsl_constant(e, constant_zero(e->types, result), TYPING_GIVEN);
    write_text(&e->writer, ";");
}

static void write_diagnostic_filters(Wgsl *e, const IrFunction *function) {
    for (uint32_t i = 0; i < function->diagnostic_filters.count; i++) {
        write_text(&e->writer, "@diagnostic(");
        write_text(&e->writer, function->diagnostic_filters.items[i]);
        write_text(&e->writer, ")\n");
    }
}

static void write_function(Wgsl *e, IrFunction *function, Arena *arena) {
    ArenaMark mark = arena_mark(arena);
    guard_constants(e->module, function, arena);
    e->body = &(Body){
        .plan = plan_function(function, e->minifies ? PLAN_SHORTEST : PLAN_READABLE, arena),
        .symbol = e->functions[function->id],
        .locals = arena_array(arena, Local, function->next_id),
        .outputs = map_get(&e->output_structs, function),
    };
    e->body->plan.lacks_any_or_all = ir_hides(e->module, "any") || ir_hides(e->module, "all");
    wgsl_start_declaration(e, function->span, true);
    write_diagnostic_filters(e, function);
    writer_open_scope(&e->writer);
    (function->entry ? wgsl_entry_head : write_function_head)(e, function);
    write_open_brace(&e->writer);
    if (function->entry) wgsl_static_uses(e, function);
    wgsl_statements(e, function->body->first, NULL);
    write_last_return(e, function);
    write_close_brace(&e->writer);
    writer_close_scope(&e->writer);
    e->body = NULL;
    arena_rewind(arena, mark);
}

static Symbol *new_symbol(Wgsl *e, const Atom *name, bool keeps_name) {
    return writer_symbol(&e->writer, keeps_name ? SYMBOL_KEPT : SYMBOL_GLOBAL, name);
}

// Constants, overrides, bindings by their numbers, and then the other variables.
static uint64_t declaration_rank(const IrGlobal *global) {
    if (global->space == SPACE_CONST || global->space == SPACE_OVERRIDE) return global->space == SPACE_OVERRIDE;
    return global->space < SPACE_UNIFORM ? UINT64_MAX : 2 + ((uint64_t)global->group << 32 | global->binding);
}

static int compare_globals(const void *left, const void *right) {
    const IrGlobal *a = *(IrGlobal *const *)left, *b = *(IrGlobal *const *)right;
    if (declaration_rank(a) != declaration_rank(b)) return declaration_rank(a) < declaration_rank(b) ? -1 : 1;
    return a->id < b->id ? -1 : a->id > b->id;
}

static void make_symbols(Wgsl *e) {
    IrGlobals *globals = &e->declarations.globals;
    if (globals->count) qsort(globals->items, globals->count, sizeof(IrGlobal *), compare_globals);
    e->globals = arena_array(e->arena, Symbol *, e->module->globals.count);
    e->functions = arena_array(e->arena, Symbol *, e->module->functions.count);
    for (uint32_t i = 0; i < e->declarations.globals.count; i++) {
        const IrGlobal *global = e->declarations.globals.items[i];
        e->globals[global->id] = new_symbol(e, global->name, global->keeps_name);
    }
    for (uint32_t i = 0; i < e->declarations.functions.count; i++) {
        const IrFunction *function = e->declarations.functions.items[i];
        e->functions[function->id] = new_symbol(e, function->name, function->keeps_name);
    }
}

static void write_alias(Wgsl *e, IrNamedType alias) {
    wgsl_start_declaration(e, (Span){0}, false);
    write_text(&e->writer, "alias ");
    write_symbol(&e->writer, new_symbol(e, alias.name, true));
    write_text(&e->writer, " = ");
    wgsl_type(e, alias.type);
    write_text(&e->writer, ";");
}

static void write_module(Wgsl *e) {
    const Declarations *declarations = &e->declarations;
    for (uint32_t i = 0; i < declarations->structs.count; i++) wgsl_struct(e, declarations->structs.items[i]);
    for (uint32_t i = 0; i < e->module->kept_aliases.count; i++) write_alias(e, e->module->kept_aliases.items[i]);

    for (uint32_t i = 0; i < declarations->globals.count; i++) write_global(e, declarations->globals.items[i]);
    wgsl_shared_constants(e);
    for (uint32_t i = 0; i < declarations->functions.count; i++)
        write_function(e, declarations->functions.items[i], &e->module->context->scratch);

    if (e->minifies) wgsl_aliases(e);
    if (e->writer.text.length) write_text(&e->writer, "\n");
}

static const char **chosen_names(Context *context, Symbol *const *symbols, uint32_t count) {
    const char **names = arena_array(&context->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) names[i] = symbols[i] ? symbols[i]->name->text : NULL;
    return names;
}

bool emit_wgsl(IrModule *module, bool minifies, Emitted *out) {
    Context *context = module->context;
    Arena arena = {.heap = &context->heap};
    Wgsl e = {
        .writer = {context, &arena, minifies, is_wgsl_reserved, out, .is_legal = is_wgsl_name},
        .arena = &arena,
        .module = module,
        .types = module->types,
        .minifies = minifies,
        .declarations = reach_declarations(module, NULL, &arena),
    };
    wgsl_warn_of_uniform_layouts(module, &e.declarations.globals);
    writer_start(&e.writer);
    make_symbols(&e);
    wgsl_declare_builtin_results(&e);
    wgsl_choose_io_structs(&e);

    write_module(&e);
    out->code = writer_finish(&e.writer, wgsl_directives(&e));
    out->function_names = chosen_names(context, e.functions, module->functions.count);
    out->global_names = chosen_names(context, e.globals, module->globals.count);
    bool fits = check_shader_length(&e.writer, module) && check_wgsl_limits(module, &e.declarations);
    arena_free(&arena);
    return fits;
}
