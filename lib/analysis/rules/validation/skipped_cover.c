/* One of an account's sums must cover another, as collateral does a debt. A function that takes
 * from the first does not look at the second. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/toll.h"
#include "analysis/standards/payments.h"

static bool is_users_sum(const struct value *value, const void *other)
{
    return value->kind == VALUE_STATE && value->slot != other && keyed_by_address(value) &&
           slot_is_amount(value->slot) && value->slot->writers <= ACCESS_MEMBER;
}

/* What is only ever added to is a count of what has been claimed, and no debt. */
static bool is_ever_lowered(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (write_debits(write) && entry_is_paid(write->entry))
            return true;
    return false;
}

static bool asks_elsewhere(const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (!step_pays(step, &(struct payment){0}) && step_deals_elsewhere(step))
            return true;
    return entry->is_opaque;
}

static void check_exits(struct audit *audit, const struct step *check, const struct slot *debt,
                        const struct slot *cover)
{
    FOR_EACH (const struct step, write, cover->writes) {
        const struct entry *exit = write->entry;

        if (!entry_transacts(exit) || !outsider_can_reach(write) || !write_debits(write) ||
            entry_relies_on_slot(exit, debt) || asks_elsewhere(exit))
            continue;

        cJSON *finding = audit_report(audit, "skipped-cover", write, step_entry_site(write),
                                      "%s takes from `%s` without a look at `%s`, which %s "
                                      "requires it to cover.",
                                      exit->name, cover->name, debt->name, check->entry->name);
        audit_evidence(finding, check, "the attacker passes this check in %s", check->entry->name);
        audit_evidence(finding, write, "they then take the cover away, and keep the loan");
    }
}

void rule_skipped_cover(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    if (!entry_transacts(entry) || !outsider_can_reach(entry->end))
        return;

    g_autoptr(GArray) requirements = entry_requirements(entry);
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *debt = write->place->slot;

        if (!keyed_by_address(write->place) || !write_tallies(write, &tally) || !tally.adds)
            continue;
        FOR_EACH_PREDICATE(predicate, requirements)
        {
            const struct value *cover =
                predicate->relation >= BELOW && value_reading(predicate->left, debt)
                    ? value_find(predicate->right, is_users_sum, debt)
                    : NULL;

            if (cover && values_share_keys(cover, write->place) && is_ever_lowered(debt))
                check_exits(audit, predicate->check, debt, cover->slot);
        }
    }
}
