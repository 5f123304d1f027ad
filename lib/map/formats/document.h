/* The views as sections of tables, which text, Markdown and the page each set in their own way. */
#pragma once

#include "map/map.h"
#include "sys/arena.h"

enum cell_style {
    CELL_WORDS,
    CELL_PROSE, /* words, with `code in backquotes` */
    CELL_CODE,
    CELL_BRIEF, /* code that is never broken, such as a selector */
    CELL_NUMBER,
    CELL_CONTRACTS, /* labels, between commas */
};

struct column {
    const char *heading; /* NULL after the last */
    enum cell_style style;
    bool is_long; /* too much so to be set side by side in plain text; these come last */
};

struct row {
    const char **cells; /* printable, with one item a line */
    bool is_open;       /* it is an entry that outsiders can call */
};

struct table {
    const char *title;
    const struct column *columns;
    GPtrArray *rows; /* of struct row; never empty */
    bool is_detail;  /* the page folds it */
};

struct section {
    const struct mapped *contract; /* NULL for the overview */
    const char *title, *note;      /* printable; the note has one sentence a line */
    GPtrArray *tables;
};

/* Of struct section, the overview first. The arena owns all of it. */
GPtrArray *document_of(const struct map *map, unsigned views, struct arena *arena);

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses
#define FOR_EACH_COLUMN(index, table)                                                              \
    for (unsigned index = 0; (table)->columns[index].heading; index++)
// NOLINTEND(bugprone-macro-parentheses)
