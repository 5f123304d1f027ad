/* A target as the queries that stand for it. */
#pragma once

#include "rag/query.h"
#include "solidity/target.h"

/* A function of an audited source or, when `function` is NULL, all that lies outside them. */
struct excerpt {
    const struct source *source;
    const struct span *function;
};

/* A list of struct excerpt. A function without a body does nothing, and is left out. */
GArray *excerpts_of(const struct target *target);

struct query *excerpt_query(const struct excerpt *excerpt);

/* A `location` for a record, or NULL outside functions. */
cJSON *excerpt_location(const struct excerpt *excerpt);
