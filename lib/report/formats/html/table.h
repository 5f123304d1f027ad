/* The tables of findings, and the form that filters them. */
#pragma once

#include "report/report.h"

/* Each row leads to the article of the same index, from 1. */
void html_grid(GString *out, const struct report *report, const GPtrArray *entries);

/* Titles and places only. Nothing if there are no entries. */
void html_brief_table(GString *out, const struct report *report, const char *heading,
                      const GPtrArray *entries);
