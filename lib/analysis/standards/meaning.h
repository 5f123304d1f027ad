/* One row of the table of interfaces: a function of some protocol, and what it means. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum role {
#define ROLE(constant, word, needs) ROLE_##constant,
#include "analysis/standards/roles.def"
#undef ROLE
    ROLE_COUNT
};

/* What one argument or reply stands for. */
enum mark {
    MARK_NONE,
    MARK_FROM,
    MARK_TO,
    MARK_AMOUNT,
    MARK_TOKEN,
    MARK_ACCOUNT,
    MARK_BLOCK,
    MARK_LEAST,
    MARK_MOST,
    MARK_STOP,
    MARK_DEADLINE,

    MARK_REQUEST,
    MARK_WINDOW,
    MARK_ROUND,
    MARK_AGE,
    MARK_DIGEST,
    MARK_INITIATOR,
    MARK_PRICE, /* this and the rest are of replies */
    MARK_TIME,
    MARK_STARTED,
    MARK_RESERVE,
    MARK_COUNTER,
    MARK_COUNT
};

enum { PATTERN_LIMIT = 24 };

/* The arguments of a function, or its replies. */
struct pattern {
    unsigned count;
    bool is_open; /* more may follow */
    enum mark marks[PATTERN_LIMIT];
    const char *types[PATTERN_LIMIT]; /* interned; NULL stands for any */
};

struct meaning {
    bool roles[ROLE_COUNT];
    const char *name;     /* interned */
    const char *selector; /* eight hexadecimal digits, interned; or NULL */
    bool is_prefix;       /* the name may go on */
    struct pattern arguments, replies;
    unsigned rank; /* among all rows */
};

/* Reads the first two cells of a row. */
bool meaning_parse(const char *roles, const char *function, struct meaning *meaning,
                   GError **error);

bool pattern_admits(const struct pattern *pattern, unsigned count);

/* The first position that has the mark, or -1. */
int pattern_find(const struct pattern *pattern, enum mark mark);

bool pattern_has(const struct pattern *pattern, enum mark mark);
