/* Shares that are priced halfway through the deposit or withdrawal, when one of the assets and the
 * supply has moved and the other has not. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"
#include "analysis/standards/ratios.h"

enum { DEPTH_LIMIT = 4 };

/* The contract's balance, if it is a term of this sum. */
static const struct value *balance_in(const struct value *sum, unsigned depth)
{
    sum = value_plain(sum);
    if (!value_is_binary(sum, OP_ADD) || depth == DEPTH_LIMIT)
        return value_is_own_balance(sum, NULL) ? sum : NULL;

    const struct value *balance = balance_in(sum->operands[0], depth + 1);
    return balance ? balance : balance_in(sum->operands[1], depth + 1);
}

static bool is_same(const struct value *value, const void *other)
{
    return value_same(value, value_plain(other));
}

/* The step by which the amount that is being priced has already come into the balance. */
static const struct step *arrival_in(const struct value *balance, const struct value *product)
{
    const struct entry *entry = balance->step->entry;
    struct payment payment;

    if (balance->kind != VALUE_REPLY)
        return value_factor(product, value_is_payment, NULL) ? entry->steps->pdata[0] : NULL;
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_collects(step, &payment) && value_is(value_plain(payment.to), OP_THIS) &&
            value_alike(value_plain(payment.token), value_plain(balance->step->call->receiver)) &&
            step_dominates(step, balance->step) && value_factor(product, is_same, payment.amount))
            return step;
    return NULL;
}

static bool is_supply_of(const struct value *value, const void *token)
{
    return value_replies_to(value, ROLE_SUPPLY) && value_alike(value->operands[0], token);
}

/* The step that adds the quotient to the supply which is one of its own factors. */
static const struct step *issue_of(const struct value *shares)
{
    struct tally tally;

    FOR_EACH (const struct step, step, shares->step->entry->steps) {
        if (step->kind == STEP_WRITE && write_tallies(step, &tally) && tally.adds &&
            value_factor(shares->operands[0], value_is_read_of, step->place->slot) &&
            value_contains(tally.amount, shares))
            return step;
        if (value_contains(call_marked(step->call, ROLE_MINT, MARK_AMOUNT), shares) &&
            value_factor(shares->operands[0], is_supply_of, step->call->receiver))
            return step;
    }
    return NULL;
}

static void check_deposit(struct audit *audit, const struct step *step)
{
    const struct value *balance = balance_in(step->value->operands[1], 0);
    const struct step *arrival = balance ? arrival_in(balance, step->value->operands[0]) : NULL;
    const struct step *issue = arrival ? issue_of(step->value) : NULL;

    if (!issue)
        return;

    cJSON *finding = audit_report(audit, "late-quote", step, step_site_with(step, issue),
                                  "%s prices its shares by a balance that already has the deposit "
                                  "in it, so the depositor gets too few.",
                                  step->entry->name);
    audit_evidence(finding, arrival, "the deposit comes in first");
    audit_evidence(finding, step, "`%s` counts it as the other holders' assets", step_text(step));
    audit_evidence(finding, issue, "too few shares are issued");
}

static bool is_balance(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return balance_in(value, 0) != NULL;
}

/* shares * balance / (supply - shares), where the supply is read back from storage. */
static void check_withdrawal(struct audit *audit, const struct step *step)
{
    const struct value *product = step->value->operands[0], *supply = step->value->operands[1];
    const struct value *rest = value_plain(supply);
    struct payment payment;

    if (supply->kind != VALUE_STATE || !value_is_binary(rest, OP_SUB) ||
        !value_factor(product, is_same, rest->operands[1]) ||
        !value_factor(product, is_balance, NULL))
        return;
    FOR_EACH_STEP (payout, STEP_CALL, step->entry) {
        if (!step_pays_out(payout, &payment) || !value_contains(payment.amount, step->value))
            continue;

        cJSON *finding = audit_report(audit, "late-quote", step, step_site_with(step, payout),
                                      "%s prices its shares after it has taken them off the "
                                      "supply, so it pays too much for them.",
                                      step->entry->name);
        audit_evidence(finding, rest->step, "the supply is lowered first");
        audit_evidence(finding, step, "`%s` divides by what is left", step_text(step));
        audit_evidence(finding, payout, "the other holders' assets are paid out");
    }
}

void rule_late_quote(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry)
        if (step_computes(step, OP_DIV) && step->value->taint & FROM_BALANCE) {
            check_deposit(audit, step);
            check_withdrawal(audit, step);
        }
}
