/* From the options that choose families to the commands for fan-out. */
#pragma once

#include "supervisor/command_line.h"

/* A new list of words. Dies on an unknown family, or if no engine is left. */
GPtrArray *choose_engines(const struct command_line *line);
