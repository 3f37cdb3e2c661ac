// Writes a new text piece by piece, and beside it the mappings of a version 3 source map to the one old text.
#ifndef BUNDLE_SOURCE_MAP_H
#define BUNDLE_SOURCE_MAP_H

#include "base/source.h"

// From 0. Columns count UTF-16 units.
typedef struct {
    uint32_t line, column;
} MapPlace;

typedef struct {
    const Source *source;
    MapPlace *landmarks; // of evenly spaced bytes of the source, so that finding a place needs no search
    Buffer code, mappings;
    uint32_t column;      // where the code ends
    uint32_t last_column; // of the last mapping, since each is written as its difference from that
    MapPlace last_origin;
} MappedText;

MappedText mapped_text(Arena *arena, const Source *source);

// Each word and each sign maps to itself.
void mapped_copy(MappedText *out, Span span);

// All of the text maps to one position.
void mapped_write(MappedText *out, const char *text, uint32_t origin);

#endif
