/* A running reward per share that grows by a quotient too coarse for it. What is rounded away is
 * lost for good, and anyone can make each step small enough to lose it all. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/ratios.h"

#define ANY_SCALE 1e6
#define SCALE_OF_STAKES 1e18

/* What users have staked, in all. */
static bool is_total_stake(const struct value *value)
{
    struct tally tally;

    if (value->kind != VALUE_STATE)
        return value_replies_to(value, ROLE_SUPPLY) || value_is_own_balance(value, NULL);
    FOR_EACH (const struct step, write, value->slot->writes)
        if (outsider_can_reach(write) && write_tallies(write, &tally) && tally.amount->taint)
            return true;
    return false;
}

static bool is_scaling(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_EXP) || value_is(value, OP_SHL) ||
           (value_is_binary(value, OP_MUL) && constant_factor(value) >= ANY_SCALE);
}

/* A factor that is, or has in it, a scale that cannot be read off the product. */
static bool may_hide_scale(const struct value *factor, const void *unused)
{
    if (factor->kind != VALUE_STATE)
        return value_find(factor, is_scaling, unused) || factor->kind == VALUE_REPLY;
    FOR_EACH (const struct step, write, factor->slot->writes)
        if (value_find(write->value, is_scaling, unused) ||
            value_is_at_least(write->value, ANY_SCALE))
            return true;
    return false;
}

static bool is_reading_of(const struct value *value, const void *slot)
{
    return value_reading(value, slot) != NULL;
}

/* Somewhere a holding is multiplied by it, which makes it an amount for each share. */
static const struct step *use_per_share(const struct slot *index)
{
    FOR_EACH (const struct step, read, index->reads)
        FOR_EACH_STEP (step, STEP_ARITHMETIC, read->entry)
            if (step_computes(step, OP_MUL) && value_factor(step->value, is_reading_of, index))
                return step;
    return NULL;
}

static bool adds_to(const struct value *value, const void *place)
{
    return value_is_binary(value, OP_ADD) && value_alike(value_plain(value->operands[0]), place) &&
           value_floor(value->operands[1]);
}

/* The remainder is carried over to the next step. */
static bool keeps_remainder(const struct value *quotient)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, quotient->step->entry)
        if ((step_computes(step, OP_MOD) || step_computes(step, OP_SUB)) &&
            !step_in_numeric_kernel(step) &&
            value_same(step->value->operands[0], quotient->operands[0]))
            return true;
    return false;
}

/* An account is credited with shares, or a vault's assets grow by the price of new ones. */
static bool converts_shares(const struct step *write, const struct value *quotient)
{
    const struct value *dividend = quotient->operands[0];

    return (keyed_by_address(write->place) && dividend->taint & FROM_ARGUMENT) ||
           value_reading(dividend, write->place->slot);
}

void rule_vanishing_accrual(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct value *sum =
            outsider_can_reach(write) && !keyed_by(write->place, FROM_CALLER)
                ? value_may_be(value_plain(write->value), adds_to, write->place)
                : NULL;
        const struct value *quotient = sum ? value_floor(sum->operands[1]) : NULL;
        if (!quotient || !is_total_stake(value_plain(quotient->operands[1])) ||
            converts_shares(write, quotient))
            continue;

        /* With an index for each token, some token will have fewer decimals than the stakes. */
        const struct value *reward = quotient->operands[0];
        double scale = constant_factor(reward);
        bool streams_any_token =
            keyed_by_address(write->place) && reward->taint & (FROM_TIME | FROM_HEIGHT);
        if (scale >= ANY_SCALE && !(streams_any_token && scale <= SCALE_OF_STAKES))
            continue;

        const struct step *use = use_per_share(write->place->slot);
        if (!use || value_factor(reward, may_hide_scale, NULL) || keeps_remainder(quotient))
            continue;

        cJSON *finding = audit_report(
            audit, "vanishing-accrual", write, NULL,
            scale < ANY_SCALE
                ? "`%s` grows by a reward that is divided by all stakes and not scaled up first. "
                  "Whenever the stakes are the larger, the whole reward is lost."
                : "`%s` is scaled by no more than a stake's 18 decimals. For a reward token with "
                  "fewer, anyone can update it so often that each step rounds to zero.",
            write->place->slot->name);
        audit_evidence(finding, quotient->step,
                       "the reward for each share is rounded down to zero");
        audit_evidence(finding, write, "nothing is added, and the remainder is not kept");
        audit_evidence(finding, use, "the stakers' rewards are computed from that sum");
    }
}
