// Stage placement: the passes that decide what runs on the CPU, per vertex and per fragment.
//
// Each has the same shape. It finds what the values of a function depend on (graph.h), chooses the values that cross
// from an earlier stage, copies the code that computes them into that stage (slice.h), and reads them from there.
// What that leaves unused is for the optimiser to drop. driver/placement.c orders them.
#ifndef STAGE_STAGE_H
#define STAGE_STAGE_H

#include "ir/explanation.h"

typedef struct FunctionSummary FunctionSummary;
typedef struct CpuValues CpuValues;

typedef struct {
    IrModule *module;
    Context *context;
    Arena arena; // for the passes' own tables; free it at the end
    bool raises;
    bool is_for_webgl, is_for_opengl;
    Explanation *explanation; // or NULL

    IrFunction *render;            // a renderFn, until it is split
    IrFunction *vertex, *fragment; // the pair to place; a depth-only draw has no fragment stage
    bool reads_uniforms;           // every host value is a uniform, as in a renderFn, and not only those under `cpu`
    bool owns_varyings;            // placement made some, so there is no author's layout to keep

    IrFunctions functions;      // the reachable ones, callees first, as of the last stage_summarize
    FunctionSummary *summaries; // by IrFunction.id
    Map convergent_locations;   // plus one: the varyings that are equal at all of a primitive's vertices
    Map tables;                 // from the load of a table that the CPU fills to the variable that takes its place
    Map call_savings, stored_structs, locals;
} Placement;

// ---- summary.c

void stage_summarize(Placement *p);

// These look into callees.
bool stage_has_pins(const Placement *p, const IrFunction *function);
bool stage_reads_host(const Placement *p, const IrFunction *function);

// ---- calls.c

// For opt_inline: whether a call's inside bears on what a renderFn means, and whether it holds a pin.
bool stage_call_spans_stages(void *placement, const IrInst *call);
bool stage_call_has_pins(void *placement, const IrInst *call);

// These put calls into a set, and give true if there is one: those with work inside that can rise, and those that
// keep a value from an earlier stage: from being folded, or from the CPU, by a loop that may be seen to end once
// inlined.
bool stage_find_rising_calls(Placement *p, IrFunction *function, Map *calls);
bool stage_find_blocking_calls(Placement *p, IrFunction *function, Map *calls);

// ---- separate.c

// Makes fields and elements values of their own, and leaves vectors whole.
void stage_separate_parts(Placement *p, IrFunction *function);

// ---- unroll.c

// Unrolls the outermost counted loops in which something must or can change stage. True if there was one.
bool stage_unroll_loops(Placement *p, IrFunction *function);

// ---- returns.c, conflicts.c, split.c and pins.c, in turn. Those that give a boolean report their errors.

// Makes one return of several if they disagree about the vertex outputs, and then gives true.
bool stage_settle_returns(Placement *p);
bool stage_check_cpu_pins(Placement *p, IrFunction *function);
bool stage_split_render_function(Placement *p);
void stage_remove_pins(Placement *p);

// ---- clip.c

void stage_mask_clip_distances(Placement *p);
void stage_discard_clipped(Placement *p);

// ---- varyings.c, raise_vertex.c and pack.c

// Sets `vertex` and `fragment`, if the module is a pipeline whose stages fit each other.
void stage_find_pair(Placement *p);
void stage_drop_unread_varyings(Placement *p);
void stage_find_convergent_varyings(Placement *p);
bool stage_raise_to_vertex(Placement *p); // true if anything rose
bool stage_pack_varyings(Placement *p);

// ---- tables.c

// Gives the functions that now have copies: variables that are never written, for the optimiser to promote.
IrFunctions stage_copy_tables(Placement *p);

// ---- raise_cpu.c, uniforms.c and holes.c

// Makes the CPU section, or gives NULL if it would be empty. The shaders stay as they are until stage_read_uniforms,
// so that the section's calls can be inlined in between.
CpuValues *stage_raise_to_cpu(Placement *p);
bool stage_read_uniforms(Placement *p, const CpuValues *values);

// Turns the host values that shaders still read into overrides. False, with an error, if they are too many.
bool stage_make_holes(Placement *p);

// ---- locals.c and lines.c. These do nothing without an explanation.

void stage_list_locals(Placement *p);
void stage_follow_variables(Placement *p, IrFunction *function); // before they are promoted
void stage_settle_locals(Placement *p);
void stage_explain_lines(Placement *p); // after that

#endif
