/* Which commit was audited. */
#pragma once

#include <glib.h>

/* Gives each target record that lies in a git checkout, and names no `commit` yet, that of HEAD.
 * `uncommitted` lists the audited files that differ from it. */
void revision_stamp(const GPtrArray *records);
