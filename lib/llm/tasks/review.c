#include "llm/tasks/review.h"

#include "consensus/claim.h"
#include "consensus/identity.h"
#include "consensus/revise.h"
#include "llm/reply/model_finding.h"
#include "llm/reply/reply.h"
#include "llm/reply/verdict.h"
#include "sys/list.h"

static void add_review(GPtrArray *reviews, cJSON *finding, cJSON *claim)
{
    struct review review = {finding, claim, g_ptr_array_new()};
    g_ptr_array_add(reviews, g_memdup2(&review, sizeof review));
}

void reviews_add(GPtrArray *reviews, cJSON *finding)
{
    guint before = reviews->len;
    cJSON *claim;

    cJSON_ArrayForEach (claim, json_get(finding, "sources"))
        if (cJSON_IsObject(claim) && claim_votes(claim))
            add_review(reviews, finding, claim);
    if (reviews->len == before)
        add_review(reviews, finding, finding);
}

void review_free(void *review)
{
    g_ptr_array_unref(((struct review *)review)->notes);
    g_free(review);
}

/* What was saved from a failed reply may confirm a claim, but hides and lowers none. */
static enum verdict verdict_on(const struct review *review)
{
    enum verdict verdict = verdict_of(review->judgement);
    return review->failure && verdict == VERDICT_FALSE_POSITIVE ? VERDICT_UNCERTAIN : verdict;
}

static bool stands_judged(const struct review *review)
{
    return review->judgement && !review->failure && verdict_on(review) != VERDICT_FALSE_POSITIVE;
}

/* The claim that tells this one's bug. */
static struct review *teller_of(struct review *review)
{
    while (review->same_as)
        review = review->same_as;
    return review;
}

/* No claim hides behind one that is false or less certain, and no link closes a circle. */
static void keep_sound_links(const GPtrArray *reviews)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();

    FOR_EACH (struct review, review, reviews)
        g_ptr_array_add(named, g_steal_pointer(&review->same_as));
    for (guint i = reviews->len; i-- > 0;) {
        struct review *review = reviews->pdata[i], *other = named->pdata[i];

        if (other && stands_judged(review) && stands_judged(other) &&
            verdict_on(other) >= verdict_on(review) && teller_of(other) != review)
            review->same_as = other;
    }
}

static void set_impact(cJSON *claim, enum impact impact)
{
    if (impact == IMPACT_UNKNOWN || impact == finding_impact(claim))
        return;
    if (!json_get(claim, "claimed_impact"))
        json_set_string(claim, "claimed_impact", json_string(claim, "impact"));
    json_set_string(claim, "impact", impact_name(impact));
    if (json_is(claim, "claimed_impact", impact_name(impact)))
        json_remove(claim, "claimed_impact");
}

static char *reason_for(struct review *review)
{
    enum verdict verdict = verdict_on(review);
    const struct review *speaker =
        reply_field(review->judgement, "reason") ? review : teller_of(review);

    if (verdict != VERDICT_UNCERTAIN)
        return g_strdup(verdict_reason(speaker->judgement));
    return review->failure ? g_strconcat("not checked: ", review->failure, NULL)
                           : g_strconcat("uncertain: ", verdict_reason(speaker->judgement), NULL);
}

static void write_verdict(struct review *review, cJSON *record)
{
    g_autofree char *reason = reason_for(review);

    json_set_bool(record, "verified", verdict_on(review) != VERDICT_FALSE_POSITIVE);
    json_set_string(record, "verification_reason", reason);
    json_set_string(record, "verdict", verdict_name(verdict_on(review)));
    json_remove(record, "cited");
    if (!review->judgement || !review->notes->len)
        return;

    cJSON *cited = json_set(record, "cited", cJSON_CreateArray());
    FOR_EACH (const cJSON, note, review->notes)
        json_append_string(cited, json_text(note, "id"));
}

