#include "report/baseline/sighting.h"

#include "consensus/family.h"
#include "consensus/revise.h"
#include "report/baseline/counterpart.h"
#include "stream/stream.h"
#include "sys/list.h"

static void sighting_free(void *data)
{
    struct sighting *sighting = data;

    g_free(sighting->file);
    g_array_unref(sighting->claims);
    g_ptr_array_unref(sighting->findings);
    g_ptr_array_unref(sighting->joined);
    g_free(sighting);
}

char *sighting_key(const char *id, const char *file)
{
    return g_strjoin("\n", id, file, NULL);
}

static struct sighting *add_finding(GHashTable *sightings, cJSON *finding)
{
    g_autofree char *id = id_of(finding);
    g_autofree char *file = counterpart_key(finding);
    g_autofree char *key = sighting_key(id, file);
    g_autoptr(GArray) claims = claims_of(finding);
    struct sighting *sighting = g_hash_table_lookup(sightings, key);

    if (!sighting) {
        sighting = g_new(struct sighting, 1);
        *sighting = (struct sighting){
            .file = g_steal_pointer(&file),
            .claims = g_array_new(false, false, sizeof(struct claim)),
            .findings = g_ptr_array_new(),
            .joined = records_new(),
        };
        g_hash_table_insert(sightings, g_steal_pointer(&key), sighting);
    }
    sighting->impact = MAX(sighting->impact, finding_impact(finding));
    for (unsigned i = 0; i < claims->len; i++) {
        if (i == 0 || !g_array_index(claims, struct claim, i).type)
            g_array_append_val(sighting->claims, g_array_index(claims, struct claim, i));
    }
    g_ptr_array_add(sighting->findings, finding);
    return sighting;
}

/* Rejected findings are left out: a refuted bug that comes alive is news. */
GHashTable *sightings_in(const GPtrArray *records)
{
    GHashTable *sightings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sighting_free);
    const cJSON *claim;

    FOR_EACH (cJSON, finding, records) {
        if (record_kind(finding) != KIND_FINDING || !claim_votes(finding))
            continue;
        const struct sighting *sighting = add_finding(sightings, finding);

        cJSON_ArrayForEach (claim, json_get(finding, "sources")) {
            if (!claim_origin(claim) || !claim_votes(claim))
                continue;
            cJSON *own = finding_of_claim(finding, claim);
            json_set_string(own, "impact", json_text(finding, "impact"));
            g_ptr_array_add(sighting->joined, own);
            add_finding(sightings, own);
        }
    }
    return sightings;
}

/* How many contracts of that name a claim or a finding affects. */
static unsigned times_affected(const cJSON *record, const char *name)
{
    const cJSON *item;
    unsigned times = 0;

    cJSON_ArrayForEach (item, json_get(record, "affects"))
        times += cJSON_IsString(item) && g_str_equal(affected_name(item->valuestring), name);
    return times;
}

/* Which claims to count, and what tells them apart beside their lines. */
struct measure {
    const char *family, *contract; /* NULL for any */
    bool by_check, by_column;
};

static unsigned count_bugs(const struct sighting *sighting, struct measure measure)
{
    g_autoptr(GHashTable) bugs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (unsigned i = 0; i < sighting->claims->len; i++) {
        const struct claim *claim = &g_array_index(sighting->claims, struct claim, i);

        if (!claim->stands || (measure.family && !g_str_equal(claim->family, measure.family)))
            continue;
        for (unsigned n = measure.contract ? times_affected(claim->record, measure.contract) : 1;
             n > 0; n--)
            g_hash_table_add(bugs, g_strdup_printf("%u %d %d %s", n, claim->line,
                                                   measure.by_column ? claim->column : 0,
                                                   measure.by_check ? claim->check : ""));
    }
    return g_hash_table_size(bugs);
}

static bool has_more(const struct sighting *old, const struct sighting *now, struct measure measure)
{
    return count_bugs(now, measure) > count_bugs(old, measure);
}

bool sighting_has_columns(const struct sighting *sighting, const char *family)
{
    for (unsigned i = 0; i < sighting->claims->len; i++) {
        const struct claim *claim = &g_array_index(sighting->claims, struct claim, i);

        if (claim->column && (!family || g_str_equal(claim->family, family)))
            return true;
    }
    return false;
}

