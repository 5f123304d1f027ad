#include "report/report.h"

#include "decisions/own_findings.h"
#include "report/baseline/baseline.h"
#include "report/claims.h"
#include "report/sources.h"
#include "report/suppression.h"
#include "report/verdicts.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

const char *standing_name(enum standing standing)
{
    static const char *const names[STANDING_COUNT] = {
        "live",       "accepted", "false_positive", "rejected",      "ungrounded",
        "suppressed", "known",    "filtered",       "informational",
    };

    return names[standing];
}

static const char *text_or(const cJSON *record, const char *key, const char *otherwise)
{
    const char *text = json_text(record, key);

    return *text ? text : otherwise;
}

static struct entry *entry_new(cJSON *finding, const char *home)
{
    finding_restore_impact(finding);

    const char *name = json_text(finding, "type");
    const struct bug_type unlisted = {.title = name}, *type = taxonomy_type(name);
    const struct check *check =
        taxonomy_check(json_text(finding, "family"), json_text(finding, "check"));
    const cJSON *confidence = json_get(finding, "confidence");
    struct entry *entry = g_new(struct entry, 1);

    type = type ? type : &unlisted;
    *entry = (struct entry){
        .record = finding,
        .target = json_text(finding, "target"),
        .type = name,
        .type_title = type->title,
        .home = home,
        .impact = finding_impact(finding),
        .location = finding_location(finding),
        .swc = text_or(finding, "swc", type->swc),
        .cwe = text_or(finding, "cwe", type->cwe),
        .fix = text_or(finding, "recommendation", check && check->fix ? check->fix : type->fix),
        .confidence = cJSON_IsNumber(confidence) ? confidence->valuedouble : -1,
        .reproduction = finding_reproduction(finding),
        .is_own = json_is(finding, "family", OWN_FAMILY),
    };
    return entry;
}

static bool is_marked(const struct entry *entry, const char *mark)
{
    return cJSON_IsTrue(json_get(entry->record, mark));
}

/* What a run has shown, or the auditor has confirmed, no longer depends on the engines. */
static bool is_certain(const struct entry *entry)
{
    return entry->reproduction || entry->judgement == CONFIRMED;
}

static bool is_filtered(const struct entry *entry, const struct criteria *criteria)
{
    return entry->impact < criteria->min_impact ||
           (entry->confidence >= 0 && entry->confidence < criteria->min_confidence &&
            !is_certain(entry));
}

/* `known` and `filtered` come from options, so those of an earlier report do not carry over.
 * `suppressed` comes from the source, which may no longer be at hand, so it does. */
static void mark_entries(const struct report *report)
{
    const struct criteria *criteria = &report->criteria;

    FOR_EACH (const struct entry, entry, report->entries) {
        json_remove(entry->record, "known");
        json_remove(entry->record, "filtered");
        if (criteria->disregard_comments) {
            json_remove(entry->record, "suppressed");
            json_remove(entry->record, "suppression_reason");
        }
    }
    if (!criteria->disregard_comments)
        suppression_mark(report->entries);
    if (criteria->baseline)
        baseline_mark(criteria->baseline, report->records);
    verdicts_apply(report->entries, report->decisions);
    FOR_EACH (const struct entry, entry, report->entries) {
        if (is_filtered(entry, criteria))
            json_set_bool(entry->record, "filtered", true);
    }
}

static bool is_mere_information(const struct entry *entry, const struct criteria *criteria)
{
    return entry->impact == IMPACT_INFORMATIONAL && criteria->min_impact != IMPACT_INFORMATIONAL &&
           criteria->fail_on != IMPACT_INFORMATIONAL && !entry->is_own &&
           entry->judgement == UNDECIDED;
}

static enum standing standing_of(const struct entry *entry, const struct criteria *criteria)
{
    /* The baseline has what the decision excused, and must not go on excusing it. */
    bool is_reopened = entry->has_changed && decision_judgement(entry->decision) != CONFIRMED;

    if (entry->judgement == ACCEPTED)
        return STANDING_ACCEPTED;
    if (entry->judgement == FALSE_POSITIVE)
        return STANDING_FALSE_POSITIVE;
    if (finding_is_rejected(entry->record) && !is_certain(entry))
        return STANDING_REJECTED;
    if (!claim_votes(entry->record) && !is_certain(entry))
        return STANDING_UNGROUNDED;
    if (is_marked(entry, "suppressed") && entry->judgement != CONFIRMED && !entry->is_own)
        return STANDING_SUPPRESSED;
    if (is_marked(entry, "known") && !is_reopened)
        return STANDING_KNOWN;
    if (is_marked(entry, "filtered"))
        return STANDING_FILTERED;
    return is_mere_information(entry, criteria) ? STANDING_INFORMATIONAL : STANDING_LIVE;
}

/* An accepted finding keeps its place, and so its number. */
static enum standing rank_of(const struct entry *entry)
{
    return entry->standing == STANDING_ACCEPTED ? STANDING_LIVE : entry->standing;
}

