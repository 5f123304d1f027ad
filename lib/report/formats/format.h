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
    FORMAT_HTML,
};

enum format format_named(const char *name);

/* The format that a file's ending implies; text if none, or if the path is NULL. */
enum format format_of_path(const char *path);

GString *render(const struct report *report, enum format format, struct screen screen);
