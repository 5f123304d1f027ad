/* A stream made ready for presentation: each finding judged and ranked, and the audit's coverage.
 * Every format renders this one model, so that they cannot disagree. */
#pragma once

#include "decisions/decision.h"
#include "report/coverage.h"
#include "report/subject/subject.h"
#include "solidity/source.h"
#include "sys/error.h"

/* Why a finding is folded into a count. Where several reasons hold, the first is given. */
enum standing {
    STANDING_LIVE,
    STANDING_ACCEPTED,
    STANDING_FALSE_POSITIVE,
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
    bool lists_still_open; /* in text, which otherwise only counts them */
    bool is_for_others;    /* who know the project, but not where the auditor keeps it */
    const char *title;     /* may be NULL */
};

/* A finding. Its strings point into the record or the taxonomy, and are not safe to print. */
struct entry {
    cJSON *record;
    const char *target, *type, *type_title;
    const char *home;            /* the folder that paths are told from, or "" */
    const struct source *source; /* NULL when the file is not at hand, or not to be shown */
    enum impact impact;
    struct location location;
    const char *swc, *cwe, *fix; /* may be NULL */
    double confidence;           /* negative when unscored */
    const cJSON *reproduction;   /* the `proof` of a run that showed the harm, or NULL */
    const cJSON *decision;       /* may be NULL */
    bool has_changed;            /* its code, since the decision */
    enum judgement judgement;    /* that of the decision, if it still holds */
    bool is_own;                 /* the auditor wrote it */
    enum standing standing;
    char number[16]; /* "H-01", or "" for a finding that is set aside */
};

struct report {
    struct criteria criteria;
    const GPtrArray *records;
    struct coverage *coverage;
    struct subject *subject;
    const char *home;
    GHashTable *decisions; /* by id */
    GPtrArray *entries; /* live and accepted ones first; of those the reproduced, then the worst */
    GPtrArray *shown;   /* the live entries, or with `unfold` all */
    GPtrArray *delivered;          /* those and the accepted, which a client is told of too */
    bool compares;                 /* with an earlier audit */
    GPtrArray *still_open, *fixed; /* of entries, without those of too little impact to be live */
    unsigned live[IMPACT_CRITICAL + 1];
    unsigned standings[STANDING_COUNT];
    unsigned gating; /* how many reach `fail_on` */
};

/* Marks the findings among the records as `suppressed`, `known` or `filtered`, and with their
 * `decision`. */
struct report *report_new(const GPtrArray *records, const struct criteria *criteria);

typedef struct report Report;
void report_free(struct report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

enum exit_code report_exit_code(const struct report *report);

const char *standing_name(enum standing standing);
