/* A debtor can make their own liquidation fail: by refusing what is left over for them, or by
 * repaying a trifle just before the liquidator repays the whole. */
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/toll.h"
#include "analysis/standards/payments.h"

/* Anyone may take from this account, if it stands badly, and is paid for it. */
static const struct value *debtor_in(const struct step *write)
{
    const struct value *account = named_account(write->place);
    struct payment payment;

    if (!account || write->access != ACCESS_ANYONE || !write_debits(write) ||
        !step_weighs(write, account))
        return NULL;
    FOR_EACH_STEP (step, STEP_CALL, write->entry)
        if (step_pays_out(step, &payment) && value_is_caller(value_plain(payment.to)) &&
            !value_same(value_plain(payment.token), account))
            return account;
    return NULL;
}

static void check_remainder(struct audit *audit, const struct step *write,
                            const struct value *debtor)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, write->entry) {
        if (!step_pays_out(step, &payment) || !value_same(value_plain(payment.to), debtor) ||
            !call_must_succeed(step) || call_contracts(step)->len)
            continue;

        cJSON *finding = audit_report(audit, "dodged-liquidation", step, NULL,
                                      "%s must pay the account that it closes. One that refuses "
                                      "the payment, or that the token has blocked, stays open.",
                                      write->entry->name);
        audit_evidence(finding, step, "this payment reverts");
        audit_evidence(finding, write, "the position is never closed");
    }
}

static bool compares(const struct predicate *predicate, const void *amount)
{
    return !predicate->check->required && predicate->relation >= BELOW &&
           (value_same(predicate->left, amount) || value_same(predicate->right, amount));
}

static void check_exact_repayment(struct audit *audit, const struct step *write)
{
    struct tally tally, other;

    if (!write_tallies(write, &tally) || value_plain(tally.amount)->kind != VALUE_ARGUMENT ||
        !entry_is_paid(write->entry) || check_beside(write, compares, tally.amount))
        return;
    FOR_EACH (const struct step, repayment, write->place->slot->writes) {
        if (repayment->entry == write->entry || !outsider_can_reach(repayment) ||
            !write_tallies(repayment, &other) || other.adds ||
            other.amount->taint & ~(FROM_ARGUMENT | FROM_PAYMENT) ||
            !entry_is_paid(repayment->entry) || debtor_in(repayment))
            continue;

        cJSON *finding = audit_report(audit, "dodged-liquidation", write, NULL,
                                      "%s reverts if its amount is more than `%s`. The debtor can "
                                      "stop a full liquidation by repaying one unit first.",
                                      write->entry->name, write->place->slot->name);
        audit_evidence(finding, repayment, "the debtor repays one unit");
        audit_evidence(finding, write, "the liquidator's amount is now too large");
    }
}

void rule_dodged_liquidation(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct value *debtor = debtor_in(write);

        if (debtor) {
            check_remainder(audit, write, debtor);
            check_exact_repayment(audit, write);
        }
    }
}
