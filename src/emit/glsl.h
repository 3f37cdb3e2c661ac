// What the files of the GLSL emitter share.
#ifndef EMIT_GLSL_H
#define EMIT_GLSL_H

#include "emit/opengl.h"
#include "emit/reach.h"
#include "emit/shape.h"
#include "emit/writer.h"
#include "ir/constant.h"

// C's order of precedence, tightest first.
typedef enum {
    BINDS_PRIMARY,
    BINDS_UNARY,
    BINDS_PRODUCT,
    BINDS_SUM,
    BINDS_SHIFT,
    BINDS_ORDER,
    BINDS_EQUALITY,
    BINDS_AND,
    BINDS_XOR,
    BINDS_OR,
    BINDS_AND_ALSO,
    BINDS_OR_ELSE,
    BINDS_CHOICE,
} Binds;

// How an op is written. With no pattern, it is the op table's sign or function. In a pattern:
//
//   #0  an operand     %0  the same, in parentheses if `binds` needs them     #s  the combined sampler
//   $0  an operand's type     $T  the result's     $F $I $U  float, int or uint, as wide as the first operand
//   $N  that width
//
// A pattern mentions each operand once. One that has a `return` is the body of a helper function, whose parameters
// are `a`, `b`, `c` and `d`, and whose other variables are single letters too.
typedef struct {
    const char *pattern;
    Binds binds;
} Spelling;

// Something at module scope. All stages share one writer, so that it has the same name in each, as linking needs.
typedef struct {
    Symbol *symbol;
    Symbol *members;
    uint32_t declared_in; // the number of the last shader that declared it
} Declared;

typedef enum {
    SHAPE_PLAIN,   // a variable, or a block's only member
    SHAPE_MEMBERS, // a block with its struct's members
    SHAPE_WORDS,   // a block of 32-bit words, because GLSL would lay its type out differently
} GlobalShape;

typedef struct {
    Symbol *symbol;
    GlobalShape shape;
    bool is_used_whole;
} GlslGlobal;

typedef struct GlslLoop GlslLoop;

typedef struct {
    Writer writer;
    Arena *arena;
    IrModule *module;
    Types *types;
    GlProgram *program;
    bool minifies, is_es;
    bool has_failed;
    Map refusals;
    Map declared;               // by what `glsl_declared` is given
    Symbol **functions;         // by id
    GlslGlobal *globals;        // by id
    Vec(Symbol *) slot_symbols; // beside program->slots
    Map slot_indices;           // by symbol, plus one
    uint32_t texture_units;
    bool last_stood_apart;
    uint32_t copied_statements;

    // The shader that is being written
    uint32_t shader_number; // from 1
    Declarations reached;
    bool has_op[OP_COUNT];
    bool has_main;
    Symbol *discarded; // the flag that stands for `discard` until the shader ends, or NULL

    // The function or helper that is being written
    const IrFunction *function;
    Plan plan;
    Symbol **locals; // by id
    Symbol *letters['z' - 'a' + 1];
    const GlslLoop *loop;
} Glsl;

// glsl_reserved.c
bool glsl_is_reserved(const Atom *name);

// glsl_check.c
void glsl_refuse(Glsl *e, Span span, const char *what, bool desktop_has_it);
void glsl_check_shader(Glsl *e, const IrFunction *entry_point);

// glsl_type.c
uint32_t glsl_array_length(const Type *array); // 0 if it is runtime-sized
void glsl_need_type(Glsl *e, const Type *type);
void glsl_need_constant(Glsl *e, const Constant *constant);
void glsl_type(Glsl *e, const Type *type);
void glsl_typed_name(Glsl *e, const Type *type, Symbol *name);
Declared *glsl_struct(Glsl *e, const Type *type);
void glsl_members(Glsl *e, const Type *type); // with the braces
bool glsl_is_large_zero(const Constant *constant);
void glsl_literal(Glsl *e, const Constant *constant);  // a constant expression
void glsl_constant(Glsl *e, const Constant *constant); // inside a function

// glsl_op.c
void glsl_take_apart(Glsl *e, IrFunction *function); // the ops that no expression of GLSL can stand for
Spelling glsl_spelling(Glsl *e, const IrInst *inst);

// glsl_texture.c
int glsl_texture_operand(const IrInst *inst); // or -1
const char *glsl_texture_pattern(Glsl *e, const IrInst *inst);
void glsl_need_sampler(Glsl *e, const IrInst *inst);
void glsl_sampler(Glsl *e, const IrInst *inst);

// glsl_buffer.c
GlobalShape glsl_buffer_shape(const Glsl *e, const IrGlobal *global);
void glsl_block(Glsl *e, const IrGlobal *global);

// glsl_words.c
bool glsl_is_in_words(const Glsl *e, const IrInst *pointer);
void glsl_need_word_access(Glsl *e, const IrInst *inst);
void glsl_word_access(Glsl *e, const IrInst *inst); // a load, a store or an array's length
void glsl_word_place(Glsl *e, const IrInst *pointer);

// glsl_expression.c
void glsl_open_letters(Glsl *e);              // a scope for new single-letter variables
void glsl_letters(Glsl *e, const char *text); // a part of a helper
void glsl_need_helper(Glsl *e, const IrInst *inst);
void glsl_expression(Glsl *e, const IrInst *value);
void glsl_operand(Glsl *e, const IrInst *value, Binds loosest);
void glsl_operation(Glsl *e, const IrInst *inst); // the instruction itself, even if it has a name
void glsl_condition(Glsl *e, Condition condition, Binds loosest);

// glsl_statement.c
Symbol *glsl_new_local(Glsl *e, const IrInst *value);
void glsl_statements(Glsl *e, const IrInst *first, const IrInst *end); // `end` is NULL for the end of the block

// glsl_entry.c
bool glsl_has_builtin(const IrIo *io, bool is_output, bool is_es);
void glsl_interface(Glsl *e, const IrFunction *entry_point);           // which is NULL for a library
const Constant *glsl_cleared_by_main(Glsl *e, const IrGlobal *global); // with this zero; or NULL
void glsl_entry_prologue(Glsl *e);
void glsl_entry_outputs(Glsl *e, const IrInst *exit);

// glsl_function.c
void glsl_function(Glsl *e, IrFunction *function);

// glsl_declaration.c
Declared *glsl_declared(Glsl *e, const void *key, const char *wish);
bool glsl_is_first_need(const Glsl *e, Declared *declared); // in this shader
void glsl_start_declaration(Glsl *e, Span span, bool stands_apart);
void glsl_open_helper(Glsl *e, const Type *result, Symbol *name); // up to its `(`
void glsl_close_helper(Glsl *e);
uint32_t glsl_slot(Glsl *e, GlSlot slot, Symbol *name); // gives its index
void glsl_variable(Glsl *e, const IrGlobal *global);    // any but a buffer or a handle

#endif
