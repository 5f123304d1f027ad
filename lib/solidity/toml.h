/* As much of TOML as a foundry.toml needs. What cannot be understood is passed over. */
#pragma once

#include <glib.h>

/* From each dotted key, such as "profile.default.libs", to a GPtrArray of its values as strings:
 * one for a scalar, and any number for an array. */
GHashTable *toml_parse(const char *text);
