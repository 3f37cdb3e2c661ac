// Compiles a project's finished roots on other threads while the evaluator goes on to the next.
#ifndef DRIVER_OVERLAP_H
#define DRIVER_OVERLAP_H

#include "driver/compile.h"
#include "eval/eval.h"

typedef struct {
    EvalSharing sharing; // for the evaluator
    Request *request;
    uint32_t seen_count;     // of the evaluator's programs
    Vec(IrModule *) waiting; // for enough company to be worth a job
    uint64_t waiting_weight;
    Map compiled; // from a module that was given to a job, to its Compiled
} Overlap;

// NULL when the options give no threads, or need all the roots before any is compiled.
Overlap *overlap_new(Request *request);

// Once all is evaluated. False if the evaluator had to change what a job was reading, so that all must be done again.
bool overlap_finish(Overlap *overlap);

// What became of the module, until the request's parts are freed; NULL if it is untouched.
const Compiled *overlap_result(const Overlap *overlap, const IrModule *module);

#endif
