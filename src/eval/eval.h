// The partial evaluator: syntax trees to IR, one program for each root.
#ifndef EVAL_EVAL_H
#define EVAL_EVAL_H

#include "eval/trace.h"
#include "ts/loader.h"

// A call that makes a pipeline or resolves WGSL. It has no programs if it never runs, or is WebGPU's own.
typedef struct {
    const Node *call;
    const Atom *name;
    uint32_t first_program, program_count;
    bool is_doubtful; // nothing shows whether it is TypeGPU's
} EvalSite;

typedef Vec(EvalSite) EvalSites;

typedef struct EvalSharing EvalSharing;

typedef struct {
    const char *entry;     // only the root or top-level GPU function of this name; NULL for all roots
    bool marks_locals;     // with OP_LOCAL, for `explain`
    bool warns_typegpu;    // where TypeGPU 0.12 computes something else
    bool *needs_whole_app; // optional: set if files that share no import with these could change the programs
    EvalSharing *sharing;  // optional

    // For a bundler. With `sites` to fill in, only those are compiled, and each program is traced.
    EvalSites *sites;
    const Map *public_modules; // whose exports code outside the project may call
} EvalOptions;

typedef Vec(const Trace *) Traces;

typedef struct {
    const Atom *wish;     // its module's name, before that was made unique
    bool is_unused_entry; // an exported entry function that no pipeline has
    Span span;
    IrModule *module;                            // NULL when the root failed
    uint32_t first_diagnostic, diagnostic_count; // its own, among the context's
    Traces traces;                               // one for each way in which the app comes to this program
} EvalProgram;

typedef Vec(EvalProgram) EvalPrograms;

// For a caller that hands finished programs to other threads. The evaluator does not look at their modules again.
struct EvalSharing {
    void (*take)(void *user, const EvalPrograms *programs, bool are_all); // before each root, and after the last
    void *user;
    uint32_t type_count; // set by the caller: types with a lower id are being read
    bool is_spoilt;      // one of those had to be renamed and was not, so the programs are of no use
};

// Compiles the roots in the inputs and in the project files that they import. Reports an `entry` that names nothing.
EvalPrograms eval_programs(Types *types, Loader *loader, Module *const *inputs, uint32_t count, EvalOptions options);

// Whether the call is spelt as one that makes a pipeline, whatever its receiver.
bool makes_pipeline(const Node *call);

#endif
