// Uniform and storage buffers, whose bytes must lie where WGSL puts them.
//
// std430 agrees with WGSL unless a struct has explicit sizes or alignments. std140 also rounds every struct, array
// element and matrix column up to 16 bytes. A buffer on which they disagree is declared as plain words, and its
// values are put together and taken apart by helper functions, one for each type.
#include "emit/glsl.h"

typedef struct {
    uint32_t size, align;
    bool agrees; // on every offset inside
} Layout;

static uint32_t stride_of(const Type *type) {
    return round_up(type->element->size, type->element->align);
}

typedef struct {
    Arena *arena;
    uint32_t least_align; // 16 for std140
    Map structs;          // to their layouts
} Rules;

static Layout layout_of(Rules *rules, const Type *type);

static Layout lay_out_struct(Rules *rules, const Type *type) {
    Layout whole = {0, rules->least_align, true};
    for (uint32_t i = 0; i < type->count && whole.agrees; i++) {
        Layout member = layout_of(rules, type->members[i].type);
        uint32_t offset = round_up(whole.size, member.align);
        whole = (Layout){offset + member.size, member.align > whole.align ? member.align : whole.align,
                         member.agrees && offset == type->members[i].offset};
    }
    whole.size = round_up(whole.size, whole.align);
    return whole;
}

static Layout layout_of(Rules *rules, const Type *type) {
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_MATRIX) {
        Layout element = layout_of(rules, type->element);
        uint32_t align = round_up(element.align, rules->least_align), stride = round_up(element.size, align);
        return (Layout){stride * type->count, align, element.agrees && stride == stride_of(type)};
    }
    if (type->kind != TYPE_STRUCT) return (Layout){type->size, type->align, true};
    const Layout *known = map_get(&rules->structs, type);
    if (known) return *known;
    Layout layout = lay_out_struct(rules, type);
    map_put(rules->arena, &rules->structs, type, arena_copy(rules->arena, &layout, sizeof layout));
    return layout;
}

GlobalShape glsl_buffer_shape(const Glsl *e, const IrGlobal *global) {
    Rules rules = {e->arena, global->space == SPACE_UNIFORM ? 16 : 4, {0}};
    if (!layout_of(&rules, global->type).agrees) return SHAPE_WORDS;
    return global->type->kind == TYPE_STRUCT && !e->globals[global->id].is_used_whole ? SHAPE_MEMBERS : SHAPE_PLAIN;
}

static const Type *declared_type(Glsl *e, const IrGlobal *global) {
    const Type *word = type_scalar(e->types, TYPE_U32);
    if (e->globals[global->id].shape != SHAPE_WORDS) return global->type;
    if (global->space == SPACE_STORAGE) return type_array(e->types, word, 0);
    return type_array(e->types, type_vector(e->types, word, 4), round_up(global->type->size, 16) / 16);
}

static void write_block_head(Glsl *e, const IrGlobal *global) {
    bool is_uniform = global->space == SPACE_UNIFORM;
    Symbol *name =
        glsl_declared(e, global, text_format(e->arena, "%sBlock", global->name ? global->name->text : ""))->symbol;
    uint32_t index = glsl_slot(
        e, (GlSlot){.kind = is_uniform ? SLOT_UNIFORM_BUFFER : SLOT_STORAGE_BUFFER, .resource = global}, name);
    glsl_start_declaration(e, global->span, true);
    write_text(&e->writer, is_uniform ? "layout(std140" : "layout(std430");
    if (!e->is_es) write_text(&e->writer, text_format(e->arena, ", binding = %u", index));
    write_text(&e->writer, is_uniform ? ") uniform " : global->access & ACCESS_WRITE ? ") " : ") readonly ");
    if (!is_uniform)
        write_text(&e->writer, glsl_has_op(e, OP_STORAGE_BARRIER, OP_STORAGE_BARRIER) ? "coherent buffer " : "buffer ");
    write_symbol(&e->writer, name);
}

void glsl_block(Glsl *e, const IrGlobal *global) {
    const GlslGlobal *known = &e->globals[global->id];
    const Type *type = declared_type(e, global);
    for (uint32_t i = 0; i < (known->shape == SHAPE_MEMBERS ? type->count : 1); i++)
        glsl_need_type(e, known->shape == SHAPE_MEMBERS ? type->members[i].type : type);
    write_block_head(e, global);
    writer_note_origin(&e->writer, known->symbol, NULL, global->name, global->span);
    if (known->shape == SHAPE_MEMBERS) {
        glsl_members(e, type);
        write_text(&e->writer, " ");
        write_symbol(&e->writer, known->symbol);
    } else {
        write_open_brace(&e->writer);
        write_text(&e->writer, "\n");
        glsl_typed_name(e, type, known->symbol);
        write_text(&e->writer, ";");
        write_close_brace(&e->writer);
    }
    write_text(&e->writer, ";");
}

// ---- Buffers of words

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
    if (ir_is_constant(index)) return offset + (uint32_t)index->constant->integer * (stride_of(whole) / 4);
    write_text(&e->writer, "int(");
    glsl_expression(e, index);
    write_text(&e->writer, text_format(e->arena, ") * %u + ", stride_of(whole) / 4));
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

static void write_scalar_move(Glsl *e, Mover mover, TypeKind kind) {
    if (!mover.stores)
        glsl_letters(e, kind == TYPE_F32 ? "\nr = uintBitsToFloat(" : kind == TYPE_I32 ? "\nr = int(" : "\nr = (");
    write_text(&e->writer, mover.stores ? "\n" : "");
    write_symbol(&e->writer, e->globals[mover.global->id].symbol);
    glsl_letters(e, mover.global->space == SPACE_UNIFORM ? "[a >> 2][a & 3]" : "[a]");
    glsl_letters(e, !mover.stores ? ");" : kind == TYPE_F32 ? " = floatBitsToUint(r);" : " = uint(r);");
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
    write_integer(&e->writer, (is_struct ? type->members[index].offset : stride_of(type)) / 4);
    write_text(&e->writer, mover.stores ? ", " : "");
    if (mover.stores) write_part(e, type, index);
    write_text(&e->writer, ");");
}

static void need_mover(Glsl *e, Mover mover, const Type *type) {
    if (!glsl_is_first_need(e, mover_of(e, mover, type))) return;
    uint32_t parts = type->kind == TYPE_STRUCT ? type->count : !type_is_scalar(type);
    for (uint32_t i = 0; i < parts; i++) need_mover(e, mover, type_part(type, i));
    glsl_need_type(e, type);
    glsl_open_helper(e, mover.stores ? type_scalar(e->types, TYPE_VOID) : type, mover_of(e, mover, type)->symbol);
    glsl_letters(e, mover.stores ? "int a, " : "int a)");
    if (!mover.stores) write_open_brace(&e->writer);
    write_text(&e->writer, mover.stores ? "" : "\n");
    glsl_type(e, type);
    glsl_letters(e, mover.stores ? " r)" : " r;");
    if (mover.stores) write_open_brace(&e->writer);
    if (!parts) write_scalar_move(e, mover, type->kind);
    for (uint32_t i = 0; i < parts; i++) write_part_move(e, mover, type, i);
    glsl_letters(e, mover.stores ? "" : "\nreturn r;");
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
    write_text(&e->writer, text_format(e->arena, ") / %u)", stride_of(pointer->type->element) / 4));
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
