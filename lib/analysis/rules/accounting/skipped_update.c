/* Two sums that change together in several places, by whatever amounts, and one place that does all
 * that those do but for one of the two. */
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

enum { LEAST_KEEPERS = 3, QUOTED = 3 };

static bool is_change(const struct movement *movement)
{
    return movement->slot && !movement->settles && step_is_routine(movement->step);
}

static gboolean has_site(const void *step, const void *site)
{
    return step_site(step) == site;
}

/* The changes of `sum`, one for each site, if each of them goes with a write of `slot`. */
static GPtrArray *keepers_of(const struct books *books, const struct slot *sum,
                             const struct slot *slot)
{
    g_autoptr(GPtrArray) keepers = g_ptr_array_new();

    FOR_EACH (const struct movement, change, books_of_slot(books, sum)) {
        if (!is_change(change))
            continue;
        if (!write_beside(change->step, slot))
            return NULL;
        if (!change->replaces && change->amount && !(change->amount->taint & FROM_TIME) &&
            !g_ptr_array_find_with_equal_func(keepers, step_site(change->step), has_site, NULL))
            g_ptr_array_add(keepers, (void *)change->step);
    }
    return g_steal_pointer(&keepers);
}

/* The change of `slot` that lacks one of `sum`, if there is just one such in the source. */
static const struct movement *sole_exception(const struct books *books, const struct slot *slot,
                                             const struct slot *sum)
{
    const struct movement *exception = NULL;

    FOR_EACH (const struct movement, change, books_of_slot(books, slot)) {
        if (!is_change(change) || write_beside(change->step, sum))
            continue;
        if (exception && step_site(exception->step) != step_site(change->step))
            return NULL;
        exception = exception ? exception : change;
    }
    return exception;
}

/* Whether the keeper moves all that the exception does, and in the same direction. */
static bool covers(const struct books *books, const struct step *keeper, const struct step *lone)
{
    FOR_EACH (const struct movement, own, books_of_entry(books, lone->entry)) {
        bool is_covered = !steps_share_path(own->step, lone);

        FOR_EACH (const struct movement, other, books_of_entry(books, keeper->entry))
            is_covered |= other->slot == own->slot && other->direction == own->direction;
        if (!is_covered)
            return false;
    }
    return true;
}

static bool check_pair(struct audit *audit, const struct books *books, const struct slot *sum,
                       const struct slot *slot)
{
    g_autoptr(GPtrArray) keepers = keepers_of(books, sum, slot);
    const struct movement *lone =
        keepers && keepers->len >= LEAST_KEEPERS ? sole_exception(books, slot, sum) : NULL;
    bool has_model = false;

    if (!lone || lone->replaces || !lone->amount || lone->amount->integer ||
        !(lone->amount->taint & ~(FROM_TIME | FROM_HEIGHT)))
        return false;
    FOR_EACH (const struct step, keeper, keepers)
        has_model |= covers(books, keeper, lone->step);
    if (!has_model)
        return false;

    cJSON *finding = audit_report(audit, "skipped-update", lone->step, NULL,
                                  "%s changes `%s` but not `%s`, although the two change together "
                                  "in all %u other places.",
                                  lone->step->entry->name, slot->name, sum->name, keepers->len);
    for (unsigned i = 0; i < MIN(keepers->len, QUOTED); i++) {
        const struct step *kept = keepers->pdata[i];

        audit_evidence(finding, kept, "in %s, `%s` goes with a change of `%s`", kept->entry->name,
                       step_text(kept), slot->name);
    }
    audit_evidence(finding, lone->step, "`%s` comes without it", step_text(lone->step));
    return true;
}

/* A slot that goes with every change of the sum goes with the first. */
static void check_sum(struct audit *audit, const struct books *books, const struct slot *sum)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct movement, first, books_of_slot(books, sum)) {
        if (!is_change(first))
            continue;
        FOR_EACH (const struct movement, other, books_of_entry(books, first->step->entry))
            if (other->slot && other->slot != sum && g_hash_table_add(tried, (void *)other->slot) &&
                check_pair(audit, books, sum, other->slot))
                break;
        return;
    }
}

void rule_skipped_update(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct slot, slot, first->contract->slots)
        if (books_of_slot(books, slot)->len >= LEAST_KEEPERS)
            check_sum(audit, books, slot);
}
