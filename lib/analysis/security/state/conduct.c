#include "analysis/security/state/conduct.h"

#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/hash.h"
#include "analysis/ir/value.h"
#include "analysis/security/effects.h"
#include "analysis/standards/payments.h"

#include <stdlib.h>

enum change { RAISES = 1, LOWERS, CLEARS, REPLACES, PAYS, CALLS };

static bool is_lock(const struct step *write)
{
    if (write->place->count || !write->value->integer)
        return false;
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (other != write && other->entry == write->entry && other->value->integer &&
            steps_share_path(other, write))
            return true;
    return false;
}

static guint64 kind_of_write(const struct step *write)
{
    struct tally tally;
    enum change change = write_tallies(write, &tally)       ? (tally.adds ? RAISES : LOWERS)
                         : value_is_number(write->value, 0) ? CLEARS
                                                            : REPLACES;
    guint64 kind = hash_mix(change, g_str_hash(write->place->slot->name));

    return change == REPLACES && write->value->integer ? hash_mix(kind, write->value->loose_number)
                                                       : kind;
}

/* Zero for a step that is no deed. */
static guint64 kind_of(const struct step *step)
{
    struct payment payment;

    if (step->kind == STEP_WRITE)
        return step->place->slot->is_unknown || is_lock(step) ? 0 : kind_of_write(step);
    if (step_pays(step, &payment))
        return payment.from ? 0 : PAYS;
    return step->call && step_is_effect(step) ? hash_mix(CALLS, g_str_hash(step->call->name)) : 0;
}

static int compare_deeds(const void *one, const void *other)
{
    return COMPARE(((const struct deed *)one)->kind, ((const struct deed *)other)->kind);
}

GArray *entry_deeds(const struct entry *entry)
{
    GArray *deeds = g_array_new(false, false, sizeof(struct deed));
    g_autofree const struct step **conflicts = entry_conflicts(entry);

    FOR_EACH (const struct step, step, entry->steps) {
        struct deed deed = {conflicts[step->index] ? 0 : kind_of(step), step};

        if (deed.kind && !deeds_find(deeds, deed.kind))
            g_array_sort(g_array_append_val(deeds, deed), compare_deeds);
    }
    return deeds;
}

const struct step *deeds_find(const GArray *deeds, guint64 kind)
{
    const struct deed *deed = deeds->len ? bsearch(&(struct deed){kind}, deeds->data, deeds->len,
                                                   sizeof *deed, compare_deeds)
                                         : NULL;

    return deed ? deed->step : NULL;
}

unsigned deeds_in_common(const GArray *one, const GArray *other)
{
    unsigned count = 0;

    for (unsigned i = 0; i < one->len; i++)
        count += deeds_find(other, g_array_index(one, struct deed, i).kind) != NULL;
    return count;
}
