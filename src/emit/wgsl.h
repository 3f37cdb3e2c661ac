// What the files of the WGSL emitter share.
#ifndef EMIT_WGSL_H
#define EMIT_WGSL_H

#include "emit/literal.h"
#include "emit/reach.h"
#include "emit/shape.h"
#include "emit/writer.h"

// Constants are concrete in the IR. This says how much of a constant's type its literal must spell.
typedef enum {
    TYPING_GIVEN,    // the context converts it: `1` will do for any number
    TYPING_DEFAULT,  // it becomes concrete on its own: `1`, `1u`, `.5`
    TYPING_CONCRETE, // it takes part in a const-expression, which must not be evaluated abstractly: `1i`, `.5f`
} Typing;

typedef enum {
    EXTENSION_F16,
    EXTENSION_SUBGROUPS,
    EXTENSION_CLIP_DISTANCES,
    EXTENSION_DUAL_SOURCE_BLENDING,
    EXTENSION_PRIMITIVE_INDEX,
    EXTENSION_COUNT
} Extension;

typedef struct {
    const Type *type;
    Symbol *name;
    Symbol *inferred; // `vec3` for `vec3f`, or `array`
    Symbol *members;
    const IrIos *fields; // the inputs or outputs that this struct carries, or NULL
    bool holds_varyings;
} TypeSymbols;

// A `let` or `var` that is in scope, and can hold something else once its value is no longer needed.
typedef struct {
    const Type *type;
    Symbol *symbol;
    uint32_t free_from;
    uint32_t keyword; // the offset of its `let` or `var` in the text
} Reusable;

typedef struct {
    Symbol *symbol;
    Symbol *member; // for an input that is read from a struct
} Local;

typedef struct {
    const Constant *constant;
    const Constant *scalars[MOST_SCALARS];
    double magnitudes[MOST_SCALARS];
    Decimal multiples[MOST_SCALARS];
    Decimal factor; // zero when none helps
    uint32_t count;
} ScaledMatrix;

// The function or initializer that is being written.
typedef struct {
    Plan plan;
    Symbol *symbol;
    Local *locals; // by id
    const TypeSymbols *outputs;
    Vec(Reusable) reusables;
    uint32_t first_reusable; // those before it are out of reach
    uint32_t loop_depth;
} Body;

typedef struct {
    Writer writer;
    Arena *arena;
    IrModule *module;
    Types *types;
    bool minifies;
    Declarations declarations;
    Symbol **functions, **globals; // by id
    Symbol *builtins[OP_COUNT];
    Map type_symbols;
    Vec(TypeSymbols *) plain_types; // those that an alias could stand for
    Vec(TypeSymbols *) inferred_arrays;
    Map shared_constants; // to their symbols
    Vec(const Constant *) shared_in_order;
    const Constant *declared_constant; // the shared one that is being spelled out
    ScaledMatrix last_matrix;
    Map input_structs, output_structs; // by function
    bool last_stood_apart;
    uint32_t extensions; // a bit for each
    Body *body;
} Wgsl;

// wgsl_feature.c
void wgsl_note_io(Wgsl *e, const IrIo *io);
void wgsl_note_global(Wgsl *e, const IrGlobal *global);
Str wgsl_directives(Wgsl *e); // once all else is written

// wgsl_layout.c
void wgsl_warn_of_uniform_layouts(const IrModule *module, const IrGlobals *globals);

// wgsl_type.c
TypeSymbols *wgsl_type_symbols(Wgsl *e, const Type *type);
void wgsl_word(Wgsl *e, const char *predeclared);
void wgsl_attribute(Wgsl *e, const char *opening, uint32_t number);
void wgsl_type(Wgsl *e, const Type *type);
void wgsl_constructor(Wgsl *e, const Type *type, bool is_inferred);
void wgsl_address_space(Wgsl *e, Space space, Access access);
void wgsl_struct(Wgsl *e, const Type *type);
void wgsl_aliases(Wgsl *e);

// wgsl_literal.c
void wgsl_constant(Wgsl *e, const Constant *constant, Typing typing);

// wgsl_scaled.c
const ScaledMatrix *wgsl_scaled_matrix(Wgsl *e, const Constant *constant); // NULL unless it is written as a product
void wgsl_scaled(Wgsl *e, const ScaledMatrix *matrix);

// wgsl_shared.c
void wgsl_shared_constants(Wgsl *e); // chooses and declares them

// wgsl_expression.c
void wgsl_expression(Wgsl *e, const IrInst *value, Typing typing);
void wgsl_operation(Wgsl *e, const IrInst *inst); // the instruction itself, even if it has a name
void wgsl_condition(Wgsl *e, Condition condition);
void wgsl_conjunct(Wgsl *e, Condition condition); // an operand of `&&`
void wgsl_place(Wgsl *e, const IrInst *pointer);
void wgsl_arguments(Wgsl *e, const IrInst *inst, bool is_tall);
void wgsl_initializer(Wgsl *e, const IrFunction *initializer, Typing typing);
void wgsl_array_length(Wgsl *e, const IrGlobal *count);

// wgsl_statement.c
void wgsl_statements(Wgsl *e, const IrInst *first, const IrInst *end); // `end` is NULL for the end of the block

// wgsl_local.c
Symbol *wgsl_new_local(Wgsl *e, const IrInst *value);
void wgsl_declaration(Wgsl *e, const IrInst *inst);
bool wgsl_takes_over(Wgsl *e, const IrInst *inst); // true if it needs no text: it copies a variable that ends here
void wgsl_update(Wgsl *e, const Type *type, Update update); // what follows the place in an assignment

// wgsl_entry.c
void wgsl_entry_head(Wgsl *e, const IrFunction *function);
void wgsl_static_uses(Wgsl *e, IrFunction *function);
void wgsl_io_attributes(Wgsl *e, const IrIo *io, bool is_varying);

const Atom *wgsl_io_name(Wgsl *e, const IrIo *io);

// wgsl_result.c
void wgsl_declare_builtin_results(Wgsl *e);

// wgsl_io.c
void wgsl_choose_io_structs(Wgsl *e);                // a return of a whole struct is left with that one operand
int wgsl_find_io(const IrIos *list, const IrIo *io); // or -1
bool wgsl_input_stays(const Wgsl *e, const IrEntry *entry, uint32_t index); // even when nothing reads it
Interpolation wgsl_interpolation(const IrIo *io);

// wgsl.c
void wgsl_start_declaration(Wgsl *e, Span span, bool stands_apart);
void wgsl_function_name(Wgsl *e, const IrFunction *function);
void wgsl_parameter(Wgsl *e, const IrInst *parameter);

#endif