static int worst_first(const void *left, const void *right)
{
    const struct entry *a = *(void *const *)left, *b = *(void *const *)right;
    int order = COMPARE(rank_of(a), rank_of(b));

    order = order ? order : COMPARE(!a->reproduction, !b->reproduction);
    order = order ? order : COMPARE(b->impact, a->impact);
    order = order ? order : COMPARE(b->is_own, a->is_own);
    order = order ? order : COMPARE(b->confidence, a->confidence);
    order = order ? order : strcmp(a->location.file, b->location.file);
    order = order ? order : COMPARE(a->location.line, b->location.line);
    order = order ? order : COMPARE(a->location.column, b->location.column);
    return order ? order : strcmp(a->type, b->type);
}

static bool is_slight(const struct entry *entry, const struct criteria *criteria)
{
    return entry->impact != IMPACT_UNKNOWN &&
           (is_filtered(entry, criteria) || is_mere_information(entry, criteria));
}

static void tally(struct report *report, struct entry *entry)
{
    enum impact fail_on = report->criteria.fail_on;
    bool live = entry->standing == STANDING_LIVE;

    report->standings[entry->standing]++;
    report->live[entry->impact] += live;
    report->gating += live && fail_on != IMPACT_UNKNOWN && entry->impact >= fail_on;
    if (live || report->criteria.unfold)
        g_ptr_array_add(report->shown, entry);
    if (live || report->criteria.unfold ||
        (entry->standing == STANDING_ACCEPTED && !is_slight(entry, &report->criteria)))
        g_ptr_array_add(report->delivered, entry);
    if (entry->standing == STANDING_KNOWN && !is_slight(entry, &report->criteria))
        g_ptr_array_add(report->still_open, entry);
}

static void number_entries(const GPtrArray *entries)
{
    unsigned counts[IMPACT_CRITICAL + 1] = {0};

    FOR_EACH (struct entry, entry, entries) {
        if (rank_of(entry) == STANDING_LIVE || entry->standing == STANDING_INFORMATIONAL)
            g_snprintf(entry->number, sizeof entry->number, "%c-%02u",
                       g_ascii_toupper(*impact_name(entry->impact)), ++counts[entry->impact]);
    }
}

/* A false alarm that has gone was no bug to fix. */
static void add_fixed(struct report *report, cJSON *record)
{
    const cJSON *decision = g_hash_table_lookup(report->decisions, json_text(record, "id"));
    g_autofree struct entry *entry = entry_new(record, report->home);

    if (finding_impact(decision) != IMPACT_UNKNOWN)
        entry->impact = finding_impact(decision);
    if (decision_judgement(decision) != FALSE_POSITIVE && !is_slight(entry, &report->criteria))
        g_ptr_array_add(report->fixed, g_steal_pointer(&entry));
}

struct report *report_new(const GPtrArray *records, const struct criteria *criteria)
{
    struct report *report = g_new(struct report, 1);

    *report = (struct report){
        .criteria = *criteria,
        .records = records,
        .coverage = coverage_new(records),
        .entries = g_ptr_array_new_with_free_func(g_free),
        .shown = g_ptr_array_new(),
        .delivered = g_ptr_array_new(),
        .decisions = decisions_by_id(records),
        .compares = criteria->baseline != NULL,
        .still_open = g_ptr_array_new(),
        .fixed = g_ptr_array_new_with_free_func(g_free),
    };
    report->subject = subject_new(report->coverage, criteria->title);
    report->home = criteria->is_for_others ? report->subject->folder : "";
    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) == KIND_FINDING)
            g_ptr_array_add(report->entries, entry_new(record, report->home));
    }
    sources_attach(report->entries, report->coverage);
    mark_entries(report);
    FOR_EACH (struct entry, entry, report->entries)
        entry->standing = standing_of(entry, criteria);
    g_ptr_array_sort(report->entries, worst_first);
    FOR_EACH (struct entry, entry, report->entries)
        tally(report, entry);
    number_entries(report->entries);
    FOR_EACH (cJSON, record, records) {
        if (json_is(record, "kind", "fixed"))
            add_fixed(report, record);
    }
    g_ptr_array_sort(report->fixed, worst_first);
    return report;
}

void report_free(struct report *report)
{
    coverage_free(report->coverage);
    subject_free(report->subject);
    g_hash_table_unref(report->decisions);
    g_ptr_array_unref(report->fixed);
    g_ptr_array_unref(report->still_open);
    g_ptr_array_unref(report->delivered);
    g_ptr_array_unref(report->shown);
    g_ptr_array_unref(report->entries);
    g_free(report);
}

enum exit_code report_exit_code(const struct report *report)
{
    if (!coverage_is_complete(report->coverage))
        return EXIT_INCOMPLETE;
    return report->gating ? EXIT_FINDINGS : EXIT_COMPLETE;
}