/* One bug has one impact: the worst that the judge gave it, or else the worst that was claimed. */
static void correct_impacts(const GPtrArray *reviews)
{
    FOR_EACH (struct review, review, reviews)
        if (stands_judged(review))
            set_impact(review->claim, verdict_impact(review->judgement));
    FOR_EACH (struct review, review, reviews) {
        struct review *teller = teller_of(review);
        bool counts = verdict_impact(review->judgement) != IMPACT_UNKNOWN ||
                      verdict_impact(teller->judgement) == IMPACT_UNKNOWN;

        if (counts && finding_impact(review->claim) > finding_impact(teller->claim))
            set_impact(teller->claim, finding_impact(review->claim));
    }
    FOR_EACH (struct review, review, reviews)
        set_impact(review->claim, finding_impact(teller_of(review)->claim));
}

static bool has_standing_claim(const cJSON *finding)
{
    const cJSON *claim;

    cJSON_ArrayForEach (claim, json_get(finding, "sources"))
        if (claim_votes(claim))
            return true;
    return false;
}

static cJSON *source_of(const struct review *review)
{
    return review->claim == review->finding ? finding_open(review->finding) : review->claim;
}

/* A finding that holds another bug too stays, and tells that one. */
static void join_teller(struct review *review, GHashTable *changed, GPtrArray *records)
{
    const struct review *teller = teller_of(review);
    cJSON *from = review->finding, *to = teller->finding;

    if (from == to)
        return;
    finding_open(to);
    finding_move_claim(from, source_of(review), to);
    g_hash_table_add(changed, to);
    if (has_standing_claim(from))
        return;
    finding_move_all_claims(from, to);
    g_hash_table_remove(changed, from);
    g_ptr_array_remove(records, from);
}

static cJSON *namesake_of(const cJSON *finding, const GPtrArray *records)
{
    struct identity own = finding_identity(finding);

    FOR_EACH (cJSON, record, records)
        if (record_kind(record) == KIND_FINDING && finding_is_merged(record) &&
            json_is(record, "id", own.id) && json_is(record, "target", own.target) &&
            g_str_equal(finding_identity(record).path, own.path))
            return record;
    return NULL;
}

/* An id stands for a type in a function, so the new bug may belong to a finding that is there. */
static void add_noticed(const cJSON *entry, const struct target *target, GPtrArray *records)
{
    g_autoptr(cJSON) finding = reply_field(entry, "description")
                                   ? model_finding_record(entry, target, "verify", NULL)
                                   : NULL;
    if (!finding || json_is(finding, "description", "..."))
        return;
    if (claim_votes(finding)) {
        json_set_bool(finding, "verified", true);
        json_set_string(finding, "verification_reason", "noticed while checking another claim");
        json_set_string(finding, "verdict", verdict_name(VERDICT_TRUE_POSITIVE));
    }
    finding_open(finding);

    cJSON *namesake = namesake_of(finding, records);
    if (!namesake) {
        g_ptr_array_add(records, g_steal_pointer(&finding));
    } else if (claim_votes(finding)) {
        finding_move_all_claims(finding, namesake);
        finding_elect(namesake);
    }
}

static void add_all_noticed(const cJSON *judgement, const struct target *target, GPtrArray *records)
{
    const cJSON *noticed = reply_field(judgement, "noticed"), *entry;

    if (cJSON_IsArray(noticed))
        cJSON_ArrayForEach (entry, noticed)
            add_noticed(entry, target, records);
    else
        add_noticed(noticed, target, records);
}

void reviews_apply(const GPtrArray *reviews, const struct target *target, GPtrArray *records)
{
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);

    keep_sound_links(reviews);
    FOR_EACH (struct review, review, reviews)
        if (review->judgement && review->claim != review->finding)
            g_hash_table_add(changed, review->finding);

    /* A finding of which nothing was judged keeps its speaker. */
    FOR_EACH (struct review, review, reviews)
        if (review->judgement || review->failure)
            write_verdict(review, g_hash_table_contains(changed, review->finding)
                                      ? review->claim
                                      : review->finding);
    FOR_EACH (struct review, review, reviews)
        if (!has_standing_claim(review->finding) && g_hash_table_remove(changed, review->finding))
            write_verdict(review, review->finding);
    correct_impacts(reviews);
    FOR_EACH (struct review, review, reviews)
        join_teller(review, changed, records);

    g_autoptr(GList) findings = g_hash_table_get_keys(changed);
    for (const GList *item = findings; item; item = item->next)
        finding_elect(item->data);
    FOR_EACH (const struct review, review, reviews)
        add_all_noticed(review->judgement, target, records);
}
