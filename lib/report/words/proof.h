/* What running the code showed, in words that are safe for a terminal. */
#pragma once

#include "report/report.h"

struct balance {
    char *account, *asset, *before, *after;
};

struct reproduction {
    char *harm;             /* a sentence */
    GPtrArray *calls;       /* of sentences: "attacker calls `Bank.deposit()` with 1 ether" */
    GPtrArray *balances;    /* of struct balance */
    char *assumes;          /* this and the rest may be NULL */
    char *test;             /* a path */
    char *test_source;      /* with its lines and indents */
    const char *how_to_run; /* sentences to go with the source */
};

/* NULL unless the finding was reproduced. */
struct reproduction *reproduction_of(const struct entry *entry);

typedef struct reproduction Reproduction;
void reproduction_free(struct reproduction *reproduction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reproduction, reproduction_free)

/* "attacker: from 1 to 11 (ether)" */
char *say_balance(const struct balance *balance);

/* What became of an attempt that did not reproduce the finding, or NULL. */
char *say_attempt(const struct entry *entry);

/* Either of the two as plain text in lines, without the test's source; or NULL. */
char *say_proof(const struct entry *entry);
