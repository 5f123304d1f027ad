/* A payment that a shift of seconds in the block's time can turn, which its producer controls. */
#include "analysis/dataflow/formula.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/randomness.h"
#include "analysis/standards/payments.h"

#define SHORT_WINDOW 900 /* seconds: the most that a producer has been able to shift */

static bool is_now(const struct value *value)
{
    return value_is(value_plain(value), OP_TIMESTAMP);
}

static bool is_short(const struct value *value)
{
    return value_is_at_least(value, 2) && value_is_at_most(value, SHORT_WINDOW);
}

/* now against then + 30, or now - then against 30. */
static bool spans_seconds(const struct value *one, const struct value *other)
{
    other = value_formula(other);
    if (is_short(one))
        return value_is_binary(other, OP_SUB) && is_now(other->operands[0]) &&
               other->operands[1]->kind == VALUE_STATE;
    return is_now(one) && value_is_binary(other, OP_ADD) && !(other->taint & FROM_REPLY) &&
           (is_short(other->operands[0]) || is_short(other->operands[1]));
}

/* A limit on the age of what a trusted party has stored is a safeguard. */
static bool is_trusted_stamp(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && value->slot->taint & FROM_TIME &&
           value->slot->writers > ACCESS_MEMBER && value->slot->writers < ACCESS_DEPLOYER;
}

static bool turns_on_seconds(const struct predicate *predicate, const void *unused)
{
    if (value_find(predicate->check->value, is_trusted_stamp, unused))
        return false;
    if (predicate->relation >= BELOW)
        return spans_seconds(predicate->left, predicate->right) ||
               spans_seconds(predicate->right, predicate->left);
    return predicate->check->required && is_now(predicate->left) &&
           !value_is_number(predicate->right, 0);
}

static bool is_stamp(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && block_data_in(value) & FROM_TIME;
}

static void report_stamps(struct audit *audit, const struct step *check)
{
    const struct value *stamp = value_find(check->value, is_stamp, NULL);

    for (guint i = 0; stamp && i < stamp->slot->writes->len; i++) {
        const struct step *write = stamp->slot->writes->pdata[i];
        if (!outsider_can_reach(write) || !is_now(write->value) || write->entry == check->entry)
            continue;

        cJSON *finding =
            audit_report(audit, "timestamp-dependence", write, NULL,
                         "A payment in %s depends on a time window that is only seconds long, and "
                         "the block's producer can shift the timestamp by that much.",
                         check->entry->name);
        audit_evidence(finding, write, "the time window starts from this timestamp");
        audit_evidence(finding, check, "this check tests whether the window is still open");
    }
}

void rule_timestamp_dependence(struct audit *audit, const struct entry *entry)
{
    if (!payout_after(entry->steps->pdata[0]))
        return;
    FOR_EACH (const struct step, step, entry->steps) {
        const struct value *drawn = step_draws(step);
        bool is_close = step->kind == STEP_CHECK && step->value->taint & FROM_TIME &&
                        check_mentions(step, turns_on_seconds, NULL);
        if (!is_close && !(drawn && block_data_in(drawn) == FROM_TIME))
            continue;

        const struct step *payout = payout_after(step);
        if (!payout || !outsider_can_reach(payout))
            continue;

        cJSON *finding = audit_report(audit, "timestamp-dependence", step, NULL,
                                      "A shift of seconds in the block's time, which its producer "
                                      "controls, changes `%s` and with it a payment.",
                                      step_text(step));
        audit_evidence(finding, step, "the outcome depends on the block's timestamp");
        audit_evidence(finding, payout, "this payment depends on that outcome");
        if (is_close)
            report_stamps(audit, step);
    }
}
