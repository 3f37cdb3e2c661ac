// What the parts of the WGSL front end share.
//
// There is no syntax tree: tokens become IR in one walk, once module.c has put the declarations in order. An error
// moves the cursor to the end and mutes later ones, and what failed gives a harmless value or type, so a caller looks
// at `has_failed` only where going on would do damage.
#ifndef WGSL_READER_H
#define WGSL_READER_H

#include "base/diagnostic.h"
#include "ir/limits.h"
#include "wgsl/token.h"

// When an expression is evaluated. The later of two phases is the larger.
typedef enum { PHASE_CONSTANT, PHASE_OVERRIDE, PHASE_RUN_TIME } Phase;

typedef enum {
    TERM_VALUE,
    TERM_REFERENCE, // .inst is the pointer, and .type what it points to
    TERM_TYPE,
    TERM_FUNCTION,
    TERM_WORD, // a name that nothing declares: an enumerant, or a mistake
} TermKind;

// What an expression or a name stands for.
typedef struct {
    union {
        IrInst *inst;
        IrFunction *function;
        const Atom *word;
    };
    const Type *type;
    Span span;
    uint8_t kind, phase;
    uint8_t swizzle_count, swizzle[4]; // a reference to two or more of a vector's components
} Term;

typedef struct Symbol Symbol;

struct Symbol {
    const Atom *name;
    Term term; // with the span of the name
    Symbol *shadowed;
    Declaration *declaration; // NULL inside a function
    uint32_t serial;          // in order of declaration
    bool is_bypassed;         // by a `continue`, so that the continuing block may not use it
};

typedef struct {
    Declaration *declaration;
    Span span;
} Use;

// Tokens to read. Those before the cursor are spent.
typedef struct {
    Token *first, *cursor, *end;
} Stretch;

// A module-scope declaration, or an external.
struct Declaration {
    Symbol symbol;
    TokenKind keyword;
    Stretch tokens; // of a function whose header has been read, the body
    Vec(Use) uses;  // for a function, those in its body
    const Declaration *last_user;
    uint32_t visit, next_use; // for walks of the graph of uses
    bool is_open, must_be_used;
    Vec(Member) parameters; // a function's, as written
    const Type *result;
};

typedef Vec(Declaration *) Declarations;
typedef struct Breakable Breakable;

typedef enum {
    EXTENSION_NONE,
    EXTENSION_F16,
    EXTENSION_CLIP_DISTANCES,
    EXTENSION_DUAL_SOURCE_BLENDING,
    EXTENSION_SUBGROUPS,
    EXTENSION_PRIMITIVE_INDEX,
} Extension;

typedef struct {
    Context *context;
    Types *types;
    IrModule *module;
    const WgslText *text;
    Arena arena; // of its own, since the host's `look_up` runs in the middle of everything

    Stretch tokens;
    Token last;       // the TOKEN_END that an error leaves the cursor at
    uint32_t read_to; // the end of the last token that was taken
    bool has_failed;
    Diagnostic *error; // the latest, unless it was muted

    Map symbols;                   // by name
    Vec(Symbol *) visible;         // outermost first, hidden ones too
    uint32_t serial, scope_serial; // the next symbol's, and the first of the innermost scope
    uint32_t extensions;           // a bit for each that is enabled
    Map member_ios;                // from a struct to an IrIo for each member, with no type where it has no attribute
    Map named_arrays;              // from a constant to the module-scope `const` that holds it
    Map override_ids;
    uint32_t visit;
    uint32_t pasted_tokens, early_values, walked_declarations; // so far, since each has a limit

    IrBuilder b;
    IrFunction nowhere;   // takes the code of a value that stands by mistake where a type should
    Declaration *current; // the function whose body is being read, if it is declared in a module
    const Type *result;   // its result as written
    IrInst *inputs;       // a TypeGPU entry function's `in`, or NULL
    Breakable *breakable;
    Vec(Term) arguments; // a stack
    IrInsts operands;    // for the instruction about to be built
    uint32_t depth;      // of expressions and statements
    bool is_skipped;     // in an operand that a constant `&&` or `||` does not evaluate
} Reader;

