/* Drops the paths of a command line that would have a file reported twice. */
#pragma once

#include "solidity/target.h"

/* `paths` without those whose files another of them audits too: a second name for one file, or a
 * file beside its folder. The strings stay the caller's. */
GPtrArray *paths_without_repeats(char **paths, const struct choices *choices);
