/* The remappings that Foundry infers from where the Solidity files of a library lie. */
#pragma once

#include <glib.h>

/* Adds to a list of struct remapping one for the library at `path`, and one for each library that
 * is nested in it. Several may have one prefix. They last as long as the process, since each file
 * that the user names asks about the same libraries. A link is followed only if it stays within
 * `top`, or leads to a node_modules. */
void infer_remappings(const char *path, const char *top, GPtrArray *remappings);