// ---- reader.c: errors, the cursor and scopes

// False if the text has no tokens, because of an error. Either way the reader must be closed.
bool wgsl_open(Reader *r, IrModule *module, const WgslText *text);
void wgsl_close(Reader *r);

PRINTF_LIKE(3) Term wgsl_fail(Reader *r, Span span, const char *format, ...);
Term wgsl_stop(Reader *r, Span span);                     // after an error that was reported elsewhere
Term wgsl_refuse(Reader *r, Span span, const char *what); // valid WGSL that is not built
Term wgsl_expected(Reader *r, const char *what);
void wgsl_help(Reader *r, const char *help);
void wgsl_note(Reader *r, Span span, const char *message);
void wgsl_suggest(Reader *r, const Suggestion *suggestion);

// WGSL promises 127 levels of braces. Each `else if` is a level too.
enum { DEEPEST_NESTING = 200 };

void wgsl_too_deep(Reader *r);

// Counts a level of nesting, or fails. The caller lowers `depth` again either way.
static inline bool descend(Reader *r) {
    if (++r->depth > DEEPEST_NESTING) wgsl_too_deep(r);
    return r->depth <= DEEPEST_NESTING;
}

static inline bool at(const Reader *r, TokenKind kind) {
    return r->tokens.cursor->kind == kind;
}

static inline Span here(const Reader *r) {
    return span_of(r->tokens.cursor);
}

static inline void advance(Reader *r) {
    if (at(r, TOKEN_END)) return;
    r->read_to = here(r).end;
    r->tokens.cursor++;
}

static inline bool accept(Reader *r, TokenKind kind) {
    if (!at(r, kind)) return false;
    advance(r);
    return true;
}

void wgsl_missing(Reader *r, TokenKind kind);

static inline void expect(Reader *r, TokenKind kind) {
    if (!accept(r, kind)) wgsl_missing(r, kind);
}

// After an item of a list: takes the comma or the closing token, and says whether another item follows.
static inline bool list_goes_on(Reader *r, TokenKind closing) {
    if (accept(r, TOKEN_COMMA)) return !accept(r, closing);
    expect(r, closing);
    return false;
}

// The same for a list of known length, which close_list ends.
static inline bool has_another(Reader *r, TokenKind closing) {
    return accept(r, TOKEN_COMMA) && !at(r, closing);
}

static inline void close_list(Reader *r, TokenKind closing) {
    accept(r, TOKEN_COMMA);
    expect(r, closing);
}

static inline Span span_from(const Reader *r, Span start) {
    return (Span){start.start, r->read_to < start.end ? start.end : r->read_to};
}

static inline const char *type_name(const Reader *r, const Type *type) {
    return type_text(r->context, type);
}

static inline const Type *scalar_type(const Reader *r, TypeKind kind) {
    return type_scalar(r->types, kind);
}

// The builder, about to build something for this span.
static inline IrBuilder *builder(Reader *r, Span span) {
    r->b.span = span;
    return &r->b;
}

const Atom *wgsl_read_word(Reader *r); // a name or a keyword, whose meaning depends on its place
const Atom *wgsl_read_new_name(Reader *r);
int wgsl_word_index(const Atom *word, const char *const *words, size_t count); // or -1

typedef struct {
    uint32_t visible_count, serial;
} Scope;

Scope wgsl_open_scope(Reader *r);
void wgsl_close_scope(Reader *r, Scope outer);
void wgsl_bind(Reader *r, Symbol *symbol);
void wgsl_declare_local(Reader *r, const Atom *name, Span span, Term term);

// Takes the name or external at the cursor. NULL when nothing declares it.
const Symbol *wgsl_take_symbol(Reader *r);

// ---- external.c

// If the cursor is at a name of the host's, replaces it with a TOKEN_EXTERNAL or with its words.
void wgsl_ask_host(Reader *r);

