// The part of the writer that chooses names.
#ifndef EMIT_NAMES_H
#define EMIT_NAMES_H

#include "emit/writer.h"

// Names every symbol that is mentioned.
void choose_names(Writer *w);

#endif
