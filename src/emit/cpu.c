// The CPU section's control flow. cpu_data.c moves its values, and cpu_op.c has its arithmetic.
#include "emit/cpu_writer.h"
#include "ir/reserved.h"

char cpu_view(const Type *type) {
    if (type_is_float(type)) return 'f';
    return type_scalar_of(type) && type_scalar_of(type)->kind == TYPE_I32 ? 'n' : 'u';
}

bool cpu_code_calls(Str text, const char *name) {
    size_t length = strlen(name);
    for (const char *at = text.data; at && (at = strstr(at, name)); at += length) {
        char before = at == text.data ? ' ' : at[-1];
        if (at[length] == '(' && before != '.' && !is_letter(before)) return true;
    }
    return false;
}

// A key may hold anything, a line break too.
static bool suits_comment(const Atom *name) {
    for (const char *at = name->text, *end = at + name->length; at < end;) {
        uint32_t character = utf8_next(&at, end);
        if (character != '$' && wgsl_name_class(character) == NOT_IN_NAMES) return false;
    }
    return true;
}

void cpu_line(CpuWriter *w, const char *format, ...) {
    buffer_format(&w->out, "%*s", 2 * (int)w->indent, "");
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&w->out, format, arguments);
    va_end(arguments);
    if (w->name && w->language->names_values && suits_comment(w->name)) buffer_format(&w->out, " // %s", w->name->text);
    w->name = NULL;
    buffer_char(&w->out, '\n');
}

// ---- Control

// A region has one label for its end, and a loop another for the end of its body.
static uint32_t label_of(const IrInst *region, bool is_body) {
    return 2 * region->id + is_body;
}

static bool falls_through(const IrInst *jump) {
    return jump->target == jump->block->owner && (jump->op != OP_EXIT || jump->target->op != OP_LOOP);
}

static void write_jump(CpuWriter *w, const IrInst *jump) {
    cpu_pass_values(w, ir_jump_receivers(jump), jump->operands);
    if (!falls_through(jump)) cpu_line(w, w->language->jump, label_of(jump->target, jump->op == OP_CONTINUE));
}

static void open_label(CpuWriter *w, uint32_t label) {
    if (!w->is_jumped_to[label]) return;
    cpu_line(w, w->language->before_labels, label);
    w->indent++;
}

static void close_label(CpuWriter *w, uint32_t label) {
    if (!w->is_jumped_to[label]) return;
    w->indent--;
    cpu_line(w, w->language->after_labels, label);
}

static void write_block(CpuWriter *w, const IrBlock *block);

static void write_arm(CpuWriter *w, const IrBlock *block) {
    w->indent++;
    write_block(w, block);
    w->indent--;
}

static void write_if(CpuWriter *w, const IrInst *region) {
    cpu_line(w, "if (%s) {", cpu_scalar(w, region->operands[0], 0, 'u'));
    write_arm(w, ir_block(region, BLOCK_THEN));
    cpu_line(w, "} else {");
    write_arm(w, ir_block(region, BLOCK_OTHERWISE));
    cpu_line(w, "}");
}

static void write_switch(CpuWriter *w, const IrInst *region) {
    const char *selector = cpu_scalar(w, region->operands[0], 0, 'u'), *opening = "";
    const IrBlock *otherwise = NULL;
    for (uint32_t i = 0; i < region->region->blocks.count; i++) {
        const IrBlock *block = ir_block(region, i);
        if (block->is_default) {
            otherwise = block;
            continue;
        }
        Buffer test = {.arena = w->arena};
        for (uint32_t j = 0; j < block->cases.count; j++)
            buffer_format(&test, "%s%s == %s", j ? " || " : "", selector, cpu_literal(w, block->cases.items[j], 'u'));
        cpu_line(w, "%sif (%s) {", opening, buffer_finish(&test).data);
        write_arm(w, block);
        opening = "} else ";
    }
    cpu_line(w, "%s{", opening);
    if (otherwise) write_arm(w, otherwise);
    cpu_line(w, "}");
}

static void write_loop(CpuWriter *w, const IrInst *loop) {
    cpu_pass_values(w, &ir_block(loop, BLOCK_BODY)->parameters, loop->operands);
    cpu_line(w, "for (;;) {");
    w->indent++;
    open_label(w, label_of(loop, true));
    write_block(w, ir_block(loop, BLOCK_BODY));
    close_label(w, label_of(loop, true));
    write_block(w, ir_block(loop, BLOCK_CONTINUING));
    w->indent--;
    cpu_line(w, "}");
}

static void write_region(CpuWriter *w, const IrInst *region) {
    for (uint32_t i = 0; i < region->region->results.count; i++) cpu_home(w, region->region->results.items[i]);
    open_label(w, label_of(region, false));
    if (region->op == OP_IF) write_if(w, region);
    if (region->op == OP_SWITCH) write_switch(w, region);
    if (region->op == OP_LOOP) write_loop(w, region);
    if (region->op == OP_SCOPE) write_block(w, ir_block(region, 0));
    close_label(w, label_of(region, false));
}

static void write_block(CpuWriter *w, const IrBlock *block) {
    for (uint32_t i = 0; i < block->parameters.count; i++) cpu_home(w, block->parameters.items[i]);
    for (const IrInst *inst = block->first; inst; inst = inst->next) {
        bool is_returned = inst->op == OP_CONSTRUCT && inst->type == w->module->cpu_section->result;
        w->name = inst->name;
        if (ir_is_region(inst))
            write_region(w, inst);
        else if (ir_is_jump(inst))
            write_jump(w, inst);
        else if (inst->op == OP_RETURN)
            cpu_write_return(w, inst->operands[0]);
        else if (inst->op != OP_UNREACHABLE && !is_returned)
            cpu_write_data(w, inst);
    }
}

CpuCode emit_cpu_section(const IrModule *module, const CpuLanguage *language) {
    const IrFunction *section = module->cpu_section;
    Arena *arena = &module->context->arena;
    CpuWriter w = {module, language, arena, .out = {.arena = arena}, .tables = {.arena = arena}, .indent = 1};
    w.places = arena_array(arena, CpuPlace, section->next_id);
    w.is_jumped_to = arena_array(arena, bool, 2 * section->next_id);
    w.code.words = module->uniform_block->type->size / 4;
    FOR_EACH_INST (inst, section) {
        if (ir_is_jump(inst) && !falls_through(inst))
            w.is_jumped_to[label_of(inst->target, inst->op == OP_CONTINUE)] = true;
        if (inst->op == OP_RETURN) cpu_offer_homes_in_block(&w, inst->operands[0]);
    }
    write_block(&w, section->body);
    buffer_str(&w.tables, buffer_finish(&w.out));
    w.code.body = buffer_finish(&w.tables);
    return w.code;
}
