#include "ir/clone.h"

typedef struct {
    IrBuilder b;
    IrInst **copies;
    IrInst *scope; // while inlining: what a return leaves instead
    IrInst *slot;  // and where it puts an object
} Cloner;

static IrInst *copy_of(const Cloner *cloner, IrInst *value) {
    value = ir_current(value);
    return value->id && cloner->copies[value->id] ? cloner->copies[value->id] : value;
}

static void note_copy(Cloner *cloner, const IrInst *original, IrInst *copy) {
    copy->name = original->name;
    copy->span = original->span;
    copy->origin = original->origin;
    cloner->copies[original->id] = copy;
}

static IrInst *clone_inst(Cloner *cloner, const IrInst *inst);

static void clone_block(Cloner *cloner, const IrBlock *original, IrBlock *block) {
    Cloner inside = *cloner;
    ir_enter(&inside.b, block);
    for (const IrInst *inst = original->first; inst; inst = inst->next) clone_inst(&inside, inst);
}

static void clone_parameters(Cloner *cloner, const IrBlock *original, IrBlock *block) {
    for (uint32_t i = 0; i < original->parameters.count; i++) {
        const IrInst *parameter = original->parameters.items[i];
        note_copy(cloner, parameter, ir_add_parameter(&cloner->b, block, parameter->type));
    }
}

#define COPY_VEC(arena, vec)                                                              \
    ((vec)->items = arena_copy(arena, (vec)->items, (vec)->count * sizeof *(vec)->items), \
     (vec)->capacity = (vec)->count)

static void clone_region(Cloner *cloner, const IrRegion *original, IrInst *region) {
    Arena *arena = &cloner->b.module->context->arena;
    region->region = arena_new(arena, IrRegion);
    for (uint32_t i = 0; i < original->results.count; i++) {
        const IrInst *result = original->results.items[i];
        note_copy(cloner, result, ir_add_result(&cloner->b, region, result->type));
    }
    for (uint32_t i = 0; i < original->blocks.count; i++) {
        const IrBlock *source = original->blocks.items[i];
        IrBlock *block = ir_add_block(&cloner->b, region);
        block->is_default = source->is_default;
        block->cases = source->cases;
        COPY_VEC(arena, &block->cases);
        clone_parameters(cloner, source, block);
        clone_block(cloner, source, block);
    }
}

static void return_to_scope(Cloner *cloner, const IrInst *inst) {
    IrInst *value = inst->count ? copy_of(cloner, inst->operands[0]) : NULL;
    if (value && cloner->slot) {
        Op op = value->type->kind == TYPE_POINTER ? OP_SHARE : OP_REPLACE;
        ir_emit(&cloner->b, op, NULL, (IrInst *[]){cloner->slot, value}, 2);
        value = NULL;
    }
    ir_jump(&cloner->b, OP_EXIT, cloner->scope, &value, value != NULL);
}

static const Type *access_type(Types *types, const IrInst *access) {
    const Type *whole = access->operands[0]->type, *part = access->type;
    if (whole->pointer.space == part->pointer.space && whole->pointer.access == part->pointer.access) return part;
    return type_pointer(types, whole->pointer.space, whole->pointer.access, part->element);
}

static IrInst *clone_inst(Cloner *cloner, const IrInst *inst) {
    cloner->b.span = inst->span;
    if (inst->op == OP_RETURN && cloner->scope) {
        return_to_scope(cloner, inst);
        return NULL;
    }
    IrInst *copy = ir_emit(&cloner->b, inst->op, inst->type, inst->operands, inst->count);
    for (uint32_t i = 0; i < copy->count; i++) copy->operands[i] = copy_of(cloner, copy->operands[i]);
    note_copy(cloner, inst, copy);
    copy->early_operands = inst->early_operands;
    if (ir_is_region(inst))
        clone_region(cloner, inst->region, copy);
    else if (ir_is_jump(inst))
        copy->target = copy_of(cloner, inst->target);
    else if (inst->op == OP_CALL)
        copy->callee = inst->callee;
    else if (inst->op == OP_ACCESS)
        copy->type = access_type(cloner->b.module->types, copy);
    else
        copy->index = inst->index;
    return copy;
}

IrInst *ir_clone(IrBuilder *b, const IrInst *inst, IrInst **copies) {
    return clone_inst(&(Cloner){.b = *b, .copies = copies}, inst);
}

bool ir_returns_early(const IrFunction *function) {
    FOR_EACH_INST (inst, function)
        if (inst->op == OP_RETURN) return inst != function->body->last;
    return true;
}

