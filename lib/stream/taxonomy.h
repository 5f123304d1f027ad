/* lib/data/taxonomy.tsv: the shared types, and how each engine's words map to them. */
#pragma once

#include "stream/record.h"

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
    const char *fix; /* NULL when the type's fix serves */
};

/* Each gives NULL for a name that the table lacks. */
const struct bug_type *taxonomy_type(const char *name);
const struct check *taxonomy_check(const char *family, const char *name);

/* The type for a model's or a person's words, such as "Re-entrancy" or "SWC-107". Unknown words
 * come back in snake case. The caller frees the result. */
char *taxonomy_type_spelled(const char *words);

/* The impact for such words as "High", "major" or "info", or IMPACT_UNKNOWN. */
enum impact taxonomy_impact_spelled(const char *words);

/* False only for a family that has checks in the table, none of them of this type. */
bool taxonomy_family_detects(const char *family, const char *type);
