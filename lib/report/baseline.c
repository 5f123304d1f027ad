/* An id names a type of bug in a function, so it survives edits and other checkouts. It is also
 * coarse: a finding with a known id is still new if it has grown, and the findings of one old file
 * excuse those of only one present file. */
#include "report/baseline.h"

#include "consensus/family.h"
#include "report/claims.h"
#include "report/saved.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define BASELINE_LIMIT (1024 * MEGABYTE)

struct baseline {
    GPtrArray *records;
    GPtrArray *sightings;
    GHashTable *families; /* that ran */
};

/* All that a stream says of one id in one file: a merged finding, or several unmerged ones. */
struct sighting {
    char *id, *key;
    enum impact impact;
    GArray *claims;
    GPtrArray *findings;
};

static void sighting_free(void *data)
{
    struct sighting *sighting = data;

    g_free(sighting->id);
    g_free(sighting->key);
    g_array_unref(sighting->claims);
    g_ptr_array_unref(sighting->findings);
    g_free(sighting);
}

/* Rejected findings are left out: a refuted bug that comes alive is news. */
static GPtrArray *sightings_in(const GPtrArray *records)
{
    GPtrArray *sightings = g_ptr_array_new_with_free_func(sighting_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (cJSON, finding, records) {
        if (record_kind(finding) != KIND_FINDING || !claim_votes(finding))
            continue;
        g_autofree char *id = id_of(finding);
        g_autofree char *key = g_strjoin("\n", id, finding_location(finding).file, NULL);
        g_autoptr(GArray) claims = claims_of(finding);
        struct sighting *sighting = g_hash_table_lookup(by_key, key);

        if (!sighting) {
            sighting = g_new(struct sighting, 1);
            *sighting = (struct sighting){
                .id = g_steal_pointer(&id),
                .key = g_steal_pointer(&key),
                .claims = g_array_new(false, false, sizeof(struct claim)),
                .findings = g_ptr_array_new(),
            };
            g_hash_table_insert(by_key, sighting->key, sighting);
            g_ptr_array_add(sightings, sighting);
        }
        sighting->impact = MAX(sighting->impact, finding_impact(finding));
        g_array_append_vals(sighting->claims, claims->data, claims->len);
        g_ptr_array_add(sighting->findings, finding);
    }
    return sightings;
}

struct baseline *baseline_new(GPtrArray *records, GError **error)
{
    g_autoptr(GPtrArray) owned = records;
    g_autoptr(GHashTable) ran = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const cJSON, record, records) {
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
    g_ptr_array_unref(baseline->sightings);
    g_hash_table_unref(baseline->families);
    g_free(baseline);
}

/* How many different lines a family points at; with NULL, all families together. */
static unsigned lines_claimed(const GArray *claims, const char *family)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);

    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        if (claim->stands && (!family || g_str_equal(claim->family, family)))
            g_hash_table_add(lines, GINT_TO_POINTER(claim->line));
    }
    return g_hash_table_size(lines);
}

/* Whether it is worse than it was, or holds a second bug: an engine that ran then points at more
 * lines now. An engine that has joined since adds no bug, nor does a model that now agrees. */
static bool has_grown(const struct baseline *baseline, const struct sighting *old,
                      const struct sighting *now)
{
    g_autoptr(GHashTable) compared = g_hash_table_new(g_str_hash, g_str_equal);

    if (now->impact > old->impact)
        return true;
    if (lines_claimed(now->claims, NULL) <= lines_claimed(old->claims, NULL))
        return false;
    for (unsigned i = 0; i < now->claims->len; i++) {
        const char *family = g_array_index(now->claims, struct claim, i).family;

        if (!g_hash_table_add(compared, (char *)family))
            continue;
        unsigned had = lines_claimed(old->claims, family);
        bool was_silent =
            g_hash_table_contains(baseline->families, family) && !family_is_llm(family);
        if (lines_claimed(now->claims, family) > had && (had > 0 || was_silent))
            return true;
    }
    return false;
}

static void pair_up(const struct baseline *baseline, const GPtrArray *sightings, bool same_file,
                    GHashTable *paired)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);

    FOR_EACH (struct sighting, old, baseline->sightings) {
        char *key = same_file ? old->key : old->id;

        if (!g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, key, g_queue_new());
        if (!g_hash_table_contains(paired, old))
            g_queue_push_tail(g_hash_table_lookup(waiting, key), old);
    }
    FOR_EACH (struct sighting, now, sightings) {
        GQueue *queue = g_hash_table_lookup(waiting, same_file ? now->key : now->id);

        if (!queue || g_queue_is_empty(queue) || !g_hash_table_add(paired, now))
            continue;
        struct sighting *old = g_queue_pop_head(queue);
        g_hash_table_add(paired, old);
        if (has_grown(baseline, old, now))
            continue;
        FOR_EACH (cJSON, finding, now->findings)
            json_set_bool(finding, "known", true);
    }
}

void baseline_mark(const struct baseline *baseline, const GPtrArray *records)
{
    g_autoptr(GPtrArray) sightings = sightings_in(records);
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);

    /* Equal paths pair first, since two projects of a batch may each have a src/Token.sol. */
    pair_up(baseline, sightings, true, paired);
    pair_up(baseline, sightings, false, paired);
}
