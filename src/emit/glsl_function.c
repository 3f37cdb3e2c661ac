// Functions. GLSL wants everything declared before its use, so each is preceded by the structs, samplers and helpers
// that it is the first to need.
#include "emit/glsl.h"

#include "emit/guard.h"
#include "ir/effects.h"

bool glsl_must_inline(const IrFunction *callee) {
    for (uint32_t i = 0; i < callee->body->parameters.count; i++) {
        const Type *type = callee->body->parameters.items[i]->type;
        if (type->kind == TYPE_TEXTURE || type->kind == TYPE_SAMPLER) return true;
        if (type->kind == TYPE_POINTER && type->pointer.space > SPACE_PRIVATE) return true;
    }
    return false;
}

static void write_needs(Glsl *e, const IrInst *inst) {
    if (inst->op == OP_LOCAL) return;
    if (inst->op != OP_ACCESS) glsl_need_type(e, inst->type);
    if (inst->op == OP_VAR && !inst->count) glsl_need_constant(e, constant_zero(e->types, inst->type->element));
    for (uint32_t i = 0; i < inst->count; i++)
        if (ir_is_constant(inst->operands[i])) glsl_need_constant(e, inst->operands[i]->constant);
    glsl_need_sampler(e, inst);
    glsl_need_word_access(e, inst);
    glsl_need_helper(e, inst);
}

// GLSL copies an `inout` back even if it is untouched, and so would undo a write to the same variable by another name.
static bool is_copied_back(const IrFunction *function, const IrInst *parameter) {
    return is_pointer(parameter) && root_set_has(&function->effects->writes, parameter);
}

static void write_function_head(Glsl *e, const IrFunction *function) {
    glsl_type(e, function->result);
    write_text(&e->writer, " ");
    writer_note_origin(&e->writer, e->functions[function->id], NULL, function->name, function->span);
    write_symbol(&e->writer, e->functions[function->id]);
    write_text(&e->writer, "(");
    for (uint32_t i = 0; !function->entry && i < function->body->parameters.count; i++) {
        const IrInst *parameter = function->body->parameters.items[i];
        write_text(&e->writer, i ? ", " : "");
        write_text(&e->writer, is_copied_back(function, parameter) ? "inout " : "");
        glsl_typed_name(e, is_pointer(parameter) ? parameter->type->element : parameter->type,
                        glsl_new_local(e, parameter));
    }
    write_text(&e->writer, ")");
}

// Never reached, but some drivers cannot tell.
static bool needs_last_return(const IrFunction *function) {
    return function->result->kind != TYPE_VOID && !shape_always_returns(function->body);
}

static void write_function_needs(Glsl *e, const IrFunction *function) {
    const IrInsts *parameters = &function->body->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) glsl_need_type(e, parameters->items[i]->type);
    if (needs_last_return(function)) glsl_need_constant(e, constant_zero(e->types, function->result));
    FOR_EACH_INST (inst, function) write_needs(e, inst);
}

static void write_body(Glsl *e, const IrFunction *function) {
    write_open_brace(&e->writer);
    if (function->entry) glsl_entry_prologue(e);
    glsl_statements(e, function->body->first, NULL);
    if (function->entry && !shape_is_statement(&e->plan, function->body->last))
        glsl_entry_outputs(e, function->body->last);
    if (needs_last_return(function)) {
        write_text(&e->writer, "\nreturn ");
        glsl_constant(e, constant_zero(e->types, function->result));
        write_text(&e->writer, ";");
    }
    write_close_brace(&e->writer);
}

void glsl_function(Glsl *e, IrFunction *function) {
    Arena *scratch = &e->module->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    glsl_take_apart(e, function);
    guard_constants(e->module, function, scratch);
    e->function = function;
    e->plan = plan_function(function, e->minifies ? PLAN_SHORTEST : PLAN_READABLE, scratch);
    e->locals = arena_array(scratch, Symbol *, function->next_id);
    write_function_needs(e, function);
    glsl_start_declaration(e, function->span, true);
    writer_open_scope(&e->writer);
    write_function_head(e, function);
    write_body(e, function);
    writer_close_scope(&e->writer);
    arena_rewind(scratch, mark);
}
