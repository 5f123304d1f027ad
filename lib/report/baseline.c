/* An id names a type of bug in a function, so it survives edits and other checkouts. It is also
 * coarse: a finding with a known id is still new if it has grown, and one old finding excuses only
 * one present finding. */
#include "report/baseline.h"

#include "report/claims.h"
#include "report/report.h"
#include "report/saved.h"
#include "sys/file.h"
#include "sys/list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define BASELINE_LIMIT (1024 * MEGABYTE)

struct baseline {
    GPtrArray *records;
    GPtrArray *findings;  /* those that stood: a refuted bug that comes alive is news */
    GHashTable *families; /* that ran */
};

struct baseline *baseline_new(GPtrArray *records, GError **error)
{
    g_autoptr(Baseline) baseline = g_new(struct baseline, 1);

    *baseline =
        (struct baseline){records, g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) == KIND_STATUS && status_state(record) == STATE_OK)
            g_hash_table_add(baseline->families, (char *)json_text(record, "family"));
        if (record_kind(record) != KIND_FINDING || !claim_stands(record))
            continue;
        if (!json_string(record, "id")) {
            fail(error, "its findings have no id, so it has not been through merge");
            return NULL;
        }
        g_ptr_array_add(baseline->findings, record);
    }
    return g_steal_pointer(&baseline);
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
    g_ptr_array_unref(baseline->findings);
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
 * lines now. An engine that has joined since, or now agrees on the same line, adds no bug. */
static bool has_grown(const struct baseline *baseline, const cJSON *old, const cJSON *finding)
{
    g_autoptr(GArray) before = claims_of(old);
    g_autoptr(GArray) now = claims_of(finding);
    g_autoptr(GPtrArray) families = families_of(finding);

    if (finding_impact(finding) > finding_impact(old))
        return true;
    if (lines_claimed(now, NULL) <= lines_claimed(before, NULL))
        return false;
    FOR_EACH (const char, family, families) {
        unsigned had = lines_claimed(before, family);

        if (lines_claimed(now, family) > had &&
            (had > 0 || g_hash_table_contains(baseline->families, family)))
            return true;
    }
    return false;
}

/* Findings are paired on the most exact of these that they share. Ids alone are not enough: two
 * projects of a batch may each have a src/Token.sol. */
enum likeness { SAME_LINE, SAME_FILE, SAME_ID };

static char *pairing_key(const cJSON *finding, enum likeness likeness)
{
    struct location location = finding_location(finding);

    return g_strdup_printf("%s\n%s\n%d", json_text(finding, "id"),
                           likeness <= SAME_FILE ? location.file : "",
                           likeness == SAME_LINE ? location.line : 0);
}

static void pair_up(const struct baseline *baseline, const GPtrArray *entries,
                    enum likeness likeness, GHashTable *paired)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);

    FOR_EACH (cJSON, old, baseline->findings) {
        if (g_hash_table_contains(paired, old))
            continue;
        g_autofree char *key = pairing_key(old, likeness);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (!queue) {
            queue = g_queue_new();
            g_hash_table_insert(waiting, g_steal_pointer(&key), queue);
        }
        g_queue_push_tail(queue, old);
    }
    FOR_EACH (const struct entry, entry, entries) {
        if (g_hash_table_contains(paired, entry->record) || !claim_stands(entry->record))
            continue;
        g_autofree char *key = pairing_key(entry->record, likeness);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        cJSON *old = queue ? g_queue_pop_head(queue) : NULL;
        if (!old)
            continue;
        g_hash_table_add(paired, old);
        g_hash_table_add(paired, entry->record);
        if (!has_grown(baseline, old, entry->record))
            json_set_bool(entry->record, "known", true);
    }
}

void baseline_mark(const struct baseline *baseline, const GPtrArray *entries)
{
    g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);

    for (enum likeness likeness = SAME_LINE; likeness <= SAME_ID; likeness++)
        pair_up(baseline, entries, likeness, paired);
}
