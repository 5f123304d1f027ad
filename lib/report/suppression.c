#include "report/suppression.h"

#include "report/claims.h"
#include "report/waiver.h"
#include "sys/list.h"

static GPtrArray *read_waivers(const struct source *source)
{
    GPtrArray *waivers = waivers_in(source);

    FOR_EACH (const struct waiver, waiver, waivers) {
        if (!waiver->type)
            complain("%s:%d: this comment has no effect; write // auditai-ignore TYPE: reason",
                     source->path, waiver->line);
    }
    return waivers;
}

static const struct waiver *waiver_for(const GPtrArray *waivers, const char *type,
                                       const struct claim *claim)
{
    FOR_EACH (const struct waiver, waiver, waivers) {
        if (g_strcmp0(waiver->type, type) == 0 && waiver->first <= claim->end_line &&
            claim->line <= waiver->last)
            return waiver;
    }
    return NULL;
}

/* Engines point at different lines of one bug, so a comment at any of them will do. But a check
 * that points at two lines has seen two bugs, and each needs its comment. */
static const char *reason_to_suppress(const struct entry *entry, const GPtrArray *waivers)
{
    g_autoptr(GArray) claims = claims_of(entry->record);
    g_autoptr(GHashTable) waived = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    const char *reason = NULL;

    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);
        const struct waiver *waiver = waiver_for(waivers, entry->type, claim);

        if (waiver) {
            g_hash_table_add(waived, g_strjoin("/", claim->family, claim->check, NULL));
            reason = reason ? reason : waiver->reason;
        } else if (claim->stands) {
            g_ptr_array_add(open, g_strjoin("/", claim->family, claim->check, NULL));
        }
    }
    FOR_EACH (const char, check, open) {
        if (g_hash_table_contains(waived, check))
            return NULL;
    }
    return reason;
}

void suppression_mark(const GPtrArray *entries)
{
    g_autoptr(GHashTable) by_source =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

    FOR_EACH (const struct entry, entry, entries) {
        const struct source *source = entry->source;

        if (!source)
            continue;
        GPtrArray *waivers = g_hash_table_lookup(by_source, source);
        if (!waivers) {
            waivers = read_waivers(source);
            g_hash_table_insert(by_source, (void *)source, waivers);
        }
        const char *reason = waivers->len ? reason_to_suppress(entry, waivers) : NULL;
        if (reason) {
            json_set_bool(entry->record, "suppressed", true);
            json_set_string(entry->record, "suppression_reason", reason);
        }
    }
}
