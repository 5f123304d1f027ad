/* Refuses a wrong command line now, rather than after the audit. */
#pragma once

#include "supervisor/command_line.h"

/* Has each stage check the options and settings that concern it, and exits if one objects. */
void preflight(const struct command_line *line, const GPtrArray *engines);

/* Whether a key or the address of an LLM endpoint is set. Asking lib/llm would make every run load
 * libcurl. */
bool preflight_has_endpoint(void);
