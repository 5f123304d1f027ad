/* The source lines that go with a finding. */
#pragma once

#include "report/report.h"

struct excerpt_line {
    int number;
    char *text;  /* printable, without tabs or the common indent, and cut if very long */
    bool marked; /* an engine points at it */
    bool after_gap;
};

/* Of struct excerpt_line: the lines that engines point at, with `context` more on each side,
 * and those of the evidence. Empty when the file is not at hand. */
GPtrArray *excerpt_of(const struct entry *entry, int context);

/* The finding's own line, trimmed and printable, or NULL. */
char *excerpt_first_line(const struct entry *entry);
