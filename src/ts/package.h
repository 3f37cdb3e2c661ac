// The tables that map a name to a path: `exports` and `imports` in package.json, by Node's rules, and tsconfig's
// `paths`.
#ifndef TS_PACKAGE_H
#define TS_PACKAGE_H

#include "ts/ast.h"

// `name` or `@scope/name`. Empty if the specifier starts with neither, as a URL such as `node:fs` does not.
Str package_name(const char *specifier);

// Those that hold: a list that ends with NULL, and the project's own.
typedef struct {
    const char *const *usual;
    const Node *custom;
} Conditions;

// Each gives NULL when the table forbids the name, has no entry for it, or has one that Node calls invalid.

// `subpath` is empty, or starts with `/`. The target starts with `./`.
const char *exported_path(Arena *arena, const Node *exports, const char *subpath, Conditions conditions);

// `name` starts with `#`. The target starts with `./`, or names a package.
const char *imported_path(Arena *arena, const Node *imports, const char *name, Conditions conditions);

// The entry of a table that fits a name, and the text that its `*` stands for.
typedef struct {
    const Node *target; // NULL when there is none
    Str wildcard;       // with no data for an exact key
} Match;

Match match_alias(const Node *paths, const char *name);
const char *fill_wildcard(Arena *arena, const char *target, Str wildcard);

#endif
