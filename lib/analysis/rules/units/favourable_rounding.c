/* A conversion between assets and shares that is rounded in the caller's favour: they name what
 * they get, and what they give for it is rounded down. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"
#include "analysis/standards/ratios.h"

static bool is_named_amount(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_ARGUMENT && type_bits(value->type);
}

/* The division, if the value is an amount that the caller names at a rate that moves. An empty
 * vault may convert one for one instead. */
static const struct value *conversion_in(const struct value *value)
{
    const struct value *quotient = value_floor(value);

    value = value_formula(value);
    for (unsigned i = 0; !quotient && value->kind == VALUE_PHI && value->count == 2 && i < 2; i++)
        if (value_factor(value->operands[i], is_named_amount, NULL))
            quotient = value_floor(value->operands[1 - i]);
    return quotient && value_factor(quotient->operands[0], is_named_amount, NULL) &&
                   quotient->operands[1]->taint & (FROM_STATE | FROM_REPLY | FROM_BALANCE) &&
                   quotient->operands[1]->transitive_taint & ~FROM_STATE
               ? quotient
               : NULL;
}

/* What the step takes from an account, in shares or in tokens; or NULL. */
static const struct value *taken_by(const struct step *step)
{
    struct payment payment;
    struct tally tally;

    if (step->kind == STEP_WRITE)
        return keyed_by_address(step->place) && write_tallies(step, &tally) && !tally.adds
                   ? tally.amount
                   : NULL;
    if (call_is(step->call, ROLE_BURN) && step->call->arguments->len)
        return step->call->arguments->pdata[step->call->arguments->len - 1];
    return step_collects(step, &payment) && payment.asset == ASSET_TOKEN ? payment.amount : NULL;
}

/* The step that hands over exactly the amount that was named: as assets if shares are taken for it,
 * and otherwise as a part of the very supply that the price is divided by. */
static const struct step *grant_for(const struct step *taking, const struct value *quotient)
{
    const struct value *named = value_factor(quotient->operands[0], is_named_amount, NULL);
    struct payment payment;
    struct tally tally;
    bool buys_shares = step_collects(taking, &payment);

    FOR_EACH (const struct step, step, taking->entry->steps) {
        bool pays = !buys_shares && step_pays_out(step, &payment) &&
                    value_same(value_plain(payment.amount), named);
        bool issues = buys_shares && step->kind == STEP_WRITE && write_tallies(step, &tally) &&
                      tally.adds && value_same(value_plain(tally.amount), named) &&
                      value_reading(quotient->operands[1], step->place->slot);

        if ((pays || issues) && steps_share_path(step, taking))
            return step;
    }
    return NULL;
}

static bool is_above_zero(const struct predicate *predicate, const void *amount)
{
    return predicate->check->required && predicate->relation != EQUAL &&
           value_is_number(predicate->left, 0) && value_same(predicate->right, amount);
}

void rule_favourable_rounding(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        const struct value *taken = step->access <= ACCESS_UNKNOWN ? taken_by(step) : NULL;
        const struct value *quotient = taken ? conversion_in(taken) : NULL;
        const struct step *grant = quotient ? grant_for(step, quotient) : NULL;

        /* If it may not be zero, all that is left to gain is a part of one share. */
        if (!grant || (guard_of(step, is_above_zero, taken) && !entry_is(entry, ROLE_VAULT_TRADE)))
            continue;

        cJSON *finding = audit_report(
            audit, "favourable-rounding", quotient->step, NULL,
            "`%s` rounds down what the caller of %s gives, while they get exactly what they ask "
            "for. Each call gains the remainder at the other holders' cost.",
            step_text(quotient->step), entry->name);
        audit_evidence(finding, quotient->step,
                       "the caller picks an amount that leaves a remainder");
        audit_evidence(finding, step, "too little is taken from them, or nothing");
        audit_evidence(finding, grant, "they receive the whole amount");
    }
}
