/* What a client's report and the summary for a pull request share. */
#pragma once

#include "report/report.h"

/* The counts, and what is missing from the audit. */
void markdown_verdict(GString *out, const struct report *report);

/* A row for each entry until it has taken `bytes`, and then the number of the rest. */
void markdown_table(GString *out, const struct report *report, const GPtrArray *entries,
                    size_t bytes);
