/* The output formats. Each render_FORMAT appends the whole report to `out`. */
#pragma once

#include "report/report.h"

/* How a terminal wants its text. Zeroed for a file or a pipe, whose lines are never wrapped. */
struct screen {
    bool colour;
    int columns;
};

enum format {
    FORMAT_UNKNOWN = -1,
    FORMAT_TEXT,
    FORMAT_NDJSON,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
    FORMAT_SARIF,
    FORMAT_CSV,
    FORMAT_SUMMARY,
    FORMAT_HTML,
};

#define FORMAT_NAMES "text, ndjson, json, markdown, sarif, html, csv or summary"

enum format format_named(const char *name);

/* The format that a file's ending implies; text if none, or if the path is NULL. It is unknown if
 * the ending names a kind of document that we do not write. */
enum format format_of_path(const char *path);

/* Whether it is meant for people who did not run the audit. */
bool format_is_for_others(enum format format);

GString *render(const struct report *report, enum format format, struct screen screen);
