/* A payment that a signature allows but does not pin down, so that whoever copies the signature
 * from a pending transaction chooses the rest. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/signatures.h"
#include "analysis/standards/trades.h"

static bool is_free(const struct value *value, const struct value *digest)
{
    value = value_plain(value);
    return value && value->kind != VALUE_PHI &&
           (value->taint == FROM_ARGUMENT || value_is_caller(value)) &&
           (value->kind != VALUE_OPERATION || value_is(value, OP_MEMBER)) &&
           !digest_covers(digest, value);
}

static bool is_tied(const struct predicate *predicate, const void *value)
{
    const struct value *left = value_plain(predicate->left);
    bool is_total = value_is(left, OP_ADD) && value_contains(left, value) &&
                    !value_contains(predicate->right, value);

    return predicate->relation != UNEQUAL && predicate->right->kind != VALUE_CONSTANT &&
           (value_same(left, value_plain(value)) || is_total);
}

/* A caller who is signed for, is checked, or pays for what they get is no mere relayer. */
static bool caller_has_stake(const struct entry *entry, const struct value *digest)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_pays(step, &payment) && value_is_caller(payment.from))
            return true;
    return digest->taint & FROM_CALLER || entry->function->traits & IS_PAYABLE;
}

static bool serves_signed_receiver(const struct entry *entry, const struct value *digest)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_pays(step, &payment) ? digest_covers(digest, payment.to)
                                      : step->call->data && step_yields_control(step) &&
                                            digest_covers(digest, step->call->receiver))
            return true;
    return false;
}

static bool is_signer(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->taint & FROM_SIGNATURE;
}

/* A role that is asked of the signer says nothing of who sends the call. */
static bool is_sent_by_trusted(const struct step *step)
{
    return !outsider_can_reach(step) && step->gate &&
           !value_trace(step->gate->value, is_signer, NULL);
}

static const char *left_open(const struct step *step, const struct value *digest)
{
    const struct entry *entry = step->entry;
    struct payment payment;

    if (step->call && step->call->data && step_yields_control(step) &&
        step->call->kind != CALL_CREATE && is_free(step->call->data, digest) &&
        digest_covers(digest, step->call->receiver))
        return "data";
    if (!step_settles(step, &payment) || value_is_caller(payment.from))
        return NULL;
    if (!step->call && entry_is_paid(entry))
        return NULL;
    if (is_free(payment.amount, digest) && !check_beside(step, is_tied, payment.amount))
        return "amount";

    for (unsigned i = 0; value_is_binary(payment.amount, OP_MUL) && i < 2; i++) {
        const struct value *factor = payment.amount->operands[i];
        if (is_free(factor, digest) && !check_beside(step, is_tied, factor))
            return "amount";
    }
    if (is_free(payment.token, digest) && !check_beside(step, is_tied, payment.token))
        return "token";

    bool is_relayers_fee = value_is_caller(payment.to) && serves_signed_receiver(entry, digest);
    if (is_free(payment.to, digest) && !is_relayers_fee && !caller_has_stake(entry, digest) &&
        !check_beside(step, is_tied, payment.to))
        return "receiver";
    return NULL;
}

static bool mentions(const struct predicate *predicate, const void *value)
{
    return predicate->relation == EQUAL && predicate->right->kind != VALUE_CONSTANT &&
           value_contains(predicate->left, value);
}

/* As the signer is, who is named by an argument. */
static bool is_compared(const struct step *step, const struct value *value)
{
    return check_beside(step, mentions, value) != NULL;
}

/* An argument that is stored as it is given. A mark that the message is used up is no such thing.
 */
static const char *left_to_store(const struct step *write, const struct step *recovery,
                                 const struct value *digest)
{
    const struct value *value = value_plain(write->value);

    return write->kind == STEP_WRITE && !value_is_caller(value) && is_free(value, digest) &&
                   !value_contains(recovery->value, value) && !is_compared(write, value) &&
                   !caller_has_stake(write->entry, digest)
               ? "value that is stored"
               : NULL;
}

void rule_unsigned_argument(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, recovery, entry->steps) {
        const struct value *digest = step_verifies(recovery);
        if (!digest || is_sent_by_trusted(recovery))
            continue;

        FOR_EACH (const struct step, step, entry->steps) {
            if (!step_reaches(recovery, step))
                continue;

            const char *part = left_open(step, digest);
            if (!part)
                part = left_to_store(step, recovery, digest);
            if (!part)
                continue;

            cJSON *finding = audit_report(audit, "unsigned-argument", step, NULL,
                                          "The %s here is not signed, so whoever has seen the "
                                          "signature can use it with a different one.",
                                          part);
            audit_evidence(finding, recovery, "the signature is accepted whatever the %s is", part);
            audit_evidence(finding, step, "this step uses the value that was not signed");
        }
    }
}
