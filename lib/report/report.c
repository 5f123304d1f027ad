#include "report/report.h"

#include "report/baseline/baseline.h"
#include "report/claims.h"
#include "report/sources.h"
#include "report/suppression.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

const char *standing_name(enum standing standing)
{
    static const char *const names[STANDING_COUNT] = {
        "live", "rejected", "ungrounded", "suppressed", "known", "filtered", "informational",
    };

    return names[standing];
}

static const char *text_or(const cJSON *record, const char *key, const char *otherwise)
{
    const char *text = json_text(record, key);

    return *text ? text : otherwise;
}

static struct entry *entry_new(cJSON *finding)
{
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
        .title = type->title,
        .impact = finding_impact(finding),
        .location = finding_location(finding),
        .swc = text_or(finding, "swc", type->swc),
        .cwe = text_or(finding, "cwe", type->cwe),
        .fix = text_or(finding, "recommendation", check && check->fix ? check->fix : type->fix),
        .confidence = cJSON_IsNumber(confidence) ? confidence->valuedouble : -1,
        .reproduction = finding_reproduction(finding),
    };
    return entry;
}

static bool is_marked(const struct entry *entry, const char *mark)
{
    return cJSON_IsTrue(json_get(entry->record, mark));
}

/* What has been shown to happen no longer depends on the opinion of engines. */
static bool is_certain(const struct entry *entry)
{
    return entry->reproduction != NULL;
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
    FOR_EACH (const struct entry, entry, report->entries) {
        if (is_filtered(entry, criteria))
            json_set_bool(entry->record, "filtered", true);
    }
}

static enum standing standing_of(const struct entry *entry, const struct criteria *criteria)
{
    if (finding_is_rejected(entry->record) && !is_certain(entry))
        return STANDING_REJECTED;
    if (!claim_votes(entry->record) && !is_certain(entry))
        return STANDING_UNGROUNDED;
    if (is_marked(entry, "suppressed"))
        return STANDING_SUPPRESSED;
    if (is_marked(entry, "known"))
        return STANDING_KNOWN;
    if (is_marked(entry, "filtered"))
        return STANDING_FILTERED;
    if (entry->impact == IMPACT_INFORMATIONAL && criteria->min_impact != IMPACT_INFORMATIONAL &&
        criteria->fail_on != IMPACT_INFORMATIONAL)
        return STANDING_INFORMATIONAL;
    return STANDING_LIVE;
}

static int worst_first(const void *left, const void *right)
{
    const struct entry *a = *(void *const *)left, *b = *(void *const *)right;
    int order = COMPARE(a->standing, b->standing);

    order = order ? order : COMPARE(!a->reproduction, !b->reproduction);
    order = order ? order : COMPARE(b->impact, a->impact);
    order = order ? order : COMPARE(b->confidence, a->confidence);
    order = order ? order : strcmp(a->location.file, b->location.file);
    order = order ? order : COMPARE(a->location.line, b->location.line);
    order = order ? order : COMPARE(a->location.column, b->location.column);
    return order ? order : strcmp(a->type, b->type);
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
    };
    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) == KIND_FINDING)
            g_ptr_array_add(report->entries, entry_new(record));
    }
    sources_attach(report->entries, report->coverage);
    mark_entries(report);
    FOR_EACH (struct entry, entry, report->entries)
        entry->standing = standing_of(entry, criteria);
    g_ptr_array_sort(report->entries, worst_first);
    FOR_EACH (struct entry, entry, report->entries)
        tally(report, entry);
    return report;
}

void report_free(struct report *report)
{
    coverage_free(report->coverage);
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
