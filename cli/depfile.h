// `--depfile`: what was made from what, as a rule that Make, Ninja and CMake read.
#ifndef CLI_DEPFILE_H
#define CLI_DEPFILE_H

#include "tercet.h"
#include "text.h"

void depfile_add_target(Bytes *rule, const char *path);

// Ends the rule with the files that the result was made from.
void depfile_add_sources(Bytes *rule, const tc_result *result);

#endif
