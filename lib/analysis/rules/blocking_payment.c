/* An entry must pay ether to an outsider other than its caller in order to succeed. A recipient
 * that refuses blocks it for everyone: the rest of a list, or whoever would take their place. */
#include "analysis/effects.h"
#include "analysis/rule.h"

static bool is_success(const struct claim *claim, const void *success)
{
    return claim->left == success && claim->relation == UNEQUAL;
}

static bool reverts_on_failure(const struct step *step)
{
    const struct value *success = step->call->success;

    return !success || guard_after(step, is_success, success);
}

static bool is_stored_address(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_STATE && !value->stored && outsider_chooses(value);
}

static bool changes_each_round(const struct value *value, const void *loop)
{
    return value->step && step_in_loop(value->step, loop) &&
           (value->kind == VALUE_MERGE || (value->kind == VALUE_STATE && !value->count));
}

/* The write, by another outsider, that would put someone else in the recipient's place. */
static const struct step *succession(const struct step *payment, const struct value *recipient)
{
    FOR_EACH (const struct step, write, recipient->slot->writes)
        if (write->entry == payment->entry && write->value->origins & FROM_SENDER &&
            write->access == ACCESS_ANYONE && value_alike(write->place, recipient) &&
            !keyed_by(recipient, FROM_CALLER))
            return write;
    return NULL;
}

void rule_blocking_payment(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!step_pays_out(step, &payment) || !reverts_on_failure(step) ||
            (payment.asset != ASSET_ETHER && !call_is(step->call, "safeTransferFrom")))
            continue;

        const struct value *recipient = value_find(payment.to, is_stored_address, NULL);
        if (!recipient && step->loop && payment.to->kind == VALUE_STATE)
            recipient = payment.to; /* whoever drew up the list, those on it are others */
        if (!recipient)
            continue;

        bool is_one_of_many = step->loop && !keyed_by(recipient, FROM_ARGUMENT) &&
                              value_trace(payment.to, changes_each_round, step->loop);
        const struct step *successor = is_one_of_many ? NULL : succession(step, recipient);
        if (!is_one_of_many && !successor)
            continue;

        cJSON *finding =
            audit_report(audit, "blocking-payment", step, NULL,
                         "%s reverts if `%s` fails, so a recipient that refuses %s.", entry->name,
                         step_text(step),
                         successor ? "can never be replaced" : "blocks the payments to all others");
        audit_evidence(finding, recipient->step, "the attacker's contract is in `%s`",
                       recipient->slot->name);
        audit_evidence(finding, step, "it rejects the payment, and the whole call reverts");
        audit_evidence(finding, successor, "so this never takes effect");
    }
}
