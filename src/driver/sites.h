// The part of tc_bundle that runs the compiler.
#ifndef DRIVER_SITES_H
#define DRIVER_SITES_H

#include "bundle/link/link.h"

// Finds the project's sites, and gives each a table of shaders or a reason why it is left to TypeGPU.
void compile_sites(Link *link, bool raises);

#endif