static inline void settle_name(Reader *r) {
    if (r->text->look_up) wgsl_ask_host(r);
}

// ---- term.c: conversions and operations

static inline Term value_term(IrInst *inst, Phase phase, Span span) {
    return (Term){.inst = inst, .type = inst->type, .span = span, .phase = (uint8_t)phase};
}

static inline Term constant_term(const Constant *constant, Span span) {
    return value_term(constant_value(constant), PHASE_CONSTANT, span);
}

static inline Term reference_term(IrInst *pointer, Span span) {
    return (Term){
        .inst = pointer, .type = pointer->type->element, .span = span, .kind = TERM_REFERENCE, .phase = PHASE_RUN_TIME};
}

static inline Term type_term(const Type *type, Span span) {
    return (Term){.type = type, .span = span, .kind = TERM_TYPE};
}

Term wgsl_global_term(Reader *r, IrGlobal *global, Span span);
Term wgsl_misused(Reader *r, Term term, const char *wanted);
Term wgsl_load(Reader *r, Term term);

static inline Term value_of(Reader *r, Term term) {
    return term.kind == TERM_VALUE ? term : wgsl_load(r, term);
}

// These take values. A failed conversion still gives a value of the type.
Term wgsl_convert(Reader *r, Term value, const Type *type);
Term wgsl_concrete(Reader *r, Term value);
const Type *wgsl_common_type(Reader *r, const Type *a, const Type *b); // one of them: `a`, unless it converts to `b`
Phase wgsl_latest_phase(const Term *terms, uint32_t count);

static inline void convert_in_place(Reader *r, Term *value, const Type *type) {
    if (value->type != type) *value = wgsl_convert(r, *value, type);
}

// Builds or folds an op whose operands have the types that it wants.
Term wgsl_build(Reader *r, Op op, const Type *result, const Term *operands, uint32_t count, Span span);

// Calls an operator or a builtin. Converts the operands in place.
Term wgsl_apply(Reader *r, Op op, Term *operands, uint32_t count, Span span);

// ---- expression.c

Term wgsl_read_term(Reader *r);
Term wgsl_read_unary(Reader *r);

static inline Term read_value(Reader *r) {
    return value_of(r, wgsl_read_term(r));
}

// ---- access.c: after the `[` or the `.`

Term wgsl_read_index(Reader *r, Term whole);
Term wgsl_read_member(Reader *r, Term whole);

// ---- early.c

// An expression outside any function. Unless it is constant, `*code` is what computes it, for wgsl_initialize.
Term wgsl_read_early(Reader *r, Phase latest, IrFunction *code);
void wgsl_initialize(Reader *r, IrGlobal *global, Term value, const IrFunction *code);
Term wgsl_read_constant(Reader *r);

// A positive integer that may depend on overrides: a constant, which may be abstract, or an override.
Term wgsl_read_size(Reader *r);

// ---- call.c

// A name, with its template list and its arguments if it has them.
Term wgsl_read_named(Reader *r, bool is_statement);

// ---- specifier.c: types

// A predeclared type, or a family of them.
typedef struct {
    const char *name;
    TypeKind kind;
    TypeKind scalar; // void where a template list gives it
    uint8_t count, rows;
    TextureShape texture;
} Predeclared;

void wgsl_tag_types(Context *context);
const Predeclared *wgsl_predeclared(const Atom *name); // or NULL
void wgsl_offer_types(Suggestion *suggestion);

// The type that a predeclared name, just taken, makes with any template list at the cursor. NULL if it needs one.
const Type *wgsl_read_predeclared(Reader *r, const Predeclared *predeclared, Span span);
Term wgsl_read_type_term(Reader *r);
const Type *wgsl_read_type(Reader *r);
const Type *wgsl_as_type(Reader *r, Term term);
const Type *wgsl_checked_size(Reader *r, const Type *type, Span span);
Space wgsl_read_space(Reader *r);
Access wgsl_read_access(Reader *r, Space space); // the rest of a template list, where it may be given
void wgsl_check_storable(Reader *r, Space space, Access access, const Type *type, Span span);

