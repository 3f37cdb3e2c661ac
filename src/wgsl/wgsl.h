// WGSL text to IR. Each function reports its errors, and then gives false or NULL.
#ifndef WGSL_WGSL_H
#define WGSL_WGSL_H

#include "ir/builder.h"

// What a name that the text does not declare stands for. At most one field is set.
typedef struct {
    const Type *type;
    IrFunction *function;
    IrInst *value;     // a global's or a constant's; a constant may be abstract
    void *container;   // has members of its own, as `layout` and `layout.$` have in `layout.$.boids`
    const Atom *words; // WGSL text to read in the name's place
    bool has_failed;   // the lookup reported an error
    // Optional, beside a struct `type` that an entry point may take or give: one for each member, of which those
    // that are neither a builtin nor a location have no type.
    const IrIo *member_ios;
} WgslExternal;

typedef struct {
    Str text;
    Span span;     // of the text in its file
    bool is_exact; // the file holds this very text there

    // Asked for each free name, before WGSL's own, with a NULL container; may call this front end again. Optional.
    WgslExternal (*look_up)(void *user, void *container, const Atom *name, Span span);
    void *user;

    // Unless it is exact, what in the file gave each byte, and then the end. Without them, a position is the whole
    // span.
    const Span *places;
} WgslText;

// The text of a JavaScript string that stands at `span`. It is exact if the file spells it with no escape.
WgslText wgsl_text_at(const Context *context, Str text, Span span);

// Module-scope declarations: a file, a `resolve` template or a `declare`. Entry points and overrides keep their
// names; if there is no entry point, every function is exported under its name. What is declared is entered in
// `declared` (optional), from atom to WgslExternal *. Each `const` is also a global, which nothing need use and whose
// type may be abstract, so that it can be kept.
bool wgsl_read_module(IrModule *module, const WgslText *text, Map *declared);

// For a module that is one file, read without error: sets `is_unfilterable` on its samplers and textures.
void wgsl_infer_filtering(IrModule *module);

// A TypeGPU function: `[fn NAME](a[: T], …) [-> T] { … }`. Types left out come from the shell's.
IrFunction *wgsl_read_function(IrModule *module, const WgslText *text, const Type *const *parameters, uint32_t count,
                               const Type *result);

// The body of a TypeGPU entry function, `{ … }`, as an ordinary function with these parameters. The members of the
// first may be named on their own.
IrFunction *wgsl_read_body(IrModule *module, const WgslText *text, const Member *parameters, uint32_t count,
                           const Type *result);

// One expression, built at the cursor and converted to `type`.
IrInst *wgsl_read_expression(IrBuilder *b, const WgslText *text, const Type *type);

#endif
