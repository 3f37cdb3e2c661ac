// Source files, laid end to end in one 32-bit space so that a position also says which file it is in.
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/text.h"

// Positions start at 1; a zeroed Span is "nowhere".
typedef struct {
    uint32_t start, end;
} Span;

// So that a lexer may load several bytes at once.
enum { SOURCE_PADDING = 16 };

typedef Vec(uint32_t) Offsets;

typedef struct {
    const char *path;
    Str text;                              // UTF-8 with no byte order mark, followed by SOURCE_PADDING NULs
    uint32_t base;                         // the position of text.data[0]
    Offsets line_starts;                   // filled on first use
    Offsets milestones, milestone_columns; // along long lines, so that no column is counted from afar
} Source;

typedef struct {
    Arena *arena;
    Vec(Source *) files;
} Sources;

typedef struct {
    const Source *source;  // NULL for "nowhere"
    uint32_t line, column; // from 1; columns count UTF-16 units, as editors do
    Str line_text;
    uint32_t line_offset; // of the position within line_text, in bytes
} Location;

// Copies the bytes. UTF-16 is converted.
const Source *sources_add(Sources *sources, const char *path, Str bytes);
const Source *sources_find(const Sources *sources, uint32_t position);
Location sources_locate(Sources *sources, uint32_t position);
void sources_index_lines(Sources *sources); // after which locating changes nothing
Str sources_text(const Sources *sources, Span span);

#endif
