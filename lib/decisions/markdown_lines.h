/* What each line of a Markdown text is: just enough to tell headings from code. */
#pragma once

#include <glib.h>

enum line_kind {
    LINE_BLANK,
    LINE_TEXT,
    LINE_HEADING,
    LINE_RULE, /* a separator, or the underline of a heading */
    LINE_FENCE,
    LINE_CODE,
    LINE_FRONT_MATTER,
};

struct markdown_line {
    enum line_kind kind;
    const char *text;
    int level; /* of a heading, from 1 */
};

/* Of struct markdown_line, one for each of the NULL-terminated `texts`, which must outlive it. */
GArray *markdown_lines(char **texts);

/* The words of a heading, without its marks. The caller frees them. */
char *heading_words(const struct markdown_line *heading);
