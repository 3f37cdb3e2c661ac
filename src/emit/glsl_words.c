// Buffers that are declared as plain words. A pointer into one is an offset, and values are put together and taken
// apart by helper functions, one for each type.
#include "emit/glsl.h"

static const IrGlobal *global_of(const IrInst *pointer) {
    const IrInst *root = ir_root((IrInst *)pointer);
    return root->op == OP_GLOBAL ? root->global : NULL;
}

bool glsl_is_in_words(const Glsl *e, const IrInst *pointer) {
    const IrGlobal *global = pointer->type->kind == TYPE_POINTER ? global_of(pointer) : NULL;
    return global && e->globals[global->id].shape == SHAPE_WORDS;
}

// Writes the terms that vary, each with its `+`, and gives the rest. Counts in words.
static uint32_t write_varying_offset(Glsl *e, const IrInst *pointer) {
    if (pointer->op != OP_ACCESS) return 0;
    const IrInst *index = pointer->operands[1];
    const Type *whole = pointer->operands[0]->type->element;
    uint32_t offset = write_varying_offset(e, pointer->operands[0]);
    if (whole->kind == TYPE_STRUCT) return offset + whole->members[index->constant->integer].offset / 4;
    if (ir_is_constant(index)) return offset + (uint32_t)index->constant->integer * (type_stride(whole) / 4);
    write_text(&e->writer, "int(");
    glsl_expression(e, index);
    write_text(&e->writer, text_format(e->arena, ") * %u + ", type_stride(whole) / 4));
    return offset;
}

static void write_offset(Glsl *e, const IrInst *pointer) {
    write_integer(&e->writer, write_varying_offset(e, pointer));
}

void glsl_word_place(Glsl *e, const IrInst *pointer) {
    write_symbol(&e->writer, e->globals[global_of(pointer)->id].symbol);
    write_text(&e->writer, "[");
    write_offset(e, pointer);
    write_text(&e->writer, "]");
}

// A helper `T load(int a)` or `void store(int a, T r)`.
typedef struct {
    const IrGlobal *global;
    bool stores;
} Mover;

static Declared *mover_of(Glsl *e, Mover mover, const Type *type) {
    const char *wish = mover.stores ? "store" : "load";
    const char *key = text_format(e->arena, "%s %u %u", wish, mover.global->id, type->id);
    return glsl_declared(e, intern_text(e->module->context, key), wish);
}

static void write_word(Glsl *e, const IrGlobal *global) {
    write_symbol(&e->writer, e->globals[global->id].symbol);
    glsl_letters(e, global->space == SPACE_UNIFORM ? "[a >> 2][a & 3]" : "[a]");
}

static void write_scalar_load(Glsl *e, const IrGlobal *global, TypeKind kind) {
    glsl_letters(e, kind == TYPE_F32 ? "\nr = uintBitsToFloat(" : kind == TYPE_I32 ? "\nr = int(" : "\nr = (");
    write_word(e, global);
    glsl_letters(e, ");");
}

static void write_scalar_store(Glsl *e, const IrGlobal *global, TypeKind kind) {
    write_text(&e->writer, "\n");
    write_word(e, global);
    glsl_letters(e, kind == TYPE_F32 ? " = floatBitsToUint(r);" : " = uint(r);");
}

static void write_part(Glsl *e, const Type *type, uint32_t index) {
    glsl_letters(e, type->kind == TYPE_STRUCT ? "r." : "r[i]");
    if (type->kind == TYPE_STRUCT) write_symbol(&e->writer, &glsl_struct(e, type)->members[index]);
}

static void write_part_move(Glsl *e, Mover mover, const Type *type, uint32_t index) {
    bool is_struct = type->kind == TYPE_STRUCT;
    glsl_letters(e, is_struct ? "\n" : text_format(e->arena, "\nfor (int i = 0; i < %u; i++) ", type->count));
    if (!mover.stores) write_part(e, type, index);
    write_text(&e->writer, mover.stores ? "" : " = ");
    write_symbol(&e->writer, mover_of(e, mover, type_part(type, index))->symbol);
    glsl_letters(e, is_struct ? "(a + " : "(a + i * ");
    write_integer(&e->writer, (is_struct ? type->members[index].offset : type_stride(type)) / 4);
    write_text(&e->writer, mover.stores ? ", " : "");
    if (mover.stores) write_part(e, type, index);
    write_text(&e->writer, ");");
}

static void open_load(Glsl *e, const Type *type, Symbol *name) {
    glsl_open_helper(e, type, name);
    glsl_letters(e, "int a)");
    write_open_brace(&e->writer);
    write_text(&e->writer, "\n");
    glsl_type(e, type);
    glsl_letters(e, " r;");
}

static void open_store(Glsl *e, const Type *type, Symbol *name) {
    glsl_open_helper(e, type_scalar(e->types, TYPE_VOID), name);
    glsl_letters(e, "int a, ");
    glsl_type(e, type);
    glsl_letters(e, " r)");
    write_open_brace(&e->writer);
}

static void need_mover(Glsl *e, Mover mover, const Type *type) {
    if (!glsl_is_first_need(e, mover_of(e, mover, type))) return;
    uint32_t parts = type->kind == TYPE_STRUCT ? type->count : !type_is_scalar(type);
    for (uint32_t i = 0; i < parts; i++) need_mover(e, mover, type_part(type, i));
    glsl_need_type(e, type);
    (mover.stores ? open_store : open_load)(e, type, mover_of(e, mover, type)->symbol);
    if (!parts) (mover.stores ? write_scalar_store : write_scalar_load)(e, mover.global, type->kind);
    for (uint32_t i = 0; i < parts; i++) write_part_move(e, mover, type, i);
    if (!mover.stores) glsl_letters(e, "\nreturn r;");
    glsl_close_helper(e);
}

void glsl_need_word_access(Glsl *e, const IrInst *inst) {
    if ((inst->op != OP_LOAD && inst->op != OP_STORE) || !glsl_is_in_words(e, inst->operands[0])) return;
    need_mover(e, (Mover){global_of(inst->operands[0]), inst->op == OP_STORE}, inst->operands[0]->type->element);
}

static void write_array_length(Glsl *e, const IrInst *pointer) {
    write_text(&e->writer, "uint((");
    write_symbol(&e->writer, e->globals[global_of(pointer)->id].symbol);
    write_text(&e->writer, ".length() - ");
    write_offset(e, pointer);
    write_text(&e->writer, text_format(e->arena, ") / %u)", type_stride(pointer->type->element) / 4));
}

void glsl_word_access(Glsl *e, const IrInst *inst) {
    const IrInst *pointer = inst->operands[0];
    if (inst->op == OP_ARRAY_LENGTH) {
        write_array_length(e, pointer);
        return;
    }
    write_symbol(&e->writer,
                 mover_of(e, (Mover){global_of(pointer), inst->op == OP_STORE}, pointer->type->element)->symbol);
    write_text(&e->writer, "(");
    write_offset(e, pointer);
    if (inst->op == OP_STORE) {
        write_text(&e->writer, ", ");
        glsl_expression(e, inst->operands[1]);
    }
    write_text(&e->writer, ")");
}
