// Uniform and storage buffers, whose bytes must lie where WGSL puts them.
//
// std430 agrees with WGSL unless a struct has explicit sizes or alignments. std140 also rounds every struct, array
// element and matrix column up to 16 bytes. A buffer on which they disagree is declared as plain words
// (glsl_words.c).
#include "emit/glsl.h"

typedef struct {
    uint32_t size, align;
    bool agrees; // on every offset inside
} Layout;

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
        whole = (Layout){offset + member.size, larger(member.align, whole.align),
                         member.agrees && offset == type->members[i].offset};
    }
    whole.size = round_up(whole.size, whole.align);
    return whole;
}

static Layout layout_of(Rules *rules, const Type *type) {
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_MATRIX) {
        Layout element = layout_of(rules, type->element);
        uint32_t align = round_up(element.align, rules->least_align), stride = round_up(element.size, align);
        return (Layout){stride * type->count, align, element.agrees && stride == type_stride(type)};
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
    if (!is_uniform) write_text(&e->writer, e->has_op[OP_STORAGE_BARRIER] ? "coherent buffer " : "buffer ");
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
