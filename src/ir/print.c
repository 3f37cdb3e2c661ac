// Values are numbered as they appear, so the text does not depend on what earlier passes made and dropped:
//
//   fn count(%n.1: i32) -> i32 {
//     %2: i32 = loop#1 0i (%i.3: i32) {
//       …
#include "ir/print.h"

#include "base/number.h"
#include "ir/constant.h"

#include <math.h>

typedef struct {
    Context *context;
    Buffer *out;
    const IrInst *marked;
    uint32_t *numbers; // by id
    uint32_t id_count, value_count, region_count;
} Printer;

static void put_type(Printer *p, const Type *type) {
    buffer_text(p->out, type_text(p->context, type));
}

static void put_scalar(Printer *p, const Constant *constant) {
    static const char *const SUFFIXES[] = {[TYPE_I32] = "i", [TYPE_U32] = "u", [TYPE_F32] = "f", [TYPE_F16] = "h"};
    TypeKind kind = constant->type->kind;
    if (kind == TYPE_BOOL) {
        buffer_text(p->out, constant->integer ? "true" : "false");
        return;
    }
    double value = constant_to_double(constant);
    if (!value && signbit(value)) buffer_char(p->out, '-');
    buffer_js_number(p->out, value);
    if (SUFFIXES[kind]) buffer_text(p->out, SUFFIXES[kind]);
}

static void put_constant(Printer *p, const Constant *constant) {
    if (type_is_scalar(constant->type)) {
        put_scalar(p, constant);
        return;
    }
    put_type(p, constant->type);
    buffer_char(p->out, '(');
    for (uint32_t i = 0; !constant->is_zero && i < constant->type->count; i++) {
        if (i) buffer_text(p->out, ", ");
        put_constant(p, constant->parts[i]);
    }
    buffer_char(p->out, ')');
}

static const char *name_or_blank(const Atom *name) {
    return name ? name->text : "_";
}

static uint32_t number_of(Printer *p, const IrInst *inst, uint32_t *count) {
    if (inst->id >= p->id_count) return 0;
    if (!p->numbers[inst->id]) p->numbers[inst->id] = ++*count;
    return p->numbers[inst->id];
}

static void put_value(Printer *p, const IrInst *value) {
    if (!value)
        buffer_text(p->out, "null");
    else if (value->op == OP_CONSTANT)
        put_constant(p, value->constant);
    else if (value->op == OP_GLOBAL)
        buffer_format(p->out, "@%s", name_or_blank(value->global->name));
    else if (value->name)
        buffer_format(p->out, "%%%s.%u", value->name->text, number_of(p, value, &p->value_count));
    else
        buffer_format(p->out, "%%%u", number_of(p, value, &p->value_count));
}

static void put_definitions(Printer *p, IrInst *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i) buffer_text(p->out, ", ");
        put_value(p, values[i]);
        buffer_text(p->out, ": ");
        put_type(p, values[i]->op == OP_VAR ? values[i]->type->element : values[i]->type);
    }
}

static void put_op(Printer *p, Op op) {
    for (const char *c = OPS[op].name; *c; c++) buffer_char(p->out, (char)(*c >= 'A' && *c <= 'Z' ? *c | 0x20 : *c));
}

static void put_label(Printer *p, const IrInst *region) {
    put_op(p, region->op);
    buffer_format(p->out, "#%u", number_of(p, region, &p->region_count));
}

static void put_detail(Printer *p, const IrInst *inst) {
    if (inst->op == OP_CALL) buffer_format(p->out, " %s", name_or_blank(inst->callee->name));
    if (inst->op == OP_LOCAL) buffer_format(p->out, " %s%s", name_or_blank(inst->name), inst->index ? " unused" : "");
    if (inst->op == OP_SWIZZLE) {
        buffer_char(p->out, '.');
        for (uint32_t i = 0; i < inst->type->count; i++) buffer_char(p->out, "xyzw"[inst->index >> 2 * i & 3]);
    }
    if (ir_is_jump(inst)) {
        buffer_char(p->out, ' ');
        put_label(p, inst->target);
    }
}

