// `--depfile`: what was made from what, as a rule that Make, Ninja and CMake read.
#ifndef CLI_DEPFILE_H
#define CLI_DEPFILE_H

#include "reader.h"

void depfile_add_target(Bytes *rule, const char *path);

// Ends the rule with the files that were read.
void depfile_add_sources(Bytes *rule, const Reader *reader);

#endif
