// Runs one invocation of a compute entry point on the IR itself, thousands of times faster than a device compiles it.
// Values are constants and ops are folded, so it covers what folds, memory and control flow: no textures or atomics.
#ifndef TESTS_INTERPRETER_H
#define TESTS_INTERPRETER_H

#include "ir/builder.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_STEPS = 2000000, MOST_BINDINGS = 16 };

typedef struct Place Place;
struct Place {
    Place *whole; // or NULL for a variable
    IrInst *index, *contents;
};

typedef union {
    IrInst *constant;
    Place *place;
} Value;

typedef struct {
    IrModule *module;
    Arena *arena;
    Place *globals; // by id
    uint32_t steps;
} Machine;

static _Noreturn void stop(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static IrInst *compute(Machine *m, Op op, const Type *type, IrInst *const *operands, uint32_t count, uint32_t index) {
    IrInst *result = ir_fold(m->module, op, type, operands, count, index);
    if (!result) stop(text_format(m->arena, "cannot run %s", OPS[op].name));
    return result;
}

static IrInst *load(Machine *m, const Place *place) {
    if (!place->whole) return place->contents;
    IrInst *operands[] = {load(m, place->whole), place->index};
    return compute(m, OP_EXTRACT, type_part(operands[0]->type, (uint32_t)place->index->constant->integer), operands, 2,
                   0);
}

static void store(Machine *m, Place *place, IrInst *value) {
    place->contents = value;
    if (!place->whole) return;
    IrInst *operands[] = {load(m, place->whole), place->index, value};
    store(m, place->whole, compute(m, OP_INSERT, operands[0]->type, operands, 3, 0));
}

static Value value_of(Machine *m, const Value *frame, IrInst *value) {
    if (value->op == OP_CONSTANT) return (Value){.constant = value};
    if (value->op != OP_GLOBAL) return frame[value->id];
    Place *place = &m->globals[value->global->id];
    return value->type->kind == TYPE_POINTER ? (Value){.place = place} : (Value){.constant = place->contents};
}

static void pass_values(Machine *m, const Value *from, const IrInst *inst, Value *to, const IrInsts *receivers) {
    Value *values = arena_array(m->arena, Value, inst->count);
    for (uint32_t i = 0; i < inst->count; i++) values[i] = value_of(m, from, inst->operands[i]);
    for (uint32_t i = 0; i < inst->count; i++) to[receivers->items[i]->id] = values[i];
}

static const IrBlock *entered_block(Machine *m, Value *frame, const IrInst *region) {
    if (region->op == OP_LOOP) pass_values(m, frame, region, frame, &ir_block(region, BLOCK_BODY)->parameters);
    if (region->op == OP_LOOP || region->op == OP_SCOPE) return ir_block(region, 0);
    const Constant *selector = value_of(m, frame, region->operands[0]).constant->constant;
    return ir_chosen_block(region, selector);
}

static Value run_function(Machine *m, const IrFunction *function, Value *frame);

static Value run_inst(Machine *m, const Value *frame, const IrInst *inst) {
    Value *operands = arena_array(m->arena, Value, inst->count + 1);
    for (uint32_t i = 0; i < inst->count; i++) operands[i] = value_of(m, frame, inst->operands[i]);
    Place place = {0};
    switch (inst->op) {
    case OP_VAR:
        place.contents =
            inst->count ? operands[0].constant : constant_value(constant_zero(m->module->types, inst->type->element));
        return (Value){.place = arena_copy(m->arena, &place, sizeof place)};
    case OP_ACCESS:
        place = (Place){.whole = operands[0].place, .index = operands[1].constant};
        return (Value){.place = arena_copy(m->arena, &place, sizeof place)};
    case OP_LOAD: return (Value){.constant = load(m, operands[0].place)};
    case OP_STORE: store(m, operands[0].place, operands[1].constant); return operands[0];
    case OP_BIND:
    case OP_WORKGROUP_BARRIER: return operands[0];
    case OP_CALL: {
        Value *inner = arena_array(m->arena, Value, inst->callee->next_id);
        pass_values(m, frame, inst, inner, &inst->callee->body->parameters);
        return run_function(m, inst->callee, inner);
    }
    default:
        return (Value){.constant = compute(m, inst->op, inst->type, &operands->constant, inst->count, inst->index)};
    }
}

static Value run_function(Machine *m, const IrFunction *function, Value *frame) {
    const IrInst *inst = function->body->first;
    while (inst->op != OP_RETURN) {
        if (++m->steps > MOST_STEPS) stop("the program does not end");
        if (ir_is_region(inst)) {
            inst = entered_block(m, frame, inst)->first;
        } else if (ir_is_jump(inst)) {
            pass_values(m, frame, inst, frame, ir_jump_receivers(inst));
            inst = inst->op == OP_EXIT ? inst->target->next : ir_block(inst->target, inst->op == OP_CONTINUE)->first;
        } else {
            frame[inst->id] = run_inst(m, frame, inst);
            inst = inst->next;
        }
    }
    return inst->count ? value_of(m, frame, inst->operands[0]) : (Value){0};
}

static uint32_t offset_of(const Type *type, uint32_t index) {
    if (type->kind == TYPE_STRUCT) return type->members[index].offset;
    return index * (type->kind == TYPE_VECTOR ? type->element->size : type_stride(type));
}

// A buffer starts with small numbers that depend on their offsets alone, so that dropping a member changes nothing.
static const Constant *filled(Machine *m, const Type *type, uint32_t offset) {
    if (type_is_scalar(type)) return constant_number(m->module->types, type, (double)(hash_mix(1, offset) % 23) - 5);
    const Constant **parts = arena_array(m->arena, const Constant *, type->count);
    for (uint32_t i = 0; i < type->count; i++) parts[i] = filled(m, type_part(type, i), offset + offset_of(type, i));
    return constant_composite(m->module->types, type, parts);
}

static void print_changes(Machine *m, const Constant *value, uint32_t offset) {
    const Type *type = value->type;
    for (uint32_t i = 0; type_is_composite(type) && i < type->count; i++)
        print_changes(m, constant_part(m->module->types, value, i), offset + offset_of(type, i));
    if (type_is_scalar(type) && value != filled(m, type, offset))
        printf(" %u=%.17g", offset, constant_to_double(value));
}

static uint32_t start_of(const IrGlobal *global) {
    return global->binding * 10000;
}

// Prints one line: each number in a buffer that changed.
static void interpret(IrModule *module, const IrFunction *entry) {
    Arena arena = {.heap = &module->context->heap};
    Machine m = {module, &arena, arena_array(&arena, Place, module->globals.count), 0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        bool is_buffer = global->space == SPACE_STORAGE || global->space == SPACE_UNIFORM;
        m.globals[i].contents = constant_value(is_buffer         ? filled(&m, global->type, start_of(global))
                                               : global->initial ? global->initial
                                                                 : constant_zero(module->types, global->type));
    }
    run_function(&m, entry, arena_array(&arena, Value, entry->next_id));
    printf("changed:");
    for (uint32_t binding = 0; binding < MOST_BINDINGS; binding++)
        for (uint32_t i = 0; i < module->globals.count; i++)
            if (module->globals.items[i]->space == SPACE_STORAGE && module->globals.items[i]->binding == binding)
                print_changes(&m, m.globals[i].contents->constant, start_of(module->globals.items[i]));
    printf("\n");
    arena_free(&arena);
}

#endif
