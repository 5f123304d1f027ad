/* Whether an entry point admits a caller whom it used to refuse. */
#pragma once

#include "analysis/ir/ir.h"

struct widening {
    const struct node *lost;   /* a test that callers had to pass; NULL if none could get through */
    const struct node *gained; /* one that they may pass instead, or NULL */
};

/* The entries are two versions of one function. */
bool entry_has_widened(const struct entry *earlier, const struct entry *later,
                       struct widening *widening);
