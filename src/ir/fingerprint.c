#include "ir/fingerprint.h"

#include "ir/constant.h"

typedef struct {
    uint64_t hash;
    Arena *arena;
    const Sources *sources; // NULL unless positions count
    Map seen;               // types and constants, each spelt out once and then known by its turn
} Hasher;

static void put_numbers(Hasher *h, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) h->hash = hash_mix(h->hash + 1, numbers[i]);
}

#define PUT(h, ...) put_numbers(h, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static uint64_t of_text(const char *text) {
    return hash_bytes(text, strlen(text));
}

static uint64_t of_name(const Atom *name) {
    return name ? hash_bytes(name->text, name->length) + 1 : 0;
}

static bool is_first_sight(Hasher *h, const void *thing) {
    MapValue *turn = thing ? map_slot(h->arena, &h->seen, key_of(thing)) : NULL;
    bool is_first = turn && !turn->number;
    if (is_first) turn->number = h->seen.count;
    PUT(h, turn ? turn->number : 0);
    return is_first;
}

// A position is the same if its offset and its whole file are.
static void put_span(Hasher *h, Span span) {
    const Source *source = h->sources ? sources_find(h->sources, span.start) : NULL;
    if (!source) return;
    if (is_first_sight(h, source)) PUT(h, of_text(source->path), hash_bytes(source->text.data, source->text.length));
    PUT(h, span.start - source->base);
}

static void put_type(Hasher *h, const Type *type) {
    if (!is_first_sight(h, type)) return;
    PUT(h, type->kind, type->count);
    put_type(h, type->element);
    if (type->kind == TYPE_ARRAY) PUT(h, type->override_count ? type->override_count->id + 1 : 0);
    if (type->kind == TYPE_SAMPLER) PUT(h, type->is_comparison);
    if (type->kind == TYPE_POINTER) PUT(h, type->pointer.space, type->pointer.access);
    if (type->kind == TYPE_TEXTURE) {
        TextureShape shape = type->texture;
        PUT(h, shape.class, shape.dimension, shape.is_array, shape.is_multisampled, shape.access,
            of_name(shape.format));
    }
    if (type->kind != TYPE_STRUCT) return;
    PUT(h, of_name(type->name), type->keeps_name, type->is_predeclared);
    put_span(h, type->span);
    for (const Member *member = type->members; member < type->members + type->count; member++) {
        PUT(h, of_name(member->name), member->explicit_size, member->explicit_align);
        put_type(h, member->type);
        put_span(h, member->span);
    }
}

static void put_constant(Hasher *h, const Constant *constant) {
    if (!is_first_sight(h, constant)) return;
    put_type(h, constant->type);
    PUT(h, type_is_scalar(constant->type) ? (uint64_t)constant->integer : constant->is_zero);
    for (uint32_t i = 0; !type_is_scalar(constant->type) && !constant->is_zero && i < constant->type->count; i++)
        put_constant(h, constant->parts[i]);
}

static void put_operand(Hasher *h, const IrInst *value) {
    PUT(h, value ? value->op : OP_NONE);
    if (value && value->op == OP_CONSTANT)
        put_constant(h, value->constant);
    else if (value)
        PUT(h, value->op == OP_GLOBAL ? value->global->id : value->id);
}

static void put_definition(Hasher *h, const IrInst *value) {
    PUT(h, value->op, value->id, value->count, value->origin, value->early_operands, of_name(value->name));
    put_type(h, value->type);
    put_span(h, value->span);
}

static void put_definitions(Hasher *h, const IrInsts *values) {
    PUT(h, values->count);
    for (uint32_t i = 0; i < values->count; i++) put_definition(h, values->items[i]);
}

static void put_region(Hasher *h, const IrRegion *region) {
    put_definitions(h, &region->results);
    for (uint32_t i = 0; i < region->blocks.count; i++) {
        const IrBlock *block = region->blocks.items[i];
        PUT(h, block->first ? block->first->id : 0, block->is_default, block->cases.count);
        put_definitions(h, &block->parameters);
        for (uint32_t j = 0; j < block->cases.count; j++) put_constant(h, block->cases.items[j]);
    }
}