// ---- attribute.c: attributes and directives

typedef enum {
    ATTRIBUTE_ALIGN,
    ATTRIBUTE_BINDING,
    ATTRIBUTE_BLEND_SRC,
    ATTRIBUTE_GROUP,
    ATTRIBUTE_ID,
    ATTRIBUTE_LOCATION,
    ATTRIBUTE_SIZE, // the last that holds one number
    ATTRIBUTE_BUILTIN,
    ATTRIBUTE_DIAGNOSTIC,
    ATTRIBUTE_INTERPOLATE,
    ATTRIBUTE_WORKGROUP_SIZE, // the last that has arguments
    ATTRIBUTE_INVARIANT,
    ATTRIBUTE_MUST_USE,
    ATTRIBUTE_VERTEX,
    ATTRIBUTE_FRAGMENT,
    ATTRIBUTE_COMPUTE,
    ATTRIBUTE_COUNT
} Attribute;

enum {
    IO_ATTRIBUTES =
        1 << ATTRIBUTE_BUILTIN | 1 << ATTRIBUTE_LOCATION | 1 << ATTRIBUTE_INTERPOLATE | 1 << ATTRIBUTE_INVARIANT,
    STAGE_ATTRIBUTES = 1 << ATTRIBUTE_VERTEX | 1 << ATTRIBUTE_FRAGMENT | 1 << ATTRIBUTE_COMPUTE,
};

typedef Vec(const char *) Filters;

typedef struct {
    uint32_t present; // a bit for each Attribute
    Span spans[ATTRIBUTE_COUNT];
    uint32_t numbers[ATTRIBUTE_SIZE + 1];
    const Atom *builtin;
    Interpolation interpolation;
    Sampling sampling;
    IrInst *workgroup_size[3];
    Filters filters;
} Attributes;

static inline bool has_attribute(const Attributes *attributes, Attribute attribute) {
    return attributes->present >> attribute & 1;
}

// Fails at any that is not among `allowed`, saying that it does not suit `place`.
void wgsl_read_attributes(Reader *r, Attributes *attributes, uint32_t allowed, const char *place);
void wgsl_allow_attributes(Reader *r, const Attributes *attributes, uint32_t allowed, const char *place);
void wgsl_read_statement_attributes(Reader *r);
void wgsl_read_directives(Reader *r);
void wgsl_need_extension(Reader *r, Extension extension, Span span);

// ---- entry.c: the inputs and outputs of entry points

// It has no type if the attributes make it neither a builtin nor a location.
IrIo wgsl_io(Reader *r, const Attributes *attributes, const Member *member);

// Locations differ in any struct, and builtins only where an entry point has them.
void wgsl_check_distinct(Reader *r, const IrIo *ios, uint32_t count, bool is_entry);

// Adds a parameter or a result to an entry point's inputs or outputs, taking a struct apart.
void wgsl_add_io(Reader *r, IrEntry *entry, bool is_output, const Attributes *attributes, const Member *member);
void wgsl_check_entry(Reader *r, const IrFunction *function);

// ---- simple.c: statements without their semicolon

void wgsl_read_update(Reader *r); // an assignment or a call
void wgsl_read_simple(Reader *r); // that, or a declaration

// ---- statement.c, declaration.c and function.c

// `{ … }`, in the scope that holds the parameters.
void wgsl_read_function_body(Reader *r);

// After the keyword. A `const` has the same form in and out of functions.
Term wgsl_read_const(Reader *r, const Atom **name);
void wgsl_read_assertion(Reader *r);
const Type *wgsl_read_annotation(Reader *r); // `: T`, or NULL
void wgsl_read_declaration(Reader *r, Declaration *declaration);

void wgsl_read_header(Reader *r, Declaration *declaration, const Attributes *attributes);
void wgsl_read_declared_body(Reader *r, Declaration *declaration);

// ---- aliasing.c

// The functions come callees first.
void wgsl_check_aliasing(Reader *r, const IrFunctions *functions);

#endif