static bool has_check(const struct sighting *sighting, const struct claim *wanted)
{
    for (unsigned i = 0; i < sighting->claims->len; i++) {
        if (claims_are_alike(&g_array_index(sighting->claims, struct claim, i), wanted))
            return true;
    }
    return false;
}

/* One change may fix a bug and add another, which leaves their number as it was. A check of low
 * impact is rather what remains of the fixed bug, such as a harmless reentrancy. */
static bool replaces_bug(const struct sighting *old, const struct claim *claim)
{
    return claim->stands && !family_is_llm(claim->family) &&
           finding_impact(claim->record) >= MIN(old->impact, IMPACT_MEDIUM) &&
           !has_check(old, claim) && count_bugs(old, (struct measure){claim->family}) > 0;
}

/* An engine that has joined since adds no bug, nor does one that now agrees, nor a model that
 * words the same lines in another way. */
static bool sees_second_bug(GHashTable *ran, const struct sighting *old, const struct sighting *now,
                            const char *family)
{
    bool spoke = count_bugs(old, (struct measure){family}) > 0;
    bool has_new_line = has_more(old, now, (struct measure){0});

    if (family_is_llm(family))
        return spoke && has_new_line && has_more(old, now, (struct measure){family});
    if (!spoke)
        return has_new_line && g_hash_table_contains(ran, family);
    return has_more(
        old, now,
        (struct measure){family, .by_check = true, .by_column = sighting_has_columns(old, family)});
}

/* The contract that the finding lies in is never news, since it is listed or not according to
 * whether the audit takes in its heirs. */
static bool is_heir(const cJSON *item, const struct sighting *now)
{
    return cJSON_IsString(item) && g_strcmp0(affected_name(item->valuestring),
                                             finding_location(now->findings->pdata[0]).contract);
}

static unsigned most_affected(const struct sighting *sighting, const char *name)
{
    unsigned most = 0;

    FOR_EACH (const cJSON, finding, sighting->findings)
        most = MAX(most, times_affected(finding, name));
    return most;
}

static bool engine_names_heirs(const struct sighting *sighting)
{
    for (unsigned i = 0; i < sighting->claims->len; i++) {
        const struct claim *claim = &g_array_index(sighting->claims, struct claim, i);

        if (claim->stands && json_get(claim->record, "affects"))
            return true;
    }
    return false;
}

static bool affects_new_heir(const struct sighting *old, const struct sighting *now)
{
    const cJSON *item;

    /* When a fix silences the engine that named them, the list widens to all who inherit. */
    if (engine_names_heirs(old) && !engine_names_heirs(now))
        return false;
    FOR_EACH (const cJSON, finding, now->findings) {
        cJSON_ArrayForEach (item, json_get(finding, "affects")) {
            const char *name = is_heir(item, now) ? affected_name(item->valuestring) : NULL;

            if (name && times_affected(finding, name) > most_affected(old, name))
                return true;
        }
    }
    return false;
}

/* An heir that merely inherited the code may now be shown to have the bug, or a second one. */
static bool blames_new_heir(const struct sighting *old, const struct sighting *now,
                            const struct claim *claim)
{
    const cJSON *item;

    cJSON_ArrayForEach (item, json_get(claim->record, "affects")) {
        if (is_heir(item, now) &&
            has_more(old, now,
                     (struct measure){claim->family, affected_name(item->valuestring), true, true}))
            return true;
    }
    return false;
}

bool sighting_has_grown(const struct sighting *old, const struct sighting *now, GHashTable *ran)
{
    g_autoptr(GHashTable) compared = g_hash_table_new(g_str_hash, g_str_equal);
    bool knew_heirs = json_get(old->findings->pdata[0], "affects") != NULL;

    if (now->impact > old->impact || (knew_heirs && affects_new_heir(old, now)))
        return true;
    for (unsigned i = 0; i < now->claims->len; i++) {
        const struct claim *claim = &g_array_index(now->claims, struct claim, i);

        if (replaces_bug(old, claim))
            return true;
        if (g_hash_table_add(compared, (char *)claim->family) &&
            sees_second_bug(ran, old, now, claim->family))
            return true;
        if (knew_heirs && g_hash_table_contains(ran, claim->family) &&
            blames_new_heir(old, now, claim))
            return true;
    }
    return false;
}
