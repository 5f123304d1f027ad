/* Builds a world from the source alone, or from the user's set-up contract. */
#pragma once

#include "execution/world/world.h"

/* The same code and seed give the same world. Only a set-up contract can make it fail. */
struct world *world_build(const struct codebase *codebase, enum variant variant, guint32 seed,
                          GError **error);
