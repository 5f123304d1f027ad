/* Interest or a fee for the time since the last accrual, where nothing sets that time at the start.
 * The first accrual is then for all the years since 1970. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/ratios.h"

/* The stored time in `block.timestamp - last`. */
static const struct value *start_of(const struct value *span)
{
    if (!value_is_binary(span, OP_SUB) || !value_is(value_plain(span->operands[0]), OP_TIMESTAMP))
        return NULL;

    const struct value *start = value_plain(span->operands[1]);
    return start->kind == VALUE_STATE && !start->count && !start->slot->is_unknown ? start : NULL;
}

static bool is_span(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return start_of(value) != NULL;
}

static bool tests_for_zero(const struct predicate *predicate, const void *slot)
{
    const struct value *left = value_plain(predicate->left), *right = value_plain(predicate->right);

    return (left->slot == slot && value_is_number(right, 0)) ||
           (right->slot == slot && value_is_number(left, 0));
}

/* A write that follows no reading of the old time starts the clock. */
static bool is_ever_started(const struct slot *clock)
{
    FOR_EACH (const struct step, write, clock->writes) {
        bool is_read = false;

        FOR_EACH (const struct step, read, clock->reads)
            is_read |= read->entry == write->entry && step_dominates(read, write);
        if (!is_read || write_sets_up(write) ||
            entry_comparing(write->entry, tests_for_zero, clock))
            return true;
    }
    return !clock->writes->len;
}

/* A sum that users can raise without an accrual, so that it is not zero at the first. */
static bool grows_unclocked(const struct value *value, const void *clock)
{
    struct tally tally;

    for (guint i = 0; value->kind == VALUE_STATE && i < value->slot->writes->len; i++) {
        const struct step *write = value->slot->writes->pdata[i];

        if (outsider_can_reach(write) && write_tallies(write, &tally) && tally.adds &&
            !entry_writing(write->entry, clock))
            return true;
    }
    return value_is_own_balance(value, NULL) || value_replies_to(value, ROLE_SUPPLY);
}

void rule_unstarted_clock(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        const struct value *span =
            step_computes(step, OP_MUL) ? value_factor(step->value, is_span, NULL) : NULL;
        const struct value *start = span ? start_of(span) : NULL;

        if (!start || !entry_writing(entry, start->slot) || is_ever_started(start->slot) ||
            !value_find(step->value, grows_unclocked, start->slot) ||
            !slot_is_exclusive(entry->contract, start->slot) || !contract_is_whole(entry->contract))
            continue;

        cJSON *finding = audit_report(audit, "unstarted-clock", span->step, NULL,
                                      "Nothing sets `%s` before the first accrual, which therefore "
                                      "counts all the time since 1970.",
                                      start->slot->name);
        audit_evidence(finding, span->step, "`%s` is still zero", start->slot->name);
        audit_evidence(finding, step, "more than fifty years go into this amount");
    }
}
