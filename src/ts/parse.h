// One file's text to a module: the parser makes the tree, and the binder gives it parents, scopes and bindings.
#ifndef TS_PARSE_H
#define TS_PARSE_H

#include "ts/ast.h"

// What the modules of one compilation share. Start with ts_frontend.
typedef struct {
    Context *context;
    uint32_t node_count;
    Binding **visible; // by atom id, for the binder; all NULL between modules
    uint32_t visible_capacity;
} Frontend;

Frontend ts_frontend(Context *context);

// The path's extension picks the language, and an unknown one means TypeScript. Reports the first syntax error.
Module *ts_parse_module(Frontend *frontend, const Source *source);

// A module with only its `imports`, among which may be some that it does not have, and none of text.
Module *ts_outline_module(Frontend *frontend, const Source *source);

// A module whose default export is the source's text.
Module *ts_text_module(Frontend *frontend, const Source *source);

// JSON as tsconfig.json has it, with comments, trailing commas or no value at all, as literal nodes with no parents.
// NULL, with no diagnostic, if it is malformed.
const Node *ts_parse_settings(Context *context, const Source *source);

#endif
