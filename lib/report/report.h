/* A stream made ready for presentation: each finding judged and ranked, and the audit's coverage.
 * Every format renders this one model, so that they cannot disagree. */
#pragma once

#include "report/coverage.h"
#include "solidity/source.h"
#include "sys/error.h"

/* Why a finding is folded into a count. Where several reasons hold, the first is given. */
enum standing {
    STANDING_LIVE,
    STANDING_REJECTED,
    STANDING_UNGROUNDED,
    STANDING_SUPPRESSED,
    STANDING_KNOWN,
    STANDING_FILTERED,
    STANDING_INFORMATIONAL,
    STANDING_COUNT,
};

struct criteria {
    enum impact fail_on, min_impact; /* IMPACT_UNKNOWN when not given */
    double min_confidence;
    const struct baseline *baseline; /* may be NULL */
    bool disregard_comments;
    bool unfold;
};

/* A finding. Its strings point into the record or the taxonomy, and are not safe to print. */
struct entry {
    cJSON *record;
    const char *target, *type, *title;
    const struct source *source; /* NULL when the file is not at hand, or not to be shown */
    enum impact impact;
    struct location location;
    const char *swc, *cwe, *fix; /* may be NULL */
    double confidence;           /* negative when unscored */
    const cJSON *reproduction;   /* the `proof` of a run that showed the harm, or NULL */
    enum standing standing;
};

struct report {
    struct criteria criteria;
    const GPtrArray *records;
    struct coverage *coverage;
    GPtrArray *entries; /* live ones first; of those the reproduced, and then the worst */
    GPtrArray *shown;   /* the live entries, or with `unfold` all */
    unsigned live[IMPACT_CRITICAL + 1];
    unsigned standings[STANDING_COUNT];
    unsigned gating; /* how many reach `fail_on` */
};

/* Marks the findings among the records as `suppressed`, `known` or `filtered`. */
struct report *report_new(const GPtrArray *records, const struct criteria *criteria);

typedef struct report Report;
void report_free(struct report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

enum exit_code report_exit_code(const struct report *report);

const char *standing_name(enum standing standing);
