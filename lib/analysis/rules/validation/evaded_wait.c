/* A wait that is tied to an account, for shares that can be handed to another. */
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/state/condition.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* The write by which a standard transfer credits the receiver. */
static const struct step *free_transfer(const struct slot *balances)
{
    struct tally tally;

    FOR_EACH (const struct step, write, balances->writes)
        if (entry_is(write->entry, ROLE_ERC20_TRANSFER) && outsider_can_reach(write) &&
            write_tallies(write, &tally) && tally.adds)
            return write;
    return NULL;
}

static bool entry_touches(const struct entry *entry, const struct slot *slot)
{
    FOR_EACH (const struct step, read, slot->reads)
        if (read->entry == entry)
            return true;
    return entry_writing(entry, slot) != NULL;
}

/* A wait that a deposit starts is over, for an account that has never made one. */
static bool is_started_by_deposit(const struct slot *stamp, const struct slot *balances)
{
    FOR_EACH (const struct step, write, stamp->writes)
        if (write->value->taint & (FROM_TIME | FROM_HEIGHT) && entry_is_paid(write->entry) &&
            entry_writing(write->entry, balances))
            return true;
    return false;
}

static bool is_wait(const struct condition *condition, const struct step *debit)
{
    const struct value *stamp = condition->subject;

    return condition->kind == CONDITION_TIME && stamp->count == 1 &&
           value_same(condition_key(condition), value_plain(debit->place->operands[0])) &&
           is_started_by_deposit(stamp->slot, debit->place->slot);
}

static void check_wait(struct audit *audit, const struct step *debit, const struct step *transfer)
{
    g_autoptr(GArray) conditions = entry_conditions(debit->entry);

    for (unsigned i = 0; i < conditions->len; i++) {
        const struct condition *wait = &g_array_index(conditions, struct condition, i);

        if (!is_wait(wait, debit) || entry_touches(transfer->entry, wait->subject->slot->root))
            continue;

        cJSON *finding = audit_report(audit, "evaded-wait", wait->check, NULL,
                                      "%s makes an account wait by `%s`, but its shares can be "
                                      "sent to a new account, which need not wait.",
                                      debit->entry->name, condition_name(wait));
        audit_evidence(finding, transfer, "%s moves the shares and leaves the wait behind",
                       transfer->entry->name);
        audit_evidence(finding, wait->check, "the new account passes this check at once");
    }
}

void rule_evaded_wait(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || entry_is(entry, ROLE_TRANSFER))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct step *transfer = write->place->count == 1 && outsider_can_reach(write)
                                          ? free_transfer(write->place->slot)
                                          : NULL;

        if (transfer && write_debits(write))
            check_wait(audit, write, transfer);
    }
}
