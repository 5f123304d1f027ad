/* A token or a market can be taken off the list while users have funds in it, and their way out
 * asks for that list too. */
#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/state/settings.h"
#include "analysis/standards/payments.h"

static bool is_sum(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->taint & FROM_BALANCE ||
           (value->kind == VALUE_STATE && slot_is_amount(value->slot) &&
            value->slot->writers <= ACCESS_MEMBER);
}

static bool minds_funds(const struct entry *entry)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (value_find(check->value, is_sum, NULL))
            return true;
    return payout_after(entry->steps->pdata[0]) != NULL;
}

static const struct step *careless_removal(const struct slot *list)
{
    FOR_EACH (const struct step, write, list->writes)
        if (write->access >= ACCESS_APPOINTED && !write_sets_up(write) &&
            (value_is_number(write->value, 0) ||
             (write_is_setting(write) && g_str_equal(list->type, "bool"))) &&
            !minds_funds(write->entry))
            return write;
    return NULL;
}

/* The write that lowers the caller's own holding of the item. */
static const struct step *debit_of(const struct entry *entry, const struct value *item)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        for (unsigned i = 0; i < write->place->count; i++)
            if (value_same(value_plain(write->place->operands[i]), item) &&
                keyed_by(write->place, FROM_CALLER) && write_debits(write))
                return write;
    return NULL;
}

/* Withdrawals that have a switch of their own are meant to be stopped by it. */
static bool admits_deposits(const struct slot *list)
{
    FOR_EACH (const struct step, read, list->reads)
        if (entry_transacts(read->entry) && entry_is_paid(read->entry))
            return true;
    return false;
}

void rule_delisted_exit(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry) || !outsider_can_reach(entry->end) || entry_is_paid(entry) ||
        !payout_after(entry->steps->pdata[0]))
        return;

    g_autoptr(GArray) requirements = entry_requirements(entry);
    FOR_EACH_PREDICATE(predicate, requirements)
    {
        const struct value *listed = value_plain(predicate_affirms(predicate));

        if (predicate->relation != UNEQUAL || !listed || listed->kind != VALUE_STATE ||
            listed->count != 1 || keyed_by(listed, FROM_CALLER) ||
            listed->slot->writers < ACCESS_APPOINTED ||
            !step_dominates(predicate->check, entry->end))
            continue;

        const struct step *debit = debit_of(entry, value_plain(listed->operands[0]));
        const struct step *removal = debit ? careless_removal(listed->slot) : NULL;
        if (!removal || !admits_deposits(listed->slot))
            continue;

        cJSON *finding = audit_report(audit, "delisted-exit", predicate->check,
                                      step_entry_site(predicate->check),
                                      "%s works only for what is listed in `%s`. Once %s stops new "
                                      "deposits, users cannot take out their old ones.",
                                      entry->name, listed->slot->name, removal->entry->name);
        audit_evidence(finding, removal,
                       "an item is taken off the list, whatever users hold of it");
        audit_evidence(finding, predicate->check, "this check then fails");
        audit_evidence(finding, debit, "this holding can no longer be withdrawn");
    }
}
