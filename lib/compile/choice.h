/* Which compilers to try on a root, and in what order. */
#pragma once

#include "compile/plan.h"

/* Gives each root its compilers, or else a problem. Roots share a compiler where they can. */
void plan_compilers(const GPtrArray *roots, const struct target *target);

/* The EVM version that the project wants for a root with its first compiler, or NULL. */
const char *root_evm_version(const struct root *root);
