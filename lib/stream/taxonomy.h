/* The shared types, and how each engine's words map to them. They come from lib/data/taxonomy.tsv,
 * and for the checks of the rules from lib/data/checks. */
#pragma once

#include "stream/explanation.h"
#include "stream/record.h"

/* The family whose checks have explanations. */
#define EXPLAINED_FAMILY "rules"

struct bug_type {
    const char *name;
    const char *swc; /* "SWC-107", or NULL */
    const char *cwe; /* "CWE-841", or NULL */
    const char *title;
    const char *fix;
};

struct check {
    const char *type;
    enum impact impact;
    const char *fix;                       /* NULL when the type's fix serves */
    const struct explanation *explanation; /* NULL unless the check is our own */
};

/* Each gives NULL for a name that the table lacks. */
const struct bug_type *taxonomy_type(const char *name);
const struct check *taxonomy_check(const char *family, const char *name);

/* What a check without an explanation finds, or NULL where the title of its type serves. */
const char *taxonomy_title(const char *family, const char *name);

/* Sorted lists of names. The caller frees the list, but not the names. */
GPtrArray *taxonomy_types(void);
GPtrArray *taxonomy_families(void);
GPtrArray *taxonomy_checks(const char *family);

/* The type for a model's or a person's words, such as "Re-entrancy" or "SWC-107". Unknown words
 * come back in snake case. The caller frees the result. */
char *taxonomy_type_spelled(const char *words);

/* The impact for such words as "High", "major" or "info", or IMPACT_UNKNOWN. */
enum impact taxonomy_impact_spelled(const char *words);

/* False only for a family that has checks in the table, none of them of this type. */
bool taxonomy_family_detects(const char *family, const char *type);
