/* A vault that prices shares by its balance and lets the first depositor hold a single share. That
 * depositor donates to the vault just ahead of the next, whose shares then round down. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

#define ENOUGH_SHARES 1000

/* amount * supply / assets, or amount / (assets / supply), times any scale. */
static const struct value *supply_in(const struct value *shares, unsigned guess)
{
    const struct value *product = value_formula(shares->operands[0]);
    const struct value *rate = value_may_be(shares->operands[1], value_is_quotient, NULL);

    if (rate)
        return guess == 0 ? value_plain(value_formula(rate)->operands[1]) : NULL;
    return value_is_binary(product, OP_MUL) ? value_plain(product->operands[guess]) : NULL;
}

static bool is_empty(const struct predicate *predicate, const void *supply)
{
    return predicate->relation != BELOW && value_is_number(predicate->right, 0) &&
           value_alike(value_plain(predicate->left), supply);
}

/* The step that adds the shares to the supply. */
static const struct step *issuing(const struct value *shares, const struct value *supply)
{
    FOR_EACH (const struct step, step, shares->step->entry->steps) {
        if (step->kind == STEP_WRITE && supply->kind == VALUE_STATE &&
            step->place->slot == supply->slot && value_is(value_formula(step->value), OP_ADD) &&
            value_contains(step->value, shares))
            return step;
        if (step->kind == STEP_CALL && value_replies_to(supply, ROLE_SUPPLY) &&
            value_contains(call_marked(step->call, ROLE_MINT, MARK_AMOUNT), shares))
            return step;
    }
    return NULL;
}

static bool is_enough(const struct value *value)
{
    return value_is_at_least(value, ENOUGH_SHARES) && !value_is_at_least(value, 0x1p100);
}

static bool sets_floor(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation >= BELOW && is_enough(predicate->left);
}

/* The cures: the first deposit gives up some shares for good, or must be large. */
static bool has_floor(const struct entry *entry, const struct value *supply)
{
    FOR_EACH (const struct step, step, entry->steps) {
        bool reserves_some = (step_computes(step, OP_SUB) || step_computes(step, OP_ADD)) &&
                             is_enough(step->value->operands[1]);
        bool demands_some =
            step->kind == STEP_CHECK && step->required && check_mentions(step, sets_floor, NULL);
        if ((reserves_some || demands_some) && guard_before(step, is_empty, supply))
            return true;
    }
    for (guint i = 0; supply->kind == VALUE_STATE && i < supply->slot->writes->len; i++)
        if (((const struct step *)supply->slot->writes->pdata[i])->access == ACCESS_DEPLOYER)
            return true;
    return false;
}

static bool is_gift(const struct step *write, const struct value *supply)
{
    struct tally tally;

    return write->access == ACCESS_ANYONE && write_tallies(write, &tally) && tally.adds &&
           tally.amount->taint & (FROM_ARGUMENT | FROM_PAYMENT) &&
           !keyed_by(write->place, FROM_CALLER) && supply->kind == VALUE_STATE &&
           !entry_writing(write->entry, supply->slot) && !entry_calling(write->entry, ROLE_MINT) &&
           !payout_after(write->entry->steps->pdata[0]);
}

/* A balance, or a count in storage that anyone can add to without getting shares. */
static bool can_be_donated_to(const struct value *value, const void *supply)
{
    for (guint i = 0; value->kind == VALUE_STATE && i < value->slot->writes->len; i++)
        if (is_gift(value->slot->writes->pdata[i], supply))
            return true;
    return (balance_holder(value) && !(balance_holder(value)->taint & FROM_CALLER)) ||
           value_replies_to(value, ROLE_VAULT_ASSETS);
}

void rule_share_inflation(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step_computes(step, OP_DIV) || step->access > ACCESS_UNKNOWN)
            continue;

        for (unsigned i = 0; i < 2; i++) {
            const struct value *supply = supply_in(step->value, i);
            const struct step *issue = supply ? issuing(step->value, supply) : NULL;
            const struct value *balance =
                issue ? value_find(step->value->operands[1], can_be_donated_to, supply) : NULL;
            if (!balance || balance->step->loop || has_floor(entry, supply))
                continue;

            cJSON *finding = audit_report(
                audit, "share-inflation", step, NULL,
                "Shares are priced by the contract's balance. An attacker can make the first "
                "deposit of one unit, donate just ahead of the next call of %s, and keep what that "
                "depositor loses to rounding.",
                entry->name);
            audit_evidence(finding, balance->step,
                           "the attacker raises this balance by a direct transfer");
            audit_evidence(finding, step, "the victim's shares are rounded down");
            audit_evidence(finding, issue, "the victim receives too few shares, or none");
        }
    }
}
