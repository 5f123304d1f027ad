/* The families that AuditAI knows, and the built-in engine behind each. */
#pragma once

#include <stdbool.h>

struct family {
    const char *name;
    const char *engine;
    bool is_llm;
    bool always_counts; /* in the denominator of confidence, whether it ran or not */
    bool abstains;      /* looks for nothing, so its silence is no vote */
};

/* Ends with a NULL name. */
extern const struct family families[];

bool family_is_llm(const char *name);
bool family_always_counts(const char *name);
bool family_abstains(const char *name);
