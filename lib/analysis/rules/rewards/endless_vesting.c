/* A grant vests as total * elapsed / duration, and nothing stops that at the end of the duration.
 */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/payments.h"
#include "analysis/standards/ratios.h"

static bool is_elapsed(const struct value *value, const void *entry)
{
    if (!value_is_binary(value, OP_SUB) || !value_is(value_plain(value->operands[0]), OP_TIMESTAMP))
        return false;

    const struct value *start = value_plain(value->operands[1]);
    return start->kind == VALUE_STATE && !entry_writing(entry, start->slot);
}

static bool is_stored_sum(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE;
}

/* The end is tested by the clock against stored terms, or the result against the total. */
static bool may_cap(const struct predicate *predicate, const void *context)
{
    const struct value *vested = context, *test = predicate->check->value;
    const struct value *duration = value_source(vested->operands[1], FROM_STATE);
    const struct value *total = value_factor(vested->operands[0], is_stored_sum, NULL);

    if (predicate->relation < BELOW || !(test->taint & FROM_TIME) || !(test->taint & FROM_STATE) ||
        value_is_number(predicate->left, 0) || step_in_numeric_kernel(predicate->check))
        return false;
    if (!value_contains(test, vested))
        return !value_is(value_plain(predicate->right), OP_TIMESTAMP) ||
               !value_contains(vested, value_plain(predicate->left)) ||
               value_contains(test, duration);
    return value_contains(predicate->left, vested) ? value_contains(predicate->right, total)
                                                   : value_contains(predicate->left, total);
}

/* vested - claimed, where the entry keeps that count. */
static const struct value *vested_in(const struct value *owed, const struct entry *entry)
{
    if (!value_is_binary(owed, OP_SUB))
        return NULL;

    const struct value *vested = value_floor(owed->operands[0]);
    const struct value *claimed = value_plain(owed->operands[1]);
    return vested && claimed->kind == VALUE_STATE && entry_writing(entry, claimed->slot) &&
                   vested->operands[1]->taint & FROM_STATE &&
                   value_factor(vested->operands[0], is_elapsed, entry) &&
                   value_factor(vested->operands[0], is_stored_sum, NULL)
               ? vested
               : NULL;
}

void rule_endless_vesting(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct value *vested = step_pays_out(step, &payment) && payment.amount
                                         ? vested_in(value_formula(payment.amount), entry)
                                         : NULL;
        if (!vested || entry_comparing(entry, may_cap, vested))
            continue;

        cJSON *finding = audit_report(audit, "endless-vesting", vested->step, NULL,
                                      "`%s` goes on growing after the duration is over, so %s pays "
                                      "more than the whole grant.",
                                      step_text(vested->step), entry->name);
        audit_evidence(finding, vested->step, "more time has passed than the grant lasts");
        audit_evidence(finding, step, "the excess is paid out of others' grants");
    }
}
