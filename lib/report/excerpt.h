/* The source lines that go with a finding. */
#pragma once

#include "report/report.h"
#include "solidity/source.h"

struct excerpt_line {
    int number;
    char *text;  /* printable, without tabs or the common indent, and cut if very long */
    bool marked; /* an engine points at it */
    bool after_gap;
};

/* A file that the finding names, or NULL unless it is Solidity and belongs to the target. */
const struct source *excerpt_source(const struct report *report, const struct entry *entry,
                                    const char *file);

/* Of struct excerpt_line: the lines that engines point at, with `context` more on each side.
 * Empty when the file is not at hand. */
GPtrArray *excerpt_of(const struct report *report, const struct entry *entry, int context);

/* One line, trimmed and printable, or NULL. */
char *excerpt_line_at(const struct report *report, const struct entry *entry, const char *file,
                      int line);
