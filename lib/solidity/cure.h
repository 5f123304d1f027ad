/* Tells from the state of a project why an import is missing, and what to do about it. */
#pragma once

#include "solidity/project.h"

/* Advice, such as "run `git submodule update --init --recursive` in vault". `home` is the folder
 * of the importing file. The caller frees the result. */
char *cure_for_import(const struct project *project, const struct folder *home, const char *import);
