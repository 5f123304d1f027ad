/* A deposit that is added to a locked one sets the end of the lock for both, and may set it
 * earlier. */
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"

static bool waits_until(const struct predicate *predicate, const void *end)
{
    return predicate->relation >= BELOW && predicate->check->required &&
           predicate->right->taint & FROM_TIME && value_reading(predicate->left, end);
}

static const struct step *wait_for_payout(const struct slot *end)
{
    FOR_EACH (const struct step, read, end->reads) {
        const struct step *check = entry_comparing(read->entry, waits_until, end);

        if (check && payout_after(check))
            return check;
    }
    return NULL;
}

/* The write that adds to what the same account holds already. */
static const struct step *top_up_beside(const struct step *end)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, end->entry)
        if (write->place->count == end->place->count &&
            values_share_keys(write->place, end->place) && write_tallies(write, &tally) &&
            tally.adds && tally.amount->taint && steps_share_path(write, end))
            return write;
    return NULL;
}

static bool is_checked(const struct entry *entry, const struct slot *slot)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (value_reading(check->value, slot))
            return true;
    return false;
}

static bool finds_empty(const struct predicate *predicate, const void *slot)
{
    return predicate->check->required && predicate->relation == EQUAL &&
           value_reading(predicate->left, slot);
}

static bool is_callers_choice(const struct value *time)
{
    return time->taint & FROM_ARGUMENT && !(time->taint & ~(FROM_ARGUMENT | FROM_TIME));
}

void rule_shortened_lock(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *end = write->place->slot;

        if (!write->place->count || !outsider_can_reach(write) ||
            !is_callers_choice(write->value) || is_checked(entry, end))
            continue;

        const struct step *top_up = top_up_beside(write);
        const struct step *wait = top_up ? wait_for_payout(end) : NULL;
        if (!wait || entry_comparing(entry, finds_empty, top_up->place->slot))
            continue;

        cJSON *finding = audit_report(audit, "shortened-lock", write, NULL,
                                      "%s sets `%s` without a look at the old end, so a small new "
                                      "deposit with a short lock frees all that is locked.",
                                      entry->name, end->name);
        audit_evidence(finding, top_up, "the deposit joins the locked one");
        audit_evidence(finding, write, "both get the end that the caller picks");
        audit_evidence(finding, wait, "this check then passes early");
    }
}
