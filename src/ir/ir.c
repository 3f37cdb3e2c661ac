#include "ir/ir.h"

#include "ir/constant.h"

IrModule *ir_module_new(Types *types) {
    IrModule *module = arena_new(&types->context->arena, IrModule);
    module->context = types->context;
    module->types = types;
    return module;
}

IrFunction *ir_function_new(IrModule *module, const Atom *name, Span span) {
    Arena *arena = &module->context->arena;
    IrFunction *function = arena_new(arena, IrFunction);
    function->name = name;
    function->span = span;
    function->id = module->functions.count;
    function->result = type_scalar(module->types, TYPE_VOID);
    ir_function_clear(module, function);
    vec_push(arena, &module->functions, function);
    return function;
}

IrFunction *entry_of_stage(const IrModule *module, Stage stage) {
    for (uint32_t i = 0; i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        if (function->entry && function->entry->stage == stage) return function;
    }
    return NULL;
}

int index_of_location(const IrIos *ios, uint32_t location) {
    for (uint32_t i = 0; i < ios->count; i++)
        if (!ios->items[i].builtin && ios->items[i].location == location) return (int)i;
    return -1;
}

int index_of_builtin(const IrIos *ios, const char *name) {
    for (uint32_t i = 0; i < ios->count; i++)
        if (atom_is(ios->items[i].builtin, name)) return (int)i;
    return -1;
}

const char *interpolation_text(Interpolation interpolation) {
    static const char *const NAMES[] = {"perspective", "linear", "flat"};
    return NAMES[interpolation];
}

const char *sampling_text(Sampling sampling) {
    static const char *const NAMES[] = {"", ", centroid", ", sample", ", either"};
    return NAMES[sampling];
}

static void list_kept_name(IrModule *module, const Atom *name) {
    if (name) map_put(&module->context->arena, &module->kept_names, name, name);
}

void ir_list_kept_names(IrModule *module) {
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->keeps_name) list_kept_name(module, module->functions.items[i]->name);
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->keeps_name) list_kept_name(module, module->globals.items[i]->name);
    for (uint32_t i = 0; i < module->kept_aliases.count; i++)
        list_kept_name(module, module->kept_aliases.items[i].name);
}

bool ir_hides(const IrModule *module, const char *builtin) {
    return module->kept_names.count && map_get(&module->kept_names, intern_text(module->context, builtin));
}

void ir_function_clear(IrModule *module, IrFunction *function) {
    function->body = arena_new(&module->context->arena, IrBlock);
    function->next_id = 1;
    function->effects = NULL;
}

IrGlobal *ir_global_new(IrModule *module, const Atom *name, Span span, Space space, Access access, const Type *type) {
    bool is_value = space == SPACE_HANDLE || space == SPACE_CONST || space == SPACE_OVERRIDE;
    IrGlobal *global = arena_new(&module->context->arena, IrGlobal);
    *global = (IrGlobal){.name = name, .span = span, .space = space, .access = access, .type = type};
    global->id = module->globals.count;
    global->override_id = -1;
    module->spaces |= 1u << space;
    global->value = (IrInst){.op = OP_GLOBAL, .name = name, .span = span, .global = global};
    global->value.type = is_value ? type : type_pointer(module->types, space, access, type);
    vec_push(&module->context->arena, &module->globals, global);
    return global;
}

IrBlock *ir_chosen_block(const IrInst *region, const Constant *selector) {
    if (region->op == OP_IF) return ir_block(region, selector->is_zero ? BLOCK_OTHERWISE : BLOCK_THEN);
    IrBlock *fallback = NULL;
    for (uint32_t i = 0; i < region->region->blocks.count; i++) {
        IrBlock *block = ir_block(region, i);
        for (uint32_t j = 0; j < block->cases.count; j++)
            if (block->cases.items[j] == selector) return block;
        if (block->is_default) fallback = block;
    }
    return fallback;
}

IrInsts *ir_jump_receivers(const IrInst *jump) {
    if (jump->op == OP_EXIT) return &jump->target->region->results;
    return &ir_block(jump->target, jump->op == OP_CONTINUE ? BLOCK_CONTINUING : BLOCK_BODY)->parameters;
}

void ir_remove(IrInst *inst) {
    *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
}

void ir_move_range(IrInst *first, const IrInst *end, IrBlock *block, IrInst *before) {
    for (IrInst *inst = first, *next; inst != end; inst = next) {
        next = inst->next;
        ir_remove(inst);
        ir_insert(block, before, inst);
    }
}

IrInst *ir_settle(IrInst *value) {
    IrInst *current = ir_current(value);
    while (value != current) {
        IrInst *next = value->replacement;
        value->replacement = current;
        value = next;
    }
    return current;
}

void ir_update_block(IrBlock *block) {
    for (IrInst *inst = block->first; inst; inst = inst->next) {
        ir_update_operands(inst);
        if (!ir_is_region(inst)) continue;
        for (uint32_t i = 0; i < inst->region->blocks.count; i++) ir_update_block(ir_block(inst, i));
    }
}

bool ir_is_inside(const IrInst *value, const IrInst *region) {
    if (value->op == OP_RESULT) value = value->block->owner;
    for (const IrBlock *block = value->block; block && block->owner; block = block->owner->block)
        if (block->owner == region) return true;
    return false;
}

static inline IrInst *first_from_block(const IrInst *region, uint32_t index) {
    for (; index < region->region->blocks.count; index++)
        if (ir_block(region, index)->first) return ir_block(region, index)->first;
    return NULL;
}

// Remembered, since searching a large switch for each of its clauses would be quadratic.
static uint32_t place_of(IrBlock *block) {
    const IrRegion *region = block->owner->region;
    if (block->place >= region->blocks.count || region->blocks.items[block->place] != block)
        for (uint32_t i = 0; i < region->blocks.count; i++) region->blocks.items[i]->place = i;
    return block->place;
}

IrInst *ir_skip(const IrInst *inst) {
    for (; !inst->next; inst = inst->block->owner) {
        if (!inst->block->owner) return NULL;
        IrInst *first = first_from_block(inst->block->owner, place_of(inst->block) + 1);
        if (first) return first;
    }
    return inst->next;
}

static bool is_removed(const IrInst *inst) {
    return (inst->previous ? inst->previous->next : inst->block->first) != inst;
}

IrInst *ir_descend(const IrInst *region) {
    IrInst *first = is_removed(region) ? NULL : first_from_block(region, 0);
    return first ? first : ir_skip(region);
}

Op ir_opposite(const IrInst *comparison) {
    if (comparison->op == OP_EQUAL) return OP_NOT_EQUAL;
    if (comparison->op == OP_NOT_EQUAL) return OP_EQUAL;
    if (comparison->count != 2 || !type_is_integer(comparison->operands[0]->type)) return OP_NONE;
    switch (comparison->op) {
    case OP_LESS: return OP_GREATER_EQUAL;
    case OP_LESS_EQUAL: return OP_GREATER;
    case OP_GREATER: return OP_LESS_EQUAL;
    case OP_GREATER_EQUAL: return OP_LESS;
    default: return OP_NONE;
    }
}

IrInst *ir_root(IrInst *pointer) {
    pointer = ir_current(pointer);
    while (pointer->op == OP_ACCESS) pointer = ir_current(pointer->operands[0]);
    return pointer;
}
