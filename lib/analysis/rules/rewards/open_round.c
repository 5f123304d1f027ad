/* A share of a round can be claimed while that round is still being added to. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/payments.h"

/* The write by which users add to the total of whichever round is the present one. */
static const struct step *growth_of(const struct slot *total)
{
    struct tally tally;

    FOR_EACH (const struct step, write, total->writes)
        if (outsider_can_reach(write) && write->place->count == 1 &&
            keyed_by(write->place, FROM_STATE | FROM_TIME) &&
            !keyed_by(write->place, FROM_SENDER) && write_tallies(write, &tally) && tally.adds)
            return write;
    return NULL;
}

/* Neither its sums nor the caller's own record of it say whether the round is over. */
static bool tells_of_round(const struct value *value, const void *context)
{
    const struct value *total = context, *round = total->operands[0];

    if (value->kind == VALUE_STATE)
        return value->count == 1 && !slot_is_amount(value->slot) &&
               value_same(value->operands[0], round);
    for (unsigned i = 0; i < value->count; i++)
        if (value_same(value->operands[i], round))
            return value->kind != VALUE_PLACE;
    return false;
}

static bool asks_if_over(const struct entry *entry, const struct value *total)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (value_find(check->value, tells_of_round, total))
            return true;
    return false;
}

/* A pot that is set once the round is over is empty until then. */
static bool is_growing_pot(const struct value *value, const void *total)
{
    return value->kind == VALUE_STATE && value->count == 1 && values_share_keys(value, total) &&
           slot_is_amount(value->slot);
}

void rule_open_round(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct value *share =
            outsider_can_reach(step) && step_pays_out(step, &payment) && payment.amount
                ? value_find(payment.amount, value_is_quotient, NULL)
                : NULL;
        const struct value *total = share ? value_plain(value_formula(share)->operands[1]) : NULL;
        if (!total || total->kind != VALUE_STATE || total->count != 1 ||
            !caller_picks(total->operands[0]))
            continue;

        const struct step *growth = growth_of(total->slot);
        if (!growth || !value_find(value_formula(share)->operands[0], is_growing_pot, total) ||
            asks_if_over(entry, total))
            continue;

        cJSON *finding = audit_report(audit, "open-round", step, step_entry_site(step),
                                      "%s pays a share of any round, even the present one. Whoever "
                                      "claims before others have joined gets theirs too.",
                                      entry->name);
        audit_evidence(finding, step, "the attacker claims by the total so far");
        audit_evidence(finding, growth, "that total then goes on growing");
    }
}
