/* Runs engines at the same time over the same targets, and writes what they say, line by line. */
#pragma once

#include <glib.h>

/* `commands` are shell commands. Each ends with a status for every target, whatever it does. */
void fan_out(const GPtrArray *targets, const GPtrArray *commands);
