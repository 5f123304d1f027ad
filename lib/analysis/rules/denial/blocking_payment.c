/* An entry must pay or call an outsider other than its caller in order to succeed. One that refuses
 * blocks it for everyone: the rest of a list or queue, whoever would take their place, or the
 * other party to a sale. */
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* Whoever gets to run code in the step, and so can make it fail; or NULL. */
static const struct value *refuser_of(const struct step *step)
{
    struct payment payment;

    if (!step_pays(step, &payment))
        return step->loop && step_is_effect(step) && step->call->receiver->kind == VALUE_STATE &&
                       outsider_chooses(step->call->receiver)
                   ? step->call->receiver
                   : NULL;
    return !payment.from && (payment.asset == ASSET_ETHER || call_is(step->call, ROLE_NFT_TRANSFER))
               ? payment.to
               : NULL;
}

static bool is_stored_address(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_STATE && !value->stored && outsider_chooses(value);
}

static bool changes_each_round(const struct value *value, const void *loop)
{
    return value->step && step_in_loop(value->step, loop) &&
           (value->kind == VALUE_PHI || (value->kind == VALUE_STATE && !value->count));
}

static bool is_head_of_queue(const struct value *recipient, const struct step *write)
{
    struct tally tally;

    return recipient->count && write_tallies(write, &tally) && tally.adds && !write->place->count &&
           value_reading(recipient->operands[recipient->count - 1], write->place->slot);
}

static bool replaces(const struct value *recipient, const struct step *write)
{
    return write->value->taint & FROM_SENDER && write->access == ACCESS_ANYONE &&
           value_alike(write->place, recipient) && !keyed_by(recipient, FROM_CALLER);
}

/* The caller's own money, which they take out while another is paid on the side. */
static bool is_callers_exit(const struct step *step, const struct value *recipient)
{
    struct payment payment;

    if (!outsider_can_reach(step) || !step_pays_out(step, &payment) ||
        !value_is_caller(value_plain(payment.to)) || keyed_by(recipient, FROM_CALLER) ||
        entry_is_paid(step->entry))
        return false;
    FOR_EACH_STEP (write, STEP_WRITE, step->entry)
        if (keyed_by(write->place, FROM_CALLER) && write_debits(write))
            return true;
    return false;
}

/* The step that others wait for, and that cannot happen without the payment; or NULL. */
static const struct step *held_up_by(const struct step *call, const struct value *recipient)
{
    bool delivers_nft = call_is(call->call, ROLE_NFT_TRANSFER);
    struct payment payment;

    FOR_EACH (const struct step, step, call->entry->steps) {
        if (step->kind == STEP_WRITE &&
            (replaces(recipient, step) || is_head_of_queue(recipient, step)))
            return step;
        if (step != call && is_callers_exit(step, recipient) && steps_share_path(call, step))
            return step;
        if (delivers_nft && !entry_is_paid(call->entry) && step_pays_out(step, &payment) &&
            payment.asset != ASSET_NFT && !value_alike(payment.to, recipient) &&
            (step_dominates(call, step) || step_dominates(step, call)))
            return step;
    }
    return NULL;
}

/* The write that moves a queue's head on, so that no one can be served out of turn. */
static const struct step *advance_past(const struct step *payout, const struct value *recipient)
{
    if (!recipient->count)
        return NULL;

    const struct value *turn = recipient->operands[recipient->count - 1];
    FOR_EACH_STEP (write, STEP_WRITE, payout->entry)
        if (!write->place->count && value_reading(turn, write->place->slot) &&
            !g_str_equal(write->place->slot->key, "length") && !(turn->taint & FROM_ARGUMENT))
            return write;
    return NULL;
}

/* The loop's head, or the write that cannot happen until this recipient is paid; or NULL. */
static const struct step *turn_behind(const struct step *payout, const struct value *recipient)
{
    FOR_EACH_STEP (write, STEP_WRITE, payout->entry)
        if (replaces(recipient, write))
            return write;
    if (payout->loop && !keyed_by(recipient, FROM_SENDER) &&
        value_trace(recipient, changes_each_round, payout->loop))
        return payout->loop;
    return advance_past(payout, recipient);
}

/* Tokens run no code of the recipient's, but their issuer may have blocked the recipient. */
static void check_token_payout(struct audit *audit, const struct step *step)
{
    struct payment payment;

    if (!step_pays_out(step, &payment) || payment.asset != ASSET_TOKEN ||
        !call_must_succeed(step) || call_contracts(step)->len)
        return;

    const struct value *recipient = value_find(payment.to, is_stored_address, NULL);
    const struct step *next = recipient ? turn_behind(step, recipient) : NULL;
    if (!next)
        return;

    cJSON *finding = audit_report(audit, "blocked-recipient", step, NULL,
                                  "%s reverts if the token refuses one recipient, as USDC does a "
                                  "blocked account. No one behind them then has their turn.",
                                  step->entry->name);
    audit_evidence(finding, recipient->step, "a blocked account is stored in `%s`",
                   recipient->slot->root->name);
    audit_evidence(finding, step, "the transfer reverts");
    audit_evidence(finding, next, "the turn never passes to the next account");
}

void rule_blocking_payment(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        check_token_payout(audit, step);

        const struct value *refuser = refuser_of(step);
        if (!refuser || !call_must_succeed(step))
            continue;

        const struct value *recipient = value_find(refuser, is_stored_address, NULL);
        if (!recipient && step->loop && refuser->kind == VALUE_STATE && refuser->count)
            recipient = refuser; /* whoever drew up the list, those on it are others */
        if (!recipient)
            continue;

        bool is_one_of_many = step->loop && !keyed_by(recipient, FROM_ARGUMENT) &&
                              value_trace(refuser, changes_each_round, step->loop);
        const struct step *awaited = is_one_of_many ? NULL : held_up_by(step, recipient);
        if (!is_one_of_many && !awaited)
            continue;

        cJSON *finding = audit_report(
            audit, "blocking-payment", step, NULL,
            "%s reverts if `%s` fails, so one recipient that refuses blocks it for everyone.",
            entry->name, step_text(step));
        audit_evidence(finding, recipient->step,
                       "the attacker's contract is the recipient stored in `%s`",
                       recipient->slot->name);
        audit_evidence(finding, step,
                       "that contract refuses the payment, and the whole call reverts");
        audit_evidence(finding, awaited, "this step can therefore never take effect");
    }
}
