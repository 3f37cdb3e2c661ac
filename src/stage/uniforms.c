// Lays out the uniform block.
//
// The block's types are ones that WGSL's uniform address space and GLSL's std140 both take, with the same offsets: no
// booleans or halves, and array elements and structs aligned to 16 bytes.
#include "stage/uniforms.h"

#include "base/diagnostic.h"

enum { WEBGPU_BLOCK_SIZE = 65536, OPENGL_BLOCK_SIZE = 16384 };

// ---- Types

static const Type *store_as(Placement *p, const Type *type, bool is_element);

static const Type *stored_struct(Placement *p, const Type *type) {
    const Type *stored = map_get(&p->stored_structs, type);
    if (stored) return stored;
    Member *members = arena_array(&p->arena, Member, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &type->members[i];
        members[i] = (Member){.name = member->name, .type = store_as(p, member->type, false), .span = member->span};
    }
    if (members[0].type->align < 16) members[0].explicit_align = 16;
    stored = type_struct(p->module->types, type->name, members, type->count);
    map_put(&p->arena, &p->stored_structs, type, stored);
    return stored;
}

static const Type *store_as(Placement *p, const Type *type, bool is_element) {
    Types *types = p->module->types;
    if (type->kind == TYPE_STRUCT) return stored_struct(p, type);
    if (type->kind == TYPE_ARRAY) return type_array(types, store_as(p, type->element, true), type->count);
    const Type *scalar = travelling_scalar(types, type);
    if (type->kind != TYPE_MATRIX)
        return type_vector(types, scalar, is_element && type_width(type) < 3 ? 4 : type_width(type));
    uint32_t rows = type->element->count;
    return type_matrix(types, scalar, type->count, rows == 2 && (is_element || p->is_for_opengl) ? 4 : rows);
}

static const Type *stored_type(Placement *p, const Type *type) {
    return store_as(p, type, false);
}

// ---- Layout

static const char *path_of(Arena *arena, const IrInst *value) {
    if (value->op == OP_GLOBAL) return value->global->name->text;
    if (value->name && !(value->op == OP_LOAD && is_host_global(value->operands[0]))) return value->name->text;
    if (value->op == OP_LOAD || is_pin(value->op)) return path_of(arena, value->operands[0]);
    if (value->op != OP_EXTRACT || !ir_is_constant(value->operands[1])) return "value";
    const Type *whole = value->operands[0]->type;
    const char *owner = path_of(arena, value->operands[0]);
    uint32_t index = (uint32_t)value->operands[1]->constant->integer;
    if (whole->kind == TYPE_STRUCT) return text_format(arena, "%s.%s", owner, whole->members[index].name->text);
    if (whole->kind == TYPE_VECTOR) return text_format(arena, "%s.%c", owner, "xyzw"[index & 3]);
    return text_format(arena, "%s.%u", owner, index);
}

static const Atom *member_name(Placement *p, const IrInst *value, Map *uses) {
    const char *path = path_of(&p->arena, value);
    char *name = arena_copy(&p->arena, path, strlen(path) + 1);
    for (char *dot = name; (dot = strchr(dot, '.'));) *dot = '_';
    const Atom *atom = intern_text(p->context, name);
    uint64_t earlier = map_slot(&p->arena, uses, key_of(atom))->number++;
    return earlier ? intern_text(p->context, text_format(&p->arena, "%s_%u", name, (uint32_t)earlier + 1)) : atom;
}

typedef enum { SHAPE_WHOLE_ROWS, SHAPE_THREE, SHAPE_TWO, SHAPE_ONE, SHAPE_COUNT } Shape;

static Shape shape_of(const Type *stored) {
    if (stored->align == 16) return stored->size == 12 ? SHAPE_THREE : SHAPE_WHOLE_ROWS;
    return stored->align == 8 ? SHAPE_TWO : SHAPE_ONE;
}

uint64_t block_size(const Boundary *boundary) {
    uint64_t bytes[SHAPE_COUNT] = {0};
    for (uint32_t i = 0; i < boundary->candidates.count; i++) {
        if (!boundary->candidates.items[i]->crosses) continue;
        const Type *stored = stored_type(boundary->placement, boundary->candidates.items[i]->node->inst->type);
        bytes[shape_of(stored)] += stored->size;
    }
    uint64_t gaps = bytes[SHAPE_THREE] / 3, scalars = bytes[SHAPE_ONE] > gaps ? bytes[SHAPE_ONE] : gaps;
    return (bytes[SHAPE_WHOLE_ROWS] + bytes[SHAPE_THREE] + bytes[SHAPE_TWO] + scalars + 15) & ~(uint64_t)15;
}

