/* Names for files that do not depend on where the project, or the user, happens to be. */
#pragma once

#include "solidity/target.h"

/* The name of a file within the project of the path `target`: the same in every checkout, from
 * every working directory. The caller frees it. */
char *project_relative_path(const char *target, const char *file);

/* As project_relative_path, but from the top of the repository, which in a monorepo lies higher. */
char *repository_relative_path(const char *target, const char *file);