static void put_clause(Printer *p, const IrBlock *block, uint32_t index) {
    Op op = block->owner->op;
    if (op == OP_SWITCH)
        buffer_text(p->out, " case");
    else if (index)
        buffer_text(p->out, op == OP_IF ? " else" : " continuing");
    for (uint32_t i = 0; i < block->cases.count; i++) {
        buffer_char(p->out, ' ');
        put_constant(p, block->cases.items[i]);
    }
    if (block->is_default) buffer_text(p->out, " default");
    if (!block->parameters.count) return;
    buffer_text(p->out, " (");
    put_definitions(p, block->parameters.items, block->parameters.count);
    buffer_char(p->out, ')');
}

static void put_block(Printer *p, const IrBlock *block, int indent);

static void put_inst(Printer *p, IrInst *inst, int indent) {
    bool is_region = ir_is_region(inst);
    uint32_t defined = is_region ? inst->region->results.count : inst->type->kind != TYPE_VOID;
    buffer_format(p->out, "%*s%s", indent, "", inst == p->marked ? "HERE> " : "");
    put_definitions(p, is_region ? inst->region->results.items : &inst, defined);
    if (defined) buffer_text(p->out, " = ");
    if (is_region)
        put_label(p, inst);
    else
        put_op(p, inst->op);
    put_detail(p, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        buffer_text(p->out, i ? ", " : " ");
        put_value(p, inst->operands[i]);
    }
    for (uint32_t i = 0; is_region && i < inst->region->blocks.count; i++) {
        put_clause(p, ir_block(inst, i), i);
        put_block(p, ir_block(inst, i), indent);
    }
    buffer_char(p->out, '\n');
}

static void put_block(Printer *p, const IrBlock *block, int indent) {
    buffer_text(p->out, " {\n");
    for (IrInst *inst = block->first; inst; inst = inst->next) put_inst(p, inst, indent + 2);
    buffer_format(p->out, "%*s}", indent, "");
}

static const char *kind_of(const IrFunction *function) {
    static const char *const STAGES[] = {[STAGE_NONE] = "fn",
                                         [STAGE_VERTEX] = "vertex",
                                         [STAGE_FRAGMENT] = "fragment",
                                         [STAGE_RENDER] = "render",
                                         [STAGE_COMPUTE] = "compute"};
    return STAGES[function->entry ? function->entry->stage : STAGE_NONE];
}

void ir_print_function(const IrModule *module, const IrFunction *function, const IrInst *marked, Buffer *out) {
    Printer p = {.context = module->context, .out = out, .marked = marked, .id_count = function->next_id};
    p.numbers = arena_array(&module->context->arena, uint32_t, function->next_id);
    buffer_format(out, "%s %s(", kind_of(function), name_or_blank(function->name));
    put_definitions(&p, function->body->parameters.items, function->body->parameters.count);
    buffer_char(out, ')');
    if (function->result->kind != TYPE_VOID) buffer_format(out, " -> %s", type_text(p.context, function->result));
    put_block(&p, function->body, 0);
    buffer_char(out, '\n');
}

static void put_global(Printer *p, const IrGlobal *global) {
    buffer_format(p->out, "%s @%s: ", space_text(global->space), name_or_blank(global->name));
    put_type(p, global->type);
    if (global->initial) {
        buffer_text(p->out, " = ");
        put_constant(p, global->initial);
    }
    buffer_char(p->out, '\n');
}

void ir_print_module(const IrModule *module, Buffer *out) {
    Printer p = {.context = module->context, .out = out};
    for (uint32_t i = 0; i < module->globals.count; i++) put_global(&p, module->globals.items[i]);
    IrFunctions functions = ir_reachable_functions(module, &module->context->arena);
    for (uint32_t i = 0; i < functions.count; i++) {
        if (i || module->globals.count) buffer_char(out, '\n');
        ir_print_function(module, functions.items[i], NULL, out);
    }
}
