#include "consensus/family.h"

#include <string.h>

const struct family families[] = {
    {"slither", "run-slither", .always_counts = true},
    {"aderyn", "run-aderyn", .always_counts = true},
    {"rules", "run-rules"},
    {"fuzz", "run-fuzz"},
    {"mimo", "llm-analyze", .is_llm = true, .always_counts = true},
    {"ba", "llm-ba", .is_llm = true, .always_counts = true},
    {"ta", "llm-ta", .is_llm = true, .always_counts = true},
    {"invariants", "llm-invariants", .is_llm = true},
    {"expert1", "multi-expert", .is_llm = true, .always_counts = true},
    {"expert2", "multi-expert", .is_llm = true, .always_counts = true},
    {"triager", "multi-expert", .is_llm = true, .always_counts = true},
    {"rag", "rag-query", .abstains = true},
    {NULL},
};

static const struct family *family_named(const char *name)
{
    /* It is a stage and no engine, but reports what it notices beside a claim. */
    static const struct family verifier = {"verify", .is_llm = true, .abstains = true};
    const struct family *family = families;

    if (strcmp(name, verifier.name) == 0)
        return &verifier;
    while (family->name && strcmp(family->name, name) != 0)
        family++;
    return family;
}

bool family_is_llm(const char *name)
{
    return family_named(name)->is_llm;
}

bool family_always_counts(const char *name)
{
    return family_named(name)->always_counts;
}

bool family_abstains(const char *name)
{
    return family_named(name)->abstains;
}
