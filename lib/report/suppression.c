#include "report/suppression.h"

#include "report/claims.h"
#include "report/waiver.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

static bool is_known_type(const char *type, const GPtrArray *entries)
{
    if (taxonomy_type(type))
        return true;
    FOR_EACH (const struct entry, entry, entries) {
        g_autofree char *own = taxonomy_type_spelled(entry->type);
        if (g_str_equal(own, type))
            return true;
    }
    return false;
}

static GPtrArray *read_waivers(const struct source *source, const GPtrArray *entries)
{
    GPtrArray *waivers = waivers_in(source);

    FOR_EACH (const struct waiver, waiver, waivers) {
        if (!waiver->type)
            complain("%s:%d: this comment has no effect; write // auditai-ignore TYPE: reason",
                     source->path, waiver->line);
        else if (!is_known_type(waiver->type, entries))
            complain("%s:%d: this comment has no effect, since no finding has the type %s",
                     source->path, waiver->line, waiver->type);
    }
    return waivers;
}

static const struct waiver *waiver_for(const GPtrArray *waivers, const char *type,
                                       const struct claim *claim)
{
    FOR_EACH (const struct waiver, waiver, waivers) {
        bool has_type = waiver->type && (g_str_equal(waiver->type, type) ||
                                         g_strcmp0(waiver->type, claim->type) == 0);

        if (has_type && !claim->file && waiver->first <= claim->end_line &&
            claim->line <= waiver->last)
            return waiver;
    }
    return NULL;
}

/* Engines point at different lines of one bug, so a comment at any of them will do. But an engine
 * that points at two lines has seen two bugs, and each needs its comment. */
static const char *reason_to_suppress(const struct entry *entry, const GPtrArray *waivers)
{
    g_autofree char *type = taxonomy_type_spelled(entry->type); /* as a waiver has it */
    g_autoptr(GArray) claims = claims_of(entry->record);
    g_autoptr(GHashTable) waived = g_hash_table_new(g_str_hash, g_str_equal);
    const struct waiver *first = NULL;

    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);
        const struct waiver *waiver = waiver_for(waivers, type, claim);

        if (waiver)
            g_hash_table_add(waived, (char *)claim->family);
        first = first ? first : waiver;
    }
    for (unsigned i = 0; first && i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        if (claim->stands && !claim->type && g_hash_table_contains(waived, claim->family) &&
            !waiver_for(waivers, type, claim)) {
            complain("%s:%d: line %d has this finding too; add a comment there, or put this one "
                     "above the function",
                     entry->location.file, first->line, claim->line);
            return NULL;
        }
    }
    return first ? first->reason : NULL;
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
            waivers = read_waivers(source, entries);
            g_hash_table_insert(by_source, (void *)source, waivers);
        }
        const char *reason = waivers->len ? reason_to_suppress(entry, waivers) : NULL;
        if (reason) {
            json_set_bool(entry->record, "suppressed", true);
            json_set_string(entry->record, "suppression_reason", reason);
        }
    }
}
