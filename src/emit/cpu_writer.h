// What the files of the CPU section share.
#ifndef EMIT_CPU_WRITER_H
#define EMIT_CPU_WRITER_H

#include "emit/cpu.h"
#include "ir/constant.h"

// Where a value is, or what a pointer points to.
typedef struct {
    uint32_t word;
    const char *offset;       // to add to it at run time, or NULL
    const Constant *constant; // instead of words, unless NULL
    bool is_set;
} CpuPlace;

typedef struct {
    const IrModule *module;
    const CpuLanguage *language;
    Arena *arena;
    CpuPlace *places;   // by id
    bool *is_jumped_to; // by label
    Map shared;         // the first word of each input and table, plus one
    CpuCode code;
    Buffer out, tables;
    uint32_t indent;
    const Atom *name; // for the next line's comment
} CpuWriter;

PRINTF_LIKE(2) void cpu_line(CpuWriter *w, const char *format, ...);

// ---- cpu_data.c

uint32_t cpu_allocate(CpuWriter *w, uint32_t words);

// The words that an instruction writes its value to.
uint32_t cpu_home(CpuWriter *w, const IrInst *inst);

// The first of the words that hold a value.
uint32_t cpu_word_of(CpuWriter *w, const IrInst *value);

// One scalar of a scalar, a vector or a matrix, through that view. A scalar serves for every index.
const char *cpu_scalar(CpuWriter *w, const IrInst *value, uint32_t index, char view);

const char *cpu_literal(CpuWriter *w, const Constant *scalar, char view);

// Any instruction but a region or a terminator.
void cpu_write_data(CpuWriter *w, const IrInst *inst);

// Gives a region's results or a block's parameters their values.
void cpu_pass_values(CpuWriter *w, const IrInsts *receivers, IrInst *const *values);

// For the value that the section returns: before anything is written, and at its end.
void cpu_offer_homes_in_block(CpuWriter *w, const IrInst *whole);
void cpu_write_return(CpuWriter *w, const IrInst *whole);

// ---- cpu_op.c

// An operator, a conversion or a builtin.
void cpu_write_op(CpuWriter *w, const IrInst *inst);

#endif
