/* A stream that spreads a sum over a period, and loses a part of it: what was left when it was
 * topped up, or what ran while no one had a stake. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/payments.h"

/* Where `rate = sum / period` goes with `end = now + period`, the write of that end. */
static const struct step *end_of_stream(const struct step *rate)
{
    const struct value *quotient = value_may_be(value_plain(rate->value), value_is_quotient, NULL);

    if (!quotient || !(quotient->taint & (FROM_ARGUMENT | FROM_PAYMENT | FROM_BALANCE)))
        return NULL;

    const struct value *period = value_plain(value_formula(quotient)->operands[1]);
    FOR_EACH_STEP (write, STEP_WRITE, rate->entry) {
        const struct value *end = value_formula(write->value);

        if (value_is_binary(end, OP_ADD) && value_is(value_plain(end->operands[0]), OP_TIMESTAMP) &&
            value_alike(value_plain(end->operands[1]), period))
            return write;
    }
    return NULL;
}

/* time * rate / stakes */
static const struct step *accrual_of(const struct slot *rate)
{
    FOR_EACH (const struct step, read, rate->reads)
        FOR_EACH_STEP (step, STEP_ARITHMETIC, read->entry)
            if (entry_transacts(read->entry) && step_computes(step, OP_DIV) &&
                step->value->operands[0]->taint & FROM_TIME &&
                value_reading(step->value->operands[0], rate)) {
                const struct value *total = value_plain(step->value->operands[1]);

                if (total->kind == VALUE_STATE && slot_is_amount(total->slot))
                    return step;
            }
    return NULL;
}

static bool carries_over(const struct step *rate, const struct step *end)
{
    FOR_EACH_STEP (write, STEP_WRITE, rate->entry)
        if (write->place->slot == rate->place->slot &&
            (value_reading(write->value, rate->place->slot) || write->value->taint & FROM_BALANCE))
            return true;
    FOR_EACH_STEP (check, STEP_CHECK, rate->entry)
        if (check->required && value_reading(check->value, end->place->slot) &&
            step_site(check)->source->audited && !value_find(check->value, value_is_quotient, NULL))
            return true;
    return false;
}

static bool finds_stakes(const struct predicate *predicate, const void *total)
{
    return value_alike(value_plain(predicate_affirms(predicate)), total);
}

/* The write that moves the accrual's clock on, even where there are no stakes. */
static const struct step *idle_tick(const struct step *accrual)
{
    const struct value *total = value_plain(accrual->value->operands[1]);

    FOR_EACH_STEP (write, STEP_WRITE, accrual->entry)
        if (write->value->taint & FROM_TIME && !value_contains(write->value, accrual->value) &&
            value_reading(accrual->value->operands[0], write->place->slot) &&
            step_reaches(accrual, write) && !guard_before(write, finds_stakes, total))
            return write;
    return NULL;
}

static bool has_rescue(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_transacts(entry) && entry->end->access >= ACCESS_APPOINTED &&
            payout_after(entry->steps->pdata[0]))
            return true;
    return false;
}

/* A stream that starts only once there are stakes is all but safe. */
static void check_idle(struct audit *audit, const struct step *rate, const struct step *accrual)
{
    const struct step *tick = idle_tick(accrual);
    const struct value *total = value_plain(accrual->value->operands[1]);

    if (!tick || guard_before(rate, finds_stakes, total) || has_rescue(rate->entry->contract) ||
        rate->value->taint & FROM_BALANCE)
        return;

    cJSON *finding = audit_report(audit, "idle-stream", rate, NULL,
                                  "The stream that %s starts runs on while no one has a stake. "
                                  "Those rewards go to no one, and nothing can take them out.",
                                  rate->entry->name);
    audit_evidence(finding, accrual, "rewards accrue only while there are stakes");
    audit_evidence(finding, tick, "the clock moves on in any case");
}

void rule_lost_reward(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (rate, STEP_WRITE, entry) {
        const struct step *end = write_sets_up(rate) ? NULL : end_of_stream(rate);
        const struct step *accrual = end ? accrual_of(rate->place->slot) : NULL;

        if (!accrual || value_reading(rate->value, rate->place->slot))
            continue;
        if (carries_over(rate, end)) {
            check_idle(audit, rate, accrual);
            continue;
        }

        cJSON *finding = audit_report(audit, "dropped-remainder", rate, NULL,
                                      "%s sets `%s` by the new sum alone. What is left of a stream "
                                      "that is still running is never paid.",
                                      entry->name, rate->place->slot->name);
        audit_evidence(finding, rate, "the old rate is overwritten");
        audit_evidence(finding, end, "a new period starts, whether the old one is over or not");
    }
}
