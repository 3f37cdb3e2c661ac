// The output of `tercet explain`, for one program.
#ifndef EMIT_EXPLAIN_H
#define EMIT_EXPLAIN_H

#include "ir/explanation.h"

// The source with each line's stage in the margin, then the uniforms and the varyings.
void explain_as_text(const IrModule *module, const Explanation *explanation, Buffer *out);

// One element of the list "programs".
void explain_as_json(const IrModule *module, const Explanation *explanation, Buffer *out);

#endif
