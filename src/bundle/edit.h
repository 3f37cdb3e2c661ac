// Changes to one file's text, which give the new text and its source map.
//
// Edits may come in any order, and nest by their spans: two spans are apart, or one holds the other. Of two with the
// same span, the earlier is the outer. An insertion lies outside the edits that start or end at its position.
#ifndef BUNDLE_EDIT_H
#define BUNDLE_EDIT_H

#include "base/context.h"

typedef struct Edit Edit;

// Start with `{context, source}`. Texts are not copied.
typedef struct {
    Context *context;
    const Source *source;
    Vec(Edit *) list;
} Edits;

typedef struct {
    Str code;
    Str mappings; // that field of a version 3 source map with one source
} Edited;

void edit_insert(Edits *edits, uint32_t position, const char *text);
void edit_wrap(Edits *edits, Span span, const char *before, const char *after);

// The edits inside the span go with its text.
void edit_replace(Edits *edits, Span span, const char *text);

// Inserts the span's text, as edited, at a position outside it, and leaves `remainder` in its place.
void edit_move(Edits *edits, Span span, uint32_t position, const char *remainder);

uint64_t edits_hash(const Edits *edits); // of the file's text and of the edits so far
Edited edits_apply(Edits *edits);

#endif
