/* An id names a type of bug in a function, so it survives edits and other checkouts. It is also
 * coarse: it counts only within the counterpart of its file, and a finding with a known id is
 * still new if it has grown. */
#include "report/baseline/baseline.h"

#include "consensus/identity.h"
#include "decisions/decision.h"
#include "report/baseline/counterpart.h"
#include "report/baseline/fixed.h"
#include "report/baseline/saved.h"
#include "report/baseline/sighting.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define BASELINE_LIMIT (1024 * MEGABYTE)

struct baseline {
    GPtrArray *records;
    GHashTable *sightings;
    GHashTable *families; /* that ran */
};

struct baseline *baseline_new(GPtrArray *records, GError **error)
{
    g_autoptr(GPtrArray) owned = records;
    g_autoptr(GHashTable) ran = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (cJSON, record, records) {
        finding_restore_impact(record);
        if (record_kind(record) == KIND_STATUS && status_state(record) == STATE_OK)
            g_hash_table_add(ran, (char *)json_text(record, "family"));
        /* Ids cannot be made now: the lines are those of a source that has changed since. */
        if (record_kind(record) == KIND_FINDING && !json_string(record, "id")) {
            fail(error, "its findings have no id, so it has not been through merge");
            return NULL;
        }
    }
    struct baseline baseline = {g_steal_pointer(&owned), sightings_in(records),
                                g_steal_pointer(&ran)};
    return g_memdup2(&baseline, sizeof baseline);
}

struct baseline *baseline_read(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC); /* not file_read: <(git show ...) is a pipe */

    if (fd < 0) {
        fail(error, "cannot read the baseline %s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(GString) bytes = file_slurp(fd, BASELINE_LIMIT, &cause);
    GPtrArray *records = bytes ? saved_records(bytes->str, bytes->len, &cause) : NULL;
    struct baseline *baseline = records ? baseline_new(records, &cause) : NULL;

    close(fd);
    if (!baseline)
        fail(error, "%s is no baseline (%s); make one with auditai detect --format ndjson", path,
             cause->message);
    return baseline;
}

void baseline_free(struct baseline *baseline)
{
    g_ptr_array_unref(baseline->records);
    g_hash_table_unref(baseline->sightings);
    g_hash_table_unref(baseline->families);
    g_free(baseline);
}

static struct sighting *earlier_sighting(const struct baseline *baseline, const char *file,
                                         const struct sighting *now, bool by_line)
{
    g_autoptr(GPtrArray) ids = finding_earlier_ids(now->findings->pdata[0], by_line);

    FOR_EACH (const char, id, ids) {
        g_autofree char *key = sighting_key(id, file);
        struct sighting *old = g_hash_table_lookup(baseline->sightings, key);

        if (old)
            return by_line && sighting_has_columns(old, NULL) ? NULL : old;
    }
    return NULL;
}

static bool take_claim(const struct sighting *old, const struct claim *wanted, GHashTable *taken)
{
    for (unsigned i = 0; i < old->claims->len; i++) {
        struct claim *claim = &g_array_index(old->claims, struct claim, i);

        if (claims_are_alike(claim, wanted) && g_hash_table_add(taken, claim))
            return true;
    }
    return false;
}

/* A finding without columns may stand for several of today's, but each of its claims for only one.
 * Returns whether one was left for the winner. */
static bool take_claims(const struct sighting *old, const struct sighting *now, GHashTable *taken)
{
    const struct claim *claims = &g_array_index(now->claims, struct claim, 0);
    bool was_left = take_claim(old, claims, taken);

    for (unsigned i = 1; was_left && i < now->claims->len; i++)
        take_claim(old, &claims[i], taken);
    return was_left;
}

/* `taken` holds the present sightings that are paired, and the old claims that they took. */
static void pair_up(const struct baseline *baseline, GHashTable *sightings,
                    GHashTable *counterparts, GHashTable *taken, bool by_line)
{
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(sightings), (GCompareFunc)strcmp);

    for (const GList *key = keys; key; key = key->next) {
        struct sighting *now = g_hash_table_lookup(sightings, key->data);
        const char *file = g_hash_table_lookup(counterparts, now->file);
        struct sighting *old = file && !g_hash_table_contains(taken, now)
                                   ? earlier_sighting(baseline, file, now, by_line)
                                   : NULL;

        if (!old || (!take_claims(old, now, taken) && by_line))
            continue;
        g_hash_table_add(taken, now);
        if (sighting_has_grown(old, now, baseline->families))
            continue;
        FOR_EACH (cJSON, finding, now->findings)
            json_set_bool(finding, "known", true);
    }
}

/* One bug may be told under another type, or in its caller, from one audit to the next. */
static void mark_by_origins(GHashTable *sightings, GHashTable *taken)
{
    GHashTableIter each;

    g_hash_table_iter_init(&each, sightings);
    for (struct sighting *now; g_hash_table_iter_next(&each, NULL, (void **)&now);) {
        bool is_known = false;

        FOR_EACH (const cJSON, joined, now->joined)
            is_known |= cJSON_IsTrue(json_get(joined, "known"));
        if (is_known && !g_hash_table_contains(taken, now))
            FOR_EACH (cJSON, finding, now->findings)
                json_set_bool(finding, "known", true);
    }
}

static bool affects_contract(const cJSON *finding, const char *name)
{
    const cJSON *item;

    cJSON_ArrayForEach (item, json_get(finding, "affects"))
        if (cJSON_IsString(item) && g_strcmp0(affected_name(item->valuestring), name) == 0)
            return true;
    return false;
}

/* An older baseline has one finding, in the dependency, for all the contracts that inherit it. */
static void mark_inherited(const struct baseline *baseline, cJSON *finding)
{
    g_autofree char *id = finding_id_where_defined(finding);

    for (unsigned i = 0; id && i < baseline->records->len; i++) {
        const cJSON *old = baseline->records->pdata[i];

        if (json_is(old, "id", id) && finding_impact(old) >= finding_impact(finding) &&
            affects_contract(old, finding_location(finding).contract))
            json_set_bool(finding, "known", true);
    }
}

void baseline_mark(const struct baseline *baseline, const GPtrArray *records)
{
    g_autoptr(GHashTable) sightings = sightings_in(records);
    g_autoptr(GHashTable) counterparts = counterparts_of(baseline->records, records);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

    pair_up(baseline, sightings, counterparts, taken, false);
    pair_up(baseline, sightings, counterparts, taken, true);
    mark_by_origins(sightings, taken);
    FOR_EACH (cJSON, record, records)
        mark_inherited(baseline, record);
}

void baseline_add_fixed(const struct baseline *baseline, GPtrArray *records)
{
    for (guint i = records->len; i-- > 0;)
        if (json_is(records->pdata[i], "kind", "fixed"))
            g_ptr_array_remove_index(records, i);
    g_ptr_array_extend_and_steal(records, fixed_records(baseline->records, records));
}