// The most aligned come first, and a scalar follows each vec3.
static void order_members(Placement *p, CpuValues *values) {
    CpuValues shapes[SHAPE_COUNT] = {0};
    for (uint32_t i = 0; i < values->members.count; i++) {
        CpuValues *same = &shapes[shape_of(stored_type(p, values->members.items[i].value->type))];
        vec_push(&p->arena, &same->members, values->members.items[i]);
    }
    uint32_t count = 0, scalars = 0;
    for (uint32_t shape = 0; shape < SHAPE_COUNT; shape++) {
        for (uint32_t i = shape == SHAPE_ONE ? scalars : 0; i < shapes[shape].members.count; i++) {
            values->members.items[count++] = shapes[shape].members.items[i];
            if (shape == SHAPE_THREE && scalars < shapes[SHAPE_ONE].members.count)
                values->members.items[count++] = shapes[SHAPE_ONE].members.items[scalars++];
        }
    }
}

void return_members(Placement *p, CpuValues *values, IrBuilder *section) {
    order_members(p, values);
    uint32_t count = values->members.count;
    Member *members = arena_array(&p->arena, Member, count);
    IrInst **parts = arena_array(&p->arena, IrInst *, count);
    Map uses = {0};
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = values->members.items[i].value;
        members[i] = (Member){.name = member_name(p, parts[i], &uses), .type = parts[i]->type, .span = parts[i]->span};
    }
    const Type *result = type_struct(p->module->types, intern_text(p->context, "Uniforms"), members, count);
    IrInst *whole = ir_construct(section, result, parts, count);
    section->function->result = result;
    ir_emit(section, OP_RETURN, NULL, &whole, 1);
}

// ---- The block

static uint32_t next_free_binding(const IrModule *module) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const IrGlobal *global = module->globals.items[i];
        if (space_is_bound(global->space) && global->group == 0 && global->binding >= next) next = global->binding + 1;
    }
    return next;
}

static IrGlobal *new_block(Placement *p) {
    IrModule *module = p->module;
    uint32_t binding = next_free_binding(module);
    IrGlobal *block = ir_global_new(module, intern_text(p->context, "uniforms"), module->span, SPACE_UNIFORM,
                                    ACCESS_READ, stored_struct(p, module->cpu_section->result));
    block->binding = binding;
    block->visibility = module->kind == PROGRAM_RENDER    ? STAGE_RENDER
                        : module->kind == PROGRAM_COMPUTE ? STAGE_COMPUTE
                                                          : STAGE_NONE;
    return block;
}

static bool check_size(Placement *p, const Type *block) {
    uint32_t limit = p->is_for_opengl ? OPENGL_BLOCK_SIZE : WEBGPU_BLOCK_SIZE;
    if (block->size <= limit) return true;
    const Member *largest = block->members;
    for (uint32_t i = 1; i < block->count; i++)
        if (block->members[i].type->size > largest->type->size) largest = &block->members[i];
    Diagnostic *error = report_error(p->context, largest->span,
                                     "the host values take %u bytes, and a uniform block holds %u", block->size, limit);
    add_help(p->context, error, "keep this one in a storage buffer");
    return false;
}

static bool is_countable(Placement *p, const IrInst *value, Span span) {
    if (type_held(value->type)->scalar_count < TOO_MANY_SCALARS) return true;
    Diagnostic *error = report_error(p->context, span, "this holds %d numbers or more, too many to read for each draw",
                                     TOO_MANY_SCALARS);
    add_help(p->context, error, "keep it in a storage buffer");
    return false;
}

static bool check_cpu_values(Placement *p) {
    FOR_EACH_INST (inst, p->module->cpu_section) {
        for (uint32_t i = 0; i < inst->count; i++)
            if (!is_countable(p, inst->operands[i], inst->span.start ? inst->span : p->module->span)) return false;
    }
    return true;
}

static void explain_block(Placement *p, const Type *block) {
    Explanation *explanation = p->explanation;
    explanation->uniform_bytes = block->size;
    for (uint32_t i = 0; i < block->count; i++) {
        const char *offset = text_format(&p->context->arena, "offset %u", block->members[i].offset);
        const Member *member = &p->module->cpu_section->result->members[i];
        vec_push(&p->context->arena, &explanation->uniforms, (ExplainedCrossing){member->name, member->type, offset});
    }
}

bool stage_read_uniforms(Placement *p, const CpuValues *values) {
    IrGlobal *block = p->module->uniform_block = new_block(p);
    if (!check_size(p, block->type) || !check_cpu_values(p)) return false;
    if (p->explanation) explain_block(p, block->type);
    read_from_block(p, values);
    return true;
}
