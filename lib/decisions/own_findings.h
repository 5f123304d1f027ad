/* An auditor's own findings, written in Markdown as auditai-findings(5) describes. */
#pragma once

#include "consensus/identity.h"

/* The findings of a file, or of all the Markdown files in a folder, in a list that owns them.
 * Each has an `id`, a `title`, and its Markdown body as `description`. Their code is looked for in
 * the targets among `records`, which may be empty. One that cannot be placed is told on stderr, has
 * `unlocated` with the reason, and lies at its own heading.
 * Fails only if something cannot be read, or if there is no finding at all. */
GPtrArray *own_findings_read(const char *path, const GPtrArray *records, GError **error);