static void put_inst(Hasher *h, const IrInst *inst) {
    put_definition(h, inst);
    for (uint32_t i = 0; i < inst->count; i++) put_operand(h, inst->operands[i]);
    if (ir_is_region(inst))
        put_region(h, inst->region);
    else
        PUT(h, ir_is_jump(inst) ? inst->target->id : inst->op == OP_CALL ? inst->callee->id : inst->index);
}

static void put_ios(Hasher *h, const IrIo *ios, uint32_t count) {
    PUT(h, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrIo *io = &ios[i];
        PUT(h, of_name(io->name), of_name(io->builtin), io->location, io->interpolation, io->sampling, io->is_invariant,
            io->blend_source, io->is_per_instance, of_name(io->format));
        put_type(h, io->type);
        put_span(h, io->span);
    }
}

static void put_entry(Hasher *h, const IrEntry *entry) {
    PUT(h, entry->stage, entry->static_uses.count);
    put_ios(h, entry->inputs.items, entry->inputs.count);
    put_ios(h, entry->outputs.items, entry->outputs.count);
    for (size_t i = 0; i < COUNT_OF(entry->workgroup_size); i++) put_operand(h, entry->workgroup_size[i]);
    for (uint32_t i = 0; i < entry->static_uses.count; i++) PUT(h, entry->static_uses.items[i]->id);
}

static void put_function(Hasher *h, const IrFunction *function) {
    PUT(h, of_name(function->name), function->is_exported, function->keeps_name, function->diagnostic_filters.count);
    for (uint32_t i = 0; i < function->diagnostic_filters.count; i++)
        PUT(h, of_text(function->diagnostic_filters.items[i]));
    put_type(h, function->result);
    put_span(h, function->span);
    if (function->entry) put_entry(h, function->entry);
    put_definitions(h, &function->body->parameters);
    FOR_EACH_INST (inst, function) {
        put_inst(h, inst);
    }
}

static void put_global(Hasher *h, const IrGlobal *global) {
    PUT(h, of_name(global->name), global->space, global->access, global->is_exported, global->keeps_name,
        global->initializer ? global->initializer->id + 1 : 0, global->is_expression, (uint32_t)global->override_id,
        global->group, global->binding, global->visibility, global->is_unfilterable, global->path.count,
        global->assigned_elsewhere.start != 0);
    for (uint32_t i = 0; i < global->path.count; i++) PUT(h, of_name(global->path.items[i]));
    put_type(h, global->type);
    put_span(h, global->span);
    put_constant(h, global->initial);
}

static void put_named_types(Hasher *h, const IrNamedType *named, uint32_t count) {
    PUT(h, count);
    for (uint32_t i = 0; i < count; i++) {
        PUT(h, of_name(named[i].name));
        put_type(h, named[i].type);
        if (named[i].ios) put_ios(h, named[i].ios, named[i].type->count);
    }
}

static void put_module(Hasher *h, const IrModule *module) {
    PUT(h, module->kind, module->is_pipeline, module->is_point_list, module->functions.count, module->globals.count,
        module->exported_types.count, module->enables.count, module->requirements.count);
    for (uint32_t i = 0; i < module->functions.count; i++) put_function(h, module->functions.items[i]);
    for (uint32_t i = 0; i < module->globals.count; i++) put_global(h, module->globals.items[i]);
    for (uint32_t i = 0; i < module->exported_types.count; i++) put_type(h, module->exported_types.items[i]);
    put_named_types(h, module->declared_types.items, module->declared_types.count);
    put_named_types(h, module->kept_aliases.items, module->kept_aliases.count);
    for (uint32_t i = 0; i < module->enables.count; i++) PUT(h, of_name(module->enables.items[i]));
    for (uint32_t i = 0; i < module->requirements.count; i++) PUT(h, of_name(module->requirements.items[i]));
    for (uint32_t i = 0; i < module->diagnostic_filters.count; i++)
        PUT(h, of_text(module->diagnostic_filters.items[i]));
}

uint64_t ir_fingerprint(const IrModule *module, bool has_positions) {
    Context *context = module->context;
    Hasher hasher = {.arena = &context->scratch, .sources = has_positions ? &context->sources : NULL};
    ArenaMark mark = arena_mark(hasher.arena);
    put_module(&hasher, module);
    arena_rewind(hasher.arena, mark);
    return hasher.hash;
}
