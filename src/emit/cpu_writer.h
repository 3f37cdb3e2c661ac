// What cpu.c and cpu_op.c share.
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
uint32_t cpu_allocate(CpuWriter *w, uint32_t words);

// The words that an instruction writes its value to.
uint32_t cpu_home(CpuWriter *w, const IrInst *inst);

// The first of the words that hold a value.
uint32_t cpu_word_of(CpuWriter *w, const IrInst *value);

// One scalar of a scalar, a vector or a matrix, through that view. A scalar serves for every index.
const char *cpu_scalar(CpuWriter *w, const IrInst *value, uint32_t index, char view);

// An operator, a conversion or a builtin.
void cpu_write_op(CpuWriter *w, const IrInst *inst);

#endif
