// What WGSL allows as a name, for its reader and its emitter.
#ifndef IR_RESERVED_H
#define IR_RESERVED_H

#include "base/atom.h"

typedef enum { NOT_IN_NAMES, CONTINUES_NAMES, STARTS_NAMES } NameClass;

NameClass wgsl_name_class(uint32_t character);
bool is_wgsl_reserved(const Atom *name);

// Whether a declaration may have this name as it stands.
bool is_wgsl_name(const Atom *name);

#endif
