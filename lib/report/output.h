/* Where a report goes: a file, replaced whole or not at all, or with a NULL path stdout. */
#pragma once

#include "report/formats/format.h"

/* Whether the path could be written now. Changes nothing. */
bool output_check(const char *path, GError **error);

/* Fails if the path is that of `work`, a file that the auditor wrote, or is Markdown in such a
 * folder. Either may be NULL. */
bool output_spares(const char *path, const char *work, GError **error);

bool output_write(const char *path, const GString *report, GError **error);

struct screen output_screen(const char *path);
