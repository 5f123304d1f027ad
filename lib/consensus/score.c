#include "consensus/score.h"

#include "consensus/claim.h"
#include "consensus/family.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

#include <math.h>

/* A family that ran on one target. */
struct voter {
    const cJSON *completion; /* its `ok` status, or NULL */
    char name[];
};

Electorate *electorate_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *voters_on(Electorate *electorate, const cJSON *record)
{
    const char *target = json_text(record, "target");
    GPtrArray *voters = g_hash_table_lookup(electorate, target);
    if (!voters) {
        voters = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(electorate, g_strdup(target), voters);
    }
    return voters;
}

static struct voter *enrol(GPtrArray *voters, const char *name)
{
    FOR_EACH (struct voter, known, voters) {
        if (g_str_equal(known->name, name))
            return known;
    }
    struct voter *voter = g_malloc0(sizeof *voter + strlen(name) + 1);
    g_stpcpy(voter->name, name);
    g_ptr_array_add(voters, voter);
    return voter;
}

void electorate_note(Electorate *electorate, const cJSON *record)
{
    enum kind kind = record_kind(record);
    const char *family = json_text(record, "family");
    if (kind == KIND_FINDING) {
        GPtrArray *voters = voters_on(electorate, record);
        enrol(voters, family);
        const cJSON *name, *agreeing = json_get(record, "families");
        cJSON_ArrayForEach (name, agreeing) {
            if (cJSON_IsString(name))
                enrol(voters, name->valuestring);
        }
    } else if (kind == KIND_STATUS && status_votes(record) && !family_abstains(family) &&
               status_state(record) != STATE_SKIPPED) {
        struct voter *voter = enrol(voters_on(electorate, record), family);
        if (status_state(record) == STATE_OK)
            voter->completion = record;
    }
}

static bool agrees(const struct voter *voter, const cJSON *finding, const cJSON *agreeing)
{
    if (cJSON_IsArray(agreeing))
        return json_has_string(agreeing, voter->name);
    return claim_votes(finding) && json_is(finding, "family", voter->name);
}

static bool would_have_seen(const struct voter *voter, const char *type)
{
    if (!voter->completion)
        return false;
    const cJSON *types = json_get(voter->completion, "types");
    return cJSON_IsArray(types) ? json_has_string(types, type)
                                : taxonomy_family_detects(voter->name, type);
}

void electorate_rate(Electorate *electorate, cJSON *finding)
{
    int all = 0, agree = 0, able = 0;
    for (const struct family *family = families; family->name; family++)
        all += family->always_counts;

    const char *type = json_text(finding, "type");
    const cJSON *agreeing = json_get(finding, "families");
    const GPtrArray *voters = voters_on(electorate, finding);
    FOR_EACH (const struct voter, voter, voters) {
        bool voted = agrees(voter, finding, agreeing);
        all += !family_always_counts(voter->name);
        agree += voted;
        able += voted || would_have_seen(voter, type);
    }

    json_set_number(finding, "confidence", round(1000.0 * agree / all) / 1000);
    cJSON *support = json_set(finding, "support", cJSON_CreateObject());
    json_set_number(support, "agree", agree);
    json_set_number(support, "of", able);
}
