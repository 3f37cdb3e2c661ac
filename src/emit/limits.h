// How large a shader may be. docs/limits.md lists these with the other limits.
#ifndef EMIT_LIMITS_H
#define EMIT_LIMITS_H

#include "emit/reach.h"
#include "emit/writer.h"

enum { LONGEST_SHADER = 16 << 20 };

// Constants share their parts, so a small one may take gigabytes to spell. Whatever spells one stops at this.
static inline bool writer_is_full(const Writer *w) {
    return w->text.length + w->events.count > LONGEST_SHADER;
}

// Each reports an error and gives false if the shader is too large. The writer must have finished.
bool check_shader_length(const Writer *w, const IrModule *module);
bool check_wgsl_limits(const IrModule *module, const Declarations *declarations);

#endif