static IrInst *inline_flat(Cloner *cloner, const IrFunction *callee) {
    const IrInst *last = callee->body->last;
    for (const IrInst *inst = callee->body->first; inst != last; inst = inst->next) clone_inst(cloner, inst);
    if (!last->count) return NULL;
    IrInst *value = copy_of(cloner, last->operands[0]);
    bool is_new_object = callee->result->kind == TYPE_POINTER && value->type->kind != TYPE_POINTER;
    return is_new_object ? ir_var(&cloner->b, value->type, value) : value;
}

static IrInst *inline_in_scope(Cloner *cloner, const IrFunction *callee) {
    IrBuilder *b = &cloner->b;
    if (callee->result->kind == TYPE_POINTER) cloner->slot = ir_var(b, callee->result->element, NULL);
    cloner->scope = ir_region(b, OP_SCOPE, NULL, 0);
    clone_block(cloner, callee->body, ir_block(cloner->scope, 0));
    if (cloner->slot) return ir_emit(b, OP_OBJECT, cloner->slot->type, &cloner->slot, 1);
    if (callee->result->kind == TYPE_VOID) return NULL;
    IrInst *result = ir_add_result(b, cloner->scope, callee->result);
    Context *context = b->module->context;
    if (callee->name)
        result->name = intern_text(context, text_format(&context->scratch, "%s_result", callee->name->text));
    return result;
}

// A computed argument takes the parameter's name, as it would if the author had inlined the call.
static void pass_argument(Cloner *cloner, const IrInst *parameter, IrInst *argument) {
    argument = ir_current(argument);
    cloner->copies[parameter->id] = argument;
    if (argument->count && !argument->name && argument->type->kind != TYPE_POINTER) argument->name = parameter->name;
}

// A filter's rule follows its comma, and a function may give each rule only once.
static bool filters_rule(const IrFunction *function, const char *filter) {
    for (uint32_t i = 0; i < function->diagnostic_filters.count; i++)
        if (!strcmp(strchr(function->diagnostic_filters.items[i], ','), strchr(filter, ','))) return true;
    return false;
}

void ir_inline(IrModule *module, IrFunction *caller, IrInst *call) {
    const IrFunction *callee = call->callee;
    Context *context = module->context;
    ArenaMark mark = arena_mark(&context->scratch);
    Cloner cloner = {.b = ir_builder_before(module, caller, call)};
    cloner.copies = arena_array(&context->scratch, IrInst *, callee->next_id);
    for (uint32_t i = 0; i < call->count; i++)
        pass_argument(&cloner, callee->body->parameters.items[i], call->operands[i]);

    uint32_t first_new_id = caller->next_id;
    IrInst *value = ir_returns_early(callee) ? inline_in_scope(&cloner, callee) : inline_flat(&cloner, callee);
    if (value && value->id >= first_new_id && call->name) value->name = call->name;
    ir_replace(call, value);
    ir_remove(call);
    for (uint32_t i = 0; i < callee->diagnostic_filters.count; i++) {
        const char *filter = callee->diagnostic_filters.items[i];
        if (!filters_rule(caller, filter)) vec_push(&context->arena, &caller->diagnostic_filters, filter);
    }
    arena_rewind(&context->scratch, mark);
}

static IrEntry *clone_entry(Arena *arena, const IrEntry *original) {
    IrEntry *entry = arena_copy(arena, original, sizeof *original);
    COPY_VEC(arena, &entry->inputs);
    COPY_VEC(arena, &entry->outputs);
    COPY_VEC(arena, &entry->static_uses);
    return entry;
}

IrFunction *ir_clone_function(IrModule *module, const IrFunction *function) {
    Context *context = module->context;
    IrFunction *copy = ir_function_new(module, function->name, function->span);
    copy->result = function->result;
    copy->entry = function->entry ? clone_entry(&context->arena, function->entry) : NULL;
    copy->diagnostic_filters = function->diagnostic_filters;
    COPY_VEC(&context->arena, &copy->diagnostic_filters);

    ArenaMark mark = arena_mark(&context->scratch);
    Cloner cloner = {.b = ir_builder_at_end(module, copy, copy->body)};
    cloner.copies = arena_array(&context->scratch, IrInst *, function->next_id);
    clone_parameters(&cloner, function->body, copy->body);
    clone_block(&cloner, function->body, copy->body);
    arena_rewind(&context->scratch, mark);
    return copy;
}
