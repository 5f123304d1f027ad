/* A trade that never expires, so that it can be held back until its price limit is out of date. */
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/trades.h"

static bool is_own_deadline(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation >= BELOW && predicate->left->taint & FROM_TIME &&
           predicate->right->taint & FROM_ARGUMENT;
}

void rule_no_deadline(struct audit *audit, const struct entry *entry)
{
    struct trade trade;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!step_trades(step, &trade) || !trade.deadline)
            continue;

        bool never_passes = trade.deadline->taint & FROM_TIME ||
                            value_plain(trade.deadline)->kind == VALUE_CONSTANT;
        if (!never_passes || guard_of(step, is_own_deadline, NULL))
            continue;

        cJSON *finding =
            audit_report(audit, "no-deadline", step, NULL,
                         "The deadline given to %s is met in whichever block the call is mined, so "
                         "the transaction can be held back until the price is worse.",
                         step->call->name);
        audit_evidence(finding, step, "the deadline of this trade never passes");
    }
}
