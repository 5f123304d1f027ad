/* The remappings that Foundry infers from where the Solidity files of a library lie. */
#pragma once

#include <glib.h>

/* Adds to a list of struct remapping one for the library at `path`, and one for each library that
 * is nested in it. Several may have one prefix. */
void infer_remappings(const char *path, GPtrArray *remappings);
