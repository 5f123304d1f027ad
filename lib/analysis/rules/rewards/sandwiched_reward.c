/* A reward that is shared out at one stroke among stakes that can come and go at will. Whoever
 * stakes just before it and leaves just after gets what others have waited for. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"
#include "analysis/standards/ratios.h"

#define CLOCK (FROM_TIME | FROM_HEIGHT)

/* A fixed date of launch keeps no one waiting. */
static bool may_wait(const struct entry *entry)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (check->value->taint & CLOCK && check->value->taint & FROM_STATE)
            return true;
    return false;
}

/* A change of the total by a user who pays in, or is paid out at once, whatever the time. */
static const struct step *free_move(const struct slot *total, bool inward)
{
    struct payment payment;
    struct tally tally;

    FOR_EACH (const struct step, write, total->writes) {
        if (!outsider_can_reach(write) || !write_tallies(write, &tally) || tally.adds != inward ||
            may_wait(write->entry))
            continue;
        if (inward && entry_is_paid(write->entry))
            return write;
        FOR_EACH_STEP (step, STEP_CALL, write->entry)
            if (!inward && step_pays_out(step, &payment) && payment.to->taint & FROM_SENDER &&
                value_contains(payment.amount, tally.amount))
                return write;
    }
    return NULL;
}

static bool is_reading_of(const struct value *value, const void *slot)
{
    return value_reading(value, slot) != NULL;
}

static bool is_holding(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && keyed_by_address(value);
}

static bool is_per_share(const struct slot *index)
{
    FOR_EACH (const struct step, read, index->reads)
        FOR_EACH_STEP (step, STEP_ARITHMETIC, read->entry)
            if (step_computes(step, OP_MUL) && value_factor(step->value, is_reading_of, index) &&
                value_factor(step->value, is_holding, NULL))
                return true;
    return false;
}

void rule_sandwiched_reward(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct value *share =
            write_tallies(write, &tally) && tally.adds ? value_floor(tally.amount) : NULL;
        if (!share || share->operands[0]->transitive_taint & CLOCK ||
            !(share->operands[0]->taint & (FROM_ARGUMENT | FROM_PAYMENT | FROM_BALANCE)))
            continue;

        /* What each deposit collects first cannot be got ahead of. */
        const struct value *total = value_plain(share->operands[1]);
        const struct step *in = total->kind == VALUE_STATE ? free_move(total->slot, true) : NULL;
        const struct step *out = in ? free_move(total->slot, false) : NULL;
        if (!out || entry_writing(entry, total->slot) ||
            entry_writing(in->entry, write->place->slot) || !is_per_share(write->place->slot))
            continue;

        cJSON *finding = audit_report(audit, "sandwiched-reward", write, NULL,
                                      "%s shares a reward among the stakes of that instant. An "
                                      "attacker can call %s just before it, and %s just after.",
                                      entry->name, in->entry->name, out->entry->name);
        audit_evidence(finding, in, "the attacker stakes more than all others together");
        audit_evidence(finding, write, "the reward goes mostly to that stake");
        audit_evidence(finding, out, "the attacker leaves with no wait");
    }
}
