/* A fee that is held back and counted, and that no function pays out. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* The step that takes the fee off the amount that it is a share of. */
static const struct step *deduction_of(const struct value *fee, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry)
        if (step_computes(step, OP_SUB) && value_same(step->value->operands[1], fee) &&
            value_is_quotient(fee, NULL) && value_contains(fee, step->value->operands[0]))
            return step;
    return NULL;
}

/* Whether the value is made of the fee, other than as what is left after it. */
static bool holds_fee(const struct value *value, const struct step *deduction)
{
    return value_contains(value, deduction->value->operands[1]) &&
           !value_contains(value, deduction->value);
}

static bool is_passed_on(const struct step *count, const struct step *deduction)
{
    FOR_EACH (const struct step, step, count->entry->steps) {
        if (step->kind == STEP_WRITE && step != count && holds_fee(step->value, deduction))
            return true;
        for (unsigned i = 0; step->call && i < step->call->arguments->len; i++)
            if (holds_fee(step->call->arguments->pdata[i], deduction))
                return true;
        if (step->call && holds_fee(step->call->ether, deduction))
            return true;
    }
    return false;
}

static bool is_only_added_to(const struct slot *slot)
{
    struct tally tally;

    FOR_EACH (const struct step, write, slot->writes)
        if (write->entry->kind != ENTRY_CONSTRUCTOR &&
            !(write_tallies(write, &tally) && tally.adds))
            return false;
    FOR_EACH (const struct step, read, slot->reads)
        if (read->value->matters && entry_transacts(read->entry))
            return false;
    return true;
}

/* What is paid by the balance, or as an administrator says, takes the fees with it. */
static bool may_take_surplus(const struct step *step)
{
    struct payment payment;

    if (!step_pays_out(step, &payment))
        return step->kind == STEP_DESTROY || call_is(step->call, ROLE_APPROVAL) ||
               (step->call && step->call->kind == CALL_LOW_LEVEL && !*step->call->name &&
                !outsider_can_reach(step));
    return !payment.amount || payment.amount->transitive_taint & FROM_BALANCE ||
           (!outsider_can_reach(step) && payment.amount->taint & FROM_ARGUMENT);
}

static bool can_be_swept(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (may_take_surplus(step))
                return true;
    return false;
}

void rule_stranded_fee(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    if (!entry_transacts(entry))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct step *deduction =
            write_tallies(write, &tally) && tally.adds ? deduction_of(tally.amount, entry) : NULL;
        const struct slot *slot = write->place->slot;

        if (!deduction || (!entry_is_paid(entry) && !payout_after(deduction)) ||
            !is_only_added_to(slot) || is_passed_on(write, deduction) ||
            can_be_swept(entry->contract) || !contract_is_whole(entry->contract))
            continue;

        cJSON *finding = audit_report(audit, "stranded-fee", write, NULL,
                                      "%s holds back a fee and adds it to `%s`, but no function of "
                                      "%s pays it out.",
                                      entry->name, slot->name, entry->contract->name);
        audit_evidence(finding, deduction, "`%s` holds the fee back", step_text(deduction));
        audit_evidence(finding, write, "`%s` only ever grows", slot->name);
    }
}
