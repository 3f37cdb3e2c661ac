// What the parts of opt_fold share.
#ifndef OPT_FOLDER_H
#define OPT_FOLDER_H

#include "opt/pass.h"

// Estimates, which only decide what is worth doing.
typedef struct {
    uint32_t all;
    uint32_t whole; // not to take a part out
} Uses;

typedef struct {
    Pass pass;
    bool keeps_names;
    bool has_missed_uses; // a loop's parameter was replaced after its uses were walked
    Vec(Uses) uses;       // by id
} Folder;

// The pointer is good until the next call.
Uses *uses_of(Folder *f, const IrInst *value);

static inline bool can_look_through(const Folder *f, const IrInst *value) {
    return !f->keeps_names || !value->name;
}

// Each gives a simpler value that equals the instruction's, built before it if need be; or NULL.
IrInst *simplify_arithmetic(Folder *f, IrInst *inst);
IrInst *simplify_parts(Folder *f, IrInst *inst); // a construct, an extract, an insert or a swizzle

#endif
